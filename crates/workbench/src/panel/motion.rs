//! The controls for how a channel, or a step of a cue, moves.

use super::{editor::Editor, widgets};
use crate::draft::json_text::{child, inline, number};
use egui::{ComboBox, Ui};
use postfx_core::channel::Op;
use serde_json::{Value, json};

const EASES: [&str; 8] = ["sine", "quad", "cubic", "quart", "expo", "back", "elastic", "bounce"];
const INHERITED: &str = "as its channel";

/// `at` points to the channel or the step. A step `may_inherit` its channel's motion.
pub fn controls(ui: &mut Ui, editor: &mut Editor, at: &str, may_inherit: bool) {
    let outline = editor.outline.clone();
    let own = outline.json.pointer(at).unwrap_or(&Value::Null);
    let named = serde_json::from_value::<Op>(own["op"].clone()).ok();
    let before = named.or(own.get("over").map(|_| Op::Eased)).or((!may_inherit).then_some(Op::Set));
    let (mut op, name) = (before, |op: Option<Op>| op.map_or(INHERITED, Op::name));
    ComboBox::from_id_salt("op").width(80.0).selected_text(name(op)).show_ui(ui, |ui| {
        for each in may_inherit.then_some(None).into_iter().chain(Op::ALL.map(Some)) {
            ui.selectable_value(&mut op, each, name(each));
        }
    });
    if op != before {
        let motion = match op {
            None => json!({}),
            Some(Op::Set) if !may_inherit => json!({}),
            Some(Op::Set) => json!({ "op": "set" }),
            Some(Op::Eased) => json!({ "over": 1 }),
            Some(op) => json!({ "op": op.name(), "rate": own.get("rate").unwrap_or(&json!(1)) }),
        };
        editor.edit(|text| text.set_motion(at, &motion));
        return;
    }
    let (key, unit) = match op {
        None | Some(Op::Set) => return,
        Some(Op::Eased) => ("over", " s"),
        Some(op) => ("rate", if op.accelerates() { " /s²" } else { " /s" }),
    };
    let mut amount = own[key].as_f64().unwrap_or(1.0);
    let speed = amount / 100.0;
    if ui.add(widgets::number(&mut amount, speed).range(1e-3..=1e9).suffix(unit)).on_hover_text(key).changed() {
        editor.edit(|text| text.set(&child(at, key), &number(amount)));
    }
    if op == Some(Op::Eased) {
        ease(ui, editor, &child(at, "ease"), &own["ease"]);
    }
}

fn ease(ui: &mut Ui, editor: &mut Editor, at: &str, own: &Value) {
    let shown = if own.is_array() { inline(own) } else { own.as_str().unwrap_or("linear").into() };
    ComboBox::from_id_salt("ease").width(100.0).height(300.0).truncate().selected_text(&shown).show_ui(ui, |ui| {
        let curved = EASES.iter().flat_map(|curve| ["in", "out", "in_out"].map(|end| format!("{end}_{curve}")));
        for name in ["linear".to_owned()].into_iter().chain(curved) {
            if ui.selectable_label(name == shown, &name).clicked() {
                editor.edit(|text| text.set(at, &json!(name)));
            }
        }
    });
}
