// One thread's work on one triangle: cull it, rasterize it by scanlines, or enqueue it for raster_large.comp.
#ifndef CLUSTERS_SMALL_TRIANGLE_GLSL
#define CLUSTERS_SMALL_TRIANGLE_GLSL

#extension GL_EXT_control_flow_attributes : require

#include "clusters/large_list.glsl"
#include "clusters/triangle.glsl"

const int SMALL_AREA_PX = 192;          // max area of the bounding box
const int SMALL_REACH = 32 * SUBPIXELS; // from the first corner; keeps edge functions within 32 bits
#ifdef BLENDED // a thread waits for two atomics at each pixel, so the work is spread over more of them
const int MASKED_AREA_PX = 32;
const uint TILES_PER_PART = 1, TILES_PER_CLIPPED_PART = 8, MAX_PARTS = 512, CLIPPED_PARTS = 512;
#else
const int MASKED_AREA_PX = 12; // lower, as one thread would stall on a texture fetch per pixel
const uint TILES_PER_PART = 2, TILES_PER_CLIPPED_PART = 8, MAX_PARTS = 512, CLIPPED_PARTS = 128;
#endif

// ---- Large triangles ----

// A vertex that needs clipping is marked by an x of at least this, far from any other vertex's. Its y is its outcode.
const int NEEDS_CLIPPING = 1 << 30;

uint pack_outcode(bvec4 beyond) {
    return uint(beyond.x) | uint(beyond.y) << 1 | uint(beyond.z) << 2 | uint(beyond.w) << 3;
}

ivec2 mark_for_clipping(vec4 clip, uint vertex) {
    uint sides = pack_outcode(greaterThan(vec4(-clip.x, clip.y, clip.x, -clip.y), clip.wwww)) | uint(clip.z > clip.w)
                                                                                                    << 4;
    return ivec2(NEEDS_CLIPPING + (vertex << 16), sides);
}

ScreenVertex project_vertex(vec3 position, mat4 to_clip, uint vertex, uint view) {
    vec4 clip = transform_point(to_clip, position);
    ScreenVertex snapped = snap(clip, view);
    if (needs_clipping(clip, view))
        snapped.xy = mark_for_clipping(clip, vertex);
    return snapped;
}

uint outcode(ivec2 xy, uint view) {
    if (xy.x >= NEEDS_CLIPPING)
        return xy.y;
    return pack_outcode(bvec4(lessThan(xy, ivec2(-SUBPIXELS)), greaterThan(xy, ivec2(view_size(view)) * SUBPIXELS)));
}

void enqueue_large(ivec2 a, ivec2 b, ivec2 c, uint windings, uint view, uint id) {
    uint parts = 0;
    Triangle triangle;
    if (max(a.x, max(b.x, c.x)) >= NEEDS_CLIPPING) {
        uvec2 tiles = (view_size(view) + TILE_PX - 1) / TILE_PX; // its size is not known, so it may fill the view
        if ((outcode(a, view) & outcode(b, view) & outcode(c, view)) == 0)
            parts = clamp(tiles.x * tiles.y / TILES_PER_CLIPPED_PART, 1, CLIPPED_PARTS);
    } else if (triangle_set_up(ScreenVertex(a, 0), ScreenVertex(b, 0), ScreenVertex(c, 0), windings, view, triangle)) {
        uvec2 tiles = uvec2(triangle.high - triangle.low) / TILE_PX + 1;
        parts = min((tiles.x * tiles.y + TILES_PER_PART - 1) / TILES_PER_PART, MAX_PARTS);
    }
    if (parts != 0)
        enqueue_triangle(id, parts);
}

// ---- Small triangles ----

int cross_32(ivec2 a, ivec2 b) {
    return a.x * b.y - a.y * b.x;
}

