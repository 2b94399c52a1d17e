// Advances the data texture by a frame. Every texel works out its whole row and keeps its own column.
// Past the columns that effects see, row 0 holds the words of `Clock`.

struct Clock {
    // The game's time in the last frame, with the top bit set once there has been a frame.
    stamp: u32,
    seconds: u32,
    ticks: u32,
    elapsed: u32,
    index: u32,
    // The game's time has leapt, as it does from one world to the next.
    has_leapt: bool,
}

struct Rule {
    initial: f32,
    range: vec2f,
    // The motion of a signal, and that of the plain marker with a given green, each as the texel of a marker.
    own: vec4u,
    marker: vec4u,
    curve: vec4f,
}

struct Signal {
    // -1 for none.
    sequence: i32,
    word: i32,
    is_resend: bool,
}

// What shows in a row's slots.
struct Showing {
    // The newest of each that has all its parts.
    call: Signal,
    resend: Signal,
    // The green and the blue of the plain marker that was drawn last, or -1.
    marker: i32,
}

struct Inbox {
    showing: Showing,
    memory: Memory,
    // The last word that was taken, with its lowest bit set; or 0.
    last_word: u32,
    update: Signal,
}

var<private> postfx_game_time: f32;

// Time is counted in whole ticks of 2^-20 s, so that no error adds up.
const SECOND = 1u << 20u;
const GAME_PERIOD = 1200u * SECOND;
const HAS_RUN = 1u << 31u;
// A game that stalls for longer than this loses its server.
const LEAP = 30u * SECOND;
// The most by which one particle outlives another: 32 ticks.
const MEMORY = (8u * SECOND / 5u) >> 6u;
const NO_SIGNAL = Signal(-1, 0, false);
// The words of `_clear`, besides that of `resend`: from `reset`, and after the player's scores were reset.
const RESET = 16;
const SCORES_ARE_GONE = 32;
const HAS_FROM = 2u;
const IS_MARKER = 1u;

fn advanced_clock() -> Clock {
    let phase = u32(fract(postfx_game_time) * 1073741824.0);
    // Rounded a little, so that a round time stays round.
    let stamp = (((phase >> 6u) * 75u + (((phase & 63u) * 75u) >> 6u) + 4u) & ~7u) % GAME_PERIOD;
    let last = word(COLUMNS, 0);
    if last < HAS_RUN {
        return Clock(stamp | HAS_RUN, stamp / SECOND, stamp % SECOND, 0u, 0u, false);
    }
    // More than half the period forwards is a step back, which counts as standing still.
    let forwards = (stamp + GAME_PERIOD - (last - HAS_RUN)) % GAME_PERIOD;
    let elapsed = select(forwards, 0u, forwards > GAME_PERIOD / 2u);
    let ticks = word(COLUMNS + 2, 0) + elapsed;
    let seconds = (word(COLUMNS + 1, 0) + ticks / SECOND) % SECONDS_PERIOD;
    let has_leapt = min(forwards, GAME_PERIOD - forwards) > LEAP;
    return Clock(stamp | HAS_RUN, seconds, ticks % SECOND, elapsed, word(COLUMNS + 4, 0) + 1u, has_leapt);
}

// Sequence numbers count ticks. One that still shows is at most 48 older, and one that is remembered at most 80.
fn is_newer(sequence: i32, other: i32) -> bool {
    return ((sequence - other - 1) & 127) < 80;
}

fn newer(one: Signal, other: Signal) -> Signal {
    if other.sequence < 0 || ((one.sequence - other.sequence) & 127) < 64 {
        return one;
    }
    return other;
}

fn showing_in(row: i32) -> Showing {
    var showing = Showing(NO_SIGNAL, NO_SIGNAL, -1);
    var last_drawn = -1;
    let slot_count = slots();
    for (var slot = 0; slot < slot_count; slot++) {
        let first = 4 * (CAMERA_CELLS + (row - 1) * slot_count + slot);
        let head = part_at(first);
        let green = head >> 8u;
        if head >= IS_PLAIN {
            let order = part_at(first + 2);
            if part_at(first + 1) == head && order >= last_drawn {
                last_drawn = order;
                showing.marker = head - IS_PLAIN;
            }
        } else if head >= 0 && slot == select(green * 2 + green / 128, green, slot_count > 8) % slot_count {
            var signal = Signal(green & 127, head & 255, green >= 128);
            var is_whole = true;
            for (var part = 1; part < 4; part++) {
                let found = part_at(first + part);
                is_whole = is_whole && (found >> 8u) == green;
                signal.word |= (found & 255) << u32(8 * part);
            }
            if is_whole && signal.is_resend {
                showing.resend = newer(signal, showing.resend);
            } else if is_whole {
                showing.call = newer(signal, showing.call);
            }
        }
    }
    return showing;
}

