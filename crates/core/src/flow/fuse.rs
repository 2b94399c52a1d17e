//! Joins passes into chains, each for one shader.
//!
//! A pass that sees only its own pixel takes the colour of the stage before it from a register. One that samples its
//! source calls those stages as a function, at each position: that is *substitution*.

use super::{DRAW_TEXTURES, Flow, Switch};
use crate::{
    effect::Entry,
    graph::{Node, NodeId, PerVersion, VersionId},
    shader::cost::{Calls, Cost},
    spec::Filter,
};
use std::collections::HashMap;

/// Past these, a driver's compile time grows faster than the frame's shrinks.
const CHAIN_STAGES: usize = 32;
const CHAIN_PARAMS: usize = 512;
const REPEATED_OPERATIONS: usize = 1500;
/// In operations on vectors: about what a GPU does in the time of one sample, and of writing and reading one pixel.
const SAMPLE_COST: usize = 12;
const PASS_COST: usize = 64;

/// How a stage gets the image of the stages before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Link {
    Register,
    /// Each sample calls them.
    Call,
    /// It takes one sample at most, but from one of several branches. A first run finds the position and a second
    /// gets the colour, so that those stages are written out once.
    Probe,
}

/// The inputs of `node` that can come from the stages before it. They are all one image.
pub fn carried(node: &Node, switch: Switch) -> Vec<usize> {
    let is_source = |&input: &usize| node.inputs[input].version == node.inputs[0].version;
    match switch {
        _ if node.raster().is_some() => Vec::new(),
        Switch::Off => node.onto.is_none().then_some(node.fallback).into_iter().collect(),
        _ if node.shader().is_none() || node.fallback != 0 => vec![0],
        _ => (0..node.inputs.len()).filter(is_source).collect(),
    }
}

/// Of the carried inputs, with that of its own pixel. `None` if it takes only that.
fn samples(node: &Node, switch: Switch) -> Option<Calls> {
    let shader = node.shader().filter(|_| switch != Switch::Off)?;
    let sum = |part: fn(Calls) -> usize| {
        let each = carried(node, switch).into_iter().map(|input| part(shader.inputs[input].samples));
        each.fold(0, usize::saturating_add).min(part(shader.samples))
    };
    let (most, sites, own) =
        (sum(|calls| calls.most), sum(|calls| calls.sites), usize::from(shader.entry == Entry::Color));
    let while_off = usize::from(switch == Switch::Open && node.onto.is_none());
    (sites > 0).then(|| Calls { most: most.saturating_add(own), sites: sites.saturating_add(own + while_off) })
}

pub fn link(node: &Node, switch: Switch) -> Link {
    let can_run_twice = node.shader().is_some_and(|shader| !shader.cost.has_loop && !shader.keeps_state);
    match samples(node, switch) {
        None => Link::Register,
        Some(Calls { most: 1, sites: 2.. }) if can_run_twice && node.onto.is_none() => Link::Probe,
        Some(_) => Link::Call,
    }
}

#[derive(Default)]
struct Chain {
    nodes: Vec<NodeId>,
    textures: usize,
    params: usize,
    /// Of one run, in which a sample counts as operations.
    cost: Cost,
    /// Its operations, with each call written out.
    length: usize,
    keeps_state: bool,
    reads_nearest: bool,
    is_discontinuous: bool,
}

