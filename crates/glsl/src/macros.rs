//! `#define` and its expansion, within a budget, since a few lines can ask for an endless text.

use crate::{
    lex::{self, Token},
    limits,
};
use indexmap::IndexSet;
use postfx_core::{error::Result, spec::Literal};
use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
    sync::Arc,
};

/// The body of a macro that is false in code, and that `#ifdef` does not see.
pub const UNSET: &str = "(false)";

/// What would follow `#define` for a pass's define.
pub fn define(name: &str, value: Literal) -> String {
    match value {
        Literal::Bool(true) => format!("{name} true"),
        Literal::Bool(false) => format!("{name} {UNSET}"),
        number => format!("{name} ({number})"),
    }
}

struct Macro {
    parameters: Option<IndexSet<Arc<str>>>,
    body: Vec<Token>,
}

enum Item {
    Token(Token),
    /// From here on, this macro may be used again.
    End(Arc<str>),
}

#[derive(Default)]
pub struct Macros {
    defined: HashMap<Arc<str>, Rc<Macro>>,
    /// Those that came from outside, for which a `#define` is only a default.
    pinned: HashSet<Arc<str>>,
    expanding: HashSet<Arc<str>>,
    spent: usize,
}

impl Macros {
    /// `tokens` follow the word `define`.
    pub fn define(&mut self, tokens: &[Token]) -> Result<(), String> {
        let (name, rest) = tokens.split_first().filter(|(name, _)| name.is_name()).ok_or("`#define` needs a name")?;
        if self.pinned.contains(&name.text) {
            return Ok(());
        }
        let (mut parameters, mut body) = (None, rest);
        if rest.first().is_some_and(|open| open.is("(") && open.span.range.start == name.span.range.end) {
            let (list, rest) = lex::bracketed(rest).ok_or("the macro's parameters are never closed")?;
            (parameters, body) =
                (Some(list.iter().filter(|name| !name.is(",")).map(|name| name.text.clone()).collect()), rest);
        }
        self.defined.insert(name.text.clone(), Rc::new(Macro { parameters, body: body.to_vec() }));
        Ok(())
    }

    pub fn pin_all(&mut self) {
        self.pinned = self.defined.keys().cloned().collect();
    }

    pub fn remove(&mut self, name: &str) {
        self.pinned.remove(name);
        self.defined.remove(name);
    }

    pub fn has(&self, name: &str) -> bool {
        let is_unset = |found: &Macro| found.body.iter().map(|token| &*token.text).collect::<String>() == UNSET;
        self.defined.get(name).is_some_and(|found| !(self.pinned.contains(name) && is_unset(found)))
    }

    pub fn expand(&mut self, tokens: Vec<Token>, depth: usize) -> Result<Vec<Token>> {
        // The next is last.
        let (mut ahead, mut out): (Vec<_>, _) = (tokens.into_iter().rev().map(Item::Token).collect(), Vec::new());
        while let Some(token) = self.next(&mut ahead) {
            self.spend(1, depth, &token)?;
            if token.is("__LINE__") {
                let before = &token.span.source.text[..token.span.range.start];
                self.spend(before.len() / 64, depth, &token)?;
                out.push(token.with_text(&(before.matches('\n').count() + 1).to_string()));
                continue;
            }
            let found = self.defined.get(&token.text).filter(|_| !self.expanding.contains(&token.text)).cloned();
            let arguments = match found.as_ref().and_then(|found| found.parameters.as_ref()) {
                Some(parameters) => self.arguments(&token, parameters.len(), &mut ahead)?,
                None => Some(Vec::new()),
            };
            let Some((found, arguments)) = found.zip(arguments) else {
                out.push(token);
                continue;
            };
            let body = self.fill_in(&found, &arguments, &token, depth)?;
            ahead.push(Item::End(token.text.clone()));
            ahead.extend(body.into_iter().rev().map(Item::Token));
            self.expanding.insert(token.text);
        }
        Ok(out)
    }

    fn spend(&mut self, tokens: usize, depth: usize, at: &Token) -> Result<()> {
        self.spent += tokens;
        if self.spent > limits::GLSL_TOKENS || depth > limits::INCLUDE_DEPTH {
            let (most, deepest) = (limits::GLSL_TOKENS, limits::INCLUDE_DEPTH);
            return Err(at.span.error(format!("macros are over the limit of {most} tokens, or of {deepest} deep")));
        }
        Ok(())
    }

    fn next(&mut self, ahead: &mut Vec<Item>) -> Option<Token> {
        loop {
            match ahead.pop()? {
                Item::Token(token) => return Some(token),
                Item::End(name) => self.expanding.remove(&name),
            };
        }
    }

    /// `None` if no bracket follows.
    fn arguments(&mut self, name: &Token, count: usize, ahead: &mut Vec<Item>) -> Result<Option<Vec<Vec<Token>>>> {
        match self.next(ahead) {
            Some(open) if open.is("(") => {}
            other => {
                ahead.extend(other.map(Item::Token));
                return Ok(None);
            }
        }
        let (mut arguments, mut argument, mut open) = (Vec::new(), Vec::new(), 1);
        while open > 0 {
            let token = self.next(ahead).ok_or_else(|| name.span.error("this macro's bracket is never closed"))?;
            self.spend(1, 0, name)?;
            open += i32::from(token.is("(")) - i32::from(token.is(")"));
            if open == 0 || (open == 1 && token.is(",")) {
                arguments.push(std::mem::take(&mut argument));
            } else {
                argument.push(token);
            }
        }
        if arguments.len() != count.max(1) {
            return Err(name.span.error(format!("`{}` takes {count} arguments", name.text)));
        }
        Ok(Some(arguments))
    }

    fn fill_in(&mut self, found: &Macro, arguments: &[Vec<Token>], call: &Token, depth: usize) -> Result<Vec<Token>> {
        let is_paste = |at: Option<usize>| at.and_then(|at| found.body.get(at)).is_some_and(|token| token.is("##"));
        self.spend(found.body.len(), depth, call)?;
        // An empty argument leaves nothing for a `##` after it to join.
        let (mut body, mut can_join): (Vec<Token>, _) = (Vec::new(), false);
        for (at, token) in found.body.iter().enumerate().filter(|(_, token)| !token.is("##")) {
            let parameter = found.parameters.as_ref().and_then(|names| names.get_index_of(&token.text));
            let joins_last = is_paste(at.checked_sub(1));
            let mut part = match parameter.map(|index| &arguments[index]) {
                Some(argument) if joins_last || is_paste(Some(at + 1)) => argument.clone(),
                Some(argument) => self.expand(argument.clone(), depth + 1)?,
                None => vec![call.with_text(&token.text)],
            };
            if let Some((first, last)) =
                part.first_mut().filter(|_| joins_last && can_join).and_then(|first| Some((first, body.pop()?)))
            {
                *first = call.with_text(&format!("{}{}", last.text, first.text));
            }
            let length: usize = part.iter().map(|token| 1 + token.text.len() / 16).sum();
            self.spend(length.saturating_sub(1), depth, call)?;
            can_join = !part.is_empty() || (joins_last && can_join);
            body.append(&mut part);
        }
        Ok(body)
    }
}
