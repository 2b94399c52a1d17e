//! Saves, loads and resizes lose nothing.

use crate::{
    graph::trail,
    support::{
        assert_holds, assert_near,
        host::{BACKENDS, Gpu, Host, RGBA, on_each_backend},
        load,
        picture::{self, flat},
        program::{Folder, Running, eventually},
    },
};
use image::{Rgba, RgbaImage};
use postfx::{Frame, Pipeline};
use serde_json::json;

const EFFECT: &str = "#include \"tone.wgsl\"\nfn pixel(uv: vec2f) -> vec4f { return vec4f(TONE / 255.0, 0, 0, 1); }";

fn watched() -> (Folder, Running) {
    let folder = Folder::new();
    let channels = json!([{ "name": "fade", "op": "linear", "rate": 0.001 }]);
    folder.write("p.json", json!({ "channels": channels, "passes": [{ "effect": "own" }] }));
    folder.write("effects/own.wgsl", EFFECT).write("effects/tone.wgsl", "const TONE = 10.0;");
    let mut running = folder.run_headless("p.json --scene card --size 8x8");
    running.tell("send fade 1 from 0.25");
    (folder, running)
}

fn await_red(folder: &Folder, running: &mut Running, red: u8) {
    eventually("the saved file to show", || (running.screenshot(folder)[(0, 0)][0] == red).then_some(()));
}

#[test]
fn an_edited_include_shows_and_the_fade_keeps_its_motion() {
    let (folder, mut running) = watched();
    folder.write("effects/tone.wgsl", "const TONE = 20.0;");
    await_red(&folder, &mut running, 20);
    let fade = running.tell("get fade");
    assert_eq!(fade["speed"], 0.001);
    assert_near(fade["output"].as_f64().unwrap(), 0.25 + 0.001 * fade["age"].as_f64().unwrap(), 1e-9);
}

#[test]
fn the_last_good_pipeline_runs_through_broken_saves() {
    let (folder, mut running) = watched();
    for (text, cause) in
        [("", "an effect needs"), (&EFFECT[..40], "own.wgsl:2:"), (&EFFECT.replace("TONE", "TOME"), "`TONE`?")]
    {
        folder.write("effects/own.wgsl", text);
        eventually("the error", || folder.read("log.txt").contains(cause).then_some(()));
        assert_eq!(running.screenshot(&folder)[(0, 0)][0], 10);
        assert_holds(&running.ask("reload")["error"], &[cause]);
    }
    folder.write("saving.tmp", EFFECT.replace("TONE", "3 * TONE"));
    std::fs::rename(folder.path("saving.tmp"), folder.path("effects/own.wgsl")).unwrap();
    await_red(&folder, &mut running, 30);
    assert_eq!(running.tell("get fade")["target"], 1.0);
}

#[test]
fn images_are_watched_and_so_is_a_file_that_is_not_there_yet() {
    let (folder, mut running) = watched();
    folder
        .write("p.json", json!({ "passes": [{ "effect": "copy", "inputs": { "source": { "image": "art/a.png" } } }] }));
    eventually("the error", || folder.read("log.txt").contains("a.png: no such file").then_some(()));
    std::fs::create_dir(folder.path("art")).unwrap();
    for red in [70, 80] {
        folder.save("art/a.png", &flat([2, 2], [red, 0, 0, 255]));
        await_red(&folder, &mut running, red);
    }
}

#[test]
fn channels_keep_their_motion_by_name_when_rows_move() {
    let with_channels = |names: &[&str]| {
        let channels: Vec<_> = names.iter().map(|name| json!({ "name": name, "initial": 1 })).collect();
        let effect =
            "fn pixel(uv: vec2f) -> vec4f { return vec4f(read_channel(CHANNEL_FADE), read_channel(1), 0, 1); }";
        load(json!({ "channels": channels, "passes": [{ "effect": "own" }] }), &[("own.wgsl", effect)])
    };
    on_each_backend(|gpu| {
        let mut host = Host::new(gpu, with_channels(&["fade", "gone"]), &flat([2, 2], [0; 4]));
        host.tell("send fade 1 accelerated 0.1 from 0");
        host.draw(0.0);
        host.switch_to(with_channels(&["new", "fade"]), 1.0);
        assert_eq!(host.show(2.0)[(0, 0)].0, [51, 255, 0, 255]);
    });
}

