//! Remembers what a plan's still draws have left in their textures, so that a frame can leave them out.

use postfx_core::plan::Plan;
use std::sync::{
    Arc, Weak,
    atomic::{AtomicBool, Ordering},
};

#[derive(Default)]
pub struct StillImages {
    /// Any other plan may draw into the same textures.
    plan: Weak<Plan>,
    numbers: Vec<u32>,
    /// Set by the GPU's work, since an encoder may never be submitted.
    are_drawn: Arc<AtomicBool>,
}

impl StillImages {
    /// Whether this frame must draw them. `numbers` are the bits of all that those draws read.
    pub fn are_due(&mut self, plan: &Arc<Plan>, numbers: Vec<u32>, encoder: &wgpu::CommandEncoder) -> bool {
        if self.plan.as_ptr() != Arc::as_ptr(plan) || self.numbers != numbers {
            *self = Self { plan: Arc::downgrade(plan), numbers, are_drawn: Arc::default() };
        }
        let are_due = !self.numbers.is_empty() && !self.are_drawn.load(Ordering::Relaxed);
        if are_due {
            let are_drawn = self.are_drawn.clone();
            encoder.on_submitted_work_done(move || are_drawn.store(true, Ordering::Relaxed));
        }
        are_due
    }
}
