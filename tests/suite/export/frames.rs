//! An exported pack draws the frames of the pipeline that it came from.

use super::{
    Game, Pair, bottom_up, demo, every_version, exported, load_packs, pipelines_of_every_effect, versions, versions_for,
};
use crate::support::{
    GREY_ON, TURN,
    graphs::{CHANNELS, FILES, random_pipeline, seeds},
    host::{Gpu, Host},
    picture,
    program::{Folder, tree},
};
use fastrand::Rng;
use image::{ImageBuffer, Rgba, RgbaImage};
use postfx::Frame;
use serde_json::{Value, json};

pub(super) const SIZE: [u32; 2] = [97, 61];

/// From 26.3 the picture loses the pixels of each signal that shows.
#[track_caller]
pub(super) fn assert_agree([own, game]: [RgbaImage; 2], what: &str) {
    let share = picture::share_beyond(&game, &own, 2);
    assert!(share <= 0.01, "{what}: {share} of the pixels differ");
}

/// With the slanted edges that some effects are for.
pub(super) fn scene(shift: u32) -> RgbaImage {
    let mut scene = picture::smooth(SIZE);
    let patch = scene.enumerate_pixels_mut().filter(|(x, y, _)| (20..45).contains(y) && (x + y / 3 + shift) % 40 < 9);
    patch.for_each(|(_, _, pixel)| *pixel = Rgba([250, 240, 200, 255]));
    scene
}

impl Pair {
    /// Until the data pack has stopped sending every channel, as it does after a join, and the camera.
    fn wait(&mut self, time: &mut f64) {
        for _ in 0..3 {
            *time += 6.0;
            self.show(*time);
        }
    }

    /// The frames after the particles have died, of a scene that has moved since they came.
    pub(super) fn settle(&mut self, time: &mut f64) -> [RgbaImage; 2] {
        let [_, _, last] = [(0.125, 5), (1.25, 5), (0.125, 0)].map(|(step, shift)| {
            *time += step;
            [&mut self.own, &mut self.game.host].into_iter().for_each(|host| host.set_picture(&scene(shift)));
            self.show(*time)
        });
        last
    }
}

#[test]
fn the_demo_moves_alike_in_every_version() {
    let (gpu, input) = (Gpu::first(), picture::smooth(SIZE));
    let folder = exported(demo(), &[], every_version());
    for version in versions() {
        let mut pair = Pair::new(&gpu, &folder, version, &input);
        picture::assert_alike(&pair.show(0.0)[1], &input, 0);
        pair.run("function postfx:greyscale/on");
        pair.run("function postfx:rotation {value:0.3}");
        for time in [0.125, 0.5, 1.0, 5.0] {
            assert_agree(pair.show(time), &format!("{version} at {time} s"));
        }
        pair.run("function postfx:rotation/off");
        pair.show(6.0);
        picture::assert_alike(&pair.show(20.0)[1], &picture::greyed(&input, 1.0), 1);
    }
}

#[test]
fn every_built_in_effect_is_drawn_alike() {
    let (gpu, input) = (Gpu::first(), scene(0));
    let mut mismatches = Vec::new();
    for (number, (pipeline, effects)) in pipelines_of_every_effect().into_iter().enumerate() {
        for version in versions_for(number) {
            let folder = exported(&pipeline, &[], version);
            let (mut pair, mut time) = (Pair::new(&gpu, &folder, version, &input), 0.0);
            picture::assert_alike(&pair.show(time)[1], &input, 0);
            pair.wait(&mut time);
            for (name, on) in &effects {
                pair.run(&format!("function postfx:{name} {{value:{on}}}"));
                let [own, mut game] = pair.settle(&mut time);
                if version >= "26.3" && name == "edge_detection" {
                    // It brings out the rounding in the pixels that hide the camera's carrier: 3% of so small a screen.
                    let top = image::imageops::crop_imm(&own, 0, SIZE[1] - 5, SIZE[0], 5).to_image();
                    image::imageops::replace(&mut game, &top, 0, i64::from(SIZE[1] - 5));
                }
                let (shown, differing) =
                    (picture::share_beyond(&own, &input, 0), picture::share_beyond(&game, &own, 2));
                println!("{name} in {version}: changes {shown:.3} of the pixels, and {differing:.4} differ");
                mismatches.extend((shown == 0.0 || differing > 0.01).then(|| format!("{name} in {version}")));
                pair.run(&format!("function postfx:{name}/off"));
            }
            pair.wait(&mut time);
            picture::assert_alike(&pair.settle(&mut time)[1], &input, 0);
        }
    }
    assert!(mismatches.is_empty(), "{mismatches:?}");
}

