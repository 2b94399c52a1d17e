//! An effect's name or file, given where a pipeline is asked for.

use crate::support::{
    assert_holds,
    picture::{self, assert_alike},
    program::{Folder, eventually},
};
use postfx::Pipeline;
use serde_json::{Value, json};

fn red(level: u8) -> String {
    format!(
        "/* {{ \"about\": \"All red.\", \"params\": {{ \"green\": 0 }} }} */
        vec4 pixel(vec2 uv) {{ return vec4({level}.0 / 255.0, params.green, 0.0, 1.0); }}"
    )
}

#[test]
fn a_name_or_a_file_is_drawn_as_one_pass() {
    let (folder, input) = (Folder::new(), picture::smooth([16, 8]));
    folder.save("in.png", &input).write("effects/own.glsl", red(10)).write("far/Own.GLSL", red(20));
    folder.write(
        "twice.effect.json",
        json!({ "params": {}, "passes": [{ "effect": "invert", "inputs": { "source": "source" } }] }),
    );
    // Neither an effect nor a folder hides a built-in pipeline, and a pipeline may be named like an effect.
    folder.write("demo.glsl", red(30)).write("invert/empty", "");
    folder.write("old.effect.json", json!({ "passes": [{ "effect": "invert", "inputs": { "source": "main" } }] }));
    let flat = |level| picture::flat([16, 8], [level, 0, 0, 255]);
    for (given, expected) in [
        ("invert", picture::inverted(&input)),
        ("own", flat(10)),
        ("far/Own.GLSL", flat(20)),
        ("twice.effect.json", picture::inverted(&input)),
        ("old.effect.json", picture::inverted(&input)),
        ("demo", input.clone()),
    ] {
        folder.succeed(&format!("render {given} --input in.png --output out.png"));
        assert_alike(&folder.picture("out.png"), &expected, 1);
    }
    assert_holds(Pipeline::load("bloom").unwrap().plan([64, 64], "").unwrap(), &["pass 1 `bloom`"]);
}

#[test]
fn errors_name_the_shader_or_the_nearest_effect() {
    let folder = Folder::new();
    folder.write("bad.wgsl", "\nfn pixel(uv: vec2f) -> vec4f { return nothing; }");
    assert_holds(folder.fail("check bad.wgsl"), &["bad.wgsl:2:", "nothing"]);
    assert_holds(folder.fail("check gone.wgsl"), &["cannot read gone.wgsl"]);
    assert_holds(folder.fail("check blooom"), &["did you mean `bloom`"]);
    assert_holds(folder.fail("effects shaek"), &["did you mean `shake`"]);
}

#[test]
fn a_shader_is_loaded_set_by_its_name_and_reloaded() {
    let folder = Folder::new();
    folder.write("own.glsl", red(10));
    let mut running = folder.run_headless("invert --scene card --size 8x8");
    running.tell("load own.glsl");
    running.tell("set own.green 1");
    folder.write("own.glsl", red(20));
    eventually("the saved file to show", || (running.screenshot(&folder)[(0, 0)].0 == [20, 255, 0, 255]).then_some(()));
}

#[test]
fn an_export_draws_the_shader_and_carries_it_for_the_mod() {
    let folder = Folder::new();
    folder.write("far/own.glsl", red(10)).save("in.png", &picture::smooth([16, 8]));
    for (given, out) in [("far/own.glsl", "own"), ("invert", "other")] {
        folder.succeed(&format!("export {given} --game-version 1.21.9 --output {out}"));
        assert!(folder.path(&format!("{out}/resourcepack/assets/postfx/postfx/export.zip")).is_file());
    }
    folder.succeed("render own/resourcepack --input in.png --output out.png");
    assert_eq!(folder.picture("out.png")[(8, 4)].0, [10, 0, 0, 255]);
}

#[test]
fn effects_describes_one() {
    let folder = Folder::new();
    let shake = folder.write("own.glsl", red(10)).succeed("effects shake");
    assert!(shake.starts_with("shake: ") && shake.contains("amount = ") && !shake.contains("bloom"), "{shake}");
    let own: Value = serde_json::from_str(&folder.succeed("effects own.glsl --json")).unwrap();
    assert_eq!((&own[0]["about"], &own[0]["params"]["green"]["default"]), (&json!("All red."), &json!(0.0)));
}
