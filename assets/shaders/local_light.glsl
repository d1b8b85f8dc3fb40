// Headlights and tunnels: what makes the light in one place differ from that in the next.
uniform vec4 beams[12];   // For each: its place and reach; its direction and the cosine of its half angle; its colour.
uniform vec4 bores[16];   // For each stretch of tunnel, both ends: the place, and how far in from the daylight it is.
uniform vec4 local_counts[1];

vec3 beams_on(vec3 position, vec3 normal) {
    vec3 total = vec3(0.0);
    for (int row = 0; row < 3 * int(local_counts[0].x); row += 3) {
        vec3 ray = position - beams[row].xyz;
        float distance_m = length(ray) + 1e-3, edge = beams[row + 1].w;
        float inside = smoothstep(edge - 0.7 * (1.0 - edge), mix(edge, 1.0, 0.9), dot(ray, beams[row + 1].xyz) / distance_m);
        float left = max(1.0 - distance_m / beams[row].w, 0.0);
        // Ballast and grass are rough, so they catch a beam that only grazes them.
        total += beams[row + 2].rgb * inside * left * left * clamp(0.9 - dot(ray, normal) / distance_m, 0.0, 1.2);
    }
    return 1.5 * total;
}

float daylight_at(vec3 position) {
    float daylight = 1.0;
    for (int row = 0; row < 2 * int(local_counts[0].y); row += 2) {
        vec4 along = bores[row + 1] - bores[row];
        vec3 offset = position - bores[row].xyz;
        float share = clamp(dot(offset, along.xyz) / dot(along.xyz, along.xyz), 0.0, 1.0);
        offset -= share * along.xyz;
        float inside = fade(8.5, 9.5, length(offset * vec3(1.0, 1.5, 1.0)));
        daylight = min(daylight, mix(1.0, exp(-(bores[row].w + share * along.w) / 16.0), inside));
    }
    return daylight;
}
