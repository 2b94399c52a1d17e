//! A pass that samples its source calls the stages before it.

use super::{both_ways, chain};
use crate::support::{
    assert_holds,
    host::{Gpu, Host, RGBA, on_each_backend},
    load, picture,
    program::Folder,
};
use image::RgbaImage;
use postfx::{Options, Pipeline};
use postfx_core::plan::Compiling;
use serde_json::{Value, json};

const WARPS: [&str; 5] = ["shake", "zoom", "wobble", "lens_distortion", "vignette"];
const SIZE: [u32; 2] = [96, 54];
const FILES: [(&str, &str); 7] = [
    (
        "shift.wgsl",
        r#"/* { "params": { "amount": 1, "by": [0.3, -0.2] }, "off_when": { "amount": 0 } } */
           fn pixel(uv: vec2f) -> vec4f { return source(uv + params.amount * params.by); }"#,
    ),
    (
        "halves.glsl",
        "vec4 pixel(vec2 uv) { if (uv.x < 0.5) return source(uv * 0.7) * vec4(0.5, 1, 1, 1); return source(1.0 - uv); }",
    ),
    ("waves.wgsl", "fn pixel(uv: vec2f) -> vec4f { return vec4f(0.5 + 0.5 * sin(40.0 * uv), 0.0, 1.0); }"),
    ("pair.wgsl", "fn pixel(uv: vec2f) -> vec4f { return (source(uv) + source(uv + 0.013)) / 2.0; }"),
    ("slope.wgsl", "fn pixel(uv: vec2f) -> vec4f { return vec4f(dpdx(uv.x) * 48.0); }"),
    (
        "row.wgsl",
        "fn pixel(uv: vec2f) -> vec4f { var c = vec4f(); for (var x = 0.0; x < 2.0; x += 1.0) { c += source(uv + x); } return c; }",
    ),
    (
        "counter.wgsl",
        r#"/* { "params": { "amount": 1 }, "off_when": { "amount": 0 } } */
           var<private> calls = 0.0;
           fn pixel(uv: vec2f) -> vec4f { calls += 0.5; return source(uv) * calls; }"#,
    ),
];

/// The mean difference between neighbours.
fn fine_contrast(picture: &RgbaImage) -> f64 {
    let steps = picture.pixels().zip(picture.pixels().skip(1)).map(|(a, b)| f64::from(a[1].abs_diff(b[1])));
    steps.sum::<f64>() / picture.pixels().len() as f64
}

fn steered(effects: &[Value]) -> Pipeline {
    let channels: Value = (0..effects.len()).map(|at| json!({ "name": format!("c{at}") })).collect();
    let pass = |(at, pass): (usize, &Value)| {
        let mut pass = pass.clone();
        pass["params"]["amount"] = json!({ "channel": format!("c{at}") });
        pass
    };
    load(json!({ "channels": channels, "passes": effects.iter().enumerate().map(pass).collect::<Value>() }), &FILES)
}

#[test]
fn four_warps_and_a_vignette_are_one_lookup() {
    let by_hand = [("by_hand.wgsl", include_str!("../../../benches/speed/warps_by_hand.wgsl"))];
    let (input, warps) = (picture::noise(SIZE, 1), chain(WARPS.map(|effect| json!({ "effect": effect }))));
    on_each_backend(|gpu| {
        let composed = Host::new(gpu, load(json!({ "passes": [{ "effect": "by_hand" }] }), &by_hand), &input).show(0.0);
        let plain = Host::with(gpu, warps.clone(), &input, Options::new(RGBA).plain()).show(0.0);
        assert!(fine_contrast(&plain) < 0.7 * fine_contrast(&composed));

        // With a channel each, the first frames are drawn by the program that branches.
        let mut hosts = [warps.clone(), steered(&WARPS.map(|effect| json!({ "effect": effect })))]
            .map(|pipeline| Host::new(gpu, pipeline, &input));
        for (at, amount) in [0.5, 0.5, 0.5, 0.6, 0.6].iter().enumerate() {
            hosts[1].tell(&format!("send c{at} {amount}"));
        }
        for host in &mut hosts {
            picture::assert_alike(&host.show(0.0), &composed, 3);
            assert_eq!((host.renderer.stats().passes, host.renderer.stats().copies), (1, 0));
        }
    });
}

