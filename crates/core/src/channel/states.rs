//! The CPU's copy of every channel, and the updates that keep the GPU in step with it.

mod cues;

use super::{
    ChannelInput, ChannelTable, Motion, Op, Rate, Reading, phase::Phase, playhead::Playhead, saved::SavedState,
};
use crate::limits;
use cues::Origin;
use std::{collections::HashMap, ops::Range, sync::Arc};

/// A change to one row of the data texture.
#[derive(Clone, Copy, Debug)]
pub enum ChannelUpdate {
    /// The channel is now this. Any number of inputs fold into one.
    Replace(Motion),
    /// An input and its time, for a channel whose present value only the GPU knows.
    Apply(f64, ChannelInput),
}

#[derive(Clone)]
struct ChannelState {
    motion: Motion,
    /// It was restored, and its motion counts from the next frame's time and not from 0.
    is_paused: bool,
    /// Inputs to this entry and those after it. Each counts from so many seconds before the next frame's time.
    waiting: Vec<(f64, Vec<ChannelInput>)>,
    /// The inputs since the last frame, for a channel that pixels feed.
    unsent: Vec<(f64, ChannelInput)>,
    gpu_is_stale: bool,
    gpu_is_moving: bool,
    /// The first frame whose read-back holds every command.
    synced_in_frame: u64,
    pixels_taken: u32,
}

impl ChannelState {
    fn new(initial: f64) -> Self {
        Self {
            motion: Motion::at_rest(initial),
            is_paused: false,
            waiting: Vec::new(),
            unsent: Vec::new(),
            gpu_is_stale: true,
            gpu_is_moving: false,
            synced_in_frame: 0,
            pixels_taken: 0,
        }
    }

    /// As it would be if the next frame were at `time`, before the inputs that wait for it.
    fn resumed(&self, time: f64) -> Motion {
        let Self { motion, is_paused, .. } = *self;
        if is_paused { Motion { since: time, started: time + motion.started, ..motion } } else { motion }
    }

    /// Whether 32-bit floats would lose the motion between two anchors.
    fn is_extreme(&self) -> bool {
        let (Motion { value, target, speed, .. }, drive) = (self.motion, self.motion.own_drive());
        if drive.op == Op::Eased {
            return false;
        }
        let overshoot = if drive.op.accelerates() { speed * speed / drive.rate } else { 0.0 };
        value.abs().max(target.abs()).max(overshoot) > 16.0 || !(1e-6..1e6).contains(&drive.rate.min(drive.max_speed))
    }
}

#[derive(Clone)]
pub struct ChannelStates {
    table: Arc<ChannelTable>,
    states: Vec<ChannelState>,
    /// The table's, or what `set` has made of them.
    pub rates: Vec<Rate>,
    /// One for each rate.
    phases: Vec<Phase>,
    /// In the order in which they were started.
    playheads: Vec<Playhead>,
    /// The time up to which their steps have begun.
    cue_time: f64,
    /// By the cue's name.
    origins: HashMap<String, Origin>,
}

impl ChannelStates {
    pub fn new(table: Arc<ChannelTable>) -> Self {
        let states = table.channels.iter().map(|channel| ChannelState::new(channel.initial)).collect();
        let (phases, rates) = (vec![Phase::default(); table.rates.len()], table.rates.clone());
        Self { table, states, rates, phases, playheads: Vec::new(), cue_time: 0.0, origins: HashMap::new() }
    }

    /// Moves to another table. A channel that has had an input keeps its motion, and a cue its time, by name.
    pub fn switch_to(&mut self, table: Arc<ChannelTable>) {
        let old = std::mem::replace(self, Self::new(table));
        for (channel, state) in self.table.channels.iter().zip(&mut self.states) {
            let Some(index) = old.table.find(&channel.name) else { continue };
            let (was, kept) = (&old.table.channels[index], &old.states[index]);
            let motion = if kept.motion.seen { kept.motion } else { state.motion };
            // The GPU's row is carried over too, and may hold a marker pixel's input that has not been read back yet.
            let gpu_is_ahead = was.pixel_fed && channel.pixel_fed && motion == kept.motion;
            *state = ChannelState { motion, gpu_is_stale: kept.gpu_is_stale || !gpu_is_ahead, ..kept.clone() };
        }
        let kept = |playhead: &Playhead| {
            let cue = self.table.cue(&old.table.cues[playhead.cue].name).ok()?;
            let mut kept = playhead.past(&self.table.cues[cue], old.cue_time);
            kept.cue = cue;
            Some(kept)
        };
        (self.playheads, self.cue_time) = (old.playheads.iter().filter_map(kept).collect(), old.cue_time);
        self.origins = old.origins.into_iter().filter(|(name, _)| self.table.cue(name).is_ok()).collect();
        let mut is_taken = vec![false; old.rates.len()];
        for (rate, phase) in self.table.rates.iter().zip(&mut self.phases) {
            let was = |(index, read): (usize, _)| Some((old.table.find(&self.table.channels[index].name)?, read));
            let same = Rate { channel: rate.channel.and_then(was), ..*rate };
            // Equal rates are matched in their order, since `set` may have moved them apart.
            let equal = (0..old.rates.len()).filter(|&index| old.table.rates[index] == same);
            if let Some(index) = equal.min_by_key(|&index| is_taken[index]) {
                (*phase, is_taken[index]) = (old.phases[index], true);
            }
        }
    }

