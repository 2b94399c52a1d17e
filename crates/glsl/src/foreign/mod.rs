//! One pass of a Shadertoy or ISF shader, as the shader of an effect.

mod discard;
mod interface;
mod sums;
mod unset;
mod vertex;

use crate::{
    IncludeRequest, Listing, Preprocessed, Role, TranslationUnit,
    bridge::{self, Bridge},
    lex::Token,
    macros::define,
    normalize::USER_PREFIX,
};
use discard::DISCARDED;
use interface::{Interface, THIS_PIXEL};
use naga::ShaderStage;
use postfx_core::{
    channel::ChannelTable,
    effect::{
        Code, Effect, Entry, Library, Shader,
        foreign::{Dialect, ForeignPass, Sampler},
        preprocess::{self, Include},
        tokens,
        wgsl::Parsed,
    },
    error::{Diagnostics, Error, Result, SourceFile},
    spec::Defines,
};
use std::{collections::HashSet, sync::Arc};

const HEADER: &str = concat!(
    "#define POSTFX_UNCALLED\n#define postfx_dFdy dFdy\n",
    "vec4 postfx_FragColor, postfx_FragData[1];\nvec2 postfx_size(int unit);\n",
    include_str!("cubes.glsl")
);

/// Also returns every word of its files.
pub fn compile(
    effect: &Effect,
    pass: &ForeignPass,
    defines: Defines,
    library: &mut Library,
    channels: &ChannelTable,
) -> Result<(Shader, HashSet<String>)> {
    // What strict drivers refuse does not matter, since none sees this text.
    let unit = |code: &Preprocessed| TranslationUnit::new(code, ShaderStage::Fragment, &mut Diagnostics::default());
    let mut code = read(pass, pass.common.as_ref(), &pass.code, &defines, library)?;
    let own = unit(&code)?;
    let mut statements = call(pass, &code, &own)?;
    if let Some(file) = &pass.vertex {
        let (tokens, varyings) = vertex::inlined(read(pass, None, file, &defines, library)?, &own)?;
        code.tokens.splice(0..0, tokens);
        statements.insert_str(0, &varyings);
    }
    code.tokens = discard::replaced(&unset::with_zeros(&code.tokens));
    let entry = choose_entry(pass, &mut code.tokens);
    let interface = Interface::new(effect, pass, entry, &defines);
    let code =
        code.between(&format!("bool {DISCARDED} = false;"), &format!("void postfx_entry() {{ {statements} }}"))?;
    let named: HashSet<_> = code.tokens.iter().map(|token| token.text.clone()).collect();
    let code = code.between(&interface.declarations(|name| named.contains(name) && !own.defines(name)), "")?;
    let whole = unit(&code)?.start_at(&format!("{USER_PREFIX}postfx_entry"));
    for global in whole.used(&Role::Uniform).filter(|its| !interface.has(&its.outer_name) && its.initialiser.is_empty())
    {
        library.warnings.add(global.span.error(format!("nothing sets `{}`, so it is 0", global.outer_name)));
    }

    let nothing = preprocess::expand_all(&[], defines, &mut |wanted, user| library.include(wanted, user))?;
    let wgsl = Parsed::new(effect, &nothing, &(bridge::wgsl_side(entry, |_| false) + &interface.wgsl), channels)?;
    let linked = link(&whole, &own, &interface, &wgsl)?;
    let words = pass.files().flat_map(|file| tokens::scan(&file.text)).map(|word| word.text.to_owned()).collect();
    Ok((Shader::new(effect, entry, linked, wgsl.inputs, channels)?, words))
}

/// `file` with `common` before it, as one text.
fn read(
    pass: &ForeignPass,
    common: Option<&Arc<SourceFile>>,
    file: &Arc<SourceFile>,
    defines: &Defines,
    library: &mut Library,
) -> Result<Preprocessed> {
    let both = SourceFile::new(&file.path, "#include <common>\n#include <own>");
    let mut find = |IncludeRequest { name, base, .. }: IncludeRequest| {
        if std::ptr::eq(base, &*both) {
            return Ok(if name == "common" { common.cloned() } else { Some(file.clone()) });
        }
        let [_, glsl] = library.include_for_glsl(Include::Relative(name), base)?;
        glsl.map(Some).ok_or_else(|| Error::new("a Shadertoy or ISF shader can include only GLSL"))
    };
    let mut macros = interface::macros(pass);
    macros.extend(defines.iter().map(|(name, &value)| define(name, value)));
    let version = if pass.dialect == Dialect::Isf { 120 } else { 300 };
    let code = crate::preprocess(&both, Some(version), &macros, &mut find, &mut Diagnostics::default())?;
    Ok(Preprocessed { file: file.span(0..0), ..code })
}

