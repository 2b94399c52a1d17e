//! One program while it is being written, and the source that it ends as.

use crate::{
    effect::{Code, PRELUDE_FUNCTIONS, Shader, is_prelude_function},
    error::Result,
    graph::{Gate, Scalar, Test},
    shader::{self, Linker, Unit},
    spec::ParamType,
};
use indexmap::IndexSet;
use std::{fmt::Write, sync::Arc};

const SUPPORT: &str =
    concat!(include_str!("support.wgsl"), include_str!(concat!(env!("BUILT_IN"), "/effects/parts/area.wgsl")));
/// Floats that the vertex stage can pass on, within what OpenGL 3.3 promises, besides `uv`.
const VARYING_FLOATS: usize = 52;

/// An effect, and how its names meet those of the glue. Each pair is a stub and what replaces it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct LinkedEffect {
    code: Arc<Code>,
    imports: Vec<(String, String)>,
    exports: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ProgramSource {
    glue: String,
    has_prelude: bool,
    effects: Vec<LinkedEffect>,
    /// Rows run from the top, so derivatives are negated: y points up for them as it does for `uv`.
    top_down: bool,
}

impl ProgramSource {
    /// Call it on a deep stack.
    pub fn link(&self) -> Result<naga::Module> {
        let library: &[&str] = if self.has_prelude { &[PRELUDE_FUNCTIONS, SUPPORT] } else { &[] };
        let (module, mut linker) = (shader::parse(&(library.concat() + &self.glue))?, Linker::default());
        let glue = linker.add(&module);
        for (number, LinkedEffect { code, imports, exports }) in self.effects.iter().enumerate() {
            let effect = linker.add(Unit {
                module: &code.module,
                prefix: Some(format!("postfx{number}_")),
                flips_y: self.top_down,
            });
            let functions = code.module.functions.iter().filter_map(|(_, function)| function.name.as_deref());
            let shared = ["frame", "PostfxFrame", "postfx_data", "postfx_output_limit"];
            for name in functions.filter(|name| is_prelude_function(name)).chain(shared) {
                linker.bind((effect, name), (glue, name));
            }
            imports.iter().for_each(|(stub, real)| linker.bind((effect, stub), (glue, real)));
            exports.iter().for_each(|(stub, real)| linker.bind((glue, stub), (effect, real)));
        }
        Ok(linker.link(None))
    }
}

/// The vertex stage leaves its values in the array `postfx_flat`, and the target's entry points carry that across.
#[derive(Clone, Default)]
pub struct Writer {
    pub declarations: String,
    pub vertex: String,
    /// The fragment stage before its first effect.
    setup: String,
    /// The fragment stage from there on. It has `uv`, and leaves its colour in `c`.
    pub body: String,
    /// If any of these conditions holds, the vertex stage leaves nothing to draw.
    pub idle: Vec<String>,
    /// The names of what was moved to the vertex stage.
    pub hoisted: Vec<String>,
    pub never_hoists: bool,
    pub has_prelude: bool,
    effects: Vec<LinkedEffect>,
    varyings: usize,
    /// The text of each function and variable that was made on demand.
    made: IndexSet<String>,
}

impl Writer {
    pub fn in_both_stages(&mut self, statements: &str) {
        self.vertex += statements;
        self.setup += statements;
    }

    pub fn can_hoist(&self, floats: usize) -> bool {
        !self.never_hoists && self.varyings + floats <= VARYING_FLOATS
    }

    /// Sets a float variable in both stages. Only the vertex stage computes it, while there are varyings left.
    pub fn set_flat(&mut self, variable: &str, expression: &str) {
        if !self.can_hoist(1) {
            return self.in_both_stages(&format!("{variable} = {expression};\n"));
        }
        let varying = format!("postfx_flat[{}][{}]", self.varyings / 4, self.varyings % 4);
        self.varyings += 1;
        _ = writeln!(self.vertex, "{variable} = {expression}; {varying} = {variable};");
        _ = writeln!(self.setup, "{variable} = {varying};");
    }

    /// Returns a variable for a float that is the same in every pixel. Any function can use it.
    pub fn flat(&mut self, expression: &str) -> String {
        let (number, is_new) = self.made.insert_full(expression.into());
        let name = format!("postfx_value{number}");
        if is_new {
            _ = writeln!(self.declarations, "var<private> {name}: f32;");
            self.set_flat(&name, expression);
        }
        name
    }

    pub fn flat_condition(&mut self, condition: &str) -> String {
        format!("({} > 0.5)", self.flat(&format!("f32({condition})")))
    }

    /// Returns the name of a function, which is declared the first time. `signature` follows the name.
    pub fn function(&mut self, signature: &str, body: &str) -> String {
        let (number, is_new) = self.made.insert_full(format!("{signature} {{ {body} }}"));
        if is_new {
            _ = writeln!(self.declarations, "fn postfx_function{number}{}", self.made[number]);
        }
        format!("postfx_function{number}")
    }

    /// A function from `uv` to a colour.
    pub fn reader(&mut self, body: &str) -> String {
        self.function("(uv: vec2f) -> vec4f", body)
    }

