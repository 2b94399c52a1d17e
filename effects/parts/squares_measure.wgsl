/* { "about": "The mean of each square, a pixel for each from the bottom left.", "params": { "amount": 1, "size": 8 } } */
#include <alpha>
#include "area.wgsl"
#include "squares.wgsl"

fn pixel(uv: vec2f) -> vec4f {
    let side = square_side();
    let first = first_corner(side);
    let to_source = source_size() / frame.resolution;
    let corner = first + side * floor(uv * output_size());
    if side == 1.0 || any(corner >= frame.resolution) {
        return vec4f(0.0);
    }
    let low = max(corner, vec2f(0.0)) * to_source;
    let high = min(corner + side, frame.resolution) * to_source;
    let area = area_around(0.5 * (low + high), high - low, 2.0);
    var sum = vec4f(0.0);
    var index = vec2f(0.0);
    loop {
        let tap = area_tap(area, index);
        sum += to_mixable(source(tap.xy / source_size())) * tap.z;
        if !area_advance(area, &index) { break; }
    }
    return from_mixable(sum);
}
