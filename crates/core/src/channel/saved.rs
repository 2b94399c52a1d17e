//! Channels as text that a host can store. The format is stable: every later version must read it.

use super::{Drive, DriveRequest, Motion, OLDEST_AGE, Op};
use crate::{
    assets,
    error::{Diagnostics, Result, SourceFile},
    json::Json,
    spec::{self, Ease},
};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// By name. Each motion is anchored at the moment that is saved, which once it has been read is time 0.
#[derive(Clone, Default)]
pub struct SavedState {
    pub motions: Vec<(String, Motion)>,
    /// Each that plays, with the seconds since it started.
    pub cues: IndexMap<String, f64>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct State {
    version: u32,
    channels: IndexMap<String, Saved>,
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    cues: IndexMap<String, f64>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Eased {
    over: f64,
    ease: Ease,
    elapsed: f64,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    op: Op,
    rate: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_speed: Option<f64>,
    target: f64,
    output: f64,
    speed: f64,
    /// The distance that is left, whose sign says which way round a wrapping channel goes.
    distance: f64,
    age: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    eased: Option<Eased>,
    /// A component's part of its vector's line.
    #[serde(skip_serializing_if = "Option::is_none")]
    share: Option<f64>,
}

/// Channels that have had no input are left out.
pub fn write(SavedState { motions, cues }: SavedState) -> String {
    let fit = |number: f64| number.clamp(f32::MIN.into(), f32::MAX.into());
    let saved = |motion: Motion| {
        let (Drive { op, rate, max_speed, over, ease }, Motion { target, elapsed, share, .. }) = (motion.drive, motion);
        let [output, speed, distance] = [motion.value, motion.speed, motion.distance].map(fit);
        // One that has arrived stays so.
        let elapsed = if motion.is_resting() { over } else { elapsed };
        Saved {
            op,
            rate,
            max_speed: max_speed.is_finite().then_some(max_speed),
            target,
            output,
            speed,
            distance,
            age: (motion.since - motion.started).clamp(0.0, OLDEST_AGE),
            eased: (op == Op::Eased).then_some(Eased { over, ease, elapsed }),
            share: (share != 1.0).then_some(share),
        }
    };
    let seen = motions.into_iter().filter(|(_, motion)| motion.seen);
    let channels = seen.map(|(name, motion)| (name, saved(motion))).collect();
    serde_json::json!(State { version: 1, channels, cues }).to_string()
}

pub fn read(text: &str) -> Result<SavedState> {
    let json = Json::parse(&SourceFile::new("<saved state>", assets::decode_text(text.as_bytes())))?;
    spec::check_version(&json)?;
    let mut errors = Diagnostics::default();
    let (channels, cues) =
        json.read::<State>(&mut errors).map(|state| (state.channels, state.cues)).unwrap_or_default();
    errors.check()?;
    cues.iter().try_for_each(|(name, &seconds)| json.key("cues").check_range(name, Some(seconds), 0.0..=1e15))?;
    let motion = |(name, saved): (String, Saved)| {
        let (Saved { op, rate, max_speed, target, output, speed, distance, age, eased, share }, at) =
            (saved, json.key("channels").key(&name));
        let (over, ease) = eased.as_ref().map(|eased| (eased.over, eased.ease)).unzip();
        let request = DriveRequest { op: Some(op), rate: Some(rate), max_speed, over, ease, from: None };
        let drive = request.drive().map_err(|(key, cause)| at.key(key).error(cause))?;
        let (share, elapsed) =
            (share.unwrap_or(1.0).clamp(1e-100, 1.0), eased.map_or(0.0, |eased| eased.elapsed.max(0.0)));
        let (seen, value, since, started) = (true, output, 0.0, -age.clamp(0.0, OLDEST_AGE));
        Ok((name, Motion { seen, target, drive, value, speed, distance, share, since, elapsed, started }))
    };
    Ok(SavedState { motions: channels.into_iter().map(motion).collect::<Result<_>>()?, cues })
}
