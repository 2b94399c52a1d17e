/* { "about": "Moves each pixel by the red and green of another picture.",
     "continuous": true,
     "params": { "amount": 1 }, "inputs": ["offsets"] } */
#include "screen.wgsl"

fn pixel(uv: vec2f) -> vec4f {
    let reach = 0.04 * params.amount / screen_shape();
    return source(uv + (offsets(uv).rg - 0.5) * reach);
}
