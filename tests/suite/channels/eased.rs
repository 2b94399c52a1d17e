//! `over` and `ease`.

use super::{DAY, OUTPUT, dumping, float, table};
use crate::support::{
    assert_holds, assert_near,
    easing::{eased, names},
    host::{Gpu, on_each_backend},
};
use postfx::Motion;
use serde_json::json;

const SPEED: usize = 3;

#[test]
fn every_ease_follows_its_formula_on_the_cpu_and_the_gpu() {
    let names = names();
    on_each_backend(|gpu| {
        for (on_the_gpu, start) in [(false, 30.0 * DAY), (true, 1199.0)] {
            let mut host = dumping(gpu, table(names.len(), on_the_gpu));
            (0..)
                .zip(&names)
                .for_each(|(row, name)| _ = host.tell(&format!("send c{row} 3 over 2 ease {name} from -1")));
            for elapsed in [0.0, 0.01, 0.23, 0.5, 0.77, 0.99, 1.01, 1.3, 1.61, 1.9, 1.99, 2.0, 9.0] {
                let data = host.show(start + elapsed);
                for (index, name) in names.iter().enumerate() {
                    let (exact, reading) =
                        (|time: f64| 4.0 * eased(name, time / 2.0) - 1.0, host.get(&format!("c{index}")));
                    println!("{name} at {elapsed}");
                    assert_near(reading.output, exact(elapsed), if elapsed < 2.0 { 1e-6 } else { 0.0 });
                    assert_near(
                        float(&data, OUTPUT, index + 1),
                        exact(elapsed),
                        if elapsed < 2.0 { 1e-4 } else { 0.0 },
                    );
                    if elapsed % 2.0 != 0.0 && elapsed != 0.5 {
                        let slope = (exact(elapsed + 1e-6) - exact(elapsed - 1e-6)) / 2e-6;
                        assert_near(reading.speed, slope, 1e-4);
                        assert_near(float(&data, SPEED, index + 1), slope, 2e-3);
                    }
                }
            }
        }
    });
}

#[test]
fn it_starts_from_where_the_channel_is_and_can_be_its_own_motion() {
    let own = json!({ "name": "x", "over": 2, "ease": [0.3, -0.6, 0.7, 1.8], "markers": [{ "green": 1, "alpha": 2 }] });
    let curve = |share| eased("0.3,-0.6,0.7,1.8", share);
    let mut host = dumping(&Gpu::first(), json!({ "channels": [own], "markers_from": "particles" }));
    let mut check = |line: &str, time: f64, expected: f64| {
        host.tell(line);
        assert_near(float(&host.show(time), OUTPUT, 1), expected, 1e-4);
    };
    check("pixel particles 0 0 254 1 255 255", 0.0, 0.0);
    check("status", 0.5, curve(0.25));
    // The same again is no new input.
    check("send x 1", 1.0, curve(0.5));
    check("send x 5 ease in_quad", 1.5, curve(0.75));
    check("status", 2.5, curve(0.75) + (5.0 - curve(0.75)) * 0.25);
    check("send x 2 over 0", 2.6, 2.0);
    check("send x 0 linear 1", 3.0, 2.0);
    check("status", 3.5, 1.5);
}

#[test]
fn a_typed_motion_goes_on_after_a_save_at_any_moment() {
    let mut hosts = [(); 2].map(|()| dumping(&Gpu::first(), table(1, false)));
    let motion = Motion::over(4.0).ease("out_back".parse().unwrap()).from(1.0);
    hosts[0].renderer.controller().send_with("c0", 3.0, motion).unwrap();
    hosts[0].draw(0.0);
    for time in [1.0, 7.0] {
        hosts[0].draw(time);
        hosts[1].renderer.controller().restore_state(&hosts[0].renderer.controller().save_state()).unwrap();
        for later in [0.0, 1.5] {
            let shown = float(&hosts[1].show(100.0 * time + later), OUTPUT, 1);
            assert_near(shown, 1.0 + 2.0 * eased("out_back", (time + later) / 4.0), 1e-4);
        }
    }
}

#[test]
fn a_wrong_one_is_refused_with_its_cause() {
    let host = dumping(&Gpu::first(), table(1, false));
    for (motion, cause) in [
        ("over -1", "`over` is from 0"),
        ("over 1 ease out_cubik", "did you mean `out_cubic`"),
        ("over 1 ease 2 0 1 1", "each x from 0 to 1"),
        ("ease in_sine", "needs `over`"),
        ("linear 1 over 2", "leave out the operation `linear`"),
        ("over 1 over 2", "expected `send"),
    ] {
        assert_holds(&host.ask(&format!("send c0 1 {motion}"))["error"], &[cause]);
    }
    assert!(!host.get("c0").seen);
    host.tell("send c0 1 OVER 1 ease cubic-bezier(0.25, 0.1, 0.25, 1)");
    host.tell(r#"{"command":"send","channel":"c0","value":2,"over":1,"ease":[0,0,1,1]}"#);
    assert_eq!((host.get("c0").op, host.get("c0").target), (5, 2.0));
}
