//! The panel and the scene's camera, worked with the mouse and the keys, and what is left of them after a loss.

mod editing;

use crate::{
    scene::staged,
    support::{
        assert_near, picture,
        program::{Folder, Running, eventually, finish},
        screen::Screen,
    },
};
use image::{RgbaImage, imageops};
use serde_json::{Value, json};
use std::process::Command;

/// The picture fills all that the panel leaves of the window.
const SIZE: [u32; 2] = [200, 560];
// Places in the panel, from its top left corner, with one channel.
const PAUSE: [u32; 2] = [36, 41];
const STEP: [u32; 2] = [100, 41];
const RESET: [u32; 2] = [164, 41];
const VIEW: [u32; 2] = [120, 65];
const THIRD_VIEW: [u32; 2] = [100, 164];
const WIPE: [u32; 2] = [210, 65];
const PASSES: [u32; 2] = [108, 113];
const FRAME: [u32; 2] = [165, 113];
const CHANNELS: [u32; 2] = [43, 113];
const FIRST_NAME: [u32; 2] = [45, 146];
const SLIDER_END: [u32; 2] = [276, 146];
const FIRE: [u32; 2] = [312, 146];
const OPERATION: [u32; 2] = [70, 165];
const FIRST_OPERATION: [u32; 2] = [50, 191];
const COPY_PARTICLE: [u32; 2] = [197, 246];
const COSTS: [u32; 2] = [270, 156];
const FIRST_SWITCH: [u32; 2] = [16, 146];

struct User {
    running: Running,
    screen: Screen,
    folder: Folder,
    /// Where the panel begins.
    left: u32,
}

impl User {
    /// Libraries in the folder's `lib` come before the system's.
    fn start(folder: Folder, arguments: &str) -> Self {
        let (screen, mut command) = (Screen::new(), folder.command(&format!("run {arguments}")));
        let running = folder.start(command.env("DISPLAY", &screen.display).env("LD_LIBRARY_PATH", folder.path("lib")));
        let mut user = Self { running, screen, folder, left: SIZE[0] };
        user.let_frames_pass();
        user.screen.act("windowfocus --sync");
        user
    }

    fn let_frames_pass(&mut self) {
        (0..3).for_each(|_| drop(self.running.tell("screenshot shot.png")));
    }

    fn does(&mut self, action: &str) {
        self.screen.xdotool(action.split(' '));
        self.let_frames_pass();
    }

    fn drag(&mut self, [x, y]: [u32; 2], to: [u32; 2]) {
        [&format!("mousemove {x} {y}"), "mousedown 1", &format!("mousemove {} {}", to[0], to[1]), "mouseup 1"]
            .into_iter()
            .for_each(|action| self.does(action));
    }

    fn click(&mut self, [x, y]: [u32; 2]) {
        self.click_in_window([self.left + x, y]);
    }

    fn click_in_window(&mut self, [x, y]: [u32; 2]) {
        self.does(&format!("mousemove {x} {y}"));
        self.does("click 1");
    }

    #[track_caller]
    fn await_reply(&mut self, line: &str, key: &str, expected: Value) {
        eventually(&format!("{key} to be {expected}"), || (self.running.tell(line)[key] == expected).then_some(()));
    }

    #[track_caller]
    fn await_picture(&self, what: &str, expected: &RgbaImage) {
        self.screen.await_picture(what, [0, 0], expected);
    }
}

fn with_one_channel(arguments: &str) -> (User, RgbaImage) {
    let (folder, input) = (Folder::new(), picture::smooth(SIZE));
    let marker = json!({ "green": 253, "alpha": 251, "op": "linear", "rate": 0.5 });
    let channel = json!({ "name": "grey", "op": "linear", "rate": 0.5, "markers": [marker] });
    let pass = json!({ "effect": "greyscale", "params": { "amount": { "channel": "grey" } } });
    let targets = json!({ "spare": { "clear": [0, 1, 0, 1] } });
    folder
        .save("in.png", &input)
        .write("p.json", json!({ "channels": [channel], "targets": targets, "passes": [pass] }));
    let user = User::start(folder, &format!("p.json --input in.png {arguments}"));
    user.await_picture("the input", &input);
    (user, input)
}

#[test]
fn fire_runs_a_channel_that_starts_where_it_rests_to_its_far_end() {
    let (folder, input) = (Folder::new(), picture::smooth(SIZE));
    let pass =
        json!({ "effect": "sepia", "params": { "amount": { "channel": "ring", "domain": [0, 12], "range": [0, 1] } } });
    let channel = json!({ "name": "ring", "op": "linear", "rate": 6, "from": 0 });
    folder.save("in.png", &input).write("p.json", json!({ "channels": [channel], "passes": [pass] }));
    let mut user = User::start(folder, "p.json --input in.png");
    user.await_picture("the input", &input);
    user.click(FIRE);
    user.await_reply("get ring", "target", json!(12.0));
}

