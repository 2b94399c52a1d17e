//! The calls that run to an end.

mod animation;
mod outputs;
mod pictures;
mod schema;

use crate::support::{
    GREY_ON, TURN, assert_holds, assert_near,
    picture::{self, assert_alike},
    program::{Folder, eventually, finish},
};
use image::{ImageBuffer, Luma, imageops};
use serde_json::{Value, json};

#[test]
fn render_plays_a_script_to_its_end() {
    let (folder, input) = (Folder::new(), picture::smooth([32, 32]));
    folder
        .save("in.png", &input)
        .write("script.txt", format!("{GREY_ON}\n{TURN}\nwait 5\nscreenshot half.png\nget 1\nwait 5\n"));
    for plain in ["", "--plain"] {
        let replies = folder.succeed(&format!("render --input in.png --script script.txt --output out.png {plain}"));
        assert_holds(replies, &["\"output\":0.5"]);
        assert_alike(&folder.picture("half.png"), &picture::greyed(&imageops::rotate90(&input), 0.5), 1);
        assert_alike(&folder.picture("out.png"), &picture::greyed(&imageops::rotate90(&input), 1.0), 1);
    }
}

#[test]
fn a_command_counts_from_its_own_time_and_each_frame_can_be_saved() {
    let (folder, input) = (Folder::new(), picture::smooth([8, 8]));
    folder.save("in.png", &input).write("script.txt", "wait 0.3\nsend greyscale 1 linear 1");
    folder.succeed("render --input in.png --script script.txt --fps 2 --frames 3 --output frames/%04d.png");
    for (frame, amount) in [0.0, 0.2, 0.7].into_iter().enumerate() {
        assert_alike(&folder.picture(&format!("frames/{frame:04}.png")), &picture::greyed(&input, amount), 1);
    }
    assert!(!folder.path("frames/0003.png").exists());
}

#[test]
fn show_saves_a_target_that_nothing_reads_or_the_data() {
    let folder = Folder::new();
    folder.save("in.png", &picture::flat([40, 20], [9, 99, 199, 255])).write("script.txt", "send rotation 0.25 set");
    folder.succeed("render --input in.png --show soft -o soft.png");
    assert_eq!(folder.picture("soft.png"), picture::flat([10, 5], [9, 99, 199, 255]));
    folder.succeed("render --input in.png --script script.txt --show data -o data.png");
    assert_eq!(folder.picture("data.png")[(4, 2)].0, 0.25_f32.to_be_bytes());
    assert_holds(folder.fail("render --input in.png --show sotf -o x.png"), &["did you mean `soft`?"]);
}

#[test]
fn depth_comes_from_a_sixteen_bit_png_under_the_default_camera() {
    let folder = Folder::new();
    let effect = "/* { \"inputs\": [\"depth\"] } */\n#include <depth>\nfn pixel(uv: vec2f) -> vec4f { return vec4f(linear_depth(depth(uv).r) / 255.0); }";
    folder.write("far.wgsl", effect).write("p.json", json!({ "passes": [{ "effect": "far" }] }));
    ImageBuffer::<Luma<u16>, _>::from_raw(1, 2, vec![65_500, 65_000]).unwrap().save(folder.path("depth.png")).unwrap();
    folder.succeed("render p.json --size 1x2 --depth depth.png -o out.png");
    for (y, raw) in [(0, 65_500.0), (1, 65_000.0)] {
        let distance = 0.05 * 512.0 / (512.0 - raw / 65_535.0 * (512.0 - 0.05));
        assert_near(folder.picture("out.png")[(0, y)][0].into(), distance, 0.6);
    }
}

#[test]
fn bench_prints_its_figures() {
    let folder = Folder::new();
    folder.write("grey.txt", "send greyscale 1 set");
    let figures: Value =
        serde_json::from_str(&folder.succeed("bench --scene card --size 64x64 --script grey.txt --frames 5")).unwrap();
    assert!(figures["adapter"].is_string() && figures["texture_bytes"].is_u64(), "{figures}");
    assert_eq!(figures["passes"], 1);
    assert_eq!(figures["bytes_moved"], 2 * 64 * 64 * 4);
    let times = ["median_cpu_ms", "median_frame_ms", "worst_frame_ms"].map(|name| figures[name].as_f64().unwrap());
    assert!(times.is_sorted(), "{figures}");
    assert!(figures.get("median_gpu_ms").is_none_or(|time| time.as_f64().unwrap() > 0.0), "{figures}");
}

