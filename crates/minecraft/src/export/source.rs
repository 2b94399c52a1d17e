//! The pipeline's own files, which an export carries so that the mod can draw it in place of the post effect.

use super::{
    context::ExportContext,
    files::{Files, json_file},
    output::zipped,
};
use crate::limits;
use postfx_core::{
    assets::{self, Assets, Store},
    error::Result,
    one_pass::effect_stem,
    pipeline::{Pipeline, PipelineSource},
};
use serde_json::json;
use std::{
    io,
    path::{Component, Path},
    sync::Arc,
};

/// Raise it if the mod of an earlier release would misread the archive or the signals. It then leaves the export alone.
const VERSION: u32 = 1;
const MANIFEST: &str = "manifest.json";

/// The archive's path in the resource pack, and its bytes. It is one file, since the game refuses most names.
pub fn archive(
    pipeline: &Pipeline,
    ExportContext { namespace, about, .. }: ExportContext,
) -> Result<(String, Vec<u8>)> {
    let (main, mut files) = collect(&pipeline.source, pipeline.files.iter().map(|path| path.as_path()))?;
    check(&pipeline.source, &main, files.clone())?;
    files.insert(MANIFEST.into(), json_file(&json!({ "_comment": about, "version": VERSION, "pipeline": main })));
    // Stored, so that it starts with its comment, as every generated file does.
    let bytes = zipped(&files, zip::CompressionMethod::Stored).map_err(|error| error.to_string())?;
    Ok((format!("assets/{namespace}/postfx/export.zip"), bytes))
}

/// The pipeline's path and every file, placed as they lie to one another. No folder above the pipeline is named.
fn collect<'a>(source: &PipelineSource, asked: impl Iterator<Item = &'a Path>) -> Result<(String, Files)> {
    let (mut assets, folder) = (Assets::new(source.store.clone()), assets::folder_of(&source.path));
    let (main, mut found, mut room) = (source.file(&mut assets)?, Vec::new(), limits::export::SOURCE_BYTES);
    let is_shader = source.is_made_up(&main) && effect_stem(&source.path).is_some();
    for path in asked.filter(|&path| is_shader || path != source.path) {
        let Some(bytes) = assets.bytes(path, limits::export::SOURCE_BYTES)? else { continue };
        let too_much = || format!("its files are over the limit of {} MiB", limits::export::SOURCE_BYTES >> 20);
        room = room.checked_sub(bytes.len()).ok_or_else(too_much)?;
        let relative = path.strip_prefix(folder).ok().filter(|relative| !relative.has_root());
        let relative = relative.ok_or_else(|| format!("it names {} by an absolute path", path.display()))?;
        found.push((assets::normalised(relative), bytes));
    }
    let climbs = |path: &Path| path.components().take_while(|part| *part == Component::ParentDir).count();
    let home = format!("source/{}", "_/".repeat(found.iter().map(|(path, _)| climbs(path)).max().unwrap_or(0)));
    let mut files: Files = found.into_iter().map(|(path, bytes)| (name(&Path::new(&home).join(path)), bytes)).collect();
    let own = main
        .path
        .file_name()
        .filter(|_| source.text.is_none() && !source.is_made_up(&main))
        .map_or("pipeline".into(), |name| name.to_string_lossy());
    let own = format!("{home}{}.json", assets::without_extension(&own, ".json").unwrap_or(&own));
    files.insert(own.clone(), main.text.as_bytes().into());
    Ok((own, files))
}

fn name(path: &Path) -> String {
    assets::normalised(path).to_string_lossy().replace('\\', "/")
}

/// Reads the pipeline as the mod will.
fn check(source: &PipelineSource, main: &str, files: Files) -> Result<()> {
    let supply = move |path: &Path| files.get(&name(path)).cloned().ok_or(io::ErrorKind::NotFound.into());
    let store = Store::Host(Arc::new(supply));
    PipelineSource { store, ..PipelineSource::new(main.as_ref(), source.front_end.clone()) }.read().0.map(drop)
}
