//! Steers a pipeline by the particle packets of its exported data pack, as `channels.wgsl` does by their pixels.
//!
//! Packets arrive once and in order, so only the data pack's own repeats have to be told apart.

use crate::export::{
    signals::{PARTS, Signals},
    word::{self, BY_A_CUE, NO_VALUE, PLAY_BITS, REPLAYS},
};
use postfx_core::{
    channel::{ChannelInput, Cue},
    control::ControlState,
    graph::{Graph, plain_name},
};
use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

/// How often `signal.mcfunction` sends one call.
const COPIES: u8 = 4;
/// In green, above the sequence number.
const IS_RESEND: u8 = 128;
/// The words of `_clear`, besides that of `resend`.
const RESET: i32 = 16;
const SCORES_ARE_GONE: i32 = 32;

/// What a packet was to the pipeline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Taken {
    No,
    Yes,
    /// It may have changed what is muted.
    Mute,
}

#[derive(Clone, Copy, PartialEq)]
struct Signal {
    row: usize,
    green: u8,
    word: i32,
}

#[derive(Default)]
pub struct Packets {
    /// `None` for a pipeline that has no export.
    signals: Option<Signals>,
    /// The signal that is arriving, and how many of its parts have.
    partial: Option<(Signal, usize)>,
    /// Each row's last call, and how many of its copies have come.
    calls: HashMap<usize, (Signal, u8)>,
    /// Each row's last word.
    words: HashMap<usize, i32>,
    /// The first entry of a channel that has a new word, and waits for the signal of its last.
    changed: Option<usize>,
}

impl Packets {
    pub fn new(graph: &Graph) -> Self {
        Self { signals: Signals::new(graph).ok().filter(|signals| !signals.is_empty()), ..Self::default() }
    }

    /// After this, a resend puts each channel back.
    pub fn forget(&mut self) {
        *self = Self { signals: self.signals.take(), ..Self::default() };
    }

    pub fn take(&mut self, colour: [u8; 4], graph: &Graph, state: &mut ControlState) -> Taken {
        let signals = self.signals.as_ref();
        let Some((row, part)) = signals.and_then(|signals| signals.address(colour)) else {
            let is_camera = signals.is_some_and(|signals| signals.camera == Some(colour));
            return if is_camera || state.marker(colour, graph).is_ok() { Taken::Yes } else { Taken::No };
        };
        let Some(signal) = self.assemble(row, part, colour) else { return Taken::Yes };
        let taken = if self.is_a_copy(signal) { Taken::Yes } else { self.apply(signal, graph, state) };
        if let Some(first) = self.changed.take_if(|first| graph.channels.rows(*first).end == row) {
            self.steer(first, signal.green >= IS_RESEND, graph, state);
        }
        taken
    }

    fn assemble(&mut self, row: usize, part: usize, [_, green, blue, _]: [u8; 4]) -> Option<Signal> {
        let (mut signal, count) =
            self.partial.take().filter(|_| part > 0).unwrap_or((Signal { row, green, word: 0 }, 0));
        if (signal.row, signal.green, count) != (row, green, part) {
            return None;
        }
        signal.word |= i32::from(blue) << (8 * part);
        self.partial = Some((signal, part + 1));
        (part + 1 == PARTS).then_some(signal)
    }

    /// Copies are counted, since the same call 128 ticks later has the same colours.
    fn is_a_copy(&mut self, signal: Signal) -> bool {
        let last = self.calls.remove(&signal.row);
        if signal.green >= IS_RESEND {
            return self.words.get(&signal.row) == Some(&signal.word);
        }
        let seen = last.filter(|&(last, count)| last == signal && count < COPIES).map_or(0, |(_, count)| count);
        self.calls.insert(signal.row, (signal, seen + 1));
        seen > 0
    }

    fn apply(
        &mut self,
        signal @ Signal { row, green, word }: Signal,
        graph: &Graph,
        state: &mut ControlState,
    ) -> Taken {
        let Some(signals) = &self.signals else { return Taken::No };
        let (channels, clear_row, is_resend) = (signals.channels, signals.clear_row(), green >= IS_RESEND);
        let (cue_row, last) = (signals.cue_row(), self.words.insert(row, word));
        if row <= channels {
            self.changed = Some(graph.channels.rows(row - 1).start);
        } else if row < cue_row {
            // A world that says again that nothing is muted must not undo a mute from elsewhere.
            if word != 0 || !is_resend || last.is_some() {
                self.mute(row, graph, state);
            }
            return Taken::Mute;
        } else if row < clear_row {
            self.play(&graph.channels.cues[row - cue_row], signal, last, graph, state);
        } else if row > clear_row {
            // The first join finds the channels as they should be. Another comes from behind a proxy.
            last.inspect(|_| self.reset(channels, state));
        } else if word == RESET {
            self.reset(channels, state);
        } else if word == SCORES_ARE_GONE {
            self.reset(channels, state);
            for row in channels + 1..cue_row {
                self.words.remove(&row).filter(|&word| word != 0).inspect(|_| self.mute(row, graph, state));
            }
            return Taken::Mute;
        } else {
            // A cue may have moved a channel since its last word, so the resends that follow put both back.
            for row in cued_channels(&graph.channels.cues).into_iter().flat_map(|first| graph.channels.rows(first)) {
                self.words.remove(&(row + 1));
                self.calls.remove(&(row + 1));
            }
            self.words.retain(|row, _| !(cue_row..clear_row).contains(row));
            graph.channels.wholes().for_each(|(_, entries)| self.steer(entries.start, true, graph, state));
        }
        Taken::Yes
    }

