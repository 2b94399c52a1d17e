package postfx;

import java.nio.ByteBuffer;

/** The structs of postfx.h, field by field in the header's order. With 64-bit pointers, none has padding. */
final class Structs {
    static final int OPTIONS = 80;
    static final int VULKAN = 64;
    static final int MOTION = 56;
    static final int READING = 40;
    static final int PARAM = 24;
    static final int STATS = 40;
    static final int CAMERA = 176;
    static final int GL_FRAME = 80;
    static final int PIXEL_FRAME = 72;
    static final int VK_IMAGE = 32;
    static final int VK_FRAME = 152;
    static final int VK_WORK = 32;

    private static final VulkanImage NO_IMAGE = new VulkanImage();

    private Structs() { }

    static void options(Block to, Postfx.Builder options, long pipeline, long player, Callbacks callbacks,
        long stages, long vulkan) {
        to.bytes.clear().putInt(OPTIONS).putInt(options.backend).putInt(options.allow).putInt(options.glFormat)
            .putLong(pipeline).putLong(player)
            .putLong(callbacks.readAssetPointer()).putLong(callbacks.logPointer()).putLong(callbacks.id)
            .putInt(flag(options.background)).putInt(options.stages.size()).putLong(stages).putLong(vulkan);
    }

    /** Gives the pointer to it, which is null for no device. */
    static long vulkan(Block to, VulkanDevice device) {
        if (device == null) {
            return 0;
        }
        to.bytes.clear().putInt(VULKAN).putInt(device.apiVersion).putLong(device.getInstanceProcAddr)
            .putLong(device.instance).putLong(device.physicalDevice).putLong(device.device).putLong(device.queue)
            .putInt(device.queueFamily).putInt(flag(device.timelineSemaphore))
            .putInt(device.format).putInt(flag(device.bottomUp));
        return to.address;
    }

    static void motion(Block to, Motion motion, long op, long ease) {
        to.bytes.clear().putInt(MOTION).putInt(flag(motion.from != null)).putLong(op)
            .putDouble(motion.rate).putDouble(motion.maxSpeed).putDouble(motion.from == null ? 0 : motion.from)
            .putDouble(motion.over).putLong(ease);
    }

    static Reading reading(Block from) {
        ByteBuffer in = from.bytes.position(Integer.BYTES);
        return new Reading(in.getInt() != 0, in.getDouble(), in.getDouble(), in.getDouble(), in.getDouble());
    }

    static Stats stats(Block from) {
        ByteBuffer in = from.bytes.position(Integer.BYTES);
        return new Stats(in.getInt(), in.getInt(), in.getInt(), in.getLong(), in.getLong(), in.getLong());
    }

    /** Gives the pointer to it, which is null for no camera. */
    static long camera(Block to, Camera camera) {
        if (camera == null) {
            return 0;
        }
        ByteBuffer out = to.bytes.clear().putInt(CAMERA).putInt(flag(camera.reversedDepth))
            .putFloat(camera.near).putFloat(camera.far).putFloat(camera.fov);
        for (float number : camera.viewMatrix) {
            out.putFloat(number);
        }
        out.putInt(flag(camera.depthZeroToOne));
        for (double number : camera.position) {
            out.putDouble(number);
        }
        for (float number : camera.projectionMatrix) {
            out.putFloat(number);
        }
        return to.address;
    }

    static void glFrame(Block to, GlFrame frame, long camera, LayerTable layers, long stage) {
        to.bytes.clear().putInt(GL_FRAME).putInt(frame.view).putDouble(frame.time)
            .putInt(frame.width).putInt(frame.height)
            .putInt(frame.color).putInt(frame.output).putInt(frame.framebuffer).putInt(frame.depth).putLong(camera)
            .putLong(layers.names()).putLong(layers.textures()).putInt(layers.count()).putFloat(frame.scroll)
            .putLong(stage);
    }

    static void vkFrame(Block to, VulkanFrame frame, long camera, LayerTable layers, long stage) {
        ByteBuffer out = to.bytes.clear().putInt(VK_FRAME).putInt(frame.view).putDouble(frame.time);
        vkImage(out, frame.color);
        vkImage(out, frame.output);
        vkImage(out, frame.depth);
        out.putLong(camera).putLong(layers.names()).putLong(layers.images()).putInt(layers.count())
            .putFloat(frame.scroll).putLong(stage);
    }

    static void vkImage(ByteBuffer out, VulkanImage imageOrNull) {
        VulkanImage image = imageOrNull == null ? NO_IMAGE : imageOrNull;
        out.putLong(image.handle).putInt(image.width).putInt(image.height)
            .putInt(image.format).putInt(image.usage).putInt(image.layout).putInt(0);
    }

    static void noWork(Block to) {
        to.bytes.clear().putInt(VK_WORK).putInt(0).putLong(0).putLong(0).putLong(0);
    }

    static void vkWork(Block from, VulkanWork to) {
        ByteBuffer in = from.bytes.position(Integer.BYTES);
        int count = in.getInt();
        long list = in.getLong();
        for (int i = 0; i < count; i++) {
            to.add(Abi.longAt(list + (long) i * Long.BYTES));
        }
        to.semaphore = in.getLong();
        to.value = in.getLong();
    }

    static void pixelFrame(Block to, PixelFrame frame, long camera, CheckedPixels pixels, long stage) {
        to.bytes.clear().putInt(PIXEL_FRAME).putInt(frame.view).putDouble(frame.time)
            .putInt(pixels.width).putInt(pixels.height)
            .putLong(pixels.input).putLong(pixels.output).putLong(pixels.depth).putLong(camera)
            .putInt(flag(frame.bottomUp)).putFloat(frame.scroll).putLong(stage);
    }

    static int flag(boolean value) {
        return value ? 1 : 0;
    }
}
