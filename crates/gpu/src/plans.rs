//! Picks each frame's plan: the specialised one if its programs are there, or else the ready one.

use crate::{
    compiler::{Compiler, KeptPrograms},
    program::Program,
};
use indexmap::IndexMap;
use postfx_core::{
    control::Snapshot,
    error::Result,
    flow::{self, HostConfig, Mode, Switch},
    graph::{Graph, PerGate, PerNode},
    plan::{self, CompileJob, Compiling, Plan, Slot, Step, budget},
};
use std::{collections::BTreeSet, sync::Arc};

/// What is on must stay the same for this many frames to be worth programs of its own.
const STEADY_FRAMES: u32 = 8;
/// Each further attempt waits this many times as long. On OpenGL one can fail because the machine was busy.
const RETRY_FACTOR: u32 = 32;
const PLANS_KEPT: usize = 32;

pub struct CompiledPlan {
    /// Shared, so that what it has drawn can say whose it is.
    pub plan: Arc<Plan>,
    /// One for each draw.
    pub programs: Vec<Arc<Program>>,
    /// The specialised plan, while this one is drawn in its place.
    specialised: Option<Plan>,
    is_requested: bool,
    frames_to_wait: u32,
}

impl CompiledPlan {
    pub fn reads_frame(&self) -> bool {
        self.programs.iter().any(|program| program.reads_frame)
    }

    pub fn reads_data(&self) -> bool {
        let samples_it = self.plan.draws().flat_map(|draw| &draw.textures).any(|binding| binding.slot == Slot::Data);
        samples_it || self.programs.iter().any(|program| program.reads_data)
    }
}

/// The plans of one graph under one host configuration.
pub struct Plans {
    pub graph: Arc<Graph>,
    pub config: HostConfig,
    gates: PerGate<Option<bool>>,
    muted: Arc<BTreeSet<String>>,
    blends_hold: bool,
    /// By the switches and `blends_hold`. The one in use is last.
    kept: IndexMap<(PerNode<Switch>, bool), Result<CompiledPlan>>,
    steady_frames: u32,
    /// Whether the programs for all else that may come on under this configuration have been requested.
    has_looked_ahead: bool,
}

impl Plans {
    pub fn new(graph: &Arc<Graph>, config: HostConfig) -> Self {
        let (gates, muted, blends_hold, kept, steady_frames, has_looked_ahead) = Default::default();
        Self { graph: graph.clone(), config, gates, muted, blends_hold, kept, steady_frames, has_looked_ahead }
    }

