//! A pipeline as plain data: nodes that each write a new version of a target, once.
//!
//! Effects of several passes are expanded, and nothing here knows of files, sizes or the GPU.

mod build;
mod controls;
mod feedback;
mod foreign;
mod hints;
mod id;
mod image;
mod inputs;
mod lint;
mod markers;
mod mipmaps;
mod params;
mod raster;
mod settable;
mod stages;
mod targets;
mod validate;
mod value;

pub use crate::size::{Side, Size};
pub use crate::spec::Format;
pub use build::build;
pub use controls::plain_name;
pub use id::*;
pub use image::Image;
pub use lint::Lints;
pub use raster::*;
pub use settable::ParamTable;
pub use stages::{Pass, Stage};
pub use targets::STANDARD_LAYERS;
pub use value::{Gate, LiveValue, Scalar, Test};

use crate::{
    channel::ChannelTable,
    effect::{Entry, FrameReads, FrameUse, Shader},
    error::Span,
    spec::{Alpha, Blend, Filter, Wrap},
};
use indexmap::{IndexMap, IndexSet};
use std::{any::Any, sync::Arc};
use typed_index_collections::TiVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureDesc {
    pub size: [u32; 2],
    pub format: Format,
}

impl TextureDesc {
    pub fn bytes(self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1]) * self.format.bytes()
    }
}

/// Where a target's format comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Precision {
    /// Only such a target rounds when its passes are fused.
    Stated(Format),
    /// That of the host's image.
    Host,
    /// As fine as `main`, with its range and all four channels.
    LikeMain,
    /// Floats, with the range of `main`.
    Feedback,
    /// Floats of 32 bits, or of 16 on a device that draws no others. They may be packed bits, so a NaN stays.
    Raw,
}

impl Precision {
    pub fn is_stated(self) -> bool {
        matches!(self, Self::Stated(_) | Self::Raw)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    pub size: Size,
    pub precision: Precision,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    Layer(LayerId),
    /// What the last frame left in a persistent target.
    History(HistoryId),
    Image(ImageId),
    Data,
    Clear([f32; 4]),
    Node(NodeId),
}

#[derive(Clone, Debug)]
pub struct ResourceVersion {
    pub target: Label,
    pub shape: Shape,
    pub origin: Origin,
}

/// A target that the host may fill.
#[derive(Clone, Debug)]
pub struct Layer {
    pub name: String,
    /// What it holds if the host does not.
    pub clear: [f32; 4],
    pub first: VersionId,
}

#[derive(Clone, Debug)]
pub struct History {
    pub clear: [f32; 4],
    pub first: VersionId,
    pub last: VersionId,
}

#[derive(Clone, Copy, Debug)]
pub struct Input {
    pub version: VersionId,
    pub filter: Filter,
    pub wrap: Wrap,
    /// Only the front end asks this, and adds nodes for the levels that are read.
    pub has_mipmaps: bool,
}

impl Input {
    pub fn of(version: VersionId) -> Self {
        let filter = if matches!(version, DEPTH | DATA) { Filter::Nearest } else { Filter::Linear };
        Self { version, filter, wrap: Wrap::Clamp, has_mipmaps: false }
    }
}

#[derive(Clone, Debug)]
pub enum NodeKind {
    Copy,
    /// Copies its first input while it is on, and its second while it is off. No pass that the user wrote is one.
    Switch,
    /// `params` has every component of every parameter, in order.
    Effect {
        shader: Arc<Shader>,
        params: Vec<Scalar>,
    },
    Raster(Arc<dyn Raster>),
}

#[derive(Clone, Debug)]
pub struct Node {
    pub label: Label,
    pub span: Span,
    pub kind: NodeKind,
    /// The source first, then as the shader lists them.
    pub inputs: Vec<Input>,
    pub output: VersionId,
    /// The version that it draws onto, and how.
    pub onto: Option<(VersionId, Blend)>,
    /// Draws only this many pixels of the bottom left corner.
    pub corner: Option<[u32; 2]>,
    /// When it is off, besides being muted.
    pub gate: Option<GateId>,
    pub muted_by: Vec<Arc<str>>,
    /// The input that the output gets when it is off, unless it draws onto something.
    pub fallback: usize,
}

impl Node {
    /// One that is always on and replaces its target. [`Graph::add_node`] fills in the output.
    pub fn new(label: Label, span: &Span, kind: NodeKind, inputs: Vec<Input>) -> Self {
        let (fallback, (output, onto, corner, gate, muted_by)) =
            (matches!(kind, NodeKind::Switch).into(), Default::default());
        Self { label, span: span.clone(), kind, inputs, output, onto, corner, gate, muted_by, fallback }
    }

    pub fn shader(&self) -> Option<&Shader> {
        if let NodeKind::Effect { shader, .. } = &self.kind { Some(shader) } else { None }
    }

    pub fn params(&self) -> &[Scalar] {
        if let NodeKind::Effect { params, .. } = &self.kind { params } else { &[] }
    }

    pub fn raster(&self) -> Option<&dyn Raster> {
        if let NodeKind::Raster(raster) = &self.kind { Some(&**raster) } else { None }
    }

    pub fn is_copy(&self) -> bool {
        matches!(self.kind, NodeKind::Copy | NodeKind::Switch)
    }

