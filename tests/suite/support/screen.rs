//! An X server of the test's own, and a user at it.

use super::{
    picture,
    program::{Process, eventually, finish},
};
use image::{RgbaImage, imageops};
use std::{
    io::{BufRead, BufReader},
    path::Path,
    process::{Command, Stdio},
};
use x11rb::{
    connection::Connection,
    protocol::{
        Event,
        xproto::{
            ClientMessageEvent, ConnectionExt, EventMask, PropMode, SELECTION_NOTIFY_EVENT, SelectionNotifyEvent,
            WindowClass,
        },
    },
    wrapper::ConnectionExt as _,
};

const SIZE: [u32; 2] = [900, 600];

pub struct Screen {
    _server: Process,
    pub display: String,
}

impl Screen {
    pub fn new() -> Self {
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-screen", "0", &format!("{}x{}x24", SIZE[0], SIZE[1]), "-nolisten", "tcp"]);
        let mut server = server.stdout(Stdio::piped()).spawn().expect("Xvfb, which `scripts/setup test` installs");
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { _server: Process(server), display: format!(":{number}") }
    }

    pub fn xdotool<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> String {
        let done = finish(Command::new("xdotool").args(arguments).env("DISPLAY", &self.display));
        assert_eq!(done.code, 0, "{}", done.errors);
        done.output
    }

    /// Has xdotool act on the window.
    pub fn act(&self, action: &str) -> String {
        self.xdotool(["search", "--name", "postfx"].into_iter().chain(action.split_whitespace()))
    }

    /// A window opens in the top left corner if nothing manages it.
    pub fn part(&self, [x, y]: [u32; 2], (width, height): (u32, u32)) -> RgbaImage {
        let dump = Command::new("xwd").args(["-root", "-silent", "-display", &self.display]).output().unwrap().stdout;
        let mut whole =
            RgbaImage::from_raw(SIZE[0], SIZE[1], dump[dump.len() - (4 * SIZE[0] * SIZE[1]) as usize..].into())
                .unwrap();
        let mut part = imageops::crop(&mut whole, x, y, width, height).to_image();
        part.pixels_mut().for_each(|pixel| pixel.0 = [pixel[2], pixel[1], pixel[0], 255]);
        part
    }

    #[track_caller]
    pub fn await_picture(&self, what: &str, corner: [u32; 2], expected: &RgbaImage) {
        eventually(what, || {
            (picture::share_beyond(&self.part(corner, expected.dimensions()), expected, 1) == 0.0).then_some(())
        });
    }

    /// As a file manager does, by the XDND protocol.
    pub fn drop_file(&self, file: &Path) {
        let window: u32 = self.act("").trim().parse().unwrap();
        let (x, screen) = x11rb::connect(Some(&self.display)).unwrap();
        let atom = |name: &str| x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
        let (source, root) = (x.generate_id().unwrap(), x.setup().roots[screen].root);
        x.create_window(0, source, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &Default::default()).unwrap();
        x.set_selection_owner(source, atom("XdndSelection"), x11rb::CURRENT_TIME).unwrap();
        let tell = |message: &str, data: [u32; 5]| {
            x.send_event(false, window, EventMask::NO_EVENT, ClientMessageEvent::new(32, window, atom(message), data))
                .unwrap();
            x.flush().unwrap();
        };
        tell("XdndEnter", [source, 5 << 24, atom("text/uri-list"), 0, 0]);
        tell("XdndPosition", [source, 0, 0, 0, atom("XdndActionCopy")]);
        let asked = eventually("the window's request for the file's name", || match x.poll_for_event().unwrap() {
            Some(Event::SelectionRequest(request)) => Some(request),
            _ => None,
        });
        let uri = format!("file://{}\r\n", file.display());
        x.change_property8(PropMode::REPLACE, asked.requestor, asked.property, asked.target, uri.as_bytes()).unwrap();
        let answer = SelectionNotifyEvent {
            response_type: SELECTION_NOTIFY_EVENT,
            sequence: 0,
            time: asked.time,
            requestor: asked.requestor,
            selection: asked.selection,
            target: asked.target,
            property: asked.property,
        };
        x.send_event(false, asked.requestor, EventMask::NO_EVENT, answer).unwrap();
        tell("XdndDrop", [source, 0, 0, 0, 0]);
        eventually("the drop's end", || match x.poll_for_event().unwrap() {
            Some(Event::ClientMessage(message)) => (message.type_ == atom("XdndFinished")).then_some(()),
            _ => None,
        });
    }
}
