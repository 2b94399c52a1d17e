//! The arguments that say which pipeline a call is about.

use crate::{Pipeline, error::Result, export::Versions, pack::Selection, pipeline::Home};
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub struct Choice {
    /// A file, the name of a built-in pipeline, or a resource pack
    #[arg(default_value = "demo")]
    pub pipeline: PathBuf,
    /// A Minecraft resource pack or data pack, as a folder or a zip; repeat it for a stack, lowest first
    #[arg(long, value_name = "PATH", conflicts_with = "pipeline")]
    pack: Vec<PathBuf>,
    /// The pack's effect, such as minecraft:transparency [default: worked out from the pack]
    #[arg(long, value_name = "ID")]
    effect: Option<String>,
    /// Such as 1.21.9 [default: worked out from the pack]. For a pipeline, `check` says how it would export
    #[arg(long, value_name = "V")]
    pub game_version: Option<Versions>,
    /// Draw a pack's particles as the game does with this setting from 26.3: in no order
    #[arg(long)]
    improved_transparency: bool,
}

impl Choice {
    pub fn load(&self) -> Result<Pipeline> {
        let version = self.game_version.and_then(Versions::only);
        let selection = Selection {
            packs: self.pack.clone(),
            effect: self.effect.clone(),
            version,
            improved_transparency: self.improved_transparency,
            ..Selection::default()
        };
        let pipeline = Home { selection, ..Home::on_disk(self.pack.last().unwrap_or(&self.pipeline)) }.read().0?;
        match self.game_version.filter(|_| version.is_none() && pipeline.graph.pack.is_some()) {
            Some(range) => Err(format!("a pack runs as in one game version, and {range} is a range").into()),
            None => Ok(pipeline),
        }
    }
}
