//! The effects that read depth, on a scene whose geometry is known.

use super::{
    alone, grey, twin,
    yard::{self, BLOCK, FLOOR, Hit, Yard},
};
use crate::support::{
    host::{Gpu, on_each_backend},
    picture::{self, assert_alike, share_beyond},
};
use glam::{DVec2, DVec3, Mat4, dvec2, dvec3, vec3};
use image::RgbaImage;
use serde_json::{Value, json};

const SIZE: [u32; 2] = [192, 108];

fn through(gpu: &Gpu, yard: &Yard, effect: &str, params: Value, input: &RgbaImage) -> RgbaImage {
    yard.show(&mut alone(gpu, effect, params, input), 0.0)
}

/// The default camera, and one that differs from it in every way but its place.
fn yards() -> [Yard; 2] {
    let mut other = Yard::new(SIZE);
    (other.camera.near, other.camera.far, other.camera.fov, other.camera.reversed) = (0.3, 100.0, 90.0, true);
    [Yard::new(SIZE), other]
}

/// The share of the chosen pixels that pass.
fn share(yard: &Yard, chosen: impl Fn(DVec2) -> bool, passes: impl Fn((u32, u32), DVec2) -> bool) -> f64 {
    let results: Vec<bool> = yard.places().filter(|&(_, uv)| chosen(uv)).map(|(at, uv)| passes(at, uv)).collect();
    assert!(results.len() > 20, "only {} pixels were chosen", results.len());
    results.iter().filter(|&&passed| passed).count() as f64 / results.len() as f64
}

/// Whether all within `pixels` shows the same face.
fn is_inside(yard: &Yard, uv: DVec2, pixels: f64) -> bool {
    let face = |uv| yard.hit(uv).map(|hit| hit.normal);
    let reach = pixels / dvec2(SIZE[0].into(), SIZE[1].into());
    (0..9).all(|index| face(uv + reach * (dvec2((index % 3).into(), (index / 3).into()) - 1.0)) == face(uv))
}

fn is_block(hit: Option<Hit>) -> bool {
    hit.is_some_and(|hit| hit.normal != DVec3::Y)
}

#[test]
fn fog_follows_the_true_distance_under_any_camera() {
    on_each_backend(|gpu| {
        for yard in yards() {
            let input = yard.picture();
            let expected = twin(&input, |rgb, uv| {
                let thickness = yard.hit(uv).map(|hit| (hit.position.length() - 3.0).max(0.0) / 10.0);
                rgb.lerp(DVec3::X, thickness.map_or(0.5, |thickness| 1.0 - (-thickness * thickness).exp()))
            });
            let params = json!({ "start": 3, "end": 23, "color": [1, 0, 0], "sky": 0.5 });
            assert_alike(&through(gpu, &yard, "fog", params, &input), &expected, 1);
        }
    });
}

#[test]
fn facets_finds_the_true_normals_and_keeps_its_light_in_the_world() {
    on_each_backend(|gpu| {
        for mut yard in yards() {
            let view = Mat4::from_rotation_y(1.0) * Mat4::from_translation(vec3(5.0, 6.0, 7.0));
            yard.camera.view = view.to_cols_array();
            let to_light = view.transform_vector3(vec3(2.0, 1.0, 2.0) / 3.0).as_dvec3();
            let input = yard.picture();
            let lit = |hit: Hit| DVec3::splat((0.5 + 0.5 * hit.normal.dot(to_light)).powi(2));
            let expected = twin(&input, |rgb, uv| yard.hit(uv).map_or(rgb, lit));
            let params = json!({ "clay": 1, "direction": [2, 1, 2], "light": 1, "shade": 0 });
            assert!(share_beyond(&through(gpu, &yard, "facets", params, &input), &expected, 2) < 0.003);
        }
    });
}

#[test]
fn an_outline_inks_silhouettes_and_creases_and_no_flat_face() {
    for yard in yards() {
        let shown = through(&Gpu::first(), &yard, "outline", json!({ "color": 0, "creases": 1 }), &grey(SIZE, 255));
        assert_eq!(share(&yard, |uv| is_inside(&yard, uv, 1.0), |at, _| shown[at][0] == 255), 1.0);
        let above = |uv: DVec2| uv + dvec2(0.0, 1.0 / f64::from(SIZE[1]));
        let is_top = |uv| is_block(yard.hit(uv)) && yard.hit(above(uv)).is_none();
        assert_eq!(share(&yard, is_top, |at, _| shown[at][0] == 0), 1.0);
        let is_foot = |uv| !is_block(yard.hit(uv)) && yard.hit(above(uv)).is_some_and(|hit| hit.normal == DVec3::Z);
        assert_eq!(share(&yard, is_foot, |(x, y), _| shown[(x, y)][0].min(shown[(x, y - 1)][0]) < 128), 1.0);
    }
}

