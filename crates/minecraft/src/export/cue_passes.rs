//! What cues and vectors add to the fixed passes. An export with neither has none of it.

use super::{context::ExportContext, cue_table, pass::PassWriter, texture::Texture};
use crate::limits;
use std::fmt::Write;

/// The width of the cues' target, as in `cue_time.wgsl`.
pub const CUE_WORDS: u32 = 5;

/// What `whole_row.wgsl` asks of `steps.wgsl`, where there is no cue.
const NO_STEPS: &str = "fn cue_row_word(column: i32, row: i32) -> u32 { return 0u; }
    fn starts_after(whole: Whole, sequence: i32) -> bool { return false; }
    fn take_steps(whole: Whole, starting: bool, replays: bool, held: f32, now: Moment, clock: Clock) {}\n";

pub fn read_table(pass: &mut PassWriter) {
    pass.bind_as("table", Texture::CueTable);
    _ = writeln!(pass.writer.declarations, "const TABLE_WIDTH = {};", cue_table::WIDTH);
    pass.writer.declarations += include_str!("shaders/cue_time.wgsl");
}

/// Declares `row_word`, in the shortest form that serves the pipeline.
pub fn declare_rows(ExportContext { graph, .. }: ExportContext, pass: &mut PassWriter) {
    let (table, tracks) = (&graph.channels, cue_table::track_addresses(&graph.channels));
    let widest = table.wholes().map(|(_, entries)| entries.len()).max().unwrap_or(1);
    if widest == 1 && table.cues.is_empty() {
        pass.writer.declarations += include_str!("shaders/scalar_row.wgsl");
        return;
    }
    let mut cases = String::new();
    for (_, entries) in table.wholes().filter(|(_, entries)| entries.len() > 1 || tracks.contains_key(&entries.start)) {
        let (first, count, own) = (entries.start + 1, entries.len(), tracks.get(&entries.start).unwrap_or(&(0..0)));
        for row in first..first + count {
            _ = writeln!(cases, "case {row} {{ whole = Whole({first}, {count}, vec2i({}, {})); }}", own.start, own.end);
        }
    }
    _ = write!(
        pass.writer.declarations,
        "const WIDEST = {widest}; const MOST_STEPS = {};
        fn whole_of(row: i32) -> Whole {{
            var whole = Whole(row, 1, vec2i()); switch row {{ {cases} default {{}} }} return whole;
        }}
        {}",
        limits::export::STEPS_A_FRAME,
        include_str!("shaders/whole_row.wgsl")
    );
    if table.cues.is_empty() {
        pass.writer.declarations += NO_STEPS;
    } else {
        pass.bind_as("cues", Texture::Cues);
        read_table(pass);
        pass.writer.declarations += include_str!("shaders/steps.wgsl");
    }
}
