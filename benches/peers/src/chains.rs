//! The chains, as postfx takes them and as passes for the peers.

use serde_json::{Value, json};

pub struct Chain {
    /// Picks it on the command line.
    pub key: &'static str,
    pub name: &'static str,
    /// None for the built-in demo.
    pub pipeline: Option<Value>,
    pub channels: Vec<Channel>,
    /// The GLSL functions that the passes call.
    pub functions: String,
    /// The passes below full size, which come first.
    pub small: Vec<Pass>,
    /// A full-size pass for each channel, in their order.
    pub separate: Vec<Pass>,
    /// One that does the same as those that are on.
    pub merged: Pass,
}

/// Steers one effect. A peer's GLSL has it as `NAME_level`.
pub struct Channel {
    pub name: &'static str,
    /// While the chain is on.
    pub level: f64,
}

#[derive(Clone)]
pub struct Pass {
    /// Empty at full size, where the pass replaces the picture.
    pub name: &'static str,
    pub divisor: u32,
    /// The small passes that it reads.
    pub reads: &'static [&'static str],
    /// A `vec3`, from those, `picture`, `uv`, the levels and what is hoisted.
    pub colour: String,
    pub hoisted: Vec<Hoisted>,
}

/// A type, a name, and an expression of the levels and `seconds`.
pub type Hoisted = [&'static str; 3];

impl Pass {
    fn small(name: &'static str, divisor: u32, reads: &'static [&'static str], colour: &str) -> Self {
        Self { name, divisor, reads, colour: colour.into(), hoisted: Vec::new() }
    }

    fn full(reads: &'static [&'static str], colour: &str) -> Self {
        Self::small("", 1, reads, colour)
    }

    fn hoisting(self, hoisted: &[Hoisted]) -> Self {
        Self { hoisted: hoisted.into(), ..self }
    }

    pub fn is_small(&self) -> bool {
        self.divisor > 1
    }

    pub fn size(&self, screen: [u32; 2]) -> [u32; 2] {
        screen.map(|side| side.div_ceil(self.divisor))
    }
}

impl Chain {
    pub fn all() -> [Self; 5] {
        [colours(), turn(), bloom(), twelve(), warps()]
    }

    pub fn passes(&self, is_merged: bool) -> Vec<&Pass> {
        self.small.iter().chain(if is_merged { std::slice::from_ref(&self.merged) } else { &self.separate }).collect()
    }

    /// A pass for each effect that is on.
    pub fn passes_on(&self) -> Vec<&Pass> {
        let on = self.separate.iter().zip(&self.channels).filter(|(_, channel)| channel.level != 0.0);
        self.small.iter().chain(on.map(|(pass, _)| pass)).collect()
    }

    /// The commands that turn it on.
    pub fn script(&self) -> String {
        self.channels.iter().map(|Channel { name, level }| format!("send {name} {level} set\n")).collect()
    }

    pub fn glsl(&self, [width, height]: [u32; 2], up: f32) -> String {
        let common = include_str!("../shaders/common.glsl");
        format!("const vec2 SCREEN = vec2({width}, {height});\nconst float UP = {up:.1};\n{common}{}", self.functions)
    }
}

/// An effect, and the default of its `amount`.
type Effect = (&'static str, f64);

const COLOURS: [Effect; 8] = [
    ("greyscale", 1.0),
    ("invert", 1.0),
    ("sepia", 1.0),
    ("brightness", 0.25),
    ("contrast", 0.3),
    ("saturation", 0.5),
    ("posterize", 1.0),
    VIGNETTE,
];
const WARPS: [Effect; 4] = [("shake", 0.5), ("zoom", 0.5), ("wobble", 0.5), ("lens_distortion", 0.6)];
const VIGNETTE: Effect = ("vignette", 0.6);

const SHAKEN: Hoisted = ["mat3x2", "shaken", "shake(shake_level, seconds)"];
const SWAY: Hoisted = ["vec4", "sway", "wobble_sway(wobble_level, seconds)"];

/// A channel of each effect's name takes its `amount` from 0 to the default.
fn switched(effects: &[Effect]) -> Option<Value> {
    let pass = |&(effect, amount): &Effect| json!({ "effect": effect, "params": { "amount": { "channel": effect, "range": [0, amount] } } });
    let channels: Value = effects.iter().map(|(effect, _)| json!({ "name": effect })).collect();
    Some(json!({ "channels": channels, "passes": effects.iter().map(pass).collect::<Value>() }))
}

fn channels(effects: &[Effect], is_on: impl Fn(&str) -> bool) -> Vec<Channel> {
    effects.iter().map(|&(name, _)| Channel { name, level: is_on(name).into() }).collect()
}

/// For one of `COLOURS` or `WARPS`.
fn own_pass(&(effect, _): &Effect) -> Pass {
    let warp = |place: &str| Pass::full(&[], &format!("at(picture, {place})"));
    match effect {
        "shake" => warp("shaken * vec3(centred(uv), 1.0)").hoisting(&[SHAKEN]),
        "zoom" => warp("0.5 + (uv - 0.5) * scale").hoisting(&[["float", "scale", "zoom(zoom_level)"]]),
        "wobble" => warp("uncentred(wobble(centred(uv), sway))").hoisting(&[SWAY]),
        "lens_distortion" => warp("0.5 + lens_distortion(uv - 0.5, lens_distortion_level)"),
        "vignette" => Pass::full(&[], "vignette(here(picture), uv, vignette_level)"),
        _ => Pass::full(&[], &format!("{effect}(here(picture), {effect}_level)")),
    }
}

/// A chain of `COLOURS` and `WARPS`.
fn simple(key: &'static str, name: &'static str, effects: &[Effect], merged: Pass) -> Chain {
    Chain {
        key,
        name,
        pipeline: switched(effects),
        channels: channels(effects, |_| true),
        functions: [include_str!("../shaders/colours.glsl"), include_str!("../shaders/warps.glsl")].concat(),
        small: Vec::new(),
        separate: effects.iter().map(own_pass).collect(),
        merged,
    }
}

fn colours() -> Chain {
    let around = |colour: String, (effect, _): &Effect| format!("{effect}({colour}, {effect}_level)");
    let seven = COLOURS[..7].iter().fold("here(picture)".into(), around);
    let merged = Pass::full(&[], &format!("vignette({seven}, uv, vignette_level)"));
    simple("colours", "eight colour effects", &COLOURS, merged)
}

fn warps() -> Chain {
    let place = "placed * vec3(wobble(lens_distortion(centred(uv), lens_distortion_level), sway), 1.0)";
    let placed = ["mat3x2", "placed", "zoomed(shake(shake_level, seconds), zoom(zoom_level))"];
    let merged = Pass::full(&[], &format!("vignette(at(picture, {place}), uv, vignette_level)"));
    simple("warps", "four warps and a vignette", &[&WARPS[..], &[VIGNETTE]].concat(), merged.hoisting(&[placed, SWAY]))
}

fn twelve() -> Chain {
    let effects = [&WARPS[..], &COLOURS].concat();
    let merged = Pass::full(&[], "vignette(at(picture, shaken * vec3(centred(uv), 1.0)), uv, vignette_level)");
    Chain {
        channels: channels(&effects, |effect| ["shake", "vignette"].contains(&effect)),
        ..simple("twelve", "twelve listed and two on", &effects, merged.hoisting(&[SHAKEN]))
    }
}

fn turn() -> Chain {
    let turned = |colour| Pass::full(&["soft"], colour).hoisting(&[["vec4", "steps", "axes(rotation_level)"]]);
    Chain {
        key: "turn",
        name: "blur, rotate and grey",
        pipeline: None,
        channels: vec![Channel { name: "rotation", level: 0.125 }, Channel { name: "greyscale", level: 1.0 }],
        functions: include_str!("../shaders/turn.glsl").into(),
        small: vec![
            Pass::small("shrunk", 4, &[], "shrink(picture, uv)"),
            Pass::small("streaked", 4, &["shrunk"], "gaussian(shrunk, uv, vec2(1.0, 0.0))"),
            Pass::small("soft", 4, &["streaked"], "gaussian(streaked, uv, vec2(0.0, 1.0))"),
        ],
        separate: vec![
            turned("rotate(picture, soft, uv, steps)"),
            Pass::full(&[], "greyscale(here(picture), greyscale_level)"),
        ],
        merged: turned("greyscale(rotate(picture, soft, uv, steps), greyscale_level)"),
    }
}

fn bloom() -> Chain {
    let effects = [("bloom", 1.0), ("lift_gamma_gain", 1.0)];
    let glowing = "add_glow(here(picture), at(glow, uv) * bloom_level)";
    Chain {
        key: "bloom",
        name: "bloom with a grade",
        pipeline: switched(&effects),
        channels: channels(&effects, |_| true),
        functions: include_str!("../shaders/bloom.glsl").into(),
        small: vec![
            Pass::small("by4", 4, &[], "pick(picture, uv)"),
            Pass::small("by16", 16, &["by4"], "shrink(by4, uv, 16.0)"),
            Pass::small("by64", 64, &["by16"], "shrink(by16, uv, 64.0)"),
            Pass::small("haze", 16, &["by16", "by64"], "gather(by16, by64, uv, 16.0, 0.65 * 0.75)"),
            Pass::small("glow", 4, &["by4", "haze"], "gather(by4, haze, uv, 4.0, 0.65)"),
        ],
        separate: vec![Pass::full(&["glow"], glowing), Pass::full(&[], "grade(here(picture), lift_gamma_gain_level)")],
        merged: Pass::full(&["glow"], &format!("grade({glowing}, lift_gamma_gain_level)")),
    }
}
