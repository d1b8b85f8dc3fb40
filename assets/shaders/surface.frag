#include "light.glsl"
#include "shadow.glsl"
uniform sampler2DArray p3d_Texture0;
in vec3 texture_at;
in vec3 shadow_at;
in vec4 ambient_and_haze;
in vec2 sun_and_cutoff;
in vec4 sheen_and_cover;
flat in int lighting;
out vec4 colour;

const int WATER = 7, DRAPED = 8;

#ifdef TERRAIN
uniform sampler2DArray microtextures;
uniform vec2 micro;  // Its layer, and how often it repeats.
#endif

void main() {
    vec4 texel = texture(p3d_Texture0, texture_at);
#ifdef CUT_OUT
    if (texel.a < sun_and_cutoff.y) discard;
#endif
#ifdef TERRAIN
    texel.rgb *= 2.0 * texture(microtextures, vec3(texture_at.xy * micro.y, micro.x)).rgb;
#endif
    float sun = sun_and_cutoff.x * sun_reaching(shadow_at);
    vec3 lit = texel.rgb * (ambient_and_haze.rgb + SUNLIGHT * sun);
#ifdef BLENDED
    if (lighting == DRAPED && any(greaterThan(abs(texture_at.xy - 0.5), vec2(0.5)))) discard;
    if (lighting == WATER) {
        float steepness = abs(normalize(sheen_and_cover.xyz).y);
        float mirrored = 0.6 * pow(1.0 - steepness, 5.0) * (0.75 + 0.6 * texel.g);
        lit = mix(lit, sky_colour(steepness + 0.12), mirrored);
        texel.a = max(texel.a, mirrored);
    }
    lit = mix(lit, HORIZON * sheen_and_cover.a, ambient_and_haze.a);
    colour = vec4(lit * texel.a, texel.a * sheen_and_cover.a);
#else
    colour = vec4(mix(lit + sheen_and_cover.rgb, HORIZON, ambient_and_haze.a), 1.0);
#endif
}
