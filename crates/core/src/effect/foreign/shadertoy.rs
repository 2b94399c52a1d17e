//! A Shadertoy shader, with its other tabs in files beside it, or all in the site's JSON.

use super::{Description, Dialect, ForeignPass, Sampler, further_input, silence};
use crate::{
    assets::{self, Assets},
    effect::tokens,
    error::{Diagnostics, Result, SourceFile, brief},
    json::Json,
};
use serde_json::json;
use std::sync::Arc;

pub const EXPORT_EXTENSION: &str = ".shadertoy.json";
const BUFFERS: [&str; 4] = ["buffer_a", "buffer_b", "buffer_c", "buffer_d"];
/// What terminals add to the site's uniforms.
const CURSOR: [(&str, &str); 5] = [
    ("iCurrentCursor", "vec4"),
    ("iPreviousCursor", "vec4"),
    ("iCurrentCursorColor", "vec4"),
    ("iPreviousCursorColor", "vec4"),
    ("iTimeCursorChange", "float"),
];

struct Tab {
    code: Arc<SourceFile>,
    output: &'static str,
    channels: [Sampler; 4],
}

/// An effect of our own may define `mainImage` too, and then calls it.
pub fn is_shader(file: &SourceFile) -> bool {
    let text = tokens::blank_comments(&file.text).unwrap_or_else(|_| file.text.clone());
    let words = tokens::scan(&text);
    let uses = || words.windows(2).filter(|pair| pair[1].text == "mainImage").map(|pair| pair[0].text);
    uses().any(|before| before == "void") && !(uses().any(|before| before != "void") && tokens::is_whole_shader(&text))
}

pub fn is_export(file: &SourceFile) -> bool {
    assets::without_extension(&file.path.to_string_lossy(), EXPORT_EXTENSION).is_some()
}

fn input(channel: usize) -> Sampler {
    Sampler::Input(if channel == 0 { "source".into() } else { format!("iChannel{channel}") })
}

/// The buffer that a name such as `Buffer A` or `Buf A` means.
fn buffer_named(name: &str) -> Option<&'static str> {
    let plain = name.to_lowercase().replace([' ', '_'], "");
    let letter = plain.strip_prefix("buffer").or(plain.strip_prefix("buf"))?;
    BUFFERS.into_iter().find(|buffer| buffer.strip_prefix("buffer_") == Some(letter))
}

pub fn read(file: &Arc<SourceFile>, assets: &mut Assets) -> Result<Description> {
    let ending = file.path.extension().unwrap_or_default().to_string_lossy();
    let mut beside = |tab: &str| assets.first_text([file.path.with_extension(format!("{tab}.{ending}"))]);
    let (common, mut files) = (beside("common")?, Vec::new());
    for buffer in BUFFERS {
        files.extend(beside(buffer)?.map(|code| (code, buffer)));
    }
    let buffers: Vec<_> = files.iter().map(|&(_, buffer)| buffer).collect();
    let tab = |(code, output)| Ok(Tab { channels: channels(&code, &buffers)?, code, output });
    let tabs = files.into_iter().chain([(file.clone(), "main")]).map(tab).collect::<Result<_>>()?;
    Ok(describe("A Shadertoy shader.".into(), common, tabs))
}

/// The site keeps a tab's channels outside its code, so here a comment such as `// iChannel1: Buffer A` gives them.
fn channels(code: &Arc<SourceFile>, buffers: &[&str]) -> Result<[Sampler; 4]> {
    let by_default =
        |at: usize| if buffers.contains(&BUFFERS[at]) { Sampler::Input(BUFFERS[at].into()) } else { input(at) };
    let (mut channels, mut end) = (std::array::from_fn(by_default), 0);
    for line in code.text.split_inclusive('\n').filter(|_| !buffers.is_empty()) {
        end += line.len();
        let comment = line.trim().strip_prefix("//").and_then(|comment| comment.trim().strip_prefix("iChannel"));
        let Some((number, what)) = comment.and_then(|comment| comment.split_once(':')) else { continue };
        let Some(at) = number.trim().parse::<usize>().ok().filter(|&at| at < 4) else { continue };
        match buffer_named(what.trim()) {
            Some(buffer) if buffers.contains(&buffer) => channels[at] = Sampler::Input(buffer.into()),
            Some(buffer) => {
                let at = code.span(end - line.len()..end - 1);
                return Err(at.error(format!("there is no file for `{buffer}` beside this shader")));
            }
            None => channels[at] = input(if what.trim() == "source" { 0 } else { at }),
        }
    }
    Ok(channels)
}

