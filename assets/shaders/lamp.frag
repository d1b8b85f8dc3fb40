#include "light.glsl"
#include "lighting_kinds.glsl"
uniform sampler2DArray p3d_Texture0;
in vec3 texture_at;
in vec3 shine;
flat in int lighting;
out vec4 colour;

void main() {
    vec4 texel = texture(p3d_Texture0, texture_at);
    float out_from_middle = length(2.0 * texture_at.xy - 1.0), brightness = min(max(shine.r, max(shine.g, shine.b)), 1.0);
    if (lighting == HALO) {
        float left = max(1.0 - out_from_middle, 0.0), core = smoothstep(0.55, 0.85, left);
        colour = vec4(shine * (0.6 * left * left + 0.6 * core), 0.8 * core * brightness);
    } else {
        if (lighting == LENS) texel = vec4(vec3(1.25 - 0.45 * out_from_middle), fade(0.88, 1.0, out_from_middle));
        colour = vec4(texel.rgb * shine, brightness) * texel.a;
    }
}
