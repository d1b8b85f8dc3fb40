// The attributes of VERTEX in viewer/surfaces.py, and where they put a vertex.
uniform mat4 p3d_ModelMatrix;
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
    mat4 model;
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
    it.model = p3d_ModelMatrix
        * mat4(vec4(x.xyz, 0.0), vec4(y.xyz, 0.0), vec4(z.xyz, 0.0), vec4(texelFetch(poses, row + 3).xyz, 1.0));
    it.tint = vec3(x.w, y.w, z.w);
    it.origin = it.model[3].xyz;
#else
    it.model = p3d_ModelMatrix;
    it.origin = (it.model * vec4(0.25 * anchor.xyz, 1.0)).xyz;
#endif
    it.position = (it.model * vec4(p3d_Vertex.xyz, 1.0)).xyz;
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
