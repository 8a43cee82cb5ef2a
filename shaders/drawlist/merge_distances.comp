#version 460
// Lays the draw list's distances over the clusters', for the caller's own passes.

#include "drawlist/screen.glsl"

layout(binding = BIND_OUTPUT, r32f) uniform restrict writeonly image2D distances;

void main() {
    float depth = front_depth(gl_GlobalInvocationID.xy);
    if (depth > 0)
        imageStore(distances, ivec2(gl_GlobalInvocationID.xy), vec4(view_distance(screen.view, depth)));
}
