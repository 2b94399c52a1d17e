//! The source of time, and the time at which a command takes effect.

use std::time::Instant;
use time::{OffsetDateTime, UtcOffset};

/// Beyond this a 64-bit float no longer holds fractions of a second.
const LATEST: f64 = 1e15;
/// From here on a 32-bit float has steps of a millisecond or more.
const LATE_START: f64 = 8192.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Timing {
    /// The host gives each frame's time, and a command counts from the next.
    Host,
    /// A command counts from the moment it arrives.
    Wall(Instant),
    /// A command counts from the time that was last given.
    Script,
}

pub struct Clock {
    pub timing: Timing,
    last_given: Option<f64>,
    /// The total by which the given time has stepped back.
    lost: f64,
    /// Where the wall clock stands while it is paused.
    pub paused_at: Option<f64>,
    /// How far pauses have left it behind.
    behind: f64,
    /// What `iTime` counts from.
    origin: f64,
    /// `None` for a script, whose pictures must not depend on the day.
    zone: Option<UtcOffset>,
}

impl Clock {
    pub fn new(timing: Timing) -> Self {
        let zone = (timing != Timing::Script).then(|| UtcOffset::current_local_offset().unwrap_or(UtcOffset::UTC));
        Self { timing, last_given: None, lost: 0.0, paused_at: None, behind: 0.0, origin: 0.0, zone }
    }

    /// `time` as Shadertoy and ISF get it. A host's clock that starts late, as the system's does, counts from there.
    pub fn since_the_start(&self, time: f64) -> f64 {
        time - self.origin
    }

    /// The local year, month, day and seconds of the day, or zeros.
    pub fn date(&self) -> [f32; 4] {
        let Some(now) = self.zone.and_then(|zone| OffsetDateTime::now_utc().checked_to_offset(zone)) else {
            return [0.0; 4];
        };
        let seconds = (now.time() - time::Time::MIDNIGHT).as_seconds_f32();
        [now.year() as f32, u8::from(now.month()).into(), now.day().into(), seconds]
    }

    pub fn now(&self) -> f64 {
        match self.timing {
            Timing::Wall(start) => self.paused_at.unwrap_or_else(|| start.elapsed().as_secs_f64() - self.behind),
            _ => (self.last_given.unwrap_or(0.0) + self.lost).min(LATEST),
        }
    }

    /// Stops the wall clock, `seconds` on from where it is.
    pub fn pause(&mut self, seconds: f64) {
        self.paused_at = Some(self.now() + seconds);
    }

    pub fn resume(&mut self) {
        if let Some(time) = self.paused_at.take() {
            self.behind += self.now() - time;
        }
    }

    /// A step back, or a time that is no number, counts as standing still.
    pub fn set(&mut self, given: f64) {
        if given.abs() <= LATEST {
            if self.timing == Timing::Host && self.last_given.is_none() && given.abs() >= LATE_START {
                self.origin = given;
            }
            self.lost += self.last_given.map_or(0.0, |last| (last - given).max(0.0));
            self.last_given = Some(given);
        }
    }
}
