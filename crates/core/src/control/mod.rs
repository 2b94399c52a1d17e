//! All that commands change and frames read. It sits behind one lock, so only a `World` may take long over it.

mod clock;
mod pipeline_state;

pub use clock::{Clock, Timing};
pub use pipeline_state::{ParamValues, PipelineState};

use crate::{
    camera::Camera,
    channel::{ChannelInput, ChannelStates, ChannelUpdate, Reading, saved::SavedState},
    command::Outcome,
    graph::{Graph, LiveValue, WorldFrame},
    limits,
};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

/// What a front end adds at run time: commands of its own, and a simulation that frames advance. `()` adds nothing.
pub trait World: Send {
    /// The commands that it takes.
    fn verbs(&self) -> &'static [&'static str] {
        &[]
    }

    /// `None` if the line is none of its commands.
    fn command(&mut self, _line: &str, _graph: &Graph, _state: &mut ControlState) -> Option<Outcome> {
        None
    }

    fn marker(&mut self, colour: [u8; 4], graph: &Graph, state: &mut ControlState) -> Result<(), String> {
        state.marker(colour, graph)
    }

    /// Called for the first pipeline, and after each load.
    fn install(&mut self, _graph: &Graph) {}

    fn set_player(&mut self, _name: Option<&str>) {}

    fn reset(&mut self) {}

    /// Fields for the reply to `status`.
    fn status(&self) -> serde_json::Map<String, serde_json::Value> {
        Default::default()
    }

    /// `lens` is the camera, and the image's width over its height.
    fn frame(&mut self, _time: f64, _lens: (&Camera, f32), _counts: bool, _frame: &mut WorldFrame) {}
}

impl World for () {}

/// What `pixel` drew, by layer and place.
pub type Pixels = BTreeMap<String, BTreeMap<[u32; 2], [u8; 4]>>;

/// What commands have set, besides the channels.
#[derive(Clone, Default)]
pub struct Overrides {
    pub muted: Arc<BTreeSet<String>>,
    pub pixels: Arc<Pixels>,
    pub resets: u64,
}

/// The control state as one frame sees it.
#[derive(Default)]
pub struct Snapshot {
    /// Counts every snapshot, where `index` starts again at a reset.
    pub serial: u64,
    pub index: u64,
    pub time: f64,
    pub delta: f64,
    /// See [`Clock::since_the_start`] and [`Clock::date`].
    pub seconds: f64,
    pub date: [f32; 4],
    pub overrides: Overrides,
    pub readings: Vec<Reading>,
    pub params: Arc<ParamValues>,
    pub phases: Vec<f64>,
    pub world: WorldFrame,
    pub updates: Vec<(usize, ChannelUpdate)>,
}

impl Snapshot {
    pub fn live_value(&self, live_value: LiveValue) -> f64 {
        match live_value {
            LiveValue::Channel(index, read) => self.readings[index].get(read),
            LiveValue::Param(index) => self.params.values[index],
            LiveValue::Phase(index) => self.phases[index],
            LiveValue::Instances => self.world.instances.len() as f64,
        }
    }
}

/// A channel's index is that in the newest pipeline, which may not be drawn yet.
pub struct ControlState {
    pub drawn: PipelineState,
    /// A pipeline that is still being compiled. Commands go to both, so that none is lost whichever way that ends.
    incoming: Option<PipelineState>,
    /// `Some` until a first pipeline has been read: the state that was restored for it.
    pub(crate) unclaimed: Option<SavedState>,
    pub clock: Clock,
    pub overrides: Overrides,
    pub frames: u64,
    last_frame_time: Option<f64>,
    snapshots: u64,
}

impl ControlState {
    pub fn new(graph: &Arc<Graph>, timing: Timing) -> Self {
        let (incoming, unclaimed, overrides, frames, last_frame_time, snapshots) = Default::default();
        let (drawn, clock) = (PipelineState::new(graph), Clock::new(timing));
        Self { drawn, incoming, unclaimed, clock, overrides, frames, last_frame_time, snapshots }
    }

    pub fn newest(&self) -> &PipelineState {
        self.incoming.as_ref().unwrap_or(&self.drawn)
    }

    fn both(&mut self) -> impl Iterator<Item = &mut PipelineState> {
        self.incoming.iter_mut().chain([&mut self.drawn])
    }

    /// Commands go to `graph` from now on, while frames go on with the one that they have.
    pub(crate) fn announce(&mut self, graph: &Arc<Graph>) {
        self.incoming.get_or_insert_with(|| self.drawn.clone()).switch_to(graph);
        self.unclaimed.take().inspect(|saved| self.restore(saved));
    }

    /// Frames draw what was announced from now on.
    pub(crate) fn commit(&mut self) {
        self.incoming.take().into_iter().for_each(|incoming| self.drawn.catch_up(incoming));
    }

    pub(crate) fn abandon(&mut self) {
        self.incoming = None;
    }

    /// Frames draw `graph` meanwhile, and what they have drawn so far counts as announced.
    pub(crate) fn stand_in(&mut self, graph: &Arc<Graph>) {
        self.incoming = Some(std::mem::replace(&mut self.drawn, PipelineState::new(graph)));
    }

    fn change_channel(&mut self, index: usize, change: impl Fn(&mut ChannelStates, usize)) {
        let Some(incoming) = &mut self.incoming else { return change(&mut self.drawn.channels, index) };
        change(&mut incoming.channels, index);
        let same = self.drawn.graph.channels.find(&incoming.graph.channels.channels[index].name);
        same.into_iter().for_each(|index| change(&mut self.drawn.channels, index));
    }

