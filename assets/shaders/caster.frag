uniform sampler2DArray p3d_Texture0;
in vec3 texture_at;
in vec2 sun_and_cutoff;

void main() {
#ifdef CUT_OUT
    if (texture(p3d_Texture0, texture_at).a < min(sun_and_cutoff.y, 0.5)) discard;
#endif
}
