//! A cue's timeline: a ruler, and for each of its channels a lane with the curve and the steps to drag.

use super::{
    channels::{OUTPUT, TARGET},
    widgets::NAME_WIDTH,
};
use egui::{Align2, Color32, CursorIcon, FontId, Pos2, Rangef, Rect, Response, Sense, Ui, pos2, vec2};
use postfx_core::channel::{ChannelTable, Cue, CueStep, Motion, Op};

const RULER_HEIGHT: f32 = 18.0;
const LANE_HEIGHT: f32 = 28.0;
const HANDLE_WIDTH: f32 = 12.0;
/// A tick of the game, to which a drag is rounded.
const STEPS_A_SECOND: f64 = 20.0;
const COMPONENT_COLOURS: [Color32; 4] =
    [Color32::from_rgb(255, 110, 110), Color32::from_rgb(120, 220, 120), OUTPUT, Color32::LIGHT_GRAY];

/// What the user did. A step is known by its index in the file's list.
pub enum Action {
    Scrub(f64),
    Select(usize),
    /// A step's `at` or `over`.
    Drag(usize, &'static str, f64),
}

pub struct Lanes<'a> {
    pub table: &'a ChannelTable,
    pub cue: &'a Cue,
    /// The time at the right end.
    pub seconds: f64,
    pub playhead: f64,
    pub selected: Option<usize>,
}

/// The first entry of each channel that the cue moves.
pub fn channels_of(cue: &Cue) -> std::collections::BTreeSet<usize> {
    cue.steps.iter().map(|step| step.channel).collect()
}

/// The channel's numbers at each of the rising `times`, in a first round that begins at its initial value.
fn curve(table: &ChannelTable, cue: &Cue, first: usize, times: impl Iterator<Item = f64>) -> Vec<Vec<f64>> {
    let mut motions: Vec<_> =
        table.channels[table.rows(first)].iter().map(|own| Motion::at_rest(own.initial)).collect();
    let mut steps = cue.steps.iter().filter(|step| step.channel == first).peekable();
    let values = |time: f64| {
        while let Some(step) = steps.next_if(|step| step.at <= time) {
            Motion::take_all(&mut motions, step.at, &step.inputs);
        }
        motions.iter().map(|motion| motion.at(time).value).collect()
    };
    times.map(values).collect()
}

