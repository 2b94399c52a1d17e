//! The game versions that one export serves, and the overlays that tell them apart.

use super::Files;
use crate::{
    error::Result,
    pack::version::{Format, RELEASES, Release, Version},
};
use serde_json::{Value, json};
use std::{collections::BTreeMap, fmt, str::FromStr};

/// Versions that can share every file, named after the first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Era(Version);

const ERAS: [Version; 5] = [Version::V1_21_6, Version::V1_21_9, Version::V26_1, Version::V26_2, Version::V26_3];

impl Era {
    pub fn draws_quads(self) -> bool {
        self.0 < Version::V1_21_9
    }

    pub fn samples_light_map(self) -> bool {
        self.0 >= Version::V26_1
    }

    pub fn reverses_depth(self) -> bool {
        self.0 >= Version::V26_2
    }

    /// The effect is `transparency`, and not `end_of_frame`.
    pub fn has_layers(self) -> bool {
        self.0 < Version::V26_3
    }

    pub fn has_vulkan_rules(self) -> bool {
        self.0 >= Version::V26_3
    }
}

/// From the first to the last, with both.
#[derive(Clone, Copy)]
pub struct Versions(Version, Version);

pub struct Part {
    pub era: Era,
    versions: Versions,
}

impl FromStr for Versions {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let ends = ["..=", "..", "-", "–"].into_iter().find_map(|mark| text.split_once(mark));
        let (first, last) = ends.unwrap_or((text, text));
        match (first.parse()?, last.parse()?) {
            (first, last) if first <= last => Ok(Self(first, last)),
            (first, last) => Err(format!("a range starts with its older version: {last}-{first}")),
        }
    }
}

impl fmt::Display for Versions {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.0 == self.1 { write!(f, "{}", self.0) } else { write!(f, "{}-{}", self.0, self.1) }
    }
}

impl Versions {
    /// `None` for a range.
    pub fn only(self) -> Option<Version> {
        (self.0 == self.1).then_some(self.0)
    }

    pub(super) fn eras(self) -> Result<Vec<Part>> {
        if self.0 < ERAS[0] {
            let cause = "channels live in a persistent target, which the game has only from then on";
            return Err(
                format!("cannot export for {}: the oldest version is {}, since {cause}", self.0, ERAS[0]).into()
            );
        }
        let era = |release: &Release| ERAS.into_iter().rfind(|&era| era <= release.first);
        let served: Vec<_> =
            RELEASES.iter().filter(|release| release.last >= self.0 && release.first <= self.1).collect();
        let parts = served.chunk_by(|a, b| era(a) == era(b)).filter_map(|releases| {
            let versions = Self(releases.first()?.first, releases.last()?.first);
            Some(Part { era: Era(era(releases[0])?), versions })
        });
        Ok(parts.collect())
    }

    /// The `pack.mcmeta` of the resource pack and of the data pack.
    pub(super) fn descriptions(self, description: &str, overlays: &[Self]) -> [Value; 2] {
        let mut resources =
            json!({ "pack": self.describe(description, |release| release.resource, FIRST_WITH_MINOR[0]) });
        let has_old = overlays.iter().any(|overlay| overlay.0.release().resource[0] < FIRST_WITH_MINOR[0]);
        let entry = |overlay: &Self| {
            let [low, [high, _]] = [overlay.0, overlay.1].map(|version| version.release().resource);
            let mut entry = json!({ "directory": overlay.folder(), "min_format": low, "max_format": high });
            if has_old {
                entry["formats"] = json!([low[0], high]);
            }
            entry
        };
        if !overlays.is_empty() {
            resources["overlays"] = json!({ "entries": overlays.iter().map(entry).collect::<Value>() });
        }
        [resources, json!({ "pack": self.describe(description, |release| release.data, FIRST_WITH_MINOR[1]) })]
    }

    fn describe(self, description: &str, format: fn(&Release) -> Format, first_with_minor: u32) -> Value {
        let [low, [high, _]] = [self.0, self.1].map(|version| format(version.release()));
        let mut pack = json!({ "description": description, "pack_format": low[0] });
        if low[0] < first_with_minor {
            pack["supported_formats"] = json!([low[0], high]);
        }
        if high >= first_with_minor {
            (pack["min_format"], pack["max_format"]) = (json!(low), json!(high));
        }
        pack
    }

    fn folder(self) -> String {
        format!("formats_{}-{}", self.0.release().resource[0], self.1.release().resource[0])
    }
}

/// The resource and data formats from which a range is written with `min_format` and `max_format`.
const FIRST_WITH_MINOR: [u32; 2] = [65, 82];

/// Puts each file in the pack itself if all eras share it, and else in an overlay for those in a row that do.
pub(super) fn overlay(parts: &[Part], by_era: Vec<Files>) -> (Files, Vec<Versions>) {
    let (mut files, mut overlays) = (Files::new(), BTreeMap::new());
    for (first, (path, bytes)) in
        by_era.iter().enumerate().flat_map(|(era, files)| files.iter().map(move |file| (era, file)))
    {
        let is_same = |files: &&Files| files.get(path) == Some(bytes);
        if by_era[..first].last().is_some_and(|files| is_same(&files)) {
            continue;
        }
        let count = by_era[first..].iter().take_while(is_same).count();
        let versions = Versions(parts[first].versions.0, parts[first + count - 1].versions.1);
        let path = if count == parts.len() {
            path.clone()
        } else {
            format!("{}/{path}", overlays.entry((first, count)).or_insert(versions).folder())
        };
        files.insert(path, bytes.clone());
    }
    (files, overlays.into_values().collect())
}
