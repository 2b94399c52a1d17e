//! Puts the planner's chains into passes that the game runs in every frame, and that draw only when they must.
//!
//! Only the GPU knows what is off. So a chain that is off collapses its triangle, and its readers pick their source
//! by the same channels. Where that leaves too many sources to pick from, one copy gathers them into the image
//! that holds the version while all is off, and that copy collapses too.

use super::{
    chain,
    context::ExportContext,
    files::Notes,
    fixed_passes,
    pass::{Pass, PassWriter},
    support::{IMAGE_TEXTURES, check_support, game_layer, texture_count},
    texture::{self, ImageSource, MAIN, StoredImage, Texture},
};
use crate::{
    game::version::{Feature::*, Version},
    limits::export::PASSES,
};
use postfx_core::{
    codegen::any,
    error::Result,
    flow::{
        self, Flow, HostConfig, Mode, Sink, Switch,
        collapse::{self, Bypass, Job},
        fuse,
    },
    graph::{self, Format, GateId, LayerId, NodeId, Origin, PerGate, Size, VersionId},
    spec::{Alpha, Filter, Wrap},
};
use std::collections::{BTreeMap, HashMap, HashSet};

/// The most places that a reader picks from. Each is a branch in every sample.
const MOST_CHOICES: usize = 4;
/// A screen size so large that no two different sizes come out equal on it.
const ANY_SCREEN: [u32; 2] = [500_000_003, 300_000_007];

pub fn schedule(context: ExportContext, era: Version, notes: &mut Notes) -> Result<Vec<Pass>> {
    let (graph, config) = (context.graph, HostConfig::simple(ANY_SCREEN, Format::Rgba8));
    let descs = config.descs(graph);
    let gates: PerGate<_> = graph.gates.iter().map(graph::Gate::constant).collect();
    let mut switches = flow::switches(graph, &gates, &Default::default());
    // The pipeline's own hiding of marker pixels is replaced by the pack's.
    graph.nodes.keys().filter(|&id| graph.nodes[id].corner.is_some()).for_each(|id| switches[id] = Switch::Off);
    let flow = Flow::new(graph, &config, &descs, &switches, Mode::Specialised);
    check_support(&flow, era, notes)?;

    let chains = fuse::fuse(&flow).chains.into_iter().flat_map(|nodes| split(&flow, nodes));
    let mut jobs: Vec<Job> = chains.map(|nodes| collapse::job(&flow, nodes, &switches)).collect();
    collapse::find_idle_feeders(&flow, &mut jobs);
    let mut scheduler = Scheduler::new(&flow, context, era, &jobs);
    for (index, job) in jobs.iter().enumerate() {
        scheduler.draw(job);
        scheduler.sources.retain(|version, _| scheduler.last_reader.get(version).is_some_and(|&last| last > index));
        if scheduler.passes.len() > PASSES {
            return Err(graph.nodes[job.last].span.error(format!("cannot export: over the limit of {PASSES} passes")));
        }
    }
    scheduler.write_results();
    scheduler.passes.push(fixed_passes::keep_channels(graph, era));
    Ok(scheduler.passes)
}

/// Cuts a chain where the game would run out of texture units.
fn split(flow: &Flow, nodes: Vec<NodeId>) -> Vec<Vec<NodeId>> {
    let (mut chains, mut read) = (Vec::<Vec<NodeId>>::new(), HashSet::new());
    for node in nodes {
        let before = chains.last().and_then(|chain| chain.last()).map(|&last| flow.graph.nodes[last].output);
        read.extend(flow.versions_read(node).into_iter().filter(|&version| Some(version) != before));
        match chains.last_mut() {
            Some(chain) if texture_count(flow, &read) <= IMAGE_TEXTURES => chain.push(node),
            _ => {
                chains.push(vec![node]);
                read = flow.versions_read(node).into_iter().collect();
            }
        }
    }
    chains
}

struct Scheduler<'a> {
    flow: &'a Flow<'a>,
    context: ExportContext<'a>,
    era: Version,
    /// The last job that reads each version. Results are read after them all.
    last_reader: HashMap<VersionId, usize>,
    /// Of the versions that are still to be read.
    sources: BTreeMap<VersionId, ImageSource>,
    passes: Vec<Pass>,
    temporaries: usize,
}

fn versions_read<'a>(flow: &Flow, job: &'a Job) -> impl Iterator<Item = VersionId> + use<'a> {
    job.fetches.iter().filter_map(|fetch| fetch.version).chain(flow.base(job.last))
}

