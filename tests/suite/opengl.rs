//! Hosting in somebody else's OpenGL context, through the C interface.
#![expect(unsafe_code)]

mod calls;
mod drivers;
mod refusals;

use crate::support::{
    assert_holds, from_the_manual,
    gl::{self, Context},
    gl_state::{assert_unchanged, dump, make_odd},
    instance::{Instance, blank, gl_frame},
    picture::{self, assert_alike, flat},
    program::{Folder, eventually},
};
use image::{RgbaImage, imageops};
use khronos_egl as egl;
use postfx::c_api::*;
use serde_json::{Value, json};

const SIZE: [u32; 2] = [24, 24];

pub fn upload(gl: &Context, picture: &RgbaImage, format: u32) -> u32 {
    gl.texture(picture.dimensions().into(), format, Some(&imageops::flip_vertical(picture)))
}

/// Also puts back the state that reading needs.
pub fn download(gl: &Context, texture: u32, [width, height]: [u32; 2]) -> RgbaImage {
    let mut rows = RgbaImage::new(width, height);
    unsafe {
        assert_eq!(gl.GetError(), gl::NO_ERROR, "an error was left behind");
        gl.BindBuffer(gl::PIXEL_PACK_BUFFER, 0);
        [(gl::PACK_ROW_LENGTH, 0), (gl::PACK_SKIP_ROWS, 0), (gl::PACK_ALIGNMENT, 1)]
            .into_iter()
            .for_each(|(what, value)| gl.PixelStorei(what, value));
        gl.BindTexture(gl::TEXTURE_2D, texture);
        gl.GetTexImage(gl::TEXTURE_2D, 0, gl::RGBA, gl::UNSIGNED_BYTE, rows.as_mut_ptr().cast());
    }
    imageops::flip_vertical(&rows)
}

fn instance_of(folder: &Folder, pipeline: impl ToString) -> Instance {
    Instance::new(folder.write("p.json", pipeline).path("p.json").to_str().unwrap())
}

fn turned_and_grey() -> Instance {
    let instance = Instance::new("demo");
    instance.tell("send rotation 0.25 set");
    instance.tell("send greyscale 1 set");
    instance
}

fn expected(input: &RgbaImage) -> RgbaImage {
    picture::greyed(&imageops::rotate90(input), 1.0)
}

#[test]
fn the_picture_is_upright_and_context_and_texture_outlive_the_instance() {
    let (gl, input) = (Context::new(), picture::noise(SIZE, 1));
    let (main, output) = (upload(&gl, &input, gl::RGBA8), gl.texture(SIZE, gl::RGBA8, None));
    let before = gl.objects();
    let instance = turned_and_grey();
    instance.draw(&gl_frame(SIZE, main, output));
    drop(instance);
    assert_eq!(gl.objects(), before);
    assert_alike(&download(&gl, output, SIZE), &expected(&input), 1);
    assert_eq!(download(&gl, main, SIZE), input);
}

