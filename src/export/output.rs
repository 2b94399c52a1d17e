//! Puts packs on the disk. It replaces and removes only files that an earlier export wrote, and nobody changed since.

use super::{Files, json_file};
use crate::{
    channel::stable_hash,
    error::Result,
    limits,
    pictures::{cannot_write, write_whole},
};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    io::{self, Cursor, Write},
    path::{Component, Path, PathBuf},
};

pub const DESCRIPTION: &str = "pack.mcmeta";
const RECORD: &str = ".postfx-export.json";

#[derive(Default, Deserialize, Serialize)]
struct Record {
    version: u32,
    /// The hash of each file as it was written, by its path in the folder.
    files: BTreeMap<String, String>,
}

fn hash(bytes: &[u8]) -> String {
    format!("{:016x}", stable_hash(bytes))
}

#[derive(PartialEq)]
enum Found {
    Nothing,
    /// As an export left it.
    Ours,
    Theirs,
}

impl Record {
    /// One that cannot be read vouches for no file.
    fn read(folder: &Path) -> Self {
        let record = read(&folder.join(RECORD)).and_then(|bytes| serde_json::from_slice::<Self>(&bytes).ok());
        let mut record = record.filter(|record| record.version == 1).unwrap_or(Self { version: 1, ..Self::default() });
        record.files.retain(|path, _| Path::new(path).components().all(|part| matches!(part, Component::Normal(_))));
        record
    }

    fn find(&self, folder: &Path, path: &str) -> Found {
        let file = folder.join(path);
        let is_unchanged = |ours: &String| read(&file).is_some_and(|bytes| hash(&bytes) == *ours);
        match file.symlink_metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Found::Nothing,
            Ok(there) if there.is_file() && self.files.get(path).is_some_and(is_unchanged) => Found::Ours,
            _ => Found::Theirs,
        }
    }

    /// Removes, and forgets, the files of an earlier export that are stale.
    fn sweep(&mut self, folder: &Path, is_stale: impl Fn(&str) -> bool) -> Result<()> {
        for path in self.files.keys().filter(|path| is_stale(path)) {
            match self.find(folder, path) {
                Found::Ours => remove(folder, path)?,
                Found::Theirs if !path.ends_with(DESCRIPTION) => {
                    log::warn!("kept {}, which you changed and the pack no longer needs", folder.join(path).display())
                }
                _ => {}
            }
        }
        self.files.retain(|path, _| !is_stale(path));
        Ok(())
    }
}

fn read(path: &Path) -> Option<Vec<u8>> {
    path.metadata()
        .ok()
        .filter(|file| file.is_file() && file.len() <= 2 * limits::IMAGE_BYTES)
        .and_then(|_| fs::read(path).ok())
}

/// Gives where each pack is. After a clash nothing has changed.
pub fn write(folder: &Path, packs: [(&str, Files); 2], as_zips: bool, force: bool) -> Result<[PathBuf; 2]> {
    let homes = packs.each_ref().map(|(name, _)| if as_zips { format!("{name}.zip") } else { (*name).into() });
    let mut files = Files::new();
    for (home, (_, pack)) in homes.iter().zip(packs) {
        if as_zips {
            files.insert(home.clone(), zipped(&pack).map_err(|error| cannot_write(&folder.join(home), error))?);
        } else {
            files.extend(pack.into_iter().map(|(path, bytes)| (format!("{home}/{path}"), bytes)));
        }
    }
    if folder.metadata().is_ok_and(|there| !there.is_dir()) {
        return Err(cannot_write(folder, "it is not a folder"));
    }
    let mut record = Record::read(folder);
    if !force {
        give_way(folder, &record, &mut files)?;
    }
    record.sweep(folder, |path| {
        !files.contains_key(path) && homes.iter().any(|home| Path::new(path).starts_with(home))
    })?;
    let outcome: Result<()> = files.iter().try_for_each(|(path, bytes)| {
        if !holds(&folder.join(path), bytes) {
            save(&folder.join(path), bytes)?;
        }
        record.files.insert(path.clone(), hash(bytes));
        Ok(())
    });
    // Even after a failure, so that the next export knows what is ours.
    outcome.and(save(&folder.join(RECORD), &json_file(&serde_json::json!(record))))?;
    Ok(homes.map(|home| folder.join(home)))
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    read(path).is_some_and(|there| there == bytes)
}

