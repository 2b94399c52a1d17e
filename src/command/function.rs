//! The game's `/function` command, for the functions of an exported data pack.

use super::{Command, finite, syntax};
use crate::error::brief;

const USAGE: &str =
    "expected `function NS:CHANNEL {value:NUMBER}`, `function NS:CHANNEL/on`, `/off` or `function NS:resend`";

#[derive(Clone, Debug, PartialEq)]
pub enum Function {
    Send { channel: String, value: Wanted },
    Resend,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wanted {
    Off,
    On,
    Number(f64),
}

impl Wanted {
    /// `ends` are the values of off and on.
    pub fn number(self, ends: [f64; 2]) -> f64 {
        match self {
            Self::Off => ends[0],
            Self::On => ends[1],
            Self::Number(value) => value,
        }
    }
}

/// `actor` is who runs it.
pub fn parse(words: &[&str], actor: Option<&str>) -> Result<Command, String> {
    let (id, arguments) = words.split_first().ok_or(USAGE)?;
    let (namespace, path) = id.split_once(':').filter(|(_, path)| !path.contains('{')).ok_or(USAGE)?;
    let send = |channel: &str, value| Function::Send { channel: channel.into(), value };
    let function = match (path.split_once('/'), arguments) {
        (None, []) if path == "resend" => Function::Resend,
        (None, [arguments]) => send(path, Wanted::Number(value(arguments)?)),
        (Some((channel, "on")), []) => send(channel, Wanted::On),
        (Some((channel, "off")), []) => send(channel, Wanted::Off),
        _ => return Err(USAGE.into()),
    };
    Ok(Command::Function { namespace: namespace.into(), function, audience: syntax::player(actor) })
}

fn value(arguments: &str) -> Result<f64, String> {
    let text = syntax::unquoted(syntax::field(arguments, "value")?.ok_or(USAGE)?);
    let number = syntax::unsuffixed(text).parse();
    finite("`value`", number.map_err(|_| format!("`value` must be a number such as 0.5, not `{}`", brief(text)))?)
}
