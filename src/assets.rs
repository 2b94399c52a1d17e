//! Where files come from: the disk, a host's callback, or the binary itself.

use crate::{
    error::{Error, Result, Source},
    limits,
};
use image::{DynamicImage, ImageDecoder, ImageError};
use include_dir::{Dir, include_dir};
use std::{
    collections::BTreeSet,
    fs,
    io::{self, Cursor, Read, Seek},
    path::{Component, Path, PathBuf},
    sync::Arc,
};

pub const BUILT_IN_EFFECTS: &str = "<built-in>/effects";
pub const BUILT_IN_PIPELINES: &str = "<built-in>/pipelines";
pub const BUILT_IN_SCENES: &str = "<built-in>/scenes";
pub const BUILT_IN_STOCK: &str = "<built-in>/stock";
static STOCK: Dir = include_dir!("$CARGO_MANIFEST_DIR/packs/stock");
static EFFECTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/effects");
static PIPELINES: Dir = include_dir!("$CARGO_MANIFEST_DIR/pipelines");
static SCENES: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenes");

pub type Supplier = dyn Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync;

pub trait ReadSeek: Read + Seek {}

impl<T: Read + Seek> ReadSeek for T {}

#[derive(Clone)]
pub enum Store {
    Disk,
    Host(Arc<Supplier>),
}

/// Reads files for one load, and remembers what it asked for: a watcher needs the misses too, since
/// a file that appears can shadow a built-in one.
pub struct Assets {
    store: Store,
    pub asked: BTreeSet<PathBuf>,
    /// What the images so far take as textures.
    image_bytes: u64,
}

impl Assets {
    pub fn new(store: Store) -> Self {
        Self { store, asked: BTreeSet::new(), image_bytes: 0 }
    }

    /// `None` if there is no such file.
    pub fn bytes(&mut self, path: &Path, limit: usize) -> Result<Option<Vec<u8>>> {
        if let Some((folder, inner)) = built_in(path) {
            return Ok(folder.get_file(inner).map(|file| file.contents().to_vec()));
        }
        self.asked.insert(path.to_owned());
        let read = match &self.store {
            Store::Disk => read_file(path, limit),
            Store::Host(supply) => supply(&tidied(path)),
        };
        match read {
            Ok(bytes) if bytes.len() > limit => Err(too_large(path, limit)),
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
            Err(error) => Err(format!("cannot read {}: {error}", path.display()).into()),
        }
    }

    pub fn text(&mut self, path: &Path) -> Result<Option<Arc<Source>>> {
        Ok(self.bytes(path, limits::TEXT_FILE_BYTES)?.map(|bytes| Source::new(path, decode_text(&bytes))))
    }

    /// The first of `paths` that exists.
    pub fn first_text(&mut self, paths: impl IntoIterator<Item = PathBuf>) -> Result<Option<Arc<Source>>> {
        paths.into_iter().find_map(|path| self.text(&path).transpose()).transpose()
    }

    pub fn image(&mut self, path: &Path) -> Result<DynamicImage> {
        let in_image = |error| cannot_read_image(path, error);
        check_image_bytes(self.image_bytes).map_err(in_image)?;
        if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("cube")) {
            let text = decode_text(&self.bytes(path, limits::CUBE_FILE_BYTES)?.ok_or_else(|| missing(path))?);
            return crate::cube::read(&Source::new(path, text)).map(DynamicImage::from);
        }
        let bytes = self.bytes(path, limits::IMAGE_FILE_BYTES)?.ok_or_else(|| missing(path))?;
        decode_counted(&bytes, &mut self.image_bytes).map_err(in_image)
    }

    /// For an archive, most of which is never read.
    pub fn open(&mut self, path: &Path) -> Result<Box<dyn ReadSeek>> {
        if let Store::Host(_) = self.store {
            return Ok(Box::new(Cursor::new(self.bytes(path, limits::PACK_ZIP_BYTES)?.ok_or_else(|| missing(path))?)));
        }
        self.asked.insert(path.to_owned());
        Ok(Box::new(io::BufReader::new(
            open_file(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?,
        )))
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        matches!(self.store, Store::Disk) && path.is_dir()
    }

    /// The files under `root`, named from there with `/`. It enters only the folders that `is_wanted` lets through.
    pub fn walk(&self, root: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let root = Path::new(".").join(root);
        let name =
            |entry: &walkdir::DirEntry| Some(entry.path().strip_prefix(&root).ok()?.to_str()?.replace('\\', "/"));
        let entries = walkdir::WalkDir::new(&root).min_depth(1).into_iter();
        let entries = entries.filter_entry(|entry| name(entry).is_some_and(|name| is_wanted(&name)));
        entries.take_while(|_| matches!(self.store, Store::Disk)).flatten().filter_map(|entry| name(&entry)).collect()
    }

    /// The names in `folder` that end in one of `endings`, without it. A host's files cannot be listed.
    pub fn names_in(&self, folder: &Path, endings: &[&str]) -> BTreeSet<String> {
        let paths: Vec<PathBuf> = match (built_in(folder), &self.store) {
            (Some((root, inner)), _) => {
                root.get_dir(inner).unwrap_or(root).files().map(|file| file.path().to_owned()).collect()
            }
            (None, Store::Disk) => {
                fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten().map(|e| e.path()).collect()
            }
            (None, Store::Host(_)) => Vec::new(),
        };
        let names = paths.iter().filter_map(|path| path.file_name()?.to_str());
        names.filter_map(|name| endings.iter().find_map(|end| name.strip_suffix(end))).map(String::from).collect()
    }
}

