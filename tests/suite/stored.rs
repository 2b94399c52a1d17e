//! Files as users stored them with a release. Never edit those in `tests/data/version-1`: they must open as they are.

use crate::support::{
    picture::{assert_alike, flat},
    program::Folder,
};

fn render(arguments: &[&str]) -> image::RgbaImage {
    let folder = Folder::new();
    let mut command = folder.command("render --size 8x8 --output");
    command.arg(folder.path("out.png")).args(arguments);
    let done = command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/version-1")).output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    folder.picture("out.png")
}

#[test]
fn a_pipeline_and_its_effects_of_version_one_draw_what_they_did() {
    // The scene's marker gives the target 2, and so a red of 0.2, doubled twice. The table inverts (0.8, 0.2, 0.4).
    assert_alike(&render(&["pipeline.json", "--scene", "scene.json"]), &flat([8, 8], [51, 204, 153, 255]), 1);
}

#[test]
fn a_scene_of_version_one_draws_what_it_did() {
    assert_alike(&render(&["--scene", "scene.json"]), &flat([8, 8], [51, 102, 153, 255]), 1);
}

#[test]
fn a_choice_of_packs_of_version_one_draws_what_it_did() {
    let by_flags = render(&["--pack", "../packs/1.21.10", "--scene", "card"]);
    assert_eq!(render(&["packs.json", "--scene", "card"]), by_flags);
}
