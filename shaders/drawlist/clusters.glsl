// What the cluster pipeline drew, which the draw list draws over.
#ifndef DRAWLIST_CLUSTERS_GLSL
#define DRAWLIST_CLUSTERS_GLSL

#include "view.glsl"

layout(binding = BIND_PIXELS) restrict readonly buffer Pixels {
    uvec2 pixels[];
};

float cluster_depth(uint view, uvec2 pixel) {
    return uintBitsToFloat(pixels[view_pixel_index(view, pixel)].y);
}

#endif
