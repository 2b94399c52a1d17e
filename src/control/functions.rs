//! Does what an exported data pack's functions would: to a pipeline's channels, or with particles for its pack.

use super::Controller;
use crate::{
    channel::{
        Drive, Input, Table,
        signal::{self, Directory},
    },
    command::{Function, Wanted},
    error::{brief, unknown},
    graph::Graph,
};
use std::collections::HashMap;

/// Each channel's last sequence number and value, by its name in lower case. Like the game's, it outlasts a reset.
#[derive(Default)]
pub struct Scoreboard(HashMap<String, (u8, f64)>);

impl Scoreboard {
    /// Counts a signal, which repeats the last value if it has none. `None` if there is nothing to send.
    fn post(&mut self, channel: &str, value: Option<f64>) -> Option<(u8, f64)> {
        let last = self.0.get(channel).copied();
        let next = (last.map_or(1, |last| last.0.wrapping_add(1)), value.or(last.map(|last| last.1))?);
        self.0.insert(channel.into(), next);
        Some(next)
    }
}

impl Controller {
    pub(super) fn call(&self, namespace: &str, function: &Function) -> Result<(), String> {
        let pipeline = self.0.pipeline.read();
        let Graph { pack, channels, particle_fault, .. } = &*pipeline.graph;
        match (pack.as_ref().map(|pack| &pack.directory), particle_fault) {
            // The pipeline does not know under which namespace it will be exported.
            (None, _) => self.steer(channels, function),
            (Some(None), _) => {
                Err("only a pack from `postfx export`, with its postfx.json intact, has functions; use `/particle`"
                    .into())
            }
            (Some(Some(Directory { namespace: own, .. })), _) if own != namespace => {
                Err(format!("the pack's namespace is `{}`, not `{}`", brief(own), brief(namespace)))
            }
            (_, Some(fault)) => Err(fault.clone()),
            (Some(Some(directory)), None) => self.signal(directory, function),
        }
    }

    fn steer(&self, table: &Table, function: &Function) -> Result<(), String> {
        let names: Vec<_> = table.channels.iter().map(|channel| channel.name.to_lowercase()).collect();
        let mut scoreboard = self.0.scoreboard.lock();
        for (index, wanted) in addressed(&names, function)? {
            let channel = &table.channels[index];
            let value = wanted.map(|wanted| wanted.number(channel.marker_range));
            let Some((_, target)) = scoreboard.post(&names[index], value) else { continue };
            let (mut input, mut desk) = (channel.input(target, Default::default())?, self.0.desk.lock());
            if wanted.is_none() {
                input =
                    Input { from: None, drive: if desk.read(index).seen { input.drive } else { Drive::SET }, target };
            }
            desk.send(index, input);
        }
        Ok(())
    }

    fn signal(&self, Directory { channels, .. }: &Directory, function: &Function) -> Result<(), String> {
        let names: Vec<_> = channels.iter().map(|address| address.name.clone()).collect();
        let mut scoreboard = self.0.scoreboard.lock();
        for (index, wanted) in addressed(&names, function)? {
            let address = &channels[index];
            let value = wanted.map(|wanted| wanted.number([address.off, address.on]));
            value.map(signal::word).transpose()?;
            let Some((sequence, value)) = scoreboard.post(&address.name, value) else { continue };
            let (word, mut desk) = (signal::word(value)? + i32::from(wanted.is_none()), self.0.desk.lock());
            address.colours(sequence, word).into_iter().for_each(|colour| desk.spawn(colour));
        }
        Ok(())
    }
}

/// The channels that a function is for, each with its value, or with none for a resend.
fn addressed(names: &[String], function: &Function) -> Result<Vec<(usize, Option<Wanted>)>, String> {
    let Function::Send { channel, value } = function else {
        return Ok((0..names.len()).map(|index| (index, None)).collect());
    };
    let index = names.iter().position(|name| name == channel).ok_or_else(|| unknown("channel", channel, names))?;
    Ok(vec![(index, Some(*value))])
}
