//! The host's device, with the few things that every part of a frame asks of it.

use crate::{deferred_submits::DeferredSubmits, descriptors, format};
use postfx_core::{
    error::{ErrorKind, Result},
    flow::HostConfig,
    graph::{DeviceTraits, Float32, TextureDesc},
    plan::area::Rectangle,
    spec::{Filter, Wrap},
};
use wgpu::{
    AddressMode, BindGroupLayout, CommandEncoder, Device, FilterMode, LoadOp, RenderPass, Texture, TextureFormat,
    TextureUsages, TextureView,
};

pub struct Gpu {
    pub device: Device,
    pub queue: wgpu::Queue,
    pub adapter_name: String,
    pub limits: wgpu::Limits,
    pub traits: DeviceTraits,
    pub deferred_submits: DeferredSubmits,
    samplers: [[wgpu::Sampler; 3]; 2],
}

#[derive(Clone, PartialEq)]
pub struct GpuTexture {
    pub texture: Texture,
    pub view: TextureView,
}

impl Gpu {
    pub fn new(device: &Device, queue: &wgpu::Queue) -> Self {
        let sampler = |filter, wrap| device.create_sampler(&descriptors::sampler(filter, wrap));
        let wgpu::AdapterInfo { name, backend, device_type, .. } = device.adapter_info();
        let wraps = [AddressMode::ClampToEdge, AddressMode::Repeat, AddressMode::MirrorRepeat];
        Self {
            samplers: [FilterMode::Linear, FilterMode::Nearest].map(|filter| wraps.map(|wrap| sampler(filter, wrap))),
            deferred_submits: DeferredSubmits::default(),
            adapter_name: name,
            limits: device.limits(),
            traits: DeviceTraits {
                first_vertex_provokes: backend != wgpu::Backend::Gl,
                is_cpu: device_type == wgpu::DeviceType::Cpu,
                float32: float32(device),
            },
            device: device.clone(),
            queue: queue.clone(),
        }
    }

    pub fn with_traits(&self, config: HostConfig) -> HostConfig {
        HostConfig { float32: self.traits.float32, ..config }
    }

    pub fn sampler(&self, filter: Filter, wrap: Wrap) -> &wgpu::Sampler {
        &self.samplers[filter as usize][wrap as usize]
    }

    /// A texture that can be drawn, sampled and copied.
    pub fn target(&self, label: &str, TextureDesc { size, format }: TextureDesc) -> GpuTexture {
        GpuTexture::new(&self.device, label, size, format::of(format, false), GpuTexture::EVERY_USE)
    }
}

/// Only the adapter knows whether OpenGL can draw into them, and a host gives none.
fn float32(device: &Device) -> Float32 {
    let target = descriptors::texture("postfx probe", [1, 1], TextureFormat::Rgba32Float, GpuTexture::EVERY_USE);
    if device.adapter_info().backend == wgpu::Backend::Gl && guarded(device, || device.create_texture(&target)).is_err()
    {
        Float32::Read
    } else if device.features().contains(wgpu::Features::FLOAT32_FILTERABLE) {
        Float32::Filtered
    } else {
        Float32::Drawn
    }
}

/// A buffer that can be copied into, besides `usage`.
pub fn buffer(device: &Device, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    let usage = usage | wgpu::BufferUsages::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false })
}

pub fn pipeline_layout(device: &Device, label: &str, groups: &[Option<&BindGroupLayout>]) -> wgpu::PipelineLayout {
    let layout = wgpu::PipelineLayoutDescriptor { label: Some(label), bind_group_layouts: groups, immediate_size: 0 };
    device.create_pipeline_layout(&layout)
}

/// Binds `resources` to the numbers from 0 on.
pub fn bind_group<'a>(
    device: &Device,
    layout: &BindGroupLayout,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some("postfx"), layout, entries: &entries })
}

/// Returns the device's errors from `work`, where wgpu by itself would panic.
pub fn guarded<T>(device: &Device, work: impl FnOnce() -> T) -> Result<T> {
    let scopes = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal, wgpu::ErrorFilter::OutOfMemory];
    let scopes = scopes.map(|filter| device.push_error_scope(filter));
    let result = work();
    let errors = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop()));
    let Some(error) = errors.reduce(|first, _| first) else { return Ok(result) };
    let on_one_line = error.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
    Err(ErrorKind::Device.error(format!("the device refused: {on_one_line}")))
}

impl GpuTexture {
    pub const EVERY_USE: TextureUsages = Self::UPLOADED.union(TextureUsages::RENDER_ATTACHMENT);
    pub const UPLOADED: TextureUsages =
        TextureUsages::TEXTURE_BINDING.union(TextureUsages::COPY_SRC).union(TextureUsages::COPY_DST);

    pub fn new(device: &Device, label: &str, size: [u32; 2], format: TextureFormat, usage: TextureUsages) -> Self {
        Self::of(&device.create_texture(&descriptors::texture(label, size, format, usage)))
    }

    pub fn of(texture: &Texture) -> Self {
        let aspect = format::aspect(texture.format());
        let view = texture.create_view(&wgpu::TextureViewDescriptor {
            mip_level_count: Some(1),
            aspect,
            ..Default::default()
        });
        Self { texture: texture.clone(), view }
    }

    pub fn size(&self) -> [u32; 2] {
        [self.texture.width(), self.texture.height()]
    }

    pub fn bytes(&self) -> u64 {
        self.texture.format().theoretical_memory_footprint(self.texture.size())
    }

    pub fn at(&self, [x, y]: [u32; 2]) -> wgpu::TexelCopyTextureInfo<'_> {
        wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..self.texture.as_image_copy() }
    }

    /// Replaces every pixel, ahead of whatever is submitted next.
    pub fn write(&self, queue: &wgpu::Queue, bytes: &[u8]) {
        let bytes_per_row = Some((bytes.len() / self.texture.height() as usize) as u32);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        queue.write_texture(self.at([0, 0]), bytes, layout, self.texture.size());
    }

    pub fn copy_to(&self, encoder: &mut CommandEncoder, other: &Self) {
        encoder.copy_texture_to_texture(self.at([0, 0]), other.at([0, 0]), self.texture.size());
    }

    pub(crate) fn copy_part_to(&self, encoder: &mut CommandEncoder, other: &Self, [x, y, right, end]: Rectangle) {
        let extent = wgpu::Extent3d { width: right - x, height: end - y, depth_or_array_layers: 1 };
        encoder.copy_texture_to_texture(self.at([x, y]), other.at([x, y]), extent);
    }

    pub(crate) fn copy_to_buffer(&self, encoder: &mut CommandEncoder, buffer: &wgpu::Buffer, row_bytes: u32) {
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        encoder.copy_texture_to_buffer(
            self.at([0, 0]),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            self.texture.size(),
        );
    }

    pub fn clear(&self, encoder: &mut CommandEncoder, colour: [f32; 4]) {
        let [r, g, b, a] = colour.map(f64::from);
        self.begin(encoder, "postfx clear", LoadOp::Clear(wgpu::Color { r, g, b, a }));
    }

    pub fn begin<'a>(&self, encoder: &'a mut CommandEncoder, label: &str, load: LoadOp<wgpu::Color>) -> RenderPass<'a> {
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let target = wgpu::RenderPassColorAttachment { view: &self.view, depth_slice: None, resolve_target: None, ops };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &[Some(target)],
            ..Default::default()
        })
    }
}
