//! Chains that take less than a pass: a blend in place, an effect with an area, and an image that stays the same.

use crate::support::{
    assert_holds, from_the_manual,
    host::{Gpu, Host, RGBA, on_each_backend},
    load, picture, try_load,
};
use image::RgbaImage;
use postfx::{Frame, Options, Pipeline};
use serde_json::{Value, json};

const SIZE: [u32; 2] = [96, 54];

fn on_x(effect: &str, mut params: Value) -> Value {
    params[if effect == "shockwave" { "progress" } else { "amount" }] = json!({ "channel": "x" });
    json!({ "effect": effect, "params": params })
}

fn steered(passes: &[Value], files: &[(&str, &str)]) -> Pipeline {
    load(json!({ "channels": [{ "name": "x" }], "passes": passes }), files)
}

fn in_place(host: &mut Host, input: &RgbaImage) -> RgbaImage {
    host.set_picture(input);
    host.gpu.show(&mut host.renderer, &Frame::new(&host.main, &host.main, 0.0), &host.main)
}

#[test]
fn a_blend_is_drawn_in_place_while_its_parameters_allow() {
    let mut input = picture::noise(SIZE, 2);
    input.pixels_mut().for_each(|pixel| pixel[3] = pixel[0]);
    let tinted = json!({ "color": [0.9, 0.2, 0.5] });
    let passes = ["vignette", "iris_wipe", "letterbox", "fade"].map(|effect| on_x(effect, tinted.clone()));
    on_each_backend(|gpu| {
        for passes in [&passes[..], &passes[3..]] {
            let mut plain = Host::with(gpu, steered(passes, &[]), &input, Options::new(RGBA).plain());
            let mut host = Host::new(gpu, steered(passes, &[]), &input);
            for (amount, copies) in [(0.4, 0), (-0.5, 1), (1.0, 0), (1.5, 1), (0.2, 0)] {
                [&host, &plain].into_iter().for_each(|host| _ = host.tell(&format!("send x {amount}")));
                picture::assert_alike(&in_place(&mut host, &input), &plain.show(0.0), 2);
                let stats = host.renderer.stats();
                assert_eq!((stats.passes, stats.copies, stats.programs_awaited), (1, copies, 0), "at {amount}");
            }
        }
    });
}

#[test]
fn built_in_effects_change_nothing_outside_their_areas() {
    let (input, logo) = (picture::noise(SIZE, 3), json!({ "scale": -0.3, "center": [0.8, 0.9], "fit": 1 }));
    let ring = on_x("shockwave", json!({ "center": [0.3, 0.4], "width": 0.1 }));
    let chains = [
        vec![on_x("letterbox", json!({}))],
        vec![on_x("letterbox", json!({ "ratio": 1 }))],
        vec![ring.clone()],
        vec![on_x("shockwave", json!({ "anchored": true, "position": [1, 1, -5] }))],
        vec![on_x("overlay", logo.clone()), ring, on_x("letterbox", json!({}))],
        vec![on_x("overlay", logo)],
    ];
    on_each_backend(|gpu| {
        for (number, passes) in chains.iter().enumerate() {
            let options = if number % 2 == 0 { Options::new(RGBA) } else { Options::new(RGBA).bottom_up() };
            // A pass that has no area makes the same chain a whole one.
            let whole = [&passes[..], &[json!({ "effect": "same" })]].concat();
            let same = [("same.wgsl", "fn color(c: vec4f, uv: vec2f) -> vec4f { return c; }")];
            let [mut host, mut whole] =
                [passes, &whole].map(|passes| Host::with(gpu, steered(passes, &same), &input, options.clone()));
            for value in [0.07, 0.3, 0.55, 0.9] {
                [&host, &whole].into_iter().for_each(|host| _ = host.tell(&format!("send x {value}")));
                host.set_picture(&input);
                let expected = whole.show(0.0);
                picture::assert_alike(&host.show(0.0), &expected, 1);
                picture::assert_alike(&in_place(&mut host, &input), &expected, 2);
            }
        }
    });
}

