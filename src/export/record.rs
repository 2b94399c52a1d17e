//! Which files in a folder an export wrote, so that the next one can tell them from the user's.

use super::{json_file, origin::GENERATED, output};
use crate::{channel::stable_hash, error::Result, limits};
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    fs, io,
    path::{Component, Path},
};

const FILE: &str = ".postfx-export.json";

#[derive(Default, Deserialize, Serialize)]
pub struct Record {
    version: u32,
    /// The hash of each file as it was written, by its path in the folder.
    files: BTreeMap<String, String>,
}

fn hash(bytes: &[u8]) -> String {
    format!("{:016x}", stable_hash(bytes))
}

pub fn read(path: &Path) -> Option<Vec<u8>> {
    path.metadata()
        .ok()
        .filter(|file| file.is_file() && file.len() <= 2 * limits::IMAGE_BYTES)
        .and_then(|_| fs::read(path).ok())
}

#[derive(PartialEq)]
pub enum Found {
    Nothing,
    /// As an export left it.
    Ours,
    Theirs,
}

impl Record {
    /// One that cannot be read vouches for no file.
    pub fn read(folder: &Path) -> Self {
        let record = read(&folder.join(FILE)).and_then(|bytes| serde_json::from_slice::<Self>(&bytes).ok());
        let mut record = record.filter(|record| record.version == 1).unwrap_or(Self { version: 1, ..Self::default() });
        record.files.retain(|path, _| Path::new(path).components().all(|part| matches!(part, Component::Normal(_))));
        record
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        let about = format!("{GENERATED}, to tell its own files from yours.");
        output::save(
            &folder.join(FILE),
            &json_file(&serde_json::json!({ "_comment": about, "version": self.version, "files": self.files })),
        )
    }

    pub fn find(&self, folder: &Path, path: &str) -> Found {
        let file = folder.join(path);
        let is_unchanged = |ours: &String| read(&file).is_some_and(|bytes| hash(&bytes) == *ours);
        match file.symlink_metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Found::Nothing,
            Ok(there) if there.is_file() && self.files.get(path).is_some_and(is_unchanged) => Found::Ours,
            _ => Found::Theirs,
        }
    }

    /// Whether an export wrote this file, or any in this folder, changed since or not.
    pub fn has(&self, path: &str) -> bool {
        self.files.keys().any(|own| Path::new(own).starts_with(path))
    }

    /// `None` for a file that is the user's from now on.
    pub fn note(&mut self, path: &str, bytes: Option<&[u8]>) {
        _ = match bytes {
            Some(bytes) => self.files.insert(path.into(), hash(bytes)),
            None => self.files.remove(path),
        };
    }

    /// Removes, and forgets, the files of an earlier export that are stale.
    pub fn sweep(&mut self, folder: &Path, is_stale: impl Fn(&str) -> bool) -> Result<()> {
        for path in self.files.keys().filter(|path| is_stale(path)) {
            match self.find(folder, path) {
                Found::Ours => remove(folder, path)?,
                Found::Theirs => {
                    log::warn!("kept {}, which you changed and the pack no longer needs", folder.join(path).display())
                }
                Found::Nothing => {}
            }
        }
        self.files.retain(|path, _| !is_stale(path));
        Ok(())
    }
}

/// With the folders that this leaves empty.
fn remove(folder: &Path, path: &str) -> Result<()> {
    fs::remove_file(folder.join(path))
        .map_err(|error| format!("cannot remove {}: {error}", folder.join(path).display()))?;
    let parents = Path::new(path).ancestors().skip(1).filter(|parent| parent.components().count() > 1);
    _ = parents.into_iter().try_for_each(|parent| fs::remove_dir(folder.join(parent)));
    Ok(())
}
