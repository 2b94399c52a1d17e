//! Reduces an image to the 255 colours of a GIF's frame.

use color_quant::NeuQuant;
use indexmap::IndexSet;

pub const TRANSPARENT: u8 = 0;
const COLOURS: usize = 255;
/// The palette is learnt from about so many pixels, whatever the image's size.
const SAMPLES: usize = 30_000;
/// Ordered dither, since diffused errors crawl from frame to frame and compress badly.
const DITHER: [[i8; 4]; 4] = [[-4, 0, -3, 1], [2, -2, 3, -1], [-2, 2, -3, 1], [4, 0, 3, -1]];

type Colour = [u8; 3];

pub struct Indexed {
    pub palette: Vec<Colour>,
    pub indices: Vec<u8>,
}

impl Indexed {
    /// Each pixel comes with its place, and with no colour if it is transparent.
    pub fn new(pixels: impl Iterator<Item = ([u32; 2], Option<Colour>)> + Clone) -> Self {
        Self::exact(pixels.clone().map(|(_, colour)| colour)).unwrap_or_else(|| Self::reduced(pixels))
    }

    fn exact(colours: impl Iterator<Item = Option<Colour>>) -> Option<Self> {
        let mut found = IndexSet::from([None]);
        let indices = colours.map(|colour| u8::try_from(found.insert_full(colour).0).ok()).collect::<Option<_>>()?;
        Some(Self { palette: found.into_iter().map(Option::unwrap_or_default).collect(), indices })
    }

    fn reduced(pixels: impl Iterator<Item = ([u32; 2], Option<Colour>)> + Clone) -> Self {
        let nearest =
            NeuQuant::new(1, COLOURS, samples(pixels.clone().filter_map(|(_, colour)| colour)).as_flattened());
        // Each entry becomes the mean of its pixels, which is nearer to them, and keeps a flat area's colour.
        let mut sums = [[0_u64; 4]; 1 + COLOURS];
        let indices = pixels.map(|([x, y], colour)| {
            let Some(colour @ [red, green, blue]) = colour else { return TRANSPARENT };
            let offset = DITHER[y as usize % 4][x as usize % 4];
            let index = 1 + nearest.index_of(&opaque(colour.map(|part| part.saturating_add_signed(offset))));
            sums[index].iter_mut().zip([red, green, blue, 1]).for_each(|(sum, part)| *sum += u64::from(part));
            index as u8
        });
        let indices = indices.collect();
        let mean = |[colour @ .., count]: [u64; 4]| colour.map(|sum| ((sum + count / 2) / count.max(1)) as u8);
        Self { palette: sums.map(mean).into(), indices }
    }
}

/// A quarter are spread evenly over the colours that occur, or a small highlight would get none of the palette.
fn samples(colours: impl Iterator<Item = Colour>) -> Vec<[u8; 4]> {
    let (all, mut cells): (Vec<_>, _) = (colours.collect(), [[[None; 16]; 16]; 16]);
    for &colour in &all {
        let [red, green, blue] = colour.map(|part| usize::from(part / 16));
        cells[red][green][blue] = Some(colour);
    }
    let distinct: Vec<_> = cells.into_iter().flatten().flatten().flatten().collect();
    let sample = |number: usize| {
        let from = if number.is_multiple_of(4) { &distinct } else { &all };
        // Strides of the golden ratio fall into step with no pattern in the image.
        opaque(from[((number as f64 * 0.618_033_988_749_895).fract() * from.len() as f64) as usize])
    };
    (0..SAMPLES).map(sample).collect()
}

fn opaque([red, green, blue]: Colour) -> [u8; 4] {
    [red, green, blue, 255]
}
