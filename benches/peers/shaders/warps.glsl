// Four warps at postfx's defaults. Each gives the place to sample, so the last of a chain is applied first.

const float ASPECT = SCREEN.x / SCREEN.y;
const vec2 SHAPE = vec2(ASPECT, 1.0);

// From the middle of the screen, with y upwards.
vec2 centred(vec2 uv) { return (uv - 0.5) * vec2(1.0, UP); }
vec2 uncentred(vec2 place) { return 0.5 + place * vec2(1.0, UP); }

// postfx rounds a rate to whole cycles in its clock's 1200 seconds.
vec3 angles(float phase, vec3 hertz) { return radians(360.0) * fract(phase / 1200.0 * floor(hertz * 1200.0 + 0.5)); }

float jolt(float seconds, float pace) {
    vec3 waves = sin(angles(9.0 * seconds, pace * vec3(1.0, 0.43, 1.71)) + pace * vec3(1.0, 2.0, 7.0));
    return dot(waves, vec3(0.5, 0.3, 0.2));
}

// From a centred place to a uv.
mat3x2 shake(float on, float seconds) {
    vec2 reach = 0.5 * on * 0.04 / SHAPE;
    float roll = 0.5 * on * radians(2.0), angle = roll * jolt(seconds, 0.77);
    vec2 room = (1.0 - 2.0 * reach) / (1.0 + roll * SHAPE.yx / SHAPE), scale = min(room.x, room.y) * vec2(1.0, UP);
    vec2 right = scale * vec2(cos(angle), sin(angle) * ASPECT), up = scale * vec2(-sin(angle) / ASPECT, cos(angle));
    return mat3x2(right, up, uncentred(reach * vec2(jolt(seconds, 1.0), jolt(seconds, 1.19))));
}

float zoom(float on) { return 1.0 / (1.0 + 0.5 * on); }

mat3x2 zoomed(mat3x2 map, float scale) { return mat3x2(map[0] * scale, map[1] * scale, map[2]); }

// The angles of its two waves, and their reach.
vec4 wobble_sway(float on, float seconds) {
    return vec4(angles(0.5 * seconds, vec3(1.0, 0.79, 0.0)).xy, 0.03 * 0.5 * on / SHAPE);
}

vec2 wobble(vec2 place, vec4 sway) {
    vec2 pitch = radians(360.0) * 2.5 * SHAPE * vec2(0.7, 1.0);
    return place + sin((place * pitch).yx + sway.xy) * sway.zw * clamp(5.0 - 10.0 * abs(place), 0.0, 1.0);
}

vec2 lens_distortion(vec2 place, float on) {
    vec2 way_out = place * (2.0 * normalize(SHAPE));
    return place * exp2((0.45 * 0.6 / log(2.0) * on) * (dot(way_out, way_out) - 1.0));
}