#[test]
fn only_the_area_is_drawn() {
    // It breaks its word, which shows what is drawn.
    let frame = r#"/* { "params": { "left": 0.25 }, "area": { "bounds": "outer", "hole": "inner" } } */
        const MIDDLE = vec2f(0.5, 0.5);
        fn around(reach: vec2f) -> vec4f { return vec4f(MIDDLE - reach, MIDDLE + reach); }
        fn outer() -> vec4f { return vec4f(params.left, 0.0, 0.75, 36.0 / output_size().y); }
        fn inner() -> vec4f { return around(vec2f(12.0, 6.0) / source_size()); }
        fn color(c: vec4f, uv: vec2f) -> vec4f { return vec4f(1.0); }"#;
    let (pipeline, input) =
        (steered(&[json!({ "effect": "frame" })], &[("frame.wgsl", frame)]), picture::noise(SIZE, 4));
    assert_holds(pipeline.plan(SIZE, "").unwrap(), &["only over the area"]);
    let with_left = |left: f64| {
        picture::mapped(&input, |rgb, [u, v]| {
            // Each side errs by a pixel.
            let (x, y) = (u * 96.0, v * 54.0);
            let is_in_hole = (x - 48.0).abs() < 11.0 && (y - 27.0).abs() < 5.0;
            if x > left * 96.0 - 1.0 && x < 73.0 && y < 37.0 && !is_in_hole { [1.0; 3] } else { rgb }
        })
    };
    on_each_backend(|gpu| {
        let mut host = Host::new(gpu, pipeline.clone(), &input);
        picture::assert_alike(&host.show(0.0), &with_left(0.25), 0);
        picture::assert_alike(&in_place(&mut host, &input), &with_left(0.25), 0);
        host.tell("set frame.left 0.5");
        picture::assert_alike(&in_place(&mut host, &input), &with_left(0.5), 0);
    });
}

#[test]
fn the_manuals_frame_is_blended_over_its_own_pixels() {
    let effect = from_the_manual("effects.md", "## Less than a pass");
    let (pipeline, input) = (steered(&[json!({ "effect": "own" })], &[("own.wgsl", &effect)]), picture::noise(SIZE, 5));
    let mut host = Host::new(&Gpu::first(), pipeline, &input);
    let is_inside = |uv: [f64; 2]| uv.iter().all(|at| (0.05..0.95).contains(at));
    let expected = picture::mapped(&input, |rgb, uv| if is_inside(uv) { rgb } else { [1.0, 0.0, 0.0] });
    picture::assert_alike(&in_place(&mut host, &input), &expected, 0);
    assert_holds(host.renderer.explanation().unwrap().text(), &["blended in place", "only over the area", "copies: 0"]);
}

#[test]
fn an_area_that_depends_on_the_camera_is_the_whole_image() {
    let effect = r#"/* { "params": { "spot": { "default": [1, 1, 1], "world": true } }, "area": { "bounds": "bounds" } } */
        fn bounds() -> vec4f { return vec4f(0.0, 0.0, max(params.spot_local.xy, vec2f(0.0))); }
        fn color(c: vec4f, uv: vec2f) -> vec4f { return vec4f(1.0); }"#;
    let pipeline = steered(&[json!({ "effect": "own" })], &[("own.wgsl", effect)]);
    let shown = Host::new(&Gpu::first(), pipeline, &picture::noise(SIZE, 6)).show(0.0);
    picture::assert_alike(&shown, &picture::flat(SIZE, [255; 4]), 0);
}

