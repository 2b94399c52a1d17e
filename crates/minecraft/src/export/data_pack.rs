//! The functions that control an exported pack, each for the player who runs it.
//!
//! A call only notes its value on the scoreboard. The `tick` function sends it, so that a channel gets one signal a
//! tick at most, and sends it again whenever the player's game may have lost it.

use super::{
    context::ExportContext,
    cue_table,
    files::{Files, argb, filled, json_file},
    idle,
    signals::{PARTS, Signals},
    word::{self, MANTISSA_END, NO_VALUE, TIERS},
};
use crate::limits::export::NAME_BYTES;
use postfx_core::{
    error::{Result, brief},
    graph::Graph,
};
use serde_json::json;
use std::{fmt::Write, ops::Range};

macro_rules! template {
    ($name:literal) => {
        include_str!(concat!("functions/", $name, ".mcfunction"))
    };
}
pub(super) use template;

const IS_SET: &str = "matches -2147483648..";

/// The files so far, and the lines that each row adds to the functions that serve them all.
#[derive(Default)]
pub struct FunctionWriter<'a> {
    /// What the next functions say of their origin.
    about: &'a str,
    /// By name, each with its `about`.
    functions: Vec<(String, &'a str, String)>,
    pub objectives: String,
    follow: String,
    calls: String,
    send_all: String,
    pub heartbeat: String,
    pub reset: String,
    /// Advances each cue that plays.
    pub playing: String,
    mutes: String,
    /// For how long a signal keeps the camera's carrier alive, unless it always is, or never.
    camera_ticks: Option<i32>,
}

/// Private functions are in the folder `_`, which no channel can be called.
pub fn files(context: ExportContext, about_channels: &[String]) -> Result<Files> {
    let ExportContext { graph, signals, namespace, about, .. } = context;
    let (mut writer, mut files) = (FunctionWriter { about, ..Default::default() }, Files::new());
    if signals.is_empty() {
        ["resend", "reset"].into_iter().for_each(|name| writer.add(name, "# There is no channel.\n"));
    } else {
        writer.camera_ticks = signals.camera.and_then(|_| idle::ticks_needed(graph));
        // These come first, so that they never arrive after the values that they would wipe.
        for (name, row) in [("_join", signals.join_row()), ("_clear", signals.clear_row())] {
            writer.row(name, signals.colours(row), ["", ""]);
        }
        writer.send_all = resent("_join", "");
        let (table, ends) = (&graph.channels, graph.off_and_on().collect::<Vec<_>>());
        let tracks = cue_table::track_addresses(table);
        for (name, entries) in table.wholes() {
            let (first, name) = (entries.start, &name.to_lowercase());
            writer.about = &about_channels[first];
            let written = match entries.len() {
                _ if name == "resend" => {
                    Err("the data pack has a function of that name already; rename the channel".into())
                }
                1 => writer.channel(graph, signals, first, ends[first], tracks.contains_key(&first)),
                _ => writer.vector(graph, signals, entries, tracks.contains_key(&first)),
            };
            written.map_err(|cause| format!("cannot export the channel `{}`: {cause}", brief(name)))?;
        }
        writer.about = about;
        for (row, mute) in (signals.channels + 1..).zip(&signals.mutes) {
            writer.mute(mute, signals.colours(row));
        }
        for (index, (cue, end)) in table.cues.iter().zip(cue_table::ends(graph)).enumerate() {
            let written = writer.cue(table, index + 1, end, signals.colours(signals.cue_row() + index));
            written.map_err(|cause| format!("cannot export the cue `{}`: {cause}", brief(&cue.name.to_lowercase())))?;
        }
        writer.shared(signals, graph.reset_function());
        for tag in ["load", "tick"] {
            // Not required, so that a map's own tag that this was merged into outlasts the function.
            let values = json!([{ "id": format!("{namespace}:_/{tag}"), "required": false }]);
            files.insert(
                format!("data/minecraft/tags/function/{tag}.json"),
                json_file(&json!({ "_comment": about, "values": values })),
            );
        }
        let (criteria, reward) =
            (json!({ "portal": { "trigger": "minecraft:changed_dimension" } }), format!("{namespace}:_/portal"));
        let advancement = json!({ "_comment": about, "criteria": criteria, "rewards": { "function": reward } });
        files.insert(format!("data/{namespace}/advancement/_/portal.json"), json_file(&advancement));
    }
    for (name, about, text) in writer.functions {
        let text = format!("# {about}\n{}", filled(&text, &[("NS", namespace)]));
        files.insert(format!("data/{namespace}/function/{name}.mcfunction"), text.into());
    }
    Ok(files)
}

