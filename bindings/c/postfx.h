/* postfx: post-processing from a JSON file, steered through channels. MIT OR Apache-2.0.
 *
 * Generated from src/c_api by `POSTFX_WRITE_HEADER=1 cargo test header`; do not edit.
 *
 * Text is UTF-8 and ends in a zero. A struct starts with its size, so that it can grow: set `size`, and leave
 * at zero what you do not use. No pointer that you pass is kept after the call, but the callbacks and `user`.
 */

#ifndef POSTFX_H
#define POSTFX_H

#include <stddef.h>
#include <stdint.h>

/**
 * Changes only if a program built against an older header would break.
 */
#define POSTFX_ABI_VERSION 1

/**
 * Draws in the OpenGL context that is current, with `postfx_draw_gl`.
 */
#define POSTFX_BACKEND_OPENGL 0

/**
 * Draws on a Vulkan, Direct3D 12 or Metal device of its own, with `postfx_draw_pixels`.
 */
#define POSTFX_BACKEND_PIXELS 1

/**
 * Draws with the host's Vulkan device, with `postfx_draw_vk`.
 */
#define POSTFX_BACKEND_VULKAN 2

/**
 * Lets `postfx_command` take `load` and `screenshot`. A socket never does.
 */
#define POSTFX_ALLOW_FILES 1

/**
 * Lets `quit` set what `postfx_quit_requested` gives.
 */
#define POSTFX_ALLOW_QUIT 2

/**
 * Something failed, such as a reload.
 */
#define POSTFX_LOG_ERROR 1

/**
 * Something is probably not as it was meant, such as a missing input.
 */
#define POSTFX_LOG_WARNING 2

/**
 * Information, such as a reload that worked.
 */
#define POSTFX_LOG_INFO 3

/**
 * One pipeline with its channels. Two instances share nothing.
 */
typedef struct Postfx Postfx;

/**
 * Takes the bytes of one file, through `postfx_asset_write`.
 */
typedef struct PostfxAsset PostfxAsset;

/**
 * `POSTFX_OK`, or one of the errors. `postfx_last_error` then has the message.
 */
typedef int32_t PostfxStatus;

/**
 * Supplies a file, on any thread: it calls `postfx_asset_write` and gives `POSTFX_OK`, or else gives
 * `POSTFX_ERROR_NOT_FOUND` or another error. `path` is relative, with `/` between its parts and no `..`.
 * It must make no other call to postfx.
 */
typedef PostfxStatus (*PostfxReadAsset)(void *user, const char *path, struct PostfxAsset *asset);

/**
 * Takes a message, on any thread. It must make no call to postfx or to OpenGL.
 */
typedef void (*PostfxLog)(void *user, int32_t level, const char *message);

/**
 * The host's Vulkan device, which must outlive the instance. It needs Vulkan 1.1, and no extension.
 */
typedef struct PostfxVulkan {
  /**
   * `sizeof(PostfxVulkan)`.
   */
  uint32_t size;
  /**
   * The `apiVersion` that `instance` was made with.
   */
  uint32_t api_version;
  /**
   * `vkGetInstanceProcAddr`. With null, it is the system's.
   */
  const void *get_instance_proc_addr;
  /**
   * A `VkInstance`.
   */
  void *instance;
  /**
   * A `VkPhysicalDevice`.
   */
  void *physical_device;
  /**
   * A `VkDevice`.
   */
  void *device;
  /**
   * A `VkQueue` for postfx to submit to, only during `postfx_draw_vk`. With null, the host submits.
   */
  void *queue;
  /**
   * The family of the queue that gets the work, whoever submits it. It must do graphics.
   */
  uint32_t queue_family;
  /**
   * Not 0 if `device` was made with the feature `timelineSemaphore`, which a host that submits needs.
   */
  uint32_t timeline_semaphore;
  /**
   * The `VkFormat` of the colour images, for which shaders are compiled beforehand. 0 is `R8G8B8A8_UNORM`.
   */
  uint32_t format;
  /**
   * Not 0 if an image's first row is its bottom, as in Minecraft.
   */
  uint32_t bottom_up;
} PostfxVulkan;

/**
 * What an instance is made from.
 */
