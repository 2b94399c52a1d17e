//! One variant of an effect's shader, validated alone and ready to be linked into a program with others.

use super::{Effect, FrameReads, area::Area};
use crate::{
    channel::ChannelTable,
    error::Result,
    shader::{
        self, Linker,
        continuity::is_continuous,
        cost::{self, Calls, Cost},
        function_named, global_named, hoist,
    },
    spec::ParamType,
};
use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entry {
    Color,
    Pixel,
}

impl Entry {
    pub fn name(self) -> &'static str {
        match self {
            Self::Color => "color",
            Self::Pixel => "pixel",
        }
    }

    /// In WGSL.
    pub fn parameters(self) -> &'static str {
        match self {
            Self::Color => "c: vec4f, uv: vec2f",
            Self::Pixel => "uv: vec2f",
        }
    }
}

/// A module with stubs for its inputs and their sizes.
#[derive(Debug)]
pub struct Code {
    pub module: naga::Module,
    /// The name of the function that gives the effect's colour.
    pub function: String,
    /// The text that it was made from. Equal texts share compiled programs, across reloads too.
    pub source: String,
}

impl PartialEq for Code {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl Eq for Code {}

impl Hash for Code {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.source.hash(hasher);
    }
}

#[derive(Debug)]
pub struct ShaderInput {
    pub name: String,
    /// Whether the entry point can reach the input's function, and that of its size.
    pub sampled: bool,
    pub uses_size: bool,
    pub samples: Calls,
}

#[derive(Debug)]
pub struct Shader {
    pub entry: Entry,
    pub params: Vec<(String, ParamType)>,
    /// The manifest's, then `data` and mipmaps, if the shader uses them.
    pub inputs: Vec<ShaderInput>,
    pub uses_output_size: bool,
    pub frame_reads: FrameReads,
    pub reads_channels: bool,
    /// Of the fragment stage, with all hoisted that can be.
    pub cost: Cost,
    /// Of all its inputs together.
    pub samples: Calls,
    pub keeps_state: bool,
    /// It is a Shadertoy or ISF shader that we mix with its source by `amount`.
    pub is_mixed: bool,
    /// It can be run between its pixels, in place of filtering them.
    pub is_continuous: bool,
    pub area: Area,
    /// It is a blend with its source while each of these components of its parameters is in its range.
    pub blends_when: Option<Vec<(usize, [f64; 2])>>,
    pub code: Arc<Code>,
    /// The same shader with what is the same in every pixel moved into `postfx_hoist`.
    pub hoisted: Option<(Arc<Code>, Vec<hoist::Value>)>,
}

impl Shader {
    /// `inputs` are those that `code` has stubs for.
    pub fn new(
        effect: &Effect,
        entry: Entry,
        mut code: Code,
        inputs: Vec<String>,
        channels: &ChannelTable,
    ) -> Result<Self> {
        let mut linker = Linker::default();
        linker.add(&code.module);
        code.module = linker.link(Some(&code.function));
        let untranslatable =
            |cause| effect.file.span(0..0).error(format!("postfx cannot translate this shader: {cause}"));
        let (info, module) = (shader::make_portable(&mut code.module).map_err(untranslatable)?, &code.module);
        let root =
            function_named(module, &code.function).ok_or_else(|| untranslatable("it has no entry point".into()))?;

        let calls = |name: &str| function_named(module, name).is_some();
        let is_sample = |function: &str| inputs.iter().any(|name| name == function);
        let samples = Calls::of(module, root, is_sample);
        let is_continuous = effect.manifest.continuous || is_continuous(module, root, &is_sample);
        let inputs = inputs.into_iter().map(|name| ShaderInput {
            samples: Calls::of(module, root, |function| function == name),
            sampled: calls(&name),
            uses_size: calls(&format!("{name}_size")),
            name,
        });
        let inputs = inputs.filter(|input| input.sampled || input.uses_size || effect.inputs.contains_key(&input.name));
        let row_name = |row: i32| match channels.channels.get((row as usize).wrapping_sub(1)) {
            Some(channel) => format!("CHANNEL_{}", channel.name.to_uppercase()),
            None => row.to_string(),
        };
        let hoisted = hoist::hoist(module, &info, root, row_name).map(|(module, values)| {
            let (function, source) = (code.function.clone(), format!("// hoisted\n{}", code.source));
            (Arc::new(Code { module, function, source }), values)
        });
        Ok(Self {
            entry,
            params: effect.shader_params(),
            inputs: inputs.collect(),
            uses_output_size: calls("output_size"),
            frame_reads: FrameReads::new(module, root),
            reads_channels: global_named(module, "postfx_data").is_some(),
            cost: Cost::of(hoisted.as_ref().map_or(module, |(code, _)| &code.module), root),
            samples,
            keeps_state: cost::keeps_state(module, &info, root),
            is_mixed: effect
                .foreign
                .as_ref()
                .and_then(|foreign| foreign.pass.as_ref())
                .is_some_and(|pass| pass.is_mixed),
            is_continuous,
            area: Area::default(),
            blends_when: effect.blend_ranges().filter(|_| entry == Entry::Color && !calls("source")),
            hoisted,
            code: Arc::new(code),
        })
    }
}
