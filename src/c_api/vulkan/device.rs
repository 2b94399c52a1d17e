//! A wgpu device on the host's.
//!
//! wgpu takes all that a GPU supports to be enabled. So it is shown a bare Vulkan 1.1 device, whose queue and
//! semaphores are a [`Submits`], and then asks nothing of the host's that it may not have turned on.
#![expect(unsafe_op_in_unsafe_fn)]

use super::submits::Submits;
use crate::c_api::boundary::{Outcome, bad_host};
use ash::{
    khr,
    vk::{self, Handle},
};
use parking_lot::Mutex;
use postfx_gpu::context::GpuContext;
use std::{
    cell::RefCell,
    collections::BTreeMap,
    ffi::{CStr, c_char, c_void},
    sync::Arc,
};
use wgpu::hal::vulkan as hal;

thread_local! {
    /// For the functions below, while this thread opens a device.
    static OPENING: RefCell<Option<Arc<Submits>>> = const { RefCell::new(None) };
}

/// The real function of each device that was opened, since wgpu calls it on any thread.
static CREATE_LAYOUT: Mutex<BTreeMap<vk::Device, vk::PFN_vkCreateDescriptorSetLayout>> = Mutex::new(BTreeMap::new());

pub fn open(submits: &Arc<Submits>) -> Outcome<GpuContext> {
    OPENING.set(Some(submits.clone()));
    // SAFETY: the host keeps its handles alive, and with a callback wgpu destroys none of them.
    let opened = unsafe { wrap(submits) };
    OPENING.set(None);
    opened.map_err(|cause| bad_host(format!("cannot use this Vulkan device: {cause}")))
}

unsafe fn wrap(submits: &Arc<Submits>) -> Result<GpuContext, Box<dyn std::error::Error>> {
    let (host, kept) = (&submits.host, submits.clone());
    let functions = ash::InstanceFnV1_0 {
        get_physical_device_properties: properties,
        enumerate_device_extension_properties: extensions,
        get_device_proc_addr: device_function,
        ..host.instance.fp_v1_0().clone()
    };
    let (v1_1, v1_3) = (host.instance.fp_v1_1().clone(), host.instance.fp_v1_3().clone());
    let instance = hal::Instance::from_raw(
        ash::Entry::from_static_fn(ash::StaticFn { get_instance_proc_addr: instance_function }),
        ash::Instance::from_parts_1_3(host.instance.handle(), functions, v1_1, v1_3),
        vk::API_VERSION_1_1,
        0,
        None,
        vec![khr::get_physical_device_properties2::NAME],
        wgpu::InstanceFlags::empty(),
        Default::default(),
        false,
        Some(Box::new(|| ())),
    )?;
    let exposed = instance.expose_adapter(host.physical_device).ok_or("wgpu refuses it")?;

    CREATE_LAYOUT.lock().insert(host.device.handle(), host.device.fp_v1_0().create_descriptor_set_layout);
    let functions = ash::DeviceFnV1_0 {
        create_descriptor_set_layout,
        get_device_queue: queue,
        queue_submit: submit,
        queue_wait_idle: wait_idle,
        create_semaphore,
        destroy_semaphore,
        ..host.device.fp_v1_0().clone()
    };
    let (v1_1, v1_2, v1_3) =
        (host.device.fp_v1_1().clone(), host.device.fp_v1_2().clone(), host.device.fp_v1_3().clone());
    // These need no feature of Vulkan's.
    let formats =
        wgpu::Features::DEPTH32FLOAT_STENCIL8 | wgpu::Features::FLOAT32_BLENDABLE | wgpu::Features::FLOAT32_FILTERABLE;
    let descriptor = GpuContext::descriptor(exposed.features & formats, exposed.capabilities.limits.clone());
    let device = exposed.adapter.device_from_raw(
        ash::Device::from_parts_1_3(host.device.handle(), functions, v1_1, v1_2, v1_3),
        Some(Box::new(move || drop(kept))),
        &[khr::timeline_semaphore::NAME],
        descriptor.required_features,
        &descriptor.required_limits,
        &wgpu::MemoryHints::MemoryUsage,
        host.queue_family,
        0,
    )?;
    let adapter = wgpu::Instance::from_hal::<hal::Api>(instance).create_adapter_from_hal(exposed);
    let opened = adapter.create_device_from_hal(device, &descriptor);
    Ok(GpuContext::of(adapter, opened)?)
}

/// A handle that is the address of the `Submits` being opened, which the device keeps alive. Later, one for nothing.
fn handle<T: Handle>() -> T {
    T::from_raw(OPENING.with_borrow(|submits| submits.as_ref().map_or(1, |submits| Arc::as_ptr(submits) as u64)))
}

unsafe fn submits<'a>(handle: impl Handle) -> &'a Submits {
    &*(handle.as_raw() as *const Submits)
}

/// The struct of a kind in a chain.
pub unsafe fn in_chain<T: vk::TaggedStructure>(first: *const c_void) -> Option<*mut T> {
    let link = |pointer: *const vk::BaseInStructure<'static>| (!pointer.is_null()).then_some(pointer);
    let mut chain = std::iter::successors(link(first.cast()), |&own| link((*own).p_next));
    chain.find(|&own| (*own).s_type == T::STRUCTURE_TYPE).map(|own| own.cast_mut().cast())
}

