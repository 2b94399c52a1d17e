//! Shadertoy and ISF shaders of several passes.

use super::{Pair, exported};
use crate::support::{
    host::Gpu,
    picture::{self, assert_alike, mapped},
};
use serde_json::json;

#[test]
fn targets_of_any_shape_and_buffers_that_start_in_frame_0_are_exported() {
    let isf = r#"/*{ "INPUTS": [{ "NAME": "inputImage", "TYPE": "image" }], "PASSES": [
        { "TARGET": "part", "WIDTH": "$WIDTH / 3", "HEIGHT": "floor($HEIGHT / 2)" }, { "TARGET": "row", "HEIGHT": 1 }, {}] }*/
    void main() {
        if (PASSINDEX < 2) gl_FragColor = vec4(RENDERSIZE / 255.0, 0, 1);
        else gl_FragColor = vec4(IMG_THIS_PIXEL(part).xy + IMG_THIS_PIXEL(row).xy, IMG_THIS_PIXEL(inputImage).b, 1);
    }"#;
    let buffer = "void mainImage(out vec4 o, vec2 p) {
        o = iFrame == 0 ? texelFetch(iChannel1, ivec2(p), 0) : texelFetch(iChannel0, ivec2(p), 0) + vec4(0.1, 0, 0, 0);
    }";
    let image = "void mainImage(out vec4 o, vec2 p) { o = texture(iChannel0, p / iResolution.xy); }";
    let files = [("sides.fs", isf), ("toy.glsl", image), ("toy.buffer_a.glsl", buffer)];
    let folder = exported(json!({ "passes": [{ "effect": "sides" }, { "effect": "toy" }] }), &files, "1.21.9");
    let picture = picture::smooth([50, 31]);
    let mut pair = Pair::new(&Gpu::first(), &folder, "1.21.9", &picture);
    for frame in [0.0, 1.0, 2.0] {
        let expected = mapped(&picture, |[.., blue], _| [(16.0 + 50.0) / 255.0 + 0.1 * frame, 16.0 / 255.0, blue]);
        pair.show(frame / 20.0).iter().for_each(|shown| assert_alike(shown, &expected, 1));
    }
}
