//! The channels that a pipeline defines, and the markers that steer them.

use super::{ChannelInput, Cue, Drive, DriveRequest, Op, request::Refusal};
use crate::{
    error::{Diagnostics, Result, brief, check_count, unknown},
    json::Json,
    limits,
    spec::{ChannelSpec, Ease, Numbers, PipelineSpec, ScoreSpec, is_name},
};
use std::{
    collections::{BTreeMap, HashMap},
    ops::Range,
};

/// What follows a dot in the names of a vector's entries.
const COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];

#[derive(Clone, Copy, Debug)]
pub struct Marker {
    pub green: u8,
    pub alpha: u8,
    pub drive: Drive,
    pub from: Option<f64>,
}

/// One number: a channel, or a component of one that has several.
#[derive(Clone, Debug)]
pub struct Channel {
    pub name: String,
    pub initial: f64,
    pub marker_range: [f64; 2],
    pub markers: Vec<Marker>,
    /// Derived from its name, if it has no `markers`.
    default_marker: Option<Marker>,
    /// A marker pixel can move it, so only the GPU knows its value in this frame.
    pub pixel_fed: bool,
    pub score: Option<ScoreSpec>,
    defaults: DriveRequest,
    /// The entries of the whole channel, and which of them this is.
    rows: Range<usize>,
    component: usize,
}

impl Channel {
    pub fn all_markers(&self) -> &[Marker] {
        if self.markers.is_empty() { self.default_marker.as_slice() } else { &self.markers }
    }

    /// Every input first jumps to `from`, and glides from there.
    pub fn is_flash(&self) -> bool {
        self.defaults.from.is_some() && self.defaults.op.unwrap_or_default() != Op::Set
    }

    pub fn input(&self, target: f64, request: DriveRequest) -> Result<ChannelInput, String> {
        let input = request.or(self.defaults).and_then(|request| self.merged_input(target, request));
        input.map_err(|(_, cause)| cause)
    }

    fn merged_input(&self, target: f64, request: DriveRequest) -> Result<ChannelInput, Refusal> {
        let (drive, width) = (request.drive()?, self.rows.len());
        if drive.op.wraps() && width > 1 {
            return Err(("op", "a channel of several numbers cannot wrap".into()));
        } else if let Some(from) = request.from.filter(|from| ![1, width].contains(&from.len())) {
            return Err(("from", self.wrong_size("`from`", from.len())));
        }
        Ok(ChannelInput { target, drive, from: request.from.map(|from| from[self.component % from.len()]) })
    }

    fn wrong_size(&self, what: &str, found: usize) -> String {
        let name = brief(self.whole_name());
        match self.rows.len() {
            1 => format!("`{name}` is one number, so {what} must be a number such as 0.5, and not {found} of them"),
            width => format!("`{name}` has {width} numbers, and {what} has {found}; they go with commas between them"),
        }
    }

    /// Without the component.
    pub fn whole_name(&self) -> &str {
        self.name.split('.').next().unwrap_or_default()
    }

    /// That of its own motion and of its markers.
    pub fn ease(&self) -> Ease {
        self.defaults.ease.unwrap_or_default()
    }
}

/// Channel `index` is row `index + 1` of the data texture.
#[derive(Clone, Debug, Default)]
pub struct ChannelTable {
    pub channels: Vec<Channel>,
    pub cues: Vec<Cue>,
    pub marker_red: u8,
    /// The parameters whose phases are kept.
    pub rates: Vec<super::Rate>,
    by_upper_name: HashMap<String, usize>,
    by_marker: HashMap<(u8, u8), (usize, Marker)>,
    /// Why each colour that several channels would have is the default marker of none.
    pub marker_conflicts: BTreeMap<(u8, u8), String>,
}

