#include "light.glsl"
uniform sampler2D p3d_Texture0;  // Cloud thickness.
in vec3 ray;
out vec4 colour;

void main() {
    vec3 towards = normalize(ray);
    float sunward = max(dot(towards, TO_SUN), 0.0);
    vec3 sky = sky_colour(towards.y);
    sky += SUNLIGHT * (0.35 * pow(sunward, 40.0) + 4.0 * smoothstep(0.9997, 0.9999, sunward)) * smoothstep(0.0, 0.03, towards.y);

    vec2 overhead = towards.xz / (max(towards.y, 0.0) + 0.1) * 0.11 + SECONDS * vec2(0.00012, 0.00005);
    float thickness = texture(p3d_Texture0, overhead).r - (0.58 - 0.5 * OVERCAST);
    vec3 cloud = (SKYLIGHT * 1.12 + SUNLIGHT * 0.62) * (1.0 - 0.55 * clamp(thickness, 0.0, 0.6));
    float cover = smoothstep(0.0, 0.16, thickness) * smoothstep(0.01, 0.16, towards.y);
    colour = vec4(mix(sky, cloud, 0.92 * cover), 1.0);
}