#[test]
fn warps_are_one_pass_whichever_are_on() {
    let effects = ["shake", "zoom", "wobble", "lens_distortion", "vignette"];
    let passes = effects.map(|effect| json!({ "effect": effect, "params": { "amount": { "channel": effect } } }));
    let channels = effects.map(|effect| json!({ "name": effect }));
    let folder = exported(json!({ "channels": channels, "passes": passes }), &[], "26.3");
    let is_for_all = |text: &str| effects.iter().all(|effect| text.contains(&format!("`{effect}`")));
    let files = tree(&folder.path("out/resourcepack/assets/postfx/shaders"));
    assert!(files.values().any(|bytes| is_for_all(&String::from_utf8_lossy(bytes))));
    let (mut pair, mut time) = (Pair::new(&Gpu::first(), &folder, "26.3", &scene(0)), 0.0);
    pair.wait(&mut time);
    for effect in ["zoom", "vignette", "shake", "lens_distortion", "wobble"] {
        pair.run(&format!("function postfx:{effect} {{value:0.5}}"));
        assert_agree(pair.settle(&mut time), effect);
    }
}

#[test]
fn a_pass_that_is_off_draws_nothing() {
    // More in a row than a reader can pick from, and some with targets and a memory of their own.
    let effects = ["zoom", "bloom", "wobble", "fog", "shake", "motion_trails", "zoom"];
    let passes = effects.map(|effect| json!({ "effect": effect, "params": { "amount": { "channel": "x" } } }));
    let folder = exported(json!({ "channels": [{ "name": "x" }], "passes": passes }), &[], "26.3");
    let path = "out/resourcepack/assets/minecraft/post_effect/end_of_frame.json";
    let mut effect: Value = serde_json::from_str(&folder.read(path)).unwrap();
    // Whatever is drawn now goes into the picture, in one colour.
    let stain = "#version 330\nlayout(location = 0) out vec4 colour;\nvoid main() { colour = vec4(1.0); }";
    folder.write("out/resourcepack/assets/test/shaders/stain.fsh", stain);
    for pass in effect["passes"].as_array_mut().unwrap() {
        if !pass["output"].as_str().unwrap().ends_with("data") {
            (pass["fragment_shader"], pass["output"]) = ("test:stain".into(), "minecraft:main".into());
        }
    }
    let input = picture::smooth(SIZE);
    let mut game = Game::new(&Gpu::first(), folder.write(path, effect), "26.3", &input);
    picture::assert_alike(&game.host.show(0.0), &input, 0);
    game.run("function postfx:x {value:0.1}");
    picture::assert_alike(&game.host.show(1.0), &picture::flat(SIZE, [255; 4]), 0);
    game.run("function postfx:x/off");
    // By then the player has been in the world for long enough that nothing is sent again.
    let [.., last] = [2.0, 9.0, 16.0, 20.0].map(|time| game.host.show(time));
    picture::assert_alike(&last, &input, 0);
}

#[test]
fn every_built_in_pipeline_is_drawn_alike() {
    let (gpu, input) = (Gpu::first(), scene(0));
    let files = tree(concat!(env!("CARGO_MANIFEST_DIR"), "/pipelines").as_ref());
    let pipelines = files.iter().filter(|(path, _)| path.extension().is_some_and(|ending| ending == "json"));
    for (number, (path, bytes)) in pipelines.enumerate() {
        for version in versions_for(3 * number + 1) {
            let folder = exported(String::from_utf8_lossy(bytes), &[], version);
            let (mut pair, mut time) = (Pair::new(&gpu, &folder, version, &input), 0.0);
            for channel in postfx::Pipeline::load(folder.path("p.json")).unwrap().channels() {
                pair.run(&format!("function postfx:{} {{value:0.3}}", channel.to_lowercase()));
            }
            assert_agree(pair.settle(&mut time), &format!("{path:?} in {version}"));
        }
    }
}