typedef struct PostfxOptions {
  /**
   * `sizeof(PostfxOptions)`.
   */
  uint32_t size;
  /**
   * One of `POSTFX_BACKEND_*`.
   */
  uint32_t backend;
  /**
   * Any of `POSTFX_ALLOW_*`.
   */
  uint32_t allow;
  /**
   * The internal format of the colour textures, for which shaders are compiled beforehand. 0 is `GL_RGBA8`.
   */
  uint32_t gl_format;
  /**
   * A file, or the name of a built-in pipeline. Null is `demo`.
   */
  const char *pipeline;
  /**
   * The player's name, so that a `/particle` line for somebody else is skipped. May be null.
   */
  const char *player;
  /**
   * Reads every file instead of the disk. May be null.
   */
  PostfxReadAsset read_asset;
  /**
   * May be null.
   */
  PostfxLog log;
  /**
   * Handed to both callbacks.
   */
  void *user;
  /**
   * Not 0 to return at once, and read and compile the pipeline in the background. Until `postfx_ready` says so,
   * frames pass unchanged and commands are taken. No later load compiles on its caller's thread either.
   */
  uint32_t background;
  /**
   * How many `stages` there are, up to 16.
   */
  uint32_t stage_count;
  /**
   * The names of the stages that the host draws by themselves, in its order. A frame that names no stage comes
   * last, and draws all other passes.
   */
  const char *const *stages;
  /**
   * For `POSTFX_BACKEND_VULKAN`.
   */
  const struct PostfxVulkan *vulkan;
} PostfxOptions;

/**
 * How a channel moves to a target. What is left at zero comes from the pipeline.
 */
typedef struct PostfxMotion {
  /**
   * `sizeof(PostfxMotion)`.
   */
  uint32_t size;
  /**
   * Not 0 to jump to `from` first.
   */
  uint32_t has_from;
  /**
   * `set`, `linear`, `linear_wrap`, `accelerated`, `accelerated_wrap` or `eased`.
   */
  const char *op;
  /**
   * Units a second, or a second squared.
   */
  double rate;
  /**
   * A cap for the accelerated operations.
   */
  double max_speed;
  /**
   * See `has_from`.
   */
  double from;
  /**
   * The seconds in which it arrives, in place of an `op`.
   */
  double over;
  /**
   * The curve that goes with `over`: a name such as `out_cubic`, or four numbers as in CSS's `cubic-bezier`.
   */
  const char *ease;
} PostfxMotion;

/**
 * A value for a constant parameter.
 */
typedef struct PostfxParam {
  /**
   * `PASS.PARAM`, where `PASS` is a pass's name or an effect's.
   */
  const char *name;
  /**
   * A number for each component. A matrix goes column by column.
   */
  const double *values;
  /**
   * How many of those there are.
   */
  size_t count;
} PostfxParam;

/**
 * What the last frame drew, in all its stages.
 */
typedef struct PostfxStats {
  /**
   * `sizeof(PostfxStats)`, set by the caller.
   */
  uint32_t size;
  /**
   * Draws of a whole target.
   */
  uint32_t passes;
  /**
   * Copies from one texture to another.
   */
  uint32_t copies;
  /**
   * How many layers the pipeline reads and the host did not supply. The log names them.
   */
  uint32_t missing_layers;
  /**
   * The size of every texture that postfx made and still holds.
   */
  uint64_t texture_bytes;
  /**
   * Programs compiled since the start.
   */
  uint64_t programs_compiled;
  /**
   * Those among them that a frame could not do without.
   */
  uint64_t programs_awaited;
} PostfxStats;

/**
 * A channel at one moment.
 */
typedef struct PostfxReading {
  /**
   * `sizeof(PostfxReading)`, set by the caller.
   */
  uint32_t size;
  /**
   * 1 once it has had an input.
   */
  uint32_t seen;
  /**
   * Its value.
   */
  double output;
  /**
   * Where it is going.
   */
  double target;
  /**
   * In units a second, with its sign.
   */
  double speed;
  /**
   * Seconds since the target last changed, up to 600.
   */
  double age;
} PostfxReading;

/**
 * How a depth buffer was drawn. A number that is left at zero has its default.
 */
typedef struct PostfxCamera {
  /**
   * `sizeof(PostfxCamera)`.
   */
  uint32_t size;
  /**
   * Not 0 if the near plane has depth 1.
   */
  uint32_t reversed_depth;
  /**
   * 0.05 by default.
   */
  float near_plane;
  /**
   * 512 by default.
   */
  float far_plane;
  /**
   * The vertical field of view in degrees: 70 by default.
   */
  float fov;
  /**
   * From the world, counted from `position`, to the camera, column by column: the identity by default.
   */
  float view_matrix[16];
  /**
   * Not 0 if `projection_matrix` gives depths from 0 to 1, as in Vulkan, and not from -1 to 1.
   */
  uint32_t depth_zero_to_one;
  /**
   * The place in the world that `view_matrix` counts from. With the camera's own place here, and only a rotation
   * in `view_matrix`, effects stay exact however far it is from the world's origin.
   */
  double position[3];
  /**
   * The host's perspective matrix, column by column. Unless it is all zeros, it takes the place of
   * `reversed_depth`, the planes and `fov`.
   */
  float projection_matrix[16];
} PostfxCamera;

