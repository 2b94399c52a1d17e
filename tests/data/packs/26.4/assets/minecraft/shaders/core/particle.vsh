#version 330
#extension GL_ARB_separate_shader_objects : require

#include <minecraft:dynamictransforms.glsl>
#include <minecraft:fog.glsl>
#include <minecraft:projection.glsl>
#include <minecraft:sample_lightmap.glsl>
#include <minecraft:globals.glsl>

#ifndef OIT_ALPHA_ONLY
uniform sampler2D Sampler2;
#endif

layout(location = 0) in vec3 Position;
layout(location = 1) in vec2 UV0;
layout(location = 2) in vec4 Color;
layout(location = 3) in ivec2 UV2;
layout(location = 0) out float sphericalVertexDistance;
layout(location = 1) out float cylindricalVertexDistance;
layout(location = 2) out vec2 texCoord0;
layout(location = 3) out vec4 vertexColor;
layout(location = 4) flat out int markerBlue;

void main() {
    gl_Position = ProjMat * ModelViewMat * vec4(Position, 1.0);
    texCoord0 = UV0;
    vertexColor = Color;
#ifndef OIT_ALPHA_ONLY
    vertexColor *= sample_lightmap(Sampler2, UV2);
#endif
    sphericalVertexDistance = fog_spherical_distance(Position);
    cylindricalVertexDistance = fog_cylindrical_distance(Position);

    ivec4 bytes = ivec4(round(Color * 255.0));
    markerBlue = bytes.rga == ivec3(254, 253, 251) ? bytes.b : -1;
    if (markerBlue >= 0) {
        int corner = gl_VertexIndex % 4;
        vec2 pixel = vec2(corner >= 2, corner == 0 || corner == 3);
        gl_Position = vec4(2.0 * pixel / ScreenSize - 1.0, 1.0, 1.0);
    }
}
