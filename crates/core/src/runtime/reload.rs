//! The reload state machine. A new pipeline is built on the side, and a broken one changes nothing.
//!
//! ```text
//!          load or reload                      last program              a frame
//! idle ------------------> compiling --------------------------> ready -------------> idle
//! ```
//!
//! A [`Route`] says who compiles. If that is not the caller, the load is *announced*: commands go to the new pipeline
//! while frames draw the old one. It is *committed* on entering `ready`, and every frame after that draws it. An error
//! leads back to `idle`, and a newer load replaces one that is compiling.

use super::{
    Controller,
    load::{Receiver, renderer_is_gone},
};
use crate::{
    camera::Camera,
    control::{Snapshot, Timing},
    error::{Error, ErrorKind, Result},
    flow::HostConfig,
    graph::{Graph, LayerId, Stage},
    pipeline::Pipeline,
    plan::{CompileJob, Compiling, budget},
};
use crossbeam_channel::Sender;
use parking_lot::Mutex;
use std::{
    sync::{
        Arc, Weak,
        atomic::{AtomicBool, Ordering},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

/// What a graphics back end does for a load.
pub trait Executor: Send + Sync + 'static {
    type Program: Send;
    /// A pipeline that is ready to draw.
    type Loaded: Send;

    /// OpenGL does not: its one context can be used only while the host draws.
    fn compiles_on_any_thread(&self) -> bool;
    fn longest_side(&self) -> u32;
    /// Any thread may call it.
    fn is_compiled(&self, job: &CompileJob) -> bool;
    /// Does the part of a compile that needs no device. Any thread may call it.
    fn translate(&self, job: &mut CompileJob) -> Result<()>;
    fn compile(&self, job: &CompileJob) -> Result<Self::Program>;
    fn load(
        &self,
        graph: &Arc<Graph>,
        stages: Vec<Stage>,
        top_down: bool,
        programs: Vec<Self::Program>,
    ) -> Result<Self::Loaded>;
}

/// How a renderer wants its pipelines built.
#[derive(Clone)]
pub struct Settings {
    pub compiling: Compiling,
    /// The names of the stages that the host draws by themselves.
    pub stages: Vec<String>,
    /// No caller compiles, not even the first pipeline.
    pub in_background: bool,
}

type CompileHere = Box<dyn Fn(Request, &Controller) -> Result<()> + Send>;

/// Who compiles.
enum Route {
    /// The thread that loads.
    Caller(CompileHere),
    /// Each frame, one program.
    Frames,
    /// A thread of our own. It leaves to frames what only they can do.
    Worker(Sender<Pipeline>),
    Stopped,
}

struct Request {
    pipeline: Pipeline,
    stages: Vec<Stage>,
    jobs: Vec<CompileJob>,
    /// Whoever waits for it. With nobody waiting, it was announced.
    done: Option<Sender<Result<()>>>,
    is_fallback: bool,
}

/// The part of a renderer that any thread may touch, and may be the last to drop. It holds nothing of the GPU's.
struct Inbox {
    settings: Settings,
    longest_side: u32,
    /// The last frame's, without what only one graph has.
    expected: Mutex<HostConfig>,
    /// Held while a caller compiles.
    route: Mutex<Route>,
    /// For the next frame.
    queued: Mutex<Option<Request>>,
}

impl Inbox {
    fn request(&self, pipeline: Pipeline) -> Request {
        self.request_with(&pipeline.graph.clone(), pipeline)
    }

    fn request_with(&self, graph: &Arc<Graph>, pipeline: Pipeline) -> Request {
        let (stages, config) = (Stage::split(graph, &self.settings.stages), self.expected.lock().clone());
        let jobs = self.settings.compiling.jobs(stages.iter().map(|stage| &*stage.graph), &config);
        Request { pipeline, stages, jobs, done: None, is_fallback: false }
    }

    /// What to try after the device has refused a program, which may be one that only a `set` would need.
    fn fallback(&self, failed: &Request, error: Error, controller: &Controller) -> Result<Request> {
        let graph = failed.pipeline.graph.with_off_passes_fixed().filter(|_| !failed.is_fallback);
        let graph = Arc::new(graph.ok_or_else(|| error.clone())?);
        let warning =
            format!("{error}\ntrying without the passes that the file switches off, which `set` then cannot switch on");
        controller.0.log.write(log::Level::Warn, warning);
        Ok(Request {
            done: failed.done.clone(),
            is_fallback: true,
            ..self.request_with(&graph, failed.pipeline.clone())
        })
    }
}

impl Receiver for Inbox {
    fn submit(self: Arc<Self>, pipeline: Pipeline, controller: &Controller) -> Result<()> {
        let (has_drawn, timing) = {
            let state = controller.0.state.lock();
            (state.has_stepped(), state.clock.timing)
        };
        if has_drawn {
            let config = self.expected.lock().clone();
            budget::check_all_on(self.longest_side, &pipeline.graph, &config)?;
        }
        let (done, outcome) = crossbeam_channel::bounded(1);
        match &*self.route.lock() {
            Route::Caller(compile) => {
                return compile(Request { done: Some(done), ..self.request(pipeline) }, controller);
            }
            Route::Frames => {
                // A host may be calling from the thread that draws, and would wait for itself.
                let done = Some(done).filter(|_| timing != Timing::Host);
                let request = Request { done, ..self.request(pipeline) };
                if request.done.is_none() {
                    controller.announce(&request.pipeline);
                }
                *self.queued.lock() = Some(request);
            }
            Route::Worker(worker) => {
                controller.announce(&pipeline);
                _ = worker.send(pipeline);
                return Ok(());
            }
            Route::Stopped => return Err(renderer_is_gone()),
        }
        drop(self);
        outcome.recv().unwrap_or(Ok(()))
    }
}

/// The renderer's side.
pub struct Reloader<E: Executor> {
    pub executor: E,
    inbox: Arc<Inbox>,
    /// What frames are compiling, with the programs that are there so far.
    compiling: Mutex<Option<(Request, Vec<E::Program>)>>,
    ready: Mutex<Option<E::Loaded>>,
    worker: Mutex<Option<JoinHandle<()>>>,
    is_stopped: AtomicBool,
}

impl<E: Executor> Reloader<E> {
    /// Builds the controller's pipeline on `executor`, which takes its loads from then on, and returns what the first
    /// frame draws. After an error nothing has changed, except that a load which was waiting for the frames of
    /// `previous` has failed.
    pub fn attach(
        controller: &Controller,
        previous: Option<&Self>,
        executor: E,
        settings: Settings,
        expected: HostConfig,
    ) -> Result<(Arc<Self>, E::Loaded)> {
        // A load holds the lock while it waits for a frame, and may start to wait at any moment.
        let timing = controller.0.state.lock().clock.timing;
        let mut loader = loop {
            let loader = controller.0.loader.try_lock_for(Duration::from_millis(10));
            if let Some((request, _)) = previous.filter(|_| timing != Timing::Host).and_then(Self::take_request) {
                let error = ErrorKind::Device.error("the device was lost during the load; load again");
                answer(&request, Err(error), controller);
            }
            if let Some(loader) = loader {
                break loader;
            }
        };
        let (longest_side, in_background) = (executor.longest_side(), settings.in_background);
        let (expected, route, queued) = (Mutex::new(expected), Mutex::new(Route::Frames), Mutex::default());
        let inbox = Arc::new(Inbox { settings, longest_side, expected, route, queued });
        let (compiling, ready, worker, is_stopped) = Default::default();
        let own = Arc::new(Self { executor, inbox, compiling, ready, worker, is_stopped });
        let loaded = if in_background {
            previous.inspect(|previous| previous.stop());
            own.start_worker(controller)?
        } else {
            let request = own.inbox.request(controller.pipeline());
            let loaded = own.build(&request, Vec::new(), controller)?;
            controller.commit(&request.pipeline, true, || ());
            controller.0.state.lock().drawn.channels.mark_gpu_stale();
            // A script runs on the thread that draws.
            if own.executor.compiles_on_any_thread() || timing == Timing::Script {
                let weak = Arc::downgrade(&own);
                let compile = move |request, controller: &Controller| {
                    weak.upgrade().ok_or_else(renderer_is_gone)?.finish(&request, Vec::new(), controller)
                };
                *own.inbox.route.lock() = Route::Caller(Box::new(compile));
            }
            loaded
        };
        loader.renderer = Some(Arc::downgrade(&own.inbox) as Weak<dyn Receiver>);
        Ok((own, loaded))
    }

    /// Returns what frames draw until the worker has the first pipeline ready.
    fn start_worker(self: &Arc<Self>, controller: &Controller) -> Result<E::Loaded> {
        let (sender, pipelines) = crossbeam_channel::unbounded();
        let mut empty = controller.pipeline();
        if !controller.0.early.is_open() {
            _ = sender.send(empty);
            empty = controller.stand_in()?;
        }
        let stages = Stage::split(&empty.graph, &self.inbox.settings.stages);
        let loaded = self.executor.load(&empty.graph, stages, self.expected().top_down, Vec::new())?;
        let (own, controller) = (self.clone(), controller.clone());
        let work = move || {
            for pipeline in &pipelines {
                own.work_on(pipeline, &|| !pipelines.is_empty(), &controller);
            }
        };
        let worker = thread::Builder::new().name("postfx loader".into()).spawn(work);
        *self.worker.lock() = Some(worker.map_err(|error| format!("cannot start a thread: {error}"))?);
        *self.inbox.route.lock() = Route::Worker(sender);
        Ok(loaded)
    }

    fn work_on(&self, pipeline: Pipeline, is_overtaken: &dyn Fn() -> bool, controller: &Controller) {
        let is_unwanted = || is_overtaken() || self.is_stopped.load(Ordering::Relaxed);
        if is_unwanted() {
            return;
        }
        let (mut request, mut programs) = (self.inbox.request(pipeline), Vec::new());
        let compiles_here = self.executor.compiles_on_any_thread();
        let prepared = request.jobs.iter_mut().take_while(|_| !is_unwanted()).try_for_each(|job| match compiles_here {
            true => self.executor.compile(job).map(|program| programs.push(program)),
            false if job.is_optional || self.executor.is_compiled(job) => Ok(()),
            false => self.executor.translate(job),
        });
        let prepared =
            prepared.or_else(|error| self.inbox.fallback(&request, error, controller).map(|next| request = next));
        match prepared {
            _ if is_unwanted() => {}
            Ok(()) if !compiles_here => *self.inbox.queued.lock() = Some(request),
            _ => {
                let finished = prepared.and_then(|()| self.finish(&request, programs, controller));
                // What was cut short stays announced, for the next renderer.
                (!self.is_stopped.load(Ordering::Relaxed)).then(|| answer(&request, finished, controller));
            }
        }
    }

    /// Takes no more loads, and waits until no other thread uses the executor for one.
    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
        *self.inbox.route.lock() = Route::Stopped;
        let worker = self.worker.lock().take();
        _ = worker.map(JoinHandle::join);
    }

    pub fn settings(&self) -> &Settings {
        &self.inbox.settings
    }

    /// What loads are compiled for and checked against.
    pub fn expected(&self) -> HostConfig {
        self.inbox.expected.lock().clone()
    }

    pub fn expect(&self, config: &HostConfig) {
        let layers = config.layers.iter().filter(|(layer, _)| *layer == LayerId::DEPTH).copied().collect();
        let in_place = config.in_place.filter(|&layer| layer == LayerId::MAIN);
        let mut expected = self.inbox.expected.lock();
        let set_params = expected.set_params.clone();
        *expected = HostConfig { layers, in_place, with_pixels: Vec::new(), set_params, shown: None, ..*config };
    }

    /// Whether [`compile_next`](Self::compile_next) has anything to do.
    pub fn needs_frames(&self) -> bool {
        self.inbox.queued.lock().is_some() || self.compiling.lock().is_some()
    }

    /// A frame's share of a load: one program, or else its end.
    pub fn compile_next(&self, controller: &Controller) {
        let Some((mut request, mut programs)) = self.take_request() else { return };
        // The executor makes the others later, if it can with no hitch.
        request.jobs.retain(|job| !job.is_optional || self.executor.is_compiled(job));
        let missing = request.jobs.iter().position(|job| !self.executor.is_compiled(job));
        let result = match missing.map(|index| self.executor.compile(&request.jobs.swap_remove(index))) {
            Some(Ok(program)) => {
                programs.push(program);
                return *self.compiling.lock() = Some((request, programs));
            }
            Some(Err(error)) => match self.inbox.fallback(&request, error, controller) {
                Ok(next) => return *self.compiling.lock() = Some((next, programs)),
                Err(error) => Err(error),
            },
            None => self.finish(&request, programs, controller),
        };
        answer(&request, result, controller);
    }

    /// Until no load is under way, doing here what frames would.
    pub fn wait(&self, controller: &Controller) -> Result<()> {
        while !controller.is_ready()? {
            if self.needs_frames() { self.compile_next(controller) } else { thread::sleep(Duration::from_millis(1)) }
        }
        Ok(())
    }

    /// Takes the snapshot for a frame, and returns the pipeline to draw from this frame on if that is a new one.
    pub fn begin_frame(
        &self,
        controller: &Controller,
        time: f64,
        lens: (&Camera, f32),
        counts: bool,
        snapshot: &mut Snapshot,
    ) -> Option<E::Loaded> {
        let (mut world, mut control) = (controller.0.world.lock(), controller.0.state.lock());
        control.step(&mut **world, time, lens, counts, snapshot);
        self.ready.lock().take()
    }

    /// The newest, with the programs of any that it overtook, since it may need them too.
    fn take_request(&self) -> Option<(Request, Vec<E::Program>)> {
        let (newer, (older, programs)) = (self.inbox.queued.lock().take(), self.compiling.lock().take().unzip());
        Some((newer.or(older)?, programs.unwrap_or_default()))
    }

    fn finish(&self, request: &Request, programs: Vec<E::Program>, controller: &Controller) -> Result<()> {
        let loaded = self.build(request, programs, controller)?;
        controller.commit(&request.pipeline, request.done.is_none(), || self.ready.lock().replace(loaded));
        Ok(())
    }

    fn build(&self, request: &Request, mut programs: Vec<E::Program>, controller: &Controller) -> Result<E::Loaded> {
        for job in &request.jobs {
            if self.is_stopped.load(Ordering::Relaxed) {
                return Err(renderer_is_gone());
            }
            match self.executor.compile(job) {
                Ok(program) => programs.push(program),
                Err(error) => {
                    return self.build(&self.inbox.fallback(request, error, controller)?, programs, controller);
                }
            }
        }
        self.executor.load(&request.pipeline.graph, request.stages.clone(), self.expected().top_down, programs)
    }
}

/// Tells whoever waits for a load how it ended. With nobody waiting, an error goes to the log.
fn answer(request: &Request, result: Result<()>, controller: &Controller) {
    if let Err(error) = &result {
        request.done.is_none().then(|| controller.0.log.write(log::Level::Error, error));
        controller.abandon(&request.pipeline, error);
    }
    _ = request.done.as_ref().map(|done| done.send(result));
}
