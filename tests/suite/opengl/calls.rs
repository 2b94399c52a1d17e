//! How many OpenGL calls a frame makes. Each query can stall a threaded driver.

use super::{SIZE, download, upload};
use crate::support::{
    gl::{self, Context},
    instance::{Instance, blank, gl_frame},
    picture::{self, assert_alike},
    program::{Folder, eventually, finish, run_again},
};
use postfx::c_api::*;
use std::process::Command;

#[test]
fn they_are_counted() {
    let (folder, source) = (Folder::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/support/count_gl.c"));
    let built =
        finish(Command::new("cc").args([source, "-shared", "-fPIC", "-ldl", "-o"]).arg(folder.path("count.so")));
    assert_eq!(built.code, 0, "{}", built.errors);
    print!(
        "{}",
        run_again("--ignored --show-output none_at_rest", |again| again.env("LD_PRELOAD", folder.path("count.so")))
    );
}

fn is_compiling() -> bool {
    let mut threads = std::fs::read_dir("/proc/self/task").unwrap().flatten();
    threads.any(|thread| std::fs::read(thread.path().join("comm")).is_ok_and(|name| name == b"postfx compiler\n"))
}

#[test]
#[ignore = "`they_are_counted` runs it"]
fn none_at_rest_and_in_place_and_few_with_an_effect_on() {
    let counted = unsafe { libc::dlsym(libc::RTLD_DEFAULT, c"counted_gl_calls".as_ptr()) }.cast::<[u64; 2]>();
    let (gl, input, stages) = (Context::new(), picture::noise(SIZE, 1), [c"world".as_ptr()]);
    let instance =
        Instance::try_new("demo", PostfxOptions { stages: stages.as_ptr(), stage_count: 1, ..blank() }).unwrap();
    let [first, second] = [(); 2].map(|()| upload(&gl, &input, gl::RGBA8));
    let (framebuffer, depth_texture) = (gl.framebuffer(second), gl.texture(SIZE, gl::DEPTH_COMPONENT32F, None));
    // All calls and the queries among them, in a frame of two stages.
    let count = |command: &str, texture| {
        instance.tell(command);
        unsafe { counted.write_volatile([0; 2]) };
        let frame = PostfxGlFrame { depth_texture, framebuffer, ..gl_frame(SIZE, texture, texture) };
        [stages[0], std::ptr::null()].into_iter().for_each(|stage| instance.draw(&PostfxGlFrame { stage, ..frame }));
        unsafe { counted.read_volatile() }
    };
    assert!([first, second, 0].iter().all(|&texture| count("status", texture)[0] > 0));
    // Each program that the background prepares for these textures costs a frame some calls.
    let mut quiet_frames = 0;
    eventually("the background compiles", || {
        quiet_frames = if is_compiling() || count("status", first) != [0, 0] { 0 } else { quiet_frames + 1 };
        (quiet_frames == 10).then_some(())
    });
    for (command, texture) in [("status", first), ("send greyscale 0 set", second), ("send rotation 0 from 0", 0)] {
        assert_eq!(count(command, texture), [0, 0], "{command}");
    }

    count("send greyscale 1 set", first);
    assert_alike(&download(&gl, first, SIZE), &picture::greyed(&input, 1.0), 1);
    let [calls, queries] = (0..20).map(|_| count("status", first)).max().unwrap();
    println!("with one effect on: {calls} calls, {queries} of them queries");
    assert!(calls <= 220 && queries <= 100);

    count("send greyscale 0 set", first);
    let held = instance.stats().texture_bytes;
    // One frame gives the effect's texture back.
    assert_eq!((0..1500).filter(|_| count("status", first) != [0, 0]).count(), 1);
    assert!(instance.stats().texture_bytes < held);
}
