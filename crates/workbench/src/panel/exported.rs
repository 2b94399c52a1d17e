//! The pipeline that an exported pack was made from, which gives its preview sliders.

use postfx_core::{
    assets::{self, Assets, Store},
    graph::Graph,
    pipeline::{Pipeline, PipelineSource},
};
use serde_json::Value;
use std::{
    io::{self, Cursor, Read, Seek},
    path::Path,
    sync::Arc,
};

const COMPANION: &str = "postfx.json";
const ARCHIVE_BYTES: usize = 64 << 20;

pub struct Exported {
    pub namespace: String,
    pub graph: Arc<Graph>,
}

fn unzip(archive: impl Read + Seek, name: &str) -> Option<Vec<u8>> {
    assets::read_all(name.as_ref(), Ok(zip::ZipArchive::new(archive).ok()?.by_name(name).ok()?), ARCHIVE_BYTES).ok()
}

/// A file of the pack at `root`, which is a folder or a zip.
fn read(root: &Path, name: &str) -> Option<Vec<u8>> {
    let mut files = Assets::new(Store::Disk);
    if root.is_file() {
        unzip(files.open(root).ok()?, name)
    } else {
        files.bytes(&root.join(name), ARCHIVE_BYTES).ok()?
    }
}

fn text_at(json: &[u8], key: &str) -> Option<String> {
    Some(serde_json::from_slice::<Value>(json).ok()?[key].as_str()?.into())
}

impl Exported {
    /// `None` for any other pack, and for an export that does not carry its pipeline.
    pub fn find(pack: &Pipeline) -> Option<Self> {
        pack.graph.imported.as_ref()?;
        let roots = pack.files.iter().filter_map(|path| match path.extension() {
            Some(ending) if ending.eq_ignore_ascii_case("zip") => Some(path.as_path()),
            _ => path.ends_with(COMPANION).then(|| assets::folder_of(path)),
        });
        roots.into_iter().find_map(Self::at)
    }

    fn at(root: &Path) -> Option<Self> {
        let namespace = text_at(&read(root, COMPANION)?, "namespace")?;
        namespace.parse::<postfx_minecraft::export::Namespace>().ok()?;
        let archive = read(root, &format!("assets/{namespace}/postfx/export.zip"))?;
        let main = text_at(&unzip(Cursor::new(&archive), "manifest.json")?, "pipeline")?;
        let supply = move |path: &Path| {
            let name = path.to_string_lossy().replace('\\', "/");
            unzip(Cursor::new(&archive), &name).ok_or(io::ErrorKind::NotFound.into())
        };
        let source = PipelineSource { store: Store::Host(Arc::new(supply)), ..postfx_minecraft::source(main.as_ref()) };
        Some(Self { namespace, graph: source.read().0.ok()?.graph })
    }
}
