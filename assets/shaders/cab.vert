// The shape of a 3D cab. The attributes are those of viewer/cab/solid_mesh.py.
#include "rows.glsl"
#include "cab_sight.glsl"
uniform int lighting;
in vec4 p3d_Vertex;
in vec3 facing;
in vec2 uv;
in vec2 layers;  // By day and by night.
in vec3 traits;  // Its part, its finish and its alpha cut-off.
out vec3 texture_at;
out vec3 position;
out vec3 normal;
flat out vec2 finish_and_cutoff;

void main() {
    mat4 pose = pose_of(traits.x);
    position = (pose * vec4(p3d_Vertex.xyz, 1.0)).xyz;
    gl_Position = seen(position);
    normal = mat3(pose) * facing;
    bool by_night = lighting == 1 && layers.y != layers.x;
    texture_at = vec3(uv, by_night ? layers.y : layers.x);
    finish_and_cutoff = vec2(by_night ? 2.0 : traits.y, traits.z);
}
