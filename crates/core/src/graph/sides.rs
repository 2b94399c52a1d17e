//! Targets of an ISF effect that have one side fixed, and the other as the screen's. No manifest can say that.

use super::{
    Size,
    build::{Builder, Scope},
};
use crate::effect::Effect;

impl Builder<'_> {
    pub(super) fn fix_sides(&mut self, effect: &Effect, scope: &mut Scope) {
        for (name, sides) in &effect.fixed_sides {
            if let Some(target) = scope.targets.get_mut(name) {
                target.shape.size = Size::Sides(*sides);
                self.graph.versions[target.latest.version].shape = target.shape;
            }
        }
    }
}
