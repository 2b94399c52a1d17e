//! From a pass's WGSL to GLSL 330, with the names and the layout that the game expects.

use super::{
    picture::Texture,
    program::{Input, Pass},
    versions::Era,
};
use crate::{error::Result, shader_ir};
use naga::{
    BinaryOperator, Expression, MathFunction, Module, ScalarKind, ShaderStage, TypeInner, back::glsl, valid::ModuleInfo,
};
use std::fmt::Write;

pub struct Shaders<'a> {
    /// The vertex shader's and the fragment shader's.
    pub texts: Vec<String>,
    /// The inputs that they declare, each with its `sampler_name`.
    pub samplers: Vec<(String, &'a Input)>,
}

pub fn header(era: Era) -> String {
    let extension = if era.has_vulkan_rules() { "#extension GL_ARB_separate_shader_objects : require\n" } else { "" };
    format!("#version 330\n{extension}\n")
}

pub fn include(era: Era) -> &'static str {
    if era.has_vulkan_rules() { "#include" } else { "#moj_import" }
}

pub fn vertex_index(era: Era) -> &'static str {
    if era.has_vulkan_rules() { "gl_VertexIndex" } else { "gl_VertexID" }
}

pub fn location(era: Era, number: impl std::fmt::Display) -> String {
    if era.has_vulkan_rules() { format!("layout(location = {number}) ") } else { String::new() }
}

/// `about` heads each shader, as a comment.
pub fn translate<'a>(pass: &'a Pass, about: &str, era: Era) -> Result<Shaders<'a>> {
    let blamed = |cause: String| match pass.blame.first() {
        Some((_, span)) => span.error(format!("cannot export {}: {cause}", pass.about)),
        None => format!("cannot export the pass `{}`: {cause}", pass.name).into(),
    };
    let module = shader_ir::translate(&pass.wgsl).map_err(|error| blamed(error.to_string()))?;
    validate(&module).map_err(blamed)?;
    let mut texts = Vec::new();
    for stage in [ShaderStage::Vertex, ShaderStage::Fragment] {
        let text = for_the_game(&write(module.clone(), stage).map_err(blamed)?, pass, about, era);
        // Our own passes include the game's files, and the tests compile them.
        if !pass.blame.is_empty() {
            compile(&text, stage, era).map_err(blamed)?;
        }
        texts.push(text);
    }
    let samplers = pass.inputs.iter().map(|input| (sampler_name(input), input));
    let samplers =
        samplers.filter(|(name, _)| texts.iter().any(|text| text.contains(&format!("sampler2D {name}Sampler;"))));
    Ok(Shaders { samplers: samplers.collect(), texts })
}

fn sampler_name(input: &Input) -> String {
    if input.texture == Texture::Data { "Data".into() } else { format!("In{}", input.binding) }
}

fn validate(module: &Module) -> Result<ModuleInfo, String> {
    shader_ir::validate(module).map_err(|error| format!("{:?}; this is a bug in postfx", error.as_inner()))
}

/// One stage with only what it calls, less its `#version`.
fn write(mut module: Module, shader_stage: ShaderStage) -> Result<String, String> {
    module.entry_points.retain(|entry| entry.stage == shader_stage);
    naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
    let info = validate(&module)?;
    let gaps = Gaps::find(&module, &info)?;
    let (version, writer_flags) = (glsl::Version::Desktop(330), glsl::WriterFlags::empty());
    let options = glsl::Options { version, writer_flags, ..Default::default() };
    let entry =
        glsl::PipelineOptions { shader_stage, entry_point: module.entry_points[0].name.clone(), multiview: None };
    let mut text = String::new();
    let written = glsl::Writer::new(&mut text, &module, &info, &options, &entry, Default::default())
        .and_then(|mut writer| writer.write());
    written.map_err(|error| match error {
        glsl::Error::UnsupportedExternal(name) => format!("the game's GLSL 330 has no `{name}`"),
        glsl::Error::MissingFeatures(features) if features.contains(glsl::Features::ARRAY_OF_ARRAYS) => {
            NO_NESTED_ARRAYS.into()
        }
        other => format!("the game's GLSL 330 cannot express it: {other}"),
    })?;
    let text = text.split_once('\n').unwrap_or_default().1;
    if text.contains("ARB_arrays_of_arrays") {
        return Err(NO_NESTED_ARRAYS.into());
    }
    Ok(gaps.fill(text))
}

