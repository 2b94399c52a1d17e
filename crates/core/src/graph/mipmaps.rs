//! Mipmaps as ordinary nodes, so that they are skipped, kept and exported as any pass is.

use super::{DATA, Format, Input, Label, Node, NodeKind, Precision, Shape, VersionId, build::Builder};
use crate::{
    effect::{Effect, Shader, levels},
    error::{Result, Span},
    limits::INPUTS_WITH_MIPMAPS,
    spec::{Defines, Filter},
};

/// The levels that have targets of their own. `effects/parts/mipmap_atlas.wgsl` reads them in this order.
const DRAWN_LEVELS: [u8; 4] = [1, 3, 6, 9];

/// What tells the shader of `effect` which of its `inputs` have mipmaps.
pub(super) fn defines(effect: &Effect, inputs: &[Input]) -> Defines {
    let with_mipmaps = effect.inputs.keys().zip(inputs).filter(|(_, input)| input.has_mipmaps);
    with_mipmaps.map(|(name, input)| levels::define(name, input.wrap)).collect()
}

impl Builder<'_> {
    /// All that `shader` reads: the `given` inputs of its manifest, then `data`, texels and mipmaps where it asks for them.
    pub(super) fn with_mipmaps(&mut self, shader: &Shader, given: &[Input], by: (&Label, &Span)) -> Result<Vec<Input>> {
        let mut inputs = given.to_vec();
        inputs.resize(shader.inputs.len(), Input::of(DATA));
        if shader.inputs.iter().skip(1).filter(|input| input.sampled).count() >= INPUTS_WITH_MIPMAPS {
            let cause = format!("over the limit of {INPUTS_WITH_MIPMAPS} inputs, where one with mipmaps counts as 3");
            return Err(cause.into());
        }
        let place = |name: String| shader.inputs.iter().position(|own| own.name == name);
        for (own, &input) in shader.inputs.iter().zip(given) {
            if let Some(texels) = place(levels::texels(&own.name)) {
                inputs[texels] = Input { filter: Filter::Nearest, ..input };
            }
            let [Some(first), Some(atlas)] = levels::inputs(&own.name).map(place) else { continue };
            let [first_version, atlas_version] = self.mipmaps(input.version, by)?;
            inputs[first] = Input { wrap: input.wrap, ..Input::of(first_version) };
            inputs[atlas] = Input::of(atlas_version);
        }
        Ok(inputs)
    }

    /// Level 1, and the atlas of the later levels.
    fn mipmaps(&mut self, of: VersionId, (label, span): (&Label, &Span)) -> Result<[VersionId; 2]> {
        if let Some(&known) = self.mipmaps.get(&of) {
            return Ok(known);
        }
        let Shape { size, precision } = self.graph.versions[of].shape;
        let precision = match precision {
            Precision::Stated(Format::Foreign) => Precision::Stated(Format::R32f),
            Precision::Host => Precision::LikeMain,
            other => other,
        };
        let shape = |level| Shape { size: size.halved(level), precision };
        let (mut finer, mut drawn) = (Input { filter: Filter::Linear, ..Input::of(of) }, Vec::new());
        for level in DRAWN_LEVELS {
            let name = label.child(&format!("mipmap {level}"));
            let node = Node::new(name.clone(), span, NodeKind::Copy, vec![finer]);
            finer = Input::of(self.graph.add_node(name, shape(level), node));
            drawn.push(finer);
        }
        let (name, first) = (label.child("mipmaps"), drawn[0].version);
        let node = Node::new(name.clone(), span, self.part("parts/mipmap_atlas")?, drawn);
        let made = [first, self.graph.add_node(name, shape(1), node)];
        self.pass_count += DRAWN_LEVELS.len() + 1;
        self.mipmaps.insert(of, made);
        Ok(made)
    }
}