// Returns whether the triangle is small, may cover a pixel, and shows a face that is drawn. Enqueues large triangles.
bool cull_triangle(ivec2 a, ivec2 b, ivec2 c, uint windings, uint view, uint id, out bool clockwise) {
    ivec2 ab = b - a, ac = c - a;
    uvec2 reach = uvec2(ab + SMALL_REACH) | uvec2(ac + SMALL_REACH);
    if ((reach.x | reach.y) >= 2 * SMALL_REACH) {
        enqueue_large(a, b, c, windings, view, id);
        return false;
    }
    // It spans a pixel centre only if its corners lie between different centres, in x and in y.
    uvec2 spans = uvec2((a - 1 ^ b - 1) | (a - 1 ^ c - 1));
    int area = cross_32(ab, ac);
    clockwise = area > 0;
    return min(spans.x, spans.y) >= SUBPIXELS && area != 0 &&
           (windings & (clockwise ? CLOCKWISE : COUNTER_CLOCKWISE)) != 0;
}

// Rasterizes the clockwise triangle a, b, c.
void fill_small(ivec2 a, ivec2 ab, ivec2 ac, vec3 depths, uint view, uint id, bool is_masked) {
    ivec2 low = max((a + min(min(ab, ac), 0) + SUBPIXELS - 1) >> SUBPIXEL_BITS, 0);
    ivec2 size = min((a + max(max(ab, ac), 0) + SUBPIXELS - 1) >> SUBPIXEL_BITS, ivec2(view_size(view))) - low;
    if (min(size.x, size.y) <= 0)
        return;
    if (size.x * size.y > ((VARIANT & VARIANT_MASKS) != 0 && is_masked ? MASKED_AREA_PX : SMALL_AREA_PX)) {
        enqueue_triangle(id, 1);
        return;
    }

    // The edge functions of bc, ca and ab, which are the unnormalized barycentrics of a, b and c.
    ivec2 bc = ac - ab, from_a = low * SUBPIXELS - a;
    int area = cross_32(ab, ac), b_weight = cross_32(from_a, ac), c_weight = cross_32(ab, from_a);
    ivec3 bias = ivec3(edge_bias(bc), edge_bias(-ac), edge_bias(ab));
    ivec3 row = ivec3(area - b_weight - c_weight, b_weight, c_weight) - bias;
    ivec3 step_x = ivec3(-bc.y, ac.y, -ab.y) * SUBPIXELS, step_y = ivec3(bc.x, -ac.x, ab.x) * SUBPIXELS;
    vec2 slope = (depths.yz - depths.x) / float(area);
    float base = depths.x + dot(slope, vec2(bias.yz));

    Mask mask = mask_setup(id, view, low);
    vec2 depth_bias = depth_bias_setup(id, view);
    uint stored_id = pixel_id(id);
    uint pixel = view_pixel_index(view, uvec2(low)), pitch = VIEW(view, pitch);

    // A row's span comes from where the edges cross it. Each edge function is moved to the midpoint between two
    // multiples of SUBPIXELS. It then keeps its sign at every pixel centre, fits a float exactly, and crosses zero too
    // far from any centre for rounding to matter. Horizontal edges are already handled by the bounding box.
    bvec3 starts = greaterThan(step_x, ivec3(0)), ends = lessThan(step_x, ivec3(0));
    vec3 to_crossing = -1 / vec3(step_x);
    vec3 to_start = mix(vec3(0), to_crossing, starts), to_end = mix(vec3(0), to_crossing, ends),
         open_end = mix(vec3(size.x), vec3(0), ends);
    float depth_step = dot(vec2(step_x.yz), slope);
    for (int y = 0; y < size.y; y++, row += step_y, pixel += pitch) {
        vec3 edges = vec3(row & ~(SUBPIXELS - 1) | SUBPIXELS / 2), from = edges * to_start,
             to = fma(edges, to_end, open_end);
        int x = int(ceil(max(max(from.x, 0), max(from.y, from.z)))),
            end = int(ceil(min(min(to.x, size.x), min(to.y, to.z))));
        vec2 weights = vec2(row.yz + step_x.yz * x);
        float depth = fma(weights.x, slope.x, fma(weights.y, slope.y, base));
        [[dont_unroll]] for (; x < end; x++, depth += depth_step)
            write_masked_fragment(mask, ivec2(x, y), pixel + x, apply_depth_bias(depth_bias, depth), stored_id);
    }
}

#endif
