//! The game's commands. Under a pack the model of the game runs them; a pipeline does what its export would.

use crate::{
    game::{self, Changed, Game, Request, Setup},
    packets::{self, Packets, Taken},
};
use postfx_core::{
    camera::Camera,
    command::{self, Outcome},
    control::{ControlState, World},
    error::{brief, unknown},
    graph::{Graph, WorldFrame, plain_name},
};
use serde_json::{Map, Value, json};
use std::{collections::HashMap, sync::Arc};

/// The game's commands, and ours for leaving a world and coming back, and for a server's particle packet.
pub const VERBS: [&str; 10] =
    ["particle", "function", "execute", "scoreboard", "trigger", "tp", "teleport", "kill", "rejoin", "packet"];
const USAGE: &str = "expected `function NS:CHANNEL {value:NUMBER}`, `NS:CHANNEL/on`, `NS:CHANNEL/off`, `NS:CUE/play`, `NS:CUE/stop`, \
    `NS:resend` or `NS:reset`";

/// What a pipeline's channels were sent, by their names. Like the game's scoreboard, it outlasts `reset`.
#[derive(Default)]
struct Sent {
    values: HashMap<String, Vec<f64>>,
    scores: HashMap<String, i32>,
    /// Whether each trigger is on, by the name after `NS.mute.`, which is empty for `NS.mute`.
    triggers: HashMap<String, bool>,
    /// Every channel has followed its score, but for what the scoreboard says has changed.
    is_synced: bool,
}

#[derive(Default)]
pub struct GameWorld {
    game: Game,
    sent: Sent,
    packets: Packets,
    /// Of each channel. This and `followers` would otherwise cost each line a look at every channel.
    off_and_on: Vec<[f64; 2]>,
    /// The channels that follow each objective.
    followers: HashMap<String, Vec<usize>>,
}

impl World for GameWorld {
    fn verbs(&self) -> &'static [&'static str] {
        &VERBS
    }

    fn command(&mut self, line: &str, graph: &Graph, state: &mut ControlState) -> Option<Outcome> {
        let words: Vec<_> = line.split_whitespace().collect();
        match words.first()?.to_ascii_lowercase().trim_start_matches("minecraft:") {
            "rejoin" => Some(self.game.rejoin(&words[1..], state.command_time()).map(|()| Map::new())),
            "packet" => Some(self.packet(&words[1..], graph, state)),
            verb => game::VERBS.contains(&verb).then(|| self.play(line, graph, state)),
        }
    }

    fn marker(&mut self, colour: [u8; 4], graph: &Graph, state: &mut ControlState) -> Result<(), String> {
        self.check_particles()?;
        if self.game.setup.is_none() {
            return state.marker(colour, graph);
        }
        self.game.spawn_ahead(colour, state.command_time());
        Ok(())
    }

    fn install(&mut self, graph: &Graph) {
        (self.off_and_on, self.followers, self.sent.is_synced) = (graph.off_and_on().collect(), HashMap::new(), false);
        for (index, channel) in graph.channels.channels.iter().enumerate() {
            if let Some(score) = &channel.score {
                self.followers.entry(score.objective.clone()).or_default().push(index);
            }
        }
        self.packets = Packets::new(graph);
        self.game.install(graph.imported.as_ref().and_then(|pack| pack.data.clone().downcast::<Setup>().ok()));
    }

    fn set_player(&mut self, name: Option<&str>) {
        self.game.player = name.map(String::from);
        self.sent.is_synced = false;
    }

    fn reset(&mut self) {
        self.game.particles.clear();
        self.packets.forget();
    }

    fn status(&self) -> Map<String, Value> {
        self.game.setup.iter().map(|_| ("particles".into(), self.game.particles.count().into())).collect()
    }

    fn frame(&mut self, time: f64, (camera, aspect): (&Camera, f32), counts: bool, frame: &mut WorldFrame) {
        self.game.frame(time, camera, aspect, counts, &mut frame.instances);
        (frame.time, frame.resets) = (time + self.game.age, self.game.wipes);
    }
}

