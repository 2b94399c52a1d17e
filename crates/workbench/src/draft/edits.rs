//! The changes to a pipeline that touch several places in its text.

use super::{
    handles::items,
    json_text::{JsonText, child, numbers},
};
use serde_json::{Value, json};

/// `wanted`, or that with a number, so that no channel or cue has it yet.
pub fn free_name(pipeline: &Value, wanted: &str) -> String {
    let channels = items(pipeline, "/channels").iter().filter_map(|channel| channel["name"].as_str());
    let cues = pipeline["cues"].as_object().into_iter().flat_map(|cues| cues.keys().map(String::as_str));
    let taken: Vec<_> = channels.chain(cues).collect();
    let wanted = postfx_core::graph::plain_name(wanted);
    let wanted = if wanted.starts_with(char::is_alphabetic) { wanted } else { format!("channel_{wanted}") };
    let mut names = [wanted.clone()].into_iter().chain((2..).map(|number| format!("{wanted}_{number}")));
    names.find(|name| !taken.iter().any(|taken| taken.eq_ignore_ascii_case(name))).unwrap_or(wanted)
}

/// The pointer to the list of a cue's steps.
pub fn steps_of(pipeline: &Value, cue: &str) -> String {
    let own = child("/cues", cue);
    if pipeline["cues"][cue].is_object() { child(&own, "steps") } else { own }
}

/// Whether `name` is that of `channel`, or of one of its components.
fn names(name: &Value, channel: &str) -> bool {
    name.as_str().is_some_and(|name| name.split('.').next() == Some(channel))
}

/// Whether a binding or a step in `json` names `channel`.
pub fn uses(json: &Value, channel: &str) -> bool {
    match json {
        Value::Array(items) => items.iter().any(|item| uses(item, channel)),
        Value::Object(entries) => {
            let mut entries = entries.iter().filter(|(key, _)| !key.starts_with('_'));
            names(&json["channel"], channel) || entries.any(|(_, value)| uses(value, channel))
        }
        _ => false,
    }
}

impl JsonText {
    /// Binds the parameter at `param` to a new channel that starts at `value`, so that the image stays as it is.
    pub fn bind(&mut self, param: &str, wanted_name: &str, value: &[f64], range: Option<[f64; 2]>) {
        let name = free_name(&self.value().unwrap_or_default(), wanted_name);
        let mut channel = json!({ "name": name });
        if value != [0.0] {
            channel["initial"] = numbers(value);
        }
        if let Some(range) = range.filter(|&[low, high]| value.len() == 1 && low != high && [low, high] != [0.0, 1.0]) {
            channel["marker_range"] = numbers(&range);
        }
        self.push("/channels", &channel);
        self.set(param, &json!({ "channel": name }));
    }

    pub fn rename_channel(&mut self, index: usize, new: &str) {
        let pipeline = self.value().unwrap_or_default();
        let Some(old) = pipeline["channels"][index]["name"].as_str() else { return };
        self.set(&format!("/channels/{index}/name"), &json!(new));
        self.rename_uses(old, new);
    }

    fn rename_uses(&mut self, old: &str, new: &str) {
        self.for_each("", |key, own| match (key == "channel").then(|| own.value()).flatten() {
            Some(name) if names(&name, old) => {
                own.set("", &json!(name.as_str().map(|name| name.replacen(old, new, 1))))
            }
            _ if key.starts_with('_') => {}
            _ => own.rename_uses(old, new),
        });
    }

    /// Gives a channel or a step these keys of a motion, and none of the others.
    pub fn set_motion(&mut self, at: &str, motion: &Value) {
        for key in ["op", "rate", "over", "ease"] {
            match motion.get(key) {
                Some(value) => self.set(&child(at, key), value),
                None => self.remove(&child(at, key)),
            }
        }
        if !motion["op"].as_str().is_some_and(|op| op.starts_with("accelerated")) {
            self.remove(&child(at, "max_speed"));
        }
    }

    pub fn set_loop(&mut self, cue: &str, period: Option<f64>) {
        let Some(period) = period else { return self.remove(&child(cue, "loop")) };
        if self.value().is_some_and(|pipeline| pipeline.pointer(cue).is_some_and(Value::is_array)) {
            self.wrap(cue, "steps");
        }
        self.set(&child(cue, "loop"), &numbers(&[period]));
    }

    pub fn move_pass(&mut self, from: usize, to: usize) {
        let mut order: Vec<_> = (0..=from.max(to)).filter(|&index| index != from).collect();
        order.insert(to, from);
        self.reorder("/passes", &order);
    }
}
