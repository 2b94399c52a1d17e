#version 330

#moj_import <minecraft:dynamictransforms.glsl>
#moj_import <minecraft:fog.glsl>

uniform sampler2D Sampler0;

in float sphericalVertexDistance;
in float cylindricalVertexDistance;
in vec2 texCoord0;
in vec4 vertexColor;
flat in int markerBlue;
out vec4 fragColor;

void main() {
    if (markerBlue >= 0) {
        if (ivec2(gl_FragCoord.xy) != ivec2(0)) {
            discard;
        }
        fragColor = vec4(254, 253, markerBlue, 255) / 255.0;
        return;
    }
    vec4 sprite = texture(Sampler0, texCoord0) * vertexColor * ColorModulator;
    if (sprite.a < 0.1) {
        discard;
    }
    fragColor = apply_fog(sprite, sphericalVertexDistance, cylindricalVertexDistance,
        FogEnvironmentalStart, FogEnvironmentalEnd, FogRenderDistanceStart, FogRenderDistanceEnd, FogColor);
}
