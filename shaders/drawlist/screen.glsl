// What the draw list's compute passes share: a thread to a pixel, and the depth that was drawn there.
#ifndef DRAWLIST_SCREEN_GLSL
#define DRAWLIST_SCREEN_GLSL

#extension GL_EXT_samplerless_texture_functions : require

#include "drawlist/clusters.glsl"
#include "render/drawlist/layout.h"

layout(local_size_x = SCREEN_GROUP_X, local_size_y = SCREEN_GROUP_Y) in;

layout(push_constant) uniform Push {
    ScreenPush screen;
};
layout(binding = BIND_DRAW_DEPTH) uniform texture2D drawn_depth;

// 0 unless the pixel is in the picture and the draw list has the nearest surface there.
float front_depth(uvec2 pixel) {
    if (any(greaterThanEqual(pixel, view_size(screen.view))))
        return 0;
    float depth = texelFetch(drawn_depth, ivec2(pixel), 0).x;
    return depth > 0 && depth >= cluster_depth(screen.view, pixel) ? depth : 0;
}

#endif
