//! The CPU's share of a demo frame, beside the least that wgpu and the driver take for as many passes.

use crate::{CASES, growth::cost, median};
use postfx::wgpu;
use std::{path::Path, time::Instant};

const FRAMES: usize = 60;
/// A driver that draws on the CPU empties its caches with a large picture, as a GPU would not.
const SIZES: [[u32; 2]; 2] = [[64, 36], [1920, 1080]];
const MOVING: (&str, &str, &str) = (
    "the same, both moving",
    "demo",
    "send greyscale 1 linear 0.01 from 0.5\nsend rotation 0.4 linear 0.01 from 0.125",
);
const COPY: &str = "
@group(0) @binding(0) var picture: texture_2d<f32>;
@vertex fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner & 2u) * 2.0 - 1.0, 0.0, 1.0);
}
@fragment fn fragment(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return textureLoad(picture, vec2i(at.xy), 0).bgra;
}";

pub fn print_table(folder: &Path) {
    println!("\n| CPU, ms | 64×36 | 1920×1080 |\n| --- | --- | --- |");
    for (case, pipeline, script) in CASES[..3].iter().chain([&MOVING]) {
        let [tiny, large] = SIZES
            .map(|[width, height]| cost(folder, &format!("{pipeline} --size {width}x{height}"), script, FRAMES).cpu);
        println!("| {case} | {tiny:.3} | {large:.3} |");
    }
    for (case, passes) in [("one pass", 1), ("four passes", 4)] {
        let [tiny, large] = SIZES.map(|size| bare_ms(size, passes));
        println!("| {case} in bare wgpu | {tiny:.3} | {large:.3} |");
    }
}

/// Copies to and fro between two textures, with no uniform.
fn bare_ms([width, height]: [u32; 2], passes: usize) -> f64 {
    let vulkan = wgpu::InstanceDescriptor {
        backends: wgpu::Backends::VULKAN,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    let adapter = pollster::block_on(wgpu::Instance::new(vulkan).request_adapter(&Default::default())).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let format = wgpu::TextureFormat::Rgba8Unorm;
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(COPY.into()),
    });
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let texture = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    };
    let views = [(); 2].map(|()| device.create_texture(&texture).create_view(&Default::default()));
    let groups = views.each_ref().map(|view| {
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(view) }];
        let layout = &pipeline.get_bind_group_layout(0);
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    });
    median((0..3 * FRAMES).map(|_| {
        let start = Instant::now();
        let mut encoder = device.create_command_encoder(&Default::default());
        for number in 0..passes {
            let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
            let view = &views[1 - number % 2];
            let target = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(target)],
                ..Default::default()
            });
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, &groups[number % 2], &[]);
            pass.draw(0..3, 0..1);
        }
        queue.submit([encoder.finish()]);
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        milliseconds
    }))
}
