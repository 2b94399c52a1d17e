/* { "about": "Lets in more or less light, as a camera does.",
     "continuous": true,
     "params": {
       "amount": { "default": 0.5, "range": [-4, 4], "about": "In stops: each doubles the light." } },
     "off_when": { "amount": 0 } } */
#include <alpha>
#include <color>

fn color(c: vec4f, uv: vec2f) -> vec4f {
    let gain = exp2(params.amount);
    return with_color(c, linear_to_srgb(srgb_to_linear(color_of(c)) * gain));
}
