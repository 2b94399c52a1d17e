//! Who made a shader and on what terms, as far as its files say.

use crate::{effect::tokens, error::SourceFile};
use indexmap::IndexSet;
use std::sync::Arc;

const WORDS: &str = "author|copyright|©|(c)|credit|licen| by |http|creative commons|public domain|cc0|cc-by";

/// The name of `file`, `given`, and the comments of `code` that come first or that have one of [`WORDS`].
pub fn gather<'a>(file: &SourceFile, given: &[String], code: impl Iterator<Item = &'a Arc<SourceFile>>) -> String {
    let name = file.path.file_name().unwrap_or_default().to_string_lossy();
    let mut found: IndexSet<&str> = [&*name].into_iter().chain(given.iter().map(String::as_str)).collect();
    for text in code.map(|file| &file.text) {
        let header = tokens::manifest_comment(text, false).unwrap_or_default();
        let before = text[..header.start].trim_end_matches('*').strip_suffix('/').unwrap_or_default();
        for part in [before, text[header.end..].trim_start_matches("*/")] {
            for comment in tokens::comment_runs(part) {
                let (is_first, lower) = (part.trim_start().starts_with(comment), comment.to_lowercase());
                found.extend((is_first || WORDS.split('|').any(|word| lower.contains(word))).then_some(comment));
            }
        }
    }
    Vec::from_iter(found).join("\n")
}
