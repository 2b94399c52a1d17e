//! Decides what a frame draws, as plain data: what is off costs nothing, and what is on costs one pass.
//!
//! `schedule` picks each chain's target texture, `draw` writes its program, and `explain` prints the result. `shortcuts`
//! finds the chains that need less than a pass.

pub mod area;
pub mod budget;
mod draw;
pub mod explain;
mod jobs;
mod raster;
mod schedule;
mod shortcuts;

pub use draw::{ProgramKey, Shaders};
pub use jobs::{CompileJob, Compiling, Sampled};

use crate::{
    flow::{
        Flow, HostConfig, Mode, NodeStatus, Sink, Switch,
        fuse::{Fusion, fuse},
        open_switches,
    },
    graph::{
        DATA, Format, Geometry, Graph, HistoryId, ImageId, LayerId, NodeId, PerNode, Scalar, TextureDesc, VersionId,
    },
    spec::{Filter, Wrap},
};
use std::collections::{HashMap, HashSet};

/// Not one pixel, since Mesa's CPU drivers compile a program anew for sides that are powers of two.
pub const TINY: [u32; 2] = [3, 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    Host(LayerId),
    Output,
    /// An index into [`Plan::temps`].
    Temp(usize),
    /// A persistent target as the last frame left it, and as this one will.
    Before(HistoryId),
    After(HistoryId),
    Image(ImageId),
    Data,
    /// A tiny texture of one colour, given as the bits of its floats.
    Constant([u32; 4], Format),
    Shown,
}

impl From<Sink> for Slot {
    fn from(sink: Sink) -> Self {
        match sink {
            Sink::History(index) => Self::After(index),
            Sink::Shown => Self::Shown,
            Sink::Output => Self::Output,
        }
    }
}

impl Slot {
    /// Fills a binding that a branching shader will not read in this frame.
    pub(crate) const UNREAD: Self = Self::Constant([0; 4], Format::Rgba8);

    pub fn desc(self, graph: &Graph, config: &HostConfig, temp: impl FnOnce(usize) -> TextureDesc) -> TextureDesc {
        let of = |version: VersionId| config.desc(graph, &graph.versions[version]);
        match self {
            Self::Host(layer) => config.layer(layer).unwrap_or(config.main).desc,
            Self::Output => config.output.desc,
            Self::Temp(index) => temp(index),
            Self::Before(index) | Self::After(index) => of(graph.histories[index].first),
            Self::Image(index) => TextureDesc { size: graph.images[index].size, format: graph.images[index].format },
            Self::Data => of(DATA),
            Self::Constant(_, format) => TextureDesc { size: TINY, format },
            Self::Shown => TextureDesc { format: Format::Rgba8, ..of(config.shown.unwrap_or_default()) },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Binding {
    pub slot: Slot,
    pub filter: Filter,
    pub wrap: Wrap,
}

#[derive(Debug)]
pub struct Draw {
    pub nodes: Vec<NodeId>,
    pub key: ProgramKey,
    /// The shader's uniform array.
    pub numbers: Vec<Scalar>,
    /// The numbers that count from `frame.origin`, each with its axis.
    pub local_numbers: Vec<(usize, usize)>,
    pub textures: Vec<Binding>,
    pub output: Slot,
    pub geometry: Geometry,
    pub corner: Option<[u32; 2]>,
    pub hoisted: Vec<String>,
    /// The vertex stage may find that there is nothing to draw.
    pub collapses: bool,
    /// It draws only the [`area::Parts`] that its nodes can change.
    pub is_partial: bool,
    /// It gives the same image for as long as its numbers, and those of all other such draws, stay the same.
    pub is_still: bool,
}

#[derive(Debug)]
pub enum Step {
    Clear(Slot, [f32; 4]),
    Copy {
        from: Slot,
        to: Slot,
    },
    /// Copies the [`area::Parts`] that `nodes` can change, or else all the others.
    CopyParts {
        from: Slot,
        to: Slot,
        nodes: Vec<NodeId>,
        changed: bool,
    },
    /// Writes what the `pixel` command drew into a layer.
    WritePixels {
        layer: LayerId,
        into: Slot,
    },
    Channels {
        markers: Slot,
    },
    Draw(Draw),
    /// Makes a persistent target's `After` the next frame's `Before`.
    Keep(HistoryId),
    /// Returns a persistent target to its clear colour.
    Forget(HistoryId),
}

impl Step {
    /// Every slot that it reads or writes.
    fn slots(&self) -> Vec<Slot> {
        match self {
            Self::Clear(slot, _) | Self::WritePixels { into: slot, .. } | Self::Channels { markers: slot } => {
                vec![*slot]
            }
            Self::Copy { from, to } | Self::CopyParts { from, to, .. } => vec![*from, *to],
            Self::Draw(draw) => draw.textures.iter().map(|binding| binding.slot).chain([draw.output]).collect(),
            Self::Keep(_) | Self::Forget(_) => Vec::new(),
        }
    }
}

#[derive(Debug)]
pub struct Plan {
    pub steps: Vec<Step>,
    /// For each, its size and format, and which of the pooled textures of that kind holds it.
    pub temps: Vec<(TextureDesc, usize)>,
    pub statuses: PerNode<NodeStatus>,
    /// Why a node is not fused with the one that draws its source.
    pub splits: HashMap<NodeId, &'static str>,
}

impl Plan {
    pub fn new(graph: &Graph, config: &HostConfig, switches: &PerNode<Switch>, mode: Mode) -> Self {
        let descs = config.descs(graph);
        let flow = Flow::new(graph, config, &descs, switches, mode);
        let open = open_switches(graph);
        let apart = || Fusion { chains: flow.drawn().map(|node| vec![node]).collect(), ..Fusion::default() };
        let (Fusion { chains, splits }, compiled) = match mode {
            Mode::Plain => (apart(), &vec![Switch::Open; switches.len()].into()),
            Mode::Ready => (fuse(&Flow::new(graph, config, &descs, &open, mode)), &open),
            Mode::Specialised => (fuse(&flow), switches),
        };
        Self { splits, ..schedule::schedule(&flow, chains, compiled) }
    }

    pub fn draws(&self) -> impl Iterator<Item = &Draw> {
        self.steps.iter().filter_map(|step| if let Step::Draw(draw) = step { Some(draw) } else { None })
    }

    pub fn copies(&self) -> usize {
        self.steps.iter().filter(|step| matches!(step, Step::Copy { .. } | Step::CopyParts { .. })).count()
    }

    /// As if each step read or wrote every texel of each of its textures once.
    pub fn bytes_moved(&self, graph: &Graph, config: &HostConfig) -> u64 {
        let bytes = |slot: Slot| slot.desc(graph, config, |index| self.temps[index].0).bytes();
        let of_step = |step: &Step| match step {
            Step::WritePixels { .. } | Step::Channels { .. } | Step::CopyParts { changed: false, .. } => 0,
            _ => HashSet::<_>::from_iter(step.slots()).into_iter().map(bytes).sum(),
        };
        self.steps.iter().map(of_step).sum()
    }
}
