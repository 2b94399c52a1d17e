/* { "about": "Shows the picture as someone who lacks one kind of cone sees it.",
     "continuous": true,
     "params": {
       "amount": { "default": 1, "range": [0, 1], "about": "1 is the full lack." },
       "kind": { "default": 1, "type": "int", "range": [0, 2], "about": "0 is protanopia (red), 1 deuteranopia (green) and 2 tritanopia (blue)." } },
     "off_when": { "amount": 0 } } */
#include <alpha>
#include <color>

// The figures of Machado, Oliveira and Fernandes (2009) at full severity, row by row, for linear light.
fn simulation() -> mat3x3f {
    if params.kind <= 0 {
        return mat3x3f(0.152286, 1.052583, -0.204868, 0.114503, 0.786281, 0.099216, -0.003882, -0.048116, 1.051998);
    } else if params.kind == 1 {
        return mat3x3f(0.367322, 0.860646, -0.227968, 0.280085, 0.672501, 0.047413, -0.011820, 0.042940, 0.968881);
    }
    return mat3x3f(1.255528, -0.076749, -0.178779, -0.078411, 0.930809, 0.147602, 0.004733, 0.691367, 0.303900);
}

fn color(c: vec4f, uv: vec2f) -> vec4f {
    let to_red = simulation()[0];
    let to_green = simulation()[1];
    let to_blue = simulation()[2];
    let light = srgb_to_linear(color_of(c));
    let seen = max(light * mat3x3f(to_red, to_green, to_blue), vec3f(0.0));
    return with_color(c, linear_to_srgb(mix(light, seen, params.amount)));
}
