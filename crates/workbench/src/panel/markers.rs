//! The game's `/particle` command for a value.

use super::{console::Console, widgets};
use egui::{DragValue, Ui};
use postfx_core::channel::{Channel, Op};

/// By the marker that moves the channel as `op` does, or else by its first.
pub fn for_value(channel: &Channel, red: u8, op: Op, value: f64) -> Option<[u8; 4]> {
    let markers = channel.all_markers();
    let marker = markers.iter().find(|marker| marker.drive.op == op).or(markers.first())?;
    let [low, high] = channel.marker_range;
    let share = (value - low) / (high - low);
    let blue = match marker.drive.op.wraps() {
        // A whole turn is the start again.
        true if (high - low).fract() == 0.0 => (share * 256.0).round().rem_euclid(256.0),
        true => (share * 256.0).round(),
        false => (share * 255.0).round(),
    };
    Some([red, marker.green, blue as u8, marker.alpha])
}

/// The game rounds down, so each part is half a step above its byte.
pub fn command(colour: [u8; 4]) -> String {
    let parts = colour.map(|byte| format!("{:.4}", ((f64::from(byte) + 0.5) / 255.0).min(1.0)));
    format!("/particle minecraft:entity_effect{{color:[{}]}}", parts.join(","))
}

/// A pack has no channels that we know of, so its markers are made up byte by byte.
pub fn editor(ui: &mut Ui, colour: &mut [u8; 4], console: &mut Console) {
    ui.horizontal(|ui| {
        for (byte, name) in colour.iter_mut().zip(["R ", "G ", "B ", "A "]) {
            ui.add(DragValue::new(byte).prefix(name));
        }
    });
    ui.horizontal(|ui| {
        if ui.button("Spawn").clicked() {
            console.run([format!("marker {}", colour.map(|byte| byte.to_string()).join(" "))]);
        }
        widgets::copy_button(ui, "Copy /particle", Ok(command(*colour)));
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use postfx_core::pipeline::Pipeline;
    use postfx_minecraft::game::{Game, Request};

    #[test]
    fn every_byte_survives_the_games_rounding() {
        for colour in (0..=255).map(|byte| [byte, 255 - byte, byte, byte]) {
            assert_eq!(Game::default().run(&command(colour)[1..], None), Ok(vec![Request::Marker(colour)]));
        }
    }

    #[test]
    fn blue_follows_the_markers_own_operation() {
        let graph = Pipeline::load("demo").unwrap().graph;
        let [grey, turn] = [0, 1].map(|index| &graph.channels.channels[index]);
        assert_eq!(for_value(grey, 254, Op::Set, 0.2), Some([254, 253, 51, 251]));
        assert_eq!(for_value(grey, 254, Op::Linear, 7.0), Some([254, 253, 255, 251]));
        assert_eq!(for_value(turn, 254, Op::AcceleratedWrap, 0.75), Some([254, 252, 192, 251]));
        assert_eq!(for_value(turn, 254, Op::AcceleratedWrap, 1.0), Some([254, 252, 0, 251]));
        assert_eq!(for_value(turn, 254, Op::Set, 0.75), Some([254, 251, 191, 251]));
    }
}
