//! What the gallery shows an effect on, where the preview scene as it is would show little.

use crate::postfx;
use serde_json::{Value, json};
use std::{fs, path::Path};

/// The effects that move, each with its frames and their rate. One that redraws every pixel gets few, to keep its file small.
const MOVING: [(&str, u32, u32); 11] = [
    ("glitch", 8, 10),
    ("shake", 10, 20),
    ("wobble", 16, 8),
    ("heat_haze", 10, 10),
    ("shockwave", 16, 10),
    ("damage_pulse", 12, 15),
    ("motion_trails", 20, 20),
    ("caustics", 10, 10),
    ("shapes", 50, 10),
    ("fire", 30, 20),
    ("cloud", 25, 10),
];

pub fn moves(effect: &str) -> bool {
    MOVING.iter().any(|moving| moving.0 == effect)
}

/// Writes the scene for `effect`, if it needs its own, and returns its name.
pub fn scene(folder: &Path, effect: &str) -> &'static str {
    let mut scene: Value = serde_json::from_str(include_str!("../../../scenes/landscape.json")).unwrap();
    match effect {
        "bloom" | "auto_exposure" => darken(&mut scene),
        _ if moves(effect) => freeze(&mut scene),
        _ => return "landscape",
    }
    if effect == "motion_trails" {
        darken(&mut scene);
        scene["objects"].as_array_mut().unwrap().push(json!({
            "mesh": "box", "material": "lamp", "position": [1.6, 4.4, 3.6], "scale": [6, 0.7, 0.3], "spin": [0, 0, 180],
        }));
    }
    fs::write(folder.join("staged.json"), scene.to_string()).unwrap();
    "staged.json"
}

/// Then only the effect moves, and a GIF stores nothing else twice.
fn freeze(scene: &mut Value) {
    scene["camera"]["orbit"] = json!(0);
    scene["materials"]["water"] =
        json!({ "shading": "unlit", "color": [0.2, 0.48, 0.7], "alpha": 0.75, "blend": "over", "depth_write": true });
    let objects = scene["objects"].as_array_mut().unwrap();
    objects.retain(|object| object.get("instances").is_none());
    objects.iter_mut().for_each(|object| _ = object.as_object_mut().unwrap().remove("spin"));
}

/// Moonlight, with a few things that shine.
fn darken(scene: &mut Value) {
    scene["camera"]["position"] = json!([3.8, 4.2, 7.2]);
    scene["ambient"] = json!([0.08, 0.1, 0.2]);
    scene["pixel_lights"] = json!(3);
    scene["lights"] = json!([
        { "direction": [0.7, -0.62, -0.35], "color": [0.08, 0.11, 0.22], "important": true },
        { "position": [3.5, 2.6, 2.5], "range": 6, "color": [0.9, 0.5, 0.15] },
        { "position": [0.3, 2.2, 3], "range": 4, "color": [0.1, 0.5, 0.55] },
    ]);
    let materials = &mut scene["materials"];
    materials["sky"]["color"] = json!([0.05, 0.06, 0.16]);
    materials["cloud"]["color"] = json!([0.1, 0.12, 0.22]);
    materials["water"] = json!({ "color": [0.2, 0.45, 0.8], "alpha": 0.7, "blend": "over", "depth_write": true });
    materials["petals"]["color"] = json!([0.9, 1, 0.5]);
    materials["gold"]["emission"] = json!([1, 0.92, 0.6]);
    materials["gem"]["emission"] = json!([0.6, 1, 1]);
}

/// It is drawn at twice the size, and then halved.
pub fn write_animation(folder: &Path, effect: &str, size: [u32; 2], output: &Path) {
    let (_, frames, fps) = MOVING.into_iter().find(|moving| moving.0 == effect).unwrap();
    let mut passes = match effect {
        "shockwave" => vec![json!({ "effect": effect, "params": { "progress": { "channel": "progress" } } })],
        "shapes" => vec![json!({ "effect": effect, "params": { "speed": f64::from(fps) / f64::from(frames) } })],
        "heat_haze" => vec![json!({ "effect": effect }), json!({ "effect": "zoom", "params": { "amount": 1 } })],
        _ => vec![json!({ "effect": effect })],
    };
    passes.push(json!({ "effect": "copy", "output": "half" }));
    let channels = json!([{ "name": "progress", "op": "linear", "rate": 0.9 }]);
    let pipeline = json!({ "channels": channels, "targets": { "half": { "scale": 0.5 } }, "passes": passes });
    fs::write(folder.join("moving.json"), pipeline.to_string()).unwrap();
    fs::write(folder.join("script.txt"), "send progress 1").unwrap();
    let ([width, height], scene) = (size.map(|side| 2 * side), scene(folder, effect));
    let arguments = format!(
        "render moving.json --scene {scene} --size {width}x{height} --script script.txt --show half --frames {frames} \
         --fps {fps} --output"
    );
    let done = postfx(folder, &arguments).arg(output).output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
}
