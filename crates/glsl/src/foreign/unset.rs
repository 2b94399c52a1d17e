//! WebGL sets a variable to zero each time that its declaration runs, and naga only when its function starts.

use crate::{
    Type,
    lex::{self, Token},
};

/// Gives each number, vector and matrix that is declared with no value a zero.
pub fn with_zeros(tokens: &[Token]) -> Vec<Token> {
    let mut out: Vec<Token> = Vec::with_capacity(tokens.len());
    // `declared` is the type of the declaration that is being read, and the brackets that are open around it.
    let (mut open, mut has_members, mut declared) = (0, false, None::<(&Token, i32)>);
    for (at, token) in tokens.iter().enumerate() {
        let ahead = |steps: usize| tokens.get(at + steps).map_or("", |token| &*token.text);
        let mut before = out.iter().rev().map(|token| &*token.text).take(4);
        let last = before.find(|word| !matches!(*word, "highp" | "mediump" | "lowp")).unwrap_or(";");
        let starts_statement = matches!(last, ";" | "{" | "}" | ":") || (last == "(" && before.next() == Some("for"));
        match &*token.text {
            "{" => has_members = out.last().is_some_and(Token::is_name) && !matches!(last, "else" | "do"),
            "}" => has_members = false,
            ";" => declared = None,
            word if starts_statement && !has_members && ahead(2) != "(" && Type::built_in(word).is_some() => {
                declared = tokens.get(at + 1).filter(|name| name.is_name()).map(|_| (token, open));
            }
            _ => {}
        }
        open += lex::nesting(token);
        let zero = declared.filter(|&(kind, around)| {
            around == open && token.is_name() && (last == "," || kind.is(last)) && matches!(ahead(1), "," | ";")
        });
        out.push(token.clone());
        if let Some((kind, _)) = zero {
            out.extend(["=", &*kind.text, "(", "0", ")"].map(|text| token.with_text(text)));
        }
    }
    out
}
