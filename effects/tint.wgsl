/* { "about": "Washes the picture in one colour, and keeps its light and shade.",
     "continuous": true,
     "params": {
       "amount": { "default": 0.6, "range": [0, 1], "about": "1 leaves no other colour." },
       "color": { "default": [0.15, 0.55, 0.8], "range": [0, 1], "about": "What a grey of the same brightness becomes." } },
     "off_when": { "amount": 0 } } */
#include <alpha>
#include <color>

fn color(c: vec4f, uv: vec2f) -> vec4f {
    let middle = clamp(luma(params.color), 1e-3, 0.999);
    let rgb = color_of(c);
    let grey = luma(rgb);
    // The colour is at its fullest at its own brightness, and fades towards black and towards white.
    let fullness = saturate(min(grey / middle, (1.0 - grey) / (1.0 - middle)));
    return with_color(c, mix(rgb, grey + (params.color - middle) * fullness, params.amount));
}
