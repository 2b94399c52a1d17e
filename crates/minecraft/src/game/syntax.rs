//! What the game's commands share: words with brackets in them, and compounds such as `{value:1f}`.

/// Splits at `is_gap`, but not inside brackets or quotes.
fn split(text: &str, is_gap: impl Fn(char) -> bool) -> Result<Vec<&str>, String> {
    let (mut parts, mut start, mut open, mut quote, mut escaped) = (Vec::new(), 0, 0_usize, None, false);
    for (at, c) in text.char_indices() {
        match (quote, c) {
            (Some(_), _) if escaped || c == '\\' => escaped = !escaped,
            (Some(mark), _) => quote = quote.filter(|_| c != mark),
            (None, '"' | '\'') => quote = Some(c),
            (None, '{' | '[') => open += 1,
            (None, '}' | ']') => open = open.checked_sub(1).ok_or(format!("a `{c}` closes nothing"))?,
            (None, _) if open == 0 && is_gap(c) => {
                parts.push(&text[std::mem::replace(&mut start, at + c.len_utf8())..at])
            }
            _ => {}
        }
    }
    if open > 0 || quote.is_some() {
        return Err("a bracket or a quote is never closed".into());
    }
    Ok(parts.into_iter().chain([&text[start..]]).map(str::trim).filter(|part| !part.is_empty()).collect())
}

pub fn words(text: &str) -> Result<Vec<&str>, String> {
    split(text, char::is_whitespace)
}

/// The parts of a list or a compound. `None` if `text` is not between these brackets.
pub fn items(text: &str, [open, close]: [char; 2]) -> Result<Option<Vec<&str>>, String> {
    let inside = text.strip_prefix(open).and_then(|rest| rest.strip_suffix(close));
    inside.map(|inside| split(inside, |c| c == ',')).transpose()
}

/// `None` if `compound` is none, or lacks the key.
pub fn field<'a>(compound: &'a str, key: &str) -> Result<Option<&'a str>, String> {
    let mut pairs = items(compound, ['{', '}'])?.into_iter().flatten().filter_map(|entry| entry.split_once(':'));
    Ok(pairs.find(|(name, _)| unquoted(name) == key).map(|(_, value)| value.trim()))
}

pub fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['"', '\''])
}

/// A number without the letter that gives its type.
pub fn unsuffixed(number: &str) -> &str {
    number.strip_suffix(['f', 'F', 'd', 'D', 'b', 'B', 's', 'S', 'l', 'L']).unwrap_or(number)
}

/// `None` unless `text` is a list of numbers.
pub fn numbers(text: &str) -> Option<Vec<f64>> {
    items(text, ['[', ']']).ok()??.into_iter().map(|item| unsuffixed(item).parse().ok()).collect()
}