#[test]
fn occlusion_darkens_the_floor_beside_the_block_and_nothing_in_the_open() {
    let yard = Yard::new(SIZE);
    let from_block = |uv| {
        let floor = yard.hit(uv).filter(|hit| hit.normal == DVec3::Y);
        floor.map(|hit| hit.position.distance(hit.position.clamp(BLOCK[0], BLOCK[1])))
    };
    on_each_backend(|gpu| {
        let shown = through(gpu, &yard, "ambient_occlusion", json!({ "radius": 1 }), &grey(SIZE, 255));
        assert!(share(&yard, |uv| from_block(uv).is_some_and(|away| away < 0.2), |at, _| shown[at][0] < 230) > 0.8);
        let is_open =
            |uv| is_inside(&yard, uv, 2.0) && !is_block(yard.hit(uv)) && from_block(uv).is_none_or(|away| away > 2.0);
        assert_eq!(share(&yard, is_open, |at, _| shown[at][0] >= 253), 1.0);
    });
}

#[test]
fn depth_of_field_leaves_its_distance_sharp_and_blurs_the_rest() {
    let (yard, input) = (Yard::new(SIZE), picture::noise(SIZE, 8));
    let is_front = |uv| yard.hit(uv).is_some_and(|hit| hit.normal == DVec3::Z) && is_inside(&yard, uv, 3.0);
    let is_sky = |uv| yard.hit(uv).is_none() && is_inside(&yard, uv, 10.0);
    on_each_backend(|gpu| {
        // The screen's centre shows the sky.
        for (focus, front_is_sharp) in [(-BLOCK[1].z, true), (512.0, false), (0.0, false)] {
            let shown = through(gpu, &yard, "depth_of_field", json!({ "focus": focus, "radius": 0.05 }), &input);
            let (sharp, soft): (&dyn Fn(DVec2) -> bool, &dyn Fn(DVec2) -> bool) =
                if front_is_sharp { (&is_front, &is_sky) } else { (&is_sky, &is_front) };
            let is_off_floor = |uv: DVec2| uv.y > 0.36;
            assert_eq!(share(&yard, |uv| sharp(uv) && is_off_floor(uv), |at, _| shown[at] == input[at]), 1.0);
            assert!(share(&yard, soft, |at, _| shown[at][0].abs_diff(134) < 30) > 0.95);
        }
    });
}

#[test]
fn the_floor_mirrors_what_a_reflected_ray_meets() {
    on_each_backend(|gpu| {
        for yard in yards() {
            let input = yard.picture();
            let shown = through(gpu, &yard, "reflections", json!({ "gloss": 1 }), &input);
            let mirrored = |uv| {
                let floor = yard.hit(uv).filter(|hit| hit.normal == DVec3::Y)?;
                yard::cast(floor.position, yard.ray(uv).reflect(DVec3::Y))
            };
            let shows_front = |uv| {
                mirrored(uv).is_some_and(|Hit { position, .. }| {
                    (0.8..2.2).contains(&position.x) && (FLOOR + 0.3..0.0).contains(&position.y)
                })
            };
            assert!(share(&yard, shows_front, |at, _| shown[at].0 == [204, 51, 51, 255]) > 0.95);
            let is_no_floor = |uv| is_inside(&yard, uv, 2.0) && yard.hit(uv).is_none_or(|hit| hit.normal != DVec3::Y);
            assert_eq!(share(&yard, is_no_floor, |at, _| shown[at] == input[at]), 1.0);
        }
    });
}