#[test]
fn odd_state_spoils_nothing_and_is_as_it_was_left() {
    let folder = Folder::new();
    let fog = "/* { \"inputs\": [\"depth\"] } */ fn color(c: vec4f, uv: vec2f) -> vec4f { return vec4f(c.rgb * depth(uv).r, c.a); }";
    folder.write("fog.wgsl", fog).save("white.png", &flat([3, 3], [255; 4]));
    let pipeline = json!({
        "markers_from": "particles",
        "channels": [{ "name": "turn", "markers": [{ "green": 1, "alpha": 1 }] }],
        "targets": { "kept": { "persistent": true, "format": "rgba16f", "clear": [1, 1, 1, 1] } },
        "passes": [
            { "effect": "rotate", "params": { "turns": { "channel": "turn", "range": [0, 0.25] } } },
            { "effect": "fog" },
            { "effect": "copy", "inputs": { "source": { "image": "white.png" } }, "output": "kept", "blend": "multiply" },
            { "effect": "copy", "inputs": { "source": "kept" }, "blend": "multiply" },
        ],
    });
    let compatibility = [egl::CONTEXT_OPENGL_PROFILE_MASK, egl::CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT];
    let compatibility =
        [&[egl::CONTEXT_MAJOR_VERSION, 3, egl::CONTEXT_MINOR_VERSION, 2][..], &compatibility, &[egl::NONE]].concat();
    for gl in [Context::new(), Context::of(egl::OPENGL_API, &compatibility)] {
        gl.make_current();
        let input = picture::noise(SIZE, 2);
        let depth = gl.texture(SIZE, gl::DEPTH24_STENCIL8, Some(bytemuck::cast_slice(&[0x8000_0007_u32; 24 * 24])));
        let mut particles = flat(SIZE, [0; 4]);
        particles[(0, 23)].0 = [254, 1, 255, 255];
        let [main, particles, output, attached, second] =
            [&input, &particles, &input, &input, &input].map(|picture| upload(&gl, picture, gl::RGBA8));
        let framebuffer = gl.framebuffer(attached);
        unsafe {
            gl.FramebufferTexture2D(gl::FRAMEBUFFER, gl::COLOR_ATTACHMENT1, gl::TEXTURE_2D, second, 0);
            gl.DrawBuffers(2, [gl::COLOR_ATTACHMENT0, gl::COLOR_ATTACHMENT1].as_ptr());
            gl.ReadBuffer(gl::COLOR_ATTACHMENT1);
        }
        let textures = [main, depth, particles, output];
        make_odd(&gl, &textures);
        let before = dump(&gl, &textures, &[framebuffer]);
        let check = || assert_unchanged(&before, &dump(&gl, &textures, &[framebuffer]));

        let instance = instance_of(&folder, &pipeline);
        check();
        let names = [c"particles".as_ptr()];
        for [color_texture, output_texture] in [[main, output], [0, 0], [main, main]] {
            instance.tell("reload");
            instance.draw(&PostfxGlFrame {
                framebuffer,
                depth_texture: depth,
                layer_names: names.as_ptr(),
                layer_textures: &raw const particles,
                layer_count: 1,
                ..gl_frame(SIZE, color_texture, output_texture)
            });
        }
        check();
        drop(instance);
        check();
        let expected = picture::mapped(&imageops::rotate90(&input), |rgb, _| rgb.map(|part| part / 2.0));
        [output, attached, main]
            .into_iter()
            .for_each(|texture| assert_alike(&download(&gl, texture, SIZE), &expected, 1));
        assert_eq!(download(&gl, second, SIZE), input);
    }
}

#[test]
fn every_byte_survives_any_format() {
    let (gl, folder) = (Context::new(), Folder::new());
    let ramp = RgbaImage::from_fn(256, 1, |x, _| image::Rgba([x as u8, !(x as u8), x as u8 / 2, 255]));
    let formats = [gl::RGBA8, gl::RGB8, gl::SRGB8_ALPHA8, gl::RGBA16F, gl::RGBA16, gl::RGB10_A2, gl::RGBA32F];
    for passes in [json!([]), json!([{ "effect": "invert" }, { "effect": "invert" }])] {
        let instance = instance_of(&folder, json!({ "passes": passes }));
        for (from, to) in formats.into_iter().flat_map(|from| formats.map(|to| (from, to))) {
            let [output, attached] = [(); 2].map(|()| gl.texture([256, 1], to, None));
            for output in [output, 0] {
                let framebuffer = gl.framebuffer(attached);
                instance.draw(&PostfxGlFrame { framebuffer, ..gl_frame([256, 1], upload(&gl, &ramp, from), output) });
            }
            assert!(
                [output, attached].iter().all(|&texture| download(&gl, texture, [256, 1]) == ramp),
                "{from:#x} to {to:#x}, {passes}"
            );
        }
    }
}

