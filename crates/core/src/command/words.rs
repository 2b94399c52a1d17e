//! Commands as words.

use super::{Command, VERBS, finite, play, wait};
use crate::{
    channel::DriveRequest,
    error::brief,
    spec::{Numbers, Op, colour},
};

pub fn parse(line: &str) -> Result<Command, String> {
    let line = line.strip_prefix('/').unwrap_or(line);
    let (verb, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let (verb, rest) = (verb.to_ascii_lowercase(), rest.trim());
    let words: Vec<&str> = rest.split_whitespace().collect();
    let text = || rest.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(rest);
    match (verb.as_str(), &words[..]) {
        ("send", [channel, _, ..]) => {
            // A list may have spaces at its commas and brackets. Elsewhere a number is the operation's.
            let words = &words[1..];
            let joins = |pair: &[&str]| pair[0].ends_with([',', '[']) || pair[1].starts_with([',', ']']);
            let (value, rest) = words.split_at(1 + words.windows(2).take_while(|pair| joins(pair)).count());
            Ok(Command::Send { channel: (*channel).into(), value: numbers("the value", value)?, drive: drive(rest)? })
        }
        ("play", [cue]) => play((*cue).into(), 0.0),
        ("play", [cue, at, seconds]) if at.eq_ignore_ascii_case("at") => play((*cue).into(), number("`at`", seconds)?),
        ("stop", [cue]) => Ok(Command::Stop((*cue).into())),
        ("set", [_, _, ..]) => {
            // A pass's name may have spaces.
            let name_end = rest.find('.').and_then(|dot| Some(dot + rest[dot..].find(char::is_whitespace)?));
            let (name, value) = rest.split_at(name_end.unwrap_or(words[0].len()));
            Ok(Command::Set(vec![(name.into(), components(value)?)]))
        }
        ("marker", &[red, green, blue, alpha]) => Ok(Command::Marker(bytes([red, green, blue, alpha])?)),
        ("pixel", [word]) if word.eq_ignore_ascii_case("clear") => Ok(Command::ClearPixels),
        ("pixel", &[target, x, y, red, green, blue, alpha]) => {
            let whole = |text: &str| {
                text.parse().map_err(|_| format!("X and Y count pixels from 0, and `{}` does not", brief(text)))
            };
            let (place, colour) = ([whole(x)?, whole(y)?], bytes([red, green, blue, alpha])?);
            Ok(Command::Pixel { target: target.into(), place, colour })
        }
        ("get", [channel]) => Ok(Command::Get((*channel).into())),
        ("wait", [seconds]) => wait(number("the time", seconds)?),
        ("list", []) => Ok(Command::List),
        ("status", []) => Ok(Command::Status),
        ("reset", []) => Ok(Command::Reset),
        ("pause", []) => Ok(Command::Pause),
        ("resume", []) => Ok(Command::Resume),
        ("step", []) => Ok(Command::Step),
        ("reload", []) => Ok(Command::Reload),
        ("quiet", []) => Ok(Command::Quiet),
        ("quit", []) => Ok(Command::Quit),
        ("auth", [_, ..]) => Ok(Command::Auth(rest.into())),
        ("mute", [_, ..]) => Ok(Command::Mute(text().into())),
        ("unmute", [_, ..]) => Ok(Command::Unmute(text().into())),
        ("load", [_, ..]) => Ok(Command::Load(text().into())),
        ("screenshot", [_, ..]) => Ok(Command::Screenshot(text().into())),
        _ => usage(&verb).map_or_else(|| Ok(Command::Other(line.into())), Err),
    }
}

/// The error for wrong arguments, if the verb is ours.
fn usage(verb: &str) -> Option<String> {
    let (_, arguments) = VERBS.iter().find(|(known, _)| *known == verb)?;
    Some(format!("expected `{}`", format!("{verb} {arguments}").trim_end()))
}

fn drive(words: &[&str]) -> Result<DriveRequest, String> {
    let is_key = |word: &str| ["over", "ease", "from"].iter().any(|key| key.eq_ignore_ascii_case(word));
    let (motion, keyed) = words.split_at(words.iter().position(|word| is_key(word)).unwrap_or(words.len()));
    let mut request = DriveRequest {
        op: motion.first().map(|word| operation(word)).transpose()?,
        rate: motion.get(1).map(|rate| number("the rate", rate)).transpose()?,
        max_speed: motion.get(2).map(|cap| number("`max_speed`", cap)).transpose()?,
        ..DriveRequest::default()
    };
    let mut is_wrong = motion.len() > 3;
    for clause in keyed.chunk_by(|_, next| !is_key(next)) {
        is_wrong |= match (&*clause[0].to_ascii_lowercase(), &clause[1..]) {
            ("over", [seconds]) => request.over.replace(number("`over`", seconds)?).is_some(),
            ("ease", words @ [_, ..]) => request.ease.replace(words.join(" ").parse()?).is_some(),
            ("from", words @ [first, others @ ..]) if others.is_empty() || first.contains([',', '[']) => {
                request.from.replace(numbers("`from`", words)?).is_some()
            }
            _ => true,
        };
    }
    if is_wrong { Err(usage("send").unwrap_or_default()) } else { Ok(request) }
}

fn operation(word: &str) -> Result<Op, String> {
    let hint = if word.parse::<f64>().is_ok() { "; between the numbers of one value, write commas" } else { "" };
    word.parse().map_err(|cause: String| cause + hint)
}

fn items(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || matches!(c, ',' | '[' | ']')).filter(|word| !word.is_empty())
}

fn numbers(what: &str, words: &[&str]) -> Result<Numbers, String> {
    let text = words.join(" ");
    Numbers::new(&colour(&text).unwrap_or_else(|| items(&text).map(|word| number(what, word)).collect())?)
}

/// Numbers with commas or spaces between them, and perhaps in brackets; `true` or `false`; or `#rrggbb` or `#rrggbbaa`.
pub fn components(text: &str) -> Result<Vec<f64>, String> {
    let component = |word: &str| match word.to_ascii_lowercase().parse::<bool>() {
        Ok(flag) => Ok(flag.into()),
        Err(_) => number("the value", word),
    };
    colour(text).unwrap_or_else(|| items(text).map(component).collect())
}

fn number(what: &str, text: &str) -> Result<f64, String> {
    finite(what, text.parse().map_err(|_| format!("{what} must be a number such as 0.5, not `{}`", brief(text)))?)
}

fn bytes(words: [&str; 4]) -> Result<[u8; 4], String> {
    let [red, green, blue, alpha] = words.map(|word| {
        word.parse().map_err(|_| format!("a colour is four whole numbers from 0 to 255, and `{}` is none", brief(word)))
    });
    Ok([red?, green?, blue?, alpha?])
}