impl<'a> Scheduler<'a> {
    fn new(flow: &'a Flow, context: ExportContext<'a>, era: Version, jobs: &[Job]) -> Self {
        let graph = flow.graph;
        let readers = jobs
            .iter()
            .enumerate()
            .flat_map(|(index, job)| versions_read(flow, job).map(move |version| (version, index)));
        let last_reader = readers.chain(flow.results.iter().map(|result| (result.0, usize::MAX))).collect();
        let mut passes = Vec::from_iter(fixed_passes::advance_cues(context, era));
        passes.push(fixed_passes::advance_channels(context, era));
        let mut scheduler = Self { flow, context, era, last_reader, sources: BTreeMap::new(), passes, temporaries: 0 };
        if !context.signals.is_empty() {
            let spare = scheduler.texture(Size::SCREEN);
            scheduler.passes.extend(fixed_passes::hide_markers(context, era, spare));
        }
        let mut scene = MAIN;
        // The game leaves anything in the alpha of its image.
        if !era.has(EndOfFrame) || graph.alpha != Alpha::Opaque {
            scene = scheduler.texture(Size::SCREEN);
            scheduler.passes.push(fixed_passes::merge_layers(graph, era, scene));
        }
        for version in graph.versions.keys().filter(|version| scheduler.last_reader.contains_key(version)) {
            scheduler.sources.extend(external_image(flow, era, version, scene).map(|image| (version, image.into())));
        }
        scheduler
    }

    fn texture(&mut self, size: Size) -> Texture {
        self.temporaries += 1;
        Texture::Temporary(self.temporaries, texture::target_size(size))
    }

    fn allocate(&mut self, version: VersionId) -> StoredImage {
        let (size, format) = (self.flow.graph.versions[version].shape.size, self.flow.descs[version].format);
        StoredImage::Planes { planes: (0..texture::planes(format)).map(|_| self.texture(size)).collect(), size, format }
    }

    /// Whether `version` can be drawn into `image` without overwriting another that is still to be read.
    fn can_take(&self, image: &StoredImage, version: VersionId) -> bool {
        let StoredImage::Planes { planes, format, .. } = image else { return false };
        let touches = |texture| texture == planes[0];
        matches!(planes[0], Texture::Temporary(..) | MAIN)
            && *format == self.flow.descs[version].format
            && self.sources.iter().all(|(&other, source)| other == version || !source.textures().any(touches))
    }

    /// Copies a version into one image, so that its readers need not choose.
    fn gather(&mut self, version: VersionId) {
        let source = self.sources[&version].clone();
        let ends = [source.choices.first(), source.choices.last()].into_iter().flatten().map(|choice| &choice.to);
        let destination = ends.into_iter().find(|image| self.can_take(image, version)).cloned();
        let destination = destination.unwrap_or_else(|| self.allocate(version));
        self.copy(&source, &destination, None);
        self.sources.insert(version, ImageSource { ignored: source.ignored, ..destination.into() });
    }

    /// `unchanged` is an image that `to` already holds if the source was that in the last frame too.
    fn copy(&mut self, source: &ImageSource, to: &StoredImage, unchanged: Option<&StoredImage>) {
        let elsewhere: Vec<_> = source.choices.iter().enumerate().filter(|(_, choice)| choice.to != *to).collect();
        let planes = elsewhere.iter().map(|(_, choice)| choice.to.planes().len()).fold(1, usize::max);
        // Each pass takes as many choices as it has textures for, besides the last frame's data.
        for choices in elsewhere.chunks((IMAGE_TEXTURES - 1) / planes) {
            let mut pass = PassWriter::new(self.flow.graph, self.era);
            pass.writer.idle = source.ignored.iter().map(|&gate| pass.all_off(&[gate], Texture::Data)).collect();
            let is_due = |&(number, choice): &(usize, &Bypass<StoredImage>)| {
                let now = format!("({} == {number}.0)", pass.choice(source, Texture::Data));
                if Some(&choice.to) != unchanged {
                    return now;
                }
                format!("({now} & ({} != {number}.0))", pass.choice(source, Texture::LastData))
            };
            let is_due = any(choices.iter().map(is_due));
            pass.writer.idle.push(format!("!{is_due}"));
            let own = ImageSource {
                choices: choices.iter().map(|&(_, choice)| choice.clone()).collect(),
                ignored: Vec::new(),
            };
            pass.writer.body = format!("c = {}(uv);", pass.reader(&own, Filter::Nearest, Wrap::Clamp));
            self.passes.extend(pass.store(to, "copy", "Copies an image, unless it is in place already."));
        }
    }

    /// Gathers the widest of `versions` until they fit into one pass.
    fn narrow(&mut self, versions: &[VersionId]) {
        while let Some(&widest) = versions.iter().max_by_key(|version| self.sources[version].choices.len()) {
            let textures: HashSet<_> = versions.iter().flat_map(|version| self.sources[version].textures()).collect();
            match self.sources[&widest].choices.len() {
                choices if choices > MOST_CHOICES || (choices > 1 && textures.len() > IMAGE_TEXTURES) => {
                    self.gather(widest)
                }
                _ => break,
            }
        }
    }

    /// The gates under which a chain merely hands on a version, and that version.
    fn passes_through(&self, job: &Job) -> Option<(Vec<GateId>, VersionId)> {
        let flow = self.flow;
        match flow.base(job.last) {
            Some(base) if flow.can_replace(base, flow.graph.nodes[job.last].output) => {
                Some((vec![collapse::open_gate(flow, job.last)?], base))
            }
            _ => collapse::passes_through(flow, job).and_then(|(gates, fetch)| Some((gates, fetch.version?))),
        }
    }

