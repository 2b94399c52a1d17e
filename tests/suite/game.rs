//! The model of the game: packs that would fail in the game fail here, and `check` says why.

use crate::support::{
    assert_holds,
    host::{Gpu, Host},
    picture::flat,
    program::{Folder, tree},
};
use postfx::{Frame, Pipeline};
use serde_json::json;

const VERTEX: &str = "pack/assets/minecraft/shaders/core/particle.vsh";
const PORTAL: &str = "execute in the_end run tp @s ~ ~ ~";

/// A copy of the tests' pack for a version, as `pack`. It shows its last marker's blue as the red of a black picture.
fn pack(version: &str) -> Folder {
    let folder = Folder::new();
    for (path, bytes) in tree(format!("{}/tests/data/packs/{version}", env!("CARGO_MANIFEST_DIR")).as_ref()) {
        folder.write(&format!("pack/{}", path.display()), String::from_utf8_lossy(&bytes));
    }
    folder
}

fn edit(folder: &Folder, path: &str, old: &str, new: &str) {
    assert_holds(folder.read(path), &[old]);
    folder.write(path, folder.read(path).replace(old, new));
}

fn with_functions(folder: &Folder, functions: &[(&str, &str)]) {
    folder.write("map/pack.mcmeta", json!({ "pack": { "description": "", "min_format": 80, "max_format": 128 } }));
    for (name, text) in functions {
        folder.write(&format!("map/data/map/function/{name}.mcfunction"), text);
        if ["load", "tick"].contains(name) {
            folder.write(
                &format!("map/data/minecraft/tags/function/{name}.json"),
                json!({ "values": ["#map:all", "map:gone"] }).to_string().replace("all", name),
            );
            folder.write(
                &format!("map/data/map/tags/function/{name}.json"),
                json!({ "values": [format!("map:{name}"), format!("#minecraft:{name}")] }),
            );
        }
    }
}

struct Player(Host);

impl Player {
    fn new(folder: &Folder, version: &str, improved: bool) -> Self {
        let packs: Vec<_> = ["pack", "map"].into_iter().filter(|name| folder.path(name).exists()).collect();
        folder
            .write("packs.json", json!({ "packs": packs, "game_version": version, "improved_transparency": improved }));
        Self(Host::new(
            &Gpu::first(),
            Pipeline::load(folder.path("packs.json")).unwrap(),
            &flat([16, 16], [0, 0, 0, 255]),
        ))
    }

    #[track_caller]
    fn sees(&mut self, lines: &[&str], time: f64) -> u8 {
        lines.iter().for_each(|line| drop(self.0.tell(line)));
        self.0.show(time)[(8, 8)][0]
    }
}

fn marker(blue: u8) -> String {
    format!("particle entity_effect{{color:{}}} ~ ~1.5 ~", i32::from_be_bytes([251, 254, 253, blue]))
}

#[test]
fn a_particle_joins_at_the_next_tick_lives_for_13_and_the_later_one_is_on_top() {
    let mut player = Player::new(&pack("1.21.5"), "1.21.5", false);
    player.sees(&[], 10.01);
    assert_eq!(player.sees(&[&marker(100)], 10.04), 0);
    assert_eq!([10.05, 10.3].map(|time| player.sees(&[], time)), [100; 2]);
    assert_eq!(player.sees(&[&marker(200)], 10.35), 200);
    assert_eq!([10.99, 11.0].map(|time| player.sees(&[], time)), [200, 0]);
}

#[test]
fn from_1_21_9_a_particle_out_of_view_is_not_drawn() {
    for (version, is_culled) in [("1.21.8", false), ("1.21.10", true)] {
        let mut player = Player::new(&pack(version), version, false);
        let at = |blue, place| format!("execute anchored eyes run {}", marker(blue).replace("~ ~1.5 ~", place));
        assert_eq!(player.sees(&[&at(10, "^ ^ ^-2.9")], 0.0), 10);
        assert_eq!(player.sees(&[&at(20, "^ ^ ^-3.1")], 1.0), if is_culled { 10 } else { 20 });
        assert_eq!(player.sees(&[&marker(30), "tp @s ~20 ~ ~"], 2.0), if is_culled { 10 } else { 30 });
        assert_eq!(player.sees(&["tp @s 5 70 5 90 45", &marker(40)], 3.0), 40);
        assert_eq!(player.sees(&[&marker(50), PORTAL, &at(60, "^ ^ ^33")], 4.0), 40);
    }
}

