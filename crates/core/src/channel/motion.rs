//! Exact motion, as a closed form of the time since the last input. `motion.wgsl` does the same on the GPU.

use super::{
    CLOCK_PERIOD, OLDEST_AGE,
    layout::{curve_words, drive_words},
};
use crate::spec::{Ease, Op, Read};
use serde::Serialize;

/// Two times that should be equal may differ by this much, as sums of decimal fractions do.
pub(super) const TOLERANCE: f64 = 1e-9;

/// How a channel moves. What its operation does not use is at its default.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drive {
    pub op: Op,
    pub rate: f64,
    pub max_speed: f64,
    pub over: f64,
    pub ease: Ease,
}

impl Drive {
    pub(crate) const SET: Self =
        Self { op: Op::Set, rate: 0.0, max_speed: f64::INFINITY, over: 0.0, ease: Ease::LINEAR };

    /// At least the seconds that it takes to go `distance` from rest.
    pub fn duration(self, distance: f64) -> f64 {
        match self.op {
            Op::Set | Op::Eased => self.over,
            Op::Linear | Op::LinearWrap => distance / self.rate,
            Op::Accelerated | Op::AcceleratedWrap => 2.0 * (distance / self.rate).sqrt() + distance / self.max_speed,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ChannelInput {
    pub target: f64,
    pub drive: Drive,
    pub from: Option<f64>,
}

impl ChannelInput {
    /// For what takes it as an `f32`, in which a large target would lose its fraction.
    pub fn wrapped_target(&self) -> f64 {
        if self.drive.op.wraps() { self.target.rem_euclid(1.0) } else { self.target }
    }
}

/// One channel, anchored at its last input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    pub seen: bool,
    pub target: f64,
    pub drive: Drive,
    pub value: f64,
    pub speed: f64,
    /// Signed, from `value` to the target, in the direction that was chosen at the input. If eased, from where it began.
    pub distance: f64,
    /// Its part of its vector's line, by which the drive's rates are scaled. 1 for a lone number.
    pub share: f64,
    pub since: f64,
    /// For how long an eased motion had gone on at `since`.
    pub elapsed: f64,
    pub started: f64,
}

/// A channel at one moment: the reply to `get`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reading {
    /// Whether it has had an input.
    pub seen: bool,
    /// The number of its operation, from 0 for `set` to 5 for `eased`.
    pub op: u8,
    /// Where it is going.
    pub target: f64,
    /// The clock when the target last changed, modulo 1200 and at most 600 seconds ago.
    pub start_time: f64,
    /// The rate under an accelerated operation, or else 0.
    pub acceleration: f64,
    /// In units a second, with its sign.
    pub speed: f64,
    /// Its value.
    pub output: f64,
    /// Seconds since the target last changed, up to 600.
    pub age: f64,
}

#[doc(hidden)]
impl Reading {
    pub fn at_rest(output: f64) -> Self {
        Self { seen: false, op: 0, target: output, start_time: 0.0, acceleration: 0.0, speed: 0.0, output, age: 0.0 }
    }

    pub fn get(&self, read: Read) -> f64 {
        match read {
            Read::Output => self.output,
            Read::Speed => self.speed,
            Read::Target => self.target,
            Read::Age => self.age,
        }
    }
}

impl Motion {
    pub fn at_rest(value: f64) -> Self {
        let (drive, started) = (Drive::SET, f64::NEG_INFINITY);
        let (seen, speed, distance, since, elapsed) = Default::default();
        Self { seen, target: value, drive, value, speed, distance, share: 1.0, since, elapsed, started }
    }

    /// The drive of this component by itself.
    pub fn own_drive(&self) -> Drive {
        Drive { rate: self.drive.rate * self.share, max_speed: self.drive.max_speed * self.share, ..self.drive }
    }

    /// The same motion, anchored at `time`.
    pub fn at(&self, time: f64) -> Self {
        let Drive { op, rate, max_speed, over, ease } = self.own_drive();
        let elapsed = (time - self.since).max(0.0);
        let on_the_way = match op {
            Op::Eased if self.elapsed + elapsed < over - TOLERANCE => {
                let elapsed = self.elapsed + elapsed;
                let (share, slope) = ease.at(if elapsed > TOLERANCE { elapsed / over } else { 0.0 });
                let (value, speed) = (self.target - self.distance * (1.0 - share), self.distance * slope / over);
                return Self { value, speed, since: time, elapsed, ..*self };
            }
            Op::Set | Op::Eased => None,
            Op::Linear | Op::LinearWrap => linear(self.distance, rate, elapsed),
            Op::Accelerated | Op::AcceleratedWrap => accelerated(self.distance, self.speed, rate, max_speed, elapsed),
        };
        let (value, speed, distance) = match on_the_way {
            Some((moved, speed)) if op.wraps() => (wrap(self.value + moved), speed, self.distance - moved),
            Some((moved, speed)) => (self.value + moved, speed, self.distance - moved),
            None => (self.target, 0.0, 0.0),
        };
        Self { value, speed, distance, since: time, ..*self }
    }

