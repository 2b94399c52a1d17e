//! The code generator's target for a wgpu draw.
//!
//! Numbers go into a uniform array, so one program serves every size, every value and every pass that has the same
//! effects. Only a specialised chain, where arithmetic is what costs, has its constants in the text.

use super::{Binding, Draw, Slot};
use crate::{
    channel::layout::Column,
    codegen::{self, ProgramSource, Target, Writer, all, any, stored},
    flow::{
        Flow, HostTexture, Mode, Switch,
        collapse::{Bypass, Fetch, Job},
    },
    graph::{
        DATA, DEPTH, Float32, Format, GateId, Geometry, Input, NodeId, PerNode, Precision, RasterShaders, Scalar,
        VersionId,
    },
    spec::{Alpha, Blend, Filter},
};
use std::{fmt::Write, sync::Arc};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shaders {
    /// One module, with `postfx_vertex` and `postfx_fragment`.
    Linked(ProgramSource),
    Raster(Arc<dyn RasterShaders>),
}

/// All that a GPU program is made from. Equal keys share one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ProgramKey {
    pub shaders: Shaders,
    pub top_down: bool,
    pub culls: bool,
    /// For each texture, whether its sampler may filter.
    pub filterable: Vec<bool>,
    pub uniform_bytes: u64,
    pub format: Format,
    pub srgb: bool,
    pub blend: Blend,
    /// Its colour is added to the target's times its alpha, and the target's alpha stays.
    pub mixes: bool,
    pub premultiplied: bool,
}

/// Where each version is in this frame.
pub type SlotOf<'a> = &'a dyn Fn(VersionId) -> Slot;

pub struct Destination {
    pub slot: Slot,
    pub texture: HostTexture,
}

impl Draw {
    /// A full-screen triangle that replaces its target, with nothing hoisted.
    pub(super) fn new(
        flow: &Flow,
        shaders: Shaders,
        numbers: Vec<Scalar>,
        textures: Vec<Binding>,
        to: Destination,
    ) -> Self {
        let key = ProgramKey {
            premultiplied: matches!(shaders, Shaders::Linked(_)) && flow.graph.alpha == Alpha::Premultiplied,
            shaders,
            top_down: flow.config.top_down,
            culls: false,
            filterable: textures.iter().map(|binding| binding.filter == Filter::Linear).collect(),
            uniform_bytes: 4 * numbers.len() as u64,
            format: to.texture.desc.format,
            srgb: to.texture.srgb,
            blend: Blend::Replace,
            mixes: false,
        };
        let (nodes, local_numbers, corner, hoisted, collapses, is_partial, is_still) = Default::default();
        Self {
            nodes,
            key,
            numbers,
            local_numbers,
            textures,
            output: to.slot,
            geometry: Geometry::Triangle,
            corner,
            hoisted,
            collapses,
            is_partial,
            is_still,
        }
    }
}

/// A draw that copies, where the device's own copy cannot.
pub fn copy(flow: &Flow, version: VersionId, binding: Binding, from_srgb: bool, to: Destination) -> Draw {
    let (from, onto) = (flow.descs[version].size, to.texture.desc.size);
    let mut target = WgpuTarget::new(flow, flow.switches, &|_| Slot::UNREAD, to);
    let mut reader = target.bind(version, binding);
    if binding.filter == Filter::Linear && (from[0] > onto[0] || from[1] > onto[1]) {
        let [from, onto] = [from, onto].map(|size| target.vector(size));
        reader = target.writer.reader(&stored::area_mean(&reader, &from, &onto, flow.graph.alpha));
    }
    _ = writeln!(target.writer.body, "c = {}({reader}(uv));", if from_srgb { "postfx_from_srgb_texture" } else { "" });
    target.finish()
}

/// If it `mixes`, the chain is a blend with what its destination holds, and does not read its source.
pub fn chain(flow: &Flow, job: &Job, compiled: &PerNode<Switch>, slot: SlotOf, to: Destination, mixes: bool) -> Draw {
    let mut target = WgpuTarget::new(flow, compiled, slot, to);
    target.inlines_constants = flow.mode == Mode::Specialised && job.nodes.len() > 2;
    target.mixes = mixes;
    codegen::write_chain(&mut target, flow, job);
    if mixes {
        // What it makes of black is what it adds, and white shows how much it keeps.
        let chain = target.writer.body_as_reader();
        target.writer.body = format!(
            "postfx_given_color = vec4f(0.0, 0.0, 0.0, 1.0); c = {chain}(uv);
            postfx_given_color = vec4f(1.0); c.a = {chain}(uv).g - c.g;"
        );
    }
    for gates in &job.idle {
        let off = target.all_off(gates);
        target.writer.idle.push(off);
    }
    target.finish()
}

struct WgpuTarget<'a> {
    flow: &'a Flow<'a>,
    compiled: &'a PerNode<Switch>,
    slot: SlotOf<'a>,
    to: Destination,
    writer: Writer,
    numbers: Vec<Scalar>,
    local_numbers: Vec<(usize, usize)>,
    textures: Vec<Binding>,
    inlines_constants: bool,
    mixes: bool,
}

