#version 330

#moj_import <minecraft:dynamictransforms.glsl>
#moj_import <minecraft:fog.glsl>
#moj_import <minecraft:projection.glsl>

uniform sampler2D Sampler2;

in vec3 Position;
in vec2 UV0;
in vec4 Color;
in ivec2 UV2;
out float sphericalVertexDistance;
out float cylindricalVertexDistance;
out vec2 texCoord0;
out vec4 vertexColor;
flat out int markerBlue;

void main() {
    gl_Position = ProjMat * ModelViewMat * vec4(Position, 1.0);
    texCoord0 = UV0;
    vertexColor = Color * texelFetch(Sampler2, UV2 / 16, 0);
    sphericalVertexDistance = fog_spherical_distance(Position);
    cylindricalVertexDistance = fog_cylindrical_distance(Position);

    ivec4 bytes = ivec4(round(Color * 255.0));
    markerBlue = bytes.rga == ivec3(254, 253, 251) ? bytes.b : -1;
    if (markerBlue >= 0) {
        int corner = gl_VertexID % 4;
        vec2 pixel = vec2(corner >= 2, corner == 0 || corner == 3);
        // This pass is not told the screen's size.
        gl_Position = vec4(pixel / 2.0 - 1.0, -1.0, 1.0);
    }
}
