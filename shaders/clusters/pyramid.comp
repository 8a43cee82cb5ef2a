#version 460
// Builds every level of the depth pyramid in one dispatch: a group to a tile, a thread to 4x4 pixels.

#include "clusters/pyramid.glsl"

const uint SIDE = PYRAMID_TILE / 4;
layout(local_size_x = SIDE, local_size_y = SIDE) in;

layout(constant_id = 0) const uint VARIANT = 0;

layout(binding = BIND_PIXELS) restrict readonly buffer Pixels {
    uvec4 pixel_pairs[];
};
layout(binding = BIND_PIXELS) restrict readonly buffer Depths {
    vec2 depth_pairs[];
};
layout(binding = BIND_PYRAMID) restrict writeonly buffer Pyramid {
    float pyramid[];
};

shared float furthest[SIDE][SIDE];

const float NEAREST = 1;

float furthest_of_pair(uint view, uvec2 pixel) {
    if (any(greaterThanEqual(pixel, view_size(view))))
        return NEAREST;
    uint pair = view_pixel_index(view, pixel) / 2;
    vec2 depths = (VARIANT & VARIANT_DEPTH_ONLY) != 0 ? depth_pairs[pair] : uintBitsToFloat(pixel_pairs[pair].yw);
    return pixel.x + 1 < views[view].width ? min(depths.x, depths.y) : depths.x;
}

void main() {
    uint view = gl_WorkGroupID.z;
    uvec2 tile = gl_WorkGroupID.xy, local = gl_LocalInvocationID.xy;
    if (any(greaterThanEqual(tile * PYRAMID_TILE, view_size(view))))
        return;

    vec4 quarters;
    for (uint i = 0; i < 4; i++) {
        uvec2 pixel = gl_GlobalInvocationID.xy * 4 + uvec2(i % 2, i / 2) * 2;
        quarters[i] = min(furthest_of_pair(view, pixel), furthest_of_pair(view, pixel + uvec2(0, 1)));
    }
    for (uint i = 0; i < 4; i++)
        pyramid[pyramid_index(view, 0, gl_GlobalInvocationID.xy * 2 + uvec2(i % 2, i / 2))] = quarters[i];
    float depth = min(min(quarters.x, quarters.y), min(quarters.z, quarters.w));
    pyramid[pyramid_index(view, 1, gl_GlobalInvocationID.xy)] = furthest[local.y][local.x] = depth;

    for (uint level = 2, apart = 1; level < PYRAMID_LEVELS; level++, apart *= 2) {
        barrier();
        if (local.x % (2 * apart) == 0 && local.y % (2 * apart) == 0) {
            depth = min(min(depth, furthest[local.y][local.x + apart]),
                        min(furthest[local.y + apart][local.x], furthest[local.y + apart][local.x + apart]));
            furthest[local.y][local.x] = depth;
            pyramid[pyramid_index(view, level, gl_GlobalInvocationID.xy / (2 * apart))] = depth;
        }
    }
}
