//! The functions that play and stop a cue.
//!
//! Each costs one signal, and the resource pack takes the steps. The data pack follows them too, without sending any,
//! so that it can tell a game that has lost its state what each channel held before the cue, or what the cue left.

use super::{
    cue_table,
    data_pack::{FunctionWriter, check_name, template},
    files::filled,
    signals::PARTS,
    word::{self, NO_VALUE, PLAYS},
};
use crate::limits::export::TRACK_STEPS;
use postfx_core::channel::{ChannelTable, Cue};
use std::{collections::BTreeSet, fmt::Write};

/// A tick runs only the functions that may hold a step of its own.
const STEPS_A_FUNCTION: usize = 50;

impl FunctionWriter<'_> {
    /// `number` counts from 1, and `end` is in seconds.
    pub fn cue(
        &mut self,
        table: &ChannelTable,
        number: usize,
        end: f64,
        colours: [[u8; 4]; PARTS],
    ) -> Result<(), String> {
        let cue = &table.cues[number - 1];
        let row = &cue.name.to_lowercase();
        check_name(row)?;
        if cue_table::longest_track(table, cue) > TRACK_STEPS {
            return Err(format!("it has over the limit of {TRACK_STEPS} steps for one channel"));
        }
        let plays = format!("execute if score #word @NS@.work matches {PLAYS} run");
        let stamp = format!(
            "{plays} scoreboard players operation #age @NS@.work = @s @NS@.age.{row}\n{plays} function @NS@:_/stamp\n"
        );
        self.row(row, colours, [&stamp, ""]);
        self.send_again(row);
        self.objectives
            .extend(["age", "at"].map(|kind| format!("scoreboard objectives add @NS@.{kind}.{row} dummy\n")));
        self.add(&format!("{row}/play"), &filled(template!("play"), &[("ROW", row), ("PLAYS", &PLAYS)]));
        self.add(&format!("{row}/stop"), &filled(template!("stop"), &[("ROW", row)]));
        let if_it_plays = format!("execute if score @s @NS@.age.{row} matches 0.. run function @NS@:");
        _ = writeln!(self.playing, "{if_it_plays}_/cue/{row}/advance");
        _ = writeln!(self.reset, "{if_it_plays}{row}/stop");

        // A period need not be whole ticks, so a loop counts in the finest units that fit.
        let tick = cue.period.map_or(1, |period| (1e9 / (20.0 * period + 1.0)).max(1.0) as i32);
        let last = ((20.0 * cue.period.unwrap_or(end) * f64::from(tick)).round() as i32 - 1).max(0);
        let then = match cue.period {
            Some(_) => format!(
                "scoreboard players set #by @NS@.work {}
scoreboard players operation @s @NS@.at.{row} %= #by @NS@.work
function @NS@:_/cue/{row}/steps
scoreboard players set @s @NS@.playing 1",
                last + 1
            ),
            None => format!("function @NS@:_/cue/{row}/end\nscoreboard players reset @s @NS@.value.{row}"),
        };
        let advance = filled(template!("advance"), &[("ROW", row), ("TICK", &tick), ("LAST", &last), ("THEN", &then)]);
        self.add(&format!("_/cue/{row}/advance"), &advance);
        self.steps(table, cue, number, [tick, last])?;

        let mut text = format!("scoreboard players reset @s @NS@.age.{row}\n");
        for entry in cue.steps.iter().flat_map(|step| table.rows(step.channel)).collect::<BTreeSet<_>>() {
            let channel = table.channels[entry].name.to_lowercase();
            let is_its = format!("if score @s @NS@.cue.{channel} matches {number}");
            _ = writeln!(text, "execute {is_its} run function @NS@:_/settle/{channel}");
        }
        self.add(&format!("_/cue/{row}/end"), &text);
        Ok(())
    }

    /// `tick` is a tick in the units of the cue's score `at`, and `last` its highest in a round.
    fn steps(&mut self, table: &ChannelTable, cue: &Cue, number: usize, [tick, last]: [i32; 2]) -> Result<(), String> {
        let row = cue.name.to_lowercase();
        let place = |at: f64| ((20.0 * at * f64::from(tick) - 1e-6).ceil() as i32).min(last);
        let during = |from: f64, to: f64| {
            format!("execute if score @s @NS@.at.{row} matches {}..{} run", place(from), place(to) + tick - 1)
        };
        let mut all = format!("scoreboard players set #cue @NS@.work {number}\n");
        for (part, steps) in cue.steps.chunks(STEPS_A_FUNCTION).enumerate() {
            let mut text = String::new();
            for step in steps {
                for (channel, input) in table.channels[step.channel..].iter().zip(&step.inputs) {
                    let (is_due, word) =
                        (during(step.at, step.at), word::word(input.wrapped_target())? & !word::REPLAYS);
                    _ = writeln!(text, "{is_due} scoreboard players set #word @NS@.work {word}");
                    _ = writeln!(text, "{is_due} function @NS@:_/step/{}", channel.name.to_lowercase());
                }
            }
            let name = format!("_/cue/{row}/steps_{part}");
            _ = writeln!(all, "{} function @NS@:{name}", during(steps[0].at, steps[steps.len() - 1].at));
            self.add(&name, &text);
        }
        self.add(&format!("_/cue/{row}/steps"), &all);
        Ok(())
    }

    /// For a channel's row that a cue has steps for. Gives the lines that its `send` and its `set` gain.
    pub fn cued_row(&mut self, row: &str, rest: i32) -> [String; 2] {
        let fill = |text| filled(text, &[("ROW", &row), ("REST", &rest), ("NO_VALUE", &NO_VALUE)]);
        for (name, text) in [("step", template!("step")), ("base", template!("base")), ("settle", template!("settle"))]
        {
            self.add(&format!("_/{name}/{row}"), &fill(text));
        }
        let objective = |kind| format!("scoreboard objectives add @NS@.{kind}.{row} dummy\n");
        self.objectives.extend(["cue", "base", "target"].map(objective));
        [fill(template!("send_base")), format!("scoreboard players reset @s @NS@.cue.{row}\n")]
    }

    /// Gives the line for `tick`. It comes after all that sends, so that a cue's age is that of its signal.
    pub fn shared_by_cues(&mut self) -> &'static str {
        if self.playing.is_empty() {
            return "";
        }
        self.objectives += "scoreboard objectives add @NS@.playing dummy\n";
        self.add("_/stamp", template!("stamp"));
        self.add("_/cues", &format!("scoreboard players set @s @NS@.playing 0\n{}", self.playing));
        self.heartbeat.insert_str(
            0,
            "# A channel that is at rest goes too, or a cue that is sent again would take its steps over it.
execute if score @s @NS@.playing matches 1 run return run function @NS@:_/send_all\n",
        );
        "execute as @a[scores={@NS@.playing=1}] run function @NS@:_/cues\n"
    }
}
