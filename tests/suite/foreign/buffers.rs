//! Shadertoy's other tabs.

use super::{MAIN_IMAGE, host};
use crate::support::{
    host::{Gpu, Host},
    load,
    picture::{assert_alike, flat},
};
use serde_json::json;

/// With `body` as Buffer A, in which `last` is its pixel of the last frame, and `shown` as the image's colour.
fn with_buffer(body: &str, shown: &str) -> Host {
    let last = "vec4 last = texelFetch(iChannel0, ivec2(p), 0);";
    let [buffer, image] = [body, &format!("o = {shown};")].map(|body| format!("{MAIN_IMAGE} {{ {last} {body} }}"));
    let pass = json!({ "effect": "Image", "params": { "amount": { "channel": "a" } } });
    let pipeline = json!({ "channels": [{ "name": "a", "initial": 1 }], "passes": [pass] });
    let files = [("Image.glsl", &*image), ("Buffer A.glsl", &buffer)];
    Host::new(&Gpu::new(postfx::wgpu::Backends::VULKAN), load(pipeline, &files), &flat([4, 2], [0; 4]))
}

#[test]
fn buffers_feed_back_from_files_and_from_the_sites_json() {
    let common = "#define AT(channel) texelFetch(channel, ivec2(p), 0)";
    let buffer = format!("// iChannel1: source\n{MAIN_IMAGE} {{ o = AT(iChannel0) + 2. * AT(iChannel1); }}");
    let image = format!("// iChannel0: Buffer A (the sum)\n{MAIN_IMAGE} {{ o = AT(iChannel0) / 8.; }}");
    let reads_buffer = json!({ "id": "x", "channel": 0, "type": "buffer" });
    let site = json!({ "renderpass": [
        { "type": "image", "code": image, "inputs": [reads_buffer] },
        { "type": "common", "code": common },
        { "type": "buffer", "name": "Buffer A", "code": buffer, "outputs": [{ "id": "x" }],
          "inputs": [reads_buffer, { "channel": 1, "type": "webcam" }] },
    ] })
    .to_string();
    let beside = [("own.glsl", &*image), ("own.common.glsl", common), ("own.buffer_a.glsl", &buffer)];
    for files in [&beside[..], &[("own.shadertoy.json", &site)]] {
        let mut host = host(json!({ "effect": "own" }), files, &flat([2, 2], [200, 40, 0, 255]));
        for frames in 1..=3 {
            assert_alike(&host.show(f64::from(frames)), &flat([2, 2], [50 * frames, 10 * frames, 0, 255]), 1);
        }
    }
}

#[test]
fn a_buffer_keeps_every_bit() {
    let bits = "uvec4(0x7fc01234u, 0xff800000u, 0x3f800001u, 0x4b000001u + uint(p.x))";
    let mut host =
        with_buffer(&format!("o = uintBitsToFloat({bits});"), &format!("vec4(floatBitsToUint(last) == {bits})"));
    assert_alike(&host.show(0.0), &flat([4, 2], [255; 4]), 0);
}

#[test]
fn frame_0_comes_again_whenever_the_buffers_are_blank() {
    let mut host = with_buffer("o = iFrame == 0 ? vec4(100) : last + 1.;", "vec4(last.r, iFrame, 0, 0) / 255.");
    let two_frames = |host: &mut Host| [0.0; 2].map(|time| host.show(time)[(0, 0)].0);
    let afresh = [[100, 0, 0, 255], [101, 1, 0, 255]];
    assert_eq!(two_frames(&mut host), afresh);
    host.tell("send a 0");
    host.draw(0.0);
    host.tell("send a 1");
    assert_eq!(two_frames(&mut host), afresh);
    for size in [[20, 1], [276, 1], [276, 257]] {
        host.set_picture(&flat(size, [0; 4]));
        assert_eq!(two_frames(&mut host), afresh);
    }
}

#[test]
fn a_discarded_pixel_of_a_buffer_stays() {
    let mut host = with_buffer("o = last + 10.; if (last.r > p.x * 10.) discard;", "last / 255.");
    (0..5).for_each(|_| host.draw(0.0));
    let shown = host.show(0.0);
    assert_eq!([0, 1, 2, 3].map(|x| shown[(x, 0)][0]), [10, 20, 30, 40]);
}
