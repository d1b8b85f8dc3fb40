uniform vec2 screen;
uniform vec4 places[32];  // Each layer's left, top, width and height. All lengths are in pixels.
in vec4 p3d_Vertex;
in vec4 rectangle;
in vec4 shape;  // A letter's place among the glyphs; the corners' radius, negative for a letter; the angle.
in vec4 paint;
in float layer;
out vec2 within;
flat out vec4 outline;
flat out vec2 half_size;
flat out vec4 tint;
flat out vec2 layer_size;
out vec2 in_layer;

void main() {
    vec4 place = places[int(layer)];
    layer_size = place.zw;
    half_size = rectangle.zw / 2.0;
    // Whatever is not a letter gets a pixel more all round, for its soft edge.
    within = (2.0 * p3d_Vertex.xy - 1.0) * (half_size + step(0.0, shape.z));
    vec2 along = vec2(cos(shape.w), sin(shape.w));
    in_layer = rectangle.xy + half_size + within.x * along + within.y * vec2(-along.y, along.x);
    gl_Position = vec4(((in_layer + place.xy) / screen * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
    outline = shape;
    tint = paint;
}