impl<'a> WgpuTarget<'a> {
    fn new(flow: &'a Flow, compiled: &'a PerNode<Switch>, slot: SlotOf<'a>, to: Destination) -> Self {
        let mut writer = Writer::default();
        (writer.has_prelude, writer.never_hoists) = (true, flow.mode == Mode::Plain);
        let (numbers, local_numbers, textures, inlines_constants, mixes) = Default::default();
        Self { flow, compiled, slot, to, writer, numbers, local_numbers, textures, inlines_constants, mixes }
    }

    fn uniform(&mut self, scalar: Scalar) -> String {
        let index = self.numbers.len();
        let clamped = |value: f64| Scalar::Constant(value.clamp(f32::MIN.into(), f32::MAX.into()));
        self.numbers.push(if let Scalar::Constant(value) = scalar { clamped(value) } else { scalar });
        format!("postfx_numbers[{}][{}]", index / 4, index % 4)
    }

    fn vector(&mut self, size: [u32; 2]) -> String {
        format!("vec2f({})", size.map(|side| self.uniform(Scalar::Constant(side.into()))).join(", "))
    }

    fn reads_on_gpu(&self, index: usize) -> bool {
        self.flow.mode == Mode::Plain || self.flow.graph.channels.channels[index].pixel_fed
    }

    fn scalar(&mut self, scalar: Scalar) -> String {
        match scalar {
            Scalar::Channel { index, read, scale, offset, bounds } if self.reads_on_gpu(index) => {
                let [row, scale, offset, low, high] = [index as f64 + 1.0, scale, offset, bounds[0], bounds[1]]
                    .map(|value| self.uniform(Scalar::Constant(value)));
                let column = Column::from(read) as u32;
                format!("clamp(decode_color(data_texel({column}, i32({row}))) * {scale} + {offset}, {low}, {high})")
            }
            _ => self.uniform(scalar),
        }
    }

    fn all_off(&mut self, gates: &[GateId]) -> String {
        all(gates.iter().map(|&gate| codegen::gate_is_off(&self.flow.graph.gates[gate], |value| self.scalar(value))))
    }

    /// Binds a texture that holds `version`, or an image like it, and returns its reader.
    fn bind(&mut self, version: VersionId, mut binding: Binding) -> String {
        let (index, format) = (self.textures.len(), self.flow.descs[version].format);
        let (texture, sampler) = (format!("postfx_texture{index}"), format!("postfx_sampler{index}"));
        _ = writeln!(self.writer.declarations, "@group(0) @binding({}) var {texture}: texture_2d<f32>;", 3 + 2 * index);
        _ = writeln!(self.writer.declarations, "@group(0) @binding({}) var {sampler}: sampler;", 4 + 2 * index);
        let at = if self.flow.config.top_down && version != DATA { "vec2f(uv.x, 1.0 - uv.y)" } else { "uv" };
        let by_coverage = self.flow.graph.alpha == Alpha::Straight && !matches!(version, DEPTH | DATA);
        let is_filterable =
            format.is_filterable() || (self.flow.config.float32 == Float32::Filtered && format != Format::Foreign);
        let colour = if binding.filter == Filter::Linear && (by_coverage || !is_filterable) {
            binding.filter = Filter::Nearest;
            format!("postfx_filtered({texture}, {sampler}, {at}, {by_coverage})")
        } else {
            format!("textureSampleLevel({texture}, {sampler}, {at}, 0.0)")
        };
        self.textures.push(binding);
        let colour = match format {
            _ if self.flow.overflows(version) => format!("saturate({colour})"),
            _ if format.is_unorm() || format == Format::Foreign => colour,
            _ if self.flow.graph.versions[version].shape.precision == Precision::Raw => colour,
            _ => format!("postfx_finite({colour})"),
        };
        let colour = if version == DEPTH { format!("vec4f({colour}.rrr, 1.0)") } else { colour };
        self.writer.reader(&format!("return {colour};"))
    }

    fn finish(mut self) -> Draw {
        let (vectors, flats, top_down) =
            (self.numbers.len().div_ceil(4).max(1), self.writer.flat_vectors(), self.flow.config.top_down);
        self.numbers.resize(4 * vectors, Scalar::Constant(0.0));
        let each = |line: fn(usize) -> String| (0..flats).map(line).collect::<String>();
        let members = each(|at| format!("@location({at}) @interpolate(flat, either) flat{at}: vec4f,"));
        let sent = each(|at| format!("varyings.flat{at} = postfx_flat[{at}];"));
        let received = each(|at| format!("postfx_flat[{at}] = varyings.flat{at};"));
        let (collapses, hoisted) = (!self.writer.idle.is_empty(), self.writer.hoisted.clone());
        let idle = any(self.writer.idle.iter().cloned().chain(["(index > 2u)".into()]));
        let up = if top_down { "place.y" } else { "1.0 - place.y" };
        let result = if self.to.texture.srgb { "postfx_to_srgb_texture(c)" } else { "c" };
        let source = self.writer.finish(top_down, |vertex, fragment| {
            format!(
                "@group(0) @binding(0) var<uniform> frame: PostfxFrame;
                @group(0) @binding(1) var<uniform> postfx_numbers: array<vec4f, {vectors}>;
                struct PostfxVaryings {{ @builtin(position) position: vec4f, {members} @location({flats}) uv: vec2f }}
                @vertex fn postfx_vertex(@builtin(vertex_index) index: u32) -> PostfxVaryings {{
                    var varyings: PostfxVaryings;
                    {vertex}{sent}
                    let corner = select(index, 0u, {idle});
                    let place = vec2f(f32(corner & 1u) * 2.0, f32(corner & 2u));
                    varyings.position = vec4f(2.0 * place - 1.0, 0.0, 1.0);
                    varyings.uv = vec2f(place.x, {up});
                    return varyings;
                }}
                @fragment fn postfx_fragment(varyings: PostfxVaryings) -> @location(0) vec4f {{
                    let uv = varyings.uv;
                    {received}{fragment}
                    return {result};
                }}"
            )
        });
        Draw {
            hoisted,
            collapses,
            local_numbers: self.local_numbers,
            ..Draw::new(self.flow, Shaders::Linked(source), self.numbers, self.textures, self.to)
        }
    }
}

