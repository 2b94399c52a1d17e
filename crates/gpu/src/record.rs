//! Records a plan's steps, and holds the textures, bind groups and uniforms that they use.

use crate::{
    device::{GpuTexture, buffer},
    frame_cache::{FrameCache, HOST_FRAMES},
    history::{self, HistoryTextures},
    loaded::LoadedPipeline,
    plans::CompiledPlan,
    program::Program,
    recording::Recording,
    still::StillImages,
};
use postfx_core::{
    error::Result,
    flow::HostConfig,
    graph::{Geometry, Graph, HistoryId, LayerId, NodeId, TextureDesc},
    plan::{Draw, Shaders, Slot, Step, area::Parts},
    spec::{Filter, Wrap},
};
use typed_index_collections::TiVec;
use wgpu::{BufferUsages, LoadOp, TextureFormat};

/// An effect that has been off for this long gives its textures back.
const IDLE_FRAMES: u32 = 600;
/// Even unchanged uniforms are sent this often, in case the encoder that carried them was never submitted.
const RESEND_FRAMES: u32 = 8;

#[derive(Clone, PartialEq, Eq, Hash)]
struct GroupKey {
    layout: wgpu::BindGroupLayout,
    number_bytes: u64,
    textures: Vec<(wgpu::TextureView, Filter, Wrap)>,
}

#[derive(Default)]
pub struct Resources {
    hosts: FrameCache<wgpu::Texture, GpuTexture>,
    temps: FrameCache<(TextureDesc, usize), GpuTexture>,
    constants: FrameCache<Slot, GpuTexture>,
    groups: FrameCache<GroupKey, wgpu::BindGroup>,
    uniforms: Option<wgpu::Buffer>,
    words: Vec<f32>,
    /// What `uniforms` holds.
    sent: Vec<u8>,
    frames_since_sent: u32,
    still: StillImages,
    pub histories: TiVec<HistoryId, HistoryTextures>,
    pub shown: Option<GpuTexture>,
    /// The host's textures that the last frame read or wrote.
    pub touched: Vec<wgpu::Texture>,
    /// The frames since then, which recorded nothing.
    skipped: u32,
}

pub struct Recorder<'a, 'b> {
    pub resources: &'a mut Resources,
    pub recording: &'a mut Recording<'b>,
    pub loaded: &'a mut LoadedPipeline,
    /// The stage's.
    pub graph: &'a Graph,
    pub config: &'a HostConfig,
    pub compiled: &'a CompiledPlan,
}

impl Resources {
    /// For another graph or other host textures. The textures that the next frame does not use go after it.
    pub fn adapt(&mut self, graph: &Graph, config: &HostConfig) {
        self.histories = history::carry_over(std::mem::take(&mut self.histories), graph, config);
        self.groups.clear();
        self.hosts.clear();
        self.temps.age_by(IDLE_FRAMES);
        self.constants.age_by(IDLE_FRAMES);
        self.shown = None;
    }

    /// Counts a frame that records nothing, unless it is time to free textures.
    pub fn skip(&mut self) -> bool {
        let has_textures = self.temps.values().chain(self.constants.values()).next().is_some();
        self.skipped = self.skipped.saturating_add(1);
        self.skipped <= IDLE_FRAMES || !has_textures
    }

    pub fn bytes(&self) -> u64 {
        let textures = self.temps.values().chain(self.constants.values()).chain(&self.shown);
        textures.map(GpuTexture::bytes).chain(self.histories.iter().map(HistoryTextures::bytes)).sum()
    }
}

impl Recorder<'_, '_> {
    /// Gives the number of passes that it has drawn.
    pub fn record(mut self) -> Result<usize> {
        let skipped = std::mem::take(&mut self.resources.skipped);
        self.resources.temps.age_by(skipped);
        self.resources.constants.age_by(skipped);
        self.resources.hosts.age_by(skipped);
        self.resources.groups.age_by(skipped);
        let CompiledPlan { plan, programs, .. } = self.compiled;
        let offsets = self.gather_numbers();
        let still = plan.draws().zip(&offsets).filter(|(draw, _)| draw.is_still);
        let words = &self.resources.words;
        let numbers = still.flat_map(|(draw, &offset)| &words[offset as usize / 4..][..draw.numbers.len()]);
        let numbers = numbers.map(|number| number.to_bits()).collect();
        let draws_still = self.resources.still.are_due(plan, numbers, self.recording.encoder);
        if !offsets.is_empty() {
            self.send_numbers(draws_still);
        }
        let is_due = |draw: &Draw| draws_still || !draw.is_still;
        let mut draws = programs.iter().zip(offsets);
        self.stamp(0);
        for (number, step) in (1..).zip(&plan.steps) {
            match step {
                Step::Draw(draw) if let Some((program, offset)) = draws.next().filter(|_| is_due(draw)) => {
                    self.draw(draw, program, offset);
                }
                other => self.step(other)?,
            }
            self.stamp(number);
        }
        self.resources.hosts.keep_for(HOST_FRAMES);
        self.resources.groups.keep_for(HOST_FRAMES);
        self.resources.temps.keep_for(IDLE_FRAMES);
        self.resources.constants.keep_for(IDLE_FRAMES);
        Ok(plan.draws().filter(|draw| is_due(draw)).count())
    }

