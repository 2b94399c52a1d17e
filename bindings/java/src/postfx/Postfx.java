package postfx;

import java.lang.System.Logger.Level;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.function.ToIntBiFunction;

/**
 * A running pipeline.
 *
 * <pre>{@code
 * Postfx fx = Postfx.builder().resources(MyMod.class, "assets/mymod/postfx/game.json").inBackground().build();
 * GlFrame frame = new GlFrame();
 *
 * fx.send("pain", 0, Motion.DEFAULT.from(1));                                  // on any thread
 * fx.draw(frame.size(width, height).time(seconds).color(scene).output(scene)); // once a frame
 * }</pre>
 *
 * <p>On OpenGL, build it, {@link #await} it, draw and close it where the context is current. Every other call is for
 * any thread. A call that fails throws {@link PostfxException}.
 */
public final class Postfx implements AutoCloseable {
    private static final Reply HAS_NUL =
        new Reply(false, "a command may not contain NUL", "{\"ok\":false,\"error\":\"a command may not contain NUL\"}");

    private final Gate gate = new Gate();
    private final Callbacks callbacks;
    private final long instance;
    private final FileSystem files;
    private final Painter painter;
    private final ParameterTable parameters;

    private Postfx(Builder builder) {
        Callbacks.forbidReentry();
        callbacks = new Callbacks(builder.assets, builder.log);
        try {
            instance = create(builder, callbacks);
        } catch (RuntimeException e) {
            callbacks.release();
            throw e;
        }
        files = builder.files;
        painter = new Painter(builder.stages);
        parameters = new ParameterTable();
    }

    private static long create(Builder builder, Callbacks callbacks) {
        try (Block pipeline = Block.textOrNull(builder.pipeline);
            Block player = Block.textOrNull(builder.player);
            Block stages = Block.texts(builder.stages);
            Block vulkan = new Block(Structs.VULKAN);
            Block options = new Block(Structs.OPTIONS);
            Block made = Block.pointer()) {
            Structs.options(options, builder, pipeline.address, player.address, callbacks, stages.address,
                Structs.vulkan(vulkan, builder.vulkan));
            callbacks.checkLoad(Abi.postfx_create(options.address, made.address));
            return made.bytes.getLong(0);
        }
    }

    /**
     * Unpacks and loads the native library, which the first {@link Builder#build} would otherwise do on its own thread.
     * Call it early, on a thread that does not draw.
     */
    public static void loadLibrary() {
        Loader.load();
    }

    /** Starts an instance of the built-in {@code demo}, on OpenGL, with no permissions. */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * Whether the next frame draws the pipeline that was last loaded.
     *
     * @throws PostfxException if that load failed in the background
     */
    public boolean isReady() {
        gate.enter();
        try {
            int status = Abi.postfx_ready(instance);
            if (status == Abi.LOADING) {
                return false;
            }
            callbacks.checkLoad(status);
            return true;
        } finally {
            gate.leave();
        }
    }

    /** Waits until {@link #isReady} is true, or throws as it does. An interrupt does not end the wait. */
    public void await() {
        run(() -> callbacks.checkLoad(Abi.postfx_wait(instance)));
    }

    /**
     * Replaces the pipeline, with no need for {@link Builder#allowFiles()}. It reads the files, so call it on a thread
     * that does not draw. Once it has returned, the new channels exist; if it throws, the old pipeline stays.
     *
     * @param name a built-in pipeline, or a file in the place that the builder named: the disk, a jar or the assets
     */
    public void load(String name) {
        run(() -> {
            try (Block text = Block.text(name)) {
                callbacks.checkLoad(Abi.postfx_load(instance, text.address));
            }
        });
    }

    /** As {@link #load(String)}, for a file in the file system that the instance was built from. */
    public void load(Path file) {
        if (file.getFileSystem() != files) {
            throw new PostfxException(PostfxException.Kind.ARGUMENT,
                file + " is not in the file system that this instance was built from");
        }
        load(nameOf(file));
    }

