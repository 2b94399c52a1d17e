/* { "about": "Floods the picture with light, the highlights first.",
     "mutable": true,
     "params": {
       "amount": { "default": 0.5, "range": [0, 1], "about": "1 leaves only the colour." },
       "color": { "default": [1, 0.98, 0.92], "range": [0, 1], "about": "Of the light." } },
     "off_when": { "amount": 0 } } */
#include <alpha>

fn color(c: vec4f, uv: vec2f) -> vec4f {
    let rgb = color_of(c);
    let overexposed = rgb + saturate(rgb) * saturate(1.0 - rgb) * params.color * saturate(2.0 * params.amount);
    return paint_over(with_color(c, overexposed), params.color, params.amount * params.amount);
}
