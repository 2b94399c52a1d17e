//! Gives egui the window's events, and draws what it makes over the image.

use egui::{
    ClippedPrimitive, Context,
    epaint::{ImageDelta, TextureAtlas},
};
use postfx_gpu::context::GpuContext;
use winit::{event::WindowEvent, window::Window};

pub struct Overlay {
    input: egui_winit::State,
    renderer: egui_wgpu::Renderer,
    meshes: Vec<ClippedPrimitive>,
    /// The last frame's meshes may still use them.
    stale_textures: Vec<egui::TextureId>,
}

fn renderer(device: &wgpu::Device, format: wgpu::TextureFormat) -> egui_wgpu::Renderer {
    egui_wgpu::Renderer::new(device, format, egui_wgpu::RendererOptions { dithering: false, ..Default::default() })
}

impl Overlay {
    pub fn new(GpuContext { device, .. }: &GpuContext, window: &Window, format: wgpu::TextureFormat) -> Self {
        let context = Context::default();
        context.set_theme(egui::Theme::Dark);
        context.all_styles_mut(|style| {
            style.visuals.widgets.noninteractive.fg_stroke.color = egui::Color32::from_gray(195);
            style.visuals.slider_trailing_fill = true;
            style.spacing.scroll = egui::style::ScrollStyle::solid();
            style.interaction.selectable_labels = false;
        });
        let (scale, side) = (window.scale_factor() as f32, device.limits().max_texture_dimension_2d as usize);
        Self {
            input: egui_winit::State::new(context, egui::ViewportId::ROOT, window, Some(scale), None, Some(side)),
            renderer: renderer(device, format),
            meshes: Vec::new(),
            stale_textures: Vec::new(),
        }
    }

    pub fn move_to(&mut self, GpuContext { device, queue, .. }: &GpuContext, format: wgpu::TextureFormat) {
        self.renderer = renderer(device, format);
        // After its first pass egui sends only new glyphs. The thumbnails are drawn again.
        let context = self.input.egui_ctx();
        if context.cumulative_pass_nr() > 0 {
            let glyphs = ImageDelta::full(context.fonts(|fonts| fonts.image()), TextureAtlas::texture_options());
            self.renderer.update_texture(device, queue, egui::TextureId::default(), &glyphs);
        }
    }

    /// Whether the event was meant for the panel.
    pub fn handle_event(&mut self, window: &Window, event: &WindowEvent) -> bool {
        let context = self.input.egui_ctx();
        let is_choosing =
            egui::Popup::is_any_open(context) || context.memory(|memory| memory.top_modal_layer().is_some());
        self.input.on_window_event(window, event).consumed || is_choosing
    }

    pub fn pixels_per_point(&self) -> f32 {
        self.input.egui_ctx().pixels_per_point()
    }

    pub fn update(
        &mut self,
        GpuContext { device, queue, .. }: &GpuContext,
        window: &Window,
        show: impl FnMut(&mut egui::Ui),
    ) {
        let (input, context) = (self.input.take_egui_input(window), self.input.egui_ctx().clone());
        let mut output = context.run_ui(input, show);
        self.input.handle_platform_output(window, output.platform_output);
        self.stale_textures.drain(..).for_each(|id| self.renderer.free_texture(&id));
        for (id, changes) in output.textures_delta.set.drain() {
            changes.iter().for_each(|change| self.renderer.update_texture(device, queue, id, change));
        }
        self.stale_textures.extend(output.textures_delta.free.drain());
        self.meshes = context.tessellate(output.shapes, output.pixels_per_point);
    }

    pub fn draw(
        &mut self,
        gpu: &GpuContext,
        encoder: &mut wgpu::CommandEncoder,
        onto: &postfx_gpu::device::GpuTexture,
    ) {
        // egui panics on a lost device.
        if self.meshes.is_empty() || gpu.is_lost() {
            return;
        }
        let presenter =
            egui_wgpu::ScreenDescriptor { size_in_pixels: onto.size(), pixels_per_point: self.pixels_per_point() };
        self.renderer.update_buffers(&gpu.device, &gpu.queue, encoder, &self.meshes, &presenter);
        let mut pass = onto.begin(encoder, "panel", wgpu::LoadOp::Load).forget_lifetime();
        self.renderer.render(&mut pass, &self.meshes, &presenter);
    }
}
