// Reads what `marker_fragment.glsl` has drawn into `markers`. `previous` is a data texture.

// A row's own columns: the plain marker that shows, what is remembered of signals, and the last word that was taken.
const PIXEL_COLUMN = 16;
const MEMORY_COLUMN = 17;
const WORD_COLUMN = 22;
// In the camera's row.
const SHOWS_COLUMN = 15;
// Above a plain marker's green and blue: it shows as its own pixel, or as parts.
const AS_A_PIXEL = 1u << 24u;
const AS_PARTS = 2u << 24u;
// In a part, above its own 16 bits.
const IS_PLAIN = 1 << 16u;

struct Memory {
    // The last sequence number that was taken.
    last: i32,
    // Until all its particles and all older ones are gone, in 2^-14 s.
    time_left: u32,
}

fn memory_of(row: i32) -> Memory {
    let bits = word(MEMORY_COLUMN, row);
    return Memory(i32(bits >> 16u), bits & 0xffffu);
}

fn screen() -> vec2i {
    return vec2i(textureDimensions(markers));
}

fn marker_texel(place: vec2i) -> vec4f {
    return textureLoad(markers, clamp(place, vec2i(0), screen() - 1), 0);
}

fn grid() -> vec2i {
    return select(screen(), vec2i(GRID), GRID > 0);
}

// A cell holds four parts.
fn cells_across() -> i32 {
    return max(grid().x / (4 * PART_WIDTH), 1);
}

fn slots() -> i32 {
    var count = select(64, 2, GRID > 0);
    while GRID == 0 && count > 1 && count * ROWS + CAMERA_CELLS > cells_across() * (grid().y / 4) {
        count /= 2;
    }
    return count;
}

// A part's 17 bits, or -1 if its pixels are none. The mean of two parts is one of them, or none.
fn part_at(part: i32) -> i32 {
    const BITS = u32(7 / PART_WIDTH);
    let across = 4 * cells_across();
    let y = screen().y - 2 - 2 * (part / across);
    var bits = 0;
    for (var pixel = 0; pixel < PART_WIDTH; pixel++) {
        let x = (2 * (part % across * PART_WIDTH + pixel) + 1) * screen().x / (2 * grid().x);
        let levels = marker_texel(vec2i(x, y)).rgb * f32((1u << BITS) - 1u);
        let digits = vec3i(levels + 0.5);
        if y < 0 || any(abs(levels - vec3f(digits)) > vec3f(0.27)) {
            return -1;
        }
        bits = (((((bits << BITS) | digits.r) << BITS) | digits.g) << BITS) | digits.b;
    }
    // With this bit turned over in every other part, no scene in black and white holds two that agree.
    let own = (bits ^ ((part & 1) << 19u)) >> 4u;
    let check = 9 + 5 * (part & 3) + own + 3 * (own >> 4u) + 5 * (own >> 8u) + 7 * (own >> 12u) + 11 * (own >> 16u);
    return select(-1, own, ((check ^ bits) & 15) == 0);
}
