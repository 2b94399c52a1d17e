//! Each channel on one row, which opens to its motion, a plot of the last seconds, and the commands to copy.

use super::{
    console::Console,
    editor::Editor,
    markers, motion,
    widgets::{self, NAME_WIDTH, ROW_HEIGHT},
};
use crate::draft::{
    edits::uses,
    json_text::{inline, numbers},
};
use egui::{Button, Color32, Rect, RichText, Ui, vec2};
use egui_plot::{Line, Plot, PlotBounds};
use postfx_core::{
    channel::{ChannelTable, DriveRequest, Op},
    graph::Graph,
    runtime::Controller,
};
use std::{
    collections::{HashMap, VecDeque},
    ops::Range,
    sync::{Arc, Weak},
};

const PLOT_SECONDS: f64 = 10.0;
const SAMPLES_A_SECOND: f64 = 30.0;
const PLOT_HEIGHT: f32 = 36.0;
pub const TARGET: Color32 = Color32::from_rgb(240, 170, 70);
pub const OUTPUT: Color32 = Color32::from_rgb(110, 190, 255);
/// With more, there is a field to find one by.
const FEW: usize = 20;

#[derive(Default)]
pub struct Channels {
    graph: Weak<Graph>,
    /// In the graph's order.
    rows: Vec<ChannelRow>,
    filter: String,
    time: f64,
}

/// What the rows' controls act on.
pub struct Steering<'a> {
    pub console: &'a mut Console,
    /// `None` for an exported pack, which is steered by its functions.
    pub editor: Option<&'a mut Editor>,
    pub namespace: &'a mut String,
}

#[derive(Default)]
struct ChannelRow {
    name: String,
    entries: Range<usize>,
    is_open: bool,
    /// The target that fires it, if every input jumps first.
    fired_by: Option<f64>,
    range: [f64; 2],
    targets: Vec<f64>,
    /// `None` in a pack, where only the GPU knows them.
    outputs: Option<Vec<f64>>,
    /// Time, target and output, of a single number.
    history: VecDeque<[f64; 3]>,
}

impl Channels {
    /// In every frame, so that the plots have no gap where the panel was hidden. A pack has no `controller` to ask.
    pub fn follow(&mut self, controller: Option<&Controller>, graph: &Arc<Graph>, time: f64) {
        if !self.graph.ptr_eq(&Arc::downgrade(graph)) {
            self.adopt(graph);
        }
        self.time = time;
        let state = controller.map(|controller| controller.0.state.lock());
        let Some(mut state) = state.filter(|state| Arc::ptr_eq(&state.newest().graph, graph)) else { return };
        for row in &mut self.rows {
            let readings = row.entries.clone().map(|entry| state.read(entry));
            let (targets, outputs): (Vec<_>, Vec<_>) = readings.map(|own| (own.target, own.output)).unzip();
            row.range = [row.range[0].min(targets[0]), row.range[1].max(targets[0])];
            if row.history.back().is_none_or(|last| time - last[0] >= 1.0 / SAMPLES_A_SECOND) {
                row.history.push_back([time, targets[0], outputs[0]]);
            }
            while row.history.get(1).is_some_and(|second| second[0] < time - PLOT_SECONDS) {
                row.history.pop_front();
            }
            (row.targets, row.outputs) = (targets, Some(outputs));
        }
    }

    /// A channel keeps its plot through a reload, and stays open.
    fn adopt(&mut self, graph: &Arc<Graph>) {
        // With as many as before, one that has been renamed is still in its place.
        if self.rows.len() == graph.channels.wholes().count() {
            let renamed = self.rows.iter_mut().zip(graph.channels.wholes());
            renamed
                .filter(|(row, _)| graph.channels.by_name(&row.name).is_err())
                .for_each(|(row, (name, _))| row.name = name.into());
        }
        let mut old: HashMap<_, _> = self.rows.drain(..).map(|row| (row.name.clone(), row)).collect();
        let (ranges, presets): (Vec<_>, Vec<_>) = graph.ranges().zip(graph.off_and_on()).unzip();
        let row = |(name, entries): (&str, Range<usize>)| {
            let (first, own) = (entries.start, &graph.channels.channels[entries.clone()]);
            let jumps = own[0].input(0.0, DriveRequest::default()).is_ok_and(|input| input.from.is_some());
            ChannelRow {
                name: name.into(),
                fired_by: (jumps && own.len() == 1).then_some(presets[first][1]),
                range: ranges[first],
                targets: own.iter().map(|entry| entry.initial).collect(),
                outputs: None,
                entries,
                ..old.remove(name).unwrap_or_default()
            }
        };
        self.rows = graph.channels.wholes().map(row).collect();
        self.graph = Arc::downgrade(graph);
    }

