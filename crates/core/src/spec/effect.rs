use super::{Constant, Defines, InputSpec, Literal, OneOrMany, OrObject, PassSpec, TargetSpec};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What an effect takes: the leading comment of a shader, or the whole of `NAME.effect.json`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "postfx effect")]
pub struct Manifest {
    /// The version of this format: 1.
    #[serde(rename = "version")]
    _version: Option<u32>,
    /// What the effect does, in a line.
    #[serde(default)]
    pub about: String,
    /// Read in the shader as `params.NAME`.
    #[serde(default)]
    pub params: IndexMap<String, OrObject<OneOrMany<Constant>, ParamSpec>>,
    /// What it reads besides `source`: a list of names, or settings by name.
    pub inputs: Option<OrObject<Vec<String>, IndexMap<String, InputSlotSpec>>>,
    /// The defines that a pass may change, with their defaults.
    #[serde(default)]
    pub defines: Defines,
    /// The effect is off when all these parameters have these values; given a list, when any item holds.
    pub off_when: Option<OneOrMany<IndexMap<String, OneOrMany<Literal>>>>,
    /// It looks right between its pixels too, so a warp after it can be fused with it, even if it bends colours by a curve.
    #[serde(default)]
    pub continuous: bool,
    /// While these parameters are within these ranges, it only mixes its source with a colour, and so can be drawn in place.
    pub blends_when: Option<IndexMap<String, [f64; 2]>>,
    /// Where it can change the image, so that only that part is drawn.
    #[serde(default)]
    pub area: AreaSpec,
    /// It shakes or flickers, so a player can switch it off in an exported pack.
    #[serde(default)]
    pub mutable: bool,
    /// The private targets of an effect of several passes.
    #[serde(default)]
    pub targets: IndexMap<String, TargetSpec>,
    /// The passes of `NAME.effect.json`.
    pub passes: Option<Vec<PassSpec>>,
}

/// Each names a WGSL function that gives a rectangle in `uv`, as a `vec4f` of its left, bottom, right and top.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AreaSpec {
    /// It changes nothing outside this.
    pub bounds: Option<String>,
    /// It changes nothing inside this.
    pub hole: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ParamSpec {
    pub about: Option<String>,
    /// A number, true or false, a list of 2 to 4 numbers, a colour such as "#ff8000", or a matrix of 16, column by column. The type follows from it.
    pub default: Option<OneOrMany<Constant>>,
    /// The values that make sense, for sliders and docs. Others are allowed.
    pub range: Option<[f64; 2]>,
    /// It is a rate, and the shader also gets its integral over time as `params.NAME_phase`.
    #[serde(default)]
    pub phase: bool,
    /// It is a place in the world, and the shader also gets it as `params.NAME_local`, counted from `frame.origin`.
    #[serde(default)]
    pub world: bool,
    #[serde(rename = "type")]
    pub kind: Option<ParamType>,
    /// The values that ISF's `LABELS` name.
    #[serde(skip)]
    pub choices: Vec<(f64, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ParamType {
    #[serde(alias = "f32")]
    Float,
    #[serde(alias = "i32")]
    Int,
    #[serde(alias = "u32")]
    Uint,
    Bool,
    #[serde(alias = "vec2f")]
    Vec2,
    #[serde(alias = "vec3f")]
    Vec3,
    #[serde(alias = "vec4f")]
    Vec4,
    #[serde(alias = "mat4x4f")]
    Mat4,
    /// The `NAME_local` of a place in the world.
    #[serde(skip)]
    Local,
}

impl ParamType {
    pub fn width(self) -> usize {
        match self {
            Self::Vec2 => 2,
            Self::Vec3 | Self::Local => 3,
            Self::Vec4 => 4,
            Self::Mat4 => 16,
            _ => 1,
        }
    }

    pub fn wgsl(self) -> &'static str {
        match self {
            Self::Float => "f32",
            Self::Int => "i32",
            Self::Uint => "u32",
            Self::Bool => "bool",
            Self::Vec2 => "vec2f",
            Self::Vec3 | Self::Local => "vec3f",
            Self::Vec4 => "vec4f",
            Self::Mat4 => "mat4x4f",
        }
    }
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct InputSlotSpec {
    #[serde(rename = "about")]
    _about: Option<String>,
    /// What it reads where a pass does not say: `source`, `depth`, `data` or an image.
    /// Without one, the target of the input's own name.
    pub default: Option<InputSpec>,
}
