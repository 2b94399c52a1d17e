//! A running pipeline: commands from any thread, their replies, and reloads.

mod early;
mod load;
mod log;
pub mod reload;

pub use log::Log;

use crate::{
    channel::{DriveRequest, Reading, request::Motion, saved},
    command::{self, Command, Outcome},
    control::{ControlState, Timing, World},
    error::{Error, ErrorKind, Result, brief, unknown},
    graph::Graph,
    pipeline::Pipeline,
    spec::Numbers,
    stats::Stats,
};
use early::EarlyCommands;
use indexmap::IndexMap;
use parking_lot::{MappedRwLockReadGuard, Mutex, RwLock, RwLockReadGuard};
use serde_json::{Map, Value, json};
use std::sync::Arc;

/// Steers one renderer. Clone it and use it from any thread: no call waits for a frame.
///
/// An input counts from the time of the next frame that is drawn.
#[derive(Clone)]
pub struct Controller(#[doc(hidden)] pub Arc<Runtime>);

/// Its locks are taken in the order of the fields.
pub struct Runtime {
    /// Held through a load, so that loads never overtake one another.
    loader: Mutex<load::Loader>,
    files: Mutex<load::FileReports>,
    early: EarlyCommands,
    /// Held while a command looks up its names, so that a reload cannot come between that and `state`.
    pipeline: RwLock<load::Pipelines>,
    pub world: Mutex<Box<dyn World>>,
    pub state: Mutex<ControlState>,
    pub stats: Mutex<Stats>,
    load_error: Mutex<Option<Error>>,
    pub log: Log,
}

impl Controller {
    /// Runs one command line and gives its reply, a line of JSON. An empty line or a comment has none.
    ///
    /// The text may come from anywhere: the commands that name a file, wait or quit are refused.
    pub fn execute(&self, line: &str) -> Option<String> {
        Some(command::reply(Command::parse(line)?.and_then(|command| self.run(command))))
    }

    /// Gives a channel a new target, to which it moves as the pipeline says.
    pub fn send(&self, channel: &str, target: f64) -> Result<(), Error> {
        self.send_with(channel, target, Motion::default())
    }

    /// Gives a channel a new target, and a way to move there.
    pub fn send_with(&self, channel: &str, target: f64, motion: Motion) -> Result<(), Error> {
        self.send_vector(channel, &[target], motion)
    }

    /// As [`send_with`](Self::send_with), for a channel of several numbers. It moves along a straight line.
    pub fn send_vector(&self, channel: &str, target: &[f64], motion: Motion) -> Result<(), Error> {
        self.drive(channel, target, motion.0).map_err(|cause| ErrorKind::Argument.error(cause))
    }

    /// Starts a cue, or starts it again, as if it had been started `at` seconds ago.
    pub fn play(&self, cue: &str, at: f64) -> Result<(), Error> {
        let done = command::play(cue.into(), at).and_then(|command| self.run(command));
        done.map(drop).map_err(|cause| ErrorKind::Argument.error(cause))
    }

    /// Drops the steps of a cue that have not begun.
    pub fn stop(&self, cue: &str) -> Result<(), Error> {
        self.run(Command::Stop(cue.into())).map(drop).map_err(|cause| ErrorKind::Argument.error(cause))
    }

    /// Replaces the constant parameter `PASS.PARAM` from the next frame on, with a number for each of its components.
    /// A matrix goes column by column. It lasts until `reset`, or until a reload changes that parameter in the file.
    pub fn set(&self, param: &str, value: &[f64]) -> Result<(), Error> {
        self.set_all([(param, value)])
    }

    /// As [`set`](Self::set) for several, so that no frame sees only some. After an error nothing has changed.
    pub fn set_all<'a>(&self, params: impl IntoIterator<Item = (&'a str, &'a [f64])>) -> Result<(), Error> {
        let checked = |(name, value): (&str, &[f64])| {
            let finite =
                |&number| command::finite("the value", number).map_err(|cause| format!("`{}`: {cause}", brief(name)));
            let value = value.iter().map(finite);
            Ok((name.to_owned(), value.collect::<Result<_, String>>()?))
        };
        let params = params.into_iter().map(checked).collect::<Result<_, String>>();
        let done = params.and_then(|params| self.run(Command::Set(params)));
        done.map(drop).map_err(|cause| ErrorKind::Argument.error(cause))
    }

    /// The names of the channels, as the file lists them.
    pub fn channels(&self) -> Vec<String> {
        self.0.early.wait();
        self.pipeline().channels().map(String::from).collect()
    }

    /// A channel at the last frame's time, with every input so far. Of a channel of several numbers, name one, as in
    /// `tint.x` to `tint.w`.
    pub fn get(&self, channel: &str) -> Result<Reading, Error> {
        let one = self.read(channel).and_then(|readings| match readings[..] {
            [one] => Ok(one),
            _ => Err(format!("`{0}` has several numbers; name one, as in `{0}.x`", brief(channel))),
        });
        one.map_err(|cause| ErrorKind::Argument.error(cause))
    }

    /// Every channel's motion and every cue that plays, as text, for [`restore_state`](Self::restore_state) in this or any later version.
    pub fn save_state(&self) -> String {
        self.0.early.wait();
        let state = self.0.state.lock().save();
        saved::write(state)
    }

    /// The channels go on from the next frame as if no time had passed since they were saved. They are matched
    /// by name, and one that was not saved starts afresh. After an error nothing has changed.
    pub fn restore_state(&self, saved: &str) -> Result<(), Error> {
        let state = saved::read(saved)?;
        _ = self.0.early.run(self, move |own| {
            own.0.state.lock().restore(&state);
            Ok(Map::new())
        });
        Ok(())
    }

    /// Names the player, so that a command which is addressed to somebody else is skipped.
    pub fn set_player(&self, name: Option<&str>) {
        self.0.world.lock().set_player(name);
    }
}

