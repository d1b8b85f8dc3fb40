// Rain and snow. Each instance is a drop in a box round the camera, which it re-enters when it leaves.
#include "light.glsl"
#include "local_light.glsl"
uniform mat4 p3d_ViewProjectionMatrix;
uniform vec4 fall[2];
#define DRIFT fall[0].xyz  // How far the air has moved past the camera, in boxes.
#define SHELTER_M fall[0].w
#define STREAK fall[1].xyz  // How far a drop moves while the eye takes it in.
#define IS_SNOW fall[1].w
in vec4 p3d_Vertex;
out vec2 corner;
out vec4 tint;

const float BOX_M = 36.0;

float chance(uint seed) {
    seed = (seed ^ seed >> 15u) * 0x2c1b3c6du;
    seed = (seed ^ seed >> 12u) * 0x297a2d39u;
    return float((seed ^ seed >> 15u) >> 8u) / 16777216.0;
}

void main() {
    uint seed = 3u * uint(gl_InstanceID) + 1u;
    vec3 home = vec3(chance(seed), chance(seed + 1u), chance(seed + 2u));
    vec3 position = (fract(home + DRIFT) - 0.5) * BOX_M;
    position.xz += IS_SNOW * 0.3 * sin(SECONDS * (0.8 + home.xz) + 40.0 * home.zy);
    float away_m = length(position), radius_m = mix(0.004, 0.014 + 0.014 * fract(97.0 * home.x), IS_SNOW);
    float drawn_m = max(radius_m, away_m * PIXEL);
    vec3 aside = normalize(cross(STREAK, position)), along = cross(position / away_m, aside);
    corner = p3d_Vertex.xy;
    gl_Position = p3d_ViewProjectionMatrix * vec4(position + aside * corner.x * drawn_m + (along * drawn_m + 0.5 * STREAK) * corner.y, 1.0);
    float cover = mix(0.5, 1.0, IS_SNOW) * sqrt(radius_m / drawn_m) * fade(0.35 * BOX_M, 0.5 * BOX_M, away_m);
    cover *= step(SHELTER_M, away_m) * step(0.8, daylight_at(position));
    tint = vec4(min(mix(1.25, 1.45, IS_SNOW) * SKYLIGHT + beams_on(position, vec3(0.0)), 1.0), 1.0) * cover;
}
