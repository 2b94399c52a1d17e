//! A Shadertoy shader, from its tabs. `site` reads them from the site's JSON, and `tabs` from files.

use super::{Description, Dialect, ForeignPass, KEPT, Part, Sampler};
use crate::{effect::tokens, error::SourceFile};
use serde_json::{Map, Value, json};
use std::sync::Arc;

pub const BUFFERS: [&str; 4] = ["buffer_a", "buffer_b", "buffer_c", "buffer_d"];
const WITH_A_LEVEL: [&str; 6] = ["texture", "texture2D", "textureLod", "texture2DLod", "textureGrad", "texelFetch"];
/// What terminals add to the site's uniforms.
const CURSOR: [(&str, &str); 5] = [
    ("iCurrentCursor", "vec4"),
    ("iPreviousCursor", "vec4"),
    ("iCurrentCursorColor", "vec4"),
    ("iPreviousCursorColor", "vec4"),
    ("iTimeCursorChange", "float"),
];

pub struct Tab {
    pub code: Arc<SourceFile>,
    /// One of [`BUFFERS`], or `main`.
    pub output: &'static str,
    pub channels: [Channel; 4],
}

#[derive(Clone, Default)]
pub struct Channel {
    pub content: Content,
    /// `filter` and `wrap`, as an input has them.
    pub sampling: Map<String, Value>,
    pub is_upside_down: bool,
}

#[derive(Clone, Default)]
pub enum Content {
    /// The source, unless a pass gives it something else.
    #[default]
    Input,
    Image(String),
    Buffer(&'static str),
    Rows([f32; 2]),
}

/// The buffer that a name such as `Buffer A` or `Buf A` means.
pub fn buffer_named(name: &str) -> Option<&'static str> {
    let plain = name.to_lowercase().replace([' ', '_'], "");
    let letter = plain.strip_prefix("buffer").or(plain.strip_prefix("buf"))?;
    BUFFERS.into_iter().find(|buffer| buffer.strip_prefix("buffer_") == Some(letter))
}

/// Whether a tab gives a level or a bias for the channel that could be above 0, and so was written for mipmaps.
/// A sampler with any name but a channel's is a parameter, and could be each channel that is handed on.
pub fn asks_for_levels(common: Option<&Arc<SourceFile>>, code: &SourceFile, channel: usize) -> bool {
    let both = [common.map_or("", |common| &common.text), &code.text].join("\n");
    let (text, name) = (tokens::without_glsl_comments(&both), format!("iChannel{channel}"));
    let words: Vec<_> = tokens::scan(&text).iter().map(|word| word.text).collect();
    let is_built_in = |word: &str| WITH_A_LEVEL.contains(&word) || word == "textureSize";
    let is_handed_on = words.windows(3).any(|three| three[2] == name && !is_built_in(three[0]));
    let could_be_it = |sampler: &str| sampler == name || (is_handed_on && !sampler.starts_with("iChannel"));
    let is_in = |word: &str, marks: &str| word.chars().all(|mark| marks.contains(mark));
    // For each open bracket: whether it is such a call's, and its commas so far.
    let mut open = Vec::new();
    let asks = |at: usize| {
        match (&words[at..], open.last_mut()) {
            (["(", first, ..], _) => {
                open.push((at > 0 && WITH_A_LEVEL.contains(&words[at - 1]) && could_be_it(first), 0))
            }
            ([")", ..], _) => _ = open.pop(),
            ([",", level @ ..], Some((true, commas))) => {
                *commas += 1;
                let flat = if level.first() == Some(&"-") { "-0123456789.f" } else { "0.f" };
                return *commas == 2 && level.iter().find(|word| !is_in(word, flat)) != Some(&")");
            }
            _ => {}
        }
        false
    };
    (0..words.len()).any(asks)
}

pub fn describe(about: String, common: Option<Arc<SourceFile>>, tabs: Vec<Tab>) -> Description {
    let mut own = Description { about, ..Description::default() };
    let mouse = "In pixels: where the mouse is, and where it was pressed.";
    own.params.insert("iMouse".into(), json!({ "type": "vec4", "about": mouse }));
    let is_named = |name: &str| tabs.iter().map(|tab| &tab.code).chain(&common).any(|code| code.text.contains(name));
    let cursor = CURSOR.into_iter().filter(|(name, _)| is_named(name));
    own.params.extend(cursor.map(|(name, kind)| (name.into(), json!({ "type": kind }))));
    for (index, Tab { code, output, channels }) in tabs.into_iter().enumerate() {
        let uniforms = own.params.keys().map(|name| (name.clone(), name.clone())).collect();
        let pass =
            ForeignPass { common: common.clone(), index, uniforms, ..ForeignPass::new(Dialect::Shadertoy, code) };
        let mut part = Part { pass, output: output.into(), inputs: Map::new() };
        for (number, channel) in channels.into_iter().enumerate() {
            let sampler = own.connect(number, channel, &mut part);
            part.pass.samplers.insert(format!("iChannel{number}"), sampler);
        }
        if output != "main" {
            own.targets.insert(output.into(), json!({ "persistent": true, "format": "rgba32f" }));
            let kept = json!({ "target": output, "filter": "nearest" });
            part.inputs.extend(part.pass.mentions("discard").then(|| (KEPT.into(), kept)));
        }
        own.parts.push(part);
    }
    for number in 1..4 {
        own.inputs.entry(format!("iChannel{number}")).or_insert(json!({ "default": "source" }));
    }
    own
}

impl Description {
    fn connect(&mut self, number: usize, channel: Channel, part: &mut Part) -> Sampler {
        let Channel { content, sampling: mut spec, is_upside_down } = channel;
        let own = format!("iChannel{number}");
        let name = match content {
            Content::Rows(rows) => return Sampler::Rows(rows),
            Content::Buffer(buffer) => {
                spec.insert("target".into(), buffer.into());
                part.inputs.insert(format!("channel{number}"), spec.into());
                return Sampler::Input(format!("channel{number}"));
            }
            Content::Image(path) => {
                spec.insert("image".into(), path.into());
                own.clone()
            }
            Content::Input if number == 0 => "source".into(),
            Content::Input => {
                spec.insert("target".into(), "source".into());
                own.clone()
            }
        };
        // An earlier tab may have something else in this channel. If nothing is said of it, this one follows.
        let is_unset = spec.keys().all(|key| key == "target");
        let name = match self.inputs.get(&name) {
            Some(earlier) if !is_unset && earlier["default"].as_object() != Some(&spec) => {
                spec.extend((name == "source").then(|| ("target".into(), "source".into())));
                format!("{own}_{}", part.output)
            }
            _ => name,
        };
        if !is_unset {
            self.inputs.insert(name.clone(), json!({ "default": spec }));
        }
        if is_upside_down { Sampler::UpsideDown(name) } else { Sampler::Input(name) }
    }
}
