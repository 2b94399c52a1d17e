//! Decides where and when programs are compiled, so that a frame does not have to.

use super::{
    Gpu, Stage,
    compile::{Order, Program},
    intake::{Delivery, Intake},
};
use crate::{
    control::{Controller, Log},
    error::Result,
    graph::Graph,
    pipeline::Pipeline,
    plan::{self, Mode, Plan, Recipe, Setting},
};
use log::Level;
use parking_lot::Mutex;
use std::{
    collections::{BTreeSet, HashMap, HashSet, VecDeque},
    sync::{
        Arc, Weak,
        atomic::{AtomicU64, Ordering},
    },
    thread::{self, JoinHandle},
};

/// Programs that stay though no plan holds them, since what was on once tends to be on again.
const SPARE_PROGRAMS: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Compiling {
    /// Branching programs beforehand, and specialised ones in the background.
    Ahead,
    /// Specialised programs when a frame needs them: for frames that must be the same on every run.
    OnDemand,
    Plain,
}

pub struct Workshop {
    pub gpu: Arc<Gpu>,
    pub compiling: Compiling,
    /// OpenGL has one context, so there a compile on any thread holds up the frame.
    pub has_background: bool,
    pub shelf: Arc<Shelf>,
    pub intake: Arc<Intake>,
    /// With the programs that are there so far.
    pending: Mutex<Option<(Delivery, Vec<Arc<Program>>)>>,
    finished: Mutex<Option<Stage>>,
    background: Mutex<Option<JoinHandle<()>>>,
}

/// Keeps programs alive.
pub type Kept = Arc<Mutex<Vec<Arc<Program>>>>;

/// Every program that is alive, by recipe.
#[derive(Default)]
pub struct Shelf {
    programs: Mutex<HashMap<Recipe, Weak<Program>>>,
    spare: Mutex<VecDeque<Arc<Program>>>,
    pub compiled: AtomicU64,
    pub awaited: AtomicU64,
    log: Log,
}

impl Shelf {
    pub fn find(&self, recipe: &Recipe) -> Option<Arc<Program>> {
        self.programs.lock().get(recipe)?.upgrade()
    }

    fn find_or_compile(&self, gpu: &Gpu, order: &Order, warm_up: bool) -> Result<Arc<Program>> {
        if let Some(program) = self.find(&order.recipe) {
            return Ok(program);
        }
        let program = Arc::new(order.compile(gpu, warm_up)?);
        let mut programs = self.programs.lock();
        programs.retain(|_, program| program.strong_count() > 0);
        programs.insert(order.recipe.clone(), Arc::downgrade(&program));
        self.compiled.fetch_add(1, Ordering::Relaxed);
        Ok(program)
    }

    /// A program that the device refuses is left out: the frames go on with the one that they have.
    fn compile_all(&self, gpu: &Gpu, orders: &[Order]) -> Vec<Arc<Program>> {
        let compiled = orders.iter().map(|order| self.find_or_compile(gpu, order, true));
        compiled.filter_map(|program| program.inspect_err(|error| self.log.write(Level::Warn, error)).ok()).collect()
    }

    fn keep_spare(&self, program: Arc<Program>, room: usize) {
        let mut spare = self.spare.lock();
        spare.push_front(program);
        spare.truncate(room.max(SPARE_PROGRAMS));
    }
}

impl Workshop {
    pub fn new(gpu: Gpu, compiling: Compiling, expected: Setting, log: Log) -> Arc<Self> {
        Arc::new(Self {
            has_background: gpu.device.adapter_info().backend != wgpu::Backend::Gl,
            intake: Intake::new(compiling, gpu.limits.max_texture_dimension_2d, expected),
            gpu: Arc::new(gpu),
            compiling,
            shelf: Arc::new(Shelf { log, ..Shelf::default() }),
            pending: Mutex::default(),
            finished: Mutex::default(),
            background: Mutex::default(),
        })
    }

    pub fn build(&self, pipeline: &Pipeline) -> Result<Stage> {
        self.stage(pipeline, &self.intake.orders(pipeline, false)?, Vec::new())
    }

    fn stage(&self, pipeline: &Pipeline, orders: &[Order], mut programs: Vec<Arc<Program>>) -> Result<Stage> {
        for order in orders {
            programs.push(self.shelf.find_or_compile(&self.gpu, order, true)?);
        }
        let top_down = self.intake.expected.lock().top_down;
        Stage::new(&self.gpu, &pipeline.graph, top_down, programs)
    }

