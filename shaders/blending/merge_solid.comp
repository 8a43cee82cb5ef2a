#version 460
// Merges the solid fragments that compositing found into the visibility buffer, for a capture's depths and ids.

#extension GL_EXT_samplerless_texture_functions : require

#include "render/core/layout.h"

layout(local_size_x = SCREEN_GROUP_X, local_size_y = SCREEN_GROUP_Y) in;

layout(push_constant) uniform Push {
    uint width, height, pitch;
};

layout(binding = BIND_INPUT) uniform utexture2DArray solid_fragments;

layout(binding = BIND_PIXELS) restrict buffer Pixels {
    uvec2 pixels[];
};

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy; // wgpu's translator aborts unless the shader has an ivec2
    uint camera = gl_WorkGroupID.z;
    if (pixel.x >= width || pixel.y >= height)
        return;
    uvec2 solid = texelFetch(solid_fragments, ivec3(pixel, camera), 0).xy;
    if (solid.y != 0)
        pixels[(camera * height + pixel.y) * pitch + pixel.x] = solid;
}
