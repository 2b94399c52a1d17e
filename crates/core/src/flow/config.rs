//! What the host brings to a frame, as far as it changes the plan.

use crate::graph::{
    Float32, Format, Graph, LayerId, MAIN, Origin, PerVersion, Precision, ResourceVersion, Scalar, TextureDesc,
    VersionId,
};
use std::{collections::BTreeSet, sync::Arc};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HostTexture {
    pub desc: TextureDesc,
    /// The device converts when it reads or writes it, which the shaders then undo.
    pub srgb: bool,
    pub copyable: bool,
}

impl From<TextureDesc> for HostTexture {
    fn from(desc: TextureDesc) -> Self {
        Self { desc, srgb: false, copyable: true }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct HostConfig {
    pub main: HostTexture,
    /// The further layers that the host supplied, by the graph's index.
    pub layers: Vec<(LayerId, HostTexture)>,
    pub output: HostTexture,
    /// The layer whose texture is also the output.
    pub in_place: Option<LayerId>,
    /// No pass that states `blends_when` has a parameter outside it.
    pub blends_hold: bool,
    /// The layers that the `pixel` command has drawn into.
    pub with_pixels: Vec<LayerId>,
    /// The components of parameters that `set` has replaced.
    pub set_params: Arc<BTreeSet<usize>>,
    pub shown: Option<VersionId>,
    /// The first row of a texture is the top of its image.
    pub top_down: bool,
    pub reversed_depth: bool,
    pub float32: Float32,
}

impl HostConfig {
    pub fn simple(size: [u32; 2], format: Format) -> Self {
        let main = TextureDesc { size, format }.into();
        let (layers, with_pixels, set_params, in_place, shown, reversed_depth) = Default::default();
        Self {
            main,
            layers,
            output: main,
            in_place,
            blends_hold: false,
            with_pixels,
            set_params,
            shown,
            top_down: true,
            reversed_depth,
            float32: Float32::Drawn,
        }
    }

    pub fn layer(&self, index: LayerId) -> Option<HostTexture> {
        let supplied = || self.layers.iter().find(|(layer, _)| *layer == index).map(|(_, host)| *host);
        if index == LayerId::MAIN { Some(self.main) } else { supplied() }
    }

    /// `value`, as a constant if it is a parameter that has not been set.
    pub fn fold(&self, graph: &Graph, value: Scalar) -> Scalar {
        let is_set = value.param_index().is_some_and(|index| self.set_params.contains(&index));
        if is_set { value } else { graph.params.fold(value) }
    }

    /// The precision of `main`, in the output's byte order so that one program can write both.
    fn working_format(&self) -> Format {
        match (self.main.desc.format, self.output.desc.format) {
            (main, output) if main.is_four_bytes() && output.is_four_bytes() => output,
            (Format::Foreign, _) => Format::Rgba16f,
            (main, _) => main,
        }
    }

    pub(crate) fn main_format(&self, graph: &Graph) -> Format {
        self.format(graph, graph.versions[MAIN].shape.precision)
    }

    fn format(&self, graph: &Graph, precision: Precision) -> Format {
        let main = match precision {
            Precision::Stated(format) => return format,
            Precision::Raw if self.float32 == Float32::Read => return Format::Rgba16f,
            Precision::Raw => return Format::Rgba32f,
            Precision::Host => return self.working_format(),
            _ => self.main_format(graph),
        };
        // Not every device draws into 32 bits, nor blends into them.
        let draws_32_bits = || {
            let is_stated = graph.versions[MAIN].shape.precision != Precision::Host;
            (is_stated || self.output.desc.format == main) && graph.nodes.iter().all(|node| node.onto.is_none())
        };
        match (precision, main) {
            (Precision::LikeMain, Format::Rgba8 | Format::Bgra8) => main,
            (Precision::LikeMain, Format::R8 | Format::Rg8) => Format::Rgba8,
            (_, Format::Rgba32f) if draws_32_bits() => main,
            _ => Format::Rgba16f,
        }
    }

    pub fn desc(&self, graph: &Graph, ResourceVersion { shape, origin, .. }: &ResourceVersion) -> TextureDesc {
        let declared =
            TextureDesc { size: shape.size.on(self.main.desc.size), format: self.format(graph, shape.precision) };
        let &Origin::Layer(layer) = origin else { return declared };
        let desc = self.layer(layer).map_or(declared, |host| host.desc);
        match desc.format {
            _ if declared.format == Format::Foreign => TextureDesc { format: Format::Foreign, ..desc },
            // A pixel can be written only in 8-bit RGBA or in half floats.
            format if self.with_pixels.contains(&layer) && !format.is_four_bytes() => {
                TextureDesc { format: Format::Rgba16f, ..desc }
            }
            _ => desc,
        }
    }

    pub fn descs(&self, graph: &Graph) -> PerVersion<TextureDesc> {
        graph.versions.iter().map(|version| self.desc(graph, version)).collect()
    }
}
