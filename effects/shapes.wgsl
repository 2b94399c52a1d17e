/* { "about": "Raymarches a cube in a ring of polished metal, with a drop that runs round it, among the scene's own things.",
     "params": {
       "amount": { "default": 1, "range": [0, 1], "about": "How opaque they are." },
       "position": { "default": [0, 0, -5], "range": [-64, 64], "world": true, "about": "Of their middle: right of the camera, above it and behind it." },
       "anchored": { "default": false, "about": "The position is in the world instead." },
       "size": { "default": 2, "range": [0.1, 32], "about": "The radius that they keep within." },
       "speed": { "default": 0.1, "range": [0, 1], "phase": true, "about": "Turns a second." },
       "color": { "default": [1, 0.62, 0.2], "range": [0, 1], "about": "Of the ring. The cube has its red and blue swapped." } },
     "inputs": ["depth"],
     "off_when": { "amount": 0 } } */
#include <alpha>
#include <clock>
#include <raymarch>
#include <sdf>
#include "parts/placed.wgsl"

// `turn` is a cosine and a sine.
fn turned(p: vec2f, turn: vec2f) -> vec2f {
    return vec2f(dot(p, turn), p.y * turn.x - p.x * turn.y);
}
// The distances to the ring with its drop, and to the cube.
fn parts(p: vec3f, turn: vec2f) -> vec2f {
    // The ring always shows its opening.
    let level = turned(p.xy, turn);
    let tilted = vec3f(level.x, turned(vec2f(level.y, p.z), vec2f(0.45, 0.893)));
    let ring = sd_torus(tilted, 0.78, 0.07);
    let drop = sd_sphere(tilted - 0.78 * vec3f(turn.y, 0.0, turn.x), 0.16);
    let spun = turned(tilted.xz, turn);
    let cube = sd_rounded_box(vec3f(turned(vec2f(spun.x, tilted.y), turn), spun.y), vec3f(0.29), 0.04);
    return vec2f(sd_smooth_union(ring, drop, 0.1), cube);
}

fn scene(p: vec3f, turn: vec2f) -> f32 {
    let both = parts(p, turn);
    return min(both.x, both.y);
}

// Metal is told by what it mirrors: here a sky with a sun, over a sharp horizon.
fn surroundings(direction: vec3f) -> vec3f {
    let sky = mix(vec3f(1.35, 1.3, 1.25), vec3f(0.7, 0.85, 1.2), saturate(1.3 * direction.y));
    let ground = mix(vec3f(0.3, 0.24, 0.22), vec3f(0.95, 0.85, 0.7), saturate(-direction.y));
    let sun = smoothstep(0.88, 0.97, dot(direction, vec3f(-0.48, 0.64, 0.6)));
    return mix(ground, sky, smoothstep(-0.2, 0.0, direction.y)) + 2.5 * sun;
}

fn shaded(normal: vec3f, sight: vec3f, tint: vec3f) -> vec3f {
    let grazing = saturate(1.0 + dot(sight, normal));
    return saturate(surroundings(reflect(sight, normal)) * mix(tint, vec3f(1.0), grazing * grazing * grazing * grazing));
}

fn color(c: vec4f, uv: vec2f) -> vec4f {
    let extent = view_extent();
    let eye = own_eye();
    let angle = clock_angle(params.speed_phase, 1.0) + 0.6;
    let turn = vec2f(cos(angle), sin(angle));
    let sight = own_sight(uv, extent);
    let span = ray_sphere(eye, sight.direction, 1.0);
    var ray = march_begin(eye + span.x * sight.direction, sight.direction, min(span.y, sight.limit) - span.x, 64);
    while ray.going {
        ray = march_step(ray, scene(ray.position, turn));
    }
    if !ray.hit {
        return c;
    }
    var slope = vec3f(0.0);
    for (var corner = 0; corner < 4; corner++) {
        slope += march_probe(corner) * scene(ray.position + march_probe(corner), turn);
    }
    let normal = slope / max(length(slope), 1e-12);
    let both = parts(ray.position, turn);
    let tint = select(params.color, 0.15 + 0.85 * params.color.bgr, both.y < both.x);
    return paint_over(c, shaded(normal, sight.direction, tint), params.amount);
}
