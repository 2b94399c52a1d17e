//! What people start from: `postfx new`, and the example pipelines.

use super::yard::Yard;
use crate::support::{
    assert_holds, from_the_manual,
    host::{Gpu, Host},
    load,
    picture::{self, share_beyond},
    program::Folder,
};
use std::{fs, path::Path};

#[test]
fn new_writes_a_pipeline_that_shows_and_that_its_channel_turns_off() {
    let (folder, input) = (Folder::new(), picture::smooth([32, 32]));
    folder.save("in.png", &input).write("off.txt", "send strength 0\nwait 1");
    // The last two are also the names of a built-in effect and of an include.
    for name in ["maps/my-cave", "fog", "clock"] {
        assert_holds(folder.succeed(&format!("new {name}")), &[&format!("{name}.json"), &format!("{name}.wgsl")]);
        folder.succeed(&format!("render {name}.json --input in.png -o on.png"));
        folder.succeed(&format!("render {name}.json --input in.png --script off.txt -o off.png"));
        assert!(share_beyond(&folder.picture("on.png"), &input, 8) > 0.3);
        assert_eq!(folder.picture("off.png"), input);
    }
}

#[test]
fn the_starter_looks_the_same_in_glsl() {
    let folder = Folder::new();
    folder.save("in.png", &picture::smooth([32, 32]));
    for (name, call, effect) in [("a", "a", "a.wgsl"), ("b", "b --glsl", "b.glsl"), ("c", "c.glsl", "c.glsl")] {
        assert_holds(folder.succeed(&format!("new {call}")), &[effect]);
        folder.succeed(&format!("render {name}.json --input in.png --frames 30 -o {name}.png"));
        picture::assert_alike(&folder.picture(&format!("{name}.png")), &folder.picture("a.png"), 1);
    }
}

#[test]
fn new_overwrites_nothing_and_takes_only_a_name() {
    let folder = Folder::new();
    for taken in ["a.json", "b.wgsl", "c.effect.json", "d.glsl"] {
        folder.write(taken, "mine");
        assert_holds(folder.fail(&format!("new {}", &taken[..1])), &[taken, "there already"]);
        assert_eq!(folder.read(taken), "mine");
    }
    for name in ["a\"b", "..", "v1.2"] {
        assert_holds(folder.fail(&format!("new {name}")), &["letters, digits"]);
    }
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 4);
}

#[test]
fn each_example_plays_its_script_and_ends_with_nothing_drawn() {
    let (folder, input) = (Folder::new(), Yard::new([64, 36]).picture());
    folder.save("in.png", &input);
    for name in ["horror", "underwater", "damage", "cutscene", "retro"] {
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("pipelines/{name}.txt"));
        let script = fs::read_to_string(script).unwrap();
        folder.write("script.txt", script.replace("# The best moment.", "screenshot best.png"));
        folder.succeed(&format!("render {name} --input in.png --script script.txt -o end.png"));
        assert!(share_beyond(&folder.picture("best.png"), &input, 8) > 0.5, "{name}");
        assert_eq!(folder.picture("end.png"), input, "{name}");
        fs::remove_file(folder.path("best.png")).unwrap();
    }
}

#[test]
fn the_manuals_examples_do_what_it_says() {
    let (gpu, yard) = (Gpu::first(), Yard::new([64, 36]));
    let (input, own) = (yard.picture(), r#"{ "passes": [{ "effect": "own" }] }"#);
    let show = |pipeline| yard.show(&mut Host::new(&gpu, pipeline, &input), 0.0);
    let ball = show(load(own, &[("own.wgsl", &from_the_manual("includes.md", "puts a ball"))]));
    assert_eq!((ball[(30, 18)].0, ball[(36, 18)]), ([255; 4], input[(36, 18)]), "the block hides its right side");

    let mut host = Host::new(&gpu, load(from_the_manual("built-in.md", "## Firing"), &[]), &input);
    assert_eq!(host.show(0.0), input);
    host.tell("send blast 0");
    assert_eq!([1.0, 1.3, 2.0].map(|time| host.show(time) == input), [true, false, true]);
}

#[test]
fn the_gallery_has_every_effect_as_it_is_now() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    let page = fs::read_to_string(docs.join("gallery.md")).unwrap();
    let listed: Vec<serde_json::Value> = serde_json::from_str(&Folder::new().succeed("effects --json")).unwrap();
    for effect in listed {
        let name = effect["name"].as_str().unwrap();
        let section = page.split("\n### ").find(|section| section.starts_with(&format!("{name}\n")));
        let section = section.unwrap_or_else(|| panic!("`cargo bench --bench speed -- --gallery` adds {name}"));
        let params = effect["params"].as_object().unwrap().values();
        assert_holds(section, &params.chain([&effect]).map(|part| part["about"].as_str().unwrap()).collect::<Vec<_>>());
        assert!(docs.join(format!("gallery/{name}.jpg")).is_file());
    }
}