    /// Turns the body so far into a function, and starts afresh.
    pub fn body_as_reader(&mut self) -> String {
        let body = std::mem::take(&mut self.body);
        self.reader(&format!("var c: vec4f;\n{body}return c;"))
    }

    /// A reader that calls the first of `readers` whose condition holds, or else `otherwise`.
    pub fn first_reader(&mut self, readers: Vec<(String, String)>, otherwise: String) -> String {
        let branches: String =
            readers.iter().map(|(holds, reader)| format!("if {holds} {{ return {reader}(uv); }} ")).collect();
        if readers.is_empty() { otherwise } else { self.reader(&format!("{branches}return {otherwise}(uv);")) }
    }

    /// Returns the name of the effect's entry point. `params` has a float for each component of each parameter, and
    /// `imports` our function for each of its stubs.
    pub(super) fn add_effect(&mut self, shader: &Shader, params: &[String], imports: Vec<(String, String)>) -> String {
        let own = format!("postfx_stage{}", self.effects.len());
        let mut exports = vec![(own.clone(), shader.code.function.clone()), (format!("{own}_params"), "params".into())];
        let (mut members, mut components) = (String::new(), params.iter().map(String::as_str));
        for (at, (_, kind)) in shader.params.iter().enumerate() {
            let value = components.by_ref().take(kind.width()).collect::<Vec<_>>().join(", ");
            let value = match kind {
                ParamType::Bool => format!("{value} >= 0.5"),
                ParamType::Int | ParamType::Uint => format!("{}(floor({value} + 0.5))", kind.wgsl()),
                _ => format!("{}({value})", kind.wgsl()),
            };
            _ = write!(members, "member{at}: {}, ", kind.wgsl());
            self.in_both_stages(&format!("{own}_params.member{at} = {value};\n"));
        }
        _ = writeln!(
            self.declarations,
            "struct {own}_Params {{ {members} last: f32 }} var<private> {own}_params: {own}_Params;
            fn {own}({}) -> vec4f {{ return vec4f(); }} fn {own}_hoist() {{}}",
            shader.entry.parameters()
        );
        let hoisted =
            shader.hoisted.as_ref().filter(|(_, values)| self.can_hoist(values.iter().map(|value| value.width).sum()));
        if let Some((_, values)) = hoisted {
            exports.push((format!("{own}_hoist"), "postfx_hoist".into()));
            _ = writeln!(self.vertex, "{own}_hoist();");
            for (number, value) in values.iter().enumerate() {
                let (variable, kind) =
                    (format!("{own}_hoisted{number}"), ["f32", "vec2f", "vec3f", "vec4f"][value.width - 1]);
                _ = writeln!(self.declarations, "var<private> {variable}: {kind};");
                let components: &[_] = if value.width == 1 { &[""] } else { &[".x", ".y", ".z", ".w"][..value.width] };
                components.iter().map(|part| variable.clone() + part).for_each(|float| self.set_flat(&float, &float));
                exports.push((variable, format!("postfx_hoisted_{number}")));
                self.hoisted.push(value.name.clone());
            }
        }
        self.effects.push(LinkedEffect {
            code: hoisted.map_or(&shader.code, |(code, _)| code).clone(),
            imports,
            exports,
        });
        own
    }

    /// The vectors of `postfx_flat` that are in use.
    pub fn flat_vectors(&self) -> usize {
        self.varyings.div_ceil(4)
    }

    /// `entry_points` writes the target's own, around the statements of the vertex and of the fragment stage.
    pub fn finish(self, top_down: bool, entry_points: impl FnOnce(&str, &str) -> String) -> ProgramSource {
        let entry_points = entry_points(&self.vertex, &format!("var c: vec4f;\n{}{}", self.setup, self.body));
        let vectors = self.flat_vectors().max(1);
        let glue = format!("{}var<private> postfx_flat: array<vec4f, {vectors}>;\n{entry_points}", self.declarations);
        ProgramSource { glue, has_prelude: self.has_prelude, effects: self.effects, top_down }
    }
}

/// `value` writes a number.
pub fn gate_is_off(gate: &Gate, mut value: impl FnMut(Scalar) -> String) -> String {
    let mut holds = |Test { factors, from, below }: &Test| {
        let product = factors.iter().map(|&factor| value(factor)).collect::<Vec<_>>().join(" * ");
        let ends = [(*from, ">="), (*below, "<")].into_iter().filter(|(end, _)| end.is_finite());
        all(ends.map(|(end, sign)| format!("({product} {sign} {})", value(Scalar::Constant(end)))))
    };
    any(gate.0.iter().map(|tests| all(tests.iter().map(&mut holds))))
}

pub fn all(conditions: impl IntoIterator<Item = String>) -> String {
    joined(conditions, " & ", "true")
}

pub fn any(conditions: impl IntoIterator<Item = String>) -> String {
    joined(conditions, " | ", "false")
}

fn joined(conditions: impl IntoIterator<Item = String>, operator: &str, none: &str) -> String {
    let conditions = Vec::from_iter(conditions);
    if conditions.is_empty() { none.into() } else { format!("({})", conditions.join(operator)) }
}