fn inbox_of(row: i32, clock: Clock, forgets_the_word: bool, forgets_all: bool) -> Inbox {
    var inbox = Inbox(showing_in(row), memory_of(row), word(WORD_COLUMN, row) * u32(!forgets_the_word), NO_SIGNAL);
    if forgets_all || (HAS_LAYERS && clock.has_leapt) {
        inbox = Inbox(inbox.showing, Memory(0, 0u), 0u, NO_SIGNAL);
    }
    // Each world counts for itself, so a join is told by its word alone.
    let takes_any = inbox.memory.time_left == 0u || (HAS_LAYERS && row == ROWS);
    inbox.memory.time_left -= min(inbox.memory.time_left, (clock.elapsed + 32u) >> 6u);
    // A call goes before the resend that follows it, so that it still glides or flashes after a slow frame.
    var signals = array(inbox.showing.call, inbox.showing.resend);
    var shows_a_known_one = false;
    for (var number = 0; number < 2; number++) {
        let signal = signals[number];
        let bits = bitcast<u32>(signal.word) | 1u;
        let is_known = (bits == inbox.last_word || inbox.last_word == 0u) && ((inbox.memory.last - signal.sequence) & 127) <= 24;
        // After a stall, any number of signals may have gone by unseen.
        let follows_a_stall = inbox.memory.time_left == 0u && !is_known;
        if signal.sequence >= 0 && (takes_any || follows_a_stall || is_newer(signal.sequence, inbox.memory.last)) {
            // A resend counts only if it differs from the last word, so that it does not undo a plain marker.
            if !signal.is_resend || bits != inbox.last_word {
                inbox.update = signal;
            }
            return Inbox(inbox.showing, Memory(signal.sequence, MEMORY), bits, inbox.update);
        }
        shows_a_known_one = shows_a_known_one || (signal.sequence >= 0 && is_known);
    }
    inbox.memory.time_left = select(inbox.memory.time_left, MEMORY, shows_a_known_one);
    return inbox;
}

// Decodes what `word.rs` encodes.
fn word_value(bits: i32) -> f32 {
    return f32(bits >> 4u) * bitcast<f32>((127 - 25 + 3 * (bits & 14)) << 23u);
}

// The plain marker's green and blue, and how it shows; or 0.
fn plain_marker(row: i32, in_parts: i32) -> u32 {
    let place = owned_place(row);
    let pixel = to_bytes(marker_texel(place));
    // Among the scene's own pixels, a patch of a marker's colour is no marker.
    let is_scenery = !HAS_LAYERS && all(to_bytes(marker_texel(place + vec2i(1, 0))).rg == pixel.rg);
    let is_a_pixel = pixel.r == MARKER_RED && pixel.a == 255u && all(place < screen()) && !is_scenery;
    return select(select(0u, AS_A_PIXEL | (pixel.g << 8u) | pixel.b, is_a_pixel), AS_PARTS | u32(in_parts), in_parts >= 0);
}

fn advance(uv: vec2f) -> vec4f {
    let size = vec2i(textureDimensions(previous));
    let texel = min(vec2i(uv * vec2f(size)), size - 1);
    let clock = advanced_clock();
    let now = Moment(clock.seconds, f32(clock.ticks) / f32(SECOND));
    if texel.y == 0 {
        let sides = vec2u(screen());
        var words = array(clock.stamp, clock.seconds, clock.ticks, clock.elapsed, clock.index, (sides.x << 16u) | sides.y);
        return to_color(select(bitcast<u32>(on_the_clock(now)), words[max(texel.x - COLUMNS, 0)], texel.x >= COLUMNS));
    } else if texel.y >= PHASE_ROW {
        return to_color(phase_word(texel, now, clock));
    } else if texel.y == CAMERA_ROW {
        return to_color(camera_word(texel.x));
    } else if texel.y > ROWS || texel.x > WORD_COLUMN {
        return vec4f();
    }
    return to_color(row_word(texel.x, texel.y, now, clock));
}
