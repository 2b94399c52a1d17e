//! A motion as a file, a command or a Rust host asks for it.

use super::{Drive, Op};
use crate::{
    limits,
    spec::{Ease, Numbers},
};

/// The motion settings that a command, a step or a marker gives. The others come from the channel.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DriveRequest {
    pub op: Option<Op>,
    pub rate: Option<f64>,
    pub max_speed: Option<f64>,
    pub over: Option<f64>,
    pub ease: Option<Ease>,
    pub from: Option<Numbers>,
}

/// The offending key, and the cause.
pub(super) type Refusal = (&'static str, String);

impl DriveRequest {
    const NONE: Self = Self { op: None, rate: None, max_speed: None, over: None, ease: None, from: None };

    /// With what it leaves out from `other`.
    pub(super) fn or(self, other: Self) -> Result<Self, Refusal> {
        let eases = self.over.is_some() || self.ease.is_some();
        if let Some(op) = self.op.filter(|&op| eases && op != Op::Eased) {
            let key = if self.over.is_some() { "over" } else { "ease" };
            return Err((key, format!("`{key}` is a motion of its own; leave out the operation `{}`", op.name())));
        }
        if self.op == Some(Op::Eased) && self.rate.is_some() {
            return Err(("rate", "`eased` has no rate; give its time as `over`".into()));
        }
        Ok(Self {
            op: self.op.or(eases.then_some(Op::Eased)).or(other.op),
            rate: self.rate.or(other.rate),
            max_speed: self.max_speed.or(other.max_speed),
            over: self.over.or(other.over),
            ease: self.ease.or(other.ease),
            from: self.from.or(other.from),
        })
    }

    pub(super) fn drive(self) -> Result<Drive, Refusal> {
        let op = self.op.unwrap_or_default();
        for (key, number) in [("rate", self.rate), ("max_speed", self.max_speed)] {
            let unused = matches!(op, Op::Set | Op::Eased) && number == Some(0.0);
            if let Some(number) = number.filter(|&number| !unused && number as f32 <= 0.0) {
                return Err((key, format!("`{key}` must be above 0, not {number:?}")));
            }
        }
        self.over.map(|over| check_seconds("over", over)).transpose()?;
        match (op, self.rate, self.over) {
            (Op::Set, ..) | (Op::Eased, _, Some(..1e-9)) => Ok(Drive::SET),
            (Op::Eased, _, Some(over)) => Ok(Drive { op, over, ease: self.ease.unwrap_or_default(), ..Drive::SET }),
            (Op::Eased, ..) => Err(("ease", "an eased motion needs `over`, its time in seconds".into())),
            (_, None, _) => Err(("op", format!("the operation `{}` needs a `rate`", op.name()))),
            (_, Some(rate), _) => {
                let max_speed = self.max_speed.filter(|_| op.accelerates()).unwrap_or(f64::INFINITY);
                Ok(Drive { op, rate, max_speed, ..Drive::SET })
            }
        }
    }
}

pub fn check_seconds(key: &'static str, seconds: f64) -> Result<f64, Refusal> {
    let cause = || (key, format!("`{key}` is from 0 to {} seconds, not {seconds:?}", limits::CUE_SECONDS));
    (0.0..=limits::CUE_SECONDS).contains(&seconds).then_some(seconds).ok_or_else(cause)
}

/// How a channel moves to a target, as in `Motion::LINEAR.rate(2.0).from(1.0)`. What is left out comes from the
/// pipeline.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Motion(pub(crate) DriveRequest);

impl Motion {
    /// At once.
    pub const SET: Self = Self::of(Op::Set);
    /// At a constant speed.
    pub const LINEAR: Self = Self::of(Op::Linear);
    /// At a constant speed, the short way round a circle on which 1 is 0.
    pub const LINEAR_WRAP: Self = Self::of(Op::LinearWrap);
    /// As fast as it can while still stopping on the target.
    pub const ACCELERATED: Self = Self::of(Op::Accelerated);
    /// Likewise, the short way round.
    pub const ACCELERATED_WRAP: Self = Self::of(Op::AcceleratedWrap);

    const fn of(op: Op) -> Self {
        Self(DriveRequest { op: Some(op), ..DriveRequest::NONE })
    }

    /// In exactly this many seconds, from where the channel is.
    pub const fn over(seconds: f64) -> Self {
        Self(DriveRequest { over: Some(seconds), ..DriveRequest::NONE })
    }

    /// The curve that goes with [`over`](Self::over).
    pub const fn ease(self, ease: Ease) -> Self {
        Self(DriveRequest { ease: Some(ease), ..self.0 })
    }

    /// Units a second, or a second squared if accelerated.
    pub const fn rate(self, rate: f64) -> Self {
        Self(DriveRequest { rate: Some(rate), ..self.0 })
    }

    /// A cap on the speed of accelerated motion.
    pub const fn max_speed(self, max_speed: f64) -> Self {
        Self(DriveRequest { max_speed: Some(max_speed), ..self.0 })
    }

    /// Jumps here first, at rest: a flash. It counts for each number of the channel.
    pub const fn from(self, value: f64) -> Self {
        Self(DriveRequest { from: Some(Numbers::one(value)), ..self.0 })
    }
}