    pub(crate) fn is_resting(&self) -> bool {
        self.distance == 0.0 && self.speed == 0.0
    }

    pub fn take(&mut self, time: f64, input: ChannelInput) {
        Self::take_all(std::slice::from_mut(self), time, &[input]);
    }

    /// Sends the components of one channel along the straight line to their targets.
    pub fn take_all(motions: &mut [Self], time: f64, inputs: &[ChannelInput]) {
        let target = |input: &ChannelInput| if input.drive.op.wraps() { wrap(input.target) } else { input.target };
        // The GPU compares in 32 bits, and the two must agree on what counts as a repeat.
        let same = |a: f64, b: f64| a as f32 == b as f32;
        let bits = |drive: Drive| (drive.op, drive_words(drive), curve_words(drive));
        let pairs = || motions.iter().zip(inputs);
        let same_target = pairs().all(|(old, new)| old.seen && new.from.is_none() && same(target(new), old.target));
        if same_target && pairs().all(|(old, new)| bits(old.drive) == bits(new.drive)) {
            return;
        }
        for (motion, input @ &ChannelInput { drive, from, .. }) in motions.iter_mut().zip(inputs) {
            let (now, target) = (motion.at(time), target(input));
            let (value, speed) = from.map_or((now.value, now.speed), |from| (from, 0.0));
            let distance = if drive.op.wraps() { wrap(target - value + 0.5) - 0.5 } else { target - value };
            let started = if same_target { motion.started } else { time };
            *motion = Self { seen: true, target, drive, speed, distance, since: time, started, ..Self::at_rest(value) };
        }
        if motions.len() > 1 {
            let length = motions.iter().fold(f64::MIN_POSITIVE, |length, own| length.hypot(own.distance));
            // Of the speed that it had, it keeps what lies along the line.
            let speed: f64 = motions.iter().map(|own| own.speed * (own.distance / length)).sum();
            for own in motions {
                let heading = own.distance / length;
                (own.speed, own.share) =
                    (speed * heading, if heading == 0.0 { 1.0 } else { heading.abs().max(1e-100) });
            }
        }
    }

    pub fn read(&self, time: f64) -> Reading {
        let now = self.at(time);
        let fit = |value: f64| value.clamp(f32::MIN.into(), f32::MAX.into()) + 0.0;
        Reading {
            seen: self.seen,
            op: self.drive.op as u8,
            target: self.target,
            start_time: self.started.max(time - OLDEST_AGE).rem_euclid(CLOCK_PERIOD),
            acceleration: if self.drive.op.accelerates() { self.own_drive().rate } else { 0.0 },
            speed: fit(now.speed),
            output: fit(now.value),
            age: (time - self.started).clamp(0.0, OLDEST_AGE),
        }
    }
}

fn wrap(value: f64) -> f64 {
    // The remainder of a tiny negative number rounds to 1.
    value.rem_euclid(1.0) % 1.0
}

/// How far it has moved and how fast it goes, or `None` once it has arrived.
fn linear(distance: f64, rate: f64, elapsed: f64) -> Option<(f64, f64)> {
    let speed = rate.copysign(distance);
    (rate * elapsed < distance.abs()).then_some((speed * elapsed, speed))
}

/// As [`linear`], for the quickest stop: reach a peak speed, hold it, brake.
fn accelerated(distance: f64, speed: f64, rate: f64, max_speed: f64, elapsed: f64) -> Option<(f64, f64)> {
    let braking_distance = speed * speed.abs() / (2.0 * rate);
    let heading = if distance >= braking_distance { 1.0 } else { -1.0 };
    let (ahead, start) = (heading * distance, heading * speed);
    let peak = (rate * ahead + start * start / 2.0).max(0.0).sqrt().min(max_speed);
    let (ramp_time, brake_time) = ((peak - start).abs() / rate, peak / rate);
    let ramp_length = (start + peak) / 2.0 * ramp_time;
    let cruise_length = ahead - ramp_length - peak * brake_time / 2.0;
    let cruise_time = if peak == max_speed { cruise_length.max(0.0) / peak } else { 0.0 };
    let time_left = ramp_time + cruise_time + brake_time - elapsed;
    let (moved, now) = if elapsed < ramp_time {
        let now = start + rate.copysign(peak - start) * elapsed;
        ((start + now) / 2.0 * elapsed, now)
    } else if elapsed < ramp_time + cruise_time {
        (ramp_length + peak * (elapsed - ramp_time), peak)
    } else if time_left > 0.0 {
        (ahead - rate * time_left * time_left / 2.0, rate * time_left)
    } else {
        return None;
    };
    Some((heading * moved, heading * now))
}
