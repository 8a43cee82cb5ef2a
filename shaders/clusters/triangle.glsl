// Triangle set-up for the two compute rasterizers: fixed-point edge functions (Pineda, "A Parallel Algorithm for
// Polygon Rasterization", 1988) with the top-left fill rule.
#ifndef CLUSTERS_TRIANGLE_GLSL
#define CLUSTERS_TRIANGLE_GLSL

#include "clusters/counters.glsl"
#include "clusters/mask.glsl"
#include "clusters/normal_offset.glsl"
#include "clusters/project.glsl"
#include "clusters/sides.glsl"
#include "clusters/wide.glsl"

// A large triangle's bounding box is split into tiles, which go to its parts round-robin.
#ifdef BLENDED
const int TILE_PX = 16;
#else
const int TILE_PX = 32;
#endif

// Clockwise in the image.
struct Triangle {
    ScreenVertex a, b, c;
    ivec2 low, high; // its bounding box in pixels, clamped to the image
    float area;      // twice the area, in square subpixels
};

// False if it can cover no pixel, or shows a face that is not drawn.
bool triangle_set_up(ScreenVertex a, ScreenVertex b, ScreenVertex c, uint windings, uint view, out Triangle triangle) {
    ivec2 low = max((min(a.xy, min(b.xy, c.xy)) + SUBPIXELS - 1) >> SUBPIXEL_BITS, 0);
    ivec2 high = min(max(a.xy, max(b.xy, c.xy)) >> SUBPIXEL_BITS, ivec2(view_size(view)) - 1);
    Wide area = wide_cross(b.xy - a.xy, c.xy - a.xy);
    bool clockwise = wide_is_positive(area), has_area = !wide_is_zero(area);
    triangle = Triangle(a, clockwise ? b : c, clockwise ? c : b, low, high, abs(wide_to_float(area)));
    return all(lessThanEqual(low, high)) && has_area && (windings & (clockwise ? CLOCKWISE : COUNTER_CLOCKWISE)) != 0;
}

// The top-left rule: subtracted from an edge function, so that ">= 0" keeps centres on an edge only if it is top or
// left.
int edge_bias(ivec2 edge) {
    return edge.y < 0 || (edge.y == 0 && edge.x > 0) ? 0 : 1;
}

#endif
