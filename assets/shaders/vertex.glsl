// The attributes of VERTEX in viewer/surfaces.py, and where they put a vertex.
uniform mat4 p3d_ModelMatrix;  // Nodes are only ever moved. Whatever turns has a pose.
uniform mat4 p3d_ViewProjectionMatrix;
in vec4 p3d_Vertex;
in vec4 facing;   // Normal, then the kind of lighting.
in vec2 uv;
in vec4 anchor;   // The object's origin in quarter metres, then the texture's layer.
in vec4 reach;    // Nearest and furthest distance at which it shows, moving part, alpha cut-off.

const vec4 NOWHERE = vec4(0.0, 0.0, 2.0, 1.0);

#ifdef POSED
uniform samplerBuffer poses;
#endif
#ifdef INSTANCED
uniform int parts_per_instance;
#endif

struct Placed {
    mat3 axes;
    vec3 position;
    vec3 origin;
    vec3 tint;  // A posed lamp's colour.
    bool hidden;
};

// A standing sheet turns to face `viewer`, which is a direction if its w is 0.
Placed place(int instance, vec4 viewer) {
    Placed it;
#ifdef POSED
    int row = 4 * int(reach.z);
#ifdef INSTANCED
    row += 4 * instance * parts_per_instance;
#endif
    vec4 x = texelFetch(poses, row), y = texelFetch(poses, row + 1), z = texelFetch(poses, row + 2);
    it.axes = mat3(x.xyz, y.xyz, z.xyz);
    it.tint = vec3(x.w, y.w, z.w);
    it.origin = p3d_ModelMatrix[3].xyz + texelFetch(poses, row + 3).xyz;
    it.position = it.origin + it.axes * p3d_Vertex.xyz;
#else
    it.axes = mat3(1.0);
    it.origin = p3d_ModelMatrix[3].xyz + 0.25 * anchor.xyz;
    it.position = p3d_ModelMatrix[3].xyz + p3d_Vertex.xyz;
#endif
#ifdef CUT_OUT
    if (int(facing.w) == TREE) {
        vec2 ahead = normalize(it.origin.xz * viewer.w - viewer.xz + 1e-5);
        it.position.xz = it.origin.xz + vec2(ahead.y, -ahead.x) * (it.position.x - it.origin.x);
    }
#endif
    float away_m = length(it.origin);
    it.hidden = away_m < reach.x || (reach.y < 65535.0 && away_m >= min(reach.y, VIEW_DISTANCE_M));
    return it;
}
