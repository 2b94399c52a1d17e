/* { "about": "The source, softened, mixed with a smaller picture that is stretched with no creases.",
     "params": { "share": 0.5, "rows": { "default": 0, "about": "The softening is two of these wide. 0 means the output's." } },
     "inputs": ["wider"] } */
#include "screen.wgsl"

// Along one axis, two linear samples give the four pixels from `start`: their places, and what they cover of a span.
fn pairs(start: f32, low: f32, high: f32, texel: f32) -> vec4f {
    let pixels = start + vec4f(0.0, 1.0, 2.0, 3.0);
    let covered = saturate(high - pixels) - saturate(low - pixels);
    let weights = covered.xz + covered.yw;
    return vec4f(folded((pixels.xz + 0.5 + covered.yw / max(weights, vec2f(1e-6))) * texel), weights);
}

// The mean of a square, `side` pixels wide.
fn softened(uv: vec2f, side: f32) -> vec4f {
    let low = uv * source_size() - 0.5 * side;
    let high = low + side;
    let first = floor(low + 0.01);
    var start = first;
    var sum = vec4f(0.0);
    // This tests at its end, since llvmpipe runs the body of a `for` once more than it needs.
    loop {
        let xs = pairs(start.x, low.x, high.x, 1.0 / source_size().x);
        let ys = pairs(start.y, low.y, high.y, 1.0 / source_size().y);
        sum += (source(vec2f(xs.x, ys.x)) * xs.z + source(vec2f(xs.y, ys.x)) * xs.w) * ys.z;
        sum += (source(vec2f(xs.x, ys.y)) * xs.z + source(vec2f(xs.y, ys.y)) * xs.w) * ys.w;
        start = select(vec2f(first.x, start.y + 4.0), vec2f(start.x + 4.0, start.y), start.x + 4.01 < high.x);
        if start.y + 0.01 >= high.y { break; }
    }
    return sum / (side * side);
}

// A cubic B-spline. One linear sample gives two of its four weights along each axis.
fn stretched(uv: vec2f) -> vec4f {
    let place = uv * wider_size() - 0.5;
    let t = fract(place);
    let s = 1.0 - t;
    let second = 2.0 / 3.0 - t * t * (1.0 - 0.5 * t);
    let fourth = t * t * t / 6.0;
    let lower_pair = s * s * s / 6.0 + second;
    let low = (floor(place) - 0.5 + second / lower_pair) / wider_size();
    let high = (floor(place) + 1.5 + fourth / (1.0 - lower_pair)) / wider_size();
    let below = mix(wider(vec2f(high.x, low.y)), wider(low), lower_pair.x);
    let above = mix(wider(high), wider(vec2f(low.x, high.y)), lower_pair.x);
    return mix(above, below, lower_pair.y);
}

fn pixel(uv: vec2f) -> vec4f {
    let rows = select(params.rows, output_size().y, params.rows <= 0.0);
    let side = clamp(2.0 * source_size().y / rows, 1.0, 128.0);
    return mix(softened(uv, side), stretched(uv), params.share);
}
