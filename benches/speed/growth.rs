//! How a frame's cost grows with the picture, the passes and the channels.

use crate::{CASES, effects::answer, median, postfx};
use serde_json::{Value, json};
use std::{fs, path::Path, time::Instant};

const ROUNDS: usize = 3;
/// Small enough for a thousand passes on a CPU.
const SMALL: &str = "--size 256x144";

/// The medians of the rounds, in milliseconds.
pub struct Cost {
    frame: f64,
    pub cpu: f64,
}

pub fn cost(folder: &Path, arguments: &str, script: &str, frames: usize) -> Cost {
    fs::write(folder.join("script.txt"), script).unwrap();
    let arguments = format!("bench {arguments} --script script.txt --scene card --backend vulkan --frames {frames}");
    let rounds = [(); ROUNDS].map(|()| answer(folder, &arguments));
    let middle = |name: &str| median(rounds.iter().map(|figures| figures[name].as_f64().unwrap()));
    Cost { frame: middle("median_frame_ms"), cpu: middle("median_cpu_ms") }
}

/// The whole life of a program that loads the last pipeline and script, and draws one tiny frame.
fn start_ms(folder: &Path) -> f64 {
    let arguments = "render grown.json --script script.txt --scene card --backend vulkan --size 8x8 --output tiny.png";
    median((0..ROUNDS).map(|_| {
        let start = Instant::now();
        assert!(postfx(folder, arguments).output().unwrap().status.success());
        start.elapsed().as_secs_f64() * 1e3
    }))
}

/// Each cell after a row's first also says as which power of the count its figure grew from the one before: 1 is linear.
fn print_row(name: &str, counts: &[usize], figures: impl Iterator<Item = f64>) {
    let points: Vec<_> = counts.iter().map(|&count| count as f64).zip(figures).collect();
    let cell = |[(few, less), (many, more)]: &[(f64, f64); 2]| {
        format!(" {} ({:.1}) |", digits(*more), (more / less).log(many / few))
    };
    println!("| {name} | {} |{}", digits(points[0].1), points.array_windows().map(cell).collect::<String>());
}

fn digits(figure: f64) -> String {
    format!("{figure:.*}", (2.0 - figure.log10().floor()).clamp(0.0, 3.0) as usize)
}

fn print_head(name: &str, columns: &[impl ToString]) {
    let columns: Vec<_> = columns.iter().map(ToString::to_string).collect();
    println!("\n| {name} | {} |\n|{}", columns.join(" | "), " --- |".repeat(1 + columns.len()));
}

fn save(folder: &Path, pipeline: Value) {
    fs::write(folder.join("grown.json"), pipeline.to_string()).unwrap();
}

pub fn print_tables(folder: &Path) {
    print_sizes(folder);
    print_passes(folder);
    print_channels(folder);
}

fn print_sizes(folder: &Path) {
    let sizes = [(1280, 720), (1920, 1080), (2560, 1440), (3840, 2160)];
    let names = sizes.map(|(width, height)| format!("{width}x{height}"));
    print_head("frame, ms", &names);
    for (case, pipeline, script) in [CASES[0], CASES[2], CASES[3]] {
        let frames = names.iter().map(|size| cost(folder, &format!("{pipeline} --size {size}"), script, 10).frame);
        print_row(case, &sizes.map(|(width, height)| width * height), frames);
    }
}

fn print_passes(folder: &Path) {
    let counts = [10, 100, 1000];
    print_head("passes", &counts);
    let kinds = [("fused", "brightness", "send on 1 set"), ("warps", "zoom", "send on 1 set"), ("off", "zoom", "")];
    for (kind, effect, script) in kinds {
        let costs = counts.map(|count| {
            let pass = json!({ "effect": effect, "params": { "amount": { "channel": "on", "range": [0, 0.001] } } });
            save(folder, json!({ "channels": [{ "name": "on" }], "passes": vec![pass; count] }));
            (cost(folder, &format!("grown.json {SMALL}"), script, 10), start_ms(folder))
        });
        print_row(&format!("{kind}: frame, ms"), &counts, costs.iter().map(|(cost, _)| cost.frame));
        print_row(&format!("{kind}: CPU, ms"), &counts, costs.iter().map(|(cost, _)| cost.cpu));
        print_row(&format!("{kind}: start, ms"), &counts, costs.iter().map(|&(_, start)| start));
    }
}

/// Every channel is on its way to a target. One pass reads the first.
fn print_channels(folder: &Path) {
    let counts = [2, 16, 128, 1024];
    print_head("channels", &counts);
    for (kind, has_markers) in [("by commands", false), ("by marker pixels too", true)] {
        let costs = counts.map(|count| {
            let channel = |index: usize| {
                let marker = has_markers.then(|| json!({ "green": index % 250, "alpha": 251 - index / 250 }));
                json!({ "name": format!("c{index}"), "op": "linear", "rate": 0.01, "markers": Vec::from_iter(marker) })
            };
            let pass = json!({ "effect": "greyscale", "params": { "amount": { "channel": "c0" } } });
            let mut pipeline = json!({ "channels": (0..count).map(channel).collect::<Value>(), "passes": [pass] });
            if has_markers {
                pipeline["markers_from"] = "main".into();
            }
            save(folder, pipeline);
            let script: String = (0..count).map(|index| format!("send c{index} 1\n")).collect();
            cost(folder, &format!("grown.json {SMALL}"), &script, 200)
        });
        print_row(&format!("{kind}: frame, ms"), &counts, costs.iter().map(|cost| cost.frame));
        print_row(&format!("{kind}: CPU, ms"), &counts, costs.iter().map(|cost| cost.cpu));
    }
}
