//! Compiles GLSL of any version to naga's IR. This crate is internal.
//!
//! `preprocess` gives tokens that remember their files. `unit` turns every uniform, varying and sampler into a
//! plain global, whose value the caller writes in. So glslang only ever sees an interface that we made.

mod bridge;
mod compile;
mod condition;
mod declaration;
pub mod effect;
mod foreign;
mod lex;
pub mod limits;
mod macros;
mod normalize;
mod overloads;
mod preprocess;
mod program;
mod samplers;
mod spirv;
mod switches;
mod tables;
mod types;
mod unit;

pub use compile::{Listing, compile};
pub use macros::UNSET;
pub use preprocess::{Directive, IncludeRequest, Preprocessed, preprocess};
pub use program::LinkedProgram;
pub use types::{Leaf, ScalarType, Type};
pub use unit::{Global, Role, TranslationUnit, Value};
