//! The size of an ISF target, from expressions such as `floor($WIDTH / 4.0)`.

use crate::{
    effect::tokens,
    error::{Result, brief},
    json::Json,
    limits,
};
use std::collections::HashMap;

/// So wide that rounding, and a least size of a few pixels, make no difference.
const PROBES: [f64; 2] = [1e9, 3e9];

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Fixed(u32),
    /// A share of the screen's.
    Scaled(f64),
}

/// `key` is `WIDTH` or `HEIGHT`, and `values` has the default of each input.
pub fn side(pass: &Json, key: &str, values: &HashMap<String, f64>) -> Result<Side> {
    let Some(given) = pass.get(key) else { return Ok(Side::Scaled(1.0)) };
    let text = given.text()?;
    if text.len() > limits::ISF_SIZE_BYTES {
        return Err(given.error(format!("a size is over the limit of {} characters", limits::ISF_SIZE_BYTES)));
    }
    let words: Vec<_> = tokens::scan(text).iter().map(|word| word.text).collect();
    let on_screen = |own: f64| {
        let value = |name: &str| if name == key { Some(own) } else { values.get(name).copied() };
        let mut reader = Reader { words: &words, value: &value };
        reader.sum().filter(|size| size.is_finite() && reader.words.is_empty()).ok_or_else(|| {
            given.error(format!("expected arithmetic on numbers, inputs and `${key}`, found `{}`", brief(text)))
        })
    };
    let [small, large] = [on_screen(PROBES[0])?, on_screen(PROBES[1])?];
    let scale = (large / PROBES[1] * 1e8).floor() / 1e8;
    if small == large && large <= f64::from(limits::TARGET_SIDE) {
        Ok(Side::Fixed((large as u32).max(1)))
    } else if (small / PROBES[0] - scale).abs() < 1e-6 && scale > 1e-5 && scale <= limits::TARGET_SCALE {
        Ok(Side::Scaled(scale))
    } else {
        let (pixels, times) = (limits::TARGET_SIDE, limits::TARGET_SCALE);
        Err(given.error(format!("a side is a number up to {pixels}, or a share of the screen's up to {times}")))
    }
}

struct Reader<'a> {
    words: &'a [&'a str],
    value: &'a dyn Fn(&str) -> Option<f64>,
}

impl<'a> Reader<'a> {
    fn word(&mut self) -> Option<&'a str> {
        self.words.split_off_first().copied()
    }

    fn take(&mut self, marks: &[&str]) -> Option<&'a str> {
        if marks.contains(self.words.first()?) { self.word() } else { None }
    }

    fn sum(&mut self) -> Option<f64> {
        let mut sum = self.product()?;
        while let Some(sign) = self.take(&["+", "-"]) {
            sum += self.product()? * if sign == "+" { 1.0 } else { -1.0 };
        }
        Some(sum)
    }

    fn product(&mut self) -> Option<f64> {
        let mut product = self.factor()?;
        while let Some(operator) = self.take(&["*", "/"]) {
            product = if operator == "*" { product * self.factor()? } else { product / self.factor()? };
        }
        Some(product)
    }

    /// Up to and with the closing bracket.
    fn arguments(&mut self) -> Option<Vec<f64>> {
        let mut arguments = vec![self.sum()?];
        while self.take(&[",", ")"])? == "," {
            arguments.push(self.sum()?);
        }
        Some(arguments)
    }

    fn factor(&mut self) -> Option<f64> {
        let function = match self.word()? {
            "-" => return Some(-self.factor()?),
            "$" => return (self.value)(self.word()?),
            "." => return format!("0.{}", self.word()?).parse().ok(),
            "(" => "",
            name if self.take(&["("]).is_some() => name,
            number => return number.parse().ok(),
        };
        Some(match (function, &self.arguments()?[..]) {
            ("", &[x]) => x,
            ("floor", &[x]) => x.floor(),
            ("ceil", &[x]) => x.ceil(),
            ("round", &[x]) => x.round(),
            ("abs", &[x]) => x.abs(),
            ("sqrt", &[x]) => x.sqrt(),
            ("min", &[x, y]) => x.min(y),
            ("max", &[x, y]) => x.max(y),
            ("pow", &[x, y]) => x.powf(y),
            _ => return None,
        })
    }
}
