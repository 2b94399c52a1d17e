//! Assigns textures to chains, and orders the steps. A chain is drawn where its image is needed, with no copy,
//! wherever that is safe.

use super::{
    Binding, Draw, Plan, Slot, Step,
    draw::{self, Destination},
    raster, shortcuts,
};
use crate::{
    flow::{
        Flow, HostTexture, Mode, Switch, alias,
        collapse::{self, Job},
    },
    graph::{Format, Label, LayerId, MAIN, NodeId, Origin, PerNode, TextureDesc, VersionId},
    spec::{Blend, Filter, Wrap},
};
use std::collections::{HashMap, HashSet};

pub fn schedule(flow: &Flow, chains: Vec<Vec<NodeId>>, compiled: &PerNode<Switch>) -> Plan {
    let jobs = collapse::jobs(flow, chains, compiled);
    let mut scheduler = Scheduler::new(flow, &jobs);
    scheduler.import_layers();
    scheduler.place(&jobs);
    let markers = flow.graph.markers_from.map_or(Slot::UNREAD, |layer| scheduler.slot(flow.graph.layers[layer].first));
    scheduler.steps.push(Step::Channels { markers });
    for (index, job) in jobs.iter().enumerate() {
        scheduler.draw(index, job, compiled);
    }
    scheduler.write_results();
    let Scheduler { steps, temps, still, .. } = scheduler;
    let temp = |slot| if let Slot::Temp(temp) = slot { Some(temp) } else { None };
    let mut used: Vec<_> = steps.iter().map(|step| step.slots().into_iter().filter_map(temp).collect()).collect();
    // What still draws leave for the other steps must last from one frame to the next.
    let others = steps.iter().filter(|step| !matches!(step, Step::Draw(draw) if draw.is_still));
    let kept: Vec<_> = others.flat_map(Step::slots).filter(|slot| still.contains(slot)).filter_map(temp).collect();
    used.insert(0, kept.clone());
    used.push(kept);
    // A plain plan shares only between the versions of one target.
    let textures = alias::share(&used, |temp| (temps[temp].0, (flow.mode == Mode::Plain).then_some(&temps[temp].1)));
    let temps =
        temps.iter().enumerate().map(|(temp, (desc, _))| (*desc, textures.get(&temp).copied().unwrap_or_default()));
    Plan { temps: temps.collect(), steps, statuses: flow.statuses.clone(), splits: HashMap::new() }
}

/// The copies by a draw that skipping may call for: into the output, a persistent target or a blend's base.
pub fn possible_copies(flow: &Flow) -> Vec<Draw> {
    let Flow { graph, config, descs, .. } = flow;
    let bases = graph.nodes.iter().filter(|node| node.onto.is_some()).map(|node| node.output);
    let ours = graph.histories.iter().map(|history| history.first).chain(bases);
    let formats: HashSet<Format> = ours.map(|version| descs[version].format).collect();
    let ours = formats.into_iter().map(|format| HostTexture::from(TextureDesc { format, size: [1, 1] }));
    let binding = |version: VersionId, srgb: bool| {
        let slot = if srgb { Slot::Host(LayerId::MAIN) } else { Slot::Constant([0; 4], descs[version].format) };
        Binding { slot, filter: Filter::Nearest, wrap: Wrap::Clamp }
    };
    let hosts = config.layers.iter().map(|(_, layer)| layer.srgb).chain([config.main.srgb, false]);
    let clamped = descs.keys().find(|&version| flow.overflows(version));
    let sources: HashSet<_> = hosts.map(|srgb| (MAIN, srgb)).chain(clamped.map(|version| (version, false))).collect();
    let copies = |texture| {
        let to = move || Destination { slot: Slot::Output, texture };
        sources.iter().map(move |&(version, srgb)| draw::copy(flow, version, binding(version, srgb), srgb, to()))
    };
    ours.chain([config.output]).flat_map(copies).collect()
}

