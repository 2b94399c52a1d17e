//! The game's `/execute` command, as far as it runs a `particle` or a `function`.

use super::{Command, function, particle};

/// The conditions of `execute` cannot be tested here, and count as met.
pub fn parse(words: &[&str]) -> Result<Command, String> {
    let is = |word: &str, verb: &str| word.trim_start_matches("minecraft:").eq_ignore_ascii_case(verb);
    let run =
        words.windows(2).position(|pair| is(pair[0], "run") && (is(pair[1], "particle") || is(pair[1], "function")));
    let run = run.ok_or("only `execute ... run particle ...` and `... run function ...` mean anything here")?;
    let actor = words[..run].windows(2).enumerate().rev().find(|&(at, pair)| {
        is(pair[0], "as")
            && !(at > 0 && (is(words[at - 1], "positioned") || is(words[at - 1], "rotated")))
            && pair[1] != "@s"
    });
    let parse = if is(words[run + 1], "function") { function::parse } else { particle::parse };
    parse(&words[run + 2..], actor.map(|(_, pair)| pair[1]))
}
