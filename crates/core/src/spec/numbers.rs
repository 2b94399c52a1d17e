//! A channel's value as users write it: a number, a list, or a colour.

use crate::error::brief;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, de::Error as _};
use serde_untagged::{UntaggedEnumVisitor, de::Error};
use std::{borrow::Cow, ops::Deref};

pub const COLOUR_PATTERN: &str = "^#([0-9a-fA-F]{6}|[0-9a-fA-F]{8})$";

/// One to four.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Numbers([f64; 4], usize);

impl Numbers {
    pub const fn one(value: f64) -> Self {
        Self([value, 0.0, 0.0, 0.0], 1)
    }

    /// Channels are 32-bit floats on the GPU.
    pub fn new(given: &[f64]) -> Result<Self, String> {
        if let Some(value) = given.iter().find(|&&value| !(value as f32).is_finite()) {
            return Err(format!("the value must be a finite 32-bit float, not {value:?}"));
        } else if !(1..=4).contains(&given.len()) {
            return Err(format!("a channel has 1 to 4 numbers, and this is {}", given.len()));
        }
        Ok(Self(std::array::from_fn(|at| given.get(at).copied().unwrap_or_default()), given.len()))
    }
}

impl Default for Numbers {
    fn default() -> Self {
        Self::one(0.0)
    }
}

impl Deref for Numbers {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        &self.0[..self.1]
    }
}

/// `#rrggbb` or `#rrggbbaa`. `None` if the text does not start with `#`.
pub fn colour(text: &str) -> Option<Result<Vec<f64>, String>> {
    let digits = text.trim().strip_prefix('#')?;
    let is_colour = matches!(digits.len(), 6 | 8) && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let bytes = u32::from_str_radix(digits, 16).ok().filter(|_| is_colour).map(u32::to_be_bytes);
    let shares = bytes.map(|bytes| bytes[4 - digits.len() / 2..].iter().map(|&byte| f64::from(byte) / 255.0).collect());
    Some(shares.ok_or_else(|| format!("a colour is #rrggbb or #rrggbbaa, not `#{}`", brief(digits))))
}

impl<'de> Deserialize<'de> for Numbers {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        const EXPECTED: &str = "a number, a list of 2 to 4, or a colour such as \"#ff8000\"";
        let new = |given: &[f64]| Self::new(given).map_err(Error::custom);
        let other = |text: &str| Err(format!("expected {EXPECTED}, found string \"{}\"", brief(text)));
        UntaggedEnumVisitor::new()
            .expecting(EXPECTED)
            .f64(|value| new(&[value]))
            .i64(|value| new(&[value as f64]))
            .u64(|value| new(&[value as f64]))
            .seq(|list| new(&list.deserialize::<Vec<f64>>()?))
            .string(|text| new(&colour(text).unwrap_or_else(|| other(text)).map_err(Error::custom)?))
            .deserialize(reader)
    }
}

impl JsonSchema for Numbers {
    fn schema_name() -> Cow<'static, str> {
        "Numbers".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let list = json_schema!({ "type": "array", "items": { "type": "number" }, "minItems": 1, "maxItems": 4 });
        json_schema!({ "anyOf": [{ "type": "number" }, list, { "type": "string", "pattern": COLOUR_PATTERN }] })
    }
}