fn first_that_holds<const N: usize>(causes: [(bool, &'static str); N]) -> Option<&'static str> {
    causes.into_iter().find_map(|(holds, cause)| holds.then_some(cause))
}

impl Chain {
    fn why_not(&self, flow: &Flow, id: NodeId, source: VersionId, textures: usize) -> Option<&'static str> {
        let (node, switch) = (&flow.graph.nodes[id], flow.switches[id]);
        let last = &flow.graph.nodes[*self.nodes.last()?];
        if flow.descs[source].size != flow.descs[node.output].size {
            return Some("their sizes differ");
        } else if last.onto.is_some() || last.raster().is_some() {
            return Some("that one blends, or has shaders of its own");
        } else if self.nodes.len() == CHAIN_STAGES
            || self.textures + textures > DRAW_TEXTURES
            || self.params + node.params().len() > CHAIN_PARAMS
        {
            return Some("one shader would be too large");
        }
        let samples = samples(node, switch)?;
        let is_written_out = link(node, switch) == Link::Call;
        self.why_dearer(samples, is_written_out).or_else(|| self.why_different(samples, flow.rounds[source]))
    }

    fn why_dearer(&self, Calls { most, sites }: Calls, is_written_out: bool) -> Option<&'static str> {
        let repeated = |times: usize, amount: usize| times.saturating_sub(1).saturating_mul(amount);
        let extra = repeated(most, self.cost.operations.saturating_sub(SAMPLE_COST));
        first_that_holds([
            (most == usize::MAX, "this one samples it in a loop"),
            (is_written_out && repeated(sites, self.length) > REPEATED_OPERATIONS, "one shader would be too large"),
            (
                extra > PASS_COST || (most > 1 && self.cost.has_loop),
                "running that one for each sample would cost more than a pass",
            ),
        ])
    }

    fn why_different(&self, samples: Calls, rounds: bool) -> Option<&'static str> {
        first_that_holds([
            (rounds, "this one samples a target that states its format"),
            (self.cost.has_derivatives, "that one takes derivatives, which a sample elsewhere would change"),
            // Depth would no longer match the colour on an outline.
            (self.reads_nearest, "that one reads depth or `nearest`, which only holds on its own pixels"),
            (self.is_discontinuous, "that one bends colours or keeps to the pixels, and is not marked `continuous`"),
            (self.keeps_state && samples.most > 1, "that one has variables, and would run for each sample"),
        ])
    }

    /// `fetched` are the inputs that come from textures.
    fn push(&mut self, flow: &Flow, id: NodeId, fetched: &[usize]) {
        let (node, switch) = (&flow.graph.nodes[id], flow.switches[id]);
        let shader = node.shader().filter(|_| switch != Switch::Off);
        let Calls { most, sites } = samples(node, switch).unwrap_or(Calls { most: 1, sites: 1 });
        let sites = if link(node, switch) == Link::Call { sites } else { 1 };
        let mut own = shader.map_or(Cost::default(), |shader| shader.cost);
        self.length = self.length.saturating_mul(sites).saturating_add(own.operations + SAMPLE_COST);
        let size = |version: VersionId| flow.descs[version].size;
        for &input in fetched {
            let taken = shader.map_or(1, |shader| shader.inputs[input].samples.most.max(1));
            own.operations = own.operations.saturating_add(taken.saturating_mul(SAMPLE_COST));
            // Its own pixel of a larger image is a mean, in a loop.
            own.has_loop |= (0..2).any(|side| size(node.inputs[input].version)[side] > size(node.output)[side]);
        }
        self.cost = Cost { operations: self.cost.operations.saturating_mul(most), ..self.cost }.and(own);
        self.keeps_state |= shader.is_some_and(|shader| shader.keeps_state);
        self.is_discontinuous |= shader.is_some_and(|shader| !shader.is_continuous);
        let read = flow.inputs_read(id, switch);
        self.reads_nearest |= read.into_iter().any(|input| node.inputs[input].filter == Filter::Nearest);
        self.textures += fetched.len();
        self.params += node.params().len();
        self.nodes.push(id);
    }
}

#[derive(Default)]
pub struct Fusion {
    /// In the order of their last nodes, which is an order in which they can be drawn.
    pub chains: Vec<Vec<NodeId>>,
    /// Why a node begins a chain, though another draws its source.
    pub splits: HashMap<NodeId, &'static str>,
}

pub fn fuse(flow: &Flow) -> Fusion {
    let mut readers = PerVersion::from(vec![0_usize; flow.same.len()]);
    let read = flow.drawn().flat_map(|node| flow.versions_read(node));
    read.chain(flow.results.iter().map(|result| result.0)).for_each(|version| readers[version] += 1);
    let (mut by_output, mut splits) = (HashMap::<_, Chain>::new(), HashMap::new());
    for id in flow.drawn() {
        let (node, read) = (&flow.graph.nodes[id], flow.inputs_read(id, flow.switches[id]));
        let can_come = carried(node, flow.switches[id]);
        let (coming, others): (Vec<usize>, Vec<usize>) = read.iter().partition(|input| can_come.contains(input));
        let source = coming.first().map(|&input| flow.input(id, input));
        let split = source.and_then(|source| match by_output.get(&source)? {
            _ if readers[source] > coming.len() => Some("something else needs that image too"),
            before => before.why_not(flow, id, source, others.len()),
        });
        splits.extend(split.map(|why| (id, why)));
        let before = source.filter(|_| split.is_none()).and_then(|source| by_output.remove(&source));
        let fetched = if before.is_some() { others } else { read };
        let mut chain = before.unwrap_or_default();
        chain.push(flow, id, &fetched);
        by_output.insert(node.output, chain);
    }
    let mut chains: Vec<_> = by_output.into_values().map(|chain| chain.nodes).collect();
    chains.sort_by_key(|nodes| nodes.last().copied());
    Fusion { chains, splits }
}
