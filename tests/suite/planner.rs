//! Each step of the planner does less work, and none makes the picture less exact.

mod shortcuts;
mod substitution;

use crate::support::{
    COLOUR_EFFECTS, assert_holds,
    graphs::{CHANNELS, FILES, random_pipeline, seeds},
    host::{Gpu, Host, RGBA, on_each_backend},
    load, picture,
    program::Folder,
};
use fastrand::Rng;
use image::RgbaImage;
use postfx::{Frame, Options, Pipeline, Stats};
use serde_json::{Value, json};

/// Draws both ways, compares, and gives what each way did.
fn against_plain(pipeline: &Pipeline, lines: &[&str]) -> [Stats; 2] {
    let [planned, plain] = both_ways(pipeline, lines);
    picture::assert_alike(&planned.0, &plain.0, 2);
    [planned.1, plain.1]
}

fn both_ways(pipeline: &Pipeline, lines: &[&str]) -> [(RgbaImage, Stats); 2] {
    let (gpu, input) = (Gpu::first(), picture::smooth([64, 48]));
    [Options::new(RGBA), Options::new(RGBA).plain()].map(|options| {
        let mut host = Host::with(&gpu, pipeline.clone(), &input, options);
        lines.iter().for_each(|line| drop(host.tell(line)));
        (host.show(0.0), host.renderer.stats())
    })
}

/// The share of bytes in which the planned picture is further from the exact one than the plain one is, by over 2.
fn share_less_exact(planned: &RgbaImage, plain: &RgbaImage, exact: &RgbaImage) -> f64 {
    let bytes = planned.iter().zip(plain.iter()).zip(exact.iter());
    let worse =
        bytes.filter(|((planned, plain), exact)| planned.abs_diff(**exact) > plain.abs_diff(**exact).saturating_add(2));
    worse.count() as f64 / planned.len() as f64
}

fn chain(passes: impl IntoIterator<Item = Value>) -> Pipeline {
    load(json!({ "passes": passes.into_iter().collect::<Value>() }), &[])
}

#[test]
fn skip_drops_what_is_off_and_all_that_only_fed_it() {
    let demo = Pipeline::load("demo").unwrap();
    let [at_rest, plain] = against_plain(&demo, &[]);
    assert_eq!((at_rest.passes, at_rest.copies), (0, 1));
    assert!(plain.passes >= 3);
    let [grey, _] = against_plain(&demo, &["send greyscale 0.5 set"]);
    assert_eq!((grey.passes, grey.copies), (1, 0));
}

#[test]
fn fuse_and_elide_make_one_pass_of_eight_with_no_texture_between() {
    let passes = COLOUR_EFFECTS.map(|effect| json!({ "effect": effect, "params": { "amount": 0.4 } }));
    let [(fused, planned), (rounded, plain)] = both_ways(&chain(passes.clone()), &[]);
    let in_floats = load(json!({ "targets": { "main": { "format": "rgba32f" } }, "passes": passes }), &[]);
    assert!(share_less_exact(&fused, &rounded, &both_ways(&in_floats, &[])[1].0) < 0.001);
    assert_eq!((planned.passes, planned.copies, plain.passes), (1, 0, 8));
    assert!(planned.texture_bytes + 64 * 48 * 4 <= plain.texture_bytes);
}

#[test]
fn fused_stages_clamp_as_a_target_would_and_round_only_for_a_stated_format() {
    let input = picture::smooth([64, 48]);
    let pass = |effect: &str, amount: f64| json!({ "effect": effect, "params": { "amount": amount } });
    let check = |pipeline: Pipeline, change: fn(f64) -> f64| {
        let [(shown, planned), _] = both_ways(&pipeline, &[]);
        picture::assert_alike(&shown, &picture::mapped(&input, |rgb, _| rgb.map(change)), 1);
        assert_eq!(planned.passes, 1);
    };
    check(chain([pass("brightness", 9.0), pass("brightness", -0.9)]), |level| level.min(0.1));
    check(chain([pass("exposure", -4.0), pass("exposure", 4.0)]), |level| level);

    // No level divided by 17 is a tie.
    let (dim, mut lift) = (pass("brightness", 1.0 / 17.0 - 1.0), pass("brightness", 16.0));
    lift["inputs"] = json!({ "source": "between" });
    let passes = json!([dim, { "effect": "copy", "output": "between" }, lift]);
    let through = |target: Value| load(json!({ "targets": { "between": target }, "passes": passes }), &[]);
    check(through(json!({})), |level| level);
    check(through(json!({ "format": "rgba8" })), |level| (level * 15.0).round() / 15.0);
}

