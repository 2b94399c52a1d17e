/* { "about": "A ring that bends the picture as it spreads. Send `progress` from 0 to 1 to fire it.",
     "params": {
       "amount": { "default": 1, "range": [0, 2], "about": "How much the ring bends." },
       "progress": { "default": 0.35, "range": [0, 1], "about": "From the centre until it has left the screen. It is off at both ends." },
       "center": { "default": [0.5, 0.5], "range": [0, 1], "about": "Where on the screen it starts." },
       "anchored": { "default": false, "about": "It starts at `position`, and not at `center`." },
       "position": { "default": [0, 0, 0], "range": [-64, 64], "world": true, "about": "With `anchored`, where in the world it starts." },
       "width": { "default": 0.25, "range": [0.01, 1], "about": "Of the ring, in heights of the screen." } },
     "off_when": [{ "amount": 0 }, { "progress": 0 }, { "progress": 1 }],
     "area": { "bounds": "bounds", "hole": "hole" } } */
#include <alpha>
#include <depth>
#include "parts/screen.wgsl"

// Where on the screen it starts, and how much of it shows.
fn start() -> vec3f {
    if params.anchored {
        let place = local_place_to_view(params.position_local);
        let ahead = -place.z / max(length(place), 1e-6);
        // It fades as its place goes round behind the camera, where that has no point on the screen.
        return vec3f(view_to_uv(vec3f(place.xy, min(place.z, -0.01 * length(place) - 1e-6))), smoothstep(0.05, 0.35, ahead));
    }
    return vec3f(params.center, 1.0);
}

// The ring's radius, and half its width.
fn ring(origin: vec2f) -> vec2f {
    let half_width = 0.5 * max(params.width, 1e-3);
    return vec2f(params.progress * (farthest_corner(origin) + half_width), half_width);
}

fn square(reach: f32) -> vec4f {
    return vec4f(params.center - reach / screen_shape(), params.center + reach / screen_shape());
}

// An anchored ring can be anywhere.
fn bounds() -> vec4f {
    return select(square(dot(ring(params.center), vec2f(1.0))), vec4f(0.0, 0.0, 1.0, 1.0), params.anchored);
}

fn hole() -> vec4f {
    return select(square(dot(ring(params.center), vec2f(1.0, -1.0)) * sqrt(0.5)), vec4f(0.0), params.anchored);
}

fn pixel(uv: vec2f) -> vec4f {
    let shape = screen_shape();
    let origin = start();
    let half_width = ring(origin.xy).y;
    let radius = ring(origin.xy).x;
    let strength = origin.z * params.amount * saturate(10.0 * params.progress) * saturate(1.0 - params.progress);
    let away = (uv - origin.xy) * shape;
    let within = clamp((length(away) - radius) / half_width, -1.0, 1.0);
    let crest = (1.0 - within * within) * (1.0 - within * within);
    let c = source(uv - (uv - origin.xy) / max(length(away), half_width) * (1.3 * strength * half_width * within * crest));
    // Its front catches the light, so that it shows against a plain sky too.
    return with_scaled_color(c, c.rgb * (1.0 + 0.7 * strength * within * crest));
}
