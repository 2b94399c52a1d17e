//! `postfx export`.

use crate::{ExportOptions, Exported, Pipeline};
use clap::Args;
use postfx_core::error::Result;
use postfx_minecraft::export::{Namespace, Versions};
use postfx_workbench::terminal::print;
use std::path::PathBuf;

#[derive(Args)]
pub struct Arguments {
    /// A file, the name of a built-in pipeline, or an effect's name or file
    #[arg(default_value = "demo")]
    pipeline: PathBuf,
    /// From 1.21.6 on, such as 26.3, or a range, such as 1.21.6-26.4
    #[arg(long, value_name = "V")]
    game_version: Versions,
    /// The folder that gets `resourcepack` and `datapack`
    #[arg(long, short, value_name = "DIR", value_parser = super::args::output())]
    output: PathBuf,
    /// What the functions' names start with
    #[arg(long, value_name = "NS", default_value_t)]
    namespace: Namespace,
    /// Write resourcepack.zip and datapack.zip in place of the folders
    #[arg(long)]
    zip: bool,
    /// Move files of yours that are in the way into DIR/postfx-backup
    #[arg(long)]
    force: bool,
}

pub fn export(args: &Arguments) -> Result<()> {
    let (game_version, namespace) = (args.game_version.to_string(), args.namespace.to_string());
    let options = ExportOptions { game_version, namespace, zip: args.zip, force: args.force };
    let Exported { resource_pack, data_pack, notes, commands } =
        Pipeline::load(&args.pipeline)?.export(&args.output, &options)?;
    notes.iter().for_each(|note| log::info!("note: {note}"));
    log::info!("wrote {} and {} for {}", resource_pack.display(), data_pack.display(), args.game_version);
    commands.iter().try_for_each(print)
}
