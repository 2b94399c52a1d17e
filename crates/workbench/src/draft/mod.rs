//! A pipeline's text with the panel's changes, which is run in place of its file until it is saved.
//!
//! A draft is the pipeline's front end, so every reload passes through it, and merges what an editor has saved.

pub mod edits;
pub mod handles;
pub mod json_text;
mod merge;

use crate::limits;
use json_text::JsonText;
use parking_lot::Mutex;
use postfx_core::{
    assets::{self, Assets, Store},
    control::World,
    error::{Result, SourceFile},
    graph::Graph,
    outputs::{cannot_write, write_whole},
    pipeline::{FrontEnd, Pipeline, PipelineSource},
};
use std::{
    collections::VecDeque,
    fs,
    io::Write,
    path::{Path, PathBuf},
    sync::{Arc, Weak},
};

const UNDO_STEPS: usize = 200;

/// Every draft that a pipeline still uses.
#[derive(Default)]
pub struct Drafts(Mutex<Vec<Weak<Draft>>>);

impl Drafts {
    /// The same pipeline, read through a new draft. A resource pack has none.
    pub fn open(&self, pipeline: Pipeline) -> Result<Pipeline> {
        if pipeline.graph.imported.is_some() {
            return Ok(pipeline);
        }
        let (file, base) = read(&pipeline.source, &mut Assets::new(pipeline.source.store.clone()))?;
        let is_effect = pipeline.source.is_made_up(&file);
        let path = if is_effect { pipeline.source.path.clone() } else { file.path.clone() };
        let needs_handles = handles::with_handles(&base) != base;
        let history = History { text: base.clone(), base, ..History::default() };
        let draft =
            Arc::new(Draft { path, is_effect, inner: pipeline.source.front_end.clone(), history: history.into() });
        let mut all = self.0.lock();
        all.retain(|draft| draft.strong_count() > 0);
        all.push(Arc::downgrade(&draft));
        drop(all);
        let source = PipelineSource { front_end: draft, ..pipeline.source };
        if needs_handles { source.read().0 } else { Ok(Pipeline { source, ..pipeline }) }
    }

    pub fn of(&self, source: &PipelineSource) -> Option<Arc<Draft>> {
        let is_own = |draft: &&Weak<Draft>| std::ptr::addr_eq(draft.as_ptr(), Arc::as_ptr(&source.front_end));
        self.0.lock().iter().find(is_own)?.upgrade()
    }
}

pub struct Draft {
    pub path: PathBuf,
    /// `path` is an effect's name or file, and the text is the pipeline of that one pass.
    pub is_effect: bool,
    inner: Arc<dyn FrontEnd>,
    pub history: Mutex<History>,
}

#[derive(Default)]
pub struct History {
    /// The file, as it was last read or saved.
    base: JsonText,
    pub text: JsonText,
    copied: Option<JsonText>,
    pub undo: VecDeque<JsonText>,
    pub redo: Vec<JsonText>,
    /// What the user has yet to be told of a merge.
    pub notice: Option<String>,
}

/// With its own line ends and byte order mark, which a save must keep.
fn text_of(bytes: Vec<u8>) -> JsonText {
    JsonText(String::from_utf8(bytes).unwrap_or_else(|other| assets::decode_text(other.as_bytes())))
}

fn read(source: &PipelineSource, assets: &mut Assets) -> Result<(Arc<SourceFile>, JsonText)> {
    let file = source.file(assets)?;
    let bytes = if source.is_made_up(&file) { None } else { assets.bytes(&file.path, limits::TEXT_FILE_BYTES)? };
    Ok((file.clone(), bytes.map_or_else(|| JsonText(file.text.clone()), text_of)))
}

/// Never replaces a file.
pub fn write_new(path: &Path, text: &str) -> Result<()> {
    let written = fs::File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()));
    written.map_err(|error| cannot_write(path, error))
}

impl History {
    pub fn is_saved(&self) -> bool {
        self.text == self.base || self.copied.as_ref() == Some(&self.text)
    }

    /// The text is in another file now.
    pub fn count_as_saved(&mut self) {
        self.copied = Some(self.text.clone());
    }