#[test]
fn the_wrap_and_the_filter_apply_on_the_way() {
    let input = picture::flat(SIZE, [0; 4]);
    for (wrap, filter) in
        ["clamp", "repeat", "mirror"].into_iter().flat_map(|wrap| [(wrap, "linear"), (wrap, "nearest")])
    {
        let wrapped = |at: f64| match wrap {
            "repeat" => at.rem_euclid(1.0),
            "mirror" => 1.0 - (1.0 - at.abs()).abs(),
            _ => at,
        };
        let shift = json!({ "effect": "shift", "inputs": { "source": { "wrap": wrap, "filter": filter } } });
        let mut host =
            Host::new(&Gpu::first(), load(json!({ "passes": [{ "effect": "waves" }, shift] }), &FILES), &input);
        let mut expected = picture::mapped(&input, |_, uv| {
            let [x, y] = [0, 1].map(|axis| {
                let (side, at) = (f64::from(SIZE[axis]), wrapped(uv[axis] + [0.3, -0.2][axis]));
                let at = if filter == "nearest" { (at * side).floor() + 0.5 } else { at * side };
                0.5 + 0.5 * (40.0 * at.clamp(0.5, side - 0.5) / side).sin()
            });
            [x, y, 0.0]
        });
        expected.pixels_mut().for_each(|pixel| pixel[3] = 255);
        picture::assert_alike(&host.show(0.0), &expected, 1);
        assert_eq!(host.renderer.stats().passes, 1);
    }
}

#[test]
fn one_sample_from_several_branches_and_a_few_of_a_cheap_stage_are_fused() {
    for last in ["halves", "rotate", "pair", "chromatic_aberration"] {
        let passes = json!([{ "effect": "invert" }, { "effect": "sepia" }, { "effect": last }]);
        let [(planned, stats), (plain, _)] = both_ways(&load(json!({ "passes": passes }), &FILES), &[]);
        picture::assert_alike(&planned, &plain, 2);
        assert_eq!(stats.passes, 1, "{last}");
    }
}

#[test]
fn every_set_of_stages_that_is_on_draws_as_plain() {
    let effects = ["invert", "shift", "counter", "vignette", "zoom"].map(|effect| json!({ "effect": effect }));
    let (pipeline, input) = (steered(&effects), picture::smooth(SIZE));
    on_each_backend(|gpu| {
        let mut hosts = [Options::new(RGBA), Options::new(RGBA).plain()]
            .map(|options| Host::with(gpu, pipeline.clone(), &input, options));
        for set in 0..32 {
            let [planned, plain] = hosts.each_mut().map(|host| {
                (0..5).for_each(|at| _ = host.tell(&format!("send c{at} {}", f64::from(set >> at & 1) * 0.3)));
                host.show(0.0)
            });
            picture::assert_alike(&planned, &plain, 3);
            assert!(hosts[0].renderer.stats().passes <= 1);
        }
    });
}

#[test]
fn only_what_is_affine_in_its_colours_and_free_of_the_grid_is_run_between_pixels() {
    let wgsl = [
        ("return mix(c, vec4f(dot(c.rgb, vec3f(0.3))), smoothstep(0.2, 0.7, uv.x)) * 0.9 + 0.1;", true),
        ("var d = c; halve(&d); return 1.0 - d * pow(uv.y, floor(frame.time));", true),
        ("return max(c, vec4f(0.6));", false),
        ("return (c - 0.6) * 2.5;", false),
        ("return c * c;", false),
        ("var d = vec4f(); copy(c, &d); return select(vec4f(), vec4f(1.0), d.r > 0.9);", false),
        ("var d = vec4f(); var e = d; for (var i = 0; i < 3; i++) { e = sqrt(d); d = c; } return e;", false),
        ("return c * f32(u32(uv.x * output_size().x) % 2u);", false),
    ];
    let helpers =
        "fn halve(c: ptr<function, vec4f>) { *c /= 2.0; } fn copy(c: vec4f, to: ptr<function, vec4f>) { *to = c; }";
    let wgsl = wgsl.map(|(body, fuses)| {
        ("own.wgsl", format!("{helpers} fn color(c: vec4f, uv: vec2f) -> vec4f {{ {body} }}"), fuses)
    });
    let glsl = [
        ("c.rgb *= 0.5; return c;", true),
        ("c.r = step(0.5, c.g); return c;", false),
        ("return c * gl_FragCoord.x;", false),
    ];
    let glsl = glsl.map(|(body, fuses)| ("own.glsl", format!("vec4 color(vec4 c, vec2 uv) {{ {body} }}"), fuses));
    let promised = r#"/* { "continuous": true } */ fn color(c: vec4f, uv: vec2f) -> vec4f { return c * c; }"#;
    for (name, text, fuses) in wgsl.into_iter().chain(glsl).chain([("own.wgsl", promised.into(), true)]) {
        let pipeline = load(json!({ "passes": [{ "effect": "own" }, { "effect": "zoom" }] }), &[(name, &text)]);
        assert_eq!(pipeline.plan(SIZE, "").unwrap().contains("passes: 1"), fuses, "{text}");
    }
}

