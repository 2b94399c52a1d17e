//! The size of an ISF target, from expressions such as `floor($WIDTH / 4.0)`.

use crate::{
    effect::tokens,
    error::{Result, Span, brief},
    json::Json,
    limits,
    size::Side,
};

/// So wide that rounding, and a least size of a few pixels, make no difference.
const FAR: f64 = 1e9;
const USUAL_SCREEN: [u32; 2] = [1920, 1080];

#[derive(Clone)]
pub struct SizeExpression {
    text: String,
    span: Span,
}

impl SizeExpression {
    /// `key` is `WIDTH` or `HEIGHT`.
    pub(super) fn read(pass: &Json, key: &str) -> Result<Self> {
        let text = pass.get(key).map_or(Ok(format!("${key}")), |given| given.text().map(String::from))?;
        let cause = || format!("a size is over the limit of {} characters", limits::ISF_SIZE_BYTES);
        let span = pass.key(key).span.clone();
        if text.len() > limits::ISF_SIZE_BYTES { Err(span.error(cause())) } else { Ok(Self { text, span }) }
    }

    /// `input` gives the value of an input by its name.
    pub fn side(&self, input: &dyn Fn(&str) -> Option<f64>) -> Result<Side> {
        let words: Vec<_> = tokens::scan(&self.text).iter().map(|word| word.text).collect();
        let on = |[width, height]: [f64; 2]| {
            let value = |name: &str| match name {
                "WIDTH" => Some(width),
                "HEIGHT" => Some(height),
                _ => input(name),
            };
            let mut reader = Reader { words: &words, value: &value };
            let (text, expected) = (brief(&self.text), "arithmetic on numbers, inputs, `$WIDTH` and `$HEIGHT`");
            match reader.sum().filter(|_| reader.words.is_empty()) {
                Some(size) if size.is_finite() => Ok(size),
                Some(_) => Err(self.span.error(format!("`{text}` gives no number; does it divide by an input of 0?"))),
                None => Err(self.span.error(format!("expected {expected}, found `{text}`"))),
            }
        };
        let far = on([FAR; 2])?;
        let shares = [(on([2.0 * FAR, FAR])? - far) / FAR, (on([FAR, 2.0 * FAR])? - far) / FAR];
        let side = Side { shares, least: if shares == [0.0; 2] { far } else { on([1.0; 2])? } as u32 };
        let fits = (f64::from(side.on(USUAL_SCREEN)) - on(USUAL_SCREEN.map(f64::from))?.max(1.0)).abs() <= 1.0;
        let (pixels, times) = (limits::TARGET_SIDE, limits::TARGET_SCALE);
        if fits && side.least <= pixels && shares.iter().all(|share| (0.0..=times).contains(share)) {
            return Ok(side);
        }
        Err(self.span.error(format!("a side is a number up to {pixels}, or a share of the screen's up to {times}")))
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
            "+" => return self.factor(),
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
