//! `NAME_level(uv, level)`. An input with mipmaps brings two more, which `graph/mipmaps.rs` draws.

use crate::spec::{Defines, Literal, Wrap};

/// The define that says that `input` has mipmaps, and how they wrap.
pub(crate) fn define(input: &str, wrap: Wrap) -> (String, Literal) {
    (format!("postfx_mipmap_{input}"), Literal::Number(f64::from(wrap as u8)))
}

/// The inputs that hold level 1 of `input`, and all its later levels.
pub(crate) fn inputs(input: &str) -> [String; 2] {
    [format!("postfx_level_{input}"), format!("postfx_atlas_{input}")]
}

/// The input that reads `input` with no filter, for GLSL's `texelFetch`.
pub fn texels(input: &str) -> String {
    format!("postfx_texels_{input}")
}

/// How the mipmaps of `input` wrap, if it has any.
pub fn wrap(input: &str, defines: &Defines) -> Option<Wrap> {
    let is_defined =
        |(name, value): (String, Literal)| defines.get(&name).map(|own| own.number()) == Some(value.number());
    [Wrap::Clamp, Wrap::Repeat, Wrap::Mirror].into_iter().find(|&wrap| is_defined(define(input, wrap)))
}

/// The WGSL of the function, and the further inputs that it reads.
pub(super) fn function(input: &str, defines: &Defines) -> (String, Vec<String>) {
    let Some(wrap) = wrap(input, defines) else {
        return (
            format!(
                "fn {input}_level(postfx_uv: vec2f, postfx_level: f32) -> vec4f {{ return {input}(postfx_uv); }}\n"
            ),
            Vec::new(),
        );
    };
    let [first, atlas] = inputs(input);
    let wrapped = match wrap {
        Wrap::Clamp => "uv",
        Wrap::Repeat => "fract(uv)",
        Wrap::Mirror => "1.0 - abs(1.0 - 2.0 * fract(uv / 2.0))",
    };
    let mixed = match defines.get("ALPHA_STRAIGHT").is_some_and(|is| is.number() == 1.0) {
        true => {
            "let c = mix(vec4f(a.rgb * a.a, a.a), vec4f(b.rgb * b.a, b.a), share);
            return select(mix(a, b, share), vec4f(c.rgb / c.a, c.a), c.a > 0.0);"
        }
        false => "return mix(a, b, share);",
    };
    // A sampler cannot wrap within a part of the atlas, so a level that repeats is filtered here.
    let sample = match wrap {
        Wrap::Repeat => format!(
            "let low = floor(at - 0.5); let share = at - 0.5 - low;
            let a = (corner + (low + size) % size + 0.5) / whole; let b = (corner + (low + 1.0) % size + 0.5) / whole;
            let below = postfx_mix_{input}({atlas}(a), {atlas}(vec2f(b.x, a.y)), share.x);
            return postfx_mix_{input}(below, postfx_mix_{input}({atlas}(vec2f(a.x, b.y)), {atlas}(b), share.x), share.y);"
        ),
        _ => format!("return {atlas}((corner + clamp(at, vec2f(0.5), size - 0.5)) / whole);"),
    };
    // The atlas is laid out by `effects/parts/mipmap_atlas.wgsl`.
    let text = format!(
        "fn postfx_mix_{input}(a: vec4f, b: vec4f, share: f32) -> vec4f {{ {mixed} }}
        fn postfx_whole_{input}(uv: vec2f, level: f32) -> vec4f {{
            if level < 1.5 {{ return {first}(uv); }}
            let whole = round({atlas}_size());
            let halvings = u32(level) - 1u;
            let size = max(vec2f(vec2u(whole) >> vec2u(halvings)), vec2f(1.0));
            let longer = u32(max(whole.x, whole.y));
            let start = f32(longer - (longer >> (halvings - 1u)));
            let corner = select(vec2f(0.0, start), vec2f(start, 0.0), whole.x >= whole.y);
            let at = ({wrapped}) * size;
            {sample}
        }}
        fn {input}_level(postfx_uv: vec2f, postfx_level: f32) -> vec4f {{
            if postfx_level <= 0.0 {{ return {input}(postfx_uv); }}
            let postfx_size = {atlas}_size();
            let postfx_at = clamp(postfx_level, 0.0, 1.0 + floor(log2(max(postfx_size.x, postfx_size.y) + 0.5)));
            var postfx_c: vec4f;
            if postfx_at < 1.0 {{ postfx_c = {input}(postfx_uv); }}
            else {{ postfx_c = postfx_whole_{input}(postfx_uv, floor(postfx_at)); }}
            if fract(postfx_at) == 0.0 {{ return postfx_c; }}
            return postfx_mix_{input}(postfx_c, postfx_whole_{input}(postfx_uv, ceil(postfx_at)), fract(postfx_at));
        }}\n"
    );
    (text, vec![first, atlas])
}
