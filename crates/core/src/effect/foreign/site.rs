//! A Shadertoy shader in the site's JSON, as its export or its API gives it.

use super::{
    Description,
    shadertoy::{self, BUFFERS, Channel, Content, Tab, buffer_named},
    warn_of_silence,
};
use crate::{
    assets::{self, Assets},
    error::{Diagnostics, Result, SourceFile, brief},
    json::Json,
};
use std::sync::Arc;

pub const SITE_EXTENSION: &str = ".shadertoy.json";
/// Of each buffer, in the export and in the API.
const BUFFER_IDS: [[&str; 2]; 4] = [["4dXGR8", "257"], ["XsXGR8", "258"], ["4sXGR8", "259"], ["XdfGR8", "260"]];

pub fn is_site_json(file: &Arc<SourceFile>) -> bool {
    let ends_in = |ending| assets::without_extension(&file.path.to_string_lossy(), ending).is_some();
    let has_tabs = || Json::parse(file).is_ok_and(|json| shader(&json).get("renderpass").is_some());
    ends_in(SITE_EXTENSION) || (ends_in(".json") && file.text.contains("\"renderpass\"") && has_tabs())
}

fn shader(json: &Json) -> &Json {
    if json.is_list() { json.item(0) } else { json.key("Shader") }
}

fn text_at<'a>(json: &'a Json, key: &str) -> Option<&'a str> {
    json.get(key)?.text().ok()
}

fn output_id(pass: &Json) -> Option<&str> {
    text_at(pass.key("outputs").item(0), "id")
}

/// Old files have wrong names, or none.
fn buffer_of(pass: &Json) -> Option<&'static str> {
    let by_id = BUFFER_IDS.iter().position(|ids| output_id(pass).is_some_and(|id| ids.contains(&id)));
    by_id.map(|at| BUFFERS[at]).or_else(|| buffer_named(text_at(pass, "name")?))
}

pub fn read(file: &Arc<SourceFile>, assets: &mut Assets, warnings: &mut Diagnostics) -> Result<Description> {
    let json = Json::parse(file)?;
    let shader = shader(&json);
    if json.as_list().is_ok_and(|all| all.len() > 1) {
        warnings.add(json.item(1).error("of the shaders in this file, postfx draws only the first"));
    }
    let code = |pass: &Json, tab: &str| -> Result<_> {
        let text = assets::decode_text(pass.need("code")?.text()?.as_bytes());
        Ok(SourceFile::new(format!("{}#{tab}", file.path.display()), text))
    };
    let (mut common, mut drawn) = (None, Vec::<(&Json, &'static str)>::new());
    for pass in shader.need("renderpass")?.as_list()? {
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
            "buffer" => buffer_of(pass),
            other => return Err(pass.key("type").error(format!("postfx cannot draw a `{}` tab", brief(other)))),
        };
        let output = output.filter(|&output| drawn.iter().all(|&(_, other)| other != output));
        drawn.push((pass, output.ok_or_else(|| pass.key("type").error("expected Image or Buffer A to D, each once"))?));
    }
    drawn.sort_by_key(|&(_, output)| output);
    if drawn.last().is_none_or(|&(_, output)| output != "main") {
        return Err(shader.key("renderpass").error("the Image tab is missing"));
    }

    let (mut reader, mut tabs) =
        (Reader { file, common: common.as_ref(), drawn: &drawn, assets, warnings }, Vec::new());
    for &(pass, output) in &drawn {
        let code = code(pass, if output == "main" { "image" } else { output })?;
        let mut tab = Tab { code, output, channels: Default::default() };
        pass.list("inputs")?.iter().try_for_each(|given| reader.channel(given, &mut tab))?;
        tabs.push(tab);
    }
    let [name, author, id] = ["name", "username", "id"].map(|key| text_at(shader.key("info"), key));
    let about =
        name.unwrap_or("A Shadertoy shader").to_owned() + &author.map_or(".".into(), |by| format!(", by {by}."));
    let credits = [about.clone()].into_iter().chain(id.map(|id| format!("https://www.shadertoy.com/view/{id}")));
    Ok(Description { credits: credits.collect(), ..shadertoy::describe(about, common, tabs) })
}

struct Reader<'a> {
    file: &'a SourceFile,
    common: Option<&'a Arc<SourceFile>>,
    drawn: &'a [(&'a Json, &'static str)],
    assets: &'a mut Assets,
    warnings: &'a mut Diagnostics,
}

impl Reader<'_> {
    fn channel(&mut self, given: &Json, tab: &mut Tab) -> Result<()> {
        let number = given.need("channel")?.text()?.parse().ok().filter(|&number| number < 4);
        let number: usize = number.ok_or_else(|| given.key("channel").error("expected 0 to 3"))?;
        let kind = given.get("ctype").map_or_else(|| given.need("type"), Ok)?;
        let content = self.content(given, kind, &format!("iChannel{number}"))?;
        let setting = |key| text_at(given.key("sampler"), key);
        let is_stand_in = matches!(content, Content::Input) && !matches!(kind.text()?, "video" | "webcam");
        let filter = match setting("filter") {
            // It is the default for the site's images, and mipmaps of the source would be drawn in every frame.
            Some("mipmap") if is_stand_in && !shadertoy::asks_for_levels(self.common, &tab.code, number) => "linear",
            Some(filter @ ("mipmap" | "nearest")) => filter,
            _ => "linear",
        };
        let wrap = setting("wrap").filter(|&wrap| wrap == "repeat").unwrap_or("clamp");
        let sampling = [("filter".into(), filter.into()), ("wrap".into(), wrap.into())].into_iter().collect();
        let is_upside_down = setting("vflip") == Some("false") && kind.text()? != "cubemap";
        tab.channels[number] = Channel { content, sampling, is_upside_down };
        Ok(())
    }

    fn content(&mut self, given: &Json, kind: &Json, name: &str) -> Result<Content> {
        let mut warn = |cause: String| self.warnings.add(kind.error(cause));
        Ok(match kind.text()? {
            "buffer" => {
                let id = Some(given.need("id")?.text()?);
                let buffer = self.drawn.iter().find(|&&(pass, output)| output != "main" && output_id(pass) == id);
                buffer.map_or(Content::Rows([0.0; 2]), |&(_, buffer)| Content::Buffer(buffer))
            }
            "video" | "webcam" => Content::Input,
            "texture" => {
                let address = text_at(given, "filepath").or(text_at(given, "src")).unwrap_or_default();
                let saved = address.rsplit(['/', '\\', ':']).next().unwrap_or_default();
                if self.assets.open(&assets::beside(&self.file.path, saved)).is_ok() {
                    return Ok(Content::Image(saved.into()));
                }
                warn(format!("`{name}` reads the source or what a pass gives it, until {saved} is beside this file"));
                Content::Input
            }
            "cubemap" => {
                warn(format!("postfx has no cube maps, so `{name}` reads its input as a panorama"));
                Content::Input
            }
            "keyboard" => Content::Rows([0.0; 2]),
            "music" | "musicstream" | "mic" => {
                warn_of_silence(&kind.span, name, self.warnings);
                Content::Rows([0.0, 0.5])
            }
            other => return Err(kind.error(format!("postfx has no channel of the type `{}`", brief(other)))),
        })
    }
}
