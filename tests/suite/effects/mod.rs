//! The built-in effects, includes and pipelines against their maths.

mod catalogue;
mod colour;
mod cube;
mod demo;
mod depth;
#[cfg(target_os = "linux")]
mod hosted;
mod includes;
mod lens;
mod mipmaps;
mod moments;
mod own;
mod properties;
mod sampling;
mod starters;
mod time;
mod yard;

use crate::support::{
    host::{Gpu, Host},
    load, picture,
};
use glam::{DVec2, DVec3, dvec2};
use image::{RgbaImage, imageops};
use serde_json::{Value, json};

fn alone(gpu: &Gpu, effect: &str, params: Value, input: &RgbaImage) -> Host {
    println!("{effect} {params}");
    Host::new(gpu, load(json!({ "passes": [{ "effect": effect, "params": params }] }), &[]), input)
}

fn through(gpu: &Gpu, effect: &str, params: Value, input: &RgbaImage) -> RgbaImage {
    alone(gpu, effect, params, input).show(0.0)
}

/// What `change` makes of each colour and its `uv`.
fn twin(input: &RgbaImage, change: impl Fn(DVec3, DVec2) -> DVec3) -> RgbaImage {
    picture::mapped(input, |rgb, uv| change(rgb.into(), uv.into()).into())
}

/// As a linear sampler that clamps would.
fn sample(picture: &RgbaImage, uv: DVec2) -> DVec3 {
    let size = dvec2(picture.width().into(), picture.height().into());
    let place = (dvec2(uv.x, 1.0 - uv.y) * size - 0.5).clamp(DVec2::ZERO, size - 1.0);
    let found = imageops::interpolate_bilinear(picture, place.x as f32, place.y as f32).unwrap();
    DVec3::from([0, 1, 2].map(|part| f64::from(found[part]) / 255.0))
}

fn mean(picture: &RgbaImage) -> DVec3 {
    let sum: DVec3 = picture.pixels().map(|pixel| DVec3::from([0, 1, 2].map(|part| f64::from(pixel[part])))).sum();
    sum / (255.0 * picture.pixels().len() as f64)
}

fn grey(size: [u32; 2], level: u8) -> RgbaImage {
    picture::flat(size, [level, level, level, 255])
}

fn luma(rgb: DVec3) -> f64 {
    picture::luma(rgb.into())
}

fn to_linear(rgb: DVec3) -> DVec3 {
    rgb.map(|part| if part <= 0.04045 { part / 12.92 } else { ((part + 0.055) / 1.055).powf(2.4) })
}

fn to_srgb(rgb: DVec3) -> DVec3 {
    rgb.map(|part| if part <= 0.003_130_8 { part * 12.92 } else { 1.055 * part.powf(1.0 / 2.4) - 0.055 })
}
