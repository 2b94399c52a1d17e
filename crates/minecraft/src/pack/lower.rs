//! From the game's passes to the graph's nodes.

use super::{
    built_in::BuiltIns,
    chain::{self, Chain, InputSource, PassSpec},
    guess,
    id::{Asset, Id},
    raster::{FragmentOutput, PackPass, SamplerSource},
    shaders::{ShaderCache, StageShader},
    sharing::Sharing,
    stack::Stack,
    targets::{Depth, Targets},
    uniforms::Binder,
    version::{Feature::*, Version},
};
use crate::limits;
use postfx_core::{
    error::{Diagnostics, Result, brief},
    graph::{
        self, Format, Geometry, Graph, Image, Input, Label, Node, NodeId, NodeKind, Origin, Scalar, Shape, Size,
        VersionId,
    },
    images::ImageSet,
    spec::{Blend, Filter, Wrap},
};
use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
    sync::Arc,
};

/// What the stock vertex shaders leave in the depth buffer: 0.6 in 24 bits.
const STOCK_DEPTH: [f32; 4] = [0.6, 0.6, 0.6, 1.0];

pub struct Lowering<'a, 'b> {
    pub stack: &'a mut Stack<'b>,
    pub graph: Graph,
    pub targets: Targets,
    pub shaders: ShaderCache,
    sharing: Sharing,
    image_set: ImageSet,
    images: HashMap<String, VersionId>,
    /// Stock blits that blend, with the blend.
    blits: Vec<(NodeId, String)>,
}

/// Also returns why its particles cannot be drawn, if so.
pub fn lower(effect: &Id, improved_transparency: bool, stack: &mut Stack) -> Result<(Graph, Option<String>)> {
    let mut chain = read_effect(effect, stack)?;
    let (mut graph, mut errors) = (Graph::default(), Diagnostics::default());
    let targets = Targets::declare(&chain, effect, stack.version, &mut graph);
    for pass in &chain.passes {
        for target in pass.inputs.iter().filter_map(chain::PassInput::target).chain([&pass.output]) {
            errors.keep(targets.check(target, &mut stack.warnings));
        }
    }
    errors.check()?;
    let numbers: HashMap<usize, usize> = chain.passes.iter().map(|pass| pass.span.range.start).zip(1..).collect();
    if stack.version.has(FrameGraph) {
        chain.drop_skipped(&mut stack.warnings);
    }

    let (shaders, sharing, image_set, images, blits) = Default::default();
    let mut own = Lowering { stack, graph, targets, shaders, sharing, image_set, images, blits };
    // All are read before any is compiled, so that too much is refused quickly.
    let mut loaded = Vec::new();
    for pass in &chain.passes {
        if !errors.is_full() && !own.shaders.is_over_budget() {
            let both = own.shaders.both(&pass.program, own.stack).map_err(|error| error.or_at(&pass.span));
            loaded.extend(errors.keep(both).map(|shaders| (pass, shaders)));
        }
    }
    if own.shaders.is_over_budget() {
        errors.check()?;
    }
    // An error in the particle shaders leaves the effect running, and is the answer to `/particle`.
    let particle_error = own.add_particles(improved_transparency).err().map(|error| {
        own.stack.warnings.add(error.clone().within("the particle shaders, so markers do not work"));
        error.to_string()
    });
    for (pass, shaders) in &loaded {
        own.sharing.add(shaders, &Binder::new(pass, post_built_ins(own.stack.version), shaders).constants());
    }
    for (pass, shaders) in loaded {
        if !errors.is_full() {
            errors.keep(
                own.add_pass(pass, shaders, numbers[&pass.span.range.start]).map_err(|error| error.or_at(&pass.span)),
            );
        }
    }
    own.graph.images = std::mem::take(&mut own.image_set)
        .decode(&mut errors, |mut decoded| {
            // In the game its top row is at v = 0.
            decoded.apply_orientation(image::metadata::Orientation::FlipVertical);
            Image::in_bytes(decoded)
        })
        .into();
    errors.check()?;
    own.show_outline(&chain);
    let Lowering { mut graph, targets, blits, .. } = own;
    targets.finish(&mut graph);
    join_blits(&mut graph, blits);
    Ok((graph, particle_error))
}

