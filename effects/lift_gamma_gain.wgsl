/* { "about": "Grades shadows, middle tones and highlights, each with a colour of its own.",
     "continuous": true,
     "params": {
       "amount": { "default": 1, "range": [0, 1], "about": "1 gives the full grade." },
       "lift": { "default": [0, 0.03, 0.09], "range": [-0.5, 0.5], "about": "What black becomes; 0 is neutral." },
       "gamma": { "default": [0.95, 0.9, 0.85], "range": [0.2, 4], "about": "More lightens the middle tones; 1 is neutral." },
       "gain": { "default": [1.15, 1.02, 0.88], "range": [0, 2], "about": "What white becomes; 1 is neutral." } },
     "off_when": [{ "amount": 0 }, { "lift": 0, "gamma": 1, "gain": 1 }] } */
#include <alpha>

fn color(c: vec4f, uv: vec2f) -> vec4f {
    let power = 1.0 / max(params.gamma, vec3f(1e-3));
    let rgb = color_of(c);
    let graded = mix(params.lift, params.gain, pow(max(rgb, vec3f(0.0)), power));
    return with_color(c, mix(rgb, graded, params.amount));
}
