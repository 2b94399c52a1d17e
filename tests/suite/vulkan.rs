//! Hosting on somebody else's Vulkan device, through the C interface, under the validation layer.
#![expect(unsafe_code)]

use crate::support::{
    assert_holds,
    instance::{Instance, blank},
    picture::{self, assert_alike, flat},
    program::{Folder, eventually, run_again},
    vulkan::{Device, Frame, RGBA, Submitter},
};
use ash::vk;
use image::{RgbaImage, imageops};
use postfx::c_api::*;
use serde_json::json;
use std::{
    cell::Cell,
    collections::VecDeque,
    ffi::{CStr, c_char},
};

const SIZE: [u32; 2] = [24, 24];
const FOG: &str = r#"/* { "inputs": ["depth", "clouds"] } */
    fn color(c: vec4f, uv: vec2f) -> vec4f { return vec4f(c.rgb * depth(uv).r + clouds(uv).rgb, c.a); }"#;

fn either_way(test: impl Fn(&Device)) {
    [Submitter::Host, Submitter::Postfx].into_iter().for_each(|submitter| test(&Device::new(submitter, true)));
}

fn try_create(
    pipeline: &str,
    vulkan: PostfxVulkan,
    options: PostfxOptions,
) -> Result<Instance, (PostfxStatus, String)> {
    Instance::try_new(pipeline, PostfxOptions { backend: POSTFX_BACKEND_VULKAN, vulkan: &raw const vulkan, ..options })
}

fn create(device: &Device, pipeline: &str) -> Instance {
    try_create(pipeline, device.describe(), blank()).unwrap()
}

fn in_place(color: PostfxVkImage) -> PostfxVkFrame {
    PostfxVkFrame { color, ..blank() }
}

fn draw(frame: &mut Frame, instance: &Instance, given: &PostfxVkFrame) -> u32 {
    frame.insert(|| {
        let (work, drawn) = instance.draw_vk(given);
        drawn.map(|()| work).unwrap()
    })
}

/// A whole frame, which is left in flight.
fn start<'a>(device: &'a Device, instance: &Instance, given: &PostfxVkFrame, input: &[u8]) -> Frame<'a> {
    let mut frame = device.frame();
    frame.write(&given.color, input);
    draw(&mut frame, instance, given);
    let output = if given.output.image == 0 { &given.color } else { &given.output };
    frame.read(output, input.len() as u32 / (given.color.width * given.color.height));
    frame.submit();
    frame
}

fn picture_of(frame: Frame, like: &RgbaImage) -> RgbaImage {
    RgbaImage::from_raw(like.width(), like.height(), frame.finish()).unwrap()
}

fn show(device: &Device, instance: &Instance, given: &PostfxVkFrame, input: &RgbaImage) -> RgbaImage {
    picture_of(start(device, instance, given, input), input)
}

/// This version of the layer follows accesses from one command buffer to the next only if the environment says so.
#[test]
fn the_barriers_hold_with_submits_checked_too() {
    let checks = "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT:VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT";
    run_again("--include-ignored vulkan::the_validation vulkan::depth_and vulkan::two_", |again| {
        again.env("VK_LAYER_ENABLES", checks)
    });
}

#[test]
#[ignore = "it needs the environment of `the_barriers_hold_with_submits_checked_too`"]
fn the_validation_layer_would_notice_a_missing_barrier() {
    let device = Device::new(Submitter::Host, true);
    let (image, mut frame) = (device.image([1, 1], RGBA), device.frame());
    frame.write(&image, &[0; 4]);
    frame.read(&image, 4);
    frame.submit();
    let messages = std::mem::take(&mut *device.messages.lock().unwrap()).concat();
    // The layer's versions spell it differently.
    assert_holds(messages.replace('-', "_"), &["READ_AFTER_WRITE"]);
}

