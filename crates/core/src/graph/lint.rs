//! Finds what is allowed in a pipeline, and is most likely a mistake. `postfx check` prints it.

use super::{STANDARD_LAYERS, Scalar, params::Params};
use crate::{
    assets,
    channel::ChannelTable,
    effect::{Effect, Param},
    error::{Diagnostics, Error, Span},
    json::Json,
    spec::{Blend, InputSpec, Op, OrObject, PassSpec, PipelineSpec, Read, SampledSpec, TargetSpec},
};
use indexmap::IndexMap;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

type Targets = IndexMap<String, TargetSpec>;

#[derive(Clone, Debug, Default)]
pub struct Lints {
    pub warnings: Vec<Error>,
    /// Right only if the host does its part.
    pub notes: Vec<Error>,
    /// Each with its `CHANNEL_NAME` constant, through which a scene may still read it.
    pub unread_channels: Vec<(String, Error)>,
}

/// The targets that one pass reads and writes, by their names in its file.
pub(super) struct PassAccess {
    /// One for each input; `None` for an image.
    reads: Vec<Option<(String, Span)>>,
    output: (String, Span),
    /// What the output held may show in the result.
    keeps_output: bool,
}

#[derive(Default)]
pub(super) struct Linter {
    warnings: Diagnostics,
    notes: Diagnostics,
    read_channels: HashSet<usize>,
    may_read_any_channel: bool,
    seen_shaders: HashSet<*const HashSet<String>>,
}

impl Linter {
    pub fn pass(
        &mut self,
        pass: &PassSpec,
        effect: &Effect,
        json: &Json,
        params: &Params,
        channels: &ChannelTable,
    ) -> PassAccess {
        for (name, parts) in params {
            self.read_channels.extend(parts.iter().filter_map(Scalar::channel_index));
            if let Some(at) = json.key("params").get(name).filter(|at| !assets::is_built_in(&at.span.source.path)) {
                let warning = wrong_unit(name, &effect.params[name], parts, channels);
                warning.into_iter().for_each(|cause| self.warnings.add(at.error(cause)));
            }
        }
        let mut reads: Vec<Option<(String, Span)>> = Vec::new();
        for (name, default) in &effect.inputs {
            let own = if reads.is_empty() { "main" } else { name };
            let by_default = match (target_of(default.as_ref(), Some(own)), reads.first()) {
                (Some("source"), Some(source)) => source.as_ref().map(|(name, _)| name.as_str()),
                (target, _) => target,
            };
            let target = target_of(pass.inputs.get(name), by_default).map(String::from);
            reads.push(target.map(|target| (target, json.key("inputs").key(name).span.clone())));
        }
        self.may_read_any_channel |= reads.iter().flatten().any(|(target, _)| target == "data");
        let output = (pass.output.as_deref().unwrap_or("main").into(), json.key("output").span.clone());
        PassAccess { reads, output, keeps_output: pass.blend != Blend::Replace || pass.when.is_some() }
    }

    /// `words` are those of the shader and its includes.
    pub fn shader(&mut self, effect: &Effect, words: &HashSet<String>, channels: &ChannelTable) {
        if assets::is_built_in(&effect.file.path) || !self.seen_shaders.insert(words) {
            return;
        }
        let named: Vec<_> =
            words.iter().filter_map(|word| channels.by_upper_name(word.strip_prefix("CHANNEL_")?)).collect();
        let readers = ["read_channel", "readChannel"];
        let calls = readers.iter().flat_map(|reader| effect.file.text.split(reader).skip(1));
        let rows: Vec<_> = calls.filter_map(|call| Some(call.split_once('(')?.1.split(')').next()?.trim())).collect();
        for row in rows.iter().filter(|row| !row.starts_with("CHANNEL_")) {
            match row.parse::<usize>() {
                Ok(row) => self.read_channels.extend(row.checked_sub(1)),
                Err(_) => self.may_read_any_channel = true,
            }
        }
        let has_reader = words.iter().any(|word| readers.iter().any(|reader| word.starts_with(reader)));
        self.may_read_any_channel |= (has_reader && rows.is_empty() && named.is_empty())
            || ["data", "data_texel", "dataTexel"].iter().any(|&word| words.contains(word));
        self.read_channels.extend(named);
    }

    /// Once all passes of a file are known. A pipeline has `host_layers`, which come filled, and an effect has none.
    pub fn targets(&mut self, passes: &[PassAccess], declared: &Targets, json: &Json, host_layers: &[&str]) {
        if assets::is_built_in(&json.span.source.path) && host_layers.is_empty() {
            return;
        }
        for (name, target) in declared {
            let is_float = target.format.is_some_and(|format| !format.is_unorm());
            if let Some(clear) = target.clear.filter(|clear| !is_float && clear.iter().any(|&part| part > 1.0)) {
                let hint = from_bytes(&clear).map(|colour| format!("; write {colour}")).unwrap_or_default();
                self.warnings.add(json.key(name).key("clear").error(format!("a colour runs from 0 to 1{hint}")));
            }
        }
        self.early_reads(passes, declared, host_layers);
        self.unread_outputs(passes, declared);
    }