fn read_effect(effect: &Id, stack: &mut Stack) -> Result<Chain> {
    let (version, name) = (stack.version, chain::file(effect, stack.version));
    let file = stack.find(&name)?.ok_or_else(|| format!("no pack has {name}"))?;
    let json = stack.json(&file)?;
    if !guess::game_runs(effect, version) {
        stack.warnings.add(json.error(format!("{version} never runs {effect}")));
    }
    if let Some(declared) = stack.declared(&file) {
        stack.warnings.keep(declared.check(version));
    }
    Chain::read(&json, stack)
}

fn post_built_ins(version: Version) -> BuiltIns {
    BuiltIns { version, geometry: if version.has(VertexlessPasses) { Geometry::Triangle } else { Geometry::Quad } }
}

impl Lowering<'_, '_> {
    fn add_pass(&mut self, pass: &PassSpec, shaders: [Rc<StageShader>; 2], number: usize) -> Result<()> {
        let (version, output) = (self.stack.version, pass.output.name.as_str());
        let geometry = post_built_ins(version).geometry;
        let (shape, is_cleared) = (self.targets.get(output).shape, !version.has(RenderPipelines));
        let fragment = &shaders[1].unit;
        let covers = covers_output(pass, &shaders[0], geometry, shape) && !fragment.uses("discard");
        let is_blit = covers && is_stock_blit(pass, &shaders);
        // A pass answers to its shader's name, whole or without its folders, and to its number.
        let short = pass.name.rsplit(['/', ':']).next().unwrap_or_default();
        let names = [&pass.name, short, &number.to_string()].map(Arc::from);
        let label = format!("pass {number} `{}`", brief(&pass.name)).into();
        let mut node = self.node(pass, label, if is_blit { &[] } else { &names }, geometry, &shaders)?;
        if !covers {
            let base =
                if is_cleared { self.constant(output, [0.0; 4]) } else { self.targets.colour(output, &mut self.graph) };
            node.onto = Some((base, Blend::Replace));
        }
        if is_cleared {
            let depth = if !covers || fragment.uses("postfx_FragDepth") {
                let node = Node { label: node.label.child("depth"), ..node.clone() };
                let node = PackPass::edit(node, |pass| pass.output = FragmentOutput::Depth);
                self.graph.add_node(format!("{}:depth", self.targets.label(output)).into(), shape, node)
            } else {
                self.constant(output, STOCK_DEPTH)
            };
            self.targets.get(output).depth = Some(Depth::Written(depth));
        }
        if is_blit && self.graph.versions[node.inputs[0].version].shape.size == shape.size {
            match pass.program.blend.clone() {
                None => node.kind = NodeKind::Copy,
                Some(blend) => self.blits.push((self.graph.nodes.next_key(), blend)),
            }
        }
        self.targets.draw(output, node, &mut self.graph);
        Ok(())
    }

    fn constant(&mut self, like: &str, colour: [f32; 4]) -> VersionId {
        self.graph.add_version(self.targets.label(like).into(), self.targets.get(like).shape, Origin::Clear(colour))
    }

    /// `set` finds its uniforms under each of `names`.
    pub fn node(
        &mut self,
        pass: &PassSpec,
        label: Label,
        names: &[Arc<str>],
        geometry: Geometry,
        shaders: &[Rc<StageShader>; 2],
    ) -> Result<Node> {
        let version = self.stack.version;
        if pass.inputs.len() > limits::PACK_INPUTS {
            return Err(format!("over the limit of {} inputs", limits::PACK_INPUTS).into());
        }
        let binder = || Binder::new(pass, BuiltIns { version, geometry }, shaders);
        let (mut sent, mut words, mut params) = (self.sharing.sent(shaders), Vec::new(), Vec::new());
        for (name, own) in binder().params().into_iter().filter(|_| !names.is_empty()) {
            let values: Vec<_> = own.iter().map(|word| Scalar::Constant(word.value)).collect();
            let values = Arc::make_mut(&mut self.graph.params).add(names, name, &values);
            params.extend(values.into_iter().zip(own.iter().map(|word| sent.binary_search(&word.place).is_err())));
            words.extend(own);
        }
        let places: HashSet<_> = words.iter().map(|word| &word.place).collect();
        sent.retain(|place| !places.contains(place));
        let (program, mut units_read) = binder().link(&sent, &words, &mut self.stack.warnings);
        let constants = binder().constants();
        if units_read.len() > limits::GAME_TEXTURE_UNITS {
            self.stack.warnings.add(
                pass.span.error(format!("the game binds at most {} textures in a pass", limits::GAME_TEXTURE_UNITS)),
            );
        }
        self.shaders.check(&program, &mut self.stack.warnings)?;
        let mut inputs = Vec::new();
        let samplers = if geometry == Geometry::Instances {
            // The sprites and the light map are white. The scene's depth follows them.
            inputs.extend([self.constant(chain::MAIN, [1.0; 4]), graph::DEPTH].map(Input::of));
            units_read.insert(pass.inputs.len());
            let depth = SamplerSource::HostDepth { own: 1, fallback: 1 };
            pass.inputs.iter().map(|_| SamplerSource::Colour(0)).chain([depth]).collect()
        } else {
            pass.inputs.iter().map(|input| self.source(pass, input, &mut inputs)).collect::<Result<_>>()?
        };
        let output = FragmentOutput::Colour(vec![pass.program.blend.clone().unwrap_or("c".into())]);
        let sent = sent.iter().map(|place| constants.get(place).copied().unwrap_or(0)).collect();
        let raster =
            PackPass { program: Arc::new(program), sent, params, version, geometry, samplers, units_read, output };
        inputs.extend(inputs.is_empty().then(|| Input::of(graph::DATA)));
        Ok(Node::new(label, &pass.span, NodeKind::Raster(Arc::new(raster)), inputs))
    }

