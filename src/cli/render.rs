//! `postfx render`: frames to files, the same on every run.

use super::{
    args::Render,
    pipe::{self, is_pipe},
    progress::{Progress, check_drawn_frames},
    script::Script,
    studio::{Inputs, PREVIEW_SIZE, Studio},
};
use crate::{
    adapter::Adapter,
    channel::layout::{COLUMNS, Row},
    control::Timing,
    error::Result,
    gpu::Compiling,
    limits, pictures,
};
use indexmap::IndexMap;
use serde_json::json;
use std::{
    io::Write,
    path::{Path, PathBuf},
};

impl Render {
    fn reads_frames(&self) -> bool {
        self.scene.input.as_deref().is_some_and(is_pipe)
    }
}

pub fn render(args: &Render) -> Result<()> {
    pictures::check_png_name(&args.output)?;
    if args.reads_frames()
        && (args.scene.subject.size.is_none() || args.timeline.script.as_deref().is_some_and(is_pipe))
    {
        return Err("`--input -` needs --size, and leaves no room for `--script -`".to_owned().into());
    }
    let inputs =
        Inputs::with_input(&args.scene, args.scene.input.as_deref().filter(|path| !is_pipe(path)), PREVIEW_SIZE)?;
    let mut script = Script::read(args.timeline.script.as_deref())?;
    script.prints_replies = !is_pipe(&args.output);
    let mut studio = Studio::new(
        Adapter::headless(args.scene.backends())?,
        &args.scene,
        inputs,
        Timing::Script,
        Compiling::OnDemand,
    )?;
    studio.shown.clone_from(&args.show);
    studio.shows_data = args.trace.is_some();
    studio.check_shown()?;
    match &args.trace {
        Some(path) => pictures::write_whole(path, |trace| play(args, &mut studio, &mut script, Some((path, trace))))?,
        None => play(args, &mut studio, &mut script, None)?,
    }
    script.finish()
}

fn play(
    args: &Render,
    studio: &mut Studio,
    script: &mut Script,
    mut trace: Option<(&Path, &mut dyn Write)>,
) -> Result<()> {
    let (fps, controller, size) = (args.timeline.fps, studio.controller().clone(), studio.main.size());
    let count = if args.reads_frames() { args.timeline.frames } else { Some(script.frames(&args.timeline)) };
    let (frames, saves_each) =
        (count.unwrap_or(limits::DRAWN_FRAMES), is_pipe(&args.output) || numbered(&args.output, 0).is_some());
    let wants_each = saves_each || trace.is_some() || args.reads_frames();
    let progress = Progress::new(count);
    // A wait for a pipe must stay stoppable.
    let interrupts = (numbered(&args.output, 0).is_some() && !args.reads_frames()).then(catch_one_interrupt);
    let mut frame = 0;
    while frame < frames {
        if interrupts.as_ref().is_some_and(|interrupts| !interrupts.is_empty()) {
            return Err(format!("interrupted after {frame} frames").into());
        }
        let time = frame as f64 / fps;
        if args.reads_frames() {
            let Some(picture) = pipe::read(size)? else { break };
            studio.show_still(&picture)?;
        }
        if script.next_frame(fps).is_some_and(|next| next <= frame + 1) {
            progress.around(|| script.run_until(time, &controller, Some(studio)))?;
        }
        let next_of_note = script.next_frame(fps).unwrap_or(u64::MAX).max(frame + 1).min(frames - 1);
        if frame < next_of_note && !wants_each && !controller.pipeline().graph.has_memory() {
            controller.0.desk.lock().skip(next_of_note - frame, (next_of_note - 1) as f64 / fps);
            frame = next_of_note;
            continue;
        }
        check_drawn_frames(frames - frame)?;
        studio.draw(time, false)?;
        if let Some((path, file)) = &mut trace {
            writeln!(file, "{}", trace_line(studio, frame, time)?)
                .map_err(|error| pictures::cannot_write(path, error))?;
        }
        match numbered(&args.output, frame) {
            Some(path) => pictures::save(&path, &studio.download()?)?,
            None if is_pipe(&args.output) && !pipe::write(&studio.download()?)? => return Ok(()),
            None => {}
        }
        frame += 1;
        progress.set(frame);
    }
    match frame {
        0 => Err("standard input holds no frame".to_owned().into()),
        _ if saves_each => Ok(()),
        _ => pictures::save(&args.output, &studio.download()?),
    }
}

/// A stop in the middle of a save would leave its temporary file behind. A second one does not wait.
fn catch_one_interrupt() -> crossbeam_channel::Receiver<()> {
    let (interrupter, interrupts) = crossbeam_channel::bounded(1);
    // This fails where a signal is ignored, as under `nohup`, and it should stay so.
    _ = ctrlc::try_set_handler(move || interrupter.try_send(()).unwrap_or_else(|_| std::process::exit(1)));
    interrupts
}

fn trace_line(studio: &Studio, frame: u64, time: f64) -> Result<serde_json::Value> {
    let stage = &studio.renderer.stage;
    let data = pictures::download(&studio.adapter, &stage.channels.data)?;
    let readings = data.chunks(4 * COLUMNS as usize).skip(1).map(|row| Row(row).reading());
    let channels: IndexMap<_, _> =
        stage.graph.channels.channels.iter().map(|channel| &channel.name).zip(readings).collect();
    Ok(json!({ "frame": frame, "time": time, "channels": channels }))
}

/// The name with `%d`, or `%04d` and its like, filled in, if it has one.
fn numbered(pattern: &Path, frame: u64) -> Option<PathBuf> {
    let pattern = pattern.to_str()?;
    pattern.rmatch_indices('%').find_map(|(at, _)| {
        let (width, rest) = pattern[at + 1..].split_once('d')?;
        let width = if width.is_empty() { 0 } else { usize::from(width.strip_prefix('0')?.parse::<u8>().ok()?) };
        Some(format!("{}{frame:0width$}{rest}", &pattern[..at]).into())
    })
}
