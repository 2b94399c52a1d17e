/* { "about": "Moves the brightness that the eye is used to towards the picture's mean.",
     "params": { "half_life": 0.5 },
     "inputs": ["adapted"] } */
#include <alpha>
#include <color>

// Past the last level of any picture, which is one pixel.
const COARSEST = 16.0;

fn pixel(uv: vec2f) -> vec4f {
    let mean = luma(color_of(source_level(uv, COARSEST)));
    let past = adapted(uv);
    let keep = exp2(-frame.delta / max(params.half_life, 1e-4)) * step(0.5, past.a);
    return vec4f(vec3f(mix(mean, past.r, keep)), 1.0);
}
