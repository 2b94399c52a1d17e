//! The controller's side of a load: reading the files, and which pipeline commands and frames have meanwhile.

use super::{Controller, import_notice};
use crate::{
    control::Timing,
    error::{Error, ErrorKind, Result},
    pipeline::{Files, Pipeline, PipelineSource},
};
use std::sync::{Arc, Weak};

/// A renderer, as a load sees it.
pub(super) trait Receiver: Send + Sync {
    /// Ends in [`Controller::commit`] or in an error: at once, or later if it calls [`Controller::announce`].
    fn submit(self: Arc<Self>, pipeline: Pipeline, controller: &Controller) -> Result<()>;
}

pub(super) struct Loader {
    /// Where `reload` reads.
    source: PipelineSource,
    /// `None` while there has been no renderer.
    pub renderer: Option<Weak<dyn Receiver>>,
    /// Why the renderer could not be made, if that was tried in the background.
    renderer_error: Option<Error>,
}

impl Loader {
    pub fn new(pipeline: &Pipeline) -> Self {
        Self { source: pipeline.source.clone(), renderer: None, renderer_error: None }
    }
}

pub(super) struct Pipelines {
    pub newest: Pipeline,
    /// What frames draw while the newest is being compiled.
    pub outgoing: Option<Pipeline>,
    stand_in: StandIn,
}

impl Pipelines {
    pub fn new(newest: Pipeline) -> Self {
        Self { newest, outgoing: None, stand_in: StandIn::No }
    }
}

/// Whether frames draw an empty pipeline for want of a real one.
#[derive(Clone, Copy, PartialEq)]
enum StandIn {
    No,
    Waiting,
    /// The device has refused the newest. That stays announced, or its channels would be lost.
    Refused,
}

/// The files of the last load, and who wants to know them.
pub(super) struct FileReports {
    files: Arc<Files>,
    listener: Option<Box<dyn Fn(Arc<Files>) + Send>>,
}

impl FileReports {
    pub fn new(pipeline: &Pipeline) -> Self {
        Self { files: pipeline.files.clone(), listener: None }
    }

    fn report(&mut self, files: Arc<Files>) {
        self.listener.iter().for_each(|listener| listener(files.clone()));
        self.files = files;
    }
}

pub(super) fn renderer_is_gone() -> Error {
    ErrorKind::Argument.error("the renderer is gone")
}

