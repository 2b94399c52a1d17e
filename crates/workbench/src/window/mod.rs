//! The window of `postfx run`.

mod camera_input;
mod mouse;
mod presenter;

use crate::{
    draft::Drafts,
    panel::{self, Overlay, Panel},
    preview::PreviewInputs,
    session::{FRAME_TIME, Session, SessionArgs},
};
use camera_input::CameraInput;
use glam::{UVec2, Vec2};
use postfx_core::error::{Error, Result};
use postfx_gpu::context::{self, GpuContext};
use presenter::{Presenter, ScreenQuad};
use std::{
    sync::Arc,
    time::{Duration, Instant},
};
use winit::{
    application::ApplicationHandler,
    dpi::PhysicalSize,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    keyboard::{Key, NamedKey},
    window::{Window, WindowId},
};

/// Frames continue while the window is hidden, for screenshots and marker pixels.
const HIDDEN_FRAME_TIME: Duration = Duration::from_millis(100);
/// The most of a monitor that a new window covers.
const MONITOR_SHARE: f32 = 0.9;

pub fn run(args: &SessionArgs, inputs: PreviewInputs, shows_panel: bool) -> Result<()> {
    let events = EventLoop::new().map_err(no_window)?;
    let mut app = App { args, inputs: Some(inputs), shows_panel, open: None, result: Ok(()) };
    events.run_app(&mut app).map_err(no_window)?;
    app.result
}

fn no_window(error: impl std::fmt::Display) -> Error {
    log::debug!("{error}");
    let advice = "Use --headless to run without one, or `postfx render` to draw to a file. On Linux a window needs \
                  DISPLAY or WAYLAND_DISPLAY, and X11 the package libxkbcommon-x11-0.";
    format!("cannot open a window: no display could be used\n{advice}").into()
}

struct App<'a> {
    args: &'a SessionArgs,
    inputs: Option<PreviewInputs>,
    shows_panel: bool,
    open: Option<OpenWindow>,
    result: Result<()>,
}

struct OpenWindow {
    panel: Panel,
    overlay: Overlay,
    presenter: Presenter,
    session: Session,
    instance: wgpu::Instance,
    window: Arc<Window>,
    /// Why the last frame did not reach the window.
    present_error: Option<String>,
    title: String,
    camera_input: CameraInput,
    mouse: mouse::Mouse,
    /// The scene or the test card is drawn again for each size of the window.
    follows_window: bool,
    is_occluded: bool,
    /// When it ended.
    last_frame: Instant,
}

fn title(pipeline: &postfx_gpu::Pipeline) -> String {
    format!("postfx: {}", pipeline.source.path.display())
}

/// The image with the panel beside it, and smaller if the monitor is.
fn first_size(events: &ActiveEventLoop, texture: [u32; 2], shows_panel: bool) -> PhysicalSize<u32> {
    let [panel_width, least_height] = if shows_panel { [panel::WIDTH, panel::MIN_HEIGHT] } else { [0.0; 2] };
    let monitor = events.primary_monitor().or_else(|| events.available_monitors().next());
    let scale = monitor.as_ref().map_or(1.0, |monitor| monitor.scale_factor() as f32);
    let (texture, panel) = (UVec2::from(texture).as_vec2(), Vec2::X * panel_width * scale);
    let area = monitor.map(|monitor| UVec2::new(monitor.size().width, monitor.size().height).as_vec2());
    let area = area.filter(|area| area.min_element() > 0.0 && (texture + panel).cmpgt(*area).any());
    let shrunk = area.map_or(1.0, |area| ((MONITOR_SHARE * area - panel) / texture).min_element().max(0.0));
    let size = (texture * shrunk + panel).max(Vec2::new(1.0, (least_height * scale).max(1.0))).as_uvec2();
    PhysicalSize::new(size.x, size.y)
}

