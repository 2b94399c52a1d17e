//! The size of a target, which may follow the screen's.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    Scaled(f64),
    /// Scaled, and further if that leaves more than so many rows.
    Capped(f64, u32),
    Fixed([u32; 2]),
    /// As other programs' formats give it.
    Sides([Side; 2]),
}

/// Shares of the screen's width and height, added and rounded down, or else `least`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Side {
    pub shares: [f64; 2],
    pub least: u32,
}

impl Side {
    pub const OF_THE_SCREEN: [Self; 2] = [Self { shares: [1.0, 0.0], least: 1 }, Self { shares: [0.0, 1.0], least: 1 }];
    /// Added before rounding, so that a third of 300 is 100 in any float.
    pub const SLACK: f64 = 1e-3;

    pub fn fixed(pixels: u32) -> Self {
        Self { shares: [0.0; 2], least: pixels }
    }

    pub fn on(self, [width, height]: [u32; 2]) -> u32 {
        let pixels = self.shares[0] * f64::from(width) + self.shares[1] * f64::from(height) + Self::SLACK;
        (pixels as u32).max(self.least).max(1)
    }
}

impl Size {
    pub const SCREEN: Self = Self::Scaled(1.0);

    /// The plainest form.
    pub fn of_sides(sides: [Side; 2]) -> Self {
        match sides.map(|side| side.shares) {
            _ if sides == Side::OF_THE_SCREEN => Self::SCREEN,
            [[0.0, 0.0], [0.0, 0.0]] => Self::Fixed(sides.map(|side| side.on([0; 2]))),
            _ => Self::Sides(sides),
        }
    }

    pub fn on(self, screen: [u32; 2]) -> [u32; 2] {
        match self {
            // A tenth of 100 is 10, whatever the float says.
            Self::Scaled(scale) => screen.map(|side| ((f64::from(side) * scale - 1e-6).ceil() as u32).max(1)),
            Self::Capped(scale, rows) if Self::Scaled(scale).on(screen)[1] <= rows => Self::Scaled(scale).on(screen),
            Self::Capped(_, rows) => [(u64::from(screen[0]) * u64::from(rows)).div_ceil(screen[1].into()) as u32, rows],
            Self::Fixed(size) => size,
            Self::Sides(sides) => sides.map(|side| side.on(screen)),
        }
    }

    pub(crate) fn halved(self, times: u8) -> Self {
        let (divisor, share) = (1_u32 << times, 0.5_f64.powi(times.into()));
        match self {
            Self::Scaled(scale) => Self::Scaled(scale * share),
            Self::Capped(scale, rows) => Self::Capped(scale * share, rows.div_ceil(divisor)),
            Self::Fixed(sides) => Self::Fixed(sides.map(|side| side.div_ceil(divisor))),
            Self::Sides(sides) => Self::Sides(sides.map(|Side { shares, least }| Side {
                shares: shares.map(|whole| whole * share),
                least: least.div_ceil(divisor),
            })),
        }
    }
}