#[doc(hidden)]
impl Controller {
    pub fn new(pipeline: Pipeline, timing: Timing) -> Self {
        let mut world = pipeline.source.front_end.world();
        world.install(&pipeline.graph);
        let controller = Self(Arc::new(Runtime {
            loader: Mutex::new(load::Loader::new(&pipeline)),
            files: Mutex::new(load::FileReports::new(&pipeline)),
            early: EarlyCommands::default(),
            load_error: Mutex::default(),
            world: Mutex::new(world),
            state: Mutex::new(ControlState::new(&pipeline.graph, timing)),
            pipeline: RwLock::new(load::Pipelines::new(pipeline)),
            stats: Mutex::default(),
            log: Log::default(),
        }));
        controller.log_import();
        controller
    }

    /// Logs what was picked from another program's files.
    pub fn log_import(&self) {
        if let Some(notice) = import_notice(&self.pipeline().graph) {
            self.0.log.write(::log::Level::Info, notice);
        }
    }

    /// The one whose names commands use, which may not be drawn yet.
    pub fn pipeline(&self) -> Pipeline {
        self.newest().clone()
    }

    fn newest(&self) -> MappedRwLockReadGuard<'_, Pipeline> {
        RwLockReadGuard::map(self.0.pipeline.read(), |pipelines| &pipelines.newest)
    }

    pub fn run(&self, command: Command) -> Outcome {
        use Command::*;
        match command {
            Send { .. }
            | Play(..)
            | Stop(_)
            | Set(_)
            | Marker(_)
            | Other(_)
            | Pixel { .. }
            | ClearPixels
            | Mute(_)
            | Unmute(_)
            | Reset => self.0.early.run(self, move |own| own.run_now(command)),
            _ => self.run_now(command),
        }
    }

    fn run_now(&self, command: Command) -> Outcome {
        let state = || self.0.state.lock();
        match command {
            Command::Send { channel, value, drive } => {
                let pipeline = self.newest();
                let table = &pipeline.graph.channels;
                let first = table.whole(table.by_name_or_row(&channel)?)?;
                state().send_all(first, &table.inputs(first, &value, drive)?);
            }
            Command::Play(cue, seconds) => state().play(&cue, Some(seconds))?,
            Command::Stop(cue) => state().play(&cue, None)?,
            Command::Set(params) => state().set(&params)?,
            Command::Marker(colour) => {
                let pipeline = self.newest();
                self.0.world.lock().marker(colour, &pipeline.graph, &mut state())?;
            }
            Command::Other(line) => {
                let (pipeline, mut world) = (self.newest(), self.0.world.lock());
                let outcome = world.command(&line, &pipeline.graph, &mut state());
                let verb = line.split(char::is_whitespace).next().unwrap_or_default().to_ascii_lowercase();
                return outcome.unwrap_or_else(|| {
                    Err(unknown("command", &verb, command::verbs().chain(world.verbs().iter().copied())))
                });
            }
            Command::Pixel { target, place, colour } => {
                let graph = self.pipeline().graph;
                let target = graph.target_name(&target);
                check_pixel_target(&graph, target)?;
                state().draw_pixel(target.into(), place, colour)?;
            }
            Command::ClearPixels => state().overrides.pixels = Arc::default(),
            Command::Get(channel) => return command::fields(as_json(&self.read(&channel)?)),
            Command::List => return self.list(),
            Command::Status => return self.status(),
            Command::Mute(name) => {
                check_pass_name(&self.pipeline().graph, &name)?;
                Arc::make_mut(&mut state().overrides.muted).insert(name);
            }
            Command::Unmute(name) => {
                // The pass may have gone in a reload, and its mute not.
                if !Arc::make_mut(&mut state().overrides.muted).remove(&name) {
                    check_pass_name(&self.pipeline().graph, &name)?;
                }
            }
            Command::Reset => {
                let mut world = self.0.world.lock();
                world.reset();
                state().reset();
            }
            Command::Reload => self.reload().map_err(|error| error.to_string())?,
            Command::Pause | Command::Resume | Command::Step => {
                return Err("only `postfx run` has a clock of its own, to `pause`, `resume` or `step`".into());
            }
            Command::Quiet => return Err("a host's own lines always get their reply".into()),
            Command::Auth(_) | Command::Wait(_) | Command::Quit | Command::Load(_) | Command::Screenshot(_) => {
                return Err("a host does not take `auth`, `wait`, `quit`, `load` or `screenshot`".into());
            }
        }
        Ok(Map::new())
    }

    pub fn drive(&self, channel: &str, target: &[f64], drive: DriveRequest) -> Result<(), String> {
        let from = drive.from.map(|from| from[0]);
        for (what, number) in [("the rate", drive.rate), ("`max_speed`", drive.max_speed), ("`from`", from)] {
            number.map(|number| command::finite(what, number)).transpose()?;
        }
        self.run(Command::Send { channel: channel.into(), value: Numbers::new(target)?, drive }).map(drop)
    }

    fn read(&self, channel: &str) -> Result<Vec<Reading>, String> {
        self.0.early.wait();
        let (pipeline, mut state) = (self.newest(), self.0.state.lock());
        let (rows, (channels, now)) = (pipeline.graph.channels.by_name_or_row(channel)?, state.channels_now());
        Ok(rows.map(|index| channels.read(index, now)).collect())
    }

    fn list(&self) -> Outcome {
        self.0.early.wait();
        let (table, readings): (_, Vec<_>) = {
            let (pipeline, mut state) = (self.newest(), self.0.state.lock());
            let (channels, now) = state.channels_now();
            (pipeline.graph.channels.clone(), channels.read_all(now).collect())
        };
        let channels = table.wholes().map(|(name, rows)| (name, as_json(&readings[rows])));
        command::fields(json!({ "channels": channels.collect::<IndexMap<_, _>>() }))
    }

    fn status(&self) -> Outcome {
        let (time, frames, muted, playing) = {
            let mut state = self.0.state.lock();
            let table = state.newest().graph.channels.clone();
            let (channels, time) = state.channels_now();
            let playing = channels.playing(time).map(|(cue, seconds)| (table.cues[cue].name.clone(), seconds.into()));
            let playing = Map::from_iter(playing);
            (time, state.frames, state.overrides.muted.clone(), playing)
        };
        let (Pipeline { source, graph, .. }, error) =
            (self.pipeline(), self.0.load_error.lock().as_ref().map(Error::to_string));
        let path = source.path.display().to_string();
        let fields = json!({ "pipeline": path, "time": time, "frames": frames, "muted": *muted, "load_error": error });
        let mut fields = command::fields(fields)?;
        fields.insert("playing".into(), playing.into());
        fields.insert("loading".into(), self.is_loading().into());
        fields.insert("depth_stages".into(), json!(graph.stages_that_read_depth()));
        fields.extend(graph.imported.iter().map(|imported| ("using".into(), imported.description.clone().into())));
        fields.extend(self.0.world.lock().status());
        fields.extend(command::fields(self.0.stats.lock().clone())?);
        Ok(fields)
    }
}

