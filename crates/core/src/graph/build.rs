//! From a pipeline's passes to nodes, expanding each effect of several passes.

use super::{
    DATA, DEPTH, Gate, GateId, Graph, History, Image, Input, Label, Node, NodeKind, Origin, Pass, Precision, Scalar,
    Shape, VersionId, hints,
    inputs::LookupTables,
    lint::{Linter, PassAccess},
    mipmaps,
    params::{self, Params},
    targets::NamedTarget,
};
use crate::{
    assets::{self, Assets},
    channel::ChannelTable,
    effect::{Body, Effect, GlslFrontEnd, Library, Variant, check_shader_name},
    error::{Diagnostics, Result, brief, nearest},
    images::ImageSet,
    json::Json,
    limits,
    spec::{self, Alpha, Blend, Defines, Literal, PassSpec, PipelineSpec},
};
use indexmap::{IndexMap, IndexSet};
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

/// The front end for postfx's own JSON.
pub fn build(json: &Json, assets: &mut Assets, glsl: Option<GlslFrontEnd>) -> Result<Graph> {
    let file = &json.span.source;
    spec::check_version(json)?;
    let mut errors = Diagnostics::default();
    let Some((spec, valid_passes)) = json.read_valid_items::<PipelineSpec>("passes", &mut errors) else {
        return errors.check().map(|()| Graph::default());
    };
    let channels = Arc::new(ChannelTable::new(&spec, json, &mut errors));
    let mut builder = Builder {
        graph: Graph { channels, alpha: spec.alpha, ..Graph::default() },
        library: Library::new(assets, &file.path),
        errors,
        linter: Linter::default(),
        image_set: ImageSet::default(),
        images: HashMap::new(),
        mipmaps: HashMap::new(),
        tables: LookupTables::default(),
        gates: IndexSet::new(),
        open_effects: Vec::new(),
        pass_count: 0,
    };
    builder.library.glsl = glsl;
    let mut scope = Scope { file: file.path.clone(), ..Scope::default() };
    builder.declare_pipeline_targets(&spec, json, &mut scope);
    let hidden = builder.hide_markers(&json.span, &mut scope);
    builder.errors.keep(hidden);
    builder.passes(valid_passes.into_iter().zip(&spec.passes), json.key("passes"), &mut scope);
    builder.keep_histories(&scope);
    builder.graph.images = builder.image_set.decode(&mut builder.errors, Image::at_own_depth).into();
    builder.errors.check()?;
    builder.graph.gates = builder.gates.into_iter().collect();
    builder.graph.mark_feedback();
    builder.tables.add_to(&mut builder.graph);
    builder.graph.lints = builder.linter.finish(&spec, json, &scope.accesses, &builder.graph.channels);
    builder.graph.lints.warnings.extend(builder.library.warnings.each());
    builder.graph.choose_mutable(spec.mutable.as_deref(), json.key("mutable"))?;
    builder.graph.targets = scope.targets.into_iter().map(|(name, target)| (name, target.latest.version)).collect();
    Ok(builder.graph)
}

fn check_stage(pass: &PassSpec, json: &Json, scope: &Scope) -> Result<()> {
    match &pass.stage {
        Some(_) if scope.outer.is_some() => {
            Err(json.key_error("stage", "an effect is drawn in one stage; name it in the pipeline's own pass"))
        }
        Some(name) if !spec::is_name(name) => Err(json
            .key("stage")
            .error(format!("`{}` is not a name: a letter, then letters, digits and `_`", brief(name)))),
        _ => Ok(()),
    }
}

pub(super) struct Builder<'a> {
    pub graph: Graph,
    pub library: Library<'a>,
    pub errors: Diagnostics,
    linter: Linter,
    pub image_set: ImageSet,
    pub images: HashMap<PathBuf, VersionId>,
    /// By what they are of.
    pub mipmaps: HashMap<VersionId, [VersionId; 2]>,
    pub tables: LookupTables,
    gates: IndexSet<Gate>,
    open_effects: Vec<PathBuf>,
    pub pass_count: usize,
}

