//! Cues and vectors: in the exported packs, in the mod, and in the pipeline's own preview.

use super::{
    Game, Pair, exported,
    packets::Server,
    shaders::validate,
    steering::{OUTPUT, SHOW_DATA, data_value, start},
};
use crate::support::{
    assert_holds, assert_near,
    host::{Gpu, Host},
    picture,
    program::Folder,
};
use postfx::Pipeline;
use serde_json::{Value, json};
use std::f64::consts::PI;

const ROWS: [&str; 6] = ["black", "bars", "beat", "tint.x", "tint.y", "tint.z"];
type Values = [f64; ROWS.len()];
const AT_REST: Values = [0.0, 0.0, 0.0, 1.0, 1.0, 1.0];
/// No whole number of ticks.
const PERIOD: f64 = 0.33;

fn map(versions: &str) -> Folder {
    let channels = json!([
        { "name": "black" },
        { "name": "bars", "op": "linear", "rate": 0.5 },
        { "name": "beat" },
        { "name": "tint", "initial": [1, 1, 1], "op": "linear", "rate": 0.5 },
    ]);
    let intro = json!([
        { "at": 0, "channel": "black", "from": 1, "value": 0.25, "over": 2, "ease": "out_cubic" },
        { "at": 0.52, "channel": "bars", "value": 1 },
        { "at": 1.52, "channel": "bars", "value": 0.125, "over": 1.5, "ease": "in_out_sine" },
        { "at": 1, "channel": "tint", "value": [1, 0.4, 0.2] },
    ]);
    let pulse = json!([
        { "at": 0.025, "channel": "beat", "from": 1, "value": 0.5, "op": "linear", "rate": 1 },
        { "at": 0.225, "channel": "beat", "value": 2, "op": "linear", "rate": 1 },
    ]);
    let outro = json!([{ "at": 0, "channel": "black", "value": 1, "over": 1 }]);
    let cues = json!({ "Intro": intro, "pulse": { "loop": PERIOD, "steps": pulse }, "outro": outro });
    exported(json!({ "channels": channels, "cues": cues, "passes": [{ "effect": "show" }] }), &[SHOW_DATA], versions)
}

fn ramp(time: f64, start: f64, over: f64) -> f64 {
    ((time - start) / over).clamp(0.0, 1.0)
}

fn intro(time: f64) -> Values {
    let black = 0.25 + 0.75 * (1.0 - ramp(time, 0.0, 2.0)).powi(3);
    let bars = 0.5 * ramp(time, 0.52, 1.0) - 0.375 * (1.0 - (PI * ramp(time, 1.52, 1.5)).cos()) / 2.0;
    // The line is 1 long.
    let along = ramp(time, 1.0, 2.0);
    [black, bars, 0.0, 1.0, 1.0 - 0.6 * along, 1.0 - 0.8 * along]
}

fn pulse(time: f64) -> f64 {
    let within = (time - 0.025) % PERIOD;
    if within < 0.0 { 0.0 } else { 0.8 + (within - 0.2).abs() }
}

fn with(mut values: Values, row: usize, value: f64) -> Values {
    values[row] = value;
    values
}

enum Player {
    Packs(Game),
    Mod(Server),
    Preview(Game),
}

impl Player {
    fn all(folder: &Folder) -> [Self; 3] {
        let host = Host::new(&Gpu::first(), Pipeline::load(folder.path("p.json")).unwrap(), &picture::smooth([8, 8]));
        [Self::Packs(start(folder, "26.3")), Self::Mod(Server::new(folder)), Self::Preview(Game { host, time: 0.0 })]
    }

    fn run(&mut self, line: &str) {
        let line = if line.contains(':') { format!("function {line}") } else { line.into() };
        match (self, &*line) {
            (Self::Packs(game) | Self::Preview(game), _) => game.run(&line),
            // The mod keeps its state through a respawn, so here it loses it as it does on leaving.
            (Self::Mod(server), "kill" | "reset") => {
                server.tell("reset");
                (line == "kill").then(|| server.run("kill"));
            }
            (Self::Mod(server), _) => server.run(&line),
        }
    }

