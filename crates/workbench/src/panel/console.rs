//! The command line, which also carries the commands of the panel's controls.

use super::ERROR_COLOUR;
use crossbeam_channel::{Receiver, Sender};
use egui::{Id, Key, Modifiers, RichText, TextEdit, Ui};
use postfx_core::{
    command::{Command, Outcome},
    error::Result,
};
use postfx_live::{self as live, CommandHandler};
use serde_json::{Map, Value};
use std::collections::VecDeque;

const LINES_KEPT: usize = 100;
const LOG_HEIGHT: f32 = 42.0;

pub struct Console {
    /// What is typed or dropped may wait or load for long, which must not hold up a slider.
    typed: Client,
    handler: CommandHandler,
    log: VecDeque<Exchange>,
    text: String,
    recalled: VecDeque<String>,
    /// How far back the arrow keys have gone.
    recall: usize,
    /// Why the last file could not be opened.
    pub refused_load: Option<String>,
}

struct Exchange {
    line: String,
    /// The fields as JSON, or nothing if there are none.
    reply: Result<String, String>,
}

/// Runs commands in order, on a thread of its own.
struct Client {
    commands: Sender<Result<Command, String>>,
    replies: Receiver<Outcome>,
    unanswered: VecDeque<String>,
}

impl Client {
    fn new(handler: &CommandHandler) -> Result<Self> {
        let ((commands, to_run), (to_reply, replies)) =
            (crossbeam_channel::unbounded(), crossbeam_channel::unbounded());
        let handler = handler.clone();
        live::spawn("panel", move || handler.answer(to_run.into_iter(), |reply| _ = to_reply.send(reply), || ()))?;
        Ok(Self { commands, replies, unanswered: VecDeque::new() })
    }

    fn send(&mut self, line: String) {
        // An empty line and a comment get no reply, and after `quiet` nothing would.
        let command = Command::parse(&line).filter(|command| *command != Ok(Command::Quiet));
        if command.is_some_and(|command| self.commands.send(command).is_ok()) {
            self.unanswered.push_back(line);
        }
    }

    fn receive(&mut self) -> Option<Exchange> {
        let outcome = self.replies.try_recv().ok()?;
        Some(Exchange::new(self.unanswered.pop_front()?, outcome))
    }
}

impl Exchange {
    fn new(line: String, outcome: Outcome) -> Self {
        let text =
            |fields: Map<_, _>| if fields.is_empty() { String::new() } else { Value::Object(fields).to_string() };
        Self { line, reply: outcome.map(text) }
    }
}

impl Console {
    pub fn new(handler: &CommandHandler) -> Result<Self> {
        let (typed, handler) = (Client::new(handler)?, handler.clone());
        let (log, text, recalled) = Default::default();
        Ok(Self { typed, handler, log, text, recalled, recall: 0, refused_load: None })
    }

    /// For the panel's controls. No frame comes between these lines, so none of them may wait for one.
    pub fn run(&mut self, lines: impl IntoIterator<Item = impl Into<String>>) {
        for line in lines.into_iter().map(Into::<String>::into) {
            let Some(command) = Command::parse(&line) else { continue };
            let exchange = Exchange::new(line, command.and_then(|command| (self.handler.run)(command)));
            // A drag leaves one line for each thing that it moves, and not one a frame.
            let is_alike = |old: &Exchange| old.line.split(' ').take(2).eq(exchange.line.split(' ').take(2));
            self.log.retain(|old| !is_alike(old));
            self.log.push_back(exchange);
        }
    }

    /// For a command that may wait.
    pub fn enter(&mut self, line: String) {
        self.typed.send(line);
    }

    pub fn take_replies(&mut self) {
        while let Some(exchange) = self.typed.receive() {
            if matches!(Command::parse(&exchange.line), Some(Ok(Command::Load(_)))) {
                self.refused_load = exchange.reply.clone().err();
            }
            self.log.push_back(exchange);
        }
        self.log.drain(..self.log.len().saturating_sub(LINES_KEPT));
    }

    pub fn focus(&self, ui: &Ui) {
        ui.memory_mut(|memory| memory.request_focus(field()));
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let area = egui::ScrollArea::vertical().id_salt("log").max_height(LOG_HEIGHT).min_scrolled_height(LOG_HEIGHT);
        area.auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.style_mut().interaction.selectable_labels = true;
            if self.log.is_empty() {
                ui.weak("Each control sends a command, which shows here. A script or the socket takes the same lines.");
            }
            for Exchange { line, reply } in &self.log {
                let small = |text: &str| RichText::new(&text[..text.floor_char_boundary(2000)]).monospace().size(11.0);
                ui.label(small(&format!("> {line}")));
                match reply {
                    Ok(fields) if fields.is_empty() => {}
                    Ok(fields) => _ = ui.label(small(fields).weak()),
                    Err(error) => _ = ui.label(small(error).color(ERROR_COLOUR)),
                }
            }
        });
        self.recall(ui);
        let edit = TextEdit::singleline(&mut self.text).id(field()).font(egui::TextStyle::Monospace);
        let edit = ui.add(edit.hint_text("a command, or /particle …").desired_width(f32::INFINITY));
        if edit.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) && !self.text.trim().is_empty() {
            let line = std::mem::take(&mut self.text);
            self.recalled.push_front(line.clone());
            self.recalled.truncate(LINES_KEPT);
            self.recall = 0;
            self.enter(line);
            edit.request_focus();
        }
    }

    fn recall(&mut self, ui: &Ui) {
        if !ui.memory(|memory| memory.has_focus(field())) {
            return;
        }
        let [up, down] = [Key::ArrowUp, Key::ArrowDown]
            .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        if up != down {
            self.recall = (self.recall + up).saturating_sub(down).min(self.recalled.len());
            self.text = self.recall.checked_sub(1).map(|back| self.recalled[back].clone()).unwrap_or_default();
            // Puts the cursor at the end.
            TextEdit::store_state(ui.ctx(), field(), Default::default());
        }
    }
}

fn field() -> Id {
    Id::unique("command")
}