#[test]
fn a_multisampled_framebuffer_is_served_in_place() {
    let (gl, input) = (Context::new(), picture::noise(SIZE, 3));
    let (texture, mut samples) = (upload(&gl, &input, gl::RGBA8), 0);
    let [plain, multisampled] = [texture, 0].map(|texture| gl.framebuffer(texture));
    let blit = |from, to| unsafe {
        gl.BindFramebuffer(gl::READ_FRAMEBUFFER, from);
        gl.BindFramebuffer(gl::DRAW_FRAMEBUFFER, to);
        gl.BlitFramebuffer(0, 0, 24, 24, 0, 0, 24, 24, gl::COLOR_BUFFER_BIT, gl::NEAREST);
    };
    unsafe {
        gl.GenRenderbuffers(1, &raw mut samples);
        gl.BindRenderbuffer(gl::RENDERBUFFER, samples);
        gl.RenderbufferStorageMultisample(gl::RENDERBUFFER, 4, gl::RGBA8, 24, 24);
        gl.FramebufferRenderbuffer(gl::FRAMEBUFFER, gl::COLOR_ATTACHMENT0, gl::RENDERBUFFER, samples);
    }
    blit(plain, multisampled);
    for instance in [Instance::new("demo"), turned_and_grey()] {
        instance.draw(&PostfxGlFrame { framebuffer: multisampled, ..gl_frame(SIZE, 0, 0) });
    }
    blit(multisampled, plain);
    assert_alike(&download(&gl, texture, SIZE), &expected(&input), 1);
}

#[test]
fn at_rest_and_in_place_nothing_is_drawn_or_copied() {
    let (gl, input) = (Context::new(), picture::noise(SIZE, 4));
    let (instance, texture) = (Instance::new("demo"), upload(&gl, &input, gl::RGBA8));
    let framebuffer = gl.framebuffer(texture);
    for [main, output] in [[texture, texture], [texture, 0], [0, 0]] {
        instance.draw(&PostfxGlFrame { framebuffer, ..gl_frame(SIZE, main, output) });
        let status = instance.tell("status");
        assert_eq!([&status["passes"], &status["copies"]], [0, 0]);
        assert_eq!(download(&gl, texture, SIZE), input);
    }
}

#[test]
fn textures_may_be_replaced_or_resized_at_any_frame() {
    let (gl, instance) = (Context::new(), turned_and_grey());
    for (round, side) in (0..).zip([8, 8, 30, 30, 1, 8]) {
        let (input, size) = (picture::noise([side; 2], round), [side; 2]);
        let texture = upload(&gl, &picture::noise([5, 5], 0), gl::RGBA8);
        instance.draw(&gl_frame([5, 5], texture, texture));
        unsafe {
            let rows = imageops::flip_vertical(&input);
            gl.TexImage2D(
                gl::TEXTURE_2D,
                0,
                gl::RGBA8 as i32,
                side as i32,
                side as i32,
                0,
                gl::RGBA,
                gl::UNSIGNED_BYTE,
                rows.as_ptr().cast(),
            );
        }
        instance.draw(&gl_frame(size, texture, texture));
        assert_alike(&download(&gl, texture, size), &expected(&input), 1);
        unsafe { gl.DeleteTextures(1, &raw const texture) };
    }
}

#[test]
fn a_reload_from_another_thread_compiles_one_program_a_frame_while_the_old_pipeline_runs() {
    let (gl, folder, input) = (Context::new(), Folder::new(), flat(SIZE, [200, 100, 0, 255]));
    let instance = instance_of(&folder, json!({ "passes": [] }));
    let frame = gl_frame(SIZE, upload(&gl, &input, gl::RGBA8), gl.texture(SIZE, gl::RGBA8, None));
    instance.draw(&frame);
    folder.write("p.json", json!({ "passes": [{ "effect": "blur" }, { "effect": "rotate" }, { "effect": "invert" }] }));
    std::thread::scope(|scope| _ = scope.spawn(|| instance.tell("reload")));
    let compiled = || instance.tell("status")["programs_compiled"].as_u64().unwrap();
    let old_frames = (0..50).take_while(|_| {
        let before = compiled();
        instance.draw(&frame);
        assert!(compiled() <= before + 1);
        download(&gl, frame.output_texture, SIZE) == input
    });
    assert!((3..50).contains(&old_frames.count()));
    assert_alike(&download(&gl, frame.output_texture, SIZE), &picture::inverted(&input), 0);
    assert_eq!(instance.tell("status")["programs_awaited"], 0);
}

