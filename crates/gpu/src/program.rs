//! From a `ProgramKey` to a program that is ready to draw.

use crate::{
    descriptors::{self, texture_binding, uniform_binding},
    device::{Gpu, bind_group, guarded, pipeline_layout},
    format,
    frame::FrameBlock,
};
use postfx_core::{
    channel::layout,
    error::{Error, ErrorKind, Result},
    graph::{DeviceTraits, Format},
    plan::{CompileJob, ProgramKey, Shaders},
    shader::{self, global_named, on_deep_stack},
    spec::{Blend, Filter, Wrap},
};
use std::{
    borrow::Cow,
    num::NonZeroU64,
    panic::{AssertUnwindSafe, catch_unwind},
};
use wgpu::{BindingResource, BindingType, BlendComponent, BlendFactor, BlendState, ShaderStages, TextureSampleType};

pub const FRAME_BYTES: u64 = size_of::<FrameBlock>() as u64;

pub struct Program {
    pub pipeline: wgpu::RenderPipeline,
    pub layout: wgpu::BindGroupLayout,
    /// Every program binds the frame's uniforms and the data texture, but a frame updates only what is read.
    pub reads_frame: bool,
    pub reads_data: bool,
}

/// The shaders of a job, for a device with these traits. It uses no device.
pub fn translate(job: &CompileJob, traits: DeviceTraits) -> Result<Vec<naga::Module>> {
    let modules = on_deep_stack(|| match &job.key.shaders {
        Shaders::Raster(shaders) => {
            Ok(shaders.modules(traits).map_err(|error| error.of_kind(ErrorKind::Shader))?.into())
        }
        Shaders::Linked(source) => Ok(vec![source.link().map_err(|error| error.of_kind(ErrorKind::Internal))?]),
    });
    modules.map_err(|error| in_its_pass(error, job))
}

pub fn in_its_pass(error: Error, job: &CompileJob) -> Error {
    match &job.pass {
        Some((label, span)) => error.within(label).or_at(span),
        None => error,
    }
}

impl Program {
    pub fn compile(job: &CompileJob, gpu: &Gpu) -> Result<Program> {
        let key = &job.key;
        let mut bindings = vec![uniform_binding(false), uniform_binding(true), texture(false)];
        for &filterable in &key.filterable {
            let kind =
                if filterable { wgpu::SamplerBindingType::Filtering } else { wgpu::SamplerBindingType::NonFiltering };
            bindings.extend([texture(filterable), BindingType::Sampler(kind)]);
        }
        let target = wgpu::ColorTargetState { blend: blend(key), ..format::of(key.format, key.srgb).into() };
        let label = job.pass.as_ref().map_or("postfx copy", |pass| &*pass.0);
        let mut primitive =
            wgpu::PrimitiveState { cull_mode: key.culls.then_some(wgpu::Face::Back), ..Default::default() };
        if matches!(key.shaders, Shaders::Raster(_)) && !key.top_down {
            primitive.front_face = wgpu::FrontFace::Cw;
        }
        let modules = job.modules.clone().map_or_else(|| translate(job, gpu.traits), Ok)?;
        let program = Self::new(&gpu.device, label, modules, &bindings, target, primitive);
        let program = program.map_err(|error| match key.format {
            Format::R32f | Format::Rgba32f if error.to_string().contains("not renderable") => {
                let format = key.format.name();
                ErrorKind::Device.error(format!("this device cannot draw into {format}; use a 16-bit format"))
            }
            _ => error,
        });
        program.map_err(|error| in_its_pass(error, job))
    }

    /// The pass that advances the data texture.
    pub fn for_channels(device: &wgpu::Device) -> Result<Self> {
        let module = on_deep_stack(|| {
            shader::parse(&[layout::WGSL, layout::EASE_WGSL, include_str!("channels.wgsl")].concat())
        })?;
        let (list, target) = (texture_binding(TextureSampleType::Uint), wgpu::TextureFormat::Rgba8Unorm.into());
        let bindings = [uniform_binding(false), texture(false), list, list, texture(false)];
        Self::new(device, "postfx channels", vec![module], &bindings, target, Default::default())
    }

