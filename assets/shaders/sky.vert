// A dome whose vertices are directions. The air's colour changes slowly enough to be worked out here.
#include "light.glsl"
uniform mat4 p3d_ViewProjectionMatrix;
uniform vec4 air[16];  // From the horizon up to the zenith: away from the sun, and then toward it.
in vec4 p3d_Vertex;
out vec3 ray;
out vec3 clear_sky;
out vec4 haze;

const float FOG_DEPTH_M = 350.0;

void main() {
    ray = p3d_Vertex.xyz;
    gl_Position = (p3d_ViewProjectionMatrix * vec4(1000.0 * ray, 1.0)).xyww;
    float height = max(ray.y, 0.0), step = min(7.0 * sqrt(height), 6.999);
    int row = int(step);
    clear_sky = mix(mix(air[row], air[row + 1], fract(step)), mix(air[row + 8], air[row + 9], fract(step)),
                    0.5 + 0.5 * sunwardness(ray)).rgb;
    haze = vec4(haze_colour(ray), 1.0 - exp(-FOG_DEPTH_M / (height + 1e-4) / HAZE_M));
}
