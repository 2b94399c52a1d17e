//! Commands as JSON.

use super::{Command, finite, play, verbs, wait, words};
use crate::{
    channel::DriveRequest,
    error::{brief, nearest, unknown},
};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

struct Fields {
    rest: Map<String, Value>,
    known: Vec<&'static str>,
}

impl Fields {
    fn optional<T: DeserializeOwned>(&mut self, key: &'static str) -> Result<Option<T>, String> {
        self.known.push(key);
        serde_json::from_value(self.rest.remove(key).unwrap_or_default()).map_err(|error| format!("`{key}`: {error}"))
    }

    fn required<T: DeserializeOwned>(&mut self, key: &'static str) -> Result<T, String> {
        self.optional(key)?.ok_or_else(|| format!("the key `{key}` is missing"))
    }

    fn number(&mut self, key: &'static str) -> Result<Option<f64>, String> {
        self.optional(key)?.map(|value| finite(&format!("`{key}`"), value)).transpose()
    }

    fn channel(&mut self) -> Result<String, String> {
        match self.required("channel")? {
            Value::String(name) => Ok(name),
            other => Ok(brief(&other.to_string()).into()),
        }
    }

    fn colour(&mut self) -> Result<[u8; 4], String> {
        Ok([self.required("r")?, self.required("g")?, self.required("b")?, self.required("a")?])
    }
}

pub fn parse(line: &str) -> Result<Command, String> {
    let mut rest: Map<String, Value> =
        serde_json::from_str(line).map_err(|error| format!("not valid JSON: {error}"))?;
    rest.retain(|key, _| !key.starts_with('_'));
    let mut fields = Fields { rest, known: Vec::new() };
    let command = command(&mut fields)?;
    fields.rest.keys().next().map_or(Ok(command), |key| Err(unknown("key", key, &fields.known)))
}

fn command(fields: &mut Fields) -> Result<Command, String> {
    let verb = fields.required::<String>("command")?.to_ascii_lowercase();
    Ok(match verb.as_str() {
        "send" => Command::Send {
            channel: fields.channel()?,
            value: fields.required("value")?,
            drive: DriveRequest {
                op: fields.optional("op")?,
                rate: fields.number("rate")?,
                max_speed: fields.number("max_speed")?,
                over: fields.number("over")?,
                ease: fields.optional("ease")?,
                from: fields.optional("from")?,
            },
        },
        "play" => play(fields.required("cue")?, fields.number("at")?.unwrap_or_default())?,
        "stop" => Command::Stop(fields.required("cue")?),
        "set" => {
            let text = |value: Value| value.as_str().map_or_else(|| value.to_string(), String::from);
            let values = fields.required::<Map<String, Value>>("params")?.into_iter();
            let values = values.map(|(name, value)| Ok((name, words::components(&text(value))?)));
            Command::Set(values.collect::<Result<_, String>>()?)
        }
        "marker" => Command::Marker(fields.colour()?),
        "pixel" if fields.optional("clear")? == Some(true) => Command::ClearPixels,
        "pixel" => Command::Pixel {
            target: fields.required("target")?,
            place: [fields.required("x")?, fields.required("y")?],
            colour: fields.colour()?,
        },
        "get" => Command::Get(fields.channel()?),
        "auth" => Command::Auth(fields.required("token")?),
        "wait" => wait(fields.required("seconds")?)?,
        "mute" => Command::Mute(fields.required("name")?),
        "unmute" => Command::Unmute(fields.required("name")?),
        "load" => Command::Load(fields.required("pipeline")?),
        "screenshot" => Command::Screenshot(fields.required("file")?),
        bare if verbs().any(|verb| verb == bare) => words::parse(bare)?,
        _ => {
            let arguments = fields.optional::<String>("arguments")?.unwrap_or_default();
            // Only the world knows its own verbs, so an unknown key may be a sign of a wrong verb.
            let key = fields.rest.keys().next();
            if verb.contains(char::is_whitespace) || (key.is_some() && nearest(&verb, verbs()).is_some()) {
                return Err(unknown("command", &verb, verbs()));
            } else if let Some(key) = key {
                return Err(format!("no command `{}` takes the key `{}`", brief(&verb), brief(key)));
            }
            Command::Other(format!("{verb} {arguments}").trim_end().into())
        }
    })
}
