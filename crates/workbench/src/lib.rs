//! The `postfx` program as a host: its inputs, the preview scene, the running session and the window. This crate
//! is internal.

#[cfg(feature = "window")]
mod draft;
mod limits;
#[cfg(feature = "window")]
mod panel;
pub mod preview;
pub mod scene;
pub mod session;
pub mod terminal;
#[cfg(feature = "window")]
pub mod window;