#[test]
fn persistent_targets_are_wiped_as_each_version_does() {
    for (version, kept) in [("26.2", 99), ("26.3", 0)] {
        let mut player = Player::new(&pack(version), version, false);
        for (time, event) in (0..).step_by(3).zip(["kill", PORTAL, "rejoin", "rejoin other"]) {
            assert_eq!(
                [player.sees(&[&marker(99)], time.into()), player.sees(&[event], f64::from(time + 2))],
                [99, kept]
            );
        }
    }
}

#[test]
fn the_particle_pass_lacks_globals_from_1_21_9_to_26_1() {
    let folder = pack("1.21.10");
    edit(&folder, VERTEX, "uniform sampler2D", "#moj_import <minecraft:globals.glsl>\nuniform sampler2D");
    // Only a screen of the right size lets the marker through, and only the light's direction gives 1.
    edit(
        &folder,
        VERTEX,
        "? bytes.b :",
        "? (ScreenSize.x == 16.0 ? bytes.b : int(length(vec3(ScreenSize, GlintAlpha)) + 0.5)) :",
    );
    assert_eq!(Player::new(&folder, "1.21.10", false).sees(&[&marker(99)], 0.0), 1);
    for (version, warns) in [("1.21.8", false), ("1.21.9", true), ("26.1", true), ("26.2", false)] {
        let errors = folder.call(&format!("check --pack pack --game-version {version}")).errors;
        assert_eq!(errors.contains("`ScreenSize` is in `Globals`"), warns, "{version}: {errors}");
    }
}

#[test]
fn a_marker_at_half_depth_is_covered_by_a_near_wall() {
    let folder = pack("1.21.8");
    let mut host = Player::new(&folder, "1.21.8", false).0;
    for (time, wall, seen) in [(0.0, 120, 0), (1.0, 135, 99)] {
        let depth = host.gpu.upload(&flat([1, 1], [wall; 4]));
        host.tell(&marker(99));
        let shown =
            host.gpu.show(&mut host.renderer, &Frame::new(&host.main, &host.output, time).depth(&depth), &host.output);
        assert_eq!(shown[(8, 8)][0], seen);
    }
    assert_holds(folder.succeed("check --pack pack"), &["particle.vsh:", "clip z 0", "into the next world"]);
}

#[test]
fn improved_transparency_averages_markers_in_16_bits() {
    let folder = pack("26.3");
    for (improved, mixed, many) in [(false, 200, 50), (true, 100, 100)] {
        let mut player = Player::new(&folder, "26.3", improved);
        assert_eq!(player.sees(&[&marker(0), &marker(200)], 0.0), mixed);
        // Forty reds of 254 do not add up exactly, so the pack no longer knows its marker.
        assert_eq!(player.sees(&[&format!("{} 0 0 0 0 40", marker(50))], 1.0), many);
    }
    assert_holds(folder.succeed("check --pack pack"), &["averaged", "each join, respawn"]);
}

#[test]
fn a_light_map_in_an_alpha_only_phase_fails_from_26_4() {
    let folder = pack("26.4");
    edit(&folder, VERTEX, "#ifndef OIT_ALPHA_ONLY\nuniform sampler2D Sampler2;\n#endif", "uniform sampler2D Sampler2;");
    let cause = "`Sampler2` is declared under `OIT_ALPHA_ONLY`";
    assert_holds(folder.call("check --pack pack").errors, &["particle.vsh:10:", cause]);
    assert!(!folder.call("check --pack pack --game-version 26.3").errors.contains(cause));
    assert_holds(&Player::new(&folder, "26.4", true).0.ask(&marker(1))["error"], &[cause]);
}

