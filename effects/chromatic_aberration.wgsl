/* { "about": "Parts red from blue towards the edges, as a cheap lens does.",
     "continuous": true,
     "params": {
       "amount": { "default": 0.4, "range": [-1, 1], "about": "At 1 red is 3% larger than green, and blue 3% smaller." },
       "center": { "default": [0.5, 0.5], "range": [0, 1], "about": "Where the colours meet." } },
     "off_when": { "amount": 0 } } */
#include <alpha>

fn pixel(uv: vec2f) -> vec4f {
    let shift = (uv - params.center) * (0.03 * params.amount);
    let red = to_mixable(source(uv - shift));
    let green = to_mixable(source(uv));
    let blue = to_mixable(source(uv + shift));
    return from_mixable(vec4f(red.r, green.g, blue.b, max(green.a, max(red.a, blue.a))));
}
