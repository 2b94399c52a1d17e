//! Decides where and when programs are compiled, so that a frame does not have to.

use crate::{
    device::Gpu,
    driver_cache,
    program::{self, Program},
    program_cache::ProgramCache,
};
use log::Level;
use parking_lot::Mutex;
use postfx_core::{
    error::Result,
    flow::HostConfig,
    graph::Graph,
    plan::{CompileJob, Compiling},
    runtime::Log,
};
use std::{
    collections::VecDeque,
    ops::Deref,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

/// The longest compile that an OpenGL frame takes on for a program that it could do without.
const QUICK_COMPILE: Duration = Duration::from_millis(10);
/// The first fills the driver's cache, which may take a moment to show it.
const TRIAL_COMPILES: usize = 4;
/// After so many slow programs in a row, in trials or in frames, the driver is taken to keep no cache.
const MOST_SLOW_COMPILES: usize = 3;

pub struct Compiler {
    shared: Arc<Shared>,
    pub compiling: Compiling,
    channel_program: OnceLock<Result<Program>>,
    background: Mutex<Option<JoinHandle<()>>>,
}

/// What the background thread uses too.
pub struct Shared {
    pub gpu: Gpu,
    pub cache: ProgramCache,
    /// OpenGL has one context, so there a compile on any thread holds up the frame.
    pub compiles_on_any_thread: bool,
    /// What the background thread has left to frames.
    queued: Mutex<VecDeque<CompileJob>>,
    /// The frames' own compiles, in a row. A trial cannot see a cache that only our own context has.
    slow_compiles: AtomicUsize,
    is_stopped: AtomicBool,
    log: Log,
}

impl Deref for Compiler {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.shared
    }
}

/// Keeps programs alive.
pub type KeptPrograms = Arc<Mutex<Vec<Arc<Program>>>>;

impl Shared {
    /// A program that the device refuses is left out: the frames go on with the one that they have.
    fn compile_or_warn(&self, job: &CompileJob) -> Option<Arc<Program>> {
        self.cache.compile_and_warm_up(&self.gpu, job).inspect_err(|error| self.log.write(Level::Warn, error)).ok()
    }

    /// Gives the programs, unless only frames can compile them.
    fn compile_all(&self, jobs: Vec<CompileJob>) -> Option<Vec<Arc<Program>>> {
        let jobs = jobs.into_iter().take_while(|_| !self.is_stopped.load(Ordering::Relaxed));
        if self.compiles_on_any_thread {
            return Some(jobs.filter_map(|job| self.compile_or_warn(&job)).collect());
        }
        let mut slow_trials = 0;
        for mut job in jobs {
            let is_for_frames = match self.cache.is_warm(&job) {
                Some(true) => false,
                // It is in use, and would stall its first frame anyway.
                Some(false) => self.prepare(&mut job).is_ok(),
                None if slow_trials.max(self.slow_compiles.load(Ordering::Relaxed)) >= MOST_SLOW_COMPILES => false,
                None => {
                    let is_quick = self.prepare(&mut job).is_ok_and(|first| self.gets_quick(&job, first));
                    slow_trials = if is_quick { 0 } else { slow_trials + 1 };
                    is_quick
                }
            };
            self.queued.lock().extend(is_for_frames.then_some(job));
        }
        None
    }

    /// Does all of an OpenGL compile that needs no frame, and gives how long the driver took if it could be asked.
    pub fn prepare(&self, job: &mut CompileJob) -> Result<Option<Duration>> {
        job.modules = Some(program::translate(job, self.gpu.traits)?);
        Ok(driver_cache::compile(&self.gpu, job, &self.cache.bindings(job)))
    }

    fn gets_quick(&self, job: &CompileJob, first: Option<Duration>) -> bool {
        let again = std::iter::from_fn(|| driver_cache::compile(&self.gpu, job, &self.cache.bindings(job)));
        let times = first.into_iter().chain(again).take(TRIAL_COMPILES);
        times.take_while(|_| !self.is_stopped.load(Ordering::Relaxed)).any(|time| time <= QUICK_COMPILE)
    }
}