impl OpenWindow {
    fn new(events: &ActiveEventLoop, args: &SessionArgs, inputs: PreviewInputs, shows_panel: bool) -> Result<Self> {
        let size = first_size(events, inputs.size, shows_panel);
        let attributes = Window::default_attributes().with_title(title(&inputs.pipeline)).with_inner_size(size);
        let window = Arc::new(events.create_window(attributes).map_err(no_window)?);

        let descriptor =
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(events.owned_display_handle()));
        let instance = context::instance(descriptor, inputs.args.backend);
        let surface = instance.create_surface(window.clone());
        // Without a driver there is no surface either, and it is the driver that needs naming.
        let gpu = GpuContext::new(&instance, surface.as_ref().ok())?;
        let presenter = Presenter::new(&gpu, surface.map_err(no_window)?)?;
        let follows_window = inputs.args.frame.size.is_none();
        let drafts = Arc::new(Drafts::default());
        let own = drafts.clone();
        let session = Session::start(args, gpu, inputs, Box::new(move |pipeline| own.open(pipeline)))?;
        window.request_redraw();
        Ok(Self {
            panel: Panel::new(&session, drafts, shows_panel)?,
            overlay: Overlay::new(&session.preview.gpu, &window, presenter.format()),
            title: String::new(),
            presenter,
            session,
            instance,
            window,
            present_error: None,
            camera_input: Default::default(),
            mouse: Default::default(),
            follows_window,
            is_occluded: false,
            last_frame: Instant::now(),
        })
    }

    /// Recreates what was lost: the surface, or the device and all its resources.
    fn recover(&mut self) -> Result<()> {
        let surface = || self.instance.create_surface(self.window.clone()).map_err(no_window);
        let on_new_device = self.session.recover(|preview| {
            let surface = surface()?;
            let gpu = GpuContext::new(&self.instance, Some(&surface))?;
            let presenter = Presenter::new(&gpu, surface)?;
            preview.move_to(gpu).map(|()| presenter)
        });
        let gpu = &self.session.preview.gpu;
        self.presenter = match on_new_device {
            Some(presenter) => presenter,
            None if self.presenter.is_lost && !gpu.is_lost() => Presenter::new(gpu, surface()?)?,
            None => return Ok(()),
        };
        self.panel.move_to(gpu);
        self.overlay.move_to(gpu, self.presenter.format());
        Ok(())
    }

    /// `false` once it is time to quit. Only a frame that the window system has asked for goes to the window, since
    /// on Wayland presenting to a hidden one blocks.
    fn frame(&mut self, is_redraw: bool) -> bool {
        if let Err(error) = self.recover() {
            log::debug!("{error}");
        }
        let size: [u32; 2] = self.window.inner_size().into();
        let is_hidden = self.is_occluded || size.contains(&0) || self.window.is_minimized() == Some(true);
        let is_visible = is_redraw && !is_hidden && !self.session.preview.gpu.is_lost();
        let keeps_running = if is_visible { self.visible_frame(size) } else { self.session.frame() };
        if is_visible {
            // Not every display makes the frames wait.
            let refresh = self.window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
            let frame_time = refresh
                .filter(|&rate| rate > 0)
                .map_or(FRAME_TIME, |millihertz| Duration::from_secs(1000) / millihertz);
            std::thread::sleep(frame_time.mul_f32(0.9).saturating_sub(self.last_frame.elapsed()));
        }
        if is_visible || !is_redraw {
            self.window.request_redraw();
        }
        self.last_frame = Instant::now();
        keeps_running && !self.panel.may_quit()
    }

    fn visible_frame(&mut self, size: [u32; 2]) -> bool {
        let title = title(&self.session.preview.controller().pipeline());
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        let area = self.update_panel(size);
        if self.follows_window
            && area != self.session.preview.output.size()
            && let Err(error) = self.session.preview.resize(area)
        {
            log::debug!("{error}");
        }
        self.session.preview.scene.iter_mut().for_each(|scene| self.camera_input.fly(scene));
        self.mouse.tell(self.session.preview.controller(), self.session.preview.output.size(), area);
        let keeps_running = self.session.frame();
        let (timed, preview) = (self.session.preview.timestamps.take(), &self.session.preview);
        if let (Some(_), Some(gpu_timer), None) = (timed, &mut self.panel.gpu_timer, &self.session.last_error) {
            gpu_timer.read(&preview.gpu, &preview.renderer);
        }

        let target = preview.shown_target();
        let after = ScreenQuad {
            texture: target.unwrap_or(&preview.output),
            area,
            up_to: u32::MAX,
            is_nearest: target.is_some(),
        };
        let up_to = self.panel.wipe.map(|share| (share * area[0] as f32) as u32);
        let before = up_to.map(|up_to| ScreenQuad { texture: &preview.main, area, up_to, is_nearest: false });
        let background = if self.panel.is_open { panel::BACKGROUND } else { wgpu::Color::BLACK };
        let cover = |encoder: &mut _, onto: &_| self.overlay.draw(&preview.gpu, encoder, onto);
        let quads = [after].into_iter().chain(before);
        let presented = self.presenter.present(&preview.gpu, &self.window, size, background, quads, cover);
        let error = presented.err().map(|error| error.to_string());
        if error != self.present_error {
            error.iter().for_each(|error| log::warn!("cannot draw into the window: {error}"));
            self.present_error = error;
        }
        keeps_running
    }

    /// Returns the size that is left for the image.
    fn update_panel(&mut self, [width, height]: [u32; 2]) -> [u32; 2] {
        self.overlay.update(&self.session.preview.gpu, &self.window, |ui| self.panel.show(ui, &self.session));
        let preview = &mut self.session.preview;
        preview.shown.clone_from(&self.panel.shown);
        preview.shows_data = true;
        preview.timestamps = self.panel.gpu_timer.as_mut().and_then(|gpu_timer| gpu_timer.due());
        let left = (self.panel.area.size() * self.overlay.pixels_per_point()).round();
        if self.panel.is_open {
            [(left.x as u32).clamp(1, width), (left.y as u32).clamp(1, height)]
        } else {
            [width, height]
        }
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match self.inputs.take().map(|inputs| OpenWindow::new(events, self.args, inputs, self.shows_panel)) {
            Some(Ok(open)) => self.open = Some(open),
            Some(Err(error)) => {
                self.result = Err(error);
                events.exit();
            }
            None => {}
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        let is_consumed = open.overlay.handle_event(&open.window, &event);
        let is_taken = open.mouse.event(&event, is_consumed, open.session.preview.controller()) || is_consumed;
        open.session.preview.scene.iter_mut().for_each(|scene| open.camera_input.event(&event, is_taken, scene));
        match event {
            WindowEvent::CloseRequested => open.panel.ask_to_quit(),
            WindowEvent::Destroyed => events.exit(),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if event.logical_key == Key::Named(NamedKey::Escape)
                    && event.state.is_pressed()
                    && !event.repeat
                    && !is_consumed =>
            {
                open.panel.ask_to_quit()
            }
            WindowEvent::RedrawRequested if !events.exiting() && !open.frame(true) => events.exit(),
            WindowEvent::Occluded(is_occluded) => open.is_occluded = is_occluded,
            _ => {}
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let Some(open) = self.open.as_mut().filter(|_| !events.exiting()) else { return };
        if open.last_frame.elapsed() >= HIDDEN_FRAME_TIME && !open.frame(false) {
            events.exit();
        }
        events.set_control_flow(ControlFlow::WaitUntil(open.last_frame + HIDDEN_FRAME_TIME));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.open = None;
    }
}