/// A name becomes that of files.
pub fn check_name(name: &str) -> Result<(), String> {
    if name.len() > NAME_BYTES {
        return Err(format!("its name is over the limit of {NAME_BYTES} characters"));
    }
    super::namespace::check_on_windows(name)
}

/// A row that is still being repeated needs no resend.
fn if_resent(row: &str, conditions: &str) -> String {
    format!("execute if score @s @NS@.value.{row} {IS_SET} {conditions}unless score @s @NS@.due.{row} matches 1.. run")
}

fn resent(row: &str, conditions: &str) -> String {
    format!("{} function @NS@:_/send/{row}\n", if_resent(row, conditions))
}

/// The conditions, of which at most one holds, under which a wiped row would look different. It does not with any
/// of the words `at_rest`.
fn away_from_rest(row: &str, at_rest: &[i32], is_cued: bool) -> Vec<String> {
    let is_away = |kind: &str| {
        let unless = |word| format!("unless score @s @NS@.{kind}.{row} matches {word} ");
        at_rest.iter().chain([&NO_VALUE]).map(unless).collect::<String>()
    };
    if !is_cued {
        return vec![is_away("value")];
    }
    let by_a_cue = format!("score @s @NS@.cue.{row} matches 0..");
    vec![format!("unless {by_a_cue} {}", is_away("value")), format!("if {by_a_cue} {}", is_away("base"))]
}

