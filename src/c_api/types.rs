//! The structs and constants of the C interface. Their doc comments are the header's.

use std::ffi::{c_char, c_void};

/// Changes only if a program built against an older header would break.
pub const POSTFX_ABI_VERSION: u32 = 1;

/// `POSTFX_OK`, or one of the errors. `postfx_last_error` then has the message.
pub type PostfxStatus = i32;
/// Success.
pub const POSTFX_OK: PostfxStatus = 0;
/// A null or wrong argument.
pub const POSTFX_ERROR_ARGUMENT: PostfxStatus = 1;
/// An error in a pipeline, an effect, a command or saved state, or an address that cannot be used.
pub const POSTFX_ERROR_INPUT: PostfxStatus = 2;
/// No context or device that can be served, or not the context that the instance was made in.
pub const POSTFX_ERROR_HOST: PostfxStatus = 3;
/// The frame could not be drawn. A later one may be.
pub const POSTFX_ERROR_DRAW: PostfxStatus = 4;
/// A bug in postfx. After one in a draw, the instance draws no more.
pub const POSTFX_ERROR_INTERNAL: PostfxStatus = 5;
/// What a `PostfxReadAsset` gives for a file that it does not have.
pub const POSTFX_ERROR_NOT_FOUND: PostfxStatus = 6;
/// No error: what `postfx_ready` gives while a pipeline is being loaded.
pub const POSTFX_LOADING: PostfxStatus = 7;

/// Draws in the OpenGL context that is current, with `postfx_draw_gl`.
pub const POSTFX_BACKEND_OPENGL: u32 = 0;
/// Draws on a Vulkan, Direct3D 12 or Metal device of its own, with `postfx_draw_pixels`.
pub const POSTFX_BACKEND_PIXELS: u32 = 1;
/// Draws with the host's Vulkan device, with `postfx_draw_vk`.
pub const POSTFX_BACKEND_VULKAN: u32 = 2;

/// Lets `postfx_command` take `load` and `screenshot`. A socket never does.
pub const POSTFX_ALLOW_FILES: u32 = 1;
/// Lets `quit` set what `postfx_quit_requested` gives.
pub const POSTFX_ALLOW_QUIT: u32 = 2;

/// Something failed, such as a reload.
pub const POSTFX_LOG_ERROR: i32 = 1;
/// Something is probably not as it was meant, such as a missing input.
pub const POSTFX_LOG_WARNING: i32 = 2;
/// Information, such as a reload that worked.
pub const POSTFX_LOG_INFO: i32 = 3;

/// Takes the bytes of one file, through `postfx_asset_write`.
pub struct PostfxAsset(pub(super) Vec<u8>);

/// Takes a message, on any thread. It must make no call to postfx or to OpenGL.
pub type PostfxLog = Option<unsafe extern "C" fn(user: *mut c_void, level: i32, message: *const c_char)>;

/// Supplies a file, on any thread: it calls `postfx_asset_write` and gives `POSTFX_OK`, or else gives
/// `POSTFX_ERROR_NOT_FOUND` or another error. `path` is relative, with `/` between its parts and no `..`.
/// It must make no other call to postfx.
pub type PostfxReadAsset =
    Option<unsafe extern "C" fn(user: *mut c_void, path: *const c_char, asset: *mut PostfxAsset) -> PostfxStatus>;

/// What an instance is made from.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PostfxOptions {
    /// `sizeof(PostfxOptions)`.
    pub size: u32,
    /// One of `POSTFX_BACKEND_*`.
    pub backend: u32,
    /// Any of `POSTFX_ALLOW_*`.
    pub allow: u32,
    /// The internal format of the colour textures, for which shaders are compiled beforehand. 0 is `GL_RGBA8`.
    pub gl_format: u32,
    /// A file, or the name of a built-in pipeline. Null is `demo`.
    pub pipeline: *const c_char,
    /// The player's name, so that a `/particle` line for somebody else is skipped. May be null.
    pub player: *const c_char,
    /// Reads every file instead of the disk. May be null.
    pub read_asset: PostfxReadAsset,
    /// May be null.
    pub log: PostfxLog,
    /// Handed to both callbacks.
    pub user: *mut c_void,
    /// Not 0 to return at once, and read and compile the pipeline in the background. Until `postfx_ready` says so,
    /// frames pass unchanged and commands are taken. No later load compiles on its caller's thread either.
    pub background: u32,
    /// How many `stages` there are, up to 16.
    pub stage_count: u32,
    /// The names of the stages that the host draws by themselves, in its order. A frame that names no stage comes
    /// last, and draws all other passes.
    pub stages: *const *const c_char,
    /// For `POSTFX_BACKEND_VULKAN`.
    pub vulkan: *const PostfxVulkan,
}