    fn tick(&mut self) -> Values {
        match self {
            Self::Packs(game) => {
                let data = game.play(0.05);
                std::array::from_fn(|row| data_value(&data, OUTPUT, row as u32 + 1))
            }
            Self::Mod(server) => {
                server.play(1);
                ROWS.map(|name| server.client.get(name).unwrap().output)
            }
            Self::Preview(game) => {
                game.play(0.05);
                ROWS.map(|name| game.host.get(name).output)
            }
        }
    }

    /// Runs each line at its time, and compares each tick up to `end` for which there is an answer. It starts from a reset.
    #[track_caller]
    fn check(&mut self, script: &[(f64, &str)], end: f64, expected: impl Fn(f64) -> Option<Values>) {
        let (name, delay) = match self {
            Self::Packs(_) => ("the packs", 1),
            Self::Mod(_) => ("the mod", 0),
            Self::Preview(_) => ("the preview", 0),
        };
        self.run("postfx:reset");
        self.tick();
        assert_eq!(self.tick(), AT_REST, "{name}");
        for tick in 0..(20.0 * end) as i32 + delay {
            script.iter().filter(|(at, _)| (20.0 * at).round() as i32 == tick).for_each(|(_, line)| self.run(line));
            let (found, time) = (self.tick(), f64::from(tick - delay) / 20.0);
            if let Some(expected) = expected(time).filter(|_| time >= 0.0) {
                let is_near = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= 1e-4);
                assert!(is_near, "{name}, {time} s into {script:?}: {found:?}, and not {expected:?}");
            }
        }
    }
}

#[test]
fn steps_count_from_their_exact_times_at_any_frame_rate() {
    let folder = map("1.21.6-26.3");
    let runs = [("1.21.6", [(1.0, 0.7), (20.0, 0.004)]), ("26.3 improved", [(1100.0, 1.9), (1197.0, 0.13)])];
    for (version, rates) in runs {
        let mut game = start(&folder, version);
        for (first, step) in rates {
            game.host.draw(first - 0.1);
            ["reset", "intro/play", "pulse/play"].iter().for_each(|name| game.run(&format!("function postfx:{name}")));
            for time in (0..30).map(|frame| f64::from(frame) * step).take_while(|&time| time < 12.0) {
                let data = game.host.show(first + time);
                for (row, expected) in (1..).zip(with(intro(time), 2, pulse(time))) {
                    // Near 1200 s the game's clock has steps of 0.00007 s, and `black` moves up to 1.1 units a second.
                    let (found, room) = (data_value(&data, OUTPUT, row), if first < 100.0 { 1e-5 } else { 1e-4 });
                    assert!(
                        (found - expected).abs() <= room,
                        "{version}, row {row}, {time} s: {found}, not {expected}"
                    );
                }
            }
        }
    }
}

#[test]
fn calls_stops_and_restarts_act_alike_in_the_packs_the_mod_and_the_preview() {
    for mut player in Player::all(&map("26.3")) {
        // A call holds until the cue's next step, and a stop drops only the steps that have not begun.
        let script = [(0.0, "postfx:intro/play"), (0.25, "postfx:black {value:0.5}"), (0.75, "postfx:intro/stop")];
        let black = |time| if time < 0.25 { intro(time)[0] } else { 0.5 };
        player.check(&script, 1.75, |time| Some(with(with(AT_REST, 0, black(time)), 1, ramp(time, 0.52, 2.0))));

        let script = [(0.0, "postfx:pulse/play"), (0.5, "postfx:pulse/play")];
        let beat = |time| if time <= 0.5 { pulse(time) } else { pulse(time - 0.5) };
        player.check(&script, 1.0, |time| Some(with(AT_REST, 2, beat(time))));

        // In one tick, the order of the calls counts.
        let (call, play) = ((0.0, "postfx:black {value:0.5}"), (0.0, "postfx:outro/play"));
        player.check(&[call, play], 0.6, |time| Some(with(AT_REST, 0, 0.5 + 0.5 * time)));
        player.check(&[play, call], 0.6, |_| Some(with(AT_REST, 0, 0.5)));
        player.check(&[call, (0.0, "postfx:reset"), play], 0.6, |time| Some(with(AT_REST, 0, time)));

        // The second line is 0.5 long, and starts half way along the first.
        let script = [(0.0, "postfx:tint {value:[1, 0.4f, 0.2d]}"), (1.0, "postfx:tint {value:[0.7,0.7,1]}")];
        player.check(&script, 2.2, |time| {
            let (first, second) = (ramp(time, 0.0, 1.0), ramp(time, 1.0, 1.0));
            Some([0.0, 0.0, 0.0, 1.0 - 0.3 * second, 1.0 - 0.3 * first, 1.0 - 0.4 * first + 0.4 * second])
        });
    }
}

