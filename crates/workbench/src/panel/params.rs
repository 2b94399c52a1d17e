//! A pass's parameters: a control for each from its manifest, and the way to bind it to a channel.

use super::{
    channels::OUTPUT,
    editor::Editor,
    outline::{PassOutline, constant},
    widgets::{self, NAME_WIDTH},
};
use crate::draft::json_text::{child, inline, numbers};
use egui::{RichText, Ui};
use postfx_core::{effect::Param, runtime::Controller, spec::ParamType};
use serde_json::{Value, json};

const RANGE_WIDTH: f32 = 84.0;
const BUTTON_WIDTH: f32 = 40.0;

pub fn show(ui: &mut Ui, editor: &mut Editor, controller: &Controller, index: usize, pass: &PassOutline) {
    let Some(effect) = &pass.effect else { return drop(ui.weak("Its effect is missing or has an error.")) };
    let outline = editor.outline.clone();
    let given = &outline.json["passes"][index];
    for ((name, param), constant) in effect.params.iter().zip(&pass.constants) {
        let at = child(&format!("/passes/{index}/params"), name);
        let row = |ui: &mut Ui| {
            ui.add_space(8.0);
            let label = widgets::cell(ui, NAME_WIDTH - 24.0, |ui| ui.label(name));
            param.spec.about.iter().for_each(|about| _ = label.clone().on_hover_text(about));
            let width = ui.available_width() - BUTTON_WIDTH - ui.spacing().item_spacing.x;
            let Some(constant) = constant else { return bound(ui, editor, &at, &given["params"][name], width) };
            let handle = pass.handle.as_ref();
            let replaced = handle.and_then(|handle| replaced(controller, &format!("{handle}.{name}")));
            let mut value = replaced.filter(|own| own.len() == constant.len()).unwrap_or_else(|| constant.clone());
            if param.kind == ParamType::Mat4 {
                if matrix(ui, &mut value) {
                    editor.edit(|text| text.set(&at, &numbers(&value)));
                }
                return;
            }
            if widgets::cell(ui, width, |ui| control(ui, param, &mut value)) {
                let written = if param.kind == ParamType::Bool { json!(value[0] != 0.0) } else { numbers(&value) };
                editor.edit(|text| text.set(&at, &written));
            }
            let bind = widgets::last_button(ui, "Bind");
            let bind =
                bind.on_hover_text("Binds it to a new channel. Right-click for one that exists, or the default.");
            if bind.clicked() {
                let owner = given["name"].as_str().or(given["effect"].as_str()).unwrap_or_default();
                let wanted = if name == "amount" { owner.into() } else { format!("{owner}_{name}") };
                editor.edit(|text| text.bind(&at, &wanted, &value, param.spec.range));
            }
            bind.context_menu(|ui| menu(ui, editor, &at, param));
        };
        ui.push_id(name, |ui| ui.horizontal(row));
    }
}

/// What `set` has made of it, whoever sent that.
fn replaced(controller: &Controller, name: &str) -> Option<Vec<f64>> {
    let state = controller.0.state.lock();
    let (graph, params) = (&state.newest().graph, &state.newest().params);
    let components = graph.params.find(name).ok()?.first()?.clone();
    params.set.contains(&components.start).then(|| params.values[components].into())
}

/// Without one in the manifest, it reaches from 0 to twice the default.
fn range(param: &Param) -> [f64; 2] {
    let around = |[low, high]: [f64; 2], value: &f64| [low.min(2.0 * value), high.max(2.0 * value)];
    param.spec.range.unwrap_or_else(|| param.default.iter().fold([0.0, 1.0], around))
}

fn control(ui: &mut Ui, param: &Param, value: &mut [f64]) -> bool {
    match (param.kind, value) {
        (ParamType::Bool, [value]) => {
            let mut is_on = *value != 0.0;
            let is_changed = ui.checkbox(&mut is_on, "").changed();
            *value = is_on.into();
            is_changed
        }
        (_, [value]) if !param.spec.choices.is_empty() => choice(ui, &param.spec.choices, value),
        (kind, [value]) => widgets::slider(ui, value, range(param), kind != ParamType::Float).changed(),
        (_, values) => widgets::vector(ui, values, range(param), !param.spec.world && range(param)[0] == 0.0),
    }
}

fn choice(ui: &mut Ui, choices: &[(f64, String)], value: &mut f64) -> bool {
    let before = *value;
    let shown = choices.iter().find(|(own, _)| *own == before).map_or(before.to_string(), |(_, label)| label.clone());
    egui::ComboBox::from_id_salt("choice").selected_text(shown).truncate().show_ui(ui, |ui| {
        choices.iter().for_each(|(own, label)| _ = ui.selectable_value(value, *own, label));
    });
    *value != before
}

fn matrix(ui: &mut Ui, by_columns: &mut [f64]) -> bool {
    let mut is_changed = false;
    egui::Grid::new("matrix").show(ui, |ui| {
        for row in 0..4 {
            for value in by_columns.iter_mut().skip(row).step_by(4) {
                is_changed |= ui.add(widgets::number(value, 0.01)).changed();
            }
            ui.end_row();
        }
    });
    is_changed
}

fn bound(ui: &mut Ui, editor: &mut Editor, at: &str, binding: &Value, width: f32) {
    let follows = binding["channel"].as_str().map_or_else(|| inline(binding), |name| format!("follows {name}"));
    widgets::cell(ui, width, |ui| {
        let range = constant(&binding["range"], 2);
        let width = width - if range.is_some() { RANGE_WIDTH } else { 0.0 };
        widgets::cell(ui, width, |ui| ui.label(RichText::new(follows).color(OUTPUT))).on_hover_text(inline(binding));
        if let Some(mut range) = range {
            let ends = [range[0], range[1].max(range[0] + 1.0)];
            if widgets::vector(ui, &mut range, ends, false) {
                editor.edit(|text| text.set(&child(at, "range"), &numbers(&range)));
            }
        }
    });
    if widgets::last_button(ui, "Free").on_hover_text("Makes it a constant").clicked() {
        editor.edit(|text| text.remove(at));
    }
}

fn menu(ui: &mut Ui, editor: &mut Editor, at: &str, param: &Param) {
    if ui.button("Back to the default").clicked() {
        editor.edit(|text| text.remove(at));
    }
    let outline = editor.outline.clone();
    let channels = outline.table.iter().flat_map(|table| table.wholes());
    egui::ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
        for (name, _) in channels.filter(|(_, rows)| rows.len() == param.kind.width()) {
            if ui.button(format!("Follow {name}")).clicked() {
                let mut binding = json!({ "channel": name });
                // The ends of the mapping can then be dragged.
                if let ([value], Some([low, _])) = (&param.default[..], param.spec.range) {
                    let now = outline.json.pointer(at).and_then(Value::as_f64).unwrap_or(*value);
                    binding["range"] =
                        numbers(&[low.max(0.0), if now == low.max(0.0) { range(param)[1] } else { now }]);
                }
                editor.edit(|text| text.set(at, &binding));
            }
        }
    });
}
