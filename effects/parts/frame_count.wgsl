/* { "about": "Counts frames in the bytes of its left pixel. It starts at 0 whenever a shader's buffers are blank." } */

fn pixel(uv: vec2f) -> vec4f {
    // A resize blanks the buffers and not this target, so the right pixel holds the size.
    let size = (vec2u(frame.resolution).xxyy >> vec4u(0u, 8u, 0u, 8u)) & vec4u(255u);
    let is_same_size = all(vec4u(source(vec2f(0.75, 0.5)) * 255.0 + 0.5) == size);
    let last = vec4u(source(vec2f(0.25, 0.5)) * 255.0 + 0.5);
    let count = select(0u, (last.r | (last.g << 8u) | (last.b << 16u)) % 0xffffffu + 1u, is_same_size);
    let bytes = vec4u((vec3u(count) >> vec3u(0u, 8u, 16u)) & vec3u(255u), 255u);
    return vec4f(select(bytes, size, uv.x > 0.5)) / 255.0;
}
