//! The scene and the pipeline's channels: their values for materials to read, and marker pixels to move them.

use super::{SceneFrame, ViewTargets, resources::SceneResources, shared::SharedResources};
use crate::scene::{Scene, shaders::FIRST_NAMED_ROW, spec::MarkerSpec};
use postfx_core::{channel::layout::Column, runtime::Controller, spec::Read};

const COLUMNS: usize = Column::Age as usize + 1;

pub fn size(scene: &Scene) -> [u32; 2] {
    [COLUMNS as u32, (FIRST_NAMED_ROW + scene.channel_names.len()) as u32]
}

/// The pipeline's own data texture is a frame old at this point, so the scene has one of its own.
pub fn write(shared: &SharedResources, SceneResources { scene, data, .. }: &SceneResources, controller: &Controller) {
    if !scene.materials.iter().any(|material| material.shader.reads_channels) {
        return;
    }
    let mut rows = vec![[[0; 4]; COLUMNS]; size(scene)[1] as usize];
    for (index, name) in controller.pipeline().graph.channels.channels.iter().map(|own| &own.name).enumerate() {
        let Ok(reading) = controller.get(name) else { continue };
        let named = scene.channel_names.iter().position(|known| known.eq_ignore_ascii_case(name));
        let numbered = Some(index + 1).filter(|&row| row < FIRST_NAMED_ROW);
        for row in numbered.into_iter().chain(named.map(|named| FIRST_NAMED_ROW + named)) {
            for read in [Read::Speed, Read::Output, Read::Target, Read::Age] {
                rows[row][Column::from(read) as usize] = (reading.get(read) as f32).to_be_bytes();
            }
        }
    }
    data.write(&shared.queue, rows.as_flattened().as_flattened());
}

/// As the game's particle shader would: at the channel's own pixel, with the alpha used up.
pub fn write_markers(shared: &SharedResources, scene: &Scene, targets: &ViewTargets, frame: &SceneFrame) {
    let graph = frame.controller.pipeline().graph;
    let layer = graph.markers_from.and_then(|layer| targets.all().find(|own| own.name == graph.layers[layer].name));
    let Some(texture) = layer.map(|layer| &layer.color) else { return };
    let is_alive = |marker: &MarkerSpec| (marker.from..marker.until.unwrap_or(f64::MAX)).contains(&frame.snapshot.time);
    for marker in scene.spec.markers.iter().filter(|marker| is_alive(marker)) {
        let Ok((index, _)) = graph.channels.marker_input(marker.color) else { continue };
        let ring = (index as u32).isqrt();
        let y = index as u32 - ring * ring;
        let ([x, y], [width, height], [red, green, blue, _]) = ([2 * ring - y, y], texture.size(), marker.color);
        if x < width && y < height {
            shared.queue.write_texture(
                texture.at([x, y]),
                &[red, green, blue, 255],
                Default::default(),
                Default::default(),
            );
        }
    }
}
