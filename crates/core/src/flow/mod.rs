//! Data-flow analysis of a graph for one frame. Both the planner and the export start from it.
//!
//! `switches` says which nodes are on. [`Flow`] drops what is off, the copies that change nothing, and all that only
//! fed those. `fuse` joins the rest into chains, and `collapse` handles the nodes that only the GPU can switch.

pub mod alias;
pub mod collapse;
mod config;
pub mod fuse;
mod switches;

pub use config::{HostConfig, HostTexture};
pub use switches::{Switch, blends_hold, gate_answers, gates_to_precompile, open_switches, switches, values_at_start};

use crate::graph::{DATA, Graph, HistoryId, NodeId, Origin, PerNode, PerVersion, Precision, TextureDesc, VersionId};

/// Textures that one draw can sample. OpenGL 3.3 has 16, and one is the data texture.
const DRAW_TEXTURES: usize = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    /// Draws every pass by itself.
    Plain,
    /// Uses the same branching shaders whatever is on, so that they can be compiled beforehand.
    Ready,
    /// Uses shaders that hold only what is on.
    Specialised,
}

/// Where a frame must leave an image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sink {
    History(HistoryId),
    Shown,
    Output,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NodeStatus {
    Drawn,
    Off,
    /// A copy whose readers take its source instead.
    Elided,
    Unused,
}

/// Where the images of one frame come from and go to.
pub struct Flow<'a> {
    pub graph: &'a Graph,
    pub config: &'a HostConfig,
    pub descs: &'a PerVersion<TextureDesc>,
    pub switches: &'a PerNode<Switch>,
    pub mode: Mode,
    /// For each version, the earliest one that has the same image.
    pub same: PerVersion<VersionId>,
    pub live: PerVersion<bool>,
    /// Whether each version is in a target that states its format, or takes the place of one that is.
    pub rounds: PerVersion<bool>,
    pub statuses: PerNode<NodeStatus>,
    /// What the frame must leave behind, and where. The output is last.
    pub results: Vec<(VersionId, Sink)>,
}

impl<'a> Flow<'a> {
    pub fn new(
        graph: &'a Graph,
        config: &'a HostConfig,
        descs: &'a PerVersion<TextureDesc>,
        switches: &'a PerNode<Switch>,
        mode: Mode,
    ) -> Self {
        let (same, live) = (descs.keys().collect(), vec![false; descs.len()].into());
        let statuses = vec![NodeStatus::Drawn; switches.len()].into();
        let rounds = graph.versions.iter().map(|version| version.shape.precision.is_stated()).collect();
        let mut flow = Self { graph, config, descs, switches, mode, same, live, rounds, statuses, results: Vec::new() };
        if mode != Mode::Plain {
            switches.keys().for_each(|node| flow.pass_through(node));
        }
        let histories = graph.histories.iter_enumerated().map(|(index, history)| (history.last, Sink::History(index)));
        let results =
            histories.chain(config.shown.map(|shown| (shown, Sink::Shown))).chain([(graph.output(), Sink::Output)]);
        flow.results = results.map(|(version, sink)| (flow.same[version], sink)).collect();
        flow.find_live();
        flow
    }

    fn pass_through(&mut self, id: NodeId) {
        let node = &self.graph.nodes[id];
        let (source, off) = (node.inputs[0].version, node.when_off());
        let is_copy = node.is_copy() && node.onto.is_none();
        let (given, status) = match self.switches[id] {
            Switch::Off => (off, NodeStatus::Off),
            Switch::On if is_copy => (source, NodeStatus::Elided),
            Switch::Open if is_copy && source == off => (source, NodeStatus::Elided),
            _ => return,
        };
        if self.can_replace(given, node.output) {
            (self.same[node.output], self.statuses[id]) = (self.same[given], status);
            let is_as_fine = self.descs[self.same[given]].format.holds(self.descs[node.output].format);
            self.rounds[self.same[given]] |= self.rounds[node.output] && is_as_fine;
        }
    }

    /// The data texture is the one image whose rows never follow the host's order.
    pub fn can_replace(&self, given: VersionId, wanted: VersionId) -> bool {
        let is_unstated = !self.graph.versions[wanted].shape.precision.is_stated();
        let [from, to] = [given, wanted].map(|version| self.descs[version]);
        // A target that states no format may be finer than it has to be.
        let may_be_finer = is_unstated && self.clamps(given) && to.format.channels() == 4;
        given != DATA
            && from.size == to.size
            && (may_be_finer || (to.format.holds(from.format) && (self.clamps(given) || !self.clamps(wanted))))
    }

    /// Whether a version holds only 0 to 1. Floats that are there only for their precision do.
    pub(crate) fn clamps(&self, id: VersionId) -> bool {
        let version = &self.graph.versions[id];
        let is_supplied = matches!(version.origin, Origin::Layer(layer) if self.config.layer(layer).is_some());
        match version.shape.precision {
            Precision::LikeMain | Precision::Feedback if !is_supplied => self.config.main_format(self.graph).is_unorm(),
            _ => self.descs[id].format.is_unorm(),
        }
    }

    /// Whether its texture may hold more than it should: a device does not clamp what it adds to floats.
    pub(crate) fn overflows(&self, version: VersionId) -> bool {
        self.clamps(version) && !self.descs[version].format.is_unorm()
    }

    fn find_live(&mut self) {
        for &(version, _) in &self.results {
            self.live[version] = true;
        }
        for (id, node) in self.graph.nodes.iter_enumerated().rev() {
            self.live[node.output] |= self.mode == Mode::Plain && !node.label.is_nested();
            if self.statuses[id] != NodeStatus::Drawn {
                continue;
            } else if !self.live[node.output] {
                self.statuses[id] = NodeStatus::Unused;
                continue;
            }
            for version in self.versions_read(id) {
                self.live[version] = true;
            }
        }
    }

    /// Whether it goes to the output and nowhere else. In place, the same program draws it to a temporary first.
    pub(crate) fn is_only_shown(&self, version: VersionId) -> bool {
        let sinks = self.results.iter().filter(|result| result.0 == version).map(|result| result.1);
        sinks.eq([Sink::Output]) && !self.drawn().any(|node| self.versions_read(node).contains(&version))
    }

    pub fn drawn(&self) -> impl Iterator<Item = NodeId> {
        self.statuses.keys().filter(|&node| self.statuses[node] == NodeStatus::Drawn)
    }

    pub fn input(&self, node: NodeId, input: usize) -> VersionId {
        self.same[self.graph.nodes[node].inputs[input].version]
    }

    pub fn base(&self, node: NodeId) -> Option<VersionId> {
        self.graph.nodes[node].onto.map(|(base, _)| self.same[base])
    }

    pub fn versions_read(&self, node: NodeId) -> Vec<VersionId> {
        let inputs = self.inputs_read(node, self.switches[node]).into_iter();
        inputs.map(|input| self.input(node, input)).chain(self.base(node)).collect()
    }

    pub(crate) fn inputs_read(&self, id: NodeId, switch: Switch) -> Vec<usize> {
        let node = &self.graph.nodes[id];
        let mut inputs: Vec<usize> = node.sampled().filter(|_| switch != Switch::Off).collect();
        if switch != Switch::On && node.onto.is_none() && !inputs.contains(&node.fallback) {
            inputs.push(node.fallback);
        }
        inputs
    }
}
