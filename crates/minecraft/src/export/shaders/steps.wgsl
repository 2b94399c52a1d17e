// Gives a channel the steps that have come due, oldest first and each at its exact time.
// A track is the steps of one cue on one channel. `cue_table.rs` describes their words.

const TRACK_WORDS = 7;
const NO_TIME = vec2u(0xffffffffu);

// A step's place in the order: how long ago it came due, and then its address. With the address 0 it is before every
// step of that time, and with `AFTER` behind them.
struct Due {
    ago: vec2u,
    address: i32,
}

const AFTER = 0x7fffffff;
const NO_STEP = Due(vec2u(0u), AFTER);

fn cue_state(column: i32, cue: i32) -> u32 {
    return word_of(textureLoad(cues, vec2i(column, cue), 0));
}

// The data texture keeps a cue's words for the next frame, and those of its signals where a channel has them.
fn cue_row_word(column: i32, row: i32) -> u32 {
    let own = select(select(column, 3, column == MEMORY_COLUMN), 4, column == WORD_COLUMN);
    return select(0u, cue_state(min(own, CUE_WORDS - 1), row - CUE_ROW), column < 3 || own != column);
}

fn table_time(address: i32) -> vec2u {
    return vec2u(table_word(address), table_word(address + 1));
}

fn is_before(one: Due, other: Due) -> bool {
    return is_less(other.ago, one.ago) || (all(one.ago == other.ago) && one.address < other.address);
}

fn later(one: Due, other: Due) -> Due {
    if is_before(one, other) {
        return other;
    }
    return one;
}

// The track's first step after `done`, in a cue that has played up to `position`.
fn next_step(track: i32, stride: i32, position: vec2u, done: Due) -> Due {
    let start = later(done, later(Due(position, 0), Due(table_time(track + 5), 0)));
    let period = table_time(track + 3);
    let loops = any(period != vec2u(0u));
    var place = minus(position, start.ago);
    if loops {
        place = remainder(place, period);
    }
    let first = i32(table_word(track + 1));
    let count = i32(table_word(track + 2));
    var low = 0;
    var high = count;
    while low < high {
        let middle = (low + high) / 2;
        let at = table_time(first + middle * stride);
        if is_less(place, at) || (all(place == at) && first + middle * stride > start.address) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    let address = first + low % count * stride;
    var at = table_time(address);
    if low == count {
        at = plus(at, period);
    }
    let wait = minus(at, place);
    if (low == count && !loops) || is_less(start.ago, wait) {
        return NO_STEP;
    }
    return Due(minus(start.ago, wait), address);
}

fn take_step(due: Due, count: i32, now: Moment) {
    let fraction = now.fraction + (f32(EARLY.y) - f32(due.ago.y)) / 4294967296.0;
    let seconds = (now.seconds + SECONDS_PERIOD - due.ago.x - u32(fraction < 0.0)) % SECONDS_PERIOD;
    let at = due.address;
    let head = vec4u(table_word(at + 2), 0u, table_time(at + 3));
    let curve = bitcast<vec4f>(vec4u(table_time(at + 5), table_time(at + 7)));
    var goal = vec4f();
    var origin = vec4f();
    for (var part = 0; part < count; part++) {
        goal[part] = bitcast<f32>(table_word(at + 9 + 2 * part));
        origin[part] = bitcast<f32>(table_word(at + 10 + 2 * part));
    }
    take_all(count, Moment(seconds, fraction + f32(fraction < 0.0)), goal, head, origin, curve);
}

// Whether one of the channel's cues starts in this frame, by a later signal than this.
fn starts_after(whole: Whole, sequence: i32) -> bool {
    var found = false;
    for (var track = whole.tracks.x; sequence >= 0 && track < whole.tracks.y; track += TRACK_WORDS) {
        let cue = i32(table_word(track));
        let is_later = ((i32(cue_state(3, cue) >> 16u) - sequence - 1) & 127) < 64;
        found = found || (is_later && (cue_state(0, cue) & STARTS) != 0u);
    }
    return found;
}

// Of the cues that are `starting` in this frame, or else of those that run. With `replays`, all their steps so far are
// due. A step that is over `held` seconds old is left out, since the channel has had an input after it.
fn take_steps(whole: Whole, starting: bool, replays: bool, held: f32, now: Moment, clock: Clock) {
    var done = Due(NO_TIME, 0);
    var tracks = whole.tracks;
    for (var taken = 0; taken < MOST_STEPS; taken++) {
        var next = NO_STEP;
        var remaining = vec2i(tracks.y, tracks.x);
        for (var track = tracks.x; track < tracks.y; track += TRACK_WORDS) {
            let cue = i32(table_word(track));
            let flags = cue_state(0, cue);
            if (flags & select(RUNS, STARTS, starting)) == 0u {
                continue;
            }
            var position = EARLY;
            var start = done;
            if !starting {
                position = vec2u(cue_state(1, cue), cue_state(2, cue));
                if !replays && (flags & IS_RESTORED) == 0u {
                    start = later(done, Due(time_of(clock.elapsed), AFTER));
                }
            }
            let its = next_step(track, 9 + 2 * whole.count, position, start);
            if its.address != AFTER {
                remaining = vec2i(min(remaining.x, track), track + TRACK_WORDS);
            }
            if is_before(its, next) {
                next = its;
            }
        }
        if next.address == AFTER {
            return;
        }
        if f32(next.ago.x) + f32(next.ago.y) / 4294967296.0 <= held + 0.001 {
            take_step(next, whole.count, now);
        }
        done = next;
        tracks = remaining;
    }
}
