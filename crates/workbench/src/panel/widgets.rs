//! The controls that channels, parameters and steps share.

use egui::{Align, Button, DragValue, Layout, Response, Slider, Ui, vec2};

pub const ROW_HEIGHT: f32 = 18.0;
/// Of the name at the start of a row.
pub const NAME_WIDTH: f32 = 104.0;
pub const FIELD_MARGIN: egui::Margin = egui::Margin::symmetric(4, 1);
const NUMBER_WIDTH: f32 = 52.0;

/// As commands take them.
pub fn listed(values: &[f64]) -> String {
    values.iter().map(f64::to_string).collect::<Vec<_>>().join(",")
}

/// For a list of rows that are [`ROW_HEIGHT`] high.
pub fn compact(ui: &mut Ui) {
    let spacing = ui.spacing_mut();
    (spacing.item_spacing, spacing.interact_size.y, spacing.button_padding) =
        (vec2(4.0, 1.0), ROW_HEIGHT, vec2(5.0, 0.0));
}

/// Takes exactly `width`, so that what follows lines up from row to row.
pub fn cell<R>(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let (rect, _) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), egui::Sense::hover());
    let mut inside = ui.new_child(egui::UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center)));
    inside.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    contents(&mut inside)
}

/// Fills the rest of a row, and never widens the panel.
pub fn last_button(ui: &mut Ui, label: &str) -> Response {
    let width = ui.available_width();
    cell(ui, width, |ui| ui.add(Button::new(label).min_size(vec2(width, 0.0))))
}

/// A row's name, which opens and closes what belongs to it.
pub fn disclosure(ui: &mut Ui, is_open: bool, name: impl Into<egui::WidgetText>) -> Response {
    ui.spacing_mut().item_spacing.x = 3.0;
    let (_, icon) = ui.allocate_exact_size(vec2(10.0, 10.0), egui::Sense::hover());
    egui::collapsing_header::paint_default_icon(ui, is_open.into(), &icon);
    ui.label(name);
    ui.interact(ui.max_rect(), icon.id.with("name"), egui::Sense::click_and_drag())
}

/// Fills the width. A number that is typed may be outside `range`.
pub fn slider(ui: &mut Ui, value: &mut f64, [low, high]: [f64; 2], is_whole: bool) -> Response {
    ui.spacing_mut().slider_width = (ui.available_width() - NUMBER_WIDTH - 4.0).max(20.0);
    ui.spacing_mut().item_spacing.x = 4.0;
    let slider = Slider::new(value, low..=high).clamping(egui::SliderClamping::Never).update_while_editing(false);
    ui.add(if is_whole { slider.integer() } else { slider })
}

pub fn number(value: &mut f64, speed: f64) -> DragValue<'_> {
    DragValue::new(value).speed(speed).update_while_editing(false).clamp_existing_to_range(false)
}

/// A field for each component, and a picker if the first three are a colour. Whether any has changed.
pub fn vector(ui: &mut Ui, values: &mut [f64], [low, high]: [f64; 2], is_colour: bool) -> bool {
    let mut is_changed = false;
    ui.spacing_mut().item_spacing.x = 3.0;
    ui.spacing_mut().interact_size.x = 30.0;
    if let Some(rgb) = values.first_chunk_mut::<3>().filter(|_| is_colour) {
        // A colour brighter than white keeps its brightness.
        let scale = rgb.iter().copied().fold(1.0, f64::max);
        let mut bytes = rgb.map(|part| (part / scale * 255.0).round() as u8);
        is_changed = ui.color_edit_button_srgb(&mut bytes).changed();
        if is_changed {
            *rgb = bytes.map(|byte| (f64::from(byte) / 255.0 * scale * 1e3).round() / 1e3);
        }
    }
    for value in values {
        is_changed |= ui.add(number(value, (high - low).abs() / 100.0).max_decimals(3)).changed();
    }
    is_changed
}

/// Gives the new name once it has been typed.
pub fn name_field(ui: &mut Ui, name: &str) -> Option<String> {
    let id = ui.scope_id().with(("name", name));
    let mut typed = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| name.to_owned());
    let field = ui.add(egui::TextEdit::singleline(&mut typed).id(id).desired_width(90.0).margin(FIELD_MARGIN));
    match field.on_hover_text("Type here to rename it") {
        field if field.has_focus() => _ = ui.data_mut(|data| data.insert_temp(id, typed)),
        field => {
            ui.data_mut(|data| data.remove::<String>(id));
            let is_entered = field.lost_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape));
            return (is_entered && typed.trim() != name).then(|| typed.trim().into());
        }
    }
    None
}

/// `line` is what it copies, or why there is nothing to copy.
pub fn copy_button(ui: &mut Ui, label: &str, line: Result<String, &str>) {
    let button = ui.add_enabled(line.is_ok(), Button::new(label));
    let line = match line {
        Ok(line) => line,
        Err(cause) => return drop(button.on_disabled_hover_text(cause)),
    };
    let (id, now) = (button.id, ui.input(|input| input.time));
    if button.clicked() {
        ui.ctx().copy_text(line.clone());
        ui.data_mut(|data| data.insert_temp(id, now));
    }
    if ui.data(|data| data.get_temp::<f64>(id)).is_some_and(|copied| now - copied < 1.5) {
        button.show_tooltip_text("Copied");
    } else {
        button.on_hover_text(line);
    }
}
