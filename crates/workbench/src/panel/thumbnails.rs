//! Draws each effect at its defaults on the preview scene, on a thread and a device of its own.

use crate::preview::{PreviewArgs, PreviewHost, PreviewInputs};
use crossbeam_channel::{Receiver, Sender};
use egui::{ColorImage, TextureHandle};
use postfx_core::{
    error::{Result, SourceFile},
    pipeline::{Pipeline, PipelineSource},
    plan::Compiling,
};
use serde_json::{Value, json};
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    thread::JoinHandle,
};

pub const SIZE: [u32; 2] = [256, 144];
/// OpenGL switches to a new pipeline some frames after the load.
const FRAMES_WAITED: usize = 200;

pub struct Thumbnails {
    done: HashMap<String, Result<TextureHandle>>,
    /// One at a time, so that those on the screen come first.
    is_busy: bool,
    worker: Option<(Sender<String>, JoinHandle<()>)>,
    results: Receiver<(String, Result<ColorImage>)>,
}

/// Its effects are looked for beside `path`.
fn pipeline(path: &Path, passes: Value) -> Result<Pipeline> {
    let text = Some(SourceFile::new(path, json!({ "passes": passes }).to_string()));
    PipelineSource { text, ..postfx_minecraft::source(path) }.read().0
}

fn draw(host: &mut PreviewHost, pipeline: Pipeline, time: f64) -> Result<ColorImage> {
    host.controller().load(pipeline)?;
    for _ in 0..FRAMES_WAITED {
        let is_ready = host.controller().is_ready()?;
        host.draw(time, false)?;
        if is_ready {
            break;
        }
    }
    Ok(ColorImage::from_rgb(SIZE.map(|side| side as usize), &host.result()?.pixels.into_rgb8()))
}

impl Thumbnails {
    pub fn new(path: PathBuf, backend: wgpu::Backend) -> Result<Self> {
        let ((wanted, asked), (drawn, results)) =
            (crossbeam_channel::unbounded::<String>(), crossbeam_channel::unbounded());
        let thread = postfx_live::spawn("thumbnails", move || {
            let args = PreviewArgs { backend: Some(backend.into()), ..PreviewArgs::default() };
            let inputs = pipeline(&path, json!([])).and_then(|empty| PreviewInputs::read(empty, &args, None, SIZE));
            let mut host = inputs.and_then(|inputs| PreviewHost::scripted(inputs, Compiling::OnDemand));
            for name in asked {
                let alone = pipeline(&path, json!([{ "effect": name }]));
                let image = host.as_mut().map_err(|error| error.clone()).and_then(|host| draw(host, alone?, 1.0));
                _ = drawn.send((name, image));
            }
        })?;
        Ok(Self { done: HashMap::new(), is_busy: false, worker: Some((wanted, thread)), results })
    }

    /// `None` until it has been drawn.
    pub fn get(&mut self, context: &egui::Context, name: &str) -> Option<&Result<TextureHandle>> {
        if let Ok((name, image)) = self.results.try_recv() {
            let texture = image.map(|image| context.load_texture(&name, image, Default::default()));
            self.done.insert(name, texture);
            self.is_busy = false;
        }
        if !self.is_busy && !self.done.contains_key(name) {
            self.is_busy = self.worker.as_ref().is_some_and(|(wanted, _)| wanted.send(name.into()).is_ok());
        }
        self.done.get(name)
    }

    pub fn forget(&mut self, name: &str) {
        self.done.remove(name);
    }
}

impl Drop for Thumbnails {
    /// A driver may crash if the program ends in the middle of a call.
    fn drop(&mut self) {
        if let Some((wanted, thread)) = self.worker.take() {
            drop(wanted);
            _ = thread.join();
        }
    }
}
