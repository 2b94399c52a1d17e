//! librashader's OpenGL runtime, with the passes as a slang preset.

use crate::{
    chains::{Chain, Channel, Pass},
    job::{Contender, Job, median},
};
use glow::HasContext;
use image::{RgbaImage, imageops};
use khronos_egl as egl;
use librashader::{
    presets::ShaderFeatures,
    runtime::{
        FilterChainParameters, Size, Viewport,
        gl::{FilterChain, FilterChainOptions, GLImage},
    },
};
use std::{sync::Arc, time::Instant};

const PLATFORM_SURFACELESS: egl::Enum = 0x31DD;
const WARM_UP_FRAMES: usize = 3;

/// A context with no window, and the host's two textures, which are bottom up.
pub struct Host<'a> {
    job: &'a Job<'a>,
    gl: Arc<glow::Context>,
    input: GLImage,
    output: GLImage,
}

pub struct Librashader<'a> {
    host: &'a Host<'a>,
    /// With none, the host copies the picture itself.
    chain: Option<FilterChain>,
}

// SAFETY, throughout: the context stays current on the one thread, and EGL stays loaded.
impl<'a> Host<'a> {
    pub fn new(job: &'a Job) -> Self {
        let egl = Box::leak(Box::new(unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() }.expect("libEGL")));
        let display =
            unsafe { egl.get_platform_display(PLATFORM_SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE]) };
        let display = display.unwrap();
        egl.initialize(display).unwrap();
        egl.bind_api(egl::OPENGL_API).unwrap();
        let wanted = [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::NONE];
        let config = egl.choose_first_config(display, &wanted).unwrap().unwrap();
        let version = [egl::CONTEXT_MAJOR_VERSION, 4, egl::CONTEXT_MINOR_VERSION, 5, egl::NONE];
        let context = egl.create_context(display, config, None, &version).unwrap();
        egl.make_current(display, None, None, Some(context)).unwrap();
        let function = |name: &str| egl.get_proc_address(name).map_or(std::ptr::null(), |at| at as _);
        let gl = unsafe { glow::Context::from_loader_function(function) };

        let (flipped, [width, height]) = (imageops::flip_vertical(job.picture), job.size().map(|side| side as i32));
        let [input, output] = [(); 2].map(|()| unsafe {
            let handle = gl.create_texture().ok();
            gl.bind_texture(glow::TEXTURE_2D, handle);
            gl.tex_storage_2d(glow::TEXTURE_2D, 1, glow::RGBA8, width, height);
            let bytes = glow::PixelUnpackData::Slice(Some(&flipped));
            gl.tex_sub_image_2d(glow::TEXTURE_2D, 0, 0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, bytes);
            GLImage { handle, format: glow::RGBA8, size: Size::new(width as u32, height as u32) }
        });
        Self { job, gl: Arc::new(gl), input, output }
    }

    pub fn renderer(&self) -> String {
        unsafe { self.gl.get_parameter_string(glow::RENDERER) }
    }

    /// A preset cannot drop a pass from its middle, so an effect that is off is drawn at level 0.
    pub fn load(&self, chain: &Chain, is_merged: bool, is_on: bool) -> Librashader<'_> {
        let (passes, screen) = (chain.passes(is_merged), self.job.size());
        let mut preset = format!("shaders = {}\n", passes.len());
        for (index, pass) in passes.iter().enumerate() {
            let picture = if index > chain.small.len() { "Source" } else { "Original" };
            self.job.write(&format!("{index}.slang"), &slang(chain, pass, screen, picture));
            preset += &format!("shader{index} = {index}.slang\nfilter_linear{index} = true\n");
            preset += &format!("wrap_mode{index} = clamp_to_edge\n");
            if pass.is_small() {
                let [width, height] = pass.size(screen);
                preset += &format!("alias{index} = {}\nscale_type{index} = absolute\n", pass.name);
                preset += &format!("scale_x{index} = {width}\nscale_y{index} = {height}\n");
            } else {
                preset += &format!("scale_type{index} = viewport\n");
            }
        }
        self.job.write("chain.slangp", &preset);
        let options =
            FilterChainOptions { glsl_version: 450, use_dsa: true, force_no_mipmaps: true, disable_cache: true };
        let path = self.job.folder.join("chain.slangp");
        let loaded =
            unsafe { FilterChain::load_from_path(path, ShaderFeatures::NONE, self.gl.clone(), Some(&options)) };
        let loaded = loaded.unwrap();
        for Channel { name, level } in chain.channels.iter().filter(|_| is_on) {
            loaded.parameters().set_parameter_value(name, *level as f32).unwrap();
        }
        Librashader { host: self, chain: Some(loaded) }
    }

    pub fn bypass(&self) -> Librashader<'_> {
        Librashader { host: self, chain: None }
    }
}

