// A puff of smoke or steam. Its row is written by viewer/trains/smoke.py.
#include "light.glsl"
#include "local_light.glsl"
#include "rows.glsl"
uniform mat4 p3d_ViewProjectionMatrix;
uniform vec4 smoke[2];  // Where the puffs' origin is, and their time; the wind.
in vec4 p3d_Vertex;
out vec2 within;
out vec4 tint;
flat out float seed;

const float DRAG = 1.7, RISE_MPS = 0.45;

void main() {
    mat4 puff = pose_of(p3d_Vertex.z);
    float age_s = smoke[0].w - puff[0].w, spent = age_s / puff[1].w;
    if (!(spent >= 0.0 && spent < 1.0)) {
        gl_Position = vec4(0.0, 0.0, 2.0, 1.0);
        return;
    }
    seed = 6.283 * puff[3].x;
    float slowed_s = (1.0 - exp(-DRAG * age_s)) / DRAG, radius_m = mix(puff[2].x, puff[2].y * (1.0 + 0.35 * sin(5.0 * seed)), pow(spent, 0.6));
    vec3 drift = 0.6 * smoke[1].xyz + vec3(0.0, RISE_MPS, 0.0) + 0.17 * puff[2].y * sin(seed * vec3(7.0, 13.0, 17.0) + vec3(0.0, 1.0, 2.0));
    vec3 middle = smoke[0].xyz + puff[0].xyz + puff[1].xyz * slowed_s + drift * (age_s - slowed_s);
    float away_m = length(middle);
    vec3 ray = middle / away_m, right = normalize(cross(vec3(0.0, 1.0, 1e-4), ray));
    within = 2.0 * p3d_Vertex.xy - 1.0;
    vec3 outward = mat2x3(right, cross(ray, right)) * within;
    // One that comes close thins away, and does not fill the window.
    float opacity = puff[2].z * (1.0 - spent) * (1.0 - spent) * smoothstep(1.5, 4.0, away_m / radius_m);
    gl_Position = opacity < 0.004 ? vec4(0.0, 0.0, 2.0, 1.0) : p3d_ViewProjectionMatrix * vec4(middle + radius_m * outward, 1.0);
    vec3 light = SKYLIGHT * (0.98 + 0.22 * within.y) + SUNLIGHT * max(0.55 + 0.4 * dot(outward, TO_SUN), 0.0);
    vec3 own = mix(vec3(0.97), vec3(0.1, 0.1, 0.11), puff[2].w) * light * mix(0.12, 1.0, daylight_at(middle));
    tint = vec4(mix(own, haze_colour(middle), haze_at(middle)), opacity);
}
