//! GLSL's texture functions on an input with mipmaps.

use super::{MAIN_IMAGE, host};
use crate::support::picture::{assert_alike, flat};
use image::RgbaImage;
use serde_json::{Value, json};

/// Red is flat from level 1 on, and green from level 2.
fn stripes() -> RgbaImage {
    RgbaImage::from_fn(16, 16, |x, _| [(x % 2 * 200) as u8, (x / 2 % 2 * 100) as u8, 0, 255].into())
}

/// And the passes that it took.
fn drawn(colour: &str, source: Value) -> (RgbaImage, usize) {
    let shader = format!(
        "vec4 handed(sampler2D s, vec2 uv) {{ return texture(s, uv, 2.); }}
        {MAIN_IMAGE} {{ vec2 uv = p / iResolution.xy; o = {colour}; }}"
    );
    let mut host =
        host(json!({ "effect": "own", "inputs": { "source": source } }), &[("own.glsl", &shader)], &stripes());
    (host.show(0.0), host.renderer.stats().passes as usize)
}

#[test]
fn each_function_finds_its_level() {
    for colour in [
        "textureLod(iChannel0, uv, 2.)",
        "texture(iChannel0, 4. * uv)",
        "texture(iChannel0, 2. * uv, 1.)",
        "textureGrad(iChannel0, uv, vec2(0.25, 0), vec2(0))",
        "texelFetch(iChannel0, textureSize(iChannel0, 2) - 1, 2) * float(textureSize(iChannel0, 2) == ivec2(4))",
        "handed(iChannel0, uv)",
    ] {
        let (picture, _) = drawn(colour, json!({ "filter": "mipmap", "wrap": "repeat" }));
        assert_alike(&picture, &flat([16, 16], [100, 50, 0, 255]), 1);
    }
}

#[test]
fn a_shader_that_asks_for_a_level_gets_mipmaps_unless_its_pass_says_otherwise() {
    let blurred = "textureLod(iChannel0, vec2(uv.x, 0.), 2.)";
    assert_alike(&drawn(blurred, json!({})).0, &flat([16, 16], [100, 50, 0, 255]), 1);
    assert_eq!(drawn(blurred, json!({ "filter": "linear" })), (stripes(), 1));
    for other in [
        "textureLod(iChannel0, vec2(uv.x, 0.), -log2(0.25))",
        "vec4(0);\n#define AT(s) textureLod(s, vec2(uv.x, 0.), 2.)\no = AT(iChannel0)",
    ] {
        assert_alike(&drawn(other, json!({})).0, &flat([16, 16], [100, 50, 0, 255]), 1);
    }
    for sharp in ["textureLod(iChannel0, uv, 0.0)", "texture(iChannel0, uv, -9.)", "texelFetch(iChannel0, ivec2(p), 0)"]
    {
        assert_eq!(drawn(sharp, json!({})), (stripes(), 1), "{sharp}");
    }
}
