#version 460
// Lays the draw list's distances and ids over the clusters'.

#include "drawlist/screen.glsl"

layout(binding = BIND_INPUT) uniform utexture2D drawn_ids;
layout(binding = BIND_OUTPUT) restrict buffer Distances {
    float distances[];
};
layout(binding = BIND_SECOND_OUTPUT) restrict buffer Ids {
    uvec2 ids[];
};

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    float depth = front_depth(pixel);
    if (depth == 0)
        return;
    uint index = pixel.y * views[screen.view].width + pixel.x;
    distances[index] = view_distance(screen.view, depth);
    ids[index] = texelFetch(drawn_ids, ivec2(pixel), 0).xy;
}