    /// `modules` are one of ours, whose vertex stage sees only the first three bindings, or the two of a raster pass.
    fn new(
        device: &wgpu::Device,
        name: &str,
        modules: Vec<naga::Module>,
        bindings: &[BindingType],
        target: wgpu::ColorTargetState,
        primitive: wgpu::PrimitiveState,
    ) -> Result<Self> {
        let is_ours = modules.len() == 1;
        let entry = |(binding, &ty)| {
            let visibility =
                if is_ours && binding >= 3 { ShaderStages::FRAGMENT } else { ShaderStages::VERTEX_FRAGMENT };
            wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
        };
        let (label, entries): (_, Vec<_>) = (Some(name), (0..).zip(bindings).map(entry).collect());
        // The linker keeps only the variables that an entry point can reach.
        let [reads_frame, reads_data] =
            ["frame", "postfx_data"].map(|name| is_ours && global_named(&modules[0], name).is_some());
        let [vertex, fragment] = if is_ours { ["postfx_vertex", "postfx_fragment"] } else { ["main"; 2] };
        let create = || {
            let sources = modules.into_iter().map(|module| wgpu::ShaderSource::Naga(Cow::Owned(module)));
            let create = |source| device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
            let modules: Vec<_> = sources.map(create).collect();
            let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
            let (targets, last) = (&[Some(target)], &modules[modules.len() - 1]);
            let usual = descriptors::render_pipeline(name, last, fragment, targets);
            let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                layout: Some(&pipeline_layout(device, name, &[Some(&layout)])),
                vertex: wgpu::VertexState { module: &modules[0], entry_point: Some(vertex), ..usual.vertex },
                primitive,
                ..usual
            });
            Self { pipeline, layout, reads_frame, reads_data }
        };
        // Naga's back ends can panic on a valid shader, which must not end the thread that reloads.
        let crashed = |_| ErrorKind::Internal.error("the shader translator crashed on this pass");
        guarded(device, || catch_unwind(AssertUnwindSafe(create)))?.map_err(crashed)
    }

    /// The frame's block is at the start of `uniforms`, and the draw's own numbers at a dynamic offset.
    pub fn bind<'a>(
        &self,
        gpu: &'a Gpu,
        uniforms: &'a wgpu::Buffer,
        number_bytes: u64,
        data: &'a wgpu::TextureView,
        textures: impl Iterator<Item = (&'a wgpu::TextureView, Filter, Wrap)>,
    ) -> wgpu::BindGroup {
        let part = |size| {
            BindingResource::Buffer(wgpu::BufferBinding { buffer: uniforms, offset: 0, size: NonZeroU64::new(size) })
        };
        let sampled = textures.flat_map(|(view, filter, wrap)| {
            [BindingResource::TextureView(view), BindingResource::Sampler(gpu.sampler(filter, wrap))]
        });
        let shared = [part(FRAME_BYTES), part(number_bytes), BindingResource::TextureView(data)];
        bind_group(&gpu.device, &self.layout, shared.into_iter().chain(sampled))
    }
}

fn texture(filterable: bool) -> BindingType {
    texture_binding(TextureSampleType::Float { filterable })
}

fn blend(key: &ProgramKey) -> Option<BlendState> {
    let both = |src_factor, dst_factor| {
        let component = BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
        BlendState { color: component, alpha: component }
    };
    let adding = |src_factor, dst_factor| both(src_factor, dst_factor).color;
    match key.blend {
        _ if key.mixes => Some(BlendState {
            color: adding(BlendFactor::One, BlendFactor::SrcAlpha),
            alpha: adding(BlendFactor::Zero, BlendFactor::One),
        }),
        Blend::Replace => None,
        Blend::Over if key.premultiplied => Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        Blend::Over => Some(BlendState::ALPHA_BLENDING),
        Blend::Add => Some(both(BlendFactor::One, BlendFactor::One)),
        Blend::Multiply => Some(both(BlendFactor::Dst, BlendFactor::Zero)),
    }
}