impl Librashader<'_> {
    fn draw(&mut self) {
        let Host { gl, input, output, job } = self.host;
        match &mut self.chain {
            Some(chain) => {
                let viewport = Viewport { x: 0.0, y: 0.0, mvp: None, output, size: output.size };
                unsafe { chain.frame(input, &viewport, 0, None) }.unwrap();
            }
            None => {
                let ([from, to], kind) = ([input, output].map(|image| image.handle.unwrap()), glow::TEXTURE_2D);
                let [width, height] = job.size().map(|side| side as i32);
                unsafe { gl.copy_image_sub_data(from, kind, 0, 0, 0, 0, to, kind, 0, 0, 0, 0, width, height, 1) };
            }
        }
        unsafe { gl.finish() };
    }
}

impl Contender for Librashader<'_> {
    fn picture(&mut self) -> RgbaImage {
        let Host { gl, output, job, .. } = self.host;
        let (mut bytes, [width, height]) = (vec![0; job.picture.len()], job.size().map(|side| side as i32));
        // What the last chain left must not pass for this one's.
        unsafe {
            gl.bind_texture(glow::TEXTURE_2D, output.handle);
            let black = glow::PixelUnpackData::Slice(Some(&bytes));
            gl.tex_sub_image_2d(glow::TEXTURE_2D, 0, 0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, black);
        }
        self.draw();
        unsafe {
            gl.bind_texture(glow::TEXTURE_2D, output.handle);
            let into = glow::PixelPackData::Slice(Some(&mut bytes));
            gl.get_tex_image(glow::TEXTURE_2D, 0, glow::RGBA, glow::UNSIGNED_BYTE, into);
        }
        imageops::flip_vertical(&job.picture_of(bytes))
    }

    fn frame_ms(&mut self) -> f64 {
        let times = (0..WARM_UP_FRAMES + self.host.job.frames).map(|_| {
            let start = Instant::now();
            self.draw();
            start.elapsed().as_secs_f64() * 1e3
        });
        median(times.skip(WARM_UP_FRAMES))
    }
}

/// While the first effect is off, the vertex stage collapses a small pass, which nothing then reads.
fn slang(chain: &Chain, pass: &Pass, screen: [u32; 2], picture: &str) -> String {
    let (Pass { colour, reads, .. }, functions) = (pass, chain.glsl(screen, 1.0));
    let for_channels = |line: fn(&str) -> String| chain.channels.iter().map(|channel| line(channel.name)).collect();
    let parameters: String = for_channels(|name| format!("#pragma parameter {name} \"{name}\" 0.0 0.0 1.0 0.125\n"));
    let members: String = for_channels(|name| format!("float {name}; "));
    let levels: String = for_channels(|name| format!("#define {name}_level global.{name}\n"));
    let first = chain.channels[0].name;
    let shrinks = if pass.is_small() { format!(" * vec4(vec2({first}_level != 0.0), 1.0, 1.0)") } else { "".into() };
    let sampler = |(binding, name)| format!("layout(set = 0, binding = {binding}) uniform sampler2D {name};\n");
    let samplers: String = (1..).zip([&picture].into_iter().chain(*reads)).map(sampler).collect();

    // The levels go through the vertex stage too, since llvmpipe reads a flat input faster than a uniform.
    let used = chain.channels.iter().map(|channel| format!("{}_level", channel.name));
    let used = used.filter(|level| colour.contains(level)).map(|level| ["float".into(), level.clone(), level]);
    let ([mut outputs, mut stores, mut inputs, mut loads], mut location) = (<[String; 4]>::default(), 1);
    for [kind, name, value] in pass.hoisted.iter().map(|parts| parts.map(String::from)).chain(used) {
        outputs += &format!("layout(location = {location}) flat out {kind} flat_{name};\n");
        stores += &format!("flat_{name} = {value};\n");
        inputs += &format!("layout(location = {location}) flat in {kind} flat_{name};\n");
        loads += &format!("{kind} {name} = flat_{name};\n");
        location += if kind == "mat3x2" { 3 } else { 1 };
    }
    format!(
        "#version 450
{parameters}
layout(std140, set = 0, binding = 0) uniform UBO {{ mat4 MVP; uint FrameCount; {members}}} global;
{functions}
#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 uv;
{outputs}{levels}
void main() {{
    float seconds = float(global.FrameCount) / 60.0;
    gl_Position = (global.MVP * Position){shrinks};
    uv = TexCoord;
    {stores}
}}

#pragma stage fragment
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 FragColor;
{inputs}{samplers}#define picture {picture}
void main() {{
    {loads}
    FragColor = vec4({colour}, 1.0);
}}
"
    )
}