/// What the passes of one file can name.
#[derive(Default)]
pub(super) struct Scope {
    pub file: PathBuf,
    /// The pass that this is the inside of, for an effect of several passes.
    pub outer: Option<Label>,
    pub targets: IndexMap<String, NamedTarget>,
    pub params: Params,
    pub defines: Defines,
    accesses: Vec<PassAccess>,
}

/// One use of an effect, with all that its pass gave it.
struct Call<'a> {
    effect: &'a Effect,
    label: Label,
    json: &'a Json,
    inputs: Vec<Input>,
    params: Params,
    defines: Defines,
    gate: Option<GateId>,
    muted_by: Vec<Arc<str>>,
}

impl Call<'_> {
    fn node(&self, kind: NodeKind, inputs: Vec<Input>) -> Node {
        let node = Node::new(self.label.clone(), &self.json.span, kind, inputs);
        Node { gate: self.gate, muted_by: self.muted_by.clone(), ..node }
    }

    /// A node that gives `on` while this pass is on, and `off` while it is not.
    fn switch(&self, on: Input, off: Input) -> Node {
        self.node(NodeKind::Switch, vec![on, off])
    }
}

impl Builder<'_> {
    /// Adds `node` as the writer of a new version of `target`.
    pub fn write(&mut self, target: &mut NamedTarget, node: Node) {
        target.latest = Input::of(self.graph.add_node(target.name.clone(), target.shape, node));
    }

    fn write_blended(&mut self, target: &mut NamedTarget, node: Node, blend: Blend) -> Result<()> {
        let (base, precision) = (target.latest, target.shape.precision);
        let has_alpha = !matches!(precision, Precision::Stated(format) if format.channels() < 4);
        if blend != Blend::Over || self.graph.alpha != Alpha::Straight || !has_alpha {
            self.write(target, Node { onto: (blend != Blend::Replace).then_some((base.version, blend)), ..node });
            return Ok(());
        }
        // A device's own blend takes what lies below for opaque, and so would leave a dark rim on what is clear.
        let is_float = matches!(precision, Precision::Stated(format) if !format.is_unorm());
        let shape = Shape { precision: if is_float { precision } else { Precision::LikeMain }, ..target.shape };
        let drawn = self.graph.add_node(node.label.child("drawn"), shape, node.clone());
        let (kind, inputs) = (self.part("parts/over")?, vec![Input::of(drawn), Input::of(base.version)]);
        self.write(target, Node { kind, inputs, fallback: 1, ..node });
        Ok(())
    }

    /// The shader of a built-in effect that no file of the user's can replace.
    pub fn part(&mut self, name: &str) -> Result<NodeKind> {
        let effect = self.library.effect(name, &Path::new(assets::BUILT_IN_EFFECTS).join("parts"))?;
        let variant = effect.map(|effect| self.shader(&effect, Default::default())).transpose()?;
        Ok(variant.flatten().map_or(NodeKind::Copy, |(shader, _)| NodeKind::Effect { shader, params: Vec::new() }))
    }

    fn gate(&mut self, gate: Gate) -> Option<GateId> {
        (gate.constant() != Some(false)).then(|| self.gates.insert_full(gate).0.into())
    }

    fn passes<'p>(&mut self, passes: impl Iterator<Item = (usize, &'p PassSpec)>, json: &Json, scope: &mut Scope) {
        for (index, pass) in passes {
            let at = json.item(index);
            self.pass_count += 1;
            if self.pass_count <= limits::PASSES && !self.errors.is_full() {
                let name = brief(pass.name.as_ref().unwrap_or(&pass.effect));
                let first = self.graph.nodes.len();
                // Between two stages the host draws, so they share no mipmaps.
                if scope.outer.is_none() && self.graph.passes.last().is_some_and(|last| last.stage != pass.stage) {
                    self.mipmaps.clear();
                }
                let added = self.pass(pass, at, scope.qualify(&format!("pass {} `{name}`", index + 1)), scope);
                self.errors
                    .keep(added.and_then(|()| check_stage(pass, at, scope)).map_err(|error| error.or_at(&at.span)));
                let nodes = first..self.graph.nodes.len();
                self.graph.passes.extend(scope.outer.is_none().then(|| Pass { nodes, stage: pass.stage.clone() }));
            }
            if self.pass_count > limits::PASSES {
                // The error points at the pipeline's own pass, and not at one inside an effect.
                let message = format!("over the limit of {} passes, with those inside effects", limits::PASSES);
                if scope.outer.is_none() {
                    self.errors.add(at.error(message));
                }
                return;
            }
        }
    }

    fn pass(&mut self, pass: &PassSpec, json: &Json, label: Label, scope: &mut Scope) -> Result<()> {
        let output_name = pass.output.as_deref().unwrap_or("main");
        let output = self.output(output_name, pass.blend, json, scope);
        let output = self.errors.keep(output);
        let effect =
            self.library.effect(&pass.effect, &scope.file).map_err(|error| error.or_at(&json.key("effect").span))?;
        let Some(effect) = effect else { return Ok(()) };
        let inputs = self.inputs(pass, &effect, json, scope);
        let sources = params::Sources { channels: &self.graph.channels, outer: &scope.params };
        let mut params = params::bind(pass, &effect, json, &sources, &mut self.errors);
        hints::misplaced_keys(&effect, json, &mut self.errors);
        scope.accesses.push(self.linter.pass(pass, &effect, json, &params, &self.graph.channels));
        let muted_by: Vec<_> = pass.name.iter().chain([&pass.effect]).map(|name| name.as_str().into()).collect();
        for (name, values) in params.iter_mut().filter(|_| scope.outer.is_none()) {
            *values = Arc::make_mut(&mut self.graph.params).add(&muted_by, name, values);
        }
        let mut absent = params::absent_when(pass, json, &scope.params)?;
        if absent.constant() == Some(true) {
            return Ok(());
        }

        let mut defines = effect.manifest.defines.clone();
        defines.extend(scope.defines.clone());
        defines.extend(pass.defines.clone());
        defines.extend(self.tables.defines(&inputs));
        let mut off = params::off_when(&effect, &params);
        // A pass that blends leaves its output as it was when it is off, and so does one that is absent.
        if pass.blend != Blend::Replace {
            off.0.append(&mut absent.0);
        }
        self.graph.mutable.extend(effect.manifest.mutable.then(|| pass.effect.as_str().into()));
        self.note_foreign(&effect, &pass.effect, scope);
        let call = Call { effect: &effect, label, json, inputs, params, defines, gate: self.gate(off), muted_by };
        // With no output to write, the shader is still worth checking.
        let mut output = output.unwrap_or_else(|| scope.targets["main"].clone());
        let before = output.latest;
        let node = match effect.body {
            Body::Copy => Some(call.node(NodeKind::Copy, vec![call.inputs[0]])),
            Body::Shader => self.shader_node(&call, pass)?,
            Body::Passes => Some(self.inner_passes(&call, output.shape)?),
        };
        let Some(node) = node else { return Ok(()) };
        self.write_blended(&mut output, node, pass.blend)?;
        if let Some(gate) = self.gate(absent) {
            let node = Node { gate: Some(gate), muted_by: Vec::new(), ..call.switch(output.latest, before) };
            self.write(&mut output, node);
        }
        if let Some(target) = scope.targets.get_mut(output_name) {
            target.latest = output.latest;
        }
        Ok(())
    }

    pub fn shader(&mut self, effect: &Effect, mut defines: Defines) -> Result<Option<Variant>> {
        for (name, mode) in [("ALPHA_STRAIGHT", Alpha::Straight), ("ALPHA_PREMULTIPLIED", Alpha::Premultiplied)] {
            defines.insert(name.into(), Literal::Bool(self.graph.alpha == mode));
        }
        self.library.variant(effect, defines, &self.graph.channels)
    }

    fn shader_node(&mut self, call: &Call, pass: &PassSpec) -> Result<Option<Node>> {
        let at = call.json.key("defines");
        for name in call.defines.keys() {
            check_shader_name(name).map_err(|cause| at.key_error(name, cause))?;
        }
        let defines = call.defines.clone().into_iter().chain(mipmaps::defines(call.effect, &call.inputs)).collect();
        let variant = self.shader(call.effect, defines).map_err(|error| error.within(&call.label))?;
        let Some((shader, words)) = variant else { return Ok(None) };
        self.linter.shader(call.effect, &words, &self.graph.channels);
        if let Some(name) =
            pass.defines.keys().find(|&name| !words.contains(name) && !call.effect.manifest.defines.contains_key(name))
        {
            let hint = nearest(name, words.iter().collect::<std::collections::BTreeSet<_>>());
            let hint = hint.map(|best| format!("; did you mean `{best}`?")).unwrap_or_default();
            return Err(at.key_error(name, format!("the effect does not use the define `{}`{hint}", brief(name))));
        }
        let inputs = self.with_mipmaps(&shader, &call.inputs, (&call.label, &call.json.span))?;
        let mut params: Vec<Scalar> = call.params.values().flatten().copied().collect();
        for name in call.effect.rates() {
            params.push(params::phase(call.params[name][0], &mut self.graph)?);
        }
        params.extend(call.effect.places().flat_map(|name| &call.params[name]));
        Ok(Some(call.node(NodeKind::Effect { shader, params }, inputs)))
    }

    /// Adds the passes inside an effect, and gives the switch that selects their result.
    fn inner_passes(&mut self, call: &Call, output: Shape) -> Result<Node> {
        let Effect { file, manifest, json, .. } = call.effect;
        if self.open_effects.contains(&file.path) {
            return Err(call.json.key("effect").error(format!("the effect {} holds itself", file.path.display())));
        } else if self.open_effects.len() == limits::EFFECT_DEPTH {
            return Err(format!("effects are nested over the limit of {} deep", limits::EFFECT_DEPTH).into());
        }
        let (outer, params, defines) = (Some(call.label.clone()), call.params.clone(), call.defines.clone());
        let mut scope = Scope { file: file.path.clone(), outer, params, defines, ..Scope::default() };
        let read_only = [("depth", Input::of(DEPTH)), ("data", Input::of(DATA))].into_iter();
        let inputs = call.effect.inputs.keys().map(String::as_str).zip(call.inputs.iter().copied());
        for (name, latest) in read_only.chain(inputs) {
            let target =
                NamedTarget { name: scope.qualify(name), shape: output, latest, writable: false, history: None };
            scope.targets.insert(name.into(), target);
        }
        let main = NamedTarget { name: scope.qualify("main"), writable: true, ..scope.targets["source"].clone() };
        scope.targets.insert("main".into(), main);
        let first_history = self.graph.histories.len();
        for (index, (name, target)) in manifest.targets.iter().enumerate() {
            self.declare(name, target, json.key("targets"), index, &mut scope);
        }
        self.shape_foreign_targets(call.effect, &mut scope)?;

        self.open_effects.push(file.path.clone());
        self.passes(manifest.passes.iter().flatten().enumerate(), json.key("passes"), &mut scope);
        self.open_effects.pop();
        if call.effect.foreign.is_none() {
            self.linter.targets(&scope.accesses, &manifest.targets, json.key("targets"), &[]);
        }
        self.keep_histories(&scope);
        // An effect that is off clears its history, so it costs nothing and comes back with no stale image.
        for history in self.graph.histories.keys().skip(first_history) {
            let History { clear, last, .. } = self.graph.histories[history];
            let (name, shape) = (self.graph.versions[last].target.clone(), self.graph.versions[last].shape);
            let cleared = Input::of(self.graph.add_version(name.clone(), shape, Origin::Clear(clear)));
            self.graph.histories[history].last =
                self.graph.add_node(name, shape, call.switch(Input::of(last), cleared));
        }
        Ok(call.switch(scope.targets["main"].latest, call.inputs[0]))
    }
}