pub fn missing(path: &Path) -> Error {
    format!("cannot read {}: no such file", path.display()).into()
}

pub fn too_large(path: &Path, limit: usize) -> Error {
    format!("{} is over the limit of {} MiB", path.display(), limit >> 20).into()
}

pub fn is_built_in(path: &Path) -> bool {
    built_in(path).is_some()
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// A path as a user's file gives it, which may have been written on Windows.
pub fn beside(file: &Path, relative: &str) -> PathBuf {
    folder_of(file).join(relative.replace('\\', "/"))
}

/// The path with `..` worked out, so that two spellings of one file count as one.
pub fn tidied(file: &Path) -> PathBuf {
    let mut path = PathBuf::new();
    for part in file.components() {
        match part {
            Component::ParentDir if path.file_name().is_some() => drop(path.pop()),
            Component::CurDir => {}
            part => path.push(part),
        }
    }
    path
}

pub fn decode_text(bytes: &[u8]) -> String {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() }
}

fn built_in(path: &Path) -> Option<(&'static Dir<'static>, &Path)> {
    [
        (BUILT_IN_EFFECTS, &EFFECTS),
        (BUILT_IN_PIPELINES, &PIPELINES),
        (BUILT_IN_SCENES, &SCENES),
        (BUILT_IN_STOCK, &STOCK),
    ]
    .into_iter()
    .find_map(|(prefix, folder)| Some((folder, path.strip_prefix(prefix).ok()?)))
}

fn open_file(path: &Path) -> io::Result<fs::File> {
    // Opening a pipe could wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    fs::File::open(path)
}

fn read_file(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open_file(path)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

type Cause = Box<dyn std::error::Error>;

fn cannot_read_image(path: &Path, cause: Cause) -> Error {
    format!("cannot read the image {}: {cause}", path.display()).into()
}

pub fn decode_image_at(path: &Path, bytes: &[u8]) -> Result<DynamicImage> {
    decode_image(bytes).map_err(|error| cannot_read_image(path, error))
}

pub fn decode_image(bytes: &[u8]) -> Result<DynamicImage, Cause> {
    decode_counted(bytes, &mut 0)
}

/// Adds the image's size to `total` first, so that one too many is refused by its header alone.
fn decode_counted(bytes: &[u8], total: &mut u64) -> Result<DynamicImage, Cause> {
    let too_wide = format!("over the limit of {} pixels a side", limits::TARGET_SIDE);
    let mut decoder = match image::ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.into_decoder() {
        Err(ImageError::Unsupported(error)) => return Err(format!("{error}; postfx reads PNG and JPEG").into()),
        Err(ImageError::Limits(_)) => return Err(format!("it is {too_wide}").into()),
        decoder => decoder?,
    };
    let ((width, height), colour) = (decoder.dimensions(), decoder.color_type());
    if width.max(height) > limits::TARGET_SIDE {
        return Err(format!("{width}x{height} is {too_wide}").into());
    }
    *total += u64::from(width * height) * u64::from(4 * colour.bytes_per_pixel() / colour.channel_count());
    check_image_bytes(*total)?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image)
}

fn check_image_bytes(total: u64) -> Result<(), Cause> {
    if total <= limits::IMAGE_BYTES {
        return Ok(());
    }
    Err(format!("decoded, the images are over the limit of {} MiB", limits::IMAGE_BYTES >> 20).into())
}
