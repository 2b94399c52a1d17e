//! One of the game's passes while it is being written. Every number is a literal or comes from the data target.

use super::texture::{self, ImageSource, StoredImage, Texture};
use crate::{game::version::Version, limits};
use indexmap::IndexMap;
use postfx_core::{
    channel::layout::{COLUMNS, Column},
    codegen::{self, ProgramSource, Writer, all, any, stored::as_stored},
    error::Span,
    graph::{GateId, Graph, Scalar, Side, Size},
};
use std::fmt::Write;

/// The first that the prelude leaves free.
const FIRST_BINDING: usize = 3;
const DATA_BINDING: usize = 2;

#[derive(Clone)]
pub struct PassBinding {
    pub texture: Texture,
    pub binding: usize,
    pub bilinear: bool,
}

impl PassBinding {
    pub fn sampler_name(&self) -> String {
        if self.texture == Texture::Data { "Data".into() } else { format!("In{}", self.binding) }
    }
}

pub struct Pass {
    /// For its files.
    pub name: String,
    pub about: String,
    /// The user's pass behind each stage of its chain.
    pub spans: Vec<Span>,
    pub source: ProgramSource,
    /// The vectors of `postfx_flat` that the vertex stage passes on.
    pub flat_vectors: usize,
    pub inputs: Vec<PassBinding>,
    pub output: Texture,
}

#[derive(Clone)]
pub struct PassWriter<'a> {
    pub graph: &'a Graph,
    pub era: Version,
    inputs: IndexMap<Texture, PassBinding>,
    pub writer: Writer,
    /// The corner and the size of what it draws, as shares of the output. `uv` runs across that.
    pub area: String,
}

pub fn float(value: f64) -> String {
    format!("({:?}f)", (value as f32).clamp(f32::MIN, f32::MAX))
}

impl<'a> PassWriter<'a> {
    /// A pass that knows nothing of channels or of the frame.
    pub fn bare(graph: &'a Graph, era: Version) -> Self {
        Self {
            graph,
            era,
            inputs: IndexMap::new(),
            writer: Writer::default(),
            area: "vec4f(0.0, 0.0, 1.0, 1.0)".into(),
        }
    }

    /// A pass in which effects can run. The values of `frame` come from the data target, so it needs no uniform.
    pub fn new(graph: &'a Graph, era: Version) -> Self {
        let mut program = Self::bare(graph, era);
        program
            .inputs
            .insert(Texture::Data, PassBinding { texture: Texture::Data, binding: DATA_BINDING, bilinear: false });
        program.writer.has_prelude = true;
        program.writer.declarations.extend(["var<private> frame: PostfxFrame;\n", include_str!("shaders/planes.wgsl")]);
        let word = |column: u32| format!("postfx_word(textureLoad(postfx_data, vec2i({column}, 0), 0))");
        let [elapsed, index, sides] = [3, 4, 5].map(|offset| word(COLUMNS + offset));
        program.writer.in_both_stages(&format!("frame.index = {index};\n"));
        program.writer.set_flat("frame.resolution.x", &format!("f32({sides} >> 16u)"));
        program.writer.set_flat("frame.resolution.y", &format!("f32({sides} & 65535u)"));
        program.writer.set_flat("frame.time", "decode_color(data_texel(0, 0))");
        program.writer.set_flat("frame.delta", &format!("f32({elapsed}) / 1048576.0"));
        program
    }

    /// Fills in the frame's planes and field of view, and its `view` if that is wanted.
    pub fn read_camera(&mut self, row: usize, wants_view: bool) {
        _ = writeln!(
            self.writer.declarations,
            "const POSTFX_CAMERA_ROW = {row};\n{}",
            include_str!("shaders/view.wgsl")
        );
        for (member, part) in [("near", "y"), ("far", "z"), ("fov", "w")] {
            self.writer.set_flat(&format!("frame.{member}"), &format!("postfx_camera_floats(8).{part}"));
        }
        if wants_view {
            self.writer.in_both_stages("frame.view[3][3] = 1.0;\n");
            for row in 0..3 {
                _ = writeln!(self.writer.vertex, "let postfx_view{row} = postfx_view_row({row});");
                (0..4).for_each(|column| {
                    self.writer
                        .set_flat(&format!("frame.view[{column}][{row}]"), &format!("postfx_view{row}[{column}]"))
                });
            }
        }
    }

    /// Returns the texture's name. Its sampler is `postfx_sampler`.
    pub fn bind(&mut self, texture: Texture, bilinear: bool) -> String {
        let own = format!("postfx_texture{}", self.inputs.get_index_of(&texture).unwrap_or(self.inputs.len()));
        let is_the_preludes = self.inputs.get(&texture).is_some_and(|input| input.binding == DATA_BINDING);
        let name = if is_the_preludes { "postfx_data".into() } else { own };
        self.bind_as(&name, texture);
        self.inputs[&texture].bilinear |= bilinear;
        name
    }

    pub fn bind_as(&mut self, name: &str, texture: Texture) {
        let binding = FIRST_BINDING + self.inputs.len();
        self.inputs.entry(texture).or_insert_with(|| {
            _ = writeln!(self.writer.declarations, "@group(0) @binding({binding}) var {name}: texture_2d<f32>;");
            PassBinding { texture, binding, bilinear: false }
        });
    }

