//! The parts of postfx that need no graphics API. They are internal: depend on `postfx` or on `postfx-gpu`.

pub mod assets;
pub mod camera;
pub mod channel;
pub mod codegen;
pub mod command;
pub mod control;
mod cube;
pub mod effect;
pub mod error;
pub mod flow;
pub mod graph;
pub mod images;
pub mod json;
pub mod limits;
pub mod one_pass;
pub mod outputs;
pub mod pipeline;
pub mod plan;
pub mod runtime;
pub mod shader;
mod size;
pub mod spec;
pub mod stats;
