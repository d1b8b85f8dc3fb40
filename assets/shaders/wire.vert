// A wire is a ribbon that faces the camera. Where it would be under a pixel wide it grows fainter instead.
// Its normal runs along it, and u is its radius, negative on one edge.
#include "light.glsl"
#include "local_light.glsl"
#include "lighting_kinds.glsl"
#include "vertex.glsl"
out vec4 tint;
out float across;

const vec3 WEATHERED_COPPER = vec3(0.17, 0.19, 0.18);

void main() {
    Placed it = place(0, vec4(0.0, 0.0, 0.0, 1.0));
    float away_m = length(it.position), radius_m = abs(uv.x), drawn_m = max(1.5 * radius_m, away_m * PIXEL);
    across = sign(uv.x);
    vec3 aside = normalize(cross(facing.xyz, it.position) + 1e-6) * across * drawn_m;
    gl_Position = p3d_ViewProjectionMatrix * vec4(it.position + aside, 1.0);
    vec3 light = (SKYLIGHT + 0.6 * SUNLIGHT) * daylight_at(it.position) + 2.0 * beams_on(it.position, vec3(0.0));
    float cover = min(1.5 * pow(radius_m / drawn_m, 0.7), 1.0) * fade(0.6 * reach.y, reach.y, away_m);
    tint = vec4(mix(WEATHERED_COPPER * light, haze_colour(it.position), haze_at(it.position)), 1.0) * cover;
}