/// Fails if files of the user's are in the way. Where theirs can stay, ours is taken out of `files`.
fn give_way(folder: &Path, record: &Record, files: &mut Files) -> Result<()> {
    let changing = files.iter().filter(|(path, bytes)| !holds(&folder.join(path), bytes)).map(|(path, _)| path.clone());
    let at_risk: BTreeSet<_> = changing.chain(rivals(folder, files)).collect();
    let (kept, clashes): (Vec<_>, Vec<_>) = at_risk
        .into_iter()
        .filter(|path| record.find(folder, path) == Found::Theirs)
        .partition(|path| files.get(path).is_some_and(|ours| can_keep_description(folder, path, ours)));
    if !clashes.is_empty() {
        let list: String = clashes.iter().map(|path| format!("\n  {}", folder.join(path).display())).collect();
        let head = "nothing was written, since these files are not from an export, or were changed after it";
        return Err(format!("{head}; move them, or overwrite them with --force:{list}").into());
    }
    for path in kept {
        files.remove(&path);
        log::warn!("kept your {}; see that its formats cover the game version", folder.join(path).display());
    }
    Ok(())
}

/// Where a pack may hold one of the game's files that we replace, under or over ours: in itself, or in any overlay.
fn rivals(folder: &Path, files: &Files) -> Vec<String> {
    let mut rivals = Vec::new();
    for (inside, asset) in files.keys().filter_map(|path| path.split_once("/assets/minecraft/")) {
        let pack = inside.split('/').next().unwrap_or_default();
        let entries = fs::read_dir(folder.join(pack)).into_iter().flatten().flatten();
        let overlays = entries.filter_map(|entry| Some(format!("{pack}/{}", entry.file_name().to_str()?)));
        rivals.extend(overlays.chain([pack.into()]).map(|root| format!("{root}/assets/minecraft/{asset}")));
    }
    rivals.retain(|path| !files.contains_key(path) && folder.join(path).is_file());
    rivals
}

/// A map's own `pack.mcmeta` serves as well as ours, unless overlays hang on either.
fn can_keep_description(folder: &Path, path: &str, ours: &[u8]) -> bool {
    let has_no_overlays = |bytes: &[u8]| !String::from_utf8_lossy(bytes).contains("\"overlays\"");
    path.ends_with(DESCRIPTION)
        && has_no_overlays(ours)
        && read(&folder.join(path)).is_some_and(|theirs| has_no_overlays(&theirs))
}

fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    // A link leads out of the pack, to a file that is not ours to replace.
    if path.is_symlink() {
        fs::remove_file(path).map_err(|error| cannot_write(path, error))?;
    }
    // With nothing to lose there is no need to wait for the disk, which adds up over thousands of functions.
    if !path.exists() {
        let written = fs::create_dir_all(crate::assets::folder_of(path)).and_then(|()| fs::write(path, bytes));
        return written.inspect_err(|_| _ = fs::remove_file(path)).map_err(|error| cannot_write(path, error));
    }
    write_whole(path, |file| file.write_all(bytes).map_err(|error| cannot_write(path, error)))
}

/// With the folders that this leaves empty.
fn remove(folder: &Path, path: &str) -> Result<()> {
    fs::remove_file(folder.join(path))
        .map_err(|error| format!("cannot remove {}: {error}", folder.join(path).display()))?;
    let parents = Path::new(path).ancestors().skip(1).filter(|parent| parent.components().count() > 1);
    _ = parents.into_iter().try_for_each(|parent| fs::remove_dir(folder.join(parent)));
    Ok(())
}

/// With no date and no trace of the system, so that the same files give the same bytes.
fn zipped(files: &Files) -> zip::result::ZipResult<Vec<u8>> {
    let options = zip::write::SimpleFileOptions::DEFAULT.system(zip::System::Unix);
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        archive.start_file(path, options)?;
        archive.write_all(bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}