#[test]
fn the_controls_send_commands() {
    let (mut user, input) = with_one_channel("");
    user.click(PAUSE);
    user.await_reply("status", "paused", json!(true));
    user.drag([SIZE[0] + 150, SLIDER_END[1]], [SIZE[0] + SLIDER_END[0] + 20, SLIDER_END[1]]);
    user.await_reply("get grey", "target", json!(1.0));
    assert_eq!(user.running.tell("get grey")["output"], 0.0, "the clock stands");

    let frames = user.running.tell("status")["frames"].as_u64().unwrap();
    user.click(STEP);
    user.await_reply("status", "frames", json!(frames + 1));
    assert_near(user.running.tell("get grey")["output"].as_f64().unwrap(), 0.5 / 60.0, 1e-9);

    user.click(FIRST_NAME);
    user.click(COPY_PARTICLE);
    user.click(RESET);
    user.await_reply("get grey", "target", json!(0.0));
    user.click(PASSES);
    user.click(FIRST_SWITCH);
    user.await_reply("status", "muted", json!(["greyscale"]));
    user.running.tell("unmute greyscale");

    user.click(CHANNELS);
    user.click(OPERATION);
    user.click(FIRST_OPERATION);
    user.does("key ctrl+s");
    eventually("the operation to go", || (user.folder.read("p.json").matches("linear").count() == 1).then_some(()));
    user.running.tell("reload");
    user.drag([SIZE[0] + 150, SLIDER_END[1]], [SIZE[0] + SLIDER_END[0] + 20, SLIDER_END[1]]);
    user.await_picture("grey at once, under `set`", &picture::greyed(&input, 1.0));

    user.running.tell("reset");
    ["key Return", "key ctrl+v", "key Return"].into_iter().for_each(|action| user.does(action));
    user.await_reply("get grey", "target", json!(1.0));
    assert_eq!(user.running.tell("get grey")["op"], 1, "the pasted particle's own operation");

    // The first leaves the command line, and only the second ends the program.
    ["key Escape", "key space"].into_iter().for_each(|action| user.does(action));
    user.await_reply("status", "paused", json!(false));
    user.screen.xdotool(["key", "Escape"]);
    assert_eq!(user.running.exit_code(), Some(0));
    let is_expected = |line: &&str| line.contains("XDG") || line.contains("reloaded");
    assert_eq!(user.folder.read("log.txt").lines().find(|line| !is_expected(line)), None);
}

#[test]
fn the_wipe_the_view_and_the_key_that_hides_the_panel() {
    let (mut user, input) = with_one_channel("--backend gl");
    let grey = picture::greyed(&input, 1.0);
    user.running.tell("send grey 1 set");
    user.click(FRAME);
    let costs = || user.screen.part([SIZE[0] + COSTS[0], COSTS[1]], (50, 60));
    eventually("a time beside the passes", || costs().pixels().any(|pixel| pixel[0] > 160).then_some(()));
    user.click(WIPE);
    user.drag([100, 100], [150, 100]);
    let strip = |of: &RgbaImage, x, width| imageops::crop_imm(of, x, 0, width, 100).to_image();
    user.await_picture("before", &strip(&input, 0, 145));
    user.screen.await_picture("after", [155, 0], &strip(&grey, 155, 45));
    user.click(WIPE);

    user.click(VIEW);
    user.click(THIRD_VIEW);
    user.await_picture("the target", &picture::flat(SIZE, [0, 255, 0, 255]));
    picture::assert_alike(&user.running.screenshot(&user.folder), &grey, 1);

    user.does("key F1");
    let mut centred = picture::flat([SIZE[0] + 340, SIZE[1]], [0, 0, 0, 255]);
    imageops::replace(&mut centred, &picture::flat(SIZE, [0, 255, 0, 255]), 170, 0);
    user.await_picture("no panel", &centred);
}