#[test]
fn a_send_straight_after_a_load_finds_its_channel() {
    let (gl, input) = (Context::new(), picture::noise(SIZE, 6));
    let folder = Folder::new();
    let instance = Instance::try_new("demo", PostfxOptions { allow: POSTFX_ALLOW_FILES, ..blank() }).unwrap();
    let passes = json!([{ "effect": "invert", "params": { "amount": { "channel": "fear" } } }]);
    folder.write("p.json", json!({ "channels": [{ "name": "fear" }], "passes": passes }));
    instance.tell(&format!("load {}", folder.path("p.json").display()));
    instance.tell("send fear 1");
    instance.wait().unwrap();
    let texture = upload(&gl, &input, gl::RGBA8);
    instance.draw(&gl_frame(SIZE, texture, texture));
    assert_eq!(download(&gl, texture, SIZE), picture::inverted(&input));
}

#[test]
fn in_the_background_creation_compiles_nothing_and_frames_pass_until_it_is_ready() {
    let (gl, input) = (Context::new(), picture::noise(SIZE, 7));
    let (texture, before) = (upload(&gl, &input, gl::RGBA8), gl.objects());
    let instance = Instance::try_new("demo", PostfxOptions { background: 1, ..blank() }).unwrap();
    // wgpu has one program of its own for Intel.
    assert!(gl.objects()[6] <= before[6] + 1);
    instance.tell("send rotation 0.25 set");
    instance.tell("send greyscale 1 set");
    eventually("the pipeline", || {
        assert_eq!(download(&gl, texture, SIZE), input);
        instance.draw(&gl_frame(SIZE, texture, texture));
        (unsafe { postfx_ready(instance.0) } == POSTFX_OK).then_some(())
    });
    assert_alike(&download(&gl, texture, SIZE), &expected(&input), 1);
    assert_eq!(instance.stats().programs_awaited, 0);
}

#[test]
fn two_instances_live_together_and_each_view_has_its_history() {
    let (gl, folder) = (Context::new(), Folder::new());
    folder.write("trail.wgsl", from_the_manual("effects.md", "`trail.wgsl`"));
    let (trail, grey) = (instance_of(&folder, from_the_manual("effects.md", "`trail.json`")), turned_and_grey());
    trail.tell("send keep 0.4");
    let eyes = |colours: [[u8; 4]; 2]| {
        [0, 1].map(|view| {
            let texture = upload(&gl, &flat(SIZE, colours[view]), gl::RGBA8);
            let frame = PostfxGlFrame { view: view as u32, ..gl_frame(SIZE, texture, texture) };
            [&trail, &grey].into_iter().for_each(|instance| instance.draw(&frame));
            download(&gl, texture, SIZE)[(9, 9)][0]
        })
    };
    eyes([[255, 0, 0, 255], [0, 255, 0, 255]]);
    assert_eq!(eyes([[0, 0, 0, 255]; 2]), [0.2126_f64, 0.7152].map(|weight| (102.0 * weight).round() as u8));
    assert_eq!(trail.tell("status")["frames"], 2);
}

