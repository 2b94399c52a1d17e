// Eight colour effects at postfx's defaults. `on` is 1 or 0.

vec3 greyscale(vec3 c, float on) { return mix(c, vec3(luma(c)), on); }
vec3 invert(vec3 c, float on) { return mix(c, 1.0 - c, on); }
vec3 sepia(vec3 c, float on) { return min(mix(c, luma(c) * vec3(1.2, 0.98, 0.7), on), 1.0); }
vec3 brightness(vec3 c, float on) { return min(c * (1.0 + 0.25 * on), 1.0); }
vec3 contrast(vec3 c, float on) { return clamp(c * (1.0 + 0.3 * on) - 0.15 * on, 0.0, 1.0); }
vec3 saturation(vec3 c, float on) { return clamp(mix(c, vec3(luma(c)), -0.5 * on), 0.0, 1.0); }
vec3 posterize(vec3 c, float on) { return mix(c, roundEven(c * 5.0) * 0.2, on); }

vec3 vignette(vec3 c, vec2 uv, float on) {
    return c * (1.0 - 0.6 * on * smoothstep(0.4, 1.0, length(uv - 0.5) * sqrt(2.0)));
}
