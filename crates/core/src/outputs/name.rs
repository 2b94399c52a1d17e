//! What the name of an output means. One that would not do what it seems to say is an error.

use super::{bad_path, is_stream};
use crate::error::Result;
use std::path::{Path, PathBuf, is_separator};

/// With `~` as a shell reads it, since no shell expands it in a command or after `--output=`.
pub fn from_home(path: PathBuf) -> PathBuf {
    let Some((inner, home)) = path.strip_prefix("~").ok().zip(std::env::home_dir()) else { return path };
    let mut whole = home.join(inner).into_os_string();
    whole.push(if ends_as_a_folder(&path) { "/" } else { "" });
    whole.into()
}

pub fn check_folder_name(path: &Path) -> Result<()> {
    let first = path.iter().next().unwrap_or_default();
    let text = first.to_string_lossy();
    let is_for_a_shell =
        text.starts_with(['~', '$']) || (text.len() > 2 && text.starts_with('%') && text.ends_with('%'));
    if is_for_a_shell && !Path::new(first).is_dir() {
        return Err(bad_path(path, format_args!("only a shell knows what `{text}` stands for; write it out")));
    }
    if path == "-" { Err(bad_path(path, "this output needs a name")) } else { Ok(()) }
}

pub fn check_file_name(path: &Path) -> Result<()> {
    if ends_as_a_folder(path) || path.is_dir() {
        return Err(bad_path(path, "that names a folder; add a file's name"));
    }
    if path == "-" || path.iter().count() > 1 { check_folder_name(path) } else { Ok(()) }
}

/// For one image.
pub fn check_png_name(path: &Path) -> Result<()> {
    if Series::parse(path).is_ok_and(|series| series.number.is_some()) {
        return Err(bad_path(path, "a screenshot is one image, and has no frame number"));
    }
    check_ending(path, "a screenshot is a PNG, so the name must end in .png")
}

fn ends_in(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(extension))
}

fn check_ending(path: &Path, refusal: &str) -> Result<()> {
    check_file_name(path)?;
    if ends_in(path, "png") || is_stream(path) || path == "/dev/stdout" {
        return Ok(());
    }
    Err(bad_path(path, refusal))
}

pub fn ends_as_a_folder(path: &Path) -> bool {
    matches!(path.to_string_lossy().rsplit(is_separator).next(), Some("" | "." | ".."))
}

/// A name that may hold a frame's number, written as for ffmpeg: `%d` or `%04d`, and `%%` for a `%`.
pub struct Series {
    start: PathBuf,
    /// The fewest digits, and what follows them.
    number: Option<(usize, String)>,
}

impl Series {
    fn parse(pattern: &Path) -> Result<Self> {
        let Some(mut rest) = pattern.to_str() else { return Ok(Self { start: pattern.into(), number: None }) };
        let (mut text, mut first) = (String::new(), None);
        while let Some((before, after)) = rest.split_once('%') {
            text += before;
            let (digits, word) = after.split_at(after.find(|c: char| !c.is_ascii_digit()).unwrap_or(after.len()));
            let word = &word[..word.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(word.len())];
            if word.len() != 1 && !word.starts_with('d') {
                text.push('%');
                rest = after.strip_prefix('%').unwrap_or(after);
                continue;
            }
            let is_number = word == "d" || (word.starts_with('d') && digits.starts_with('0'));
            let width = if digits.is_empty() { Some(0) } else { digits.parse::<u8>().ok() };
            let Some(width) = width.filter(|_| is_number && first.is_none()) else {
                let fix = "write the frame's number once, as `%04d`, and a percent sign as `%%`";
                return Err(bad_path(pattern, format_args!("`%{digits}{word}` is unclear; {fix}")));
            };
            first = Some((std::mem::take(&mut text), usize::from(width)));
            rest = &after[digits.len() + 1..];
        }
        text += rest;
        Ok(match first {
            Some((start, width)) => Self { start: start.into(), number: Some((width, text)) },
            None => Self { start: text.into(), number: None },
        })
    }

    /// PNG files, or one GIF.
    pub fn of_frames(pattern: &Path) -> Result<Self> {
        if !ends_in(pattern, "gif") {
            check_ending(pattern, "postfx writes only PNG and GIF, so the name must end in .png or .gif")?;
            return Self::parse(pattern);
        }
        let series = check_file_name(pattern).and_then(|()| Self::parse(pattern))?;
        if series.is_numbered() {
            return Err(bad_path(pattern, "a GIF holds every frame, and has no frame number"));
        }
        Ok(series)
    }

    pub fn is_gif(&self) -> bool {
        !self.is_numbered() && ends_in(&self.start, "gif")
    }

    pub fn is_numbered(&self) -> bool {
        self.number.is_some()
    }

    pub fn name(&self, frame: u64) -> PathBuf {
        let mut name = self.start.clone().into_os_string();
        self.number.iter().for_each(|(width, end)| name.push(format!("{frame:0width$}{end}")));
        name.into()
    }
}
