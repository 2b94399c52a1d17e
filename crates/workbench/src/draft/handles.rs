//! The name by which `set` and `mute` reach one pass and no other.

use super::json_text::JsonText;
use serde_json::{Value, json};
use std::collections::HashMap;

pub fn items<'a>(json: &'a Value, pointer: &str) -> &'a [Value] {
    json.pointer(pointer).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// For each pass its name or its effect's. The second of several `blur` passes with no name is `blur#2`. One that
/// shares both its names has none.
pub fn handles(pipeline: &Value) -> Vec<Option<String>> {
    let names = items(pipeline, "/passes").iter().map(|pass| ["name", "effect"].map(|key| pass[key].as_str()));
    let (mut users, mut met) = (HashMap::<_, usize>::new(), HashMap::<_, usize>::new());
    for [name, effect] in names.clone() {
        name.filter(|_| name != effect).into_iter().chain(effect).for_each(|name| *users.entry(name).or_default() += 1);
    }
    let handle = |[name, effect]: [Option<_>; 2]| {
        let count = met.entry(effect?).and_modify(|count| *count += 1).or_insert(1);
        let own = name.into_iter().chain(effect).find(|name| users[name] == 1);
        own.map(String::from).or_else(|| effect.filter(|_| name.is_none()).map(|effect| format!("{effect}#{count}")))
    };
    names.map(handle).collect()
}

/// The text that is run, in which each pass answers to its handle. These names are never saved.
pub fn with_handles(text: &JsonText) -> JsonText {
    let (pipeline, mut named) = (text.value().unwrap_or_default(), text.clone());
    let mut passes = items(&pipeline, "/passes").iter().zip(handles(&pipeline));
    named.for_each("/passes", |_, own| {
        if let Some((pass, Some(handle))) = passes.next()
            && pass["name"] != handle
            && pass["effect"] != handle
        {
            own.set("/name", &json!(handle));
        }
    });
    named
}
