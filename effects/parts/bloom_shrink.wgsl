/* { "about": "The source at a smaller size, through a bell three of the output's pixels wide." } */
#include "screen.wgsl"

// Twice a quadratic B-spline. Such bells, a pixel apart, add up to the same everywhere.
fn bell(places: vec2f) -> vec2f {
    let outer = max(1.5 - abs(places), vec2f(0.0));
    let inner = max(outer - 1.0, vec2f(0.0));
    return outer * outer - 3.0 * inner * inner;
}

// Along one axis, where one linear sample gives the pixel at `place` and the next, and their weight.
fn pair(place: f32, middle: f32, pitch: f32) -> vec2f {
    let weights = bell((place - middle + vec2f(0.0, 1.0)) * pitch);
    return vec2f(place + weights.y / max(weights.x + weights.y, 1e-6), weights.x + weights.y);
}

fn pixel(uv: vec2f) -> vec4f {
    let pitch = min(output_size() / source_size(), vec2f(1.0));
    let reach = 1.5 / pitch - 0.01;
    let texel = 1.0 / source_size();
    let middle = uv * source_size();
    let first = ceil(middle - reach - 0.5) + 0.5;
    var place = first;
    var sum = vec4f(0.0);
    // These loops test at their end, since llvmpipe runs the body of a `for` once more than it needs.
    loop {
        let row = pair(place.y, middle.y, pitch.y);
        loop {
            let column = pair(place.x, middle.x, pitch.x);
            sum += vec4f(source(folded(vec2f(column.x, row.x) * texel)).rgb, 1.0) * (column.y * row.y);
            place.x += 2.0;
            if place.x >= middle.x + reach.x { break; }
        }
        place = vec2f(first.x, place.y + 2.0);
        if place.y >= middle.y + reach.y { break; }
    }
    return sum / sum.a;
}
