uniform sampler2D p3d_Texture0;
uniform vec4 p3d_TexAlphaOnly;
in vec2 uv;
in vec4 tint;
out vec4 colour;

void main() {
    colour = tint * (texture(p3d_Texture0, uv) + p3d_TexAlphaOnly);
}
