uniform sampler2D p3d_Texture0;
in vec2 uv;
in vec3 tint;
out vec4 colour;

void main() {
    colour = texture(p3d_Texture0, uv) * vec4(tint, 1.0);
#ifdef BACKDROP
    if (any(greaterThan(abs(uv - 0.5), vec2(0.5)))) colour = vec4(0.0, 0.0, 0.0, 1.0);
#endif
#ifdef OPAQUE
    if (colour.a < 1.0) discard;
#endif
}
