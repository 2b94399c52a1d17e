// Advances the data texture by a frame. Every texel works out its whole row and keeps its own column.
// `channel/layout.rs` describes the words of all three textures.

struct Tick {
    @size(16) now: Moment,
    has_updates: u32,
    marker_red: u32,
    markers_top_down: u32,
}

@group(0) @binding(0) var<uniform> tick: Tick;
@group(0) @binding(1) var previous: texture_2d<f32>;
@group(0) @binding(2) var updates: texture_2d<u32>;
@group(0) @binding(3) var rules: texture_2d<u32>;
@group(0) @binding(4) var markers: texture_2d<f32>;

fn listed(index: u32) -> vec2i {
    return vec2i(i32(index % 256u), i32(index / 256u));
}

fn read_update(channel: Channel, index: u32) -> Channel {
    let head = textureLoad(updates, listed(index), 0);
    let numbers = bitcast<vec4f>(textureLoad(updates, listed(index + 1u), 0));
    let times = textureLoad(updates, listed(index + 2u), 0);
    let curve = bitcast<vec4f>(textureLoad(updates, listed(index + 3u), 0));
    let time = Moment(times.x, bitcast<f32>(times.y));
    let goal = bitcast<f32>(head.y);
    if (head.x & 1u) != 0u {
        return take(channel, time, goal, head, numbers.x, curve);
    }
    let anchor = Anchor(goal, drive_of(head, curve), numbers.x, numbers.y, numbers.z);
    return Channel(has_flag(head), anchor, time, Moment(times.z, bitcast<f32>(times.w)));
}

// The bytes of the pixel that a row owns, or zeros if the image is too small to have it.
fn owned_pixel(row: i32) -> vec4u {
    let place = owned_place(row);
    let size = vec2i(textureDimensions(markers));
    if any(place >= size) {
        return vec4u(0u);
    }
    let y = select(place.y, size.y - 1 - place.y, tick.markers_top_down != 0u);
    return to_bytes(textureLoad(markers, vec2i(place.x, y), 0));
}

fn row_word(column: i32, row: i32) -> u32 {
    var channel = stored(row);
    if tick.has_updates != 0u {
        let mine = textureLoad(updates, listed(u32(row - 1)), 0);
        for (var update = 0u; update < mine.y; update++) {
            channel = read_update(channel, mine.x + 4u * update);
        }
    }

    let rule = textureLoad(rules, listed(u32(row - 1)), 0);
    let range = bitcast<vec2f>(rule.xy);
    let pixel = owned_pixel(row);
    var marker = vec4u(0u);
    var curve = vec4f(0.0);
    var showing = 0u;
    for (var number = 0u; number < rule.w; number++) {
        let candidate = textureLoad(rules, listed(rule.z + 2u * number), 0);
        if all(pixel.rga == vec3u(tick.marker_red, candidate.x >> 16u, 255u)) {
            marker = candidate;
            curve = bitcast<vec4f>(textureLoad(rules, listed(rule.z + 2u * number + 1u), 0));
            showing = (1u << 24u) | (pixel.g << 8u) | pixel.b;
        }
    }
    var pixels_taken = word(17, row);
    if showing != 0u && showing != word(16, row) {
        channel = take_marker(channel, tick.now, marker, curve, pixel.b, range);
        pixels_taken++;
    }
    return column_word(column, channel, tick.now, range, vec2u(showing, pixels_taken));
}

@vertex
fn postfx_vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner & 2u) * 2.0 - 1.0, 0.0, 1.0);
}

@fragment
fn postfx_fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    // A device also shades the helpers just outside the texture, whose loops must end too.
    let texel = min(vec2i(position.xy), vec2i(textureDimensions(previous)) - 1);
    var bits = bitcast<u32>(on_the_clock(tick.now));
    if texel.y > 0 {
        bits = row_word(texel.x, texel.y);
    }
    return to_color(bits);
}
