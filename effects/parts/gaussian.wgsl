/* { "about": "One direction of a Gaussian blur, up to a standard deviation of 2.5 of the output's pixels.",
     "params": {
       "radius": { "default": 0, "about": "Two standard deviations of the whole blur, in screen pixels." },
       "amount": { "default": 1, "about": "Multiplies the radius." },
       "direction": { "default": [1, 0] } } } */
#include <alpha>
#include "screen.wgsl"

// In pixels of the output. Shrinking to it and stretching back blur a little by themselves.
fn variance() -> f32 {
    let shrunk_by = dot(frame.resolution / output_size(), params.direction);
    let deviation = params.radius * params.amount / (2.0 * shrunk_by);
    let spent = select(0.0, 1.0 / 12.0 + 1.0 / 6.0, shrunk_by > 1.0);
    return clamp(deviation * deviation - spent, 1e-3, 6.5);
}

fn weights(distances: vec4f) -> vec4f {
    return exp(-distances * distances / (2.0 * variance())) + 1e-12;
}

fn both_sides(uv: vec2f, offset: vec2f) -> vec4f {
    return to_mixable(source(folded(uv - offset))) + to_mixable(source(folded(uv + offset)));
}

fn pixel(uv: vec2f) -> vec4f {
    // One linear sample between two pixels gives both, each with its weight.
    let nearer = vec4f(1.0, 3.0, 5.0, 7.0);
    // Enough for the last pixel to end three deviations away.
    let pairs = max(ceil(1.5 * sqrt(variance()) - 0.25), 1.0);
    let weight = (weights(nearer) + weights(nearer + 1.0)) * step(vec4f(1.0, 2.0, 3.0, 4.0), vec4f(pairs));
    let offset = nearer + weights(nearer + 1.0) / (weights(nearer) + weights(nearer + 1.0));
    let share = 1.0 / (1.0 + 2.0 * dot(weight, vec4f(1.0)));
    let texel = params.direction / output_size();
    var sum = to_mixable(source(uv));
    var offsets_left = offset;
    var weights_left = weight;
    // This tests at its end, since llvmpipe runs the body of a `for` once more than it needs.
    loop {
        sum += both_sides(uv, offsets_left.x * texel) * weights_left.x;
        offsets_left = offsets_left.yzww;
        weights_left = vec4f(weights_left.yzw, 0.0);
        if weights_left.x <= 0.0 { break; }
    }
    return from_mixable(sum * share);
}
