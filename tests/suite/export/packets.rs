//! What the mod needs of an export: the pipeline's source, and the meaning of the data pack's particle packets.

use super::{exported, load_packs};
use crate::support::{
    assert_holds, assert_near,
    host::{Gpu, Host},
    load,
    picture::{self, assert_alike},
    program::{Folder, finish},
};
use postfx::{Camera, Controller, Pipeline};
use postfx_core::control::Timing;
use postfx_minecraft::game::{Game, Setup};
use serde_json::{Value, json};
use std::{
    collections::BTreeMap,
    fs,
    io::{self, Read},
    path::PathBuf,
};

const ARCHIVE: &str = "out/resourcepack/assets/postfx/postfx/export.zip";
const MOD_ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/bindings/mod/test/assets");

fn archive(folder: &Folder) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut archive = zip::ZipArchive::new(fs::File::open(folder.path(ARCHIVE)).unwrap()).unwrap();
    let count = archive.len();
    let entry = |index| {
        let (mut file, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (file.enclosed_name().unwrap(), bytes)
    };
    (0..count).map(entry).collect()
}

/// As the mod reads it.
fn carried(folder: &Folder) -> Pipeline {
    let files = archive(folder);
    let manifest: Value = serde_json::from_slice(&files[&PathBuf::from("manifest.json")]).unwrap();
    assert_eq!(manifest["version"], 1);
    let supply = move |path: &std::path::Path| files.get(path).cloned().ok_or(io::ErrorKind::NotFound.into());
    Pipeline::load_with(manifest["pipeline"].as_str().unwrap(), supply).unwrap()
}

/// The exported data pack in our model of the game, and a player with the mod.
pub(super) struct Server {
    game: Game,
    pub(super) client: Controller,
    tick: u32,
}

impl Server {
    pub(super) fn new(folder: &Folder) -> Self {
        let packs = postfx_core::pipeline::Pipeline::from(load_packs(folder, &["out/resourcepack"], "26.3"));
        let mut game = Game::default();
        game.install(packs.graph.imported.as_ref().unwrap().data.clone().downcast::<Setup>().ok());
        game.frame(0.0, &Camera::default(), 1.0, true, &mut Vec::new());
        let mut own = Self { game, client: Controller::new(carried(folder).into(), Timing::Host), tick: 0 };
        own.play(1);
        own
    }

    pub(super) fn run(&mut self, line: &str) {
        let time = Some(f64::from(self.tick) / 20.0);
        match line.split(' ').collect::<Vec<_>>().split_first() {
            Some((&"rejoin", words)) => self.game.rejoin(words, time).unwrap(),
            _ => drop(self.game.run(line, time).unwrap()),
        }
    }

    /// Each tick has a frame, after its packets. Gives those.
    pub(super) fn play(&mut self, ticks: u32) -> Vec<[u8; 4]> {
        let mut packets = Vec::new();
        for _ in 0..ticks {
            self.tick += 1;
            let (time, camera) = (f64::from(self.tick) / 20.0, Camera::default());
            self.game.frame(time, &camera, 1.0, true, &mut Vec::new());
            for colour @ [red, green, blue, alpha] in self.game.packets() {
                assert_eq!(self.tell(&format!("packet {red} {green} {blue} {alpha}"))["taken"], true, "{colour:?}");
                packets.push(colour);
            }
            let mut world = self.client.0.world.lock();
            self.client.0.state.lock().step(&mut **world, time, (&camera, 1.0), true, &mut Default::default());
        }
        packets
    }

    pub(super) fn tell(&self, line: &str) -> Value {
        serde_json::from_str(&self.client.execute(line).unwrap()).unwrap()
    }

    #[track_caller]
    fn shows(&self, channel: &str, expected: f64) {
        assert_near(self.client.get(channel).unwrap().output, expected, 1e-6 * expected.abs().max(1.0));
    }

    fn muted(&self) -> Value {
        self.tell("status")["muted"].take()
    }
}

/// The fog makes the data pack send the camera too.
fn map() -> Server {
    let channels = json!([
        { "name": "fear", "op": "linear", "rate": 0.5, "markers": [{ "green": 253, "alpha": 251 }] },
        { "name": "hit", "op": "linear", "rate": 1, "from": 1 },
        { "name": "far", "initial": 7, "score": { "objective": "far", "scale": 10 } },
    ]);
    let pass = |effect, channel| json!({ "effect": effect, "params": { "amount": { "channel": channel } } });
    let passes = json!([pass("fog", "fear"), pass("flash", "hit"), pass("shake", "fear")]);
    Server::new(&exported(json!({ "channels": channels, "passes": passes }), &[], "26.3"))
}