impl GameWorld {
    fn check_particles(&self) -> Result<(), String> {
        self.game.setup.as_ref().and_then(|setup| setup.particle_error.clone()).map_or(Ok(()), Err)
    }

    fn packet(&mut self, words: &[&str], graph: &Graph, state: &mut ControlState) -> Outcome {
        let bytes = words.iter().map(|word| word.parse().ok()).collect::<Option<Vec<u8>>>();
        let colour = bytes.and_then(|bytes| bytes.try_into().ok());
        let colour = colour.ok_or("expected `packet R G B A`, with whole numbers from 0 to 255")?;
        if self.game.setup.is_some() {
            return Err("a pack reads its particles itself; use `marker`".into());
        }
        let taken = self.packets.take(colour, graph, state);
        command::fields(json!({ "taken": taken != Taken::No, "mute": taken == Taken::Mute }))
    }

    fn play(&mut self, line: &str, graph: &Graph, state: &mut ControlState) -> Outcome {
        self.check_particles()?;
        for request in self.game.run(line, state.command_time())? {
            match request {
                Request::Skipped => return command::fields(json!({ "skipped": true })),
                Request::Marker(colour) => state.marker(colour, graph)?,
                Request::Function { path, arguments } => self.function(&path, &arguments, graph, state)?,
                Request::Trigger(objective, score) => self.trigger(&objective, score, graph, state)?,
            }
        }
        self.follow_scores(graph, state).map(|()| Map::new())
    }

    /// From here on, a pipeline acts as its exported packs would.
    fn function(
        &mut self,
        path: &str,
        arguments: &[(String, String)],
        graph: &Graph,
        state: &mut ControlState,
    ) -> Result<(), String> {
        let table = &graph.channels;
        let find = |name: &str| {
            let is_its = |&index: &usize| table.channels[index].whole_name().to_lowercase() == name;
            let found = table.by_upper_name(&name.to_ascii_uppercase()).filter(is_its);
            found.ok_or_else(|| match table.cues.iter().any(|cue| cue.name.to_lowercase() == name) {
                true => format!("`{0}` is a cue, and not a channel; use `NS:{0}/play`", brief(name)),
                false => unknown("channel", name, table.wholes().map(|(own, _)| own.to_lowercase())),
            })
        };
        let needs_a_list = |index: usize| {
            let (name, count) = (table.channels[index].whole_name().to_lowercase(), table.rows(index).len());
            format!("`{}` has {count} numbers; give it `{{value:[{}]}}`", brief(&name), vec!["NUMBER"; count].join(","))
        };
        match (path.split_once('/'), arguments) {
            (_, []) if path == "resend" => {
                self.resend(graph, state);
                Ok(())
            }
            (_, []) if path == graph.reset_function() => {
                (self.sent.values, self.sent.scores, self.sent.is_synced) = Default::default();
                state.reset_channels();
                Ok(())
            }
            (Some((name, end @ ("off" | "on"))), []) => {
                let index = find(name)?;
                if table.rows(index).len() > 1 {
                    return Err(needs_a_list(index));
                }
                self.send(index, &[self.off_and_on[index][usize::from(end == "on")]], graph, state)
            }
            (Some((name, verb @ ("play" | "stop"))), []) => {
                let names = || table.cues.iter().map(|cue| cue.name.to_lowercase());
                let cue = names().position(|own| own == name).ok_or_else(|| unknown("cue", name, names()))?;
                state.play(&table.cues[cue].name, (verb == "play").then_some(0.0))
            }
            (None, []) if table.cues.iter().any(|cue| cue.name.to_lowercase() == path) => find(path).map(drop),
            (None, _) => {
                let (_, text) = arguments.iter().find(|(key, _)| key == "value").ok_or(USAGE)?;
                if let Some((key, _)) = arguments.iter().find(|(key, _)| key != "value") {
                    let cause = "and the game would ignore it; a channel moves as the pipeline says";
                    return Err(format!("a channel's function takes no `{}`, {cause}", brief(key)));
                }
                let index = find(path)?;
                let values = match table.rows(index).len() {
                    1 => vec![
                        text.parse()
                            .map_err(|_| format!("`value` must be a number such as 0.5, not `{}`", brief(text)))?,
                    ],
                    count => {
                        game::numbers(text).filter(|list| list.len() == count).ok_or_else(|| needs_a_list(index))?
                    }
                };
                values.iter().try_for_each(|&value| command::finite("`value`", value).map(drop))?;
                self.send(index, &values, graph, state)
            }
            _ => Err(USAGE.into()),
        }
    }

