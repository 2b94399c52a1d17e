//! A three-way merge of JSON: the panel's changes, made again in a file that an editor has changed meanwhile.

use super::json_text::{JsonText, child};
use indexmap::IndexSet;
use serde_json::Value;

pub struct Merged {
    pub text: JsonText,
    /// Where both changed the same thing. The editor's change stands there.
    pub conflicts: Vec<String>,
}

/// `None` unless all three are JSON objects.
pub fn merge(base: &JsonText, ours: &JsonText, theirs: &JsonText) -> Option<Merged> {
    let mut merged = Merged { text: theirs.clone(), conflicts: Vec::new() };
    merged.value("", Some(&base.value()?), Some(&ours.value()?), Some(&theirs.value().filter(Value::is_object)?));
    Some(merged)
}

/// Where each item of `base` is in `other`: one that is equal, or else the next with the same names.
fn pair(base: &[Value], other: &[Value]) -> Vec<Option<usize>> {
    let is_alike = |a: &Value, b: &Value| ["effect", "name", "channel"].iter().all(|key| a[key] == b[key]);
    let (mut places, mut is_taken) = (vec![None; base.len()], vec![false; other.len()]);
    for matches in [Value::eq as fn(&Value, &Value) -> bool, is_alike] {
        for (item, place) in base.iter().zip(&mut places).filter(|(_, place)| place.is_none()) {
            *place = (0..other.len()).find(|&index| !is_taken[index] && matches(item, &other[index]));
            place.iter().for_each(|&index| is_taken[index] = true);
        }
    }
    places
}

impl Merged {
    /// `at` points into their text.
    fn value(&mut self, at: &str, base: Option<&Value>, ours: Option<&Value>, theirs: Option<&Value>) {
        match (ours, theirs) {
            _ if ours == base || ours == theirs => {}
            (Some(Value::Object(ours)), Some(Value::Object(theirs))) => {
                let base = base.and_then(Value::as_object);
                for key in ours.keys().chain(base.iter().flat_map(|base| base.keys())).collect::<IndexSet<_>>() {
                    self.value(&child(at, key), base.and_then(|base| base.get(key)), ours.get(key), theirs.get(key));
                }
            }
            (Some(Value::Array(ours)), Some(Value::Array(theirs)))
                if ours.iter().chain(theirs).all(Value::is_object) =>
            {
                self.list(at, base.and_then(Value::as_array).map_or(&[], Vec::as_slice), ours, theirs);
            }
            _ if theirs != base => self.conflicts.push(at.into()),
            (Some(ours), _) => self.text.set(at, ours),
            (None, _) => self.text.remove(at),
        }
    }

    fn list(&mut self, at: &str, base: &[Value], ours: &[Value], theirs: &[Value]) {
        let (in_ours, in_theirs) = (pair(base, ours), pair(base, theirs));
        // The place of each item in our list and in theirs, in the order of `base`.
        let (mut places, mut removed, mut length) = (Vec::new(), Vec::new(), theirs.len());
        for (item, both) in base.iter().zip(in_ours.iter().copied().zip(in_theirs)) {
            match both {
                (Some(our), Some(their)) => {
                    self.value(&child(at, their), Some(item), Some(&ours[our]), Some(&theirs[their]));
                    places.push((our, their));
                }
                (None, Some(their)) if theirs[their] == *item => removed.push(their),
                (None, Some(their)) => self.conflicts.push(child(at, their)),
                (Some(our), None) if ours[our] != *item => self.conflicts.push(at.into()),
                _ => {}
            }
        }
        for our in (0..ours.len()).filter(|&our| !in_ours.contains(&Some(our))) {
            self.text.push(at, &ours[our]);
            places.push((our, length));
            length += 1;
        }
        if places.is_sorted_by_key(|&(_, their)| their) {
            let (slots, mut order): (Vec<_>, Vec<_>) = (places.clone(), (0..length).collect());
            places.sort();
            slots.iter().zip(places).for_each(|(&(_, slot), (_, their))| order[slot] = their);
            self.text.reorder(at, &order);
        } else if !places.is_sorted() {
            self.conflicts.push(at.into());
        }
        removed.sort();
        removed.iter().rev().for_each(|their| self.text.remove(&child(at, their)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    /// Each word is an effect of one letter, and perhaps its amount.
    fn pipeline(passes: &str) -> JsonText {
        let pass = |word: &str| json!({ "effect": word[..1], "params": { "amount": word[1..] } });
        JsonText(json!({ "passes": passes.split_whitespace().map(pass).collect::<Value>() }).to_string())
    }

    #[test]
    fn both_sides_changes_are_kept_and_the_editor_wins_a_conflict() {
        for (ours, theirs, expected, conflicts) in [
            ("a1 b c", "x a b c2", "x a1 b c2", 0),
            ("c a b", "a b2 x c", "c a x b2", 0),
            ("y a c", "c b a", "c a y", 1),
            ("a c y", "x a b c", "x a c y", 0),
            ("a1 b1 c", "a2 b c", "a2 b1 c", 1),
            ("a c", "a b2 c", "a b2 c", 1),
            ("a b1 c", "a c", "a c", 1),
        ] {
            let merged = merge(&pipeline("a b c"), &pipeline(ours), &pipeline(theirs)).unwrap();
            let outcome = (merged.text.value(), merged.conflicts.len());
            assert_eq!(outcome, (pipeline(expected).value(), conflicts), "{ours} with {theirs}");
        }
    }
}