    pub fn send(&mut self, index: usize, input: ChannelInput) {
        self.send_all(index, &[input]);
    }

    /// `inputs` are for the entries from `index` on.
    pub fn send_all(&mut self, index: usize, inputs: &[ChannelInput]) {
        let now = self.clock.now();
        let take = if self.clock.timing == Timing::Host { ChannelStates::hold } else { ChannelStates::send };
        self.change_channel(index, |channels, index| take(channels, index, now, inputs));
    }

    /// Starts a cue as if `seconds` ago, or with `None` stops it.
    pub fn play(&mut self, name: &str, seconds: Option<f64>) -> Result<(), String> {
        self.newest().graph.channels.cue(name)?;
        let (now, holds) = (self.clock.now(), self.clock.timing == Timing::Host);
        for PipelineState { graph, channels, .. } in self.both() {
            match (graph.channels.cue(name), seconds) {
                (Ok(cue), Some(seconds)) => channels.play(cue, seconds, now, holds),
                (Ok(cue), None) => channels.stop(cue, now),
                (Err(_), _) => {}
            }
        }
        Ok(())
    }

    /// The newest pipeline's channels, with every step of a cue that is due by now; and the time.
    pub fn channels_now(&mut self) -> (&ChannelStates, f64) {
        let now = self.clock.now();
        self.both().for_each(|pipeline| pipeline.channels.run_cues(now));
        (&self.newest().channels, now)
    }

    /// See [`ChannelStates::put`].
    pub fn put(&mut self, index: usize, value: Option<f64>) {
        self.change_channel(index, |channels, index| channels.put(index, value));
    }

    pub fn reset_channels(&mut self) {
        self.restore(&SavedState::default());
    }

    pub(crate) fn restore(&mut self, saved: &SavedState) {
        self.both().for_each(|pipeline| pipeline.channels.restore(saved));
        self.unclaimed.iter_mut().for_each(|kept| *kept = saved.clone());
    }

    pub(crate) fn save(&mut self) -> SavedState {
        self.unclaimed.clone().unwrap_or_else(|| {
            let (channels, now) = self.channels_now();
            channels.save(now)
        })
    }

    pub(crate) fn set(&mut self, params: &[(String, Vec<f64>)]) -> Result<(), String> {
        let Some(incoming) = &mut self.incoming else { return self.drawn.set(params) };
        incoming.set(params)?;
        params.chunks(1).for_each(|param| _ = self.drawn.set(param));
        Ok(())
    }

    pub fn marker(&mut self, colour: [u8; 4], graph: &Graph) -> Result<(), String> {
        graph.channels.marker_input(colour).map(|(index, input)| self.send(index, input))
    }

    /// When a world gets a command: under a host, just after the last frame, and `None` before the first.
    pub fn command_time(&self) -> Option<f64> {
        (self.clock.timing != Timing::Host || self.has_stepped()).then(|| self.clock.now())
    }

    pub fn read(&mut self, index: usize) -> Reading {
        let (channels, now) = self.channels_now();
        channels.read(index, now)
    }

    pub(crate) fn draw_pixel(&mut self, layer: String, place: [u32; 2], colour: [u8; 4]) -> Result<(), String> {
        let pixels = &mut self.overrides.pixels;
        let is_new = pixels.get(&layer).is_none_or(|drawn| !drawn.contains_key(&place));
        if is_new && pixels.values().map(BTreeMap::len).sum::<usize>() == limits::PIXELS {
            return Err(format!("over the limit of {} pixels; `pixel clear` removes them", limits::PIXELS));
        }
        Arc::make_mut(pixels).entry(layer).or_default().insert(place, colour);
        Ok(())
    }

    /// Counts `frames` frames that are not drawn, the last of them at `time`.
    pub fn skip(&mut self, frames: u64, time: f64) {
        (self.frames, self.last_frame_time) = (self.frames + frames, Some(time));
    }

    pub(crate) fn has_stepped(&self) -> bool {
        self.snapshots > 0
    }

    pub fn reset(&mut self) {
        self.reset_channels();
        self.both().for_each(PipelineState::reset_params);
        (self.frames, self.last_frame_time) = (0, None);
        self.overrides.resets += 1;
    }

    /// Begins a frame. One that does not `count` leaves the next frame's index and delta as they were.
    pub fn step(
        &mut self,
        world: &mut dyn World,
        given_time: f64,
        lens: (&Camera, f32),
        counts: bool,
        snapshot: &mut Snapshot,
    ) {
        self.clock.set(given_time);
        let time = self.clock.now();
        self.snapshots += 1;
        self.both().for_each(|pipeline| pipeline.channels.release(time));
        let PipelineState { channels, params, .. } = &mut self.drawn;
        snapshot.params = params.clone();
        snapshot.updates.clear();
        channels.drain_updates(self.snapshots, time, &mut snapshot.updates);
        snapshot.readings.clear();
        snapshot.readings.extend(channels.read_all(time));
        snapshot.phases.clear();
        snapshot.phases.extend(channels.phases());
        world.frame(time, lens, counts, &mut snapshot.world);
        (snapshot.serial, snapshot.index, snapshot.time) = (self.snapshots, self.frames, time);
        (snapshot.seconds, snapshot.date) = (self.clock.since_the_start(time), self.clock.date());
        snapshot.delta = self.last_frame_time.map_or(0.0, |last| time - last);
        snapshot.overrides =
            Overrides { resets: self.overrides.resets + snapshot.world.resets, ..self.overrides.clone() };
        if counts {
            (self.frames, self.last_frame_time) = (self.frames + 1, Some(time));
        }
    }
}
