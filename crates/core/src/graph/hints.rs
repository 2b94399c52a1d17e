//! Says what to write, where a pass has the right thing in the wrong place or form.

use super::params::Sources;
use crate::{
    effect::Effect,
    error::{Diagnostics, brief, nearest},
    json::Json,
    spec::ParamType,
};

/// Rewords the errors of keys that the effect knows, but in another part of the pass.
pub fn misplaced_keys(effect: &Effect, pass: &Json, errors: &mut Diagnostics) {
    const OWN: [&str; 8] = ["effect", "name", "inputs", "output", "params", "defines", "blend", "when"];
    let sections: [(&str, &str, Vec<&String>); 3] = [
        ("params", "a parameter", effect.params.keys().collect()),
        ("inputs", "an input", effect.inputs.keys().collect()),
        ("defines", "a define", effect.manifest.defines.keys().collect()),
    ];
    for (section, kind, names) in &sections {
        for name in names {
            let others = sections.iter().filter(|(_, _, names)| !names.contains(name));
            let places = others.filter_map(|(other, ..)| pass.get(other));
            for place in places.chain((!OWN.contains(&name.as_str())).then_some(pass)) {
                let Some(value) = place.get(name) else { continue };
                let text = value.span.source.text.get(value.span.range.clone()).filter(|text| text.len() <= 60);
                let text = text.filter(|text| !text.contains('\n')).unwrap_or("...");
                let text = match *section == "inputs" && text.starts_with('"') && is_file(text.trim_matches('"')) {
                    true => format!("{{ \"image\": {text} }}"),
                    false => text.into(),
                };
                let cause =
                    format!("`{name}` is {kind} of this effect; write `\"{section}\": {{ \"{name}\": {text} }}`");
                errors.replace(place.key_error(name, cause));
            }
        }
    }
}

pub fn is_file(name: &str) -> bool {
    name.contains(['.', '/', '\\'])
}

/// For a parameter that was given a string.
pub fn text_for_a_number(text: &str, kind: ParamType, Sources { channels, outer }: &Sources) -> String {
    let text = brief(text);
    let is_number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let channel = nearest(text, channels.wholes().map(|(name, _)| name));
    let fix = if is_number(text).is_some() || ["true", "false"].contains(&text) {
        "leave out the quotes".into()
    } else if let Some(percent) = text.strip_suffix('%').and_then(is_number) {
        format!("write {}", percent / 100.0)
    } else if outer.contains_key(text) {
        format!("to hand on that parameter, write `{{ \"param\": \"{text}\" }}`")
    } else if kind.width() > 2 && channels.by_name(text).is_err() {
        "write a list or a colour, such as [1, 0.5, 0] or \"#ff8000\" for orange".into()
    } else {
        format!("to follow a channel, write `{{ \"channel\": \"{}\" }}`", channel.unwrap_or(text))
    };
    format!("expected a number, true or false, found string \"{text}\"; {fix}")
}
