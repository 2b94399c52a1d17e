//! The commands that `export` prints for the map maker to paste.

use super::{context::ExportContext, files::Notes};
use crate::limits;
use postfx_core::{channel::ChannelTable, error::Result};

/// A channel that lost its colour to a new one would leave a map's command blocks dead.
pub fn check_markers(table: &ChannelTable, notes: &mut Notes) -> Result<()> {
    let causes: Vec<_> = table.marker_conflicts.values().map(String::as_str).collect();
    if causes.is_empty() || table.channels.len() > limits::export::CHANNELS_WITH_SURE_MARKERS {
        notes.extend(causes.into_iter().map(String::from));
        return Ok(());
    }
    Err(causes.join("\n").into())
}

pub fn commands(ExportContext { graph, signals, namespace, .. }: ExportContext) -> Vec<String> {
    let mut lines = Vec::new();
    let (table, ends) = (&graph.channels, graph.off_and_on().collect::<Vec<_>>());
    for (name, entries) in table.wholes() {
        if entries.len() > 1 {
            let values: Vec<_> = ends[entries].iter().map(|[off, on]| number(off.midpoint(*on))).collect();
            let call = format!("/function {namespace}:{} {{value:[{}]}}", name.to_lowercase(), values.join(","));
            lines.extend([format!("# {name}"), call]);
            continue;
        }
        let (channel, [off, on]) = (&table.channels[entries.start], ends[entries.start]);
        let call = format!("/function {namespace}:{}", channel.name.to_lowercase());
        lines.extend([format!("# {}", channel.name), format!("{call}/on")]);
        // Half way is where a flash would stick.
        if !channel.is_flash() {
            lines.push(format!("{call} {{value:{}}}", number(off.midpoint(on))));
        }
        lines.extend((off != on).then(|| format!("{call}/off")));
        if let Some(score) = &channel.score {
            let holder = score.holder.as_deref().unwrap_or("each player");
            lines.push(format!("# it also follows the score `{}` of {holder}", score.objective));
        }
        for marker in channel.all_markers() {
            let (red, green, alpha) = (graph.channels.marker_red, marker.green, marker.alpha);
            lines.push(format!("# or with no data pack, by the marker ({red}, {green}, BLUE, {alpha})"));
        }
    }
    for cue in &table.cues {
        let call = format!("/function {namespace}:{}", cue.name.to_lowercase());
        lines.extend([format!("# the cue {}", cue.name), format!("{call}/play"), format!("{call}/stop")]);
    }
    if signals.channels > 0 {
        lines.extend([
            "# every channel back to its start".into(),
            format!("/function {namespace}:{}", graph.reset_function()),
        ]);
    }
    if let [all, named @ ..] = &signals.mutes[..] {
        let named: Vec<_> = named.iter().map(|mute| format!("{namespace}.{mute}")).collect();
        lines.push(format!("# any player can switch these off, and on again, by /trigger: {}", named.join(", ")));
        lines.push(format!("# or all of them, by /trigger {namespace}.{all}"));
    }
    lines
}

/// As the game reads it, which takes a whole number for an `int`.
fn number(value: f64) -> String {
    if value.abs() < 1e9 { value.to_string() } else { format!("{value}d") }
}