/// The statement that runs the author's function.
fn call(pass: &ForeignPass, code: &Preprocessed, own: &TranslationUnit) -> Result<String> {
    match pass.dialect {
        Dialect::Isf if own.defines("main") => Ok("main();".into()),
        Dialect::Isf => Err(code.file.error("expected `void main()`")),
        Dialect::Shadertoy if own.signatures("mainImage").any(|(_, types)| types.ends_with(&["vec4", "vec2"])) => {
            Ok("mainImage(gl_FragColor, gl_FragCoord.xy);".into())
        }
        Dialect::Shadertoy => {
            let at = own.signatures("mainImage").next().map_or(&code.file, |(name, _)| name);
            Err(at.error("expected `void mainImage(out vec4 fragColor, in vec2 fragCoord)`"))
        }
    }
}

/// A shader that reads no more of its source than its own pixel is a `color`, which fuses with any pass before it.
fn choose_entry(pass: &ForeignPass, tokens: &mut Vec<Token>) -> Entry {
    let is_source = |token: &Token| pass.samplers.get(&*token.text).and_then(Sampler::input) == Some("source");
    let (mut rest, mut rewritten) = (&tokens[..], Vec::new());
    while let [first, others @ ..] = rest {
        rest = match others {
            [_, image, _, at, close, after @ ..]
                if first.is("texture2D") && is_source(image) && at.is("isf_FragNormCoord") && close.is(")") =>
            {
                rewritten.push(first.with_text(THIS_PIXEL));
                after
            }
            _ if is_source(first) => return Entry::Pixel,
            _ => {
                rewritten.push(first.clone());
                others
            }
        };
    }
    // A buffer has another size than the source, and a vertex shader reads at the corners.
    if !pass.is_result || pass.vertex.is_some() {
        return Entry::Pixel;
    }
    *tokens = rewritten;
    Entry::Color
}

fn link(whole: &TranslationUnit, own: &TranslationUnit, interface: &Interface, wgsl: &Parsed) -> Result<Code> {
    let mut bridge = Bridge::new(&wgsl.module);
    let used = whole.used(&Role::Uniform);
    let values: Vec<_> = used.filter_map(|its| Some((&its.name, interface.value(its, &mut bridge)?))).collect();
    let units = interface.units(&mut bridge);
    let [place, result] = ["postfx_get_place", "postfx_result"].map(|name| bridge.stub(name, None).unwrap_or_default());
    let mut listing = Listing::new(whole.file.clone());
    listing.add(&[bridge.glsl.as_str(), &units].concat());
    let place = if whole.uses("postfx_FragCoord") { format!("{place}()") } else { "0.0, 0.0".into() };
    listing.add(&format!("vec4 postfx_FragCoord = vec4({place}, 0.5, 1.0);"));
    whole.write(&mut listing, |its| values.iter().find(|(name, _)| **name == its.name).map(|(_, value)| value.clone()));
    let colour = match own.globals.iter().find(|its| its.role == Role::Out && whole.uses(&its.name)) {
        _ if whole.uses("postfx_FragColor") => "postfx_FragColor",
        Some(output) => &output.name,
        None => "postfx_FragData[0]",
    };
    listing.add(&format!("void main() {{ {USER_PREFIX}postfx_entry(); {result}({colour}, {DISCARDED}); }}"));
    let mipmaps = if interface.has_mipmaps.contains(&true) { include_str!("mipmaps.glsl") } else { "" };
    let header = [HEADER, mipmaps, include_str!("../samplers.glsl")].concat();
    let module = crate::compile(ShaderStage::Fragment, &header, &listing)?;
    let mut code = bridge.join(module, &listing, wgsl)?;
    // `Shader::new` reports what is not valid.
    if let Ok(info) = postfx_core::shader::validate(&code.module) {
        sums::write_out(&mut code.module, &info);
    }
    Ok(code)
}