    fn early_reads(&mut self, passes: &[PassAccess], declared: &Targets, host_layers: &[&str]) {
        let first_writers: HashMap<&str, usize> =
            passes.iter().enumerate().rev().map(|(index, pass)| (pass.output.0.as_str(), index)).collect();
        for (index, pass) in passes.iter().enumerate() {
            for (input, (name, at)) in pass.reads.iter().enumerate().filter_map(|(n, read)| Some((n, read.as_ref()?))) {
                let is_filled = name == "main" || host_layers.contains(&name.as_str());
                let Some(target) = declared.get(name).filter(|_| !is_filled) else { continue };
                let can_be_supplied = !host_layers.is_empty() && !target.persistent;
                let unless = if can_be_supplied { " unless a host supplies it" } else { "" };
                let writer = first_writers.get(name.as_str()).copied();
                // Drawing on a blank target, or on the host's, is no mistake.
                let is_in_place = writer == Some(index) && input == 0;
                match writer {
                    Some(writer) if writer < index || target.persistent => {}
                    Some(writer) if !is_in_place => self.warnings.add(at.error(format!(
                        "`{name}` is read before pass {} writes it, so it is blank{unless}; write it in an earlier \
                         pass, or give it `\"persistent\": true` to read the last frame's",
                        writer + 1
                    ))),
                    _ if target.clear.is_some() || (is_in_place && !can_be_supplied) => {}
                    _ => (if can_be_supplied { &mut self.notes } else { &mut self.warnings }).add(at.error(format!(
                        "`{name}` is read before any pass writes it, so it is blank{unless}; to fill it, give an \
                         earlier pass `\"output\": \"{name}\"`"
                    ))),
                }
            }
        }
    }

    fn unread_outputs(&mut self, passes: &[PassAccess], declared: &Targets) {
        // By target: the last pass to write it, while nothing has read that, and those that read the last frame's.
        let mut unread: IndexMap<&str, Option<usize>> = IndexMap::new();
        let mut early_readers: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, pass) in passes.iter().enumerate() {
            let output = pass.output.0.as_str();
            for name in
                pass.reads.iter().flatten().map(|(name, _)| name.as_str()).chain(pass.keeps_output.then_some(output))
            {
                match unread.get_mut(name) {
                    Some(writer) => *writer = None,
                    None => early_readers.entry(name).or_default().push(index),
                }
            }
            if let Some(Some(writer)) = unread.insert(output, Some(index)) {
                self.warnings.add(passes[writer].output.1.error(format!(
                    "pass {} replaces `{output}` before anything reads it, so this pass does nothing; name `{output}` \
                     in that pass's `inputs`, or give that pass a `blend`",
                    index + 1
                )));
            }
        }
        for (name, writer) in unread.into_iter().filter_map(|(name, writer)| Some((name, writer?))) {
            let readers = early_readers.get(name).map_or(&[][..], Vec::as_slice);
            let is_persistent = declared.get(name).is_some_and(|target| target.persistent);
            // By another input than its source.
            let reads_own_output = passes[writer].reads.iter().skip(1).flatten().any(|(read, _)| read == name);
            // A target that is read too early has its own warning.
            let is_wanted = readers.iter().any(|&reader| reader != writer || !is_persistent && reads_own_output);
            if name != "main" && !is_wanted {
                self.warnings.add(passes[writer].output.1.error(format!(
                    "nothing reads `{name}` after this pass, so it never reaches the screen; name it in a later \
                     pass's `inputs`, or leave out `output`"
                )));
            }
        }
    }

    fn motions(&mut self, spec: &PipelineSpec, json: &Json) {
        for (index, channel) in spec.channels.iter().enumerate() {
            let (at, own_op) = (json.item(index), channel.op.or(channel.over.map(|_| Op::Eased)));
            let ops = || channel.markers.iter().filter_map(|marker| marker.op).chain(own_op);
            let numbers = [channel.rate, channel.from.map(|from| from[0]), channel.max_speed];
            let own = (at, ops().next().is_some(), ops().any(Op::accelerates), numbers);
            let markers = channel.markers.iter().enumerate().map(|(number, marker)| {
                let op = marker.op.or(own_op);
                let numbers = [marker.rate, marker.from, marker.max_speed];
                (at.key("markers").item(number), op.is_some(), op.is_some_and(Op::accelerates), numbers)
            });
            for (at, has_op, accelerates, [rate, from, max_speed]) in [own].into_iter().chain(markers) {
                let is_given = |number: Option<f64>| number.is_some_and(|number| number != 0.0);
                let idle = [("rate", is_given(rate)), ("from", from.is_some())].into_iter().find(|&(_, given)| given);
                if let Some((key, _)) = idle.filter(|_| !has_op) {
                    let rate = if is_given(rate.or(channel.rate)) { "" } else { " and a `rate`" };
                    let cause =
                        format!("`{key}` does nothing with no `op`: the channel jumps; add `\"op\": \"linear\"`{rate}");
                    self.warnings.add(at.key_error(key, cause));
                } else if is_given(max_speed) && !accelerates {
                    self.warnings
                        .add(at.key_error("max_speed", "`max_speed` does nothing without `\"op\": \"accelerated\"`"));
                }
            }
        }
    }

    pub fn finish(mut self, spec: &PipelineSpec, json: &Json, passes: &[PassAccess], table: &ChannelTable) -> Lints {
        let host_layers: Vec<_> = STANDARD_LAYERS.into_iter().chain(spec.markers_from.as_deref()).collect();
        self.targets(passes, &spec.targets, json.key("targets"), &host_layers);
        let list = json.key("channels");
        self.motions(spec, list);
        // With no passes, the channels are there for a scene or a host.
        let can_tell = !self.may_read_any_channel && !passes.is_empty();
        let is_read = |rows: &Range<usize>| rows.clone().any(|row| self.read_channels.contains(&row));
        let unread = table.wholes().enumerate().filter(|(_, (_, rows))| can_tell && !is_read(rows));
        let unread = unread.map(|(index, (name, _))| {
            let fix = format!("give a parameter the value `{{ \"channel\": \"{name}\" }}`");
            let warning = list.item(index).key("name").error(format!("no pass reads the channel `{name}`; {fix}"));
            (format!("CHANNEL_{}", name.to_uppercase()), warning)
        });
        Lints { unread_channels: unread.collect(), warnings: self.warnings.each(), notes: self.notes.each() }
    }
}

