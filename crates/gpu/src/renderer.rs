//! The renderer, which a host calls once a frame.

use crate::{
    compiler::Compiler, context::GpuContext, device::guarded, frame::Frame, loaded::LoadedPipeline, options::Options,
    recording::Recording, view::View,
};
use postfx_core::{
    control::Snapshot,
    error::{Error, ErrorKind, Result, brief},
    graph::{Label, LayerId},
    pipeline::Pipeline,
    runtime::{Controller, reload::Reloader},
    stats::Stats,
};
use std::{
    collections::BTreeMap,
    sync::{Arc, atomic::Ordering},
};
use wgpu::util::StagingBelt;

const STAGING_BYTES: u64 = 64 << 10;

/// The host's number for a view, and the index of a stage.
type ViewKey = (u32, usize);

/// Draws one pipeline with the host's device. Two renderers share nothing.
pub struct Renderer {
    controller: Controller,
    reloader: Arc<Reloader<Compiler>>,
    #[doc(hidden)]
    pub loaded: LoadedPipeline,
    /// What `loaded` has replaced, until a frame has taken over its channels.
    replaced: Option<LoadedPipeline>,
    views: BTreeMap<ViewKey, View>,
    snapshot: Snapshot,
    belt: StagingBelt,
    #[doc(hidden)]
    pub top_down: bool,
}

