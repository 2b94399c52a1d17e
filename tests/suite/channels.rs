//! The data texture, as read back from the GPU.

mod cues;
mod eased;
mod several;

use crate::support::{
    assert_near,
    host::{Gpu, Host, on_each_backend},
    load,
    model::{self, Input},
    picture,
    program::Folder,
};
use image::Rgba;
use postfx::{Frame, Pipeline};
use serde_json::{Value, json};

const DAY: f64 = 86_400.0;
const START_TIME: usize = 1;
const OUTPUT: usize = 4;

/// Shows the public columns of the data texture, with row 0 on top.
const DUMP: &str = "fn pixel(uv: vec2f) -> vec4f { let at = vec2i(vec2f(uv.x, 1.0 - uv.y) * output_size()); return data_texel(at.x, at.y); }";

fn numbered(count: usize) -> Value {
    (0..count).map(|index| json!({ "name": format!("c{index}") })).collect()
}

fn dumping(gpu: &Gpu, mut pipeline: Value) -> Host {
    let rows = pipeline["channels"].as_array().unwrap().len() as u32 + 1;
    pipeline["passes"] = json!([{ "effect": "dump" }]);
    Host::new(gpu, load(pipeline, &[("dump.wgsl", DUMP)]), &picture::flat([5, rows], [0; 4]))
}

fn float(data: &image::RgbaImage, column: usize, row: usize) -> f64 {
    f32::from_be_bytes(data[(column as u32, row as u32)].0).into()
}

fn vectors() -> Vec<Value> {
    serde_json::from_str(include_str!("../data/channel-vectors.json")).unwrap()
}

fn inputs_of(case: &Value) -> impl Iterator<Item = (f64, Input)> {
    case["inputs"].as_array().unwrap().iter().map(|input| {
        let number = |key: &str| input[key].as_f64();
        let (target, rate, from) = (number("target").unwrap(), number("rate").unwrap(), number("origin"));
        let (op, max_speed) = (number("op").unwrap() as u8, number("max_speed").unwrap_or(f64::INFINITY));
        (number("time").unwrap(), Input { target, op, rate, max_speed, from })
    })
}

fn samples_of(case: &Value) -> Vec<[f64; 4]> {
    serde_json::from_value(case["time_output_speed_age"].clone()).unwrap()
}

#[test]
fn the_model_of_these_tests_gives_the_vectors() {
    for case in vectors() {
        for [time, output, speed, _] in samples_of(&case) {
            let mut channel = model::Channel::default();
            inputs_of(&case).filter(|input| input.0 <= time).for_each(|(time, input)| channel.send(time, input));
            assert_near(channel.at(time).0, output, 1e-8);
            assert_near(channel.at(time).1, speed, 1e-8);
        }
    }
}

/// With `markers_from`, the GPU takes each input itself instead of hearing the CPU's result.
fn table(count: usize, on_the_gpu: bool) -> Value {
    let mut pipeline = json!({ "channels": numbered(count), "passes": [] });
    if on_the_gpu {
        pipeline["markers_from"] = "particles".into();
        for index in 0..count {
            pipeline["channels"][index]["markers"] = json!([{ "green": index % 256, "alpha": index / 256 }]);
        }
    }
    pipeline
}

#[test]
fn a_trace_gives_the_vectors_at_any_frame_rate() {
    let cases = vectors();
    let mut inputs: Vec<_> =
        cases.iter().enumerate().flat_map(|(index, case)| inputs_of(case).map(move |input| (index, input))).collect();
    inputs.sort_by(|a, b| a.1.0.total_cmp(&b.1.0));
    let (mut script, mut clock) = (String::new(), 0.0);
    for (index, (time, input)) in inputs {
        script += &format!("wait {}\n{}\n", time - clock, input.command(&format!("c{index}")));
        clock = time;
    }
    let folder = Folder::new();
    folder.write("script.txt", script + &format!("wait {}", 5.0 - clock));
    let backends: &[_] = if cfg!(target_os = "linux") { &["--backend vulkan", "--backend gl"] } else { &[""] };
    for (backend, fps, on_the_gpu) in backends
        .iter()
        .flat_map(|backend| [(1, true), (2, false), (60, true), (1000, false)].map(|run| (backend, run.0, run.1)))
    {
        folder.write("pipeline.json", table(cases.len(), on_the_gpu));
        folder.succeed(&format!(
            "render pipeline.json {backend} --scene card --size 8x8 --script script.txt --fps {fps} --trace trace.txt -o out.png"
        ));
        let trace = folder.read("trace.txt");
        let lines: Vec<&str> = trace.lines().collect();
        assert_eq!(lines.len(), 5 * fps + 1);
        for (index, case) in cases.iter().enumerate() {
            println!("{} at {fps} frames a second {backend}", case["name"]);
            for [time, output, speed, age] in
                samples_of(case).into_iter().filter(|row| row[0] * fps as f64 % 1.0 == 0.0)
            {
                let line: Value = serde_json::from_str(lines[(time * fps as f64) as usize]).unwrap();
                let field = |key: &str| line["channels"][format!("c{index}")][key].as_f64().unwrap();
                assert_near(field("output"), output, 1e-4);
                assert_near(field("speed"), speed, 1e-4);
                assert_near((time - field("start_time")).rem_euclid(1200.0), age, 1e-3);
            }
        }
    }
}