/// The host's Vulkan device, which must outlive the instance. It needs Vulkan 1.1, and no extension.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PostfxVulkan {
    /// `sizeof(PostfxVulkan)`.
    pub size: u32,
    /// The `apiVersion` that `instance` was made with.
    pub api_version: u32,
    /// `vkGetInstanceProcAddr`. With null, it is the system's.
    pub get_instance_proc_addr: *const c_void,
    /// A `VkInstance`.
    pub instance: *mut c_void,
    /// A `VkPhysicalDevice`.
    pub physical_device: *mut c_void,
    /// A `VkDevice`.
    pub device: *mut c_void,
    /// A `VkQueue` for postfx to submit to, only during `postfx_draw_vk`. With null, the host submits.
    pub queue: *mut c_void,
    /// The family of the queue that gets the work, whoever submits it. It must do graphics.
    pub queue_family: u32,
    /// Not 0 if `device` was made with the feature `timelineSemaphore`, which a host that submits needs.
    pub timeline_semaphore: u32,
    /// The `VkFormat` of the colour images, for which shaders are compiled beforehand. 0 is `R8G8B8A8_UNORM`.
    pub format: u32,
    /// Not 0 if an image's first row is its bottom, as in Minecraft.
    pub bottom_up: u32,
}

/// A value for a constant parameter.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PostfxParam {
    /// `PASS.PARAM`, where `PASS` is a pass's name or an effect's.
    pub name: *const c_char,
    /// A number for each component. A matrix goes column by column.
    pub values: *const f64,
    /// How many of those there are.
    pub count: usize,
}

/// What the last frame drew, in all its stages.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PostfxStats {
    /// `sizeof(PostfxStats)`, set by the caller.
    pub size: u32,
    /// Draws of a whole target.
    pub passes: u32,
    /// Copies from one texture to another.
    pub copies: u32,
    /// How many layers the pipeline reads and the host did not supply. The log names them.
    pub missing_layers: u32,
    /// The size of every texture that postfx made and still holds.
    pub texture_bytes: u64,
    /// Programs compiled since the start.
    pub programs_compiled: u64,
    /// Those among them that a frame could not do without.
    pub programs_awaited: u64,
}

/// How a channel moves to a target. What is left at zero comes from the pipeline.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PostfxMotion {
    /// `sizeof(PostfxMotion)`.
    pub size: u32,
    /// Not 0 to jump to `from` first.
    pub has_from: u32,
    /// `set`, `linear`, `linear_wrap`, `accelerated`, `accelerated_wrap` or `eased`.
    pub op: *const c_char,
    /// Units a second, or a second squared.
    pub rate: f64,
    /// A cap for the accelerated operations.
    pub max_speed: f64,
    /// See `has_from`.
    pub from: f64,
    /// The seconds in which it arrives, in place of an `op`.
    pub over: f64,
    /// The curve that goes with `over`: a name such as `out_cubic`, or four numbers as in CSS's `cubic-bezier`.
    pub ease: *const c_char,
}

/// A channel at one moment.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PostfxReading {
    /// `sizeof(PostfxReading)`, set by the caller.
    pub size: u32,
    /// 1 once it has had an input.
    pub seen: u32,
    /// Its value.
    pub output: f64,
    /// Where it is going.
    pub target: f64,
    /// In units a second, with its sign.
    pub speed: f64,
    /// Seconds since the target last changed, up to 600.
    pub age: f64,
}

/// How a depth buffer was drawn. A number that is left at zero has its default.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PostfxCamera {
    /// `sizeof(PostfxCamera)`.
    pub size: u32,
    /// Not 0 if the near plane has depth 1.
    pub reversed_depth: u32,
    /// 0.05 by default.
    pub near_plane: f32,
    /// 512 by default.
    pub far_plane: f32,
    /// The vertical field of view in degrees: 70 by default.
    pub fov: f32,
    /// From the world, counted from `position`, to the camera, column by column: the identity by default.
    pub view_matrix: [f32; 16],
    /// Not 0 if `projection_matrix` gives depths from 0 to 1, as in Vulkan, and not from -1 to 1.
    pub depth_zero_to_one: u32,
    /// The place in the world that `view_matrix` counts from. With the camera's own place here, and only a rotation
    /// in `view_matrix`, effects stay exact however far it is from the world's origin.
    pub position: [f64; 3],
    /// The host's perspective matrix, column by column. Unless it is all zeros, it takes the place of
    /// `reversed_depth`, the planes and `fov`.
    pub projection_matrix: [f32; 16],
}

