// The flat pieces of a cab. A row is as Sprites.put writes it.
#include "rows.glsl"
uniform sampler2D p3d_Texture0;
uniform vec4 light[2];  // All the light that reaches the cab, and the sun's.
uniform int lighting;
in vec4 p3d_Vertex;
out vec2 uv;
out vec3 tint;

#ifdef POSED
#include "cab_sight.glsl"
#else
uniform vec4 placing;  // The scale and offset from the cab's space to the window's.
#endif

void main() {
    mat4 row = pose_of(p3d_Vertex.z);
    vec2 share = p3d_Vertex.xy;
#ifdef BACKDROP
    // It covers the window, and is black beyond the picture.
    share = ((2.0 * share - 1.0 - placing.zw) / placing.xy) / vec2(640.0, 480.0);
#endif
    vec2 point = row[0].xy + share.x * row[1].xy + share.y * row[1].zw;
#ifdef POSED
    gl_Position = seen((pose_of(row[0].z) * vec4(point, -0.001, 1.0)).xyz);
#else
    gl_Position = vec4(point * placing.xy + placing.zw, -0.99, 1.0);
#endif
    // Half a texel in from the edge, or the next frame would bleed into this one.
    uv = (row[2].xy + 0.5 + share * (row[2].zw - 1.0)) / vec2(textureSize(p3d_Texture0, 0));
    bool dimmed = (int(row[0].w) >> lighting & 1) == 0;
    tint = row[3].rgb * (dimmed ? clamp(light[0].rgb + 0.12, 0.3, 1.0) : vec3(1.0));
}
