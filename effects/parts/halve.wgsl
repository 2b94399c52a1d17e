/* { "about": "As `shrink`, for a target half the size. Where that is exact, it takes one sample." } */
#include <alpha>

fn pixel(uv: vec2f) -> vec4f {
    let taps = select(4.0, 1.0, all(source_size() == 2.0 * output_size()));
    let reach = select(0.25 / output_size(), vec2f(0.0), taps == 1.0);
    var corner = vec2f(1.0);
    var sum = vec4f(0.0);
    var taken = 0.0;
    // This tests at its end, since llvmpipe runs the body of a `for` once more than it needs.
    loop {
        sum += to_mixable(source(uv + corner * reach));
        corner = vec2f(-corner.y, corner.x);
        taken += 1.0;
        if taken >= taps { break; }
    }
    return from_mixable(sum / taps);
}
