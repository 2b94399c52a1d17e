//! The host's context: what it can do, and a wgpu device that draws in it.

use super::{shims, window_system::WindowSystem};
use glow::{self as gl, HasContext};
use postfx_core::error::Result;
use postfx_gpu::context::{self, GpuContext};
use std::ffi::CStr;

/// What OpenGL 3.3 took in that we use. Every driver that stops at 3.2 because it was asked to has them.
const EXTENSIONS_OF_3_3: [&str; 3] = ["GL_ARB_sampler_objects", "GL_ARB_shader_bit_encoding", "GL_ARB_texture_swizzle"];

macro_rules! raw_functions {
    ($($name:ident = $symbol:ident($($argument:ident: $kind:ty),*) $(-> $result:ty)?;)*) => {
        struct RawFunctions {
            $($name: Option<unsafe extern "system" fn($($kind),*) $(-> $result)?>),*
        }

        impl RawFunctions {
            #[expect(clippy::missing_transmute_annotations)]
            unsafe fn load(system: &WindowSystem) -> Self {
                Self { $($name: unsafe { std::mem::transmute(system.function(stringify!($symbol))) }),* }
            }
        }

        impl GlContext {
            $(pub unsafe fn $name(&self, $($argument: $kind),*) $(-> $result)? {
                unsafe { self.raw.$name.expect(stringify!($symbol))($($argument),*) }
            })*
        }
    };
}

// What glow lacks. Its `bind_buffer_range` would cut an offset to 32 bits.
raw_functions! {
    bind_range = glBindBufferRange(target: u32, index: u32, buffer: u32, offset: isize, size: isize);
    clip_control = glClipControl(origin: u32, depth: u32);
    get_doubles = glGetDoublev(what: u32, into: &mut [f64; 2]);
    get_indexed_bools = glGetBooleani_v(what: u32, index: u32, into: &mut [u8; 4]);
    get_integers = glGetIntegerv(what: u32, into: *mut i32);
    get_string = glGetString(what: u32) -> *const u8;
    get_string_at = glGetStringi(what: u32, index: u32) -> *const u8;
    is_enabled_at = glIsEnabledi(what: u32, index: u32) -> u8;
    provoking_vertex = glProvokingVertex(mode: u32);
}

/// Its methods may be called only while it is current.
pub struct GlContext {
    gl: gl::Context,
    raw: RawFunctions,
    pub system: WindowSystem,
    pub version: (i32, i32),
    pub is_compatibility: bool,
    /// Whether it has these for each viewport, and for each draw buffer.
    pub has_viewports: bool,
    pub has_blend_functions: bool,
    pub clip_planes: u32,
}

impl std::ops::Deref for GlContext {
    type Target = gl::Context;

    fn deref(&self) -> &gl::Context {
        &self.gl
    }
}

impl GlContext {
    pub fn current() -> Result<Self> {
        let advice = "postfx needs desktop OpenGL 3.2 or later, or else POSTFX_BACKEND_PIXELS";
        let system = WindowSystem::of_current_context()
            .ok_or_else(|| format!("no EGL, GLX, WGL or CGL context is current on this thread; {advice}"))?;
        // SAFETY: the context is current, and each query is one that its version has.
        unsafe {
            // Checked before glow loads, which panics on a version that it cannot parse.
            let get_string: Option<unsafe extern "system" fn(u32) -> *const u8> =
                std::mem::transmute(system.function("glGetString"));
            let [name, renderer] =
                [gl::VERSION, gl::RENDERER].map(|what| text(get_string.map_or(std::ptr::null(), |get| get(what))));
            let mut numbers = name.split(['.', ' ']).map_while(|part| part.parse().ok());
            let Some(version) = numbers.next().zip(numbers.next()).filter(|&version| version >= (3, 2)) else {
                return Err(format!("the context is `{name}` on {renderer}; {advice}").into());
            };
            // Below OpenGL 4, WGL knows the blend functions of one draw buffer only by their extension's names.
            let gl = gl::Context::from_loader_function(|name| match system.function(name) {
                missing if missing.is_null() => system.function(&format!("{name}ARB")),
                found => found,
            });
            let is_compatibility =
                gl.get_parameter_i32(gl::CONTEXT_PROFILE_MASK) as u32 & gl::CONTEXT_CORE_PROFILE_BIT == 0;
            let has = |since, extension| version >= since || gl.supported_extensions().contains(extension);
            if let Some(missing) = EXTENSIONS_OF_3_3.into_iter().find(|extension| !has((3, 3), *extension)) {
                return Err(format!("the context is `{name}` on {renderer}, and lacks {missing}; {advice}").into());
            }
            let has_viewports = has((4, 1), "GL_ARB_viewport_array");
            let has_blend_functions = has((4, 0), "GL_ARB_draw_buffers_blend");
            let (raw, clip_planes) = (RawFunctions::load(&system), gl.get_parameter_i32(gl::MAX_CLIP_DISTANCES) as u32);
            Ok(Self { gl, raw, system, version, is_compatibility, has_viewports, has_blend_functions, clip_planes })
        }
    }

    pub fn has(&self, since: (i32, i32), extension: &str) -> bool {
        self.version >= since || self.supported_extensions().contains(extension)
    }

    pub unsafe fn integers<const N: usize>(&self, what: u32) -> [i32; N] {
        let mut found = [0; N];
        unsafe { self.get_parameter_i32_slice(what, &mut found) };
        found
    }

    /// An enum value or a count.
    pub unsafe fn unsigned(&self, what: u32) -> u32 {
        unsafe { self.get_parameter_i32(what) as u32 }
    }

    /// Call it under a guard. It leaves the device's vertex array bound.
    pub unsafe fn open(&self) -> Result<GpuContext> {
        let options = wgpu::GlBackendOptions { debug_fns: wgpu::GlDebugFns::Disabled, ..Default::default() };
        let descriptor = wgpu::InstanceDescriptor {
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        let function = |name: &str| shims::find(name).unwrap_or_else(|| self.system.function(name));
        // SAFETY: the caller keeps the context current whenever the device is used or dropped.
        unsafe {
            let exposed = wgpu::hal::gles::Adapter::new_external(function, options)
                .ok_or_else(|| "wgpu cannot use this OpenGL context".to_owned())?;
            if !self.has((4, 3), "GL_ARB_ES3_compatibility") {
                // wgpu has asked for a limit that such a context lacks.
                self.get_error();
            }
            let features = exposed.features & wgpu::Features::FLOAT32_FILTERABLE;
            GpuContext::open(
                context::instance(descriptor, Some(wgpu::Backends::empty())).create_adapter_from_hal(exposed),
                features,
            )
        }
    }
}

pub unsafe fn text(pointer: *const u8) -> String {
    if pointer.is_null() { String::new() } else { unsafe { CStr::from_ptr(pointer.cast()) }.to_string_lossy().into() }
}
