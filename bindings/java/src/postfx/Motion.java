package postfx;

/**
 * How a channel moves to a target, as in {@code Motion.LINEAR.rate(2).from(1)}. What is left out comes from the
 * pipeline. It is immutable: each method gives a copy.
 */
public final class Motion {
    /** As the pipeline says. */
    public static final Motion DEFAULT = of(null);
    /** At once. */
    public static final Motion SET = of("set");
    /** At a constant speed. */
    public static final Motion LINEAR = of("linear");
    /** At a constant speed, the short way round a circle on which 1 is 0. */
    public static final Motion LINEAR_WRAP = of("linear_wrap");
    /** As fast as it can while still stopping on the target. */
    public static final Motion ACCELERATED = of("accelerated");
    /** Likewise, the short way round. */
    public static final Motion ACCELERATED_WRAP = of("accelerated_wrap");

    final String op;
    final double rate;
    final double maxSpeed;
    final Double from;
    final double over;
    final String ease;

    private Motion(String op, double rate, double maxSpeed, Double from, double over, String ease) {
        this.op = op;
        this.rate = rate;
        this.maxSpeed = maxSpeed;
        this.from = from;
        this.over = over;
        this.ease = ease;
    }

    private static Motion of(String op) {
        return new Motion(op, 0, 0, null, 0, null);
    }

    /** In exactly this many seconds, from where the channel is. */
    public static Motion over(double seconds) {
        // To the library, an `over` of 0 is the pipeline's.
        return new Motion(null, 0, 0, null, seconds == 0 ? Double.MIN_VALUE : seconds, null);
    }

    /** The curve that goes with {@link #over}: a name such as {@code out_cubic}, or four numbers as in CSS. */
    public Motion ease(String curve) {
        return new Motion(op, rate, maxSpeed, from, over, curve);
    }

    /** Units a second, or a second squared if accelerated. 0 is the pipeline's. */
    public Motion rate(double value) {
        return new Motion(op, value, maxSpeed, from, over, ease);
    }

    /** A cap on the speed of accelerated motion. 0 is the pipeline's. */
    public Motion maxSpeed(double value) {
        return new Motion(op, rate, value, from, over, ease);
    }

    /** Jumps here first, at rest: a flash. It counts for each number of the channel. */
    public Motion from(double value) {
        return new Motion(op, rate, maxSpeed, value, over, ease);
    }
}