    /// What a chain gives while it is on, if it only picks between two versions.
    fn picked(&self, job: &Job) -> Option<VersionId> {
        let node = &self.flow.graph.nodes[job.last];
        let is_choice = job.nodes.len() == 1 && node.is_copy() && node.onto.is_none();
        Some(self.flow.input(job.last, 0)).filter(|&on| is_choice && self.flow.can_replace(on, node.output))
    }

    fn draw(&mut self, job: &Job) {
        let (flow, read): (_, Vec<_>) = (self.flow, versions_read(self.flow, job).collect());
        self.narrow(&read);
        let (version, ignored, passes_through) =
            (flow.graph.nodes[job.last].output, job.idle.concat(), self.passes_through(job));
        let own = match self.picked(job).filter(|_| passes_through.is_some()) {
            Some(on) => self.sources[&on].clone(),
            None => {
                let main = StoredImage::of_the_screen(MAIN);
                let is_output = flow.results.last().is_some_and(|result| result.0 == version);
                // To draw into `main` is also to bind its depth.
                let reads_depth = read.contains(&graph::DEPTH);
                let destination = if is_output && !reads_depth && self.can_take(&main, version) {
                    main
                } else {
                    self.allocate(version)
                };
                let idle = job.idle.iter().chain(passes_through.as_ref().map(|(gates, _)| gates));
                self.write(job, &destination, idle);
                destination.into()
            }
        };
        let mut source =
            passes_through.into_iter().fold(own, |own, (gates, off)| own.unless(&gates, &self.sources[&off]));
        source.ignored = ignored;
        self.sources.insert(version, source);
    }

    fn write<'g>(&mut self, job: &Job, destination: &StoredImage, idle: impl Iterator<Item = &'g Vec<GateId>>) {
        let mut pass = PassWriter::new(self.flow.graph, self.era);
        pass.writer.idle = idle.map(|gates| pass.all_off(gates, Texture::Data)).collect();
        let nodes = job.nodes.iter().map(|&node| &self.flow.graph.nodes[node]);
        if nodes.clone().any(|node| node.reads_frame(|reads| &reads.camera)) {
            pass.read_camera(
                self.context.signals.camera_row(),
                nodes.clone().any(|node| node.reads_frame(|reads| &reads.view)),
            );
        }
        chain::write(&mut pass, self.flow, job, &self.sources);
        let spans: Vec<_> = nodes.clone().map(|node| node.span.clone()).collect();
        let mut labels: Vec<_> = nodes.clone().map(|node| &*node.label).collect();
        labels.dedup();
        let about = labels.join(", then ");
        let name = nodes.flat_map(|node| node.muted_by.last()).next().map_or("effect", |name| name);
        self.passes.extend(
            pass.store(destination, name, &about).into_iter().map(|pass| Pass { spans: spans.clone(), ..pass }),
        );
    }

    /// Fills the persistent targets, and then `main`.
    fn write_results(&mut self) {
        let flow = self.flow;
        for &(version, sink) in &flow.results {
            // A result that may be in another history's texture is copied out before that is overwritten.
            let is_overwritten =
                |texture| matches!(texture, Texture::History(index, _) if sink != Sink::History(index));
            let source = self.sources[&version].clone();
            if source.textures().any(is_overwritten) {
                let destination = self.allocate(version);
                self.copy(&source, &destination, None);
                self.sources.insert(version, destination.into());
            }
        }
        for &(version, sink) in &flow.results {
            let source = self.sources[&version].clone();
            let Sink::History(index) = sink else { return self.copy(&source, &StoredImage::of_the_screen(MAIN), None) };
            let graph::History { clear, first, .. } = flow.graph.histories[index];
            if let Some(destination) = external_image(flow, self.era, first, MAIN) {
                self.copy(&source, &destination, Some(&StoredImage::Colour(clear, flow.descs[first].format)));
            }
        }
    }
}

/// An image that no pass makes.
fn external_image(flow: &Flow, era: Version, version: VersionId, scene: Texture) -> Option<StoredImage> {
    let (graph, format) = (flow.graph, flow.descs[version].format);
    let stored = |plane: &dyn Fn(usize) -> Texture| {
        let planes = (0..texture::planes(format)).map(plane).collect();
        StoredImage::Planes { planes, size: graph.versions[version].shape.size, format }
    };
    Some(match graph.versions[version].origin {
        Origin::Layer(LayerId::MAIN) => StoredImage::of_the_screen(scene),
        Origin::Layer(LayerId::DEPTH) => stored(&|_| Texture::GameDepth("main")),
        Origin::Layer(layer) => match game_layer(graph, layer, era) {
            Some(name) => StoredImage::of_the_screen(Texture::Game(name)),
            None => StoredImage::Colour(graph.layers[layer].clear, format),
        },
        Origin::Clear(colour) => StoredImage::Colour(colour, format),
        Origin::History(index) => stored(&|plane| Texture::History(index, plane)),
        Origin::Image(index) => stored(&|plane| Texture::Image(index, plane)),
        Origin::Data => stored(&|_| Texture::Data),
        Origin::Node(_) => return None,
    })
}
