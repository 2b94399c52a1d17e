//! A pipeline in any format that postfx reads.

use crate::Error;
use postfx_core::{assets::Store, pipeline::PipelineSource};
use postfx_minecraft::{front_end, source};
use std::{fmt, io, path::Path, sync::Arc};

/// A graph of passes and its channels, with every effect found and checked. It needs no GPU, and is
/// cheap to clone.
#[derive(Clone)]
pub struct Pipeline(pub(crate) postfx_gpu::Pipeline);

impl Pipeline {
    /// Reads a file, or else the built-in pipeline of that name, such as `demo`. A Minecraft resource pack, as
    /// a folder or a zip, is a pipeline too. An effect's name or file gives the pipeline of that one pass.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        source(path.as_ref()).read().0.map(Self)
    }

    /// As [`load`](Self::load), with every file read through `supply`: for files in an archive.
    ///
    /// Effects are looked for in several folders, so `supply` must give [`io::ErrorKind::NotFound`] for
    /// a file that it does not have.
    pub fn load_with(
        path: impl AsRef<Path>,
        supply: impl Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        PipelineSource { store: Store::Host(Arc::new(supply)), ..source(path.as_ref()) }.read().0.map(Self)
    }

    /// Reads a pipeline that uses only built-in effects.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        PipelineSource::from_json(json, front_end()).read().0.map(Self)
    }

    /// The names of its channels, as its file lists them.
    pub fn channels(&self) -> impl Iterator<Item = &str> {
        self.0.channels()
    }
}

impl From<Pipeline> for postfx_gpu::Pipeline {
    fn from(pipeline: Pipeline) -> Self {
        pipeline.0
    }
}

impl fmt::Debug for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