fn play_at_random(gpu: &Gpu, count: usize, on_the_gpu: bool, start: f64, seed: u64) {
    let (mut host, mut random) = (dumping(gpu, table(count, on_the_gpu)), fastrand::Rng::with_seed(seed));
    let (mut models, mut time) = (vec![model::Channel::default(); count], start);
    for _ in 0..60 {
        time += [1.0, 0.25, 1.0 / 60.0, 0.001][random.usize(..4)];
        for _ in 0..random.usize(..=count / 4) {
            let (index, input) = (random.usize(..count), Input::random(&mut random));
            host.tell(&input.command(&format!("c{index}")));
            models[index].send(time, input);
        }
        let data = host.show(time);
        assert_near(float(&data, 0, 0), time % 1200.0, 1e-3);
        for (index, model) in models.iter().enumerate() {
            let (drawn, told) = (float(&data, OUTPUT, index + 1), host.get(&format!("c{index}")).output);
            let error = model.error(time, drawn).max(model.error(time, told));
            assert!(error <= 1.0, "seed {seed}, c{index} at {time}: {drawn} and {told}, not {:?}", model.at(time));
        }
    }
}

#[test]
fn random_scripts_follow_the_model_however_late_the_clock() {
    on_each_backend(|gpu| {
        for (seed, start) in (0..).zip([0.0, 1190.0, 7.0 * DAY, 30.0 * DAY - 7.0]) {
            play_at_random(gpu, 40, false, start, seed);
            play_at_random(gpu, 40, true, start, seed + 100);
        }
    });
}

#[test]
fn a_thousand_and_twenty_four_channels_follow_the_model() {
    on_each_backend(|gpu| {
        [false, true].into_iter().for_each(|on_the_gpu| play_at_random(gpu, 1024, on_the_gpu, 0.0, 7))
    });
}

#[test]
fn a_slow_glide_is_still_exact_after_thirty_days() {
    on_each_backend(|gpu| {
        let mut host = dumping(gpu, table(1, false));
        host.tell("send c0 1 linear 0.0000002");
        host.draw(0.0);
        assert_near(float(&host.show(30.0 * DAY), OUTPUT, 1), 30.0 * DAY * 2e-7, 1e-5);
    });
}

#[test]
fn huge_targets_arrive_exactly() {
    on_each_backend(|gpu| {
        let mut host = dumping(gpu, table(2, false));
        host.tell("send c0 3e38");
        host.tell("send c1 0.5 accelerated 1e6 from -1e6");
        assert_eq!(float(&host.show(0.0), OUTPUT, 1), f64::from(3e38_f32));
        let end = 2.0 * (1_000_000.5_f64 / 1e6).sqrt();
        assert_near(float(&host.show(end - 1e-3), OUTPUT, 2), 0.0, 1e-4);
        assert_eq!(float(&host.show(3.0), OUTPUT, 2), 0.5);
    });
}

