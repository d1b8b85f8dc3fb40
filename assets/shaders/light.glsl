// Sun, sky and haze. The world is drawn with the camera at its origin: x east, y up, z north.
uniform vec4 environment[5];
#define TO_SUN environment[0].xyz
#define OVERCAST environment[0].w
#define SUNLIGHT environment[1].rgb
#define SECONDS environment[1].w
#define SKYLIGHT environment[2].rgb
#define HORIZON environment[3].rgb
#define HAZE_M environment[3].w
#define ZENITH environment[4].rgb
#define FAR_M environment[4].w

vec3 sky_colour(float height) {
    return mix(ZENITH, HORIZON, exp(-4.0 * max(height, 0.0)));
}

float haze_at(vec3 position) {
    float distance_m = length(position);
    return max(1.0 - exp(-distance_m / HAZE_M), smoothstep(0.7 * FAR_M, FAR_M, distance_m));
}

vec3 ambient_on(vec3 normal) {
    return SKYLIGHT * (0.86 + 0.14 * normal.y);
}
