//! What the last frame drew and at what cost, and what it skipped.

use super::{console::Console, gpu_timer::GpuTimer};
use egui::{Color32, RichText, Ui};
use postfx_core::{
    flow::Switch,
    graph::{Graph, Node},
    plan::{Draw, Step, explain::Explanation},
};
use postfx_gpu::Renderer;
use std::collections::HashSet;

const FUSED: Color32 = Color32::from_rgb(130, 215, 140);
const ROWS_SHOWN: usize = 300;

pub fn show(ui: &mut Ui, gpu_timer: Option<&mut GpuTimer>, renderer: &Renderer, console: &mut Console) {
    let Some(explanation) = renderer.explanation() else { return };
    let Explanation { graph, plan, switches, muted } = explanation;
    let costs = gpu_timer.map_or(&[][..], |gpu_timer| gpu_timer.costs(&explanation));
    let mut name = |ui: &mut Ui, node: &Node, text: RichText| {
        let Some(name) = node.muted_by.first() else { return drop(ui.add(egui::Label::new(text).truncate())) };
        let muting = node.muted_by.iter().find(|name| muted.contains(&***name));
        let line = muting.map_or_else(|| format!("mute {name}"), |name| format!("unmute {name}"));
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        if ui.checkbox(&mut muting.is_none(), text).on_hover_text(&line).clicked() {
            console.run([line]);
        }
    };

    ui.spacing_mut().item_spacing.y = 0.0;
    let total = (!costs.is_empty()).then(|| costs.iter().sum());
    let summary =
        format!("{} drawn, {:.1} MiB", plan.draws().count(), renderer.stats().texture_bytes as f32 / 1048576.0);
    row(ui, milliseconds(total), |ui| _ = ui.weak(summary));
    for (index, step) in plan.steps.iter().enumerate().take(ROWS_SHOWN) {
        let cost = milliseconds(costs.get(index).copied());
        let shown = ui.scope(|ui| match step {
            Step::Draw(Draw { nodes, .. }) if !nodes.is_empty() => {
                for (place, &id) in nodes.iter().enumerate() {
                    let label = title(&graph.nodes[id]);
                    let (label, note) = match (switches[id], place) {
                        (Switch::Off, 1..) => (label.weak(), RichText::new("fused, and off").weak()),
                        // A branching shader is used until the specialised one has been compiled.
                        (Switch::Off, 0) => (format!("{} (off)", label.text()).into(), cost.clone()),
                        (_, 1..) => (label, RichText::new("fused").color(FUSED)),
                        (_, 0) => (label, cost.clone()),
                    };
                    row(ui, note, |ui| name(ui, &graph.nodes[id], label));
                }
            }
            step => internal_step(step)
                .into_iter()
                .for_each(|internal_step| row(ui, cost.clone(), |ui| _ = ui.weak(internal_step))),
        });
        shown.response.on_hover_ui(|ui| _ = ui.label(explanation.step(step)));
    }
    for (node, why) in skipped(graph, &explanation).take(ROWS_SHOWN) {
        let verdict = why.split(',').next().unwrap_or(why);
        let verdict = if node.muted_by.iter().any(|name| muted.contains(&**name)) { "muted" } else { verdict };
        let shown = ui.scope(|ui| row(ui, RichText::new(verdict).weak(), |ui| name(ui, node, title(node).weak())));
        shown.response.on_hover_text(why);
    }
    if plan.steps.len().max(skipped(graph, &explanation).count()) > ROWS_SHOWN {
        ui.weak("`postfx plan` lists the rest.");
    }
}

/// "pass 1 `blur` / pass 2 `parts/shrink`" is too long for a row, and becomes "1 blur / shrink".
fn title(node: &Node) -> RichText {
    let mut levels = node.label.split(" / ");
    let outer = levels.next().unwrap_or_default().trim_start_matches("pass ");
    let inner = levels.map(|level| level.rsplit([' ', '/']).next().unwrap_or(level));
    [outer].into_iter().chain(inner).collect::<Vec<_>>().join(" / ").replace('`', "").into()
}

fn skipped<'a>(graph: &'a Graph, explanation: &'a Explanation) -> impl Iterator<Item = (&'a Node, &'static str)> {
    let in_a_draw: HashSet<_> = explanation.plan.draws().flat_map(|draw| &draw.nodes).collect();
    let own =
        graph.nodes.iter_enumerated().filter(move |(id, node)| !node.label.is_nested() && !in_a_draw.contains(id));
    own.filter_map(|(id, node)| Some((node, explanation.why_dropped(id)?)))
}

/// A step that is not one of the pipeline's passes, if it does any work.
fn internal_step(step: &Step) -> Option<&'static str> {
    match step {
        Step::Clear(..) => Some("a clear"),
        Step::Copy { .. } | Step::CopyParts { .. } | Step::Draw(_) => Some("a copy"),
        Step::WritePixels { .. } => Some("the pixels of `pixel`"),
        Step::Channels { .. } => Some("the channels"),
        Step::Keep(_) | Step::Forget(_) => None,
    }
}

fn milliseconds(cost: Option<f32>) -> RichText {
    RichText::new(cost.map(|cost| format!("{cost:.2} ms")).unwrap_or_default()).monospace()
}

fn row(ui: &mut Ui, note: RichText, left: impl FnOnce(&mut Ui)) {
    egui::Sides::new().shrink_left().show(ui, left, |ui| ui.label(note));
}
