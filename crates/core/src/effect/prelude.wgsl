// What every effect can use without an include. Each kind of program declares `frame` in its own way.

struct PostfxFrame {
    time: f32,
    delta: f32,
    index: u32,
    scroll: f32,
    resolution: vec2f,
    near: f32,
    far: f32,
    view: mat4x4f,
    fov: f32,
    reversed_depth: u32,
    lens_shift: vec2f,
    origin: vec3f,
    lens_stretch: f32,
    // For Shadertoy and ISF, and 0 in an export: the year, month, day and seconds; and what `time` has lost by wrapping.
    postfx_date: vec4f,
    postfx_wrapped: f32,
}

@group(0) @binding(2) var postfx_data: texture_2d<f32>;

// For `<alpha>` under `premultiplied`: the most that the pass's target holds of a colour.
var<private> postfx_output_limit: f32;

fn decode_color(bytes: vec4f) -> f32 {
    let parts = vec4u(bytes * 255.0 + 0.5) << vec4u(24u, 16u, 8u, 0u);
    return bitcast<f32>(parts.r | parts.g | parts.b | parts.a);
}

fn data_texel(column: i32, row: i32) -> vec4f {
    let size = textureDimensions(postfx_data);
    let inside = u32(column) < size.x && u32(row) < size.y;
    return textureLoad(postfx_data, vec2i(column, row) * i32(inside), 0) * f32(inside);
}

fn read_channel(row: i32) -> f32 {
    return decode_color(data_texel(4, row));
}

fn read_channel_speed(row: i32) -> f32 {
    return decode_color(data_texel(3, row));
}

fn read_channel_target(row: i32) -> f32 {
    return decode_color(data_texel(5, row));
}

fn read_channel_age(row: i32) -> f32 {
    return decode_color(data_texel(6, row));
}