fn target_of<'a>(input: Option<&'a InputSpec>, unnamed: Option<&'a str>) -> Option<&'a str> {
    match input {
        Some(OrObject::Short(name) | OrObject::Long(SampledSpec { target: Some(name), .. })) => Some(name),
        Some(OrObject::Long(SampledSpec { image: Some(_), .. })) => None,
        _ => unnamed,
    }
}

/// A value somewhat outside its range is allowed, and often meant. One far outside is in bytes, percent or pixels.
fn wrong_unit(name: &str, param: &Param, parts: &[Scalar], channels: &ChannelTable) -> Option<String> {
    /// A range that goes further is one of distances or counts, which have no natural end.
    const WIDEST: f64 = 10.0;
    let is_share = ["amount", "colo", "tint"].iter().any(|word| name.contains(word))
        && param.default.iter().all(|part| (0.0..=1.0).contains(part));
    let [low, high] = param.spec.range.or(is_share.then_some([0.0, 1.0])).filter(|[low, high]| low < high)?;
    let room = 4.0 * (high - low);
    let is_far = |value: f64| {
        (low.abs().max(high) <= WIDEST && !(low - room..=high + room).contains(&value))
            || (low >= 1.0 && value > 0.0 && value < low / 10.0)
    };
    let usual = format!("`{name}` usually runs from {low} to {high}");
    parts.iter().find_map(|part| match *part {
        Scalar::Constant(value) if is_far(value) => {
            let constants: Option<Vec<f64>> = parts.iter().map(|part| part.value(&|_| None)).collect();
            let hint = match constants.filter(|all| all.len() > 2).as_deref().and_then(from_bytes) {
                Some(colour) => format!("; for this colour, write {colour}"),
                None if parts.len() == 1 && high >= 1.0 && (low..=high).contains(&(value / 100.0)) => {
                    format!("; for {value}%, write {}", rounded(value / 100.0))
                }
                None => String::new(),
            };
            let about = param.spec.about.as_ref().map(|about| format!(" ({})", about.trim_end_matches('.')));
            Some(format!("{usual}{}, and this is {value}{hint}", about.unwrap_or_default()))
        }
        Scalar::Channel { bounds, .. } if bounds[1] < f32::MAX.into() => {
            let end = bounds.into_iter().find(|&end| is_far(end))?;
            Some(format!("{usual}, and this `range` reaches {end}; a channel's own units belong in `domain`"))
        }
        Scalar::Channel { index, read: Read::Output | Read::Target, .. } => {
            let start = Some(channels.channels[index].initial).filter(|&start| is_far(start))?;
            Some(format!("{usual}, and this channel starts at {start}; map it with `domain` and `range`"))
        }
        _ => None,
    })
}

/// A colour in bytes, as a pipeline writes it. An alpha of up to 1 is taken as it is, as in CSS.
pub(super) fn from_bytes(parts: &[f64]) -> Option<String> {
    let share = |(index, &part): (usize, &f64)| match part {
        0.0..=1.0 if index == 3 => Some(part),
        0.0..=255.0 if part.fract() == 0.0 => Some(rounded(part / 255.0)),
        _ => None,
    };
    let shares: Option<Vec<_>> = parts.iter().enumerate().map(|part| Some(share(part)?.to_string())).collect();
    Some(format!("[{}]", shares?.join(", ")))
}

fn rounded(share: f64) -> f64 {
    (share * 1000.0).round() / 1000.0
}