    /** Native code reads the disk by absolute paths, and asks for other files by relative ones. */
    private static String nameOf(Path file) {
        Path absolute = file.toAbsolutePath();
        boolean isOnDisk = file.getFileSystem() == FileSystems.getDefault();
        return (isOnDisk ? absolute : absolute.getRoot().relativize(absolute)).toString();
    }

    /** Draws in the OpenGL context that the instance was built in, and leaves its state as it was. */
    public void draw(GlFrame frame) {
        // Not through `call`, whose lambda would be garbage.
        gate.enter();
        try {
            painter.draw(instance, frame);
        } finally {
            gate.leave();
        }
    }

    /**
     * Records a frame on the device of {@link Builder#vulkan}, with no wait. Unless postfx has a queue, submit
     * {@link VulkanFrame#work()} afterwards, even if this throws.
     */
    public void draw(VulkanFrame frame) {
        // First of all, so that no error leaves the last frame's work to be submitted twice.
        frame.work().clear();
        gate.enter();
        try {
            painter.draw(instance, frame);
        } finally {
            gate.leave();
        }
    }

    /** Draws in memory, and waits for the result. It needs {@link Builder#pixels()}. */
    public void draw(PixelFrame frame) {
        run(() -> painter.draw(instance, frame));
    }

    /** Runs a command line, which may come from a server: whatever it says, a refusal is a reply, not an exception. */
    public Reply command(String line) {
        return call(() -> {
            if (line.indexOf('\0') >= 0) {
                return HAS_NUL;
            }
            try (Block text = Block.text(line); Block reply = Block.pointer()) {
                int status = Abi.postfx_command(instance, text.address, reply.address);
                String error = status == Abi.OK ? "" : Abi.lastError();
                String json = Abi.take(reply);
                if (status != Abi.ERROR_INPUT) {
                    Abi.check(status);
                }
                return new Reply(status == Abi.OK, error, json);
            }
        });
    }

    /** Gives a channel a target, to which it moves as the pipeline says. */
    public void send(String channel, double target) {
        send(channel, target, Motion.DEFAULT);
    }

    /** Gives a channel a target, and a way to move there. */
    public void send(String channel, double target, Motion motion) {
        send(channel, motion, (name, struct) -> Abi.postfx_send(instance, name, target, struct));
    }

    /** Gives a channel of several numbers a target, to which it moves along a straight line. */
    public void send(String channel, double[] target, Motion motion) {
        send(channel, motion, (name, struct) -> {
            // One more, since malloc need not give an empty block.
            try (Block values = new Block(Math.multiplyExact(Double.BYTES, target.length + 1))) {
                values.bytes.asDoubleBuffer().put(target);
                return Abi.postfx_send_vector(instance, name, values.address, target.length, struct);
            }
        });
    }

    private void send(String channel, Motion motion, ToIntBiFunction<Long, Long> call) {
        run(() -> {
            try (Block name = Block.text(channel);
                Block op = Block.textOrNull(motion.op);
                Block ease = Block.textOrNull(motion.ease);
                Block struct = new Block(Structs.MOTION)) {
                Structs.motion(struct, motion, op.address, ease.address);
                Abi.check(call.applyAsInt(name.address, struct.address));
            }
        });
    }

    /** Starts a cue, or starts it again. */
    public void play(String cue) {
        play(cue, 0);
    }

    /** Starts a cue as if it had been started {@code at} seconds ago. */
    public void play(String cue, double at) {
        run(() -> {
            try (Block name = Block.text(cue)) {
                Abi.check(Abi.postfx_play(instance, name.address, at));
            }
        });
    }

    /** Drops the steps of a cue that have not begun. */
    public void stop(String cue) {
        run(() -> {
            try (Block name = Block.text(cue)) {
                Abi.check(Abi.postfx_stop(instance, name.address));
            }
        });
    }

