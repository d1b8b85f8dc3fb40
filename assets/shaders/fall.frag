in vec2 corner;
in vec4 tint;
out vec4 colour;

void main() {
    colour = tint * max(1.0 - dot(corner, corner), 0.0);
}
