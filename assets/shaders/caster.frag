uniform sampler2DArray p3d_Texture0;
in vec4 texture_at_and_cutoff;
in float across;

void main() {
#ifdef CUT_OUT
    if (texture(p3d_Texture0, texture_at_and_cutoff.xyz).a < texture_at_and_cutoff.w) discard;
#endif
#if CASCADES > 1
    if (abs(across) > 1.0) discard;
#endif
}
