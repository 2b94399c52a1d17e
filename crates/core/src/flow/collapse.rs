//! Skipping, where only the GPU knows what is off: a draw that is not needed collapses its triangle,
//! and its readers pick their source by the same channels.

use super::{DRAW_TEXTURES, Flow, Mode, Switch, fuse::carried};
use crate::graph::{GateId, NodeId, PerNode, VersionId};
use std::collections::{BTreeSet, HashMap};

/// Each is a texture that every reader must bind.
const BYPASSES: usize = 3;

/// A reader goes to this place instead while all these gates are off.
#[derive(Clone, Debug)]
pub struct Bypass<Place = VersionId> {
    pub gates: Vec<GateId>,
    pub to: Place,
}

impl<Place: Clone> Bypass<Place> {
    /// The same bypass, taken only while `gates` are off too.
    pub fn behind(&self, gates: &[GateId]) -> Self {
        Self { gates: [gates, &self.gates].concat(), to: self.to.clone() }
    }
}

/// One input of one stage that comes from a texture.
pub struct Fetch {
    pub stage: usize,
    pub input: usize,
    /// `None` if this frame's branches do not reach it.
    pub version: Option<VersionId>,
    /// The last whose gates are off wins.
    pub bypasses: Vec<Bypass>,
}

impl Fetch {
    pub fn versions(&self) -> impl Iterator<Item = VersionId> {
        self.version.into_iter().chain(self.bypasses.iter().map(|bypass| bypass.to))
    }
}

/// A chain that this frame draws.
pub struct Job {
    pub nodes: Vec<NodeId>,
    pub last: NodeId,
    pub fetches: Vec<Fetch>,
    /// It is not drawn if, for any of these lists, every gate is off.
    pub idle: Vec<Vec<GateId>>,
}

/// `compiled` is what the shaders know of each switch.
pub fn jobs(flow: &Flow, chains: Vec<Vec<NodeId>>, compiled: &PerNode<Switch>) -> Vec<Job> {
    let chains =
        chains.into_iter().filter(|nodes| nodes.iter().any(|&node| flow.statuses[node] == super::NodeStatus::Drawn));
    let mut jobs: Vec<Job> = chains.map(|nodes| job(flow, nodes, compiled)).collect();
    if flow.mode == Mode::Specialised && flow.switches.contains(&Switch::Open) {
        find_idle_feeders(flow, &mut jobs);
        find_bypasses(flow, &mut jobs);
    }
    jobs
}

pub fn job(flow: &Flow, nodes: Vec<NodeId>, compiled: &PerNode<Switch>) -> Job {
    let mut fetches = Vec::new();
    for (stage, &node) in nodes.iter().enumerate() {
        let carried = if stage > 0 { carried(&flow.graph.nodes[node], compiled[node]) } else { Vec::new() };
        let reached = flow.inputs_read(node, flow.switches[node]);
        for input in flow.inputs_read(node, compiled[node]).into_iter().filter(|input| !carried.contains(input)) {
            let version =
                Some(flow.input(node, input)).filter(|&version| flow.live[version] && reached.contains(&input));
            fetches.push(Fetch { stage, input, version, bypasses: Vec::new() });
        }
    }
    Job { last: nodes[nodes.len() - 1], nodes, fetches, idle: Vec::new() }
}

pub fn open_gate(flow: &Flow, node: NodeId) -> Option<GateId> {
    flow.graph.nodes[node].gate.filter(|_| flow.switches[node] == Switch::Open)
}

/// A draw is idle under a gate if every reader ignores it while that gate is off.
pub fn find_idle_feeders(flow: &Flow, jobs: &mut [Job]) {
    let mut ignored: HashMap<VersionId, BTreeSet<GateId>> =
        flow.results.iter().map(|result| (result.0, BTreeSet::new())).collect();
    for job in jobs.iter_mut().rev() {
        let idle = ignored.get(&flow.graph.nodes[job.last].output).cloned().unwrap_or_default();
        let mut note = |version, gates: BTreeSet<GateId>| {
            ignored.entry(version).and_modify(|so_far| so_far.retain(|gate| gates.contains(gate))).or_insert(gates);
        };
        for fetch in &job.fetches {
            let drops_it = |&(stage, &id): &(usize, &NodeId)| {
                let node = &flow.graph.nodes[id];
                node.onto.is_some() || node.fallback != if stage == fetch.stage { fetch.input } else { 0 }
            };
            let later = job.nodes.iter().enumerate().skip(fetch.stage).filter(drops_it);
            let gates = later.filter_map(|(_, &node)| open_gate(flow, node)).chain(idle.iter().copied());
            fetch.version.into_iter().zip([gates.collect()]).for_each(|(version, gates)| note(version, gates));
        }
        flow.base(job.last).into_iter().for_each(|base| note(base, idle.clone()));
        job.idle = idle.into_iter().map(|gate| vec![gate]).collect();
    }
}

/// The gates under which a chain merely passes an image through, and the fetch that brings that image.
pub fn passes_through<'a>(flow: &Flow, job: &'a Job) -> Option<(Vec<GateId>, &'a Fetch)> {
    let mut gates = Vec::new();
    for (stage, &id) in job.nodes.iter().enumerate().rev() {
        let node = &flow.graph.nodes[id];
        let can_bypass = node.onto.is_none() && flow.can_replace(node.when_off(), node.output);
        gates.push(open_gate(flow, id).filter(|_| can_bypass)?);
        if let Some(fetch) = job.fetches.iter().find(|fetch| (fetch.stage, fetch.input) == (stage, node.fallback)) {
            return Some((gates, fetch));
        }
    }
    None
}

fn find_bypasses(flow: &Flow, jobs: &mut [Job]) {
    let needed_whole =
        jobs.iter().filter_map(|job| flow.base(job.last)).chain(flow.results.iter().map(|result| result.0));
    let needed_whole: BTreeSet<VersionId> = needed_whole.collect();
    let mut readers: HashMap<Option<VersionId>, Vec<(usize, usize)>> = HashMap::new();
    for (index, job) in jobs.iter().enumerate() {
        for (number, fetch) in job.fetches.iter().enumerate() {
            readers.entry(fetch.version).or_default().push((index, number));
        }
    }
    for index in 0..jobs.len() {
        let output = flow.graph.nodes[jobs[index].last].output;
        let Some((gates, fetch)) = passes_through(flow, &jobs[index]).filter(|_| !needed_whole.contains(&output))
        else {
            continue;
        };
        let first = fetch.version.map(|to| Bypass { gates: gates.clone(), to });
        let further = fetch.bypasses.iter().map(|bypass| bypass.behind(&gates));
        let bypasses: Vec<Bypass> = first.into_iter().chain(further).collect();
        let readers = readers.remove(&Some(output)).unwrap_or_default();
        let has_room = |&(reader, _): &(usize, usize)| {
            let textures =
                |fetch: &Fetch| 1 + if fetch.version == Some(output) { bypasses.len() } else { fetch.bypasses.len() };
            jobs[reader].fetches.iter().map(textures).sum::<usize>() <= DRAW_TEXTURES
        };
        if bypasses.len() <= BYPASSES && readers.iter().all(has_room) {
            readers.into_iter().for_each(|(reader, fetch)| jobs[reader].fetches[fetch].bypasses = bypasses.clone());
            jobs[index].idle.push(gates);
        }
    }
}
