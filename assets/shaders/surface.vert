// Shapes, track, water and terrain. PLAIN lights each vertex, and leaves almost nothing for each pixel.
#include "light.glsl"
#include "lighting_kinds.glsl"
#include "shadow.glsl"
#include "vertex.glsl"
out vec2 texture_at;
flat out vec3 layer_cutoff_lighting;
out vec4 ambient_and_sun;
#ifdef PLAIN
out vec4 haze;
out vec3 shadow_at;
#else
out vec3 smooth_normal;
#endif
out vec3 position;

// Distant mountains are drawn this many times as large and as far away, which puts them behind all else.
const float MOUNTAIN_SCALE = 4.0;

void main() {
    Placed it = place(gl_InstanceID, vec4(0.0, 0.0, 0.0, 1.0));
#ifdef MOUNTAINS
    it.position.y -= 3000.0 * fade(2200.0, 3000.0, length(it.position.xz));  // The nearest could not get behind.
    gl_Position = p3d_ViewProjectionMatrix * vec4(MOUNTAIN_SCALE * it.position, 1.0);
#else
    gl_Position = it.hidden ? NOWHERE : p3d_ViewProjectionMatrix * vec4(it.position, 1.0);
#endif
    texture_at = uv;
    layer_cutoff_lighting = vec3(anchor.w, reach.w / 255.0, facing.w);
    vec3 normal = it.axes * facing.xyz;
    normal = dot(normal, normal) > 1e-3 ? normalize(normal) : vec3(0.0, 1.0, 0.0);
    ambient_and_sun = vec4(ambient_on(normal), clamp(1.25 * dot(normal, TO_SUN), 0.0, 1.0));
#ifndef TERRAIN
    int lighting = int(facing.w);
    if (lighting == FULL_BRIGHT || lighting == ADDITIVE) {
        ambient_and_sun = vec4(1.0, 1.0, 1.0, 0.0);
    } else if (lighting == FOLIAGE || lighting == TREE) {
        // A crown is lit all over when the sun is behind the viewer, and only at its rim against the sun.
        ambient_and_sun = vec4(SKYLIGHT, 0.62 - 0.22 * dot(normalize(it.position), TO_SUN));
        ambient_and_sun *= lighting == TREE ? 0.8 + 0.003 * length(facing.xyz) : 1.0;
        normal = -normalize(it.position);
    } else if (lighting == DIM || lighting == DARK) {
        ambient_and_sun = vec4((SKYLIGHT + SUNLIGHT) * (lighting == DIM ? 0.72 : 0.48), 0.0);
    }
#endif
#ifdef WAVES
    texture_at += SECONDS * vec2(0.002, 0.004);
#endif
    position = it.position;
#ifdef PLAIN
    haze = vec4(haze_colour(position), haze_at(position));
#ifdef CASCADES
    shadow_at = shadow_place(shaded_point(position, int(facing.w)), normal, 0);
#endif
#else
    smooth_normal = normal;
#endif
}
