//! Playing cues: each step becomes an input, at its own time.

use super::ChannelStates;
use crate::channel::{ChannelInput, Drive, playhead::Playhead};
use std::collections::{BTreeMap, BTreeSet};

/// Where a cue found its channels, so that a seek within it always gives the same.
#[derive(Clone)]
pub(super) struct Origin {
    /// By the name of each channel's first entry.
    values: BTreeMap<String, Vec<f64>>,
    /// Then it counts past the cue's end too.
    is_sought: bool,
}

impl ChannelStates {
    /// Starts a cue as if `seconds` ago. If it `holds`, that counts from the next frame's time and not from `now`.
    pub fn play(&mut self, index: usize, seconds: f64, now: f64, holds: bool) {
        self.run_cues(now);
        let (table, mut playhead) = (self.table.clone(), Playhead::new(index, now - seconds));
        let (cue, was_playing) = (&table.cues[index], self.playheads.iter().any(|other| other.cue == index));
        let channels = BTreeSet::from_iter(cue.steps.iter().map(|step| step.channel));
        let origin = self.origins.remove(&cue.name).filter(|origin| seconds > 0.0 && (was_playing || origin.is_sought));
        let mut inputs = Vec::from_iter(
            origin.iter().flat_map(|origin| self.way_back(origin, now)).map(|back| (playhead.start, back)),
        );
        let mut values = origin.map(|origin| origin.values).unwrap_or_default();
        for &first in &channels {
            let found = || table.rows(first).map(|entry| self.read(entry, now).output).collect();
            values.entry(table.channels[first].name.clone()).or_insert_with(found);
        }
        playhead.leap(cue, now);
        while let Some((time, step)) = playhead.due(cue, now) {
            inputs.push((time, (step.channel, step.inputs.clone())));
            playhead.advance();
        }
        channels.into_iter().for_each(|channel| self.make_room(channel, now));
        for (time, (channel, inputs)) in inputs {
            match holds {
                true => self.states[channel].waiting.push((now - time, inputs)),
                false => self.take(channel, time, &inputs),
            }
        }
        self.stop(index, now);
        self.origins.insert(cue.name.clone(), Origin { values, is_sought: seconds > 0.0 });
        self.playheads.push(if holds { playhead.paused(now) } else { playhead });
    }

    /// The inputs that put back each channel that has left its origin.
    fn way_back(&self, origin: &Origin, now: f64) -> Vec<(usize, Vec<ChannelInput>)> {
        let back = |(name, values): (&String, &Vec<f64>)| {
            let first = self.table.find(name)?;
            let is_there = |(entry, &value): (usize, &f64)| {
                let reading = self.read(entry, now);
                reading.output == value && reading.target == value
            };
            let set = |&target: &f64| ChannelInput { target, drive: Drive::SET, from: None };
            (!self.table.rows(first).zip(values).all(is_there)).then(|| (first, values.iter().map(set).collect()))
        };
        origin.values.iter().filter_map(back).collect()
    }

    /// After an input from outside, a seek starts from there.
    pub(super) fn forget_origins(&mut self, index: usize) {
        self.origins.values_mut().for_each(|origin| _ = origin.values.remove(&self.table.channels[index].name));
    }

    pub fn stop(&mut self, cue: usize, now: f64) {
        self.run_cues(now);
        self.playheads.retain(|playhead| playhead.cue != cue);
        self.origins.remove(&self.table.cues[cue].name);
    }

    /// Begins each step that is due by `time`, at its own time.
    pub fn run_cues(&mut self, time: f64) {
        self.cue_time = time;
        if self.playheads.is_empty() {
            return;
        }
        let (table, mut due) = (self.table.clone(), Vec::new());
        for playhead in &mut self.playheads {
            playhead.leap(&table.cues[playhead.cue], time);
            // The end of one round and the start of the next may round apart.
            let mut latest = f64::NEG_INFINITY;
            while let Some((moment, step)) = playhead.due(&table.cues[playhead.cue], time) {
                latest = latest.max(moment);
                due.push((latest, step));
                playhead.advance();
            }
        }
        let microseconds = |moment: f64| (moment * 1e6).round();
        due.sort_by(|a, b| microseconds(a.0).total_cmp(&microseconds(b.0)));
        due.into_iter().for_each(|(time, step)| self.take(step.channel, time, &step.inputs));
        self.playheads.retain(|playhead| !playhead.has_ended(&table.cues[playhead.cue], time));
    }

    /// Each cue that plays, and the seconds since it started.
    pub fn playing(&self, time: f64) -> impl Iterator<Item = (usize, f64)> {
        self.playheads.iter().map(move |playhead| (playhead.cue, playhead.seconds(time).max(0.0) + 0.0))
    }
}
