//! Mipmaps against means worked out here, and `auto_exposure` against its formula.

use super::{alone, grey, mean, sample, through, to_linear, to_srgb, twin};
use crate::support::{
    assert_holds,
    host::{Gpu, Host, on_each_backend},
    load,
    picture::{self, assert_alike},
    try_load,
};
use glam::{DVec2, DVec3};
use image::{Rgba, RgbaImage, imageops};
use postfx::Pipeline;
use serde_json::{Value, json};

const FILES: [(&str, &str); 2] = [
    (
        "own.wgsl",
        r#"/* { "params": { "level": 0, "shift": 0, "amount": 1 }, "off_when": { "amount": 0 } } */
        fn pixel(uv: vec2f) -> vec4f { return source_level(uv + params.shift, params.level); }"#,
    ),
    (
        "own.glsl",
        r#"/* { "params": { "level": 0 } } */ vec4 pixel(vec2 uv) { return source_level(uv, params.level); }"#,
    ),
];

fn reading(effect: &str, source: Value) -> Pipeline {
    load(json!({ "passes": [{ "effect": effect, "name": "own", "inputs": { "source": source } }] }), &FILES)
}

fn at_level(host: &mut Host, level: f64) -> RgbaImage {
    host.tell(&format!("set own.level {level}"));
    host.show(0.0)
}

/// Of a picture whose sides are powers of two.
fn level_of(input: &RgbaImage, level: u32) -> RgbaImage {
    let [width, height] = [input.width(), input.height()].map(|side| (side >> level).max(1));
    let [across, down] = [input.width() / width, input.height() / height];
    RgbaImage::from_fn(width, height, |x, y| {
        let mean = mean(&imageops::crop_imm(input, x * across, y * down, across, down).to_image());
        Rgba(mean.extend(1.0).to_array().map(|part| (part * 255.0).round() as u8))
    })
}

/// Coarse and fine detail, so that each level differs from the next.
fn detailed(size: [u32; 2]) -> RgbaImage {
    let noise = picture::noise(size, 1);
    twin(&picture::smooth(size), |rgb, uv| rgb.lerp(sample(&noise, uv), 0.4))
}

#[test]
fn a_level_is_the_mean_of_its_pixels_and_a_fraction_mixes_two() {
    on_each_backend(|gpu| {
        for (effect, size) in [("own.wgsl", [2048, 8]), ("own.glsl", [32, 64])] {
            let input = detailed(size);
            let mut host = Host::new(gpu, reading(effect, json!({ "filter": "mipmap" })), &input);
            for level in [-1.0, 0.5, 1.0, 1.25, 2.0, 3.0, 4.5, 6.0, 7.0, 9.5, 11.0, 30.0_f64] {
                println!("{effect} {level}");
                let [fine, coarse] = [level.floor(), level.ceil()].map(|whole| level_of(&input, whole as u32));
                let expected = twin(&input, |_, uv| sample(&fine, uv).lerp(sample(&coarse, uv), level.fract()));
                assert_alike(&at_level(&mut host, level), &expected, 3);
            }
        }
    });
}

#[test]
fn the_last_level_is_the_mean_at_any_size() {
    let mut host = Host::new(&Gpu::first(), reading("own.wgsl", json!({ "filter": "mipmap" })), &grey([1, 1], 0));
    for size in [[1, 1], [2, 1], [3, 5], [1, 37], [131, 67]] {
        let input = detailed(size);
        host.set_picture(&input);
        let mean = mean(&input);
        assert_alike(&at_level(&mut host, 20.0), &twin(&input, |_, _| mean), 2);
    }
}

#[test]
fn levels_wrap_as_their_input_does() {
    let (gpu, input) = (Gpu::first(), detailed([32, 16]));
    for wrap in ["repeat", "mirror"] {
        let mut host = Host::new(&gpu, reading("own.wgsl", json!({ "filter": "mipmap", "wrap": wrap })), &input);
        host.tell("set own.shift -0.5");
        for level in [1, 3] {
            // Three copies each way, of which the middle one is the level itself.
            let own = level_of(&input, level);
            let place =
                |at: u32, side: u32| if wrap == "mirror" && at / side != 1 { side - 1 - at % side } else { at % side };
            let (width, height) = own.dimensions();
            let tiled = RgbaImage::from_fn(3 * width, 3 * height, |x, y| own[(place(x, width), place(y, height))]);
            let expected = twin(&input, |_, uv| sample(&tiled, (uv + DVec2::splat(0.5)) / 3.0));
            assert_alike(&at_level(&mut host, level.into()), &expected, 3);
        }
    }
}

