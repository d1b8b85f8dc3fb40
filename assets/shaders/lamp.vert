// A lamp sits at its part's origin, and shines along that part's z axis.
#include "light.glsl"
#include "lighting_kinds.glsl"
#include "vertex.glsl"
out vec3 texture_at;
out vec3 shine;
flat out int lighting;

void main() {
    Placed it = place(0, vec4(0.0, 0.0, 0.0, 1.0));
    lighting = int(facing.w);
    texture_at = vec3(uv, anchor.w);
    float away_m = length(it.origin);
    vec3 ray = it.origin / away_m;
    // A lamp pierces fog further than the things around it can be seen.
    shine = it.tint * exp(-0.5 * away_m / HAZE_M);
    float nearer_m = 0.02 + 0.001 * away_m;
    if (lighting == HALO) {
        float radius_m = abs(p3d_Vertex.x) * (1.5 + 3.5 * NIGHT), least_m = away_m * PIXEL * (3.5 + 4.5 * NIGHT);
        vec3 right = normalize(cross(vec3(0.0, 1.0, 1e-4), ray));
        it.position = it.origin + mat2x3(right, cross(ray, right)) * sign(p3d_Vertex.xy) * max(radius_m, least_m);
        // Close to, the lens is seen; far off, the halo has to stand for it.
        shine *= smoothstep(0.05, 0.8, -dot(ray, normalize(it.axes[2] + 1e-9)));
        shine *= mix(0.35 + 0.45 * NIGHT, 1.25, smoothstep(0.3, 1.2, least_m / radius_m));
        nearer_m = min(0.6 + 0.004 * away_m, 0.5 * away_m);
    }
    bool dark = it.tint == vec3(0.0) || it.axes[2] == vec3(0.0);
    gl_Position = it.hidden || dark ? NOWHERE : p3d_ViewProjectionMatrix * vec4(it.position * (1.0 - nearer_m / away_m), 1.0);
}