struct Scheduler<'a> {
    flow: &'a Flow<'a>,
    /// The job that writes each version.
    writers: HashMap<VersionId, usize>,
    /// The last job that samples each version, and all that draw onto it.
    last_reader: HashMap<VersionId, usize>,
    base_of: HashMap<VersionId, Vec<usize>>,
    slots: HashMap<VersionId, Slot>,
    /// Each with the name of its target.
    temps: Vec<(TextureDesc, Label)>,
    steps: Vec<Step>,
    /// The job that the device blends into the host's image.
    mixed: Option<usize>,
    /// The temporaries that still draws write.
    still: HashSet<Slot>,
}

impl<'a> Scheduler<'a> {
    fn new(flow: &'a Flow, jobs: &[Job]) -> Self {
        let (mut writers, mut last_reader, mut base_of) = (HashMap::new(), HashMap::new(), HashMap::<_, Vec<_>>::new());
        for (index, job) in jobs.iter().enumerate() {
            writers.extend(job.nodes.iter().map(|&node| (flow.graph.nodes[node].output, index)));
            last_reader.extend(job.fetches.iter().flat_map(|fetch| fetch.versions()).map(|version| (version, index)));
            flow.base(job.last).into_iter().for_each(|base| base_of.entry(base).or_default().push(index));
        }
        let (slots, temps, steps, mixed, still) = Default::default();
        Self { flow, writers, last_reader, base_of, slots, temps, steps, mixed, still }
    }

    fn temp(&mut self, version: VersionId) -> Slot {
        self.temps.push((self.flow.descs[version], self.flow.graph.versions[version].target.clone()));
        Slot::Temp(self.temps.len() - 1)
    }

    fn times_wanted(&self, version: VersionId) -> usize {
        self.flow.results.iter().filter(|result| result.0 == version).count()
    }

    fn slot(&self, version: VersionId) -> Slot {
        let Flow { graph, config, descs, .. } = self.flow;
        let constant = |colour: [f32; 4]| Slot::Constant(colour.map(f32::to_bits), descs[version].format);
        self.slots.get(&version).copied().unwrap_or_else(|| match graph.versions[version].origin {
            Origin::Layer(layer) if config.layer(layer).is_some() => Slot::Host(layer),
            Origin::Layer(layer) if graph.is_depth(layer) => {
                Slot::Constant([f32::from(!config.reversed_depth).to_bits(); 4], Format::Rgba8)
            }
            Origin::Layer(layer) => constant(graph.layers[layer].clear),
            Origin::Clear(colour) => constant(colour),
            Origin::History(index) => Slot::Before(index),
            Origin::Image(index) => Slot::Image(index),
            Origin::Data => Slot::Data,
            Origin::Node(_) => Slot::UNREAD,
        })
    }

    fn describe(&self, slot: Slot) -> HostTexture {
        let Flow { graph, config, .. } = self.flow;
        match slot {
            Slot::Host(layer) => config.layer(layer).unwrap_or(config.main),
            Slot::Output => config.output,
            _ => {
                let desc = slot.desc(graph, config, |index| self.temps[index].0);
                HostTexture { copyable: slot != Slot::Data, ..desc.into() }
            }
        }
    }

    /// Takes a copy of each layer that shaders cannot read as it is, or that we draw pixels into.
    fn import_layers(&mut self) {
        let Flow { graph, config, .. } = self.flow;
        for (layer, first) in graph.layers.iter_enumerated().map(|(id, layer)| (id, layer.first)) {
            let is_read = self.last_reader.contains_key(&first) || graph.markers_from == Some(layer);
            let has_pixels = config.with_pixels.contains(&layer);
            if has_pixels || (is_read && config.layer(layer).is_some_and(|host| host.srgb)) {
                let into = self.temp(first);
                self.copy(first, into, Filter::Nearest);
                self.steps.extend(has_pixels.then_some(Step::WritePixels { layer, into }));
                self.slots.insert(first, into);
            }
        }
    }

    /// Whether drawing `job` into the output would overwrite a host's layer that is still to be read.
    fn overwrites_input(&self, job: usize) -> bool {
        let Some(layer) = self.flow.config.in_place else { return false };
        let first = self.flow.graph.layers[layer].first;
        let still_needed = self.last_reader.get(&first) >= Some(&job)
            || self.base_of.get(&first).and_then(|jobs| jobs.last()) > Some(&job)
            || self.times_wanted(first) > 0;
        self.slot(first) == Slot::Host(layer) && still_needed
    }

