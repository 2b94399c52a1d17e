//! Through glslang and SPIR-V to naga, with errors that point at the author's own files.

use crate::{lex::Token, normalize, types::SAMPLER};
use glslang::{Compiler, CompilerOptions, ShaderInput, ShaderSource, error::GlslangError};
use naga::ShaderStage;
use postfx_core::{
    error::{Error, Result, Span},
    shader,
};

/// Generated GLSL, with the source location of each line.
#[derive(Debug)]
pub struct Listing {
    text: String,
    origins: Vec<Span>,
    /// The start of the shader's file, for errors that belong to no line.
    pub file: Span,
}

impl Listing {
    pub fn new(file: Span) -> Self {
        Self { text: String::new(), origins: Vec::new(), file }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn add_line(&mut self, line: &str, origin: &Span) {
        self.text.extend([line, "\n"]);
        self.origins.push(origin.clone());
    }

    /// Code of our own.
    pub fn add(&mut self, code: &str) {
        code.lines().for_each(|line| self.add_line(line, &self.file.clone()));
    }

    /// One token per line, so that glslang's line number identifies the token.
    pub(super) fn add_tokens(&mut self, tokens: &[Token]) {
        tokens.iter().for_each(|token| self.add_line(&token.text, &token.span));
    }

    /// Refuses what would keep a driver compiling without end.
    pub fn check_size(&self, module: &naga::Module) -> Result<()> {
        let checked = module.entry_points.iter().try_for_each(|entry| shader::check_size(module, &entry.function));
        checked.map_err(|cause| self.file.error(cause))
    }

    /// glslang names the line that it has read up to, which may be a little past the word that it quotes.
    fn locate(&self, line: usize, quoted: &str) -> &Span {
        let nearby = self.text.lines().zip(&self.origins).take(line).skip(line.saturating_sub(200));
        let found = nearby.filter(|(text, _)| *text == quoted).map(|(_, origin)| origin).last();
        found.or(self.origins.get(line.wrapping_sub(1))).unwrap_or(&self.file)
    }

    fn first_error(&self, log: &str) -> Error {
        // Later errors mostly follow from the first.
        let Some(entry) = log.lines().find_map(|line| line.strip_prefix("ERROR: ")) else {
            return self.file.error(log.trim());
        };
        let (line, cause) = match entry.splitn(3, ':').collect::<Vec<_>>()[..] {
            ["1", line, cause] => (line.parse().unwrap_or(0), cause),
            ["0", _, cause] => (0, cause),
            _ => (0, entry),
        };
        let origin = self.locate(line, cause.split('\'').nth(1).unwrap_or_default());
        // A direct texture call has `_postfx` and a number after its name.
        let parts = cause.split("_postfx").map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit()));
        let cause = parts.collect::<String>().replace(normalize::USER_PREFIX, "").replace(SAMPLER, "sampler2D");
        let cause = cause.replace("postfx_", "").replace("'' :", "");
        origin.error(cause.split_whitespace().collect::<Vec<_>>().join(" ").replace(" : ", ": "))
    }
}

/// `header` is code of our own before the listing. Call it on a deep stack.
pub fn compile(stage: ShaderStage, header: &str, listing: &Listing) -> Result<naga::Module> {
    let failed = |cause: String| listing.file.error(format!("postfx cannot translate this shader: {cause}"));
    let source = ShaderSource::from(format!("#version 450\n{header}\n#line 1 1\n{}", listing.text));
    let stage =
        if stage == ShaderStage::Vertex { glslang::ShaderStage::Vertex } else { glslang::ShaderStage::Fragment };
    let compiler = Compiler::acquire().ok_or_else(|| failed("glslang did not start".into()))?;
    let input = ShaderInput::new(&source, stage, &CompilerOptions::default(), None::<&[(&str, Option<&str>)]>, None);
    let words = input.and_then(|input| compiler.create_shader(input)?.compile()).map_err(|error| match error {
        GlslangError::ParseError(log) | GlslangError::PreprocessError(log) | GlslangError::LinkError(log) => {
            listing.first_error(&log.log)
        }
        other => failed(other.to_string()),
    })?;
    let options = naga::front::spv::Options { adjust_coordinate_space: false, ..Default::default() };
    let module = naga::front::spv::Frontend::new(super::spirv::patched(words).into_iter(), &options).parse();
    let mut module = module.map_err(|error| failed(error.to_string()))?;
    super::tables::share(&mut module);
    shader::validate(&module).map_err(|error| failed(shader::in_plain_words(error.as_inner(), &module)))?;
    Ok(module)
}
