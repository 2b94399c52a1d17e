/* { "about": "Counts frames in its red, green and blue bytes. It starts at 0 whenever a shader's buffers are blank." } */

fn pixel(uv: vec2f) -> vec4f {
    let last = vec4u(source(uv) * 255.0 + 0.5);
    // A resize blanks the buffers and not this target, so the alpha stands for the size. It is never 0.
    let size = 1u + u32(frame.resolution.x + 16.0 * frame.resolution.y) % 255u;
    let count = select(0u, (last.r | (last.g << 8u) | (last.b << 16u)) % 0xffffffu + 1u, last.a == size);
    return vec4f(vec4u((vec3u(count) >> vec3u(0u, 8u, 16u)) & vec3u(255u), size)) / 255.0;
}
