/* { "about": "Lays an image over the picture: a frame, a logo, a crack in the visor.",
     "params": {
       "amount": { "default": 1, "range": [0, 1], "about": "Multiplies the image's alpha." },
       "center": { "default": [0.5, 0.5], "range": [0, 1], "about": "Where its middle is." },
       "scale": { "default": 1, "range": [0, 2], "about": "Multiplies its size." },
       "fit": { "default": 0, "type": "int", "range": [0, 2], "about": "0 stretches it over the screen; 1 fits it inside and 2 covers the screen, in its own shape." },
       "mode": { "default": 0, "type": "int", "range": [0, 3], "about": "0 paints, 1 adds, 2 multiplies and 3 screens." },
       "color": { "default": [1, 1, 1], "range": [0, 1], "about": "Multiplies the image." } },
     "inputs": {
       "image": { "default": { "image": "images/viewfinder.png" }, "about": "With straight alpha, as a PNG has it." } },
     "off_when": [{ "amount": 0 }, { "scale": 0 }],
     "area": { "bounds": "bounds" } } */
#include <alpha>
#include <blend>
#include "parts/area.wgsl"

fn weighed_texel(place: vec2f) -> vec4f {
    let texel = image((place + 0.5) / image_size());
    return vec4f(texel.rgb * texel.a, texel.a);
}

// The mean of the image's pixels under one of the output's, each by its coverage.
fn mean(uv: vec2f, footprint: vec2f) -> vec4f {
    // One linear sample serves, unless it misses pixels or lets in the colour of clear ones, which is mostly black.
    let filtered = image(uv);
    let is_even = filtered.a <= 0.0 || filtered.a >= 1.0 || filtered.a == weighed_texel(floor(uv * image_size())).a;
    if is_even && max(footprint.x, footprint.y) < 1.001 {
        return filtered;
    }
    let area = area_around(uv * image_size(), footprint, 1.0);
    var sum = vec4f(0.0);
    var index = vec2f(0.0);
    loop {
        let tap = area_tap(area, index);
        sum += weighed_texel(floor(tap.xy)) * tap.z;
        if !area_advance(area, &index) { break; }
    }
    return vec4f(sum.rgb / max(sum.a, 1e-6), sum.a);
}

fn blended(base: vec3f, top: vec3f) -> vec3f {
    switch params.mode {
        case 1: { return base + top; }
        case 2: { return blend_multiply(base, top); }
        case 3: { return blend_screen(base, top); }
        default: { return top; }
    }
}

// The screen's size over the image's.
fn shrinking() -> vec2f {
    let stretch = frame.resolution / image_size();
    let even = select(max(stretch.x, stretch.y), min(stretch.x, stretch.y), params.fit == 1);
    return select(stretch / even, vec2f(1.0), params.fit == 0) / params.scale;
}

fn bounds() -> vec4f {
    let reach = 0.5 / abs(shrinking());
    return vec4f(params.center - reach, params.center + reach);
}

fn color(c: vec4f, uv: vec2f) -> vec4f {
    let shrink = shrinking();
    let footprint = abs(shrink) * image_size() / output_size();
    let from_middle = (uv - params.center) * shrink;
    if any(abs(from_middle) > vec2f(0.5)) {
        return c;
    }
    let top = mean(0.5 + from_middle, footprint);
    return paint_over(c, blended(color_of(c), top.rgb * params.color), top.a * params.amount);
}