#[test]
fn depth_and_layers_are_read_in_place_either_way_up() {
    let folder = Folder::new();
    folder.write("fog.wgsl", FOG).write(
        "p.json",
        json!({ "passes": [{ "effect": "fog" }, { "effect": "rotate", "params": { "turns": 0.25 } }] }),
    );
    let input = picture::smooth(SIZE);
    let fogged = picture::mapped(&input, |rgb, [_, y]| rgb.map(|part| part * if y > 0.5 { 0.25 } else { 0.5 } + 0.2));
    either_way(|device| {
        for (bottom_up, depth_format) in
            [(0, vk::Format::D32_SFLOAT), (1, vk::Format::D32_SFLOAT_S8_UINT), (1, vk::Format::R32_SFLOAT)]
        {
            let stored =
                |picture: &RgbaImage| if bottom_up == 0 { picture.clone() } else { imageops::flip_vertical(picture) };
            let vulkan = PostfxVulkan { bottom_up, ..device.describe() };
            let instance = try_create(folder.path("p.json").to_str().unwrap(), vulkan, blank()).unwrap();
            let [color, depth, clouds] =
                [(SIZE, RGBA), ([1, 2], depth_format), ([1, 1], RGBA)].map(|(size, format)| device.image(size, format));
            let mut frame = device.frame();
            frame.write(&depth, bytemuck::cast_slice(&if bottom_up == 0 { [0.25_f32, 0.5] } else { [0.5, 0.25] }));
            frame.write(&clouds, &[51; 4]);
            frame.write(&color, &stored(&input));
            let names = [c"clouds".as_ptr()];
            let given = PostfxVkFrame {
                depth,
                layer_names: names.as_ptr(),
                layer_images: &raw const clouds,
                layer_count: 1,
                ..in_place(color)
            };
            draw(&mut frame, &instance, &given);
            frame.read(&color, 4);
            frame.submit();
            assert_alike(&stored(&picture_of(frame, &input)), &imageops::rotate90(&fogged), 1);
            let PostfxStats { missing_layers, programs_awaited, .. } = instance.stats();
            assert_eq!((missing_layers, programs_awaited), (0, 0));
        }
    });
}

#[test]
fn two_frames_are_in_flight_through_commands_reloads_and_resizes() {
    let folder = Folder::new();
    let save = |round: u64| {
        let passes = json!([
            { "effect": "copy", "output": "kept" },
            { "effect": "copy", "inputs": { "source": "kept" } },
            { "effect": if round.is_multiple_of(2) { "invert" } else { "greyscale" }, "params": { "amount": { "channel": "on" } } },
        ]);
        // With marker pixels, every frame also reads the channels back.
        let (channels, markers) =
            (json!([{ "name": "on", "markers": [{ "green": 1, "alpha": 1 }] }]), (round > 3).then_some("particles"));
        let targets = json!({ "kept": { "persistent": true } });
        folder.write(
            "p.json",
            json!({ "markers_from": markers, "channels": channels, "targets": targets, "passes": passes }),
        );
    };
    either_way(|device| {
        save(0);
        let instance = create(device, folder.path("p.json").to_str().unwrap());
        for (round, size) in (0..).zip([SIZE, SIZE, [31, 17], [1, 1], SIZE, SIZE]) {
            let (images, mut in_flight) = ([(); 3].map(|()| device.image(size, RGBA)), VecDeque::new());
            for number in 0..14 {
                if number == 5 {
                    save(round + 1);
                    std::thread::scope(|scope| _ = scope.spawn(|| instance.tell("reload")));
                }
                let (input, is_on) = (picture::noise(size, 100 * round + number), number % 7 > 1);
                instance.tell(&format!("send on {}", u8::from(is_on)));
                let expected = match (round + u64::from(number >= 5)) % 2 {
                    _ if !is_on => input.clone(),
                    0 => picture::inverted(&input),
                    _ => picture::greyed(&input, 1.0),
                };
                let output = if round % 2 == 0 { unsafe { std::mem::zeroed() } } else { images[2] };
                let given = PostfxVkFrame { output, ..in_place(images[number as usize % 2]) };
                in_flight.push_back((start(device, &instance, &given, &input), expected));
                let done = if number == 13 { 2 } else { in_flight.len() - 1 };
                in_flight
                    .drain(..done)
                    .for_each(|(frame, expected)| assert_alike(&picture_of(frame, &expected), &expected, 1));
            }
            device.destroy_images();
        }
        // It is destroyed with a frame still in flight.
        let last = start(device, &instance, &in_place(device.image(SIZE, RGBA)), &picture::smooth(SIZE));
        drop((instance, last));
    });
}

#[test]
fn at_rest_and_in_place_there_is_nothing_to_submit() {
    let device = &Device::new(Submitter::Host, true);
    let (instance, given) = (create(device, "demo"), in_place(device.image(SIZE, RGBA)));
    let handed_over = |command| {
        instance.tell(command);
        let mut frame = device.frame();
        let count = draw(&mut frame, &instance, &given);
        frame.submit();
        count
    };
    eventually("rest", || (handed_over("status") == 0).then_some(()));
    assert_eq!(["send greyscale 0 set", "send rotation 0 from 0"].map(handed_over), [0, 0]);
    assert!(handed_over("send greyscale 1 set") > 0);
    handed_over("send greyscale 0 set");
    eventually("rest", || (handed_over("status") == 0).then_some(()));
}

