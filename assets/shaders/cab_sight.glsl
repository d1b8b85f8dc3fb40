// A 3D cab is drawn in its own shape's frame.
uniform vec4 sight[5];  // The eye's right, up and forward, and its place, each with a term of the lens; then the sun.

vec4 seen(vec3 point) {
    vec3 ray = point - sight[3].xyz;
    float ahead = dot(ray, sight[2].xyz);
    // The cab keeps to the nearest tenth of the depth range, in front of all the world.
    float depth = 0.1 * (ahead * sight[2].w + sight[3].w) - 0.9 * ahead;
    return vec4(dot(ray, sight[0].xyz) * sight[0].w, dot(ray, sight[1].xyz) * sight[1].w, depth, ahead);
}