    /// Whether `job` is the last to need the image that it changes, and that image is in the output already.
    fn works_in_place(&self, index: usize, job: &Job) -> bool {
        let Flow { graph, config, descs, .. } = self.flow;
        shortcuts::changed_image(self.flow, job).is_some_and(|source| {
            config.in_place.map(Slot::Host) == Some(self.slot(source))
                && (config.output.desc, config.output.srgb) == (descs[source], false)
                && self.last_reader[&source] == index
                && self.base_of.get(&source).and_then(|jobs| jobs.last()) < Some(&index)
                && self.times_wanted(source) == 0
                && self.flow.is_only_shown(graph.nodes[job.last].output)
        })
    }

    /// Whether `version`, made by `jobs[index]`, can be drawn straight into `slot`.
    fn fits(&self, jobs: &[Job], index: usize, version: VersionId, slot: Slot) -> bool {
        let last = &self.flow.graph.nodes[jobs[index].last];
        let (own, placed) = (self.flow.descs[last.output], self.describe(slot));
        if slot != Slot::Output {
            return placed.desc == own;
        }
        // Only a specialised program is made for whatever the host brings.
        let converts = self.flow.mode == Mode::Specialised && last.onto.is_none() && self.times_wanted(version) == 1;
        let suits = (placed.desc == own && !placed.srgb) || (converts && placed.desc.size == own.size);
        suits && !self.last_reader.contains_key(&version) && !self.overwrites_input(index)
    }

    fn place(&mut self, jobs: &[Job]) {
        let mut slots: Vec<Option<Slot>> = vec![None; jobs.len()];
        for &(version, sink) in self.flow.results.iter().filter(|_| self.flow.mode != Mode::Plain) {
            let slot = Slot::from(sink);
            let Some(&index) = self.writers.get(&version) else { continue };
            let is_read_again = self.times_wanted(version) > 1 || self.base_of.contains_key(&version);
            if slots[index].is_none()
                && !(slot == Slot::Output && is_read_again)
                && self.fits(jobs, index, version, slot)
            {
                slots[index] = Some(slot);
            } else if let Some(source) = shortcuts::changed_image(self.flow, &jobs[index])
                && shortcuts::is_blend(self.flow, &jobs[index], source)
                && self.works_in_place(index, &jobs[index])
            {
                (slots[index], self.mixed) = (Some(slot), Some(index));
            }
        }
        for (index, job) in jobs.iter().enumerate().rev() {
            let placed = slots[index].unwrap_or_else(|| self.temp(self.flow.graph.nodes[job.last].output));
            self.slots.extend(job.nodes.iter().map(|&node| (self.flow.graph.nodes[node].output, placed)));
            // What it draws onto can be made in the same place, if nothing needs that afterwards.
            let Some((base, &writer)) =
                self.flow.base(job.last).and_then(|base| Some((base, self.writers.get(&base)?)))
            else {
                continue;
            };
            let ends_here = self.base_of[&base] == [index]
                && self.last_reader.get(&base) < Some(&index)
                && self.times_wanted(base) == 0;
            let adds = matches!(self.flow.graph.nodes[jobs[writer].last].onto, Some((_, Blend::Add)));
            let is_in_range = !(adds && self.flow.overflows(base));
            if self.flow.mode != Mode::Plain && ends_here && is_in_range && self.fits(jobs, writer, base, placed) {
                slots[writer] = Some(placed);
            }
        }
    }