#[test]
fn calls_glide_flash_once_and_keep_their_value() {
    let mut server = map();
    server.run("function postfx:fear {value:0.8}");
    server.run("function postfx:hit/on");
    // The next tick sends them, and the copies after 1, 3 and 8 ticks must not start the flash again.
    server.play(1 + 12);
    server.shows("fear", 0.5 * 0.6);
    server.shows("hit", 1.0 - 0.6);
    // This call has the same sequence number and word as the first.
    server.play(128 - 13);
    server.shows("hit", 0.0);
    server.run("function postfx:hit/on");
    server.play(1 + 5);
    server.shows("hit", 0.75);
    server.shows("fear", 0.8);
    for value in [-0.3, 1234.5, -7.5e12, 0.0] {
        server.run(&format!("function postfx:far {{value:{value:.1}}}"));
        server.play(1);
        server.shows("far", value);
    }
    server.run("scoreboard players set @s far -4");
    server.play(1);
    server.shows("far", -40.0);
}

#[test]
fn reset_resend_and_a_rejoin_leave_what_the_server_has() {
    let mut server = map();
    ["fear {value:0.25}", "hit {value:0.5}"].iter().for_each(|call| server.run(&format!("function postfx:{call}")));
    server.play(20);
    // Neither the resends after a join nor those of every 3 seconds undo a plain marker.
    assert_eq!(server.tell("packet 254 253 255 251")["taken"], true);
    server.tell("send far 9");
    server.play(260);
    server.shows("fear", 1.0);
    server.run("function postfx:resend");
    server.play(1 + 10);
    [("fear", 1.0 - 0.5 * 0.5), ("hit", 0.5), ("far", 7.0)].iter().for_each(|&(name, at)| server.shows(name, at));

    // The mod resets on leaving. The values come back with no glide and no flash.
    server.tell("reset");
    server.shows("fear", 0.0);
    server.run("rejoin");
    server.play(1);
    [("fear", 0.25), ("hit", 0.5)].iter().for_each(|&(name, at)| server.shows(name, at));

    // A call in the tick of a reset outlasts the reset's copies.
    server.run("function postfx:reset");
    server.run("function postfx:far {value:2}");
    for ticks in [1, 20] {
        server.play(ticks);
        [("fear", 0.0), ("hit", 0.0), ("far", 2.0)].iter().for_each(|&(name, at)| server.shows(name, at));
    }
    // Behind a proxy, another world may come with no leaving.
    server.run("rejoin new");
    server.play(1);
    server.shows("far", 7.0);
}

#[test]
fn triggers_mute_and_only_the_player_unmutes() {
    let mut server = map();
    let steps = [
        ("trigger postfx.mute.shake", json!(["shake"])),
        ("trigger postfx.mute", json!(["flash", "shake"])),
        ("function postfx:reset", json!(["flash", "shake"])),
        ("trigger postfx.mute set 0", json!(["shake"])),
        ("scoreboard players reset @s", json!([])),
        ("trigger postfx.mute.flash set 1", json!(["flash"])),
        ("trigger postfx.mute.flash set 0", json!([])),
    ];
    for (line, muted) in steps {
        server.run(line);
        server.play(12);
        assert_eq!(server.muted(), muted, "{line}");
    }
    // After a join the world says again that `flash` is not muted, which the player has not asked for.
    server.tell("reset");
    server.tell("mute flash");
    server.run("rejoin");
    server.play(20);
    assert_eq!(server.muted(), json!(["flash"]));
}

#[test]
fn rows_past_the_first_reds_and_packets_that_are_no_signal() {
    let channels: Value = (0..300).map(|index| json!({ "name": format!("c{index}") })).collect();
    let mut server = Server::new(&exported(json!({ "channels": channels, "passes": [] }), &[], "26.3"));
    let calls = [(0, 0.5), (249, 0.25), (250, 2.0), (299, -1.0)];
    calls.iter().for_each(|(index, value)| server.run(&format!("function postfx:c{index} {{value:{value}}}")));
    server.play(1);
    calls.iter().for_each(|&(index, value)| server.shows(&format!("c{index}"), value));

    // A potion, a row past the last, and a signal that lacks a part.
    ["51 235 255 255", "100 0 0 246"].iter().for_each(|line| {
        assert_eq!(server.tell(&format!("packet {line}"))["taken"], false);
    });
    [250, 249, 247].iter().for_each(|alpha| _ = server.tell(&format!("packet 249 77 16 {alpha}")));
    server.shows("c0", 0.5);
    for line in ["packet", "packet 1 2 3", "packet 1 2 3 256", "packet 1 2 3 4 5"] {
        assert_holds(&server.tell(line)["error"], &["packet R G B A"]);
    }
}

