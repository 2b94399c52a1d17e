// GLSL's texture functions, on numbered units. It needs `postfx_size` before it.

struct postfx_Sampler {
    int unit;
};

vec4 postfx_sample(int unit, vec2 uv);
vec4 postfx_fetch(int unit, ivec2 at);

// Levels, biases and gradients change nothing, unless `mipmaps.glsl` has come first.
#ifndef POSTFX_HAS_MIPMAPS
#define POSTFX_MIPMAPS(with, without) without
#endif
#ifndef POSTFX_CUBE_CALLS
#define POSTFX_CUBE_CALLS(plain, at_level)
#endif

#define POSTFX_BIASED(UNIT, uv, bias) POSTFX_MIPMAPS(postfx_biased##UNIT(vec3(uv, bias)), postfx_sample##UNIT(uv))
#define POSTFX_LEVEL(UNIT, uv, level) POSTFX_MIPMAPS(postfx_level##UNIT(vec3(uv, level)), postfx_sample##UNIT(uv))
#define POSTFX_SIZE(unit) POSTFX_MIPMAPS(postfx_size_of_level(unit, level), postfx_size(unit))

vec4 postfx_texture(postfx_Sampler s, vec2 uv, float bias) {
    return POSTFX_MIPMAPS(postfx_biased(s.unit, vec3(uv, bias)), postfx_sample(s.unit, uv));
}

vec4 postfx_textureLod(postfx_Sampler s, vec2 uv, float level) {
    return POSTFX_MIPMAPS(postfx_level(s.unit, vec3(uv, level)), postfx_sample(s.unit, uv));
}

vec4 postfx_textureGrad(postfx_Sampler s, vec2 uv, vec2 dx, vec2 dy) {
    return postfx_textureLod(s, uv, POSTFX_MIPMAPS(postfx_level_for(s.unit, dx, dy), 0.0));
}

vec4 postfx_texture(postfx_Sampler s, vec2 uv) { return POSTFX_MIPMAPS(postfx_texture(s, uv, 0.0), postfx_sample(s.unit, uv)); }
POSTFX_CUBE_CALLS(postfx_texture, postfx_textureLod)
vec4 postfx_textureProj(postfx_Sampler s, vec3 p) { return postfx_sample(s.unit, p.xy / p.z); }
vec4 postfx_textureProj(postfx_Sampler s, vec4 p) { return postfx_sample(s.unit, p.xy / p.w); }
vec4 postfx_textureProjLod(postfx_Sampler s, vec3 p, float level) { return postfx_textureProj(s, p); }
vec4 postfx_textureProjLod(postfx_Sampler s, vec4 p, float level) { return postfx_textureProj(s, p); }
vec4 postfx_textureProjGrad(postfx_Sampler s, vec3 p, vec2 dx, vec2 dy) { return postfx_textureProj(s, p); }
vec4 postfx_textureProjGrad(postfx_Sampler s, vec4 p, vec2 dx, vec2 dy) { return postfx_textureProj(s, p); }
ivec2 postfx_textureSize(postfx_Sampler s, int level) { return ivec2(POSTFX_SIZE(s.unit)); }
int postfx_textureQueryLevels(postfx_Sampler s) { return 1; }

vec4 postfx_textureOffset(postfx_Sampler s, vec2 uv, ivec2 offset) {
    return postfx_sample(s.unit, uv + vec2(offset) / postfx_size(s.unit));
}

vec4 postfx_textureOffset(postfx_Sampler s, vec2 uv, ivec2 offset, float bias) { return postfx_textureOffset(s, uv, offset); }
vec4 postfx_textureGradOffset(postfx_Sampler s, vec2 uv, vec2 dx, vec2 dy, ivec2 offset) { return postfx_textureOffset(s, uv, offset); }
vec4 postfx_textureProjOffset(postfx_Sampler s, vec3 p, ivec2 offset) { return postfx_textureOffset(s, p.xy / p.z, offset); }
vec4 postfx_textureProjOffset(postfx_Sampler s, vec4 p, ivec2 offset) { return postfx_textureOffset(s, p.xy / p.w, offset); }
vec4 postfx_textureProj(postfx_Sampler s, vec3 p, float bias) { return postfx_textureProj(s, p); }
vec4 postfx_textureProj(postfx_Sampler s, vec4 p, float bias) { return postfx_textureProj(s, p); }

