//! The arguments that say which pipeline a subcommand uses.

use crate::Pipeline;
use clap::Args;
use postfx_core::{error::Result, pipeline::PipelineSource};
use postfx_minecraft::pack::BUILT_IN_STOCK;
use postfx_minecraft::{export::Versions, pack::Selection};
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct PipelineArgs {
    /// A file, the name of a built-in pipeline, an effect's name or file, or a resource pack [default: demo]
    pipeline: Option<PathBuf>,
    /// A Minecraft resource pack or data pack, as a folder or a zip; repeat it for a stack, lowest first
    #[arg(long, value_name = "PATH", conflicts_with = "pipeline")]
    pack: Vec<PathBuf>,
    /// The pack's effect, such as minecraft:transparency, or with no pack a stock one, such as wobble [default: detected from the pack]
    #[arg(long, value_name = "ID")]
    effect: Option<String>,
    /// Such as 1.21.9 [default: detected from the pack]. For a pipeline, `check` says how it would export
    #[arg(long, value_name = "V")]
    pub game_version: Option<Versions>,
    /// Draw a pack's particles as the game does with this setting from 26.3: in no order
    #[arg(long)]
    improved_transparency: bool,
}

impl PipelineArgs {
    pub fn load(&self) -> Result<Pipeline> {
        let version = self.game_version.and_then(Versions::only);
        let selection = Selection {
            packs: self.pack.clone(),
            effect: self.effect.clone(),
            version,
            improved_transparency: self.improved_transparency,
            ..Selection::default()
        };
        let unnamed = Path::new(if self.effect.is_some() { BUILT_IN_STOCK } else { "demo" });
        let path = self.pack.last().or(self.pipeline.as_ref()).map_or(unnamed, PathBuf::as_path);
        let pipeline = PipelineSource::new(path, std::sync::Arc::new(selection)).read().0?;
        match self.game_version.filter(|_| version.is_none() && pipeline.graph.imported.is_some()) {
            Some(range) => Err(format!("a pack runs as in one game version, and {range} is a range").into()),
            None => Ok(Pipeline(pipeline)),
        }
    }
}
