/* { "about": "The mean of five copies, each a little larger than the last; or of as many as fill the gap between two.",
     "continuous": true,
     "params": { "amount": 1, "center": [0.5, 0.5], "pace": 0.08 },
     "defines": { "FILLS": false } } */
#include <alpha>

fn enlarged(uv: vec2f, scale: f32) -> vec4f {
    return to_mixable(source(mix(params.center, uv, scale)));
}

fn pixel(uv: vec2f) -> vec4f {
    let scales = exp(-params.pace * params.amount * vec4f(1.0, 2.0, 3.0, 4.0));
#if FILLS
    // This close, the samples leave a streak and not a row of dots.
    let gap = abs(1.0 - scales.x) * length((uv - params.center) * source_size());
    let count = clamp(ceil(gap / 2.5), 1.0, 40.0);
    var sum = vec4f(0.0);
    for (var index = 0.5; index < count; index += 1.0) {
        sum += enlarged(uv, mix(1.0, scales.x, index / count));
    }
    return from_mixable(sum / count);
#else
    let others = enlarged(uv, scales.x) + enlarged(uv, scales.y) + enlarged(uv, scales.z) + enlarged(uv, scales.w);
    return from_mixable((to_mixable(source(uv)) + others) / 5.0);
#endif
}
