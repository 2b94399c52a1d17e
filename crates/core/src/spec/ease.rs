//! The curves along which an eased channel moves. `channel/ease.wgsl` has the same for the GPU.

use crate::error::unknown;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error as _};
use serde_untagged::{UntaggedEnumVisitor, de::Error};
use std::{
    borrow::Cow,
    f64::consts::{FRAC_PI_2, LN_2, TAU},
    fmt,
    str::FromStr,
};

const FAMILIES: [&str; 8] = ["sine", "quad", "cubic", "quart", "expo", "back", "elastic", "bounce"];
const ENDS: [&str; 3] = ["in", "out", "in_out"];
/// The code after the last name's.
const BEZIER: u8 = 1 + (FAMILIES.len() * ENDS.len()) as u8;
/// A Bézier curve can go straight up, and an accelerated motion takes over the speed.
const STEEPEST: f64 = 100.0;

/// How a channel starts and stops when it moves over a given time.
///
/// Parse it from a name, such as `"out_cubic"`, or from the four numbers of CSS's `cubic-bezier`, such as
/// `"0.25, 0.1, 0.25, 1"`. The default is `linear`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ease {
    code: u8,
    curve: [f64; 4],
}

fn names() -> impl Iterator<Item = String> {
    let named = FAMILIES.into_iter().flat_map(|family| ENDS.map(|ends| format!("{ends}_{family}")));
    ["linear".into()].into_iter().chain(named)
}

#[doc(hidden)]
impl Ease {
    pub const LINEAR: Self = Self { code: 0, curve: [0.0; 4] };

    fn bezier(numbers: &[f64]) -> Result<Self, String> {
        match *numbers {
            [x1, y1, x2, y2]
                if [x1, x2].iter().all(|x| (0.0..=1.0).contains(x)) && [y1, y2].iter().all(|y| y.abs() <= 100.0) =>
            {
                Ok(Self { code: BEZIER, curve: [x1, y1, x2, y2] })
            }
            _ => Err("an ease of numbers is x1, y1, x2 and y2, with each x from 0 to 1 and each y within 100".into()),
        }
    }

    /// The opposite of [`code`](Self::code) and [`curve`](Self::curve).
    pub fn from_parts(code: u32, curve: [f64; 4]) -> Self {
        Self { code: code.min(BEZIER.into()) as u8, curve }
    }

    pub fn code(self) -> u32 {
        self.code.into()
    }

    /// A Bézier curve's two inner points, or else zeros.
    pub fn curve(self) -> [f64; 4] {
        self.curve
    }

    /// The share of the way at a share of the time, and its slope.
    pub fn at(self, time: f64) -> (f64, f64) {
        let (family, ends) = match self.code {
            0 => return (time, 1.0),
            BEZIER => return bezier(self.curve, time),
            code => (FAMILIES[usize::from(code - 1) / ENDS.len()], ENDS[usize::from(code - 1) % ENDS.len()]),
        };
        let (is_both, span) = if ends == "in_out" { (true, 0.5) } else { (false, 1.0) };
        let is_turned = ends == "out" || (is_both && time > 0.5);
        let (share, slope) = ease_in(family, if is_turned { 1.0 - time } else { time } / span, is_both);
        (if is_turned { 1.0 - share * span } else { share * span }, slope)
    }
}

/// `back` and `elastic` have other constants where they ease both ends.
fn ease_in(family: &str, t: f64, is_both: bool) -> (f64, f64) {
    let growth = if t > 0.0 { (10.0 * t - 10.0).exp2() } else { 0.0 };
    match family {
        "sine" => (1.0 - (FRAC_PI_2 * t).cos(), FRAC_PI_2 * (FRAC_PI_2 * t).sin()),
        "quad" => (t * t, 2.0 * t),
        "cubic" => (t.powi(3), 3.0 * t * t),
        "quart" => (t.powi(4), 4.0 * t.powi(3)),
        "expo" => (growth, 10.0 * LN_2 * growth),
        "back" => {
            let pull = 1.70158 * if is_both { 1.525 } else { 1.0 };
            (t * t * ((pull + 1.0) * t - pull), t * (3.0 * (pull + 1.0) * t - 2.0 * pull))
        }
        "elastic" => {
            let pace = TAU / if is_both { 0.45 } else { 0.3 };
            let (sine, cosine) = (pace * (t - 1.0)).sin_cos();
            (growth * cosine, growth * (10.0 * LN_2 * cosine - pace * sine))
        }
        _ => {
            // Parabolas, each half as wide as the last, counted back from the end.
            let back = 2.75 * (1.0 - t);
            let arcs = [(0.0, 1.0), (1.5, 0.5), (2.25, 0.25), (2.625, 0.125)];
            let (top, reach) = arcs.into_iter().find(|(top, reach)| back < top + reach).unwrap_or(arcs[3]);
            (reach * reach - (back - top).powi(2), 5.5 * (back - top))
        }
    }
}

fn bezier([x1, y1, x2, y2]: [f64; 4], time: f64) -> (f64, f64) {
    let along = |a: f64, b: f64, s: f64| s * (3.0 * (1.0 - s) * ((1.0 - s) * a + s * b) + s * s);
    let pace = |a: f64, b: f64, s: f64| (1.0 - s) * ((1.0 - s) * a + 2.0 * s * (b - a)) + s * s * (1.0 - b);
    let s = (2..50).fold(0.5, |s, halving| s + 0.5_f64.powi(halving).copysign(time - along(x1, x2, s)));
    (along(y1, y2, s), (pace(y1, y2, s) / pace(x1, x2, s).max(f64::MIN_POSITIVE)).clamp(-STEEPEST, STEEPEST))
}

impl FromStr for Ease {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if let Some(code) = names().position(|name| name.eq_ignore_ascii_case(text)) {
            return Ok(Self { code: code as u8, ..Self::LINEAR });
        }
        let words = text.trim_start_matches("cubic-bezier").split([',', ' ', '(', ')', '[', ']']);
        let numbers: Result<Vec<f64>, _> = words.filter(|word| !word.is_empty()).map(str::parse).collect();
        let other = |_| {
            Err(unknown("ease", &text.trim_start_matches("ease-").replace('-', "_"), names())
                + " (a name is such as `in_out_sine`)")
        };
        numbers.map_or_else(other, |numbers| Self::bezier(&numbers))
    }
}

/// As it is parsed.
impl fmt::Display for Ease {
    fn fmt(&self, text: &mut fmt::Formatter) -> fmt::Result {
        let numbers = || self.curve.map(|number| number.to_string()).join(",");
        text.write_str(&names().nth(self.code.into()).unwrap_or_else(numbers))
    }
}

impl Serialize for Ease {
    fn serialize<S: Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
        writer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Ease {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("an ease's name, or a list of four numbers")
            .string(|text| text.parse().map_err(Error::custom))
            .seq(|list| Self::bezier(&list.deserialize::<Vec<f64>>()?).map_err(Error::custom))
            .deserialize(reader)
    }
}

impl JsonSchema for Ease {
    fn schema_name() -> Cow<'static, str> {
        "Ease".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let list = json_schema!({ "type": "array", "items": { "type": "number" }, "minItems": 4, "maxItems": 4 });
        json_schema!({ "anyOf": [{ "enum": Vec::from_iter(names()) }, list] })
    }
}
