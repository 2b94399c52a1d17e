//! Changes the draft, and makes the running pipeline follow: by `set` where that is enough, or else by a reload.

use super::{
    console::Console,
    outline::{Effects, Outline},
    widgets,
};
use crate::draft::{Draft, json_text::JsonText};
use crossbeam_channel::Sender;
use egui::Ui;
use postfx_core::{error::Result, graph::Graph, runtime::Controller};
use std::{
    collections::HashMap,
    rc::Rc,
    sync::{Arc, Weak},
};

pub struct Editor {
    pub draft: Arc<Draft>,
    pub outline: Rc<Outline>,
    /// Why the last change or save was refused, or what a merge has dropped.
    pub notice: Option<String>,
    effects: Effects,
    graph: Weak<Graph>,
    reloads: Sender<()>,
    needs_reload: bool,
    /// The graph's own constants are behind the draft's, and `reset` would return to them.
    has_set: bool,
    resets: u64,
    /// The draft has changed since the mouse button went down.
    is_in_a_drag: bool,
}

impl Editor {
    pub fn new(draft: Arc<Draft>, controller: &Controller) -> Result<Self> {
        let ((reloads, asked), own) = (crossbeam_channel::bounded(1), controller.clone());
        // An error shows as that of any reload does.
        postfx_live::spawn("draft", move || asked.iter().for_each(|()| _ = own.reload()))?;
        let (text, mut effects) = (draft.history.lock().text.clone(), Effects::new());
        Ok(Self {
            outline: Rc::new(Outline::new(text, &draft.path, &mut effects)),
            draft,
            notice: None,
            effects,
            graph: Weak::new(),
            reloads,
            needs_reload: false,
            has_set: false,
            resets: 0,
            is_in_a_drag: false,
        })
    }

    /// A change that would break a channel or a cue is refused.
    pub fn edit(&mut self, change: impl FnOnce(&mut JsonText)) -> bool {
        let mut history = self.draft.history.lock();
        // An editor's save may have moved what the control points at.
        if history.text != self.outline.text {
            return false;
        }
        let mut text = history.text.clone();
        change(&mut text);
        if text == history.text {
            return true;
        } else if text.value().is_none() {
            return false;
        }
        let table = Outline::new(text.clone(), &self.draft.path, &mut self.effects).table;
        self.notice = table.err().filter(|_| self.outline.table.is_ok()).map(|error| error.message().into());
        if self.notice.is_none() {
            history.change(text, std::mem::replace(&mut self.is_in_a_drag, true));
        }
        self.notice.is_none()
    }

    /// Before and after the controls of each frame.
    pub fn follow(&mut self, ui: &Ui, controller: &Controller, console: &mut Console) {
        let graph = Arc::downgrade(&controller.pipeline().graph);
        let is_reloaded = !std::mem::replace(&mut self.graph, graph).ptr_eq(&self.graph);
        let text = {
            let mut history = self.draft.history.lock();
            self.notice = history.notice.take().or(self.notice.take());
            (is_reloaded || history.text != self.outline.text).then(|| history.text.clone())
        };
        if is_reloaded {
            self.effects.clear();
        }
        if let Some(text) = text {
            let outline = Rc::new(Outline::new(text, &self.draft.path, &mut self.effects));
            let old = std::mem::replace(&mut self.outline, outline);
            self.needs_reload |= old.structure() != self.outline.structure();
            let before: HashMap<_, _> = old.settable().collect();
            for (name, value) in self.outline.settable() {
                if before.get(&name).is_some_and(|&before| before != value) {
                    console.run([format!("set {name} {}", widgets::listed(value))]);
                    self.has_set = true;
                }
            }
        }
        let resets = controller.0.state.lock().overrides.resets;
        self.needs_reload |= std::mem::replace(&mut self.resets, resets) != resets && std::mem::take(&mut self.has_set);
        if !ui.input(|input| input.pointer.any_down()) && std::mem::take(&mut self.needs_reload) {
            _ = self.reloads.try_send(());
        }
    }

    /// Before the controls of each frame. All that one drag changes is undone in one step.
    pub fn begin_frame(&mut self, ui: &Ui) {
        let goes_on =
            |pointer: &egui::PointerState| !pointer.any_pressed() && (pointer.any_down() || pointer.any_released());
        self.is_in_a_drag &= ui.input(|input| goes_on(&input.pointer));
    }

    pub fn is_saved(&self) -> bool {
        self.draft.history.lock().is_saved()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.draft.rescue();
    }
}