#[test]
fn an_effect_in_glsl_is_drawn_alike() {
    let effect = "/* { \"params\": { \"steps\": 5 } } */
        #include <color>
        vec4 pixel(vec2 uv) {
            ivec2 cell = ivec2(uv * params.steps);
            return source(uv + 0.05 * luma(vec3(uv, 1.0))) * (cell.x % 2 == cell.y % 2 ? 1.0 : 0.5);
        }";
    let folder = exported(json!({ "passes": [{ "effect": "own" }] }), &[("own.glsl", effect)], "26.4");
    let drawn = compare_still(&Gpu::first(), &folder, "26.4");
    assert!(picture::share_beyond(&drawn, &picture::smooth(SIZE), 2) > 0.5);
}

#[test]
fn random_graphs_are_drawn_alike() {
    let (gpu, input) = (Gpu::first(), picture::smooth([49, 31]));
    for seed in seeds(4..8) {
        let mut random = Rng::with_seed(seed);
        let mut json = random_pipeline(&mut random);
        json["alpha"] = json!(random.choice(["opaque", "opaque", "straight", "premultiplied"]));
        let version = versions()[seed as usize % versions().len()];
        let folder = exported(&json, &FILES, version);
        let mut pair = Pair::new(&gpu, &folder, version, &input);
        for frame in 0..8 {
            for row in 0..CHANNELS {
                if let Some(value) = random.choice([Some(0.0), Some(0.8), None]).unwrap() {
                    pair.run(&format!("function postfx:c{row} {{value:{value}}}"));
                }
            }
            let [own, game] = pair.show(frame.into());
            // From 26.3 a few pixels hide behind their neighbours in every frame, and a blur spreads that.
            let share = picture::share_beyond(&game, &own, if version < "26.3" { 2 } else { 12 });
            assert!(share <= 0.01, "seed {seed}, frame {frame} in {version}: {share} of the pixels differ\n{json}");
        }
    }
}

const OWN_EFFECTS: [(&str, &str); 4] = [
    (
        "fill.wgsl",
        r#"/* { "params": { "value": [0, 0, 0, 1] } } */ fn color(c: vec4f, uv: vec2f) -> vec4f { return params.value; }"#,
    ),
    (
        "times.wgsl",
        r#"/* { "params": { "by": 1 } } */ fn pixel(uv: vec2f) -> vec4f { return vec4f(source(uv).rgb * params.by, 1.0); }"#,
    ),
    ("far.wgsl", "fn pixel(uv: vec2f) -> vec4f { return source(uv * 2.44 - 0.653); }"),
    (
        "whole.wgsl",
        "fn pixel(uv: vec2f) -> vec4f {
            let at = vec2i(uv * output_size()) - 20;
            let picked = select(vec2u(16777217u), vec2u(3u), at > vec2i(0)) % vec2u(4u);
            return vec4f(f32(at.x % 7 + 6) / 12.0, vec2f(picked) / 3.0, mix(1.0, 1.0, uv.x));
        }",
    ),
];

fn compare_still(gpu: &Gpu, folder: &Folder, version: &str) -> RgbaImage {
    let mut pair = Pair::new(gpu, folder, version, &picture::smooth(SIZE));
    let [own, game] = pair.show(0.0);
    assert_agree([own, game.clone()], version);
    game
}

