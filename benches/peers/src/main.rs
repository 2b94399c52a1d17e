//! Prints the table "Beside the peers" of `docs/speed.md`, which also gives the method.

mod chains;
mod job;
mod libplacebo;
mod librashader;
mod postfx;

use crate::{librashader::Host, postfx::Postfx};
use chains::Chain;
use clap::Parser;
use image::RgbaImage;
use job::{Contender, Job, median};
use libplacebo::Libplacebo;
use std::{
    path::{Path, PathBuf},
    process::Command,
};

/// Of 255, in every colour of a pixel.
const TOLERANCE: u8 = 2;

/// Times postfx beside librashader and libplacebo, after checking that their pictures agree.
#[derive(Parser)]
struct Args {
    /// The postfx program
    postfx: PathBuf,
    /// The picture [default: postfx's own scene]
    picture: Option<PathBuf>,
    /// Runs only this chain; repeat it for more
    #[arg(long, value_name = "NAME", value_parser = Chain::all().map(|chain| chain.key))]
    chain: Vec<String>,
    #[arg(long, value_name = "WxH", default_value = "1920x1080")]
    size: String,
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Timed in each round
    #[arg(long, default_value_t = 12, value_parser = clap::value_parser!(u16).range(1..))]
    frames: u16,
}

struct Entry<'a> {
    contender: Box<dyn Contender + 'a>,
    /// The share of its pixels that agree with postfx's.
    agreement: f64,
    times: Vec<f64>,
}

impl<'a> Entry<'a> {
    /// Its picture must agree with one of `expected`.
    fn new(mut contender: impl Contender + 'a, expected: &[&RgbaImage], least: f64) -> Self {
        let found = contender.picture();
        let agreement = expected.iter().map(|expected| agreement(&found, expected)).fold(0.0, f64::max);
        let name = std::any::type_name_of_val(&contender);
        assert!(agreement >= least, "only {:.2}% of the pixels of {name} agree", 100.0 * agreement);
        Self { contender: Box::new(contender), agreement, times: Vec::new() }
    }

    fn ms(&self) -> f64 {
        median(self.times.iter().copied())
    }
}

/// postfx on OpenGL and on Vulkan, then each way of doing the same with librashader and with libplacebo.
struct Race<'a> {
    ours: [Entry<'a>; 2],
    rows: Vec<Row<'a>>,
}

/// The case, and the peers.
type Row<'a> = (&'static str, [Option<Entry<'a>>; 2]);

impl Race<'_> {
    /// Each round times everyone, so that a slow spell of the machine hits them alike.
    fn print(mut self, chain: &Chain, rounds: u16) {
        for _ in 0..rounds {
            let peers = self.rows.iter_mut().flat_map(|(_, peers)| peers).flatten();
            self.ours.iter_mut().chain(peers).for_each(|entry| entry.times.push(entry.contender.frame_ms()));
        }
        for (case, peers) in &self.rows {
            let pairs = || self.ours.iter().zip(peers).filter_map(|(ours, peer)| Some((ours, peer.as_ref()?)));
            let lead = pairs().map(|(ours, peer)| peer.ms() / ours.ms()).fold(f64::INFINITY, f64::min);
            let agreement = 100.0 * pairs().map(|(_, peer)| peer.agreement).fold(1.0, f64::min);
            let [gl, vulkan] = [0, 1].map(|api| match &peers[api] {
                Some(peer) => format!("{:.2} | {:.2}", self.ours[api].ms(), peer.ms()),
                None => " |".into(),
            });
            println!("| {}, {case} | {gl} | {vulkan} | {lead:.1} | {agreement:.1}% |", chain.name);
        }
    }
}

fn main() {
    let args = Args::parse();
    let (program, folder) = (&std::path::absolute(&args.postfx).unwrap(), tempfile::tempdir().unwrap());
    let picture = &input(&args, folder.path());
    let job = &Job { folder: folder.path(), picture, frames: args.frames.into() };
    let host = Host::new(job);

    let mut chains = Vec::from(Chain::all());
    chains.retain(|chain| args.chain.is_empty() || args.chain.iter().any(|key| key == chain.key));
    let figures = Postfx { job, program, backend: "vulkan", chain: &chains[0], is_on: false }.figures(1);
    println!(
        "Milliseconds at {}. OpenGL: {}. Vulkan: {}.\n",
        args.size,
        host.renderer(),
        figures["adapter"].as_str().unwrap()
    );
    println!("| case | postfx, OpenGL | librashader | postfx, Vulkan | libplacebo | lead | pixels that agree |");
    println!("|{}", " --- |".repeat(7));
    for chain in &chains {
        let ours = |is_on| ["gl", "vulkan"].map(|backend| Postfx { job, program, backend, chain, is_on });

        let (planned, plain) = (&ours(true)[0].picture(), &ours(true)[0].plain_picture());
        assert!(agreement(planned, picture) < 0.5, "{} hardly changes this picture", chain.name);
        let peers = |is_merged, expected: &[_]| {
            [
                Some(Entry::new(host.load(chain, is_merged, true), expected, 0.99)),
                Some(Entry::new(Libplacebo::on(job, chain, is_merged), expected, 0.99)),
            ]
        };
        // Separate passes resample between warps, as `--plain` does. It rounds between passes too, which moves
        // the steps of `posterize`, whereas libplacebo's targets have more bits.
        let rows = vec![
            ("a pass for each effect", peers(false, &[plain, planned])),
            ("merged by hand", peers(true, &[planned])),
        ];
        Race { ours: ours(true).map(|ours| Entry::new(ours, &[planned], 0.99)), rows }.print(chain, args.rounds);

        let peers = [
            Entry::new(host.load(chain, false, false), &[picture], 1.0),
            Entry::new(Libplacebo::off(job), &[picture], 1.0),
        ];
        let bypassed = [Some(Entry::new(host.bypass(), &[picture], 1.0)), None];
        let rows = vec![("off", peers.map(Some)), ("bypassed", bypassed)];
        Race { ours: ours(false).map(|ours| Entry::new(ours, &[picture], 1.0)), rows }.print(chain, args.rounds);
    }
}

/// postfx reads and scales it.
fn input(args: &Args, folder: &Path) -> RgbaImage {
    let path = folder.join("input.png");
    let mut render = Command::new(&args.postfx);
    render.args(["render", "--size", &args.size, "--output"]).arg(&path);
    render.args(args.picture.iter().flat_map(|picture| ["--input".as_ref(), picture.as_os_str()]));
    assert!(render.status().expect("the postfx program").success());
    let picture = image::open(path).unwrap().into_rgba8();
    std::fs::write(folder.join("input.rgba"), picture.as_raw()).unwrap();
    picture
}

fn agreement(picture: &RgbaImage, expected: &RgbaImage) -> f64 {
    let pairs = picture.chunks(4).zip(expected.chunks(4));
    let agreeing = pairs.filter(|(a, b)| (0..3).all(|part| a[part].abs_diff(b[part]) <= TOLERANCE)).count();
    agreeing as f64 / f64::from(picture.width() * picture.height())
}