impl Target for WgpuTarget<'_> {
    fn writer(&mut self) -> &mut Writer {
        &mut self.writer
    }

    fn switch(&self, node: NodeId) -> Switch {
        self.compiled[node]
    }

    /// If the CPU says so, or if its gate is off by a channel that the GPU reads.
    fn is_off(&mut self, node: NodeId) -> String {
        let may_be_on = Scalar::Constant((self.flow.switches[node] != Switch::Off).into());
        let (told, graph) = (format!("({} < 0.5)", self.uniform(may_be_on)), self.flow.graph);
        let gate =
            graph.nodes[node].gate.filter(|&gate| graph.gates[gate].channels().any(|index| self.reads_on_gpu(index)));
        let Some(off) = gate.map(|gate| self.all_off(&[gate])) else { return told };
        self.writer.flat_condition(&any([told, off]))
    }

    fn param(&mut self, value: Scalar, name: &str) -> String {
        match self.flow.config.fold(self.flow.graph, value) {
            Scalar::Constant(value) if self.inlines_constants && value.abs() < 1e9 => format!("{:?}f", value as f32),
            Scalar::Channel { .. } => {
                if self.writer.can_hoist(1) {
                    self.writer.hoisted.push(format!("params.{name}"));
                }
                let expression = self.scalar(value);
                self.writer.flat(&expression)
            }
            _ => self.uniform(value),
        }
    }

    fn is_one(&self, value: Scalar) -> bool {
        self.flow.mode == Mode::Specialised && self.flow.config.fold(self.flow.graph, value) == Scalar::Constant(1.0)
    }

    /// The CPU subtracts in 64 bits, unless only the GPU has the number.
    fn local_param(&mut self, value: Scalar, name: &str, axis: usize) -> String {
        if matches!(value, Scalar::Channel { index, .. } if self.reads_on_gpu(index)) {
            return format!("({} - frame.origin[{axis}])", self.param(value, name));
        }
        self.local_numbers.push((self.numbers.len(), axis));
        self.uniform(value)
    }

    fn size(&mut self, version: VersionId) -> String {
        self.vector(self.flow.descs[version].size)
    }

    fn reader(&mut self, fetch: &Fetch, Input { version, filter, wrap, .. }: Input) -> Option<String> {
        if self.mixes && (fetch.stage, fetch.input) == (0, 0) {
            return Some(self.writer.reader("return postfx_given_color;"));
        }
        let bypass = |Bypass { gates, to }: &Bypass| {
            let off = self.all_off(gates);
            (self.writer.flat_condition(&off), self.bind(version, Binding { slot: (self.slot)(*to), filter, wrap }))
        };
        let bypasses = fetch.bypasses.iter().rev().map(bypass).collect();
        // Some drivers compile a program anew for each format that it meets.
        let unread = match self.flow.descs[version].format {
            _ if version == DEPTH => (self.slot)(DEPTH),
            format if format.is_filterable() => Slot::Constant([0; 4], format),
            _ => Slot::UNREAD,
        };
        let own = self.bind(version, Binding { slot: fetch.version.map_or(unread, self.slot), filter, wrap });
        Some(self.writer.first_reader(bypasses, own))
    }

    fn shrinks(&self, node: NodeId, input: usize) -> bool {
        stored::shrinks(self.flow, node, input)
    }

    fn store(&self, id: NodeId, is_last: bool) -> String {
        let (flow, node) = (self.flow, &self.flow.graph.nodes[id]);
        // The device clamps and rounds the output itself.
        let is_final = is_last
            && flow.mode == Mode::Specialised
            && (self.to.slot == Slot::Output || flow.is_only_shown(node.output))
            && flow.descs[node.output].format.holds(self.to.texture.desc.format)
            && !flow.overflows(node.output);
        if node.onto.is_none() && !is_final {
            return format!("c = {};", stored::stage_output(flow, node.output, is_last));
        }
        if flow.overflows(node.output) { "c = saturate(c);" } else { "" }.into()
    }
}