impl Renderer {
    /// Compiles the pipeline's shaders, so that no frame has to; or [starts to](Options::in_background).
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        pipeline: impl Into<Pipeline>,
        options: Options,
    ) -> Result<Self, Error> {
        Self::for_controller(device, queue, &Controller::new(pipeline.into(), options.timing), options)
    }

    /// Goes on with another device, such as after the first was lost. The channels, the pipeline and every
    /// [`Controller`] stay; persistent targets start afresh. After an error nothing has changed.
    pub fn move_to(&mut self, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<(), Error> {
        let (settings, expected) = (self.reloader.settings().clone(), self.reloader.expected());
        let compiler = Compiler::new(device, queue, settings.compiling, self.controller.0.log.clone());
        let expected = compiler.gpu.with_traits(expected);
        let attached = Reloader::attach(&self.controller, Some(&self.reloader), compiler, settings, expected)?;
        *self = Self::attached(&self.controller, attached);
        Ok(())
    }

    fn attached(controller: &Controller, (reloader, loaded): (Arc<Reloader<Compiler>>, LoadedPipeline)) -> Self {
        let belt = StagingBelt::new(reloader.executor.gpu.device.clone(), STAGING_BYTES);
        let ((replaced, views, snapshot), top_down) = (Default::default(), reloader.expected().top_down);
        Self { controller: controller.clone(), reloader, loaded, replaced, views, snapshot, belt, top_down }
    }

    /// The handle that steers this renderer.
    pub fn controller(&self) -> &Controller {
        &self.controller
    }

    /// What the last frame drew, in all its stages.
    pub fn stats(&self) -> Stats {
        self.controller.0.stats.lock().clone()
    }

    /// Waits until the pipeline that was last loaded [is ready](Controller::is_ready), or has failed.
    pub fn wait(&mut self) -> Result<(), Error> {
        self.reloader.wait(&self.controller)
    }

    /// Records a frame, without waiting for the GPU or for a command.
    ///
    /// Submit the encoder even after an error, and before the next one: it carries the channels' inputs.
    pub fn draw(&mut self, encoder: &mut wgpu::CommandEncoder, frame: &Frame) -> Result<(), Error> {
        frame.check()?;
        let key = self.key(frame)?;
        // On a lost device anything may fail, and wgpu would panic.
        let device = self.reloader.executor.gpu.device.clone();
        guarded(&device, || self.record(encoder, frame, key))?
    }

    fn key(&self, frame: &Frame) -> Result<ViewKey> {
        let names = &self.reloader.settings().stages;
        let Some(name) = frame.stage else { return Ok((frame.view, names.len())) };
        let unnamed = || format!("`{}` is none of the stages that the host named at the start: {names:?}", brief(name));
        let stage = names.iter().position(|known| known == name);
        stage.map(|stage| (frame.view, stage)).ok_or_else(|| ErrorKind::Argument.error(unnamed()))
    }

    /// Whether this stage of the view, or a later one, has been drawn since the last step.
    fn begins_a_frame(&self, key: ViewKey) -> bool {
        let mut from_here = self.views.range(key..(key.0 + 1, 0));
        self.snapshot.serial == 0 || from_here.any(|(_, view)| view.last_drawn == self.snapshot.serial)
    }

    /// It does nothing on the GPU.
    fn step(&mut self, frame: &Frame) {
        let next =
            self.reloader.begin_frame(&self.controller, frame.time, frame.lens(), !frame.is_redraw, &mut self.snapshot);
        if let Some(next) = next {
            self.replaced = Some(std::mem::replace(&mut self.loaded, next));
        }
        self.loaded.channels.note(&self.snapshot);
    }

    /// What the other stages of a view have drawn for this one.
    fn imports(&self, (view, stage): ViewKey) -> Vec<(Label, wgpu::Texture)> {
        let contents = |(name, maker): &(Label, usize)| {
            let maker = self.views.get(&(view, *maker)).filter(|maker| maker.has_seen_reset(&self.snapshot))?;
            let texture = maker.resources.histories.iter().find_map(|history| history.contents_of(name))?;
            Some((name.clone(), texture.texture.clone()))
        };
        self.loaded.stages[stage].imports.iter().filter_map(contents).collect()
    }

    fn record(&mut self, encoder: &mut wgpu::CommandEncoder, frame: &Frame, key: ViewKey) -> Result<()> {
        if self.begins_a_frame(key) {
            let gpu = &self.reloader.executor.gpu;
            gpu.deferred_submits.run(&gpu.queue);
            self.reloader.compile_next(&self.controller);
            self.reloader.executor.compile_next();
            self.step(frame);
        }
        if let Some(old) = self.replaced.take() {
            self.reloader.executor.cache.spare.lock().clear();
            self.loaded.channels.inherit(encoder, &old.channels);
        }
        let (imports, graph) = (self.imports(key), self.loaded.stages[key.1].graph.clone());
        let frame = &with_layers(frame, &imports);
        let view = self.views.entry(key).or_default();
        let Self { reloader, loaded, snapshot, belt, controller, .. } = self;
        let config = frame.config(&graph, snapshot, self.top_down, &reloader.executor.gpu);
        if let Some(depth) = frame.texture(&graph, LayerId::DEPTH).filter(|depth| depth.format().has_depth_aspect()) {
            *reloader.executor.cache.depth_format.lock() = Some(depth.format());
        }
        let mut recording = Recording { compiler: &reloader.executor, encoder, belt, snapshot, frame, controller };
        let drawn = view.draw(&mut recording, loaded, &graph, config);
        let advanced = loaded.channels.advance(&mut recording, None, false);
        belt.finish_and_recall_on_submit(encoder);
        drawn.and(advanced)?;
        view.plans.iter().for_each(|plans| reloader.expect(&plans.config));
        self.publish_stats(frame.view);
        Ok(())
    }

    fn publish_stats(&self, drawn: u32) {
        let (mut stats, cache) = (Stats::default(), &self.reloader.executor.cache);
        let stages = self.views.range((drawn, 0)..(drawn + 1, 0)).map(|(_, view)| view);
        for View { stats: own, .. } in stages.filter(|view| view.last_drawn == self.snapshot.serial) {
            (stats.passes, stats.copies) = (stats.passes + own.passes, stats.copies + own.copies);
            let missing = own.missing_layers.iter().filter(|name| !stats.missing_layers.contains(name));
            stats.missing_layers.extend(Vec::from_iter(missing.cloned()));
        }
        stats.texture_bytes = self.loaded.bytes() + self.views.values().map(|view| view.resources.bytes()).sum::<u64>();
        stats.programs_compiled = cache.compiled.load(Ordering::Relaxed);
        stats.programs_awaited = cache.awaited.load(Ordering::Relaxed);
        *self.controller.0.stats.lock() = stats;
    }
}