const NO_NESTED_ARRAYS: &str = "the game's GLSL 330 has no arrays of arrays";

/// What WGSL defines and GLSL 330 does not.
#[derive(Default)]
struct Gaps {
    selects_whole_numbers: bool,
    signed_remainders: bool,
}

impl Gaps {
    /// Fails with a function that nothing stands in for.
    fn find(module: &Module, info: &ModuleInfo) -> Result<Self, String> {
        let mut gaps = Self::default();
        let functions = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
        for (function, info) in functions.chain([(&module.entry_points[0].function, info.get_entry_point(0))]) {
            for (handle, expression) in function.expressions.iter() {
                let kind = info[handle].ty.inner_with(&module.types);
                match *expression {
                    Expression::Select { .. } if let TypeInner::Vector { scalar, .. } = kind => {
                        gaps.selects_whole_numbers |= scalar.kind != ScalarKind::Float;
                    }
                    Expression::Binary { op: BinaryOperator::Modulo, .. } => {
                        gaps.signed_remainders |= kind.scalar_kind() == Some(ScalarKind::Sint);
                    }
                    Expression::Math { fun, .. } if let Some(name) = missing_name(fun) => {
                        return Err(format!("the game's GLSL 330 has no `{name}`"));
                    }
                    _ => {}
                }
            }
        }
        Ok(gaps)
    }

    fn fill(&self, text: &str) -> String {
        let (mut helpers, mut text) = (String::new(), text.to_owned());
        if self.selects_whole_numbers {
            text =
                text.replace("(mix(", "(postfx_mix(").replace(" mix(", " postfx_mix(").replace("[mix(", "[postfx_mix(");
            helpers += &mix_functions();
        }
        if self.signed_remainders {
            for kind in ["int", "ivec2", "ivec3", "ivec4", "uint", "uvec2", "uvec3", "uvec4"] {
                _ = writeln!(helpers, "{kind} postfx_remainder({kind} a, {kind} b) {{ return a - b * (a / b); }}");
            }
            // Naga puts brackets around every operation, and writes a float's remainder without this sign.
            while let Some(at) = text.find(" % ") {
                let mut depth = 0;
                let opening = text[..at].rfind(|c| {
                    depth += i32::from(c == ')') - i32::from(c == '(');
                    depth < 0
                });
                text.replace_range(at..at + 3, ", ");
                text.insert_str(opening.unwrap_or_default(), "postfx_remainder");
            }
        }
        helpers + &text
    }
}

/// GLSL 330's `mix` picks only between floats. Ours stands for every call, so it has those forms too.
fn mix_functions() -> String {
    let function = |kind: &str, by: &str, value: &str| {
        format!("{kind} postfx_mix({kind} a, {kind} b, {by} t) {{ return {value}; }}\n")
    };
    let mut text = function("float", "float", "mix(a, b, t)");
    for width in 2..=4 {
        let [floats, ints, uints, bools] = ["vec", "ivec", "uvec", "bvec"].map(|kind| format!("{kind}{width}"));
        text.extend(["float", &floats, &bools].map(|by| function(&floats, by, "mix(a, b, t)")));
        let parts = ["x", "y", "z", "w"].map(|at| format!("t.{at} ? b.{at} : a.{at}"))[..width].join(", ");
        text.extend([&ints, &uints, &bools].map(|kind| function(kind, &bools, &format!("{kind}({parts})"))));
    }
    text
}