#[test]
fn the_texture_has_the_layout_of_the_pack() {
    on_each_backend(|gpu| {
        let channels = json!([
            { "name": "idle", "initial": 0.75 },
            { "name": "spin", "op": "accelerated_wrap", "rate": 0.4, "markers": [{ "green": 252, "alpha": 251 }] },
        ]);
        let mut host = dumping(gpu, json!({ "channels": channels }));
        host.tell("marker 254 252 64 251");
        host.draw(1202.0);
        let data = host.show(1202.5);
        assert!((0..5).all(|column| float(&data, column, 0) == 2.5));
        assert_eq!((data[(0, 1)].0, data[(0, 2)].0), ([0; 4], [254, 4, 64, 255]));
        for (row, expected) in [(1, [602.5, 0.0, 0.0, 0.75]), (2, [2.0, 0.4, 0.2, 0.05])] {
            (1..5).for_each(|column| assert_near(float(&data, column, row), expected[column - 1], 1e-6));
        }
    });
}

#[test]
fn the_age_starts_at_the_change_after_an_hour_of_rest() {
    on_each_backend(|gpu| {
        let mut host = dumping(gpu, table(1, false));
        let age = |host: &mut Host, time: f64| (time - float(&host.show(time), START_TIME, 1)).rem_euclid(1200.0);
        host.tell("send c0 0.5");
        assert_eq!([0.0, 3600.0].map(|time| age(&mut host, time)), [0.0, 600.0]);
        host.tell("send c0 1");
        assert_eq!([3601.0, 3602.0].map(|time| age(&mut host, time)), [0.0, 1.0]);
    });
}

#[test]
fn three_passes_read_one_value_at_any_frame_rate() {
    let files = [
        (
            "red.wgsl",
            "/* { \"params\": { \"v\": 0 } } */ fn pixel(uv: vec2f) -> vec4f { return vec4f(params.v, 0, 0, 1); }",
        ),
        (
            "green.wgsl",
            "fn pixel(uv: vec2f) -> vec4f { return source(uv) + vec4f(0, read_channel(CHANNEL_FADE), 0, 0); }",
        ),
        (
            "blue.wgsl",
            "fn pixel(uv: vec2f) -> vec4f { return source(uv) + vec4f(0, 0, decode_color(data_texel(4, 1)), 0); }",
        ),
    ];
    let pipeline = json!({
        "channels": [{ "name": "fade", "op": "accelerated", "rate": 0.8 }],
        "passes": [{ "effect": "red", "params": { "v": { "channel": "fade" } } }, { "effect": "green" }, { "effect": "blue" }],
    });
    on_each_backend(|gpu| {
        for fps in [30, 240] {
            let mut host = Host::new(gpu, load(&pipeline, &files), &picture::flat([4, 4], [0; 4]));
            host.tell("send fade 1");
            (0..fps).for_each(|frame| host.draw(f64::from(frame) / f64::from(fps)));
            assert_eq!(host.show(1.0)[(2, 2)].0, [102, 102, 102, 255]);
        }
    });
}

#[test]
fn only_the_given_clock_moves_the_picture() {
    let (gpu, input) = (Gpu::first(), picture::smooth([32, 24]));
    let mut host = Host::new(&gpu, Pipeline::load("demo").unwrap(), &input);
    host.tell("send greyscale 1 linear 0.5");
    for frame in 0..=60 {
        picture::assert_alike(&host.show(frame as f64 / 60.0), &picture::greyed(&input, frame as f64 / 120.0), 1);
    }
    let at_one = host.show(1.0);
    assert_eq!([host.show(1.0), host.show(0.2)], [at_one.clone(), at_one], "a step of 0, and a step back");
}

fn pixel_fed(layer: &str) -> Value {
    let mut channels: Vec<_> =
        (1..=5).map(|row| json!({ "name": format!("c{row}"), "markers": [{ "green": row, "alpha": 251 }] })).collect();
    channels[0] = json!({ "name": "c1", "op": "linear", "rate": 0.25, "markers": [{ "green": 1, "alpha": 251 }] });
    json!({ "markers_from": layer, "channels": channels })
}

