//! An ISF vertex shader, run for the screen's four corners by the fragment shader, which then interpolates.

use crate::{Preprocessed, Role, ScalarType, TranslationUnit, Type, lex::Token};
use naga::ShaderStage;
use postfx_core::error::{Diagnostics, Result};
use std::fmt::Write;

/// Goes before its own names, since the fragment shader may have the same.
const PREFIX: &str = "isf_vertex_";
const UNMOVED: [&str; 5] = ["gl_Position", "=", "ftransform", "(", ")"];

/// Its code, and the statements that give `fragment` its varyings.
pub fn inlined(mut code: Preprocessed, fragment: &TranslationUnit) -> Result<(Vec<Token>, String)> {
    let is_unmoved = |tokens: &[Token]| tokens.iter().map(|token| &*token.text).eq(UNMOVED);
    if let Some(at) = code.tokens.windows(UNMOVED.len()).position(is_unmoved) {
        code.tokens.drain(at..at + UNMOVED.len());
    }
    if let Some(token) = code.tokens.iter().find(|token| token.is("gl_Position")) {
        return Err(token.span.error("an effect covers the screen, so its vertex shader cannot use `gl_Position`"));
    }
    let own = TranslationUnit::new(&code, ShaderStage::Vertex, &mut Diagnostics::default())?;
    if !own.defines("main") {
        return Err(code.file.error("expected `void main()`"));
    }
    let has = |name: &str, role: Role| own.globals.iter().any(|its| its.outer_name == name && its.role == role);
    let mut statements = String::from("vec2 postfx_uv = isf_FragNormCoord; float postfx_share;\n");
    for (corner, [x, y]) in [[0, 0], [1, 0], [0, 1], [1, 1]].into_iter().enumerate() {
        let [across, up] = [(x, "x"), (y, "y")].map(|(at, axis)| format!("({}postfx_uv.{axis})", ["1.0 - ", ""][at]));
        _ = writeln!(statements, "isf_FragNormCoord = vec2({x}, {y}); postfx_share = {across} * {up}; {PREFIX}main();");
        for varying in fragment.globals.iter().filter(|its| its.role == Role::In && has(&its.outer_name, Role::Out)) {
            let (name, (item, _)) = (&varying.outer_name, varying.kind.without_arrays());
            let is_flat = varying.is_flat || matches!(item, Type::Vector(scalar, _) if *scalar != ScalarType::Float);
            let assign = match corner {
                _ if is_flat => "=",
                0 => "= postfx_share *",
                _ => "+= postfx_share *",
            };
            let items = match varying.kind {
                Type::Array(_, length) => (0..length).map(|at| format!("{name}[{at}]")).collect(),
                _ => vec![name.clone()],
            };
            items.iter().for_each(|item| _ = writeln!(statements, "{item} {assign} {PREFIX}{item};"));
        }
    }
    statements += "isf_FragNormCoord = postfx_uv;\n";

    let renamed = code.tokens.iter().enumerate().map(|(at, token)| {
        let is_swizzle =
            at > 0 && code.tokens[at - 1].is(".") && token.text.chars().all(|c| "xyzwrgbastpq".contains(c));
        let is_own = token.is_name() && own.defines(&token.text) && Type::built_in(&token.text).is_none();
        match is_own && !is_swizzle && !has(&token.text, Role::Uniform) {
            true => token.with_text(&format!("{PREFIX}{}", token.text)),
            false => token.clone(),
        }
    });
    Ok((renamed.collect(), statements))
}