#[test]
fn check_finds_a_teleport_after_a_marker_and_a_pack_that_stops_short() {
    let folder = pack("26.3");
    with_functions(
        &folder,
        &[
            ("send", &marker(1)),
            ("cut", "function map:send\n\nexecute as @a run tp @s 0 0 0"),
            ("fine", "tp @s 0 0 0\nfunction map:send"),
        ],
    );
    let notes = folder.succeed("check --pack pack --pack map");
    assert!(notes.contains("cut.mcfunction:3:1: a particle is first drawn") && !notes.contains("fine"), "{notes}");
    std::fs::create_dir(folder.path("pack/new")).unwrap();
    std::fs::rename(folder.path("pack/assets"), folder.path("pack/new/assets")).unwrap();
    let entries = json!([{ "directory": "new", "min_format": 97, "max_format": 101, "formats": [97, 101] }]);
    folder.write("pack/pack.mcmeta", json!({ "pack": { "description": "", "min_format": 97, "max_format": 101 }, "overlays": { "entries": entries } }));
    let done = folder.call("check --pack pack --game-version 26.3");
    assert_holds(done.output + &done.errors, &["only in an overlay", "none may have it"]);
    assert_holds(folder.fail("check --pack pack --game-version 26.4"), &["no effect where 26.4 looks"]);
}

#[test]
fn a_data_packs_own_functions_run_with_its_tags() {
    let folder = pack("26.2");
    let show = "execute store result storage map:it colour int 1 run scoreboard players add #colour n 0\nfunction map:spawn with storage map:it";
    let tick = "scoreboard players add #ticks n 1
        execute as @a[tag=!seen] run tag @s add seen
        execute if block ~ ~ ~ stone run scoreboard players set #ticks n 0
        say the model has no chat
        execute as @e[type=pig] run return fail
        execute if score #ticks n matches 10 \\
            as @a[tag=seen,scores={n=-4}] at @s run function map:show";
    let load = "scoreboard objectives add n dummy
        scoreboard players set @a n -7
        scoreboard players set #two n 2
        scoreboard players operation @a n /= #two n
        scoreboard players set #colour n -67175091
        schedule function map:later 1s";
    with_functions(
        &folder,
        &[
            ("load", load),
            ("tick", tick),
            ("show", show),
            ("spawn", "$particle entity_effect{color:$(colour)} ~ ~1.5 ~"),
            ("later", "scoreboard players add #colour n 100\nexecute as @a at @s run function map:show"),
        ],
    );
    let mut player = Player::new(&folder, "26.2", false);
    // The first tick is at -0.05 s, and the tenth's particle shows a tick after it.
    assert_eq!([0.0, 0.4, 0.45, 1.1].map(|time| player.sees(&[], time)), [0, 0, 77, 177]);
    for (line, cause) in
        [("function map:spawn", "needs the argument `colour`"), ("function map:shwo", "did you mean `map:show`")]
    {
        assert_holds(&player.0.ask(line)["error"], &[cause]);
    }
}

#[test]
fn functions_that_never_end_or_grow_without_bound_do_no_harm() {
    let folder = pack("26.2");
    let grow = "scoreboard players add #n n 1\nexecute store result storage map:it n int 1 run scoreboard players get #n n\nfunction map:name with storage map:it";
    with_functions(
        &folder,
        &[
            ("load", "scoreboard objectives add n dummy"),
            (
                "tick",
                "schedule function map:tick 1t append\nfunction map:tick\nfunction map:double {text:a}\nfunction map:tick",
            ),
            ("double", "$function map:double {text:$(text)$(text)$(text)}"),
            ("grow", &format!("{grow}\nfunction map:grow\nfunction map:grow")),
            ("name", "$scoreboard players set #$(n) n 1"),
        ],
    );
    let mut player = Player::new(&folder, "26.2", false);
    player.sees(&[], 0.0);
    (0..4).for_each(|_| _ = player.0.ask("function map:grow"));
    assert_holds(&player.0.ask("scoreboard players set #more n 1")["error"], &["over the limit"]);
    assert_eq!(player.sees(&[&marker(5)], 1e9), 5);
}
