//! postfx, through its program.

use crate::{
    chains::Chain,
    job::{Contender, Job},
};
use image::RgbaImage;
use serde_json::Value;
use std::path::Path;

pub struct Postfx<'a> {
    pub job: &'a Job<'a>,
    pub program: &'a Path,
    pub backend: &'static str,
    pub chain: &'a Chain,
    pub is_on: bool,
}

impl Postfx<'_> {
    fn call(&self, command: &str, more: &str) -> Vec<u8> {
        self.job.write("script.txt", &if self.is_on { self.chain.script() } else { String::new() });
        let pipeline = self.chain.pipeline.as_ref().map_or("demo", |pipeline| {
            self.job.write("pipeline.json", &pipeline.to_string());
            "pipeline.json"
        });
        let arguments =
            format!("{command} {pipeline} --backend {} --input input.png --script script.txt", self.backend);
        self.job.run(self.program, &format!("{arguments} {more}")).stdout
    }

    /// With a pass for each effect, which rounds and resamples between them.
    pub fn plain_picture(&self) -> RgbaImage {
        self.job.picture_of(self.call("render", "--plain --frames 1 --output -"))
    }

    pub fn figures(&self, frames: usize) -> Value {
        serde_json::from_slice(&self.call("bench", &format!("--frames {frames}"))).unwrap()
    }
}

impl Contender for Postfx<'_> {
    fn picture(&mut self) -> RgbaImage {
        self.job.picture_of(self.call("render", "--frames 1 --output -"))
    }

    fn frame_ms(&mut self) -> f64 {
        self.figures(self.job.frames)["median_frame_ms"].as_f64().unwrap()
    }
}
