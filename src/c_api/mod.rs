//! The C interface, from which `bindings/c/postfx.h` is generated. Not part of the library's Rust interface.
//!
//! Every function trusts that a pointer which is not null leads to what the header says.
#![expect(unsafe_code)]

mod boundary;
mod callbacks;
mod frame;
mod instance;
mod opengl;
mod pixels;
mod screenshot;
mod types;
/// cbindgen:ignore
mod vulkan;
/// cbindgen:ignore
mod vulkan_layer;

pub use instance::Postfx;
pub use types::*;

use boundary::{
    Failure, Outcome, StructOut, TextOut, WithStatus, call, null, optional_struct, optional_text, required_struct,
    slice, text,
};
use frame::{FrameSettings, Images, check_size, layers};
use instance::Backend;
use postfx_core::{
    channel::DriveRequest,
    command::{self, Command},
    limits,
    spec::Numbers,
};
use std::ffi::{CString, c_char};

/// The `POSTFX_ABI_VERSION` that the library was built with. Compare the two before any other call.
#[unsafe(no_mangle)]
pub extern "C" fn postfx_abi_version() -> u32 {
    POSTFX_ABI_VERSION
}

/// The message of this thread's last error. It is never null, and the next error is written over it.
#[unsafe(no_mangle)]
pub extern "C" fn postfx_last_error() -> *const c_char {
    boundary::last_error()
}

/// Loads a pipeline and compiles its shaders, or with `background` starts to. For `POSTFX_BACKEND_OPENGL`, the
/// context must be current.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn postfx_create(options: *const PostfxOptions, instance: *mut *mut Postfx) -> PostfxStatus {
    call(|| unsafe {
        let instance = instance.as_mut().ok_or_else(|| null("instance"))?;
        *instance = std::ptr::null_mut();
        *instance = Box::into_raw(Box::new(Postfx::new(&required_struct("options", options)?)?));
        Ok(())
    })
}

/// `POSTFX_OK` if the next frame draws the pipeline that was last loaded, and `POSTFX_LOADING` until then. Once
/// a start, a compile or a `reload` has failed, it is that error until a load succeeds. Any thread may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn postfx_ready(instance: *const Postfx) -> PostfxStatus {
    let mut is_ready = false;
    let status =
        call(|| unsafe { handle(instance) }?.controller.is_ready().map(|found| is_ready = found).map_err(load_failure));
    if status == POSTFX_OK && !is_ready { POSTFX_LOADING } else { status }
}

/// Waits until `postfx_ready` has another answer than `POSTFX_LOADING`, and gives it. For `POSTFX_BACKEND_OPENGL`,
/// the context must be current.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn postfx_wait(instance: *const Postfx) -> PostfxStatus {
    call(|| unsafe { handle(instance) }?.wait()?.map_err(load_failure))
}

/// Replaces the pipeline, as the command `load` does, but needs no `POSTFX_ALLOW_FILES`. It reads the files, so call
/// it on a thread that does not draw. Once it has returned, the new channels exist.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn postfx_load(instance: *const Postfx, pipeline: *const c_char) -> PostfxStatus {
    call(|| unsafe { handle(instance)?.load(text("pipeline", pipeline)?.as_ref()).map_err(load_failure) })
}

/// Ends an instance, on which no other call may be under way. No callback comes after it. Unless the
/// instance's OpenGL context is current, its objects are left for that context to free. On Vulkan it waits for its
/// own work, all of which must have been submitted. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn postfx_destroy(instance: *mut Postfx) {
    call(|| {
        drop((!instance.is_null()).then(|| unsafe { Box::from_raw(instance) }));
        Ok(())
    });
}

/// Adds bytes to the file that a `PostfxReadAsset` is supplying.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn postfx_asset_write(asset: *mut PostfxAsset, bytes: *const u8, length: usize) -> PostfxStatus {
    call(|| unsafe {
        let PostfxAsset(file) = asset.as_mut().ok_or_else(|| null("asset"))?;
        // One byte past the limit is enough for the loader to refuse the file by name.
        let room = (limits::IMAGE_FILE_BYTES + 1).saturating_sub(file.len());
        file.extend_from_slice(slice("bytes", bytes, length.min(room))?);
        Ok(())
    })
}

