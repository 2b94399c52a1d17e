//! The panel in the window of `postfx run`.
//!
//! It steers the pipeline by command lines, as a client of the socket would, and changes it through its draft.

mod browser;
mod channels;
mod console;
mod draws;
mod editor;
mod exported;
mod file_bar;
mod gpu_timer;
mod lanes;
mod markers;
mod motion;
mod notices;
mod outline;
mod overlay;
mod params;
mod pass_list;
mod texels;
mod thumbnails;
mod timeline;
mod widgets;

pub use overlay::Overlay;

use crate::{draft::Drafts, preview::PreviewHost, session::Session};
use browser::Browser;
use channels::{Channels, Steering};
use console::Console;
use editor::Editor;
use egui::{CollapsingHeader, Color32, Key, Modifiers, Rect, RichText, Ui, vec2};
use exported::Exported;
use file_bar::FileBar;
use gpu_timer::GpuTimer;
use pass_list::PassList;
use postfx_core::{
    command::Command,
    error::Result,
    graph::{DATA, Graph},
    pipeline::Pipeline,
    runtime::Controller,
};
use postfx_gpu::context::GpuContext;
use serde_json::{Map, Value};
use std::{
    sync::{Arc, Weak},
    time::Instant,
};
use texels::Texels;
use timeline::{Surroundings, Timeline};

/// In points.
pub const WIDTH: f32 = 340.0;
pub const MIN_HEIGHT: f32 = 480.0;
/// The window is cleared to it, which costs less than painting a background for the panel.
pub const BACKGROUND: wgpu::Color = wgpu::Color { r: 0.1, g: 0.1, b: 0.1, a: 1.0 };
const ERROR_COLOUR: Color32 = Color32::from_rgb(255, 140, 130);
const KEYS: [(&str, &str); 12] = [
    ("F1", "hide or show this panel"),
    ("Space", "pause or resume"),
    (".", "step one frame"),
    ("Enter", "type a command"),
    ("Ctrl+S", "save"),
    ("Ctrl+Z, Ctrl+Y", "undo and redo"),
    ("drag", "circle the scene"),
    ("right drag", "look around"),
    ("wheel", "come closer"),
    ("W A S D, Q E", "fly; down and up"),
    ("Home", "the scene's own camera"),
    ("drop a file", "an image, pipeline, pack or scene"),
];

pub struct Panel {
    pub is_open: bool,
    /// The target on view in place of the output.
    pub shown: Option<String>,
    /// The share of the image area's width up to which the input shows.
    pub wipe: Option<f32>,
    /// What the panel leaves for the image, in points.
    pub area: Rect,
    /// `None` on a device without timestamp queries.
    pub gpu_timer: Option<GpuTimer>,
    console: Console,
    drafts: Arc<Drafts>,
    /// The one that `editor` and `exported` belong to.
    graph: Weak<Graph>,
    /// `None` for a resource pack.
    editor: Option<Editor>,
    exported: Option<Exported>,
    /// Of the functions that are copied.
    namespace: String,
    tab: Tab,
    file_bar: FileBar,
    channels: Channels,
    pass_list: PassList,
    browser: Browser,
    timeline: Timeline,
    shows_timeline: bool,
    marker: [u8; 4],
    texels: Texels,
    frame_rate: FrameRate,
}

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Channels,
    Passes,
    Frame,
}

/// Frames a second.
struct FrameRate {
    since: Instant,
    frames: u32,
    last_rate: Option<f32>,
}

impl FrameRate {
    fn after(last_rate: Option<f32>) -> Self {
        Self { since: Instant::now(), frames: 0, last_rate }
    }

    fn count_frame(&mut self) {
        self.frames += 1;
        let seconds = self.since.elapsed().as_secs_f32();
        if seconds >= 1.0 {
            *self = Self::after(Some(self.frames as f32 / seconds));
        }
    }
}

fn section(title: &str, is_open: bool) -> CollapsingHeader<'static> {
    CollapsingHeader::new(RichText::new(title).strong()).default_open(is_open)
}

