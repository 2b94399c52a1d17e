//! The frames in which each effect is first switched on. Set `MESA_SHADER_CACHE_DISABLE=true`, as at a first start.

use crate::{
    effects,
    host::{BACKENDS, Gpu, Host},
    median,
};
use image::RgbaImage;
use postfx::{
    Frame, Pipeline,
    wgpu::{TextureFormat, TextureUsages},
};
use std::{path::Path, time::Instant};

/// More than the planner waits before it specialises.
const FRAMES: usize = 12;

pub fn print_table(folder: &Path, picture: &RgbaImage) {
    let names = effects::names(folder);
    effects::write_steered(folder, "all.json", &names);
    println!("\n| back end | creation, s | worst frame over steady frame: the median effect | the worst three |");
    println!("| --- | --- | --- | --- |");
    for &backends in BACKENDS {
        let (gpu, start) = (Gpu::new(backends), Instant::now());
        let mut host = Host::new(&gpu, Pipeline::load(folder.join("all.json")).unwrap(), picture);
        gpu.wait();
        let creation = start.elapsed().as_secs_f64();
        let depth =
            gpu.texture(picture.dimensions().into(), TextureFormat::Depth32Float, TextureUsages::TEXTURE_BINDING);
        let frame_ms = |host: &mut Host| {
            let start = Instant::now();
            gpu.try_draw(&mut host.renderer, &Frame::new(&host.main, &host.output, 0.0).depth(&depth)).unwrap();
            start.elapsed().as_secs_f64() * 1e3
        };
        (0..FRAMES).for_each(|_| _ = frame_ms(&mut host));
        let measure = |name: &String| {
            host.tell(&format!("send {name} 0.4"));
            let times: Vec<f64> = (0..FRAMES).map(|_| frame_ms(&mut host)).collect();
            host.tell(&format!("send {name} 0"));
            let worst = times.iter().copied().fold(0.0, f64::max);
            (worst / median(times.into_iter()), format!("`{name}`, {worst:.0} ms"))
        };
        let mut ratios: Vec<_> = names.iter().map(measure).collect();
        ratios.sort_by(|a, b| b.0.total_cmp(&a.0));
        let worst = Vec::from_iter(ratios[..3].iter().map(|(ratio, which)| format!("{ratio:.1} ({which})")));
        let backend = gpu.device.adapter_info().backend;
        println!("| {backend:?} | {creation:.1} | {:.1} | {} |", ratios[ratios.len() / 2].0, worst.join("; "));
    }
}
