/* { "about": "Adds the restless grain of film, most in the middle tones.",
     "continuous": true,
     "mutable": true,
     "params": {
       "amount": { "default": 0.25, "range": [0, 1], "about": "How strong the grain is." },
       "size": { "default": 1, "range": [1, 8], "about": "Of a grain, in pixels." },
       "colored": { "default": 0.25, "range": [0, 1], "about": "0 is grey grain; at 1 each colour has its own." },
       "rate": { "default": 24, "range": [0, 60], "phase": true, "about": "New grains a second." } },
     "off_when": { "amount": 0 } } */
#include <alpha>
#include <clock>
#include <color>
#include <noisebase>
#include "parts/screen.wgsl"

fn color(c: vec4f, uv: vec2f) -> vec4f {
    let tick = clock_tick(params.rate_phase, 1.0);
    let speck = cell_random3(vec3i(square_at(uv, params.size), i32(tick))) - 0.5;
    let grain = mix(vec3f(dot(speck, vec3f(inverseSqrt(3.0)))), speck, params.colored);
    let rgb = color_of(c);
    let grey = saturate(luma(rgb));
    return with_color(c, max(rgb + grain * params.amount * (0.1 + 1.6 * grey * (1.0 - grey)), vec3f(0.0)));
}
