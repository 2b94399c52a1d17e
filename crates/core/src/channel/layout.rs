//! Channels as the words of textures. `row.wgsl` and the GPU's channel pass read and write the same layouts.

use super::{CLOCK_PERIOD, ChannelTable, ChannelUpdate, Drive, Motion, OLDEST_AGE, Op};
use crate::spec::{Ease, Read};

/// The columns of the data texture. Those after `Output` are private.
#[derive(Clone, Copy)]
pub enum Column {
    ChannelInput,
    StartTime,
    Acceleration,
    Speed,
    Output,
    Target,
    Age,
    Rate,
    MaxSpeed,
    AnchorValue,
    AnchorSpeed,
    Distance,
    SinceSeconds,
    SinceFraction,
    StartedSeconds,
    StartedFraction,
    /// Column 16, which only shaders read, holds the marker pixel that shows.
    PixelsTaken = 17,
    /// The first of the four numbers of an ease.
    Curve,
}

/// What a shader that advances the data texture builds on, with one of the next two.
pub const WGSL: &str = concat!(include_str!("motion.wgsl"), include_str!("row.wgsl"));
pub const EASE_WGSL: &str = include_str!("ease.wgsl");
/// For a shader that will never see an ease other than `linear`.
pub const NO_EASE_WGSL: &str = "fn ease(code: u32, curve: vec4f, time: f32) -> vec2f { return vec2f(time, 1.0); }\n";
pub const COLUMNS: u32 = Column::Curve as u32 + 4;
pub const UPDATE_TEXELS: usize = 4;
/// Whole seconds are counted modulo this, which the clock's period divides.
const SECONDS_PERIOD: f64 = CLOCK_PERIOD * (1 << 20) as f64;

pub type Texel = [u32; 4];

impl From<Read> for Column {
    fn from(read: Read) -> Self {
        match read {
            Read::Output => Self::Output,
            Read::Speed => Self::Speed,
            Read::Target => Self::Target,
            Read::Age => Self::Age,
        }
    }
}

pub fn word(value: f64) -> u32 {
    (value as f32).clamp(f32::MIN, f32::MAX).to_bits()
}

/// Whole seconds and their fraction, which stay exact however long the program runs.
pub fn moment(time: f64) -> [u32; 2] {
    [time.floor().rem_euclid(SECONDS_PERIOD) as u32, word(time - time.floor())]
}

/// The columns `Rate` and `MaxSpeed`, in which an eased drive has its time and its ease.
pub fn drive_words(Drive { op, rate, max_speed, over, ease }: Drive) -> [u32; 2] {
    if op == Op::Eased { [over, ease.code().into()] } else { [rate, max_speed] }.map(word)
}

pub fn curve_words(drive: Drive) -> Texel {
    drive.ease.curve().map(word)
}

pub fn update(update: ChannelUpdate) -> [Texel; UPDATE_TEXELS] {
    let head = |kind: u32, flag: bool, drive: Drive, target| {
        let [rate, max_speed] = drive_words(drive);
        [kind | u32::from(flag) << 1 | (drive.op as u32) << 8, word(target), rate, max_speed]
    };
    match update {
        ChannelUpdate::Replace(motion) => {
            // The GPU counts an eased motion from its beginning.
            let (value, since) = match motion.drive.op {
                Op::Eased => (motion.target - motion.distance, motion.since - motion.elapsed),
                _ => (motion.value, motion.since),
            };
            let [since, started] = [since, motion.started.max(motion.since - 2.0 * OLDEST_AGE)].map(moment);
            [
                head(0, motion.seen, motion.own_drive(), motion.target),
                [word(value), word(motion.speed), word(motion.distance), 0],
                [since[0], since[1], started[0], started[1]],
                curve_words(motion.drive),
            ]
        }
        ChannelUpdate::Apply(time, input) => {
            let [seconds, fraction] = moment(time);
            let target = input.wrapped_target();
            [
                head(1, input.from.is_some(), input.drive, target),
                [word(input.from.unwrap_or_default()), 0, 0, 0],
                [seconds, fraction, 0, 0],
                curve_words(input.drive),
            ]
        }
    }
}

/// A texel a channel (its marker range, and where its pixel markers are), then two texels a marker.
pub fn rules(table: &ChannelTable) -> Vec<Texel> {
    let (mut heads, mut markers) = (Vec::new(), Vec::new());
    for channel in &table.channels {
        let first = table.channels.len() + markers.len();
        let by_pixel = if channel.pixel_fed { &channel.markers[..] } else { &[] };
        heads.push([word(channel.marker_range[0]), word(channel.marker_range[1]), first as u32, by_pixel.len() as u32]);
        markers.extend(by_pixel.iter().flat_map(|marker| {
            let (op, [rate, max_speed]) = (marker.drive.op, drive_words(marker.drive));
            let flags = u32::from(marker.green) << 16 | (op as u32) << 8 | u32::from(marker.from.is_some()) << 1;
            [[flags, word(marker.from.unwrap_or_default()), rate, max_speed], curve_words(marker.drive)]
        }));
    }
    [heads, markers].concat()
}

/// One row of the data texture, as read back.
pub struct Row<'a>(pub &'a [u8]);

impl Row<'_> {
    fn word(&self, column: Column) -> u32 {
        u32::from_be_bytes(self.0.as_chunks().0[column as usize])
    }

    fn float(&self, column: Column) -> f64 {
        f32::from_bits(self.word(column)).into()
    }

    fn input(&self) -> (bool, Op) {
        let [red, green, ..] = self.word(Column::ChannelInput).to_be_bytes();
        (red != 0, Op::ALL.get(usize::from(green)).copied().unwrap_or_default())
    }

    pub fn pixels_taken(&self) -> u32 {
        self.word(Column::PixelsTaken)
    }

    pub fn reading(&self) -> super::Reading {
        let (seen, op) = self.input();
        super::Reading {
            seen,
            op: op as u8,
            target: self.float(Column::Target),
            start_time: self.float(Column::StartTime),
            acceleration: self.float(Column::Acceleration),
            speed: self.float(Column::Speed),
            output: self.float(Column::Output),
            age: self.float(Column::Age),
        }
    }

    /// `time` is the clock of the frame that wrote the row.
    pub fn motion(&self, time: f64) -> Motion {
        let moment = |seconds, fraction| {
            let ago = (time.floor() - f64::from(self.word(seconds))).rem_euclid(SECONDS_PERIOD);
            time.floor() - ago + self.float(fraction)
        };
        let (seen, op) = self.input();
        let [rate, cap] = [Column::Rate, Column::MaxSpeed].map(|column| self.float(column));
        let curve =
            std::array::from_fn(|at| f32::from_be_bytes(self.0.as_chunks().0[Column::Curve as usize + at]).into());
        let drive = match op {
            Op::Eased => Drive { op, over: rate, ease: Ease::from_parts(cap as u32, curve), ..Drive::SET },
            _ => Drive { op, rate, max_speed: if cap < f32::MAX.into() { cap } else { f64::INFINITY }, ..Drive::SET },
        };
        Motion {
            seen,
            target: self.float(Column::Target),
            drive,
            value: self.float(Column::AnchorValue),
            speed: self.float(Column::AnchorSpeed),
            distance: self.float(Column::Distance),
            since: moment(Column::SinceSeconds, Column::SinceFraction),
            started: moment(Column::StartedSeconds, Column::StartedFraction),
            ..Motion::at_rest(0.0)
        }
    }
}
