#include "light.glsl"
#include "lighting_kinds.glsl"
#include "local_light.glsl"
#include "shadow.glsl"
uniform sampler2DArray p3d_Texture0;
in vec2 texture_at;
flat in vec3 layer_cutoff_lighting;
in vec4 ambient_and_sun;
#ifdef PLAIN
in vec4 haze;
in vec3 shadow_at;
#else
in vec3 smooth_normal;
#endif
in vec3 position;
out vec4 colour;

const vec3 TUNNEL_LIGHT = vec3(0.075, 0.07, 0.06);

#ifdef MICROTEXTURE
uniform sampler2DArray microtextures;
uniform vec2 micro;  // Its layer, and how often it repeats.
#endif

vec4 texel_of(sampler2DArray page, vec2 at, float layer) {
#if defined(SHARPENED) && defined(GROUND)
    // Anisotropic filtering by hand, for a software renderer, whose own is far slower.
    vec2 across = dFdx(at), down = dFdy(at);
    vec2 major = length(across) > length(down) ? across : down;
    float width = max(min(length(across), length(down)), length(major) / 8.0);
    float level = log2(width * float(textureSize(page, 0).x));
    vec4 total = vec4(0.0);
    for (float tap = -0.4; tap < 0.5; tap += 0.2) total += textureLod(page, vec3(at + tap * major, layer), level);
    return total / 5.0;
#else
    return texture(page, vec3(at, layer));
#endif
}

// The sky and the sun, mirrored. Its alpha is the share of the surface's own colour that this hides.
vec4 reflection(vec3 ray, vec3 normal, float sun, float sharpness) {
    vec3 mirrored = reflect(ray, normal);
    float grazing = 0.03 + 0.97 * pow(1.0 - min(abs(dot(ray, normal)), 1.0), 5.0);
    return vec4(sky_colour(mirrored) * grazing + SUNLIGHT * sun * pow(max(dot(mirrored, TO_SUN), 0.0), sharpness), grazing);
}

void main() {
    int lighting = int(layer_cutoff_lighting.z);
    vec4 texel = texel_of(p3d_Texture0, texture_at, layer_cutoff_lighting.x);
#ifdef CUT_OUT
    if (texel.a < layer_cutoff_lighting.y) discard;
#endif
#ifdef MICROTEXTURE
    texel.rgb *= 2.0 * texel_of(microtextures, texture_at * micro.y, micro.x).rgb;
#endif
#if defined(BLENDED) && defined(GROUND)
    if (lighting == DRAPED && any(greaterThan(abs(texture_at - 0.5), vec2(0.5)))) discard;
#endif

    float sun = ambient_and_sun.a;
#if defined(CASCADES) && defined(PLAIN)
    sun *= sun_reaching(shadow_at, 0);
#elif defined(CASCADES)
    vec3 shaded = shaded_point(position, lighting);
    int cascade = cascade_for(shaded);
    sun *= sun_reaching(shadow_place(shaded, smooth_normal, cascade), cascade);
#endif
    vec3 light = ambient_and_sun.rgb + SUNLIGHT * sun;
    vec3 sheen = vec3(0.0);
#ifndef PLAIN
    vec3 normal = normalize(smooth_normal);
    float daylight = daylight_at(position);
    vec4 haze = vec4(haze_colour(position) * daylight, haze_at(position));
    if (lighting != FULL_BRIGHT && lighting != ADDITIVE) {
        light = mix(TUNNEL_LIGHT, light * (1.0 - 0.15 * WETNESS), daylight);
        light += min(beams_on(position, normal), 1.3) * (1.0 - min(SKYLIGHT.g * daylight * 1.7, 0.95));
    }
#ifndef TERRAIN
    float gloss = lighting == GLOSSY ? 0.3 : lighting == 0 ? 0.25 * WETNESS * max(normal.y, 0.0) : 0.0;
    sheen = gloss * daylight * reflection(normalize(position), normal, 1.6 * sun, 40.0).rgb;
#endif
#endif
    vec3 lit = texel.rgb * light + sheen;

#ifdef WAVES
    if (lighting == WATER) {
        vec2 slope = vec2(texel.g, texture(p3d_Texture0, vec3(3.0 * texture_at.yx, layer_cutoff_lighting.x)).g)
            - textureLod(p3d_Texture0, vec3(0.0, 0.0, layer_cutoff_lighting.x), 12.0).g;
#ifndef PLAIN
        // Some water is one flat colour, so it has a swell of its own too, until that is too fine to see.
        vec4 phases = 6.2832 * (mat2x4(5, -10, 15, 25, 10, 5, -15, 30) * texture_at + SECONDS * vec4(0.2, 0.3, 0.3, 0.4));
        vec4 swell = sin(phases + 1.5 * sin(0.2 * phases.wxyz)) * exp(-0.8 * fwidth(phases));
        slope += 0.035 * vec2(swell.x - swell.y + swell.z, swell.x + swell.y + swell.w);
#endif
        vec4 mirrored = reflection(normalize(position), normalize(vec3(slope.x, 1.3, slope.y)), 2.5 * sun, 160.0);
        float cover = mix(texel.a, 1.0, 0.75 * mirrored.a);
        lit = (lit * texel.a * (1.0 - 0.75 * mirrored.a) + 0.7 * mirrored.rgb) / max(cover, 0.01);
        texel.a = cover;
    }
#endif
#ifdef BLENDED
    float hides = lighting == ADDITIVE ? 0.0 : 1.0;
    colour = vec4(mix(lit, haze.rgb * hides, haze.a), hides) * texel.a;
#else
    colour = vec4(mix(lit, haze.rgb, haze.a), 1.0);
#endif
}
