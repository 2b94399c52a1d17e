//! `render` to an animated GIF.

use crate::support::{
    assert_holds,
    picture::{self, assert_alike},
    program::{Folder, tree},
};
use image::{Rgba, RgbaImage};
use serde_json::json;
use std::fs;

/// What a player shows, each picture with its hundredths of a second.
fn played(folder: &Folder, name: &str) -> Vec<(RgbaImage, u16)> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(fs::File::open(folder.path(name)).unwrap()).unwrap();
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    let mut screen = RgbaImage::new(decoder.width().into(), decoder.height().into());
    let show = |frame: gif::Frame| {
        assert_eq!(frame.dispose, gif::DisposalMethod::Keep);
        let part = RgbaImage::from_raw(frame.width.into(), frame.height.into(), frame.buffer.into()).unwrap();
        for (x, y, &pixel) in part.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0) {
            screen[(x + u32::from(frame.left), y + u32::from(frame.top))] = pixel;
        }
        (screen.clone(), frame.delay)
    };
    decoder.into_iter().map(Result::unwrap).map(show).collect()
}

/// Plays back what went in as raw frames.
fn through(frames: &[RgbaImage], alpha: &str, fps: f64) -> (Vec<(RgbaImage, u16)>, u64) {
    let (folder, (width, height)) = (Folder::new(), frames[0].dimensions());
    folder.write("p.json", json!({ "alpha": alpha, "passes": [] }));
    fs::write(folder.path("in.raw"), frames.iter().flat_map(|frame| frame.to_vec()).collect::<Vec<_>>()).unwrap();
    let mut command = folder.command(&format!("render p.json --fps {fps} --size {width}x{height} --input - -o a.GIF"));
    assert!(command.stdin(fs::File::open(folder.path("in.raw")).unwrap()).status().unwrap().success());
    (played(&folder, "a.GIF"), folder.path("a.GIF").metadata().unwrap().len())
}

#[test]
fn a_gif_shows_each_frame_at_its_time_at_any_rate() {
    let frames: Vec<_> = (0..60).map(|number| picture::flat([2, 2], [number, 0, 0, 255])).collect();
    for fps in [0.5, 24.0, 50.0, 60.0, 240.0] {
        let (shown, mut clock) = (through(&frames, "opaque", fps).0, 0.0);
        let room = if fps <= 50.0 { 0.005 } else { 0.02 } + 1e-9;
        for (picture, delay) in &shown {
            assert!((clock - f64::from(picture[(0, 0)][0]) / fps).abs() <= room && *delay >= 2, "{fps}: {clock}");
            clock += f64::from(*delay) / 100.0;
        }
        assert!((clock - 60.0 / fps).abs() <= 2.0 * room, "{fps}: {clock}");
        assert_eq!(shown.last().unwrap().0, frames[59]);
        assert!(shown.len() as f64 >= (60.0 * 50.0 / fps).min(60.0));
    }
}

#[test]
fn frames_that_are_alike_are_joined_as_far_as_a_delay_reaches() {
    let frames = [1, 1, 1, 1, 2].map(|seed| picture::noise([8, 8], seed));
    let (first, last) = (frames[0].clone(), frames[4].clone());
    assert_eq!(through(&frames, "opaque", 0.005).0, [(first.clone(), 60_000), (first, 20_000), (last, 20_000)]);
}

#[test]
fn the_palette_is_close_and_what_stands_still_neither_flickers_nor_takes_room() {
    let still = RgbaImage::from_fn(128, 96, |x, y| Rgba([2 * x as u8, 2 * y as u8, 90, 255]));
    let with_spot = |at: u32| {
        let is_spot = |x: u32, y: u32| x / 8 == at && y / 8 == 3;
        RgbaImage::from_fn(128, 96, |x, y| if is_spot(x, y) { Rgba([255, 0, 255, 255]) } else { still[(x, y)] })
    };
    let frames: Vec<_> = (0..8).map(with_spot).collect();
    let (shown, bytes) = through(&frames, "opaque", 10.0);
    assert_eq!(shown.len(), 8);
    for ((found, _), frame) in shown.iter().zip(&frames) {
        // 255 even squares over these reds and greens are 14 wide, which is a mean error of 3.5 in each.
        let error: u32 = found.iter().zip(frame.iter()).map(|(one, other)| u32::from(one.abs_diff(*other))).sum();
        assert!(f64::from(error) / (128.0 * 96.0 * 2.0) < 4.5, "{error}");
        assert!(picture::share_beyond(found, frame, 24) < 0.001);
        assert!(found.rows().skip(32).flatten().eq(shown[0].0.rows().skip(32).flatten()));
    }
    assert!(bytes < 128 * 96, "{bytes}");
}

#[test]
fn what_is_transparent_is_shown_over_black() {
    for (alpha, expected) in [("straight", [40, 20, 10, 255]), ("premultiplied", [80, 40, 20, 255])] {
        let shown = through(&[picture::flat([2, 2], [80, 40, 20, 128])], alpha, 10.0).0;
        assert_alike(&shown[0].0, &picture::flat([2, 2], expected), 0);
    }
}

#[test]
fn a_gif_follows_its_script_beside_a_trace() {
    let (folder, input) = (Folder::new(), picture::smooth([8, 8]));
    folder.save("in.png", &input).write("s.txt", "send greyscale 1 linear 1\nwait 1");
    folder.succeed("render --input in.png --script s.txt --fps 4 --trace t.txt -o out/100%%.gif");
    let shown = played(&folder, "out/100%.gif");
    assert_eq!((shown.len(), folder.read("t.txt").lines().count()), (5, 5));
    for ((found, delay), amount) in shown.iter().zip([0.0, 0.25, 0.5, 0.75, 1.0]) {
        assert_alike(found, &picture::greyed(&input, amount), 1);
        assert_eq!(*delay, 25);
    }
}

#[test]
fn a_gif_that_fails_or_is_interrupted_leaves_the_old_file() {
    let folder = Folder::new();
    let sized = |side: u32| {
        let targets = json!({ "t": { "width": side, "height": side } });
        json!({ "targets": targets, "passes": [{ "effect": "copy", "output": "t" }] })
    };
    folder.write("a.gif", "old").write("p.json", sized(2)).write("q.json", sized(3));
    folder.write("grow.txt", "wait 0.1\nload q.json").write("shot.txt", "wait 0.1\nscreenshot begun.png");
    let before = tree(&folder.path(""));
    for (arguments, cause) in [
        ("-o %04d.gif", "no frame number"),
        ("-o a.gif --fps 0.001", "raise --fps"),
        ("-o a.gif --trace a.gif", "writes that file too"),
        ("-o a.gif p.json --show t --script grow.txt", "changes its size"),
    ] {
        assert_holds(folder.fail(&format!("render --scene card --size 4x4 {arguments}")), &[cause]);
    }
    assert!(tree(&folder.path("")) == before);
    #[cfg(unix)]
    {
        let arguments = "render --scene card --size 4x4 --script shot.txt --frames 1000000 -o a.gif";
        let mut running = folder.start(&mut folder.command(arguments));
        crate::support::program::eventually("a few frames", || fs::remove_file(folder.path("begun.png")).ok());
        running.signal("INT");
        assert_eq!(running.exit_code(), Some(1));
        assert_eq!(folder.read("a.gif"), "old");
    }
}
