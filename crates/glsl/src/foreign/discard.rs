//! A pass that is fused with others cannot `discard`. It notes that instead, and leaves its function.

use crate::lex::{self, Token};

/// A global `bool`.
pub const DISCARDED: &str = "isf_Discarded";

pub fn replaced(tokens: &[Token]) -> Vec<Token> {
    let (mut out, mut open, mut result) = (Vec::<Token>::with_capacity(tokens.len()), 0, "void");
    for (at, token) in tokens.iter().enumerate() {
        if open == 0 && token.is("(") && at >= 2 {
            result = &tokens[at - 2].text;
        }
        open += lex::nesting(token);
        if token.is(";")
            && let Some(discard) = out.pop_if(|last| last.is("discard"))
        {
            let leave = if result == "void" { "return".into() } else { format!("{result} isf_Any ; return isf_Any") };
            out.extend(format!("{{ {DISCARDED} = true ; {leave} ; }}").split(' ').map(|word| discard.with_text(word)));
        } else {
            out.push(token.clone());
        }
    }
    out
}
