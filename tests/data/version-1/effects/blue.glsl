/* { "params": { "parts": [0, 0] } } */

vec4 color(vec4 c, vec2 uv) {
    return vec4(c.rg, params.parts.x + params.parts.y, c.a);
}
