//! The `postfx` program. Not part of the library's interface.

mod animation;
mod args;
mod bench;
mod export;
mod inspect;
mod logging;
mod new;
mod palette;
mod pipe;
mod pipeline_args;
mod progress;
mod render;
mod schema;
mod script;
mod send;

use args::Subcommand;
use clap::{CommandFactory, Parser};
use postfx_core::error::Result;
use postfx_workbench::{
    preview::{PREVIEW_SIZE, PreviewInputs},
    session,
    terminal::print,
};
use std::process::ExitCode;

pub fn main() -> ExitCode {
    // A double click gives no arguments, and no terminal in which to read the help.
    let is_bare = std::env::args_os().len() == 1 && cfg!(feature = "window");
    let subcommand = Subcommand::parse_from(std::env::args_os().chain(is_bare.then(|| "run".into())));
    logging::start();
    silence_lost_device_panics();
    let outcome = dispatch(subcommand).map_err(|error| logging::write(error.to_string()));
    logging::finish();
    if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// wgpu reports a device that is lost during a wait by a panic, which `GpuContext::wait` turns into an error.
fn silence_lost_device_panics() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.payload_as_str().is_some_and(|message| message.starts_with("Error in Device::poll")) {
            usual(panic);
        }
    }));
}

fn dispatch(subcommand: Subcommand) -> Result<()> {
    match subcommand {
        Subcommand::New(args) => new::new(&args),
        Subcommand::Run(args) => run(&args),
        Subcommand::Render(args) => render::render(&args),
        Subcommand::Bench(args) => bench::bench(&args),
        Subcommand::Check(args) => inspect::check(&args),
        Subcommand::Plan(args) => inspect::plan(&args),
        Subcommand::Effects { effect, json } => inspect::effects(effect.as_deref(), json),
        Subcommand::Schema { of } => print(schema::text(of)?),
        Subcommand::Export(args) => export::export(&args),
        Subcommand::Send(args) => send::send(&args),
        Subcommand::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Subcommand::command(), "postfx", &mut script);
            print(String::from_utf8_lossy(&script))
        }
    }
}

fn run(args: &args::Run) -> Result<()> {
    #[cfg(unix)]
    postfx_workbench::terminal::ignore_hangup_without_terminal();
    logging::make_non_blocking()?;
    let inputs =
        PreviewInputs::read(args.pipeline.load()?.0, &args.preview, args.preview.input.as_deref(), PREVIEW_SIZE)?;
    if args.headless {
        return session::run_headless(&args.session, inputs);
    }
    cfg_select! {
        feature = "window" => { postfx_workbench::window::run(&args.session, inputs, !args.no_panel) }
        _ => { Err("this postfx was built without the `window` feature; use --headless".to_owned().into()) }
    }
}
