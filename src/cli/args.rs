//! The command line. The doc comments here are its help.

use super::pipeline_args::PipelineArgs;
use clap::{Args, Parser, ValueEnum, builder::TypedValueParser, value_parser};
use postfx_live::Address;
use postfx_workbench::{
    preview::{FrameArgs, PreviewArgs},
    session::SessionArgs,
};
use std::path::PathBuf;

/// Post-processing from a JSON file, steered live through channels. With no arguments, it opens its window.
#[derive(Parser)]
#[command(name = "postfx", version)]
pub enum Subcommand {
    /// Write a pipeline and a commented effect to start from
    New(super::new::New),
    /// Show a pipeline live, steered by commands on standard input or a socket
    Run(Run),
    /// Draw a pipeline to PNG files or an animated GIF, steered by a script
    Render(Render),
    /// Time a pipeline's frames, and print the results as JSON
    Bench(Bench),
    /// Report every error in a pipeline and its effects; needs no GPU
    Check(PipelineArgs),
    /// Say what a frame would draw, and what was fused or dropped and why; needs no GPU
    Plan(Plan),
    /// Write a resource pack for the unmodified game, and a data pack that steers it; needs no GPU
    Export(super::export::Arguments),
    /// List the built-in effects and their parameters, or describe one effect
    Effects {
        /// An effect's name or file [default: every built-in one]
        effect: Option<String>,
        /// As JSON
        #[arg(long)]
        json: bool,
    },
    /// Print a JSON Schema, for an editor
    Schema {
        #[arg(default_value = "pipeline")]
        of: SchemaOf,
    },
    /// Send commands to a running postfx, and print its replies
    Send(Send),
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum SchemaOf {
    Pipeline,
    Effect,
    Scene,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub pipeline: PipelineArgs,
    #[command(flatten)]
    pub preview: PreviewArgs,
    #[command(flatten)]
    pub session: SessionArgs,
    /// Open no window
    #[arg(long)]
    pub headless: bool,
    /// Start with the panel hidden; F1 shows it
    #[arg(long)]
    pub no_panel: bool,
}

#[derive(Args)]
pub struct Playback {
    #[command(flatten)]
    pub pipeline: PipelineArgs,
    #[command(flatten)]
    pub preview: PreviewArgs,
    /// A file of commands, or `-` for standard input
    #[arg(long, value_name = "FILE")]
    pub script: Option<PathBuf>,
    /// How many frames [default: up to the script's end]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub frames: Option<u64>,
    /// Frames to a second of the script's clock
    #[arg(long, value_name = "F", default_value = "60", value_parser = rate)]
    pub fps: f64,
}

#[derive(Args)]
pub struct Bench {
    #[command(flatten)]
    pub playback: Playback,
    /// Draw into the input itself, as most games do
    #[arg(long, requires = "input")]
    pub in_place: bool,
}

#[derive(Args)]
pub struct Render {
    #[command(flatten)]
    pub playback: Playback,
    /// Where the last frame goes, or every frame if the name has %04d or ends in .gif; `-` writes raw RGBA frames to
    /// standard output
    #[arg(long, short, value_name = "FILE", value_parser = output())]
    pub output: PathBuf,
    /// Save this target instead of the output
    #[arg(long, value_name = "TARGET")]
    pub show: Option<String>,
    /// Write the channels as the GPU holds them, a line of JSON a frame
    #[arg(long, value_name = "FILE", value_parser = output())]
    pub trace: Option<PathBuf>,
}

#[derive(Args)]
pub struct Plan {
    #[command(flatten)]
    pub pipeline: PipelineArgs,
    #[command(flatten)]
    pub frame: FrameArgs,
    /// Plan the frame at the end of this file of commands; `-` is standard input
    #[arg(long, value_name = "FILE")]
    pub script: Option<PathBuf>,
    /// As a graph, for Graphviz's `dot`
    #[arg(long, visible_alias = "dot")]
    pub graphviz: bool,
}

#[derive(Args)]
pub struct Send {
    /// A file with the server's token
    #[arg(long, value_name = "FILE")]
    pub token_file: Option<PathBuf>,
    /// PORT, HOST:PORT or unix:PATH
    pub address: Address,
    /// The words of one command, or several commands each in quotes [default: standard input]
    #[arg(allow_negative_numbers = true)]
    pub command: Vec<String>,
}

pub fn output() -> impl TypedValueParser<Value = PathBuf> {
    clap::builder::PathBufValueParser::new().map(postfx_core::outputs::from_home)
}

fn rate(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|rate| (1e-9..=1e6).contains(rate))
        .ok_or_else(|| "a rate is above 0 and at most 1000000".into())
}
