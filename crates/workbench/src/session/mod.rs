//! A running `postfx run`: frames on this thread, and standard input, the socket and the file watchers on others.

mod commands;

use crate::{
    preview::{PreviewHost, PreviewInputs},
    terminal::{self, ForegroundStdin},
};
use commands::{Opener, Request, SessionCommands};
use crossbeam_channel::Receiver;
use postfx_core::{control::Timing, error::Result, plan::Compiling};
use postfx_gpu::context::GpuContext;
use postfx_live::{self as live, Address, CommandHandler, Lines, Listener, Watcher};
use serde_json::json;
use std::{
    io,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

pub const FRAME_TIME: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// A driver needs a while to reset.
const RECOVERY_PAUSE: Duration = Duration::from_millis(500);
const STEP_SECONDS: f64 = 1.0 / 60.0;

#[derive(clap::Args, Default)]
pub struct SessionArgs {
    /// Take commands on PORT (of this machine only), HOST:PORT or unix:PATH
    #[arg(long, value_name = "ADDRESS")]
    listen: Option<Address>,
    /// A file with the token that clients must give first; needed where other machines can connect
    #[arg(long, value_name = "FILE", requires = "listen")]
    token_file: Option<PathBuf>,
}

pub struct Session {
    // Dropped first, so that nothing steers a renderer that is being dropped.
    _listener: Option<Listener>,
    _watcher: Option<Watcher>,
    pub preview: PreviewHost,
    requests: Receiver<Request>,
    pub last_error: Option<String>,
    /// Runs commands with the rights of standard input.
    pub handler: CommandHandler,
}

pub fn run_headless(args: &SessionArgs, inputs: PreviewInputs) -> Result<()> {
    let backend = inputs.args.backend;
    let mut session = Session::start(args, GpuContext::headless(backend)?, inputs, Box::new(Ok))?;
    loop {
        let start = Instant::now();
        session.recover(|preview| preview.move_to(GpuContext::headless(backend)?));
        if !session.frame() {
            return Ok(());
        }
        std::thread::sleep(FRAME_TIME.saturating_sub(start.elapsed()));
    }
}

impl Session {
    pub fn start(args: &SessionArgs, gpu: GpuContext, mut inputs: PreviewInputs, open: Opener) -> Result<Self> {
        let token = args.token_file.as_deref().map(live::read_token).transpose()?;
        let (requester, requests) = crossbeam_channel::unbounded();
        let quitter = requester.clone();
        let quit = Arc::new(move || _ = quitter.send(Request::Quit));
        let on_signal = quit.clone();
        ctrlc::set_handler(move || on_signal()).map_err(|error| format!("cannot catch Ctrl-C: {error}"))?;
        let mut listener = args.listen.as_ref().map(|address| Listener::bind(address, token.as_deref())).transpose()?;

        inputs.protected.reads(&args.token_file);
        inputs.pipeline = open(inputs.pipeline)?;
        let commands = SessionCommands::new(&mut inputs, requester, open);
        let mut preview = PreviewHost::new(gpu, inputs, Timing::Wall(Instant::now()), Compiling::Ahead)?;
        preview.draw(0.0, true)?;
        let controller = preview.controller().clone();
        let watcher =
            Watcher::new(&controller).inspect_err(|error| log::warn!("{error}; send `reload` after a save")).ok();
        let handler = CommandHandler {
            log: controller.0.log.clone(),
            run: Arc::new(move |command| commands.run(command, &controller)),
            quit: Some(quit),
        };
        if let Some(listener) = &mut listener {
            terminal::print(json!({ "ok": true, "listening": listener.address.to_string() }))?;
            listener.serve(handler.clone())?;
        }
        let typed = handler.clone();
        live::spawn("standard input", move || _ = typed.serve(Lines::new(ForegroundStdin), io::stdout()))?;
        Ok(Self { _listener: listener, _watcher: watcher, preview, requests, last_error: None, handler })
    }

    /// Calls `rebuild` if the device is lost. `None` if it is not, or if that failed.
    pub fn recover<T>(&mut self, rebuild: impl FnOnce(&mut PreviewHost) -> Result<T>) -> Option<T> {
        let rebuilt = self.preview.gpu.is_lost().then(|| rebuild(&mut self.preview))?;
        rebuilt.inspect_err(|error| log::debug!("{error}")).inspect_err(|_| std::thread::sleep(RECOVERY_PAUSE)).ok()
    }

    /// Draws a frame, unless it is time to quit.
    pub fn frame(&mut self) -> bool {
        // Taken before the frame begins, so that it shows every command that came before them.
        let (mut screenshots, mut steps, mut keeps_running) = (Vec::new(), Vec::new(), true);
        for request in self.requests.try_iter() {
            match request {
                Request::Screenshot(reply) => screenshots.push(reply),
                Request::SetInput(source, reply) => _ = reply.send(self.preview.set_input(source)),
                Request::Step(reply) => steps.push(reply),
                Request::Quit => keeps_running = false,
            }
        }
        let is_paused = {
            let clock = &mut self.preview.controller().0.state.lock().clock;
            steps.iter().for_each(|_| clock.pause(STEP_SECONDS));
            clock.paused_at.is_some() && steps.is_empty()
        };
        let drawn =
            if self.preview.gpu.is_lost() { self.preview.gpu.wait() } else { self.preview.draw(0.0, is_paused) };
        // An error is printed once, and not at every frame.
        let error = drawn.as_ref().err().map(ToString::to_string);
        if error != self.last_error {
            error.iter().for_each(|error| log::error!("{error}"));
            self.last_error = error;
        }
        steps.iter().for_each(|reply| _ = reply.send(drawn.clone()));
        for reply in screenshots {
            _ = reply.send(drawn.clone().and_then(|()| self.preview.result()));
        }
        keeps_running
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::preview::{InputSource, PreviewArgs};

    #[test]
    fn the_image_and_the_channels_outlive_the_device() {
        let demo = postfx_minecraft::source("demo".as_ref()).read().0.unwrap();
        let inputs = PreviewInputs::read(demo, &PreviewArgs::default(), None, [32, 18]).unwrap();
        let mut session =
            Session::start(&SessionArgs::default(), GpuContext::headless(None).unwrap(), inputs, Box::new(Ok)).unwrap();
        let controller = session.preview.controller().clone();
        controller.execute("send greyscale 0.5 set");
        controller.0.state.lock().clock.pause(0.0);
        for source in [None, Some(InputSource::Card)] {
            source.into_iter().for_each(|source| session.preview.set_input(source).unwrap());
            session.frame();
            let before = session.preview.download().unwrap().pixels;
            session.preview.gpu.device.destroy();
            session.frame();
            assert!(session.recover(|preview| preview.move_to(GpuContext::headless(None)?)).is_some());
            session.frame();
            assert_eq!(session.last_error, None);
            assert!(session.preview.download().unwrap().pixels == before);
        }
    }
}
