package postfx.mod;

import java.util.Objects;
import postfx.Motion;

/**
 * What other mods may call, on any thread and from the game's start on. A mistake goes to the log, once.
 *
 * <pre>{@code
 * PostfxMod.add("mymod:pain", MyMod.class, "mymod/pain.json");
 * PostfxMod.send("mymod:pain", "hit", 0, Motion.DEFAULT.from(1));
 * }</pre>
 *
 * <p>A call to a pipeline that is still being read counts once it has been.
 */
public final class PostfxMod {
    static final Pipelines PIPELINES = new Pipelines();

    private PostfxMod() { }

    /**
     * Runs a pipeline from a mod's jar, in place of any that was added with this id. A resource pack's pipeline of
     * the same id goes before it.
     *
     * @param id such as {@code mymod:pain}
     * @param owner a class in that jar
     * @param path from the root of the jar. Its effects lie beside it
     */
    public static void add(String id, Class<?> owner, String path) {
        PIPELINES.add(new Source(Objects.requireNonNull(id), Source.Origin.MOD, path.replaceFirst("^/", ""),
            new Source.Jar(Objects.requireNonNull(owner))));
    }

    /** Ends a pipeline that was added. */
    public static void remove(String id) {
        PIPELINES.remove(id);
    }

    /** Whether there is a pipeline of this id, from any source, that is compiled and being drawn. */
    public static boolean isRunning(String id) {
        Instance instance = PIPELINES.find(id);
        return instance != null && instance.isRunning();
    }

    /** Gives a channel a target, to which it moves as the pipeline says. */
    public static void send(String id, String channel, double target) {
        send(id, channel, target, Motion.DEFAULT);
    }

    /** Gives a channel a target, and a way to move there. */
    public static void send(String id, String channel, double target, Motion motion) {
        send(id, channel, new double[] {target}, motion);
    }

    /** The same for a channel of several numbers. */
    public static void send(String id, String channel, double[] target, Motion motion) {
        Objects.requireNonNull(channel);
        Objects.requireNonNull(motion);
        double[] copy = target.clone();
        PIPELINES.steer(id, fx -> fx.send(channel, copy, motion));
    }

    /** Starts a cue, or starts it again. */
    public static void play(String id, String cue) {
        Objects.requireNonNull(cue);
        PIPELINES.steer(id, fx -> fx.play(cue));
    }

    /** Drops the steps of a cue that have not begun. */
    public static void stop(String id, String cue) {
        Objects.requireNonNull(cue);
        PIPELINES.steer(id, fx -> fx.stop(cue));
    }

    /**
     * Replaces a constant parameter, until the player leaves the world.
     *
     * @param name {@code PASS.PARAM}, where {@code PASS} is a pass's name or an effect's
     * @param values a number for each component
     */
    public static void set(String id, String name, double... values) {
        Objects.requireNonNull(name);
        double[] copy = values.clone();
        PIPELINES.steer(id, fx -> fx.set(name, copy));
    }
}
