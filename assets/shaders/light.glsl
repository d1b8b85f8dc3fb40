// Sun, sky and haze. The world is drawn with the camera at its origin: x east, y up, z north.
uniform vec4 environment[7];
#define TO_SUN environment[0].xyz  // At night, to the moon.
#define OVERCAST environment[0].w
#define SUNLIGHT environment[1].rgb
#define SECONDS environment[1].w
#define SKYLIGHT environment[2].rgb
#define NIGHT environment[2].w
#define HORIZON environment[3].rgb
#define HAZE_M environment[3].w
#define ZENITH environment[4].rgb
#define FAR_M environment[4].w
#define HORIZON_GLOW environment[5].rgb  // What the horizon gains toward the sun, and loses away from it.
#define WETNESS environment[5].w
#define SUNWARD environment[6].xy  // The sun's bearing, even after it has set.
#define PIXEL environment[6].z  // The size of one, a metre away.
#define VIEW_DISTANCE_M environment[6].w

// From 1 down to 0. Some drivers make nonsense of a smoothstep whose edges are the wrong way round.
float fade(float from, float to, float value) {
    return 1.0 - smoothstep(from, to, value);
}

// From -1 to 1, and most of the way round nearer to -1.
float sunwardness(vec3 position) {
    float share = 0.5 + 0.5 * dot(position.xz, SUNWARD) * inversesqrt(dot(position.xz, position.xz) + 1e-6);
    return 2.0 * share * share * share - 1.0;
}

vec3 haze_colour(vec3 position) {
    return HORIZON + HORIZON_GLOW * sunwardness(position);
}

// Roughly, for reflections.
vec3 sky_colour(vec3 towards) {
    return mix(ZENITH, haze_colour(towards), exp(-4.0 * max(towards.y, 0.0)));
}

float haze_at(vec3 position) {
    float distance_m = length(position);
    return max(1.0 - exp(-distance_m / HAZE_M), smoothstep(0.7 * FAR_M, FAR_M, distance_m));
}

vec3 ambient_on(vec3 normal) {
    return SKYLIGHT * (vec3(0.87, 0.85, 0.81) + vec3(0.13, 0.15, 0.19) * normal.y);
}
