//! A pipeline as a resource pack for the unmodified game, and a data pack that controls it.
//!
//! `support` refuses what the game cannot draw. `schedule` turns the planner's chains into passes that each decide
//! for themselves whether to draw, `chain` and `fixed_passes` write their WGSL, and `glsl` translates it.
//! `resource_pack` and `data_pack` make the files, which `signals` ties together, and `output` puts them on the disk.
//! `cue_functions`, `cue_table` and `cue_passes` add cues to them.
//! `source` adds the pipeline itself, for the mod.

mod chain;
mod commands;
mod context;
mod cue_functions;
mod cue_passes;
mod cue_table;
mod data_pack;
mod files;
mod fixed_passes;
mod glsl;
mod idle;
mod merge;
mod namespace;
mod output;
mod particle_shader;
mod pass;
mod provenance;
mod record;
mod resource_pack;
mod sampling;
mod schedule;
pub(crate) mod signals;
mod source;
mod support;
mod targets;
mod texture;
mod versions;
pub(crate) mod word;

pub use namespace::Namespace;
pub use output::Output;
pub use versions::Versions;

use crate::{
    game::version::Feature::EndOfFrame,
    pack::data::{COMPANION_FILE, Companion},
};
use context::ExportContext;
use files::{Files, Notes, json_file};
use postfx_core::{error::Result, pipeline::Pipeline, shader::on_deep_stack};

pub struct Export {
    /// The resource pack and the data pack.
    pub packs: [Files; 2],
    /// What is emulated or assumed.
    pub notes: Notes,
    /// Lines to paste, and comments.
    pub commands: Vec<String>,
}

impl Export {
    /// Fails with each pass that the game could not draw as we do.
    pub fn new(pipeline: &Pipeline, versions: Versions, namespace: &Namespace) -> Result<Self> {
        let (graph, title) =
            (&pipeline.graph.folded(), &pipeline.source.path.file_stem().unwrap_or_default().to_string_lossy());
        if graph.imported.is_some() {
            return Err(
                format!("`{title}` is a resource pack already; only a pipeline of postfx's own is exported").into()
            );
        }
        let (eras, mut notes) = (versions.eras()?, Notes::new());
        commands::check_markers(&graph.channels, &mut notes)?;
        let (signals, (about, about_channels)) = (&signals::Signals::new(graph)?, provenance::lines(graph, title));
        let context = ExportContext { graph, signals, namespace, title, about: &about };
        let (mut data_pack, mut commands) = (data_pack::files(context, &about_channels)?, commands::commands(context));
        if !eras[0].has(EndOfFrame) {
            let needs = "each player needs Fabulous graphics, later called Improved Transparency";
            commands.insert(0, format!("# up to {}, {needs}", EndOfFrame.last_without()));
        }
        let context = ExportContext { graph: &signals.with_mutes(graph), ..context };
        let by_era =
            on_deep_stack(|| eras.iter().map(|&era| resource_pack::files(context, era, &mut notes)).collect())?;
        let (mut resource_pack, overlays) = versions::overlay(&eras, by_era);
        match source::archive(pipeline, context) {
            Ok((path, bytes)) => _ = resource_pack.insert(path, bytes),
            Err(error) => _ = notes.insert(format!("the mod will leave this export to the game, since {error}")),
        }
        if !graph.credits.is_empty() {
            let path = format!("{namespace}_credits.txt");
            notes.insert(format!("{path} in the resource pack has the shaders' credits; check their licences"));
            let all = graph.credits.iter().fold(format!("# {about}\n"), |all, own| format!("{all}\n{own}\n"));
            resource_pack.insert(path, all.into());
        }
        let copy =
            data_pack.iter().map(|(path, bytes)| (path.clone(), String::from_utf8_lossy(bytes).into())).collect();
        let (version, namespace) = (Companion::VERSION, namespace.to_string());
        let companion = Companion { about: about.clone(), version, namespace, camera: signals.camera, data_pack: copy };
        resource_pack.insert(COMPANION_FILE.into(), json_file(&serde_json::json!(companion)));
        let [resources, data] = versions.descriptions(&format!("{title}, exported by postfx"), &about, &overlays);
        resource_pack.insert(merge::DESCRIPTION.into(), json_file(&resources));
        data_pack.insert(merge::DESCRIPTION.into(), json_file(&data));
        Ok(Self { packs: [resource_pack, data_pack], notes, commands })
    }
}
