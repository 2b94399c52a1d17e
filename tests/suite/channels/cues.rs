//! Cues, against the formulas of their steps.

use super::{OUTPUT, dumping, float};
use crate::support::{
    assert_holds, assert_near,
    easing::eased,
    from_the_manual,
    host::{Gpu, Host, RGBA},
    load, picture,
    program::Folder,
    try_load,
};
use postfx::Options;
use serde_json::{Value, json};

fn manual() -> Value {
    serde_json::from_str(&from_the_manual("cues.md", "# Cues")).unwrap()
}

/// `black` and `cinema`, so many seconds into the manual's `intro`.
fn intro(time: f64) -> [f64; 2] {
    let cinema = if time < 10.0 { eased("linear", (time - 1.5) / 0.5) } else { (1.0 - 2.0 * (time - 10.0)).max(0.0) };
    [1.0 - eased("out_cubic", time / 2.0), cinema]
}

#[track_caller]
fn check(host: &mut Host, time: f64, expected: [f64; 2]) {
    let data = host.show(time);
    (0..2).for_each(|index| assert_near(float(&data, OUTPUT, index + 1), expected[index], 1e-4));
}

#[test]
fn no_frame_rate_changes_a_value() {
    let folder = Folder::new();
    folder.write("p.json", manual()).write("script.txt", "wait 0.3\nplay intro\nwait 11");
    for fps in [0.6, 1.0, 7.0, 60.0] {
        folder.succeed(&format!(
            "render p.json --scene card --size 4x4 --script script.txt --fps {fps} --trace t.txt -o out.png"
        ));
        for line in folder.read("t.txt").lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
            let time = line["time"].as_f64().unwrap() - 0.3;
            for (name, expected) in
                ["black", "cinema"].into_iter().zip(if time < -1e-9 { [0.0; 2] } else { intro(time) })
            {
                assert_near(line["channels"][name]["output"].as_f64().unwrap(), expected, 1e-4);
            }
        }
    }
}

#[test]
fn in_a_host_it_counts_from_the_next_frame_and_can_start_late_stop_and_be_overridden() {
    let mut host = dumping(&Gpu::first(), manual());
    host.renderer.controller().play("intro", 1.75).unwrap();
    assert_near(host.get("cinema").output, 0.5, 1e-9);
    check(&mut host, 100.0, intro(1.75));
    assert_eq!(host.tell("status")["playing"], json!({ "intro": 1.75 }));
    host.tell("send cinema 0.8");
    check(&mut host, 105.0, [0.0, 0.8]);
    check(&mut host, 108.5, [0.0, 0.3]);
    assert_eq!(host.tell("status")["playing"], json!({}));

    // Commands between two frames keep their order.
    ["play intro", "send black 0.25"].into_iter().for_each(|line| _ = host.tell(line));
    check(&mut host, 200.0, [0.25, 0.0]);
    check(&mut host, 201.75, [0.25, 0.5]);
    host.tell("stop intro");
    check(&mut host, 220.0, [0.25, 1.0]);
    ["play intro", "reset"].into_iter().for_each(|line| _ = host.tell(line));
    [300.0, 305.0].into_iter().for_each(|time| check(&mut host, time, [0.0; 2]));
}

#[test]
fn it_goes_on_through_a_reload_and_a_save() {
    let (gpu, mut changed) = (Gpu::first(), manual());
    let [mut host, mut other] = [(); 2].map(|()| dumping(&gpu, manual()));
    host.tell("play intro");
    [0.0, 1.0].into_iter().for_each(|time| check(&mut host, time, intro(time)));
    other.renderer.controller().restore_state(&host.renderer.controller().save_state()).unwrap();
    [1.0, 1.8, 10.2].into_iter().for_each(|time| check(&mut other, 500.0 + time, intro(time)));

    // A new step that lies in the past is not run.
    let steps = changed["cues"]["intro"].as_array_mut().unwrap();
    steps.insert(0, json!({ "at": 0.5, "channel": "black", "value": 9 }));
    steps.push(json!({ "at": 3, "channel": "black", "value": 0.5 }));
    changed["cues"] = json!({ "earlier": [], "intro": changed["cues"]["intro"] });
    changed["passes"] = json!([{ "effect": "dump" }]);
    host.switch_to(load(changed, &[("dump.wgsl", super::DUMP)]), 1.0);
    check(&mut host, 1.8, intro(1.8));
    check(&mut host, 4.0, [0.5, 1.0]);
}

#[test]
fn loops_play_together_in_the_order_of_their_steps_and_outlast_a_leap() {
    let step = |at: f64, channel: &str, value: f64| json!({ "at": at, "channel": channel, "value": value });
    let saw = json!({ "at": 0, "channel": "b", "from": 0, "value": 1, "over": 0.25 });
    let cues = json!({
        "slow": { "loop": 3, "steps": [step(1.0, "a", 1.0)] },
        "quick": { "loop": 2, "steps": [step(0.5, "a", 2.0)] },
        "saw": { "loop": 0.25, "steps": [saw] },
    });
    let mut host = dumping(&Gpu::first(), json!({ "channels": [{ "name": "a" }, { "name": "b" }], "cues": cues }));
    ["play slow", "play quick", "play saw"].into_iter().for_each(|line| _ = host.tell(line));
    for (time, a) in [(0.0, 0.0), (1.1, 1.0), (4.2, 1.0), (4.6, 2.0), (7.05, 1.0), (6e8 + 0.6, 2.0), (6e8 + 1.1, 1.0)] {
        check(&mut host, time, [a, time % 0.25 * 4.0]);
    }
}

