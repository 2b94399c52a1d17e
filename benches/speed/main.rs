//! Prints the tables of `docs/speed.md`: `cargo bench --bench speed [-- [--TABLE]... [PICTURE]]`.
//! With `--gallery` it writes `docs/gallery.md` instead. `--gallery-pictures` does so too, but keeps the page's costs.

mod cpu;
mod effects;
mod first_use;
mod gallery;
#[path = "../../tests/suite/support/gl.rs"]
mod gl;
mod growth;
#[path = "../../tests/suite/support/host.rs"]
#[expect(dead_code)]
mod host;
mod hosted;
mod hosted_vulkan;
#[path = "../../tests/suite/support/instance.rs"]
#[expect(dead_code)]
mod instance;
mod start;
#[path = "../../tests/suite/support/vulkan.rs"]
#[expect(dead_code)]
mod vulkan;
mod workbench;
mod yardstick;

use image::RgbaImage;
use serde_json::{Value, json};
use std::{
    cell::LazyCell,
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpStream,
    path::Path,
    process::{Command, Stdio},
    time::Instant,
};
use yardstick::Yardstick;

const TABLES: [&str; 11] = [
    "--cases",
    "--socket",
    "--growth",
    "--cpu",
    "--workbench",
    "--effects",
    "--first-use",
    "--hosted",
    "--vulkan",
    "--start",
    "--soak",
];
const ROUNDS: usize = 5;
const FRAMES: usize = 40;
const COLOUR_EFFECTS: [&str; 8] =
    ["greyscale", "invert", "sepia", "brightness", "contrast", "saturation", "posterize", "vignette"];
const WARPS: [&str; 5] = ["shake", "zoom", "wobble", "lens_distortion", "vignette"];
/// Each with its arguments and its script.
const CASES: [(&str, &str, &str); 15] = [
    ("demo at rest", "demo", ""),
    ("demo, grey only", "demo", "send greyscale 1 set"),
    ("demo, turned and grey", "demo", "send greyscale 1 set\nsend rotation 0.125 set"),
    ("eight colour effects", "colours.json", ""),
    ("the same with `--plain`", "colours.json --plain", ""),
    ("blur, radius 12", "blur.json", "send radius 12"),
    ("blur, radius 200", "blur.json", "send radius 200"),
    ("bloom", "bloom.json", ""),
    ("four warps and a vignette", "warps.json", ""),
    ("letterbox, in place", "letterbox.json --in-place", ""),
    ("fade, in place", "fade.json --in-place", ""),
    ("vignette, in place", "vignette.json --in-place", ""),
    ("flash, in place", "flash.json --in-place", ""),
    ("overlay at a quarter of the width, in place", "overlay.json --in-place", "set overlay.scale 0.25"),
    ("shockwave, in place", "shockwave.json --in-place", ""),
];

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_pipeline(folder, "colours", &COLOUR_EFFECTS);
    write_pipeline(folder, "warps", &WARPS);
    for effect in ["bloom", "letterbox", "fade", "vignette", "flash", "overlay", "shockwave"] {
        write_pipeline(folder, effect, &[effect]);
    }
    let blur = json!([{ "effect": "blur", "params": { "radius": { "channel": "radius" } } }]);
    fs::write(folder.join("blur.json"), json!({ "channels": [{ "name": "radius" }], "passes": blur }).to_string())
        .unwrap();

    // Cargo adds `--bench`.
    let arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let (flags, given): (Vec<_>, Vec<_>) = arguments.partition(|argument| argument.starts_with("--"));
    let picture = LazyCell::new(|| input(folder, given.first()));
    let yardstick = LazyCell::new(|| Yardstick::new(&picture));
    for table in if flags.is_empty() { TABLES.into() } else { Vec::from_iter(flags.iter().map(String::as_str)) } {
        match table {
            "--cases" => print_cases(folder, &yardstick),
            "--socket" => println!("\nOne socket passes {:.0} commands a second.", commands_a_second(folder)),
            "--growth" => growth::print_tables(folder),
            "--cpu" => cpu::print_table(folder),
            "--workbench" => workbench::print_table(folder, &yardstick),
            "--effects" => effects::print_table(folder, &yardstick),
            "--first-use" => first_use::print_table(folder, &picture),
            "--hosted" => hosted::print_table(folder, &yardstick, &picture),
            "--vulkan" => hosted_vulkan::print_table(folder, &yardstick, &picture),
            "--start" => start::print_table(&yardstick.0),
            "--soak" => hosted::print_soak(folder, &yardstick.0),
            "--gallery" => gallery::write(folder, Some(&yardstick)),
            "--gallery-pictures" => gallery::write(folder, None),
            _ => panic!("`{table}` is none of {}", TABLES.join(", ")),
        }
    }
}

/// With each effect at its defaults.
fn write_pipeline(folder: &Path, name: &str, effects: &[&str]) {
    let passes: Value = effects.iter().map(|effect| json!({ "effect": effect })).collect();
    fs::write(folder.join(format!("{name}.json")), json!({ "passes": passes }).to_string()).unwrap();
}

/// Also leaves it in the folder.
fn input(folder: &Path, given: Option<&String>) -> RgbaImage {
    let mut render = postfx(folder, "render --size 1920x1080 --output input.png");
    render.args(given.map(|path| format!("--input={}", std::path::absolute(path).unwrap().display())));
    assert!(render.status().unwrap().success());
    image::open(folder.join("input.png")).unwrap().into_rgba8()
}

fn print_cases(folder: &Path, yardstick: &Yardstick) {
    println!("One pass takes {:.2} ms.\n\n| case | Vulkan | OpenGL |\n| --- | --- | --- |", yardstick.frame_ms());
    for (case, arguments, script) in CASES {
        fs::write(folder.join("script.txt"), script).unwrap();
        let [vulkan, gl] = ["vulkan", "gl"].map(|backend| {
            median(
                (0..ROUNDS)
                    .map(|_| bench_ms(folder, &format!("{arguments} --backend {backend}")) / yardstick.frame_ms()),
            )
        });
        println!("| {case} | {vulkan:.2} | {gl:.2} |");
    }
}

fn postfx(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_postfx"));
    command.args(arguments.split(' ')).current_dir(folder);
    command
}

fn bench_ms(folder: &Path, arguments: &str) -> f64 {
    let arguments = format!("bench {arguments} --input input.png --script script.txt --frames {FRAMES}");
    let done = postfx(folder, &arguments).output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    serde_json::from_slice::<Value>(&done.stdout).unwrap()["median_frame_ms"].as_f64().unwrap()
}

/// Sent and answered, while the demo is drawn.
fn commands_a_second(folder: &Path) -> f64 {
    const COMMANDS: usize = 200_000;
    let mut server = postfx(folder, "run --headless --scene card --listen 0")
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let first = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let mut socket =
        TcpStream::connect(serde_json::from_str::<Value>(&first).unwrap()["listening"].as_str().unwrap()).unwrap();
    let lines: String = (0..COMMANDS).map(|number| format!("send {} 0.{number}\n", 1 + number % 2)).collect();
    let start = Instant::now();
    socket.write_all((lines + "quit\n").as_bytes()).unwrap();
    assert_eq!(BufReader::new(socket).lines().take(COMMANDS).count(), COMMANDS);
    let seconds = start.elapsed().as_secs_f64();
    server.wait().unwrap();
    COMMANDS as f64 / seconds
}

fn median(figures: impl Iterator<Item = f64>) -> f64 {
    let mut figures: Vec<f64> = figures.collect();
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}
