//! A pass that brings a vertex and a fragment shader of its own. The front end that made it also writes its program.

use super::{Filter, Format, Scalar, Size, TextureDesc};
use crate::{camera::Camera, error::Result};
use std::{
    any::Any,
    fmt::Debug,
    hash::{Hash, Hasher},
    sync::Arc,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Geometry {
    Triangle,
    Quad,
    /// A quad for each of the world's instances.
    Instances,
}

pub trait Raster: Any + Debug + Send + Sync {
    /// Whether it samples this one of its node's inputs.
    fn reads(&self, input: usize) -> bool;
    fn draw(&self, config: &RasterConfig) -> RasterDraw;
}

/// What a plan knows of a raster pass's textures.
pub struct RasterConfig<'a> {
    pub inputs: Vec<RasterInput>,
    pub output: TextureDesc,
    pub output_is_srgb: bool,
    pub declared_size: Size,
    pub screen: [u32; 2],
    pub top_down: bool,
    pub reversed_depth: bool,
    /// The program need only serve frames with these same constant inputs.
    pub is_specialised: bool,
    /// Makes a constant of a parameter that has not been set.
    pub fold: &'a dyn Fn(Scalar) -> Scalar,
}

#[derive(Clone, Copy)]
pub struct RasterInput {
    pub desc: TextureDesc,
    /// That of the texture which is bound, after copies have been skipped.
    pub bound_format: Format,
    pub filter: Filter,
    /// Its colour, if it has only one in this frame. A tiny texture is then bound.
    pub constant: Option<[f32; 4]>,
    pub may_be_constant: bool,
}

pub struct RasterDraw {
    pub shaders: Arc<dyn RasterShaders>,
    pub geometry: Geometry,
    pub culls: bool,
    /// The input and the filter of each binding.
    pub textures: Vec<(usize, Filter)>,
    /// The start of its uniforms. [`RasterShaders::frame_uniforms`] gives the rest.
    pub numbers: Vec<Scalar>,
    pub uniform_bytes: u64,
}

/// What a front end's simulation gives one frame.
#[derive(Default)]
pub struct WorldFrame {
    pub time: f64,
    /// Packed as its shaders read them.
    pub instances: Vec<[u32; 3]>,
    /// How often it has cleared the persistent targets.
    pub resets: u64,
}

#[derive(Clone, Copy)]
pub struct DeviceTraits {
    pub first_vertex_provokes: bool,
    pub is_cpu: bool,
    pub float32: Float32,
}

pub trait RasterShaders: Debug + Send + Sync {
    /// The vertex shader and the fragment shader, each with the entry point `main`. Call it on a deep stack.
    fn modules(&self, device: DeviceTraits) -> Result<[naga::Module; 2]>;
    fn frame_uniforms(&self, world: &WorldFrame, camera: &Camera, uniforms: &mut Vec<f32>);
    /// Shaders with the same texts share a program.
    fn texts(&self) -> Vec<&str>;
}

impl PartialEq for dyn RasterShaders {
    fn eq(&self, other: &Self) -> bool {
        self.texts() == other.texts()
    }
}

impl Eq for dyn RasterShaders {}

impl Hash for dyn RasterShaders {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.texts().hash(hasher);
    }
}

/// The most that a device does with textures of 32-bit floats.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Float32 {
    Read,
    Drawn,
    Filtered,
}
