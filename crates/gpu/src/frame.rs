//! What a host brings to one frame.

use crate::{device::Gpu, format};
use postfx_core::{
    camera::Camera,
    channel::CLOCK_PERIOD,
    control::Snapshot,
    error::{ErrorKind::Argument, Result, brief},
    flow::{HostConfig, HostTexture},
    graph::{Format, Graph, LayerId, TextureDesc},
    limits,
};
use wgpu::{Texture, TextureUsages};

/// The textures and the time of one call to [`Renderer::draw`](crate::Renderer::draw).
#[derive(Clone, Debug)]
pub struct Frame<'a> {
    pub(crate) main: &'a Texture,
    pub(crate) output: &'a Texture,
    pub(crate) time: f64,
    #[doc(hidden)]
    pub view: u32,
    layers: Vec<(&'a str, &'a Texture)>,
    pub(crate) stage: Option<&'a str>,
    camera: Camera,
    scroll: f32,
    /// A target to keep as the frame leaves it.
    #[doc(hidden)]
    pub shown: Option<&'a str>,
    /// The data texture will be displayed, even if no shader does.
    #[doc(hidden)]
    pub shows_data: bool,
    /// A redraw between two frames, which advances neither the frame's index nor a persistent target.
    #[doc(hidden)]
    pub is_redraw: bool,
    /// Gets the GPU's time before the plan's first step, and after each.
    #[doc(hidden)]
    pub timestamps: Option<&'a wgpu::QuerySet>,
}

/// `PostfxFrame` in `prelude.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct FrameBlock {
    time: f32,
    delta: f32,
    index: u32,
    scroll: f32,
    resolution: [f32; 2],
    near: f32,
    far: f32,
    view: [f32; 16],
    fov: f32,
    reversed_depth: u32,
    lens_shift: [f32; 2],
    origin: [f32; 3],
    lens_stretch: f32,
    date: [f32; 4],
    wrapped: f32,
    padding: [f32; 3],
}

impl<'a> Frame<'a> {
    /// Draws `main` through the pipeline into `output`, which may be the same texture. `time` is the host's
    /// clock in seconds; if it steps back, channels stand still for that frame.
    ///
    /// `main` needs the usage `TEXTURE_BINDING` and `output` needs `RENDER_ATTACHMENT`. With `COPY_SRC` and
    /// `COPY_DST` as well, a frame in which all is off is a copy and not a pass.
    pub fn new(main: &'a Texture, output: &'a Texture, time: f64) -> Self {
        let (view, layers, stage, camera, scroll, shown, shows_data, is_redraw, timestamps) = Default::default();
        Self { main, output, time, view, layers, stage, camera, scroll, shown, shows_data, is_redraw, timestamps }
    }

    /// Supplies `depth`: a depth texture, or raw depth values in a texture's red.
    #[must_use]
    pub fn depth(self, depth: &'a Texture) -> Self {
        self.layer("depth", depth)
    }

    /// Says how the scene and its depth were drawn.
    #[must_use]
    pub fn camera(self, camera: Camera) -> Self {
        Self { camera, ..self }
    }

    /// Supplies what a target holds at the start of the frame. A name that the pipeline lacks is ignored.
    #[must_use]
    pub fn layer(mut self, name: &'a str, texture: &'a Texture) -> Self {
        self.layers.push((name, texture));
        self
    }

    /// Sets `frame.scroll`, a number of the host's own for shaders to read.
    #[must_use]
    pub fn scroll(self, scroll: f32) -> Self {
        Self { scroll, ..self }
    }

    /// Picks one of 16 views, such as the eyes of a headset: 0 by default. Each has its own persistent
    /// targets, and the channels step only when a view is drawn again.
    #[must_use]
    pub fn view(self, view: u32) -> Self {
        Self { view, ..self }
    }

    /// Draws only the passes of one of the [stages](crate::Options::stages). A frame that names none draws all other
    /// passes, and comes last. All stages of one frame see the same channels and the same time.
    #[must_use]
    pub fn stage(self, name: &'a str) -> Self {
        Self { stage: Some(name), ..self }
    }

