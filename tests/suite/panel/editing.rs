//! Changing and saving a pipeline with the mouse and the keys.

use super::{CHANNELS, FIRST_NAME, FIRST_SWITCH, User};
use crate::support::{
    assert_holds, assert_near, picture,
    program::{Folder, eventually},
};
use serde_json::{Value, json};

const GROUND: [u8; 4] = [200, 100, 50, 255];
// Places in the panel.
const UNDO: [u32; 2] = [36, 89];
const SAVE: [u32; 2] = [164, 89];
const NEW: [u32; 2] = [294, 89];
const ADD_EFFECT: [u32; 2] = [282, 113];
const LATER: [u32; 2] = [293, 146];
const REMOVE: [u32; 2] = [319, 146];
const BIND: [u32; 2] = [311, 165];
const ROW_HEIGHT: u32 = 19;
/// From one pass with one parameter to the next.
const PASS_HEIGHT: u32 = 43;

/// Adds its amount to red, and then turns the components round, so that the order of passes shows.
const TURN: &str = r#"/* { "params": { "amount": { "default": 0, "range": [0, 0.2] } } } */
fn color(c: vec4f, uv: vec2f) -> vec4f { return vec4f(c.gb, c.r + params.amount, 1.0); }"#;

impl User {
    fn open(pipeline: impl ToString, width: u32) -> Self {
        let folder = Folder::new();
        folder.save("in.png", &picture::flat([width, 600], GROUND)).write("p.json", pipeline).write("turn.wgsl", TURN);
        Self { left: width, ..Self::start(folder, "p.json --input in.png") }
    }

    #[track_caller]
    fn await_colour(&mut self, [red, green, blue]: [u8; 3]) {
        eventually(&format!("the colour {red} {green} {blue}"), || {
            let shown = self.running.screenshot(&self.folder)[(0, 0)].0;
            shown.iter().zip([red, green, blue]).all(|(&a, b)| a.abs_diff(b) <= 1).then_some(())
        });
    }

    /// To the slider's right end.
    fn slide(&mut self, y: u32) {
        self.drag([self.left + 150, y], [self.left + 330, y]);
    }

    fn types(&mut self, text: &str) {
        self.screen.xdotool(["type", text]);
        self.let_frames_pass();
        self.does("key Return");
    }

    fn save(&mut self) -> String {
        let before = self.folder.read("p.json");
        self.click(SAVE);
        eventually("the save", || Some(self.folder.read("p.json")).filter(|text| *text != before))
    }

    fn saved_json(&mut self) -> Value {
        serde_json::from_str(&self.save()).unwrap()
    }

    fn paste_and_enter(&mut self) {
        ["key Return", "key ctrl+v", "key Return", "key Escape"].into_iter().for_each(|action| self.does(action));
    }
}

#[test]
fn save_asks_for_a_new_file_when_a_shader_is_open() {
    let folder = Folder::new();
    folder.save("in.png", &picture::flat([100, 600], GROUND)).write("turn.wgsl", TURN);
    let mut user = User { left: 100, ..User::start(folder, "turn.wgsl --input in.png") };
    user.await_colour([100, 50, 200]);
    user.slide(BIND[1]);
    user.await_colour([100, 50, 251]);
    user.folder.write("turn.wgsl", TURN.replace("c.gb", "c.bg"));
    user.await_colour([50, 100, 251]);
    user.click(SAVE);
    user.types("kept");
    let read = || serde_json::from_slice::<Value>(&std::fs::read(user.folder.path("kept.json")).ok()?).ok();
    let pass = json!({ "effect": "turn.wgsl", "name": "turn", "params": { "amount": 0.2 } });
    assert_eq!(eventually("the new file", read)["passes"], json!([pass]));
    assert_eq!(user.folder.read("turn.wgsl"), TURN.replace("c.gb", "c.bg"));
}

