/* { "about": "Makes the light warmer or cooler, and keeps the brightness of grey.",
     "continuous": true,
     "params": {
       "amount": { "default": 1, "range": [0, 1], "about": "1 gives the full change." },
       "temperature": { "default": 4500, "range": [2000, 15000], "about": "Of the light, in kelvin: 6500 is neutral, and less is warmer." },
       "tint": { "default": 0, "range": [-1, 1], "about": "From green to magenta." } },
     "off_when": [{ "amount": 0 }, { "temperature": 6500, "tint": 0 }] } */
#include <alpha>
#include <color>

// Planck's law at the wavelengths of red, green and blue, less the factors that no temperature changes.
fn black_body(kelvin: f32) -> vec3f {
    let micrometres = vec3f(0.611, 0.549, 0.464);
    return 1.0 / (exp(14388.0 / (micrometres * kelvin)) - 1.0);
}

fn color(c: vec4f, uv: vec2f) -> vec4f {
    let heated = black_body(clamp(params.temperature, 1000.0, 1e5)) / black_body(6500.0);
    let light = pow(heated * vec3f(1.0, exp2(-0.5 * params.tint), 1.0), vec3f(params.amount));
    let gain = light / luma(light);
    return with_color(c, linear_to_srgb(srgb_to_linear(color_of(c)) * gain));
}