#[test]
fn an_export_carries_the_files_that_it_read_and_no_other() {
    let effect = "#include \"../../common/Half.wgsl\"\nfn color(c: vec4f, uv: vec2f) -> vec4f { return halved(c); }";
    let folder = Folder::new();
    folder
        .write("secret/map/p.json", json!({ "passes": [{ "effect": "Dim" }, { "effect": "invert" }] }))
        .write("secret/map/notes.txt", "private")
        .write("secret/effects/Dim.wgsl", effect)
        .write("common/Half.wgsl", "fn halved(c: vec4f) -> vec4f { return vec4f(c.rgb / 2.0, c.a); }")
        .succeed("export secret/map/p.json --game-version 26.3 --output out");
    let names = ["manifest.json", "source/_/_/p.json", "source/_/effects/Dim.wgsl", "source/common/Half.wgsl"];
    assert_eq!(archive(&folder).into_keys().collect::<Vec<_>>(), names.map(PathBuf::from));
    let input = picture::smooth([8, 8]);
    let expected = picture::mapped(&input, |rgb, _| rgb.map(|part| 1.0 - part / 2.0));
    assert_alike(&Host::new(&Gpu::first(), carried(&folder), &input).show(0.0), &expected, 1);

    folder.succeed("export horror --game-version 26.3 --output out");
    assert!(carried(&folder).channels().eq(Pipeline::load("horror").unwrap().channels()));

    // The mod could not find such a file, so its players get the post effect.
    folder.write("p.json", json!({ "passes": [{ "effect": folder.path("secret/effects/Dim.wgsl") }] }));
    let done = folder.call("export p.json --game-version 26.3 --output out");
    assert_holds(done.errors, &["the mod will leave this export to the game", "absolute path"]);
    assert!(!folder.path(ARCHIVE).exists());
}

#[test]
fn status_names_the_stages_that_read_depth() {
    let stages = |passes: Value| {
        let client = Controller::new(load(json!({ "passes": passes }), &[]).into(), Timing::Host);
        serde_json::from_str::<Value>(&client.execute("status").unwrap()).unwrap()["depth_stages"].take()
    };
    let pass = |effect, stage: Option<&str>| json!({ "effect": effect, "stage": stage });
    assert_eq!(stages(json!([pass("blur", None)])), json!([]));
    assert_eq!(stages(json!([pass("blur", None), pass("fog", Some("world")), pass("invert", None)])), json!(["world"]));
    assert_eq!(stages(json!([pass("blur", Some("world")), pass("depth_of_field", None)])), json!([""]));
}

/// The mod's own tests have no model of the game, so they play this recording.
#[test]
fn the_mods_tests_have_the_data_packs_packets() {
    let folder = Folder::new();
    let export = "export --game-version 26.3 --output out";
    let done = finish(folder.command(export).arg(format!("{MOD_ASSETS}/map/pipelines/map.json")));
    assert_eq!(done.code, 0, "{}", done.errors);
    let mut server = Server::new(&folder);
    server.play(220);
    let record = |line: &str| {
        server.run(line);
        let packets = server.play(9).into_iter().map(|[r, g, b, a]| format!(" {a:02x}{r:02x}{g:02x}{b:02x}"));
        format!("{line} ={}\n", packets.collect::<String>())
    };
    let lines = ["function postfx:green {value:0.4}", "trigger postfx.mute", "trigger postfx.mute set 0", "rejoin"];
    let recording: String = lines.into_iter().chain(["function postfx:reset"]).map(record).collect();
    let file = format!("{MOD_ASSETS}/packets.txt");
    if std::env::var_os("POSTFX_WRITE_PACKETS").is_some() {
        fs::write(&file, &recording).unwrap();
    }
    assert_eq!(fs::read_to_string(file).unwrap(), recording);
}