#[test]
fn each_format_is_served_with_or_without_copies() {
    let (device, folder) = (&Device::new(Submitter::Host, true), Folder::new());
    folder.write("red.wgsl", "fn color(c: vec4f, uv: vec2f) -> vec4f { return vec4f(1.0 - c.r, c.gba); }");
    let path = folder.write("p.json", json!({ "passes": [{ "effect": "red" }] })).path("p.json");
    let halves = |parts: [f32; 4]| parts.map(|part| half::f16::from_f32(part).to_le_bytes()).concat();
    let tens = |red: u32| (red | 500 << 10 | 7 << 20 | 3 << 30).to_le_bytes().to_vec();
    for (format, input, expected) in [
        (vk::Format::R8G8B8A8_SRGB, vec![10, 100, 200, 255], vec![245, 100, 200, 255]),
        (vk::Format::B8G8R8A8_UNORM, vec![10, 100, 200, 255], vec![10, 100, 55, 255]),
        (vk::Format::B8G8R8A8_SRGB, vec![10, 100, 200, 255], vec![10, 100, 55, 255]),
        (vk::Format::A2B10G10R10_UNORM_PACK32, tens(23), tens(1000)),
        (vk::Format::R16G16B16A16_SFLOAT, halves([0.25, 7.5, 0.0, 1.0]), halves([0.75, 7.5, 0.0, 1.0])),
    ] {
        let vulkan = PostfxVulkan { format: format.as_raw() as u32, ..device.describe() };
        let (instance, image) =
            (try_create(path.to_str().unwrap(), vulkan, blank()).unwrap(), device.image([1, 1], format));
        for usage in [image.usage, (vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::COLOR_ATTACHMENT).as_raw()] {
            assert_eq!(
                start(device, &instance, &in_place(PostfxVkImage { usage, ..image }), &input).finish(),
                expected,
                "{format:?}"
            );
        }
        assert_eq!(instance.stats().programs_awaited, 0, "{format:?}");
    }
}

#[test]
fn two_stages_go_into_one_submit_and_a_screenshot_waits_for_none() {
    let (folder, input) = (Folder::new(), picture::smooth(SIZE));
    let passes = json!([{ "effect": "greyscale", "stage": "world" }, { "effect": "invert" }]);
    let (path, stages) = (folder.write("p.json", json!({ "passes": passes })).path("p.json"), [c"world".as_ptr()]);
    either_way(|device| {
        let options = PostfxOptions { stages: stages.as_ptr(), stage_count: 1, allow: POSTFX_ALLOW_FILES, ..blank() };
        let vulkan = PostfxVulkan { bottom_up: 1, ..device.describe() };
        let instance = try_create(path.to_str().unwrap(), vulkan, options).unwrap();
        let (image, mut frame) = (device.image(SIZE, vk::Format::B8G8R8A8_UNORM), device.frame());
        let swapped = RgbaImage::from_fn(24, 24, |x, y| [2, 1, 0, 3].map(|part| input[(x, 23 - y)][part]).into());
        frame.write(&image, &swapped);
        draw(&mut frame, &instance, &PostfxVkFrame { stage: stages[0], ..in_place(image) });
        _ = std::fs::remove_file(folder.path("shot.png"));
        instance.tell(&format!("screenshot {}", folder.path("shot.png").display()));
        draw(&mut frame, &instance, &in_place(image));
        frame.submit();
        assert_eq!((instance.tell("status")["frames"].as_u64(), instance.stats().passes), (Some(1), 2));
        drop(frame);
        // The first frame that finds the copy done saves it.
        eventually("the screenshot", || {
            start(device, &instance, &in_place(image), &swapped);
            folder.path("shot.png").exists().then_some(())
        });
        assert_alike(&folder.picture("shot.png"), &picture::inverted(&picture::greyed(&input, 1.0)), 1);
    });
}

