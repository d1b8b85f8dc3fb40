uniform sampler2DArray p3d_Texture0;
in vec2 texture_at;
flat in vec3 layer_cutoff_finish;
#ifdef PLAIN
in vec3 shade;
flat in vec3 gleam;
in vec3 askew;
#else
#include "cab_sight.glsl"
#include "cab_light.glsl"
in vec3 position;
in vec3 normal;
#endif
out vec4 colour;

void main() {
    vec4 texel = texture(p3d_Texture0, vec3(texture_at, layer_cutoff_finish.x), -0.5);
#ifdef CUT_OUT
    if (texel.a < layer_cutoff_finish.y) discard;
#endif
#ifndef PLAIN
    vec3 shade, gleam, askew;
    illuminate(position, normal, layer_cutoff_finish.z, shade, gleam, askew);
#endif
    float glint = max(1.0 - 0.5 * dot(askew, askew), 0.0);
    glint *= glint, glint *= glint, glint *= glint, glint *= glint, glint *= glint;
    vec3 lit = texel.rgb * shade + gleam * (0.35 * texel.rgb + 0.18) * glint;
#ifdef BLENDED
    colour = vec4(lit * texel.a, texel.a);
#else
    colour = vec4(lit, 1.0);
#endif
}