impl Panel {
    pub fn new(session: &Session, drafts: Arc<Drafts>, is_open: bool) -> Result<Self> {
        Ok(Self {
            is_open,
            shown: None,
            wipe: None,
            area: Rect::NOTHING,
            gpu_timer: GpuTimer::new(&session.preview.gpu),
            console: Console::new(&session.handler)?,
            drafts,
            graph: Weak::new(),
            editor: None,
            exported: None,
            namespace: postfx_minecraft::export::Namespace::default().to_string(),
            tab: Tab::Channels,
            file_bar: FileBar::default(),
            channels: Channels::default(),
            pass_list: PassList::default(),
            browser: Browser::default(),
            timeline: Timeline::default(),
            shows_timeline: false,
            marker: [254, 253, 255, 251],
            texels: Texels::default(),
            frame_rate: FrameRate::after(None),
        })
    }

    /// Keeps all that the user has chosen or typed.
    pub fn move_to(&mut self, gpu: &GpuContext) {
        self.gpu_timer = GpuTimer::new(gpu);
        self.texels.forget();
        self.browser.thumbnails = None;
    }

    pub fn ask_to_quit(&mut self) {
        let is_saved = self.editor.as_ref().is_none_or(Editor::is_saved);
        (self.file_bar.may_quit, self.file_bar.is_asking) = (is_saved, !is_saved);
    }

    pub fn may_quit(&self) -> bool {
        self.file_bar.may_quit
    }

    /// After each load and reload.
    fn adopt(&mut self, pipeline: &Pipeline, controller: &Controller) {
        self.graph = Arc::downgrade(&pipeline.graph);
        self.exported = Exported::find(pipeline);
        self.exported.iter().for_each(|exported| self.namespace.clone_from(&exported.namespace));
        let draft = self.drafts.of(&pipeline.source).filter(|_| pipeline.graph.imported.is_none());
        if draft.as_ref().map(Arc::as_ptr) != self.editor.as_ref().map(|editor| Arc::as_ptr(&editor.draft)) {
            let editor = draft.map(|draft| Editor::new(draft, controller)).transpose();
            self.editor = editor.inspect_err(|error| log::error!("{error}")).ok().flatten();
            let table = &pipeline.graph.channels;
            (self.browser, self.pass_list, self.timeline) = Default::default();
            self.shows_timeline = !table.cues.is_empty();
            self.tab = if self.editor.is_some() && table.channels.is_empty() { Tab::Passes } else { Tab::Channels };
        }
    }

    pub fn show(&mut self, ui: &mut Ui, Session { preview, handler, last_error, .. }: &Session) {
        let controller = preview.controller();
        let (pipeline, status) = (controller.pipeline(), (handler.run)(Command::Status).unwrap_or_default());
        let (graph, is_paused) = (&pipeline.graph, status.get("paused") == Some(&Value::Bool(true)));
        if !self.graph.ptr_eq(&Arc::downgrade(graph)) {
            self.adopt(&pipeline, controller);
        }
        self.shown.take_if(|name| !graph.targets.contains_key(name));
        self.console.take_replies();
        let time = status.get("time").and_then(Value::as_f64).unwrap_or_default();
        match &self.exported {
            Some(exported) => self.channels.follow(None, &exported.graph, time),
            None => self.channels.follow(Some(controller), graph, time),
        }
        self.frame_rate.count_frame();
        self.take_input(ui, is_paused);
        if let Some(editor) = &mut self.editor {
            editor.begin_frame(ui);
            self.file_bar.take_keys(ui, editor);
            editor.follow(ui, controller, &mut self.console);
        }

        if self.is_open {
            let frame = egui::Frame::new().inner_margin(vec2(8.0, 2.0));
            egui::Panel::right("panel").frame(frame).default_size(WIDTH).min_size(WIDTH).show(ui, |ui| {
                self.head(ui, &status, is_paused);
                self.view(ui, graph);
                self.tabs(ui);
                ui.separator();
                let frame = egui::Frame::new().inner_margin(vec2(0.0, 4.0));
                egui::Panel::bottom("console").frame(frame).resizable(false).show(ui, |ui| self.console.show(ui));
                egui::ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink(false).show(ui, |ui| match self.tab {
                    Tab::Channels => self.channels_tab(ui, graph),
                    Tab::Passes => self.passes_tab(ui, preview),
                    Tab::Frame => self.frame_tab(ui, preview, graph),
                });
            });
        }
        if let Some(editor) = &mut self.editor {
            let (console, channels, namespace) = (&mut self.console, &self.channels, &self.namespace);
            if self.is_open && self.shows_timeline {
                let around = &mut Surroundings { editor, console, channels, graph, status: &status, namespace };
                let panel = egui::Panel::bottom("timeline").frame(egui::Frame::new().inner_margin(vec2(8.0, 4.0)));
                panel
                    .resizable(true)
                    .default_size(timeline::HEIGHT)
                    .min_size(100.0)
                    .show(ui, |ui| self.timeline.show(ui, around));
            }
            self.browser.show(ui, editor, preview.gpu.adapter.get_info().backend);
            self.file_bar.dialogs(ui, editor, console);
            editor.follow(ui, controller, console);
        }
        self.area = ui.available_rect_before_wrap();
        self.wipe.iter_mut().for_each(|share| notices::wipe(ui, self.area, share));
        let of_files = ["load_error", "scene_error"].into_iter().filter_map(|key| status.get(key)?.as_str());
        let lasting: Vec<_> = of_files.chain(last_error.as_deref()).collect();
        let notice = self.editor.as_mut().map(|editor| &mut editor.notice).filter(|notice| notice.is_some());
        notices::errors(ui, self.area, &lasting, notice.unwrap_or(&mut self.console.refused_load));
        notices::drop_hint(ui, self.area);
    }