fn missing_name(function: MathFunction) -> Option<&'static str> {
    Some(match function {
        MathFunction::CountOneBits => "countOneBits",
        MathFunction::CountTrailingZeros => "countTrailingZeros",
        MathFunction::FirstLeadingBit => "firstLeadingBit",
        MathFunction::FirstTrailingBit => "firstTrailingBit",
        MathFunction::ReverseBits => "reverseBits",
        MathFunction::ExtractBits => "extractBits",
        MathFunction::InsertBits => "insertBits",
        MathFunction::Ldexp => "ldexp",
        MathFunction::QuantizeToF16 => "quantizeToF16",
        _ => return None,
    })
}

fn for_the_game(naga_text: &str, pass: &Pass, about: &str, era: Era) -> String {
    let mut text = format!("{}// {about}\n\n", header(era));
    for line in naga_text.lines().filter(|line| !line.is_empty()) {
        let varying = line.strip_suffix(';').and_then(|line| line.split_once(" _vs2fs_location"));
        _ = match (line, varying) {
            ("float postfx_game_time = 0.0;", _) => writeln!(text, "{} <minecraft:globals.glsl>", include(era)),
            ("ivec3 postfx_camera_block = ivec3(0);" | "vec3 postfx_camera_offset = vec3(0.0);", _) => Ok(()),
            ("layout(location = 0) in vec3 _p2vs_location0;", _) => writeln!(text, "in vec3 Position;"),
            ("layout(location = 0) out vec4 _fs2p_location0;", _) => {
                writeln!(text, "{}out vec4 fragColor;", location(era, 0))
            }
            (_, Some((_, number))) if line.starts_with("smooth ") || line.starts_with("flat ") => {
                writeln!(text, "{}{}", location(era, number), line.trim_start_matches("smooth "))
            }
            _ => writeln!(text, "{line}"),
        };
    }
    for (input, stage) in pass.inputs.iter().flat_map(|input| [(input, "vs"), (input, "fs")]) {
        text = text.replace(
            &format!("_group_0_binding_{}_{stage}", input.binding),
            &format!("{}Sampler", sampler_name(input)),
        );
    }
    let names = [
        ("postfx_game_time", "GameTime"),
        ("postfx_camera_block", "CameraBlockPos"),
        ("postfx_camera_offset", "CameraOffset"),
        ("_p2vs_location0", "Position"),
        ("_fs2p_location0", "fragColor"),
        ("_vs2fs_location", "postfx_varying"),
        ("gl_VertexID", vertex_index(era)),
    ];
    names.into_iter().fold(text, |text, (ours, theirs)| text.replace(ours, theirs))
}

/// One shader that fails to compile makes the game drop every pack, so none is written unchecked.
fn compile(text: &str, stage: ShaderStage, era: Era) -> Result<(), String> {
    use glslang::{Compiler, CompilerOptions, ShaderInput, ShaderOptions, ShaderSource, Target};
    let compiler = Compiler::acquire().ok_or("the GLSL compiler did not start")?;
    let stage =
        if stage == ShaderStage::Vertex { glslang::ShaderStage::Vertex } else { glslang::ShaderStage::Fragment };
    let mut options = CompilerOptions::default();
    if !era.has_vulkan_rules() {
        options.target = Target::None(None);
    }
    let source = ShaderSource::from(text);
    let parsed = ShaderInput::new::<(&str, Option<&str>)>(&source, stage, &options, None, None).and_then(|input| {
        let mut builder = glslang::Shader::new(compiler, input);
        builder.options(ShaderOptions::AUTO_MAP_BINDINGS);
        builder.parse().map(drop)
    });
    parsed.map_err(|error| {
        let log = error.to_string();
        let cause =
            log.lines().find_map(|line| line.strip_prefix("ERROR: ")?.split_once(": ")).map_or(&*log, |line| line.1);
        format!("it is not valid in the game's GLSL 330: {}", cause.trim())
    })
}
