//! Puts the finished image in the window, as large as fits and with its bytes unchanged.

use glam::{UVec2, Vec2};
use postfx_core::error::Result;
use postfx_gpu::{
    context::GpuContext,
    descriptors,
    device::{GpuTexture, bind_group, guarded},
    frame_cache::FrameCache,
};
use wgpu::{BindingResource, CurrentSurfaceTexture};

pub struct Presenter {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    /// Only a new surface can fix that.
    pub is_lost: bool,
    /// For filtered colour, nearest-texel colour, and depth.
    pipelines: [wgpu::RenderPipeline; 3],
    groups: FrameCache<(wgpu::TextureView, usize), wgpu::BindGroup>,
}

/// An image, and where it goes.
pub struct ScreenQuad<'a> {
    pub texture: &'a GpuTexture,
    /// The window's top left part, into which it is fitted.
    pub area: [u32; 2],
    /// The window's first column in which it does not show.
    pub up_to: u32,
    /// Enlarged, it shows its texels, and is not smoothed.
    pub is_nearest: bool,
}

impl Presenter {
    pub fn new(GpuContext { adapter, device, .. }: &GpuContext, surface: wgpu::Surface<'static>) -> Result<Self> {
        let mut config = surface
            .get_default_config(adapter, 1, 1)
            .ok_or_else(|| "the adapter cannot draw into this window".to_owned())?;
        let is_plain = |format: &wgpu::TextureFormat| {
            matches!(format, wgpu::TextureFormat::Rgba8Unorm | wgpu::TextureFormat::Bgra8Unorm)
        };
        config.format = surface.get_capabilities(adapter).formats.into_iter().find(is_plain).unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let module = &device.create_shader_module(wgpu::include_wgsl!("presenter.wgsl"));
        let constants = &[("IS_SRGB", f64::from(config.format.is_srgb()))];
        let targets = &[Some(config.format.into())];
        let pipelines = ["smoothed", "nearest", "depth"].map(|entry| {
            let mut pipeline = descriptors::render_pipeline("window", module, entry, targets);
            pipeline.fragment.iter_mut().for_each(|fragment| fragment.compilation_options.constants = constants);
            device.create_render_pipeline(&pipeline)
        });
        Ok(Self { surface, config, is_configured: false, is_lost: false, pipelines, groups: FrameCache::default() })
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.config.format
    }

    /// `cover` draws over the quads.
    pub fn present<'a>(
        &mut self,
        gpu @ GpuContext { device, queue, .. }: &GpuContext,
        window: &winit::window::Window,
        size: [u32; 2],
        background: wgpu::Color,
        quads: impl Iterator<Item = ScreenQuad<'a>>,
        cover: impl FnOnce(&mut wgpu::CommandEncoder, &GpuTexture),
    ) -> Result<()> {
        if !self.is_configured || [self.config.width, self.config.height] != size {
            [self.config.width, self.config.height] = size;
            self.is_configured = false;
            // wgpu does not distinguish a lost surface from other errors here.
            guarded(device, || self.surface.configure(device, &self.config)).inspect_err(|_| self.is_lost = true)?;
        }
        // What follows panics on a lost device.
        if gpu.is_lost() {
            return Ok(());
        }
        let current = self.surface.get_current_texture();
        self.is_lost = matches!(current, CurrentSurfaceTexture::Lost);
        self.is_configured = matches!(
            current,
            CurrentSurfaceTexture::Success(_) | CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded
        );
        let (CurrentSurfaceTexture::Success(target) | CurrentSurfaceTexture::Suboptimal(target)) = current else {
            return Ok(());
        };
        let (mut encoder, onto) = (device.create_command_encoder(&Default::default()), GpuTexture::of(&target.texture));
        let mut pass = onto.begin(&mut encoder, "screen", wgpu::LoadOp::Clear(background));
        quads.for_each(|quad| self.draw(device, &mut pass, &quad));
        drop(pass);
        self.groups.keep_for(1);
        cover(&mut encoder, &onto);
        queue.submit([encoder.finish()]);
        window.pre_present_notify();
        queue.present(target);
        // A lost device presents nothing, and wgpu panics if the surface goes while this is still out.
        onto.texture.destroy();
        Ok(())
    }

    fn draw(&mut self, device: &wgpu::Device, pass: &mut wgpu::RenderPass, quad: &ScreenQuad) {
        let (corner, fitted) = fitted(quad.texture.size(), quad.area);
        let own = UVec2::from(quad.texture.size()).as_vec2();
        let is_nearest = fitted == own || (quad.is_nearest && fitted.x > own.x);
        let format = quad.texture.texture.format();
        let is_depth = format.has_depth_aspect() || format == wgpu::TextureFormat::R32Float;
        let kind = if is_depth { 2 } else { usize::from(is_nearest) };
        let pipeline = &self.pipelines[kind];
        let group = self.groups.get_or(&(quad.texture.view.clone(), kind), || {
            bind_group(device, &pipeline.get_bind_group_layout(0), [BindingResource::TextureView(&quad.texture.view)])
        });
        let width = quad.up_to.saturating_sub(corner.x as u32).min(fitted.x as u32);
        pass.set_viewport(corner.x, corner.y, fitted.x, fitted.y, 0.0, 1.0);
        pass.set_scissor_rect(corner.x as u32, corner.y as u32, width, fitted.y as u32);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
    }
}

/// The corner and the size of an image that is as large as `area` allows, and in its middle.
pub fn fitted(image: [u32; 2], area: [u32; 2]) -> (Vec2, Vec2) {
    let [image, area] = [image, area].map(|size| UVec2::from(size).as_vec2());
    let fitted = (image * (area / image).min_element()).round().clamp(Vec2::ONE, area);
    (((area - fitted) / 2.0).floor(), fitted)
}
