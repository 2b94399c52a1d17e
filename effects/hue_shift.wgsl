/* { "about": "Turns every colour round the colour wheel.",
     "continuous": true,
     "params": {
       "amount": { "default": 0.15, "range": [0, 1], "about": "In turns: a third makes red green." } },
     "off_when": { "amount": 0 } } */
#include <color>

fn color(c: vec4f, uv: vec2f) -> vec4f {
    return vec4f(hsv_to_rgb(rgb_to_hsv(c.rgb) + vec3f(params.amount, 0.0, 0.0)), c.a);
}
