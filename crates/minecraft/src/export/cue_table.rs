//! The cues' steps as the words of a texture, since a shader with thousands of constants does not compile everywhere.
//!
//! First comes a word for each cue: the seconds after which it is over. Then come the tracks, by channel, and then
//! their steps. `steps.wgsl` reads them.

use super::fixed_passes::drive_texel;
use crate::limits;
use postfx_core::{
    channel::{ChannelTable, Cue, CueStep, layout},
    graph::{Format, Graph, Image},
};
use std::{collections::BTreeMap, ops::Range};

pub const WIDTH: usize = 256;
/// Its cue, its steps' address and their number, its period, and how far back its steps are taken.
const TRACK_WORDS: usize = 7;
/// The oldest particle of a cue's start is gone by then.
const MARGIN: f64 = 2.5;
/// The data pack counts a cue's ticks in 32 bits.
const LONGEST: f64 = 1e8;

/// The steps of each cue on each channel, by the channel's first entry and then the cue.
fn tracks(table: &ChannelTable) -> BTreeMap<(usize, usize), Vec<&CueStep>> {
    let mut tracks = BTreeMap::<_, Vec<_>>::new();
    for (index, cue) in table.cues.iter().enumerate() {
        cue.steps.iter().for_each(|step| tracks.entry((step.channel, index)).or_default().push(step));
    }
    tracks
}

/// The most steps that a cue has for one channel.
pub fn longest_track(table: &ChannelTable, cue: &Cue) -> usize {
    let mut counts = vec![0; table.channels.len()];
    cue.steps.iter().for_each(|step| counts[step.channel] += 1);
    counts.into_iter().max().unwrap_or(0)
}

/// The addresses of the tracks of each channel that has any, by its first entry.
pub fn track_addresses(table: &ChannelTable) -> BTreeMap<usize, Range<usize>> {
    let mut addresses = BTreeMap::new();
    for (address, (channel, _)) in (table.cues.len()..).step_by(TRACK_WORDS).zip(tracks(table).into_keys()) {
        addresses.entry(channel).or_insert(address..address).end += TRACK_WORDS;
    }
    addresses
}

/// For each cue, the seconds that each step may take, from any value that the pipeline names for its channel.
pub fn durations(graph: &Graph) -> Vec<Vec<f64>> {
    let ChannelTable { channels, cues, .. } = &*graph.channels;
    let mut bounds: Vec<_> = channels.iter().map(|channel| [channel.initial; 2]).collect();
    let mut widen =
        |entry: usize, value: f64| bounds[entry] = [bounds[entry][0].min(value), bounds[entry][1].max(value)];
    graph.off_and_on().enumerate().for_each(|(entry, ends)| ends.into_iter().for_each(|end| widen(entry, end)));
    for (entry, input) in cues.iter().flat_map(|cue| &cue.steps).flat_map(|step| (step.channel..).zip(&step.inputs)) {
        input.from.into_iter().chain([input.target]).for_each(|value| widen(entry, value));
    }
    let duration = |step: &CueStep| {
        let way =
            bounds[step.channel..][..step.inputs.len()].iter().fold(0.0, |way, [low, high]| (high - low).hypot(way));
        step.inputs[0].drive.duration(way)
    };
    cues.iter().map(|cue| cue.steps.iter().map(duration).collect()).collect()
}

/// For each cue, the seconds after which its channels are at rest, unless it loops.
pub fn ends(graph: &Graph) -> Vec<f64> {
    let end = |(cue, durations): (&Cue, Vec<f64>)| {
        let last = cue.steps.iter().zip(durations).map(|(step, duration)| step.at + duration).fold(0.0, f64::max);
        (last + MARGIN).min(LONGEST)
    };
    graph.channels.cues.iter().zip(durations(graph)).map(end).collect()
}

/// In 2^-32 s.
fn fixed(seconds: f64) -> u64 {
    (seconds * 2_f64.powi(32)).round() as u64
}

fn halves(time: u64) -> [u32; 2] {
    [(time >> 32) as u32, time as u32]
}

fn words(graph: &Graph) -> Vec<u32> {
    let (cues, tracks) = (&graph.channels.cues, tracks(&graph.channels));
    let end = |(cue, end): (&Cue, f64)| if cue.period.is_some() { u32::MAX } else { end.ceil() as u32 + 1 };
    let mut words: Vec<_> = cues.iter().zip(ends(graph)).map(end).collect();
    let (first_step, mut step_words) = (words.len() + TRACK_WORDS * tracks.len(), Vec::new());
    for ((_, cue), steps) in tracks {
        let period = cues[cue].period.map(|period| fixed(period).max(1));
        let rounds = (limits::export::REPLAYED_STEPS / steps.len()).max(2) as u64;
        words.extend([cue, first_step + step_words.len(), steps.len()].map(|number| number as u32));
        words.extend(halves(period.unwrap_or(0)));
        words.extend(halves(period.map_or(u64::MAX, |period| period.saturating_mul(rounds))));
        for CueStep { at, inputs, .. } in steps {
            let [flags, _, rate, max_speed] = drive_texel(inputs[0].drive, inputs[0].from);
            step_words.extend(halves(fixed(*at).min(period.map_or(u64::MAX, |period| period - 1))));
            step_words.extend([flags, rate, max_speed].into_iter().chain(layout::curve_words(inputs[0].drive)));
            for input in inputs {
                step_words.extend([input.wrapped_target(), input.from.unwrap_or_default()].map(layout::word));
            }
        }
    }
    [words, step_words].concat()
}

/// The first words are in its last row, which the game puts at v = 0.
pub fn image(graph: &Graph) -> Image {
    let mut words = words(graph);
    words.resize(words.len().next_multiple_of(WIDTH), 0);
    let bytes: Vec<u8> = words.rchunks(WIDTH).flatten().flat_map(|word| word.to_be_bytes()).collect();
    Image { size: [WIDTH as u32, (words.len() / WIDTH) as u32], format: Format::Rgba8, bytes }
}
