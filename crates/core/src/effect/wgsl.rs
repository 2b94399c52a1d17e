//! An effect in WGSL. Naga validates it alone, under the author's own names, and errors point at the author's files.
//!
//! What passes here also passes once linked, so no error ever has to name generated code.

use super::{
    Code, Effect, Entry, PRELUDE, Shader, advice,
    area::Area,
    expanded_size, levels,
    preprocess::Expanded,
    tokens::{self, Token},
};
use crate::{
    channel::ChannelTable,
    error::{Error, Result},
    limits,
    shader::{self, check_size, float_width, function_named, in_plain_words},
};
use naga::{
    Function, Module,
    valid::{ModuleInfo, ShaderStages},
};
use std::{
    collections::{BTreeSet, HashSet},
    fmt::Write,
};

pub const NO_DISCARD: &str = "an effect cannot `discard`; return the source's colour, or use `blend`";

/// Refuses what is valid WGSL but has no place in an effect.
pub fn check_tokens(tokens: &[Token], expanded: &Expanded) -> Result<()> {
    let (mut statement_length, mut nesting) = (0, tokens::Nesting::default());
    for (at, token) in tokens.iter().enumerate() {
        statement_length = if token.text == ";" { 0 } else { statement_length + 1 };
        let is_attribute = at > 0 && tokens[at - 1].text == "@";
        let cause = match token.text {
            "discard" => NO_DISCARD.into(),
            "diagnostic" | "enable" | "requires" if token.depth == 0 && token.is_name => {
                "an effect has no directives, since it shares a program with others".into()
            }
            "override" => "an effect has no `override`; use a parameter or a define".into(),
            "group" | "binding" | "vertex" | "fragment" | "compute" | "builtin" | "location" | "interpolate"
                if is_attribute =>
            {
                "postfx writes the bindings and entry points; list textures in the manifest's `inputs`".into()
            }
            name if token.is_name && name.to_lowercase().starts_with("postfx") && name != "postfx_output_limit" => {
                "names that start with `postfx` are reserved".into()
            }
            _ if statement_length > limits::STATEMENT_TOKENS => {
                format!("this statement is over the limit of {} words and marks", limits::STATEMENT_TOKENS)
            }
            _ if nesting.after(token) > limits::EXPRESSION_DEPTH => {
                let limit = limits::EXPRESSION_DEPTH;
                format!("this expression is over the limit of {limit} operations in a row; split it with `let`")
            }
            _ if nesting.open_brackets() + token.depth > limits::WGSL_NESTING => {
                format!("brackets and braces are nested over the limit of {} deep", limits::WGSL_NESTING)
            }
            _ => continue,
        };
        return Err(error_at(expanded, Some(token.start..token.end()), cause));
    }
    Ok(())
}

fn error_at(expanded: &Expanded, range: Option<std::ops::Range<usize>>, message: String) -> Error {
    let span = range.and_then(|range| expanded.origin(range)).or(expanded.origin(0..0));
    Error::new(message).or_at(&span)
}

fn relative_to(start: usize, span: naga::Span) -> Option<std::ops::Range<usize>> {
    span.to_range().filter(|range| range.start >= start).map(|range| range.start - start..range.end - start)
}

/// `text` is what we wrote, and then the author's `expanded`.
pub fn parse(text: &str, expanded: &Expanded, channels: &ChannelTable) -> Result<(Module, ModuleInfo)> {
    let in_user_text = |span| relative_to(text.len() - expanded.text.len(), span);
    let limit = limits::INLINED_EXPRESSIONS;
    if let Some(name) = expanded_size::first_over(limit, &tokens::scan(&expanded.text)) {
        let cause = format!("with what it names written out, this is over the limit of {limit} expressions");
        return Err(error_at(expanded, Some(name.start..name.end()), cause));
    }
    let module = naga::front::wgsl::parse_str(text).map_err(|error| {
        let place = error.labels().find_map(|(span, _)| in_user_text(span));
        let details = error.labels().map(|(_, label)| label).chain(error.notes());
        let details = details.filter(|detail| !detail.is_empty() && !error.message().contains(detail));
        let name = place.clone().map_or("", |range| &expanded.text[range]);
        let message = match advice::hint(error.message(), name, text, channels) {
            Some(hint) => format!("{}; {hint}", error.message()),
            None => [error.message()].into_iter().chain(details).collect::<Vec<_>>().join("; "),
        };
        error_at(expanded, place, message)
    })?;
    let info = shader::validate(&module).map_err(|error| {
        let narrowest = error.spans().filter_map(|(span, _)| in_user_text(*span)).min_by_key(ExactSizeIterator::len);
        error_at(expanded, narrowest, in_plain_words(error.as_inner(), &module))
    })?;
    if let Some(span) = only_for_compute(&module, &info) {
        return Err(error_at(expanded, in_user_text(span), "only a compute shader has workgroups and barriers".into()));
    }
    Ok((module, info))
}