    /// Compiles `orders`, which with `programs` are all that the pipeline needs, and has the next frame draw it.
    pub fn switch_to(
        &self,
        pipeline: Pipeline,
        orders: &[Order],
        programs: Vec<Arc<Program>>,
        controller: &Controller,
    ) -> Result<()> {
        let stage = self.stage(&pipeline, orders, programs)?;
        controller.switch_to(pipeline, || self.finished.lock().replace(stage));
        Ok(())
    }

    /// Call with the desk locked.
    pub fn take_finished(&self) -> Option<Stage> {
        let stage = self.finished.lock().take()?;
        self.shelf.spare.lock().clear();
        Some(stage)
    }

    /// Compiles one program of a pending pipeline, or switches to it once all are there.
    pub fn work_a_little(&self, controller: &Controller) {
        let mut slot = self.pending.lock();
        let newer = self.intake.waiting.lock().take();
        let (overtaken, programs) = slot.take().unzip();
        let Some(mut delivery) = newer.or(overtaken) else { return };
        let mut programs = programs.unwrap_or_default();
        let result = loop {
            let Some(order) = delivery.orders.pop() else {
                break self.switch_to(delivery.pipeline, &[], programs, controller);
            };
            let is_new = self.shelf.find(&order.recipe).is_none();
            match self.shelf.find_or_compile(&self.gpu, &order, true) {
                Ok(program) if programs.iter().any(|kept| Arc::ptr_eq(kept, &program)) => {}
                Ok(program) => programs.push(program),
                Err(error) => break Err(error),
            }
            if is_new {
                return *slot = Some((delivery, programs));
            }
        };
        if let Err(crossbeam_channel::SendError(Err(error))) = delivery.done.send(controller.note_load(result)) {
            self.shelf.log.write(Level::Error, error);
        }
    }

    pub fn abandon_loads(&self) {
        let (waiting, pending) = (self.intake.waiting.lock().take(), self.pending.lock().take());
        for delivery in waiting.into_iter().chain(pending.map(|(delivery, _)| delivery)) {
            _ = delivery.done.send(Err("the device was lost during the load; load again".to_owned().into()));
        }
    }

    /// For a frame that cannot go on without it.
    pub fn compile_now(&self, order: &Order) -> Result<Arc<Program>> {
        self.shelf.awaited.fetch_add(1, Ordering::Relaxed);
        let program = self.shelf.find_or_compile(&self.gpu, order, false)?;
        self.shelf.keep_spare(program.clone(), 0);
        Ok(program)
    }

    pub fn is_idle(&self) -> bool {
        self.background.lock().as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Compiles in the background. Call only while it is idle.
    pub fn specialise(&self, orders: Vec<Order>) {
        self.in_background(move |gpu, shelf| {
            shelf.compile_all(gpu, &orders).into_iter().for_each(|program| shelf.keep_spare(program, orders.len()));
        });
    }

    /// Compiles, in the background, what may come on under a new setting. Call only while it is idle.
    pub fn look_ahead(&self, graph: &Arc<Graph>, setting: &Setting, keep: &Kept) {
        let (graph, setting, keep, compiling) = (graph.clone(), setting.clone(), keep.clone(), self.compiling);
        self.in_background(move |gpu, shelf| {
            let programs = shelf.compile_all(gpu, &orders(compiling, &graph, &setting));
            *keep.lock() = programs;
        });
    }

    fn in_background(&self, work: impl FnOnce(&Gpu, &Shelf) + Send + 'static) {
        let (gpu, shelf) = (self.gpu.clone(), self.shelf.clone());
        *self.background.lock() =
            thread::Builder::new().name("postfx compiler".into()).spawn(move || work(&gpu, &shelf)).ok();
    }

    pub fn settle(&self) {
        let thread = self.background.lock().take();
        _ = thread.map(JoinHandle::join);
    }
}

/// Every program that frames under `setting` need so as never to wait.
pub fn orders(compiling: Compiling, graph: &Graph, setting: &Setting) -> Vec<Order> {
    let mut seen = HashSet::new();
    let mut orders = Vec::new();
    let mut add = |draw: &plan::Draw| orders.extend(seen.insert(draw.recipe.clone()).then(|| Order::new(graph, draw)));
    match compiling {
        Compiling::OnDemand => {}
        Compiling::Plain => Plan::new(graph, setting, &plan::open_switches(graph), Mode::Plain).draws().for_each(add),
        Compiling::Ahead => {
            Plan::ready_draws(graph, setting).iter().for_each(&mut add);
            for gates in plan::foreseen_gates(graph) {
                let switches = plan::switches(graph, &gates, &BTreeSet::new());
                Plan::new(graph, setting, &switches, Mode::Specialised).draws().for_each(&mut add);
            }
        }
    }
    orders
}
