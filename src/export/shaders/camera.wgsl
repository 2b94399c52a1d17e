// The camera's row: the twelve floats of `postfxCarryCamera`, and then its position.

// The last that were carried stay while no carrier shows. Before the first, the game's defaults do.
fn camera_word(column: i32) -> u32 {
    if column >= 12 {
        return bitcast<u32>(camera_position()[min(column - 12, 2)]);
    }
    var carried = 0u;
    for (var part = 0; part < 4 * CAMERA_CELLS; part++) {
        let bits = part_at(part);
        if bits < 0 || bits >= IS_PLAIN {
            var defaults = array(1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.05, 2048.0, radians(70.0));
            return select(word(column, CAMERA_ROW), bitcast<u32>(defaults[column]), word(9, CAMERA_ROW) == 0u);
        }
        carried |= select(0u, u32(bits) << u32(16 * (part & 1)), part / 2 == column);
    }
    return carried;
}
