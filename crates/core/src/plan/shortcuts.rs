//! Which chains need less than a whole pass in each frame: those that blend, have an area, or stay the same.

use super::area::MOST_STAGES;
use crate::{
    flow::{Flow, Mode, Switch, collapse::Job},
    graph::{Format, Node, Scalar, VersionId},
    spec::Alpha,
};

fn nodes<'a>(flow: &Flow<'a>, job: &Job) -> impl Iterator<Item = &'a Node> {
    let graph = flow.graph;
    job.nodes.iter().map(move |&id| &graph.nodes[id])
}

fn is_known_to_the_cpu(flow: &Flow, node: &Node) -> bool {
    let gate = node.gate.iter().flat_map(|&gate| flow.graph.gates[gate].factors());
    let is_pixel_fed = |value: &Scalar| matches!(*value, Scalar::Channel { index, .. } if flow.graph.channels.channels[index].pixel_fed);
    !node.params().iter().chain(gate).any(is_pixel_fed)
}

/// The image that a chain changes, if every stage is on and none changes its size or its format.
pub fn changed_image(flow: &Flow, job: &Job) -> Option<VersionId> {
    let fetch = job.fetches.first().filter(|fetch| (fetch.stage, fetch.input) == (0, 0) && fetch.bypasses.is_empty());
    let source = fetch?.version.filter(|_| flow.mode == Mode::Specialised && job.idle.is_empty())?;
    let is_simple = |node: &Node| {
        node.onto.is_none() && flow.descs[node.output] == flow.descs[source] && !flow.overflows(node.output)
    };
    let is_on = job.nodes.iter().all(|&id| flow.switches[id] == Switch::On);
    (is_on && !flow.overflows(source) && nodes(flow, job).all(is_simple)).then_some(source)
}

pub fn has_area(flow: &Flow, job: &Job) -> bool {
    let has_one = |node: &Node| node.shader().is_some_and(|shader| shader.area.is_stated());
    job.nodes.len() <= MOST_STAGES && nodes(flow, job).all(|node| has_one(node) && is_known_to_the_cpu(flow, node))
}

/// Whether the device's blending can do what the chain does to `source`.
pub fn is_blend(flow: &Flow, job: &Job, source: VersionId) -> bool {
    let is_one = |node: &Node| {
        let reads_it_elsewhere =
            node.sampled().any(|input| input > 0 && node.inputs[input].version == node.inputs[0].version);
        node.shader().is_some_and(|shader| shader.blends_when.is_some() && !shader.keeps_state)
            && !reads_it_elsewhere
            && !flow.rounds[node.output]
    };
    // In floats, blending would keep a NaN of the host's, which a shader does not.
    let format = flow.descs[source].format;
    flow.config.blends_hold
        && flow.graph.alpha == Alpha::Opaque
        && (format.is_four_bytes() || format == Format::Rgb10a2)
        && job.fetches[1..].iter().flat_map(|fetch| fetch.versions()).all(|version| version != source)
        && nodes(flow, job).all(is_one)
}

/// Whether a chain draws the same again if its textures and its uniform numbers are the same.
pub fn is_timeless(flow: &Flow, job: &Job) -> bool {
    let is_timeless = |node: &Node| {
        let reads_more =
            node.shader().is_some_and(|shader| shader.reads_channels || shader.frame_reads.changing.is_some());
        let has_phase = node.params().iter().any(|param| matches!(param, Scalar::Phase(_)));
        node.raster().is_none() && node.onto.is_none() && !reads_more && !has_phase && is_known_to_the_cpu(flow, node)
    };
    flow.mode != Mode::Plain && job.idle.is_empty() && nodes(flow, job).all(is_timeless)
}
