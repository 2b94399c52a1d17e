//! How many OpenGL calls a frame makes. Each query can stall a threaded driver.

use super::{SIZE, download, upload};
use crate::support::{
    gl::{self, Context},
    instance::{Instance, blank, gl_frame},
    picture::{self, assert_alike},
    program::{Folder, finish, run_again},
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
    // A few frames each take a program that was compiled in the background, whenever that is done.
    const PROGRAMS: usize = 16;
    let usual_count = |command: &str, texture| {
        let mut counts: Vec<_> = (0..4 * PROGRAMS).map(|_| count(command, texture)).collect();
        counts.sort_unstable();
        counts[3 * PROGRAMS]
    };
    assert!([first, second, 0].iter().all(|&texture| count("status", texture)[0] > 0));
    for (command, texture) in [("status", first), ("send greyscale 0 set", second), ("send rotation 0 from 0", 0)] {
        assert_eq!(usual_count(command, texture), [0, 0], "{command}");
    }

    count("send greyscale 1 set", first);
    assert_alike(&download(&gl, first, SIZE), &picture::greyed(&input, 1.0), 1);
    let [calls, queries] = usual_count("status", first);
    println!("with one effect on: {calls} calls, {queries} of them queries");
    assert!(calls <= 220 && queries <= 100);

    count("send greyscale 0 set", first);
    let held = instance.stats().texture_bytes;
    // One frame gives the effect's texture back.
    assert!((1..PROGRAMS).contains(&(0..1500).filter(|_| count("status", first) != [0, 0]).count()));
    assert!(instance.stats().texture_bytes < held);
}