    fn source(&mut self, pass: &PassSpec, input: &chain::PassInput, inputs: &mut Vec<Input>) -> Result<SamplerSource> {
        let version = self.stack.version;
        let has_own_sampler = version.has(SamplerObjects);
        let mut add = |version, is_linear, wrap| {
            let filter = if is_linear { Filter::Linear } else { Filter::Nearest };
            inputs.push(Input { filter, wrap, ..Input::of(version) });
            inputs.len() - 1
        };
        if let Some(target) = input.target().filter(|target| target.name == pass.output.name) {
            self.stack
                .warnings
                .add(target.span.error("this pass reads the target that it writes, which is undefined in the game"));
            if !version.has(RenderPipelines) {
                let cleared = add(self.constant(&target.name, [0.0; 4]), false, Wrap::Clamp);
                let is_depth = matches!(input.source, InputSource::Depth(_));
                return Ok(if is_depth {
                    SamplerSource::WrittenDepth(cleared)
                } else {
                    SamplerSource::Colour(cleared)
                });
            }
        }
        Ok(match &input.source {
            InputSource::Colour(target) => {
                if !version.has(PersistentTargets) && self.targets.is_blank(&target.name) {
                    let cause = format!("this is empty here, since {version} keeps nothing from the last frame");
                    self.stack.warnings.add(target.span.error(cause));
                }
                // Earlier, the filter belongs to the target, and the last input that names it sets it.
                let last =
                    pass.inputs.iter().rfind(|other| other.target().is_some_and(|other| other.name == target.name));
                let is_linear = last.filter(|_| !has_own_sampler).unwrap_or(input).bilinear;
                SamplerSource::Colour(add(self.targets.colour(&target.name, &mut self.graph), is_linear, Wrap::Clamp))
            }
            InputSource::Depth(target) => {
                let mut add = |version| add(version, input.bilinear && has_own_sampler, Wrap::Clamp);
                match self.targets.depth(&target.name, &mut self.graph) {
                    Depth::Host(own, fallback) => SamplerSource::HostDepth { own: add(own), fallback: add(fallback) },
                    Depth::Written(depth) => SamplerSource::WrittenDepth(add(depth)),
                }
            }
            InputSource::Texture(asset, _) => {
                let wrap = if has_own_sampler || self.is_clamped(asset)? { Wrap::Clamp } else { Wrap::Repeat };
                SamplerSource::Colour(add(self.image(asset)?, input.bilinear, wrap))
            }
        })
    }

    fn is_clamped(&mut self, texture: &Asset) -> Result<bool> {
        let Some(meta) = self.stack.find(&format!("{}.mcmeta", texture.name))? else { return Ok(false) };
        self.stack.json(&meta)?.key("texture").flag("clamp")
    }

    fn image(&mut self, asset: &Asset) -> Result<VersionId> {
        if let Some(&known) = self.images.get(&asset.name) {
            return Ok(known);
        }
        let (index, image) = self.image_set.add(Some(&asset.named_at), || self.stack.image(asset))?;
        let version = self.graph.add_image(asset.name.as_str().into(), index, image.size, Format::Rgba8);
        self.images.insert(asset.name.clone(), version);
        Ok(version)
    }

