uniform sampler2D glyphs;
in vec2 within;
flat in vec4 outline;
flat in vec2 half_size;
flat in vec4 tint;
flat in vec2 layer_size;
in vec2 in_layer;
out vec4 colour;

void main() {
    float cover;
    if (outline.z < 0.0) {
        cover = texelFetch(glyphs, ivec2(outline.xy + within + half_size), 0).r;
    } else {
        float radius = min(outline.z, min(half_size.x, half_size.y));
        vec2 past = abs(within) - half_size + radius;
        cover = clamp(0.5 + radius - length(max(past, 0.0)) - min(max(past.x, past.y), 0.0), 0.0, 1.0);
    }
    vec2 inside = step(0.0, in_layer) * step(in_layer, layer_size);
    colour = vec4(tint.rgb, tint.a * cover * inside.x * inside.y);
}
