#include "light.glsl"
uniform sampler2D p3d_Texture0;  // Cloud thickness.
uniform vec4 heavens[6];
#define TRUE_SUN heavens[0].xyz
#define STARLIGHT heavens[0].w
#define MOON heavens[1].xyz
#define SUN_COLOUR heavens[2].rgb  // As it reaches the clouds, which see it set after the ground does.
#define STAR_AXES mat3(heavens[3].xyz, heavens[4].xyz, heavens[5].xyz)
in vec3 ray;
in vec3 clear_sky;
in vec4 haze;
out vec4 colour;

const float MOON_RADIUS = 0.011;  // Over twice its true size, which is how it seems.

vec3 scrambled(vec3 cell) {
    cell = fract(cell * vec3(0.1173, 0.1391, 0.0877));
    cell += dot(cell, cell.yzx + 27.61);
    return fract((cell.xyx + cell.yzz) * cell.zxy);
}

// At most one star in each cell of a lattice that turns about the pole.
vec3 stars(vec3 towards) {
    vec3 at = 70.0 * (STAR_AXES * towards), cell = floor(at), chance = scrambled(cell);
    float pixels = length(at - 70.0 * normalize(cell + 0.3 + 0.4 * chance)) / (70.0 * PIXEL);
    float magnitude = pow(scrambled(cell + 71.0).x, 30.0);
    return mix(vec3(0.75, 0.85, 1.0), vec3(1.0, 0.9, 0.75), chance.z) * magnitude * fade(0.2, 1.3, pixels);
}

vec3 with_moon(vec3 sky, vec3 towards) {
    vec3 offset = (towards - MOON) / MOON_RADIUS;
    float out_from_middle = length(offset);
    vec3 normal = offset - MOON * sqrt(max(1.0 - out_from_middle * out_from_middle, 0.0));
    float seas = textureLod(p3d_Texture0, 0.11 * vec2(offset.x + offset.z, offset.y), 0.0).r;
    vec3 face = vec3(1.0, 0.97, 0.88) * (0.5 + 0.75 * seas) * smoothstep(-0.05, 0.2, dot(normal, TRUE_SUN));
    sky += vec3(0.1, 0.11, 0.13) * NIGHT * exp(-0.22 * out_from_middle);
    return mix(sky, max(sky, face), fade(0.9, 1.0, out_from_middle));
}

void main() {
    vec3 towards = normalize(ray), sky = clear_sky;
#ifdef STARS
    sky = with_moon(sky + stars(towards) * STARLIGHT, towards);
#endif
    float from_sun = 1.0 - dot(towards, TRUE_SUN), aureole = 1.0 / (1.0 + 90.0 * from_sun);

    vec2 overhead = towards.xz / (max(towards.y, 0.0) + 0.12) * 0.13 + SECONDS * vec2(0.0002, 0.0001);
    float thickness = texture(p3d_Texture0, overhead).r, shaded = thickness - 0.5;
#ifndef PLAIN
    // A cloud is dark where more of it lies toward the sun.
    shaded = 0.4 * shaded + 2.2 * (texture(p3d_Texture0, overhead + 0.007 * SUNWARD).r - thickness);
    thickness += 0.16 * (texture(p3d_Texture0, 5.0 * overhead.yx).r - 0.5);
#endif
    thickness -= 0.6 - 0.56 * OVERCAST;
    float cover = smoothstep(0.0, 0.17, thickness);
    vec3 cloud = mix(1.02 * SKYLIGHT * (1.0 - 0.75 * NIGHT), clear_sky, max(0.25, OVERCAST)) * (1.08 - 0.45 * clamp(thickness, 0.0, 0.6))
        + SUN_COLOUR * clamp(0.42 - shaded - 0.45 * thickness + 0.5 * aureole, 0.0, 0.8);
    sky = mix(mix(sky, cloud, 0.95 * cover), haze.rgb, haze.a);
    float disc = 5.0 * fade(4e-5, 7e-5, from_sun) * (1.0 - cover) * smoothstep(-0.002, 0.002, towards.y);
    sky += max(SUN_COLOUR - 0.8 * sky, 0.0) * 0.8 * aureole * smoothstep(0.0, 0.05, towards.y);
    colour = vec4(sky + SUN_COLOUR * (disc + 0.5 * pow(aureole, 12.0) * (1.0 - cover)), 1.0);
}
