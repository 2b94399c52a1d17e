//! Lines in and replies out, through the library.

use crate::support::{
    GREY_OFF, GREY_ON, TURN, TURN_BACK, assert_holds, assert_near,
    host::{Gpu, Host},
    instance::{Instance, blank, checked, with_text},
    load, picture,
    program::{Client, Folder, finish},
};
use postfx::{Pipeline, c_api::*};
use serde_json::json;

fn demo() -> Host {
    Host::new(&Gpu::first(), Pipeline::load("demo").unwrap(), &picture::smooth([16, 16]))
}

#[test]
fn the_four_particle_lines_move_their_channels() {
    let host = demo();
    for (line, channel, op, target) in [
        (GREY_ON, "greyscale", 1, 1.0),
        (GREY_OFF, "greyscale", 1, 0.0),
        (TURN, "rotation", 4, 0.25),
        (TURN_BACK, "rotation", 4, 0.0),
    ] {
        host.tell(line);
        assert_eq!((host.get(channel).op, host.get(channel).target), (op, target));
    }
    let wrong_green = GREY_ON.replace("0.9921568627450981", "0.5");
    assert_holds(&host.ask(&wrong_green)["error"], &["no marker matches (254, 127, 255, 251)", "nearest"]);
}

#[test]
fn every_spelling_of_a_command_means_the_same() {
    let host = demo();
    for line in [
        "send greyscale 1",
        "  SEND 1 1.0 LINEAR 0.1\r",
        "\u{feff}send greyscale 1 1 0.1",
        "marker 254 253 255 251",
        r#"{"command":"send","channel":"greyscale","value":1}"#,
        r#"{"command":"Send","channel":1,"value":1,"op":"linear","rate":0.1}"#,
        r#"{"command":"marker","r":254,"g":253,"b":255,"a":251}"#,
        &GREY_ON[1..],
        "/particle minecraft:entity_effect{color:-67174913}",
        "particle entity_effect{color:-67174913} ~ ~1.5 ^-2 0 0 0 1 1 force @a[distance=..5, tag=x]",
        "/execute as @a at @s anchored eyes run particle entity_effect{color:-67174913} ^ ^ ^1 0 0 0 0 1 force @s",
    ] {
        host.tell("reset");
        host.tell(line);
        let reading = host.get("greyscale");
        assert_eq!((reading.seen, reading.op, reading.target, reading.speed), (true, 1, 1.0, 0.1), "{line}");
    }
}

#[test]
fn a_particle_for_another_player_is_skipped() {
    let host = demo();
    host.renderer.controller().set_player(Some("Me"));
    let particle = "particle entity_effect{color:-67174913} ~ ~ ~ 0 0 0 0 1 force";
    for (line, is_mine) in [
        (format!("{particle} Other"), false),
        (format!("execute as Other run {particle} @s"), false),
        (format!("execute as Other run {particle} @a"), true),
        (format!("{particle} me"), true),
    ] {
        host.tell("reset");
        assert_eq!(host.tell(&line)["skipped"] == true, !is_mine, "{line}");
        assert_eq!(host.get("greyscale").seen, is_mine, "{line}");
    }
}

#[test]
fn a_marker_under_set_counts_in_255ths_and_a_range_stretches_it() {
    let host = demo();
    host.tell("marker 254 251 64 251");
    assert_near(host.get("rotation").output * 360.0, 90.35, 0.005);
    let channels = json!([{ "name": "far", "marker_range": [10, -10], "markers": [{ "green": 1, "alpha": 2 }] }]);
    let pipeline = load(json!({ "marker_red": 7, "channels": channels, "passes": [] }), &[]);
    host.renderer.controller().load(pipeline).unwrap();
    assert_eq!(host.ask("marker 254 1 51 2")["ok"], false);
    host.tell("marker 7 1 51 2");
    assert_near(host.get("far").output, 6.0, 1e-12);
}

#[test]
fn get_and_list_give_every_field() {
    let mut host = demo();
    host.tell("send rotation 0.25 accelerated 0.5");
    host.draw(1201.0);
    host.draw(1201.5);
    let mut expected = json!({
        "seen": true, "op": 3, "target": 0.25, "start_time": 1.0, "acceleration": 0.5, "speed": 0.25, "output": 0.0625, "age": 0.5,
    });
    assert_eq!(host.tell("list")["channels"]["rotation"], expected);
    expected["ok"] = true.into();
    assert_eq!(host.tell("get 2"), expected);
}

#[test]
fn a_bad_line_says_why_and_changes_nothing() {
    let host = demo();
    let before = host.tell("list");
    for (line, cause) in [
        ("sned greyscale 1", "did you mean `send`?"),
        ("send grayscale 1", "did you mean `greyscale`?"),
        ("send 3 1", "no channel in row 3"),
        ("send greyscale", "expected `send CHANNEL VALUE"),
        ("send greyscale NaN", "finite"),
        ("send greyscale 1e39", "finite"),
        ("send greyscale 0,5", "a number such as 0.5"),
        ("send greyscale 1 liner", "did you mean `linear`?"),
        ("send greyscale 1 linear 0", "above 0"),
        ("send greyscale 1 accelerated 1 -1", "above 0"),
        ("send greyscale 1 from", "expected `send"),
        ("marker 254 253 256 251", "0 to 255"),
        ("particle flame", "`entity_effect`"),
        ("particle entity_effect{color:[1,1", "never closed"),
        ("particle entity_effect{scale:1f}", "no `color`"),
        ("pixel depth 0 0 1 1 1 1", "cannot draw pixels into `depth`"),
        ("mute rotat", "did you mean `rotate`?"),
        ("{\"command\":\"send\",\"channel\":1,\"value\":1,\"rat\":1}", "did you mean `rate`?"),
        ("{\"command\":", "not valid JSON"),
        ("screenshot out.png", "a host does not take"),
        ("load other.json", "a host does not take"),
        ("quit", "a host does not take"),
        (&"x".repeat(70_000), "limit of 64 KiB"),
    ] {
        let reply = host.ask(line);
        assert_eq!(reply["ok"], false, "{line}");
        assert_holds(reply["error"].as_str().unwrap(), &[cause]);
    }
    assert_eq!(host.tell("list"), before);
    assert_eq!(["", " \t", "# a note"].map(|line| host.renderer.controller().execute(line)), [None, None, None]);
}

