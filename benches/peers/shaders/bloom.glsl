// postfx's `bloom` and `lift_gamma_gain` at their defaults.

vec3 bright_part(sampler2D source, ivec2 place) {
    vec3 c = texelFetch(source, place, 0).rgb;
    float brightness = 0.5 * (luma(c) + max(c.r, max(c.g, c.b)));
    float over = clamp((brightness - 0.7) * (1.0 / 0.3), 0.0, 1.0);
    return c * (over * over);
}

vec3 bright_row(sampler2D source, ivec2 first) {
    return bright_part(source, first) + bright_part(source, first + ivec2(1, 0))
        + bright_part(source, first + ivec2(2, 0)) + bright_part(source, first + ivec2(3, 0));
}

// For a screen of whole squares of 4 pixels.
vec3 pick(sampler2D source, vec2 uv) {
    ivec2 first = 4 * ivec2(uv * size_by(4.0));
    return (bright_row(source, first) + bright_row(source, first + ivec2(0, 1))
        + bright_row(source, first + ivec2(0, 2)) + bright_row(source, first + ivec2(0, 3))) * (1.0 / 16.0);
}

// A quadratic B-spline over 12 pixels, in 512ths: 1, 9, 25, 49, 78 and 94, and back. One sample gives two.
const vec3 PLACES = vec3(0.5 + 78.0 / 172.0, 2.5 + 25.0 / 74.0, 4.5 + 1.0 / 10.0) / 4.0;
const vec3 SHARES = vec3(172.0, 74.0, 10.0) / 512.0;

vec3 pair(sampler2D source, vec2 uv, float away) {
    return at(source, folded(uv - vec2(away, 0.0))) + at(source, folded(uv + vec2(away, 0.0)));
}

vec3 row(sampler2D source, vec2 uv, vec3 places) {
    return mat3(pair(source, uv, places.x), pair(source, uv, places.y), pair(source, uv, places.z)) * SHARES;
}

vec3 rows(sampler2D source, vec2 uv, vec3 places, float away) {
    return row(source, uv - vec2(0.0, away), places) + row(source, uv + vec2(0.0, away), places);
}

vec3 shrink(sampler2D source, vec2 uv, float divisor) {
    vec3 xs = PLACES / size_by(divisor).x, ys = PLACES / size_by(divisor).y;
    return mat3(rows(source, uv, xs, ys.x), rows(source, uv, xs, ys.y), rows(source, uv, xs, ys.z)) * SHARES;
}

// A cubic B-spline, from four linear samples.
vec3 stretched(sampler2D source, vec2 uv, vec2 size) {
    vec2 place = uv * size - 0.5, t = fract(place), s = 1.0 - t;
    vec2 second = 2.0 / 3.0 - t * t * (1.0 - 0.5 * t), lower_pair = s * s * s / 6.0 + second;
    vec2 low = (floor(place) - 0.5 + second / lower_pair) / size;
    vec2 high = (floor(place) + 1.5 + t * t * t / 6.0 / (1.0 - lower_pair)) / size;
    vec3 below = mix(at(source, vec2(high.x, low.y)), at(source, low), lower_pair.x);
    vec3 above = mix(at(source, high), at(source, vec2(low.x, high.y)), lower_pair.x);
    return mix(above, below, lower_pair.y);
}

vec3 gather(sampler2D source, sampler2D wider, vec2 uv, float divisor, float share) {
    return mix(four_corners(source, uv, 0.5 / size_by(divisor)), stretched(wider, uv, size_by(4.0 * divisor)), share);
}

vec3 add_glow(vec3 c, vec3 light) { return min(c + (1.0 - c) * light * 2.0 / (1.0 + light), 1.0); }

vec3 grade(vec3 c, float on) {
    return mix(c, mix(vec3(0.0, 0.03, 0.09), vec3(1.15, 1.02, 0.88), pow(c, 1.0 / vec3(0.95, 0.9, 0.85))), on);
}
