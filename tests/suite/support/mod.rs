//! What the tests share.

pub mod easing;
#[cfg(target_os = "linux")]
pub mod gl;
#[cfg(target_os = "linux")]
pub mod gl_state;
pub mod graphs;
pub mod host;
pub mod instance;
pub mod model;
pub mod picture;
pub mod program;
#[cfg(target_os = "linux")]
pub mod screen;
#[cfg(target_os = "linux")]
pub mod vulkan;

use postfx::{Error, Pipeline};
use std::{collections::HashMap, io, path::PathBuf};

pub const GREY_ON: &str =
    "/particle minecraft:entity_effect{color:[0.996078431372549, 0.9921568627450981, 1.0, 0.984313725490196],scale:1f}";
pub const GREY_OFF: &str =
    "/particle minecraft:entity_effect{color:[0.996078431372549, 0.9921568627450981, 0.0, 0.984313725490196],scale:1f}";
pub const TURN: &str = "/particle minecraft:entity_effect{color:[0.996078431372549, 0.9882352941176471, 0.25098039215686274, 0.984313725490196],scale:1f}";
pub const TURN_BACK: &str =
    "/particle minecraft:entity_effect{color:[0.996078431372549, 0.9882352941176471, 0.0, 0.984313725490196],scale:1f}";

pub const COLOUR_EFFECTS: [&str; 8] =
    ["greyscale", "invert", "sepia", "brightness", "contrast", "saturation", "posterize", "vignette"];

/// Loads `pipeline.json` with `files` beside it.
pub fn try_load(json: impl ToString, files: &[(&str, &str)]) -> Result<Pipeline, Error> {
    let mut files: HashMap<PathBuf, Vec<u8>> = files.iter().map(|&(name, text)| (name.into(), text.into())).collect();
    files.insert("pipeline.json".into(), json.to_string().into());
    Pipeline::load_with("pipeline.json", move |path| files.get(path).cloned().ok_or(io::ErrorKind::NotFound.into()))
}

#[track_caller]
pub fn load(json: impl ToString, files: &[(&str, &str)]) -> Pipeline {
    try_load(json, files).unwrap()
}

/// The first block of code in a page of the manual that comes after `marker`.
#[track_caller]
pub fn from_the_manual(page: &str, marker: &str) -> String {
    let text = std::fs::read_to_string(format!("{}/docs/{page}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let block = text.split_once(marker).expect(marker).1.split("```").nth(1).unwrap();
    block.split_once('\n').unwrap().1.into()
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, room: f64) {
    assert!((found - expected).abs() <= room, "found {found}, expected {expected} within {room}");
}

#[track_caller]
pub fn assert_holds(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "expected `{part}` in:\n{text}");
    }
}