#[test]
fn mangled_lines_each_get_one_line_back() {
    let (host, mut random) = (demo(), fastrand::Rng::with_seed(3));
    let samples =
        [GREY_ON, "send rotation 0.5 4 2 1 from 0", "pixel main 0 0 1 2 3 4", r#"{"command":"get","channel":1}"#];
    let marks: Vec<char> = "{}[]\"'\\,:@~^-.e9 é\u{0}😀".chars().collect();
    for _ in 0..5000 {
        let mut line: Vec<char> = samples[random.usize(..samples.len())].chars().collect();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..line.len());
            line.splice(at..at + random.usize(..2), random.bool().then(|| marks[random.usize(..marks.len())]));
        }
        let reply = host.ask(&line.iter().collect::<String>());
        assert_eq!(reply["ok"] == false, reply["error"].is_string());
    }
}

#[test]
fn a_command_before_the_first_frame_shows_in_it() {
    let mut host = demo();
    host.tell("send greyscale 1 set");
    assert_eq!(host.tell("get greyscale")["output"], 1.0);
    picture::assert_alike(&host.show(5.0), &picture::greyed(&picture::smooth([16, 16]), 1.0), 1);
}

#[test]
fn a_command_from_standard_input_shows_in_the_first_frame() {
    let (folder, input) = (Folder::new(), picture::smooth([16, 16]));
    folder.save("in.png", &input).write("lines.txt", "send greyscale 1 set\nget greyscale\n");
    let mut command = folder.command("render --input in.png --script - --frames 1 -o out.png");
    let done = finish(command.stdin(std::fs::File::open(folder.path("lines.txt")).unwrap()));
    assert_holds(done.output, &["\"output\":1.0"]);
    picture::assert_alike(&folder.picture("out.png"), &picture::greyed(&input, 1.0), 1);
}

#[test]
#[expect(unsafe_code)]
fn a_command_from_a_socket_shows_in_the_first_frame() {
    let instance = Instance::try_new("demo", PostfxOptions { backend: POSTFX_BACKEND_PIXELS, ..blank() }).unwrap();
    let (_, address) = with_text(|bound| unsafe { postfx_listen(instance.0, c"0".as_ptr(), std::ptr::null(), bound) });
    let mut client = Client::connect(&address.unwrap());
    client.tell("send greyscale 1 set");
    assert_eq!(client.tell("get greyscale")["output"], 1.0);
    let mut shown = picture::smooth([16, 16]);
    let pixels = shown.as_mut_ptr();
    let frame = PostfxPixelFrame { width: 16, height: 16, input: pixels, output: pixels, ..blank() };
    checked(unsafe { postfx_draw_pixels(instance.0, &frame) }).unwrap();
    picture::assert_alike(&shown, &picture::greyed(&picture::smooth([16, 16]), 1.0), 1);
}

#[test]
fn inputs_in_one_frame_apply_in_order() {
    let mut host = demo();
    host.tell("send greyscale 0.8 set");
    host.tell("send greyscale 0 linear 0.2");
    host.draw(0.0);
    picture::assert_alike(&host.show(1.0), &picture::greyed(&picture::smooth([16, 16]), 0.6), 1);
}

#[test]
fn a_muted_effect_stays_off_through_reset_and_reload_while_others_carry_on() {
    let (mut host, input) = (demo(), picture::smooth([16, 16]));
    host.tell("mute rotate");
    for line in ["list", "reset", "reload"] {
        host.tell(line);
        host.tell("send rotation 0.5 set");
        host.tell("send greyscale 1 set");
        picture::assert_alike(&host.show(0.0), &picture::greyed(&input, 1.0), 1);
    }
    host.tell("unmute rotate");
    picture::assert_alike(&host.show(0.0), &picture::greyed(&image::imageops::rotate180(&input), 1.0), 1);
}

#[test]
fn a_name_mutes_one_pass_and_an_effect_mutes_all_of_its_own() {
    let passes = json!([{ "effect": "invert", "name": "the first" }, { "effect": "invert" }, { "effect": "invert" }]);
    let input = picture::noise([8, 8], 1);
    let mut host = Host::new(&Gpu::first(), load(json!({ "passes": passes }), &[]), &input);
    for (line, is_inverted) in [("mute the first", false), ("unmute the first", true), ("mute invert", false)] {
        host.tell(line);
        picture::assert_alike(&host.show(0.0), &if is_inverted { picture::inverted(&input) } else { input.clone() }, 0);
    }
}