#[test]
fn a_float_target_holds_more_than_one() {
    let cases =
        [("rgba16f", 4.0), ("r16f", 2e-5), ("rg16f", -300.0), ("r32f", 1e20), ("rgba32f", -1e-9), ("rgb10a2", 0.004)];
    let targets: serde_json::Map<_, _> =
        cases.iter().map(|(format, _)| (format.to_string(), json!({ "format": format }))).collect();
    // Each adds 20 of 255 to the picture.
    let passes = cases.into_iter().flat_map(|(format, value)| {
        [
            json!({ "effect": "fill", "params": { "value": [value, 0, 0, 1] }, "output": format }),
            json!({ "effect": "times", "inputs": { "source": format }, "params": { "by": 20.0 / 255.0 / value }, "blend": "add" }),
        ]
    });
    let passes: Value = [json!({ "effect": "fill" })].into_iter().chain(passes).collect();
    let folder = exported(json!({ "targets": targets, "passes": passes }), &OWN_EFFECTS, "26.3");
    assert_eq!(compare_still(&Gpu::first(), &folder, "26.3")[(9, 9)].0, [120, 0, 0, 255]);
}

#[test]
fn a_long_row_of_deep_passes_stays_within_the_games_textures() {
    let pass = |number| json!({ "effect": "zoom", "inputs": { "source": { "filter": "nearest" } }, "params": { "amount": { "channel": format!("c{number}") } } });
    let channels: Value = (0..3).map(|number| json!({ "name": format!("c{number}") })).collect();
    let pipeline = json!({ "channels": channels, "targets": { "main": { "format": "rgba32f" } }, "passes": (0..3).map(pass).collect::<Value>() });
    let folder = exported(pipeline, &[], "26.2");
    let effect: Value =
        serde_json::from_str(&folder.read("out/resourcepack/assets/minecraft/post_effect/transparency.json")).unwrap();
    assert!(effect["passes"].as_array().unwrap().iter().all(|pass| pass["inputs"].as_array().unwrap().len() <= 12));
    let mut pair = Pair::new(&Gpu::first(), &folder, "26.2", &scene(0));
    for (time, line) in (0..).zip(["c1 {value:0.2}", "c2 {value:0.1}", "c1/off"]) {
        pair.run(&format!("function postfx:{line}"));
        assert_agree(pair.show(time.into()), line);
    }
}

#[test]
fn sizes_filters_and_wrap_modes_are_emulated() {
    let gpu = Gpu::first();
    let sizes =
        [json!({ "scale": 0.3 }), json!({ "width": 7, "height": 200 }), json!({ "scale": 0.5, "format": "rgba16f" })];
    let ways =
        ["repeat", "mirror", "clamp"].into_iter().flat_map(|wrap| ["linear", "nearest"].map(|filter| (wrap, filter)));
    for (number, size) in sizes.iter().enumerate() {
        // Each way of reading adds a sixth to one picture.
        let passes = ways.clone().flat_map(|(wrap, filter)| {
            let source = json!({ "target": "small", "wrap": wrap, "filter": filter });
            [
                json!({ "effect": "far", "inputs": { "source": source }, "output": "read" }),
                json!({ "effect": "times", "inputs": { "source": "read" }, "params": { "by": 1.0 / 6.0 }, "blend": "add" }),
            ]
        });
        let first = [json!({ "effect": "copy", "output": "small" }), json!({ "effect": "fill" })];
        let pipeline = json!({ "targets": { "small": size, "read": { "format": "rgba8" } }, "passes": first.into_iter().chain(passes).collect::<Value>() });
        let version = versions()[3 * number];
        let [own, game] =
            Pair::new(&gpu, &exported(pipeline, &OWN_EFFECTS, version), version, &picture::smooth(SIZE)).show(0.0);
        // A row or a column may be within a sampler's rounding of the edge between two texels.
        assert!(picture::share_beyond(&game, &own, 2) < 0.03, "{size}");
    }
}

#[test]
fn a_scaled_target_has_its_size_on_any_screen() {
    let effect = "fn pixel(uv: vec2f) -> vec4f { return vec4f(source_size() / 255.0, 0.0, 1.0) + 0.0 * source(uv); }";
    let passes =
        json!([{ "effect": "copy", "output": "small" }, { "effect": "size", "inputs": { "source": "small" } }]);
    let folder = exported(
        json!({ "targets": { "small": { "scale": 0.1 } }, "passes": passes }),
        &[("size.wgsl", effect)],
        "26.3",
    );
    let mut game = Game::new(&Gpu::first(), &folder, "26.3", &picture::smooth(SIZE));
    for (screen, size) in [([100, 101], [10, 11]), ([2530, 3], [253, 1]), ([1, 70], [1, 7])] {
        game.host.set_picture(&picture::smooth(screen));
        assert_eq!(game.host.show(0.0)[(0, 0)].0[..2], size);
    }
}

