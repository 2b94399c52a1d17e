// Draws particles as the game does, but moves each marker onto the pixels that the post effect reads.

@INCLUDE@ <minecraft:dynamictransforms.glsl>
@INCLUDE@ <minecraft:fog.glsl>
@INCLUDE@ <minecraft:projection.glsl>
@LIGHT_INCLUDE@@INCLUDE@ <@MARKER_INCLUDE@>

// From 26.4 the phases that need only alpha have no light map, and must not declare it.
#ifndef OIT_ALPHA_ONLY
uniform sampler2D Sampler2;
#endif

@AT0@in vec3 Position;
@AT1@in vec2 UV0;
@AT2@in vec4 Color;
@AT3@in ivec2 UV2;
@AT0@out float sphericalVertexDistance;
@AT1@out float cylindricalVertexDistance;
@AT2@out vec2 texCoord0;
@AT3@out vec4 vertexColor;

void main() {
    gl_Position = ProjMat * ModelViewMat * vec4(Position, 1.0);
    sphericalVertexDistance = fog_spherical_distance(Position);
    cylindricalVertexDistance = fog_cylindrical_distance(Position);
    texCoord0 = UV0;
    vertexColor = Color;
#ifndef OIT_ALPHA_ONLY
    vertexColor *= @LIGHT@;
#endif
    @CALL@
}
