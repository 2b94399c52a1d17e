//! Cues: inputs to channels, each at its own time after a `play`.

use super::{ChannelInput, ChannelTable, DriveRequest, request::check_seconds};
use crate::{
    error::{Diagnostics, Result, brief, check_count},
    json::Json,
    limits,
    spec::{OrObject, PipelineSpec, StepSpec, is_name},
};
use std::collections::HashSet;

#[derive(Clone, Debug)]
pub struct CueStep {
    pub at: f64,
    /// Its index in the file's list.
    pub item: usize,
    /// The channel's first entry, and an input for each of its entries.
    pub channel: usize,
    pub inputs: Vec<ChannelInput>,
}

#[derive(Clone, Debug)]
pub struct Cue {
    pub name: String,
    /// By their times, and then as the file lists them.
    pub steps: Vec<CueStep>,
    /// The time from one round to the next, if it loops.
    pub period: Option<f64>,
}

impl Cue {
    pub(super) fn read_all(
        spec: &PipelineSpec,
        json: &Json,
        table: &ChannelTable,
        errors: &mut Diagnostics,
    ) -> Vec<Self> {
        let (mut cues, mut names, mut step_count) = (Vec::new(), HashSet::new(), 0);
        for (index, (name, given)) in spec.cues.iter().enumerate() {
            let at = json.item(index);
            let (steps, period) = match given {
                OrObject::Short(steps) => (steps, None),
                OrObject::Long(cue) => (&cue.steps, cue.period),
            };
            step_count += steps.len();
            let counts = check_count(index + 1, limits::CUES, "cues")
                .and_then(|()| check_count(step_count, limits::CUE_STEPS, "steps in all cues"));
            if errors.keep(counts.map_err(|cause| json.key_error(name, cause))).is_none() {
                break;
            } else if !is_name(name) {
                errors.add(json.key_error(name, "a cue's name is a letter, then letters, digits and `_`"));
            } else if table.by_upper_name(&name.to_uppercase()).is_some() || !names.insert(name.to_uppercase()) {
                let cause =
                    format!("there is already a channel or cue `{}`; letter case does not tell two apart", brief(name));
                errors.add(json.key_error(name, cause));
            }
            errors.keep(at.check_range("loop", period, limits::SHORTEST_LOOP..=limits::CUE_SECONDS));
            let read = |(item, step)| errors.keep(CueStep::new(step, item, at.key("steps").item(item), period, table));
            let mut steps: Vec<_> = steps.iter().enumerate().filter_map(read).collect();
            steps.sort_by(|a, b| a.at.total_cmp(&b.at));
            cues.push(Self { name: name.clone(), steps, period });
        }
        cues
    }

    /// Its period, or else the time by which its last step has begun and all with `over` have ended.
    pub fn length(&self) -> f64 {
        self.period
            .unwrap_or_else(|| self.steps.iter().map(|step| step.at + step.inputs[0].drive.over).fold(0.0, f64::max))
    }
}

impl CueStep {
    fn new(spec: &StepSpec, item: usize, json: &Json, period: Option<f64>, table: &ChannelTable) -> Result<Self> {
        let refused = |(key, cause): (&str, String)| json.key(key).error(cause);
        let StepSpec { at, op, rate, max_speed, over, ease, from, value, .. } = *spec;
        if let Some(period) = period.filter(|&period| at > period) {
            return Err(refused(("at", format!("this step is after the end of its loop, at {period} seconds"))));
        }
        let channel = table.by_name(&spec.channel).and_then(|rows| table.whole(rows));
        let channel = channel.map_err(|cause| refused(("channel", cause)))?;
        let inputs = table.checked_inputs(channel, &value, DriveRequest { op, rate, max_speed, over, ease, from });
        if rate.is_some() && inputs.as_ref().is_ok_and(|inputs| inputs[0].drive.rate == 0.0) && op.is_none() {
            return Err(
                json.key_error("rate", "this `rate` would do nothing; add `\"op\": \"linear\"`, or use `over` alone")
            );
        }
        Ok(Self {
            at: check_seconds("at", at).map_err(refused)? + 0.0,
            item,
            channel,
            inputs: inputs.map_err(refused)?,
        })
    }
}