#[test]
fn dropped_files_open_and_errors_show_over_the_last_good_picture() {
    let (mut user, _) = with_one_channel("");
    let photo = picture::flat(SIZE, [200, 100, 50, 255]);
    let effect = "fn color(c: vec4f, uv: vec2f) -> vec4f { return c.bgra; }";
    user.folder
        .save("photo.png", &photo)
        .write("swap.wgsl", effect)
        .write("q.json", json!({ "passes": [{ "effect": "swap" }] }));
    user.screen.drop_file(&user.folder.path("photo.png"));
    user.await_picture("the dropped picture", &photo);
    user.screen.drop_file(&user.folder.path("q.json"));
    let swapped = picture::flat(SIZE, [50, 100, 200, 255]);
    user.await_picture("the dropped pipeline", &swapped);

    user.folder.write("swap.wgsl", effect.replace("bgra", "nothing"));
    eventually("red text", || user.screen.part([0, 0], (200, 200)).pixels().any(|pixel| pixel[0] > 200).then_some(()));
    user.screen.await_picture("the last good picture", [0, 400], &picture::flat([200, 100], swapped[(0, 0)].0));
    user.folder.write("swap.wgsl", effect);
    user.await_picture("the mended pipeline", &swapped);

    user.folder.write("pack/pack.mcmeta", json!({ "pack": { "pack_format": 15, "description": "" } }));
    let pass = |from, to| json!({ "name": "blit", "intarget": from, "outtarget": to });
    let passes = [pass("minecraft:main", "swap"), pass("swap", "minecraft:main")];
    user.folder
        .write("pack/assets/minecraft/shaders/post/invert.json", json!({ "targets": ["swap"], "passes": passes }));
    user.screen.drop_file(&user.folder.path("pack"));
    user.await_picture("the dropped pack", &photo);
    assert!(user.running.tell("status")["using"].as_str().unwrap().contains("invert"));
}

#[test]
fn a_flat_face_is_lit_alike_in_the_window_and_the_camera_can_be_steered() {
    // The face's normal is (0, 0.6, 0.8), and the light comes from above.
    let corners = [[-2.0, -0.8, 0.6], [2.0, -0.8, 0.6], [0.0, 2.4, -1.8]];
    let scene = json!({ "lights": [{ "direction": [0, -1, 0] }], "meshes": { "m": { "positions": corners } }, "objects": [{ "mesh": "m" }] });
    for backend in ["vulkan", "gl"] {
        let folder = Folder::new();
        folder.write("scene.json", staged(scene.clone()));
        let mut user = User::start(
            folder,
            &format!("--scene scene.json --size 80x80 --shading flat --no-panel --backend {backend}"),
        );
        let home = user.running.screenshot(&user.folder);
        assert_eq!([home[(40, 28)].0, home[(40, 52)].0], [[153, 153, 153, 255], [0, 0, 0, 255]]);
        user.await_picture("the scene", &home);
        for actions in [&["mousedown 1", "mousemove 70 20", "mouseup 1"][..], &["click 4"], &["keydown a", "keyup a"]] {
            ["mousemove 10 10"].iter().chain(actions).for_each(|action| user.does(action));
            eventually("a move", || (user.running.screenshot(&user.folder) != home).then_some(()));
            user.does("key Home");
            user.await_picture("the scene's own camera", &home);
        }
    }
}

/// Values of `VkResult`.
const OUT_OF_MEMORY: i32 = -2;
const CANNOT_START: i32 = -3;
const DEVICE_LOST: i32 = -4;
const SURFACE_LOST: i32 = -1_000_000_000;
const OUT_OF_DATE: i32 = -1_000_001_004;

