/* { "about": "Raymarches a fire, among the scene's own things.",
     "params": {
       "amount": { "default": 1, "range": [0, 1], "about": "How opaque it is." },
       "position": { "default": [0, 0, -5], "range": [-64, 64], "world": true, "about": "Of its middle: right of the camera, above it and behind it." },
       "anchored": { "default": false, "about": "The position is in the world instead." },
       "size": { "default": 2, "range": [0.1, 32], "about": "The radius that it keeps within." },
       "speed": { "default": 1, "range": [0, 4], "phase": true, "about": "How fast the flames rise, in radii a second." },
       "color": { "default": [1, 0.22, 0.04], "range": [0, 1], "about": "Of the flames. Where they are hottest, it burns out towards white." } },
     "inputs": ["depth"],
     "off_when": { "amount": 0 } } */
#include <alpha>
#include <clock>
#include <perlin3D>
#include <raymarch>
#include "parts/placed.wgsl"

// A few sheets keep each tongue's outline, which many slices would blur into one body.
const SHEETS = 5;
// The noise repeats after this many cells, so that it can rise for ever.
const TILE = 32.0;

fn billows(p: vec3f) -> f32 {
    return perlin3D_tiled(p, vec3f(TILE));
}

// About 1 in the bed of the fire, and under 0 outside the flames.
fn heat_at(p: vec3f, rise: vec3f) -> f32 {
    // From 0 at the foot to 1 at the tips.
    let height = (p.y + 0.62) / 1.45;
    // Slow noise sways the flames, and noise that is drawn out upwards tears them into tongues.
    let sway = billows(p * 2.0 + rise);
    let bent = p + vec3f(0.3, 0.0, 0.2) * sway * saturate(height + 0.15);
    let tongues = billows(bent * vec3f(6.0, 1.5, 6.0) + 2.0 * rise) + 0.28 * billows(bent * vec3f(14.0, 4.0, 14.0) + 4.0 * rise);
    let fuel = 0.72 - 2.7 * dot(bent.xz, bent.xz) - 1.1 * max(height, 0.0) - 40.0 * min(height, 0.0) * min(height, 0.0);
    return min(fuel + tongues * (0.45 + 1.1 * saturate(1.5 * height)), 3.0 * (1.0 - length(p)));
}

fn color(c: vec4f, uv: vec2f) -> vec4f {
    let extent = view_extent();
    let eye = own_eye();
    let rise = vec3f(0.0, -TILE * clock_phase(params.speed_phase, 2.0 / TILE), 0.0);
    let sight = own_sight(uv, extent);
    let span = ray_sphere(eye, sight.direction, 1.0);
    // The sheets lie in the middle of the sphere, where the flames are.
    let gap = 0.44 * (span.y - span.x) / f32(SHEETS);
    let first = mix(span.x, span.y, 0.28);
    var sum = vec4f(0.0);
    var hottest = 0.0;
    for (var index = 0; index < SHEETS; index++) {
        let start = first + f32(index) * gap;
        if start >= min(span.y, sight.limit) {
            break;
        }
        // A sheet fades as the scene comes up to it, and so leaves no line on a wall.
        let heat = max(heat_at(eye + (start + 0.5 * gap) * sight.direction, rise), 0.0) * saturate((sight.limit - start) / max(gap, 1e-4));
        sum += vec4f(heat, 0.0, 0.0, 1.0) * smoothstep(0.0, 0.1, heat) * (0.45 + 0.35 * saturate(heat)) * (1.0 - sum.a);
        hottest = max(hottest, heat);
    }
    let heat = mix(sum.r / max(sum.a, 1e-6), hottest, 0.6);
    let glow = 1.0 - exp(-params.color * (1.8 + 3.0 * heat + 55.0 * heat * heat * heat));
    return paint_over(c, glow, min(sum.a, 0.9) * params.amount);
}
