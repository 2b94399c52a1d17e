// A row of an export that has vectors or cues. It does what `scalar_row.wgsl` does, for all of a channel's rows at once.

// A channel's rows, and the addresses from its first track to the end of its last.
struct Whole {
    first: i32,
    count: i32,
    tracks: vec2i,
}

// In a word. `word.rs` describes them.
const BY_A_CUE = 1;
const REPLAYS = 16;
const LONG_AGO = 1e9;

var<private> components: array<Channel, WIDEST>;

// As `Motion::take_all`. A repeat of a scaled drive goes unnoticed, but aims along the same line at the same speed.
fn take_all(count: i32, time: Moment, asked: vec4f, head: vec4u, origin: vec4f, curve: vec4f) {
    let drive = drive_of(head, curve);
    let goal = vec4f(select(asked.x, wrap(asked.x), wraps(drive.op)), asked.yzw);
    var same_goal = !has_flag(head);
    var same_drive = true;
    var value = goal;
    var speed = vec4f();
    for (var part = 0; part < count; part++) {
        let channel = components[part];
        let old = channel.anchor.drive;
        same_goal = same_goal && channel.seen && goal[part] == channel.anchor.goal;
        same_drive = same_drive && drive.op == old.op && drive.rate == old.rate && drive.max_speed == old.max_speed && all(curve == old.curve);
        let now = select(glide(channel.anchor, seconds_between(channel.since, time)), vec2f(origin[part], 0.0), has_flag(head));
        value[part] = now.x;
        speed[part] = now.y;
    }
    if same_goal && same_drive {
        return;
    }
    var heading = vec4f();
    if count > 1 {
        heading = (goal - value) / max(length(goal - value), 1e-15);
        speed = heading * dot(heading, speed);
    }
    for (var part = 0; part < count; part++) {
        let share = select(max(abs(heading[part]), 1e-10), 1.0, heading[part] == 0.0 || drive.op == OP_EASED);
        let own = Drive(drive.op, drive.rate * share, drive.max_speed * share, curve);
        var next = Channel(true, aim(vec2f(value[part], speed[part]), goal[part], own), time, time);
        if same_goal {
            next.started = components[part].started;
        }
        components[part] = next;
    }
}

fn rest_at(count: i32, values: vec4f, seen: bool, drive: Drive, time: Moment) {
    for (var part = 0; part < count; part++) {
        let value = select(values[part], wrap(values[part]), wraps(drive.op));
        components[part] = Channel(seen, Anchor(value, drive, value, 0.0, 0.0), time, time);
    }
}

fn row_word(column: i32, row: i32, now: Moment, clock: Clock) -> u32 {
    if row >= CUE_ROW && row < CLEAR_ROW {
        return cue_row_word(column, row);
    }
    let clear = inbox_of(CLEAR_ROW, clock, false, false).update;
    let scores_are_gone = clear.word == SCORES_ARE_GONE && row < CLEAR_ROW;
    let is_cleared = scores_are_gone || (clear.sequence >= 0 && row <= CHANNELS);
    let has_joined = HAS_LAYERS && inbox_of(ROWS, clock, false, false).update.sequence >= 0;
    let is_reset = has_joined || (is_cleared && clear.word == RESET);

    let whole = whole_of(row);
    var inbox: Inbox;
    var rule: Rule;
    var marker = 0u;
    var update = NO_SIGNAL;
    var is_silent = true;
    var words = vec4i();
    var initial = vec4f();
    var origin = vec4f();
    for (var part = 0; part < whole.count; part++) {
        let its_row = whole.first + part;
        let its = inbox_of(its_row, clock, is_cleared, is_reset);
        marker = plain_marker(its_row, its.showing.marker) * u32(whole.count == 1);
        let its_rule = rule_of(its_row, (marker >> 8u) & 255u);
        marker *= its_rule.marker.x & IS_MARKER;
        is_silent = is_silent && max(its.showing.call.sequence, its.showing.resend.sequence) < 0 && marker == 0u;
        if its.update.sequence >= 0 {
            update = its.update;
        }
        if its_row == row {
            inbox = its;
            rule = its_rule;
        }
        words[part] = bitcast<i32>(its.last_word);
        initial[part] = its_rule.initial;
        origin[part] = bitcast<f32>(its_rule.own.y);
        components[part] = stored(its_row);
    }

    // What a cue has left is only for a channel that has lost it, since the player's clock need not be the server's.
    let is_left = update.is_resend && (update.word & BY_A_CUE) != 0;
    let has_no_value = (update.word & ~(BY_A_CUE | REPLAYS)) == NO_VALUE;
    let is_stale = (is_silent && (is_cleared || (HAS_LAYERS && clock.has_leapt))) || (is_left && is_cleared);
    let at_rest = Drive(OP_SET, 0.0, 0.0, vec4f());
    var held = seconds_between(components[0].since, now);
    if !components[0].seen || is_reset || scores_are_gone || is_stale {
        rest_at(whole.count, initial, false, at_rest, now);
        held = LONG_AGO;
    }
    var values = vec4f();
    for (var part = 0; part < whole.count; part++) {
        let sent = word_value(words[part] & ~select(0, REPLAYS, is_left));
        values[part] = select(sent, components[part].anchor.goal, words[part] == 0 || has_no_value);
    }
    let is_restored = update.is_resend && !components[0].seen;
    let replays = is_restored && is_left && (update.word & REPLAYS) != 0;
    if is_restored && !has_no_value {
        let long_ago = Moment((now.seconds + SECONDS_PERIOD - 600u) % SECONDS_PERIOD, now.fraction);
        rest_at(whole.count, values, true, drive_of(rule.own, rule.curve), long_ago);
    }
    if is_restored && !replays {
        held = f32(clock.elapsed) / f32(SECOND);
    }

    // The steps since the last frame come first. A signal and the cues that start with it keep the order of their calls.
    let is_early = update.is_resend || (update.word & BY_A_CUE) != 0 || starts_after(whole, update.sequence);
    for (var turn = 0; turn < 2; turn++) {
        take_steps(whole, turn == 1, replays, held, now, clock);
        if update.sequence < 0 || is_restored || is_left || is_early != (turn == 0) {
            continue;
        }
        if has_no_value {
            rest_at(whole.count, initial, false, at_rest, now);
        } else {
            let head = vec4u(rule.own.x & ~select(0u, HAS_FROM, update.is_resend), rule.own.yzw);
            take_all(whole.count, now, values, head, origin, rule.curve);
        }
    }

    var channel = components[row - whole.first];
    if marker != 0u && (has_joined || marker != word(PIXEL_COLUMN, row)) {
        channel = take_marker(channel, now, rule.marker, rule.curve, marker & 255u, rule.range);
    }
    let memory = u32(inbox.memory.last << 16u) | inbox.memory.time_left;
    let own = column_word(min(column, COLUMNS - 1), channel, now, rule.range, vec2u(marker, memory));
    return select(own, inbox.last_word, column == WORD_COLUMN);
}
