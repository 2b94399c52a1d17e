//! How far a cue that plays has come.

use super::{Cue, CueStep, motion::TOLERANCE};
use crate::limits;

#[derive(Clone, Copy, Debug)]
pub struct Playhead {
    pub cue: usize,
    /// When it started. While it is paused, that counts from the next frame's time, which is not known yet.
    pub start: f64,
    pub is_paused: bool,
    /// The steps that have begun, in all rounds.
    begun: u64,
}

impl Playhead {
    pub fn new(cue: usize, start: f64) -> Self {
        Self { cue, start, is_paused: false, begun: 0 }
    }

    /// Counts from the next frame what it has counted from `time`.
    pub fn paused(self, time: f64) -> Self {
        Self { start: self.start - time, is_paused: true, ..self }
    }

    pub fn resume(&mut self, time: f64) {
        self.start += if std::mem::take(&mut self.is_paused) { time } else { 0.0 };
    }

    pub fn seconds(&self, time: f64) -> f64 {
        if self.is_paused { -self.start } else { time - self.start }
    }

    /// With every step up to `time` taken to have begun.
    pub fn past(self, cue: &Cue, time: f64) -> Self {
        let seconds = self.seconds(time) + TOLERANCE;
        let (rounds, within) =
            cue.period.map_or((0.0, seconds), |period| ((seconds / period).floor(), seconds % period));
        let in_this_round = cue.steps.partition_point(|step| step.at <= within) as u64;
        Self { begun: (rounds as u64).saturating_mul(cue.steps.len() as u64).saturating_add(in_this_round), ..self }
    }

    /// Leaves out the rounds of a loop that a leap of the clock has put far behind.
    pub fn leap(&mut self, cue: &Cue, time: f64) {
        if let Some(period) = cue.period {
            let kept = (limits::LATE_STEPS / cue.steps.len().max(1)).max(2) as f64 * period;
            let rounds = ((self.seconds(time) - kept) / period).floor().max(0.0) as u64;
            self.begun = self.begun.max(rounds.saturating_mul(cue.steps.len() as u64));
        }
    }

    /// The next step and its time, if that has come.
    pub fn due<'a>(&self, cue: &'a Cue, time: f64) -> Option<(f64, &'a CueStep)> {
        let (round, index) = (self.begun.checked_div(cue.steps.len() as u64)?, self.begun % cue.steps.len() as u64);
        let (step, rounds) = (&cue.steps[index as usize], if round == 0 { 0.0 } else { round as f64 * cue.period? });
        let moment = self.start + rounds + step.at;
        (!self.is_paused && self.begun < u64::MAX && moment <= time + TOLERANCE).then_some((moment.min(time), step))
    }

    pub fn advance(&mut self) {
        self.begun += 1;
    }

    pub fn has_ended(&self, cue: &Cue, time: f64) -> bool {
        cue.period.is_none() && self.begun >= cue.steps.len() as u64 && self.seconds(time) >= cue.length()
    }
}