impl Compiler {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, compiling: Compiling, log: Log) -> Self {
        let compiles_on_any_thread = device.adapter_info().backend != wgpu::Backend::Gl;
        let (cache, queued, slow_compiles, is_stopped, channel_program, background) = Default::default();
        let shared = Shared {
            gpu: Gpu::new(device, queue),
            cache,
            compiles_on_any_thread,
            queued,
            slow_compiles,
            is_stopped,
            log,
        };
        Self { shared: Arc::new(shared), compiling, channel_program, background }
    }

    /// Most pipelines never need it, since their shaders get the channels as uniforms.
    pub fn channel_program(&self) -> Result<&Program> {
        self.channel_program.get_or_init(|| Program::for_channels(&self.gpu.device)).as_ref().map_err(Clone::clone)
    }

    /// For a frame that cannot go on without it.
    pub fn compile_now(&self, job: &CompileJob) -> Result<Arc<Program>> {
        self.cache.awaited.fetch_add(1, Ordering::Relaxed);
        let program = self.cache.find_or_compile(&self.gpu, job)?;
        self.cache.keep_spare(program.clone(), 0);
        Ok(program)
    }

    /// Whether it compiles faster programs while frames go on.
    pub fn improves(&self) -> bool {
        self.compiling == Compiling::Ahead
    }

    pub fn is_idle(&self) -> bool {
        self.background.lock().as_ref().is_none_or(JoinHandle::is_finished) && !self.needs_frames()
    }

    /// Whether [`compile_next`](Self::compile_next) has anything to do.
    pub fn needs_frames(&self) -> bool {
        !self.queued.lock().is_empty()
    }

    /// A frame's share of what is compiled in the background: one program at most.
    pub fn compile_next(&self) {
        let (Some(job), start) = (self.queued.lock().pop_front(), Instant::now()) else { return };
        let (is_new, slow_before) = (self.cache.is_warm(&job).is_none(), self.slow_compiles.load(Ordering::Relaxed));
        if is_new && slow_before >= MOST_SLOW_COMPILES {
            return;
        }
        self.compile_or_warn(&job).into_iter().for_each(|program| self.cache.keep_spare(program, 0));
        if is_new {
            let is_slow = start.elapsed() > 3 * QUICK_COMPILE;
            self.slow_compiles.store(if is_slow { slow_before + 1 } else { 0 }, Ordering::Relaxed);
        }
    }

    /// Compiles in the background. Call only while it is idle.
    pub fn specialise(&self, jobs: Vec<CompileJob>) {
        self.in_background(move |shared| {
            let room = jobs.len();
            shared.compile_all(jobs).into_iter().flatten().for_each(|new| shared.cache.keep_spare(new, room));
        });
    }

    /// Compiles, in the background, what may come on under a new host configuration. Call only while it is idle.
    pub fn look_ahead(&self, graph: &Arc<Graph>, config: &HostConfig, keep: &KeptPrograms) {
        let (graph, config, keep, compiling) = (graph.clone(), config.clone(), keep.clone(), self.compiling);
        self.in_background(move |shared| {
            if let Some(programs) = shared.compile_all(compiling.jobs([&*graph], &config)) {
                *keep.lock() = programs;
            }
        });
    }

    fn in_background(&self, work: impl FnOnce(&Shared) + Send + 'static) {
        let shared = self.shared.clone();
        *self.background.lock() =
            thread::Builder::new().name("postfx compiler".into()).spawn(move || work(&shared)).ok();
    }

    pub fn wait_for_compiles(&self) {
        let thread = self.background.lock().take();
        _ = thread.map(JoinHandle::join);
    }

    /// Waits only for the program that is being compiled.
    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
        self.wait_for_compiles();
    }
}
