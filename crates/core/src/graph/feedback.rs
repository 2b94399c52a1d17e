//! Finds feedback loops, which need floats. In 8 bits, 0.98 of 25 would be 25 for ever.

use super::{Graph, Precision, VersionId};
use petgraph::{algo::kosaraju_scc, graph::DiGraph};
use std::collections::HashSet;

impl Graph {
    /// Marks each version that states no format, and lies on a path from a persistent target back into itself.
    pub(super) fn mark_feedback(&mut self) {
        let is_unstated = |&version: &VersionId| !self.versions[version].shape.precision.is_stated();
        let histories = || self.histories.iter().filter(|history| is_unstated(&history.first));
        let drawn = self.nodes.iter().flat_map(|node| {
            let sources = node.sampled().map(|input| node.inputs[input].version).chain([node.when_off()]);
            sources.map(|source| (source, node.output))
        });
        let edges = DiGraph::<(), (), usize>::from_edges(
            drawn.chain(histories().map(|history| (history.last, history.first))).map(|(from, to)| (from.0, to.0)),
        );
        let cycles = kosaraju_scc(&edges).into_iter().filter(|cycle| cycle.len() > 1);
        let looped: HashSet<_> = cycles.flatten().map(|version| VersionId(version.index())).collect();
        // Such a target keeps one format throughout, also where it is cleared.
        let firsts = histories().map(|history| history.first).filter(|first| looped.contains(first));
        let names: HashSet<_> = firsts.map(|first| &self.versions[first].target).collect();
        let is_marked =
            |version: &VersionId| looped.contains(version) || names.contains(&self.versions[*version].target);
        let marked: Vec<_> = self.versions.keys().filter(is_unstated).filter(is_marked).collect();
        marked.into_iter().for_each(|version| self.versions[version].shape.precision = Precision::Feedback);
    }
}
