//! The library of effects: what holding all of it costs, and how it compares with a shader written by hand.

use crate::{ROUNDS, bench_ms, median, postfx, write_pipeline, yardstick::Yardstick};
use serde_json::{Value, json};
use std::{fs, path::Path};

/// The JSON that a call prints.
pub fn answer(folder: &Path, arguments: &str) -> Value {
    let done = postfx(folder, arguments).output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    serde_json::from_slice(&done.stdout).unwrap()
}

pub fn listed(folder: &Path) -> Vec<Value> {
    serde_json::from_value(answer(folder, "effects --json")).unwrap()
}

pub fn names(folder: &Path) -> Vec<String> {
    listed(folder).iter().map(|effect| effect["name"].as_str().unwrap().into()).collect()
}

/// Writes a pipeline in which each effect is on a channel of its own name.
pub fn write_steered(folder: &Path, file: &str, names: &[String]) {
    let pass = |name: &String| {
        let switch = if name == "rotate" { "turns" } else { "amount" };
        json!({ "effect": name, "params": { switch: { "channel": name } } })
    };
    let channels: Value = names.iter().map(|name| json!({ "name": name })).collect();
    let pipeline = json!({ "channels": channels, "passes": names.iter().map(pass).collect::<Value>() });
    fs::write(folder.join(file), pipeline.to_string()).unwrap();
}

pub fn print_table(folder: &Path, yardstick: &Yardstick) {
    let names = names(folder);
    write_steered(folder, "all.json", &names);
    write_steered(folder, "one.json", &["greyscale".into()]);
    write_steered(folder, "two.json", &["greyscale".into(), "zoom".into()]);
    fs::write(folder.join("by_hand.wgsl"), include_str!("warps_by_hand.wgsl")).unwrap();
    write_pipeline(folder, "by_hand", &["by_hand"]);

    println!("\n| case | Vulkan | OpenGL |\n| --- | --- | --- |");
    for (case, file, script, against) in [
        (&*format!("all {} effects listed and off, in passes", names.len()), "all", "", None),
        ("all listed and one on, against that one alone", "all", "send greyscale 1", Some("one")),
        ("all listed and two on, against those two alone", "all", "send greyscale 1\nsend zoom 0.5", Some("two")),
        ("four warps and a vignette, against one shader by hand", "warps", "", Some("by_hand")),
    ] {
        fs::write(folder.join("script.txt"), script).unwrap();
        let [vulkan, gl] = ["vulkan", "gl"].map(|backend| {
            let ms = |file| bench_ms(folder, &format!("{file}.json --backend {backend}"));
            median((0..ROUNDS).map(|_| ms(file) / against.map_or_else(|| yardstick.frame_ms(), ms)))
        });
        println!("| {case} | {vulkan:.2} | {gl:.2} |");
    }
}
