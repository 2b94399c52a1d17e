/* { "about": "Darkens towards the corners.",
     "params": {
       "amount": { "default": 0.6, "range": [0, 1], "about": "1 turns the corners fully to the colour." },
       "radius": { "default": 0.4, "range": [0, 1], "about": "Where it begins: 0 is the centre and 1 a corner." },
       "softness": { "default": 0.6, "range": [0, 1], "about": "How far beyond the radius it is at full strength." },
       "color": { "default": [0, 0, 0], "range": [0, 1], "about": "What the corners fade to." } },
     "off_when": { "amount": 0 },
     "blends_when": { "amount": [0, 1], "color": [0, 1] } } */
#include <alpha>

fn color(c: vec4f, uv: vec2f) -> vec4f {
    let steepness = 1.0 / max(params.softness, 1e-4);
    let way_out = saturate((length(uv - 0.5) * sqrt(2.0) - params.radius) * steepness);
    let shade = way_out * way_out * (3.0 - 2.0 * way_out);
    return with_color(c, mix(color_of(c), params.color, shade * params.amount));
}
