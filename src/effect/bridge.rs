//! Lets GLSL call WGSL. Each call goes to an empty stub, which gets its body once the GLSL is WGSL too.

use super::{Entry, is_prelude_function, tokens};
use naga::{Expression, Handle, Literal, Module, ScalarKind, Type, TypeInner};
use std::{collections::HashSet, fmt::Write};

const STUB: &str = "wgsl_stub";
const MAIN: &str = "glsl_main";

/// A type as GLSL spells it, and as WGSL does.
type Names = [String; 2];

struct Stub {
    parameters: Vec<String>,
    /// `RESULT` stands for the type that it returns.
    body: String,
}

pub struct Bridge<'a> {
    module: &'a Module,
    stubs: Vec<Stub>,
    structs: HashSet<Handle<Type>>,
    pub glsl: String,
}

/// The WGSL name of a GLSL function that the bridge must find again.
pub fn kept_name(glsl: Option<&str>) -> Option<String> {
    let name = glsl?.split('(').next()?;
    if name == "main" { Some(MAIN.into()) } else { name.starts_with(STUB).then(|| name.into()) }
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
    pub fn offer(&mut self, is_wanted: impl Fn(&str) -> bool) {
        let module = self.module;
        for (handle, _) in module.types.iter().filter(|(_, kind)| kind.name.as_deref().is_some_and(&is_wanted)) {
            self.glsl_type(handle);
        }
        for (_, constant) in module.constants.iter() {
            if let Some((name, value)) =
                constant.name.as_deref().filter(|name| is_wanted(name)).zip(self.value(constant.init))
            {
                let kind = self.plain(constant.ty).unwrap_or_default();
                _ = writeln!(self.glsl, "const {} {name} = {}({value});", kind[0], kind[0]);
            }
        }
        for (_, global) in module.global_variables.iter() {
            if let Some(name) =
                global.name.as_deref().filter(|name| ["frame", "params"].contains(name) && is_wanted(name))
                && let Some((kind, stub)) =
                    self.glsl_type(global.ty).zip(self.returning(Some(global.ty), Vec::new(), name))
            {
                _ = writeln!(self.glsl, "{kind} {name} = {stub}();");
            }
        }
        for (_, function) in module.functions.iter() {
            let Some(name) = &function.name else { continue };
            let alias = Some(camel_case(name)).filter(|alias| alias != name && is_prelude_function(name));
            for spelling in alias.iter().chain([name]).filter(|spelling| is_wanted(spelling)) {
                self.function(spelling, name, function);
            }
        }
    }

    fn plain(&self, kind: Handle<Type>) -> Option<Names> {
        let scalar = |scalar: naga::Scalar| match scalar.kind {
            ScalarKind::Sint => ("int", "i", "i32"),
            ScalarKind::Uint => ("uint", "u", "u32"),
            ScalarKind::Bool => ("bool", "b", "bool"),
            _ => ("float", "", "f32"),
        };
        Some(match self.module.types[kind].inner {
            TypeInner::Scalar(kind) => [scalar(kind).0.into(), scalar(kind).2.into()],
            TypeInner::Vector { size, scalar: kind } => {
                [format!("{}vec{}", scalar(kind).1, size as u8), format!("vec{}<{}>", size as u8, scalar(kind).2)]
            }
            TypeInner::Matrix { columns, rows, .. } => {
                ["", "f"].map(|ending| format!("mat{}x{}{ending}", columns as u8, rows as u8))
            }
            _ => return None,
        })
    }

    fn members(&self, kind: Handle<Type>) -> Option<Vec<(&'a str, Names)>> {
        let TypeInner::Struct { members, .. } = &self.module.types[kind].inner else { return None };
        members.iter().map(|member| Some((member.name.as_deref()?, self.plain(member.ty)?))).collect()
    }

    fn glsl_type(&mut self, kind: Handle<Type>) -> Option<String> {
        let Some(members) = self.members(kind) else { return self.plain(kind).map(|[glsl, _]| glsl) };
        let name = self.module.types[kind].name.clone()?;
        if self.structs.insert(kind) {
            let members: String = members.iter().map(|(name, [glsl, _])| format!("{glsl} {name}; ")).collect();
            _ = writeln!(self.glsl, "struct {name} {{ {members}}};");
        }
        Some(name)
    }

    /// The numbers of a constant.
    fn value(&self, expression: Handle<Expression>) -> Option<String> {
        Some(match &self.module.global_expressions[expression] {
            Expression::Literal(Literal::F32(value)) => format!("{value:?}"),
            Expression::Literal(Literal::I32(value)) => value.to_string(),
            Expression::Literal(Literal::U32(value)) => format!("{value}u"),
            Expression::Literal(Literal::Bool(value)) => value.to_string(),
            Expression::ZeroValue(kind) => self.plain(*kind).map(|_| "0")?.into(),
            Expression::Constant(other) => self.value(self.module.constants[*other].init)?,
            Expression::Splat { size, value } => vec![self.value(*value)?; *size as usize].join(", "),
            Expression::Compose { ty, components } if self.plain(*ty).is_some() => {
                components.iter().map(|&part| self.value(part)).collect::<Option<Vec<_>>>()?.join(", ")
            }
            _ => return None,
        })
    }

    /// Gives the stub's name.
    fn stub(&mut self, result: &str, parameters: Vec<Names>, body: String) -> String {
        let name = format!("{STUB}{}x", self.stubs.len());
        let [glsl, wgsl] = [0, 1].map(|side| parameters.iter().map(|names| names[side].clone()).collect::<Vec<_>>());
        let glsl: Vec<_> = glsl.iter().enumerate().map(|(at, kind)| format!("const {kind} a{at}")).collect();
        let empty = if result == "void" { String::new() } else { format!("{result} nothing; return nothing;") };
        _ = writeln!(self.glsl, "{result} {name}({}) {{ {empty} }}", glsl.join(", "));
        self.stubs.push(Stub { parameters: wgsl, body });
        name
    }

    /// A stub that gives the WGSL `value`. A struct is made anew, since each side has its own.
    fn returning(&mut self, kind: Option<Handle<Type>>, parameters: Vec<Names>, value: &str) -> Option<String> {
        let Some(kind) = kind else { return Some(self.stub("void", parameters, format!("{value};"))) };
        let body = match self.members(kind) {
            Some(members) => {
                let members = members.iter().map(|(name, _)| {
                    if name.starts_with("postfx") { "0.0".into() } else { format!("glsl_whole.{name}") }
                });
                format!("let glsl_whole = {value}; return RESULT({});", members.collect::<Vec<_>>().join(", "))
            }
            None => format!("return {value};"),
        };
        let result = self.glsl_type(kind)?;
        Some(self.stub(&result, parameters, body))
    }

    fn function(&mut self, spelling: &str, name: &str, function: &naga::Function) -> Option<()> {
        let (mut declared, mut passed, mut parameters, mut rebuilt) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (at, argument) in function.arguments.iter().enumerate() {
            let kind = self.glsl_type(argument.ty)?;
            declared.push(format!("const {kind} a{at}"));
            let mut pass = |value: String, names: Names| {
                passed.push(value);
                parameters.push(names);
                format!("glsl_{}", parameters.len() - 1)
            };
            rebuilt.push(match self.members(argument.ty) {
                Some(members) => {
                    let members: Vec<_> =
                        members.into_iter().map(|(member, names)| pass(format!("a{at}.{member}"), names)).collect();
                    format!("{kind}({})", members.join(", "))
                }
                None => pass(format!("a{at}"), self.plain(argument.ty)?),
            });
        }
        let result = function.result.as_ref().map(|result| result.ty);
        let stub = self.returning(result, parameters, &format!("{name}({})", rebuilt.join(", ")))?;
        let (result, verb) =
            result.and_then(|kind| self.glsl_type(kind)).map_or(("void".into(), ""), |kind| (kind, "return"));
        writeln!(self.glsl, "{result} {spelling}({}) {{ {verb} {stub}({}); }}", declared.join(", "), passed.join(", "))
            .ok()
    }

    /// The GLSL `main`, which calls the author's function, and the WGSL function that calls it in turn.
    pub fn entry(&mut self, entry: Entry, has_frag_coord: bool) -> (String, String) {
        let [c, uv] = [("vec4", "glsl_c"), ("vec2", "glsl_uv")]
            .map(|(kind, name)| self.stub(kind, Vec::new(), format!("return {name};")));
        let done = self.stub("void", vec![["vec4".into(), "vec4f".into()]], "glsl_c = glsl_0;".into());
        let mut main = String::from("void main() { ");
        if has_frag_coord {
            let place = self.stub("vec2", Vec::new(), "return floor(glsl_uv * output_size()) + 0.5;".into());
            main += &format!("gl_FragCoord = vec4({place}(), 0.0, 1.0); ");
        }
        let (arguments, parameters, first) = match entry {
            Entry::Color => (format!("{c}(), {uv}()"), "c: vec4f, uv: vec2f", "glsl_c = c;"),
            Entry::Pixel => (format!("{uv}()"), "uv: vec2f", ""),
        };
        let name = entry.name();
        let wgsl = format!(
            "var<private> glsl_c: vec4f;\nvar<private> glsl_uv: vec2f;\n\
             fn {name}({parameters}) -> vec4f {{ {first} glsl_uv = uv; {MAIN}(); return glsl_c; }}\n"
        );
        (main + &format!("{done}({name}({arguments})); }}"), wgsl)
    }

    /// Gives the stubs in `wgsl`, which was the GLSL, their bodies.
    pub fn join(&self, wgsl: &str) -> String {
        let (tokens, mut out, mut written) = (tokens::scan(wgsl), String::new(), 0);
        for (at, pair) in tokens.windows(2).enumerate().filter(|(_, pair)| pair[0].text == "fn") {
            let number =
                pair[1].text.strip_prefix(STUB).and_then(|rest| rest.trim_end_matches('x').parse::<usize>().ok());
            let brace = |brace| tokens[at..].iter().find(|token| token.text == brace && token.depth == 0);
            let (Some(stub), Some(open), Some(close)) =
                (number.and_then(|number| self.stubs.get(number)), brace("{"), brace("}"))
            else {
                continue;
            };
            let result = wgsl[pair[1].end()..open.start].split_once("->").map_or("", |(_, result)| result.trim());
            let parameters: Vec<_> =
                stub.parameters.iter().enumerate().map(|(at, kind)| format!("glsl_{at}: {kind}")).collect();
            let (arrow, body) = (
                if result.is_empty() { "" } else { "->" },
                stub.body.replace("return RESULT(", &format!("return {result}(")),
            );
            _ = write!(
                out,
                "{}({}) {arrow} {result} {{ {body} }}",
                &wgsl[written..pair[1].end()],
                parameters.join(", ")
            );
            written = close.end();
        }
        out + &wgsl[written..]
    }
}
