//! Every program that is alive, by its key.

use crate::{
    device::{Gpu, guarded},
    program::{Program, in_its_pass},
    warm_up::{self, Bindings},
};
use parking_lot::Mutex;
use postfx_core::{
    error::Result,
    plan::{CompileJob, ProgramKey},
};
use std::{
    collections::{HashMap, VecDeque},
    sync::{
        Arc, Weak,
        atomic::{AtomicU64, Ordering},
    },
};
use wgpu::TextureFormat;

/// Programs that stay though no plan holds them, since what was on once tends to be on again.
const SPARE_PROGRAMS: usize = 128;

/// A program, and what it has been warmed up for.
type Entry = (Weak<Program>, Vec<Bindings>);

#[derive(Default)]
pub struct ProgramCache {
    programs: Mutex<HashMap<ProgramKey, Entry>>,
    pub spare: Mutex<VecDeque<Arc<Program>>>,
    /// That of the host's depth buffer, once a frame has brought one.
    pub depth_format: Mutex<Option<TextureFormat>>,
    pub compiled: AtomicU64,
    pub awaited: AtomicU64,
}

impl ProgramCache {
    pub fn find(&self, key: &ProgramKey) -> Option<Arc<Program>> {
        self.programs.lock().get(key)?.0.upgrade()
    }

    pub fn bindings(&self, job: &CompileJob) -> Bindings {
        warm_up::bindings(job, self.depth_format.lock().unwrap_or(TextureFormat::Depth32Float))
    }

    /// `None` if the job's program is not there. Unlike `find`, it cannot come to hold the last reference, so any
    /// thread may call it.
    pub fn is_warm(&self, job: &CompileJob) -> Option<bool> {
        let (bindings, programs) = (self.bindings(job), self.programs.lock());
        let (_, warm) = programs.get(&job.key).filter(|(program, _)| program.strong_count() > 0)?;
        Some(warm.contains(&bindings))
    }

    pub fn find_or_compile(&self, gpu: &Gpu, job: &CompileJob) -> Result<Arc<Program>> {
        if let Some(program) = self.find(&job.key) {
            return Ok(program);
        }
        let program = Arc::new(Program::compile(job, gpu)?);
        let mut programs = self.programs.lock();
        programs.retain(|_, (program, _)| program.strong_count() > 0);
        programs.insert(job.key.clone(), (Arc::downgrade(&program), Vec::new()));
        self.compiled.fetch_add(1, Ordering::Relaxed);
        Ok(program)
    }

    pub fn compile_and_warm_up(&self, gpu: &Gpu, job: &CompileJob) -> Result<Arc<Program>> {
        let program = self.find_or_compile(gpu, job)?;
        if self.is_warm(job) != Some(true) {
            let bindings = self.bindings(job);
            let submit = || gpu.deferred_submits.submit(&gpu.queue, warm_up::record(gpu, job, &bindings, &program));
            guarded(&gpu.device, submit).map_err(|error| in_its_pass(error, job))?;
            self.programs.lock().entry(job.key.clone()).and_modify(|(_, warm)| warm.push(bindings));
        }
        Ok(program)
    }

    pub fn keep_spare(&self, program: Arc<Program>, room: usize) {
        let mut spare = self.spare.lock();
        spare.push_front(program);
        spare.truncate(room.max(SPARE_PROGRAMS));
    }
}