/// For several readings, each field that can differ between them is a list.
fn as_json(readings: &[Reading]) -> Value {
    let mut fields = json!(readings[0]);
    for key in ["target", "acceleration", "speed", "output"].into_iter().filter(|_| readings.len() > 1) {
        fields[key] = readings.iter().map(|reading| json!(reading)[key].take()).collect();
    }
    fields
}

fn import_notice(graph: &Graph) -> Option<String> {
    let description = &graph.imported.as_ref()?.description;
    Some(match graph.lints.warnings.len() {
        0 => format!("using {description}"),
        count => format!("using {description}; `postfx check` has warnings ({count})"),
    })
}

fn check_pixel_target(graph: &Graph, name: &str) -> Result<(), String> {
    let layers = graph.layers.iter_enumerated().filter(|&(layer, _)| !graph.is_depth(layer));
    let layers: Vec<_> = layers.map(|(_, layer)| layer.name.as_str()).collect();
    if layers.contains(&name) {
        return Ok(());
    } else if !graph.targets.contains_key(name) && graph.layer(name).is_none() {
        return Err(unknown("target", name, layers));
    }
    let hint = graph.imported.iter().flat_map(|imported| imported.layer_hints).find(|(theirs, _)| *theirs == name);
    let meant = hint.map_or_else(|| format!("it can draw into {}", layers.join(", ")), |&(_, hint)| hint.into());
    Err(format!("a host cannot draw pixels into `{name}`; {meant}"))
}

fn check_pass_name(graph: &Graph, name: &str) -> Result<(), String> {
    let names = graph.pass_names();
    if names.contains(name) { Ok(()) } else { Err(unknown("pass or effect", name, names)) }
}