impl FunctionWriter<'_> {
    pub fn add(&mut self, name: &str, text: &str) {
        self.functions.push((name.into(), self.about, text.into()));
    }

    /// The last argument is further lines for its `send` and its `set`.
    pub fn row(&mut self, row: &str, colours: [[u8; 4]; PARTS], [on_send, on_set]: [&str; 2]) {
        let set = |(part, colour)| format!("scoreboard players set #colour{part} @NS@.work {}\n", argb(colour));
        let mut colours: String = colours.into_iter().enumerate().map(set).collect();
        colours += on_send;
        if let Some(ticks) = self.camera_ticks.filter(|_| !row.starts_with('_')) {
            _ = writeln!(colours, "scoreboard players set @s @NS@.camera {ticks}");
        }
        self.add(&format!("_/send/{row}"), &filled(template!("send"), &[("ROW", &row), ("COLOURS", &colours)]));
        self.objectives
            .extend(["value", "due"].map(|kind| format!("scoreboard objectives add @NS@.{kind}.{row} dummy\n")));
        if row != "_join" {
            self.add(&format!("_/set/{row}"), &(filled(template!("set"), &[("ROW", &row)]) + on_set));
            _ = writeln!(self.calls, "execute if score @s @NS@.due.{row} matches 1.. run function @NS@:_/send/{row}");
        }
    }

    /// After the player's game may have lost it.
    pub fn send_again(&mut self, row: &str) {
        self.send_all += &resent(row, "");
    }

    fn keep_up(&mut self, row: &str, at_rest: &[i32], is_cued: bool) {
        self.send_again(row);
        self.heartbeat.extend(away_from_rest(row, at_rest, is_cued).iter().map(|conditions| resent(row, conditions)));
    }

    /// `value` is the commands that turn the score that was seen into the number in storage.
    fn follow(&mut self, row: &str, score: &str, value: &str, rest: i32) {
        let text = filled(
            template!("follow"),
            &[("VALUE", &value), ("SCORE", &score), ("REST", &rest), ("NO_VALUE", &NO_VALUE), ("ROW", &row)],
        );
        self.add(&format!("_/follow/{row}"), &text);
        _ = writeln!(self.objectives, "scoreboard objectives add @NS@.seen.{row} dummy");
        let has_changed = format!("if score {score} {IS_SET} unless score {score} = @s @NS@.seen.{row}");
        _ = writeln!(self.follow, "execute as @a {has_changed} run function @NS@:_/follow/{row}");
    }

    /// The row of one number of a channel. Gives its name, and the word of its initial value.
    fn entry(&mut self, graph: &Graph, signals: &Signals, index: usize, is_cued: bool) -> (String, i32) {
        let channel = &graph.channels.channels[index];
        let (row, rest) = (channel.name.to_lowercase(), word::word(channel.initial).unwrap_or(NO_VALUE));
        let [on_send, on_set] = if is_cued { self.cued_row(&row, rest) } else { Default::default() };
        self.row(&row, signals.colours(index + 1), [&on_send, &on_set]);
        _ = writeln!(self.reset, "execute if score @s @NS@.value.{row} {IS_SET} run function @NS@:_/set/{row}");
        (row, rest)
    }

    /// Its numbers are set together or not at all, and always sent together.
    fn vector(&mut self, graph: &Graph, signals: &Signals, entries: Range<usize>, is_cued: bool) -> Result<(), String> {
        let (name, count) = (&graph.channels.channels[entries.start].whole_name().to_lowercase(), entries.len());
        check_name(name)?;
        let [mut encode, mut set, mut send, mut keep] = [const { String::new() }; 4];
        for (part, index) in entries.enumerate() {
            let (row, rest) = &self.entry(graph, signals, index, is_cued);
            self.send_again(row);
            encode += &filled(template!("component"), &[("PART", &part)]);
            _ = writeln!(set, "scoreboard players operation #word @NS@.work = #word{part} @NS@.work");
            _ = writeln!(set, "function @NS@:_/set/{row}");
            _ = writeln!(send, "function @NS@:_/send/{row}");
            for conditions in away_from_rest(row, &[*rest], is_cued) {
                _ = writeln!(keep, "{} return run function @NS@:_/send/{name}", if_resent(row, &conditions));
            }
        }
        let (last, example) = (count - 1, vec!["0.5"; count].join(","));
        let text =
            filled(template!("vector"), &[("NAME", name), ("EXAMPLE", &example), ("LAST", &last), ("COUNT", &count)]);
        self.add(name, &(text + &encode + &set));
        self.add(&format!("_/send/{name}"), &send);
        self.add(&format!("_/keep/{name}"), &keep);
        _ = writeln!(self.heartbeat, "function @NS@:_/keep/{name}");
        Ok(())
    }

    fn channel(
        &mut self,
        graph: &Graph,
        signals: &Signals,
        index: usize,
        ends: [f64; 2],
        is_cued: bool,
    ) -> Result<(), String> {
        let channel = &graph.channels.channels[index];
        let (ref row, rest) = self.entry(graph, signals, index, is_cued);
        check_name(row)?;
        self.add(row, &filled(template!("channel"), &[("ROW", row)]));
        for (name, value) in ["off", "on"].into_iter().zip(ends) {
            word::word(value)?;
            self.add(&format!("{row}/{name}"), &format!("function @NS@:{row} {{value:{value}d}}\n"));
        }
        let spent = word::word(ends[1]).ok().filter(|_| idle::is_spent_at(graph, index, ends[1]));
        self.keep_up(row, &[rest].into_iter().chain(spent).collect::<Vec<_>>(), is_cued);
        if let Some(followed) = &channel.score {
            let (holder, scale) = (followed.holder.as_deref().unwrap_or("@s"), followed.scale.unwrap_or(1.0));
            let (score, seen) = (format!("{holder} {}", followed.objective), format!("@NS@.seen.{row}"));
            let value = format!(
                "execute store result storage @NS@:signal value double {scale} run scoreboard players get @s {seen}"
            );
            self.follow(row, &score, &value, rest);
            // Any call would fire a flash.
            let word = if channel.is_flash() { NO_VALUE } else { rest };
            self.add(&format!("_/unfollow/{row}"), &filled(template!("unfollow"), &[("ROW", row), ("REST", &word)]));
            // A selector also does without an objective that was removed.
            let is_unset = match &followed.holder {
                Some(_) => format!("score {score} {IS_SET}"),
                None => format!("entity @s[scores={{{}=-2147483648..}}]", followed.objective),
            };
            let is_gone = format!("if score @s {seen} {IS_SET} unless {is_unset}");
            _ = writeln!(self.follow, "execute as @a {is_gone} run function @NS@:_/unfollow/{row}");
            _ = writeln!(self.reset, "scoreboard players reset @s {seen}");
        }
        Ok(())
    }

    /// The trigger's score is the state itself: an odd one mutes.
    fn mute(&mut self, mute: &str, colours: [[u8; 4]; PARTS]) {
        let (row, trigger) = (&format!("_{mute}"), format!("@NS@.{mute}"));
        self.row(row, colours, ["", ""]);
        self.keep_up(row, &[0], false);
        _ = writeln!(self.objectives, "scoreboard objectives add {trigger} trigger");
        _ = writeln!(self.follow, "scoreboard players enable @a {trigger}");
        let value = format!(
            "scoreboard players operation #mute @NS@.work = @s {trigger}
execute store result storage @NS@:signal value double 1 run scoreboard players operation #mute @NS@.work %= #2 @NS@.work"
        );
        self.follow(row, &format!("@s {trigger}"), &value, 0);
        let is_on = format!("unless score @s @NS@.busy matches 1.. if score @s @NS@.value.{row} matches 1..");
        _ = writeln!(self.mutes, "execute {is_on} run scoreboard players set @s @NS@.due.{row} 9");
    }

    fn camera(&mut self, colour: [u8; 4]) -> String {
        let particle = format!("at @s anchored eyes run particle minecraft:entity_effect{{color:{}}}", argb(colour));
        let [near, far] = [0.5, 48.0].map(|ahead| format!("{particle} ^ ^ ^{ahead} 0 0 0 0 1 force @s"));
        let players = if self.camera_ticks.is_some() { "@a[scores={@NS@.camera=1..}]" } else { "@a" };
        let mut text = filled(template!("camera"), &[("PLAYERS", &players), ("NEAR", &near), ("FAR", &far)]);
        if let Some(ticks) = self.camera_ticks {
            self.objectives += "scoreboard objectives add @NS@.camera dummy\n";
            _ = writeln!(text, "# One goes with each signal, and none while every channel is at rest.");
            _ = writeln!(text, "execute as @a[scores={{@NS@.camera={ticks}}}] {near}");
            _ = writeln!(text, "scoreboard players remove {players} @NS@.camera 1");
        }
        text
    }

    fn shared(&mut self, signals: &Signals, reset: &str) {
        let camera = signals.camera.map_or(String::new(), |colour| self.camera(colour));
        let cues = self.shared_by_cues();
        let parts: String = (0..PARTS).map(|part| filled(template!("part"), &[("PART", &part)])).collect();
        let functions = [
            ("resend", [template!("resend"), if signals.cues > 0 { template!("resend_now") } else { "" }].concat()),
            (reset, filled(template!("reset"), &[("NO_VALUE", &NO_VALUE), ("CHANNELS", &self.reset)])),
            ("_/load", filled(template!("load"), &[("OBJECTIVES", &self.objectives)])),
            ("_/tick", filled(template!("tick"), &[("FOLLOW", &self.follow), ("CAMERA", &camera)]) + cues),
            ("_/wake", filled(template!("wake"), &[("MUTES", &self.mutes)])),
            ("_/calls", format!("scoreboard players remove @s @NS@.busy 1\n{}", self.calls)),
            ("_/send_all", self.send_all.clone()),
            ("_/heartbeat", self.heartbeat.clone()),
            ("_/encode", encode()),
            ("_/signal", filled(template!("signal"), &[("PARTS", &parts)])),
            ("_/spawn", template!("spawn").into()),
            ("_/start", template!("start").into()),
            ("_/join", template!("join").into()),
            ("_/respawn", template!("respawn").into()),
            ("_/portal", template!("portal").into()),
            ("_/arrive", template!("arrive").into()),
            ("_/restore", template!("restore").into()),
        ];
        functions.into_iter().for_each(|(name, text)| self.add(name, &text));
    }
}

/// [`word::word`], in commands.
fn encode() -> String {
    let fits = format!("score #word @NS@.work matches {}..{}", -MANTISSA_END, MANTISSA_END - 1);
    let scaled = |tier| {
        format!("store result score #word @NS@.work run data get storage @NS@:signal value {}", word::scale(tier))
    };
    let coarser = (1..TIERS).map(|tier| {
        let (step, scaled) = (format!("scoreboard players set #tier @NS@.work {}", 2 * tier), scaled(tier));
        format!("execute unless {fits} run {step}\nexecute unless {fits} {scaled}\n")
    });
    let coarser: String = coarser.collect();
    filled(template!("encode"), &[("FINEST", &scaled(0)), ("COARSER", &coarser.trim_end()), ("FITS", &fits)])
}