#[test]
fn a_slider_moves_one_pass_and_save_changes_only_that_number() {
    let typed = "{\r\n\t\"_note\" : 1.50,\r\n\t\"passes\": [\r\n\t\t{\"effect\":\"turn\"},\r\n\t\t{\"params\":{\"amount\":0e0},\"effect\":\"turn\"}]}";
    let mut user = User::open(typed, 100);
    user.await_colour([50, 200, 100]);
    user.slide(BIND[1] + PASS_HEIGHT);
    user.await_colour([50, 200, 151]);
    user.click(UNDO);
    user.await_colour([50, 200, 100]);
    user.does("key ctrl+y");
    user.await_colour([50, 200, 151]);
    user.running.tell("reset");
    user.await_colour([50, 200, 151]);
    assert_eq!(user.folder.read("p.json"), typed);
    user.click(FIRST_SWITCH);
    user.await_colour([100, 50, 251]);
    assert_eq!(user.save(), typed.replace("0e0", "0.2"));
}

#[test]
fn an_editors_changes_are_merged_and_never_overwritten() {
    let typed = |first: &str, amount: &str| {
        format!(r#"{{ "passes": [{first}{{ "effect": "turn", "params": {{ "amount": {amount} }} }}] }}"#)
    };
    let (mut user, invert) = (User::open(typed("", "0"), 100), r#"{"effect":"invert"}, "#);
    user.slide(BIND[1]);
    user.await_colour([100, 50, 251]);

    user.folder.write("p.json", "{ half typed");
    user.click(SAVE);
    assert_eq!(user.folder.read("p.json"), "{ half typed");
    user.folder.write("p.json", typed(invert, "0"));
    user.await_colour([155, 205, 106]);
    assert_eq!(user.save(), typed(invert, "0.2"));

    // Both change the same number.
    user.drag([user.left + 150, BIND[1] + PASS_HEIGHT], [user.left + 50, BIND[1] + PASS_HEIGHT]);
    user.await_colour([155, 205, 55]);
    user.folder.write("p.json", typed(invert, "0.4"));
    user.await_colour([155, 205, 157]);

    // Escape asks first, and a second one goes back. `quit` cannot ask.
    user.click(REMOVE);
    user.await_colour([100, 50, 255]);
    ["key Escape", "key Escape"].into_iter().for_each(|action| user.does(action));
    user.running.tell("quit");
    assert_eq!(user.running.exit_code(), Some(0));
    assert_eq!(user.folder.read("p.json"), typed(invert, "0.4"));
    assert_eq!(user.folder.read("p.unsaved-1.json"), typed("", "0.4"));
    assert_holds(user.folder.read("log.txt"), &["p.unsaved-1.json"]);
}

#[test]
fn effects_are_added_reordered_and_bound_in_a_new_file() {
    let mut user = User::open(json!({ "passes": [] }), 100);
    user.click(NEW);
    user.types("p");
    user.does("key BackSpace");
    user.types("boss");
    user.await_reply("status", "pipeline", json!("boss.json"));
    assert_eq!(user.folder.read("p.json"), r#"{"passes":[]}"#);

    user.click(ADD_EFFECT);
    // The user's own effect is first. It turns the sky's blue into green.
    let is_green = |pixel: &image::Rgba<u8>| pixel[1] > 200 && pixel[1] - 40 > pixel[2];
    eventually("a thumbnail", || user.screen.part([84, 64], (60, 15)).pixels().any(is_green).then_some(()));
    user.click_in_window([120, 100]);
    user.await_colour([100, 50, 200]);
    user.click(ADD_EFFECT);
    user.types("inver");
    user.await_colour([155, 205, 55]);
    user.slide(BIND[1]);
    user.await_colour([155, 205, 4]);
    user.click(LATER);
    user.await_colour([155, 205, 106]);
    user.drag([user.left + 70, FIRST_NAME[1] + PASS_HEIGHT], [user.left + 70, FIRST_NAME[1]]);
    user.await_colour([155, 205, 4]);

    user.click(BIND);
    eventually("the new channel", || (user.running.ask("get turn")["output"] == 0.2).then_some(()));
    user.click(CHANNELS);
    user.click(FIRST_NAME);
    user.click([90, 186]);
    user.does("key ctrl+a");
    user.types("rage");
    eventually("the new name", || (user.running.ask("send rage 0")["ok"] == true).then_some(()));
    user.await_colour([155, 205, 55]);
    // The dialog's first button saves.
    ["key Escape", "key Tab"].into_iter().for_each(|action| user.does(action));
    user.screen.xdotool(["key", "Return"]);
    assert_eq!(user.running.exit_code(), Some(0));
    let expected = r#"{
  "version": 1,
  "channels": [
    { "name": "rage", "initial": 0.2, "marker_range": [0, 0.2] }
  ],
  "passes": [
    { "effect": "turn", "params": { "amount": { "channel": "rage" } } },
    { "effect": "invert" }
  ]
}
"#;
    assert_eq!(user.folder.read("boss.json"), expected);
}

#[test]
fn the_timeline_scrubs_and_its_steps_are_dragged() {
    // The track is 424 points wide, for 5 seconds.
    let at = |seconds: f64, y: u32| [112 + (seconds * 84.8).round() as u32, y];
    let (ruler, starts, ends) = (462, 480, 494);
    let step = json!({ "at": 1, "channel": "dim", "value": 1, "over": 2, "ease": "in_quad" });
    let pass = json!({ "effect": "fade", "params": { "amount": { "channel": "dim" } } });
    let mut user =
        User::open(json!({ "channels": [{ "name": "dim" }], "cues": { "intro": [step] }, "passes": [pass] }), 560);
    user.click_in_window(at(2.0, ruler));
    user.await_colour([150, 75, 38]);
    user.click_in_window(at(0.5, ruler));
    user.await_colour([200, 100, 50]);
    user.click_in_window(at(2.0, ruler));

    user.drag(at(1.0, starts), at(0.5, starts));
    user.await_colour([88, 44, 22]);
    user.drag(at(2.5, ends), at(3.5, ends));
    user.await_colour([150, 75, 38]);
    assert_near(user.running.tell("get dim")["output"].as_f64().unwrap(), 0.25, 1e-9);

    user.click_in_window(at(4.0, ruler));
    user.click_in_window([45, 439]);
    user.click_in_window([30, 466]);
    let moved = json!({ "at": 0.5, "channel": "dim", "value": 1, "over": 3, "ease": "in_quad" });
    assert_eq!(
        user.saved_json()["cues"]["intro"],
        json!([moved, { "at": 4, "channel": "dim", "value": 0, "over": 1 }])
    );
    user.click_in_window([28, 415]);
    user.await_reply("status", "paused", json!(false));
}

#[test]
fn twenty_channels_fit_and_each_is_copied_in_three_ways() {
    let mut channels: Vec<_> = (0..20).map(|index| json!({ "name": format!("C{index}") })).collect();
    channels[1]["initial"] = json!("#000000");
    let mut user = User::open(json!({ "channels": channels, "passes": [] }), 100);
    user.slide(FIRST_NAME[1] + 19 * ROW_HEIGHT);
    user.await_reply("get C19", "target", json!(1.0));

    // The picker's top right corner is a full red.
    user.click([130, FIRST_NAME[1] + ROW_HEIGHT]);
    user.drag([200, 300], [439, 150]);
    user.await_reply("get C1", "target", json!([1.0, 0.0, 0.0]));
    user.does("key Escape");

    user.click(FIRST_NAME);
    for x in [78, 133, 197] {
        user.slide(FIRST_NAME[1]);
        user.click([x, 246]);
        user.running.tell("send C0 0");
        user.paste_and_enter();
        user.await_reply("get C0", "target", json!(1.0));
        user.running.tell("send C0 0");
    }
}

#[test]
fn the_preview_of_an_exported_pack_has_sliders() {
    let pass = json!({ "effect": "invert", "params": { "amount": { "channel": "Flip" } } });
    let mut user = User::open(json!({ "channels": [{ "name": "Flip" }], "passes": [pass] }), 100);
    user.folder.succeed("export p.json --game-version 1.21.6 --namespace map --output out --zip");
    user.running.tell("load out/resourcepack.zip");
    user.let_frames_pass();
    // A pack says what it runs, and has no row for Undo and Save.
    user.slide(FIRST_NAME[1] - 5);
    user.await_colour([55, 155, 205]);
}
