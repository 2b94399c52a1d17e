//! A Shadertoy shader in a file of GLSL, with its other tabs in files beside it.

use super::{
    Description,
    shadertoy::{self, BUFFERS, Channel, Content, Tab, buffer_named},
};
use crate::{
    assets::Assets,
    effect::tokens,
    error::{Result, SourceFile},
};
use std::sync::Arc;

/// An effect of our own may define `mainImage` too, and then calls it.
pub fn is_shader(file: &SourceFile) -> bool {
    let text = tokens::without_glsl_comments(&file.text);
    let words = tokens::scan(&text);
    let uses = || words.windows(2).filter(|pair| pair[1].text == "mainImage").map(|pair| pair[0].text);
    uses().any(|before| before == "void") && !(uses().any(|before| before != "void") && tokens::is_whole_shader(&text))
}

/// `NAME.buffer_a.glsl`, or beside an `Image.glsl` the tab's own name: `Buffer A.glsl`.
fn tab_file(image: &SourceFile, tab: &str, assets: &mut Assets) -> Result<Option<Arc<SourceFile>>> {
    let ending = image.path.extension().unwrap_or_default().to_string_lossy();
    let mut paths = vec![image.path.with_extension(format!("{tab}.{ending}"))];
    if image.path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("image")) {
        let title = tab.strip_prefix("buffer_").map_or("Common".into(), |end| format!("Buffer {}", end.to_uppercase()));
        let names = [title.replace(' ', ""), title, tab.into()];
        paths.extend(names.map(|name| image.path.with_file_name(format!("{name}.{ending}"))));
    }
    assets.first_text(paths)
}

pub fn read(file: &Arc<SourceFile>, assets: &mut Assets) -> Result<Description> {
    let (common, mut files) = (tab_file(file, "common", assets)?, Vec::new());
    for buffer in BUFFERS {
        files.extend(tab_file(file, buffer, assets)?.map(|code| (code, buffer)));
    }
    let buffers: Vec<_> = files.iter().map(|&(_, buffer)| buffer).collect();
    let tab = |(code, output)| Ok(Tab { channels: channels(common.as_ref(), &code, &buffers)?, code, output });
    let tabs = files.into_iter().chain([(file.clone(), "main")]).map(tab).collect::<Result<_>>()?;
    Ok(shadertoy::describe("A Shadertoy shader.".into(), common, tabs))
}

/// The site keeps a tab's channels outside its code, so here a comment such as `// iChannel1: Buffer A` gives them.
fn channels(common: Option<&Arc<SourceFile>>, code: &Arc<SourceFile>, buffers: &[&str]) -> Result<[Channel; 4]> {
    let by_default = |buffer| if buffers.contains(&buffer) { Content::Buffer(buffer) } else { Content::Input };
    let (mut contents, mut end) = (BUFFERS.map(by_default), 0);
    for line in code.text.split_inclusive('\n').filter(|_| !buffers.is_empty()) {
        end += line.len();
        let comment = line.trim().strip_prefix("//").and_then(|comment| comment.trim().strip_prefix("iChannel"));
        let Some((number, what)) = comment.and_then(|comment| comment.split_once(':')) else { continue };
        let Some(content) = number.trim().parse().ok().and_then(|at: usize| contents.get_mut(at)) else { continue };
        let words: Vec<_> = what.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        *content = match (1..=2).find_map(|count| buffer_named(&words.get(..count)?.concat())) {
            Some(buffer) if !buffers.contains(&buffer) => {
                let at = code.span(end - line.len()..end - line.len() + line.trim_end().len());
                return Err(at.error(format!("there is no file for `{buffer}` beside this shader")));
            }
            buffer => buffer.map_or(Content::Input, Content::Buffer),
        };
    }
    Ok(std::array::from_fn(|number| {
        let filter = shadertoy::asks_for_levels(common, code, number).then(|| ("filter".into(), "mipmap".into()));
        Channel { content: contents[number].clone(), sampling: filter.into_iter().collect(), is_upside_down: false }
    }))
}
