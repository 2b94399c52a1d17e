//! Shadertoy and ISF files as effects. Each format is read into a [`Description`], from which the manifests are made.

mod credits;
mod isf;
mod shadertoy;
mod site;
mod size;
mod tabs;

pub(crate) use site::{SITE_EXTENSION, is_site_json};
pub(crate) use size::SizeExpression;

use super::{Body, Effect, is_glsl};
use crate::{
    assets::Assets,
    error::{Diagnostics, Result, SourceFile, Span},
    json::Json,
};
use indexmap::IndexMap;
use serde_json::{Map, Value, json};
use std::{rc::Rc, sync::Arc};

/// The input that counts the frames since an effect's buffers were blank. `parts/frame_count.wgsl` draws it.
pub const FRAME_COUNT: &str = "frame_count";
/// The input from which a discarded pixel of a buffer takes what it had.
pub const KEPT: &str = "kept";

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Shadertoy,
    Isf,
}

#[derive(Clone, PartialEq)]
pub enum Sampler {
    /// An input of the pass.
    Input(String),
    UpsideDown(String),
    /// Two rows, each with one number in all four channels: silence, or keys that are up.
    Rows([f32; 2]),
}

impl Sampler {
    pub fn input(&self) -> Option<&str> {
        if let Self::Input(name) | Self::UpsideDown(name) = self { Some(name) } else { None }
    }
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

    pub fn files(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.common.iter().chain([&self.code]).chain(&self.vertex)
    }

    fn mentions(&self, word: &str) -> bool {
        self.files().any(|file| file.text.contains(word))
    }
}

/// What such an effect has, and no manifest can say.
#[derive(Default)]
pub struct Foreign {
    /// Unless it has several.
    pub pass: Option<ForeignPass>,
    /// Its passes, by the names that its manifest gives them.
    pub(super) parts: Vec<(String, Rc<Effect>)>,
    pub(crate) target_sizes: IndexMap<String, [SizeExpression; 2]>,
    pub(crate) credits: String,
    pub(crate) reads_mouse: bool,
}

struct Part {
    pass: ForeignPass,
    output: String,
    /// As in a pipeline's pass. Its other inputs read what has their name.
    inputs: Map<String, Value>,
}

/// `params`, `inputs` and `targets` are as in a manifest.
#[derive(Default)]
struct Description {
    about: String,
    /// Those that are not in the code's comments.
    credits: Vec<String>,
    params: Map<String, Value>,
    /// By the parameter.
    choices: IndexMap<String, Vec<(f64, String)>>,
    inputs: Map<String, Value>,
    targets: Map<String, Value>,
    target_sizes: IndexMap<String, [SizeExpression; 2]>,
    /// The last writes `main`.
    parts: Vec<Part>,
}

/// `None` if the file is in a format of our own.
pub(super) fn read(file: &Arc<SourceFile>, assets: &mut Assets, warnings: &mut Diagnostics) -> Result<Option<Effect>> {
    let description = if is_site_json(file) {
        site::read(file, assets, warnings)?
    } else if !is_glsl(file) {
        return Ok(None);
    } else if let Some(header) = isf::header(file)? {
        isf::read(file, &header, assets, warnings)?
    } else if tabs::is_shader(file) {
        tabs::read(file, assets)?
    } else {
        return Ok(None);
    };
    description.into_effect(file).map(Some)
}

/// Errors point at the start of the author's file, since nobody sees the manifest.
fn effect(body: Body, manifest: Value, file: &Arc<SourceFile>, foreign: Foreign) -> Result<Effect> {
    let (start, parse) = (file.span(0..0), |text: String| Json::parse(&SourceFile::new(&file.path, text)));
    let made = parse(manifest.to_string()).and_then(|json| Effect::new(body, json, file.clone()));
    let (effect, mut json) = (made.map_err(|error| start.error(error.message()))?, parse("{}".into())?);
    json.span = start;
    Ok(Effect { json, foreign: Some(foreign), ..effect })
}

fn warn_of_silence(at: &Span, name: &str, warnings: &mut Diagnostics) {
    warnings.add(at.error(format!("postfx has no sound, so `{name}` reads as silence")));
}

impl Description {
    fn into_effect(mut self, file: &Arc<SourceFile>) -> Result<Effect> {
        let gains_amount = !self.params.contains_key("amount");
        let mut manifest = json!({ "about": self.about, "inputs": self.inputs });
        if gains_amount {
            let about = "How much of it is mixed with the source.";
            self.params.shift_insert(0, "amount".into(), json!({ "default": 1, "range": [0, 1], "about": about }));
            manifest["off_when"] = json!({ "amount": 0 });
        }
        manifest["params"] = self.params.clone().into();
        if let Some(Part { pass, .. }) = self.parts.last_mut() {
            (pass.is_result, pass.is_mixed) = (true, gains_amount);
        }
        let passes = || self.parts.iter().map(|part| &part.pass);
        let mut foreign = Foreign {
            credits: credits::gather(file, &self.credits, passes().flat_map(ForeignPass::files)),
            reads_mouse: passes().any(|pass| pass.dialect == Dialect::Shadertoy && pass.mentions("iMouse")),
            target_sizes: std::mem::take(&mut self.target_sizes),
            ..Foreign::default()
        };
        let body = if self.targets.is_empty() {
            foreign.pass = self.parts.pop().map(|part| part.pass);
            Body::Shader
        } else {
            manifest["passes"] = self.passes(file, &mut foreign)?.into();
            manifest["targets"] = self.targets.into();
            Body::Passes
        };
        let mut whole = effect(body, manifest, file, foreign)?;
        self.choices.into_iter().for_each(|(name, choices)| whole.params[&name].spec.choices = choices);
        Ok(whole)
    }

    /// The manifest's `passes`. Their effects go into `foreign`.
    fn passes(&mut self, file: &Arc<SourceFile>, foreign: &mut Foreign) -> Result<Vec<Value>> {
        let forwarded: Map<_, _> = self.params.keys().map(|name| (name.clone(), json!({ "param": name }))).collect();
        let (stem, mut passes) = (file.path.file_name().unwrap_or_default().to_string_lossy(), Vec::new());
        // Shaders fill their buffers in frame 0, which must come again when the effect does.
        let counts = self.targets.values().any(|target| target["persistent"] == true)
            && self.parts.iter().any(|part| part.pass.mentions("iFrame") || part.pass.mentions("FRAMEINDEX"));
        let count = json!({ "target": FRAME_COUNT, "filter": "nearest" });
        if counts {
            let target = json!({ "width": 2, "height": 1, "format": "rgba8", "persistent": true });
            self.targets.insert(FRAME_COUNT.into(), target);
            passes.push(json!({ "effect": "parts/frame_count", "inputs": { "source": count }, "output": FRAME_COUNT }));
        }
        for Part { pass, output, mut inputs } in self.parts.drain(..) {
            inputs.extend(counts.then(|| (FRAME_COUNT.into(), count.clone())));
            let sampled = pass.samplers.values().filter_map(Sampler::input);
            let own: Vec<_> = sampled.chain(inputs.keys().map(String::as_str)).collect();
            let (own, name) = (json!({ "params": self.params, "inputs": own }), format!("{stem}#{}", passes.len()));
            passes.push(json!({
                "effect": name, "name": output, "params": forwarded, "inputs": inputs, "output": output
            }));
            let part = effect(Body::Shader, own, file, Foreign { pass: Some(pass), ..Foreign::default() })?;
            foreign.parts.push((name, part.into()));
        }
        Ok(passes)
    }
}
