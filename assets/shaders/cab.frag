uniform sampler2DArray p3d_Texture0;
uniform vec4 sight[5];
uniform vec4 light[2];  // All the light that reaches it, with the least that its own lamps give; and the sun's.
uniform vec3 seat;
uniform int lighting;
in vec3 texture_at;
in vec3 position;
in vec3 normal;
flat in vec2 finish_and_cutoff;
out vec4 colour;

const float GLOSSY = 1.0, SELF_LIT = 2.0;
const int CAB_LIGHT = 2;

void main() {
    vec4 texel = texture(p3d_Texture0, texture_at, -0.5);
#ifdef CUT_OUT
    if (texel.a < finish_and_cutoff.y) discard;
#endif
    vec3 lit = texel.rgb;
    if (finish_and_cutoff.x != SELF_LIT) {
        vec3 outward = normal * inversesqrt(dot(normal, normal) + 1e-9);
        // Daylight comes in over the driver's shoulder, and so does the cab light.
        vec3 to_lamp = normalize(seat + vec3(-0.5, 0.75, 0.0) - position);
        float facing = dot(outward, to_lamp);
        vec3 level = max(light[0].rgb, max(vec3(0.2, 0.2, 0.23), light[0].w * vec3(1.0, 0.96, 0.88)));
        if (lighting == CAB_LIGHT) level = vec3(1.0, 0.9, 0.72) * clamp(1.35 - 0.3 * distance(position, seat), 0.2, 1.0);
        lit *= level * (0.66 + 0.3 * facing + 0.16 * outward.y) + light[1].rgb * 0.3 * max(dot(outward, sight[4].xyz), 0.0);
        if (finish_and_cutoff.x == GLOSSY) {
            float glint = max(dot(outward, normalize(to_lamp + normalize(sight[3].xyz - position))), 0.0);
            glint *= glint, glint *= glint, glint *= glint, glint *= glint;
            lit += level * (0.35 * texel.rgb + 0.18) * glint * glint;
        }
    }
#ifdef BLENDED
    colour = vec4(lit * texel.a, texel.a);
#else
    colour = vec4(lit, 1.0);
#endif
}