    /**
     * Replaces a constant parameter from the next frame on, with no compile. It lasts until {@code reset}, or until a
     * reload changes it in the file.
     *
     * @param name {@code PASS.PARAM}, where {@code PASS} is a pass's name or an effect's
     * @param values a number for each component
     */
    public void set(String name, double... values) {
        set(new Parameters().put(name, values));
    }

    /** As {@link #set(String, double...)}, for floats such as a matrix's 16, column by column. */
    public void set(String name, float[] values) {
        set(new Parameters().put(name, values));
    }

    /** Replaces several parameters in one step: no frame sees only some, and after an error none has changed. */
    public void set(Parameters batch) {
        gate.enter();
        try {
            parameters.set(instance, batch);
        } finally {
            gate.leave();
        }
    }

    /** The names of the channels, in the pipeline's order. */
    public List<String> channels() {
        return call(() -> {
            try (Block names = Block.pointer()) {
                Abi.check(Abi.postfx_channels(instance, names.address));
                return Abi.take(names).lines().toList();
            }
        });
    }

    /** What the last frame drew. */
    public Stats stats() {
        return call(() -> {
            try (Block stats = new Block(Structs.STATS)) {
                stats.bytes.putInt(Structs.STATS);
                Abi.check(Abi.postfx_stats(instance, stats.address));
                return Structs.stats(stats);
            }
        });
    }

    /** Reads a channel. Of one with several numbers, name one, as in {@code tint.x} to {@code tint.w}. */
    public Reading get(String channel) {
        return call(() -> {
            try (Block name = Block.text(channel); Block reading = new Block(Structs.READING)) {
                reading.bytes.putInt(Structs.READING);
                Abi.check(Abi.postfx_get(instance, name.address, reading.address));
                return Structs.reading(reading);
            }
        });
    }

    /** Gives the channels' state as JSON, for {@link #restoreState}. */
    public String saveState() {
        return call(() -> {
            try (Block state = Block.pointer()) {
                Abi.check(Abi.postfx_save_state(instance, state.address));
                return Abi.take(state);
            }
        });
    }

    /** Takes any instance's saved state. Motion goes on from the next frame as if no time had passed. */
    public void restoreState(String state) {
        run(() -> {
            try (Block text = Block.text(state)) {
                Abi.check(Abi.postfx_restore_state(instance, text.address));
            }
        });
    }

    /** Starts or stops reloading whenever a file is saved. Only a pipeline on disk can be watched. */
    public void watch(boolean on) {
        run(() -> Abi.check(Abi.postfx_watch(instance, Structs.flag(on))));
    }

    /**
     * Takes commands on a socket.
     *
     * @param address {@code PORT} (on loopback; 0 picks a free one), {@code HOST:PORT} or {@code unix:PATH}
     * @param token what clients must give to {@code auth}. It may be null, unless other machines can reach the address
     * @return the real address
     */
    public String listen(String address, String token) {
        return call(() -> {
            try (Block where = Block.text(address);
                Block secret = Block.textOrNull(token);
                Block bound = Block.pointer()) {
                Abi.check(Abi.postfx_listen(instance, where.address, secret.address, bound.address));
                return Abi.take(bound);
            }
        });
    }

    /** Closes the socket, if there is one. */
    public void stopListening() {
        run(() -> Abi.check(Abi.postfx_listen(instance, 0, 0, 0)));
    }

    /** Whether a {@code quit} command has come. It needs {@link Builder#allowQuit()}. */
    public boolean quitRequested() {
        return call(() -> Abi.postfx_quit_requested(instance) != 0);
    }

    /**
     * Waits for the calls that other threads are in, and frees the instance. Closing again does nothing. Where its
     * context is not current, its OpenGL objects last until the context goes. On Vulkan it waits for its own
     * work, all of which must have been submitted.
     */
    @Override
    public void close() {
        if (gate.close()) {
            Abi.postfx_destroy(instance);
            callbacks.release();
            painter.close();
            parameters.close();
        }
    }

