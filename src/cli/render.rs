//! `postfx render`: frames to files, the same on every run.

use super::{
    animation::{self, Animation},
    args::{Playback, Render},
    pipe::{self, is_pipe},
    progress::{Progress, check_drawn_frames},
    script::Script,
};
use indexmap::IndexMap;
use postfx_core::{
    channel::layout::{COLUMNS, Row},
    error::Result,
    limits,
    outputs::{self, ProtectedFiles, Series},
    plan::Compiling,
};
use postfx_gpu::image_io;
use postfx_workbench::{
    preview::{PREVIEW_SIZE, PreviewHost, PreviewInputs},
    terminal,
};
use serde_json::json;
use std::{
    io::Write,
    path::Path,
    sync::atomic::{AtomicBool, Ordering},
};

/// The names of so many frames are checked before the first is drawn, and the others as their turn comes.
const NAMES_CHECKED_AHEAD: u64 = 10_000;

impl Render {
    fn reads_frames(&self) -> bool {
        self.playback.preview.input.as_deref().is_some_and(is_pipe)
    }

    /// `None` for as many as standard input holds.
    fn frames(&self, script: &Script) -> Option<u64> {
        if self.reads_frames() { self.playback.frames } else { Some(script.frames(&self.playback)) }
    }

    /// Fails if an output would replace an input, or another output.
    fn protect(&self, series: Option<&Series>, protected: &mut ProtectedFiles, script: &Script) -> Result<()> {
        let streamed = self.playback.script.iter().chain(&self.playback.preview.input);
        protected.reads(streamed.map(|path| if is_pipe(path) { Path::new("/dev/stdin") } else { path }));
        for (path, line) in script.files(protected) {
            protected.writes(&path, &line).map_err(|error| format!("{line}: {error}"))?;
        }
        self.trace.iter().try_for_each(|path| protected.writes(path, "--trace"))?;
        if let Some(series) = series {
            let names = self.frames(script).filter(|_| series.is_numbered()).unwrap_or(1);
            (0..names.min(NAMES_CHECKED_AHEAD)).try_for_each(|frame| protected.check(&series.name(frame)))?;
        }
        Ok(())
    }
}

pub fn render(args: &Render) -> Result<()> {
    let series = (!is_pipe(&args.output)).then(|| Series::of_frames(&args.output)).transpose()?;
    let gif = series.as_ref().filter(|series| series.is_gif()).map(|series| series.name(0));
    gif.iter().try_for_each(|_| animation::check_rate(args.playback.fps))?;
    args.trace.iter().try_for_each(|path| outputs::check_file_name(path))?;
    let Playback { pipeline, preview, script, .. } = &args.playback;
    if args.reads_frames() && (preview.frame.size.is_none() || script.as_deref().is_some_and(is_pipe)) {
        return Err("`--input -` needs --size, and leaves no room for `--script -`".to_owned().into());
    }
    let input = preview.input.as_deref().filter(|path| !is_pipe(path));
    let mut inputs = PreviewInputs::read(pipeline.load()?.0, preview, input, PREVIEW_SIZE)?;
    let mut script = Script::read(script.as_deref())?;
    script.prints_replies = !is_pipe(&args.output);
    let mut protected = std::mem::take(&mut inputs.protected);
    args.protect(series.as_ref(), &mut protected, &script)?;
    let mut preview = PreviewHost::scripted(inputs, Compiling::OnDemand)?;
    preview.shown.clone_from(&args.show);
    preview.shows_data = args.trace.is_some();
    preview.check_shown()?;
    write_if_named(args.trace.as_deref(), |trace| {
        write_if_named(gif.as_deref(), |gif| {
            let mut animation = gif.map(|(path, file)| Animation::new(path, file, args.playback.fps));
            play(args, series, &protected, &mut preview, &mut script, trace, animation.as_mut())?;
            animation.map_or(Ok(()), Animation::finish)
        })
    })?;
    script.finish()
}

