/* { "about": "Slides in the bars of a cinema's picture.",
     "params": {
       "amount": { "default": 1, "range": [0, 1], "about": "How far in they are." },
       "ratio": { "default": 2.39, "range": [1, 3], "about": "Width over height of what is left. Under the screen's own, the bars are at the sides." },
       "color": { "default": [0, 0, 0], "range": [0, 1], "about": "Of the bars." } },
     "off_when": { "amount": 0 },
     "blends_when": { "color": [0, 1] },
     "area": { "hole": "opening" } } */
#include <alpha>
#include "parts/screen.wgsl"

fn opening() -> vec4f {
    let wider_by = max(params.ratio, 1e-3) / screen_shape().x;
    let half_open = 0.5 * mix(vec2f(1.0), min(vec2f(wider_by, 1.0 / wider_by), vec2f(1.0)), params.amount);
    return 0.5 + vec4f(-half_open, half_open);
}

fn color(c: vec4f, uv: vec2f) -> vec4f {
    let half_open = opening().zw - 0.5;
    // The share of a pixel that a bar covers, so that it slides and does not step.
    let covered = saturate(0.5 + (abs(uv - 0.5) - half_open) * output_size());
    return paint_over(c, params.color, max(covered.x, covered.y));
}
