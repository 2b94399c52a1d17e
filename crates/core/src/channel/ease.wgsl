// The share of the way at a share of the time, and its slope. `spec/ease.rs` has the codes, and the same for the CPU.

fn ease_in(family: u32, t: f32, is_both: bool) -> vec2f {
    let growth = select(0.0, exp2(10.0 * t - 10.0), t > 1e-6);
    let doubling = 10.0 * log(2.0);
    switch family {
        case 0u: { return vec2f(1.0 - cos(radians(90.0) * t), radians(90.0) * sin(radians(90.0) * t)); }
        case 1u: { return t * vec2f(t, 2.0); }
        case 2u: { return t * t * vec2f(t, 3.0); }
        case 3u: { return t * t * t * vec2f(t, 4.0); }
        case 4u: { return growth * vec2f(1.0, doubling); }
        case 5u: {
            let pull = 1.70158 * select(1.0, 1.525, is_both);
            return t * vec2f(t * ((pull + 1.0) * t - pull), 3.0 * (pull + 1.0) * t - 2.0 * pull);
        }
        case 6u: {
            let period = select(0.3, 0.45, is_both);
            let turns = (t - 1.0) / period;
            let angle = radians(360.0) * (turns - round(turns));
            return growth * vec2f(cos(angle), doubling * cos(angle) - radians(360.0) / period * sin(angle));
        }
        default: {
            let back = 2.75 * (1.0 - t);
            let early = select(vec2f(1.5, 0.5), vec2f(0.0, 1.0), back < 1.0);
            let arc = select(select(vec2f(2.625, 0.125), vec2f(2.25, 0.25), back < 2.5), early, back < 2.0);
            return vec2f(arc.y * arc.y - (back - arc.x) * (back - arc.x), 5.5 * (back - arc.x));
        }
    }
}

fn bezier_point(curve: vec4f, s: f32) -> vec2f {
    return s * (3.0 * (1.0 - s) * mix(curve.xy, curve.zw, s) + s * s);
}

fn ease(code: u32, curve: vec4f, time: f32) -> vec2f {
    if code == 0u {
        return vec2f(time, 1.0);
    } else if code > 24u {
        var s = 0.5;
        for (var pace = 0.25; pace > 1e-8; pace *= 0.5) {
            s += select(-pace, pace, bezier_point(curve, s).x < time);
        }
        let heading = (1.0 - s) * ((1.0 - s) * curve.xy + 2.0 * s * (curve.zw - curve.xy)) + s * s * (1.0 - curve.zw);
        return vec2f(bezier_point(curve, s).y, clamp(heading.y / max(heading.x, 1e-20), -100.0, 100.0));
    }
    let ends = (code - 1u) % 3u;
    let span = select(1.0, 0.5, ends == 2u);
    let is_turned = ends == 1u || (ends == 2u && time > 0.5);
    let eased = ease_in((code - 1u) / 3u, select(time, 1.0 - time, is_turned) / span, ends == 2u);
    return vec2f(select(eased.x * span, 1.0 - eased.x * span, is_turned), eased.y);
}
