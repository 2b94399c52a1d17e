//! Which programs to compile before a frame needs them.

use super::{Binding, Draw, Plan, ProgramKey, Slot, schedule::possible_copies};
use crate::{
    error::Span,
    flow::{self, Flow, HostConfig, Mode},
    graph::{Graph, Label, LayerId, TextureDesc},
    spec::{Filter, Wrap},
};
use std::collections::{BTreeSet, HashSet};

/// Specialised programs are compiled beforehand until their plans have this many stages together.
const PRECOMPILED_STAGES: usize = 512;

/// A texture that a program will meet.
#[derive(Clone, Copy)]
pub struct Sampled {
    pub desc: TextureDesc,
    pub srgb: bool,
    pub filter: Filter,
    pub wrap: Wrap,
}

/// A program to compile, on any thread.
#[derive(Clone)]
pub struct CompileJob {
    pub key: ProgramKey,
    pub textures: Vec<Sampled>,
    /// Frames can be drawn without it, by slower programs.
    pub is_optional: bool,
    /// Its passes and the place of the last, for the error if the device refuses it.
    pub pass: Option<(Label, Span)>,
    /// Its shaders, if they were translated beforehand.
    pub modules: Option<Vec<naga::Module>>,
}

impl CompileJob {
    pub fn new(graph: &Graph, config: &HostConfig, plan: &Plan, draw: &Draw) -> Self {
        let labels = || draw.nodes.iter().map(|&node| &*graph.nodes[node].label).collect::<Vec<_>>().join(", ");
        let pass = draw.nodes.last().map(|&node| (labels().into(), graph.nodes[node].span.clone()));
        let sampled = |&Binding { slot, filter, wrap }: &Binding| {
            let srgb = matches!(slot, Slot::Host(layer) if config.layer(layer).is_some_and(|host| host.srgb));
            Sampled { desc: slot.desc(graph, config, |index| plan.temps[index].0), srgb, filter, wrap }
        };
        Self {
            key: draw.key.clone(),
            textures: draw.textures.iter().map(sampled).collect(),
            is_optional: false,
            pass,
            modules: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Compiling {
    /// Branching programs beforehand, and specialised ones in the background.
    Ahead,
    /// Specialised programs when a frame needs them: for frames that must be the same on every run.
    OnDemand,
    Plain,
}

impl Compiling {
    /// Every program that frames under `config` need so as never to wait.
    pub fn jobs<'a>(self, graphs: impl IntoIterator<Item = &'a Graph>, config: &HostConfig) -> Vec<CompileJob> {
        let (mut seen, mut jobs) = (HashSet::new(), Vec::new());
        for graph in graphs {
            self.draws(graph, config, |plan, draw, is_optional| {
                let job = CompileJob { is_optional, ..CompileJob::new(graph, config, plan, draw) };
                let textures = job.textures.iter().map(|own| (own.desc.format, own.srgb, own.filter, own.wrap));
                if seen.insert((job.key.clone(), Vec::from_iter(textures))) {
                    jobs.push(job);
                }
            });
        }
        jobs
    }

    fn draws(self, graph: &Graph, config: &HostConfig, mut add: impl FnMut(&Plan, &Draw, bool)) {
        if self == Self::OnDemand {
            return;
        }
        // Every draw that such a plan may hold, whatever is on.
        let (open, mode) = (flow::open_switches(graph), if self == Self::Plain { Mode::Plain } else { Mode::Ready });
        let (plan, descs) = (Plan::new(graph, config, &open, mode), config.descs(graph));
        plan.draws().for_each(|draw| add(&plan, draw, false));
        if self == Self::Plain {
            return;
        }
        possible_copies(&Flow::new(graph, config, &descs, &open, mode)).iter().for_each(|draw| add(&plan, draw, false));
        // A host tells only with its first frame that it draws in place.
        let in_place =
            HostConfig { in_place: config.in_place.or(Some(LayerId::MAIN)), blends_hold: true, ..config.clone() };
        let may_blend = graph.nodes.iter().any(|node| node.shader().is_some_and(|shader| shader.blends_when.is_some()));
        let mut stages = 0;
        for gates in flow::gates_to_precompile(graph) {
            let switches = flow::switches(graph, &gates, &BTreeSet::new());
            let plan = Plan::new(graph, config, &switches, Mode::Specialised);
            plan.draws().for_each(|draw| add(&plan, draw, true));
            if let Some(plan) = may_blend.then(|| Plan::new(graph, &in_place, &switches, Mode::Specialised)) {
                plan.draws().filter(|draw| draw.key.mixes).for_each(|draw| add(&plan, draw, true));
            }
            stages += plan.draws().map(|draw| draw.nodes.len()).sum::<usize>();
            if stages > PRECOMPILED_STAGES {
                break;
            }
        }
    }
}