    fn stamp(&mut self, number: u32) {
        if let Some(set) = self.recording.frame.timestamps.filter(|set| number < set.count()) {
            self.recording.encoder.write_timestamp(set, number);
        }
    }

    /// Gives where each draw's numbers are.
    fn gather_numbers(&mut self) -> Vec<u32> {
        let Recording { compiler, snapshot, frame, .. } = *self.recording;
        let (words, alignment) =
            (&mut self.resources.words, compiler.gpu.limits.min_uniform_buffer_offset_alignment as usize / 4);
        words.clear();
        let block = if self.compiled.reads_frame() { frame.block(snapshot) } else { bytemuck::Zeroable::zeroed() };
        words.extend(bytemuck::cast_slice::<_, f32>(&[block]));
        let (live_value, origin) = (|live_value| Some(snapshot.live_value(live_value)), frame.lens().0.origin());
        let place = |draw: &Draw| {
            let start = words.len().next_multiple_of(alignment);
            words.resize(start, 0.0);
            words.extend(draw.numbers.iter().map(|number| number.value(&live_value).unwrap_or_default() as f32));
            for &(index, axis) in &draw.local_numbers {
                words[start + index] =
                    (draw.numbers[index].value(&live_value).unwrap_or_default() - origin[axis]) as f32;
            }
            if let Shaders::Raster(shaders) = &draw.key.shaders {
                shaders.frame_uniforms(&snapshot.world, frame.lens().0, words);
                words.resize(start + draw.key.uniform_bytes as usize / 4, 0.0);
            }
            4 * start as u32
        };
        self.compiled.plan.draws().map(place).collect()
    }

    /// Unless the buffer should have them already. A draw whose image is kept cannot rely on that.
    fn send_numbers(&mut self, always: bool) {
        let Resources { words, sent, frames_since_sent, uniforms, groups, .. } = self.resources;
        let (bytes, device): (&[u8], _) = (bytemuck::cast_slice(words), &self.recording.compiler.gpu.device);
        *frames_since_sent = frames_since_sent.saturating_add(1);
        if always || bytes != *sent || *frames_since_sent >= RESEND_FRAMES {
            *frames_since_sent = 0;
            bytes.clone_into(sent);
            let size = bytes.len() as u64;
            if uniforms.take_if(|buffer| buffer.size() < size).is_some() {
                groups.clear();
            }
            let make = || buffer(device, "postfx uniforms", size.next_power_of_two().max(4096), BufferUsages::UNIFORM);
            self.recording.write_buffer(uniforms.get_or_insert_with(make), bytes);
        }
    }

    fn texture(&mut self, slot: Slot) -> GpuTexture {
        let Recording { compiler, frame, ref mut encoder, .. } = *self.recording;
        let (gpu, graph, resources) = (&compiler.gpu, self.graph, &mut *self.resources);
        let mut host = |texture: &wgpu::Texture| {
            resources.touched.push(texture.clone());
            resources.hosts.get_or(texture, || GpuTexture::of(texture))
        };
        let make = |label| gpu.target(label, slot.desc(graph, self.config, |index| self.compiled.plan.temps[index].0));
        match slot {
            Slot::Host(layer) => host(frame.texture(graph, layer).unwrap_or(frame.main)),
            Slot::Output => host(frame.output),
            Slot::Temp(index) => resources.temps.get_or(&self.compiled.plan.temps[index], || make("postfx target")),
            Slot::Before(index) => resources.histories[index].before(gpu, encoder),
            Slot::After(index) => resources.histories[index].after(gpu),
            Slot::Image(index) => self.loaded.images[index].clone(),
            Slot::Data => self.loaded.channels.data.clone(),
            Slot::Constant(bits, _) => resources.constants.get_or(&slot, || {
                let texture = make("postfx constant");
                texture.clear(encoder, bits.map(f32::from_bits));
                texture
            }),
            Slot::Shown => resources.shown.get_or_insert_with(|| make("postfx shown")).clone(),
        }
    }

