// The shape of a 3D cab. The attributes are those of viewer/cab/solid_mesh.py.
#include "rows.glsl"
#include "cab_sight.glsl"
#include "cab_light.glsl"
in vec4 p3d_Vertex;
in vec3 facing;
in vec2 uv;
in vec2 layers;  // By day and by night.
in vec3 traits;  // Its part, its finish and its alpha cut-off.
out vec2 texture_at;
flat out vec3 layer_cutoff_finish;
#ifdef PLAIN
out vec3 shade;
flat out vec3 gleam;
out vec3 askew;
vec3 position, normal;
#else
out vec3 position;
out vec3 normal;
#endif

void main() {
    mat4 pose = pose_of(traits.x);
    position = (pose * vec4(p3d_Vertex.xyz, 1.0)).xyz;
    gl_Position = seen(position);
    normal = mat3(pose) * facing;
    bool by_night = lighting == 1 && layers.y != layers.x;
    texture_at = uv;
    layer_cutoff_finish = vec3(by_night ? layers.y : layers.x, traits.z, by_night ? SELF_LIT : traits.y);
#ifdef PLAIN
    illuminate(position, normal, layer_cutoff_finish.z, shade, gleam, askew);
#endif
}