#[test]
fn images_are_upright_and_keep_their_depth() {
    let (gpu, folder) = (Gpu::first(), Folder::new());
    let deep = ImageBuffer::from_fn(5, 9, |x, y| Rgba([x as u16 * 70, y as u16 * 60, 100, 65535]));
    deep.save(folder.path("deep.png")).unwrap();
    folder.save("plain.png", &picture::noise([5, 9], 1)).write(OWN_EFFECTS[1].0, OWN_EFFECTS[1].1);
    for (image, by) in [("plain.png", 1), ("deep.png", 100)] {
        folder.write("p.json", json!({ "passes": [{ "effect": "times", "inputs": { "source": { "image": image } }, "params": { "by": by } }] }));
        folder.succeed(&format!("export p.json --game-version {} --output out", every_version()));
        ["1.21.6", "26.4"].into_iter().for_each(|version| drop(compare_still(&gpu, &folder, version)));
    }
}

#[test]
fn whole_numbers_keep_their_meaning_in_glsl() {
    let folder = exported(json!({ "passes": [{ "effect": "whole" }] }), &OWN_EFFECTS, "1.21.9");
    // -20 % 7 is -6, and the float nearest to 16777217 would leave no remainder.
    assert_eq!(compare_still(&Gpu::first(), &folder, "1.21.9")[(0, 0)].0, [0, 85, 85, 255]);
}

#[test]
fn the_games_layers_are_merged_as_by_the_stock_effect() {
    let (gpu, mut random) = (Gpu::first(), Rng::with_seed(5));
    let names = ["translucent", "item_entity", "particles", "weather", "clouds"];
    let mut noise =
        |make: &dyn Fn(&mut Rng) -> [u8; 4]| gpu.upload(&RgbaImage::from_fn(32, 32, |_, _| Rgba(make(&mut random))));
    let colours = names.map(|_| {
        noise(&|random| {
            let alpha = random.choice([0, 90, 200, 255]).unwrap();
            [random.u8(..=alpha), random.u8(..=alpha), random.u8(..=alpha), alpha]
        })
    });
    let depths = ["depth".into()].into_iter().chain(names.map(|name| format!("{name}:depth")));
    let depths: Vec<(String, _)> = depths.map(|name| (name, noise(&|random| [60 * random.u8(1..5); 4]))).collect();
    let folder = exported(demo(), &[], every_version());
    folder.write("stock/pack.mcmeta", json!({ "pack": { "description": "" } }));
    for version in ["1.21.6", "26.2"] {
        let [ours, stock] = ["out/resourcepack", "stock"].map(|pack| {
            folder.write("packs.json", json!({ "packs": [pack], "game_version": version, "effect": "transparency" }));
            let pipeline = postfx::Pipeline::load(folder.path("packs.json")).unwrap();
            let Host { mut renderer, main, output, .. } = Host::new(&gpu, pipeline, &picture::noise([32, 32], 2));
            // With no data pack, whose signals would take a few pixels of the particles' layer.
            renderer.controller().execute("rejoin other");
            let layers =
                names.into_iter().zip(&colours).chain(depths.iter().map(|(name, depth)| (name.as_str(), depth)));
            gpu.show(
                &mut renderer,
                &layers.fold(Frame::new(&main, &output, 0.0), |frame, (name, layer)| frame.layer(name, layer)),
                &output,
            )
        });
        assert!(picture::share_beyond(&stock, &picture::noise([32, 32], 2), 2) > 0.5);
        picture::assert_alike(&ours, &stock, 1);
    }
}

