#version 460
// A group to a cluster and a thread to a triangle. Triangles that are large or need clipping go on to raster_large.

#include "clusters/append.glsl"

#include "clusters/triangle.glsl"

const int SMALL_AREA_PX = 96;            // of the box
const int SMALL_EXTENT = 64 * SUBPIXELS; // keeps edge functions within 32 bits
const uint TILES_PER_PART = 2, MOST_PARTS = 512, CLIPPED_PARTS = 128;

// A vertex that needs clipping has this depth, and in x the sides of the view that it is beyond.
const float UNCLIPPED = 2;

shared ScreenVertex vertices[CLUSTER_MAX_VERTICES];

uint side_bits(bvec4 beyond) {
    return uint(beyond.x) | uint(beyond.y) << 1 | uint(beyond.z) << 2 | uint(beyond.w) << 3;
}

ScreenVertex project(vec4 clip, uint view) {
    if (!needs_clipping(clip, view))
        return snap(clip, view);
    uint sides = side_bits(greaterThan(vec4(-clip.x, clip.y, clip.x, -clip.y), clip.wwww)) | uint(clip.z > clip.w) << 4;
    return ScreenVertex(ivec2(sides, 0), UNCLIPPED);
}

uint sides_beyond(ScreenVertex vertex, uint view) {
    if (vertex.depth == UNCLIPPED)
        return vertex.xy.x;
    return side_bits(
        bvec4(lessThan(vertex.xy, ivec2(-SUBPIXELS)), greaterThan(vertex.xy, ivec2(view_size(view)) * SUBPIXELS)));
}

void fill_small(Triangle t, uint view, uint id) {
    ivec2 start = t.low * SUBPIXELS, a = t.a.xy - start, b = t.b.xy - start, c = t.c.xy - start;
    ivec2 bc = c - b, ca = a - c, ab = b - a;
    ivec3 bias = ivec3(edge_bias(bc), edge_bias(ca), edge_bias(ab));
    ivec3 row = ivec3(b.x * c.y - b.y * c.x, c.x * a.y - c.y * a.x, a.x * b.y - a.y * b.x) - bias;
    ivec3 step_x = -ivec3(bc.y, ca.y, ab.y) * SUBPIXELS, step_y = ivec3(bc.x, ca.x, ab.x) * SUBPIXELS;
    vec2 slope = (vec2(t.b.depth, t.c.depth) - t.a.depth) / t.area;
    float base = t.a.depth + dot(slope, vec2(bias.yz));

    Mask mask = mask_open(id, view, t.low);
    uint first = view_pixel_index(view, uvec2(t.low)), last_x = t.high.x - t.low.x;
    for (int y = t.low.y; y <= t.high.y; y++, row += step_y, first += views[view].pitch) {
        ivec3 edges = row;
        for (uint pixel = first; pixel <= first + last_x; pixel++, edges += step_x)
            if ((edges.x | edges.y | edges.z) >= 0)
                write_masked_fragment(mask, ivec2(pixel - first, y - t.low.y), pixel,
                                      fma(float(edges.y), slope.x, fma(float(edges.z), slope.y, base)), id);
    }
}

// Returns into how many parts raster_large should cut the triangle: 0 if it is done with.
uint draw_triangle(uvec3 corners, uint windings, uint view, uint id) {
    ScreenVertex a = vertices[corners.x], b = vertices[corners.y], c = vertices[corners.z];
    if (max(a.depth, max(b.depth, c.depth)) == UNCLIPPED)
        return (sides_beyond(a, view) & sides_beyond(b, view) & sides_beyond(c, view)) != 0 ? 0 : CLIPPED_PARTS;
    Triangle triangle;
    if (!triangle_set_up(a, b, c, windings, view, triangle))
        return 0;
    ivec2 size = triangle.high - triangle.low + 1;
    ivec2 extent = max(a.xy, max(b.xy, c.xy)) - min(a.xy, min(b.xy, c.xy));
    if (size.x * size.y <= SMALL_AREA_PX && max(extent.x, extent.y) <= SMALL_EXTENT) {
        fill_small(triangle, view, id);
        return 0;
    }
    uvec2 tiles = uvec2(size + TILE_PX - 1) / TILE_PX;
    return min((tiles.x * tiles.y + TILES_PER_PART - 1) / TILES_PER_PART, MOST_PARTS);
}

void draw_cluster(uint slot) {
    uvec2 item = items[slot];
    uint view = subject_view(item.x) + stage.view_offset, lane = gl_LocalInvocationID.x;
    Instance instance = instances[subject_instance(item.x)];
    ClusterData data = cluster_open(item.y);
    mat4 to_clip = grid_to_clip(instance, views[view].now);
    for (uint vertex = lane; vertex < data.vertex_count; vertex += RASTER_GROUP)
        vertices[vertex] = project(transform_point(to_clip, cluster_position(data, vertex)), view);
    barrier();

    for (uint triangle = lane; triangle < data.triangle_count; triangle += RASTER_GROUP) {
        uint id = triangle_id(slot, triangle);
        uint parts = draw_triangle(cluster_corners(data, triangle), drawn_windings(data, instance, triangle), view, id);
        if (parts != 0) {
            uint list = LIST(LIST_LARGE, stage.phase), place = list_reserve(list, parts);
            for (uint part = 0; part < parts; part++)
                list_write(list, place + part, uvec2(id, parts << 16 | part));
        }
    }
    barrier();
}

void main() {
    uint list = LIST(LIST_COMPUTE, stage.phase), length = list_length(list);
    for (uint i = gl_WorkGroupID.x; i < length; i += gl_NumWorkGroups.x)
        draw_cluster(list_first(list) + i);
}
