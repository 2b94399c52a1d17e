//! A pipeline as a resource pack for the unmodified game, and a data pack that steers it.
//!
//! `verdict` refuses what the game cannot draw. `schedule` turns the planner's chains into passes that each decide
//! for themselves whether to draw, `chain` and `fixtures` write their WGSL, and `glsl` translates it. `resource_pack`
//! and `data_pack` make the files, and `output` puts them on the disk.

mod chain;
mod data_pack;
mod fixtures;
mod glsl;
mod markers;
pub mod output;
mod picture;
mod program;
mod resource_pack;
mod sampling;
mod schedule;
mod targets;
mod verdict;
mod versions;

pub use data_pack::Namespace;
pub use versions::Versions;

use crate::{
    channel::signal::{DIRECTORY_FILE, Directory},
    error::Result,
    graph::Graph,
    shader_ir::on_deep_stack,
};
use indexmap::IndexSet;
use std::collections::BTreeMap;

/// By their paths in the pack.
pub type Files = BTreeMap<String, Vec<u8>>;

pub struct Export {
    pub resource_pack: Files,
    pub data_pack: Files,
    /// What is emulated or assumed.
    pub notes: Notes,
    /// Lines to paste, and comments.
    pub commands: Vec<String>,
}

pub type Notes = IndexSet<String>;

impl Export {
    /// Fails with each pass that the game could not draw as we do.
    pub fn new(graph: &Graph, title: &str, versions: Versions, namespace: &Namespace) -> Result<Self> {
        if graph.pack.is_some() {
            return Err(
                format!("`{title}` is a resource pack already; only a pipeline of postfx's own is exported").into()
            );
        }
        let (eras, mut notes) = (versions.eras()?, Notes::new());
        let markers = markers::Markers::new(&graph.channels)?;
        let directory =
            Directory { version: Directory::VERSION, namespace: namespace.to_string(), channels: markers.addresses() };
        let mut data_pack = data_pack::functions(&directory)?;
        let mut commands = data_pack::commands(&directory, &markers);
        if eras.iter().any(|part| part.era.has_layers()) {
            commands.insert(
                0,
                "# up to 26.2, each player needs Fabulous graphics, later called Improved Transparency".into(),
            );
        }
        let by_era = on_deep_stack(|| {
            let files = |part: &versions::Part| resource_pack::files(graph, &markers, part.era, namespace, &mut notes);
            eras.iter().map(files).collect()
        })?;
        let (mut resource_pack, overlays) = versions::overlay(&eras, by_era);
        resource_pack.insert(DIRECTORY_FILE.into(), json_file(&serde_json::json!(directory)));
        let [resources, data] = versions.descriptions(&format!("{title}, exported by postfx"), &overlays);
        resource_pack.insert(output::DESCRIPTION.into(), json_file(&resources));
        data_pack.insert(output::DESCRIPTION.into(), json_file(&data));
        Ok(Self { resource_pack, data_pack, notes, commands })
    }
}

fn json_file(value: &serde_json::Value) -> Vec<u8> {
    format!("{value:#}\n").into()
}

/// A colour as the game has it in one number.
fn argb([red, green, blue, alpha]: [u8; 4]) -> i32 {
    i32::from_be_bytes([alpha, red, green, blue])
}

/// Fills each `@NAME@` of a text of ours.
fn filled(template: &str, values: &[(&str, &dyn std::fmt::Display)]) -> String {
    values.iter().fold(template.into(), |text, (name, value)| text.replace(&format!("@{name}@"), &value.to_string()))
}
