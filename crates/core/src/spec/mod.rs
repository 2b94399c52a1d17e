//! The files that users write, as plain data. The doc comments here are the JSON Schema's text.

mod ease;
mod effect;
mod either;
mod format;
mod numbers;
mod op;
mod pipeline;

pub use ease::Ease;
pub use effect::*;
pub use either::*;
pub use format::Format;
pub use numbers::{COLOUR_PATTERN, Numbers, colour};
pub use op::Op;
pub use pipeline::*;

use crate::{error::Result, json::Json};

const VERSION: u32 = 1;

/// Comes before all else: a newer file's keys would each be reported as unknown.
pub fn check_version(json: &Json) -> Result<()> {
    let Some(given) = json.get("version") else { return Ok(()) };
    match given.read::<u32>(&mut Default::default()) {
        Some(1..=VERSION) => Ok(()),
        Some(newer @ 1..) => Err(given
            .error(format!("version {newer} is newer than this postfx, which reads version {VERSION}; update postfx"))),
        _ => Err(given.error(format!("expected the version number {VERSION}"))),
    }
}

/// A letter, then letters, digits and `_`.
pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic()) && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

pub fn schema<T: schemars::JsonSchema>() -> schemars::Schema {
    let let_notes_through = |schema: &mut schemars::Schema| {
        if schema.get("additionalProperties").is_some() {
            schema.insert("patternProperties".into(), serde_json::json!({ "^(_|\\$schema$)": true }));
        }
    };
    let settings = schemars::generate::SchemaSettings::draft07();
    let settings = settings.with_transform(schemars::transform::RecursiveTransform(let_notes_through));
    settings.into_generator().into_root_schema_for::<T>()
}
