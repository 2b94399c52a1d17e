// Advances each cue's clock by a frame, in a row of `CUE_WORDS` texels. The pass `channels` then takes its steps.

// The part of a signal's word that tells one play from another. `word.rs` describes the word.
const PLAY_BITS = 0x1fffeu;

// The game's clock gives the time since the start but for whole periods, and the word's top bits give those.
fn resent_position(bits: u32, clock: Clock) -> vec2u {
    let tick = (bits & PLAY_BITS) >> 2u;
    let start = tick / 20u * SECOND + tick % 20u * SECOND / 20u;
    let since = time_of((clock.stamp - HAS_RUN + GAME_PERIOD - start) % GAME_PERIOD);
    let periods = round((f32(bits >> 17u) * 3.2 - f32(since.x)) / 1200.0);
    if periods < 0.0 {
        return EARLY;
    }
    return plus(since, vec2u(1200u * u32(periods), EARLY.y));
}

fn cue_word(column: i32, cue: i32) -> u32 {
    let row = CUE_ROW + cue;
    let clock = advanced_clock();
    let clear = inbox_of(CLEAR_ROW, clock, false, false).update;
    let has_joined = HAS_LAYERS && inbox_of(ROWS, clock, false, false).update.sequence >= 0;
    let inbox = inbox_of(row, clock, false, has_joined);
    let is_silent = max(inbox.showing.call.sequence, inbox.showing.resend.sequence) < 0;
    let is_dropped = has_joined || clear.word != 0 || (HAS_LAYERS && clock.has_leapt && is_silent);

    let last = select(word(0, row), 0u, is_dropped);
    var play = last >> 8u;
    var position = vec2u(word(1, row), word(2, row));
    if (last & STARTS) != 0u {
        position = EARLY;
    }
    var flags = 0u;
    if (last & GOES_ON) != 0u {
        position = plus(position, time_of(clock.elapsed));
        flags = RUNS | select(0u, GOES_ON, position.x < table_word(cue));
    }
    if inbox.update.sequence >= 0 {
        let bits = bitcast<u32>(inbox.update.word);
        if bits == 0u {
            flags &= ~GOES_ON;
        } else if !inbox.update.is_resend {
            flags |= STARTS | GOES_ON;
        } else if (bits & PLAY_BITS) != play {
            flags = RUNS | IS_RESTORED | GOES_ON;
            position = resent_position(bits, clock);
        }
        play = bits & PLAY_BITS;
    }
    let memory = u32(inbox.memory.last << 16u) | inbox.memory.time_left;
    var words = array(flags | (play << 8u), position.x, position.y, memory, inbox.last_word);
    return words[column];
}

fn advance_cues(uv: vec2f) -> vec4f {
    let size = vec2i(CUE_WORDS, CLEAR_ROW - CUE_ROW);
    let texel = min(vec2i(uv * vec2f(size)), size - 1);
    return to_color(cue_word(texel.x, texel.y));
}
