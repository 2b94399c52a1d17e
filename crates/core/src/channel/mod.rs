//! Channels on the CPU: their maths, their definitions, and a mirror of what the GPU holds.
//!
//! The mirror lets the planner skip a pass and lets `get` answer, both with no read-back.

mod cue;
pub mod layout;
mod motion;
mod phase;
mod playhead;
pub mod request;
pub(crate) mod saved;
mod states;
mod table;

pub use crate::spec::Op;
pub use cue::{Cue, CueStep};
pub use motion::{ChannelInput, Drive, Motion, Reading};
pub use phase::Rate;
pub use request::DriveRequest;
pub use states::{ChannelStates, ChannelUpdate};
pub use table::{Channel, ChannelTable, Marker, stable_hash};

/// The clock that shaders see wraps after this many seconds. It is part of the channel protocol.
pub const CLOCK_PERIOD: f64 = 1200.0;
pub(crate) const OLDEST_AGE: f64 = 600.0;
