//! The pipeline of one pass that an effect stands for, where its name or its file is given for a pipeline's.

use crate::{
    assets::{self, Assets},
    effect::{EFFECT_EXTENSIONS, effect_folders, foreign::is_site_json},
    error::{Result, SourceFile},
    json::Json,
};
use serde_json::Value;
use std::{path::Path, sync::Arc};

/// A pipeline may be named like an effect, so a file with one of these is an effect only if it has one of the next too.
const PIPELINE_KEYS: [&str; 7] = ["passes", "channels", "cues", "alpha", "marker_red", "markers_from", "packs"];
const EFFECT_KEYS: [&str; 7] = ["params", "inputs", "defines", "off_when", "continuous", "blends_when", "area"];

/// The name of the file without its ending, if that can be an effect's.
pub fn effect_stem(path: &Path) -> Option<&str> {
    let name = path.file_name()?.to_str()?;
    EFFECT_EXTENSIONS.iter().chain(&[".json"]).find_map(|ending| assets::without_extension(name, ending))
}

pub(crate) fn is_effect(file: &Arc<SourceFile>) -> bool {
    let ends_in = |ending: &str| assets::without_extension(&file.path.to_string_lossy(), ending).is_some();
    let has_any = |json: &Json, keys: [&str; 7]| keys.iter().any(|key| json.get(key).is_some());
    let is_pipeline =
        || Json::parse(file).is_ok_and(|json| has_any(&json, PIPELINE_KEYS) && !has_any(&json, EFFECT_KEYS));
    is_site_json(file) || (EFFECT_EXTENSIONS.into_iter().any(ends_in) && !(ends_in(".json") && is_pipeline()))
}

/// Whether a pipeline in the current folder would find an effect of this name.
pub(crate) fn has_effect(name: &str, assets: &mut Assets) -> Result<bool> {
    let folders = effect_folders(Path::new(name));
    let paths = folders.iter().flat_map(|folder| EFFECT_EXTENSIONS.map(|end| folder.join(format!("{name}{end}"))));
    Ok(assets.first_text(paths)?.is_some())
}

/// It lies beside the effect, under a name that is no file's. Its pass answers to the effect's name without the ending.
pub(crate) fn pipeline(effect: &Path) -> Arc<SourceFile> {
    let file = effect.file_name().unwrap_or_default().to_string_lossy();
    // In `set`, a dot ends the name of a pass.
    let stem = effect_stem(effect).map(|stem| Value::from(stem.replace('.', "_")));
    let name = stem.map(|stem| format!(", \"name\": {stem}")).unwrap_or_default();
    let pass = format!("{{ \"effect\": {}{name} }}", Value::from(&*file));
    let text = format!("{{\n  \"version\": 1,\n  \"passes\": [\n    {pass}\n  ]\n}}\n");
    SourceFile::new(effect.with_file_name(format!("<pipeline of {file}>")), text)
}
