//! One stage of one image that a renderer draws frame after frame, with all that depends on the host's textures.

use crate::{
    compiler::{Compiler, KeptPrograms},
    device::guarded,
    history::HistoryTextures,
    loaded::LoadedPipeline,
    plans::Plans,
    record::{Recorder, Resources},
    recording::Recording,
};
use postfx_core::{control::Snapshot, error::Result, flow::HostConfig, graph::Graph, runtime::Log, stats::Stats};
use std::sync::Arc;

#[derive(Default)]
pub struct View {
    pub plans: Option<Plans>,
    /// The programs for all that may come on.
    ahead: KeptPrograms,
    pub resources: Resources,
    /// The last frame's passes, copies and missing layers.
    pub stats: Stats,
    resets: u64,
    pub last_drawn: u64,
}

fn is_for(plans: &Plans, graph: &Arc<Graph>, config: &HostConfig) -> bool {
    Arc::ptr_eq(&plans.graph, graph) && plans.config == *config
}

impl View {
    /// Whether it has been drawn since the last reset.
    pub fn has_seen_reset(&self, snapshot: &Snapshot) -> bool {
        self.resets == snapshot.overrides.resets
    }

    /// Takes the place of `draw` if that would do nothing on the GPU, and says whether it did.
    pub fn skip(&mut self, compiler: &Compiler, snapshot: &Snapshot, graph: &Arc<Graph>, config: &HostConfig) -> bool {
        let is_idle = |plans: &Plans| is_for(plans, graph, config) && plans.stays_idle(compiler, snapshot);
        let skips = self.has_seen_reset(snapshot) && self.plans.as_ref().is_some_and(is_idle) && self.resources.skip();
        if skips {
            self.last_drawn = snapshot.serial;
        }
        skips
    }

    pub fn draw(
        &mut self,
        recording: &mut Recording,
        loaded: &mut LoadedPipeline,
        graph: &Arc<Graph>,
        config: HostConfig,
    ) -> Result<()> {
        let Recording { compiler, snapshot, .. } = *recording;
        self.last_drawn = snapshot.serial;
        self.resources.touched.clear();
        let plans = match self.plans.take() {
            Some(plans) if is_for(&plans, graph, &config) => plans,
            _ => {
                self.adapt(graph, &config, &recording.controller.0.log);
                Plans::new(graph, config)
            }
        };
        let plans = self.plans.insert(plans);
        if std::mem::replace(&mut self.resets, snapshot.overrides.resets) != snapshot.overrides.resets {
            self.resources.histories.iter_mut().for_each(HistoryTextures::forget);
        }
        let config = plans.config.clone();
        let compiled = plans.choose(compiler, snapshot, &self.ahead)?;
        let recorder = Recorder { resources: &mut self.resources, recording, loaded, graph, config: &config, compiled };
        let passes = guarded(&compiler.gpu.device, || recorder.record()).flatten().inspect_err(|_| {
            // What the device refused to make must not be used again.
            let touched = std::mem::take(&mut self.resources).touched;
            self.resources.adapt(graph, &config);
            self.resources.touched = touched;
        })?;
        (self.stats.passes, self.stats.copies) = (passes, compiled.plan.copies());
        Ok(())
    }

    fn adapt(&mut self, graph: &Graph, config: &HostConfig, log: &Log) {
        self.resources.adapt(graph, config);
        let missing = graph.layers.keys().filter(|&layer| config.layer(layer).is_none() && graph.needs(layer));
        // An imported pipeline reads all of its program's layers, and few hosts have them.
        let missing = missing.filter(|_| graph.imported.is_none());
        let missing: Vec<_> = missing.map(|layer| graph.layers[layer].name.clone()).collect();
        for name in missing.iter().filter(|name| !self.stats.missing_layers.contains(name)) {
            let warning = format!("the pipeline reads `{name}`, which nothing supplies, so it stays empty");
            log.write(log::Level::Warn, warning);
        }
        self.stats.missing_layers = missing;
    }
}