    #[doc(hidden)]
    pub fn check(&self) -> Result<()> {
        let (view, format, limit) = (self.view, self.output.format(), limits::VIEWS);
        if view >= limit {
            return Err(Argument.error(format!("view {view} is over the limit of {limit} views, which count from 0")));
        }
        self.camera.check()?;
        check_texture("the output", self.output, TextureUsages::RENDER_ATTACHMENT)?;
        if format::describe(format).0 == Format::Foreign {
            return Err(Argument.error(format!("the output has the format {format:?}, which postfx cannot draw into")));
        }
        let mut inputs = [("main", self.main)].into_iter().chain(self.layers.iter().copied());
        inputs.try_for_each(|(name, texture)| check_texture(name, texture, TextureUsages::TEXTURE_BINDING))
    }

    pub(crate) fn texture(&self, graph: &Graph, layer: LayerId) -> Option<&'a Texture> {
        let named = || self.layers.iter().rfind(|(name, _)| *name == graph.layers[layer].name).map(|layer| layer.1);
        if layer == LayerId::MAIN { Some(self.main) } else { named() }
    }

    pub(crate) fn config(&self, graph: &Graph, snapshot: &Snapshot, top_down: bool, gpu: &Gpu) -> HostConfig {
        let named =
            self.layers.iter().filter_map(|(name, _)| graph.layer(name)).filter(|&layer| layer != LayerId::MAIN);
        let supplied = named.filter_map(|layer| Some((layer, self.texture(graph, layer)?)));
        let mut inputs = [(LayerId::MAIN, self.main)].into_iter().chain(supplied.clone());
        let with_pixels = snapshot.overrides.pixels.keys().filter_map(|name| graph.layer(name));
        HostConfig {
            main: host_texture(self.main, TextureUsages::COPY_SRC),
            layers: supplied.map(|(layer, texture)| (layer, host_texture(texture, TextureUsages::COPY_SRC))).collect(),
            output: host_texture(self.output, TextureUsages::COPY_DST),
            in_place: inputs.find(|(_, texture)| *texture == self.output).map(|(layer, _)| layer),
            blends_hold: false,
            with_pixels: with_pixels.filter(|&layer| !graph.is_depth(layer)).collect(),
            set_params: snapshot.params.set.clone(),
            shown: self.shown.and_then(|name| graph.targets.get(graph.target_name(name)).copied()),
            top_down,
            reversed_depth: self.camera.reversed,
            float32: gpu.traits.float32,
        }
    }

    /// The camera, and the image's width over its height.
    pub(crate) fn lens(&self) -> (&Camera, f32) {
        (&self.camera, self.main.width() as f32 / self.main.height() as f32)
    }

    #[doc(hidden)]
    pub fn block(&self, snapshot: &Snapshot) -> FrameBlock {
        let Camera { near, far, fov, reversed, shift, aspect, .. } = self.camera;
        let origin = self.camera.origin();
        let time = snapshot.time.rem_euclid(CLOCK_PERIOD) as f32 % CLOCK_PERIOD as f32;
        FrameBlock {
            time,
            delta: snapshot.delta as f32,
            index: snapshot.index as u32,
            scroll: self.scroll,
            resolution: [self.main.width() as f32, self.main.height() as f32],
            near,
            far,
            view: self.camera.view_from(origin).as_mat4().to_cols_array(),
            fov: fov.to_radians(),
            reversed_depth: reversed.into(),
            lens_shift: shift,
            origin: origin.as_vec3().into(),
            lens_stretch: aspect.map_or(0.0, |aspect| aspect / self.lens().1 - 1.0),
            date: snapshot.date,
            wrapped: (snapshot.seconds - f64::from(time)) as f32,
            padding: [0.0; 3],
        }
    }
}

fn host_texture(texture: &Texture, to_copy: TextureUsages) -> HostTexture {
    let (format, srgb) = format::describe(texture.format());
    let desc = TextureDesc { size: [texture.width(), texture.height()], format };
    HostTexture { desc, srgb, copyable: texture.usage().contains(to_copy) }
}

fn check_texture(name: &str, texture: &Texture, usage: TextureUsages) -> Result<()> {
    let cause = if texture.dimension() != wgpu::TextureDimension::D2 || texture.depth_or_array_layers() != 1 {
        "is not a plain 2D texture".into()
    } else if texture.sample_count() != 1 {
        "is multisampled; resolve it first".into()
    } else if !texture.usage().contains(usage) {
        format!("lacks the usage {usage:?}")
    } else if !format::reads_as_floats(texture.format()) {
        format!("has the format {:?}, which a shader cannot read as floats", texture.format())
    } else {
        return Ok(());
    };
    Err(Argument.error(format!("the texture for {} {cause}", brief(name))))
}