    /// The game blends the outlines over the image after their effect.
    fn show_outline(&mut self, chain: &Chain) {
        let Some((outline, last)) = self.targets.layer("entity_outline").map(String::from).zip(chain.passes.last())
        else {
            return;
        };
        let [outline, main] = [&outline, chain::MAIN].map(|name| self.targets.colour(name, &mut self.graph));
        let node = Node {
            onto: Some((main, Blend::Over)),
            ..Node::new("the outlines over the image".into(), &last.span, NodeKind::Copy, vec![Input::of(outline)])
        };
        self.targets.draw(chain::MAIN, node, &mut self.graph);
    }
}

/// Whether it hands on its one input unchanged.
fn is_stock_blit(pass: &PassSpec, shaders: &[Rc<StageShader>; 2]) -> bool {
    let is_stock = |shader: &StageShader, files: &[&str]| {
        shader.stock_name.as_ref().is_some_and(|name| files.iter().any(|file| name.ends_with(file)))
    };
    let listed = pass.program.listed.as_ref().map(|listed| listed.uniforms.get("ColorModulate"));
    let given = pass.uniforms.get("ColorModulate").map(|(values, _)| values).filter(|_| listed != Some(None));
    let is_white = |values: &Vec<f64>| matches!(values[..], [1.0] | [1.0, 1.0, 1.0, 1.0]);
    let loose: Vec<_> = listed.flatten().into_iter().chain(given).collect();
    let keeps_colour = match pass.blocks.get("BlitConfig") {
        Some(words) => *words == [1_f32.to_bits(); 4],
        None => !loose.is_empty() && loose.into_iter().all(is_white),
    };
    is_stock(&shaders[0], &["/blit.vsh", "/screenquad.vsh", "/screentriangle.vsh", "/sobel.vsh"])
        && is_stock(&shaders[1], &["/blit.fsh"])
        && keeps_colour
        && matches!(pass.inputs[..], [chain::PassInput { source: InputSource::Colour(_), .. }])
}

/// Only of our own vertex shaders do we know that they leave no pixel out.
fn covers_output(pass: &PassSpec, vertex: &StageShader, geometry: Geometry, output: Shape) -> bool {
    let needed = ["OutSize", "ProjMat"];
    let is_listed =
        pass.program.listed.as_ref().is_none_or(|listed| needed.iter().all(|&name| listed.uniforms.contains_key(name)));
    let is_left_alone = needed.iter().all(|&name| pass.uniforms.get(name).is_none_or(|(values, _)| values.is_empty()));
    let is_for_post = vertex.stock_name.as_ref().is_some_and(|name| !name.ends_with("particle.vsh"));
    is_for_post && (geometry == Geometry::Triangle || (output.size == Size::SCREEN && is_listed && is_left_alone))
}

/// A blit that blends, and is all that reads a pass's image, becomes the end of that pass's shader. Not where
/// other passes have that program, which would then be compiled twice.
fn join_blits(graph: &mut Graph, blits: Vec<(NodeId, String)>) {
    let (mut uses, mut readers) = (HashMap::<_, usize>::new(), HashMap::<_, usize>::new());
    let passes = || graph.nodes.iter().filter(|node| !node.label.is_nested());
    let params = graph.params.clone();
    let text = |pass: &PackPass| {
        let inlined = pass.params.iter().filter(|(_, is_inlined)| *is_inlined).map(|&(value, _)| params.fold(value));
        format!("{}{}{:?}", pass.program.vertex.text(), pass.program.fragment.text(), Vec::from_iter(inlined))
    };
    passes().filter_map(PackPass::of).for_each(|pass| *uses.entry(text(pass)).or_default() += 1);
    let read = passes().flat_map(|node| &node.inputs).map(|input| input.version);
    let kept = graph.histories.iter().map(|history| history.last);
    read.chain(kept).chain([graph.output()]).for_each(|version| *readers.entry(version).or_default() += 1);
    for (blit, blend) in blits {
        let Node { label, output, inputs, .. } = &graph.nodes[blit];
        let Origin::Node(maker) = graph.versions[inputs[0].version].origin else { continue };
        let maker = &graph.nodes[maker];
        let has_own_program = PackPass::of(maker).is_some_and(|pass| uses.get(&text(pass)) == Some(&1));
        if has_own_program && readers[&maker.output] == 1 && maker.gate.is_none() {
            let joined = Node { label: format!("{} + {label}", maker.label).into(), output: *output, ..maker.clone() };
            graph.nodes[blit] = PackPass::edit(joined, |pass| {
                if let FragmentOutput::Colour(steps) = &mut pass.output {
                    steps.push(blend);
                }
            });
        }
    }
}