#[test]
fn fog_follows_the_hosts_depth_texture_and_camera() {
    let (gl, folder) = (Context::new(), Folder::new());
    let effect = "/* { \"inputs\": [\"depth\"] } */\n#include <depth>\nfn pixel(uv: vec2f) -> vec4f { return vec4f(linear_depth(depth(uv).r) / 255.0); }";
    let instance = instance_of(folder.write("fog.wgsl", effect), json!({ "passes": [{ "effect": "fog" }] }));
    let from_the_bottom = [4.0_f32, 100.0].map(|distance| (2.0 / distance - 2.0 / 200.0) / (1.0 - 2.0 / 200.0));
    let depth_texture = gl.texture([1, 2], gl::DEPTH_COMPONENT32F, Some(bytemuck::cast_slice(&from_the_bottom)));
    let camera = PostfxCamera { near_plane: 2.0, far_plane: 200.0, reversed_depth: 1, ..blank() };
    let texture = gl.texture([1, 2], gl::RGBA8, None);
    instance.draw(&gl_frame([1, 2], texture, texture));
    assert_eq!(instance.tell("status")["missing_layers"], Value::from(["depth"]));
    instance.draw(&PostfxGlFrame { depth_texture, camera: &raw const camera, ..gl_frame([1, 2], texture, texture) });
    assert_eq!(*download(&gl, texture, [1, 2]), [100, 100, 100, 100, 4, 4, 4, 4]);
}

#[test]
fn a_host_that_cannot_be_served_is_refused_by_name() {
    let refusal = || {
        let (status, message) = Instance::try_new("demo", blank()).err().unwrap();
        assert_eq!(status, POSTFX_ERROR_HOST);
        message
    };
    assert_holds(refusal(), &["no EGL, GLX, WGL or CGL context is current"]);
    let _embedded = Context::of(egl::OPENGL_ES_API, &[egl::CONTEXT_MAJOR_VERSION, 2, egl::NONE]);
    assert_holds(refusal(), &["OpenGL ES", "3.2"]);
}

#[test]
fn under_another_context_nothing_is_drawn_or_deleted() {
    let (_first, instance) = (Context::new(), turned_and_grey());
    let other = Context::new();
    let frame = gl_frame(SIZE, other.texture(SIZE, gl::RGBA8, None), other.texture(SIZE, gl::RGBA8, None));
    let before = other.objects();
    assert_eq!(instance.try_draw(&frame).unwrap_err().0, POSTFX_ERROR_HOST);
    drop(instance);
    assert_eq!(other.objects(), before);
}

#[test]
fn a_wrong_texture_or_framebuffer_is_named_and_the_next_frame_works() {
    let (gl, instance, input) = (Context::new(), turned_and_grey(), picture::noise(SIZE, 5));
    let (good, mut cube) = (upload(&gl, &input, gl::RGBA8), 0);
    unsafe {
        gl.GenTextures(1, &raw mut cube);
        gl.BindTexture(gl::TEXTURE_CUBE_MAP, cube);
    }
    for (frame, cause) in [
        (gl_frame(SIZE, 9999, good), "does not exist"),
        (gl_frame(SIZE, good, cube), "not a GL_TEXTURE_2D"),
        (gl_frame(SIZE, gl.texture([0, 0], gl::RGBA8, None), good), "no image"),
        (gl_frame(SIZE, gl.texture(SIZE, gl::RGBA8UI, None), good), "integer"),
        (gl_frame(SIZE, good, gl.texture(SIZE, gl::DEPTH_COMPONENT32F, None)), "the output"),
        (gl_frame([25, 24], good, good), "24x24, and the frame 25x24"),
        (PostfxGlFrame { framebuffer: 9999, ..gl_frame(SIZE, good, 0) }, "does not exist"),
        (gl_frame(SIZE, 0, 0), "incomplete"),
    ] {
        let (status, message) = instance.try_draw(&frame).unwrap_err();
        assert_eq!(status, POSTFX_ERROR_ARGUMENT, "{message}");
        assert_holds(message, &[cause]);
    }
    instance.draw(&gl_frame(SIZE, good, good));
    assert_alike(&download(&gl, good, SIZE), &expected(&input), 1);
}

