//! Compiles for OpenGL without holding up a frame.
//!
//! The host's context serves only the thread that draws. But drivers keep what they compile, for all contexts. So a
//! program is first compiled in a context of our own, on any thread, and the frame's compile then finds it there.

use crate::{
    context::{self, GpuContext},
    device::{Gpu, guarded},
    program::Program,
    warm_up::{self, Bindings},
};
use parking_lot::Mutex;
use postfx_core::{error::Result, plan::CompileJob};
use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::LazyLock,
    time::{Duration, Instant},
};

/// It is never dropped: that would close an EGL display which the host may use too.
static CONTEXT: LazyLock<Mutex<Option<(GpuContext, Gpu)>>> =
    LazyLock::new(|| Mutex::new(catch_unwind(open).ok().and_then(Result::ok)));

fn open() -> Result<(GpuContext, Gpu)> {
    let plain = wgpu::InstanceDescriptor {
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    let context = GpuContext::new(&context::instance(plain, Some(wgpu::Backends::GL)), None)?;
    let gpu = Gpu::new(&context.device, &context.queue);
    Ok((context, gpu))
}

/// Gives how long the compile and its warm-up took, or `None` if the driver of `host` could not be reached.
pub fn compile(host: &Gpu, job: &CompileJob, bindings: &Bindings) -> Option<Duration> {
    let mut slot = CONTEXT.lock();
    let (context, gpu) = slot.as_ref().filter(|(_, gpu)| gpu.adapter_name == host.adapter_name)?;
    let start = Instant::now();
    let work = || {
        let program = Program::compile(job, gpu)?;
        guarded(&gpu.device, || gpu.queue.submit([warm_up::record(gpu, job, bindings, &program)]))?;
        context.wait()
    };
    // wgpu panics if the host has closed the display.
    let done = catch_unwind(AssertUnwindSafe(work)).inspect_err(|_| std::mem::forget(slot.take()));
    done.ok()?.ok().map(|()| start.elapsed())
}
