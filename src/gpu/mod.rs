//! Carries out plans with wgpu.
//!
//! A `Workshop` turns a pipeline into a `Stage`: its programs, images and data texture. A `View` holds
//! what depends on the host's textures, picks a plan for each frame, and records it.

mod channels;
mod compile;
mod device;
mod errands;
pub mod format;
mod frame;
mod history;
mod intake;
mod needs;
mod plans;
mod read_back;
mod recent;
mod record;
mod stage;
mod uploads;
mod view;
mod workshop;

pub use device::{Gpu, Picture, bind_group, guarded};
pub use frame::Frame;
pub(crate) use frame::FrameBlock;
pub use intake::Door;
pub use recent::Recent;
pub use stage::Stage;
pub use uploads::Uploads;
pub use view::View;
pub use workshop::{Compiling, Workshop};

use crate::control::{Controller, Snapshot};

/// All that recording one frame needs.
pub struct Recording<'a> {
    pub workshop: &'a Workshop,
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub uploads: &'a mut Uploads,
    pub snapshot: &'a Snapshot,
    pub frame: &'a Frame<'a>,
    pub controller: &'a Controller,
}