#[test]
fn a_flashlight_lights_its_cone_and_falls_off_with_distance() {
    let (gpu, yard, aim) = (Gpu::first(), Yard::new(SIZE), dvec2(0.65, 0.5));
    let lit = |reach: f64| {
        let params = json!({ "aim": aim.to_array(), "angle": 30, "reach": reach, "color": 1, "ambient": 0.2 });
        through(&gpu, &yard, "flashlight", params, &grey(SIZE, 200))
    };
    let (endless, short) = (lit(1e4), lit(4.0));
    let beam = |uv| yard.hit(uv).map(|hit| hit.position - dvec3(0.25, -0.2, 0.0));
    let off_axis = |uv| beam(uv).map_or(180.0, |beam| beam.angle_between(yard.ray(aim)).to_degrees());
    assert_eq!(share(&yard, |uv| off_axis(uv) > 16.0, |at, _| endless[at][0] == 40), 1.0);
    let falls_off = |at: (u32, u32), uv| {
        let expected = f64::from(endless[at][0] - 40) / (1.0 + beam(uv).unwrap().length_squared() / 16.0);
        endless[at][0] > 190 && (f64::from(short[at][0] - 40) - expected).abs() <= 1.0
    };
    assert_eq!(share(&yard, |uv| off_axis(uv) < 4.0, falls_off), 1.0);
}

#[test]
fn caustics_only_add_light_to_what_is_in_reach_and_move() {
    let (yard, input) = (Yard::new(SIZE), grey(SIZE, 100));
    let mut host = alone(&Gpu::first(), "caustics", json!({ "reach": 20 }), &input);
    let [shown, later] = [0.0, 1.0].map(|time| yard.show(&mut host, time));
    let away = |uv| yard.hit(uv).map_or(f64::INFINITY, |hit| hit.position.length());
    assert!(shown.iter().all(|&byte| byte >= 100));
    assert_eq!(share(&yard, |uv| away(uv) > 20.0, |at, _| shown[at] == input[at]), 1.0);
    assert!(share(&yard, |uv| away(uv) < 8.0, |at, _| shown[at][1].abs_diff(later[at][1]) > 4) > 0.3);
}

#[test]
fn raymarched_things_hide_behind_the_scene_and_cover_what_is_behind_them() {
    let (gpu, mut yard) = (Gpu::first(), Yard::new(SIZE));
    let input = yard.picture();
    for effect in ["shapes", "fire", "cloud"] {
        // The same picture of the thing, but for what hides it: behind the block, and before it.
        let placed = |yard: &Yard, scale: f64| {
            let params = json!({ "position": (dvec3(1.0, 1.0, -10.0) * scale).to_array(), "size": 2.4 * scale });
            through(&gpu, yard, effect, params, &input)
        };
        let (behind, before) = (placed(&yard, 1.0), placed(&yard, 0.25));
        let is_like = |at: (u32, u32)| (0..3).all(|part| behind[at][part].abs_diff(before[at][part]) <= 2);
        assert_eq!(share(&yard, |uv| is_block(yard.hit(uv)), |at, _| behind[at] == input[at]), 1.0);
        assert!(share(&yard, |uv| is_block(yard.hit(uv)), |at, _| before[at] != input[at]) > 0.05);
        assert!(share(&yard, |uv| !is_block(yard.hit(uv)), |at, _| is_like(at)) > 0.999);
        assert!(share_beyond(&behind, &input, 4) > 0.004);

        yard.camera.view = Mat4::from_translation(vec3(-100.0, 0.0, 20.0)).to_cols_array();
        let params = json!({ "position": [101, 1, -30], "size": 2.4, "anchored": true });
        assert!(share_beyond(&through(&gpu, &yard, effect, params, &input), &behind, 2) < 0.001);
        assert_eq!(placed(&yard, 1.0), behind, "unless anchored, it follows the camera");
    }
}

#[test]
fn the_scene_shows_through_a_fire_whose_bed_is_hotter_than_its_tips() {
    let (gpu, yard) = (Gpu::first(), Yard::new(SIZE));
    let params = json!({ "position": [0, 0, -1], "size": 0.5 });
    let [dark, light] = [0, 255].map(|level| through(&gpu, &yard, "fire", params.clone(), &grey(SIZE, level)));
    assert!(dark.pixels().zip(light.pixels()).all(|(dark, light)| light[2] > dark[2] + 20));
    let flames = |top: u32| dark.rows().skip(top as usize).take(54).flatten().filter(|pixel| pixel[0] > 100);
    let [tips, bed] =
        [0, 54].map(|top| flames(top).map(|pixel| f64::from(pixel[1])).sum::<f64>() / flames(top).count() as f64);
    assert!(bed > tips + 20.0, "{bed} {tips}");
}
