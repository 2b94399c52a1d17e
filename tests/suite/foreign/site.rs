//! The JSON that Shadertoy's site gives.

use super::MAIN_IMAGE;
use crate::support::{
    assert_holds,
    picture::{self, assert_alike, flat},
    program::Folder,
};
use image::{RgbaImage, imageops::flip_vertical};
use serde_json::{Value, json};

fn shader(colour: &str, input: Value) -> Value {
    let code = format!("{MAIN_IMAGE} {{\r\n vec2 uv = p / iResolution.xy; o = {colour}; }}");
    json!({ "info": { "name": "Tiles" }, "renderpass": [{ "type": "image", "code": code, "inputs": [input] }] })
}

fn drawn(folder: &Folder, shader: Value) -> RgbaImage {
    folder.write("saved.json", shader).succeed("render saved.json --input in.png -o out.png");
    folder.picture("out.png")
}

#[test]
fn a_texture_is_the_image_beside_it_or_else_the_source_with_the_sites_sampler() {
    let (folder, [source, image]) = (Folder::new(), [1, 2].map(|seed| picture::noise([8, 4], seed)));
    folder.save("in.png", &source);
    let sampler = json!({ "filter": "nearest", "wrap": "repeat", "vflip": "false" });
    let input = json!({ "channel": 0, "ctype": "texture", "src": "/media/a/f00.png", "sampler": sampler });
    let from_the_api = json!({ "Shader": shader("texture(iChannel0, uv + 1.04)", input) });
    assert_alike(&drawn(&folder, from_the_api.clone()), &flip_vertical(&source), 0);
    assert_holds(folder.call("check saved.json").errors, &["saved.json:1", "until f00.png is beside this file"]);
    assert_alike(&drawn(folder.save("f00.png", &image), from_the_api), &flip_vertical(&image), 0);

    let notes = folder.call("export saved.json --game-version 1.21.9 -o out").errors;
    assert!(folder.path("out/resourcepack/assets/postfx/postfx/export.zip").exists(), "{notes}");
    assert_holds(folder.read("out/resourcepack/postfx_credits.txt"), &["Tiles"]);
}

#[test]
fn a_cube_map_is_a_panorama_and_sound_is_silent() {
    let folder = Folder::new();
    folder.save("in.png", &RgbaImage::from_fn(5, 5, |x, y| [x as u8 * 40, y as u8 * 40, 0, 255].into()));
    // To the right and 45 degrees up is three quarters across and up, which is a quarter past the middle of texel 3.
    let cube = shader("texture(iChannel1, vec3(1, 1, 0))", json!({ "channel": 1, "type": "cubemap" }));
    assert_alike(&drawn(&folder, cube), &flat([5, 5], [130, 30, 0, 255]), 1);
    let rows = "vec4(texelFetch(iChannel0, ivec2(9, 0), 0).x, texture(iChannel0, vec2(0.75)).x, 0, 0)";
    assert_alike(
        &drawn(&folder, shader(rows, json!({ "channel": 0, "type": "mic" }))),
        &flat([5, 5], [0, 128, 0, 255]),
        1,
    );
}

#[test]
fn a_video_has_the_mipmaps_that_it_asks_for() {
    let folder = Folder::new();
    folder.save("in.png", &RgbaImage::from_fn(8, 8, |x, _| [(x % 2 * 200) as u8, 0, 0, 255].into()));
    let input = json!({ "channel": 0, "type": "video", "sampler": { "filter": "mipmap", "wrap": "repeat" } });
    let shrunk = shader("texture(iChannel0, 2. * uv + 0.5 / 8.)", input);
    assert_alike(&drawn(&folder, shrunk), &flat([8, 8], [100, 0, 0, 255]), 1);
}
