//! Undo, Redo and Save, and the dialogs for a new file and for quitting.

use super::{ERROR_COLOUR, console::Console, editor::Editor};
use crate::draft::write_new;
use egui::{Button, Id, Key, Modifiers, Ui};
use postfx_core::{assets, error::Result};
use std::path::{Path, PathBuf};

const EMPTY_PIPELINE: &str = "{\n  \"version\": 1,\n  \"passes\": []\n}\n";

#[derive(Default)]
pub struct FileBar {
    naming: Option<Naming>,
    /// The user wants to quit, and has not saved.
    pub is_asking: bool,
    pub may_quit: bool,
}

struct Naming {
    /// It gets the draft, and not an empty pipeline.
    is_copy: bool,
    name: String,
    error: Option<String>,
}

impl FileBar {
    /// A field that has the keyboard has an undo of its own.
    pub fn take_keys(&mut self, ui: &Ui, editor: &mut Editor) {
        let pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(Modifiers::COMMAND | modifiers, key));
        if pressed(Modifiers::NONE, Key::S) {
            self.save(editor);
        }
        if ui.ctx().egui_wants_keyboard_input() {
            return;
        }
        if pressed(Modifiers::SHIFT, Key::Z) || pressed(Modifiers::NONE, Key::Y) {
            editor.draft.history.lock().redo();
        } else if pressed(Modifiers::NONE, Key::Z) {
            editor.draft.history.lock().undo();
        }
    }

    pub fn buttons(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let mut button = |label, is_enabled, hint: &str| {
            ui.add_enabled(is_enabled, Button::new(label).min_size([56.0, 0.0].into())).on_hover_text(hint).clicked()
        };
        let draft = editor.draft.clone();
        let mut history = draft.history.lock();
        if button("Undo", !history.undo.is_empty(), "Ctrl+Z") {
            history.undo();
        }
        if button("Redo", !history.redo.is_empty(), "Ctrl+Y") {
            history.redo();
        }
        drop(history);
        if button("Save", !editor.is_saved(), "Writes the changes into the file: Ctrl+S") {
            self.save(editor);
        }
        for (label, is_copy, hint) in
            [("Save as", true, "A new file beside this one"), ("New", false, "An empty pipeline")]
        {
            if button(label, true, hint) {
                self.naming = Some(Naming { is_copy, name: String::new(), error: None });
            }
        }
    }

    /// Whether it is saved now.
    fn save(&mut self, editor: &mut Editor) -> bool {
        if editor.draft.is_built_in() || editor.draft.is_effect {
            self.naming = Some(Naming { is_copy: true, name: String::new(), error: None });
            return false;
        }
        editor.notice = editor.draft.save().err().map(|error| error.to_string());
        editor.notice.is_none()
    }

    pub fn dialogs(&mut self, ui: &Ui, editor: &mut Editor, console: &mut Console) {
        if let Some(naming) = &mut self.naming {
            let modal = egui::Modal::new(Id::unique("name")).show(ui.ctx(), |ui| naming.show(ui, editor, console));
            self.naming.take_if(|_| modal.inner || modal.should_close());
        } else if self.is_asking {
            let modal = egui::Modal::new(Id::unique("quit")).show(ui.ctx(), |ui| {
                ui.label(format!("Save the changes to {}?", editor.draft.path.display()));
                ui.horizontal(|ui| ["Save", "Discard", "Cancel"].map(|label| ui.button(label).clicked())).inner
            });
            let [saves, discards, _] = modal.inner;
            self.is_asking = !modal.inner.contains(&true) && !modal.should_close();
            if discards {
                editor.draft.history.lock().discard();
            }
            self.may_quit = discards || (saves && self.save(editor));
        }
    }
}

impl Naming {
    /// Whether it is done.
    fn show(&mut self, ui: &mut Ui, editor: &Editor, console: &mut Console) -> bool {
        ui.label(if self.is_copy { "Save as" } else { "A new pipeline" });
        ui.add(egui::TextEdit::singleline(&mut self.name).hint_text("its name, such as boss")).request_focus();
        self.error.iter().for_each(|error| _ = ui.colored_label(ERROR_COLOUR, error));
        let [creates, cancels] = ui.horizontal(|ui| ["Create", "Cancel"].map(|label| ui.button(label).clicked())).inner;
        if !creates && !ui.input(|input| input.key_pressed(Key::Enter)) {
            return cancels;
        }
        let created = self.create(editor).map(|path| console.enter(format!("load \"{}\"", path.display())));
        self.error = created.err().map(|error| error.to_string());
        self.error.is_none()
    }

    /// In the pipeline's own folder, where its effects and images are still found.
    fn create(&self, editor: &Editor) -> Result<PathBuf> {
        let (name, draft) = (self.name.trim(), &editor.draft);
        if name.is_empty() || name.contains(['/', '\\', ':']) {
            return Err("give a file's name, with no folder".to_owned().into());
        }
        let folder = if draft.is_built_in() { Path::new("") } else { assets::folder_of(&draft.path) };
        let path = folder.join(format!("{}.json", assets::without_extension(name, ".json").unwrap_or(name)));
        let mut history = draft.history.lock();
        write_new(&path, if self.is_copy { &history.text.0 } else { EMPTY_PIPELINE })?;
        if self.is_copy {
            history.count_as_saved();
        }
        Ok(path)
    }
}
