// Samples that see every pixel of a rectangle, each by its share of it. Places are in pixels.

struct Area {
    low: vec2f,
    high: vec2f,
    // How many samples along each side, and the pixels that each stands for.
    taps: vec2f,
    pace: vec2f,
}

// `pace` is 2 for linear samples and 1 for single pixels. It grows where a side would take over 65 samples.
fn area_around(middle: vec2f, size: vec2f, pace: f32) -> Area {
    let reach = 0.5 * max(size, vec2f(1.0));
    // Rounded, so that an edge between two pixels takes no further sample.
    let low = round((middle - reach) * 64.0) / 64.0;
    let high = round((middle + reach) * 64.0) / 64.0;
    let paces = max(ceil((high - floor(low)) / 65.0), vec2f(pace));
    return Area(low, high, min(ceil((high - floor(low)) / paces - 1e-4), vec2f(65.0)), paces);
}

// A sample's place, and its weight. Between two pixels, it leans to the one that has more of the area.
fn area_tap(area: Area, index: vec2f) -> vec3f {
    let start = floor(area.low) + index * area.pace;
    let low = max(start, area.low);
    let high = min(start + area.pace, area.high);
    let second = saturate((high - start - 0.5 * area.pace) / (high - low));
    let shares = (high - low) / (area.high - area.low);
    return vec3f(start + (0.25 + 0.5 * second) * area.pace, shares.x * shares.y);
}

// Moves `index` to the next sample, if there is one. A loop that tests this at its end spares llvmpipe the extra round of a `for`.
fn area_advance(area: Area, index: ptr<function, vec2f>) -> bool {
    *index = select(vec2f(0.0, (*index).y + 1.0), *index + vec2f(1.0, 0.0), (*index).x + 1.0 < area.taps.x);
    return (*index).y < area.taps.y;
}
