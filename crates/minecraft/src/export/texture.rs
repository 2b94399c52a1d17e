//! Where the images of an exported pipeline are, in a game whose every target is RGBA8.

use postfx_core::{
    channel::layout::COLUMNS,
    flow::collapse::Bypass,
    graph::{Format, GateId, HistoryId, ImageId, Size},
};

/// The data target has the words of the clock to the right of what effects see.
pub const DATA_WIDTH: u32 = COLUMNS + 6;

/// Something that a pass of the game can read. A `usize` after an id is a plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Texture {
    /// A serial number, and its size unless that is the screen's.
    Temporary(usize, Option<[u32; 2]>),
    History(HistoryId, usize),
    Image(ImageId, usize),
    Game(&'static str),
    GameDepth(&'static str),
    Data,
    LastData,
    /// How far each cue has played.
    Cues,
    /// The image that holds the cues' steps.
    CueTable,
}

pub const MAIN: Texture = Texture::Game("main");

#[derive(Clone, Debug, PartialEq)]
pub enum StoredImage {
    /// A scaled one is the bottom left corner of textures of the screen's size.
    Planes {
        planes: Vec<Texture>,
        size: Size,
        format: Format,
    },
    Colour([f32; 4], Format),
}

impl StoredImage {
    pub fn of_the_screen(texture: Texture) -> Self {
        Self::Planes { planes: vec![texture], size: Size::SCREEN, format: Format::Rgba8 }
    }

    pub fn planes(&self) -> &[Texture] {
        match self {
            Self::Planes { planes, .. } => planes,
            Self::Colour(..) => &[],
        }
    }
}

/// The images in which a resource version may be, depending on what is off in this frame.
#[derive(Clone, Debug)]
pub struct ImageSource {
    /// The first that holds counts. The last has no gates.
    pub choices: Vec<Bypass<StoredImage>>,
    /// While any of these is off, nothing looks at it.
    pub ignored: Vec<GateId>,
}

impl From<StoredImage> for ImageSource {
    fn from(image: StoredImage) -> Self {
        Self { choices: vec![Bypass { gates: Vec::new(), to: image }], ignored: Vec::new() }
    }
}

impl ImageSource {
    /// `off` while all of `gates` are off, and else as it was.
    pub fn unless(mut self, gates: &[GateId], off: &Self) -> Self {
        self.choices.splice(..0, off.choices.iter().map(|choice| choice.behind(gates)));
        self
    }

    pub fn textures(&self) -> impl Iterator<Item = Texture> {
        self.choices.iter().flat_map(|choice| choice.to.planes()).copied()
    }
}

/// The size of the game's target for an image: `None` for the screen's.
pub fn target_size(size: Size) -> Option<[u32; 2]> {
    if let Size::Fixed(size) = size { Some(size) } else { None }
}

/// How many of the game's textures hold an image.
pub fn planes(format: Format) -> usize {
    format.bytes().div_ceil(4) as usize
}

/// WGSL for a plane's bytes, from a `c` that has been rounded to the format.
pub fn packed(format: Format, plane: usize) -> String {
    match format {
        Format::Rgb10a2 => "postfx_pack_tens(c)".into(),
        Format::R16f | Format::Rg16f | Format::Rgba16f => format!("postfx_pack_halves(c.{})", ["rg", "ba"][plane]),
        Format::R32f | Format::Rgba32f => format!("postfx_bytes(bitcast<u32>(c[{plane}]))"),
        _ => "c".into(),
    }
}

/// WGSL for the colour that these texels hold, one of each plane.
pub fn unpacked(format: Format, texels: &[String]) -> String {
    let each =
        |function: &str| texels.iter().map(|texel| format!("{function}({texel})")).collect::<Vec<_>>().join(", ");
    match format {
        Format::Rgb10a2 => each("postfx_tens"),
        Format::R16f | Format::Rg16f => format!("vec4f({}, 0.0, 1.0)", each("postfx_halves")),
        Format::Rgba16f => format!("vec4f({})", each("postfx_halves")),
        Format::R32f => format!("vec4f({}, 0.0, 0.0, 1.0)", each("decode_color")),
        Format::Rgba32f => format!("vec4f({})", each("decode_color")),
        _ => each(""),
    }
}

/// Whether the game's textures hold its colours as they are, so that its samplers can filter them.
pub fn is_native(format: Format) -> bool {
    matches!(format, Format::R8 | Format::Rg8 | Format::Rgba8 | Format::Bgra8)
}

/// [`packed`] on the CPU, for a constant colour.
pub fn bytes(format: Format, colour: [f32; 4], plane: usize) -> [u8; 4] {
    let steps = |part: usize, steps: f32| (colour[part].clamp(0.0, 1.0) * steps).round() as u32;
    let half = |part: usize| u32::from(half::f16::from_f32(colour[part].clamp(-65504.0, 65504.0)).to_bits());
    let word = match format {
        Format::R8 => steps(0, 255.0) << 24 | 255,
        Format::Rg8 => steps(0, 255.0) << 24 | steps(1, 255.0) << 16 | 255,
        Format::Rgb10a2 => steps(0, 1023.0) << 22 | steps(1, 1023.0) << 12 | steps(2, 1023.0) << 2 | steps(3, 3.0),
        Format::R16f => half(0) << 16,
        Format::Rg16f | Format::Rgba16f => half(2 * plane) << 16 | half(2 * plane + 1),
        Format::R32f | Format::Rgba32f => colour[plane].to_bits(),
        _ => (0..4).fold(0, |word, part| word << 8 | steps(part, 255.0)),
    };
    word.to_be_bytes()
}
