//! The node that draws what `/particle` spawned, through the pack's own particle shaders.

use super::{
    chain::{self, Input, Named, Pass, Source},
    id::Asset,
    lower::Lowering,
    program::Program,
    version::Version,
};
use crate::{
    error::{Result, Source as File},
    graph::{Gate, Geometry, Node, Scalar, Test},
    spec::Blend,
};

impl Lowering<'_, '_> {
    /// A fault in these shaders leaves the effect running, and is the answer to `/particle`.
    pub fn add_particles(&mut self) {
        let added = self.try_to_add_particles();
        self.graph.particle_fault = added.as_ref().err().map(ToString::to_string);
        self.stack.warnings.keep(added.map_err(|error| error.within("the particle shaders, so markers do not work")));
    }

    fn try_to_add_particles(&mut self) -> Result<()> {
        let (version, span) = (self.stack.version, File::new("the game", "particle").span(0..8));
        let asset =
            |ending| Asset { name: format!("assets/minecraft/shaders/core/particle.{ending}"), named_at: span.clone() };
        let program = match version {
            _ if version < Version::V1_21_2 => Program::read(&asset("json"), "shaders/core", self.stack)?,
            _ if version < Version::V1_21_5 => Program::read(&asset("json"), "shaders", self.stack)?,
            _ => Program::of([asset("vsh"), asset("fsh")]),
        };
        let target =
            self.targets.layer("particles").filter(|_| version < Version::V26_3).unwrap_or(chain::MAIN).to_owned();
        let named = || Named { name: target.clone(), span: span.clone() };
        let input = |sampler: &str| Input {
            sampler: sampler.into(),
            size_uniform: String::new(),
            source: Source::Colour(named()),
            bilinear: false,
        };
        let (inputs, (name, uniforms, blocks)) = (vec![input("Sampler0"), input("Sampler2")], Default::default());
        let pass = Pass { name, span: span.clone(), program, inputs, output: named(), uniforms, blocks };

        let shaders = self.shaders.both(&pass.program, self.stack)?;
        let node = self.node(&pass, "the particles".into(), Geometry::Particles, &shaders)?;
        let (gate, base) = (Some(self.graph.gates.len()), self.targets.colour(&target, &mut self.graph));
        self.graph.gates.push(Gate(vec![vec![Test::equals(Scalar::Particles, 0.0)]]));
        let (label, target) = (self.targets.label(&target), self.targets.get(&target));
        target.colour = Some(self.graph.add_node(
            label.into(),
            target.shape,
            Node { gate, onto: Some((base, Blend::Over)), ..node },
        ));
        Ok(())
    }
}
