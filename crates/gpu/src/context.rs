//! A device of our own, where no host brings one.

use postfx_core::error::{ErrorKind::Device, Result};
use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};
use wgpu::{Backends, Features, InstanceDescriptor};

/// With these, the panel and `bench` can time each pass.
pub const TIMESTAMPS: Features = Features::TIMESTAMP_QUERY.union(Features::TIMESTAMP_QUERY_INSIDE_ENCODERS);

pub struct GpuContext {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    is_lost: Arc<AtomicBool>,
}

pub fn instance(mut descriptor: InstanceDescriptor, backends: Option<Backends>) -> wgpu::Instance {
    descriptor.backends = backends.unwrap_or(descriptor.backends);
    // That check needs compute shaders, which OpenGL 3.3 lacks, and we make no indirect call.
    descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
    wgpu::Instance::new(descriptor)
}

impl GpuContext {
    pub fn headless(backends: Option<Backends>) -> Result<Self> {
        Self::new(&instance(InstanceDescriptor::new_without_display_handle_from_env(), backends), None)
    }

    pub fn new(instance: &wgpu::Instance, compatible_surface: Option<&wgpu::Surface>) -> Result<Self> {
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let wanted = wgpu::RequestAdapterOptions { power_preference, compatible_surface, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&wanted)).map_err(|error| {
            Device.error(format!(
                "no graphics adapter: {error}\nInstall your GPU's driver, or a software one (for Vulkan on Debian: \
                 `sudo apt-get install mesa-vulkan-drivers libvulkan1`)."
            ))
        })?;
        // A 16-bit input is held in floats, which a pass may blend into.
        let required_features =
            adapter.features() & (TIMESTAMPS | Features::FLOAT32_BLENDABLE | Features::FLOAT32_FILTERABLE);
        Self::open(adapter, required_features)
    }

    pub fn open(adapter: wgpu::Adapter, required_features: Features) -> Result<Self> {
        let opened = pollster::block_on(adapter.request_device(&Self::descriptor(required_features, adapter.limits())));
        Self::of(adapter, opened)
    }

    pub fn descriptor(required_features: Features, required_limits: wgpu::Limits) -> wgpu::DeviceDescriptor<'static> {
        wgpu::DeviceDescriptor { label: Some("postfx"), required_features, required_limits, ..Default::default() }
    }

    pub fn of(
        adapter: wgpu::Adapter,
        opened: Result<(wgpu::Device, wgpu::Queue), wgpu::RequestDeviceError>,
    ) -> Result<Self> {
        let (device, queue) =
            opened.map_err(|error| Device.error(format!("cannot use {}: {error}", adapter.get_info().name)))?;
        device.on_uncaptured_error(Arc::new(|error| log::error!("{error}")));
        let is_lost = Arc::new(AtomicBool::new(false));
        let flag = is_lost.clone();
        device.set_device_lost_callback(move |_, _| flag.store(true, Ordering::Relaxed));
        Ok(Self { adapter, device, queue, is_lost })
    }

    /// No call on a lost device says so.
    pub fn is_lost(&self) -> bool {
        self.is_lost.load(Ordering::Relaxed)
    }

    pub fn check_size(&self, [width, height]: [u32; 2]) -> Result<()> {
        let limit = self.device.limits().max_texture_dimension_2d;
        let cause = || format!("the image is {width}x{height}, over this device's limit of {limit} pixels a side");
        if width.max(height) > limit { Err(Device.error(cause())) } else { Ok(()) }
    }

    pub fn wait(&self) -> Result<()> {
        // wgpu panics if the device is lost during the wait.
        let wait = || catch_unwind(AssertUnwindSafe(|| self.device.poll(wgpu::PollType::wait_indefinitely()))).ok();
        match (!self.is_lost()).then(wait).flatten() {
            Some(Ok(_)) if !self.is_lost() => Ok(()),
            Some(Err(error)) => Err(Device.error(format!("the device stopped: {error}"))),
            _ => {
                self.is_lost.store(true, Ordering::Relaxed);
                Err(Device.error("the graphics device was lost"))
            }
        }
    }
}
