// Goes before `samplers.glsl` if an input has mipmaps. Each unit N then has `postfx_levelN` and `postfx_biasedN` too.

#define POSTFX_HAS_MIPMAPS
#define POSTFX_MIPMAPS(with, without) with

// `at` is `uv` and the level, or the bias.
vec4 postfx_level(int unit, vec3 at);
vec4 postfx_biased(int unit, vec3 at);

vec2 postfx_halved(vec2 size, int times) { return vec2(max(ivec2(size) >> clamp(times, 0, 30), 1)); }
vec2 postfx_size_of_level(int unit, int level) { return postfx_halved(postfx_size(unit), level); }

// The level on which the longer of two steps in `uv` is one texel.
float postfx_level_for(int unit, vec2 dx, vec2 dy) {
    dx *= postfx_size(unit);
    dy *= postfx_size(unit);
    return 0.5 * log2(max(max(dot(dx, dx), dot(dy, dy)), 1e-30));
}
