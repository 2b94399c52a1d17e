//! A target that states no format has the precision of `main`, and more in a feedback loop.

use crate::support::{
    assert_near,
    host::{Gpu, Host, on_each_backend},
    load,
    picture::{assert_alike, flat},
};
use postfx::wgpu::TextureFormat;
use serde_json::{Value, json};

const FILES: [(&str, &str); 2] = [
    (
        "towards.wgsl",
        r#"/* { "params": { "share": 0.02 }, "inputs": ["before"] } */
           fn color(c: vec4f, uv: vec2f) -> vec4f { return mix(before(uv), c, params.share); }"#,
    ),
    (
        "times.wgsl",
        r#"/* { "params": { "by": 1 } } */ fn pixel(uv: vec2f) -> vec4f { return source(uv) * vec4f(vec3f(params.by), 1.0); }"#,
    ),
];

fn grey(level: u8) -> image::RgbaImage {
    flat([8, 8], [level, level, level, 255])
}

fn times(by: f64) -> Value {
    json!({ "effect": "times", "params": { "by": by } })
}

#[test]
fn values_over_one_pass_through_on_a_float_picture_and_are_clamped_on_another() {
    let aside =
        [json!({ "effect": "copy", "output": "aside" }), json!({ "effect": "zoom", "inputs": { "source": "aside" } })];
    let effects = ["blur", "bloom", "pixelate", "motion_trails"].map(|effect| vec![json!({ "effect": effect })]);
    let lens = vec![json!({ "effect": "depth_of_field", "params": { "focus": 1 } })];
    on_each_backend(|gpu| {
        for between in effects.iter().chain([&lens, &aside.to_vec()]) {
            for (main, level) in [(json!({ "format": "rgba16f" }), 200), (json!({}), 64)] {
                let passes = [&[times(4.0)], &between[..], &[times(0.25)]].concat();
                let pipeline = load(json!({ "targets": { "main": main, "aside": {} }, "passes": passes }), &FILES);
                assert_alike(&Host::new(gpu, pipeline, &grey(200)).show(0.0), &grey(level), 1);
            }
        }
    });
}

#[test]
fn a_glow_grows_with_a_light_that_is_brighter_than_white() {
    let mut input = flat([64, 256], [0, 0, 0, 255]);
    image::imageops::replace(&mut input, &grey(255), 28, 124);
    let [white, brighter] = [1.0, 4.0].map(|by| {
        let pipeline =
            json!({ "targets": { "main": { "format": "rgba16f" } }, "passes": [times(by), { "effect": "bloom" }] });
        let shown = f64::from(Host::new(&Gpu::first(), load(pipeline, &FILES), &input).show(0.0)[(39, 128)][0]) / 255.0;
        // Undoes the screen blend.
        shown / (2.0 - shown)
    });
    assert_near(brighter / white, 4.0, 0.2);
}

#[test]
fn a_host_with_ten_bits_keeps_them_and_its_effects_have_their_alpha() {
    let gpu = Gpu::first();
    let pipeline = load(
        json!({ "passes": [{ "effect": "blur" }, { "effect": "depth_of_field", "params": { "focus": 1 } }] }),
        &[],
    );
    let mut host = Host::new(&gpu, pipeline, &grey(0));
    [host.main, host.output] = [(); 2].map(|()| gpu.target([8, 8], TextureFormat::Rgb10a2Unorm));
    let texels = (3_u32 << 30 | 802 << 20 | 402 << 10 | 6).to_le_bytes().repeat(64);
    gpu.write(&host.main, &texels);
    host.draw(0.0);
    assert_eq!(gpu.bytes(&host.output), texels);
}

#[test]
fn a_feedback_loop_arrives_whichever_way_it_goes_round() {
    let towards =
        |before: &str, output: &str| json!({ "effect": "towards", "inputs": { "before": before }, "output": output });
    let copy =
        |source: &str, output: &str| json!({ "effect": "copy", "inputs": { "source": source }, "output": output });
    let blended = |by: f64, blend: &str, source: &str| json!({ "effect": "times", "params": { "by": by }, "blend": blend, "inputs": { "source": source }, "output": "old" });
    let ways = [
        json!([towards("old", "old"), copy("old", "main")]),
        json!([towards("old", "main"), copy("main", "old")]),
        json!([towards("old", "aside"), copy("aside", "main"), copy("aside", "old")]),
        json!([blended(0.98, "multiply", "white"), blended(0.02, "add", "main"), copy("old", "main")]),
    ];
    let targets = json!({ "old": { "persistent": true, "clear": [0.5, 0.5, 0.5, 1] }, "aside": {}, "white": { "clear": [1, 1, 1, 1] } });
    on_each_backend(|gpu| {
        for (number, passes) in ways.iter().enumerate() {
            // A device rounds its own blends to half floats, which near white are 1/8 of a level apart.
            for (level, room) in [(0, 0), (255, if number == 3 { 12 } else { 0 })] {
                let mut host =
                    Host::new(gpu, load(json!({ "targets": targets, "passes": passes }), &FILES), &grey(level));
                (1..35).for_each(|_| host.draw(0.0));
                assert_near(
                    host.show(0.0)[(0, 0)][0].abs_diff(level).into(),
                    127.5 * 0.98_f64.powi(35),
                    1.0 + f64::from(room),
                );
                (0..300).for_each(|_| host.draw(0.0));
                assert_alike(&host.show(0.0), &grey(level), room);
            }
        }
    });
}

#[test]
fn what_lies_between_two_loops_keeps_the_precision_of_main() {
    let bytes = |last: &str| {
        let passes = ["motion_trails", "fxaa", "fxaa", last].map(|effect| json!({ "effect": effect }));
        let mut host = Host::new(&Gpu::first(), load(json!({ "passes": passes }), &[]), &flat([64, 64], [255; 4]));
        host.draw(0.0);
        host.renderer.stats().texture_bytes
    };
    // The second trail's two pictures of 8 bytes a pixel, and its two of one pixel.
    assert_eq!(bytes("motion_trails") - bytes("fxaa"), 2 * 64 * 64 * 8 + 2 * 4);
}

#[test]
fn a_feedback_loop_on_an_eight_bit_picture_holds_no_more_than_white() {
    let halve = json!({ "effect": "times", "params": { "by": 0.5 }, "inputs": { "source": "white" }, "blend": "multiply", "output": "sum" });
    let add = json!({ "effect": "times", "params": { "by": 3 }, "blend": "add", "output": "sum" });
    let targets = json!({ "sum": { "persistent": true }, "white": { "clear": [1, 1, 1, 1] } });
    let show = json!({ "effect": "copy", "inputs": { "source": "sum" } });
    on_each_backend(|gpu| {
        for (passes, level) in [([&halve, &add, &show], 128), ([&add, &halve, &show], 64)] {
            let mut host = Host::new(gpu, load(json!({ "targets": targets, "passes": passes }), &FILES), &grey(255));
            (0..5).for_each(|_| host.draw(0.0));
            host.set_picture(&grey(0));
            assert_alike(&host.show(0.0), &grey(level), 1);
        }
    });
}
