in vec2 within;
in vec4 tint;
flat in float seed;
out vec4 colour;

void main() {
    // Crossed ripples make it billow.
    vec2 ripple = sin(4.3 * within + seed * vec2(3.0, 5.0) + 1.3 * sin(3.1 * within.yx + seed));
    float lumps = ripple.x * ripple.y, left = 1.0 - dot(within, within);
    float opacity = tint.a * smoothstep(0.0, 0.75, left * (0.8 + 0.35 * lumps));
    colour = vec4(tint.rgb * (0.95 + 0.07 * lumps), 1.0) * opacity;
}