unsafe extern "system" fn instance_function(_: vk::Instance, name: *const c_char) -> vk::PFN_vkVoidFunction {
    let function = match CStr::from_ptr(name).to_bytes() {
        b"vkGetPhysicalDeviceProperties2KHR" => more_properties as *const c_void,
        b"vkGetPhysicalDeviceFeatures2KHR" => features as *const c_void,
        _ => std::ptr::null(),
    };
    std::mem::transmute::<*const c_void, vk::PFN_vkVoidFunction>(function)
}

unsafe extern "system" fn device_function(_: vk::Device, name: *const c_char) -> vk::PFN_vkVoidFunction {
    let function = match CStr::from_ptr(name).to_bytes() {
        b"vkGetSemaphoreCounterValueKHR" => counter as *const c_void,
        b"vkWaitSemaphoresKHR" => wait as *const c_void,
        _ => std::ptr::null(),
    };
    std::mem::transmute::<*const c_void, vk::PFN_vkVoidFunction>(function)
}

unsafe extern "system" fn properties(device: vk::PhysicalDevice, into: *mut vk::PhysicalDeviceProperties) {
    let real =
        OPENING.with_borrow(|own| own.as_ref().map(|own| own.host.instance.get_physical_device_properties(device)));
    into.write(real.unwrap_or_default().api_version(vk::API_VERSION_1_1));
}

/// What every device of Vulkan 1.1 has.
unsafe extern "system" fn more_properties(_: vk::PhysicalDevice, into: *mut vk::PhysicalDeviceProperties2) {
    if let Some(limits) = in_chain::<vk::PhysicalDeviceMaintenance3Properties>((*into).p_next) {
        ((*limits).max_per_set_descriptors, (*limits).max_memory_allocation_size) = (1024, 1 << 30);
    }
}

unsafe extern "system" fn features(_: vk::PhysicalDevice, into: *mut vk::PhysicalDeviceFeatures2) {
    if let Some(timeline) = in_chain::<vk::PhysicalDeviceTimelineSemaphoreFeatures>((*into).p_next) {
        (*timeline).timeline_semaphore = vk::TRUE;
    }
}

unsafe extern "system" fn extensions(
    _: vk::PhysicalDevice,
    _: *const c_char,
    count: *mut u32,
    into: *mut vk::ExtensionProperties,
) -> vk::Result {
    *count = 1;
    if !into.is_null() {
        into.write(
            vk::ExtensionProperties::default().extension_name(khr::timeline_semaphore::NAME).unwrap_or_default(),
        );
    }
    vk::Result::SUCCESS
}

/// wgpu always chains the bindings' flags, which Vulkan 1.1 does not have. Ours are all 0.
unsafe extern "system" fn create_descriptor_set_layout(
    device: vk::Device,
    info: *const vk::DescriptorSetLayoutCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    into: *mut vk::DescriptorSetLayout,
) -> vk::Result {
    let Some(create) = CREATE_LAYOUT.lock().get(&device).copied() else { return vk::Result::ERROR_UNKNOWN };
    create(device, &vk::DescriptorSetLayoutCreateInfo { p_next: std::ptr::null(), ..*info }, allocator, into)
}

unsafe extern "system" fn queue(_: vk::Device, _: u32, _: u32, into: *mut vk::Queue) {
    *into = handle();
}

unsafe extern "system" fn create_semaphore(
    _: vk::Device,
    _: *const vk::SemaphoreCreateInfo,
    _: *const vk::AllocationCallbacks,
    into: *mut vk::Semaphore,
) -> vk::Result {
    *into = handle();
    vk::Result::SUCCESS
}

unsafe extern "system" fn destroy_semaphore(_: vk::Device, _: vk::Semaphore, _: *const vk::AllocationCallbacks) {}

/// wgpu submits one batch, whose last signal is its timeline's. The others only order its submits, as barriers do here.
unsafe extern "system" fn submit(queue: vk::Queue, _: u32, info: *const vk::SubmitInfo, _: vk::Fence) -> vk::Result {
    let vk::SubmitInfo { p_next, p_command_buffers, command_buffer_count, .. } = *info;
    let Some(timeline) = in_chain::<vk::TimelineSemaphoreSubmitInfo>(p_next) else { return vk::Result::ERROR_UNKNOWN };
    let number = *(*timeline).p_signal_semaphore_values.add((*timeline).signal_semaphore_value_count as usize - 1);
    submits(queue).gather(std::slice::from_raw_parts(p_command_buffers, command_buffer_count as usize), number);
    vk::Result::SUCCESS
}

/// wgpu calls it only at its end, before which we have waited.
unsafe extern "system" fn wait_idle(_: vk::Queue) -> vk::Result {
    vk::Result::SUCCESS
}

unsafe extern "system" fn counter(_: vk::Device, timeline: vk::Semaphore, into: *mut u64) -> vk::Result {
    *into = submits(timeline).poll();
    vk::Result::SUCCESS
}

/// It never waits, since the host may not have submitted yet.
unsafe extern "system" fn wait(_: vk::Device, info: *const vk::SemaphoreWaitInfo, _: u64) -> vk::Result {
    if submits(*(*info).p_semaphores).poll() >= *(*info).p_values { vk::Result::SUCCESS } else { vk::Result::TIMEOUT }
}