    fn reset(&mut self, channels: usize, state: &mut ControlState) {
        let cues = self.signals.as_ref().map_or(0..0, |signals| signals.cue_row()..signals.clear_row());
        self.words.retain(|row, _| *row > channels && !cues.contains(row));
        state.reset_channels();
    }

    /// The numbers in a channel's last words, if it has a value.
    fn values(&self, first: usize, is_resend: bool, graph: &Graph) -> Option<Vec<f64>> {
        let value = |entry: usize| {
            let word = *self.words.get(&(entry + 1))?;
            let word = word & !if is_resend && word & BY_A_CUE != 0 { BY_A_CUE | REPLAYS } else { BY_A_CUE };
            (word != NO_VALUE).then(|| word::value(word))
        };
        graph.channels.rows(first).map(value).collect()
    }

    fn has_flags(&self, first: usize, flags: i32) -> bool {
        self.words.get(&(first + 1)).is_some_and(|word| word & flags == flags)
    }

    fn steer(&self, first: usize, is_resend: bool, graph: &Graph, state: &mut ControlState) {
        let values = self.values(first, is_resend, graph);
        match values.as_ref().and_then(|values| graph.channels.inputs(first, values, Default::default()).ok()) {
            Some(inputs) if !is_resend => state.send_all(first, &inputs),
            _ if is_resend && self.has_flags(first, BY_A_CUE) && state.read(first).seen => {}
            _ => restore(first, values.as_deref(), graph, state),
        }
    }

    /// A cue's signal comes after those of its channels, whichever function was called first.
    fn play(
        &self,
        cue: &Cue,
        Signal { green, word, .. }: Signal,
        last: Option<i32>,
        graph: &Graph,
        state: &mut ControlState,
    ) {
        let channels = cued_channels(std::slice::from_ref(cue)).into_iter();
        if word == 0 {
            _ = state.play(&cue.name, None);
        } else if green < IS_RESEND {
            _ = state.play(&cue.name, Some(0.0));
            let was_called = |first: usize| {
                self.calls.get(&(first + 1)).is_some_and(|(call, count)| (call.green, *count) == (green, 1))
            };
            let later = channels.filter(|&first| was_called(first) && !self.has_flags(first, BY_A_CUE));
            later.for_each(|first| self.steer(first, false, graph, state));
        } else if last.is_none_or(|last| (last ^ word) & PLAY_BITS != 0) {
            _ = state.play(&cue.name, Some(f64::from(word::cue_age(word, green)) / 20.0));
            let was_set_since =
                |first: usize| self.words.contains_key(&(first + 1)) && !self.has_flags(first, BY_A_CUE | REPLAYS);
            channels
                .filter(|&first| was_set_since(first))
                .for_each(|first| put(first, self.values(first, true, graph).as_deref(), graph, state));
        }
    }

    /// Brings the names that `row` covers into line with their own rows and the row that mutes all.
    fn mute(&self, row: usize, graph: &Graph, state: &mut ControlState) {
        let Some(signals) = &self.signals else { return };
        let (all, muted) = (signals.channels + 1, Arc::make_mut(&mut state.overrides.muted));
        for name in &graph.mutable {
            let trigger = format!("mute.{}", plain_name(name));
            let rows = [all, all + signals.mutes.iter().position(|mute| *mute == trigger).unwrap_or(0)];
            if rows.iter().any(|row| self.words.get(row).is_some_and(|&word| word != 0)) {
                muted.insert(name.to_string());
            } else if rows.contains(&row) {
                muted.remove(&**name);
            }
        }
    }
}

/// The first entry of each channel that has a step.
pub fn cued_channels(cues: &[Cue]) -> BTreeSet<usize> {
    cues.iter().flat_map(|cue| &cue.steps).map(|step| step.channel).collect()
}

/// A resend fires no flash, and puts a channel that has had no input straight back.
pub fn restore(first: usize, values: Option<&[f64]>, graph: &Graph, state: &mut ControlState) {
    // A reload may have changed how many numbers the channel has.
    let values = values.filter(|values| values.len() == graph.channels.rows(first).len());
    match values.and_then(|values| graph.channels.inputs(first, values, Default::default()).ok()) {
        Some(inputs) if state.read(first).seen => {
            let inputs: Vec<_> = inputs.into_iter().map(|input| ChannelInput { from: None, ..input }).collect();
            state.send_all(first, &inputs);
        }
        _ => put(first, values, graph, state),
    }
}

fn put(first: usize, values: Option<&[f64]>, graph: &Graph, state: &mut ControlState) {
    graph.channels.rows(first).for_each(|entry| state.put(entry, values.map(|values| values[entry - first])));
}