    /// Where a channel's slider is, and its range.
    pub fn slider(&self, name: &str) -> Option<(&[f64], [f64; 2])> {
        self.rows.iter().find(|row| row.name == name).map(|row| (&row.targets[..], row.range))
    }

    pub fn show(&mut self, ui: &mut Ui, table: &ChannelTable, steering: &mut Steering) {
        if self.rows.is_empty() {
            ui.weak("This pipeline has none. Under Passes, Bind gives a parameter one.");
        } else if self.rows.len() > FEW {
            ui.add(
                egui::TextEdit::singleline(&mut self.filter).hint_text("find a channel").desired_width(f32::INFINITY),
            );
        }
        widgets::compact(ui);
        let filter = if self.rows.len() > FEW { self.filter.trim().to_lowercase() } else { String::new() };
        for row in self.rows.iter_mut().filter(|row| row.name.to_lowercase().contains(&filter)) {
            let size = vec2(ui.available_width(), ROW_HEIGHT);
            if !row.is_open && !ui.is_rect_visible(Rect::from_min_size(ui.cursor().min, size)) {
                ui.allocate_space(size);
                continue;
            }
            ui.push_id(row.name.clone(), |ui| {
                ui.horizontal(|ui| row.controls(ui, steering));
                if row.is_open {
                    ui.spacing_mut().item_spacing.y = 3.0;
                    ui.indent("details", |ui| row.details(ui, table, steering, self.time));
                    ui.add_space(4.0);
                }
            });
        }
    }
}

impl ChannelRow {
    fn send_line(&self) -> String {
        format!("send {} {}", self.name, widgets::listed(&self.targets))
    }

    fn function_line(&self, namespace: &str) -> String {
        // The game reads a whole number as an `int`, and a list must be of one type.
        let parts: Vec<_> = self
            .targets
            .iter()
            .map(|&value| format!("{value}{}", if value.fract() == 0.0 { ".0" } else { "" }))
            .collect();
        let value = if let [one] = &parts[..] { one.clone() } else { format!("[{}]", parts.join(",")) };
        format!("/function {namespace}:{} {{value:{value}}}", self.name.to_lowercase())
    }

    fn controls(&mut self, ui: &mut Ui, steering: &mut Steering) {
        let name = widgets::cell(ui, NAME_WIDTH, |ui| widgets::disclosure(ui, self.is_open, &self.name));
        self.is_open ^= name.on_hover_text(&self.name).clicked();
        let width = ui.available_width() - if self.fired_by.is_some() { 42.0 } else { 0.0 };
        let mut is_sent = widgets::cell(ui, width, |ui| match &mut self.targets[..] {
            [target] => {
                ui.visuals_mut().selection.bg_fill = TARGET.gamma_multiply(0.7);
                let slider = widgets::slider(ui, target, self.range, false);
                if let Some(outputs) = &self.outputs {
                    let share = (outputs[0] - self.range[0]) / (self.range[1] - self.range[0]).max(f64::MIN_POSITIVE);
                    let inset = slider.rect.height() * 0.3;
                    let x = slider.rect.left()
                        + inset
                        + (ui.spacing().slider_width - 2.0 * inset) * share.clamp(0.0, 1.0) as f32;
                    ui.painter().vline(x, slider.rect.y_range().shrink(3.0), (2.0, OUTPUT));
                }
                slider.changed()
            }
            targets => widgets::vector(ui, targets, [0.0, 1.0], targets.len() >= 3),
        });
        if let Some(target) = self.fired_by.filter(|_| widgets::last_button(ui, "Fire").clicked()) {
            (self.targets[0], is_sent) = (target, true);
        }
        if is_sent {
            let is_pack = steering.editor.is_none();
            steering.console.run([if is_pack { self.function_line(steering.namespace) } else { self.send_line() }]);
        }
    }

