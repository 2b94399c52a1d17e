//! A value as the 32 bits of a signal: a mantissa of 28, a tier of 3 that picks its scale, and a 0.
//!
//! A cue's word is 0 for a stop. Else it is [`PLAYS`], plus 4 times the tick in which the cue first showed, modulo
//! 24,000, plus 2^17 times its age in units of 64 ticks.

pub const TIERS: i32 = 8;
pub const MANTISSA_END: i32 = 1 << 27;
/// Puts a channel back at its start. No value has this word, since 0 fits the finest tier.
pub const NO_VALUE: i32 = 2 * (TIERS - 1);

/// In a resend, the value is a cue's, and only for a channel that has lost its own. In a call, it goes before a cue
/// that starts with it.
pub const BY_A_CUE: i32 = 1;
/// With [`BY_A_CUE`] in a resend: the value is from before the steps of the cues that play, which are due again.
pub const REPLAYS: i32 = 16;
pub const PLAYS: i32 = 2;
/// The part of a cue's word that tells one play from another.
pub const PLAY_BITS: i32 = (1 << 17) - 2;

/// In ticks, from a cue's word and the sequence number of its resend.
pub fn cue_age(word: i32, sequence: u8) -> u32 {
    let start = (word & PLAY_BITS) >> 2;
    (word.cast_unsigned() >> 17) * 64 + ((i32::from(sequence) + 1 - start) & 63) as u32
}

/// What a value is multiplied by to give its mantissa. A power of two keeps 1 and 0.5 exact.
pub fn scale(tier: i32) -> f64 {
    2_f64.powi(25 - 6 * tier)
}

pub fn word(value: f64) -> Result<i32, String> {
    let fits = |mantissa: f64| (f64::from(-MANTISSA_END)..f64::from(MANTISSA_END)).contains(&mantissa);
    let found = (0..TIERS).map(|tier| ((value * scale(tier)).floor(), tier)).find(|&(mantissa, _)| fits(mantissa));
    let largest = f64::from(MANTISSA_END) / scale(TIERS - 1);
    let (mantissa, tier) =
        found.ok_or_else(|| format!("{value:e} is beyond the ±{largest:.1e} that a data pack can send"))?;
    Ok(mantissa as i32 * 16 + 2 * tier)
}

pub fn value(word: i32) -> f64 {
    f64::from(word >> 4) / scale((word & 14) / 2)
}
