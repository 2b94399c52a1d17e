// What the passes `cues` and `channels` share: the table that `cue_table.rs` writes, and times.
// A time is whole seconds and 32 bits of a fraction, so that no error adds up over the rounds of a loop.

// A cue's first word. It has played since the last frame, and its next two words say how far in all.
const RUNS = 1u;
// It starts, or starts again, in this frame.
const STARTS = 2u;
// A resend has brought it back, so all its steps so far are due.
const IS_RESTORED = 4u;
const GOES_ON = 8u;
const CUE_WORDS = 5;
// A cue's time runs ahead by this, so that the rounding of the game's clock makes no step a frame late.
const EARLY = vec2u(0u, 1u << 19u);

fn word_of(color: vec4f) -> u32 {
    let bytes = to_bytes(color);
    return (bytes.r << 24u) | (bytes.g << 16u) | (bytes.b << 8u) | bytes.a;
}

fn table_word(address: i32) -> u32 {
    return word_of(textureLoad(table, vec2i(address % TABLE_WIDTH, address / TABLE_WIDTH), 0));
}

fn time_of(ticks: u32) -> vec2u {
    return vec2u(ticks >> 20u, ticks << 12u);
}

fn plus(one: vec2u, other: vec2u) -> vec2u {
    let sum = one + other;
    return vec2u(sum.x + u32(sum.y < one.y), sum.y);
}

fn minus(one: vec2u, other: vec2u) -> vec2u {
    return vec2u(one.x - other.x - u32(one.y < other.y), one.y - other.y);
}

fn is_less(one: vec2u, other: vec2u) -> bool {
    return one.x < other.x || (one.x == other.x && one.y < other.y);
}

// By long division. `period` is not 0.
fn remainder(time: vec2u, period: vec2u) -> vec2u {
    var multiple = period;
    var doublings = 0;
    for (; doublings < 62 && is_less(multiple, time); doublings++) {
        multiple = plus(multiple, multiple);
    }
    var rest = time;
    for (; doublings >= 0; doublings--) {
        if !is_less(rest, multiple) {
            rest = minus(rest, multiple);
        }
        multiple = vec2u(multiple.x >> 1u, (multiple.y >> 1u) | (multiple.x << 31u));
    }
    return rest;
}