    /// Moves to the table of `ahead`, which has been taking the same commands.
    pub fn catch_up(&mut self, ahead: Self) {
        let old = self.table.clone();
        self.switch_to(ahead.table);
        for ((channel, state), theirs) in self.table.channels.iter().zip(&mut self.states).zip(ahead.states) {
            match old.find(&channel.name) {
                None => *state = theirs,
                // Only this one has heard of marker pixels, and only that one of the new cues.
                Some(was) if old.channels[was].pixel_fed && theirs.motion.since <= state.motion.since => {}
                Some(_) => *state = ChannelState { gpu_is_stale: true, pixels_taken: state.pixels_taken, ..theirs },
            }
        }
        (self.playheads, self.cue_time, self.origins) = (ahead.playheads, ahead.cue_time, ahead.origins);
        let phases = self.phases.iter_mut().zip(ahead.phases);
        phases.filter(|(own, _)| !own.has_begun()).for_each(|(own, theirs)| *own = theirs);
    }

    pub fn reset(&mut self) {
        (0..self.states.len()).for_each(|index| self.put(index, None));
        self.phases.fill(Phase::default());
        self.playheads.clear();
        self.origins.clear();
    }

    /// Puts one channel back at its start, or at rest at `value` as if it had long been there.
    pub fn put(&mut self, index: usize, value: Option<f64>) {
        let channel = &self.table.channels[index];
        let mut state =
            ChannelState { pixels_taken: self.states[index].pixels_taken, ..ChannelState::new(channel.initial) };
        if let Some(input) = value.and_then(|value| channel.input(value, Default::default()).ok()) {
            state.motion.take(0.0, ChannelInput { from: Some(input.target), ..input });
            state.motion = Motion { seen: true, drive: input.drive, ..Motion::at_rest(state.motion.target) };
        }
        self.states[index] = state;
    }

    /// Sends every channel again, for a new data texture.
    pub(crate) fn mark_gpu_stale(&mut self) {
        self.states.iter_mut().for_each(|state| (state.gpu_is_stale, state.pixels_taken) = (true, 0));
    }

    pub fn restore(&mut self, SavedState { motions, cues }: &SavedState) {
        self.reset();
        for (index, motion) in motions.iter().filter_map(|(name, motion)| Some((self.table.find(name)?, *motion))) {
            (self.states[index].motion, self.states[index].is_paused) = (motion, true);
        }
        for (cue, seconds) in cues.iter().filter_map(|(name, seconds)| Some((self.table.cue(name).ok()?, seconds))) {
            self.playheads.push(Playhead::new(cue, -seconds).paused(0.0).past(&self.table.cues[cue], 0.0));
        }
    }

    /// `inputs` are for the entries from `index` on.
    pub fn send(&mut self, index: usize, time: f64, inputs: &[ChannelInput]) {
        self.run_cues(time);
        self.forget_origins(index);
        self.take(index, time, inputs);
    }

    fn take(&mut self, index: usize, time: f64, inputs: &[ChannelInput]) {
        // A reload may have shortened the channel since.
        let rows = index..self.table.rows(index).end.min(index + inputs.len());
        self.advance_phases(time, |channel| channel.is_some_and(|channel| rows.contains(&channel)));
        let mut motions: Vec<_> = self.states[rows.clone()].iter().map(|state| state.motion).collect();
        Motion::take_all(&mut motions, time, inputs);
        for ((index, motion), &input) in rows.zip(motions).zip(inputs) {
            let state = &mut self.states[index];
            state.motion = motion;
            if self.table.channels[index].pixel_fed && state.unsent.len() < limits::QUEUED_INPUTS_PER_CHANNEL {
                state.unsent.push((time, input));
            } else {
                state.gpu_is_stale = true;
            }
        }
    }

    /// Keeps inputs for [`Self::release`]. If frames stop coming, the backlog counts from `now`.
    pub fn hold(&mut self, index: usize, now: f64, inputs: &[ChannelInput]) {
        self.make_room(index, now);
        self.forget_origins(index);
        self.states[index].waiting.push((0.0, inputs.into()));
    }

