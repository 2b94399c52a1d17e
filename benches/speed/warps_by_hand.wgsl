/* { "about": "`shake`, `zoom`, `wobble`, `lens_distortion` and `vignette` at their defaults, composed by hand into one lookup." } */
#include <clock>

fn jolt(pace: f32) -> f32 {
    let phase = 9.0 * frame.time;
    let angles = vec3f(clock_angle(phase, pace), clock_angle(phase, pace * 0.43), clock_angle(phase, pace * 1.71));
    return dot(sin(angles + pace * vec3f(1.0, 2.0, 7.0)), vec3f(0.5, 0.3, 0.2));
}

fn pixel(uv: vec2f) -> vec4f {
    let shape = vec2f(frame.resolution.x / frame.resolution.y, 1.0);
    let room = (1.0 - 0.04 / shape) / (1.0 + radians(1.0) * shape.yx / shape);
    let scale = min(room.x, room.y) / 1.5;
    let angle = radians(1.0) * jolt(0.77);
    let center = 0.5 + 0.02 / shape * vec2f(jolt(1.0), jolt(1.19));
    let right = scale * vec2f(cos(angle), sin(angle) * shape.x);
    let up = scale * vec2f(-sin(angle) / shape.x, cos(angle));
    let angles = vec2f(clock_angle(0.5 * frame.time, 1.0), clock_angle(0.5 * frame.time, 0.79));
    let pitch = radians(900.0) * shape * vec2f(0.7, 1.0);
    let reach = 0.015 / shape;
    let bulge = 1.08 * normalize(shape) * normalize(shape);

    let squares = (uv - 0.5) * (uv - 0.5);
    let bent = (uv - 0.5) * exp(dot(squares, bulge) - 0.27);
    let swayed = bent + sin((bent * pitch).yx + angles) * reach * saturate(5.0 - 10.0 * abs(bent));
    let c = source(center + swayed.x * right + swayed.y * up);
    return vec4f(c.rgb * (1.0 - 0.6 * smoothstep(0.4, 1.0, sqrt(2.0 * (squares.x + squares.y)))), c.a);
}