#[test]
fn a_replay_gives_the_same_frames_however_slowly_it_is_drawn() {
    let gpu = Gpu::first();
    let pipeline = json!({
        "channels": [{ "name": "x", "op": "linear", "rate": 1 }],
        "passes": [{ "effect": "wobble" }, { "effect": "invert", "params": { "amount": { "channel": "x" } } }, { "effect": "motion_trails" }],
    });
    let [quick, slow] = [0, 5].map(|pause| {
        let mut host = Host::new(&gpu, load(&pipeline, &[]), &picture::smooth([32, 24]));
        host.tell("send x 1");
        let frame = |frame| {
            std::thread::sleep(std::time::Duration::from_millis(pause));
            host.show(f64::from(frame) / 60.0)
        };
        (0..60).map(frame).collect::<Vec<_>>()
    });
    assert!(quick == slow && quick.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn one_script_gives_the_same_values_from_any_start_of_the_clock() {
    on_each_backend(|gpu| {
        for (start, on_the_gpu) in
            [0.0, 1199.0, 7.0 * DAY].into_iter().flat_map(|start| [(start, false), (start, true)])
        {
            let mut host = dumping(gpu, table(2, on_the_gpu));
            host.tell("send c0 1 linear 0.3");
            host.tell("send c1 10 accelerated 0.5");
            for time in (0..=20).map(|tenths| f64::from(tenths) / 10.0) {
                let data = host.show(start + time);
                assert_near(float(&data, OUTPUT, 1), 0.3 * time, 1e-4);
                assert_near(float(&data, OUTPUT, 2), 0.5 * time * time / 2.0, 1e-4);
            }
        }
    });
}

#[test]
fn each_channel_owns_one_marker_pixel() {
    on_each_backend(|gpu| {
        let mut host = dumping(gpu, pixel_fed("particles"));
        let mut layer = picture::flat([16, 8], [0; 4]);
        for (row, x, y) in [(2, 2, 0), (3, 1, 1), (4, 0, 2), (5, 4, 0)] {
            layer[(x, 7 - y)] = Rgba([254, row, 51 * row, 255]);
        }
        // The right place, with another channel's green.
        layer[(0, 7)] = Rgba([254, 2, 255, 255]);
        let layer = gpu.upload(&layer);
        let frame = Frame::new(&host.main, &host.output, 0.0).layer("particles", &layer);
        let data = gpu.show(&mut host.renderer, &frame, &host.output);
        for (row, expected) in (1..).zip([0.0, 0.4, 0.6, 0.8, 1.0]) {
            assert_near(float(&data, OUTPUT, row), expected, 1e-6);
            assert_near(host.get(&format!("c{row}")).output, expected, 1e-6);
        }
    });
}

#[test]
fn a_marker_pixel_counts_only_when_it_appears_or_changes() {
    on_each_backend(|gpu| {
        let mut host = dumping(gpu, pixel_fed("particles"));
        let after = |host: &mut Host, lines: &[&str], time| {
            lines.iter().for_each(|line| drop(host.tell(line)));
            float(&host.show(time), OUTPUT, 1)
        };
        assert_eq!(after(&mut host, &["send c1 0.5 set", "pixel particles 0 0 254 1 255 255"], 0.0), 0.5);
        assert_eq!(after(&mut host, &[], 1.0), 0.75, "the pixel comes after its frame's commands");
        assert_eq!(after(&mut host, &["send c1 0 set"], 2.0), 0.0);
        assert_eq!(after(&mut host, &[], 3.0), 0.0, "the pixel is still there, and is no news");
        after(&mut host, &["pixel clear"], 4.0);
        after(&mut host, &["pixel particles 0 0 254 1 255 255"], 5.0);
        assert_eq!(after(&mut host, &[], 6.0), 0.25);
    });
}

#[test]
fn a_marker_pixel_switches_an_effect_on_and_is_never_seen() {
    let mut pipeline = pixel_fed("main");
    pipeline["passes"] = json!([{ "effect": "invert", "params": { "amount": { "channel": "c3" } } }]);
    on_each_backend(|gpu| {
        let mut clean = picture::noise([12, 10], 1);
        let mut host = Host::new(gpu, load(&pipeline, &[]), &clean);
        picture::assert_alike(&host.show(0.0), &clean, 0);
        let mut marked = clean.clone();
        (marked[(1, 8)], clean[(1, 8)]) = (Rgba([254, 3, 255, 255]), clean[(2, 8)]);
        host.set_picture(&marked);
        picture::assert_alike(&host.show(0.1), &picture::inverted(&clean), 0);
    });
}

#[test]
fn a_clock_that_steps_back_stands_still_and_then_goes_on() {
    use postfx_core::control::{Clock, Timing};
    let mut clock = Clock::new(Timing::Host);
    let seen = [1199.0, 1199.5, 0.0, 0.25, f64::NAN, f64::INFINITY, 0.5].map(|given| {
        clock.set(given);
        clock.now()
    });
    assert_eq!(seen, [1199.0, 1199.5, 1199.5, 1199.75, 1199.75, 1199.75, 1200.0]);
}
