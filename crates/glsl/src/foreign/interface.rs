//! The uniforms and samplers of Shadertoy and ISF, and the WGSL that gives their values.

use crate::{Global, Value, bridge::Bridge};
use indexmap::IndexMap;
use postfx_core::effect::{
    Effect, Entry,
    foreign::{Dialect, ForeignPass, Sampler},
};
use std::fmt::Write;

/// Stands for a sample of the source at the pixel that is drawn.
pub const THIS_PIXEL: &str = "isf_ThisPixel";

/// A name, its type in WGSL, and its value.
const SHADERTOY: &[(&str, &str, &str)] = &[
    ("iResolution", "vec3f", "vec3f(output_size(), 1.0)"),
    ("iTime", "f32", "frame.time"),
    ("iGlobalTime", "f32", "frame.time"),
    ("iTimeDelta", "f32", "frame.delta"),
    ("iFrame", "i32", "i32(frame.index)"),
    ("iFrameRate", "f32", "1.0 / max(frame.delta, 0.001)"),
    ("iDate", "vec4f", "vec4f(2000.0, 0.0, 1.0, frame.time)"),
    ("iSampleRate", "f32", "44100.0"),
];
const ISF: &[(&str, &str, &str)] = &[
    ("RENDERSIZE", "vec2f", "output_size()"),
    ("TIME", "f32", "frame.time"),
    ("TIMEDELTA", "f32", "frame.delta"),
    ("FRAMEINDEX", "i32", "i32(frame.index)"),
    ("DATE", "vec4f", "vec4f(2000.0, 1.0, 1.0, frame.time)"),
    ("isf_FragNormCoord", "vec2f", "postfx_uv"),
    (THIS_PIXEL, "vec4f", "postfx_c"),
];

/// They say `texture2D`, since old GLSL lets a variable be called `texture`.
const ISF_MACROS: [&str; 8] = [
    "IMG_SIZE(image) vec2(textureSize(image, 0))",
    "IMG_NORM_PIXEL texture2D",
    "IMG_PIXEL(image, at) texture2D(image, (at) / IMG_SIZE(image))",
    "IMG_THIS_NORM_PIXEL(image) texture2D(image, isf_FragNormCoord)",
    "IMG_THIS_PIXEL(image) texture2D(image, isf_FragNormCoord)",
    "vv_FragNormCoord isf_FragNormCoord",
    "isf_vertShaderInit()",
    "vv_vertShaderInit()",
];

/// Each is what would follow `#define`.
pub fn macros(pass: &ForeignPass) -> Vec<String> {
    match pass.dialect {
        Dialect::Shadertoy => ["GL_ES 1", "GL_FRAGMENT_PRECISION_HIGH 1", "HW_PERFORMANCE 1"].map(String::from).into(),
        Dialect::Isf => ISF_MACROS.map(String::from).into_iter().chain([format!("PASSINDEX {}", pass.index)]).collect(),
    }
}

struct Uniform {
    /// In GLSL.
    kind: String,
    /// The WGSL functions that give its value, or each item of an array.
    getters: Vec<String>,
}

pub struct Interface<'a> {
    pass: &'a ForeignPass,
    uniforms: IndexMap<String, Uniform>,
    pub wgsl: String,
}

impl<'a> Interface<'a> {
    pub fn new(effect: &Effect, pass: &'a ForeignPass, entry: Entry) -> Self {
        let mut own = Self { pass, uniforms: IndexMap::new(), wgsl: result(pass, entry) };
        for (name, kind, value) in if pass.dialect == Dialect::Isf { ISF } else { SHADERTOY } {
            own.add(name, kind, &[value.to_string()]);
        }
        for (name, param) in &pass.uniforms {
            own.add(name, effect.params[param].kind.wgsl(), &[format!("params.{param}")]);
        }
        for (unit, (name, sampler)) in pass.samplers.iter().enumerate() {
            let (sample, level, size) = match sampler {
                Sampler::Input(input) => (
                    format!("{input}(postfx_at)"),
                    format!("{input}_level(postfx_at, postfx_lod)"),
                    format!("{input}_size()"),
                ),
                Sampler::Constant(value) => {
                    (format!("vec4f({value:?})"), format!("vec4f({value:?})"), "vec2f(1.0)".into())
                }
            };
            _ = writeln!(own.wgsl, "fn postfx_read{unit}(postfx_at: vec2f) -> vec4f {{ return {sample}; }}");
            _ = writeln!(
                own.wgsl,
                "fn postfx_lod{unit}(postfx_at: vec2f, postfx_lod: f32) -> vec4f {{ return {level}; }}"
            );
            _ = writeln!(own.wgsl, "fn postfx_size{unit}() -> vec2f {{ return {size}; }}");
            if pass.dialect == Dialect::Isf {
                own.add(&format!("_{name}_imgRect"), "vec4f", &[format!("vec4f(0.0, 0.0, {size})")]);
                own.add(&format!("_{name}_imgSize"), "vec2f", &[size]);
                own.add(&format!("_{name}_flip"), "bool", &["false".into()]);
            }
        }
        if pass.dialect == Dialect::Shadertoy {
            own.add(
                "iChannelResolution",
                "vec3f",
                &[0, 1, 2, 3].map(|unit| format!("vec3f(postfx_size{unit}(), 1.0)")),
            );
            own.add("iChannelTime", "f32", &["frame.time"; 4].map(String::from));
        }
        own
    }

