// Shapes, track, water and terrain. The attributes are those of VERTEX in viewer/surfaces.py.
#include "light.glsl"
uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ViewProjectionMatrix;
uniform mat4 shadow_from_world[1];
uniform vec4 shadow_bias[1];
uniform float view_distance_m;
in vec4 p3d_Vertex;
in vec4 facing;   // Normal, then the kind of lighting.
in vec2 uv;
in vec4 anchor;   // The object's origin in quarter metres, then the texture's layer.
in vec4 reach;    // Nearest and furthest distance at which it shows, moving part, alpha cut-off.
out vec3 texture_at;
out vec3 shadow_at;
out vec4 ambient_and_haze;
out vec2 sun_and_cutoff;
out vec4 sheen_and_cover;
flat out int lighting;

const int GLOSSY = 1, FULL_BRIGHT = 2, FOLIAGE = 3, DIM = 4, DARK = 5, ADDITIVE = 6, WATER = 7;

#ifdef POSED
uniform samplerBuffer poses;
#endif

void main() {
#ifdef POSED
    int row = 4 * int(reach.z);
    mat4 model = mat4(texelFetch(poses, row), texelFetch(poses, row + 1), texelFetch(poses, row + 2),
                      texelFetch(poses, row + 3));
    float away_m = length(model[3].xyz);
#else
    mat4 model = p3d_ModelMatrix;
    float away_m = length((model * vec4(0.25 * anchor.xyz, 1.0)).xyz);
#endif
    vec3 position = (model * vec4(p3d_Vertex.xyz, 1.0)).xyz;
    bool hidden = away_m < reach.x || (reach.y < 65535.0 && away_m >= min(reach.y, view_distance_m));
    gl_Position = hidden ? vec4(0.0, 0.0, 2.0, 1.0) : p3d_ViewProjectionMatrix * vec4(position, 1.0);
    texture_at = vec3(uv, anchor.w);
    sun_and_cutoff.y = reach.w / 255.0;
#ifndef CASTING
    vec3 normal = mat3(model) * facing.xyz;
    normal = dot(normal, normal) > 1.0 ? normalize(normal) : vec3(0.0, 1.0, 0.0);
    lighting = int(facing.w);
    vec3 ambient = ambient_on(normal);
    float sun = clamp(1.25 * dot(normal, TO_SUN), 0.0, 1.0);
    vec3 lifted = normal * shadow_bias[0].x + TO_SUN * shadow_bias[0].y;
    vec3 sheen = vec3(0.0);
    if (lighting == FULL_BRIGHT || lighting == ADDITIVE) {
        ambient = vec3(1.0), sun = 0.0;
    } else if (lighting == FOLIAGE) {
        // Crossed sheets stand for a round crown, and would shade each other in stripes.
        ambient = SKYLIGHT * 1.05, sun = 0.7, lifted = TO_SUN * 14.0;
    } else if (lighting == DIM || lighting == DARK) {
        ambient = (SKYLIGHT + SUNLIGHT) * (lighting == DIM ? 0.72 : 0.48), sun = 0.0;
    } else if (lighting == GLOSSY) {
        vec3 mirrored = reflect(normalize(position), normal);
        float grazing = pow(1.0 - abs(dot(normalize(position), normal)), 4.0);
        sheen = sky_colour(mirrored.y) * (0.02 + 0.14 * grazing) + SUNLIGHT * 0.5 * pow(max(dot(mirrored, TO_SUN), 0.0), 24.0);
    } else if (lighting == WATER) {
        sheen = position;
        texture_at.xy += SECONDS * vec2(0.002, 0.004);
    }
    ambient_and_haze = vec4(ambient, haze_at(position));
    sun_and_cutoff.x = sun;
    sheen_and_cover = vec4(sheen, lighting == ADDITIVE ? 0.0 : 1.0);
    shadow_at = (shadow_from_world[0] * vec4(position + lifted, 1.0)).xyz * 0.5 + 0.5;
#endif
}