fn with_layers<'a>(frame: &Frame<'a>, layers: &'a [(Label, wgpu::Texture)]) -> Frame<'a> {
    layers.iter().fold(frame.clone(), |frame, (name, texture)| frame.layer(name, texture))
}

#[doc(hidden)]
impl Renderer {
    pub fn for_controller(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        controller: &Controller,
        options: Options,
    ) -> Result<Self> {
        let (settings, expected) = options.check()?;
        let compiler = Compiler::new(device, queue, settings.compiling, controller.0.log.clone());
        let expected = compiler.gpu.with_traits(expected);
        Ok(Self::attached(controller, Reloader::attach(controller, None, compiler, settings, expected)?))
    }

    /// Takes the place of [`draw`](Self::draw) if that would leave the GPU nothing to do, and says whether it did.
    /// Either way it calls no graphics API.
    pub fn skip(&mut self, frame: &Frame) -> bool {
        let Ok(key) = frame.check().and_then(|()| self.key(frame)) else { return false };
        let compiler = &self.reloader.executor;
        if self.reloader.needs_frames() || compiler.needs_frames() || !compiler.gpu.deferred_submits.is_empty() {
            return false;
        } else if self.begins_a_frame(key) {
            self.step(frame);
        }
        let (imports, graph) = (self.imports(key), &self.loaded.stages[key.1].graph);
        let config =
            with_layers(frame, &imports).config(graph, &self.snapshot, self.top_down, &self.reloader.executor.gpu);
        let may = self.replaced.is_none() && !self.loaded.channels.has_markers();
        let view = self.views.get_mut(&key).filter(|_| may);
        let skips = view.is_some_and(|view| view.skip(&self.reloader.executor, &self.snapshot, graph, &config));
        if skips {
            self.publish_stats(frame.view);
        }
        skips
    }

    /// Whether `frame`, which was just recorded, reads or writes this texture of the host's.
    pub fn touches(&self, frame: &Frame, texture: &wgpu::Texture) -> bool {
        let view = self.key(frame).ok().and_then(|key| self.views.get(&key));
        view.is_some_and(|view| view.resources.touched.contains(texture))
    }

    /// What the last frame drew in the first view.
    pub fn explanation(&self) -> Option<postfx_core::plan::explain::Explanation<'_>> {
        self.views.values().next()?.plans.as_ref()?.explanation()
    }

    /// The target that the last frame was asked to show, in the first view.
    pub fn shown(&self) -> Option<&crate::device::GpuTexture> {
        self.views.values().next()?.resources.shown.as_ref()
    }

    /// What the last frame read and wrote, in all views.
    pub fn bytes_moved(&self) -> u64 {
        let plans = self.views.values().filter_map(|view| view.plans.as_ref());
        plans.filter_map(|plans| Some(plans.explanation()?.plan.bytes_moved(&plans.graph, &plans.config))).sum()
    }

    /// Waits for the shaders that are being compiled in the background.
    pub fn wait_for_compiles(&self) {
        self.reloader.executor.wait_for_compiles();
    }

    /// Whether further frames like the last could still bring faster programs.
    pub fn is_improving(&self) -> bool {
        let (compiler, mut plans) =
            (&self.reloader.executor, self.views.values().filter_map(|view| view.plans.as_ref()));
        !compiler.is_idle() || plans.any(|plans| plans.can_improve(compiler))
    }

    /// Takes no more loads, and waits until no other thread uses the device. It calls no graphics API.
    pub fn stop(&self) {
        self.reloader.stop();
        self.reloader.executor.stop();
    }
}

impl GpuContext {
    /// Records a frame, calls `before_submit`, and submits.
    pub fn draw(&self, renderer: &mut Renderer, frame: &Frame, before_submit: impl FnOnce(&Renderer)) -> Result<()> {
        guarded(&self.device, || {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            let drawn = renderer.draw(&mut encoder, frame);
            before_submit(renderer);
            self.queue.submit([encoder.finish()]);
            drawn
        })?
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        // A driver that is still compiling can crash a process that exits.
        self.stop();
    }
}