#[test]
fn a_cue_and_what_it_left_survive_a_respawn() {
    let [packs, the_mod, _] = Player::all(&map("26.3"));
    for mut player in [packs, the_mod] {
        let script = [
            (0.0, "postfx:intro/play"),
            (0.0, "postfx:pulse/play"),
            (1.6, "kill"),
            (3.5, "postfx:resend"),
            // It is later than the step on that channel, in a cue that still plays.
            (4.0, "postfx:black {value:0.75}"),
            (4.6, "kill"),
            (8.0, "kill"),
            (9.0, "postfx:outro/play"),
            (9.5, "kill"),
        ];
        player.check(&script, 10.5, |time| {
            let is_lost = script.iter().any(|&(at, line)| line == "kill" && (at - 0.06..at + 0.1).contains(&time));
            let black = if time < 4.0 { intro(time)[0] } else { 0.75 + 0.25 * ramp(time, 9.0, 1.0) };
            (!is_lost).then(|| with(with(intro(time), 2, pulse(time)), 0, black))
        });
    }
}

#[test]
fn a_loop_comes_back_in_time_after_a_reload_and_over_the_clocks_wrap() {
    let mut game = start(&map("26.2"), "26.2");
    game.host.draw(1185.0);
    // The next tick sends it, and the one after draws it.
    game.run("function postfx:pulse/play");
    game.run("function postfx:tint {value:[1,0.5,1]}");
    [1185.1, 1190.0, 1199.0, 1205.0].into_iter().for_each(|time| game.host.draw(time));
    game.run("reset");
    [1206.0, 1207.0, 1208.0].into_iter().for_each(|time| game.host.draw(time));
    let data = game.host.show(1209.03);
    assert_near(data_value(&data, OUTPUT, 3), pulse(1209.03 - 1185.1), 1e-4);
    assert_eq!([4, 5, 6].map(|row| data_value(&data, OUTPUT, row)), [1.0, 0.5, 1.0]);
}

#[test]
fn a_hundred_cues_of_a_hundred_steps_are_in_no_shader_and_cost_one_signal() {
    let export = |steps: usize| {
        let step = |cue: usize, step: usize| json!({ "at": step as f64 / 100.0, "channel": "x", "value": 100 * cue + step, "over": 0.002, "ease": "in_back" });
        let cue = |cue| (format!("c{cue}"), (0..steps).map(|number| step(cue, number)).collect::<Value>());
        let (cues, passes) = ((0..100).map(cue).collect::<Value>(), json!([{ "effect": "show" }]));
        exported(json!({ "channels": [{ "name": "x" }], "cues": cues, "passes": passes }), &[SHOW_DATA], "26.3")
    };
    let (small, folder) = (export(1), export(100));
    let shaders = "out/resourcepack/assets/postfx/shaders/post";
    for file in [format!("{shaders}/channels_1.fsh"), "out/datapack/data/postfx/function/_/tick.mcfunction".into()] {
        assert!(folder.read(&file) == small.read(&file), "{file}");
    }

    // A signal is four particles, and a call is sent four times.
    let mut server = Server::new(&folder);
    server.play(220);
    assert_eq!(server.play(85).len(), 0);
    for verb in ["play", "stop"] {
        server.run(&format!("function postfx:c7/{verb}"));
        assert_eq!(server.play(9).len(), 16, "{verb}");
    }

    let mut game = Game::new(&Gpu::first(), &folder, "26.3", &picture::smooth([128, 64]));
    let mut shown = |line: &str, time| {
        game.run(line);
        data_value(&game.host.show(time), OUTPUT, 1)
    };
    assert_eq!(shown("function postfx:c99/play", 0.0), 0.0);
    assert_eq!(shown("function postfx:c3/play", 0.257), 9925.0);
    // The steps of the two take turns.
    assert_eq!([0.5095, 0.5135, 2.0].map(|time| shown("status", time)), [325.0, 9951.0, 399.0]);
}

