// A channel as a row of the data texture, which the shader that includes this binds as `previous`.
// `layout.rs` describes its words.

struct Moment {
    seconds: u32,
    fraction: f32,
}

struct Channel {
    seen: bool,
    anchor: Anchor,
    since: Moment,
    started: Moment,
}

const SECONDS_PERIOD = 1200u << 20u;

// Under 0 for an input that is dated back.
fn seconds_between(earlier: Moment, later: Moment) -> f32 {
    let whole = (later.seconds + SECONDS_PERIOD - earlier.seconds) % SECONDS_PERIOD;
    return select(f32(whole), -f32(SECONDS_PERIOD - whole), whole > SECONDS_PERIOD / 2u) + (later.fraction - earlier.fraction);
}

fn on_the_clock(moment: Moment) -> f32 {
    let time = f32(moment.seconds % 1200u) + moment.fraction;
    return select(time, 0.0, time >= 1200.0);
}

fn to_bytes(color: vec4f) -> vec4u {
    return vec4u(saturate(color) * 255.0 + 0.5);
}

fn word(column: i32, row: i32) -> u32 {
    let bytes = to_bytes(textureLoad(previous, vec2i(column, row), 0));
    return (bytes.r << 24u) | (bytes.g << 16u) | (bytes.b << 8u) | bytes.a;
}

fn float(column: i32, row: i32) -> f32 {
    return bitcast<f32>(word(column, row));
}

fn stored(row: i32) -> Channel {
    let input = word(0, row);
    let curve = vec4f(float(18, row), float(19, row), float(20, row), float(21, row));
    let drive = Drive((input >> 16u) & 255u, float(7, row), float(8, row), curve);
    let anchor = Anchor(float(5, row), drive, float(9, row), float(10, row), float(11, row));
    return Channel(input != 0u, anchor, Moment(word(12, row), float(13, row)), Moment(word(14, row), float(15, row)));
}

// `head` is the first texel of an update, or a marker's texel.
fn drive_of(head: vec4u, curve: vec4f) -> Drive {
    return Drive((head.x >> 8u) & 255u, bitcast<f32>(head.z), bitcast<f32>(head.w), curve);
}

fn has_flag(head: vec4u) -> bool {
    return (head.x & 2u) != 0u;
}

fn take(channel: Channel, time: Moment, asked: f32, head: vec4u, origin: f32, curve: vec4f) -> Channel {
    let drive = drive_of(head, curve);
    let old = channel.anchor.drive;
    let goal = select(asked, wrap(asked), wraps(drive.op));
    let same_goal = channel.seen && !has_flag(head) && goal == channel.anchor.goal;
    if same_goal && drive.op == old.op && drive.rate == old.rate && drive.max_speed == old.max_speed && all(curve == old.curve) {
        return channel;
    }
    let now = select(glide(channel.anchor, seconds_between(channel.since, time)), vec2f(origin, 0.0), has_flag(head));
    var next = Channel(true, aim(now, goal, drive), time, time);
    if same_goal {
        next.started = channel.started;
    }
    return next;
}

fn blue_steps(op: u32) -> f32 {
    return select(255.0, 256.0, wraps(op));
}

// Where a row's marker pixel is, from the bottom left.
fn owned_place(row: i32) -> vec2i {
    let ring = i32(sqrt(f32(row) - 0.5));
    let along = row - ring * ring - 1;
    return vec2i(2 * ring - along, along);
}

fn take_marker(channel: Channel, time: Moment, marker: vec4u, curve: vec4f, blue: u32, range: vec2f) -> Channel {
    let op = drive_of(marker, curve).op;
    let share = select(f32(blue) / blue_steps(op), 1.0, blue == 255u && !wraps(op));
    var goal = range.x * (1.0 - share) + range.y * share;
    // A command with the same marker worked this out in 64 bits, and is no different a target.
    if channel.seen && abs(goal - channel.anchor.goal) < 1e-6 * abs(range.y - range.x) {
        goal = channel.anchor.goal;
    }
    return take(channel, time, goal, marker, bitcast<f32>(marker.y), curve);
}

// `own` is what columns 16 and 17 hold.
fn column_word(column: i32, channel: Channel, time: Moment, range: vec2f, own: vec2u) -> u32 {
    let anchor = channel.anchor;
    let op = anchor.drive.op;
    let now = glide(anchor, seconds_between(channel.since, time));
    let age = select(600.0, clamp(seconds_between(channel.started, time), 0.0, 600.0), channel.seen);
    var start_time = on_the_clock(channel.started);
    if age >= 600.0 {
        start_time = on_the_clock(Moment(time.seconds + 600u, time.fraction));
    }
    let blue = u32(clamp((anchor.goal - range.x) / (range.y - range.x) * blue_steps(op) + 0.5, 0.0, 255.0));
    var words = array(
        select(0u, 0xfe0000ffu | (op << 16u) | (blue << 8u), channel.seen),
        bitcast<u32>(start_time),
        bitcast<u32>(select(0.0, anchor.drive.rate, accelerates(op))),
        bitcast<u32>(now.y),
        bitcast<u32>(now.x),
        bitcast<u32>(anchor.goal),
        bitcast<u32>(age),
        bitcast<u32>(anchor.drive.rate),
        bitcast<u32>(anchor.drive.max_speed),
        bitcast<u32>(anchor.value),
        bitcast<u32>(anchor.speed),
        bitcast<u32>(anchor.gap),
        channel.since.seconds,
        bitcast<u32>(channel.since.fraction),
        channel.started.seconds,
        bitcast<u32>(channel.started.fraction),
        own.x,
        own.y,
        bitcast<u32>(anchor.drive.curve.x),
        bitcast<u32>(anchor.drive.curve.y),
        bitcast<u32>(anchor.drive.curve.z),
        bitcast<u32>(anchor.drive.curve.w),
    );
    return words[column];
}

fn to_color(bits: u32) -> vec4f {
    return vec4f((vec4u(bits) >> vec4u(24u, 16u, 8u, 0u)) & vec4u(255u)) / 255.0;
}