/// Naga checks these only in an entry point, and a driver may crash on them.
fn only_for_compute(module: &Module, info: &ModuleInfo) -> Option<naga::Span> {
    let (globals, functions) = (&module.global_variables, &module.functions);
    let global = globals.iter().find(|(_, global)| global.space == naga::AddressSpace::WorkGroup);
    let function =
        functions.iter().find(|&(handle, _)| !info[handle].available_stages.contains(ShaderStages::FRAGMENT));
    global.map(|(handle, _)| globals.get_span(handle)).or(function.map(|(handle, _)| functions.get_span(handle)))
}

/// The author's WGSL with all that every effect has without an include.
pub struct Parsed {
    pub module: Module,
    info: ModuleInfo,
    /// Its text, without the prelude.
    pub source: String,
    /// Those that have stubs: the manifest's, `data` unless the author uses that name, and those of `levels`.
    pub inputs: Vec<String>,
}

impl Parsed {
    /// `extra` is more WGSL of ours.
    pub fn new(effect: &Effect, expanded: &Expanded, extra: &str, channels: &ChannelTable) -> Result<Self> {
        let tokens = tokens::scan(&expanded.text);
        check_tokens(&tokens, expanded)?;
        let declared: HashSet<&str> = tokens::module_declarations(&tokens).map(|(_, name)| name.text).collect();
        let is_taken =
            |name| declared.contains(name) || effect.inputs.contains_key(name) || expanded.defines.contains_key(name);
        let has_data = ["data", "data_size"].into_iter().any(is_taken);
        let mut inputs: Vec<String> = effect.inputs.keys().cloned().chain((!has_data).then(|| "data".into())).collect();

        let members: String =
            effect.shader_params().iter().map(|(name, kind)| format!("{name}: {}, ", kind.wgsl())).collect();
        let members = if members.is_empty() { "postfx_nothing: f32" } else { &members };
        let mut source = format!("{extra}struct PostfxParams {{ {members} }}\nvar<private> params: PostfxParams;\n");
        for (name, value) in expanded.defines.iter().filter(|(name, _)| !declared.contains(name.as_str())) {
            _ = writeln!(source, "const {name} = {value};");
        }
        let named: BTreeSet<&str> = tokens.iter().filter(|token| token.is_name).map(|token| token.text).collect();
        for name in named.into_iter().filter(|name| !declared.contains(name)) {
            if let Some(index) = name.strip_prefix("CHANNEL_").and_then(|upper| channels.by_upper_name(upper)) {
                _ = writeln!(source, "const {name} = {};", index + 1);
            }
        }
        // A stub reads a private variable, so that no sample is taken for uniform.
        source += "var<private> postfx_sample: vec4f;\nfn output_size() -> vec2f { return frame.resolution; }\n";
        for name in effect.inputs.keys() {
            let level = format!("{name}_level");
            if !(declared.contains(&*level)
                || effect.inputs.contains_key(&level)
                || expanded.defines.contains_key(&level))
            {
                let (function, further) = levels::function(name, &expanded.defines);
                source += &function;
                inputs.extend(further);
            }
            inputs.extend(effect.foreign.is_some().then(|| levels::texels(name)));
        }
        for name in &inputs {
            _ = writeln!(source, "fn {name}(uv: vec2f) -> vec4f {{ return postfx_sample; }}");
            _ = writeln!(source, "fn {name}_size() -> vec2f {{ return frame.resolution; }}");
        }
        source += &expanded.text;
        let (module, info) = parse(&[PRELUDE, &source].concat(), expanded, channels)?;
        Ok(Self { module, info, source, inputs })
    }
}

pub fn compile(effect: &Effect, expanded: &Expanded, channels: &ChannelTable) -> Result<Shader> {
    let Parsed { module, info, source, inputs } = Parsed::new(effect, expanded, "", channels)?;
    let found = [Entry::Pixel, Entry::Color]
        .into_iter()
        .find_map(|entry| Some((entry, function_named(&module, entry.name())?)));
    let Some((entry, function)) = found else {
        let expected = "`fn color(c: vec4f, uv: vec2f) -> vec4f` or `fn pixel(uv: vec2f) -> vec4f`";
        return Err(effect.file.span(0..0).error(format!("an effect needs {expected}")));
    };
    let place = relative_to(PRELUDE.len() + source.len() - expanded.text.len(), module.functions.get_span(function));
    check_signature(&module, &module.functions[function], entry)
        .and_then(|()| check_size(&module, &module.functions[function]))
        .map_err(|cause| error_at(expanded, place, cause))?;
    let area = Area::new(effect, &module, &info, &Vec::from_iter(effect.inputs.keys().cloned()))?;
    let code = Code { module, function: entry.name().into(), source };
    Ok(Shader { area, ..Shader::new(effect, entry, code, inputs, channels)? })
}

fn check_signature(module: &Module, function: &Function, entry: Entry) -> Result<(), String> {
    let types =
        function.arguments.iter().map(|argument| argument.ty).chain(function.result.as_ref().map(|result| result.ty));
    let widths: Vec<_> = types.map(|kind| float_width(&module.types[kind].inner).unwrap_or(0)).collect();
    let fits = function.result.is_some() && widths == if entry == Entry::Color { &[4, 2, 4][..] } else { &[2, 4] };
    if fits { Ok(()) } else { Err(format!("expected `fn {}({}) -> vec4f`", entry.name(), entry.parameters())) }
}