/**
 * One frame in the host's OpenGL context. Every texture is a `GL_TEXTURE_2D`, of which level 0 is used.
 */
typedef struct PostfxGlFrame {
  /**
   * `sizeof(PostfxGlFrame)`.
   */
  uint32_t size;
  /**
   * Which of 16 views, such as two eyes. The channels step when a view is drawn again.
   */
  uint32_t view;
  /**
   * The host's clock in seconds. A step back counts as standing still.
   */
  double time;
  /**
   * The size of the colour texture, and of the part of `framebuffer` that is used.
   */
  uint32_t width;
  /**
   * See `width`.
   */
  uint32_t height;
  /**
   * The image. With 0, it is what `framebuffer` holds.
   */
  uint32_t color_texture;
  /**
   * Where the result goes, which may be `color_texture`. With 0, it goes into `framebuffer`.
   */
  uint32_t output_texture;
  /**
   * Its first draw buffer is used in place of either texture. 0 is the window's.
   */
  uint32_t framebuffer;
  /**
   * A depth texture, or raw depth values in a texture's red. 0 for none.
   */
  uint32_t depth_texture;
  /**
   * May be null.
   */
  const struct PostfxCamera *camera;
  /**
   * The names of targets that the host fills.
   */
  const char *const *layer_names;
  /**
   * A texture for each name.
   */
  const uint32_t *layer_textures;
  /**
   * How many of those there are.
   */
  uint32_t layer_count;
  /**
   * What shaders read as `frame.scroll`.
   */
  float scroll;
  /**
   * One of the options' `stages`, or null for all other passes. All stages of a frame see the same channels.
   */
  const char *stage;
} PostfxGlFrame;

/**
 * One of the host's Vulkan images: 2D, with one sample and optimal tiling. Its first level and layer are used.
 */
typedef struct PostfxVkImage {
  /**
   * A `VkImage`, or 0 for none.
   */
  uint64_t image;
  /**
   * In pixels.
   */
  uint32_t width;
  /**
   * In pixels.
   */
  uint32_t height;
  /**
   * Its `VkFormat`.
   */
  uint32_t format;
  /**
   * Its `VkImageUsageFlags`. What is read needs `SAMPLED`, and what is written `COLOR_ATTACHMENT`. Depth also
   * needs `DEPTH_STENCIL_ATTACHMENT`. With `TRANSFER_SRC` and `TRANSFER_DST` too, a copy takes the place of a pass.
   */
  uint32_t usage;
  /**
   * The `VkImageLayout` that it has when postfx's work begins, and has again after it.
   */
  uint32_t layout;
  /**
   * 0.
   */
  uint32_t reserved;
} PostfxVkImage;

/**
 * One frame in the host's Vulkan images, which may be other ones in every frame.
 */
typedef struct PostfxVkFrame {
  /**
   * `sizeof(PostfxVkFrame)`.
   */
  uint32_t size;
  /**
   * As in `PostfxGlFrame`.
   */
  uint32_t view;
  /**
   * The host's clock in seconds.
   */
  double time;
  /**
   * The image.
   */
  struct PostfxVkImage color;
  /**
   * Where the result goes. With none, `color` is changed in place.
   */
  struct PostfxVkImage output;
  /**
   * A depth image, or raw depth values in an image's red. May be none.
   */
  struct PostfxVkImage depth;
  /**
   * May be null.
   */
  const struct PostfxCamera *camera;
  /**
   * The names of targets that the host fills.
   */
  const char *const *layer_names;
  /**
   * An image for each name.
   */
  const struct PostfxVkImage *layer_images;
  /**
   * How many of those there are.
   */
  uint32_t layer_count;
  /**
   * What shaders read as `frame.scroll`.
   */
  float scroll;
  /**
   * As in `PostfxGlFrame`.
   */
  const char *stage;
} PostfxVkFrame;

/**
 * What a host that submits must add to its frame: all of it, once, and in the order of the calls that gave it.
 */