#[test]
fn a_users_fault_exits_with_one_and_a_wrong_call_with_two() {
    let folder = Folder::new();
    folder.write("script.txt", "list\n  sned 1 1\n").write("text.png", "no picture");
    assert_holds(
        folder.fail("render --scene card --size 4x4 --script script.txt -o out.png"),
        &["script.txt:2:3:", "`send`?"],
    );
    assert_holds(folder.fail("render --input text.png -o out.png"), &["text.png"]);
    assert_holds(folder.fail("render gone.json -o out.png"), &["gone.json"]);
    for wrong in ["render", "render -o a.png --fps 0", "bench --size 0x4", "run --listen nowhere", "frobnicate"] {
        assert_eq!(folder.call(wrong).code, 2, "{wrong}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_or_no_adapter_it_says_what_to_do() {
    let folder = Folder::new();
    assert_holds(folder.fail("run"), &["--headless"]);
    let done =
        finish(folder.command("render --backend vulkan -o out.png").env("VK_ICD_FILENAMES", folder.path("none.json")));
    assert_eq!(done.code, 1);
    assert_holds(done.errors, &["mesa-vulkan-drivers"]);
}

#[test]
fn the_published_schemas_are_those_of_the_types() {
    for kind in ["pipeline", "effect", "scene"] {
        let path = format!("docs/{kind}.schema.json");
        let published = std::fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        assert!(Folder::new().succeed(&format!("schema {kind}")) == published, "run `postfx schema {kind} > {path}`");
    }
}

#[test]
fn raw_frames_go_through_a_pipe() {
    let (folder, frames) = (Folder::new(), [1, 2, 3].map(|seed| picture::noise([5, 3], seed)));
    let invert = json!({ "effect": "invert", "params": { "amount": { "channel": "x" } } });
    folder
        .write("p.json", json!({ "channels": [{ "name": "x" }], "passes": [invert] }))
        .write("s.txt", "wait 1\nsend x 1");
    let through = |bytes: &[u8]| {
        std::fs::write(folder.path("in.raw"), bytes).unwrap();
        let mut command = folder.command("render p.json --script s.txt --fps 2 --size 5x3 --input - --output -");
        command.stdin(std::fs::File::open(folder.path("in.raw")).unwrap()).output().unwrap()
    };
    let whole = frames.each_ref().map(|frame| frame.to_vec()).concat();
    assert_eq!(through(&whole).stdout, [&whole[..120], &picture::inverted(&frames[2])].concat());
    let torn = through(&whole[..70]);
    assert_eq!((torn.status.code(), torn.stdout.len()), (Some(1), 60));
    assert_holds(String::from_utf8_lossy(&torn.stderr), &["ends 10 bytes into a frame of 60"]);
    assert_holds(folder.fail("render --input - -o a.png"), &["needs --size"]);
}

#[test]
fn a_render_that_is_cut_short_leaves_each_file_whole_or_as_it_was() {
    let (folder, input) = (Folder::new(), picture::noise([64, 64], 1));
    folder.save("in.png", &input).write("trace.txt", "before");
    let running =
        folder.start(&mut folder.command("render --input in.png --frames 1000000 --trace trace.txt -o %d.png"));
    eventually("some frames", || folder.path("40.png").exists().then_some(()));
    drop(running);
    assert_eq!(folder.read("trace.txt"), "before");
    for name in (0..).map(|frame| format!("{frame}.png")).take_while(|name| folder.path(name).exists()) {
        assert!(folder.picture(&name) == input, "{name}");
    }
}

#[test]
fn completions_know_the_calls_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_holds(Folder::new().succeed(&format!("completions {shell}")), &["export", "game-version"]);
    }
}

/// Each is black on the left and 200 on the right. The JPEG lies on its side, with a tag that says so.
#[test]
fn grey_paletted_deep_and_turned_pictures_give_the_same_input() {
    let expected =
        image::RgbaImage::from_fn(16, 8, |x, _| if x < 8 { [0, 0, 0, 255] } else { [200, 200, 200, 255] }.into());
    let folder = Folder::new();
    for name in ["grey.png", "paletted.png", "deep.png", "turned.jpg"] {
        let path = format!("{}/tests/data/pictures/{name}", env!("CARGO_MANIFEST_DIR"));
        let pass = json!({ "effect": "copy", "inputs": { "source": { "image": path } } });
        folder.write("p.json", json!({ "passes": [pass] }));
        for arguments in [&format!("--input {path}"), "p.json --size 16x8"] {
            folder.succeed(&format!("render {arguments} -o out.png"));
            picture::assert_alike(&folder.picture("out.png"), &expected, 1);
        }
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_series_leaves_only_whole_frames() {
    let folder = Folder::new();
    let mut running =
        folder.start(&mut folder.command("render --scene card --size 64x64 --frames 1000000 -o frames/%d.png"));
    eventually("a few frames", || folder.path("frames/3.png").exists().then_some(()));
    running.signal("INT");
    assert_eq!(running.exit_code(), Some(1));
    for frame in 0..std::fs::read_dir(folder.path("frames")).unwrap().count() {
        assert_eq!(folder.picture(&format!("frames/{frame}.png")).dimensions(), (64, 64));
    }
}
