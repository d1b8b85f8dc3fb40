uniform mat4 p3d_ViewProjectionMatrixInverse;
in vec4 p3d_Vertex;
out vec3 ray;

void main() {
    gl_Position = vec4(p3d_Vertex.xy, 1.0, 1.0);
    vec4 near = p3d_ViewProjectionMatrixInverse * vec4(p3d_Vertex.xy, 0.0, 1.0);
    ray = near.xyz / near.w;
}