/// Runs one command line, from any thread. One that is refused gives `POSTFX_ERROR_INPUT`. Unless `reply`
/// is null it gets the line of JSON, also then, to free with `postfx_free_string`; or null for a comment.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn postfx_command(
    instance: *const Postfx,
    line: *const c_char,
    reply: *mut *mut c_char,
) -> PostfxStatus {
    call(|| unsafe {
        let (reply, instance) = (TextOut::new(reply), handle(instance)?);
        let Some(command) = Command::parse(text("line", line)?) else { return Ok(()) };
        let outcome = command.and_then(|command| instance.run(command));
        let refusal = outcome.as_ref().map(drop).with_status(POSTFX_ERROR_INPUT);
        reply.set(&command::reply(outcome));
        refusal
    })
}

/// Gives a channel a target, from any thread. It counts from the next frame's time. `motion` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn postfx_send(
    instance: *const Postfx,
    channel: *const c_char,
    target: f64,
    motion: *const PostfxMotion,
) -> PostfxStatus {
    unsafe { postfx_send_vector(instance, channel, &raw const target, 1, motion) }
}

/// As `postfx_send`, for a channel of `count` numbers. A motion's `from` counts for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn postfx_send_vector(
    instance: *const Postfx,
    channel: *const c_char,
    target: *const f64,
    count: usize,
    motion: *const PostfxMotion,
) -> PostfxStatus {
    call(|| unsafe {
        let unless_zero = |value: f64| (value != 0.0).then_some(value);
        let mut request = DriveRequest::default();
        if let Some(motion) = optional_struct("motion", motion)? {
            request.op = optional_text("op", motion.op)?.map(str::parse).transpose().with_status(POSTFX_ERROR_INPUT)?;
            (request.rate, request.max_speed) = (unless_zero(motion.rate), unless_zero(motion.max_speed));
            (request.over, request.from) =
                (unless_zero(motion.over), (motion.has_from != 0).then(|| Numbers::one(motion.from)));
            request.ease =
                optional_text("ease", motion.ease)?.map(str::parse).transpose().with_status(POSTFX_ERROR_INPUT)?;
        }
        let (channel, target) = (text("channel", channel)?, slice("target", target, count)?);
        handle(instance)?.controller.drive(channel, target, request).with_status(POSTFX_ERROR_INPUT)
    })
}

/// Starts a cue, or starts it again, as if `at` seconds before the next frame's time, from any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn postfx_play(instance: *const Postfx, cue: *const c_char, at: f64) -> PostfxStatus {
    call(|| unsafe { handle(instance)?.controller.play(text("cue", cue)?, at).with_status(POSTFX_ERROR_INPUT) })
}

/// Drops the steps of a cue that have not begun, from any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn postfx_stop(instance: *const Postfx, cue: *const c_char) -> PostfxStatus {
    call(|| unsafe { handle(instance)?.controller.stop(text("cue", cue)?).with_status(POSTFX_ERROR_INPUT) })
}

/// Replaces constant parameters from the next frame on, with no compile, from any thread. No frame sees only some of
/// them, and after an error none has changed. They last until `reset`, or until a reload changes them in the file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn postfx_set(instance: *const Postfx, params: *const PostfxParam, count: usize) -> PostfxStatus {
    call(|| unsafe {
        let read = |param: &PostfxParam| Ok((text("name", param.name)?, slice("values", param.values, param.count)?));
        let params = slice("params", params, count)?.iter().map(read).collect::<Outcome<Vec<_>>>()?;
        handle(instance)?.controller.set_all(params).with_status(POSTFX_ERROR_INPUT)
    })
}

