//! Writes `docs/gallery.md` and its pictures, from the effects' manifests and the preview scene.

mod staging;

use crate::{
    effects::{answer, listed},
    median, postfx,
    yardstick::Yardstick,
};
use image::{RgbImage, codecs::jpeg::JpegEncoder, imageops};
use serde_json::{Value, json};
use std::{fmt::Write, fs, path::Path};

const SIZE: [u32; 2] = [320, 180];
const GROUPS: [(&str, &str); 5] = [
    (
        "Colour",
        "brightness contrast saturation exposure auto_exposure gamma hue_shift white_balance tint lift_gamma_gain \
         tone_map lut greyscale sepia invert posterize threshold dither color_blindness",
    ),
    (
        "Lens and screen",
        "bloom blur radial_blur sharpen fxaa vignette chromatic_aberration lens_distortion film_grain pixelate crt \
         glitch halftone edge_detection",
    ),
    (
        "Game moments",
        "shake zoom rotate wobble heat_haze shockwave flash fade letterbox iris_wipe damage_pulse night_vision \
         motion_trails overlay",
    ),
    ("With depth", "fog depth_of_field outline ambient_occlusion reflections flashlight facets caustics"),
    ("Raymarched", "shapes fire cloud"),
];
/// These work on single pixels, which a picture that is shrunk would lose.
const FINE: [&str; 4] = ["sharpen", "fxaa", "film_grain", "dither"];
const PIPELINES: [&str; 5] = ["horror", "underwater", "damage", "cutscene", "retro"];
const BEST_MOMENT: &str = "# The best moment.";

const HEAD: &str = "# Gallery

