//! The editor of cues, under the image.

use super::{
    channels::Channels,
    console::Console,
    editor::Editor,
    lanes::{Action, Lanes, channels_of},
    motion,
    outline::constant,
    widgets,
};
use crate::draft::{
    edits::{free_name, steps_of},
    handles::items,
    json_text::{child, number, numbers},
};
use egui::{ComboBox, Ui};
use postfx_core::{
    channel::{ChannelTable, Cue},
    graph::Graph,
};
use serde_json::{Map, Value, json};
use std::sync::{Arc, Weak};

/// In points.
pub const HEIGHT: f32 = 200.0;
const LEAST_SECONDS: f64 = 5.0;

#[derive(Default)]
pub struct Timeline {
    cue: String,
    step: Option<usize>,
    playhead: f64,
    /// The time at the right end, which stands still during a drag.
    seconds: f64,
    /// The graph that the play head was last put on by hand, while the clock has stood since.
    scrubbed: Option<Weak<Graph>>,
}

/// What the timeline needs of the rest of the panel.
pub struct Surroundings<'a> {
    pub editor: &'a mut Editor,
    pub console: &'a mut Console,
    pub channels: &'a Channels,
    pub graph: &'a Arc<Graph>,
    pub status: &'a Map<String, Value>,
    pub namespace: &'a str,
}

