// The light in a 3D cab. PLAIN works it out for each vertex, and otherwise it is for each pixel.
uniform vec4 light[2];  // All the light that reaches it, with the least that its own lamps give; and the sun's.
uniform vec3 seat;
uniform int lighting;

const float GLOSSY = 1.0, SELF_LIT = 2.0;
const int CAB_LIGHT = 2;

// `askew` is how far the normal is from the one that would mirror the lamp.
void illuminate(vec3 position, vec3 normal, float finish, out vec3 shade, out vec3 gleam, out vec3 askew) {
    vec3 outward = normal * inversesqrt(dot(normal, normal) + 1e-9);
    // Daylight comes in over the driver's shoulder, and so does the cab light.
    vec3 to_lamp = normalize(seat + vec3(-0.5, 0.75, 0.0) - position);
    vec3 level = max(light[0].rgb, max(vec3(0.2, 0.2, 0.23), light[0].w * vec3(1.0, 0.96, 0.88)));
    if (lighting == CAB_LIGHT) level = vec3(1.0, 0.9, 0.72) * clamp(1.35 - 0.3 * distance(position, seat), 0.2, 1.0);
    shade = level * (0.66 + 0.3 * dot(outward, to_lamp) + 0.16 * outward.y) + light[1].rgb * 0.3 * max(dot(outward, sight[4].xyz), 0.0);
    if (finish == SELF_LIT) shade = vec3(1.0);
    gleam = finish == GLOSSY ? level : vec3(0.0);
    askew = outward - normalize(to_lamp + normalize(sight[3].xyz - position));
}
