//! What one pipeline has on the GPU, whatever the host's textures are.

use crate::{
    channels::Channels,
    compiler::Compiler,
    device::{GpuTexture, guarded},
    format,
    program::Program,
};
use postfx_core::{
    error::Result,
    graph::{DATA, Graph, Image, ImageId, Node, Stage},
    plan::CompileJob,
    runtime::reload::Executor,
};
use std::{borrow::Cow, sync::Arc};
use typed_index_collections::TiVec;

pub struct LoadedPipeline {
    pub graph: Arc<Graph>,
    /// One for each stage that the host names, and a last for all other passes.
    pub stages: Vec<Stage>,
    pub images: TiVec<ImageId, GpuTexture>,
    pub channels: Channels,
    /// What was compiled beforehand, kept alive.
    _programs: Vec<Arc<Program>>,
}

impl LoadedPipeline {
    pub fn bytes(&self) -> u64 {
        self.channels.bytes() + self.images.iter().map(GpuTexture::bytes).sum::<u64>()
    }
}

impl Executor for Compiler {
    type Program = Arc<Program>;
    type Loaded = LoadedPipeline;

    fn compiles_on_any_thread(&self) -> bool {
        self.compiles_on_any_thread
    }

    fn longest_side(&self) -> u32 {
        self.gpu.limits.max_texture_dimension_2d
    }

    fn is_compiled(&self, job: &CompileJob) -> bool {
        self.cache.is_warm(job) == Some(true)
    }

    fn translate(&self, job: &mut CompileJob) -> Result<()> {
        self.prepare(job).map(drop)
    }

    fn compile(&self, job: &CompileJob) -> Result<Arc<Program>> {
        self.cache.compile_and_warm_up(&self.gpu, job)
    }

    fn load(
        &self,
        graph: &Arc<Graph>,
        stages: Vec<Stage>,
        top_down: bool,
        programs: Vec<Arc<Program>>,
    ) -> Result<LoadedPipeline> {
        let gpu = &self.gpu;
        let samples_data =
            |node: &Node| node.raster().is_none() && node.sampled().any(|input| node.inputs[input].version == DATA);
        if graph.markers_from.is_some()
            || programs.iter().any(|own| own.reads_data)
            || graph.nodes.iter().any(samples_data)
        {
            self.channel_program()?;
        }
        let upload = |Image { size, format, bytes }: &Image| {
            let texture =
                GpuTexture::new(&gpu.device, "postfx image", *size, format::of(*format, false), GpuTexture::UPLOADED);
            let flipped = || bytes.rchunks(bytes.len() / size[1] as usize).flatten().copied().collect();
            texture.write(&gpu.queue, &if top_down { Cow::Borrowed(&bytes[..]) } else { Cow::Owned(flipped()) });
            texture
        };
        guarded(&gpu.device, || LoadedPipeline {
            graph: graph.clone(),
            stages,
            images: graph.images.iter().map(upload).collect(),
            channels: Channels::new(gpu, &graph.channels, top_down),
            _programs: programs,
        })
    }
}
