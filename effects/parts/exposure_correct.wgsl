/* { "about": "Scales the light so that the brightness that the eye is used to becomes the wanted one.",
     "params": { "amount": 1, "brightness": 0.45, "limit": 2 },
     "inputs": ["adapted"] } */
#include <alpha>
#include <color>

fn color(c: vec4f, uv: vec2f) -> vec4f {
    let light = max(srgb_to_linear(vec3f(params.brightness, adapted(vec2f(0.5)).r, 0.0)), vec3f(1e-6));
    let stops = clamp(log2(light.x / light.y), -abs(params.limit), abs(params.limit));
    return with_color(c, linear_to_srgb(srgb_to_linear(color_of(c)) * exp2(params.amount * stops)));
}
