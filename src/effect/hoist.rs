//! Finds what an effect works out anew in every pixel though it is the same in all of them.
//!
//! That is a `let` at the top level of the entry point which depends only on parameters, the frame and
//! channels, and any `read_channel` of a constant row. The vertex stage runs `postfx_hoist` and hands on
//! the values.

use super::{
    tokens::{self, Token},
    validate::Checked,
};
use indexmap::IndexSet;
use std::{
    collections::{HashMap, HashSet},
    fmt::Write,
    ops::Range,
};

/// Value `n` is in the variable `postfx_hoisted_n`.
#[derive(Debug)]
pub struct Value {
    /// As the author wrote it.
    pub name: String,
    pub width: usize,
}

pub struct Hoisted {
    pub text: String,
    pub values: Vec<Value>,
}

/// A declaration at the top level of the entry point that is the same in every pixel.
struct Steady<'a> {
    name: &'a str,
    statement: Range<usize>,
    initialiser: Range<usize>,
    costly: bool,
}

pub fn hoist(text: &str, tokens: &[Token], checked: &Checked) -> Option<Hoisted> {
    let spelling = |range: &Range<usize>| &text[tokens[range.start].start..tokens[range.end - 1].end()];
    let names_in = |range: Range<usize>| tokens[range].iter().filter(|token| token.is_name).map(|token| token.text);
    let start = tokens.windows(2).position(|pair| pair[0].text == "fn" && pair[1].text == checked.entry_name())?;
    let function = start..start + tokens[start..].iter().position(|token| token.text == "}" && token.depth == 0)?;
    let steady = steady_declarations(tokens, function.clone(), checked);

    let mut per_pixel = vec![true; tokens.len()];
    steady.iter().for_each(|declaration| per_pixel[declaration.statement.clone()].fill(false));
    let mut needed: HashSet<&str> = function.filter(|&at| per_pixel[at]).flat_map(|at| names_in(at..at + 1)).collect();
    let (widths, mut moved) = (checked.let_widths(), Vec::new());
    for Steady { name, initialiser, costly, .. } in steady.iter().rev() {
        match widths.get(name).copied().flatten() {
            _ if !needed.contains(name) => {}
            Some(width) if *costly => moved.push((initialiser.clone(), Value { name: (*name).into(), width })),
            _ => {
                needed.extend(names_in(initialiser.clone()));
                per_pixel[initialiser.clone()].fill(true);
            }
        }
    }
    let (lets, mut values): (Vec<_>, Vec<_>) = moved.into_iter().unzip();
    let let_count = lets.len();
    // Each range of tokens that gives way to a value, with that value's number.
    let (mut edits, mut reads): (Vec<_>, _) = (lets.into_iter().zip(0..).collect(), IndexSet::new());
    let own_names = declared_names(tokens);
    for at in (0..tokens.len()).filter(|&at| per_pixel[at] && is_constant_read(&tokens[at..], &own_names)) {
        edits.push((at..at + 4, let_count + reads.insert_full(spelling(&(at..at + 4))).0));
    }
    values.extend(reads.into_iter().map(|call| Value { name: call.into(), width: 1 }));
    if values.is_empty() {
        return None;
    }

    edits.sort_by_key(|(range, _)| range.start);
    let (mut out, mut written) = (String::new(), 0);
    for (range, number) in edits {
        _ = write!(out, "{}postfx_hoisted_{number}", &text[written..tokens[range.start].start]);
        written = tokens[range.end - 1].end();
    }
    out += &text[written..];
    let statements = steady.iter().map(|declaration| spelling(&declaration.statement));
    Some(Hoisted { text: out + &hoisting_function(&values, let_count, statements), values })
}

/// With the variables that it sets. The first `let_count` values are declared by `statements`, and the rest are reads.
fn hoisting_function<'a>(values: &[Value], let_count: usize, statements: impl Iterator<Item = &'a str>) -> String {
    let assignment = |number: usize| format!("postfx_hoisted_{number} = {};\n", values[number].name);
    let mut text = String::from("fn postfx_hoist() {\n");
    // The reads come first, since a function that a `let` calls may hold one.
    text.extend((let_count..values.len()).map(assignment));
    text.extend(statements.flat_map(|statement| [statement, "\n"]));
    text.extend((0..let_count).map(assignment));
    text += "}\n";
    for (number, value) in values.iter().enumerate() {
        let kind = ["f32", "vec2f", "vec3f", "vec4f"][value.width - 1];
        _ = writeln!(text, "var<private> postfx_hoisted_{number}: {kind};");
    }
    text
}

/// In any scope.
fn declared_names<'a>(tokens: &[Token<'a>]) -> HashSet<&'a str> {
    let typed = tokens.windows(2).filter(|pair| pair[1].text == ":").map(|pair| pair[0].text);
    (0..tokens.len()).filter_map(|at| Some(tokens::declaration(&tokens[at..])?.1.text)).chain(typed).collect()
}

fn is_constant_read(tokens: &[Token], own_names: &HashSet<&str>) -> bool {
    let [function, open, row, close, ..] = tokens else { return false };
    matches!(function.text.strip_prefix("read_channel"), Some("" | "_speed" | "_target" | "_age"))
        && (open.text, close.text) == ("(", ")")
        && (row.text.parse::<u32>().is_ok() || (row.text.starts_with("CHANNEL_") && !own_names.contains(row.text)))
}

fn steady_declarations<'a>(tokens: &[Token<'a>], function: Range<usize>, checked: &Checked) -> Vec<Steady<'a>> {
    let module = checked.steadiness();
    // By name, `Some(costly)` for a steady local and `None` for any other.
    let mut locals: HashMap<&str, Option<bool>> = HashMap::new();
    let (mut found, mut in_loop_head) = (Vec::new(), false);
    for at in function {
        let token = tokens[at];
        in_loop_head = token.text == "for" || (in_loop_head && token.text != "{");
        if token.depth == 0 && tokens[at + 1].text == ":" {
            locals.insert(token.text, None);
        }
        let Some((keyword, name)) = tokens::declaration(&tokens[at..]).filter(|_| token.depth == 1 && !in_loop_head)
        else {
            continue;
        };
        let end = at + tokens[at..].iter().position(|token| token.text == ";").unwrap_or(0);
        let initialiser = (at..end).find(|&at| tokens[at].text == "=").map_or(end, |equals| equals + 1)..end;
        let is_steady = |name: &str| match locals.get(name) {
            Some(local) => local.is_some(),
            None => module.get(name).copied().unwrap_or(!name.starts_with("dpd") && !name.starts_with("fwidth")),
        };
        let is_costly = |at: usize| {
            let Token { text, is_name, .. } = tokens[at];
            let is_call = is_name && tokens[at + 1].text == "(" && !text.starts_with("vec") && !text.ends_with("32");
            is_call || text == "/" || (is_name && locals.get(text) == Some(&Some(true)))
        };
        let steady =
            keyword != "var" && tokens[initialiser.clone()].iter().all(|token| !token.is_name || is_steady(token.text));
        let costly = keyword == "let" && initialiser.clone().any(is_costly);
        locals.insert(name.text, steady.then_some(costly));
        found.extend(steady.then_some(Steady { name: name.text, statement: at..end + 1, initialiser, costly }));
    }
    found
}
