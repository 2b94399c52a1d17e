//! Runs the commands that only `postfx run` has, on the thread of whoever sent them, and reloads the scene.

use crate::{
    preview::{InputSource, PreviewInputs, StillImage},
    scene::{SceneSource, Shading},
};
use crossbeam_channel::Sender;
use parking_lot::Mutex;
use postfx_core::{
    command::{self, Command, Outcome},
    error::Result,
    outputs::{ProtectedFiles, check_png_name},
    pipeline::{Files, Pipeline},
    runtime::Controller,
};
use postfx_live::Watcher;
use std::{path::Path, sync::Arc};

/// What only the render thread can do.
pub enum Request {
    Screenshot(Sender<Result<StillImage>>),
    SetInput(InputSource, Sender<Result<()>>),
    Step(Sender<Result<()>>),
    Quit,
}

/// Gets each pipeline that has been read, and gives the one to run.
pub type Opener = Box<dyn Fn(Pipeline) -> Result<Pipeline> + Send + Sync>;

pub struct SessionCommands {
    open: Opener,
    requests: Sender<Request>,
    shading: Option<Shading>,
    /// Locked throughout a load, so that loads never overtake one another.
    scene: Mutex<Option<SceneSource>>,
    scene_watcher: Option<Watcher>,
    scene_error: Mutex<Option<String>>,
    /// Every file that has been read.
    protected: Mutex<ProtectedFiles>,
}

impl SessionCommands {
    pub fn new(inputs: &mut PreviewInputs, requests: Sender<Request>, open: Opener) -> Arc<Self> {
        Arc::new_cyclic(|own: &std::sync::Weak<Self>| {
            let own = own.clone();
            let reload = move || match own.upgrade().map(|own| own.reload_scene()) {
                Some(Ok(())) => log::info!("reloaded the scene"),
                Some(Err(error)) => log::error!("{error}\nthe last good scene stays"),
                None => {}
            };
            let watcher = Watcher::of(inputs.scene_files.clone(), Default::default(), reload);
            Self {
                open,
                requests,
                shading: inputs.args.shading,
                scene: Mutex::new(inputs.args.scene_source()),
                scene_watcher: watcher.inspect_err(|error| log::debug!("{error}")).ok(),
                scene_error: Mutex::default(),
                protected: Mutex::new(std::mem::take(&mut inputs.protected)),
            }
        })
    }

    pub fn run(&self, command: Command, controller: &Controller) -> Outcome {
        let state = || controller.0.state.lock();
        let protect_pipeline = || self.protected.lock().reads(controller.pipeline().files.iter());
        command::done(match command {
            Command::Pause => {
                state().clock.pause(0.0);
                Ok(())
            }
            Command::Resume => {
                state().clock.resume();
                Ok(())
            }
            Command::Step => self.ask(Request::Step),
            Command::Status => {
                let mut status = controller.run(command)?;
                status.insert("paused".into(), state().clock.paused_at.is_some().into());
                status.insert("scene_error".into(), self.scene_error.lock().clone().into());
                return Ok(status);
            }
            Command::Load(path) => {
                // The files of the pipeline that is replaced stay protected.
                protect_pipeline();
                self.load(&path, controller)
            }
            Command::Reload => controller.reload().and(self.reload_scene()),
            Command::Screenshot(path) => {
                protect_pipeline();
                let checked = check_png_name(&path).and_then(|()| self.protected.lock().check(&path));
                checked.and_then(|()| self.ask(Request::Screenshot)?.save(&path))
            }
            command => return controller.run(command),
        })
    }

    /// Takes a scene, an image or a pipeline.
    fn load(&self, path: &Path, controller: &Controller) -> Result<()> {
        let is_scene = SceneSource::is_scene(path);
        if !is_scene && (image::ImageFormat::from_path(path).is_err() || path.is_dir()) {
            return controller.load((self.open)(postfx_minecraft::source(path).read().0?)?);
        }
        let mut current = self.scene.lock();
        let scene = is_scene.then(|| SceneSource { path: path.into(), shading: self.shading });
        let (input, files) = match &scene {
            Some(scene) => self.read_scene(scene),
            None => {
                self.protected.lock().reads([path]);
                (StillImage::read(path).map(InputSource::Image), Arc::default())
            }
        };
        self.set_input(input?)?;
        self.watch(files);
        *current = scene;
        Ok(())
    }

    fn reload_scene(&self) -> Result<()> {
        let Some(scene) = &*self.scene.lock() else { return Ok(()) };
        let (input, files) = self.read_scene(scene);
        self.watch(files);
        let result = input.and_then(|input| self.set_input(input));
        result.inspect_err(|error| *self.scene_error.lock() = Some(error.to_string()))
    }

    fn read_scene(&self, source: &SceneSource) -> (Result<InputSource>, Arc<Files>) {
        let (scene, files) = source.read();
        self.protected.lock().reads(files.iter());
        (scene.map(|scene| InputSource::Scene(scene.into())), files)
    }

    fn watch(&self, files: Arc<Files>) {
        self.scene_watcher.as_ref().inspect(|watcher| watcher.follower()(files));
    }

    fn set_input(&self, input: InputSource) -> Result<()> {
        self.ask(|reply| Request::SetInput(input, reply)).map(|()| *self.scene_error.lock() = None)
    }

    /// Waits for the render thread.
    fn ask<T>(&self, request: impl FnOnce(Sender<Result<T>>) -> Request) -> Result<T> {
        let (reply, answer) = crossbeam_channel::bounded(1);
        _ = self.requests.send(request(reply));
        answer.recv().map_err(|_| "postfx is closing".to_owned())?
    }
}
