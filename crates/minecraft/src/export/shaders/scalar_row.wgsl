// A row of an export in which each channel is one number, and there is no cue.

fn take_signal(channel: Channel, now: Moment, own: vec4u, curve: vec4f, signal: Signal) -> Channel {
    let value = word_value(signal.word);
    // A resend fires no flash, and puts a channel that was wiped straight back.
    let is_resend = signal.is_resend;
    let flags = select(own.x, (own.x & ~HAS_FROM) | select(HAS_FROM, 0u, channel.seen), is_resend);
    var next = take(channel, now, value, vec4u(flags, own.yzw), select(bitcast<f32>(own.y), value, is_resend), curve);
    if is_resend && !channel.seen {
        next.started.seconds = (now.seconds + SECONDS_PERIOD - 600u) % SECONDS_PERIOD;
    }
    return next;
}

fn row_word(column: i32, row: i32, now: Moment, clock: Clock) -> u32 {
    let clear = inbox_of(CLEAR_ROW, clock, false, false).update;
    let scores_are_gone = clear.word == SCORES_ARE_GONE && row < CLEAR_ROW;
    let is_cleared = scores_are_gone || (clear.sequence >= 0 && row <= CHANNELS);
    let has_joined = HAS_LAYERS && inbox_of(ROWS, clock, false, false).update.sequence >= 0;
    let is_reset = has_joined || (is_cleared && clear.word == RESET);
    let inbox = inbox_of(row, clock, is_cleared, is_reset);

    var marker = plain_marker(row, inbox.showing.marker);
    let rule = rule_of(row, (marker >> 8u) & 255u);
    marker *= rule.marker.x & IS_MARKER;

    // `resend` and a leap of the clock spare what the world is still sending.
    let is_silent = max(inbox.showing.call.sequence, inbox.showing.resend.sequence) < 0 && marker == 0u;
    let is_stale = is_silent && (is_cleared || (HAS_LAYERS && clock.has_leapt));
    let has_no_value = inbox.update.word == NO_VALUE;
    var channel = stored(row);
    if !channel.seen || is_reset || scores_are_gone || is_stale || has_no_value {
        channel = Channel(false, Anchor(rule.initial, Drive(OP_SET, 0.0, 0.0, vec4f()), rule.initial, 0.0, 0.0), now, now);
    }
    if inbox.update.sequence >= 0 && !has_no_value {
        channel = take_signal(channel, now, rule.own, rule.curve, inbox.update);
    }
    if marker != 0u && (has_joined || marker != word(PIXEL_COLUMN, row)) {
        channel = take_marker(channel, now, rule.marker, rule.curve, marker & 255u, rule.range);
    }
    let memory = u32(inbox.memory.last << 16u) | inbox.memory.time_left;
    let own = column_word(min(column, COLUMNS - 1), channel, now, rule.range, vec2u(marker, memory));
    return select(own, inbox.last_word, column == WORD_COLUMN);
}