#[test]
fn two_hundred_reloads_and_resizes_leave_nothing_behind() {
    on_each_backend(|gpu| {
        let mut host = Host::new(gpu, Pipeline::load("demo").unwrap(), &picture::smooth([32, 32]));
        host.tell("send rotation 0.1 set");
        let settled = |host: &mut Host| {
            for _ in 0..20 {
                host.renderer.wait_for_compiles();
                host.draw(0.0);
            }
            (gpu.objects(), host.renderer.stats().texture_bytes)
        };
        let before = settled(&mut host);
        for round in 0..200 {
            host.tell("reload");
            host.set_picture(&picture::smooth([33 + round % 50, 20 + round % 7]));
            host.draw(0.0);
        }
        host.set_picture(&picture::smooth([32, 32]));
        assert_eq!(settled(&mut host), before);
    });
}

#[test]
fn a_checkerboard_of_single_pixels_comes_back_exact_from_the_first_frame() {
    let board = RgbaImage::from_fn(2561, 1439, |x, y| Rgba([((x + y) % 2 * 255) as u8; 4]));
    let same = "fn pixel(uv: vec2f) -> vec4f { return source(uv); }";
    on_each_backend(|gpu| {
        for effect in ["copy", "same"] {
            let pipeline = load(json!({ "passes": [{ "effect": effect }] }), &[("same.wgsl", same)]);
            picture::assert_alike(&Host::new(gpu, pipeline, &board).show(0.0), &board, 0);
        }
    });
}

#[test]
fn a_resize_clears_a_trail_which_then_carries_on_and_a_reload_keeps_it() {
    on_each_backend(|gpu| {
        let mut host = Host::new(gpu, trail(), &flat([4, 4], [255; 4]));
        host.tell("send keep 0 linear 0.1 from 1");
        host.draw(0.0);
        host.set_picture(&flat([6, 6], [100, 0, 0, 255]));
        assert_eq!(host.show(1.0)[(0, 0)].0, [100, 0, 0, 255]);
        host.set_picture(&flat([6, 6], [0, 0, 0, 255]));
        host.tell("reload");
        assert_eq!(host.show(2.0)[(0, 0)].0, [80, 0, 0, 255]);
    });
}

#[test]
fn a_fade_goes_on_across_a_lost_device() {
    let picture = picture::smooth([16, 8]);
    for &backend in BACKENDS {
        let mut host = Host::new(&Gpu::new(backend), Pipeline::load("demo").unwrap(), &picture);
        let controller = host.renderer.controller().clone();
        host.tell("send greyscale 1 linear 0.25");
        host.draw(0.0);
        host.gpu.device.destroy();
        let mut encoder = host.gpu.device.create_command_encoder(&Default::default());
        for time in [0.5, 1.0] {
            // Whether this fails is up to wgpu, but it must not panic.
            _ = host.renderer.draw(&mut encoder, &Frame::new(&host.main, &host.output, time));
        }
        drop(encoder);

        host.gpu = Gpu::new(backend);
        host.renderer.move_to(&host.gpu.device, &host.gpu.queue).unwrap();
        (host.main, host.output) = (host.gpu.upload(&picture), host.gpu.target([16, 8], RGBA));
        picture::assert_alike(&host.show(2.0), &picture::greyed(&picture, 0.5), 1);
        controller.reload().unwrap();
        picture::assert_alike(&host.show(3.0), &picture::greyed(&picture, 0.75), 1);
    }
}
