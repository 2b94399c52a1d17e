use super::{COLOUR_PATTERN, Ease, Format, Numbers, OneOrMany, Op, OrObject};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_untagged::UntaggedEnumVisitor;
use std::fmt;

/// A graph of full-screen passes, and the channels that steer it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "postfx pipeline")]
pub struct PipelineSpec {
    /// The version of this format: 1.
    #[serde(rename = "version")]
    _version: Option<u32>,
    /// What the pipeline is for, in a line.
    #[serde(rename = "about")]
    _about: Option<String>,
    /// Numbers that commands steer. The first is row 1 of the data texture.
    #[serde(default)]
    pub channels: Vec<ChannelSpec>,
    /// Sequences of commands that `play` starts, by name. Each is a list of steps, or an object.
    #[serde(default)]
    pub cues: IndexMap<String, OrObject<Vec<StepSpec>, CueSpec>>,
    /// The red byte of every marker: 254 by default.
    pub marker_red: Option<u8>,
    /// The host's target in which marker pixels arrive.
    pub markers_from: Option<String>,
    /// What the alpha of the host's image means.
    #[serde(default)]
    pub alpha: Alpha,
    /// Textures that passes write and read, by name.
    #[serde(default)]
    pub targets: IndexMap<String, TargetSpec>,
    /// The passes and effects that a player can switch off in an exported pack: by default what shakes and flickers.
    pub mutable: Option<Vec<String>>,
    /// Drawn in order. With none, the output is the input.
    pub passes: Vec<PassSpec>,
}

/// A number that glides to the target that a command gives it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ChannelSpec {
    /// A letter, then letters, digits and `_`.
    pub name: String,
    /// How it moves: `set` by default.
    pub op: Option<Op>,
    /// Units a second, or a second squared under the accelerated operations.
    pub rate: Option<f64>,
    /// Caps the speed of the accelerated operations.
    pub max_speed: Option<f64>,
    /// Arrives in exactly so many seconds, in place of an `op`.
    pub over: Option<f64>,
    /// The curve that goes with `over`: `linear` by default.
    pub ease: Option<Ease>,
    /// Every input first jumps here: a flash.
    pub from: Option<Numbers>,
    /// The value before the first input. A list or a colour makes it a channel of several numbers.
    #[serde(default)]
    pub initial: Numbers,
    /// The values that a marker's lowest and highest blue stand for: 0 and 1 by default.
    pub marker_range: Option<[f64; 2]>,
    /// The colours that steer this channel.
    #[serde(default)]
    pub markers: Vec<MarkerSpec>,
    /// A score in the game that gives the channel its target.
    pub score: Option<ScoreSpec>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CueSpec {
    pub steps: Vec<StepSpec>,
    /// It starts again after so many seconds, until it is stopped.
    #[serde(rename = "loop")]
    pub period: Option<f64>,
}

/// One `send`, at a time within its cue. Its motion is the channel's unless it gives its own.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StepSpec {
    /// Seconds after the cue's start: 0 by default.
    #[serde(default)]
    pub at: f64,
    pub channel: String,
    /// The channel's new target.
    pub value: Numbers,
    /// Arrives in exactly so many seconds, in place of an `op`.
    pub over: Option<f64>,
    /// The curve that goes with `over`.
    pub ease: Option<Ease>,
    /// It first jumps here.
    pub from: Option<Numbers>,
    pub op: Option<Op>,
    pub rate: Option<f64>,
    pub max_speed: Option<f64>,
}

/// A scoreboard objective that a channel follows.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ScoreSpec {
    /// Its name. The map makes it.
    pub objective: String,
    /// What the score is multiplied by: 1 by default.
    pub scale: Option<f64>,
    /// Whose score every player follows, such as `#world`: each their own by default.
    pub holder: Option<String>,
}

/// A colour whose blue byte is a target. Its motion is the channel's unless it gives its own.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MarkerSpec {
    pub green: u8,
    pub alpha: u8,
    pub op: Option<Op>,
    pub rate: Option<f64>,
    pub max_speed: Option<f64>,
    pub from: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Alpha {
    /// Alpha is no coverage.
    #[default]
    Opaque,
    /// Alpha is coverage, and colours are not multiplied by it.
    Straight,
    /// Alpha is coverage, and colours are multiplied by it.
    Premultiplied,
}

/// A texture that passes write and read.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TargetSpec {
    /// The size as a share of the screen's, rounded up: 1 by default.
    pub scale: Option<f64>,
    /// On a screen where `scale` would give more rows, it has this many, in the screen's shape.
    pub max_height: Option<u32>,
    /// A fixed width in pixels, with `height`.
    pub width: Option<u32>,
    /// A fixed height in pixels, with `width`.
    pub height: Option<u32>,
    /// By default it has the precision of `main`, and more in a feedback loop.
    pub format: Option<Format>,
    /// What it holds before it is written: transparent black by default.
    pub clear: Option<[f64; 4]>,
    /// Keeps its contents from frame to frame.
    #[serde(default)]
    pub persistent: bool,
}

