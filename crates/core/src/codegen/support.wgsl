// What the code between effects calls. No effect sees these.

// Where a stage has asked for a sample, and the colour that stands in for one.
var<private> postfx_probed_uv: vec2f;
var<private> postfx_given_color: vec4f;

// The wrap modes, where no sampler applies them.
fn postfx_repeated(uv: vec2f) -> vec2f {
    return fract(uv);
}

fn postfx_mirrored(uv: vec2f) -> vec2f {
    return 1.0 - abs(1.0 - 2.0 * fract(uv / 2.0));
}

// The centre of the pixel that a nearest sample takes.
fn postfx_on_a_pixel(uv: vec2f, half_pixel: vec2f) -> vec2f {
    let size = round(0.5 / half_pixel);
    return (clamp(floor(uv * size), vec2f(0.0), size - 1.0) + 0.5) / size;
}

// A little over the steps, so that an exact tie rounds the same way whatever the last bit says.
fn postfx_steps(c: vec4f, steps: vec4f) -> vec4f {
    return round(saturate(c) * (steps + 0.002)) * (1.0 / steps);
}

// What a half float holds, and 0 for a NaN, so that neither that nor infinity can spread from a target.
fn postfx_in_half_range(c: vec4f) -> vec4f {
    let is_nan = (bitcast<vec4u>(c) & vec4u(0x7fffffffu)) > vec4u(0x7f800000u);
    return clamp(select(c, vec4f(0.0), is_nan), vec4f(-65504.0), vec4f(65504.0));
}

// The nearest half float.
fn postfx_half(c: vec4f) -> vec4f {
    let bits = bitcast<vec4u>(postfx_in_half_range(c));
    return bitcast<vec4f>((bits + 0xfffu + ((bits >> vec4u(13u)) & vec4u(1u))) & vec4u(0xffffe000u));
}

// One of the two nearest, each in its share of the frames, so that changes too small for a half float still add up.
// Multiples of the golden ratio spread those frames evenly.
fn postfx_half_dithered(c: vec4f) -> vec4f {
    return bitcast<vec4f>((bitcast<vec4u>(c) + ((frame.index * 2654435769u) >> 19u)) & vec4u(0xffffe000u));
}

// Infinity reads as 1 and a NaN as 0, so that no effect can spread or keep what a host's shader got wrong.
fn postfx_finite(c: vec4f) -> vec4f {
    let bits = bitcast<vec4u>(c);
    return select(c, vec4f(bits == vec4u(0x7f800000u)), (bits & vec4u(0x7f800000u)) == vec4u(0x7f800000u));
}

// Undoes what the device did on reading an sRGB texture.
fn postfx_from_srgb_texture(c: vec4f) -> vec4f {
    let stored = select(1.055 * pow(c.rgb, vec3f(1.0 / 2.4)) - 0.055, c.rgb * 12.92, c.rgb <= vec3f(0.0031308));
    return vec4f(stored, c.a);
}

// Undoes what the device will do on writing one.
fn postfx_to_srgb_texture(unrounded: vec4f) -> vec4f {
    let c = postfx_steps(unrounded, vec4f(255.0));
    return vec4f(select(pow((c.rgb + 0.055) / 1.055, vec3f(2.4)), c.rgb / 12.92, c.rgb <= vec3f(0.04045)), c.a);
}

// Linear filtering through a nearest sampler: for a format that devices do not filter, or for straight
// alpha, where a pixel that is not there must not darken its neighbours.
fn postfx_filtered(picture: texture_2d<f32>, nearest: sampler, at: vec2f, by_coverage: bool) -> vec4f {
    let size = vec2f(textureDimensions(picture));
    let place = round((at * size - 0.5) * 256.0) / 256.0;
    let first = floor(place);
    var plain = vec4f(0.0);
    var covered = vec3f(0.0);
    for (var corner = 0; corner < 4; corner++) {
        let offset = vec2f(f32(corner & 1), f32(corner >> 1u));
        let shares = 1.0 - abs(first + offset - place);
        let texel = textureSampleLevel(picture, nearest, (first + offset + 0.5) / size, 0.0);
        let part = select(vec4f(0.0), texel * (shares.x * shares.y), shares.x * shares.y > 0.0);
        plain += part;
        covered += texel.rgb * part.a;
    }
    return select(plain, vec4f(covered / plain.a, plain.a), by_coverage && plain.a > 0.0);
}
