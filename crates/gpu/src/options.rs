//! What a host says once, when it makes a renderer.

use crate::format;
use postfx_core::{
    control::Timing,
    error::{ErrorKind::Argument, Result, brief, check_count},
    flow::HostConfig,
    graph::{Format, LayerId, TextureDesc},
    limits,
    plan::Compiling,
    runtime::reload::Settings,
};

/// What a [`Renderer`](crate::Renderer) must know before its first frame.
#[derive(Clone, Debug)]
pub struct Options {
    format: wgpu::TextureFormat,
    top_down: bool,
    stages: Vec<String>,
    in_background: bool,
    #[doc(hidden)]
    pub compiling: Compiling,
    #[doc(hidden)]
    pub timing: Timing,
}

impl Options {
    /// Shaders are compiled beforehand for textures of this format. Others work too, but the first frame
    /// that brings one waits for its shaders.
    pub fn new(format: wgpu::TextureFormat) -> Self {
        Self {
            format,
            top_down: true,
            stages: Vec::new(),
            in_background: false,
            compiling: Compiling::Ahead,
            timing: Timing::Host,
        }
    }

    /// The first row of the host's textures is the bottom of their image, as in OpenGL, and not the top.
    #[must_use]
    pub fn bottom_up(self) -> Self {
        Self { top_down: false, ..self }
    }

    /// Draws every pass by itself, with nothing skipped or fused: slow, and there to compare with.
    #[must_use]
    pub fn plain(self) -> Self {
        Self { compiling: Compiling::Plain, ..self }
    }

    /// Makes [`Renderer::new`](crate::Renderer::new) and every load return before their shaders are compiled. Until the
    /// first pipeline [is ready](crate::Controller::is_ready), frames pass unchanged and commands are taken.
    #[must_use]
    pub fn in_background(self) -> Self {
        Self { in_background: true, ..self }
    }

    /// Names the stages that the host [draws by themselves](crate::Frame::stage), in its order. A pass with any other
    /// `stage`, or with none, is drawn by the frame that names no stage.
    #[must_use]
    pub fn stages(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { stages: names.into_iter().map(Into::into).collect(), ..self }
    }

    #[doc(hidden)]
    #[must_use]
    pub fn format(self, format: wgpu::TextureFormat) -> Self {
        Self { format, ..self }
    }

    /// Also gives the frames to expect, until one has been drawn.
    #[doc(hidden)]
    pub fn check(self) -> Result<(Settings, HostConfig)> {
        let Self { format: given, top_down, compiling, stages, in_background, .. } = self;
        let (format, srgb) = format::describe(given);
        if format == Format::Foreign {
            return Err(Argument.error(format!("postfx cannot draw into the format {given:?}")));
        }
        check_count(stages.len(), limits::STAGES, "stages").map_err(|cause| Argument.error(cause))?;
        if let Some((_, name)) = stages.iter().enumerate().find(|(at, name)| stages[..*at].contains(name)) {
            return Err(Argument.error(format!("the stage `{}` is named twice", brief(name))));
        }
        let mut expected = HostConfig { top_down, ..HostConfig::simple([1920, 1080], format) };
        (expected.main.srgb, expected.output.srgb) = (srgb, srgb);
        let depth = TextureDesc { format: Format::Foreign, ..expected.main.desc };
        expected.layers.push((LayerId::DEPTH, depth.into()));
        Ok((Settings { compiling, stages, in_background }, expected))
    }
}
