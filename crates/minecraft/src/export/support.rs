//! Refuses what the game cannot draw as we do, and notes what it draws in another way.

use super::{files::Notes, fixed_passes::LAYERS, texture};
use crate::{
    game::version::{Feature::*, Version},
    limits::GAME_TEXTURE_UNITS,
};
use postfx_core::{
    error::{Diagnostics, Result, brief},
    flow::Flow,
    graph::{Graph, Layer, LayerId, Origin, ResourceVersion, Size, VersionId},
};
use std::collections::HashSet;

/// One is the data target.
pub const IMAGE_TEXTURES: usize = GAME_TEXTURE_UNITS - 1;

/// The game's first window, and the same upright.
const SMALL_SCREENS: [[u32; 2]; 2] = [[854, 480], [480, 854]];

pub fn texture_count(flow: &Flow, versions: &HashSet<VersionId>) -> usize {
    let is_stored =
        |&&version: &&VersionId| !matches!(flow.graph.versions[version].origin, Origin::Data | Origin::Clear(_));
    versions.iter().filter(is_stored).map(|&version| texture::planes(flow.descs[version].format)).sum()
}

/// The game's name for a layer that it fills.
pub fn game_layer(graph: &Graph, layer: LayerId, era: Version) -> Option<&'static str> {
    let Layer { name, clear, first } = &graph.layers[layer];
    let is_as_the_games = *clear == [0.0; 4] && graph.versions[*first].shape.size == Size::SCREEN;
    LAYERS.into_iter().find(|layer| layer == name).filter(|_| !era.has(EndOfFrame) && is_as_the_games)
}

pub fn check_support(flow: &Flow, era: Version, notes: &mut Notes) -> Result<()> {
    let (graph, mut errors) = (flow.graph, Diagnostics::default());
    for id in flow.drawn() {
        let (node, read) = (&graph.nodes[id], flow.versions_read(id));
        let given = read
            .iter()
            .map(|&version| &graph.versions[version])
            .filter(|version| !matches!(version.origin, Origin::Node(_)));
        let mut causes: Vec<_> = given
            .chain([&graph.versions[node.output]])
            .filter_map(|version| unsupported(graph, version, era))
            .collect();
        let count = texture_count(flow, &read.iter().copied().collect());
        if count > IMAGE_TEXTURES {
            causes.push(format!("its inputs fill {count} textures, and the game leaves a pass {IMAGE_TEXTURES}"));
        }
        causes.dedup();
        causes.iter().for_each(|cause| errors.add(node.span.error(format!("cannot export {}: {cause}", node.label))));

        let (pass, format) = (node.label.root(), flow.descs[node.output].format);
        if node.reads_frame(|reads| &reads.camera) {
            notes.insert(format!("{pass} reads the camera, which a particle of the data pack's carries"));
        }
        if node.reads_frame(|reads| &reads.view) && !era.has(CameraPosition) {
            let since = CameraPosition.since();
            let cause = format!("before {since} the game tells which way the camera looks, but not where it is");
            notes.insert(format!("{pass} reads `frame.view`: {cause}, so places in the world count from the camera"));
        }
        if node.reads_frame(|reads| &reads.scroll) {
            notes.insert(format!("{pass} reads `frame.scroll`: in the game that is always 0"));
        }
        if let planes @ 2.. = texture::planes(format) {
            notes.insert(format!(
                "{pass} writes {}, which takes {planes} of the game's targets and {planes} draws",
                format.name()
            ));
        }
    }
    errors.check()
}

fn unsupported(graph: &Graph, version: &ResourceVersion, era: Version) -> Option<String> {
    let name = brief(version.target.name());
    let fits = |size: [u32; 2], screen: [u32; 2]| size[0] <= screen[0] && size[1] <= screen[1];
    match (version.origin, version.shape.size) {
        (Origin::Node(_) | Origin::History(_), Size::Scaled(scale) | Size::Capped(scale, _)) if scale > 1.0 => {
            Some(format!("`{name}` has the scale {scale}, and the game has no target that grows past the screen"))
        }
        (_, size @ Size::Sides(_)) if !SMALL_SCREENS.into_iter().all(|screen| fits(size.on(screen), screen)) => {
            Some(format!("`{name}` can be larger than the screen, and the game has no such target that follows it"))
        }
        (Origin::Layer(LayerId::MAIN | LayerId::DEPTH), _) => None,
        (Origin::Layer(layer), _) if graph.needs(layer) && game_layer(graph, layer, era).is_none() => {
            let is_gone = LAYERS.contains(&name) && era.has(EndOfFrame);
            let when = if is_gone { format!(" from {}", EndOfFrame.since()) } else { String::new() };
            Some(format!("it reads `{name}`, which no pass writes and the game does not supply{when}"))
        }
        _ => None,
    }
}
