//! Shadertoy and ISF files as effects. Each format is read into a [`Description`], from which the manifests are made.

mod isf;
mod shadertoy;
mod size;

pub(super) use shadertoy::EXPORT_EXTENSION;

use super::{Body, Effect, is_glsl};
use crate::{
    assets::Assets,
    error::{Diagnostics, Result, SourceFile, Span},
    json::Json,
};
use indexmap::IndexMap;
use serde_json::{Map, Value, json};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Shadertoy,
    Isf,
}

#[derive(Clone, PartialEq)]
pub enum Sampler {
    /// An input of the effect.
    Input(String),
    /// One texel, with this in all four channels.
    Constant(f32),
}

/// What the GLSL front end needs to compile one pass.
#[derive(Clone)]
pub struct ForeignPass {
    pub dialect: Dialect,
    pub code: Arc<SourceFile>,
    /// Goes before `code`.
    pub common: Option<Arc<SourceFile>>,
    pub vertex: Option<Arc<SourceFile>>,
    pub index: usize,
    /// The parameter behind each uniform.
    pub uniforms: IndexMap<String, String>,
    pub samplers: IndexMap<String, Sampler>,
    /// It draws the effect's result, and not a buffer.
    pub is_result: bool,
    /// It is mixed with the source by `amount`.
    pub is_mixed: bool,
}

impl ForeignPass {
    fn new(dialect: Dialect, code: Arc<SourceFile>) -> Self {
        let (common, vertex, index, uniforms, samplers, is_result, is_mixed) = Default::default();
        Self { dialect, code, common, vertex, index, uniforms, samplers, is_result, is_mixed }
    }
}

/// `params`, `inputs` and `targets` are as in a manifest.
#[derive(Default)]
struct Description {
    about: String,
    params: Map<String, Value>,
    inputs: Map<String, Value>,
    targets: Map<String, Value>,
    fixed_sides: Vec<(String, [Option<u32>; 2])>,
    /// Each with its target. The last has `main`.
    passes: Vec<(ForeignPass, String)>,
}

/// `None` if the file is in a format of our own.
pub(super) fn read(file: &Arc<SourceFile>, assets: &mut Assets, warnings: &mut Diagnostics) -> Result<Option<Effect>> {
    let description = if shadertoy::is_export(file) {
        shadertoy::read_export(file, warnings)?
    } else if !is_glsl(file) {
        return Ok(None);
    } else if let Some(header) = isf::header(file)? {
        isf::read(file, &header, assets, warnings)?
    } else if shadertoy::is_shader(file) {
        shadertoy::read(file, assets)?
    } else {
        return Ok(None);
    };
    description.into_effect(file).map(Some)
}

/// Errors point at the start of the author's file, since nobody sees the manifest.
fn effect(body: Body, manifest: &Value, file: &Arc<SourceFile>) -> Result<Effect> {
    let (start, parse) = (file.span(0..0), |text: String| Json::parse(&SourceFile::new(&file.path, text)));
    let made = parse(manifest.to_string()).and_then(|json| Effect::new(body, json, file.clone()));
    let mut effect = made.map_err(|error| start.error(error.message()))?;
    effect.json = parse("{}".into())?;
    effect.json.span = start;
    Ok(effect)
}

/// An input that reads the source until a pass gives it something else.
fn further_input() -> Value {
    json!({ "default": "source" })
}

fn silence(at: &Span, name: &str, warnings: &mut Diagnostics) {
    warnings.add(at.error(format!("postfx has no sound, so `{name}` reads as silence")));
}

impl Description {
    fn into_effect(mut self, file: &Arc<SourceFile>) -> Result<Effect> {
        let gains_amount = !self.params.contains_key("amount");
        let amount = json!({ "default": 1, "range": [0, 1], "about": "How much of it is mixed with the source." });
        let params: Map<_, _> =
            gains_amount.then(|| ("amount".into(), amount)).into_iter().chain(self.params).collect();
        let mut manifest = json!({ "about": self.about, "params": params, "inputs": self.inputs });
        if gains_amount {
            manifest["off_when"] = json!({ "amount": 0 });
        }
        if let Some((last, _)) = self.passes.last_mut() {
            (last.is_result, last.is_mixed) = (true, gains_amount);
        }
        if let [(only, _)] = &self.passes[..]
            && self.targets.is_empty()
        {
            return Ok(Effect { foreign: Some(only.clone()), ..effect(Body::Shader, &manifest, file)? });
        }

        let forwarded: Map<_, _> = params.keys().map(|name| (name.clone(), json!({ "param": name }))).collect();
        let (mut parts, mut passes) = (Vec::new(), Vec::new());
        let stem = file.path.file_name().unwrap_or_default().to_string_lossy();
        for (pass, output) in self.passes {
            let inputs = pass.samplers.values().filter_map(|sampler| match sampler {
                Sampler::Input(name) if name != "source" => Some(name),
                _ => None,
            });
            let own = json!({ "params": params, "inputs": Vec::from_iter(inputs) });
            let name = format!("{stem}#{}", parts.len());
            passes.push(json!({ "effect": name, "name": output, "params": forwarded, "output": output }));
            parts.push((name, Effect { foreign: Some(pass), ..effect(Body::Shader, &own, file)? }.into()));
        }
        (manifest["targets"], manifest["passes"]) = (self.targets.into(), passes.into());
        Ok(Effect { parts, fixed_sides: self.fixed_sides, ..effect(Body::Passes, &manifest, file)? })
    }
}
