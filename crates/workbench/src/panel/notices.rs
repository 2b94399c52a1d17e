//! What is drawn over the image, whether the panel is open or not.

use super::ERROR_COLOUR;
use egui::{Align2, Color32, Id, Label, Pos2, Rect, RichText, Ui, vec2};

/// The handle between before and after.
pub fn wipe(ui: &Ui, area: Rect, share: &mut f32) {
    let handle = |share: f32| Rect::from_center_size(area.lerp_inside(vec2(share, 0.5)), vec2(16.0, area.height()));
    let dragged = ui.interact(handle(*share), Id::unique("wipe"), egui::Sense::drag());
    if let Some(pointer) = dragged.on_hover_and_drag_cursor(egui::CursorIcon::ResizeHorizontal).interact_pointer_pos() {
        *share = ((pointer.x - area.left()) / area.width().max(1.0)).clamp(0.0, 1.0);
    }
    let handle = handle(*share);
    ui.painter().vline(handle.center().x, area.y_range(), (2.0, Color32::WHITE));
    ui.painter().circle(handle.center(), 7.0, Color32::WHITE, (1.0, Color32::BLACK));
    caption(ui, area, handle.left_bottom() - vec2(6.0, 12.0), Align2::RIGHT_BOTTOM, "before");
    caption(ui, area, handle.right_bottom() + vec2(6.0, -12.0), Align2::LEFT_BOTTOM, "after");
}

pub fn drop_hint(ui: &Ui, area: Rect) {
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        caption(ui, area, area.center(), Align2::CENTER_CENTER, "Drop an image, a pipeline, a pack or a scene");
    }
}

fn caption(ui: &Ui, area: Rect, at: Pos2, anchor: Align2, text: &str) {
    let painter = ui.painter().with_clip_rect(area);
    let text = painter.layout_no_wrap(text.into(), egui::FontId::proportional(14.0), Color32::WHITE);
    let place = anchor.anchor_size(at, text.size());
    painter.rect_filled(place.expand(4.0), 4.0, Color32::from_black_alpha(170));
    painter.galley(place.min, text, Color32::WHITE);
}

/// The `lasting` ones go when their file is fixed, and that of a refused file or change when it is dismissed.
pub fn errors(ui: &Ui, area: Rect, lasting: &[&str], refused: &mut Option<String>) {
    if lasting.is_empty() && refused.is_none() {
        return;
    }
    let inside = area.shrink(12.0);
    let most = vec2(inside.width(), inside.height() / 2.0).max(vec2(40.0, 40.0));
    let frame = egui::Frame::new().fill(Color32::from_black_alpha(235)).stroke((1.0, ERROR_COLOUR)).inner_margin(10.0);
    egui::Area::new(Id::unique("errors")).fixed_pos(inside.min).fade_in(false).show(ui.ctx(), |ui| {
        ui.set_max_size(most);
        frame.corner_radius(4.0).show(ui, |ui| {
            egui::ScrollArea::vertical().min_scrolled_height(most.y).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                lasting.iter().copied().chain(refused.as_deref()).flat_map(str::lines).for_each(|text| line(ui, text));
            });
            if refused.is_none() {
                ui.label("This is the last good image. Fix the error and save, or undo.");
            } else if ui.button("Dismiss").clicked() {
                *refused = None;
            }
        });
    });
}

/// The user's own text is not wrapped, so that the marks under it stay in place.
fn line(ui: &mut Ui, text: &str) {
    let is_excerpt = text.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit()).starts_with('|');
    let text = RichText::new(text).monospace();
    ui.add(if is_excerpt { Label::new(text).truncate() } else { Label::new(text.color(ERROR_COLOUR)).wrap() });
}
