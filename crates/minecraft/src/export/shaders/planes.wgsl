// What the game's targets lack: deeper formats, as the bytes of one or more of its RGBA8 targets.

fn postfx_word(bytes: vec4f) -> u32 {
    let parts = vec4u(bytes * 255.0 + 0.5) << vec4u(24u, 16u, 8u, 0u);
    return parts.r | parts.g | parts.b | parts.a;
}

fn postfx_bytes(word: u32) -> vec4f {
    return vec4f((vec4u(word) >> vec4u(24u, 16u, 8u, 0u)) & vec4u(255u)) / 255.0;
}

// `value` has been through `postfx_half`.
fn postfx_half_bits(value: f32) -> u32 {
    let bits = bitcast<u32>(value);
    let normal = ((bits & 0x7fffffffu) >> 13u) - (112u << 10u);
    return ((bits >> 16u) & 0x8000u) | select(normal, u32(round(abs(value) * 16777216.0)), abs(value) < 0.00006103515625);
}

fn postfx_pack_halves(pair: vec2f) -> vec4f {
    return postfx_bytes((postfx_half_bits(pair.x) << 16u) | postfx_half_bits(pair.y));
}

fn postfx_halves(bytes: vec4f) -> vec2f {
    let parts = floor(bytes * 255.0 + 0.5);
    let bits = vec2u(parts.xz * 256.0 + parts.yw);
    let as_normal = bitcast<vec2f>(((bits & vec2u(0x7fffu)) << vec2u(13u)) + (112u << 23u));
    // Under 2^-14 there is no leading 1.
    let size = min(as_normal, 2.0 * as_normal - 0.00006103515625);
    return bitcast<vec2f>(bitcast<vec2u>(size) | ((bits >> vec2u(15u)) << vec2u(31u)));
}

fn postfx_pack_tens(c: vec4f) -> vec4f {
    let parts = vec4u(c * vec4f(1023.0, 1023.0, 1023.0, 3.0) + 0.5) << vec4u(22u, 12u, 2u, 0u);
    return postfx_bytes(parts.r | parts.g | parts.b | parts.a);
}

fn postfx_tens(bytes: vec4f) -> vec4f {
    let steps = vec4u(1023u, 1023u, 1023u, 3u);
    return vec4f((vec4u(postfx_word(bytes)) >> vec4u(22u, 12u, 2u, 0u)) & steps) / vec4f(steps);
}

// The screen's size times a scale of 34 bits, in two halves, rounded up as `Size::on` does in 64.
fn postfx_scaled(high: u32, low: u32, most_rows: u32) -> vec2f {
    let sides = vec2u(frame.resolution);
    let whole = (sides * high + 131071u + ((sides * low + 113892u) >> vec2u(17u))) >> vec2u(17u);
    let capped = vec2u((sides.x * most_rows + sides.y - 1u) / max(sides.y, 1u), most_rows);
    return max(vec2f(select(whole, capped, whole.y > most_rows)), vec2f(1.0));
}

// `texels` are the four around a place, each row from the left, and `share` is how far across them it is.
fn postfx_between(texels: mat4x4f, share: vec2f, by_coverage: bool) -> vec4f {
    let weights = vec4f(1.0 - share.x, share.x, 1.0 - share.x, share.x) * vec4f(1.0 - share.yy, share.yy);
    var plain = vec4f(0.0);
    var covered = vec3f(0.0);
    for (var corner = 0; corner < 4; corner++) {
        if weights[corner] > 0.0 {
            plain += texels[corner] * weights[corner];
            covered += texels[corner].rgb * (texels[corner].a * weights[corner]);
        }
    }
    return select(plain, vec4f(covered / plain.a, plain.a), by_coverage && plain.a > 0.0);
}
