//! The mouse, as Shadertoy's `iMouse`.

use super::presenter;
use glam::{Vec2, vec2};
use postfx_core::runtime::Controller;
use winit::event::{MouseButton, WindowEvent};

#[derive(Default)]
pub struct Mouse {
    /// These are in the window's pixels.
    pointer: Vec2,
    dragged_to: Vec2,
    pressed_at: Vec2,
    is_down: bool,
    /// No frame has seen the press yet.
    is_new: bool,
    /// The shaders have not been told all.
    has_news: bool,
}

impl Mouse {
    /// Returns whether it takes the event: a press on the image, while a shader reads the mouse.
    pub fn event(&mut self, event: &WindowEvent, is_consumed: bool, controller: &Controller) -> bool {
        match event {
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = vec2(position.x as f32, position.y as f32);
                if self.is_down {
                    (self.dragged_to, self.has_news) = (self.pointer, true);
                }
            }
            WindowEvent::MouseInput { state, button: MouseButton::Left, .. } if state.is_pressed() => {
                if is_consumed || controller.pipeline().graph.mouse_params.is_empty() {
                    return false;
                }
                (self.pressed_at, self.dragged_to) = (self.pointer, self.pointer);
                (self.is_down, self.is_new, self.has_news) = (true, true, true);
                return true;
            }
            WindowEvent::MouseInput { button: MouseButton::Left, .. } | WindowEvent::Focused(false) => {
                self.has_news |= std::mem::take(&mut self.is_down)
            }
            _ => {}
        }
        false
    }

    /// Before each frame, of which `image` is the size and `area` the room in the window.
    pub fn tell(&mut self, controller: &Controller, image: [u32; 2], area: [u32; 2]) {
        if !self.has_news {
            return;
        }
        let ((corner, shown), size) = (presenter::fitted(image, area), glam::UVec2::from(image).as_vec2());
        let [at, from] = [self.dragged_to, self.pressed_at].map(|place| {
            let place = ((place - corner) / shown * size).floor();
            vec2(place.x, size.y - place.y).clamp(Vec2::ZERO, size)
        });
        let signed = |number: f32, holds: bool| if holds { number } else { -number };
        let value = [at.x, at.y, signed(from.x, self.is_down || self.is_new), signed(from.y, self.is_new)];
        // One that follows a channel stays with it.
        controller
            .pipeline()
            .graph
            .mouse_params
            .iter()
            .for_each(|name| _ = controller.set(name, &value.map(f64::from)));
        self.has_news = std::mem::take(&mut self.is_new);
    }
}
