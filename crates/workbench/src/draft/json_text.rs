//! Changes JSON in place, by pointers such as `/passes/0/params`. Every other byte stays as it was typed.

use jsonc_parser::{
    ast,
    common::{self, Ranged},
};
use serde_json::{Value, json};
use std::ops::Range;

const BOM: char = '\u{feff}';

#[derive(Clone, Debug, Default, PartialEq)]
pub struct JsonText(pub String);

/// An item of a list, whose key is its index, or an entry of an object.
struct Member {
    key: String,
    whole: Range<usize>,
    value: Range<usize>,
}

/// The pointer to `key` in `parent`.
pub fn child(parent: &str, key: impl ToString) -> String {
    format!("{parent}/{}", key.to_string().replace('~', "~0").replace('/', "~1"))
}

/// A whole number has no decimal point.
pub fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { json!(value as i64) } else { json!(value) }
}

/// One number, or a list of several.
pub fn numbers(values: &[f64]) -> Value {
    if let [one] = values { number(*one) } else { values.iter().copied().map(number).collect() }
}

/// On one line, as the manual writes it.
pub fn inline(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", ")),
        Value::Object(entries) if !entries.is_empty() => {
            let entries = entries.iter().map(|(key, value)| format!("{}: {}", json!(key), inline(value)));
            format!("{{ {} }}", entries.collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}

fn split(pointer: &str) -> Option<(&str, String)> {
    pointer.rsplit_once('/').map(|(parent, key)| (parent, key.replace("~1", "/").replace("~0", "~")))
}

/// What lies within a pass, a channel or a step stays on its line.
fn is_in_an_item(pointer: &str) -> bool {
    pointer.split('/').any(|key| key.parse::<usize>().is_ok())
}

impl JsonText {
    pub fn value(&self) -> Option<Value> {
        serde_json::from_str(self.0.trim_start_matches(BOM)).ok()
    }

    fn find(&self, pointer: &str) -> Option<Range<usize>> {
        match split(pointer) {
            Some((parent, key)) => Some(self.members(parent).into_iter().find(|member| member.key == key)?.value),
            None => Some(self.0.len() - self.0.trim_start_matches(BOM).trim_start().len()..self.0.trim_end().len()),
        }
    }

    fn members(&self, pointer: &str) -> Vec<Member> {
        let Some((start, text)) = self.find(pointer).and_then(|range| Some((range.start, self.0.get(range)?))) else {
            return Vec::new();
        };
        let placed = |range: common::Range| start + range.start..start + range.end;
        let member = |key, whole, value| Member { key, whole: placed(whole), value: placed(value) };
        match jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default()).map(|parsed| parsed.value) {
            Ok(Some(ast::Value::Array(list))) => {
                let items = list.elements.iter().enumerate();
                items.map(|(index, item)| member(index.to_string(), item.range(), item.range())).collect()
            }
            Ok(Some(ast::Value::Object(object))) => {
                let entries = object.properties.iter();
                entries.map(|entry| member(entry.name.as_str().into(), entry.range, entry.value.range())).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Makes the objects that lead to it, if they are missing.
    pub fn set(&mut self, pointer: &str, value: &Value) {
        match value {
            Value::Array(items) if items.first().is_some_and(Value::is_object) && !is_in_an_item(pointer) => {
                self.set(pointer, &json!([]));
                items.iter().for_each(|item| self.push(pointer, item));
            }
            Value::Object(entries) if !entries.is_empty() && !is_in_an_item(pointer) => {
                self.set(pointer, &json!({}));
                entries.iter().for_each(|(key, value)| self.set(&child(pointer, key), value));
            }
            _ => match (self.find(pointer), split(pointer)) {
                (Some(range), _) => self.0.replace_range(range, &inline(value)),
                (None, Some((parent, key))) => {
                    if self.find(parent).is_none() {
                        self.set(parent, &json!({}));
                    }
                    self.add(parent, &format!("{}: {}", json!(key), inline(value)));
                }
                (None, None) => {}
            },
        }
    }

    /// Makes the list, if it is missing.
    pub fn push(&mut self, list: &str, item: &Value) {
        if self.find(list).is_none() {
            self.set(list, &json!([]));
        }
        self.add(list, &inline(item));
    }

    /// Spaced as its neighbours are. It comes last, but before a pipeline's `passes`.
    fn add(&mut self, parent: &str, text: &str) {
        let Some(range) = self.find(parent).filter(|range| self.0[range.clone()].starts_with(['{', '['])) else {
            return;
        };
        let members = self.members(parent);
        let separator = match &members[..] {
            [] => return self.fill(range, text, is_in_an_item(parent)),
            [only] => match &self.0[range.start + 1..only.whole.start] {
                gap if gap.contains('\n') => format!(",{gap}"),
                _ => ", ".into(),
            },
            [.., before, last] => self.0[before.whole.end..last.whole.start].into(),
        };
        match members.iter().find(|member| parent.is_empty() && member.key == "passes") {
            Some(passes) => self.0.insert_str(passes.whole.start, &format!("{text}{separator}")),
            None => self.0.insert_str(members[members.len() - 1].whole.end, &format!("{separator}{text}")),
        }
    }

    /// Gives an empty list or object its first member.
    fn fill(&mut self, range: Range<usize>, text: &str, stays_on_its_line: bool) {
        let indent_of = |line: &str| line[..line.len() - line.trim_start_matches([' ', '\t']).len()].to_owned();
        let indent = indent_of(self.0[..range.start].rsplit('\n').next().unwrap_or_default());
        let newline = if self.0.contains("\r\n") { "\r\n" } else { "\n" };
        let inside = match self.0.lines().map(indent_of).find(|step| !step.is_empty()) {
            Some(step) if !stays_on_its_line => format!("{newline}{indent}{step}{text}{newline}{indent}"),
            _ if self.0[range.clone()].starts_with('{') => format!(" {text} "),
            _ => text.into(),
        };
        self.0.replace_range(range.start + 1..range.end - 1, &inside);
    }

    pub fn remove(&mut self, pointer: &str) {
        let Some((parent, key)) = split(pointer) else { return };
        let (members, Some(around)) = (self.members(parent), self.find(parent)) else { return };
        let Some(index) = members.iter().position(|member| member.key == key) else { return };
        let own = &members[index].whole;
        let range = match (members[..index].last(), members.get(index + 1)) {
            (_, Some(next)) => own.start..next.whole.start,
            (Some(before), None) => before.whole.end..own.end,
            (None, None) => around.start + 1..around.end - 1,
        };
        self.0.replace_range(range, "");
    }

    pub fn rename(&mut self, parent: &str, old: &str, new: &str) {
        let Some(member) = self.members(parent).into_iter().find(|member| member.key == old) else { return };
        self.0.replace_range(member.whole.start..member.value.start, &format!("{}: ", json!(new)));
    }

    /// Makes a value the entry `key` of a new object.
    pub fn wrap(&mut self, pointer: &str, key: &str) {
        let Some(range) = self.find(pointer) else { return };
        self.0.insert_str(range.end, " }");
        self.0.insert_str(range.start, &format!("{{ {}: ", json!(key)));
    }

    /// Lets `change` work on the value of each member, with its key. That parses the text once, and not once for each.
    pub fn for_each(&mut self, pointer: &str, mut change: impl FnMut(&str, &mut Self)) {
        let (mut changed, mut done) = (String::new(), 0);
        for Member { key, value, .. } in self.members(pointer) {
            let mut own = Self(self.0[value.clone()].into());
            change(&key, &mut own);
            changed.extend([&self.0[done..value.start], &own.0]);
            done = value.end;
        }
        self.0.replace_range(..done, &changed);
    }

    /// Puts the item that was at `order[place]` in each place.
    pub fn reorder(&mut self, list: &str, order: &[usize]) {
        let (members, old) = (self.members(list), self.0.clone());
        for (place, &from) in members.iter().zip(order).rev() {
            self.0.replace_range(place.whole.clone(), &old[members.get(from).unwrap_or(place).whole.clone()]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_not_changed_keeps_its_bytes() {
        let lines = |lines: &[&str]| JsonText(lines.join("\r\n"));
        let mut text = lines(&[
            "\u{feff}{",
            "\t\"_é\" : 1.50e0,",
            "\t\"passes\": [",
            "\t\t{\"effect\":\"a\",\"params\":{\"x\":1.0}},",
            "\t\t{ \"effect\": \"b\" },",
            "\t\t{ \"effect\": \"c\" }",
            "\t]",
            "}",
        ]);
        text.set("/passes/0/params/x", &numbers(&[0.5, 2.0]));
        text.set("/passes/1/params/y", &json!("\""));
        text.remove("/passes/2");
        text.reorder("/passes", &[1, 0]);
        text.set("/cues/in", &json!([{ "at": 0 }, { "at": 1 }]));
        text.rename("/cues", "in", "out");
        text.for_each("/cues/out", |index, step| step.set("/at", &json!(index.parse::<u8>().unwrap() * 2)));
        let expected = lines(&[
            "\u{feff}{",
            "\t\"_é\" : 1.50e0,",
            "\t\"cues\": {",
            "\t\t\"out\": [",
            "\t\t\t{ \"at\": 0 },",
            "\t\t\t{ \"at\": 2 }",
            "\t\t]",
            "\t},",
            "\t\"passes\": [",
            "\t\t{ \"effect\": \"b\", \"params\": { \"y\": \"\\\"\" } },",
            "\t\t{\"effect\":\"a\",\"params\":{\"x\":[0.5, 2]}}",
            "\t]",
            "}",
        ]);
        assert_eq!(text, expected);
    }
}
