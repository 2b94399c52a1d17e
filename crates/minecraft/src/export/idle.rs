//! Works out when every effect is off, so that the data pack can stop sending.

use super::cue_table;
use postfx_core::{
    flow::{self, Flow, HostConfig, Mode},
    graph::{Format, Graph, LiveValue, Scalar},
    spec::Read,
};

/// A little more than the time between two heartbeats.
const SHORTEST_TICKS: f64 = 70.0;
/// A channel may be sent further than its `on`.
const MARGIN: f64 = 4.0;

/// For how many ticks after a channel was last sent a pass may still need the camera. `None` if the data pack
/// cannot tell: a pass needs it at rest, or depends on a plain marker or on a channel's age.
pub fn ticks_needed(graph: &Graph) -> Option<i32> {
    let (channels, at_rest) = (&graph.channels.channels, flow::values_at_start(graph));
    let switches = flow::switches(graph, &flow::gate_answers(graph, at_rest).collect(), &Default::default());
    let config = HostConfig::simple([1920, 1080], Format::Rgba8);
    let descs = config.descs(graph);
    let flow = Flow::new(graph, &config, &descs, &switches, Mode::Specialised);
    let mut factors = graph.gates.iter().flat_map(|gate| gate.factors());
    let is_unseen = |factor: &Scalar| match *factor {
        Scalar::Channel { index, read, .. } => read == Read::Age || !channels[index].markers.is_empty(),
        _ => false,
    };
    if flow.drawn().any(|node| graph.nodes[node].reads_frame(|reads| &reads.camera)) || factors.any(is_unseen) {
        return None;
    }
    let seconds = channels.iter().zip(graph.off_and_on()).filter_map(|(channel, ends)| {
        let input =
            channel.input(0.0, Default::default()).ok().filter(|input| input.drive.rate + input.drive.over > 0.0)?;
        let way = ends.into_iter().chain(input.from).fold(1.0, |way: f64, end| way.max((end - channel.initial).abs()));
        Some(input.drive.duration(way))
    });
    // A cue is sent again while it plays, but a step may go on after a stop.
    let seconds = seconds.chain(cue_table::durations(graph).into_iter().flatten().map(|step| step / MARGIN));
    Some(seconds.fold(SHORTEST_TICKS, |ticks, seconds| ticks.max(20.0 * MARGIN * seconds)) as i32)
}

/// Whether a flash that has run to `value` is as good as at its start: the passes that it controls are off at both,
/// whatever the other channels do.
pub fn is_spent_at(graph: &Graph, index: usize, value: f64) -> bool {
    let channel = &graph.channels.channels[index];
    let is_its = |param: &Scalar| matches!(param, Scalar::Channel { index: own, .. } if *own == index);
    let steered = || graph.nodes.iter().filter(|node| node.params().iter().any(is_its)).map(|node| node.label.root());
    let is_off = |pass: &str, value: f64| {
        let known = |live_value| {
            matches!(live_value, LiveValue::Channel(own, Read::Output | Read::Target) if own == index).then_some(value)
        };
        let mut gates = graph.nodes.iter().filter(|node| *node.label == *pass).filter_map(|node| node.gate);
        gates.any(|gate| graph.gates[gate].is_off(&known) == Some(true))
    };
    channel.is_flash()
        && steered().next().is_some()
        && steered().all(|pass| is_off(pass, value) && is_off(pass, channel.initial))
}
