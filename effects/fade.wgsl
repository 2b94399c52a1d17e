/* { "about": "Fades to black, or to any colour.",
     "params": {
       "amount": { "default": 0.6, "range": [0, 1], "about": "1 leaves only the colour." },
       "color": { "default": [0, 0, 0], "range": [0, 1], "about": "What it fades to." } },
     "off_when": { "amount": 0 },
     "blends_when": { "amount": [0, 1], "color": [0, 1] } } */
#include <alpha>

fn color(c: vec4f, uv: vec2f) -> vec4f {
    return paint_over(c, params.color, params.amount);
}
