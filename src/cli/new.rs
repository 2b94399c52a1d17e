//! `postfx new`: a pipeline and an effect to start from, and the schema for an editor.

use super::{args::SchemaOf, schema};
use clap::Args;
use postfx_core::{
    assets::{Assets, Store},
    error::Result,
    outputs::{cannot_write, check_file_name, ends_as_a_folder, resolved, write_whole},
};
use postfx_workbench::terminal::print;
use std::path::PathBuf;

const PIPELINE: &str = include_str!("starter/pipeline.json");
const WGSL: &str = include_str!("starter/effect.wgsl");
const GLSL: &str = include_str!("starter/effect.glsl");

#[derive(Args)]
pub struct New {
    /// The effect's name, after a folder if you like: `maps/cave` writes maps/cave.json and maps/cave.wgsl
    #[arg(value_parser = super::args::output())]
    name: PathBuf,
    /// Write the effect in GLSL
    #[arg(long)]
    glsl: bool,
}

pub fn new(args: &New) -> Result<()> {
    let ends_in = |ours: &str| args.name.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(ours));
    let is_ours = ["json", "wgsl", "glsl"].into_iter().any(ends_in);
    let stem = if is_ours { args.name.with_extension("") } else { args.name.clone() };
    let is_plain = |name: &&str| name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    let Some(name) =
        stem.file_name().and_then(|name| name.to_str()).filter(is_plain).filter(|_| !ends_as_a_folder(&args.name))
    else {
        return Err(format!("`{}` does not end in a name of letters, digits, `_` and `-`", args.name.display()).into());
    };
    // An effect of this name in any form would be shadowed by ours, or shadow it.
    let mut conflicts =
        ["json", "wgsl", "glsl", "effect.json"].into_iter().map(|ending| resolved(&stem).with_extension(ending));
    let mut assets = Assets::new(Store::Disk);
    let is_there = |path: &PathBuf| {
        path.symlink_metadata().is_ok() || assets.first_text([path.clone()]).is_ok_and(|file| file.is_some())
    };
    if let Some(there) = conflicts.find(is_there) {
        return Err(format!("{} is there already; choose another name", there.display()).into());
    }
    let is_glsl = args.glsl || ends_in("glsl");
    let (ending, shader) = if is_glsl { ("glsl", GLSL) } else { ("wgsl", WGSL) };
    let (pipeline, effect) = (stem.with_extension("json"), stem.with_extension(ending));
    check_file_name(&pipeline)?;
    let mut files = vec![(effect.clone(), shader.to_owned()), (pipeline.clone(), PIPELINE.replace("NAME", name))];
    // The pipelines of a folder share it.
    let schema = stem.with_file_name("pipeline.schema.json");
    if resolved(&schema).symlink_metadata().is_err() {
        files.push((schema, schema::text(SchemaOf::Pipeline)? + "\n"));
    }
    for (path, text) in &files {
        write_whole(path, |file| file.write_all(text.as_bytes()).map_err(|error| cannot_write(path, error)))?;
        print(path.display())?;
    }
    log::info!(
        "Next: `postfx run {}`. Type `send strength 0` there, or edit {} and save.",
        pipeline.display(),
        effect.display()
    );
    Ok(())
}