    fn step(&mut self, step: &Step) -> Result<()> {
        match *step {
            Step::Clear(slot, colour) => self.texture(slot).clear(self.recording.encoder, colour),
            Step::Copy { from, to } => {
                let (from, to) = (self.texture(from), self.texture(to));
                from.copy_to(self.recording.encoder, &to);
            }
            Step::CopyParts { from, to, ref nodes, changed } => {
                let (from, to, parts) = (self.texture(from), self.texture(to), self.parts(nodes));
                for rectangle in if changed { parts.changed } else { parts.unchanged } {
                    from.copy_part_to(self.recording.encoder, &to, rectangle);
                }
            }
            Step::WritePixels { layer, into } => self.write_pixels(layer, into),
            Step::Channels { markers } => {
                let markers = (!matches!(markers, Slot::Constant(..))).then(|| self.texture(markers));
                self.loaded.channels.advance(self.recording, markers.as_ref(), self.compiled.reads_data())?;
            }
            Step::Keep(index) if !self.recording.frame.is_redraw => self.resources.histories[index].keep(),
            Step::Forget(index) if !self.recording.frame.is_redraw => self.resources.histories[index].forget(),
            Step::Keep(_) | Step::Forget(_) | Step::Draw(_) => {}
        }
        Ok(())
    }

    fn parts(&self, nodes: &[NodeId]) -> Parts {
        Parts::new(self.graph, self.config, nodes, &|live_value| Some(self.recording.snapshot.live_value(live_value)))
    }

    fn write_pixels(&mut self, layer: LayerId, into: Slot) {
        let texture = self.texture(into);
        let [width, height] = texture.size();
        let snapshot = self.recording.snapshot;
        let pixels = snapshot.overrides.pixels.get(&self.graph.layers[layer].name).into_iter().flatten();
        for (&[x, y], &[r, g, b, a]) in pixels.filter(|([x, y], _)| *x < width && *y < height) {
            let halves = [r, g, b, a].map(|byte| half::f16::from_f32(f32::from(byte) / 255.0).to_le_bytes());
            let bytes = match texture.texture.format() {
                TextureFormat::Rgba8Unorm => &[r, g, b, a][..],
                TextureFormat::Bgra8Unorm => &[b, g, r, a],
                _ => halves.as_flattened(),
            };
            let row = if self.config.top_down { height - 1 - y } else { y };
            self.recording.write_texels(&texture, [x, row], 1, bytes);
        }
    }

    fn draw(&mut self, draw: &Draw, program: &Program, offset: u32) {
        let gpu = &self.recording.compiler.gpu;
        let textures = draw.textures.iter().map(|bound| (self.texture(bound.slot).view, bound.filter, bound.wrap));
        let (layout, number_bytes) = (program.layout.clone(), draw.key.uniform_bytes);
        let key = GroupKey { layout, number_bytes, textures: textures.collect() };
        let output = self.texture(draw.output);
        let Some(uniforms) = &self.resources.uniforms else { return };
        let group = self.resources.groups.get_or(&key, || {
            let textures = key.textures.iter().map(|(view, filter, wrap)| (view, *filter, *wrap));
            program.bind(gpu, uniforms, number_bytes, &self.loaded.channels.data.view, textures)
        });
        let last = draw.nodes.last().map(|&node| &self.graph.nodes[node]);
        let parts = draw.is_partial.then(|| self.parts(&draw.nodes)).filter(|parts| !parts.unchanged.is_empty());
        let replaces_all =
            last.is_none_or(|node| node.onto.is_none()) && !draw.collapses && !draw.key.mixes && parts.is_none();
        // A clear spares a GPU the reading of what is about to be replaced, but a CPU carries it out.
        let load =
            if replaces_all && !gpu.traits.is_cpu { LoadOp::Clear(wgpu::Color::TRANSPARENT) } else { LoadOp::Load };
        let label = last.map_or("postfx copy", |node| &*node.label);
        let mut pass = output.begin(self.recording.encoder, label, load);
        if let Some(corner) = draw.corner {
            let [width, height] = [0, 1].map(|side| corner[side].min(output.size()[side]));
            pass.set_scissor_rect(0, if self.config.top_down { output.size()[1] - height } else { 0 }, width, height);
        }
        pass.set_pipeline(&program.pipeline);
        pass.set_bind_group(0, &group, &[offset]);
        let vertices = match draw.geometry {
            Geometry::Triangle => 3,
            Geometry::Quad => 6,
            Geometry::Instances => 6 * self.recording.snapshot.world.instances.len() as u32,
        };
        let Some(parts) = parts else { return pass.draw(0..vertices, 0..1) };
        for [x, y, right, end] in parts.changed {
            pass.set_scissor_rect(x, y, right - x, end - y);
            pass.draw(0..vertices, 0..1);
        }
    }
}