/// A Vulkan function, how many calls of it pass in a frame, and what the next one gives.
type Fault = (&'static str, u32, i32);

/// After each group of faults, the window shows the scene, the pipeline's new picture and the panel as it was left.
/// Gives the number of devices that took over.
fn survive(groups: &[&[Fault]]) -> usize {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("lib")).unwrap();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/support/failing_vulkan.c");
    let flags = "-std=c99 -pedantic -Wall -Wextra -Werror -shared -fPIC -pthread -ldl -o libvulkan.so.1";
    let built = finish(Command::new("cc").arg(source).args(flags.split(' ')).current_dir(folder.path("lib")));
    assert_eq!(built.code, 0, "{}", built.errors);

    let material = json!({ "shading": "unlit", "color": [0.8, 0.4, 0.2] });
    let wall = json!({ "mesh": "quad", "material": "m", "scale": 50 });
    folder.write("scene.json", staged(json!({ "materials": { "m": material }, "objects": [wall] })));
    let channels = ["grey", "flip", "fade"].map(|name| json!({ "name": name }));
    let passes = [("greyscale", "grey"), ("invert", "flip")]
        .map(|(effect, channel)| json!({ "effect": effect, "params": { "amount": { "channel": channel } } }));
    folder.write("p.json", json!({ "channels": channels, "passes": passes }));
    let mut user =
        User::start(folder, &format!("p.json --scene scene.json --size {}x{} --backend vulkan", SIZE[0], SIZE[1]));
    let scene = picture::flat([80, 80], [204, 102, 51, 255]);
    let greyed = picture::greyed(&scene, 0.4);
    user.running.tell("send grey 0.4");
    user.running.tell("send fade 1 linear 0.001 from 0.25");
    user.click(WIPE);
    user.does("mousemove 10 300");
    user.screen.await_picture("after", [120, 0], &greyed);

    // Once the box's tick has faded in.
    let controls = |user: &User| user.screen.part([SIZE[0], PAUSE[1] - 10], (320, 45));
    let as_left = eventually("the panel at rest", || {
        let first = controls(&user);
        (0..10).for_each(|_| user.let_frames_pass());
        Some(controls(&user)).filter(|later| *later == first)
    });
    assert!(as_left.pixels().any(|pixel| pixel[0] > 160), "there is text");

    let (mut flip, mut age) = (0, 0.0);
    for group in groups {
        group
            .iter()
            .for_each(|(function, calls, result)| _ = user.folder.write(function, format!("{calls} {result}\n")));
        eventually(&format!("{group:?}"), || {
            assert_eq!(user.running.child.0.try_wait().unwrap(), None, "{group:?}\n{}", user.folder.read("log.txt"));
            group.iter().all(|(function, ..)| !user.folder.path(function).exists()).then_some(())
        });
        flip = 1 - flip;
        user.running.tell(&format!("send flip {flip}"));
        let expected = if flip == 1 { picture::inverted(&greyed) } else { greyed.clone() };
        user.screen.await_picture(&format!("a new picture after {group:?}"), [120, 0], &expected);
        user.await_picture("the scene, left of the wipe", &scene);
        user.screen.await_picture("the panel", [SIZE[0], PAUSE[1] - 10], &as_left);
        let screenshot = user.running.screenshot(&user.folder);
        picture::assert_alike(&screenshot, &picture::flat(SIZE, expected[(0, 0)].0), 1);

        let fade = user.running.tell("get fade");
        assert!(std::mem::replace(&mut age, fade["age"].as_f64().unwrap()) < age, "the fade goes on");
        assert_near(fade["output"].as_f64().unwrap(), 0.25 + 0.001 * age, 1e-9);
    }
    user.running.tell("quit");
    let (code, log) = (user.running.exit_code(), user.folder.read("log.txt"));
    assert!(code == Some(0) && !log.contains("panicked"), "{log}");
    log.matches("goes on with a new one").count()
}

#[test]
fn the_window_goes_on_wherever_in_a_frame_the_device_is_lost() {
    let groups: [&[Fault]; 10] = [
        // The scene's, the pipeline's, and the window's own, with its texture taken but not yet presented.
        &[("vkQueueSubmit", 0, DEVICE_LOST)],
        &[("vkQueueSubmit", 1, DEVICE_LOST)],
        &[("vkQueueSubmit", 2, DEVICE_LOST)],
        // In a frame that the panel times, the window's comes one later.
        &[("vkQueueSubmit", 3, DEVICE_LOST)],
        &[("vkWaitSemaphores", 0, DEVICE_LOST)],
        &[("vkAcquireNextImageKHR", 0, DEVICE_LOST)],
        &[("vkQueuePresentKHR", 0, DEVICE_LOST)],
        &[("vkCreateImageView", 0, OUT_OF_MEMORY)],
        &[("vkCreateDevice", 0, CANNOT_START), ("vkWaitSemaphores", 0, DEVICE_LOST)],
        &[("vkCreateSwapchainKHR", 0, DEVICE_LOST), ("vkQueuePresentKHR", 0, OUT_OF_DATE)],
    ];
    assert_eq!(survive(&groups), groups.len());
}

#[test]
fn the_window_goes_on_with_the_same_device_after_its_surface_is_lost_or_out_of_date() {
    let devices = survive(&[
        &[("vkAcquireNextImageKHR", 0, SURFACE_LOST)],
        &[("vkQueuePresentKHR", 0, SURFACE_LOST)],
        &[("vkAcquireNextImageKHR", 0, OUT_OF_DATE)],
        &[("vkCreateSwapchainKHR", 0, SURFACE_LOST), ("vkQueuePresentKHR", 0, OUT_OF_DATE)],
        &[("vkGetPhysicalDeviceSurfaceCapabilitiesKHR", 0, SURFACE_LOST), ("vkQueuePresentKHR", 0, OUT_OF_DATE)],
    ]);
    assert_eq!(devices, 0);
}