    fn take_input(&mut self, ui: &Ui, is_paused: bool) {
        for file in ui.input(|input| input.raw.dropped_files.clone()) {
            self.console.enter(format!("load \"{}\"", file.path().display()));
        }
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        self.is_open ^= pressed(Key::F1);
        if ui.ctx().egui_wants_keyboard_input() || ui.memory(|memory| memory.top_modal_layer().is_some()) {
            return;
        }
        if pressed(Key::Space) {
            self.console.run([if is_paused { "resume" } else { "pause" }]);
        }
        if pressed(Key::Period) {
            self.console.enter("step".into());
        }
        if pressed(Key::Enter) {
            self.is_open = true;
            self.console.focus(ui);
        }
    }

    fn head(&mut self, ui: &mut Ui, status: &Map<String, Value>, is_paused: bool) {
        let text = |key| status.get(key).and_then(Value::as_str);
        let path = std::path::Path::new(text("pipeline").unwrap_or_default());
        ui.add_space(4.0);
        let mark = if self.editor.as_ref().is_none_or(Editor::is_saved) { "" } else { " *" };
        let name = RichText::new(format!("{}{mark}", path.file_name().unwrap_or(path.as_os_str()).display()))
            .heading()
            .strong();
        let time = status.get("time").and_then(Value::as_f64).unwrap_or_default();
        let rate = self.frame_rate.last_rate.map(|rate| format!("{rate:.0} fps, ")).unwrap_or_default();
        egui::Sides::new().shrink_left().truncate().show(
            ui,
            |ui| ui.label(name),
            |ui| ui.weak(format!("{rate}{time:.2} s")),
        );
        text("using").into_iter().for_each(|using| _ = ui.weak(using));
        ui.horizontal(|ui| {
            for (label, line, hint) in [
                if is_paused { ("Resume", "resume", "Space") } else { ("Pause", "pause", "Space") },
                ("Step", "step", "One frame of 1/60 s: the key ."),
                ("Reset", "reset", "Channels and persistent targets as at the start"),
                ("Reload", "reload", "Reads the files again. A save does so too."),
            ] {
                if ui.add(egui::Button::new(label).min_size(vec2(56.0, 0.0))).on_hover_text(hint).clicked() {
                    match line {
                        "step" | "reload" => self.console.enter(line.into()),
                        _ => self.console.run([line]),
                    }
                }
            }
            ui.weak("F1 hides");
        });
    }