#[test]
fn mutes_and_scores_work_beside_cues() {
    let channels = json!([{ "name": "x", "score": { "objective": "x" } }]);
    let cues = json!({ "on": [{ "at": 0, "channel": "x", "value": 1 }] });
    let passes = json!([{ "effect": "shake", "params": { "amount": { "channel": "x" } } }]);
    let mut server =
        Server::new(&exported(json!({ "channels": channels, "cues": cues, "passes": passes }), &[], "26.3"));
    for (line, value, muted) in [
        ("scoreboard players set @s x 3", 3.0, json!([])),
        ("trigger postfx.mute", 3.0, json!(["shake"])),
        ("function postfx:on/play", 1.0, json!(["shake"])),
        ("scoreboard players set @s x 4", 4.0, json!(["shake"])),
        ("scoreboard players reset @s", 0.0, json!([])),
    ] {
        server.run(line);
        server.play(12);
        assert_eq!(
            (server.client.get("x").unwrap().output, server.tell("status")["muted"].take()),
            (value, muted),
            "{line}"
        );
    }
}

#[test]
fn the_cutscene_plays_by_one_function() {
    let (folder, scene) =
        (exported(include_str!("../../../pipelines/cutscene.json"), &[], "26.3"), picture::smooth([256, 144]));
    let mut pair = Pair::new(&Gpu::first(), &folder, "26.3", &scene);
    pair.run("function postfx:cutscene/play");
    for (time, shows) in [(0.0, true), (0.5, true), (5.0, true), (7.8, true), (9.4, true), (11.0, false)] {
        let [own, game] = pair.show(time);
        assert!(picture::share_beyond(&game, &own, 2) <= 0.01, "at {time} s");
        assert_eq!(picture::share_beyond(&game, &scene, 2) > 0.02, shows, "at {time} s");
    }
}

#[test]
fn the_shaders_of_cues_and_vectors_pass_glslang_in_every_version() {
    validate(&map(super::every_version()), &mut Default::default());
}

#[test]
fn wrong_calls_and_what_cannot_be_exported_are_errors() {
    let folder = map("26.3");
    let printed = folder.succeed("export p.json --game-version 26.3 --output out");
    assert_holds(printed, &["/function postfx:intro/play", "/function postfx:tint {value:[0.5,0.5,0.5]}"]);
    let [Player::Packs(mut packs), _, Player::Preview(preview)] = Player::all(&folder) else { unreachable!() };
    for (call, cause) in [
        ("tint {value:0}", "[NUMBER,NUMBER,NUMBER]"),
        ("tint {value:[0,0]}", "has 3 numbers"),
        ("tint {value:[0,0,0,0]}", "has 3 numbers"),
        ("tint {value:[0,0,1e99]}", "finite"),
        ("tint/on", "has 3 numbers"),
        ("black {value:[1]}", "must be a number"),
        ("intro", "is a cue"),
        ("intr/play", "did you mean `intro`"),
    ] {
        let line = format!("function postfx:{call}");
        assert_holds(&preview.host.ask(&line)["error"], &[cause]);
        assert!(packs.host.ask(&line)["error"].is_string(), "{call}");
    }
    let data = packs.play(0.3);
    assert_eq!(std::array::from_fn(|row| data_value(&data, OUTPUT, row as u32 + 1)), AT_REST);

    let step = |value: f64| json!({ "at": 0, "channel": "x", "value": value });
    for (cues, cause) in [
        (json!({ "con": [] }), "the cue `con`"),
        (json!({ "far": [step(1e14)] }), "the cue `far`: 1e14 is beyond"),
        (json!({ "long": vec![step(0.0); 1001] }), "1000 steps for one channel"),
        ((0..257).map(|cue| (format!("c{cue}"), json!([]))).collect(), "257 cues: the limit is 256"),
    ] {
        folder.write("p.json", json!({ "channels": [{ "name": "x" }], "cues": cues, "passes": [] }));
        assert_holds(folder.fail("export p.json --game-version 26.3 --output out"), &[cause]);
    }
}