impl ChannelTable {
    pub fn new(spec: &PipelineSpec, json: &Json, errors: &mut Diagnostics) -> Self {
        let mut table = Self { marker_red: spec.marker_red.unwrap_or(254), ..Self::default() };
        let list = json.key("channels");
        for (index, channel) in spec.channels.iter().enumerate() {
            let count = check_count(table.channels.len() + channel.initial.len(), limits::CHANNELS, "channels");
            if errors.keep(count.map_err(|cause| list.item(index).error(cause))).is_none() {
                break;
            }
            table.add(channel, list.item(index), spec.markers_from.is_some(), errors);
        }
        table.add_default_markers();
        table.cues = Cue::read_all(spec, json.key("cues"), &table, errors);
        table
    }

    /// Each follows from its channel's name alone, so no other channel can move it. Their greens are rare beside a
    /// full red, so that a scene does not show them by chance.
    fn add_default_markers(&mut self) {
        let mut wanted = BTreeMap::<_, Vec<_>>::new();
        let needs_one = |channel: &Channel| channel.markers.is_empty() && channel.rows.len() == 1;
        for (index, channel) in self.channels.iter().enumerate().filter(|(_, channel)| needs_one(channel)) {
            let hash = stable_hash(channel.name.as_bytes());
            wanted.entry((8 + (hash % 32) as u8, 160 + (hash / 32 % 64) as u8)).or_default().push(index);
        }
        for (colour @ (green, alpha), mut claimants) in wanted {
            claimants.extend(self.by_marker.get(&colour).map(|&(owner, _)| owner));
            let defaults = self.channels[claimants[0]].defaults;
            if let [first, second, ..] = claimants[..] {
                let [first, second] = [first, second].map(|index| brief(&self.channels[index].name));
                let cause = format!(
                    "the channels `{first}` and `{second}` would both answer to the marker with green {green} and \
                     alpha {alpha}; give the newer one `markers` of another colour"
                );
                self.marker_conflicts.insert(colour, cause);
            } else if let Ok(drive) = defaults.drive() {
                let marker = Marker { green, alpha, drive, from: defaults.from.map(|from| from[0]) };
                self.channels[claimants[0]].default_marker = Some(marker);
                self.by_marker.insert(colour, (claimants[0], marker));
            }
        }
    }

    fn add(&mut self, spec: &ChannelSpec, json: &Json, pixels: bool, errors: &mut Diagnostics) {
        let (index, name) = (self.channels.len(), &spec.name);
        if !is_name(name) {
            errors.add(json.key("name").error("a channel's name is a letter, then letters, digits and `_`"));
        } else if self.by_upper_name.insert(name.to_uppercase(), index).is_some() {
            let message = format!("there is already a channel `{}`; letter case does not tell two apart", brief(name));
            errors.add(json.key("name").error(message));
        }
        let marker_range = spec.marker_range.unwrap_or([0.0, 1.0]);
        if marker_range[0] == marker_range[1] {
            errors.add(json.key("marker_range").error("the two ends of `marker_range` must differ"));
        }
        let refused = |at: &Json, (key, cause): Refusal| at.key(key).error(cause);
        let ChannelSpec { op, rate, max_speed, over, ease, from, initial, .. } = *spec;
        let defaults = DriveRequest { op, rate, max_speed, over, ease, from }.or(DriveRequest::default());
        let defaults = errors.keep(defaults.map_err(|refusal| refused(json, refusal))).unwrap_or_default();
        errors.keep(spec.score.as_ref().map_or(Ok(()), |score| check_score(score, json.key("score"))));
        let is_vector = initial.len() > 1;
        for key in ["markers", "score"].into_iter().filter(|key| is_vector && json.get(key).is_some()) {
            errors.add(json.key_error(key, format!("a channel of several numbers cannot have `{key}`")));
        }
        for (component, &value) in initial.iter().enumerate() {
            let name = if is_vector { format!("{name}.{}", COMPONENTS[component]) } else { name.clone() };
            self.by_upper_name.extend(is_vector.then(|| (name.to_uppercase(), index + component)));
            self.channels.push(Channel {
                name,
                initial: value,
                marker_range,
                markers: Vec::new(),
                default_marker: None,
                pixel_fed: pixels && !is_vector && !spec.markers.is_empty(),
                score: spec.score.clone(),
                defaults,
                rows: index..index + initial.len(),
                component,
            });
        }
        let own = self.channels[index].merged_input(0.0, defaults).map_err(|refusal| refused(json, refusal));
        let valid = errors.keep(own).is_some() && !is_vector;
        for (number, marker) in spec.markers.iter().enumerate().filter(|_| valid) {
            let (at, from) = (json.key("markers").item(number), marker.from.map(Numbers::one));
            let own = DriveRequest {
                op: marker.op,
                rate: marker.rate,
                max_speed: marker.max_speed,
                from,
                ..Default::default()
            };
            let input = own.or(defaults).and_then(|request| self.channels[index].merged_input(0.0, request));
            if let Some(ChannelInput { drive, from, .. }) = errors.keep(input.map_err(|refusal| refused(at, refusal))) {
                let marker = Marker { green: marker.green, alpha: marker.alpha, drive, from };
                errors.keep(self.add_marker(index, marker).map_err(|cause| at.error(cause)));
            }
        }
    }

