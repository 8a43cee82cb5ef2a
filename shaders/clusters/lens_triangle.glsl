// What the two rasterizers for lenses share.
#ifndef CLUSTERS_LENS_TRIANGLE_GLSL
#define CLUSTERS_LENS_TRIANGLE_GLSL

#include "clusters/counters.glsl"
#include "clusters/mask.glsl"
#include "clusters/normal_offset.glsl"
#include "clusters/sides.glsl"
#include "lenses/footprint.glsl"
#include "lenses/ray_triangle.glsl"

#ifdef BLENDED
const float RAY_MARGIN = NO_MARGIN;
#else
const float RAY_MARGIN = OPAQUE_MARGIN;
#endif

struct LensTriangle {
    RayTriangle shape;
    uint view, stored_id;
    Mask mask;
    vec2 depth_bias;
};

LensTriangle lens_triangle(RayTriangle shape, uint view, uint id) {
    return LensTriangle(shape, view, pixel_id(id), mask_setup(id, view, ivec2(0)), depth_bias_setup(id, view));
}

void trace_pixel(LensTriangle triangle, ivec2 pixel) {
    float depth = ray_depth(triangle.shape, triangle.view, lens_ray(triangle.view, pixel));
    if (depth > 0)
        write_masked_fragment(triangle.mask, pixel, view_pixel_index(triangle.view, uvec2(pixel)),
                              apply_depth_bias(triangle.depth_bias, depth), triangle.stored_id);
}

#endif
