//! Just enough of WGSL's syntax to enforce limits and suggest names. Naga decides what it means.

use std::{mem::take, ops::Range};

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    /// How many braces are open around it. A brace is outside of itself.
    pub depth: usize,
    /// A name in some scope: no keyword's argument, member or attribute.
    pub is_name: bool,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// The comment that `text` starts with, and whether it is closed. A block comment `nests` in WGSL, and not in GLSL.
fn comment(text: &str, nests: bool) -> Option<(&str, bool)> {
    if text.starts_with("//") {
        return Some((text.split('\n').next()?, true));
    }
    let bytes = text.strip_prefix("/*").map(|_| text.as_bytes())?;
    let (mut at, mut open) = (2, 1);
    while open > 0 && at < bytes.len() {
        (open, at) = match &bytes[at..] {
            [b'/', b'*', ..] if nests => (open + 1, at + 2),
            [b'*', b'/', ..] => (open - 1, at + 2),
            _ => (open, at + 1),
        };
    }
    Some((&text[..at], open == 0))
}

/// The inside of the first block comment, if only comments precede it and it holds an object.
pub(crate) fn manifest_comment(text: &str, nests: bool) -> Option<Range<usize>> {
    let mut at = 0;
    loop {
        at = text.len() - text[at..].trim_start().len();
        if text[at..].starts_with("#version") {
            at += text[at..].find('\n')?;
            continue;
        }
        let (comment, _) = comment(&text[at..], nests)?;
        let inside = comment.strip_prefix("/*").map(|rest| rest.trim_start_matches('*'));
        if let Some(inside) = inside.filter(|inside| inside.trim_start().starts_with('{')) {
            let start = at + comment.len() - inside.len();
            return Some(start..start + inside.strip_suffix("*/").unwrap_or(inside).len());
        }
        at += comment.len();
    }
}

/// The same text at the same offsets with spaces for comments, or where one is left open.
pub(crate) fn blank_comments(text: &str) -> Result<String, usize> {
    let mut blanked = String::with_capacity(text.len());
    while let Some(slash) = text[blanked.len()..].find('/') {
        blanked += &text[blanked.len()..][..slash];
        match comment(&text[blanked.len()..], true) {
            Some((_, false)) => return Err(blanked.len()),
            Some((text, true)) => blanked.extend(text.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' })),
            None => blanked.push('/'),
        }
    }
    blanked += &text[blanked.len()..];
    Ok(blanked)
}

/// The places of the comments in GLSL.
fn glsl_comments(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (start, (found, _)) = text[at..]
            .match_indices('/')
            .find_map(|(slash, _)| Some((at + slash, comment(&text[at + slash..], false)?)))?;
        at = start + found.len();
        Some(start..at)
    })
}

pub(crate) fn without_glsl_comments(text: &str) -> String {
    let (mut code, mut at) = (String::new(), 0);
    for comment in glsl_comments(text) {
        code.extend([&text[at..comment.start], " "]);
        at = comment.end;
    }
    code + &text[at..]
}

/// The comments in GLSL. Those with only space between them count as one.
pub(crate) fn comment_runs(text: &str) -> impl Iterator<Item = &str> {
    let mut comments = glsl_comments(text).peekable();
    std::iter::from_fn(move || {
        let mut run = comments.next()?;
        while let Some(next) = comments.next_if(|next| text[run.end..next.start].trim().is_empty()) {
            run.end = next.end;
        }
        Some(&text[run])
    })
}

/// Words, numbers and punctuation marks of a text that has no comments.
pub fn scan(text: &str) -> Vec<Token<'_>> {
    let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_' || !(c.is_ascii() || c.is_whitespace());
    let mut tokens: Vec<Token> = Vec::new();
    let (mut at, mut depth, mut in_struct) = (0, 0_usize, false);
    while let Some(first) = text[at..].trim_start().chars().next() {
        let rest = text[at..].trim_start();
        let is_number = first.is_ascii_digit();
        let length = match in_word(first) {
            true => rest.find(|c| !(in_word(c) || (is_number && c == '.'))).unwrap_or(rest.len()),
            false => first.len_utf8(),
        };
        let (start, word) = (text.len() - rest.len(), &rest[..length]);
        at = start + length;
        depth = depth.saturating_sub(usize::from(word == "}"));
        in_struct = word == "struct" || (in_struct && word != "}");
        let is_member = tokens.last().is_some_and(|last| matches!(last.text, "." | "@"))
            || (in_struct && text[at..].trim_start().starts_with(':'));
        tokens.push(Token { text: word, start, depth, is_name: in_word(first) && !is_number && !is_member });
        depth += usize::from(word == "{");
    }
    tokens
}

/// The keyword and the name of the declaration that `tokens` start with.
pub fn declaration<'a>(tokens: &[Token<'a>]) -> Option<(&'a str, Token<'a>)> {
    match tokens {
        [keyword, open, rest @ ..] if keyword.text == "var" && open.text == "<" => {
            Some(("var", *rest.iter().take(8).skip_while(|token| token.text != ">").nth(1)?))
        }
        [keyword, name, ..] if matches!(keyword.text, "fn" | "struct" | "const" | "alias" | "var" | "let") => {
            Some((keyword.text, *name))
        }
        _ => None,
    }
}

pub fn module_declarations<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = (&'a str, Token<'a>)> {
    (0..tokens.len()).filter(|&at| tokens[at].depth == 0).filter_map(|at| declaration(&tokens[at..]))
}

/// Follows how deep the tree of an expression may be, erring on the deep side.
#[derive(Default)]
pub struct Nesting {
    /// For each open bracket, the operators around it and the deepest operand before it.
    outer: Vec<(usize, usize)>,
    operators: usize,
    deepest: usize,
}

impl Nesting {
    pub(crate) fn open_brackets(&self) -> usize {
        self.outer.len()
    }

    pub fn after(&mut self, token: &Token) -> usize {
        match token.text {
            ";" | "{" | "}" => *self = Self::default(),
            "(" | "[" => self.outer.push((take(&mut self.operators), take(&mut self.deepest))),
            ")" | "]" => {
                let inside = self.operators + self.deepest + 1;
                (self.operators, self.deepest) = self.outer.pop().unwrap_or_default();
                self.deepest = self.deepest.max(inside);
            }
            "," => {
                let item = take(&mut self.operators) + take(&mut self.deepest) + 1;
                self.outer.last_mut().into_iter().for_each(|(_, deepest)| *deepest = item.max(*deepest));
            }
            "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "<" | ">" | "!" | "~" | "." => self.operators += 1,
            _ => {}
        }
        self.operators + self.deepest
    }
}

/// Whether it defines the function of an effect, in either language, or of a scene's material.
pub(super) fn is_whole_shader(text: &str) -> bool {
    let text = blank_comments(text).unwrap_or_else(|_| text.into());
    scan(&text).windows(3).any(|three| {
        let head = [0, 1, 2].map(|at| three[at].text);
        matches!(head, ["fn" | "vec4", "color" | "pixel", "("] | ["fn", "vertex" | "fragment", "("])
    })
}
