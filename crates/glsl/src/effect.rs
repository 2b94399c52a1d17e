//! An effect in GLSL. It is linked with a WGSL module that has its inputs, its parameters, the prelude and its WGSL
//! includes, and from there on it is like any other.

use crate::{
    IncludeRequest, Listing, Preprocessed, TranslationUnit,
    bridge::{self, Bridge},
    macros::define,
};
use indexmap::IndexMap;
use naga::ShaderStage;
use postfx_core::{
    channel::ChannelTable,
    effect::{
        Code, Effect, Entry, Library, Shader,
        preprocess::{self, Include},
        tokens,
        wgsl::{self, Parsed},
    },
    error::{Diagnostics, Result, SourceFile},
    spec::Literal,
};
use std::{
    collections::{BTreeSet, HashMap, HashSet},
    fmt::Write,
    iter::successors,
    sync::Arc,
};

const VERSION: i64 = 450;
const HEADER: &str = "#define postfx_dFdy dFdy\nvec4 postfx_FragCoord;\n";

/// Also returns every word of its files.
pub fn compile(
    effect: &Effect,
    defines: IndexMap<String, Literal>,
    library: &mut Library,
    channels: &ChannelTable,
) -> Result<(Shader, HashSet<String>)> {
    if let Some(pass) = effect.foreign_pass() {
        return crate::foreign::compile(effect, pass, defines, library, channels);
    }
    let (code, wgsl_files) = read(&effect.file, &defines, library)?;
    let own = TranslationUnit::new(&code, ShaderStage::Fragment, &mut Diagnostics::default())?;
    let entry = check_shape(&code, &own)?;
    let included = preprocess::expand_all(&wgsl_files, defines, &mut |wanted, user| library.include(wanted, user))?;
    let is_member = |name: &str| code.tokens.windows(2).any(|pair| &*pair[0].text == "." && &*pair[1].text == name);
    let wgsl = Parsed::new(effect, &included, &bridge::wgsl_side(entry, is_member), channels)?;
    // The file has the words of its directives, and the tokens those of its includes.
    let (mut words, in_file) = (included.words, tokens::scan(&effect.file.text).into_iter().map(|word| word.text));
    words.extend(in_file.chain(code.tokens.iter().map(|token| &*token.text)).map(String::from));

    let linked = link(code, &own, entry, &wgsl, channels, &mut library.warnings);
    let linked = linked.or_else(|error| check_names(effect).and(Err(error)))?;
    Ok((Shader::new(effect, entry, linked, wgsl.inputs, channels)?, words))
}

/// The effect with its GLSL includes in place, and the WGSL files that it includes.
fn read(
    file: &Arc<SourceFile>,
    defines: &IndexMap<String, Literal>,
    library: &mut Library,
) -> Result<(Preprocessed, Vec<Arc<SourceFile>>)> {
    let (mut wgsl_files, mut includers) = (Vec::new(), HashMap::from([(file.path.clone(), None)]));
    let mut find = |IncludeRequest { name, is_quoted, base, .. }: IncludeRequest| {
        let wanted = if is_quoted { Include::Relative(name) } else { Include::ByName(name) };
        let [wgsl, glsl] = library.include_for_glsl(wanted, base)?;
        // A GLSL file may ask for the WGSL beside it, by the name that they share.
        let is_meant = wgsl.is_none();
        wgsl_files.extend(wgsl);
        let Some(file) = glsl else { return Ok(None) };
        let mut open = successors(Some(&base.path), |&path| includers.get(path).and_then(Option::as_ref));
        if is_meant && open.any(|path| *path == file.path) {
            return Err(format!("{} includes itself", file.path.display()).into());
        }
        let is_new = !includers.contains_key(&file.path);
        includers.entry(file.path.clone()).or_insert(Some(base.path.clone()));
        Ok(is_new.then_some(file))
    };
    let given: Vec<_> = defines.iter().map(|(name, &value)| define(name, value)).collect();
    Ok((super::preprocess(file, Some(VERSION), &given, &mut find, &mut Diagnostics::default())?, wgsl_files))
}

/// Compiles `code`, and gives it what it names of `wgsl` and has not defined in `own`.
fn link(
    code: Preprocessed,
    own: &TranslationUnit,
    entry: Entry,
    wgsl: &Parsed,
    channels: &ChannelTable,
    warnings: &mut Diagnostics,
) -> Result<Code> {
    let named: BTreeSet<&str> = code.tokens.iter().map(|token| &*token.text).collect();
    let mut bridge = Bridge::new(&wgsl.module);
    bridge.declare(|name| named.contains(name) && !own.defines(name));
    for name in named.iter().filter(|name| !own.defines(name)) {
        if let Some(index) = name.strip_prefix("CHANNEL_").and_then(|upper| channels.by_upper_name(upper)) {
            _ = writeln!(bridge.glsl, "const int {name} = {};", index + 1);
        }
    }
    let main = bridge.main(entry, named.contains("gl_FragCoord"));
    let code = code.between(&bridge.glsl, &main)?;
    let mut listing = Listing::new(code.file.clone());
    TranslationUnit::new(&code, ShaderStage::Fragment, warnings)?.start_at("postfx_main").write(&mut listing, |_| None);
    listing.add("void main() { postfx_main(); }");
    // An error in a function that nothing calls counts too.
    let module = super::compile(ShaderStage::Fragment, &format!("{HEADER}#define POSTFX_UNCALLED"), &listing)?;
    bridge.join(module, &listing, wgsl)
}

/// A parameter named by a keyword breaks our own declarations, where glslang's error would point at nothing.
fn check_names(effect: &Effect) -> Result<()> {
    let is_keyword = |name: &&String| {
        let mut listing = Listing::new(effect.file.span(0..0));
        listing.add(&format!("struct Names {{ float {name}; }};\nvoid main() {{}}"));
        super::compile(ShaderStage::Fragment, "", &listing).is_err()
    };
    let Some(name) = effect.params.keys().find(is_keyword) else { return Ok(()) };
    Err(effect.json.key("params").key_error(name, format!("`{name}` is a reserved word in GLSL; choose another name")))
}

fn check_shape(code: &Preprocessed, own: &TranslationUnit) -> Result<Entry> {
    const EXPECTED: &str = "`vec4 color(vec4 c, vec2 uv)` or `vec4 pixel(vec2 uv)`";
    if let Some(global) = own.globals.first() {
        return Err(global
            .span
            .error("an effect declares no uniform, input or output; list `params` and `inputs` in its manifest"));
    }
    for token in &code.tokens {
        if token.is("discard") {
            return Err(token.span.error(wgsl::NO_DISCARD));
        } else if token.is("main") && own.defines("main") {
            return Err(token.span.error(format!("an effect has no `main`, but {EXPECTED}")));
        }
    }
    let entries = [(Entry::Pixel, &["vec4", "vec2"][..]), (Entry::Color, &["vec4", "vec4", "vec2"])];
    let found = entries.iter().find(|(entry, wanted)| own.signatures(entry.name()).any(|(_, types)| types == *wanted));
    found.map(|&(entry, _)| entry).ok_or_else(|| {
        let mismatch = entries.iter().find_map(|(entry, _)| own.signatures(entry.name()).next());
        mismatch.map_or(&code.file, |(name, _)| name).error(format!("expected {EXPECTED}"))
    })
}