/// One frame in the host's OpenGL context. Every texture is a `GL_TEXTURE_2D`, of which level 0 is used.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PostfxGlFrame {
    /// `sizeof(PostfxGlFrame)`.
    pub size: u32,
    /// Which of 16 views, such as two eyes. The channels step when a view is drawn again.
    pub view: u32,
    /// The host's clock in seconds. A step back counts as standing still.
    pub time: f64,
    /// The size of the colour texture, and of the part of `framebuffer` that is used.
    pub width: u32,
    /// See `width`.
    pub height: u32,
    /// The image. With 0, it is what `framebuffer` holds.
    pub color_texture: u32,
    /// Where the result goes, which may be `color_texture`. With 0, it goes into `framebuffer`.
    pub output_texture: u32,
    /// Its first draw buffer is used in place of either texture. 0 is the window's.
    pub framebuffer: u32,
    /// A depth texture, or raw depth values in a texture's red. 0 for none.
    pub depth_texture: u32,
    /// May be null.
    pub camera: *const PostfxCamera,
    /// The names of targets that the host fills.
    pub layer_names: *const *const c_char,
    /// A texture for each name.
    pub layer_textures: *const u32,
    /// How many of those there are.
    pub layer_count: u32,
    /// What shaders read as `frame.scroll`.
    pub scroll: f32,
    /// One of the options' `stages`, or null for all other passes. All stages of a frame see the same channels.
    pub stage: *const c_char,
}

/// One frame in memory: four bytes a pixel, red first, in rows from the top with no gaps.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PostfxPixelFrame {
    /// `sizeof(PostfxPixelFrame)`.
    pub size: u32,
    /// As in `PostfxGlFrame`.
    pub view: u32,
    /// The host's clock in seconds.
    pub time: f64,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// The image.
    pub input: *const u8,
    /// Where the result goes, which may be `input`.
    pub output: *mut u8,
    /// A raw depth value for each pixel. May be null.
    pub depth: *const f32,
    /// May be null.
    pub camera: *const PostfxCamera,
    /// Not 0 if the rows run from the bottom, as `glReadPixels` gives them.
    pub bottom_up: u32,
    /// What shaders read as `frame.scroll`.
    pub scroll: f32,
    /// One of the options' `stages`, or null for all other passes. All stages of a frame see the same channels.
    pub stage: *const c_char,
}

/// One of the host's Vulkan images: 2D, with one sample and optimal tiling. Its first level and layer are used.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PostfxVkImage {
    /// A `VkImage`, or 0 for none.
    pub image: u64,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Its `VkFormat`.
    pub format: u32,
    /// Its `VkImageUsageFlags`. What is read needs `SAMPLED`, and what is written `COLOR_ATTACHMENT`. Depth also
    /// needs `DEPTH_STENCIL_ATTACHMENT`. With `TRANSFER_SRC` and `TRANSFER_DST` too, a copy takes the place of a pass.
    pub usage: u32,
    /// The `VkImageLayout` that it has when postfx's work begins, and has again after it.
    pub layout: u32,
    /// 0.
    pub reserved: u32,
}

/// One frame in the host's Vulkan images, which may be other ones in every frame.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PostfxVkFrame {
    /// `sizeof(PostfxVkFrame)`.
    pub size: u32,
    /// As in `PostfxGlFrame`.
    pub view: u32,
    /// The host's clock in seconds.
    pub time: f64,
    /// The image.
    pub color: PostfxVkImage,
    /// Where the result goes. With none, `color` is changed in place.
    pub output: PostfxVkImage,
    /// A depth image, or raw depth values in an image's red. May be none.
    pub depth: PostfxVkImage,
    /// May be null.
    pub camera: *const PostfxCamera,
    /// The names of targets that the host fills.
    pub layer_names: *const *const c_char,
    /// An image for each name.
    pub layer_images: *const PostfxVkImage,
    /// How many of those there are.
    pub layer_count: u32,
    /// What shaders read as `frame.scroll`.
    pub scroll: f32,
    /// As in `PostfxGlFrame`.
    pub stage: *const c_char,
}

/// What a host that submits must add to its frame: all of it, once, and in the order of the calls that gave it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PostfxVkWork {
    /// `sizeof(PostfxVkWork)`, set by the caller.
    pub size: u32,
    /// With 0 there is nothing to do, and nothing to signal.
    pub command_buffer_count: u32,
    /// Primary `VkCommandBuffer`s, to run in this order after what draws the images. The list lasts until the next draw.
    pub command_buffers: *const *mut c_void,
    /// A timeline `VkSemaphore`, to signal after them.
    pub semaphore: u64,
    /// The value to signal. Where one submit has the work of several draws, the last value is enough.
    pub value: u64,
}
