//! An animated GIF, written frame by frame. It holds two frames in memory, however long it is.

use super::palette::{Indexed, TRANSPARENT};
use image::{Rgb, RgbImage, RgbaImage};
use postfx_core::{error::Result, outputs::cannot_write, spec::Alpha};
use std::{io::Write, path::Path};

/// A GIF counts hundredths of a second. Players stretch a delay under this to a tenth of a second.
const SHORTEST_DELAY: u64 = 2;
const LONGEST_DELAY: u64 = u16::MAX as u64;

pub fn check_rate(fps: f64) -> Result<()> {
    if 100.0 / fps < (LONGEST_DELAY - 1) as f64 {
        return Ok(());
    }
    Err("a frame of a GIF lasts at most 655 seconds; raise --fps".to_owned().into())
}

pub struct Animation<'a> {
    path: &'a Path,
    fps: f64,
    frames: u64,
    /// Until the first frame gives the size.
    file: Option<&'a mut dyn Write>,
    encoder: Option<gif::Encoder<&'a mut dyn Write>>,
    written: Option<RgbImage>,
    /// The frame whose end is not yet known, and its start.
    waiting: Option<(RgbImage, u64)>,
}

impl<'a> Animation<'a> {
    pub fn new(path: &'a Path, file: &'a mut dyn Write, fps: f64) -> Self {
        Self { path, fps, frames: 0, file: Some(file), encoder: None, written: None, waiting: None }
    }

    /// Each is rounded from the frame's own time, so that no error adds up.
    fn start_of(&self, frame: u64) -> u64 {
        let time = 100.0 * frame as f64 / self.fps;
        let step = SHORTEST_DELAY as f64;
        (if 100.0 / self.fps >= step { time.round() } else { step * (time / step - 1e-6).ceil() }) as u64
    }

    pub fn add(&mut self, image: &RgbaImage, alpha: Alpha) -> Result<()> {
        let (image, start) = (over_black(image, alpha), self.start_of(self.frames));
        self.frames += 1;
        let end = self.start_of(self.frames);
        match self.waiting.take() {
            Some((last, _)) if last.dimensions() != image.dimensions() => {
                return Err(cannot_write(self.path, "the image changes its size, which a GIF cannot"));
            }
            Some((last, since)) if last == image && end - since <= LONGEST_DELAY - SHORTEST_DELAY => {
                self.waiting = Some((last, since));
                return Ok(());
            }
            Some((last, since)) if since < start => self.write(last, start - since)?,
            _ => {}
        }
        self.waiting = Some((image, start));
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        if let Some((last, since)) = self.waiting.take() {
            self.write(last, (self.start_of(self.frames) - since).max(SHORTEST_DELAY))?;
        }
        self.encoder.map_or(Ok(()), |encoder| encoder.into_inner().map(drop)).map_err(|e| cannot_write(self.path, e))
    }

    fn write(&mut self, image: RgbImage, delay: u64) -> Result<()> {
        let failed = |error| cannot_write(self.path, error);
        if let Some(file) = self.file.take() {
            let (Ok(width), Ok(height)) = (image.width().try_into(), image.height().try_into()) else {
                return Err(cannot_write(self.path, "a side of a GIF has at most 65535 pixels"));
            };
            let encoder = self.encoder.insert(gif::Encoder::new(file, width, height, &[]).map_err(failed)?);
            encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
        }
        let frame = gif::Frame { delay: delay as u16, ..changes(&image, self.written.as_ref()) };
        self.written = Some(image);
        self.encoder.iter_mut().try_for_each(|encoder| encoder.write_frame(&frame)).map_err(failed)
    }
}

fn over_black(image: &RgbaImage, alpha: Alpha) -> RgbImage {
    RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let [colour @ .., coverage] = image[(x, y)].0;
        let share = if alpha == Alpha::Premultiplied { 255 } else { u16::from(coverage) };
        Rgb(colour.map(|part| ((u16::from(part) * share + 127) / 255) as u8))
    })
}

/// Only the pixels that differ from `before`, so that the others neither flicker nor take colours from the palette.
fn changes(image: &RgbImage, before: Option<&RgbImage>) -> gif::Frame<'static> {
    let changed = |x, y| Some(image[(x, y)]).filter(|&now| before.is_none_or(|before| before[(x, y)] != now));
    let places = image.enumerate_pixels().filter(|&(x, y, _)| changed(x, y).is_some());
    let corners = places.map(|(x, y, _)| [x, y, x, y]);
    let around = corners.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]);
    let [left, top, right, bottom] = around.unwrap_or_default();
    let rows = (top..=bottom).flat_map(|y| (left..=right).map(move |x| (x, y)));
    let Indexed { palette, indices } = Indexed::new(rows.map(|(x, y)| ([x, y], changed(x, y).map(|pixel| pixel.0))));
    gif::Frame {
        left: left as u16,
        top: top as u16,
        width: (right - left + 1) as u16,
        height: (bottom - top + 1) as u16,
        dispose: gif::DisposalMethod::Keep,
        transparent: before.map(|_| TRANSPARENT),
        palette: Some(palette.into_flattened()),
        buffer: indices.into(),
        ..Default::default()
    }
}
