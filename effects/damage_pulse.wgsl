/* { "about": "Red creeps in from the edges, and throbs with a heartbeat.",
     "continuous": true,
     "mutable": true,
     "params": {
       "amount": { "default": 0.6, "range": [0, 1], "about": "How far in it comes." },
       "rate": { "default": 1.3, "range": [0, 3], "phase": true, "about": "Heartbeats a second." },
       "throb": { "default": 0.3, "range": [0, 1], "about": "How far it ebbs between them." },
       "color": { "default": [0.62, 0.02, 0.03], "range": [0, 1], "about": "Of the edges." } },
     "off_when": { "amount": 0 } } */
#include <alpha>
#include <color>
#include <easing>

// A strong beat at each whole phase, and a weaker one soon after.
fn heartbeat(phase: f32) -> f32 {
    let since = (fract(phase + 0.5 - vec2f(0.0, 0.27)) - 0.5) / 0.1;
    return dot(exp(-since * since), vec2f(1.0, 0.6));
}

fn color(c: vec4f, uv: vec2f) -> vec4f {
    let strength = params.amount * (1.0 - params.throb * (1.0 - heartbeat(params.rate_phase)));
    let squares = (2.0 * uv - 1.0) * (2.0 * uv - 1.0);
    // 0 in the middle and 1 all along the edges.
    let way_out = 1.0 - (1.0 - squares.x) * (1.0 - squares.y);
    let edge = ease_smooth((way_out - 1.0 + 1.1 * strength) * 1.2);
    let rgb = color_of(c);
    let stained = params.color * (0.35 + 0.9 * luma(rgb));
    return with_color(c, mix(rgb, stained, saturate(edge + 0.1 * strength)));
}
