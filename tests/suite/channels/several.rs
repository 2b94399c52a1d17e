//! Channels of several numbers.

use super::{OUTPUT, float};
use crate::support::{
    assert_holds, assert_near,
    host::{Gpu, Host, on_each_backend},
    load,
    model::{self, Input},
    picture, try_load,
};
use postfx::Motion;
use serde_json::json;

fn dumping(gpu: &Gpu) -> Host {
    let channels =
        json!([{ "name": "first" }, { "name": "v", "initial": [1, 2, 3] }, { "name": "last", "initial": 7 }]);
    let pipeline =
        load(json!({ "channels": channels, "passes": [{ "effect": "dump" }] }), &[("dump.wgsl", super::DUMP)]);
    Host::new(gpu, pipeline, &picture::flat([5, 6], [0; 4]))
}

#[track_caller]
fn check(host: &mut Host, time: f64, expected: [f64; 3]) {
    let (data, told) = (host.show(time), host.tell("get v"));
    for (part, expected) in expected.into_iter().enumerate() {
        assert_near(float(&data, OUTPUT, part + 2), expected, 1e-4);
        assert_near(told["output"][part].as_f64().unwrap(), expected, 1e-9);
    }
    assert_eq!(float(&data, OUTPUT, 5), 7.0);
}

#[test]
fn it_moves_along_its_line_at_its_rate_and_arrives_at_once() {
    // The way is 5 long.
    let along = |way: f64| [1.0 + 0.6 * way, 2.0, 3.0 - 0.8 * way];
    on_each_backend(|gpu| {
        let mut host = dumping(gpu);
        for (start, op, max_speed) in [(0.0, 1, f64::INFINITY), (10.0, 3, f64::INFINITY), (20.0, 3, 1.5)] {
            let (mut line, input) =
                (model::Channel::default(), Input { target: 5.0, op, rate: 2.0, max_speed, from: None });
            line.send(0.0, input);
            host.tell(&(input.command("v").replacen(" 5 ", " [4, 2, -1] ", 1) + " from 1,2,3"));
            for time in [0.0, 0.4, 1.7, 2.45, 3.1, 4.0, 5.0] {
                check(&mut host, start + time, along(line.at(time).0));
            }
        }
    });
}

#[test]
fn a_turn_keeps_the_speed_along_the_new_line_and_outlasts_a_save() {
    let mut hosts = [(); 2].map(|()| dumping(&Gpu::first()));
    let send =
        |host: &Host, target: &[f64], motion| host.renderer.controller().send_vector("v", target, motion).unwrap();
    send(&hosts[0], &[100.0, 0.0, 0.0], Motion::LINEAR.rate(5.0).from(0.0));
    hosts[0].draw(0.0);
    send(&hosts[0], &[35.0, 40.0, 0.0], Motion::ACCELERATED.rate(2.0));
    check(&mut hosts[0], 1.0, [5.0, 0.0, 0.0]);
    let along = |time: f64| [5.0 + 0.6 * (3.0 * time + time * time), 0.8 * (3.0 * time + time * time), 0.0];
    // The same again is no new input.
    send(&hosts[0], &[35.0, 40.0, 0.0], Motion::ACCELERATED.rate(2.0));
    check(&mut hosts[0], 2.0, along(1.0));
    assert_eq!(hosts[0].get("v.y").age, 1.0);
    hosts[1].renderer.controller().restore_state(&hosts[0].renderer.controller().save_state()).unwrap();
    check(&mut hosts[1], 50.0, along(1.0));
    check(&mut hosts[1], 51.0, along(2.0));
}

#[test]
fn a_colour_is_bound_whole_and_can_be_written_in_hex() {
    let passes = json!([
        { "effect": "fade", "params": { "amount": 1, "color": { "channel": "tint" } } },
        { "effect": "fade", "params": { "amount": { "channel": "half" }, "color": "#0000ff" } },
    ]);
    let channels = json!([{ "name": "tint", "initial": "#336699" }, { "name": "half" }]);
    let pipeline = load(json!({ "channels": channels, "passes": passes }), &[]);
    assert!(pipeline.channels().eq(["tint", "half"]) && pipeline.check().warnings.is_empty());
    let mut host = Host::new(&Gpu::first(), pipeline, &picture::flat([2, 2], [9, 9, 9, 255]));
    for (line, expected) in [
        ("status", [51, 102, 153]),
        ("send tint #ff0000", [255, 0, 0]),
        ("send tint 0, 0.2 ,1", [0, 51, 255]),
        (r#"{"command":"send","channel":"tint","value":[0.8,0.4,0.2]}"#, [204, 102, 51]),
        ("send half 0.5", [102, 51, 153]),
    ] {
        host.tell(line);
        assert_eq!(host.show(0.0)[(0, 0)].0[..3], expected, "{line}");
    }
    assert_eq!(host.tell("list")["channels"]["tint"]["target"], json!([0.8, 0.4, 0.2]));
}

#[test]
fn a_manifests_default_can_be_a_colour() {
    let effect = r##"/* { "params": { "a": "#102030", "b": { "default": "#010203ff" } } } */
        fn pixel(uv: vec2f) -> vec4f { return vec4f(params.a, 0.0) + params.b; }"##;
    let pipeline = load(json!({ "passes": [{ "effect": "own" }] }), &[("own.wgsl", effect)]);
    assert_eq!(
        Host::new(&Gpu::first(), pipeline, &picture::flat([2, 2], [0; 4])).show(0.0)[(0, 0)].0,
        [17, 34, 51, 255]
    );
}

#[test]
fn what_does_not_fit_it_is_refused() {
    let host = dumping(&Gpu::first());
    for (line, cause) in [
        ("send v 1", "`v` has 3 numbers, and the value has 1"),
        ("send v 1,2,3 from 1,2", "`from` has 2"),
        ("send first 0,5", "must be a number such as 0.5"),
        ("send v.x 1", "moves as a whole"),
        ("send v 1,2,3 linear_wrap 1", "cannot wrap"),
        ("send v #12345", "#rrggbb"),
    ] {
        assert_holds(&host.ask(line)["error"], &[cause]);
    }
    assert_holds(host.renderer.controller().get("v").unwrap_err(), &["`v.x`"]);
    for (keys, cause) in [
        (r#""initial": [1, 2, 3, 4, 5]"#, "1 to 4 numbers"),
        (r#""initial": [1, 2], "markers": [{ "green": 1, "alpha": 1 }]"#, "cannot have `markers`"),
        (r#""initial": [1, 2], "op": "linear_wrap", "rate": 1"#, "cannot wrap"),
    ] {
        let error =
            try_load(format!("{{ \"passes\": [], \"channels\": [{{ \"name\": \"v\",\n{keys} }}] }}"), &[]).unwrap_err();
        assert_holds(error, &["pipeline.json:2", cause]);
    }
}
