//! The ways in which a channel moves, as users name them.

use crate::error::unknown;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, de::Error as _};
use serde_untagged::UntaggedEnumVisitor;
use std::{borrow::Cow, str::FromStr};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Op {
    #[default]
    Set,
    Linear,
    LinearWrap,
    Accelerated,
    AcceleratedWrap,
    Eased,
}

impl Op {
    pub const ALL: [Self; 6] =
        [Self::Set, Self::Linear, Self::LinearWrap, Self::Accelerated, Self::AcceleratedWrap, Self::Eased];
    const NAMES: [&str; 6] = ["set", "linear", "linear_wrap", "accelerated", "accelerated_wrap", "eased"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub fn wraps(self) -> bool {
        matches!(self, Self::LinearWrap | Self::AcceleratedWrap)
    }

    pub fn accelerates(self) -> bool {
        matches!(self, Self::Accelerated | Self::AcceleratedWrap)
    }
}

impl FromStr for Op {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let by_name = Self::NAMES.iter().position(|name| name.eq_ignore_ascii_case(text));
        let op = by_name.or(text.parse().ok()).and_then(|number| Self::ALL.get(number));
        op.copied().ok_or_else(|| unknown("operation", text, Self::NAMES))
    }
}

impl<'de> Deserialize<'de> for Op {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        let parse = |text: &str| text.parse().map_err(serde_untagged::de::Error::custom);
        UntaggedEnumVisitor::new()
            .expecting("an operation's name or number")
            .string(parse)
            .i64(|number| parse(&number.to_string()))
            .deserialize(reader)
    }
}

impl JsonSchema for Op {
    fn schema_name() -> Cow<'static, str> {
        "Op".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [{ "enum": Self::NAMES }, { "type": "integer", "minimum": 0, "maximum": Self::ALL.len() - 1 }] })
    }
}