/// The target that the cue has given a channel before `time`, or else its initial value.
fn target_before(table: &ChannelTable, cue: &Cue, first: usize, time: f64) -> Vec<f64> {
    match cue.steps.iter().rfind(|step| step.channel == first && step.at < time) {
        Some(step) => step.inputs.iter().map(|input| input.target).collect(),
        None => table.channels[table.rows(first)].iter().map(|entry| entry.initial).collect(),
    }
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, around: &mut Surroundings) {
        let outline = around.editor.outline.clone();
        let Ok(table) = &outline.table else { return drop(ui.weak("A channel or a cue has an error.")) };
        let cue = table.cues.iter().find(|cue| cue.name == self.cue).or(table.cues.first());
        ui.spacing_mut().item_spacing.x = 4.0;
        let Some(cue) = cue else {
            ui.horizontal(|ui| {
                self.new_cue(ui, around.editor);
                ui.weak("A cue moves channels at set times, from one `play`.");
            });
            ui.allocate_space(ui.available_size());
            return;
        };
        self.follow(cue, around);
        // A bar that took room would move the lanes under the pointer.
        ui.spacing_mut().scroll = egui::style::ScrollStyle::floating();
        egui::ScrollArea::horizontal().id_salt("bars").show(ui, |ui| {
            ui.horizontal(|ui| self.cue_controls(ui, table, cue, around));
            ui.horizontal(|ui| self.step_controls(ui, table, cue, around));
        });
        if self.seconds == 0.0 || !ui.input(|input| input.pointer.any_down()) {
            self.seconds = (cue.length() * 1.25).max(LEAST_SECONDS).ceil();
        }
        match (Lanes { table, cue, seconds: self.seconds, playhead: self.playhead, selected: self.step }).show(ui) {
            Some(Action::Scrub(time)) if self.scrubbed.is_none() || time != self.playhead => self.scrub(time, around),
            Some(Action::Select(step)) => self.step = Some(step),
            Some(Action::Drag(step, key, seconds)) => {
                let at = child(&child(&steps_of(&outline.json, &cue.name), step), key);
                around.editor.edit(|text| text.set(&at, &number(seconds)));
                self.step = Some(step);
            }
            _ => {}
        }
    }

    fn follow(&mut self, cue: &Cue, around: &mut Surroundings) {
        if self.cue != cue.name {
            *self = Self { cue: cue.name.clone(), ..Self::default() };
        }
        self.scrubbed.take_if(|_| around.status.get("paused") != Some(&Value::Bool(true)));
        let playing = around.status.get("playing").and_then(|playing| playing[&cue.name].as_f64());
        match (&self.scrubbed, playing) {
            // The image follows a change to the cue.
            (Some(graph), _) if !graph.ptr_eq(&Arc::downgrade(around.graph)) => self.scrub(self.playhead, around),
            (_, Some(seconds)) => self.playhead = cue.period.map_or(seconds, |period| seconds % period),
            _ => {}
        }
    }

    /// The commands that put the cue at `time`, as if its channels had been at their initial values when it began.
    fn play_from(&self, time: f64, table: &ChannelTable) -> Vec<String> {
        let Some(cue) = table.cues.iter().find(|cue| cue.name == self.cue) else { return Vec::new() };
        let rewind = |first: usize| {
            let initial = widgets::listed(&target_before(table, cue, first, 0.0));
            format!("send {} {initial} set", table.channels[first].whole_name())
        };
        channels_of(cue).into_iter().map(rewind).chain([format!("play {} at {time}", cue.name)]).collect()
    }

    fn scrub(&mut self, time: f64, around: &mut Surroundings) {
        around.console.run(["pause".to_owned()].into_iter().chain(self.play_from(time, &around.graph.channels)));
        (self.playhead, self.scrubbed) = (time, Some(Arc::downgrade(around.graph)));
    }

    fn new_cue(&mut self, ui: &mut Ui, editor: &mut Editor) {
        if ui.button("New cue").clicked() {
            let name = free_name(&editor.outline.json, "cue");
            editor.edit(|text| text.set(&child("/cues", &name), &json!([])));
            *self = Self { cue: name, ..Self::default() };
        }
    }

    fn cue_controls(&mut self, ui: &mut Ui, table: &ChannelTable, cue: &Cue, around: &mut Surroundings) {
        if ui.button("Play").on_hover_text("From the start. Space goes on from the play head.").clicked() {
            around.console.run(["resume".to_owned()].into_iter().chain(self.play_from(0.0, &around.graph.channels)));
        }
        if ui.button("Stop").clicked() {
            around.console.run([format!("stop {}", cue.name)]);
            self.scrubbed = None;
        }
        let editor = &mut *around.editor;
        if let Some(name) = widgets::name_field(ui, &cue.name)
            && editor.edit(|text| text.rename("/cues", &cue.name, &name))
        {
            self.cue = name;
        }
        ComboBox::from_id_salt("cue").width(0.0).selected_text("").show_ui(ui, |ui| {
            for other in &table.cues {
                if ui.selectable_label(other.name == cue.name, &other.name).clicked() {
                    *self = Self { cue: other.name.clone(), ..Self::default() };
                }
            }
        });
        self.new_cue(ui, editor);
        let at = child("/cues", &cue.name);
        if ui.button("Remove").on_hover_text("Removes the cue").clicked() {
            editor.edit(|text| text.remove(&at));
        }
        let (mut loops, mut period) = (cue.period.is_some(), cue.length().max(1.0 / 20.0));
        let mut is_changed = ui.checkbox(&mut loops, "loop").changed();
        is_changed |= cue.period.is_some() && ui.add(widgets::number(&mut period, 0.05).suffix(" s")).changed();
        if is_changed {
            editor.edit(|text| text.set_loop(&at, loops.then_some(period)));
        }
        let call = format!("/function {}:{}/play", around.namespace, cue.name.to_lowercase());
        widgets::copy_button(ui, "Copy /function", Ok(call));
    }

    fn step_controls(&mut self, ui: &mut Ui, table: &ChannelTable, cue: &Cue, around: &mut Surroundings) {
        let (outline, editor) = (around.editor.outline.clone(), &mut *around.editor);
        let list = steps_of(&outline.json, &cue.name);
        let steps = items(&outline.json, &list);
        let menu = ui.menu_button("Add a step", |ui| {
            if table.channels.is_empty() {
                ui.weak("First bind a parameter to a channel.");
            }
            egui::ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
                for (name, rows) in table.wholes().filter(|(name, _)| ui.button(*name).clicked()) {
                    let before = target_before(table, cue, rows.start, self.playhead);
                    let value = match (around.channels.slider(name), &before[..]) {
                        (Some((target, _)), _) if target != before => numbers(target),
                        // A step that changes nothing would show nothing.
                        (Some((_, [low, high])), &[now]) => number(if now == low { high } else { low }),
                        _ => numbers(&before),
                    };
                    let at = number((self.playhead.min(cue.period.unwrap_or(f64::MAX)) * 100.0).round() / 100.0);
                    editor.edit(|text| {
                        text.push(&list, &json!({ "at": at, "channel": name, "value": value, "over": 1 }))
                    });
                    self.step = Some(steps.len());
                }
            });
        });
        menu.response.on_hover_text("At the play head, to where the channel's slider is if you have moved it");
        let Some(step) = cue.steps.iter().find(|step| Some(step.item) == self.step) else {
            return drop(ui.weak("Click a step to change it."));
        };
        let (at, own) = (child(&list, step.item), &steps[step.item]);
        let mut seconds = step.at;
        if ui.add(widgets::number(&mut seconds, 0.02).range(0.0..=f64::MAX).prefix("at ").suffix(" s")).changed() {
            editor.edit(|text| text.set(&child(&at, "at"), &number(seconds)));
        }
        let values = |ui: &mut Ui, editor: &mut Editor, key| {
            let Some(mut values) = constant(&own[key], step.inputs.len()) else { return };
            if ui.push_id(key, |ui| widgets::vector(ui, &mut values, [0.0, 1.0], true)).inner {
                editor.edit(|text| text.set(&child(&at, key), &numbers(&values)));
            }
        };
        ui.label("to");
        values(ui, editor, "value");
        motion::controls(ui, editor, &at, true);
        let mut jumps = own.get("from").is_some();
        if ui.checkbox(&mut jumps, "from").on_hover_text("The channel first jumps to a value").changed() {
            let (from, start) = (child(&at, "from"), numbers(&target_before(table, cue, step.channel, step.at)));
            editor.edit(|text| if jumps { text.set(&from, &start) } else { text.remove(&from) });
        }
        values(ui, editor, "from");
        if ui.button("×").on_hover_text("Removes the step").clicked() {
            editor.edit(|text| text.remove(&at));
            self.step = None;
        }
    }
}
