//! `postfx export`: packs that are loaded again, and driven by their data pack's own commands.

mod camera;
mod controls;
mod cues;
mod files;
mod foreign;
mod frames;
mod map;
mod packets;
mod recovery;
mod shaders;
mod steering;

use crate::support::{
    host::{Gpu, Host},
    program::Folder,
};
use image::RgbaImage;
use postfx::{
    Camera, Frame, Options, Pipeline,
    wgpu::{Texture, TextureFormat, TextureUsages},
};
use postfx_minecraft::game::version::{Feature, NEWEST, RELEASES, Release};
use serde_json::{Value, json};

/// The releases that an export can serve.
fn releases() -> &'static [Release] {
    &RELEASES[Feature::PersistentTargets.since().release_index()..]
}

/// The first of each pack format.
fn versions() -> Vec<&'static str> {
    releases().iter().map(|release| &*release.first.to_string().leak()).collect()
}

fn every_version() -> &'static str {
    format!("{}-{}", releases()[0].first, NEWEST.first).leak()
}

/// After a version, for Improved Transparency.
const IMPROVED: &str = " improved";

/// A folder with `p.json`, exported to `out`.
#[track_caller]
fn exported(pipeline: impl ToString, files: &[(&str, &str)], versions: &str) -> Folder {
    let folder = Folder::new();
    files.iter().for_each(|(name, text)| _ = folder.write(name, text));
    folder.write("p.json", pipeline).succeed(&format!("export p.json --game-version {versions} --output out"));
    folder
}

fn demo() -> &'static str {
    include_str!("../../../pipelines/demo.json")
}

fn load_packs(folder: &Folder, packs: &[&str], version: &str) -> Pipeline {
    folder.write("packs.json", json!({ "packs": packs, "game_version": version }));
    Pipeline::load(folder.path("packs.json")).unwrap()
}

/// The exported packs in our model of the game.
struct Game {
    host: Host,
    /// Of the last frame that [`Game::play`] drew.
    time: f64,
}

impl Game {
    fn new(gpu: &Gpu, folder: &Folder, version: &str, picture: &RgbaImage) -> Self {
        let (version, improved) = version.strip_suffix(IMPROVED).map_or((version, false), |version| (version, true));
        let packs =
            json!({ "packs": ["out/resourcepack"], "game_version": version, "improved_transparency": improved });
        let pipeline = Pipeline::load(folder.write("packs.json", packs).path("packs.json")).unwrap();
        Self { host: bottom_up(gpu, pipeline, picture), time: 0.0 }
    }

    #[track_caller]
    fn run(&mut self, line: &str) {
        self.host.tell(line);
    }

    /// Draws a frame in each tick, and gives the last.
    fn play(&mut self, seconds: f64) -> RgbaImage {
        for _ in 1..(20.0 * seconds).round() as u32 {
            self.time += 0.05;
            self.host.draw(self.time);
        }
        self.time += 0.05;
        self.host.show(self.time)
    }

    /// Those that are alive, or about to be.
    fn particles(&self) -> u64 {
        self.host.tell("status")["particles"].as_u64().unwrap()
    }
}

/// As the game draws, so that a picture's y is a marker's.
fn bottom_up(gpu: &Gpu, pipeline: Pipeline, picture: &RgbaImage) -> Host {
    Host::with(gpu, pipeline, picture, Options::new(crate::support::host::RGBA).bottom_up())
}

/// A pipeline beside its export.
struct Pair {
    own: Host,
    game: Game,
    depth: Texture,
    camera: Camera,
}

impl Pair {
    fn new(gpu: &Gpu, folder: &Folder, version: &str, picture: &RgbaImage) -> Self {
        let own = bottom_up(gpu, Pipeline::load(folder.path("p.json")).unwrap(), picture);
        let depth = gpu.texture(
            picture.dimensions().into(),
            TextureFormat::R32Float,
            TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
        );
        gpu.write(&depth, &landscape(picture.dimensions().into()));
        Self { own, game: Game::new(gpu, folder, version, picture), depth, camera: Camera::default() }
    }

    #[track_caller]
    fn run(&mut self, line: &str) {
        self.own.tell(line);
        self.game.run(line);
    }

    /// The pipeline's frame and the game's.
    fn show(&mut self, time: f64) -> [RgbaImage; 2] {
        [&mut self.own, &mut self.game.host].map(|Host { gpu, renderer, main, output }| {
            gpu.show(renderer, &Frame::new(main, output, time).depth(&self.depth).camera(self.camera), output)
        })
    }
}

/// Raw depth: a floor, a ball on it, and the sky.
fn landscape([width, height]: [u32; 2]) -> Vec<u8> {
    let raw = |at: u32| {
        let [x, y] =
            [(at % width, width), (at / width, height)].map(|(place, side)| (place as f32 + 0.5) / side as f32);
        let ball = 0.05 - (x - 0.4).powi(2) - (y - 0.45).powi(2);
        let floor = if y < 0.6 { 1.5 / (0.63 - y) } else { 512.0 };
        let distance = if ball > 0.0 { floor.min(5.0 - 6.0 * ball.sqrt()) } else { floor };
        (1.0 / 0.05 - 1.0 / distance) / (1.0 / 0.05 - 1.0 / 512.0)
    };
    (0..width * height).flat_map(|at| raw(at).to_le_bytes()).collect()
}

/// Every built-in effect, a few to a pipeline, each on a channel of its own name. Gives the values that switch them on.
fn pipelines_of_every_effect() -> Vec<(Value, Vec<(String, f64)>)> {
    let effects: Vec<Value> = serde_json::from_str(&Folder::new().succeed("effects --json")).unwrap();
    let pipeline = |effects: &[Value]| {
        let strength = |effect: &Value| if effect["params"]["amount"].is_null() { "turns" } else { "amount" };
        let pass = |effect: &Value| json!({ "effect": effect["name"], "params": { strength(effect): { "channel": effect["name"] } } });
        let channels: Value = effects.iter().map(|effect| json!({ "name": effect["name"] })).collect();
        let on = |effect: &Value| {
            (effect["name"].as_str().unwrap().into(), effect["params"][strength(effect)]["default"].as_f64().unwrap())
        };
        (
            json!({ "channels": channels, "passes": effects.iter().map(pass).collect::<Value>() }),
            effects.iter().map(on).collect(),
        )
    };
    effects.chunks(8).map(pipeline).collect()
}

/// The versions for the case with this number: one in turn, or all under `POSTFX_EVERY_VERSION=1`.
fn versions_for(number: usize) -> Vec<&'static str> {
    let all = versions();
    if std::env::var_os("POSTFX_EVERY_VERSION").is_some() { all } else { vec![all[number % all.len()]] }
}