    fn answers<'a>(&'a self, snapshot: &'a Snapshot) -> impl Iterator<Item = Option<bool>> {
        flow::gate_answers(&self.graph, |live_value| snapshot.live_value(live_value))
    }

    fn blends_hold(&self, snapshot: &Snapshot) -> bool {
        self.config.in_place.is_some() && flow::blends_hold(&self.graph, |live_value| snapshot.live_value(live_value))
    }

    /// Whether the same passes are on as in the last frame.
    fn is_unchanged(&self, snapshot: &Snapshot) -> bool {
        let is_same = self.answers(snapshot).eq(self.gates.iter().copied()) && self.muted == snapshot.overrides.muted;
        is_same && self.blends_hold(snapshot) == self.blends_hold && !self.kept.is_empty()
    }

    /// Whether `choose` would give the same plan again, which draws nothing, and start no compile.
    pub fn stays_idle(&self, compiler: &Compiler, snapshot: &Snapshot) -> bool {
        let does_nothing = |step: &Step| matches!(step, Step::Channels { .. } | Step::Forget(_));
        matches!(self.kept.last(), Some((_, Ok(compiled))) if compiled.plan.steps.iter().all(does_nothing))
            && (self.has_looked_ahead || !compiler.improves())
            && self.is_unchanged(snapshot)
    }

    pub fn can_improve(&self, compiler: &Compiler) -> bool {
        let is_untried =
            |compiled: &CompiledPlan| compiled.specialised.is_some() && compiled.frames_to_wait == STEADY_FRAMES;
        let has_better = matches!(self.kept.last(), Some((_, Ok(compiled))) if is_untried(compiled));
        compiler.improves() && (has_better || !self.has_looked_ahead)
    }

    pub fn choose(&mut self, compiler: &Compiler, snapshot: &Snapshot, ahead: &KeptPrograms) -> Result<&CompiledPlan> {
        if self.is_unchanged(snapshot) {
            self.steady_frames = self.steady_frames.saturating_add(1);
        } else {
            (self.gates, self.muted, self.steady_frames) =
                (self.answers(snapshot).collect(), snapshot.overrides.muted.clone(), 0);
            self.blends_hold = self.blends_hold(snapshot);
            let key = (flow::switches(&self.graph, &self.gates, &self.muted), self.blends_hold);
            let compiled = self.kept.shift_remove(&key).unwrap_or_else(|| self.prepare(compiler, &key.0));
            self.kept.drain(..self.kept.len().saturating_sub(PLANS_KEPT - 1));
            self.kept.insert(key, compiled);
        }
        if compiler.improves() && compiler.is_idle() {
            self.improve(compiler, ahead);
        }
        self.kept[self.kept.len() - 1].as_ref().map_err(Clone::clone)
    }

    /// The plan that was last chosen.
    pub fn explanation(&self) -> Option<plan::explain::Explanation<'_>> {
        let ((switches, _), compiled) = self.kept.last()?;
        let plan = &compiled.as_ref().ok()?.plan;
        Some(plan::explain::Explanation { graph: &self.graph, plan, switches, muted: &self.muted })
    }

    fn prepare(&self, compiler: &Compiler, switches: &PerNode<Switch>) -> Result<CompiledPlan> {
        budget::check_sides(compiler.gpu.limits.max_texture_dimension_2d, &self.graph, &self.config)?;
        let config = HostConfig { blends_hold: self.blends_hold, ..self.config.clone() };
        let new = |mode| Plan::new(&self.graph, &config, switches, mode);
        let (plan, specialised) = match compiler.compiling {
            Compiling::Plain => (new(Mode::Plain), None),
            Compiling::OnDemand => (new(Mode::Specialised), None),
            Compiling::Ahead => match new(Mode::Specialised) {
                best if cached_programs(compiler, &best).is_some() => (best, None),
                best => (new(Mode::Ready), Some(best)),
            },
        };
        budget::check_memory(&self.graph, &self.config, &plan)?;
        let program = |draw: &plan::Draw| {
            let compile = || compiler.compile_now(&CompileJob::new(&self.graph, &config, &plan, draw));
            compiler.cache.find(&draw.key).map_or_else(compile, Ok)
        };
        Ok(CompiledPlan {
            programs: plan.draws().map(program).collect::<Result<_>>()?,
            plan: plan.into(),
            specialised,
            is_requested: false,
            frames_to_wait: STEADY_FRAMES,
        })
    }

    fn improve(&mut self, compiler: &Compiler, ahead: &KeptPrograms) {
        let Some((_, Ok(compiled))) = self.kept.last_mut() else { return };
        let is_steady = self.steady_frames >= compiled.frames_to_wait;
        if let Some(specialised) = compiled.specialised.take_if(|_| compiled.is_requested) {
            match cached_programs(compiler, &specialised) {
                Some(programs) => (compiled.plan, compiled.programs) = (specialised.into(), programs),
                None => {
                    (compiled.specialised, compiled.is_requested) = (Some(specialised), false);
                    compiled.frames_to_wait = compiled.frames_to_wait.saturating_mul(RETRY_FACTOR);
                }
            }
        } else if !self.has_looked_ahead {
            self.has_looked_ahead = true;
            compiler.look_ahead(&self.graph, &self.config, ahead);
        } else if let Some(specialised) = compiled.specialised.as_ref().filter(|_| is_steady) {
            compiled.is_requested = true;
            let job = |draw| CompileJob::new(&self.graph, &self.config, specialised, draw);
            compiler.specialise(specialised.draws().map(job).collect());
        }
    }
}

fn cached_programs(compiler: &Compiler, plan: &Plan) -> Option<Vec<Arc<Program>>> {
    plan.draws().map(|draw| compiler.cache.find(&draw.key)).collect()
}
