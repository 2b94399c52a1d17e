//! Post-processing from a JSON file, steered through channels, drawn with the caller's own wgpu device.
//!
//! Load a [`Pipeline`], give it to a [`Renderer`], and call [`Renderer::draw`] once a frame. Any thread
//! can steer the effects through a [`Controller`].
//!
//! ```no_run
//! # fn host(device: &wgpu::Device, queue: &wgpu::Queue, scene: &wgpu::Texture, screen: &wgpu::Texture) -> Result<(), postfx::Error> {
//! use postfx::{Frame, Options, Pipeline, Renderer};
//!
//! let mut renderer = Renderer::new(device, queue, Pipeline::load("demo")?, Options::new(screen.format()))?;
//! renderer.controller().send("greyscale", 1.0)?;
//!
//! let mut encoder = device.create_command_encoder(&Default::default());
//! renderer.draw(&mut encoder, &Frame::new(scene, screen, 0.0))?;
//! queue.submit([encoder.finish()]);
//! # Ok(()) }
//! ```

#[doc(hidden)]
pub mod c_api;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod export;
mod inspect;
mod pipeline;

pub use export::{ExportOptions, Exported};
pub use inspect::Report;
pub use pipeline::Pipeline;
pub use postfx_gpu::{
    Camera, ClipDepth, Controller, Ease, Error, ErrorKind, Frame, Motion, Options, Reading, Renderer, Stats, wgpu,
};