#[test]
fn the_deepest_expression_compiles_on_a_small_stack() {
    let work = || {
        let (gl, folder) = (Context::new(), Folder::new());
        folder.write(
            "sum.wgsl",
            format!("fn color(c: vec4f, uv: vec2f) -> vec4f {{ return (c{}) / 396; }}", " + c".repeat(395)),
        );
        let texture = upload(&gl, &flat(SIZE, [10, 20, 30, 255]), gl::RGBA8);
        instance_of(&folder, json!({ "passes": [{ "effect": "sum" }, { "effect": "invert" }] }))
            .draw(&gl_frame(SIZE, texture, texture));
        assert_eq!(download(&gl, texture, SIZE)[(0, 0)].0, [245, 235, 225, 255]);
    };
    // That of a Java thread.
    std::thread::Builder::new().stack_size(1 << 20).spawn(work).unwrap().join().unwrap();
}

#[test]
fn reloads_and_resizes_leave_nothing_behind() {
    let (gl, folder) = (Context::new(), Folder::new());
    let variant = |number: u32| json!({ "passes": [{ "effect": "blur" }, { "effect": "sepia" }, { "effect": "brightness", "params": { "amount": number } }] });
    let instance = instance_of(&folder, variant(1));
    let round = |number: u32, frames| {
        folder.write("p.json", variant(number));
        instance.tell("reload");
        let texture = gl.texture([number; 2], gl::RGBA8, None);
        (0..frames).for_each(|_| instance.draw(&gl_frame([number; 2], texture, texture)));
        unsafe {
            gl.DeleteTextures(1, &raw const texture);
            gl.Finish();
        }
    };
    round(9, 20);
    let before = gl.objects();
    (10..40).for_each(|number| round(number, 1 + number % 5));
    round(9, 20);
    let after = gl.objects();
    // The buffers of the frames in flight, and what the background may have compiled by now. A leak would be 30.
    let slack = [0, 4, 0, 0, 0, 0, 4, 8];
    assert!((0..8).all(|kind| after[kind] <= before[kind] + slack[kind]), "{before:?} to {after:?}");
}

#[test]
fn a_pack_neither_minds_nor_changes_the_hosts_culling_and_provoking_vertex() {
    let (gl, folder) = (Context::new(), Folder::new());
    let vertex = "#version 330\nflat out int last; void main() { last = gl_VertexID; gl_Position = vec4(vec2(last & 1, last >> 1) * 4.0 - 1.0, 0, 1); }";
    folder
        .write("p/pack.mcmeta", r#"{ "pack": { "pack_format": 69 } }"#)
        .write("p/assets/minecraft/shaders/core/screenquad.vsh", vertex);
    folder.write(
        "p/assets/minecraft/shaders/post/own.fsh",
        "#version 330\nflat in int last; out vec4 c; void main() { c = vec4(last == 2); }",
    );
    let pass = json!({ "vertex_shader": "core/screenquad", "fragment_shader": "post/own", "output": "main" });
    folder.write("p/assets/minecraft/post_effect/invert.json", json!({ "passes": [pass] }));
    let main = upload(&gl, &flat(SIZE, [0; 4]), gl::RGBA8);
    unsafe {
        gl.CullFace(gl::FRONT);
        gl.ProvokingVertex(gl::FIRST_VERTEX_CONVENTION);
    }
    Instance::new(folder.path("p").to_str().unwrap()).draw(&gl_frame(SIZE, main, main));
    let state = [gl::CULL_FACE_MODE, gl::PROVOKING_VERTEX].map(|query| {
        let mut found = 0;
        unsafe { gl.GetIntegerv(query, &raw mut found) };
        found as u32
    });
    assert_eq!(state, [gl::FRONT, gl::FIRST_VERTEX_CONVENTION]);
    assert_eq!(download(&gl, main, SIZE), flat(SIZE, [255; 4]));
}