#[test]
fn stars_keep_their_light_after_any_built_in_effect_that_a_warp_is_fused_with() {
    let star = |x: u32, y: u32| if x % 4 == 1 && y % 4 == 1 { [255; 4] } else { [30, 30, 30, 255] };
    let (gpu, input) = (Gpu::first(), RgbaImage::from_fn(SIZE[0], SIZE[1], |x, y| star(x, y).into()));
    let between_pixels = json!({ "effect": "shift", "params": { "by": SIZE.map(|side| 0.5 / f64::from(side)) } });
    let effects: Vec<Value> = serde_json::from_str(&Folder::new().succeed("effects --json")).unwrap();
    let mut fused = Vec::new();
    for name in effects.iter().map(|effect| &effect["name"]) {
        let pipeline = load(json!({ "passes": [{ "effect": name }, between_pixels] }), &FILES);
        if pipeline.plan(SIZE, "").unwrap().contains("+ pass 2 `shift`") {
            let [planned, plain] = [Compiling::OnDemand, Compiling::Plain].map(|compiling| {
                let mut options = Options::new(RGBA);
                options.compiling = compiling;
                let shown = Host::with(&gpu, pipeline.clone(), &input, options).show(0.0);
                shown.pixels().flat_map(|pixel| &pixel.0[..3]).map(|&byte| f64::from(byte)).sum::<f64>()
            });
            // A star is 225 over the sky, in one pixel of 16.
            let error = (planned - plain).abs() / (225.0 / 16.0 * 3.0 * f64::from(SIZE[0] * SIZE[1]));
            fused.push((name, error));
        }
    }
    // `brightness` comes nearest: filtered first, a star keeps the quarter more that would have clipped.
    assert!(fused.len() > 20 && fused.iter().all(|(_, error)| *error < 0.3), "{fused:?}");
}

#[test]
fn plan_says_why_it_split() {
    let stated = json!({ "effect": "zoom", "inputs": { "source": "bytes" } });
    for (first, second, why) in [
        (json!({ "effect": "invert" }), json!({ "effect": "row" }), "samples it in a loop"),
        (json!({ "effect": "slope" }), json!({ "effect": "zoom" }), "takes derivatives"),
        (json!({ "effect": "fog" }), json!({ "effect": "zoom" }), "reads depth"),
        (json!({ "effect": "posterize" }), json!({ "effect": "zoom" }), "bends colours"),
        (json!({ "effect": "counter" }), json!({ "effect": "pair" }), "has variables"),
        (json!({ "effect": "crt" }), json!({ "effect": "glitch" }), "would cost more than a pass"),
        (json!({ "effect": "invert", "output": "bytes" }), stated, "states its format"),
    ] {
        let pipeline =
            load(json!({ "targets": { "bytes": { "format": "rgba8" } }, "passes": [first, second] }), &FILES);
        assert_holds(pipeline.plan(SIZE, "").unwrap(), &["passes: 2", why]);
    }
}

#[test]
fn no_built_in_pipeline_has_over_two_full_size_passes() {
    for name in ["demo", "cutscene", "damage", "horror", "retro", "underwater"] {
        let pipeline = Pipeline::load(name).unwrap();
        let all_on: String = pipeline.channels().map(|channel| format!("send {channel} 0.8 set\n")).collect();
        let plan = pipeline.plan([1920, 1080], &all_on).unwrap();
        assert!(!plan.contains("off_when"), "{plan}");
        assert!(plan.matches("into 1920x1080").count() + plan.matches("into the output").count() <= 2, "{plan}");
    }
}