/// Returns the names of the channels, each with a line feed after it, to free with `postfx_free_string`, from any
/// thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn postfx_channels(instance: *const Postfx, names: *mut *mut c_char) -> PostfxStatus {
    call(|| unsafe {
        let names = TextOut::required("names", names)?;
        names.set(&String::from_iter(handle(instance)?.controller.channels().into_iter().map(|name| name + "\n")));
        Ok(())
    })
}

/// Tells what the last frame drew, from any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn postfx_stats(instance: *const Postfx, stats: *mut PostfxStats) -> PostfxStatus {
    call(|| unsafe {
        let (stats, found) = (StructOut::new("stats", stats)?, handle(instance)?.controller.0.stats.lock().clone());
        let crate::Stats { texture_bytes, programs_compiled, programs_awaited, .. } = found;
        let [passes, copies, missing_layers] =
            [found.passes, found.copies, found.missing_layers.len()].map(|count| count as u32);
        stats.set(PostfxStats {
            size: 0,
            passes,
            copies,
            missing_layers,
            texture_bytes,
            programs_compiled,
            programs_awaited,
        });
        Ok(())
    })
}

/// Reads a channel at the last frame's time, with every input so far, from any thread. Of a channel of several
/// numbers, name one, as in `tint.x` to `tint.w`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn postfx_get(
    instance: *const Postfx,
    channel: *const c_char,
    reading: *mut PostfxReading,
) -> PostfxStatus {
    call(|| unsafe {
        let reading = StructOut::new("reading", reading)?;
        let found = handle(instance)?.controller.get(text("channel", channel)?).with_status(POSTFX_ERROR_INPUT)?;
        let crate::Reading { seen, output, target, speed, age, .. } = found;
        reading.set(PostfxReading { size: 0, seen: seen.into(), output, target, speed, age });
        Ok(())
    })
}

/// Returns every channel's motion as text, to free with `postfx_free_string`, from any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn postfx_save_state(instance: *const Postfx, state: *mut *mut c_char) -> PostfxStatus {
    call(|| unsafe {
        TextOut::required("state", state)?.set(&handle(instance)?.controller.save_state());
        Ok(())
    })
}

/// Lets the channels go on from the next frame as if no time had passed since `postfx_save_state`, from any
/// thread. They are matched by name, and one that was not saved starts afresh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn postfx_restore_state(instance: *const Postfx, state: *const c_char) -> PostfxStatus {
    call(|| unsafe {
        handle(instance)?.controller.restore_state(text("state", state)?).with_status(POSTFX_ERROR_INPUT)
    })
}

/// Starts, or with 0 stops, reloading whenever one of the pipeline's files is saved. Errors go to the log.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn postfx_watch(instance: *const Postfx, on: u32) -> PostfxStatus {
    call(|| unsafe { handle(instance)?.watch(on != 0) })
}

/// Takes commands on `PORT` (on loopback), `HOST:PORT` or `unix:PATH`, or with a null `address` stops.
/// `token` may be null unless other machines can connect. Unless `bound` is null it gets the real address,
/// to free with `postfx_free_string`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn postfx_listen(
    instance: *const Postfx,
    address: *const c_char,
    token: *const c_char,
    bound: *mut *mut c_char,
) -> PostfxStatus {
    call(|| unsafe {
        let (bound, instance, token) = (TextOut::new(bound), handle(instance)?, optional_text("token", token)?);
        match optional_text("address", address)? {
            Some(address) => bound.set(&instance.listen(address, token)?.to_string()),
            None => instance.stop_listening(),
        }
        Ok(())
    })
}

/// 1 once `quit` has come, under `POSTFX_ALLOW_QUIT`. What that means is up to the host.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn postfx_quit_requested(instance: *const Postfx) -> u32 {
    unsafe { instance.as_ref() }.is_some_and(Postfx::quit_requested).into()
}

/// Frees a string that postfx handed over. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn postfx_free_string(text: *mut c_char) {
    drop((!text.is_null()).then(|| unsafe { CString::from_raw(text) }));
}