typedef struct PostfxVkWork {
  /**
   * `sizeof(PostfxVkWork)`, set by the caller.
   */
  uint32_t size;
  /**
   * With 0 there is nothing to do, and nothing to signal.
   */
  uint32_t command_buffer_count;
  /**
   * Primary `VkCommandBuffer`s, to run in this order after what draws the images. The list lasts until the next draw.
   */
  void *const *command_buffers;
  /**
   * A timeline `VkSemaphore`, to signal after them.
   */
  uint64_t semaphore;
  /**
   * The value to signal. Where one submit has the work of several draws, the last value is enough.
   */
  uint64_t value;
} PostfxVkWork;

/**
 * One frame in memory: four bytes a pixel, red first, in rows from the top with no gaps.
 */
typedef struct PostfxPixelFrame {
  /**
   * `sizeof(PostfxPixelFrame)`.
   */
  uint32_t size;
  /**
   * As in `PostfxGlFrame`.
   */
  uint32_t view;
  /**
   * The host's clock in seconds.
   */
  double time;
  /**
   * In pixels.
   */
  uint32_t width;
  /**
   * In pixels.
   */
  uint32_t height;
  /**
   * The image.
   */
  const uint8_t *input;
  /**
   * Where the result goes, which may be `input`.
   */
  uint8_t *output;
  /**
   * A raw depth value for each pixel. May be null.
   */
  const float *depth;
  /**
   * May be null.
   */
  const struct PostfxCamera *camera;
  /**
   * Not 0 if the rows run from the bottom, as `glReadPixels` gives them.
   */
  uint32_t bottom_up;
  /**
   * What shaders read as `frame.scroll`.
   */
  float scroll;
  /**
   * One of the options' `stages`, or null for all other passes. All stages of a frame see the same channels.
   */
  const char *stage;
} PostfxPixelFrame;

/**
 * Success.
 */
#define POSTFX_OK 0

/**
 * A null or wrong argument.
 */
#define POSTFX_ERROR_ARGUMENT 1

/**
 * An error in a pipeline, an effect, a command or saved state, or an address that cannot be used.
 */
#define POSTFX_ERROR_INPUT 2

/**
 * No context or device that can be served, or not the context that the instance was made in.
 */
#define POSTFX_ERROR_HOST 3

/**
 * The frame could not be drawn. A later one may be.
 */
#define POSTFX_ERROR_DRAW 4

/**
 * A bug in postfx. After one in a draw, the instance draws no more.
 */
#define POSTFX_ERROR_INTERNAL 5

/**
 * What a `PostfxReadAsset` gives for a file that it does not have.
 */
#define POSTFX_ERROR_NOT_FOUND 6

/**
 * No error: what `postfx_ready` gives while a pipeline is being loaded.
 */
#define POSTFX_LOADING 7

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The `POSTFX_ABI_VERSION` that the library was built with. Compare the two before any other call.
 */
uint32_t postfx_abi_version(void);

/**
 * The message of this thread's last error. It is never null, and the next error is written over it.
 */
const char *postfx_last_error(void);

/**
 * Loads a pipeline and compiles its shaders, or with `background` starts to. For `POSTFX_BACKEND_OPENGL`, the
 * context must be current.
 */
PostfxStatus postfx_create(const struct PostfxOptions *options, struct Postfx **instance);

/**
 * `POSTFX_OK` if the next frame draws the pipeline that was last loaded, and `POSTFX_LOADING` until then. Once
 * a start, a compile or a `reload` has failed, it is that error until a load succeeds. Any thread may call it.
 */
PostfxStatus postfx_ready(const struct Postfx *instance);

/**
 * Waits until `postfx_ready` has another answer than `POSTFX_LOADING`, and gives it. For `POSTFX_BACKEND_OPENGL`,
 * the context must be current.
 */
PostfxStatus postfx_wait(const struct Postfx *instance);

/**
 * Replaces the pipeline, as the command `load` does, but needs no `POSTFX_ALLOW_FILES`. It reads the files, so call
 * it on a thread that does not draw. Once it has returned, the new channels exist.
 */
PostfxStatus postfx_load(const struct Postfx *instance,
                         const char *pipeline);

/**
 * Ends an instance, on which no other call may be under way. No callback comes after it. Unless the
 * instance's OpenGL context is current, its objects are left for that context to free. On Vulkan it waits for its
 * own work, all of which must have been submitted. Null is ignored.
 */
void postfx_destroy(struct Postfx *instance);

/**
 * Adds bytes to the file that a `PostfxReadAsset` is supplying.
 */