    /// The inputs that it reads when it is on.
    pub fn sampled(&self) -> impl Iterator<Item = usize> {
        (0..self.inputs.len()).filter(|&index| match &self.kind {
            NodeKind::Copy | NodeKind::Switch => index == 0,
            NodeKind::Effect { shader, .. } => {
                shader.inputs[index].sampled || (index == 0 && shader.entry == Entry::Color)
            }
            NodeKind::Raster(raster) => raster.reads(index),
        })
    }

    /// Whether its shader reads what `which` picks, given the parameters that never change.
    pub fn reads_frame(&self, which: impl Fn(&FrameReads) -> &FrameUse) -> bool {
        self.shader().is_some_and(|shader| {
            let first = |param: usize| shader.params[..param].iter().map(|(_, kind)| kind.width()).sum::<usize>();
            let spares = |&param: &usize| self.params()[first(param)] == Scalar::Constant(0.0);
            which(&shader.frame_reads).as_ref().is_some_and(|guards| !guards.iter().any(spares))
        })
    }

    pub fn when_off(&self) -> VersionId {
        self.onto.map_or(self.inputs[self.fallback].version, |(base, _)| base)
    }
}

/// Marks a graph that was read from another program's format. It is drawn as that program would draw it.
#[derive(Clone, Debug)]
pub struct Imported {
    /// What was picked from the files, for the user.
    pub description: String,
    /// Targets also answer to their names with this before them.
    pub target_prefix: &'static str,
    /// Targets that the format has under another name than the host, each with advice.
    pub layer_hints: &'static [(&'static str, &'static str)],
    /// For the front end's own use.
    pub data: Arc<dyn Any + Send + Sync>,
}

#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub channels: Arc<ChannelTable>,
    pub params: Arc<ParamTable>,
    pub alpha: Alpha,
    pub versions: PerVersion<ResourceVersion>,
    /// In an order in which they can be drawn.
    pub nodes: PerNode<Node>,
    /// The nodes that each pass of the pipeline became. An imported graph lists none.
    pub passes: Vec<Pass>,
    pub gates: PerGate<Gate>,
    pub layers: TiVec<LayerId, Layer>,
    pub histories: TiVec<HistoryId, History>,
    pub images: TiVec<ImageId, Image>,
    /// The layer in which marker pixels arrive.
    pub markers_from: Option<LayerId>,
    /// The last version of each target that the pipeline can name.
    pub targets: IndexMap<String, VersionId>,
    /// The names of the passes and effects that an export lets its user mute.
    pub mutable: IndexSet<Arc<str>>,
    /// Of each Shadertoy or ISF shader, for an export.
    pub credits: IndexSet<String>,
    /// Each `PASS.iMouse` that a shader reads.
    pub mouse_params: IndexSet<String>,
    pub imported: Option<Imported>,
    pub lints: Lints,
}

impl Graph {
    pub fn add_version(&mut self, target: Label, shape: Shape, origin: Origin) -> VersionId {
        self.versions.push_and_get_key(ResourceVersion { target, shape, origin })
    }

    /// Adds `node` as the writer of a new version of `target`.
    pub fn add_node(&mut self, target: Label, shape: Shape, node: Node) -> VersionId {
        let output = self.add_version(target, shape, Origin::Node(self.nodes.next_key()));
        self.nodes.push(Node { output, ..node });
        output
    }

    /// `index` is that in `images`, which are filled in last.
    pub fn add_image(&mut self, name: Label, index: usize, size: [u32; 2], format: Format) -> VersionId {
        let shape = Shape { size: Size::Fixed(size), precision: Precision::Stated(format) };
        self.add_version(name, shape, Origin::Image(index.into()))
    }

    pub fn output(&self) -> VersionId {
        self.targets["main"]
    }

    /// Whether a pass reads the layer, and only the host could have put anything there.
    pub fn needs(&self, layer: LayerId) -> bool {
        let Layer { name, clear, first } = &self.layers[layer];
        let is_empty = *clear == [0.0; 4] && self.targets.get(name) == Some(first) && self.markers_from != Some(layer);
        let reads = |node: &Node| {
            node.sampled().any(|input| node.inputs[input].version == *first)
                || node.onto.is_some_and(|(base, _)| base == *first)
        };
        (layer == LayerId::DEPTH || is_empty || (self.imported.is_some() && layer != LayerId::MAIN))
            && self.nodes.iter().any(reads)
    }

    pub fn is_depth(&self, layer: LayerId) -> bool {
        self.versions[self.layers[layer].first].shape.precision == Precision::Stated(Format::Foreign)
    }

    /// The name under which `targets` has what the user calls `target`.
    pub fn target_name<'a>(&self, target: &'a str) -> &'a str {
        let short = self.imported.as_ref().and_then(|imported| target.strip_prefix(imported.target_prefix));
        short.filter(|_| !self.targets.contains_key(target)).unwrap_or(target)
    }

    /// Whether a frame can leave anything behind for the next.
    pub fn has_memory(&self) -> bool {
        !self.histories.is_empty() || self.channels.marker_area().is_some() || self.imported.is_some()
    }

    pub fn layer(&self, name: &str) -> Option<LayerId> {
        self.layers.position(|layer| layer.name == name)
    }
}
