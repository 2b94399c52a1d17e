//! A model of the game with one player in it, as far as a post effect can tell: its ticks, its commands, a data
//! pack's functions, and the particles that they spawn.

mod commands;
mod data_pack;
mod execute;
mod functions;
mod particle_command;
mod particles;
mod pose;
mod scoreboard;
mod selector;
mod syntax;
pub mod version;

pub use commands::VERBS;
pub use data_pack::{DataPack, qualified};
pub use scoreboard::Changed;
pub use syntax::numbers;

use crate::limits;
use particles::Particles;
use pose::Pose;
use postfx_core::camera::Camera;
use scoreboard::Scoreboard;
use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};
use version::{Feature::*, Version};

const TICKS_A_SECOND: f64 = 20.0;
const OVERWORLD: &str = "minecraft:overworld";
/// How much older another world is. Any age would do that is not this one's.
const OTHER_WORLDS_AGE: f64 = 431.0;

/// What the selected packs make of the game.
#[derive(Debug)]
pub struct Setup {
    pub version: Version,
    pub data: DataPack,
    /// Why their particle shaders cannot draw.
    pub particle_error: Option<String>,
}

/// What a typed command asks of a pipeline, which has no packs to answer it.
#[derive(Debug, PartialEq)]
pub enum Request {
    Marker([u8; 4]),
    Function {
        path: String,
        arguments: Vec<(String, String)>,
    },
    /// A trigger's objective has this score now.
    Trigger(String, i32),
    /// It was for another player.
    Skipped,
}

/// What the server keeps.
#[derive(Default)]
struct ServerState {
    scoreboard: Scoreboard,
    /// By storage and path. Only numbers are kept, and those of a list under `PATH[INDEX]`.
    storage: HashMap<(String, String), f64>,
    /// The tick at which each function is due.
    scheduled: Vec<(i64, String)>,
    tags: HashSet<String>,
    advancements: HashSet<String>,
    /// `None` for the overworld.
    dimension: Option<String>,
    /// What teleports have added to the camera's pose. They do not move the host's camera.
    moved: Pose,
    lacks_data_packs: bool,
    is_loaded: bool,
}

#[derive(Default)]
pub struct Game {
    /// `None` under a pipeline.
    pub setup: Option<Arc<Setup>>,
    world: ServerState,
    pub(crate) particles: Particles,
    /// `None` before the first frame.
    camera: Option<Pose>,
    /// The last tick that was run.
    tick: Option<i64>,
    /// The commands that may still run before the next frame or typed line.
    budget: usize,
    random_calls: u32,
    requests: Vec<Request>,
    pub player: Option<String>,
    /// How often the game has emptied the persistent targets.
    pub wipes: u64,
    /// What the world's clock is ahead of the host's.
    pub age: f64,
}

impl Game {
    /// As `/reload` does, it keeps the world.
    pub fn install(&mut self, setup: Option<Arc<Setup>>) {
        (self.setup, self.world.is_loaded) = (setup, false);
    }

    /// Runs a line that the player types at `time`, which is `None` before a host has given any.
    pub fn run(&mut self, line: &str, time: Option<f64>) -> Result<Vec<Request>, String> {
        self.prepare(time);
        let outcome = self.command(&syntax::words(line)?, self.typed());
        let requests = std::mem::take(&mut self.requests);
        outcome.map(|_| requests)
    }

    /// Spawns a particle two blocks before the eyes.
    pub fn spawn_ahead(&mut self, colour: [u8; 4], time: Option<f64>) {
        self.prepare(time);
        let eyes = self.eyes();
        self.particles.spawn(colour, eyes.local([0.0, 0.0, 2.0]));
    }

    /// Leaves the world for the same one, for a `new` one with the same data packs and by bad luck of the same age, or
    /// for an `other` with no data pack.
    pub fn rejoin(&mut self, words: &[&str], time: Option<f64>) -> Result<(), String> {
        if !matches!(words, [] | ["new" | "other"]) {
            return Err("expected `rejoin [new|other]`".into());
        }
        self.prepare(time);
        self.world.scoreboard.count("minecraft.custom:minecraft.leave_game", &self.holder(), Some(1));
        if let [world] = *words {
            self.world = ServerState { lacks_data_packs: world == "other", ..ServerState::default() };
            self.age += if world == "other" { OTHER_WORLDS_AGE } else { 0.0 };
        }
        self.enter_level();
        Ok(())
    }

    /// The score of the player, or of the holder that is named.
    pub fn score(&self, holder: Option<&str>, objective: &str) -> Option<i32> {
        self.world.scoreboard.get(holder.unwrap_or(&self.holder()), objective)
    }