#[test]
fn a_seek_gives_the_same_from_anywhere() {
    let steps = json!([
        { "channel": "c0", "value": 1, "over": 4 },
        { "at": 6, "channel": "c0", "value": 0, "over": 4 },
        { "at": 5, "channel": "c1", "value": 1, "over": 10 },
    ]);
    for on_the_gpu in [false, true] {
        let mut pipeline = super::table(2, on_the_gpu);
        pipeline["cues"] = json!({ "c": steps });
        let mut host = dumping(&Gpu::first(), pipeline);
        for (frame, at) in (0..).zip([2.0_f64, 8.0, 7.0, 1.0, 40.0, 9.0]) {
            host.tell("play c at 12");
            host.tell(&format!("play c at {at}"));
            let ramp = |start: f64, length: f64| ((at - start) / length).clamp(0.0, 1.0);
            check(&mut host, frame.into(), [ramp(0.0, 4.0) - ramp(6.0, 4.0), ramp(5.0, 10.0)]);
        }
        host.tell("send c1 0.5");
        host.tell("play c at 2");
        check(&mut host, 9.0, [0.5, 0.5]);
    }
}

#[test]
fn a_loop_keeps_the_order_of_its_steps_and_makes_up_for_many() {
    let saw =
        json!([{ "channel": "c0", "value": 1, "over": 0.8 }, { "at": 0.8, "channel": "c0", "value": 0, "op": "set" }]);
    let climb = json!([{ "channel": "c1", "value": 100, "op": "linear", "rate": 1 }]);
    let mut pipeline = super::table(2, false);
    pipeline["cues"] = json!({ "saw": { "loop": 0.8, "steps": saw }, "climb": { "loop": 0.02, "steps": climb } });
    let mut host = dumping(&Gpu::first(), pipeline);
    host.tell("play saw");
    host.tell("play climb at 30");
    for time in (0..60).map(|frame| f64::from(frame) * 0.3331) {
        check(&mut host, 50.01 + time, [time % 0.8 / 0.8, 30.0 + time]);
    }
}

#[test]
fn a_cue_can_be_played_while_its_pipeline_is_still_being_compiled() {
    let (gpu, mut pipeline) = (Gpu::first(), manual());
    pipeline["passes"] = json!([{ "effect": "dump" }]);
    let first = load(json!({ "channels": pipeline["channels"], "passes": [] }), &[]);
    let mut host = Host::with(&gpu, first, &picture::flat([5, 3], [0; 4]), Options::new(RGBA).in_background());
    host.renderer.wait().unwrap();
    host.renderer.controller().load(load(pipeline, &[("dump.wgsl", super::DUMP)])).unwrap();
    host.tell("play intro");
    host.draw(0.0);
    host.renderer.wait().unwrap();
    check(&mut host, 1.75, intro(1.75));
}

#[test]
fn a_hundred_cues_of_a_hundred_steps_draw_nothing_while_none_plays() {
    let steps: Value = (0..100).map(|at| json!({ "at": at, "channel": "x", "value": at % 2, "over": 1 })).collect();
    let cues: serde_json::Map<_, _> = (0..100).map(|number| (format!("cue{number}"), steps.clone())).collect();
    let passes = json!([{ "effect": "fade", "params": { "amount": { "channel": "x" } } }]);
    let pipeline = load(json!({ "channels": [{ "name": "x" }], "cues": cues, "passes": passes }), &[]);
    assert_holds(pipeline.plan([8, 8], "wait 1.5").unwrap(), &["passes: 0"]);
    assert_holds(pipeline.plan([8, 8], "play cue99\nwait 1.5").unwrap(), &["passes: 1"]);
}

#[test]
fn a_wrong_cue_is_an_error_at_its_line() {
    for (cue, cause) in [
        (r#""go": [{ "channel": "blak", "value": 1 }]"#, "did you mean `black`"),
        (r#""go": [{ "at": -1, "channel": "black", "value": 1 }]"#, "`at` is from 0"),
        (r#""go": [{ "channel": "black", "value": 1, "over": -2 }]"#, "`over` is from 0"),
        (r#""go": [{ "channel": "black", "value": [1, 2] }]"#, "`black` is one number"),
        (r#""go": [{ "channel": "black", "value": 1, "over": 1, "ease": "soft" }]"#, "ease `soft`"),
        (r#""go": [{ "channel": "black" }]"#, "`value`"),
        (r#""go": { "loop": 0, "steps": [] }"#, "`loop` is at least"),
        (r#""go": { "loop": 1, "steps": [{ "at": 2, "channel": "black", "value": 1 }] }"#, "after the end of its loop"),
        (r#""go": [{ "channel": "black", "value": 1, "rate": 2 }]"#, "would do nothing"),
        (r#""Black": []"#, "already a channel or cue"),
        (r#""a b": []"#, "a cue's name"),
    ] {
        let text = format!("{{ \"passes\": [], \"channels\": [{{ \"name\": \"black\" }}], \"cues\": {{\n{cue} }} }}");
        assert_holds(try_load(text, &[]).unwrap_err(), &["pipeline.json:2", cause]);
    }
    let host = dumping(&Gpu::first(), manual());
    for (line, cause) in
        [("play intra", "did you mean `intro`"), ("play intro at -1", "from 0"), ("send intro 1", "`play`")]
    {
        assert_holds(&host.ask(line)["error"], &[cause]);
    }
}
