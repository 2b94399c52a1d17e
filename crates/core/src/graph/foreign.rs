//! What a Shadertoy or ISF effect adds to a graph, besides what its manifest says.

use super::{
    Format, Precision, Size,
    build::{Builder, Scope},
};
use crate::{effect::Effect, error::Result};

impl Builder<'_> {
    /// For each pass that uses `effect` by this name.
    pub(super) fn note_foreign(&mut self, effect: &Effect, name: &str, scope: &Scope) {
        let Some(foreign) = effect.foreign.as_ref().filter(|foreign| !foreign.credits.is_empty()) else { return };
        self.graph.credits.insert(foreign.credits.clone());
        self.graph
            .mouse_params
            .extend((foreign.reads_mouse && scope.outer.is_none()).then(|| format!("{name}.iMouse")));
    }

    /// Once `scope` has the effect's targets. A size takes an input that follows a channel at its default.
    pub(super) fn shape_foreign_targets(&mut self, effect: &Effect, scope: &mut Scope) -> Result<()> {
        let Some(foreign) = &effect.foreign else { return Ok(()) };
        let input = |name: &str| {
            let (name, param) = [name.into(), format!("isf_{name}")]
                .iter()
                .find_map(|name: &String| effect.params.get_key_value(name))?;
            let given = scope.params[name][0].value(&|value| self.graph.params.as_in_the_file(value));
            Some(given.unwrap_or(param.default[0]))
        };
        for (name, target) in scope.targets.iter_mut().filter(|(name, _)| effect.manifest.targets.contains_key(*name)) {
            if let Some([width, height]) = foreign.target_sizes.get(name) {
                target.shape.size = Size::of_sides([width.side(&input)?, height.side(&input)?]);
            }
            if target.shape.precision == Precision::Stated(Format::Rgba32f) {
                target.shape.precision = Precision::Raw;
            }
            self.graph.versions[target.latest.version].shape = target.shape;
        }
        Ok(())
    }
}
