//! What the data pack can tell the resource pack, in which particle colours, and in which rows it is kept.
//!
//! A signal is four particles. Red and alpha say which row and which byte, green is the sequence number, and blue is
//! a byte of the word. After the channels' rows come those of the mutes, the cues, `_clear`, `_join` and the camera.
//! The mod works this layout out again from the pipeline, so a change to it needs a new version in `source`.

use crate::{
    game::version::{Feature::*, Version},
    limits,
};
use postfx_core::{
    channel::layout::COLUMNS,
    error::Result,
    graph::{Gate, Graph, Scalar, Test, plain_name},
    spec::Read,
};
use std::borrow::Cow;

pub const PARTS: usize = 4;
/// A signal's red counts down from here, a row a step. Then the next four alphas are used.
pub const FIRST_RED: u8 = 249;
pub const REDS: usize = FIRST_RED as usize + 1;
/// The game fades a particle in again after a spyglass has hidden it, but it dies before it reaches these.
const ALPHAS: std::ops::RangeInclusive<u8> = 224..=250;
/// Twelve floats, at 16 bits a part.
const CAMERA_CELLS: usize = 24 / PARTS;

pub struct Signals {
    pub channels: usize,
    /// What follows `NS.` in each trigger's objective. The first mutes all.
    pub mutes: Vec<String>,
    pub cues: usize,
    /// No plain marker can be taken for these.
    pub alphas: Vec<u8>,
    /// The colour of the particle that carries the camera, if a pass needs it.
    pub camera: Option<[u8; 4]>,
    phases: usize,
}

impl Signals {
    pub fn new(graph: &Graph) -> Result<Self> {
        let (table, limit) = (&graph.channels, limits::export::CHANNELS);
        let named = graph.mutable.iter().map(|name| format!("mute.{}", plain_name(name)));
        let mutes =
            graph.mutable.first().map(|_| "mute".into()).into_iter().chain(named).collect::<indexmap::IndexSet<_>>();
        let mut own = Self {
            channels: table.channels.len(),
            mutes: mutes.into_iter().collect(),
            cues: table.cues.len(),
            alphas: Vec::new(),
            camera: None,
            phases: table.rates.len(),
        };
        if own.channels > limit {
            return Err(format!("cannot export {} channels: the limit is {limit}", own.channels).into());
        } else if own.cues > limits::export::CUES {
            return Err(format!("cannot export {} cues: the limit is {}", own.cues, limits::export::CUES).into());
        } else if graph.mutable.len() > limits::export::MUTES {
            return Err(format!("cannot export over the limit of {} names in `mutable`", limits::export::MUTES).into());
        }
        let plain = table.channels.iter().flat_map(|channel| channel.all_markers());
        let is_signal_red = table.marker_red <= FIRST_RED;
        let is_free = |alpha: &u8| !is_signal_red || plain.clone().all(|marker| marker.alpha != *alpha);
        let needs_camera = graph.nodes.iter().any(|node| node.reads_frame(|reads| &reads.camera));
        let wanted = PARTS * own.join_row().div_ceil(REDS) + usize::from(needs_camera);
        own.alphas = ALPHAS.rev().filter(is_free).take(wanted).collect();
        if own.alphas.len() < wanted {
            let (low, high) = ALPHAS.into_inner();
            let cause = format!("the data pack needs {wanted} alphas from {low} to {high} that no marker has");
            return Err(format!("cannot export: {cause}, or a `marker_red` above {FIRST_RED}").into());
        }
        own.camera = own.alphas.pop_if(|_| needs_camera).map(|alpha| [FIRST_RED, 17, 203, alpha]);
        Ok(own)
    }

    /// If so, the pack needs no particle shader, and the data pack does nothing.
    pub fn is_empty(&self) -> bool {
        self.channels == 0 && self.cues == 0 && self.mutes.is_empty() && self.camera.is_none()
    }

    /// The first cue's.
    pub fn cue_row(&self) -> usize {
        self.channels + self.mutes.len() + 1
    }

    pub fn clear_row(&self) -> usize {
        self.cue_row() + self.cues
    }

    pub fn join_row(&self) -> usize {
        self.clear_row() + 1
    }

    pub fn camera_row(&self) -> usize {
        self.join_row() + 1
    }

    /// The first of the rows that hold the phases, which end the data target.
    pub fn phase_row(&self) -> usize {
        self.camera_row() + usize::from(self.camera.is_some())
    }

    pub fn data_height(&self) -> u32 {
        self.phase_row() as u32 + (self.phases as u32).div_ceil(COLUMNS)
    }

    /// With green and blue at 0.
    pub fn colours(&self, row: usize) -> [[u8; 4]; PARTS] {
        let alphas: [u8; PARTS] = self.alphas.as_chunks().0[(row - 1) / REDS];
        alphas.map(|alpha| [FIRST_RED - ((row - 1) % REDS) as u8, 0, 0, alpha])
    }

    /// The row and the part of a signal that has this colour.
    pub fn address(&self, [red, _, _, alpha]: [u8; 4]) -> Option<(usize, usize)> {
        let place = self.alphas.iter().position(|&own| own == alpha)?;
        let row = 1 + place / PARTS * REDS + usize::from(FIRST_RED.checked_sub(red)?);
        (row <= self.join_row()).then_some((row, place % PARTS))
    }

    /// The whole numbers by which the particle shader and the post passes agree on where each part is.
    pub fn layout(&self, era: Version) -> [(&'static str, usize); 4] {
        let has_layers = !era.has(EndOfFrame);
        // From 26.3 a join wipes the channels by itself, so its signal is not drawn.
        let rows = if has_layers { self.join_row() } else { self.clear_row() };
        let camera_cells = if self.camera.is_some() { CAMERA_CELLS } else { 0 };
        // The particle pass may not know the screen's size, so a square grid is stretched over it. Cells fill
        // every other row of its top half.
        let grid = if has_layers { 32 * (((2 * rows + camera_cells) as f64 / 64.0).sqrt().ceil() as usize) } else { 0 };
        // A layer of its own keeps 7 bits of a colour. The image may be tinted or averaged, and is trusted with 1.
        let part_width = if has_layers { 1 } else { 7 };
        [("ROWS", rows), ("CAMERA_CELLS", camera_cells), ("GRID", grid), ("PART_WIDTH", part_width)]
    }

    /// The graph in which a mutable pass is also off while its row, or the row that mutes all, holds 1.
    pub fn with_mutes<'a>(&self, graph: &'a Graph) -> Cow<'a, Graph> {
        let (mut muted, mut made) = (Cow::Borrowed(graph), std::collections::HashMap::new());
        for (id, node) in graph.nodes.iter_enumerated() {
            let names = node.muted_by.iter().filter(|name| graph.mutable.contains(*name));
            let own = names
                .filter_map(|name| self.mutes.iter().position(|mute| *mute == format!("mute.{}", plain_name(name))));
            let mutes: Vec<_> = own.collect();
            if mutes.is_empty() {
                continue;
            }
            let is_on = |mute: &usize| {
                vec![Test::between(vec![Scalar::channel(self.channels + mute, Read::Output)], Some(0.5), None)]
            };
            let mut alternatives = node.gate.map_or(Vec::new(), |gate| graph.gates[gate].0.clone());
            alternatives.extend(mutes.iter().chain([&0]).map(is_on));
            let muted = muted.to_mut();
            muted.nodes[id].gate = Some(
                *made.entry((node.gate, mutes)).or_insert_with(|| muted.gates.push_and_get_key(Gate(alternatives))),
            );
        }
        muted
    }
}