    fn add(&mut self, name: &str, kind: &str, values: &[String]) {
        let mut getters = Vec::new();
        for value in values {
            let getter = format!("postfx_value{}", self.wgsl.len());
            _ = writeln!(self.wgsl, "fn {getter}() -> {kind} {{ return {value}; }}");
            getters.push(getter);
        }
        let item = match kind {
            "f32" => "float",
            "i32" => "int",
            other => other.trim_end_matches('f'),
        };
        let kind = if values.len() == 1 { item.into() } else { format!("{item}[{}]", values.len()) };
        self.uniforms.insert(name.into(), Uniform { kind, getters });
    }

    pub fn has(&self, name: &str) -> bool {
        self.uniforms.contains_key(name) || self.pass.samplers.contains_key(name)
    }

    pub fn declarations(&self, is_wanted: impl Fn(&str) -> bool) -> String {
        let values = self.uniforms.iter().map(|(name, uniform)| (name, uniform.kind.as_str()));
        let all = values.chain(self.pass.samplers.keys().map(|name| (name, "sampler2D")));
        all.filter(|(name, _)| is_wanted(name)).map(|(name, kind)| format!("uniform {kind} {name};\n")).collect()
    }

    pub fn value(&self, global: &Global, bridge: &mut Bridge) -> Option<Value> {
        if let Some(unit) = self.pass.samplers.get_index_of(&global.outer_name) {
            return Some((format!("{}({unit})", global.kind.name()), vec![unit]));
        }
        let calls = self.uniforms.get(&global.outer_name)?.getters.iter();
        let calls: Option<Vec<_>> = calls.map(|getter| Some(bridge.stub(getter, None)? + "()")).collect();
        Some((format!("{}({})", global.kind.name(), calls?.join(", ")), Vec::new()))
    }

    /// The GLSL that `samplers.glsl` and a translation unit call.
    pub fn units(&self, bridge: &mut Bridge) -> String {
        let [mut code, mut sizes, mut levels] = [const { String::new() }; 3];
        for unit in 0..self.pass.samplers.len() {
            let [read, lod, size] = ["read", "lod", "size"]
                .map(|verb| bridge.stub(&format!("postfx_{verb}{unit}"), None).unwrap_or_default());
            _ = writeln!(code, "vec4 postfx_sample{unit}(vec2 uv) {{ return {read}(uv); }}");
            _ = writeln!(code, "vec4 postfx_fetch{unit}(ivec2 at) {{ return {read}((vec2(at) + 0.5) / {size}()); }}");
            _ = write!(sizes, "if (unit == {unit}) size = {size}(); ");
            _ = write!(levels, "if (unit == {unit}) c = {lod}(uv, level); ");
        }
        _ = writeln!(code, "vec4 postfx_level(int unit, vec2 uv, float level) {{ vec4 c; {levels}return c; }}");
        code + &format!("vec2 postfx_size(int unit) {{ vec2 size = vec2(1.0); {sizes}return size; }}\n")
    }
}

/// The WGSL function that takes the colour which the author's code has made.
fn result(pass: &ForeignPass, entry: Entry) -> String {
    let shown = match pass.dialect {
        _ if !pass.is_result => "drawn",
        Dialect::Shadertoy => "vec4f(saturate(drawn.rgb), 1.0)",
        Dialect::Isf => "saturate(drawn)",
    };
    let source = if entry == Entry::Color { "postfx_c" } else { "source(postfx_uv)" };
    let mixing = format!("if params.amount != 1.0 {{ shown = mix({source}, shown, params.amount); }}");
    let mixing = if pass.is_mixed { mixing.as_str() } else { "" };
    format!("fn postfx_result(drawn: vec4f) {{ var shown = {shown}; {mixing} postfx_c = shown; }}\n")
}
