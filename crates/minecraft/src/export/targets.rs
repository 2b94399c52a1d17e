//! The game's targets for a schedule. Temporary textures whose lives do not overlap share one.

use super::{
    context::ExportContext,
    cue_passes::CUE_WORDS,
    files::argb,
    namespace::Namespace,
    pass::Pass,
    texture::{self, DATA_WIDTH, Texture},
};
use postfx_core::{
    flow::{HostConfig, alias},
    graph::{Format, HistoryId, ImageId},
};
use serde_json::{Map, Value, json};
use std::collections::HashMap;

pub struct Targets<'a> {
    namespace: &'a Namespace,
    /// The number of the target that holds each temporary texture.
    temporary: HashMap<usize, usize>,
    /// The effect's `targets`.
    pub declared: Map<String, Value>,
}

/// Every target is persistent, since the game would clear any other in each frame, drawn into or not.
fn sized(size: Option<[u32; 2]>) -> Value {
    let mut settings = size.map_or(json!({}), |[width, height]| json!({ "width": width, "height": height }));
    settings["persistent"] = true.into();
    settings
}

impl<'a> Targets<'a> {
    pub fn new(context: ExportContext<'a>, passes: &[Pass]) -> Self {
        let ExportContext { graph, signals, namespace, .. } = context;
        let used = |pass: &Pass| pass.inputs.iter().map(|input| input.texture).chain([pass.output]).collect::<Vec<_>>();
        let sized_id = |texture| if let Texture::Temporary(id, size) = texture { Some((id, size)) } else { None };
        let temporaries = |pass| used(pass).into_iter().filter_map(sized_id);
        let sizes: HashMap<_, _> = passes.iter().flat_map(temporaries).collect();
        let steps: Vec<_> = passes.iter().map(|pass| temporaries(pass).map(|(id, _)| id).collect()).collect();
        let mut targets =
            Self { namespace, temporary: alias::share(&steps, |id| ((), sizes[&id])), declared: Map::new() };
        for texture in passes.iter().flat_map(used) {
            let settings = match texture {
                Texture::Temporary(_, size) => sized(size),
                Texture::History(index, plane) => {
                    let (history, version) = (&graph.histories[index], &graph.versions[graph.histories[index].first]);
                    let mut settings = sized(texture::target_size(version.shape.size));
                    let format = HostConfig::simple([1, 1], Format::Rgba8).desc(graph, version).format;
                    let clear = texture::bytes(format, history.clear, plane);
                    settings["clear_color"] = argb(clear).into();
                    settings
                }
                Texture::Data | Texture::LastData => sized(Some([DATA_WIDTH, signals.data_height()])),
                Texture::Cues => sized(Some([CUE_WORDS, signals.cues as u32])),
                _ => continue,
            };
            targets.declared.insert(targets.id(texture), settings);
        }
        targets
    }

    pub fn id(&self, texture: Texture) -> String {
        let namespace = self.namespace;
        match texture {
            Texture::Temporary(id, _) => format!("{namespace}:picture_{}", self.temporary[&id]),
            Texture::History(HistoryId(index), plane) => format!("{namespace}:kept_{index}_{plane}"),
            Texture::Image(ImageId(index), plane) => format!("{namespace}:image_{index}_{plane}"),
            Texture::Game(name) | Texture::GameDepth(name) => format!("minecraft:{name}"),
            Texture::Data => format!("{namespace}:data"),
            Texture::LastData => format!("{namespace}:last_data"),
            Texture::Cues => format!("{namespace}:cues"),
            Texture::CueTable => format!("{namespace}:cue_table"),
        }
    }
}