#[test]
fn a_wrong_area_or_blend_is_an_error_at_its_line() {
    for (manifest, function, cause) in [
        (r#""area": { "bounds": "bonds" }"#, "fn bounds() -> vec4f { return vec4f(); }", "did you mean `bounds`"),
        (r#""area": { "hole": "f" }"#, "fn f() -> vec2f { return vec2f(); }", "expected `fn f() -> vec4f`"),
        (r#""area": { "hole": "f" }"#, "fn f(x: f32) -> vec4f { return vec4f(x); }", "expected `fn f() -> vec4f`"),
        (r#""area": { "hole": "f" }"#, "fn f() -> vec4f { return vec4f(frame.time); }", "parameters and sizes"),
        (r#""area": { "hole": "f" }"#, "fn f() -> vec4f { var x = 1.0; x += 1.0; return vec4f(x); }", "only `let`"),
        (r#""blends_when": { "amount": [0, 1] }"#, "", "parameter `amount`"),
    ] {
        let effect =
            format!("/* {{\n{manifest} }} */\n{function}\nfn color(c: vec4f, uv: vec2f) -> vec4f {{ return c; }}");
        let error = try_load(json!({ "passes": [{ "effect": "own" }] }), &[("own.wgsl", &effect)]).unwrap_err();
        assert_holds(error, &["own.wgsl:2", cause]);
    }
}

fn masked(level: &str) -> Pipeline {
    let mask = format!(
        r#"/* {{ "params": {{ "level": 0 }} }} */ fn pixel(uv: vec2f) -> vec4f {{ return vec4f({level} * step(uv.x, 0.5)); }}"#
    );
    let apply = r#"/* { "inputs": ["mask"] } */ fn color(c: vec4f, uv: vec2f) -> vec4f { return vec4f(c.rgb * mask(uv).r, 1.0); }"#;
    let passes = json!([
        { "effect": "mask", "params": { "level": { "channel": "x" } }, "output": "mask" },
        { "effect": "apply" },
        // These would reuse the mask's texture.
        { "effect": "sharpen", "params": { "amount": 1e-4 } },
        { "effect": "fxaa", "params": { "amount": 1e-4 } },
        { "effect": "fxaa", "name": "last", "params": { "amount": 1e-4 } },
    ]);
    let json = json!({ "channels": [{ "name": "x" }], "targets": { "mask": {} }, "passes": passes });
    load(json, &[("mask.wgsl", &mask), ("apply.wgsl", apply)])
}

/// Gives the number of passes.
fn check_mask(host: &mut Host, time: f64, level: f64) -> usize {
    let input = picture::noise(SIZE, time.to_bits());
    host.set_picture(&input);
    let expected = picture::mapped(&input, |rgb, [u, _]| rgb.map(|part| if u < 0.5 { part * level } else { 0.0 }));
    picture::assert_alike(&host.show(time), &expected, 1);
    host.renderer.stats().passes
}

#[test]
fn a_pass_is_drawn_again_only_when_its_parameters_change() {
    on_each_backend(|gpu| {
        let mut host = Host::new(gpu, masked("params.level"), &picture::noise(SIZE, 0));
        host.tell("send x 0.2");
        let all = check_mask(&mut host, 0.0, 0.2);
        assert_eq!([1.0, 2.0].map(|time| check_mask(&mut host, time, 0.2)), [all - 1; 2]);

        host.tell("send x 0.8");
        let mut dropped = gpu.device.create_command_encoder(&Default::default());
        host.renderer.draw(&mut dropped, &Frame::new(&host.main, &host.output, 3.0)).unwrap();
        drop(dropped);
        assert_eq!([4.0, 5.0].map(|time| check_mask(&mut host, time, 0.8)), [all, all - 1]);

        for line in ["mute apply", "unmute apply"] {
            host.draw(6.0);
            host.tell(line);
        }
        assert_eq!(check_mask(&mut host, 7.0, 0.8), all);
    });
}

#[test]
fn a_pass_that_reads_the_clock_or_a_channel_is_always_drawn() {
    for level in ["frame.time / 5.0", "read_channel(CHANNEL_X)"] {
        let mut host = Host::new(&Gpu::first(), masked(level), &picture::noise(SIZE, 0));
        for time in [0.0, 1.0, 2.0, 3.0] {
            host.tell(&format!("send x {}", time / 5.0));
            check_mask(&mut host, time, time / 5.0);
        }
    }
}
