// What comes before a pack's shader. The plan's own text comes before this, and gives the POSTFX_ defines
// and the definitions that `stubs.glsl` lists. So does `samplers.glsl`.

// The state of old OpenGL, as it stands if nothing has set it.
struct postfx_Range { float near, far, diff; };
struct postfx_Mist { vec4 color; float density, start, end, scale; };
const postfx_Range postfx_DepthRange = postfx_Range(0.0, 1.0, 1.0);
const postfx_Mist postfx_Fog = postfx_Mist(vec4(0.0), 1.0, 0.0, 1.0, 1.0);
const int postfx_PrimitiveID = 0;

#ifdef POSTFX_VERTEX

int postfx_vertex_id() {
    int index = gl_VertexIndex;
#if defined POSTFX_FIRST_VERTEX_PROVOKES && (defined POSTFX_HAS_FLAT || !defined POSTFX_QUADS)
    // OpenGL takes a flat varying from a triangle's last corner.
    index += index % 3 == 0 ? 2 : -1;
#elif defined POSTFX_FIRST_VERTEX_PROVOKES
    // Any order will do. In this one Mesa interpolates to the same last bit as on OpenGL, and so hashes alike.
    index += index % 3 == 2 ? -2 : 1;
#endif
#ifdef POSTFX_QUADS
    // Corners 0, 1, 2 and 2, 3, 0.
    return index / 6 * 4 + ((index % 6 - int(index % 6 > 2)) & 3);
#else
    return index;
#endif
}

int postfx_vertex = postfx_vertex_id();
int postfx_VertexID = postfx_vertex + POSTFX_BASE_VERTEX;
int postfx_InstanceID = 0;
float postfx_PointSize;
vec4 postfx_Position;

#else

vec4 postfx_FragCoord = vec4(gl_FragCoord.x, POSTFX_UP > 0.0 ? gl_FragCoord.y : postfx_out_size.y - gl_FragCoord.y, gl_FragCoord.zw);
float postfx_FragDepth = gl_FragCoord.z;
vec4 postfx_FragColor;
vec4 postfx_FragData[8];

float postfx_dFdy(float value) { return POSTFX_UP * dFdy(value); }
vec2 postfx_dFdy(vec2 value) { return POSTFX_UP * dFdy(value); }
vec3 postfx_dFdy(vec3 value) { return POSTFX_UP * dFdy(value); }
vec4 postfx_dFdy(vec4 value) { return POSTFX_UP * dFdy(value); }

vec2 postfx_textureQueryLod(postfx_Sampler s, vec2 uv) {
    vec2 texels = uv * postfx_size(s.unit);
    return vec2(0.0, log2(max(length(dFdx(texels)), length(dFdy(texels)))));
}

#endif
