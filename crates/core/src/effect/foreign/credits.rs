//! Who made a shader and on what terms, as far as its files say.

use crate::{effect::tokens, error::SourceFile};
use indexmap::IndexSet;
use std::sync::Arc;

const WORDS: [&str; 10] =
    ["author", "copyright", "©", "(c)", "credit", "licen", " by ", "http", "creative commons", "public domain"];

/// The name of `file`, `given`, and the comments of `code` that come first or that have one of [`WORDS`].
pub fn gather<'a>(file: &SourceFile, given: &[String], code: impl Iterator<Item = &'a Arc<SourceFile>>) -> String {
    let name = file.path.file_name().unwrap_or_default().to_string_lossy();
    let mut found: IndexSet<&str> = [&*name].into_iter().chain(given.iter().map(String::as_str)).collect();
    for text in code.map(|file| &file.text) {
        let after_header = &text[tokens::manifest_comment(text, false).map_or(0, |header| header.end)..];
        let after_header = after_header.strip_prefix("*/").unwrap_or(after_header);
        for comment in tokens::comment_runs(after_header) {
            let (is_first, lower) = (after_header.trim_start().starts_with(comment), comment.to_lowercase());
            found.extend((is_first || WORDS.iter().any(|word| lower.contains(word))).then_some(comment));
        }
    }
    Vec::from_iter(found).join("\n")
}
