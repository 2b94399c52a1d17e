//! postfx for a Rust host that needs only JSON pipelines and WGSL effects.
//!
//! It has the same [`Renderer`] and [`Controller`] as the `postfx` crate, with no C++, zip reader, file watcher,
//! socket or C symbol. It reads no GLSL and no resource pack, and takes no Minecraft commands.

#![warn(missing_docs)]

mod channels;
mod compiler;
mod deferred_submits;
mod driver_cache;
mod history;
mod loaded;
mod options;
mod plans;
mod program;
mod program_cache;
mod read_back;
mod record;
mod recording;
mod renderer;
mod still;
mod view;
mod warm_up;

// For the other crates of postfx.
#[doc(hidden)]
pub mod colour_space;
#[doc(hidden)]
pub mod context;
#[doc(hidden)]
pub mod descriptors;
#[doc(hidden)]
pub mod device;
#[doc(hidden)]
pub mod format;
#[doc(hidden)]
pub mod frame;
#[doc(hidden)]
pub mod frame_cache;
#[doc(hidden)]
pub mod image_io;
#[doc(hidden)]
pub mod timestamps;

#[doc(inline)]
pub use frame::Frame;
pub use options::Options;
pub use postfx_core::{
    camera::{Camera, ClipDepth},
    channel::{Reading, request::Motion},
    error::{Error, ErrorKind},
    pipeline::Pipeline,
    runtime::Controller,
    spec::Ease,
    stats::Stats,
};
pub use renderer::Renderer;
pub use wgpu;
