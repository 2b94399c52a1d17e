//! The real window, on an X server of the test's own.

use crate::support::{
    GREY_ON, TURN, assert_holds, picture,
    program::{Client, Folder, Process, eventually},
    screen::Screen,
};
use image::imageops;
use std::{collections::HashSet, process::Stdio};

#[test]
fn the_window_obeys_the_socket_resizes_hides_and_closes() {
    for backend in ["vulkan", "gl"] {
        let (screen, folder, input) = (Screen::new(), Folder::new(), picture::smooth([96, 96]));
        folder.save("in.png", &input);
        let mut command = folder.command(&format!("run --no-panel --input in.png --listen 0 --backend {backend}"));
        let mut running = folder.start(command.env("DISPLAY", &screen.display));
        let mut client = Client::connect(&running.listening());
        screen.await_picture("the input", [0, 0], &input);

        [GREY_ON, TURN, "send greyscale 1 linear 2"].iter().for_each(|line| drop(client.tell(line)));
        let expected = picture::greyed(&imageops::rotate90(&input), 1.0);
        screen.await_picture("the grey, turned picture", [0, 0], &expected);

        screen.act("windowsize 196 96");
        let mut centred = picture::flat([196, 96], [0, 0, 0, 255]);
        imageops::replace(&mut centred, &expected, 50, 0);
        screen.await_picture("the picture in a wider window", [0, 0], &centred);

        screen.act("windowunmap --sync");
        picture::assert_alike(&running.screenshot(&folder), &expected, 1);
        screen.act("windowmap --sync");
        screen.await_picture("the picture after hiding", [0, 0], &centred);

        screen.act("windowfocus --sync key --window 0 Escape");
        assert_eq!(running.exit_code(), Some(0), "{}", folder.read("log.txt"));
    }
}

#[test]
fn with_no_arguments_and_no_input_the_window_opens_and_stays() {
    let (screen, folder) = (Screen::new(), Folder::new());
    let mut clicked = folder.command("");
    let mut clicked = Process(clicked.env("DISPLAY", &screen.display).stdin(Stdio::null()).spawn().unwrap());
    let colours = || HashSet::<_>::from_iter(screen.part([0, 0], (640, 600)).pixels().map(|pixel| pixel.0)).len();
    eventually("the landscape", || (colours() > 1000).then_some(()));
    assert!(clicked.0.try_wait().unwrap().is_none());
    assert_holds(folder.succeed("--help"), &["With no arguments"]);
}

#[test]
fn a_shadertoy_shader_that_is_dropped_on_the_window_follows_the_mouse() {
    let (screen, folder) = (Screen::new(), Folder::new());
    let shader = "void mainImage(out vec4 o, vec2 p) { o = vec4(iMouse.xy, 100. + iMouse.z, 0) / 255.; }";
    folder.write("follow.frag", shader).save("in.png", &picture::flat([96, 96], [9, 9, 9, 255]));
    let mut running = folder.start(folder.command("run --no-panel --input in.png").env("DISPLAY", &screen.display));
    let shows = |what, [red, green, blue]: [u8; 3]| {
        screen.await_picture(what, [0, 0], &picture::flat([8, 8], [red, green, blue, 255]));
    };
    shows("the input", [9; 3]);
    screen.drop_file(&folder.path("follow.frag"));
    shows("the shader", [0, 0, 100]);
    screen.xdotool("mousemove 20 30 mousedown 1 mousemove 50 86".split(' '));
    shows("a drag", [50, 10, 120]);
    screen.xdotool("mouseup 1 mousemove 70 70".split(' '));
    shows("where it ended", [50, 10, 80]);
    running.tell("quit");
}
