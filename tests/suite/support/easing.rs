//! Each ease by its usual formula, written out case by case. It shares no code with the product.

use std::f64::consts::PI;

pub const CURVES: [&str; 3] = ["0.25,0.1,0.25,1", "0.3,-0.6,0.7,1.8", "0,0,1,1"];

pub fn names() -> Vec<String> {
    let families = ["sine", "quad", "cubic", "quart", "expo", "back", "elastic", "bounce"];
    let named = families.into_iter().flat_map(|family| ["in", "out", "in_out"].map(|ends| format!("{ends}_{family}")));
    named.chain(["linear"].into_iter().chain(CURVES).map(String::from)).collect()
}

/// A ball that lands at 4/11, 8/11, 10/11 and 1, and rises a quarter as high each time.
fn bounce(x: f64) -> f64 {
    let landings = [-4.0, 4.0, 8.0, 10.0, 11.0].map(|eleventh| eleventh / 11.0);
    let arc = landings.windows(2).find(|arc| x <= arc[1]).unwrap();
    1.0 - 7.5625 * (x - arc[0]) * (arc[1] - x)
}

fn css(curve: &str, x: f64) -> f64 {
    let points: Vec<f64> = curve.split(',').map(|number| number.parse().unwrap()).collect();
    let at = |axis: usize, s: f64| {
        3.0 * (1.0 - s).powi(2) * s * points[axis] + 3.0 * (1.0 - s) * s * s * points[axis + 2] + s.powi(3)
    };
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..60 {
        let middle = f64::midpoint(low, high);
        *(if at(0, middle) < x { &mut low } else { &mut high }) = middle;
    }
    at(1, low)
}

pub fn eased(name: &str, x: f64) -> f64 {
    if x <= 0.0 || x >= 1.0 {
        return x.clamp(0.0, 1.0);
    }
    let (ends, family) = name.rsplit_once('_').unwrap_or(("", name));
    let power = ["quad", "cubic", "quart"].iter().position(|&own| own == family).map(|index| index as i32 + 2);
    let (back, wide, is_early) = (1.70158, 1.70158 * 1.525, x < 0.5);
    let swing = |offset: f64, period: f64| (offset * 2.0 * PI / period).sin();
    match (ends, family, power) {
        ("in", _, Some(n)) => x.powi(n),
        ("out", _, Some(n)) => 1.0 - (1.0 - x).powi(n),
        (_, _, Some(n)) if is_early => 2_f64.powi(n - 1) * x.powi(n),
        (_, _, Some(n)) => 1.0 - (2.0 - 2.0 * x).powi(n) / 2.0,
        ("in", "sine", _) => 1.0 - (x * PI / 2.0).cos(),
        ("out", "sine", _) => (x * PI / 2.0).sin(),
        (_, "sine", _) => (1.0 - (PI * x).cos()) / 2.0,
        ("in", "expo", _) => 1024_f64.powf(x - 1.0),
        ("out", "expo", _) => 1.0 - 1024_f64.powf(-x),
        (_, "expo", _) if is_early => 1024_f64.powf(2.0 * x - 1.0) / 2.0,
        (_, "expo", _) => 1.0 - 1024_f64.powf(1.0 - 2.0 * x) / 2.0,
        ("in", "back", _) => (back + 1.0) * x.powi(3) - back * x * x,
        ("out", "back", _) => 1.0 + (back + 1.0) * (x - 1.0).powi(3) + back * (x - 1.0).powi(2),
        (_, "back", _) if is_early => 2.0 * x * x * ((wide + 1.0) * 2.0 * x - wide),
        (_, "back", _) => 1.0 + 2.0 * (x - 1.0).powi(2) * ((wide + 1.0) * (2.0 * x - 2.0) + wide),
        ("in", "elastic", _) => -(1024_f64.powf(x - 1.0)) * swing(10.0 * x - 10.75, 3.0),
        ("out", "elastic", _) => 1.0 + 1024_f64.powf(-x) * swing(10.0 * x - 0.75, 3.0),
        (_, "elastic", _) if is_early => -(1024_f64.powf(2.0 * x - 1.0)) * swing(20.0 * x - 11.125, 4.5) / 2.0,
        (_, "elastic", _) => 1.0 + 1024_f64.powf(1.0 - 2.0 * x) * swing(20.0 * x - 11.125, 4.5) / 2.0,
        ("in", "bounce", _) => 1.0 - bounce(1.0 - x),
        ("out", "bounce", _) => bounce(x),
        (_, "bounce", _) if is_early => (1.0 - bounce(1.0 - 2.0 * x)) / 2.0,
        (_, "bounce", _) => (1.0 + bounce(2.0 * x - 1.0)) / 2.0,
        (_, "linear", _) => x,
        _ => css(name, x),
    }
}