fn write_if_named(
    path: Option<&Path>,
    write: impl FnOnce(Option<(&Path, &mut dyn Write)>) -> Result<()>,
) -> Result<()> {
    match path {
        Some(path) => outputs::write_whole(path, |file| write(Some((path, file)))),
        None => write(None),
    }
}

/// Without a `series`, the frames go to standard output.
fn play(
    args: &Render,
    series: Option<Series>,
    protected: &ProtectedFiles,
    preview: &mut PreviewHost,
    script: &mut Script,
    mut trace: Option<(&Path, &mut dyn Write)>,
    mut animation: Option<&mut Animation>,
) -> Result<()> {
    let (fps, controller, size) = (args.playback.fps, preview.controller().clone(), preview.main.size());
    let (count, numbered) = (args.frames(script), series.as_ref().filter(|series| series.is_numbered()));
    let writes_meanwhile = numbered.is_some() || animation.is_some();
    let (frames, saves_each) = (count.unwrap_or(limits::DRAWN_FRAMES), series.is_none() || writes_meanwhile);
    let wants_each = saves_each || trace.is_some() || args.reads_frames();
    let progress = Progress::new(count);
    // A wait for a pipe must stay stoppable.
    let interrupted = (writes_meanwhile && !args.reads_frames()).then(catch_one_interrupt);
    let mut frame = 0;
    while frame < frames {
        if interrupted.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(format!("interrupted after {frame} frames").into());
        }
        let time = frame as f64 / fps;
        if args.reads_frames() {
            let Some(image) = pipe::read(size)? else { break };
            preview.show_still(image.into())?;
        }
        if script.next_frame(fps).is_some_and(|next| next <= frame + 1) {
            progress.around(|| script.run_until(time, &controller, Some(preview)))?;
        }
        let next_drawn = script.next_frame(fps).unwrap_or(u64::MAX).max(frame + 1).min(frames - 1);
        if frame < next_drawn && !wants_each && !controller.pipeline().graph.has_memory() {
            controller.0.state.lock().skip(next_drawn - frame, (next_drawn - 1) as f64 / fps);
            frame = next_drawn;
            continue;
        }
        check_drawn_frames(frames - frame)?;
        preview.draw(time, false)?;
        if let Some((path, file)) = &mut trace {
            writeln!(file, "{}", trace_line(preview, frame, time)?)
                .map_err(|error| outputs::cannot_write(path, error))?;
        }
        if let Some(animation) = &mut animation {
            animation.add(&preview.download()?.pixels.into_rgba8(), preview.renderer.loaded.graph.alpha)?;
        }
        match numbered.map(|series| series.name(frame)) {
            Some(path) => protected.check(&path).and_then(|()| preview.download()?.save(&path))?,
            None if series.is_none() && !terminal::write(preview.download()?.into_8_bit().pixels.as_bytes())? => {
                return Ok(());
            }
            None => {}
        }
        frame += 1;
        progress.set(frame);
    }
    match series {
        _ if frame == 0 => Err("standard input holds no frame".to_owned().into()),
        Some(one) if !saves_each => preview.download()?.save(&one.name(0)),
        _ => Ok(()),
    }
}

/// A stop in the middle of a save would leave its temporary file behind. A second one does not wait.
fn catch_one_interrupt() -> &'static AtomicBool {
    static INTERRUPTED: AtomicBool = AtomicBool::new(false);
    // This fails where a signal is ignored, as under `nohup`, and it should stay so.
    _ = ctrlc::try_set_handler(|| _ = INTERRUPTED.swap(true, Ordering::Relaxed).then(|| std::process::exit(1)));
    &INTERRUPTED
}

fn trace_line(preview: &PreviewHost, frame: u64, time: f64) -> Result<serde_json::Value> {
    let loaded = &preview.renderer.loaded;
    let data = image_io::download(&preview.gpu, &loaded.channels.data)?;
    let readings = data.chunks(4 * COLUMNS as usize).skip(1).map(|row| Row(row).reading());
    let channels: IndexMap<_, _> =
        loaded.graph.channels.channels.iter().map(|channel| &channel.name).zip(readings).collect();
    Ok(json!({ "frame": frame, "time": time, "channels": channels }))
}