/// One effect, drawn over a whole target.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PassSpec {
    /// The effect's name, or `copy`.
    pub effect: String,
    /// A name for `mute` and `set`, and for messages.
    pub name: Option<String>,
    /// The point of a host's frame at which it is drawn, such as `world`. Where the host has none by this name, with the rest.
    pub stage: Option<String>,
    /// What the effect reads, by the input's name. `source` is `main` by default.
    #[serde(default)]
    pub inputs: IndexMap<String, InputSpec>,
    /// The target that it writes: `main` by default.
    pub output: Option<String>,
    /// Values for the effect's parameters.
    #[serde(default)]
    pub params: IndexMap<String, OneOrMany<OrObject<Constant, BindingSpec>>>,
    /// Constants that pick a compiled variant of the shader.
    #[serde(default)]
    pub defines: Defines,
    /// How the result meets what the output holds.
    #[serde(default)]
    pub blend: Blend,
    /// Inside an effect of several passes: leave the output as it was unless this holds.
    pub when: Option<WhenSpec>,
}

pub type Defines = IndexMap<String, Literal>;
pub type InputSpec = OrObject<String, SampledSpec>;

/// A target or an image, and how to sample it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SampledSpec {
    pub target: Option<String>,
    /// A PNG, JPEG or `.cube` file, relative to this one.
    pub image: Option<String>,
    /// `linear` by default, but `nearest` for `depth` and `data`. `mipmap` is `linear` with levels for `NAME_level`.
    pub filter: Option<InputFilter>,
    /// `clamp` by default.
    pub wrap: Option<Wrap>,
    /// How an image that is the `table` of `lut` holds its cube: by default, as its colours suggest.
    pub layout: Option<Layout>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Layout {
    /// A square for each blue, in which red grows to the right and green downwards.
    Slices,
    /// As `slices`, but green grows upwards.
    Unity,
    /// As `slices`, with the whole image flipped from top to bottom.
    UpsideDown,
    /// Every entry in turn, row after row: red changes fastest, and blue slowest.
    Hald,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum InputFilter {
    Linear,
    Nearest,
    Mipmap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Filter {
    Linear,
    Nearest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Wrap {
    Clamp,
    Repeat,
    Mirror,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Blend {
    #[default]
    Replace,
    Over,
    Add,
    Multiply,
}

/// A parameter's value from a channel, or from a parameter of the enclosing effect.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BindingSpec {
    pub channel: Option<String>,
    pub param: Option<String>,
    /// What to read of the channel: `output` by default.
    pub read: Option<Read>,
    /// Maps the value from `domain` to this, and clamps it.
    pub range: Option<[f64; 2]>,
    /// 0 to 1 by default.
    pub domain: Option<[f64; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Read {
    Output,
    Speed,
    Target,
    Age,
}

/// Holds while the product of the named parameters is at least `from` and under `below`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WhenSpec {
    pub param: OneOrMany<String>,
    pub from: Option<f64>,
    pub below: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Literal {
    Bool(bool),
    Whole(i64),
    Number(f64),
}

impl Literal {
    pub fn number(self) -> f64 {
        match self {
            Self::Bool(value) => value.into(),
            Self::Whole(value) => value as f64,
            Self::Number(value) => value,
        }
    }
}

/// As a literal in a shader.
impl fmt::Display for Literal {
    fn fmt(&self, text: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(text, "{value}"),
            Self::Whole(value) => write!(text, "{value}"),
            Self::Number(value) => write!(text, "{value:?}"),
        }
    }
}

impl<'de> Deserialize<'de> for Literal {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("a number, true or false")
            .bool(|value| Ok(Self::Bool(value)))
            .i64(|value| Ok(Self::Whole(value)))
            .f64(|value| Ok(Self::Number(value)))
            .deserialize(reader)
    }
}

// What a pass gives a parameter. Text other than a colour is an error, which is reported once the parameter is known.
#[derive(Clone, Debug, JsonSchema)]
#[schemars(untagged, inline)]
pub enum Constant {
    Literal(Literal),
    Text(#[schemars(extend("pattern" = COLOUR_PATTERN))] String),
}

impl<'de> Deserialize<'de> for Constant {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("a number, true or false")
            .bool(|value| Ok(Self::Literal(Literal::Bool(value))))
            .f64(|value| Ok(Self::Literal(Literal::Number(value))))
            .i64(|value| Ok(Self::Literal(Literal::Whole(value))))
            .string(|text| Ok(Self::Text(text.into())))
            .deserialize(reader)
    }
}
