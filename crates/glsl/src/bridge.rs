//! Lets GLSL call WGSL. The GLSL gets a declaration of each thing that it uses, and the linker replaces those stubs.

use crate::Listing;
use naga::{Expression, Handle, Literal, Module, ScalarKind, Type, TypeInner};
use postfx_core::{
    effect::{Code, Entry, frame_members, is_prelude_function, wgsl::Parsed},
    error::Result,
    shader::{Linker, Unit, function_named},
};
use std::{collections::HashSet, fmt::Write};

/// The WGSL function that runs the GLSL.
pub const ENTRY: &str = "postfx_effect";

pub struct Bridge<'a> {
    module: &'a Module,
    /// The WGSL function behind each stub.
    stubs: Vec<String>,
    structs: HashSet<String>,
    pub glsl: String,
}

fn stub_name(number: usize) -> String {
    format!("wgsl_stub{number}x")
}

/// The GLSL `main` sets up the author's globals and takes no argument, so the colour and `uv` pass through variables.
/// Only the members of `frame` that it `names` are copied, since an export fetches each one that is read.
pub fn wgsl_side(entry: Entry, names: impl Fn(&str) -> bool) -> String {
    let copied: String =
        frame_members().filter(|name| names(name)).map(|name| format!("own.{name} = frame.{name}; ")).collect();
    format!(
        "var<private> postfx_c: vec4f;
        var<private> postfx_uv: vec2f;
        fn postfx_get_c() -> vec4f {{ return postfx_c; }}
        fn postfx_set_c(c: vec4f) {{ postfx_c = c; }}
        fn postfx_get_uv() -> vec2f {{ return postfx_uv; }}
        fn postfx_get_place() -> vec2f {{ return floor(postfx_uv * output_size()) + 0.5; }}
        fn postfx_get_frame() -> PostfxFrame {{ var own: PostfxFrame; {copied}return own; }}
        fn postfx_get_params() -> PostfxParams {{ return params; }}
        fn postfx_main() {{}}
        fn {ENTRY}({}) -> vec4f {{ {} postfx_uv = uv; postfx_main(); return postfx_c; }}\n",
        entry.parameters(),
        if entry == Entry::Color { "postfx_c = c;" } else { "" }
    )
}

fn camel_case(name: &str) -> String {
    let capital = |word: &str| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect();
    name.split('_').enumerate().map(|(at, word)| if at == 0 { word.to_owned() } else { capital(word) }).collect()
}