    private <T> T call(Supplier<T> body) {
        gate.enter();
        try {
            return body.get();
        } finally {
            gate.leave();
        }
    }

    private void run(Runnable body) {
        call(() -> {
            body.run();
            return null;
        });
    }

    /** What an instance is made from. Of the calls that name a pipeline, the last counts. */
    public static final class Builder {
        int backend = Abi.BACKEND_OPENGL;
        int allow;
        int glFormat;
        boolean background;
        List<String> stages = List.of();
        private VulkanDevice vulkan;
        private FileSystem files = FileSystems.getDefault();
        private String pipeline;
        private Assets assets;
        private String player;
        private BiConsumer<Level, String> log = (level, message) -> System.getLogger("postfx").log(level, message);

        private Builder() { }

        /** A built-in pipeline, or else a file. */
        public Builder pipeline(String name) {
            pipeline = Objects.requireNonNull(name);
            assets = null;
            files = FileSystems.getDefault();
            return this;
        }

        /** A file, on disk or in another file system, such as a zip's. */
        public Builder file(Path path) {
            if (path.getFileSystem() == FileSystems.getDefault()) {
                return pipeline(nameOf(path));
            }
            Path root = path.toAbsolutePath().getRoot();
            assets(nameOf(path), name -> Files.newInputStream(root.resolve(name)));
            files = path.getFileSystem();
            return this;
        }

        /** A resource, by its path from the root of the jar that holds {@code owner}. Its effects lie there too. */
        public Builder resources(Class<?> owner, String path) {
            Objects.requireNonNull(owner);
            return assets(path.replaceFirst("^/", ""), name -> owner.getResourceAsStream("/" + name));
        }

        /** A pipeline whose every file comes from {@code source}, starting with {@code path}. */
        public Builder assets(String path, Assets source) {
            pipeline = Objects.requireNonNull(path);
            assets = Objects.requireNonNull(source);
            files = null;
            return this;
        }

        /**
         * Lets {@link #build} return at once, and reads and compiles the pipeline on other threads. Until
         * {@link Postfx#isReady}, frames pass unchanged and commands are taken. No later load compiles on its caller's
         * thread either.
         */
        public Builder inBackground() {
            background = true;
            return this;
        }

        /** The stages that the host draws by themselves, up to 16. A frame with no stage draws all other passes. */
        public Builder stages(String... names) {
            stages = List.of(names);
            return this;
        }

        /** Takes messages, on any thread, in place of the system logger {@code postfx}. It may not call postfx. */
        public Builder log(BiConsumer<Level, String> sink) {
            log = Objects.requireNonNull(sink);
            return this;
        }

        /** The player's name, so that a {@code /particle} line for somebody else is skipped. May be null. */
        public Builder player(String name) {
            player = name;
            return this;
        }

        /** Lets {@link Postfx#command} take {@code load} and {@code screenshot}. Not for text from a server. */
        public Builder allowFiles() {
            allow |= Abi.ALLOW_FILES;
            return this;
        }

        /** Lets {@code quit} set {@link Postfx#quitRequested()}. */
        public Builder allowQuit() {
            allow |= Abi.ALLOW_QUIT;
            return this;
        }

        /** The colour textures' internal format, for which shaders are compiled beforehand: {@code GL_RGBA8} if 0. */
        public Builder glFormat(int internalFormat) {
            glFormat = internalFormat;
            return this;
        }

        /** Draws a {@link PixelFrame} on a device of its own, and needs no OpenGL context. */
        public Builder pixels() {
            backend = Abi.BACKEND_PIXELS;
            return this;
        }

        /** Draws a {@link VulkanFrame} with the host's device, which must outlive the instance. */
        public Builder vulkan(VulkanDevice device) {
            vulkan = Objects.requireNonNull(device);
            backend = Abi.BACKEND_VULKAN;
            return this;
        }

        /** Loads the native library if need be, then reads the pipeline and compiles its shaders, or starts to. */
        public Postfx build() {
            Loader.load();
            return new Postfx(this);
        }
    }
}
