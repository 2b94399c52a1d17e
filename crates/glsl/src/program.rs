//! A vertex and a fragment shader, linked as OpenGL would link them.

use crate::{Global, Leaf, Listing, Role, ScalarType, TranslationUnit, Value, compile, limits};
use naga::ShaderStage;
use postfx_core::error::{Diagnostics, Result};
use std::{collections::HashMap, fmt::Write};

/// What OpenGL 3.2 promises.
const PROMISED_VARYING_NUMBERS: usize = 60;

#[derive(Debug)]
pub struct LinkedProgram {
    pub vertex: Listing,
    pub fragment: Listing,
    has_flat: bool,
}

/// Varyings, a number at a time, packed into vectors.
#[derive(Default)]
struct Varyings {
    smooth: usize,
    flat: usize,
    /// The vertex stage's statements.
    sent: String,
}

impl Varyings {
    /// Gives what the fragment stage reads.
    fn carry(&mut self, value: &str, scalar: ScalarType, is_flat: bool) -> String {
        let is_smooth = scalar == ScalarType::Float && !is_flat;
        let (kind, count) = if is_smooth { ("smooth", &mut self.smooth) } else { ("flat", &mut self.flat) };
        let place = format!("postfx_{kind}{}[{}]", *count / 4, *count % 4);
        *count += 1;
        let (there, back) = match scalar {
            ScalarType::Float if is_smooth => ("float", "float"),
            ScalarType::Float => ("floatBitsToUint", "uintBitsToFloat"),
            _ => ("uint", scalar.name()),
        };
        _ = writeln!(self.sent, "{place} = {there}({}({value}));", scalar.name());
        format!("{back}({place})")
    }

    fn declarations(&self, direction: &str) -> String {
        let smooth = (0..self.smooth.div_ceil(4)).map(|at| format!("{direction} vec4 postfx_smooth{at}"));
        let flat = (0..self.flat.div_ceil(4)).map(|at| format!("flat {direction} uvec4 postfx_flat{at}"));
        smooth.chain(flat).enumerate().map(|(at, line)| format!("layout(location = {at}) {line};\n")).collect()
    }
}

/// An expression for each number in a global.
fn numbers_of(global: &Global) -> Vec<String> {
    let mut numbers = Vec::new();
    global.kind.construct(&mut 0, &mut |leaf| {
        numbers.push(format!("{}{}", global.name, leaf.path));
        String::new()
    });
    numbers
}

impl LinkedProgram {
    /// `value` gives the uniforms and the vertex attributes.
    pub fn link(
        [vertex, fragment]: [&TranslationUnit; 2],
        by_location: bool,
        value: &mut dyn FnMut(&Global) -> Option<Value>,
        warnings: &mut Diagnostics,
    ) -> Self {
        let (mut varyings, mut received) = (Varyings::default(), HashMap::new());
        for input in fragment.used(&Role::In) {
            let outputs = || vertex.globals.iter().filter(|output| output.role == Role::Out);
            let placed =
                outputs().find(|output| by_location && input.location.is_some() && output.location == input.location);
            let Some(output) = placed.or_else(|| outputs().find(|output| output.outer_name == input.outer_name)) else {
                warnings.add(
                    input.span.error("the vertex shader has no such output, so this is 0, and Mesa refuses the pair"),
                );
                continue;
            };
            let sent = numbers_of(output);
            if sent.len() != numbers_of(input).len() {
                let cause = format!("the vertex shader gives a {}, and drivers refuse the pair", output.kind.name());
                warnings.add(input.span.error(cause));
            }
            let mut carry = |Leaf { index, scalar, .. }: Leaf| {
                sent.get(index).map_or("0".into(), |number| varyings.carry(number, scalar, input.is_flat))
            };
            received.insert(&input.name, (input.kind.construct(&mut 0, &mut carry), Vec::new()));
        }
        if varyings.smooth + varyings.flat > PROMISED_VARYING_NUMBERS {
            warnings.add(fragment.file.error(format!(
                "its varyings hold more than the {PROMISED_VARYING_NUMBERS} numbers that every driver takes"
            )));
        }

        let mut first = Listing::new(vertex.file.clone());
        first.add(&varyings.declarations("out"));
        vertex.write(&mut first, |global| if global.role == Role::Out { None } else { value(global) });
        // A draw with no size only warms the driver up. Clip z runs from -w in OpenGL, and from 0 here.
        first.add(&format!(
            "void main() {{ gl_Position = vec4(0.0); if (postfx_out_size.x == 0.0) return; postfx_main();\n{}\
             gl_Position = vec4(postfx_Position.x, -POSTFX_UP * postfx_Position.y, 0.5 * (postfx_Position.z + postfx_Position.w), postfx_Position.w); }}",
            varyings.sent
        ));

        let mut second = Listing::new(fragment.file.clone());
        second.add(&varyings.declarations("in"));
        fragment.write(&mut second, |global| match global.role {
            Role::In => received.remove(&global.name),
            Role::Out => None,
            _ => value(global),
        });
        second.add(&format!(
            "layout(location = 0) out vec4 postfx_output;\nvoid main() {{ postfx_main(); postfx_output = postfx_result({}, postfx_FragDepth); }}",
            output_colour(fragment)
        ));
        Self { vertex: first, fragment: second, has_flat: varyings.flat > 0 }
    }

    /// `environment` has the definitions that `stubs.glsl` lists. Call it on a deep stack.
    pub fn module(&self, stage: ShaderStage, environment: &str) -> Result<naga::Module> {
        let (define, listing) = match stage {
            ShaderStage::Vertex if self.has_flat => ("#define POSTFX_VERTEX\n#define POSTFX_HAS_FLAT\n", &self.vertex),
            ShaderStage::Vertex => ("#define POSTFX_VERTEX\n", &self.vertex),
            _ => ("", &self.fragment),
        };
        compile(
            stage,
            &[define, environment, concat!(include_str!("samplers.glsl"), include_str!("stage.glsl"))].concat(),
            listing,
        )
    }

    /// An error in a function that is never called is only a warning.
    pub fn check(&self, stage: ShaderStage, warnings: &mut Diagnostics) -> Result<()> {
        let unit =
            |unit| format!("#define postfx_sample{unit}(uv) vec4(0.0)\n#define postfx_fetch{unit}(at) vec4(0.0)\n");
        let stubs = (0..limits::PACK_INPUTS).map(unit).collect::<String>() + include_str!("stubs.glsl");
        let module = self.module(stage, &format!("#define POSTFX_UNCALLED\n{stubs}")).or_else(|error| {
            let module = self.module(stage, &stubs)?;
            warnings.add(error.within("a function that is never called, which a driver may still refuse"));
            Ok(module) as Result<_>
        })?;
        let listing = if stage == ShaderStage::Vertex { &self.vertex } else { &self.fragment };
        listing.check_size(&module)
    }
}

fn output_colour(fragment: &TranslationUnit) -> String {
    match fragment.used(&Role::Out).min_by_key(|output| output.location.unwrap_or(0)) {
        Some(output) => {
            let numbers = numbers_of(output);
            let parts = [0, 1, 2, 3].map(|at| numbers.get(at).map_or(if at == 3 { "1" } else { "0" }, String::as_str));
            format!("vec4({})", parts.join(", "))
        }
        None if fragment.uses("postfx_FragData") => "postfx_FragData[0]".into(),
        None => "postfx_FragColor".into(),
    }
}
