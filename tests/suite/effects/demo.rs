//! `rotate` and `blur`, and the demo that is made of them.

use super::through;
use crate::support::{
    assert_near,
    host::{Host, on_each_backend},
    load,
    picture::{self, assert_alike},
};
use image::{Rgba, RgbaImage, imageops};
use postfx::Pipeline;
use serde_json::json;

#[test]
fn rotate_turns_clockwise_without_stretching() {
    let (square, wide) = (picture::noise([24, 24], 2), picture::noise([48, 24], 2));
    let middle = |picture: &RgbaImage| imageops::crop_imm(picture, 12, 0, 24, 24).to_image();
    on_each_backend(|gpu| {
        let turned = |input, turns: f64| through(gpu, "rotate", json!({ "turns": turns }), input);
        assert_alike(&turned(&square, 0.25), &imageops::rotate90(&square), 1);
        assert_alike(&turned(&square, -0.25), &imageops::rotate270(&square), 1);
        assert_alike(&turned(&wide, 0.5), &imageops::rotate180(&wide), 1);
        assert_alike(&middle(&turned(&wide, 0.25)), &imageops::rotate90(&middle(&wide)), 1);
    });
}

#[test]
fn rotate_fills_the_corners_with_a_mirror_image() {
    let (input, (sine, cosine)) = (picture::smooth([96, 40]), (0.2 * std::f64::consts::TAU).sin_cos());
    let expected = RgbaImage::from_fn(96, 40, |x, y| {
        let (right, down) = (f64::from(x) - 47.5, f64::from(y) - 19.5);
        let mirrored = |from_middle: f64, side: f64| {
            let place = (from_middle + side / 2.0).abs();
            (place.min(2.0 * side - place) - 0.5).clamp(0.0, side - 1.0) as f32
        };
        let (x, y) = (mirrored(right * cosine + down * sine, 96.0), mirrored(down * cosine - right * sine, 40.0));
        imageops::interpolate_bilinear(&input, x, y).unwrap()
    });
    on_each_backend(|gpu| assert_alike(&through(gpu, "rotate", json!({ "turns": 0.2 }), &input), &expected, 2));
}

/// Convolves both directions with `kernel`, whose middle weight is the pixel's own.
fn convolved(picture: &RgbaImage, kernel: &[f64]) -> RgbaImage {
    let (total, reach): (f64, _) = (kernel.iter().sum(), kernel.len() as u32 / 2);
    let across = |picture: &RgbaImage| {
        RgbaImage::from_fn(picture.height(), picture.width(), |y, x| {
            let pixel = |tap: u32| picture[((x + tap).saturating_sub(reach).min(picture.width() - 1), y)];
            let sum =
                |part: usize| (0..).zip(kernel).map(|(tap, weight)| f64::from(pixel(tap)[part]) * weight).sum::<f64>();
            Rgba([0, 1, 2, 3].map(|part| (sum(part) / total).round() as u8))
        })
    };
    across(&across(picture))
}

fn gaussian(deviation: f64) -> Vec<f64> {
    let reach = (4.0 * deviation) as i32;
    (-reach..=reach).map(|tap| (-0.5 * (f64::from(tap) / deviation).powi(2)).exp()).collect()
}

#[test]
fn blur_is_a_gaussian_of_half_its_radius() {
    let disc = |x: u32, y: u32| (f64::from(x) - 170.0).hypot(f64::from(y) - 130.0) < 50.0;
    let input =
        RgbaImage::from_fn(333, 270, |x, y| Rgba(if disc(x, y) { [250, 20, 128, 255] } else { [10, 220, 128, 255] }));
    let expected =
        [1.5, 4.0, 6.0, 11.0, 19.5, 20.5, 45.0].map(|radius| (radius, convolved(&input, &gaussian(radius / 2.0))));
    let pipeline = json!({
        "channels": [{ "name": "radius" }],
        "passes": [{ "effect": "blur", "params": { "radius": { "channel": "radius" } } }],
    });
    on_each_backend(|gpu| {
        let mut host = Host::new(gpu, load(&pipeline, &[]), &input);
        for (radius, expected) in &expected {
            println!("radius {radius}");
            host.tell(&format!("send radius {radius}"));
            let found = host.show(0.0);
            assert_alike(&found, expected, 8);
            assert!(picture::share_beyond(&found, expected, 3) < 0.03);
        }
    });
}

#[test]
fn a_blurred_disc_on_a_clear_ground_has_no_dark_rim() {
    on_each_backend(|gpu| {
        for (alpha, white, radius) in [("straight", 255, 4), ("straight", 255, 12), ("premultiplied", 128, 12)] {
            let inside = |x: u32, y: u32| (f64::from(x) - 32.0).hypot(f64::from(y) - 32.0) < 14.0;
            let input =
                RgbaImage::from_fn(64, 64, |x, y| Rgba(if inside(x, y) { [white, white, white, 128] } else { [0; 4] }));
            let pipeline = json!({ "alpha": alpha, "passes": [{ "effect": "blur", "params": { "radius": radius } }] });
            let output = Host::new(gpu, load(pipeline, &[]), &input).show(0.0);
            assert!((20..100).contains(&output[(46, 32)][3]), "the edge is blurred");
            for &Rgba([red, _, _, coverage]) in output.pixels().filter(|pixel| pixel[3] > 2) {
                assert_near(red.into(), if alpha == "straight" { 255.0 } else { coverage.into() }, 1.0);
            }
        }
    });
}

#[test]
fn the_demo_fills_its_corners_from_a_blurred_copy() {
    let input = picture::smooth([256, 144]);
    let blurred = (0..3).fold(input.clone(), |picture, _| convolved(&picture, &[1.0; 11]));
    let (sine, cosine) = (std::f64::consts::TAU / 12.0).sin_cos();
    let expected = RgbaImage::from_fn(256, 144, |x, y| {
        let (right, down) = (f64::from(x) - 127.5, f64::from(y) - 71.5);
        let turned = [right * cosine + down * sine, down * cosine - right * sine];
        let is_inside = turned[0].abs() <= 128.0 && turned[1].abs() <= 72.0;
        let (source, pull) = if is_inside { (&input, 1.0) } else { (&blurred, 0.5_f64.sqrt()) };
        let (x, y) = ((turned[0] * pull + 127.5).clamp(0.0, 255.0), (turned[1] * pull + 71.5).clamp(0.0, 143.0));
        imageops::interpolate_bilinear(source, x as f32, y as f32).unwrap()
    });
    on_each_backend(|gpu| {
        let mut host = Host::new(gpu, Pipeline::load("demo").unwrap(), &input);
        host.tell(&format!("send rotation {} set", 1.0 / 12.0));
        host.tell("send greyscale 0.5 set");
        let share = picture::share_beyond(&host.show(0.0), &picture::greyed(&expected, 0.5), 4);
        assert!(share < 0.005, "{share}");
    });
}