    /// The colours of the particles that the server has sent since the last tick began, in order.
    pub fn packets(&self) -> impl Iterator<Item = [u8; 4]> {
        self.particles.just_spawned()
    }

    /// Since the last call.
    pub fn changed_scores(&mut self) -> Changed {
        std::mem::replace(&mut self.world.scoreboard.changed, Changed::Nowhere)
    }

    /// Runs the ticks up to a frame at `time`, and gives the particles that are drawn in it.
    pub fn frame(&mut self, time: f64, camera: &Camera, aspect: f32, counts: bool, shown: &mut Vec<[u32; 3]>) {
        shown.clear();
        let Some(version) = self.setup.as_ref().map(|setup| setup.version) else { return };
        let (before, view) = (self.eyes(), camera.view_from(glam::DVec3::ZERO));
        if self.camera.replace(Pose::of_view(view)).is_none() {
            // What was spawned before the camera was known keeps its place before the eyes.
            self.particles.carry(before, self.eyes());
        }
        self.prepare(Some(time));
        let frustum = (version.has(ParticleCulling)).then_some((camera.fov, aspect));
        self.particles.draw(self.eyes(), view.as_mat4(), frustum, counts, shown);
    }

    /// Brings the game to `time`, ready for a command.
    fn prepare(&mut self, time: Option<f64>) {
        self.budget = limits::game::COMMANDS_A_FRAME;
        if !std::mem::replace(&mut self.world.is_loaded, true) {
            self.run_tag(|data| &data.load);
        }
        if let Some(now) = time.filter(|_| self.setup.is_some()).map(tick_at) {
            // The world starts a tick early, so that what a host said before its first frame shows in it.
            let first = self.tick.map_or(now - 1, |last| last + 1).max(now - limits::game::TICKS_A_FRAME + 1);
            (first..=now).for_each(|tick| self.run_tick(tick));
        }
        self.budget = limits::game::COMMANDS_A_FRAME;
    }

    /// The client ticks first, so what a function spawns in one tick is drawn from the next.
    fn run_tick(&mut self, tick: i64) {
        self.tick = Some(tick);
        self.particles.tick();
        self.run_tag(|data| &data.tick);
        let due: Vec<_> = self.world.scheduled.extract_if(.., |(due, _)| *due <= tick).collect();
        due.iter().for_each(|(_, id)| _ = self.call(id, &[], execute::Context::default()));
        self.world.scoreboard.count(TIME_SINCE_DEATH, &self.holder(), Some(1));
    }

    fn run_tag(&mut self, tag: fn(&DataPack) -> &Vec<String>) {
        let Some(setup) = self.data_packs() else { return };
        tag(&setup.data).iter().for_each(|id| _ = self.call(id, &[], execute::Context::default()));
    }

    fn data_packs(&self) -> Option<Arc<Setup>> {
        self.setup.clone().filter(|_| !self.world.lacks_data_packs)
    }

    /// The player's name on the scoreboard.
    fn holder(&self) -> String {
        self.player.clone().unwrap_or_else(|| "@player".into())
    }

    fn eyes(&self) -> Pose {
        self.camera.unwrap_or_else(|| Pose::of_view(glam::DMat4::IDENTITY)).moved(Pose::default(), self.world.moved)
    }

    fn die_and_respawn(&mut self) {
        let holder = self.holder();
        self.world.scoreboard.count("deathCount", &holder, Some(1));
        self.world.scoreboard.count("minecraft.custom:minecraft.deaths", &holder, Some(1));
        self.world.scoreboard.count(TIME_SINCE_DEATH, &holder, None);
        self.enter_level();
    }

    fn change_dimension(&mut self, dimension: &str, depth: usize) {
        self.world.dimension = Some(dimension.into());
        self.enter_level();
        let Some(setup) = self.data_packs() else { return };
        for (advancement, reward) in &setup.data.on_changed_dimension {
            if self.world.advancements.insert(advancement.clone()) {
                _ = self.call(reward, &[], execute::Context { is_typed: false, depth, ..self.typed() });
            }
        }
    }

    /// The client starts afresh after a join, a respawn and a change of dimension.
    fn enter_level(&mut self) {
        self.particles.clear();
        self.wipes += u64::from(self.setup.as_ref().is_some_and(|setup| setup.version.has(EndOfFrame)));
    }
}

const TIME_SINCE_DEATH: &str = "minecraft.custom:minecraft.time_since_death";

/// A time that is a tick's but for its last bit counts as that tick's.
fn tick_at(time: f64) -> i64 {
    (time * TICKS_A_SECOND + 1e-6).floor() as i64
}
