#ifdef SHADOWS
uniform sampler2DShadow shadow_map;

float sun_reaching(vec3 at) {
    float edge = 2.0 * max(abs(at.x - 0.5), abs(at.y - 0.5));
    if (edge >= 1.0) return 1.0;
#ifdef SOFT_SHADOWS
    vec3 step = vec3(0.6, -0.6, 0.0) / float(textureSize(shadow_map, 0).x);
    float lit = 0.25 * (texture(shadow_map, at + step.xxz) + texture(shadow_map, at + step.xyz)
                      + texture(shadow_map, at + step.yxz) + texture(shadow_map, at + step.yyz));
#else
    float lit = texture(shadow_map, at);
#endif
    return mix(lit, 1.0, smoothstep(0.8, 1.0, edge));
}
#else
float sun_reaching(vec3 at) { return 1.0; }
#endif
