// Exact motion, as a closed form of the time since the last input. `motion.rs` does the same on the CPU.

const OP_SET = 0u;
const OP_EASED = 5u;

// An eased one has its time in `rate`, and its ease in `max_speed` and `curve`.
struct Drive {
    op: u32,
    rate: f32,
    max_speed: f32,
    curve: vec4f,
}

// A channel at its last input. `gap` is the signed distance to the target at that time.
struct Anchor {
    goal: f32,
    drive: Drive,
    value: f32,
    speed: f32,
    gap: f32,
}

fn wraps(op: u32) -> bool {
    return op == 2u || op == 4u;
}

fn accelerates(op: u32) -> bool {
    return op == 3u || op == 4u;
}

fn wrap(value: f32) -> f32 {
    let rest = value - floor(value);
    return select(rest, 0.0, rest >= 1.0);
}

// The distance moved, the speed, and 1 while it moves or 0 after the arrival.
fn linear_motion(anchor: Anchor, elapsed: f32) -> vec3f {
    let speed = anchor.drive.rate * sign(anchor.gap);
    // Within the rounding of its two ends it has arrived, so that a round time does not miss by a bit.
    let rounding = 2.4e-7 * max(abs(anchor.value), abs(anchor.goal));
    return vec3f(speed * elapsed, speed, f32(anchor.drive.rate * elapsed < abs(anchor.gap) - rounding));
}

fn accelerated_motion(anchor: Anchor, elapsed: f32) -> vec3f {
    let rate = anchor.drive.rate;
    let heading = select(-1.0, 1.0, anchor.gap >= anchor.speed * abs(anchor.speed) / (2.0 * rate));
    let ahead = heading * anchor.gap;
    let start = heading * anchor.speed;
    let uncapped = sqrt(max(rate * ahead + start * start / 2.0, 0.0));
    let peak = min(uncapped, anchor.drive.max_speed);
    let ramp_time = abs(peak - start) / rate;
    let brake_time = peak / rate;
    let ramp_length = (start + peak) / 2.0 * ramp_time;
    var cruise_time = 0.0;
    if uncapped > peak {
        cruise_time = max(ahead - ramp_length - peak * brake_time / 2.0, 0.0) / peak;
    }
    let time_left = ramp_time + cruise_time + brake_time - elapsed;
    var moved = vec2f(ahead - rate * time_left * time_left / 2.0, rate * time_left);
    if elapsed < ramp_time {
        let now = start + rate * sign(peak - start) * elapsed;
        moved = vec2f((start + now) / 2.0 * elapsed, now);
    } else if elapsed < ramp_time + cruise_time {
        moved = vec2f(ramp_length + peak * (elapsed - ramp_time), peak);
    }
    return vec3f(heading * moved, f32(time_left > 0.0));
}

fn eased_motion(anchor: Anchor, elapsed: f32) -> vec3f {
    let time = elapsed / anchor.drive.rate;
    let eased = ease(u32(anchor.drive.max_speed), anchor.drive.curve, saturate(time));
    return vec3f(anchor.gap * eased.x, anchor.gap * eased.y / anchor.drive.rate, f32(time < 1.0 - 1e-6));
}

// The output and the speed.
fn glide(anchor: Anchor, elapsed: f32) -> vec2f {
    let op = anchor.drive.op;
    var moved = vec3f(0.0);
    if accelerates(op) && elapsed <= 0.0 {
        // Needs no arithmetic, which is how numbers too large for it stay exact.
        moved = vec3f(0.0, anchor.speed, f32(anchor.gap != 0.0 || anchor.speed != 0.0));
    } else if accelerates(op) {
        moved = accelerated_motion(anchor, elapsed);
    } else if op == OP_EASED {
        moved = eased_motion(anchor, elapsed);
    } else if op != OP_SET {
        moved = linear_motion(anchor, max(elapsed, 0.0));
    }
    let now = select(vec2f(anchor.goal, 0.0), vec2f(anchor.value + moved.x, moved.y), moved.z > 0.0);
    return vec2f(select(now.x, wrap(now.x), wraps(op)), now.y);
}

// The anchor for a new input, from an output and a speed.
fn aim(now: vec2f, goal: f32, drive: Drive) -> Anchor {
    let gap = goal - now.x;
    return Anchor(goal, drive, now.x, now.y, select(gap, gap - floor(gap + 0.5), wraps(drive.op)));
}
