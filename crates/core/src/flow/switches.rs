//! Which nodes are on: in one frame, and in the frames that are worth compiling for.

use crate::{
    channel::ChannelStates,
    graph::{Gate, Graph, LiveValue, Node, PerGate, PerNode, Scalar},
};
use std::collections::{BTreeSet, HashSet};

/// If the channels can switch in no more ways than this, each combination gets its own programs at the start.
const PRECOMPILED_COMBINATIONS: usize = 8;
/// Otherwise each of so many channels does, moved by itself.
const PRECOMPILED_CHANNELS: usize = 96;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Switch {
    On,
    Off,
    /// The shader decides.
    Open,
}

/// Each node's switch, from each gate's answer and the names that are muted.
pub fn switches(graph: &Graph, gates: &PerGate<Option<bool>>, muted: &BTreeSet<String>) -> PerNode<Switch> {
    let switch = |node: &Node| match node.gate.map_or(Some(false), |gate| gates[gate]) {
        _ if node.muted_by.iter().any(|name| muted.contains(&**name)) => Switch::Off,
        Some(true) => Switch::Off,
        Some(false) => Switch::On,
        None => Switch::Open,
    };
    graph.nodes.iter().map(switch).collect()
}

/// The CPU does not see marker pixels.
fn known_to_the_cpu(graph: &Graph, live_value: impl Fn(LiveValue) -> f64) -> impl Fn(LiveValue) -> Option<f64> {
    move |asked| match asked {
        LiveValue::Channel(index, _) if graph.channels.channels[index].pixel_fed => None,
        _ => Some(live_value(asked)),
    }
}

/// Whether each gate is off, as far as the CPU can know.
pub fn gate_answers(graph: &Graph, live_value: impl Fn(LiveValue) -> f64) -> impl Iterator<Item = Option<bool>> {
    let known = known_to_the_cpu(graph, live_value);
    graph.gates.iter().map(move |gate| gate.is_off(&known))
}

/// Leaves open all that a command could switch.
pub fn open_switches(graph: &Graph) -> PerNode<Switch> {
    let switch = |node: &Node| match node.gate.map(|gate| graph.gates[gate].constant()) {
        Some(Some(true)) => Switch::Off,
        None if node.muted_by.is_empty() => Switch::On,
        _ => Switch::Open,
    };
    graph.nodes.iter().map(switch).collect()
}

/// Each live value before any command.
pub fn values_at_start(graph: &Graph) -> impl Fn(LiveValue) -> f64 {
    let (start, params) = (ChannelStates::new(graph.channels.clone()), graph.params.clone());
    move |live_value| match live_value {
        LiveValue::Channel(index, read) => start.read(index, 0.0).get(read),
        LiveValue::Param(index) => params.defaults[index],
        LiveValue::Phase(_) | LiveValue::Instances => 0.0,
    }
}

/// Whether every pass that is on, and can be a blend, has its parameters where it is one.
pub fn blends_hold(graph: &Graph, live_value: impl Fn(LiveValue) -> f64) -> bool {
    let known = known_to_the_cpu(graph, live_value);
    let may_be_on = |node: &&Node| node.gate.is_none_or(|gate| graph.gates[gate].is_off(&known) != Some(true));
    let is_blend = |node: &&Node| node.shader().is_some_and(|shader| shader.blends_when.is_some());
    graph.nodes.iter().filter(is_blend).filter(may_be_on).all(|node| {
        node.shader().into_iter().flat_map(|shader| shader.blends_when.iter().flatten()).all(|&(index, [low, high])| {
            let is_within = |value: f64| (low..=high).contains(&value);
            match node.params()[index] {
                Scalar::Channel { bounds, .. } if bounds.into_iter().all(is_within) => true,
                param => param.value(&known).is_some_and(is_within),
            }
        })
    })
}

/// The gates' answers at the start, and then those that the first commands are likely to bring.
pub fn gates_to_precompile(graph: &Graph) -> Vec<PerGate<Option<bool>>> {
    let (at_start, ranges) = (values_at_start(graph), Vec::from_iter(graph.ranges()));
    let answers = |moved: &[(usize, f64)]| -> PerGate<_> {
        let live_value = |asked| match asked {
            LiveValue::Channel(index, _) if let Some(own) = moved.iter().find(|own| own.0 == index) => own.1,
            _ => at_start(asked),
        };
        gate_answers(graph, live_value).collect()
    };
    // A value for each further way in which a channel switches. Most have no stated range, and may go far past 1.
    let moves = |channel: usize| {
        let ([low, high], mut seen) = (ranges[channel], HashSet::from([answers(&[])]));
        let values = [0.5, 1.0, 0.0, 0.01, 0.9].map(|share| low + share * (high - low)).into_iter().chain([0.0, 16.0]);
        values.map(|value| (channel, value)).filter(|&moved| seen.insert(answers(&[moved]))).collect::<Vec<_>>()
    };
    let switching = BTreeSet::from_iter(graph.gates.iter().flat_map(Gate::channels));
    let moves: Vec<_> = switching.into_iter().take(PRECOMPILED_CHANNELS).map(moves).collect();
    let combines = moves.iter().map(|own| own.len() + 1).fold(1, usize::saturating_mul) <= PRECOMPILED_COMBINATIONS;
    let mut sets = vec![Vec::new()];
    for own in &moves {
        let bases = sets[..if combines { sets.len() } else { 1 }].to_vec();
        sets.extend(own.iter().flat_map(|&moved| bases.iter().map(move |base| [base, &[moved][..]].concat())));
    }
    sets.iter().map(|moved| answers(moved)).collect()
}