    fn add_marker(&mut self, index: usize, marker: Marker) -> Result<(), String> {
        let Marker { green, alpha, .. } = marker;
        if let Some(&(owner, _)) = self.by_marker.get(&(green, alpha)) {
            let owner = &self.channels[owner].name;
            return Err(format!("the marker with green {green} and alpha {alpha} already belongs to `{owner}`"));
        }
        let markers = &mut self.channels[index].markers;
        if markers.iter().any(|other| other.green == green) {
            return Err(format!(
                "two markers of one channel have green {green}; a marker pixel has no alpha to tell them apart"
            ));
        }
        self.by_marker.insert((green, alpha), (index, marker));
        markers.push(marker);
        Ok(())
    }

    /// For the `CHANNEL_NAME` constants.
    pub fn by_upper_name(&self, name: &str) -> Option<usize> {
        self.by_upper_name.get(name).copied()
    }

    /// The entry of exactly this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.by_upper_name(&name.to_uppercase()).filter(|&index| self.channels[index].name == name)
    }

    /// The entries of the channel that an entry belongs to.
    pub fn rows(&self, index: usize) -> Range<usize> {
        self.channels[index].rows.clone()
    }

    /// Each channel as the file lists it, with its entries.
    pub fn wholes(&self) -> impl Iterator<Item = (&str, Range<usize>)> {
        let firsts = self.channels.iter().filter(|channel| channel.component == 0);
        firsts.map(|channel| (channel.whole_name(), channel.rows.clone()))
    }

    /// An input for each entry of the channel that starts at `first`.
    pub fn inputs(&self, first: usize, values: &[f64], request: DriveRequest) -> Result<Vec<ChannelInput>, String> {
        self.checked_inputs(first, values, request).map_err(|(_, cause)| cause)
    }

    pub(super) fn checked_inputs(
        &self,
        first: usize,
        values: &[f64],
        request: DriveRequest,
    ) -> Result<Vec<ChannelInput>, Refusal> {
        let entries = &self.channels[self.rows(first)];
        if values.len() != entries.len() {
            return Err(("value", entries[0].wrong_size("the value", values.len())));
        }
        entries
            .iter()
            .zip(values)
            .map(|(entry, &value)| entry.merged_input(value, request.or(entry.defaults)?))
            .collect()
    }

    /// The entries of a channel, or the one of a component such as `tint.x`.
    pub fn by_name(&self, name: &str) -> Result<Range<usize>, String> {
        let whole =
            || self.by_upper_name(&name.to_uppercase()).filter(|&index| self.channels[index].whole_name() == name);
        let found = self.find(name).map(|index| index..index + 1).or_else(|| whole().map(|index| self.rows(index)));
        found.ok_or_else(|| match self.cues.iter().any(|cue| cue.name == name) {
            true => format!("`{}` is a cue, and not a channel; use `play`", brief(name)),
            false => unknown("channel", name, self.wholes().map(|(name, _)| name)),
        })
    }

    pub(crate) fn by_name_or_row(&self, text: &str) -> Result<Range<usize>, String> {
        match text.parse::<usize>() {
            Ok(row) if (1..=self.channels.len()).contains(&row) => Ok(self.rows(row - 1)),
            Ok(row) => Err(format!("no channel in row {row}; rows start at 1, and there are {}", self.channels.len())),
            Err(_) => self.by_name(text),
        }
    }

    /// The first of `rows`, unless they are only part of a channel.
    pub(crate) fn whole(&self, rows: Range<usize>) -> Result<usize, String> {
        let name = brief(self.channels[rows.start].whole_name());
        (rows == self.rows(rows.start))
            .then_some(rows.start)
            .ok_or_else(|| format!("`{name}` moves as a whole; send all its numbers"))
    }

    pub fn cue(&self, name: &str) -> Result<usize, String> {
        let names = || self.cues.iter().map(|cue| &cue.name);
        names().position(|own| own == name).ok_or_else(|| unknown("cue", name, names()))
    }

    pub fn marker_input(&self, [red, green, blue, alpha]: [u8; 4]) -> Result<(usize, ChannelInput), String> {
        let key = (red == self.marker_red).then_some((green, alpha));
        let Some(&(index, Marker { drive, from, .. })) = key.and_then(|key| self.by_marker.get(&key)) else {
            let conflict = key.and_then(|key| self.marker_conflicts.get(&key)).cloned();
            let nearest = self.nearest_marker(green, alpha);
            return Err(conflict.unwrap_or(format!("no marker matches ({red}, {green}, {blue}, {alpha}){nearest}")));
        };
        let [low, high] = self.channels[index].marker_range;
        let share = f64::from(blue) / if drive.op.wraps() { 256.0 } else { 255.0 };
        Ok((index, ChannelInput { target: low * (1.0 - share) + high * share, drive, from }))
    }

    fn nearest_marker(&self, green: u8, alpha: u8) -> String {
        let all = self.channels.iter().flat_map(|channel| channel.markers.iter().map(move |marker| (channel, marker)));
        let gap = |marker: &Marker| u32::from(marker.green.abs_diff(green)) + u32::from(marker.alpha.abs_diff(alpha));
        match all.min_by_key(|(_, marker)| gap(marker)) {
            Some((Channel { name, .. }, Marker { green, alpha, .. })) => {
                format!("; the nearest is ({}, {green}, blue, {alpha}) of `{name}`", self.marker_red)
            }
            None => "; this pipeline has no markers".into(),
        }
    }

    /// The side of the square, in the bottom left corner, that holds every marker pixel.
    pub fn marker_area(&self) -> Option<u32> {
        let last = self.channels.iter().rposition(|channel| channel.pixel_fed)?;
        Some(2 * (last as u32).isqrt() + 1)
    }
}

/// An export puts both names into commands, so they must hold nothing that has a meaning there.
fn check_score(ScoreSpec { objective, scale, holder }: &ScoreSpec, json: &Json) -> Result<()> {
    let is_word = |text: &str, marks: &str| {
        (1..=limits::SCORE_NAME_BYTES).contains(&text.len())
            && text.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
    };
    if !is_word(objective, "_.+-") {
        Err(json.key("objective").error("an objective's name has letters, digits, `_`, `.`, `+` and `-`"))
    } else if holder.as_ref().is_some_and(|holder| !is_word(holder, "_.+-#$%")) {
        Err(json.key("holder").error("a holder's name has letters, digits, `_`, `.`, `+`, `-`, `#`, `$` and `%`"))
    } else if scale.is_some_and(|scale| !(1e-12..=1e12).contains(&scale.abs())) {
        Err(json.key("scale").error("`scale` is from 1e-12 to 1e12, or as far below 0"))
    } else {
        Ok(())
    }
}

/// FNV-1a, which unlike the standard library's hash is the same in every release.
pub fn stable_hash(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
