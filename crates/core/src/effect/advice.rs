//! Suggests a fix for one of naga's errors.

use super::{PRELUDE, tokens};
use crate::{
    assets::{Assets, BUILT_IN_EFFECTS, Store},
    channel::ChannelTable,
    error::{brief, nearest},
};
use std::path::Path;

/// `text` is the whole shader, and `name` what naga points at.
pub fn hint(message: &str, name: &str, text: &str, channels: &ChannelTable) -> Option<String> {
    let is_member = message.starts_with("invalid field accessor");
    if !(is_member || message.starts_with("no definition in scope") || message.starts_with("unknown type")) {
        return None;
    } else if let Some(include) = include_with(name).filter(|_| !is_member) {
        return Some(format!("add `#include <{include}>`"));
    }
    let text = tokens::blank_comments(text).ok()?;
    let tokens = tokens::scan(&text);
    let before_colon = tokens.windows(2).filter(|pair| pair[1].text == ":").map(|pair| pair[0]);
    let known: Vec<String> = if is_member {
        before_colon.filter(|token| !token.is_name).map(|token| token.text.into()).collect()
    } else {
        let declared = (0..tokens.len()).filter_map(|at| Some(tokens::declaration(&tokens[at..])?.1));
        let own =
            declared.chain(before_colon.filter(|token| token.is_name)).filter(|token| token.start >= PRELUDE.len());
        let given = tokens::module_declarations(&tokens).map(|(_, name)| name);
        let names =
            own.chain(given).map(|token| token.text).chain(naga::keywords::wgsl::BUILTIN_IDENTIFIERS.iter().copied());
        let rows = channels.wholes().map(|(name, _)| format!("CHANNEL_{}", name.to_uppercase()));
        names.map(String::from).chain(rows).collect()
    };
    let known = known.into_iter().filter(|known| known != name && !known.to_lowercase().starts_with("postfx"));
    nearest(brief(name), known).map(|best| format!("did you mean `{best}`?"))
}

/// The built-in include that declares `name`.
fn include_with(name: &str) -> Option<String> {
    let (mut assets, folder) = (Assets::new(Store::Disk), Path::new(BUILT_IN_EFFECTS).join("include"));
    assets.names_in(&folder, &[".wgsl"]).into_iter().find(|include| {
        let file = assets.text(&folder.join(format!("{include}.wgsl"))).ok().flatten();
        file.is_some_and(|file| {
            tokens::module_declarations(&tokens::scan(&file.text)).any(|(_, found)| found.text == name)
        })
    })
}
