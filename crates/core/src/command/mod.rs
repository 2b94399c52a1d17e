//! One line of text, as a command. Nothing here knows the pipeline.

mod json;
mod words;

use crate::{
    channel::{DriveRequest, request::check_seconds},
    limits,
    outputs::from_home,
    spec::Numbers,
};
use serde_json::{Map, Value};
use std::path::PathBuf;

/// Each with the arguments that it takes.
const VERBS: [(&str, &str); 22] = [
    ("send", "CHANNEL VALUE [OP [RATE [MAX_SPEED]]] [over SECONDS] [ease NAME] [from VALUE]"),
    ("play", "CUE [at SECONDS]"),
    ("stop", "CUE"),
    ("set", "PASS.PARAM VALUE"),
    ("marker", "R G B A"),
    ("pixel", "TARGET X Y R G B A` or `pixel clear"),
    ("get", "CHANNEL"),
    ("list", ""),
    ("status", ""),
    ("auth", "TOKEN"),
    ("quiet", ""),
    ("wait", "SECONDS"),
    ("mute", "NAME"),
    ("unmute", "NAME"),
    ("reset", ""),
    ("pause", ""),
    ("resume", ""),
    ("step", ""),
    ("reload", ""),
    ("quit", ""),
    ("load", "FILE"),
    ("screenshot", "FILE"),
];

pub(crate) fn verbs() -> impl Iterator<Item = &'static str> {
    VERBS.into_iter().map(|(verb, _)| verb)
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Send {
        channel: String,
        value: Numbers,
        drive: DriveRequest,
    },
    /// A cue, and the seconds that it is to have played already.
    Play(String, f64),
    Stop(String),
    /// Parameters by their names, which are replaced in one step.
    Set(Vec<(String, Vec<f64>)>),
    Marker([u8; 4]),
    /// A line with any other verb, without its `/`. It goes to the front end's `World`.
    Other(String),
    Pixel {
        target: String,
        place: [u32; 2],
        colour: [u8; 4],
    },
    ClearPixels,
    Get(String),
    List,
    Status,
    Auth(String),
    Quiet,
    Wait(f64),
    Mute(String),
    Unmute(String),
    Reset,
    Pause,
    Resume,
    Step,
    Reload,
    Quit,
    Load(PathBuf),
    Screenshot(PathBuf),
}

/// The fields of a reply besides `ok`, or the error.
pub type Outcome = Result<Map<String, Value>, String>;

impl Command {
    /// `None` for an empty line or a comment.
    pub fn parse(line: &str) -> Option<Result<Self, String>> {
        let line = line.trim_start_matches('\u{feff}').trim();
        let command = match line.chars().next()? {
            '#' => return None,
            _ if line.len() > limits::LINE_BYTES => Err(line_too_long()),
            '{' => json::parse(line),
            _ => words::parse(line),
        };
        Some(command.map(|command| match command {
            Self::Load(path) => Self::Load(from_home(path)),
            Self::Screenshot(path) => Self::Screenshot(from_home(path)),
            command => command,
        }))
    }
}

pub fn line_too_long() -> String {
    format!("the line is over the limit of {} KiB", limits::LINE_BYTES >> 10)
}

pub fn reply(outcome: Outcome) -> String {
    let mut fields = Map::from_iter([("ok".into(), outcome.is_ok().into())]);
    fields.extend(outcome.unwrap_or_else(|error| Map::from_iter([("error".into(), error.into())])));
    Value::Object(fields).to_string()
}

/// The outcome of a command whose reply has no fields.
pub fn done(result: crate::error::Result<()>) -> Outcome {
    result.map(|()| Map::new()).map_err(|error| error.to_string())
}

/// The fields of an object.
pub fn fields(value: impl serde::Serialize) -> Outcome {
    match serde_json::to_value(value) {
        Ok(Value::Object(fields)) => Ok(fields),
        _ => Err("the reply could not be written".into()),
    }
}

/// Channels are 32-bit floats on the GPU.
pub fn finite(what: &str, value: f64) -> Result<f64, String> {
    if (value as f32).is_finite() {
        Ok(value)
    } else {
        Err(format!("{what} must be a finite 32-bit float, not {value:?}"))
    }
}

pub(crate) fn play(cue: String, seconds: f64) -> Result<Command, String> {
    Ok(Command::Play(cue, check_seconds("at", seconds).map_err(|(_, cause)| cause)?))
}

fn wait(seconds: f64) -> Result<Command, String> {
    if (0.0..=limits::WAIT_SECONDS).contains(&seconds) {
        Ok(Command::Wait(seconds))
    } else {
        Err(format!("`wait` takes 0 to {} seconds, not {seconds:?}", limits::WAIT_SECONDS))
    }
}