impl Lanes<'_> {
    fn x(&self, track: Rangef, time: f64) -> f32 {
        track.min + track.span() * (time / self.seconds) as f32
    }

    fn time_under(&self, track: Rangef, response: &Response) -> Option<f64> {
        let x = response.interact_pointer_pos()?.x;
        let time = f64::from((x - track.min) / track.span().max(1.0)).max(0.0) * self.seconds;
        Some((time * STEPS_A_SECOND).round() / STEPS_A_SECOND)
    }

    pub fn show(&self, ui: &mut Ui) -> Option<Action> {
        let whole = ui.available_rect_before_wrap();
        let track = Rangef::new(whole.left() + NAME_WIDTH, (whole.right() - 16.0).max(whole.left() + NAME_WIDTH + 1.0));
        ui.spacing_mut().item_spacing.y = 2.0;
        let (rect, ruler) = ui.allocate_exact_size(vec2(whole.width(), RULER_HEIGHT), Sense::click_and_drag());
        self.ruler(ui, track, rect);
        let mut action = self.time_under(track, &ruler).map(Action::Scrub);
        egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
            if self.cue.steps.is_empty() {
                ui.weak("Put the play head at a time, and add a step.");
            }
            for first in channels_of(self.cue) {
                let (rect, lane) =
                    ui.allocate_exact_size(vec2(ui.available_width(), LANE_HEIGHT), Sense::click_and_drag());
                if ui.is_rect_visible(rect) {
                    let scrubbed = self.time_under(track, &lane).map(Action::Scrub);
                    action = self
                        .lane(ui, Rect::from_x_y_ranges(track, rect.y_range()), first)
                        .or(scrubbed)
                        .or(action.take());
                }
            }
        });
        ui.painter().vline(self.x(track, self.playhead.min(self.seconds)), whole.y_range(), (1.5, Color32::WHITE));
        action
    }

    fn ruler(&self, ui: &Ui, track: Rangef, rect: Rect) {
        let (painter, colour, font) = (ui.painter(), ui.visuals().text_color(), FontId::proportional(11.0));
        painter.text(
            rect.left_center(),
            Align2::LEFT_CENTER,
            format!("{:.2} s", self.playhead),
            font.clone(),
            Color32::WHITE,
        );
        // At least 40 points apart, and 1, 2 or 5 times a power of ten.
        let least = self.seconds * 40.0 / f64::from(track.span());
        let unit = 10_f64.powf(least.log10().floor());
        let gap = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * unit >= least).unwrap_or(10.0) * unit;
        for time in (0..=(self.seconds / gap) as u32).map(|tick| f64::from(tick) * gap) {
            let x = self.x(track, time);
            painter.vline(x, rect.y_range(), (1.0, ui.visuals().weak_text_color()));
            painter.text(pos2(x + 3.0, rect.center().y), Align2::LEFT_CENTER, time as f32, font.clone(), colour);
        }
    }

    fn lane(&self, ui: &Ui, rect: Rect, first: usize) -> Option<Action> {
        let (painter, track) = (ui.painter(), rect.x_range());
        let name = Rect::from_x_y_ranges(track.min - NAME_WIDTH..=track.min - 8.0, rect.y_range());
        let (text, font) = (self.table.channels[first].whole_name(), FontId::proportional(13.0));
        painter.with_clip_rect(name).text(
            name.left_center(),
            Align2::LEFT_CENTER,
            text,
            font,
            ui.visuals().text_color(),
        );
        painter.rect_filled(rect, 2.0, ui.visuals().extreme_bg_color);
        if let Some(period) = self.cue.period {
            painter.vline(self.x(track, period), rect.y_range(), (1.0, Color32::GRAY));
        }

        let count = (track.span() / 2.0).max(1.0) as u32;
        let times = || (0..=count).map(|index| self.seconds * f64::from(index) / f64::from(count));
        let values = curve(self.table, self.cue, first, times());
        let [low, high] =
            values.iter().flatten().fold([0.0_f64, 1e-9], |[low, high], &value| [low.min(value), high.max(value)]);
        let y = |value: f64| rect.bottom() - 4.0 - (LANE_HEIGHT - 8.0) * ((value - low) / (high - low)) as f32;
        for (component, colour) in COMPONENT_COLOURS.into_iter().enumerate().take(values[0].len()) {
            let points = times().zip(&values).map(|(time, values)| pos2(self.x(track, time), y(values[component])));
            painter.line(points.collect::<Vec<Pos2>>(), (1.5, if values[0].len() == 1 { OUTPUT } else { colour }));
        }
        let steps = || self.cue.steps.iter().filter(|step| step.channel == first);
        let ends = steps().filter(|step| step.inputs[0].drive.op == Op::Eased).map(|step| (step, "over"));
        ends.chain(steps().map(|step| (step, "at")))
            .fold(None, |action, (step, key)| self.handle(ui, rect, step, key).or(action))
    }

    /// A step's start is in the lane's upper half, and its end in the lower.
    fn handle(&self, ui: &Ui, lane: Rect, step: &CueStep, key: &'static str) -> Option<Action> {
        let (is_start, track) = (key == "at", lane.x_range());
        let time = if is_start { step.at } else { step.at + step.inputs[0].drive.over };
        let y = lane.top() + LANE_HEIGHT * if is_start { 0.25 } else { 0.75 };
        let centre = pos2(self.x(track, time), y);
        let area = Rect::from_center_size(centre, vec2(HANDLE_WIDTH, LANE_HEIGHT / 2.0));
        let handle = ui.interact(area, egui::Id::unique(("step", step.item, key)), Sense::click_and_drag());
        let handle = handle.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        let colour = if self.selected == Some(step.item) { Color32::WHITE } else { TARGET };
        ui.painter().vline(centre.x, lane.y_range(), (1.0, colour.gamma_multiply(0.5)));
        ui.painter().circle(centre, 4.5, if is_start { colour } else { Color32::BLACK }, (1.5, colour));
        match self.time_under(track, &handle).filter(|_| handle.dragged()) {
            Some(time) if is_start => Some(Action::Drag(step.item, key, time.min(self.cue.period.unwrap_or(time)))),
            Some(time) => {
                let over = ((time - step.at) * 1e3).round() / 1e3;
                Some(Action::Drag(step.item, key, over.max(1.0 / STEPS_A_SECOND)))
            }
            None => handle.clicked().then_some(Action::Select(step.item)),
        }
    }
}
