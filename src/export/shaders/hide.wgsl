// Replaces each marker pixel by its neighbour. An area is a corner and a size in pixels, and empty if no marker shows.

fn shows_a_pixel(row: i32) -> bool {
    return row <= CHANNELS && (word(PIXEL_COLUMN, min(row, CHANNELS)) & AS_A_PIXEL) != 0u;
}

fn plain_area() -> vec4i {
    var side = 0;
    for (var row = 1; row <= CHANNELS; row++) {
        if shows_a_pixel(row) {
            let place = owned_place(row);
            side = place.x + place.y + 1;
        }
    }
    return vec4i(0, 0, side, side);
}

fn signal_area() -> vec4i {
    var last_row = 0;
    for (var row = 1; row <= ROWS; row++) {
        if memory_of(row).time_left > 0u || (word(PIXEL_COLUMN, row) & AS_PARTS) != 0u {
            last_row = row;
        }
    }
    let height = min(2 * ((CAMERA_CELLS + last_row * slots() + cells_across() - 1) / cells_across()), screen().y);
    return vec4i(0, screen().y - height, screen().x, height);
}

fn without_plain(place: vec2i) -> vec4f {
    let ring = (place.x + place.y) / 2;
    let is_marker = ((place.x + place.y) & 1) == 0 && shows_a_pixel(ring * ring + place.y + 1);
    return marker_texel(place + vec2i(i32(is_marker), 0));
}

fn without_signal(place: vec2i) -> vec4f {
    let down = screen().y - 1 - place.y;
    var is_marker = (down & 1) == 0;
    // A row of the particles' own layer is not missed. Of the picture itself, only the parts go.
    if GRID == 0 && is_marker {
        let column = place.x / PART_WIDTH;
        let part = down / 2 * 4 * cells_across() + column;
        // Equal plain markers in one slot differ in their third part, and its mean is no part.
        is_marker = column < 4 * cells_across() && (part_at(part) >= 0 || ((part & 3) == 2 && part_at(part - 2) >= IS_PLAIN));
    }
    return marker_texel(place - vec2i(0, i32(is_marker)));
}