#[test]
fn markers_and_signals_are_never_seen() {
    let (gpu, input) = (Gpu::first(), picture::smooth(SIZE));
    let mut pipeline: Value = serde_json::from_str(demo()).unwrap();
    pipeline["passes"] = json!([{ "effect": "fog" }]);
    let folder = exported(pipeline, &[], every_version());
    for version in ["1.21.6", "26.1", "26.4", "26.4 improved"] {
        let mut pair = Pair::new(&gpu, &folder, version, &input);
        [GREY_ON, TURN].into_iter().for_each(|line| pair.game.run(line));
        (0..9).for_each(|step| pair.run(&format!("function postfx:rotation {{value:0.{step}}}")));
        let [own, game] = pair.show(0.0);
        // A neighbour stands in where the marker has replaced the scene.
        picture::assert_alike(&game, &own, if version < "26.3" { 1 } else { 24 });
    }
}

#[test]
fn ordinary_particles_are_drawn_as_by_the_stock_shaders() {
    let (gpu, input) = (Gpu::first(), picture::smooth(SIZE));
    let folder = exported(demo(), &[], every_version());
    // The same effect, over the stock particle shaders.
    folder.succeed(&format!("export p.json --game-version {} --output bare", every_version()));
    let overlays = std::fs::read_dir(folder.path("bare/resourcepack")).unwrap().map(|overlay| overlay.unwrap().path());
    for root in overlays.chain([folder.path("bare/resourcepack")]) {
        _ = std::fs::remove_dir_all(root.join("assets/minecraft/shaders"));
    }
    for version in ["1.21.6", "26.1", "26.3"] {
        let [ours, stock] = ["out/resourcepack", "bare/resourcepack"].map(|pack| {
            let mut host = bottom_up(&gpu, load_packs(&folder, &[pack], version), &input);
            // With no data pack, whose particles the stock shaders would show.
            host.tell("rejoin other");
            host.tell("marker 254 10 200 255");
            host.tell("marker 100 253 20 251");
            host.show(0.0)
        });
        assert!(stock != input, "{version}: the particles show");
        picture::assert_alike(&ours, &stock, 0);
    }
}

#[test]
fn a_steered_rate_has_its_integral_for_a_phase() {
    let effect = r#"/* { "params": { "rate": { "default": 1, "phase": true } } } */
        fn pixel(uv: vec2f) -> vec4f { return vec4f(0.5 + 0.5 * sin(radians(360.0) * (params.rate_phase + uv.xyx)), 1.0); }"#;
    let pipeline = |rate: Value| {
        let channel = json!({ "name": "pace", "op": "accelerated", "rate": 0.5, "initial": 0.25 });
        json!({ "channels": [channel], "passes": [{ "effect": "shake" }, { "effect": "waves", "params": { "rate": rate } }] })
    };
    let mapped = json!({ "channel": "pace", "domain": [0, 0.8], "range": [-1, 3] });
    let reading = |read: &str| json!({ "channel": "pace", "read": read, "domain": [0, 2], "range": [0, 1] });
    for (rate, version) in
        [mapped, reading("speed"), reading("age"), json!(0.37)].into_iter().zip(versions().iter().rev())
    {
        let folder = exported(pipeline(rate.clone()), &[("waves.wgsl", effect)], version);
        let mut pair = Pair::new(&Gpu::first(), &folder, version, &scene(0));
        pair.show(60.0);
        pair.run("function postfx:pace {value:1}");
        for frame in 1..=24 {
            assert_agree(pair.show(60.0 + f64::from(frame) / 8.0), &format!("{rate} in frame {frame}"));
        }
    }
}

#[test]
fn a_feedback_loop_ends_at_true_black() {
    let effect = crate::support::from_the_manual("effects.md", "`trail.wgsl`");
    let folder =
        exported(crate::support::from_the_manual("effects.md", "`trail.json`"), &[("trail.wgsl", &effect)], "26.3");
    let mut game = Game::new(&Gpu::first(), &folder, "26.3", &picture::flat(SIZE, [40, 40, 40, 255]));
    game.host.draw(0.0);
    game.host.set_picture(&picture::flat(SIZE, [0, 0, 0, 255]));
    (1..220).for_each(|frame| game.host.draw(f64::from(frame) / 60.0));
    assert_eq!(game.host.show(4.0)[(40, 30)].0, [0, 0, 0, 255]);
}
