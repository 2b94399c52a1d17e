//! `postfx bench`: each frame from the start of encoding until the GPU is idle.

use super::{
    args::Bench,
    progress::{Progress, check_drawn_frames},
    script::Script,
};
use postfx_core::{error::Result, plan::Compiling};
use postfx_gpu::timestamps::Timestamps;
use postfx_workbench::{
    preview::{FULL_HD, PreviewHost, PreviewInputs},
    terminal::print,
};
use serde_json::json;
use std::time::Instant;

const FEWEST_FRAMES: u64 = 120;
const WARM_UP_FRAMES: usize = 4;
const STAMPED_FRAMES: usize = 5;

pub fn bench(Bench { playback: args, in_place }: &Bench) -> Result<()> {
    let inputs = PreviewInputs::read(args.pipeline.load()?.0, &args.preview, args.preview.input.as_deref(), FULL_HD)?;
    let mut script = Script::read(args.script.as_deref())?;
    let frames = args.frames.unwrap_or(script.frames(args).max(FEWEST_FRAMES));
    check_drawn_frames(frames)?;
    let mut preview = PreviewHost::scripted(inputs, Compiling::Ahead)?;
    if *in_place {
        preview.output = preview.main.clone();
    }
    let times_scene = args.preview.scene.is_some() && preview.scene.is_some();
    let controller = preview.controller().clone();

    script.run_until(0.0, &controller, None)?;
    preview.render_scene(0.0, true)?;
    // Until the planner has settled on the state at time 0.
    for frame in 0.. {
        if frame >= WARM_UP_FRAMES && !preview.renderer.is_improving() {
            break;
        }
        preview.process(0.0, true)?;
        preview.renderer.wait_for_compiles();
    }
    let (progress, awaited_before) = (Progress::new(Some(frames)), preview.renderer.stats().programs_awaited);
    let (mut times, mut cpu_times, mut scene_times) = (Vec::new(), Vec::new(), Vec::new());
    for frame in 0..frames {
        let time = frame as f64 / args.fps;
        script.run_until(time, &controller, None)?;
        if times_scene {
            let start = Instant::now();
            preview.render_scene(time, false).and_then(|()| preview.gpu.wait())?;
            scene_times.push(start.elapsed().as_secs_f64() * 1e3);
        }
        let start = Instant::now();
        preview.submit(time, false)?;
        cpu_times.push(start.elapsed().as_secs_f64() * 1e3);
        preview.gpu.wait()?;
        times.push(start.elapsed().as_secs_f64() * 1e3);
        progress.set(frame + 1);
    }
    drop(progress);

    let (stats, info) = (preview.renderer.stats(), preview.gpu.adapter.get_info());
    let mut report = json!({
        "adapter": info.name,
        "backend": info.backend.to_str(),
        "size": preview.output.size(),
        "frames": frames,
        "passes": stats.passes,
        "copies": stats.copies,
        "texture_bytes": stats.texture_bytes,
        "bytes_moved": preview.renderer.bytes_moved(),
        "programs_awaited": stats.programs_awaited - awaited_before,
        "median_frame_ms": percentile(&mut times, 0.5),
        "worst_frame_ms": percentile(&mut times, 1.0),
        "median_cpu_ms": percentile(&mut cpu_times, 0.5),
    });
    if let Some(gpu_ms) = median_gpu_ms(&mut preview, frames.saturating_sub(1) as f64 / args.fps) {
        report["median_gpu_ms"] = gpu_ms.into();
    }
    if !scene_times.is_empty() {
        report["median_scene_ms"] = percentile(&mut scene_times, 0.5).into();
    }
    print(report)?;
    script.finish()
}

/// Draws the last frame again, since timestamps would slow the frames that the wall clock times.
fn median_gpu_ms(preview: &mut PreviewHost, time: f64) -> Option<f64> {
    let stamps = Timestamps::new(&preview.gpu)?;
    preview.timestamps = Some(stamps.set.clone());
    let frame_ms = |_| {
        preview.process(time, true).ok()?;
        let steps = stamps.read(&preview.gpu, preview.renderer.explanation()?.plan.steps.len())?;
        Some(steps.into_iter().map(f64::from).sum())
    };
    Some(percentile(&mut (0..STAMPED_FRAMES).map(frame_ms).collect::<Option<Vec<_>>>()?, 0.5))
}

fn percentile(times: &mut [f64], share: f64) -> f64 {
    times.sort_by(f64::total_cmp);
    (times[((times.len() - 1) as f64 * share).round() as usize] * 1e3).round() / 1e3
}
