in vec4 tint;
in float across;
out vec4 colour;

void main() {
    colour = tint * (1.0 - across * across);
}