vec4 postfx_textureLodOffset(postfx_Sampler s, vec2 uv, float level, ivec2 offset) {
    return postfx_textureOffset(s, uv, offset);
}

// Outside the texture it is zero, as on most drivers. The macro names no built-in function, since where it is used a
// shader's variable may hide one.
bool postfx_is_inside(ivec2 at, vec2 size) { return all(lessThan(uvec2(at), uvec2(size))); }
vec4 postfx_or_zero(vec4 c, bool is_kept) { return mix(vec4(0.0), c, bvec4(is_kept)); }

#define POSTFX_FETCH(fetched, of_level) \
    vec2 size = POSTFX_SIZE(s.unit); \
    bool is_inside = postfx_is_inside(at, size); \
    at *= int(is_inside); \
    return postfx_or_zero(POSTFX_MIPMAPS(level > 0 ? of_level : fetched, fetched), is_inside);

vec4 postfx_texelFetch(postfx_Sampler s, ivec2 at, int level) {
    POSTFX_FETCH(postfx_fetch(s.unit, at), postfx_level(s.unit, vec3((vec2(at) + 0.5) / size, level)))
}

#define POSTFX_DIRECT_CALLS(number, UNIT) \
    vec4 postfx_texture_postfx##number(const postfx_Sampler s, const vec2 uv) { return POSTFX_BIASED(UNIT, uv, 0.0); } \
    vec4 postfx_texture_postfx##number(const postfx_Sampler s, const vec2 uv, float bias) { return POSTFX_BIASED(UNIT, uv, bias); } \
    vec4 postfx_textureLod_postfx##number(const postfx_Sampler s, const vec2 uv, float level) { return POSTFX_LEVEL(UNIT, uv, level); } \
    ivec2 postfx_textureSize_postfx##number(const postfx_Sampler s, int level) { return ivec2(POSTFX_SIZE(UNIT)); } \
    vec4 postfx_texelFetch_postfx##number(const postfx_Sampler s, ivec2 at, int level) { \
        POSTFX_FETCH(postfx_fetch##UNIT(at), postfx_level##UNIT(vec3((vec2(at) + 0.5) / size, level))) \
    } \
    POSTFX_CUBE_CALLS(postfx_texture_postfx##number, postfx_textureLod_postfx##number)

vec4 postfx_texelFetchOffset(postfx_Sampler s, ivec2 at, int level, ivec2 offset) {
    return postfx_texelFetch(s, at + offset, level);
}

vec4 postfx_textureGatherOffset(postfx_Sampler s, vec2 uv, ivec2 offset, int part) {
    vec2 size = postfx_size(s.unit);
    vec2 low = (floor(uv * size - 0.5) + vec2(offset) + 0.5) / size;
    vec2 high = low + 1.0 / size;
    return vec4(
        postfx_sample(s.unit, vec2(low.x, high.y))[part], postfx_sample(s.unit, high)[part],
        postfx_sample(s.unit, vec2(high.x, low.y))[part], postfx_sample(s.unit, low)[part]);
}

vec4 postfx_textureGatherOffset(postfx_Sampler s, vec2 uv, ivec2 offset) { return postfx_textureGatherOffset(s, uv, offset, 0); }
vec4 postfx_textureGather(postfx_Sampler s, vec2 uv, int part) { return postfx_textureGatherOffset(s, uv, ivec2(0), part); }
vec4 postfx_textureGather(postfx_Sampler s, vec2 uv) { return postfx_textureGather(s, uv, 0); }

vec4 postfx_textureGatherOffsets(postfx_Sampler s, vec2 uv, ivec2 offsets[4], int part) {
    vec4 found;
    for (int at = 0; at < 4; at++) found[at] = postfx_textureGatherOffset(s, uv, offsets[at], part).w;
    return found;
}

vec4 postfx_textureGatherOffsets(postfx_Sampler s, vec2 uv, ivec2 offsets[4]) { return postfx_textureGatherOffsets(s, uv, offsets, 0); }