/// What is drawn until `source` is ready: nothing.
fn stand_in_for(source: PipelineSource) -> Result<Pipeline> {
    Ok(Pipeline { source, ..Pipeline::from_json(r#"{ "passes": [] }"#)? })
}

impl Controller {
    /// Replaces the pipeline. Channels keep their motion, by name, and the new ones exist once this returns. After an
    /// error the old pipeline runs on.
    ///
    /// The shaders are compiled by the calling thread, which should therefore not be the one that draws. On OpenGL,
    /// and for a renderer that works in the background, the switch comes some frames after the call.
    pub fn load(&self, pipeline: impl Into<Pipeline>) -> Result<(), Error> {
        self.0.early.wait();
        let (pipeline, mut loader) = (pipeline.into(), self.0.loader.lock());
        self.submit(pipeline.clone(), &loader)?;
        loader.source = pipeline.source;
        self.0.files.lock().report(pipeline.files);
        Ok(())
    }

    /// Reads the pipeline's files again, and goes on as [`load`](Self::load) does.
    pub fn reload(&self) -> Result<(), Error> {
        self.0.early.wait();
        self.read_and_submit(&self.0.loader.lock())
    }

    /// Whether the next frame draws the pipeline that was last loaded. Once a compile or a reload has failed,
    /// this is that error until a load succeeds.
    pub fn is_ready(&self) -> Result<bool, Error> {
        if self.is_loading() { Ok(false) } else { self.0.load_error.lock().clone().map_or(Ok(true), Err) }
    }
}

#[doc(hidden)]
impl Controller {
    /// One that draws nothing, and keeps its commands, until [`start`](Self::start) has read `source`.
    pub fn unread(source: PipelineSource) -> Result<Self> {
        let controller = Self::new(stand_in_for(source)?, Timing::Host);
        controller.0.early.begin();
        controller.0.pipeline.write().stand_in = StandIn::Waiting;
        controller.0.state.lock().unclaimed = Some(Default::default());
        Ok(controller)
    }

    /// `prepared` is how the making of its renderer went. Errors go to the log.
    pub fn start(&self, prepared: Result<()>) {
        // With the lock held throughout, a renderer finds the pipeline either unread or with its commands run.
        let mut loader = self.0.loader.lock();
        loader.renderer_error = prepared.clone().err();
        let prepared = prepared.inspect_err(|error| self.set_load_error(Some(error)));
        let (started, refusals) = (prepared.and_then(|()| self.read_and_submit(&loader)), self.0.early.end(self));
        match started {
            Ok(()) => refusals.iter().for_each(|cause| self.0.log.write(log::Level::Error, cause)),
            Err(error) => self.0.log.write(log::Level::Error, error),
        }
    }

    /// Every file that the running pipeline or the last load has looked for.
    pub fn files(&self) -> Files {
        self.0.early.wait();
        let last = self.0.files.lock().files.clone();
        &*self.pipeline().files | &*last
    }

    /// Tells `listener` which files matter: now, and after each load.
    pub fn report_files(&self, listener: impl Fn(Arc<Files>) + Send + 'static) {
        let mut reports = self.0.files.lock();
        listener(reports.files.clone());
        reports.listener = Some(Box::new(listener));
    }

    /// Whether [`start`](Self::start) has yet to end. A new renderer would wait for it.
    pub fn is_unread(&self) -> bool {
        self.0.early.is_open()
    }

    pub(super) fn is_loading(&self) -> bool {
        self.is_unread() || {
            let pipelines = self.0.pipeline.read();
            pipelines.outgoing.is_some() && pipelines.stand_in != StandIn::Refused
        }
    }

    pub(super) fn set_load_error(&self, error: Option<&Error>) {
        *self.0.load_error.lock() = error.cloned();
    }

    fn read_and_submit(&self, loader: &Loader) -> Result<()> {
        let (pipeline, files) = loader.source.read();
        self.0.files.lock().report(files);
        let submitted = pipeline.and_then(|pipeline| self.submit(pipeline, loader));
        submitted.inspect_err(|error| self.set_load_error(Some(error)))
    }

    fn submit(&self, pipeline: Pipeline, loader: &Loader) -> Result<()> {
        let Some(renderer) = &loader.renderer else {
            loader.renderer_error.clone().map_or(Ok(()), Err)?;
            self.commit(&pipeline, false, || ());
            return Ok(());
        };
        renderer.upgrade().ok_or_else(renderer_is_gone)?.submit(pipeline, self)
    }

    /// Commands go to `pipeline` from now on, while frames go on with the one that they have.
    pub(super) fn announce(&self, pipeline: &Pipeline) {
        self.announce_to(&mut self.0.pipeline.write(), pipeline);
    }

    fn announce_to(&self, pipelines: &mut Pipelines, pipeline: &Pipeline) {
        let old = std::mem::replace(&mut pipelines.newest, pipeline.clone());
        pipelines.outgoing.get_or_insert(old);
        let (mut world, mut state) = (self.0.world.lock(), self.0.state.lock());
        state.announce(&pipeline.graph);
        world.install(&pipeline.graph);
        self.set_load_error(None);
        if pipelines.stand_in == StandIn::Refused {
            pipelines.stand_in = StandIn::Waiting;
        }
    }

    /// Frames draw `pipeline` from now on, unless a newer one has been announced since it was. No frame begins
    /// between that and `hand_over`, whose result is freed afterwards.
    pub(super) fn commit<T>(&self, pipeline: &Pipeline, was_announced: bool, hand_over: impl FnOnce() -> T) {
        let mut pipelines = self.0.pipeline.write();
        if !was_announced {
            self.announce_to(&mut pipelines, pipeline);
        } else if !Arc::ptr_eq(&pipelines.newest.graph, &pipeline.graph) {
            return;
        }
        if std::mem::replace(&mut pipelines.stand_in, StandIn::No) == StandIn::Refused {
            self.set_load_error(None);
        }
        let (old, mut state) = (pipelines.outgoing.take(), self.0.state.lock());
        state.commit();
        let _replaced = hand_over();
        drop((state, pipelines));
        if old.is_some_and(|old| import_notice(&old.graph) != import_notice(&pipeline.graph)) {
            self.log_import();
        }
    }

    /// Commands go back to the pipeline that frames have, unless a newer one than `failed` has been announced.
    pub(super) fn abandon(&self, failed: &Pipeline, error: &Error) {
        let mut pipelines = self.0.pipeline.write();
        let is_newest = Arc::ptr_eq(&pipelines.newest.graph, &failed.graph);
        if is_newest && pipelines.stand_in != StandIn::No {
            pipelines.stand_in = StandIn::Refused;
            return self.set_load_error(Some(error));
        }
        if let Some(drawn) = pipelines.outgoing.take_if(|_| is_newest) {
            let (mut world, mut state) = (self.0.world.lock(), self.0.state.lock());
            state.abandon();
            world.install(&drawn.graph);
            pipelines.newest = drawn;
        }
        if pipelines.outgoing.is_none() {
            self.set_load_error(Some(error));
        }
    }

    /// Frames draw nothing from now on, and the pipeline counts as announced. Returns what they draw.
    pub(super) fn stand_in(&self) -> Result<Pipeline> {
        let mut pipelines = self.0.pipeline.write();
        let (empty, mut state) = (stand_in_for(pipelines.newest.source.clone())?, self.0.state.lock());
        state.commit();
        state.drawn.channels.mark_gpu_stale();
        state.stand_in(&empty.graph);
        if std::mem::replace(&mut pipelines.stand_in, StandIn::Waiting) == StandIn::Refused {
            self.set_load_error(None);
        }
        Ok(pipelines.outgoing.insert(empty).clone())
    }
}
