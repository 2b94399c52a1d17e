//! The work that a frame does, counted and never timed.

use crate::support::{
    COLOUR_EFFECTS,
    host::{Gpu, Host, on_each_backend},
    load, picture,
};
use postfx::Pipeline;
use serde_json::{Value, json};

fn each_on_its_channel(effects: &[&str]) -> Pipeline {
    let channels: Value = effects.iter().map(|effect| json!({ "name": effect })).collect();
    let pass = |&effect| json!({ "effect": effect, "params": { if effect == "rotate" { "turns" } else { "amount" }: { "channel": effect } } });
    load(json!({ "channels": channels, "passes": effects.iter().map(pass).collect::<Value>() }), &[])
}

#[test]
fn toggling_ten_effects_never_waits_for_a_shader() {
    let effects = [&COLOUR_EFFECTS[..4], &["blur", "rotate"], &COLOUR_EFFECTS[4..]].concat();
    on_each_backend(|gpu| {
        let mut host = Host::new(gpu, each_on_its_channel(&effects), &picture::smooth([32, 32]));
        let mut random = fastrand::Rng::with_seed(1);
        for frame in 0..1000 {
            host.tell(&format!("send {} {}", random.usize(1..=10), random.choice([0.0, 0.0, 0.3, 1.0]).unwrap()));
            if frame % 10 == 0 {
                host.tell(&format!(
                    "{} {}",
                    random.choice(["mute", "unmute"]).unwrap(),
                    random.choice(&effects).unwrap()
                ));
            }
            host.draw(f64::from(frame) / 60.0);
        }
        assert_eq!(host.renderer.stats().programs_awaited, 0);
    });
}

#[test]
fn five_colour_effects_are_one_pass_and_at_zero_one_copy() {
    let mut host = Host::new(&Gpu::first(), each_on_its_channel(&COLOUR_EFFECTS[..5]), &picture::smooth([32, 32]));
    for (amount, expected) in [(0.5, (1, 0)), (0.0, (0, 1))] {
        (1..=5).for_each(|row| drop(host.tell(&format!("send {row} {amount}"))));
        host.draw(0.0);
        assert_eq!((host.renderer.stats().passes, host.renderer.stats().copies), expected);
    }
}

/// The passes that the last frame's programs hold, on or not.
fn stages_drawn(host: &Host) -> usize {
    host.renderer.explanation().unwrap().plan.draws().map(|draw| draw.nodes.len()).sum()
}

fn settle(host: &mut Host) {
    host.draw(0.0);
    while host.renderer.is_improving() {
        host.renderer.wait_for_compiles();
        host.draw(0.0);
    }
}

#[test]
fn each_channel_by_itself_has_its_own_shader_from_the_start() {
    on_each_backend(|gpu| {
        let mut host = Host::new(gpu, each_on_its_channel(&COLOUR_EFFECTS), &picture::smooth([32, 32]));
        settle(&mut host);
        let compiled = host.renderer.stats().programs_compiled;
        for effect in COLOUR_EFFECTS {
            host.tell(&format!("send {effect} 0.7"));
            host.draw(0.0);
            assert_eq!(stages_drawn(&host), 1, "{effect}");
            host.tell(&format!("send {effect} 0"));
        }
        assert_eq!(host.renderer.stats().programs_compiled, compiled);
    });
}

#[test]
fn any_set_of_effects_gets_its_own_shader_on_both_back_ends() {
    let input = picture::smooth([32, 32]);
    on_each_backend(|gpu| {
        let mut host = Host::new(gpu, each_on_its_channel(&COLOUR_EFFECTS), &input);
        host.tell("send invert 1");
        // OpenGL passes over a program whose trial compiles were slow, as they can be on a busy machine.
        let specialises = |other: &str| {
            host.tell(&format!("send {other} 1"));
            let branching = host.show(0.0);
            assert_eq!(stages_drawn(&host), 8);
            settle(&mut host);
            let stages = stages_drawn(&host);
            picture::assert_alike(&host.show(0.0), &branching, 1);
            host.tell(&format!("send {other} 0"));
            stages == 2
        };
        assert!(COLOUR_EFFECTS.into_iter().filter(|&effect| effect != "invert").any(specialises));
        assert_eq!(host.renderer.stats().programs_awaited, 0);
    });
}

