//! The uniforms and samplers of Shadertoy and ISF, and the WGSL that gives their values.

use crate::{Global, Value, bridge::Bridge};
use indexmap::IndexMap;
use postfx_core::{
    effect::{
        Effect, Entry,
        foreign::{Dialect, FRAME_COUNT, ForeignPass, KEPT, Sampler},
        levels,
    },
    spec::Defines,
};
use std::fmt::Write;

/// Stands for a sample of the source at the pixel that is drawn.
pub const THIS_PIXEL: &str = "isf_ThisPixel";

/// With no date, as under a script and in an export, it is the first day of 2000.
const CLOCK: &str = "fn postfx_seconds() -> f32 { return frame.time + frame.postfx_wrapped; }
    fn postfx_date() -> vec4f {
        return select(vec4f(2000.0, 1.0, 1.0, postfx_seconds()), frame.postfx_date, frame.postfx_date.x > 0.0);
    }\n";

/// A name, its type in WGSL, and its value.
const SHADERTOY: &[(&str, &str, &str)] = &[
    ("iResolution", "vec3f", "vec3f(output_size(), 1.0)"),
    ("iTime", "f32", "postfx_seconds()"),
    ("iGlobalTime", "f32", "postfx_seconds()"),
    ("iTimeDelta", "f32", "frame.delta"),
    ("iFrame", "i32", "postfx_frames()"),
    ("iFrameRate", "f32", "select(60.0, 1.0 / frame.delta, frame.delta > 0.0)"),
    ("iDate", "vec4f", "postfx_date() - vec4f(0.0, 1.0, 0.0, 0.0)"),
    ("iSampleRate", "f32", "44100.0"),
];
const ISF: &[(&str, &str, &str)] = &[
    ("RENDERSIZE", "vec2f", "output_size()"),
    ("TIME", "f32", "postfx_seconds()"),
    ("TIMEDELTA", "f32", "frame.delta"),
    ("FRAMEINDEX", "i32", "postfx_frames()"),
    ("DATE", "vec4f", "postfx_date()"),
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
    /// By the unit.
    pub has_mipmaps: Vec<bool>,
    pub wgsl: String,
}

impl<'a> Interface<'a> {
    pub fn new(effect: &Effect, pass: &'a ForeignPass, entry: Entry, defines: &Defines) -> Self {
        let wraps = pass.samplers.values().map(|sampler| levels::wrap(sampler.input()?, defines));
        let wgsl = [CLOCK, &frames(effect), &result(effect, pass, entry)].concat();
        let mut own =
            Self { pass, uniforms: IndexMap::new(), has_mipmaps: wraps.map(|wrap| wrap.is_some()).collect(), wgsl };
        for (name, kind, value) in if pass.dialect == Dialect::Isf { ISF } else { SHADERTOY } {
            own.add(name, kind, &[value.to_string()]);
        }
        for (name, param) in &pass.uniforms {
            own.add(name, effect.params[param].kind.wgsl(), &[format!("params.{param}")]);
        }
        for (unit, (name, sampler)) in pass.samplers.iter().enumerate() {
            own.wgsl += &readers(unit, sampler);
            let size = format!("postfx_size{unit}()");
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
            own.add("iChannelTime", "f32", &["postfx_seconds()"; 4].map(String::from));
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
        let (mut code, mut sizes) = (String::new(), String::new());
        for (unit, &has_mipmaps) in self.has_mipmaps.iter().enumerate() {
            let [read, texel, lod, size] = ["read", "texel", "lod", "size"]
                .map(|verb| bridge.stub(&format!("postfx_{verb}{unit}"), None).unwrap_or_default());
            let level =
                if has_mipmaps { format!("postfx_level_for({unit}, dFdx(at.xy), dFdy(at.xy))") } else { "0.0".into() };
            _ = writeln!(
                code,
                "vec4 postfx_sample{unit}(vec2 uv) {{ return {read}(uv); }}
                vec4 postfx_fetch{unit}(ivec2 at) {{ return {texel}((vec2(at) + 0.5) / {size}()); }}
                vec4 postfx_level{unit}(vec3 at) {{ return {lod}(at.xy, at.z); }}
                vec4 postfx_biased{unit}(vec3 at) {{ return {lod}(at.xy, at.z + {level}); }}"
            );
            _ = write!(sizes, "if (unit == {unit}) size = {size}(); ");
        }
        code + &format!("vec2 postfx_size(int unit) {{ vec2 size = vec2(1.0); {sizes}return size; }}\n")
    }
}

/// The WGSL functions behind one texture unit.
fn readers(unit: usize, sampler: &Sampler) -> String {
    let [sample, texel, level, size] = match sampler {
        Sampler::Input(input) | Sampler::UpsideDown(input) => {
            let at = if matches!(sampler, Sampler::Input(_)) {
                "postfx_at"
            } else {
                "vec2f(postfx_at.x, 1.0 - postfx_at.y)"
            };
            let texels = levels::texels(input);
            [
                format!("{input}({at})"),
                format!("{texels}({at})"),
                format!("{input}_level({at}, postfx_lod)"),
                format!("{input}_size()"),
            ]
        }
        Sampler::Rows([low, high]) => {
            let row = format!("vec4f(mix({low:?}, {high:?}, saturate(2.0 * postfx_at.y - 0.5)))");
            [row.clone(), row.clone(), row, "vec2f(512.0, 2.0)".into()]
        }
    };
    format!(
        "fn postfx_read{unit}(postfx_at: vec2f) -> vec4f {{ return {sample}; }}
        fn postfx_texel{unit}(postfx_at: vec2f) -> vec4f {{ return {texel}; }}
        fn postfx_lod{unit}(postfx_at: vec2f, postfx_lod: f32) -> vec4f {{ return {level}; }}
        fn postfx_size{unit}() -> vec2f {{ return {size}; }}\n"
    )
}

/// The WGSL function that gives the frame's number.
fn frames(effect: &Effect) -> String {
    let count = match effect.inputs.contains_key(FRAME_COUNT) {
        true => format!("dot(round({FRAME_COUNT}(vec2f(0.25, 0.5)).rgb * 255.0), vec3f(1.0, 256.0, 65536.0))"),
        false => "frame.index".into(),
    };
    format!("fn postfx_frames() -> i32 {{ return i32({count}); }}\n")
}

/// The WGSL function that takes the colour which the author's code has made.
fn result(effect: &Effect, pass: &ForeignPass, entry: Entry) -> String {
    let shown = match pass.dialect {
        _ if !pass.is_result => "shown",
        Dialect::Shadertoy => "vec4f(saturate(shown.rgb), 1.0)",
        Dialect::Isf => "saturate(shown)",
    };
    let left = if effect.inputs.contains_key(KEPT) { format!("{KEPT}(postfx_uv)") } else { "vec4f()".into() };
    let source = if entry == Entry::Color { "postfx_c" } else { "source(postfx_uv)" };
    let mixing = format!("if params.amount != 1.0 {{ shown = mix({source}, shown, params.amount); }}");
    let mixing = if pass.is_mixed { mixing.as_str() } else { "" };
    format!(
        "fn postfx_result(postfx_drawn: vec4f, postfx_is_discarded: bool) {{
            var shown = postfx_drawn;
            if postfx_is_discarded {{ shown = {left}; }}
            shown = {shown}; {mixing} postfx_c = shown;
        }}\n"
    )
}