Every built-in effect at its defaults, on the preview scene. `cargo bench --bench speed -- --gallery` writes
this page. A cost is in [plain passes](speed.md#figures) at 1920×1080 on lavapipe, for the effect alone. One that
*fuses* joins the draw before it, and then costs about one pass less. Where a picture is split, it shows a detail
before and after. One that moves is a link to a still picture. `heat_haze` is shown enlarged, and `shapes` at twice
its speed.

![The scene with no effect](gallery/copy.jpg)
";

/// Without a yardstick, the costs stay as the page has them.
pub fn write(folder: &Path, yardstick: Option<&Yardstick>) {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    fs::create_dir_all(docs.join("gallery")).unwrap();
    let old_page = fs::read_to_string(docs.join("gallery.md")).unwrap_or_default();
    let save = |name: &str, picture: &RgbImage| {
        let file = fs::File::create(docs.join(format!("gallery/{name}.jpg"))).unwrap();
        picture.write_with_encoder(JpegEncoder::new_with_quality(file, 72)).unwrap();
    };
    let (effects, plain) = (listed(folder), alone(folder, "copy"));
    save("copy", &shrunk(&plain));
    let names = || GROUPS.iter().flat_map(|group| group.1.split(' '));
    for effect in &effects {
        assert!(names().any(|name| effect["name"] == name), "{} is in no group", effect["name"]);
    }

    let mut page = format!("{HEAD}\n| kind | effects |\n| --- | --- |\n");
    for (title, names) in GROUPS {
        let links: Vec<String> = names.split(' ').map(|name| format!("[{name}](#{name})")).collect();
        _ = writeln!(page, "| {title} | {} |", links.join(", "));
    }
    page += "\n## Pipelines\n\nEach has a script that shows it: `postfx run horror < pipelines/horror.txt`.\n\n";
    page += "| picture | pipeline | channels |\n| --- | --- | --- |\n";
    for name in PIPELINES {
        let read = |ending| fs::read_to_string(docs.join(format!("../pipelines/{name}.{ending}"))).unwrap();
        save(name, &shrunk(&rendered(folder, name, "landscape", read("txt").split_once(BEST_MOMENT).unwrap().0)));
        let pipeline: Value = serde_json::from_str(&read("json")).unwrap();
        let channels = pipeline["channels"].as_array().unwrap().iter();
        let channels: Vec<String> = channels.map(|channel| format!("`{}`", text(&channel["name"]))).collect();
        let (about, channels) = (text(&pipeline["about"]), channels.join(", "));
        _ = writeln!(page, "| ![](gallery/{name}.jpg) | [{name}](../pipelines/{name}.json). {about} | {channels} |");
    }
    for (title, names) in GROUPS {
        _ = write!(page, "\n## {title}\n");
        for name in names.split(' ') {
            eprintln!("{name}");
            let shown = alone(folder, name);
            save(name, &if FINE.contains(&name) { before_and_after(&plain, &shown) } else { shrunk(&shown) });
            if staging::moves(name) {
                staging::write_animation(folder, name, SIZE, &docs.join(format!("gallery/{name}.gif")));
            }
            let effect = effects.iter().find(|effect| effect["name"] == name).unwrap();
            let cost = yardstick.map_or_else(|| kept_cost(&old_page, name), |yardstick| cost(folder, name, yardstick));
            page += &section(effect, &cost);
        }
    }
    fs::write(docs.join("gallery.md"), page).unwrap();
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn write_pipeline(folder: &Path, effects: &[&str]) {
    let passes: Value = effects.iter().map(|effect| json!({ "effect": effect })).collect();
    fs::write(folder.join("one.json"), json!({ "passes": passes }).to_string()).unwrap();
}

fn rendered(folder: &Path, pipeline: &str, scene: &str, script: &str) -> RgbImage {
    fs::write(folder.join("script.txt"), script).unwrap();
    let [width, height] = SIZE.map(|side| 2 * side);
    let arguments = format!(
        "render {pipeline} --scene {scene} --size {width}x{height} --script script.txt --fps 20 --output shown.png"
    );
    assert!(postfx(folder, &arguments).output().unwrap().status.success(), "{arguments}");
    image::open(folder.join("shown.png")).unwrap().into_rgb8()
}

fn alone(folder: &Path, effect: &str) -> RgbImage {
    write_pipeline(folder, &[effect]);
    rendered(folder, "one.json", staging::scene(folder, effect), "wait 1")
}

fn shrunk(picture: &RgbImage) -> RgbImage {
    imageops::resize(picture, SIZE[0], SIZE[1], imageops::Triangle)
}

fn before_and_after(before: &RgbImage, after: &RgbImage) -> RgbImage {
    let half = SIZE[0] / 2;
    RgbImage::from_fn(SIZE[0], SIZE[1], |x, y| {
        (if x < half { before } else { after })[(SIZE[0] + x % half / 2, SIZE[1] / 2 + y / 2)]
    })
}

fn cost(folder: &Path, effect: &str, yardstick: &Yardstick) -> String {
    write_pipeline(folder, &[effect]);
    let mut draws = 0;
    let passes = median((0..3).map(|_| {
        let figures = answer(folder, "bench one.json --frames 9 --backend vulkan");
        draws = figures["passes"].as_u64().unwrap();
        figures["median_frame_ms"].as_f64().unwrap() / yardstick.frame_ms()
    }));
    write_pipeline(folder, &["invert", effect]);
    let fuses = answer(folder, "bench one.json --frames 1 --size 64x36")["passes"] == draws;
    let draws = if draws == 1 { "one draw".into() } else { format!("{draws} draws") };
    format!("Costs {passes:.1} passes, in {draws}{}.", if fuses { ", and fuses" } else { "" })
}

fn kept_cost(page: &str, effect: &str) -> String {
    let section = page.split("\n### ").find(|section| section.starts_with(&format!("{effect}\n")));
    let cost = section.and_then(|section| section.split_once(" Costs ")?.1.lines().next()?.split(" Reads ").next());
    format!("Costs {}", cost.unwrap_or_else(|| panic!("the page has no cost for {effect}; run `--gallery`")))
}

fn section(effect: &Value, cost: &str) -> String {
    let (name, about) = (text(&effect["name"]), text(&effect["about"]));
    let inputs = effect["inputs"].as_array().unwrap()[1..].iter();
    let inputs: String = inputs.map(|input| format!(" Reads `{}`.", text(input))).collect();
    let still = format!("gallery/{name}.jpg");
    let picture =
        if staging::moves(name) { format!("[![](gallery/{name}.gif)]({still})") } else { format!("![]({still})") };
    let mut section = format!("\n### {name}\n\n{picture}\n\n{about} {cost}{inputs}\n\n");
    section += "| parameter | default | range | |\n| --- | --- | --- | --- |\n";
    for (name, param) in effect["params"].as_object().unwrap() {
        let numbers = |value: &Value, between: &str| {
            let parts = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            parts.iter().filter_map(Value::as_f64).map(|part| part.to_string()).collect::<Vec<_>>().join(between)
        };
        let default = match text(&param["type"]) {
            "bool" => param["default"].to_string(),
            _ => numbers(&param["default"], ", "),
        };
        let (range, about) = (numbers(&param["range"], " to "), text(&param["about"]));
        _ = writeln!(section, "| `{name}` | {default} | {range} | {about} |");
    }
    section
}
