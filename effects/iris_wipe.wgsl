/* { "about": "Closes a circle on a point.",
     "params": {
       "amount": { "default": 0.58, "range": [0, 1], "about": "1 is shut." },
       "center": { "default": [0.5, 0.5], "range": [0, 1], "about": "What is seen last." },
       "softness": { "default": 0.01, "range": [0, 1], "about": "The rim's width, in heights of the screen." },
       "color": { "default": [0, 0, 0], "range": [0, 1], "about": "What is outside it." } },
     "off_when": { "amount": 0 },
     "blends_when": { "color": [0, 1] } } */
#include <alpha>
#include <easing>
#include "parts/screen.wgsl"

fn color(c: vec4f, uv: vec2f) -> vec4f {
    let shape = screen_shape();
    let rim = max(params.softness, 1.0 / frame.resolution.y);
    let radius = mix(farthest_corner(params.center), -rim, params.amount);
    return paint_over(c, params.color, ease_smooth((length((uv - params.center) * shape) - radius) / rim));
}
