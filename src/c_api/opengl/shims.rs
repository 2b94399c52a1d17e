//! The OpenGL functions that wgpu gets in place of the driver's.
//!
//! wgpu sets the state of every viewport and draw buffer at once, though it uses only the first of each, and binds
//! texture units that nobody can know beforehand. Through these it touches so little that saving it all is cheap.
//! They also let it run on OpenGL 3.2.
#![expect(unsafe_op_in_unsafe_fn)]

use super::{
    context::{GlContext, text},
    state::Touched,
};
use glow::{self as gl, HasContext};
use std::{
    cell::Cell,
    ffi::{CStr, c_char, c_void},
    num::NonZero,
};

/// Stands for a uniform block that the driver has optimised away, at which wgpu would panic.
const NO_BLOCK: u32 = gl::INVALID_INDEX - 1;

thread_local! {
    /// Those of the guard that this thread is under.
    pub static GUARDED: Cell<Option<(*const GlContext, *const Touched)>> = const { Cell::new(None) };
}

macro_rules! shims {
    (|$gl:ident, $touched:ident| $($name:ident($($argument:ident: $kind:ty),*) $(-> $result:ty)? $body:block)*) => {
        pub fn find(name: &str) -> Option<*const c_void> {
            $(
                #[expect(non_snake_case)]
                #[allow(unused_variables, clippy::unused_unit)]
                unsafe extern "system" fn $name($($argument: $kind),*) $(-> $result)? {
                    let Some((context, touched)) = GUARDED.get() else { return Default::default() };
                    // SAFETY: the guard lives, so its context is current.
                    let ($gl, $touched) = (&*context, &*touched);
                    $body
                }
                if name == stringify!($name) {
                    return Some($name as *const c_void);
                }
            )*
            None
        }
    };
}

shims! { |gl, touched|
    glEnable(what: u32) { touched.switch(gl, what, true) }
    glDisable(what: u32) { touched.switch(gl, what, false) }
    glActiveTexture(unit: u32) { touched.activate(gl, unit - gl::TEXTURE0) }
    glBindSampler(unit: u32, sampler: u32) { touched.bind_sampler(gl, unit, NonZero::new(sampler).map(gl::NativeSampler)) }
    // The guard has set the first two as wgpu always does, and no depth or stencil of ours is ever read.
    glColorMask(red: u8, green: u8, blue: u8, alpha: u8) {}
    glDepthRangef(near: f32, far: f32) {}
    glClearDepthf(depth: f32) {}
    glDepthMask(flag: u8) {}
    glStencilMask(mask: u32) {}
    glViewport(x: i32, y: i32, width: i32, height: i32) { set_viewport(gl, [x, y, width, height].map(|side| side as f32)) }
    glScissor(x: i32, y: i32, width: i32, height: i32) { set_scissor(gl, [x, y, width, height]) }
    glBlendFunc(source: u32, target: u32) { touched.blend(gl, |now| now[..4].copy_from_slice(&[source, target, source, target])) }
    glBlendFuncSeparate(source: u32, target: u32, source_alpha: u32, target_alpha: u32) {
        touched.blend(gl, |now| now[..4].copy_from_slice(&[source, target, source_alpha, target_alpha]))
    }
    glBlendEquation(both: u32) { touched.blend(gl, |now| now[4..].fill(both)) }
    glBlendEquationSeparate(colour: u32, alpha: u32) { touched.blend(gl, |now| now[4..].copy_from_slice(&[colour, alpha])) }

    glGetString(what: u32) -> *const u8 {
        if what == gl::VERSION && gl.version < (3, 3) { c"3.3".as_ptr().cast() } else { gl.get_string(what) }
    }
    // wgpu looks for float targets only among the extensions, though every desktop context has them. So there is one more.
    glGetIntegerv(what: u32, into: *mut i32) {
        gl.get_integers(what, into);
        if what == gl::NUM_EXTENSIONS {
            *into += 1;
        }
    }
    glGetStringi(what: u32, index: u32) -> *const u8 {
        // Given compute shaders by an extension, wgpu writes GLSL that a 3.3 context refuses.
        let name = index.checked_sub(1).map(|index| gl.get_string_at(what, index));
        name.filter(|&name| text(name) != "GL_ARB_compute_shader").unwrap_or(c"GL_EXT_color_buffer_float".as_ptr().cast())
    }
    glShaderSource(shader: u32, count: i32, texts: *const *const u8, lengths: *const i32) {
        // wgpu gives one text, with its length, that starts with `#version`.
        let source = String::from_utf8_lossy(std::slice::from_raw_parts(*texts, *lengths as usize));
        let next = if gl.version < (3, 3) { "\n#extension GL_ARB_shader_bit_encoding : enable\n" } else { "\n" };
        NonZero::new(shader).inspect(|&shader| gl.shader_source(gl::NativeShader(shader), &source.replacen('\n', next, 1)));
    }
    glGetUniformBlockIndex(program: u32, name: *const c_char) -> u32 {
        let find = |program| gl.get_uniform_block_index(gl::NativeProgram(program), CStr::from_ptr(name).to_str().ok()?);
        NonZero::new(program).and_then(find).unwrap_or(NO_BLOCK)
    }
    glUniformBlockBinding(program: u32, block: u32, slot: u32) {
        let program = NonZero::new(program).filter(|_| block != NO_BLOCK);
        program.inspect(|&program| gl.uniform_block_binding(gl::NativeProgram(program), block, slot));
    }
}

/// Of the first viewport alone.
pub unsafe fn set_viewport(gl: &GlContext, area: [f32; 4]) {
    let [x, y, width, height] = area.map(|side| side as i32);
    if gl.has_viewports { gl.viewport_f32_slice(0, 1, &[area]) } else { gl.viewport(x, y, width, height) }
}

/// Likewise.
pub unsafe fn set_scissor(gl: &GlContext, area @ [x, y, width, height]: [i32; 4]) {
    if gl.has_viewports { gl.scissor_slice(0, 1, &[area]) } else { gl.scissor(x, y, width, height) }
}