    /// With `continues`, it is undone together with the last change.
    pub fn change(&mut self, text: JsonText, continues: bool) {
        let before = std::mem::replace(&mut self.text, text);
        self.undo.extend((!continues).then_some(before));
        self.undo.drain(..self.undo.len().saturating_sub(UNDO_STEPS));
        self.redo.clear();
    }

    pub fn undo(&mut self) {
        self.redo.extend(self.undo.pop_back().map(|text| std::mem::replace(&mut self.text, text)));
    }

    pub fn redo(&mut self) {
        self.undo.extend(self.redo.pop().map(|text| std::mem::replace(&mut self.text, text)));
    }

    pub fn discard(&mut self) {
        self.change(self.base.clone(), false);
    }

    /// Takes in what an editor has saved. `false` if that is not JSON.
    fn follow(&mut self, file: &JsonText) -> bool {
        if *file == self.base {
            return true;
        }
        let Some(merged) = merge::merge(&self.base, &self.text, file) else { return false };
        if !merged.conflicts.is_empty() {
            let places = merged.conflicts.join(", ");
            self.notice = Some(format!("An editor has changed {places} too. Its change replaces the panel's there."));
        }
        // An older text would undo the editor's change.
        self.undo = (merged.text != *file).then(|| file.clone()).into_iter().collect();
        (self.base, self.text, self.redo) = (file.clone(), merged.text, Vec::new());
        true
    }
}

impl Draft {
    pub fn is_built_in(&self) -> bool {
        assets::is_built_in(&self.path)
    }

    pub fn save(&self) -> Result<()> {
        let refuse = |cause: &str| Err(cannot_write(&self.path, cause));
        if self.is_effect {
            return refuse("it is an effect; use Save as");
        }
        let on_disk = || Assets::new(Store::Disk).bytes(&self.path, limits::TEXT_FILE_BYTES);
        let (mut history, before) = (self.history.lock(), on_disk()?);
        if before.as_ref().is_some_and(|bytes| str::from_utf8(bytes).is_err()) {
            return refuse("it is not in UTF-8; use Save as");
        } else if before.clone().is_some_and(|bytes| !history.follow(&text_of(bytes))) {
            return refuse("an editor has changed it, and it is not valid JSON; mend it there, or use Save as");
        } else if self.path.metadata().is_ok_and(|file| file.permissions().readonly()) {
            return refuse("it is read-only; use Save as");
        }
        write_whole(&self.path, |file| {
            file.write_all(history.text.0.as_bytes()).map_err(|error| cannot_write(&self.path, error))?;
            if on_disk()? == before { Ok(()) } else { refuse("an editor is saving it too; try again") }
        })?;
        history.base = history.text.clone();
        Ok(())
    }

    /// Writes unsaved changes beside the file, when nobody can be asked about them.
    pub fn rescue(&self) {
        let history = self.history.lock();
        let is_only_a_name = self.is_effect && self.path.extension().is_none();
        if history.is_saved() || self.is_built_in() || is_only_a_name {
            return;
        }
        let mut paths = (1..).map(|number| self.path.with_extension(format!("unsaved-{number}.json")));
        let Some(path) = paths.find(|path| path.symlink_metadata().is_err()) else { return };
        match write_new(&path, &history.text.0) {
            Ok(()) => log::warn!("the changes that were not saved are in {}", path.display()),
            Err(error) => log::error!("{error}"),
        }
    }
}

impl FrontEnd for Draft {
    fn graph(&self, source: &PipelineSource, assets: &mut Assets) -> Result<Graph> {
        // Locked before the read, or a save could come between that and the merge.
        let mut history = self.history.lock();
        let (own, file) = read(source, assets)?;
        let text = if history.follow(&file) { history.text.clone() } else { file };
        drop(history);
        let mut build = |text: &JsonText| {
            let text = Some(SourceFile::new(&own.path, assets::decode_text(text.0.as_bytes())));
            self.inner.graph(&PipelineSource { text, ..source.clone() }, assets)
        };
        // An error quotes the user's own text.
        let named = handles::with_handles(&text);
        build(&named).or_else(|error| if named == text { Err(error) } else { build(&text) })
    }

    fn world(&self) -> Box<dyn World> {
        self.inner.world()
    }
}
