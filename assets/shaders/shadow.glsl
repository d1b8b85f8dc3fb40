// The cascades lie side by side in one map, finest first. They all look along the same axes.
#ifdef CASCADES
uniform mat4 sun_from_world[1];
uniform vec4 cascades[CASCADES];  // Its middle, 1 / half its width, and the size of a texel.
uniform sampler2DShadow shadow_map;

vec3 in_cascade(vec3 from_sun, int cascade) {
    return vec3((from_sun.xy - cascades[cascade].xy) * cascades[cascade].z, from_sun.z);
}

vec3 in_map(vec3 at, int cascade) {
    return vec3((at.x + 1.0 + 2.0 * float(cascade)) / float(CASCADES) - 1.0, at.yz);
}

// Sheets stand for a round crown, and would shade themselves in stripes.
vec3 shaded_point(vec3 position, int lighting) {
    return position + TO_SUN * (lighting == FOLIAGE || lighting == TREE ? 9.0 : 0.0);
}

int cascade_for(vec3 position) {
    vec3 from_sun = (sun_from_world[0] * vec4(position, 1.0)).xyz;
    int cascade = CASCADES - 1;
    for (int finer = CASCADES - 2; finer >= 0; finer--) {
        if (all(lessThan(abs(in_cascade(from_sun, finer).xy), vec2(0.98)))) cascade = finer;
    }
    return cascade;
}

// Lifted off its surface by a texel or so, or that would shade itself in specks.
vec3 shadow_place(vec3 position, vec3 normal, int cascade) {
    position += (1.5 * normal + TO_SUN) * cascades[cascade].w;
    return in_cascade((sun_from_world[0] * vec4(position, 1.0)).xyz, cascade);
}

float sun_reaching(vec3 at, int cascade) {
    float beyond = cascade == CASCADES - 1 ? smoothstep(0.8, 0.98, max(abs(at.x), abs(at.y))) : 0.0;
    at = 0.5 + 0.5 * in_map(at, cascade);
#ifdef SOFT_SHADOWS
    vec2 texel = 0.7 / vec2(textureSize(shadow_map, 0));
    float lit = 0.25 * (texture(shadow_map, at + vec3(texel, 0.0)) + texture(shadow_map, at - vec3(texel, 0.0))
        + texture(shadow_map, at + vec3(texel.x, -texel.y, 0.0)) + texture(shadow_map, at + vec3(-texel.x, texel.y, 0.0)));
#else
    float lit = texture(shadow_map, at);
#endif
    return mix(lit, 1.0, beyond);
}
#endif