pub fn read_export(file: &Arc<SourceFile>, warnings: &mut Diagnostics) -> Result<Description> {
    let json = Json::parse(file)?;
    let shader = if json.is_list() { json.item(0) } else { json.key("Shader") };
    let passes = shader.need("renderpass")?.as_list()?;
    let code = |pass: &Json, tab: &str| -> Result<_> {
        Ok(SourceFile::new(format!("{}#{tab}", file.path.display()), pass.need("code")?.text()?))
    };
    let (mut common, mut drawn) = (None, Vec::<(&Json, &'static str)>::new());
    for pass in passes {
        let output = match pass.need("type")?.text()? {
            "common" => {
                common = Some(code(pass, "common")?);
                continue;
            }
            "sound" => {
                warnings.add(pass.key("type").error("postfx has no sound, and leaves this tab out"));
                continue;
            }
            "image" => Some("main"),
            "buffer" => buffer_named(pass.need("name")?.text()?),
            other => return Err(pass.key("type").error(format!("postfx cannot draw a `{}` tab", brief(other)))),
        };
        let output = output.filter(|&output| drawn.iter().all(|&(_, other)| other != output));
        drawn.push((pass, output.ok_or_else(|| pass.error("expected Image or Buffer A to D, each once"))?));
    }
    drawn.sort_by_key(|&(_, output)| output);
    if drawn.last().is_none_or(|&(_, output)| output != "main") {
        return Err(shader.key("renderpass").error("the Image tab is missing"));
    }

    let mut tabs = Vec::new();
    for &(pass, output) in &drawn {
        let mut channels = std::array::from_fn(input);
        for given in pass.list("inputs")? {
            let at = given.need("channel")?.number()? as usize;
            let channel = channels.get_mut(at).ok_or_else(|| given.key("channel").error("expected 0 to 3"))?;
            let kind = given.get("ctype").map_or_else(|| given.need("type"), Ok)?;
            match kind.text()? {
                "buffer" => {
                    let id = given.need("id")?.text()?;
                    let writes = |pass: &Json| pass.key("outputs").item(0).key("id").text().is_ok_and(|own| own == id);
                    let buffer = drawn.iter().find(|&&(pass, output)| output != "main" && writes(pass));
                    *channel = buffer.map_or(Sampler::Constant(0.0), |&(_, buffer)| Sampler::Input(buffer.into()));
                }
                "video" | "webcam" => *channel = input(0),
                "texture" => {}
                "keyboard" => *channel = Sampler::Constant(0.0),
                "music" | "musicstream" | "mic" => {
                    silence(&kind.span, &format!("iChannel{at}"), warnings);
                    *channel = Sampler::Constant(0.0);
                }
                other => return Err(kind.error(format!("postfx has only 2D channels, and no `{}`", brief(other)))),
            }
        }
        tabs.push(Tab { code: code(pass, if output == "main" { "image" } else { output })?, output, channels });
    }
    let info = ["name", "username"].into_iter().filter_map(|key| shader.key("info").get(key)?.text().ok());
    Ok(describe(Vec::from_iter(info).join(", by "), common, tabs))
}

fn describe(about: String, common: Option<Arc<SourceFile>>, tabs: Vec<Tab>) -> Description {
    let mut own = Description { about, ..Description::default() };
    let mouse = "In pixels: where the mouse is, and where it was pressed.";
    own.params.insert("iMouse".into(), json!({ "type": "vec4", "about": mouse }));
    let is_named = |name: &str| tabs.iter().map(|tab| &tab.code).chain(&common).any(|code| code.text.contains(name));
    let cursor = CURSOR.into_iter().filter(|(name, _)| is_named(name));
    own.params.extend(cursor.map(|(name, kind)| (name.into(), json!({ "type": kind }))));
    own.inputs.extend((1..4).map(|channel| (format!("iChannel{channel}"), further_input())));
    for (index, Tab { code, output, channels }) in tabs.into_iter().enumerate() {
        if output != "main" {
            own.targets.insert(output.into(), json!({ "persistent": true, "format": "rgba16f" }));
        }
        let pass = ForeignPass {
            common: common.clone(),
            index,
            uniforms: own.params.keys().map(|name| (name.clone(), name.clone())).collect(),
            samplers: (0..4).map(|channel| format!("iChannel{channel}")).zip(channels).collect(),
            ..ForeignPass::new(Dialect::Shadertoy, code)
        };
        own.passes.push((pass, output.into()));
    }
    own
}