    fn send(&mut self, index: usize, values: &[f64], graph: &Graph, state: &mut ControlState) -> Result<(), String> {
        state.send_all(index, &graph.channels.inputs(index, values, Default::default())?);
        self.sent.values.insert(graph.channels.channels[index].whole_name().into(), values.into());
        Ok(())
    }

    /// It fires no flash, and leaves alone a channel that is on its way to the right value, or that a cue may have moved.
    fn resend(&self, graph: &Graph, state: &mut ControlState) {
        let cued = packets::cued_channels(&graph.channels.cues);
        for (name, entries) in graph.channels.wholes() {
            if !cued.contains(&entries.start) || !state.read(entries.start).seen {
                packets::restore(entries.start, self.sent.values.get(name).map(Vec::as_slice), graph, state);
            }
        }
    }

    fn follow_scores(&mut self, graph: &Graph, state: &mut ControlState) -> Result<(), String> {
        let (channels, followers) = (&graph.channels.channels, &self.followers);
        let due = match (self.game.changed_scores(), std::mem::replace(&mut self.sent.is_synced, true)) {
            (Changed::Nowhere, true) => Vec::new(),
            (Changed::In(objective), true) => followers.get(&objective).cloned().unwrap_or_default(),
            _ => followers.values().flatten().copied().collect(),
        };
        for (index, channel) in due.into_iter().map(|index| (index, &channels[index])) {
            let Some(followed) = &channel.score else { continue };
            let score = self.game.score(followed.holder.as_deref(), &followed.objective);
            let before = match score {
                Some(score) => self.sent.scores.insert(channel.name.clone(), score),
                None => self.sent.scores.remove(&channel.name),
            };
            let value = score.map_or(channel.initial, |score| f64::from(score) * followed.scale.unwrap_or(1.0));
            let is_a_change =
                before.is_some() || value != channel.initial || self.sent.values.contains_key(&channel.name);
            if score != before && score.is_none() && channel.is_flash() {
                self.sent.values.remove(&channel.name);
                state.put(index, None);
            } else if score != before && is_a_change {
                self.send(index, &[value], graph, state)?;
            }
        }
        Ok(())
    }

    fn trigger(&mut self, objective: &str, score: i32, graph: &Graph, state: &mut ControlState) -> Result<(), String> {
        let own = |name: &str| format!(".mute.{}", plain_name(name));
        let named = graph.mutable.iter().find(|name| objective.ends_with(&own(name)));
        if graph.mutable.is_empty() {
            return Err("the pipeline has no trigger, since nothing in it is `mutable`".into());
        } else if named.is_none() && !objective.ends_with(".mute") {
            let known = graph.mutable.iter().map(|name| format!("NS{}", own(name)));
            return Err(unknown("trigger", objective, known.chain(["NS.mute".into()])));
        }
        self.sent.triggers.insert(named.map(|name| name.to_string()).unwrap_or_default(), score % 2 != 0);
        let (triggers, muted) = (&self.sent.triggers, Arc::make_mut(&mut state.overrides.muted));
        for name in graph.mutable.iter().filter(|name| named.is_none_or(|named| named == *name)) {
            if ["", name].iter().any(|name| triggers.get(*name) == Some(&true)) {
                muted.insert(name.to_string());
            } else {
                muted.remove(&**name);
            }
        }
        Ok(())
    }
}
