// Each instance draws into another cascade, so that they all take one draw call.
#include "light.glsl"
#include "lighting_kinds.glsl"
#include "shadow.glsl"
#include "vertex.glsl"
out vec4 texture_at_and_cutoff;
out float across;

void main() {
    int cascade = gl_InstanceID % CASCADES;
    Placed it = place(gl_InstanceID / CASCADES, vec4(TO_SUN, 0.0));
    vec3 at = in_cascade((sun_from_world[0] * vec4(it.position, 1.0)).xyz, cascade);
    gl_Position = it.hidden ? NOWHERE : vec4(in_map(at, cascade), 1.0);
    texture_at_and_cutoff = vec4(uv, anchor.w, min(reach.w / 255.0, 0.5));
    across = at.x;
}