PostfxStatus postfx_asset_write(struct PostfxAsset *asset, const uint8_t *bytes, size_t length);

/**
 * Runs one command line, from any thread. One that is refused gives `POSTFX_ERROR_INPUT`. Unless `reply`
 * is null it gets the line of JSON, also then, to free with `postfx_free_string`; or null for a comment.
 */
PostfxStatus postfx_command(const struct Postfx *instance, const char *line, char **reply);

/**
 * Gives a channel a target, from any thread. It counts from the next frame's time. `motion` may be null.
 */
PostfxStatus postfx_send(const struct Postfx *instance,
                         const char *channel,
                         double target,
                         const struct PostfxMotion *motion);

/**
 * As `postfx_send`, for a channel of `count` numbers. A motion's `from` counts for each.
 */
PostfxStatus postfx_send_vector(const struct Postfx *instance,
                                const char *channel,
                                const double *target,
                                size_t count,
                                const struct PostfxMotion *motion);

/**
 * Starts a cue, or starts it again, as if `at` seconds before the next frame's time, from any thread.
 */
PostfxStatus postfx_play(const struct Postfx *instance, const char *cue, double at);

/**
 * Drops the steps of a cue that have not begun, from any thread.
 */
PostfxStatus postfx_stop(const struct Postfx *instance, const char *cue);

/**
 * Replaces constant parameters from the next frame on, with no compile, from any thread. No frame sees only some of
 * them, and after an error none has changed. They last until `reset`, or until a reload changes them in the file.
 */
PostfxStatus postfx_set(const struct Postfx *instance,
                        const struct PostfxParam *params,
                        size_t count);

/**
 * Returns the names of the channels, each with a line feed after it, to free with `postfx_free_string`, from any
 * thread.
 */
PostfxStatus postfx_channels(const struct Postfx *instance,
                             char **names);

/**
 * Tells what the last frame drew, from any thread.
 */
PostfxStatus postfx_stats(const struct Postfx *instance, struct PostfxStats *stats);

/**
 * Reads a channel at the last frame's time, with every input so far, from any thread. Of a channel of several
 * numbers, name one, as in `tint.x` to `tint.w`.
 */
PostfxStatus postfx_get(const struct Postfx *instance, const char *channel, struct PostfxReading *reading);

/**
 * Returns every channel's motion as text, to free with `postfx_free_string`, from any thread.
 */
PostfxStatus postfx_save_state(const struct Postfx *instance, char **state);

/**
 * Lets the channels go on from the next frame as if no time had passed since `postfx_save_state`, from any
 * thread. They are matched by name, and one that was not saved starts afresh.
 */
PostfxStatus postfx_restore_state(const struct Postfx *instance, const char *state);

/**
 * Starts, or with 0 stops, reloading whenever one of the pipeline's files is saved. Errors go to the log.
 */
PostfxStatus postfx_watch(const struct Postfx *instance, uint32_t on);

/**
 * Takes commands on `PORT` (on loopback), `HOST:PORT` or `unix:PATH`, or with a null `address` stops.
 * `token` may be null unless other machines can connect. Unless `bound` is null it gets the real address,
 * to free with `postfx_free_string`.
 */
PostfxStatus postfx_listen(const struct Postfx *instance,
                           const char *address,
                           const char *token,
                           char **bound);

/**
 * 1 once `quit` has come, under `POSTFX_ALLOW_QUIT`. What that means is up to the host.
 */
uint32_t postfx_quit_requested(const struct Postfx *instance);

/**
 * Frees a string that postfx handed over. Null is ignored.
 */
void postfx_free_string(char *text);

/**
 * Draws a frame in the instance's context, which must be current, and leaves its state as it was.
 */
PostfxStatus postfx_draw_gl(const struct Postfx *instance, const struct PostfxGlFrame *frame);

/**
 * Records a frame on the host's Vulkan device, with no wait. Any one thread at a time may call it.
 *
 * If the instance has a queue, postfx submits to it and `work` may be null. Otherwise the host submits what `work`
 * gets, even after an error.
 */
PostfxStatus postfx_draw_vk(const struct Postfx *instance,
                            const struct PostfxVkFrame *frame,
                            struct PostfxVkWork *work);

/**
 * Draws a frame from memory to memory, and waits for it. Any one thread at a time may call it.
 */
PostfxStatus postfx_draw_pixels(const struct Postfx *instance, const struct PostfxPixelFrame *frame);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* POSTFX_H */
