//! The pipeline's own passes: each with a switch and its parameters, to add, remove and reorder.

use super::{channels::TARGET, console::Console, editor::Editor, outline::PassOutline, params, widgets};
use egui::{Button, RichText, Shape, Stroke, Ui, vec2};
use postfx_core::runtime::Controller;
use std::collections::HashSet;

/// Between two passes.
const GAP: f32 = 4.0;

#[derive(Default)]
pub struct PassList {
    /// By their handles, so that a pass stays closed when it moves.
    closed: HashSet<String>,
}

/// The index of the pass that is being dragged.
struct Dragged(usize);

impl PassList {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, controller: &Controller, console: &mut Console) {
        let (outline, muted) = (editor.outline.clone(), controller.0.state.lock().overrides.muted.clone());
        widgets::compact(ui);
        for (index, pass) in outline.passes.iter().enumerate() {
            let key = pass.handle.clone().unwrap_or_else(|| index.to_string());
            let rows = 1 + if self.closed.contains(&key) { 0 } else { pass.constants.len() };
            let size = vec2(ui.available_width(), rows as f32 * (widgets::ROW_HEIGHT + 1.0) + GAP);
            if !ui.is_rect_visible(egui::Rect::from_min_size(ui.cursor().min, size)) {
                ui.allocate_space(size);
                continue;
            }
            let shown = ui.push_id(&key, |ui| {
                ui.horizontal(|ui| {
                    let names = ["name", "effect"].map(|key| outline.json["passes"][index][key].as_str());
                    let names = [pass.handle.as_deref()].into_iter().chain(names).flatten();
                    let names: Vec<_> = names.collect();
                    let muting = names.iter().find(|&&name| muted.contains(name));
                    let own = names.first().unwrap_or(&"");
                    let line = muting.map_or_else(|| format!("mute {own}"), |name| format!("unmute {name}"));
                    if ui.checkbox(&mut muting.is_none(), "").on_hover_text(&line).clicked() {
                        console.run([line]);
                    }
                    self.title(ui, &key, index, pass);
                    widgets::cell(ui, ui.available_width(), |ui| buttons(ui, editor, index, outline.passes.len()));
                });
                if !self.closed.contains(&key) {
                    params::show(ui, editor, controller, index, pass);
                }
                ui.add_space(GAP);
            });
            let (place, rect) = (&shown.response, shown.response.rect);
            if let Some(from) = place.dnd_hover_payload::<Dragged>().filter(|from| from.0 != index) {
                ui.painter().hline(
                    rect.x_range(),
                    if from.0 < index { rect.bottom() } else { rect.top() },
                    (2.0, TARGET),
                );
            }
            if let Some(from) = place.dnd_release_payload::<Dragged>() {
                editor.edit(|text| text.move_pass(from.0, index));
            }
        }
    }

    fn title(&mut self, ui: &mut Ui, key: &str, index: usize, pass: &PassOutline) {
        let (is_open, name) = (!self.closed.contains(key), RichText::new(&pass.title).strong());
        let title = widgets::cell(ui, ui.available_width() - 80.0, |ui| widgets::disclosure(ui, is_open, name));
        title.dnd_set_drag_payload(Dragged(index));
        if title.clicked() && !self.closed.remove(key) {
            self.closed.insert(key.into());
        }
        pass.effect.iter().for_each(|effect| _ = title.clone().on_hover_text(&effect.manifest.about));
    }
}

fn buttons(ui: &mut Ui, editor: &mut Editor, index: usize, count: usize) {
    let button = |label| Button::new(label).min_size([22.0, 0.0].into());
    for (down, hint, to) in [(-1.0, "Earlier", index.checked_sub(1)), (1.0, "Later", Some(index + 1))] {
        let to = to.filter(|&to| to < count);
        let arrow = ui.add_enabled(to.is_some(), button(""));
        // The font has no arrows.
        let corners = [vec2(-4.0, -3.0), vec2(4.0, -3.0), vec2(0.0, 3.0)].map(|at| arrow.rect.center() + at * down);
        let colour = ui.style().interact(&arrow).text_color().gamma_multiply(if to.is_some() { 1.0 } else { 0.3 });
        ui.painter().add(Shape::convex_polygon(corners.into(), colour, Stroke::NONE));
        if arrow.on_hover_text(hint).clicked() {
            editor.edit(|text| text.move_pass(index, to.unwrap_or(index)));
        }
    }
    if ui.add(button("×")).on_hover_text("Removes the pass").clicked() {
        editor.edit(|text| text.remove(&format!("/passes/{index}")));
    }
}