    fn make_room(&mut self, index: usize, now: f64) {
        if self.states[index].waiting.len() >= limits::QUEUED_INPUTS_PER_CHANNEL {
            self.resume(self.table.rows(index), now);
            self.release_one(index, now);
        }
    }

    pub fn release(&mut self, time: f64) {
        self.resume(0..self.states.len(), time);
        self.run_cues(time);
        (0..self.states.len()).for_each(|index| self.release_one(index, time));
        self.playheads.iter_mut().for_each(|playhead| playhead.resume(time));
        self.advance_phases(time, |_| true);
    }

    fn advance_phases(&mut self, time: f64, is_due: impl Fn(Option<usize>) -> bool) {
        for (rate, phase) in self.rates.iter().zip(&mut self.phases) {
            let channel = rate.channel.map(|(index, _)| index);
            if is_due(channel) {
                phase.advance(rate, &channel.map_or(Motion::at_rest(0.0), |index| self.states[index].motion), time);
            }
        }
    }

    /// As of the last [`Self::release`].
    pub fn phases(&self) -> impl Iterator<Item = f64> {
        self.phases.iter().map(|phase| phase.value)
    }

    fn resume(&mut self, rows: Range<usize>, time: f64) {
        self.states[rows].iter_mut().for_each(|state| (state.motion, state.is_paused) = (state.resumed(time), false));
    }

    fn release_one(&mut self, index: usize, time: f64) {
        for (seconds_ago, inputs) in std::mem::take(&mut self.states[index].waiting) {
            self.take(index, time - seconds_ago, &inputs);
        }
    }

    /// As it would be if the next frame were at `time`.
    fn with_every_input(&self, index: usize, time: f64) -> Motion {
        let rows = self.table.rows(index);
        let (states, mut motions) = (&self.states[rows.clone()], [Motion::at_rest(0.0); 4]);
        motions.iter_mut().zip(states).for_each(|(motion, state)| *motion = state.resumed(time));
        for (first, state) in states.iter().enumerate() {
            for (seconds_ago, inputs) in &state.waiting {
                Motion::take_all(
                    &mut motions[first..states.len().min(first + inputs.len())],
                    time - seconds_ago,
                    inputs,
                );
            }
        }
        motions[index - rows.start]
    }

    pub fn read(&self, index: usize, time: f64) -> Reading {
        self.with_every_input(index, time).read(time)
    }

    pub(crate) fn save(&self, time: f64) -> SavedState {
        let names = self.table.channels.iter().map(|channel| channel.name.clone());
        let motions = names.enumerate().map(|(index, name)| (name, self.with_every_input(index, time).at(time)));
        let cues = self.playing(time).map(|(cue, seconds)| (self.table.cues[cue].name.clone(), seconds));
        SavedState { motions: motions.collect(), cues: cues.collect() }
    }

    pub fn read_all(&self, time: f64) -> impl Iterator<Item = Reading> {
        (0..self.states.len()).map(move |index| self.read(index, time))
    }

    /// The updates that the GPU needs before it draws `frame`, in order of rows.
    pub(crate) fn drain_updates(&mut self, frame: u64, time: f64, updates: &mut Vec<(usize, ChannelUpdate)>) {
        let mut room = limits::QUEUED_GPU_INPUTS;
        for (index, (channel, state)) in self.table.channels.iter().zip(&mut self.states).enumerate() {
            // Anchoring again at the arrival makes both sides stop in the same frame.
            let needs_anchor = state.gpu_is_moving && (state.is_extreme() || state.motion.at(time).is_resting());
            if state.gpu_is_stale || state.unsent.len() > room || (needs_anchor && !channel.pixel_fed) {
                let now = state.motion.at(time);
                (state.gpu_is_stale, state.gpu_is_moving, state.synced_in_frame) = (false, !now.is_resting(), frame);
                state.unsent.clear();
                updates.push((index, ChannelUpdate::Replace(now)));
            } else if !state.unsent.is_empty() {
                (room, state.synced_in_frame) = (room - state.unsent.len(), frame);
                updates.extend(state.unsent.drain(..).map(|(time, input)| (index, ChannelUpdate::Apply(time, input))));
            }
        }
    }

    /// Takes over what a marker pixel did, from the GPU's row as `frame` left it.
    pub fn learn(&mut self, name: &str, frame: u64, pixels_taken: u32, motion: Motion) {
        let Some(index) = self.table.find(name) else { return };
        let state = &mut self.states[index];
        let holds_every_command = !state.gpu_is_stale && state.unsent.is_empty() && state.synced_in_frame <= frame;
        if holds_every_command && pixels_taken != state.pixels_taken {
            (state.motion, state.pixels_taken) = (motion, pixels_taken);
        }
    }
}