    fn view(&mut self, ui: &mut Ui, graph: &Graph) {
        ui.horizontal(|ui| {
            ui.label("View");
            let choice = egui::ComboBox::from_id_salt("view").width(150.0).height(400.0).truncate();
            choice.selected_text(self.shown.as_deref().unwrap_or("the output")).show_ui(ui, |ui| {
                ui.selectable_value(&mut self.shown, None, "the output");
                for name in graph.targets.keys().filter(|&name| name != "main") {
                    ui.selectable_value(&mut self.shown, Some(name.clone()), name);
                }
            });
            let mut is_wiping = self.wipe.is_some();
            if ui.checkbox(&mut is_wiping, "before / after").changed() {
                self.wipe = is_wiping.then_some(0.5);
            }
        });
    }

    fn tabs(&mut self, ui: &mut Ui) {
        self.editor.iter_mut().for_each(|editor| _ = ui.horizontal(|ui| self.file_bar.buttons(ui, editor)));
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for (tab, name) in [(Tab::Channels, "Channels"), (Tab::Passes, "Passes"), (Tab::Frame, "Frame")] {
                ui.selectable_value(&mut self.tab, tab, RichText::new(name).strong());
            }
            if let Some(editor) = &self.editor {
                ui.checkbox(&mut self.shows_timeline, "cues").on_hover_text("Shows the timeline");
                if ui.button("Add effect").clicked() {
                    self.browser.open(&editor.draft.path);
                    self.tab = Tab::Passes;
                }
            }
        });
    }

    fn channels_tab(&mut self, ui: &mut Ui, graph: &Graph) {
        let (console, namespace) = (&mut self.console, &mut self.namespace);
        if let Some(Exported { graph, .. }) = &self.exported {
            ui.scope(|ui| self.channels.show(ui, &graph.channels, &mut Steering { console, editor: None, namespace }));
            for cue in &graph.channels.cues {
                ui.horizontal(|ui| {
                    widgets::cell(ui, widgets::NAME_WIDTH, |ui| ui.label(&cue.name));
                    for (_, function) in
                        [("Play", "play"), ("Stop", "stop")].iter().filter(|(label, _)| ui.button(*label).clicked())
                    {
                        console.run([format!("/function {namespace}:{}/{function}", cue.name.to_lowercase())]);
                    }
                });
            }
        }
        if graph.imported.is_some() {
            section("Marker particle", true).show_unindented(ui, |ui| markers::editor(ui, &mut self.marker, console));
        } else {
            self.channels.show(ui, &graph.channels, &mut Steering { console, editor: self.editor.as_mut(), namespace });
        }
    }

    fn passes_tab(&mut self, ui: &mut Ui, preview: &PreviewHost) {
        match &mut self.editor {
            Some(editor) if editor.outline.passes.is_empty() => _ = ui.weak("This pipeline has none. Add an effect."),
            Some(editor) => self.pass_list.show(ui, editor, preview.controller(), &mut self.console),
            None => draws::show(ui, self.gpu_timer.as_mut(), &preview.renderer, &mut self.console),
        }
    }

    fn frame_tab(&mut self, ui: &mut Ui, preview: &PreviewHost, graph: &Graph) {
        let (PreviewHost { gpu, renderer, .. }, shown) = (preview, preview.shown_target());
        section("Draws", true)
            .show_unindented(ui, |ui| draws::show(ui, self.gpu_timer.as_mut(), renderer, &mut self.console));
        // A pack keeps its channels in a target of its own.
        let own = self.shown.as_ref().zip(shown).filter(|(name, _)| graph.targets.get(*name) != Some(&DATA));
        let is_data = shown.is_some_and(|texture| texture.size()[0] <= texels::WIDEST);
        let data = section("Data texture", false).open((self.texels.became_visible(is_data)).then_some(true));
        data.show_unindented(ui, |ui| match own.filter(|_| is_data) {
            Some((_, texture)) => self.texels.show(ui, gpu, texture, None),
            None if graph.imported.is_some() => _ = ui.weak("Pick the pack's own data target under View."),
            None => self.texels.show(ui, gpu, &renderer.loaded.channels.data, Some(&graph.channels)),
        });
        section("Keys and mouse", false).show_unindented(ui, |ui| {
            egui::Grid::new("keys").show(ui, |ui| {
                for (key, meaning) in KEYS {
                    ui.label(key);
                    ui.weak(meaning);
                    ui.end_row();
                }
            });
        });
    }
}
