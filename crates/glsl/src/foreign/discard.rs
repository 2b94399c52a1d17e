//! A pass that is fused with others cannot `discard`. It notes that instead, and leaves its function.

use crate::lex::{self, Token};

/// A global `bool`.
pub const DISCARDED: &str = "isf_Discarded";

pub fn replaced(tokens: &[Token]) -> Vec<Token> {
    let (mut out, mut open, mut has_callers) = (Vec::<Token>::with_capacity(tokens.len()), 0, false);
    let (mut result, mut function) = (&tokens[..0], "");
    for (at, token) in tokens.iter().enumerate() {
        if open == 0 && token.is("(") && at >= 2 {
            // An array's length follows its type.
            let length = tokens[at - 2].is("]").then(|| tokens[..at].iter().rposition(|token| token.is("["))).flatten();
            (result, function) = (&tokens[length.unwrap_or(at - 1).saturating_sub(1)..at - 1], &tokens[at - 1].text);
        }
        open += lex::nesting(token);
        if token.is(";")
            && let Some(discard) = out.pop_if(|last| last.is("discard"))
        {
            has_callers |= !matches!(function, "main" | "mainImage");
            let result = Vec::from_iter(result.iter().map(|token| &*token.text)).join(" ");
            let leave = if result == "void" { "return".into() } else { format!("{result} isf_Any ; return isf_Any") };
            out.extend(format!("{{ {DISCARDED} = true ; {leave} ; }}").split(' ').map(|word| discard.with_text(word)));
        } else {
            out.push(token.clone());
        }
    }
    if has_callers { with_loops_ended(&out) } else { out }
}

/// The callers of a function that has discarded go on with a value that could keep a loop running for ever.
fn with_loops_ended(tokens: &[Token]) -> Vec<Token> {
    // For each open bracket, the semicolons until a loop's condition, if it is a loop's.
    let (mut out, mut open) = (Vec::with_capacity(tokens.len()), Vec::<Option<i32>>::new());
    for (at, token) in tokens.iter().enumerate() {
        let words = |text: &str| Vec::from_iter(text.split(' ').map(|word| token.with_text(word)));
        let is_in_condition = |open: &[Option<i32>]| open.last() == Some(&Some(0));
        if (token.is(";") || token.is(")")) && is_in_condition(&open) {
            out.extend(words(if tokens[at - 1].is(";") { "true )" } else { ")" }));
        }
        out.push(token.clone());
        match (&*token.text, open.last_mut()) {
            ("(", _) => open.push(
                [("while", 0), ("for", 1)]
                    .into_iter()
                    .find_map(|(word, semicolons)| (at > 0 && tokens[at - 1].is(word)).then_some(semicolons)),
            ),
            (")", _) => _ = open.pop(),
            (";", Some(Some(semicolons))) => *semicolons -= 1,
            _ => {}
        }
        if (token.is(";") || token.is("(")) && is_in_condition(&open) {
            out.extend(words(&format!("! {DISCARDED} && (")));
        }
    }
    out
}
