//! A pipeline that was read and checked, and the way to read it again.

use crate::{
    assets::{self, Assets, BUILT_IN_EFFECTS, BUILT_IN_PIPELINES, Store},
    control::World,
    effect::EFFECT_EXTENSIONS,
    error::{Error, ErrorKind, Result, SourceFile, nearest, unknown},
    graph::{self, Graph},
    json::Json,
    one_pass,
    shader::on_deep_stack,
};
use std::{
    collections::BTreeSet,
    fmt, io,
    path::{Path, PathBuf},
    sync::Arc,
};

/// A graph of passes and its channels, with every effect found and checked. It needs no GPU, and is
/// cheap to clone.
#[derive(Clone)]
pub struct Pipeline {
    #[doc(hidden)]
    pub graph: Arc<Graph>,
    #[doc(hidden)]
    pub source: PipelineSource,
    /// Every file that was looked for, found or not.
    #[doc(hidden)]
    pub files: Arc<Files>,
}

pub type Files = BTreeSet<PathBuf>;

#[derive(Clone)]
pub struct PipelineSource {
    pub store: Store,
    pub path: PathBuf,
    /// The text of a pipeline that has no file.
    pub text: Option<Arc<SourceFile>>,
    pub front_end: Arc<dyn FrontEnd>,
}

/// Reads some formats into graphs.
pub trait FrontEnd: Send + Sync {
    fn graph(&self, source: &PipelineSource, assets: &mut Assets) -> Result<Graph>;
    fn world(&self) -> Box<dyn World>;
}

/// Only JSON pipelines with effects in WGSL.
struct JsonFrontEnd;

impl FrontEnd for JsonFrontEnd {
    fn graph(&self, source: &PipelineSource, assets: &mut Assets) -> Result<Graph> {
        graph::build(&source.json(assets)?, assets, None)
    }

    fn world(&self) -> Box<dyn World> {
        Box::new(())
    }
}

impl Pipeline {
    /// Reads a file, or else the built-in pipeline of that name, such as `demo`. An effect's name or file gives
    /// the pipeline of that one pass.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        PipelineSource::new(path.as_ref(), Arc::new(JsonFrontEnd)).read().0
    }

    /// As [`load`](Self::load), with every file read through `supply`: for files in an archive.
    ///
    /// Effects are looked for in several folders, so `supply` must give [`io::ErrorKind::NotFound`] for
    /// a file that it does not have.
    pub fn load_with(
        path: impl AsRef<Path>,
        supply: impl Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let store = Store::Host(Arc::new(supply));
        PipelineSource { store, ..PipelineSource::new(path.as_ref(), Arc::new(JsonFrontEnd)) }.read().0
    }

    /// Reads a pipeline that uses only built-in effects.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        PipelineSource::from_json(json, Arc::new(JsonFrontEnd)).read().0
    }

    /// The names of its channels, as its file lists them.
    pub fn channels(&self) -> impl Iterator<Item = &str> {
        self.graph.channels.wholes().map(|(name, _)| name)
    }
}

impl fmt::Debug for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Pipeline").field(&self.source.path).finish()
    }
}

impl PipelineSource {
    pub fn new(path: &Path, front_end: Arc<dyn FrontEnd>) -> Self {
        Self { store: Store::Disk, path: path.into(), text: None, front_end }
    }

    pub fn from_json(json: &str, front_end: Arc<dyn FrontEnd>) -> Self {
        let text = SourceFile::new("<json>", assets::decode_text(json.as_bytes()));
        let store = Store::Host(Arc::new(|_| Err(io::ErrorKind::NotFound.into())));
        Self { store, path: text.path.clone(), text: Some(text), front_end }
    }

    /// Also gives the files that were looked for, since a change to any of them may fix an error.
    pub fn read(&self) -> (Result<Pipeline>, Arc<Files>) {
        let mut assets = Assets::new(self.store.clone());
        let graph = on_deep_stack(|| self.front_end.graph(self, &mut assets))
            .and_then(|graph| graph.validate().map(|()| graph));
        let files = Arc::new(assets.asked);
        (graph.map(|graph| Pipeline { graph: Arc::new(graph), source: self.clone(), files: files.clone() }), files)
    }

    pub fn json(&self, assets: &mut Assets) -> Result<Json> {
        Json::parse(&self.file(assets)?)
    }

    pub fn file(&self, assets: &mut Assets) -> Result<Arc<SourceFile>> {
        if let Some(text) = &self.text {
            return Ok(text.clone());
        }
        let name = self.path.to_str().filter(|name| !name.contains(['/', '\\', '.']));
        let (own, folder) = (assets.text(&self.path), Path::new(BUILT_IN_PIPELINES));
        let (own, name) = match (own, name) {
            (Ok(Some(own)), _) if one_pass::is_effect(&own) => return Ok(one_pass::pipeline(&self.path)),
            (Ok(Some(own)), _) => return Ok(own),
            (own, None) => return own?.ok_or_else(|| assets::missing(&self.path)),
            // A folder called `demo` does not hide the pipeline.
            (own, Some(name)) => (own, name),
        };
        if let Some(built_in) = assets.text(&folder.join(format!("{name}.json")))? {
            return Ok(built_in);
        } else if one_pass::has_effect(name, assets)? {
            return Ok(one_pass::pipeline(&self.path));
        }
        let effects = assets.names_in(Path::new(BUILT_IN_EFFECTS), &EFFECT_EXTENSIONS);
        let near = nearest(name, &effects).map(String::from);
        let known = assets.names_in(folder, &[".json"]).into_iter().chain(near);
        Err(own.err().unwrap_or_else(|| ErrorKind::Io.error(unknown("file, effect or built-in pipeline", name, known))))
    }

    /// Whether `file`, as [`file`](Self::file) gave it, was made up for an effect, and so must never be saved in its place.
    pub fn is_made_up(&self, file: &SourceFile) -> bool {
        file.path != self.path && !assets::is_built_in(&file.path)
    }
}