impl<'a> Bridge<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self { module, stubs: Vec::new(), structs: HashSet::new(), glsl: String::new() }
    }

    /// Declares what `is_wanted`, as far as it deals in numbers, vectors, matrices and flat structs of them.
    pub fn declare(&mut self, is_wanted: impl Fn(&str) -> bool) {
        let module = self.module;
        for (handle, _) in module.types.iter().filter(|(_, kind)| kind.name.as_deref().is_some_and(&is_wanted)) {
            self.glsl_type(handle);
        }
        for (_, constant) in module.constants.iter() {
            if let Some((name, value)) =
                constant.name.as_deref().filter(|name| is_wanted(name)).zip(self.value(constant.init))
            {
                let kind = self.numeric_type(constant.ty).unwrap_or_default();
                _ = writeln!(self.glsl, "const {kind} {name} = {kind}({value});");
            }
        }
        for (name, kind) in [("frame", "PostfxFrame"), ("params", "PostfxParams")] {
            if is_wanted(name)
                && let Some(getter) = self.stub(&format!("postfx_get_{name}"), None)
            {
                _ = writeln!(self.glsl, "{kind} {name} = {getter}();");
            }
        }
        for name in module.functions.iter().filter_map(|(_, function)| function.name.as_ref()) {
            let alias = Some(camel_case(name)).filter(|alias| alias != name && is_prelude_function(name));
            for glsl_name in alias.iter().chain([name]).filter(|glsl_name| is_wanted(glsl_name)) {
                self.stub(name, Some(glsl_name));
            }
        }
    }

    /// The GLSL name of a number, a vector or a matrix.
    fn numeric_type(&self, kind: Handle<Type>) -> Option<String> {
        let names = |scalar: naga::Scalar| match scalar.kind {
            ScalarKind::Sint => ("int", "i"),
            ScalarKind::Uint => ("uint", "u"),
            ScalarKind::Bool => ("bool", "b"),
            _ => ("float", ""),
        };
        match self.module.types[kind].inner {
            TypeInner::Scalar(scalar) => Some(names(scalar).0.into()),
            TypeInner::Vector { size, scalar } => Some(format!("{}vec{}", names(scalar).1, size as u8)),
            TypeInner::Matrix { columns, rows, .. } => Some(format!("mat{}x{}", columns as u8, rows as u8)),
            _ => None,
        }
    }

    /// Declares a struct the first time that it is used.
    fn glsl_type(&mut self, kind: Handle<Type>) -> Option<String> {
        let Type { name: Some(name), inner: TypeInner::Struct { members, .. } } = &self.module.types[kind] else {
            return self.numeric_type(kind);
        };
        let members =
            members.iter().map(|member| Some(format!("{} {}; ", self.numeric_type(member.ty)?, member.name.as_ref()?)));
        let members: String = members.collect::<Option<_>>()?;
        if self.structs.insert(name.clone()) {
            _ = writeln!(self.glsl, "struct {name} {{ {members}}};");
        }
        Some(name.clone())
    }

    /// The numbers of a constant.
    fn value(&self, expression: Handle<Expression>) -> Option<String> {
        Some(match &self.module.global_expressions[expression] {
            Expression::Literal(Literal::F32(value)) => format!("{value:?}"),
            Expression::Literal(Literal::I32(value)) => value.to_string(),
            Expression::Literal(Literal::U32(value)) => format!("{value}u"),
            Expression::Literal(Literal::Bool(value)) => value.to_string(),
            Expression::ZeroValue(kind) => self.numeric_type(*kind).map(|_| "0")?.into(),
            Expression::Constant(other) => self.value(self.module.constants[*other].init)?,
            Expression::Splat { size, value } => vec![self.value(*value)?; *size as usize].join(", "),
            Expression::Compose { ty, components } if self.numeric_type(*ty).is_some() => {
                components.iter().map(|&part| self.value(part)).collect::<Option<Vec<_>>>()?.join(", ")
            }
            _ => return None,
        })
    }

    /// Declares a stub for a WGSL function, and returns its name. With a `wrapper`, the author can call it by that one.
    pub fn stub(&mut self, function: &str, wrapper: Option<&str>) -> Option<String> {
        let wgsl = &self.module.functions[function_named(self.module, function)?];
        let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
        for (at, argument) in wgsl.arguments.iter().enumerate() {
            // `const` makes glslang pass by value, as WGSL does.
            parameters.push(format!("const {} a{at}", self.glsl_type(argument.ty)?));
            arguments.push(format!("a{at}"));
        }
        let result = wgsl.result.as_ref().map_or(Some("void".into()), |result| self.glsl_type(result.ty))?;
        let (name, parameters, arguments) = (stub_name(self.stubs.len()), parameters.join(", "), arguments.join(", "));
        let body = if result == "void" { String::new() } else { format!("{result} nothing; return nothing;") };
        _ = writeln!(self.glsl, "{result} {name}({parameters}) {{ {body} }}");
        if let Some(wrapper) = wrapper {
            let verb = if result == "void" { "" } else { "return" };
            _ = writeln!(self.glsl, "{result} {wrapper}({parameters}) {{ {verb} {name}({arguments}); }}");
        }
        self.stubs.push(function.into());
        Some(name)
    }

    /// The GLSL `main`, which calls the author's function.
    pub fn main(&mut self, entry: Entry, has_frag_coord: bool) -> String {
        let [c, uv, place, done] = ["get_c", "get_uv", "get_place", "set_c"]
            .map(|name| self.stub(&format!("postfx_{name}"), None).unwrap_or_default());
        let place = if has_frag_coord { format!("gl_FragCoord = vec4({place}(), 0.0, 1.0);") } else { String::new() };
        let source = if entry == Entry::Color { format!("{c}(), ") } else { String::new() };
        format!("void main() {{ {place} {done}({}({source}{uv}())); }}", entry.name())
    }

    /// `module` is what `listing` compiles to.
    pub fn join(&self, module: Module, listing: &Listing, wgsl: &Parsed) -> Result<Code> {
        listing.check_size(&module)?;
        let module = self.link(module);
        if let Some((_, function)) = module.functions.iter().next_back() {
            postfx_core::shader::check_size(&module, function).map_err(|cause| listing.file.error(cause))?;
        }
        Ok(Code { module, function: ENTRY.into(), source: [&wgsl.source, listing.text()].concat() })
    }

    /// Joins the compiled GLSL and the WGSL. [`ENTRY`] is the last function of the result.
    fn link(&self, mut glsl: Module) -> Module {
        // glslang adds the types of a function's parameters to its name.
        for name in glsl.functions.iter_mut().filter_map(|(_, function)| function.name.as_mut()) {
            name.truncate(name.find('(').unwrap_or(name.len()));
        }
        let mut linker = Linker::default();
        let wgsl = linker.add(self.module);
        let glsl = linker.add(Unit { module: &glsl, prefix: Some("postfx_glsl_".into()), flips_y: false });
        linker.bind((wgsl, "postfx_main"), (glsl, "main"));
        self.structs.iter().for_each(|name| linker.bind((glsl, name), (wgsl, name)));
        for (number, function) in self.stubs.iter().enumerate() {
            linker.bind((glsl, &stub_name(number)), (wgsl, function));
        }
        linker.link(Some(ENTRY))
    }
}