    fn copy(&mut self, version: VersionId, to: Slot, filter: Filter) {
        let from = self.slot(version);
        let (source, target) = (self.describe(from), self.describe(to));
        let is_one_texture =
            from == to || (to == Slot::Output && self.flow.config.in_place.map(Slot::Host) == Some(from));
        self.steps.push(match from {
            _ if is_one_texture => return,
            Slot::Constant(bits, format) if format == target.desc.format && !target.srgb => {
                Step::Clear(to, bits.map(f32::from_bits))
            }
            _ if source == target && source.copyable && !self.flow.overflows(version) => Step::Copy { from, to },
            _ => {
                let filter = if source.desc.size == target.desc.size { Filter::Nearest } else { filter };
                let binding = Binding { slot: from, filter, wrap: Wrap::Clamp };
                let to = Destination { slot: to, texture: target };
                Step::Draw(draw::copy(self.flow, version, binding, source.srgb, to))
            }
        });
    }

    fn draw(&mut self, index: usize, job: &Job, compiled: &PerNode<Switch>) {
        let last = &self.flow.graph.nodes[job.last];
        let slot = self.slot(last.output);
        if let Some(base) = self.flow.base(job.last) {
            self.copy(base, slot, Filter::Linear);
            if self.flow.switches[job.last] == Switch::Off && self.flow.mode != Mode::Plain {
                return;
            }
        }
        let (destination, mixes) = (Destination { slot, texture: self.describe(slot) }, self.mixed == Some(index));
        let slot_of = &|version| self.slot(version);
        let mut draw = match last.raster() {
            Some(pass) => raster::draw(self.flow, job.last, pass, slot_of, destination),
            None => draw::chain(self.flow, job, compiled, slot_of, destination, mixes),
        };
        (draw.key.blend, draw.key.mixes) = (last.onto.map_or(Blend::Replace, |(_, blend)| blend), mixes);
        (draw.nodes, draw.corner, draw.is_still) = (job.nodes.clone(), last.corner, self.is_still(job, &draw));
        self.still.extend(draw.is_still.then_some(slot));

        let source = shortcuts::changed_image(self.flow, job).filter(|_| shortcuts::has_area(self.flow, job));
        let Some(source) = source.filter(|_| !draw.is_still).map(|source| self.slot(source)) else {
            return self.steps.push(Step::Draw(draw));
        };
        let can_copy = |from, to| self.describe(from) == self.describe(to) && self.describe(to).copyable;
        let copy = |from, to, changed| Step::CopyParts { from, to, nodes: job.nodes.clone(), changed };
        let partial = |draw| Step::Draw(Draw { is_partial: true, ..draw });
        if mixes {
            self.steps.push(partial(draw));
        } else if self.works_in_place(index, job) && can_copy(slot, Slot::Output) {
            self.steps.extend([partial(draw), copy(slot, Slot::Output, true)]);
            self.slots.insert(last.output, Slot::Output);
        } else if can_copy(source, slot) {
            self.steps.extend([copy(source, slot, false), partial(draw)]);
        } else {
            self.steps.push(Step::Draw(draw));
        }
    }

    fn is_still(&self, job: &Job, draw: &Draw) -> bool {
        let stays = |slot| matches!(slot, Slot::Image(_) | Slot::Constant(..)) || self.still.contains(&slot);
        let is_drawn_onto = |&node: &NodeId| self.base_of.contains_key(&self.flow.graph.nodes[node].output);
        matches!(draw.output, Slot::Temp(_))
            && draw.textures.iter().all(|binding| stays(binding.slot))
            && job.fetches.iter().all(|fetch| fetch.bypasses.is_empty())
            && !job.nodes.iter().any(is_drawn_onto)
            && shortcuts::is_timeless(self.flow, job)
    }

    fn write_results(&mut self) {
        // Persistent targets change last, since a copy may still read what they held.
        let mut changes = Vec::new();
        for &(version, sink) in &self.flow.results {
            let slot = Slot::from(sink);
            match (slot, self.slot(version)) {
                (Slot::After(index), Slot::Before(same)) if index == same => {}
                (Slot::After(index), Slot::Constant(bits, format))
                    if bits == self.flow.graph.histories[index].clear.map(f32::to_bits)
                        && format == self.describe(slot).desc.format =>
                {
                    changes.push(Step::Forget(index));
                }
                _ => {
                    self.copy(version, slot, Filter::Linear);
                    if let Slot::After(index) = slot {
                        changes.push(Step::Keep(index));
                    }
                }
            }
        }
        self.steps.append(&mut changes);
    }
}
