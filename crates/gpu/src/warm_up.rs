//! Many drivers finish a program only at its first draw, and again for each format that it meets. So each is drawn
//! with once, over no pixel, on tiny textures like its real ones.

use crate::{
    device::{Gpu, GpuTexture, buffer},
    format,
    program::{FRAME_BYTES, Program},
};
use postfx_core::{
    graph::Format,
    plan::{CompileJob, ProgramKey, Sampled, TINY},
    spec::{Filter, Wrap},
};
use wgpu::{TextureFormat, TextureUsages};

const LABEL: &str = "postfx warm-up";

/// What one warm-up covers.
pub type Bindings = Vec<(TextureFormat, Filter, Wrap)>;

/// `depth` is the format of the host's depth buffer.
pub fn bindings(job: &CompileJob, depth: TextureFormat) -> Bindings {
    let binding = |&Sampled { desc, srgb, filter, wrap }: &Sampled| {
        (if desc.format == Format::Foreign { depth } else { format::of(desc.format, srgb) }, filter, wrap)
    };
    job.textures.iter().map(binding).collect()
}

pub fn record(gpu: &Gpu, job: &CompileJob, bindings: &Bindings, program: &Program) -> wgpu::CommandBuffer {
    let ProgramKey { format, srgb, uniform_bytes, .. } = job.key;
    let tiny = |size, format, usage| GpuTexture::new(&gpu.device, LABEL, size, format, usage);
    let target = tiny(TINY, format::of(format, srgb), TextureUsages::RENDER_ATTACHMENT);
    let data = tiny(TINY, TextureFormat::Rgba8Unorm, TextureUsages::TEXTURE_BINDING);
    let like = |(real, &(format, ..)): (&Sampled, &(_, _, _))| {
        let size = real.desc.size.map(|side| if side.is_power_of_two() { 2 } else { TINY[0] });
        tiny(size, format, TextureUsages::TEXTURE_BINDING)
    };
    let sources: Vec<_> = job.textures.iter().zip(bindings).map(like).collect();
    let textures = sources.iter().zip(bindings).map(|(source, &(_, filter, wrap))| (&source.view, filter, wrap));
    let uniforms = buffer(&gpu.device, LABEL, uniform_bytes.max(FRAME_BYTES), wgpu::BufferUsages::UNIFORM);
    let group = program.bind(gpu, &uniforms, uniform_bytes, &data.view, textures);
    let mut encoder = gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(LABEL) });
    let mut pass = target.begin(&mut encoder, LABEL, wgpu::LoadOp::Load);
    pass.set_pipeline(&program.pipeline);
    pass.set_bind_group(0, &group, &[0]);
    pass.draw(3..6, 0..1);
    drop(pass);
    encoder.finish()
}