#[test]
fn they_are_drawn_once_and_only_where_they_are_read() {
    let pass = |effect: &str, output: &str| json!({ "effect": effect, "inputs": { "source": { "filter": "mipmap" } }, "output": output });
    let count = |passes: Value, script: &str| {
        let pipeline = load(json!({ "targets": { "other": {} }, "passes": passes }), &FILES);
        pipeline.plan([64, 64], script).unwrap().matches("/ mipmaps").count()
    };
    let once = count(json!([pass("own", "main")]), "");
    assert!(once > 0);
    assert_eq!(count(json!([pass("own", "main")]), "set own.amount 0"), 0);
    assert_eq!(count(json!([pass("zoom", "main")]), ""), 0);
    let both = json!([pass("own", "other"), pass("own", "main"), { "effect": "copy", "inputs": { "source": "other" }, "blend": "add" }]);
    assert_eq!(count(both, ""), once);

    let input = detailed([16, 16]);
    assert_eq!(at_level(&mut Host::new(&Gpu::first(), reading("own.wgsl", json!("main")), &input), 3.0), input);
}

#[test]
fn too_many_inputs_with_mipmaps_are_refused_and_an_author_keeps_the_name() {
    let names = ["a", "b", "c", "d", "e"];
    let inputs: Value =
        names.iter().map(|&name| (name, json!({ "default": { "target": "source", "filter": "mipmap" } }))).collect();
    let sum = names.map(|name| format!("{name}_level(uv, 2.0)")).join(" + ");
    let many = format!("/* {} */ fn pixel(uv: vec2f) -> vec4f {{ return {sum}; }}", json!({ "inputs": inputs }));
    let pipeline = json!({ "passes": [{ "effect": "own" }] });
    assert_holds(try_load(&pipeline, &[("own.wgsl", &many)]).unwrap_err(), &["pipeline.json:1:", "counts as 3"]);

    let own = "const source_level = 0.2; fn pixel(uv: vec2f) -> vec4f { return vec4f(vec3f(source_level), 1.0); }";
    let mut host = Host::new(&Gpu::first(), load(pipeline, &[("own.wgsl", own)]), &grey([4, 4], 0));
    assert_eq!(host.show(0.0), grey([4, 4], 51));
}

fn exposed(input: &RgbaImage, adapted: f64, limit: f64, amount: f64) -> RgbaImage {
    let light = to_linear(DVec3::new(0.45, adapted, 0.0));
    let stops = (light.x / light.y).log2().clamp(-limit, limit);
    twin(input, |rgb, _| to_srgb(to_linear(rgb) * (amount * stops).exp2()))
}

#[test]
fn auto_exposure_brings_the_mean_to_its_brightness_within_its_limit() {
    let gpu = Gpu::first();
    for (gain, limit, amount) in [(0.6, 2.0, 1.0), (0.2, 1.5, 1.0), (1.4, 2.0, 0.5)] {
        let input = twin(&detailed([50, 30]), |rgb, _| rgb * gain);
        let shown = through(&gpu, "auto_exposure", json!({ "limit": limit, "amount": amount }), &input);
        assert_alike(&shown, &exposed(&input, super::luma(mean(&input)), limit, amount), 3);
    }
}

#[test]
fn auto_exposure_adapts_halfway_in_its_half_life() {
    let (dark, bright) = (grey([8, 8], 60), grey([8, 8], 140));
    let mut host = alone(&Gpu::first(), "auto_exposure", json!({ "half_life": 0.1 }), &dark);
    host.show(0.0);
    host.set_picture(&bright);
    for (time, adapted) in [(0.1, 100.0), (0.2, 120.0)] {
        assert_alike(&host.show(time), &exposed(&bright, adapted / 255.0, 2.0, 1.0), 1);
    }
}