#[test]
fn in_the_background_frames_go_on_and_the_instance_can_end_at_any_moment() {
    let input = picture::smooth(SIZE);
    either_way(|device| {
        let background =
            || try_create("horror", device.describe(), PostfxOptions { background: 1, ..blank() }).unwrap();
        let given = in_place(device.image(SIZE, RGBA));
        for frames in [0, 1, 5] {
            let instance = background();
            (0..frames).for_each(|_| drop(start(device, &instance, &given, &input)));
        }
        let instance = try_create("demo", device.describe(), PostfxOptions { background: 1, ..blank() }).unwrap();
        instance.tell("send greyscale 1 set");
        let shown =
            eventually("the effect", || Some(show(device, &instance, &given, &input)).filter(|shown| *shown != input));
        assert_alike(&shown, &picture::greyed(&input, 1.0), 1);
        assert_eq!((unsafe { postfx_ready(instance.0) }, instance.stats().programs_awaited), (POSTFX_OK, 0));
    });
}

#[test]
fn a_pack_runs_on_a_device_with_no_features() {
    let device = &Device::new(Submitter::Postfx, true);
    let instance = create(device, concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/packs/26.3"));
    let (given, input) = (in_place(device.image(SIZE, RGBA)), flat(SIZE, [200, 100, 0, 255]));
    show(device, &instance, &given, &input);
    instance.tell("/particle minecraft:entity_effect{color:-67174964} ~ ~1 ~");
    // Four fifths of the way to its negative, with its green halved.
    assert_eq!(show(device, &instance, &PostfxVkFrame { time: 1.0, ..given }, &input)[(9, 9)].0, [84, 72, 204, 255]);
}

#[test]
fn a_host_that_cannot_be_served_is_refused_by_name() {
    let (device, other) = (Device::new(Submitter::Host, true), Device::new(Submitter::Postfx, false));
    let (good, null) = (device.describe(), std::ptr::null_mut());
    for (vulkan, expected, cause) in [
        (PostfxVulkan { instance: null, ..good }, POSTFX_ERROR_ARGUMENT, "`instance` is null"),
        (PostfxVulkan { device: null, ..good }, POSTFX_ERROR_ARGUMENT, "`device` is null"),
        (
            PostfxVulkan { physical_device: other.describe().physical_device, ..good },
            POSTFX_ERROR_ARGUMENT,
            "not one of",
        ),
        (PostfxVulkan { queue_family: 99, ..good }, POSTFX_ERROR_ARGUMENT, "no queue family 99"),
        (PostfxVulkan { format: vk::Format::BC7_UNORM_BLOCK.as_raw() as u32, ..good }, POSTFX_ERROR_ARGUMENT, "BC7"),
        (PostfxVulkan { api_version: vk::API_VERSION_1_0, ..good }, POSTFX_ERROR_HOST, "Vulkan 1.0"),
        (PostfxVulkan { timeline_semaphore: 0, ..good }, POSTFX_ERROR_HOST, "`timelineSemaphore`"),
        (
            PostfxVulkan { queue: null, timeline_semaphore: 1, ..other.describe() },
            POSTFX_ERROR_HOST,
            "`timelineSemaphore`",
        ),
    ] {
        let (status, message) = try_create("demo", vulkan, blank()).err().expect(cause);
        assert_eq!(status, expected, "{message}");
        assert_holds(message, &[cause]);
    }
    let options = PostfxOptions { backend: POSTFX_BACKEND_VULKAN, ..blank() };
    assert_holds(Instance::try_new("demo", options).err().unwrap().1, &["`vulkan` is null"]);
}

#[test]
fn a_wrong_image_is_named_and_the_hosts_frame_goes_on() {
    let (device, input) = (&Device::new(Submitter::Host, true), picture::smooth(SIZE));
    let (instance, good, depth) =
        (create(device, "demo"), device.image(SIZE, RGBA), device.image(SIZE, vk::Format::D32_SFLOAT));
    instance.tell("send greyscale 1 set");
    for (given, cause) in [
        (in_place(PostfxVkImage { image: 0, ..good }), "a null handle"),
        (in_place(PostfxVkImage { layout: 0, ..good }), "UNDEFINED"),
        (in_place(PostfxVkImage { width: 0, ..good }), "0x24"),
        (in_place(PostfxVkImage { format: vk::Format::R8G8B8A8_UINT.as_raw() as u32, ..good }), "R8G8B8A8_UINT"),
        (in_place(PostfxVkImage { usage: vk::ImageUsageFlags::COLOR_ATTACHMENT.as_raw(), ..good }), "no usage SAMPLED"),
        (PostfxVkFrame { output: depth, ..in_place(good) }, "the output has no usage COLOR_ATTACHMENT"),
        (in_place(PostfxVkImage { usage: good.usage, ..depth }), "no usage DEPTH_STENCIL_ATTACHMENT"),
        (PostfxVkFrame { stage: c"hud".as_ptr(), ..in_place(good) }, "`hud` is none of the stages"),
    ] {
        let mut frame = device.frame();
        frame.write(&good, &input);
        frame.insert(|| {
            let (work, drawn) = instance.draw_vk(&given);
            assert!(matches!(&drawn, Err((POSTFX_ERROR_ARGUMENT, message)) if message.contains(cause)), "{drawn:?}");
            work
        });
        frame.barrier();
        frame.read(&good, 4);
        frame.submit();
        assert_eq!(picture_of(frame, &input), input);
    }
    assert_eq!(unsafe { postfx_draw_vk(instance.0, &in_place(good), std::ptr::null_mut()) }, POSTFX_ERROR_ARGUMENT);
    assert_alike(&show(device, &instance, &in_place(good), &input), &picture::greyed(&input, 1.0), 1);
}

thread_local! {
    static IS_LOST: Cell<bool> = const { Cell::new(false) };
    /// The real `vkGetInstanceProcAddr`, `vkGetDeviceProcAddr`, and the two by which postfx asks what is done.
    static REAL: Cell<[usize; 4]> = const { Cell::new([0; 4]) };
}

/// `own`, which finds `real` in the slot `index`.
unsafe fn in_place_of(real: vk::PFN_vkVoidFunction, index: usize, own: *const ()) -> vk::PFN_vkVoidFunction {
    let mut all = REAL.get();
    all[index] = real? as usize;
    REAL.set(all);
    unsafe { std::mem::transmute::<*const (), vk::PFN_vkVoidFunction>(own) }
}

unsafe fn real<T>(index: usize) -> T {
    unsafe { std::mem::transmute_copy(&REAL.get()[index]) }
}

unsafe extern "system" fn losable_instance(instance: vk::Instance, name: *const c_char) -> vk::PFN_vkVoidFunction {
    unsafe {
        let found = real::<vk::PFN_vkGetInstanceProcAddr>(0)(instance, name);
        if CStr::from_ptr(name) == c"vkGetDeviceProcAddr" { in_place_of(found, 1, losable_device as _) } else { found }
    }
}

unsafe extern "system" fn losable_device(device: vk::Device, name: *const c_char) -> vk::PFN_vkVoidFunction {
    unsafe extern "system" fn fence(device: vk::Device, fence: vk::Fence) -> vk::Result {
        if IS_LOST.get() {
            vk::Result::ERROR_DEVICE_LOST
        } else {
            unsafe { real::<vk::PFN_vkGetFenceStatus>(2)(device, fence) }
        }
    }
    unsafe extern "system" fn counter(device: vk::Device, semaphore: vk::Semaphore, into: *mut u64) -> vk::Result {
        let ask = || unsafe { real::<vk::PFN_vkGetSemaphoreCounterValue>(3)(device, semaphore, into) };
        if IS_LOST.get() { vk::Result::ERROR_DEVICE_LOST } else { ask() }
    }
    unsafe {
        let found = real::<vk::PFN_vkGetDeviceProcAddr>(1)(device, name);
        match CStr::from_ptr(name).to_bytes() {
            b"vkGetFenceStatus" => in_place_of(found, 2, fence as _),
            b"vkGetSemaphoreCounterValue" => in_place_of(found, 3, counter as _),
            _ => found,
        }
    }
}

#[test]
fn a_lost_device_is_named_and_the_channels_can_still_be_saved() {
    let input = picture::smooth(SIZE);
    either_way(|device| {
        IS_LOST.set(false);
        REAL.set([device.entry.static_fn().get_instance_proc_addr as usize, 0, 0, 0]);
        let vulkan = PostfxVulkan { get_instance_proc_addr: losable_instance as _, ..device.describe() };
        let (instance, given) = (try_create("demo", vulkan, blank()).unwrap(), in_place(device.image(SIZE, RGBA)));
        instance.tell("send greyscale 1 set");
        assert_alike(&show(device, &instance, &given, &input), &picture::greyed(&input, 1.0), 1);
        IS_LOST.set(true);
        for _ in 0..2 {
            let (work, drawn) = instance.draw_vk(&given);
            assert!(
                matches!(&drawn, Err((POSTFX_ERROR_HOST, message)) if message.contains("device was lost")),
                "{drawn:?}"
            );
            assert_eq!(work.command_buffer_count, 0);
        }
        assert_eq!(instance.tell("get greyscale")["output"], 1.0);
    });
}