/// Draws a frame in the instance's context, which must be current, and leaves its state as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn postfx_draw_gl(instance: *const Postfx, frame: *const PostfxGlFrame) -> PostfxStatus {
    call(|| unsafe {
        let frame = required_struct("frame", frame)?;
        check_size(frame.width, frame.height)?;
        let settings = FrameSettings::new(frame.view, frame.time, frame.scroll, frame.camera, frame.stage)?;
        let depth = Some(frame.depth_texture).filter(|&name| name != 0);
        let layers = layers(depth, frame.layer_names, ("layer_textures", frame.layer_textures), frame.layer_count)?;
        let names = Images { main: frame.color_texture, output: frame.output_texture, layers };
        handle(instance)?.draw(|backend, screenshot| match backend {
            Backend::OpenGl(host) => {
                host.draw(names, frame.framebuffer, [frame.width, frame.height], &settings, screenshot)
            }
            other => Err(other.wrong_call()),
        })
    })
}

/// Records a frame on the host's Vulkan device, with no wait. Any one thread at a time may call it.
///
/// If the instance has a queue, postfx submits to it and `work` may be null. Otherwise the host submits what `work`
/// gets, even after an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn postfx_draw_vk(
    instance: *const Postfx,
    frame: *const PostfxVkFrame,
    work: *mut PostfxVkWork,
) -> PostfxStatus {
    call(|| unsafe {
        let work = (!work.is_null()).then(|| StructOut::new("work", work)).transpose()?;
        let frame = required_struct("frame", frame)?;
        let settings = FrameSettings::new(frame.view, frame.time, frame.scroll, frame.camera, frame.stage)?;
        let [output, depth] = [frame.output, frame.depth].map(|given| (given.image != 0).then_some(given));
        let layers = layers(depth, frame.layer_names, ("layer_images", frame.layer_images), frame.layer_count)?;
        let images = Images { main: frame.color, output: output.unwrap_or(frame.color), layers };
        handle(instance)?.draw(|backend, screenshot| match backend {
            Backend::Vulkan(host) => host.draw(&images, &settings, screenshot, work),
            other => Err(other.wrong_call()),
        })
    })
}

/// Draws a frame from memory to memory, and waits for it. Any one thread at a time may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn postfx_draw_pixels(instance: *const Postfx, frame: *const PostfxPixelFrame) -> PostfxStatus {
    call(|| unsafe {
        let frame = required_struct("frame", frame)?;
        check_size(frame.width, frame.height)?;
        let settings = FrameSettings::new(frame.view, frame.time, frame.scroll, frame.camera, frame.stage)?;
        let count = frame.width as usize * frame.height as usize;
        if frame.output.is_null() {
            return Err(null("output"));
        }
        handle(instance)?.draw(|backend, screenshot| {
            let Backend::Pixels(pixels) = backend else { return Err(backend.wrong_call()) };
            let depth = slice("depth", frame.depth, if frame.depth.is_null() { 0 } else { count })?;
            let image = pixels.draw(&frame, slice("input", frame.input, 4 * count)?, depth, &settings)?;
            std::slice::from_raw_parts_mut(frame.output, 4 * count)
                .copy_from_slice(&pixels::reorder_rows(&frame, &image));
            screenshot.take().into_iter().zip([image]).for_each(|(screenshot, image)| screenshot.save(Ok(image)));
            Ok(())
        })
    })
}

unsafe fn handle<'a>(instance: *const Postfx) -> Outcome<&'a Postfx> {
    unsafe { instance.as_ref() }.ok_or_else(|| null("instance"))
}

/// An error that no file caused is the device's.
fn load_failure(error: crate::Error) -> Failure {
    let is_the_devices = error.kind() == crate::ErrorKind::Device && error.file().is_none();
    Failure(if is_the_devices { POSTFX_ERROR_HOST } else { POSTFX_ERROR_INPUT }, error.to_string())
}