#[test]
fn a_steady_frame_creates_nothing_and_compiles_nothing() {
    on_each_backend(|gpu| {
        let mut host = Host::new(gpu, Pipeline::load("demo").unwrap(), &picture::smooth([32, 32]));
        host.tell("send rotation 0.4 linear 0.01 from 0.1");
        let mut frame = |frame: u32| {
            host.renderer.wait_for_compiles();
            host.tell(&format!("send greyscale {} from 0.5", frame % 2));
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            host.renderer.draw(&mut encoder, &postfx::Frame::new(&host.main, &host.output, frame.into())).unwrap();
            // Counted before the submit, while all that the frame made is still alive.
            let alive = gpu.objects();
            gpu.queue.submit([encoder.finish()]);
            gpu.wait();
            (alive, host.renderer.stats().programs_compiled)
        };
        (0..10).for_each(|number| _ = frame(number));
        let after_a_frame = gpu.objects();
        let steady = frame(10);
        assert_eq!(steady.0, after_a_frame);
        (11..25).for_each(|number| assert_eq!(frame(number), steady));
    });
}

#[test]
fn a_second_load_compiles_only_what_changed() {
    on_each_backend(|gpu| {
        let with_radius =
            |radius| load(json!({ "passes": [{ "effect": "blur", "params": { "radius": radius } }] }), &[]);
        let mut host = Host::new(gpu, with_radius(12), &picture::smooth([32, 32]));
        let before = host.show(0.0);
        let compiled = host.renderer.stats().programs_compiled;
        host.switch_to(with_radius(18), 0.0);
        assert_ne!(host.show(0.0), before);
        assert_eq!(host.renderer.stats().programs_compiled, compiled);
    });
}

#[test]
fn what_no_frame_read_is_up_to_date_once_one_does() {
    let shaders = [
        ("row.wgsl", "fn pixel(uv: vec2f) -> vec4f { return vec4f(read_channel(CHANNEL_GLIDE)); }"),
        ("clock.wgsl", "fn pixel(uv: vec2f) -> vec4f { return vec4f(frame.time / 10.0); }"),
        (
            "texel.wgsl",
            r#"/* { "inputs": ["rows"] } */
            fn pixel(uv: vec2f) -> vec4f { return vec4f(decode_color(rows(vec2f(0.5, 0.25))) / 10.0); }"#,
        ),
    ];
    let passes = [
        json!({ "effect": "row" }),
        json!({ "effect": "clock" }),
        json!({ "effect": "texel", "inputs": { "rows": "data" } }),
    ];
    on_each_backend(|gpu| {
        for pass in &passes {
            let channels = json!([{ "name": "glide", "op": "linear", "rate": 0.1 }]);
            let pipeline = load(json!({ "channels": channels, "passes": [pass] }), &shaders);
            let mut host = Host::new(gpu, pipeline, &picture::flat([8, 8], [0; 4]));
            let name = pass["effect"].as_str().unwrap();
            host.tell("send glide 1");
            for (time, is_on) in [(0, false), (1, false), (2, true), (4, true), (5, false), (7, false), (8, true)] {
                host.tell(&format!("{} {name}", if is_on { "unmute" } else { "mute" }));
                let expected = if is_on { 255 * time / 10 } else { 0 };
                assert_eq!(i32::from(host.show(time.into())[(4, 4)][0]), expected, "{name} at {time} s");
            }
        }
    });
}

#[test]
fn the_uniforms_of_a_frame_that_was_never_submitted_are_sent_again() {
    on_each_backend(|gpu| {
        let input = picture::smooth([8, 8]);
        let mut host = Host::new(gpu, each_on_its_channel(&["greyscale"]), &input);
        host.tell("send greyscale 0.25");
        host.draw(0.0);
        host.tell("send greyscale 1");
        let mut dropped = gpu.device.create_command_encoder(&Default::default());
        host.renderer.draw(&mut dropped, &postfx::Frame::new(&host.main, &host.output, 0.0)).unwrap();
        drop(dropped);
        (0..7).for_each(|_| host.draw(0.0));
        picture::assert_alike(&host.show(0.0), &picture::greyed(&input, 1.0), 1);
    });
}
