//! The effects that can be added to the pipeline: the user's own, and then the built-in ones.

use super::{
    ERROR_COLOUR,
    editor::Editor,
    outline::read_effect,
    thumbnails::{self, Thumbnails},
};
use egui::{Align2, Color32, FontId, Id, Rect, Sense, Ui, Vec2, pos2, vec2};
use postfx_core::{
    assets::{self, Assets, BUILT_IN_EFFECTS, Store},
    effect::EFFECT_EXTENSIONS,
};
use serde_json::json;
use std::path::Path;

const PICTURE: Vec2 = vec2(thumbnails::SIZE[0] as f32 / 2.0, thumbnails::SIZE[1] as f32 / 2.0);
const CAPTION_HEIGHT: f32 = 20.0;
const GAP: f32 = 8.0;

#[derive(Default)]
pub struct Browser {
    /// Each effect's name and what it does, while the browser is open.
    effects: Option<Vec<(String, String)>>,
    filter: String,
    pub thumbnails: Option<Thumbnails>,
}

impl Browser {
    pub fn open(&mut self, pipeline: &Path) {
        let (files, folder) = (Assets::new(Store::Disk), assets::folder_of(pipeline));
        let folders = [folder.to_owned(), folder.join("effects"), folder.join("../effects")];
        let folders = folders.iter().filter(|_| !assets::is_built_in(pipeline));
        let mut names: indexmap::IndexSet<_> =
            folders.flat_map(|folder| files.names_in(folder, &EFFECT_EXTENSIONS)).collect();
        // The user's own may have changed.
        self.thumbnails.iter_mut().for_each(|thumbnails| names.iter().for_each(|name| thumbnails.forget(name)));
        names.extend(files.names_in(Path::new(BUILT_IN_EFFECTS), &EFFECT_EXTENSIONS));
        let about = |name: &str| read_effect(name, pipeline).map(|effect| effect.manifest.about.clone());
        self.effects = Some(names.into_iter().map(|name| (name.clone(), about(&name).unwrap_or_default())).collect());
        self.filter.clear();
    }

    pub fn show(&mut self, ui: &Ui, editor: &mut Editor, backend: wgpu::Backend) {
        let Some(effects) = &self.effects else { return };
        if self.thumbnails.is_none() {
            self.thumbnails = Thumbnails::new(editor.draft.path.clone(), backend).ok();
        }
        let room = ui.ctx().content_rect().size() - vec2(60.0, 100.0);
        let columns = (room.x / (PICTURE.x + GAP)).clamp(1.0, 8.0) as usize;
        let mut chosen = None;
        let modal = egui::Modal::new(Id::unique("browser")).show(ui.ctx(), |ui| {
            ui.set_width(columns as f32 * (PICTURE.x + GAP) + GAP);
            let field = egui::TextEdit::singleline(&mut self.filter).hint_text("find an effect");
            ui.add(field.desired_width(f32::INFINITY)).request_focus();
            let filter = self.filter.trim().to_lowercase();
            let mut found: Vec<_> = effects
                .iter()
                .filter(|(name, about)| format!("{name} {about}").to_lowercase().contains(&filter))
                .collect();
            found.sort_by_key(|(name, _)| !name.starts_with(&filter));
            ui.spacing_mut().item_spacing = vec2(GAP, 4.0);
            let area = egui::ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).auto_shrink(false);
            area.show(ui, |ui| {
                for row in found.chunks(columns) {
                    ui.horizontal(|ui| {
                        let clicked =
                            row.iter().filter(|(name, about)| tile(ui, self.thumbnails.as_mut(), name, about));
                        chosen = clicked.fold(chosen, |_, (name, _)| Some(name));
                    });
                }
            });
            if ui.input(|input| input.key_pressed(egui::Key::Enter)) {
                chosen = found.first().map(|(name, _)| name);
            }
        });
        if let Some(name) = chosen {
            editor.edit(|text| text.push("/passes", &json!({ "effect": name })));
        }
        if chosen.is_some() || modal.should_close() {
            self.effects = None;
        }
    }
}

/// Whether it was clicked.
fn tile(ui: &mut Ui, thumbnails: Option<&mut Thumbnails>, name: &str, about: &str) -> bool {
    let (rect, tile) = ui.allocate_exact_size(PICTURE + vec2(0.0, CAPTION_HEIGHT), Sense::click());
    if !ui.is_rect_visible(rect) {
        return false;
    }
    let (picture, painter, font) =
        (Rect::from_min_size(rect.min, PICTURE), ui.painter_at(rect), FontId::proportional(13.0));
    let look = ui.style().interact(&tile);
    painter.rect_filled(rect, 3.0, look.bg_fill);
    painter.text(picture.left_bottom() + vec2(4.0, 2.0), Align2::LEFT_TOP, name, font.clone(), look.text_color());
    let hint = match thumbnails.and_then(|thumbnails| thumbnails.get(ui.ctx(), name)) {
        Some(Ok(texture)) => {
            painter.image(texture.id(), picture, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
            about
        }
        Some(Err(error)) => {
            painter.text(picture.center(), Align2::CENTER_CENTER, "does not run alone", font, ERROR_COLOUR);
            error.message()
        }
        None => about,
    };
    tile.on_hover_text(hint).clicked()
}