#[test]
fn alias_lets_ten_targets_share_two_textures() {
    let name = |number: usize| if number.is_multiple_of(11) { "main".into() } else { format!("t{number}") };
    let targets: serde_json::Map<_, _> = (1..11).map(|number| (name(number), json!({}))).collect();
    let pass = |number| json!({ "effect": "fxaa", "inputs": { "source": name(number) }, "output": name(number + 1) });
    let pipeline = load(json!({ "targets": targets, "passes": (0..11).map(pass).collect::<Value>() }), &[]);
    let [planned, _] = against_plain(&pipeline, &[]);
    assert_eq!(planned.texture_bytes - against_plain(&chain([]), &[])[0].texture_bytes, 2 * 64 * 48 * 4);
}

#[test]
fn hoist_leaves_what_differs_from_pixel_to_pixel() {
    let effect = r#"/* { "params": { "k": 0.3 } } */
        var<private> calls = 0.0;
        fn count() -> f32 { calls += 0.1; return calls; }
        fn color(c: vec4f, uv: vec2f) -> vec4f {
            let wave = sin(params.k) * read_channel(CHANNEL_X);
            let slope = cos(wave);
            var moved = slope;
            moved += uv.x;
            let after_a_var = cos(moved);
            let first = count();
            let second = count();
            { let CHANNEL_X = i32(uv.x * 2.0); moved *= read_channel(CHANNEL_X); }
            { let wave = sqrt(uv.y); moved *= wave; }
            return vec4f(wave + second - first, after_a_var, moved, c.a);
        }"#;
    let folder = Folder::new();
    folder
        .write("own.wgsl", effect)
        .write("p.json", json!({ "channels": [{ "name": "x" }], "passes": [{ "effect": "own" }] }));
    against_plain(&Pipeline::load(folder.path("p.json")).unwrap(), &["send x 0.9"]);
    let plan = folder.succeed("plan p.json");
    assert!(plan.contains("hoisted: slope") && !plan.contains("after_a_var") && !plan.contains("second"), "{plan}");
}

#[test]
fn plan_says_what_it_did_and_why() {
    let folder = Folder::new();
    assert_holds(
        folder.succeed("plan"),
        &["passes: 0, copies: 1", "pass 2 `rotate`: skipped, since its `off_when` holds"],
    );
    folder.write("on.txt", "send greyscale 1\nsend rotation 0.1\nwait 1");
    let fused = "draw, fused: pass 2 `rotate` + pass 3 `greyscale`";
    assert_holds(folder.succeed("plan --script on.txt"), &[fused, "hoisted: ", "final copy elided"]);
    assert!(!folder.succeed("plan --script on.txt --plain").contains("fused"));
    assert_holds(folder.succeed("plan --graphviz"), &["digraph", "style=dashed"]);
}

fn compare_at_random(gpu: &Gpu, seed: u64) {
    let mut random = Rng::with_seed(seed);
    let json = random_pipeline(&mut random);
    let (pipeline, input) = (load(&json, &FILES), picture::smooth([48, 32]));
    let options = if random.bool() { Options::new(RGBA) } else { Options::new(RGBA).bottom_up() };
    let mut hosts =
        [options.clone(), options.plain()].map(|options| Host::with(gpu, pipeline.clone(), &input, options));
    let (in_place, layer) = (random.u8(..3) == 0, random.bool().then(|| gpu.upload(&picture::smooth([40, 20]))));
    for frame in 0..24 {
        // The last frames stand still, so that the specialised programs take over.
        let lines = (0..CHANNELS)
            .filter(|_| frame < 6)
            .filter_map(|row| Some(format!("send c{row} {}", random.choice([Some(0.0), Some(0.8), None])??)));
        let lines: Vec<_> = lines.collect();
        let [planned, plain] = hosts.each_mut().map(|host| {
            lines.iter().for_each(|line| drop(host.tell(line)));
            host.set_picture(&input);
            let output = if in_place { &host.main } else { &host.output };
            let frame = layer.iter().fold(Frame::new(&host.main, output, 0.0), |frame, layer| frame.layer("a", layer));
            gpu.show(&mut host.renderer, &frame, output)
        });
        let share = picture::share_beyond(&planned, &plain, 2);
        assert!(share <= 0.001, "seed {seed}, frame {frame}: {share} of the pixels differ\n{json}");
    }
}

#[test]
fn random_graphs_agree_with_plain() {
    on_each_backend(|gpu| seeds(0..16).for_each(|seed| compare_at_random(gpu, seed)));
}
