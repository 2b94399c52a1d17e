// Goes before `samplers.glsl`. A channel that is read by a direction is a panorama, with -z in its middle.

vec2 postfx_in_panorama(vec3 way) {
    return 0.5 + vec2(atan(way.x, -way.z), 2.0 * atan(way.y, length(way.xz))) / radians(360.0);
}

#define POSTFX_CUBE_CALLS(plain, at_level) \
    vec4 at_level(const postfx_Sampler s, vec3 way, float level) { return at_level(s, postfx_in_panorama(way), level); } \
    vec4 plain(const postfx_Sampler s, vec3 way, float bias) { return at_level(s, way, bias); } \
    vec4 plain(const postfx_Sampler s, vec3 way) { return at_level(s, way, 0.0); }