    fn details(&self, ui: &mut Ui, table: &ChannelTable, steering: &mut Steering, time: f64) {
        if let Some(editor) = &mut steering.editor
            && let Some(index) = editor.outline.channel(&self.name)
        {
            ui.horizontal(|ui| motion::controls(ui, editor, &format!("/channels/{index}"), false));
            ui.horizontal(|ui| self.definition(ui, editor, index));
        }
        match self.outputs.as_deref() {
            Some(&[output]) => self.plot(ui, time, output),
            Some(outputs) => _ = ui.label(RichText::new(format!("{outputs:.3?}")).monospace().color(OUTPUT)),
            None => {}
        }
        ui.horizontal(|ui| {
            ui.label("Copy");
            widgets::copy_button(ui, "send", Ok(self.send_line()));
            widgets::copy_button(ui, "/function", Ok(self.function_line(steering.namespace)));
            let channel = &table.channels[self.entries.start];
            let op = channel.input(0.0, DriveRequest::default()).map_or(Op::Set, |input| input.drive.op);
            let colour = markers::for_value(channel, table.marker_red, op, self.targets[0]);
            let cause = match self.targets.len() {
                1 => "Another channel has its colour. Give it `markers` in the pipeline.",
                _ => "A particle carries only one number.",
            };
            widgets::copy_button(ui, "/particle", colour.map(markers::command).ok_or(cause));
            let field =
                egui::TextEdit::singleline(steering.namespace).desired_width(64.0).margin(widgets::FIELD_MARGIN);
            ui.add_enabled(steering.editor.is_some(), field).on_hover_text("The namespace of your export");
        });
    }

    fn definition(&self, ui: &mut Ui, editor: &mut Editor, index: usize) {
        if let Some(name) = widgets::name_field(ui, &self.name) {
            editor.edit(|text| text.rename_channel(index, &name));
        }
        let initial = numbers(&self.targets);
        let hint = format!("Makes {} its `initial` value", inline(&initial));
        if ui.button("Start here").on_hover_text(hint).clicked() {
            editor.edit(|text| text.set(&format!("/channels/{index}/initial"), &initial));
        }
        let remove = ui.add_enabled(!uses(&editor.outline.json, &self.name), Button::new("Remove"));
        if remove.on_disabled_hover_text("A parameter or a cue uses it.").clicked() {
            editor.edit(|text| text.remove(&format!("/channels/{index}")));
        }
    }

    fn plot(&self, ui: &mut Ui, time: f64, output: f64) {
        let samples = || self.history.iter().copied().chain([[time, self.targets[0], output]]);
        let [low, high] = samples().fold(self.range, |[low, high], [_, a, b]| [low.min(a).min(b), high.max(a).max(b)]);
        let plot = Plot::new("plot").height(PLOT_HEIGHT).min_size(vec2(1.0, 1.0)).show_axes(false).show_grid(false);
        let plot = plot.allow_zoom(false).allow_scroll(false).allow_drag(false).allow_boxed_zoom(false);
        let plot = plot.show_x(false).show_y(false).show_crosshair(false).show(ui, |plot| {
            let margin = (high - low) / 10.0;
            plot.set_plot_bounds(PlotBounds::from_min_max([-PLOT_SECONDS, low - margin], [0.0, high + margin]));
            for (name, column, colour) in [("target", 1, TARGET), ("output", 2, OUTPUT)] {
                let points: Vec<_> = samples().map(|sample| [sample[0] - time, sample[column]]).collect();
                plot.line(Line::new(name, points).color(colour));
            }
        });
        plot.response.on_hover_text(format!(
            "The last 10 seconds: the target in orange, and the output, now {output:.3}, in blue"
        ));
    }
}