    pub fn size(&mut self, size: Size) -> String {
        match size {
            Size::SCREEN => "frame.resolution".into(),
            Size::Fixed([width, height]) => format!("vec2f({width}, {height})"),
            Size::Sides(sides) => {
                let [width, height] = sides.map(|Side { shares: [x, y], least }| {
                    let share = format!("dot(frame.resolution, vec2f({}, {}))", float(x), float(y));
                    self.writer.flat(&format!("max(floor({share} + {}), {}.0)", Side::SLACK, least.max(1)))
                });
                format!("min(vec2f({width}, {height}), frame.resolution)")
            }
            Size::Scaled(scale) => self.scaled(scale, limits::TARGET_SIDE),
            Size::Capped(scale, rows) => self.scaled(scale, rows),
        }
    }

    fn scaled(&mut self, scale: f64, rows: u32) -> String {
        let bits = (scale * 2_f64.powi(34)).round() as u64;
        let scaled = format!("postfx_scaled({}u, {}u, {rows}u)", bits >> 17, bits & 0x1ffff);
        format!("vec2f({}, {})", self.writer.flat(&format!("{scaled}.x")), self.writer.flat(&format!("{scaled}.y")))
    }

    /// As `data` has it, which is this frame's channels or the last one's.
    pub fn scalar(&mut self, scalar: Scalar, data: Texture) -> String {
        match scalar {
            Scalar::Constant(value) => float(value),
            Scalar::Param { .. } => unreachable!("an export is made from the folded graph"),
            Scalar::Instances => float(0.0),
            Scalar::Phase(index) => {
                let (data, columns) = (self.bind(data, false), COLUMNS as usize);
                let rows_from_the_end = self.graph.channels.rates.len().div_ceil(columns) - index / columns;
                let at = format!("vec2i({}, i32(textureDimensions({data}).y) - {rows_from_the_end})", index % columns);
                format!("f32(postfx_word(textureLoad({data}, {at}, 0))) / 1048576.0")
            }
            Scalar::Channel { index, read, scale, offset, bounds: [low, high] } => {
                let (data, column) = (self.bind(data, false), Column::from(read) as u32);
                let value = format!("decode_color(textureLoad({data}, vec2i({column}, {}), 0))", index + 1);
                let [scale, offset, low, high] = [scale, offset, low, high].map(float);
                format!("clamp({value} * {scale} + {offset}, {low}, {high})")
            }
        }
    }

    pub fn all_off(&mut self, gates: &[GateId], data: Texture) -> String {
        all(gates.iter().map(|&gate| {
            let off = codegen::gate_is_off(&self.graph.gates[gate], |value| self.scalar(value, data));
            self.writer.function("() -> bool", &format!("return {off};")) + "()"
        }))
    }

    /// WGSL for the index of the choice that holds.
    pub fn choice(&mut self, source: &ImageSource, data: Texture) -> String {
        let mut choices = source.choices.iter().enumerate().rev();
        let last = float(choices.next().map_or(0.0, |(number, _)| number as f64));
        choices.fold(last, |later, (number, choice)| {
            format!("select({later}, {number}.0, {})", self.all_off(&choice.gates, data))
        })
    }

    /// The passes that store `c` in an image, a plane each.
    pub fn store(mut self, image: &StoredImage, name: &str, about: &str) -> Vec<Pass> {
        let StoredImage::Planes { planes, size, format } = image else { return Vec::new() };
        if matches!(size, Size::Scaled(..1.0) | Size::Capped(..) | Size::Sides(_)) {
            let size = self.size(*size);
            self.area = format!("vec4f(0.0, 0.0, {size} / frame.resolution)");
            // A triangle covers twice the corner. Derivatives need each square of four pixels whole.
            self.writer.body.insert_str(0, &format!("if any(uv * {size} > 2.0 * ceil({size} / 2.0)) {{ discard; }}\n"));
        }
        let pass = |(plane, &texture)| {
            let mut program = self.clone();
            if *format != postfx_core::graph::Format::Rgba8 {
                _ = write!(program.writer.body, "c = {}; c = {};", as_stored(*format), texture::packed(*format, plane));
            }
            program.finish(texture, name, about)
        };
        planes.iter().enumerate().map(pass).collect()
    }

    /// The entry points meet the game through variables, which `glsl` connects.
    pub fn finish(self, output: Texture, name: &str, about: &str) -> Pass {
        let (area, idle, flat_vectors) = (self.area, any(self.writer.idle.clone()), self.writer.flat_vectors());
        let source = self.writer.finish(false, |vertex, fragment| {
            format!(
                "@group(0) @binding(1) var postfx_sampler: sampler;
                var<private> postfx_uv: vec2f;
                var<private> postfx_color: vec4f;
                @vertex fn postfx_vertex() -> @builtin(position) vec4f {{
                    {vertex}
                    let area = {area};
                    postfx_uv = select(postfx_uv, vec2f(0.0), {idle});
                    return vec4f(2.0 * (area.xy + postfx_uv * area.zw) - 1.0, 0.0, 1.0);
                }}
                @fragment fn postfx_fragment() {{
                    let uv = postfx_uv;
                    {fragment}
                    postfx_color = c;
                }}"
            )
        });
        let inputs = self.inputs.into_values().collect();
        Pass { name: name.into(), about: about.into(), spans: Vec::new(), source, flat_vectors, inputs, output }
    }
}
