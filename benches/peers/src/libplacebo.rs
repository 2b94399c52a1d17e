//! libplacebo on Vulkan, through ffmpeg's filter, with the passes as a user shader in mpv's format.

use crate::{
    chains::{Chain, Channel, Pass},
    job::{Contender, Job, median},
};
use image::RgbaImage;
use std::path::Path;

/// All that the filter would do unasked.
const BARE: &str = "upscaler=none:downscaler=none:dithering=none:sigmoid=0:disable_linear=1:peak_detect=0";

pub struct Libplacebo<'a> {
    job: &'a Job<'a>,
    /// With none, no user shader is loaded.
    hooks: Option<String>,
}

impl<'a> Libplacebo<'a> {
    /// A host gives it the hooks anew for each frame, and so leaves out those that are off.
    pub fn on(job: &'a Job, chain: &Chain, is_merged: bool) -> Self {
        let passes = if is_merged { chain.passes(true) } else { chain.passes_on() };
        let hooks = passes.into_iter().map(|pass| hook(chain, pass, job.size())).collect();
        Self { job, hooks: Some(hooks) }
    }

    pub fn off(job: &'a Job) -> Self {
        Self { job, hooks: None }
    }

    /// The picture is uploaded once.
    fn run(&self, frames: usize, after: &str, output: &str) -> Vec<u8> {
        let shader = self.hooks.as_ref().map_or("", |hooks| {
            self.job.write("chain.hook", hooks);
            ":custom_shader_path=chain.hook"
        });
        let ([width, height], repeats) = (self.job.size(), frames - 1);
        let arguments = format!(
            "-v warning -nostdin -init_hw_device vulkan -f rawvideo -pix_fmt rgba -s {width}x{height} -i input.rgba
             -vf hwupload,loop={repeats}:1,libplacebo={BARE}{shader},{after} -fps_mode passthrough {output}"
        );
        let done = self.job.run(Path::new("ffmpeg"), &arguments);
        // After a shader fails, libplacebo goes on without it.
        let log = String::from_utf8_lossy(&done.stderr);
        assert!(!log.contains("libplacebo"), "{log}");
        done.stdout
    }
}

impl Contender for Libplacebo<'_> {
    fn picture(&mut self) -> RgbaImage {
        self.job.picture_of(self.run(1, "hwdownload,format=rgba", "-f rawvideo -"))
    }

    /// ffmpeg waits for the GPU only to download. So it downloads a frame before the timed ones and one after them.
    /// Three more, each downloaded, tell how much to take off for that last frame and its download.
    fn frame_ms(&mut self) -> f64 {
        let (first, last) = (2, 2 + self.job.frames + 1);
        let stamp = "hwdownload,format=rgba,settb=AVTB,setpts=RTCTIME,metadata=add:key=a:value=b,metadata=print:file=-";
        let after = format!("select='eq(n,{first})+gte(n,{last})',{stamp}");
        let printed = String::from_utf8(self.run(last + 4, &after, "-f null -")).unwrap();
        let stamps = printed.split_whitespace().filter_map(|word| word.strip_prefix("pts:")?.parse::<f64>().ok());
        let gaps: Vec<f64> = stamps.collect::<Vec<_>>().windows(2).map(|pair| (pair[1] - pair[0]) / 1e3).collect();
        (gaps[0] - median(gaps[1..].iter().copied())) / self.job.frames as f64
    }
}

/// At `RGB`, the first pass reads the input's own texture; a later hook point would copy it first.
/// The levels and the time are constants, so the compiler folds what is hoisted.
fn hook(chain: &Chain, pass: &Pass, screen: [u32; 2]) -> String {
    let mut text = String::from("//!HOOK RGB\n//!BIND HOOKED\n");
    text.extend(pass.reads.iter().map(|name| format!("//!BIND {name}\n")));
    if pass.is_small() {
        let [width, height] = pass.size(screen);
        text += &format!("//!SAVE {}\n//!WIDTH {width}\n//!HEIGHT {height}\n", pass.name);
    }
    text += &chain.glsl(screen, -1.0);
    text.extend(pass.reads.iter().map(|name| format!("#define {name} {name}_raw\n")));
    let level = |Channel { name, level }: &Channel| format!("const float {name}_level = {level:?};\n");
    text.extend(chain.channels.iter().map(level));
    let hoisted: String =
        pass.hoisted.iter().map(|[kind, name, value]| format!("{kind} {name} = {value};\n")).collect();
    let colour = &pass.colour;
    format!(
        "{text}#define picture HOOKED_raw
vec4 hook() {{
    const float seconds = 0.0;
    vec2 uv = HOOKED_pos;
    {hoisted}
    return vec4({colour}, 1.0);
}}

"
    )
}
