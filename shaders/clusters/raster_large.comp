#version 460
// The compute rasterizer's second pass, for large and clipped triangles. Each thread fetches and clips one triangle.
// The whole group then rasterizes each of them, 8x4 pixels at a time.

#include "clusters/triangle.glsl"

layout(local_size_x = LARGE_GROUP) in;

const ivec2 STAMP = ivec2(8, LARGE_GROUP / 8);
const uint MAX_CORNERS = 3 + CLIP_PLANES;

struct TrianglePart {
    Triangle triangle;
    uint view, id, stored_id, part, parts;
    vec2 depth_bias;
};

shared TrianglePart queue[LARGE_GROUP];
shared uint queue_count;
shared uint max_corners;

vec4 polygon[MAX_CORNERS];
uint corner_count;

// Always interpolates from the inside vertex, so that the two triangles of an edge cut it at the same point. Each end
// has its own weight, to avoid cancellation in w when one is kilometres away and the other is at the eye.
vec4 cut_edge(vec4 inner, float inner_distance, vec4 outer, float outer_distance) {
    precise vec2 weights = vec2(-outer_distance, inner_distance) / (inner_distance - outer_distance);
    precise vec4 cut = inner * weights.x + outer * weights.y;
    return cut;
}

// Clips against one plane: Sutherland and Hodgman, "Reentrant Polygon Clipping" (1974).
void clip_polygon(uint view, uint plane) {
    vec4 kept[MAX_CORNERS];
    uint count = 0;
    for (uint i = 0; i < corner_count; i++) {
        vec4 from = polygon[i], to = polygon[i + 1 < corner_count ? i + 1 : 0];
        float from_distance = clip_distance(from, view, plane), to_distance = clip_distance(to, view, plane);
        if (from_distance >= 0 && count < MAX_CORNERS)
            kept[count++] = from;
        if ((from_distance >= 0) != (to_distance >= 0) && count < MAX_CORNERS) {
            vec4 cut = from_distance >= 0 ? cut_edge(from, from_distance, to, to_distance)
                                          : cut_edge(to, to_distance, from, from_distance);
            kept[count++] = onto_clip_plane(cut, view, plane);
        }
    }
    polygon = kept;
    corner_count = count;
}

// Rounding may leave a cut corner slightly outside.
ScreenVertex snap_corner(uint corner, uint view) {
    ScreenVertex vertex = snap(polygon[corner], view);
    const int LIMIT = 2 * int(GUARD_BAND_PX) * SUBPIXELS;
    return ScreenVertex(clamp(vertex.xy, -LIMIT, LIMIT), min(vertex.depth, 1));
}

// Fills `polygon`, and returns the windings to draw.
uint fetch_polygon(uint id, uint view) {
    uvec2 item = id_item(id);
    Instance instance = read_instance(instance_of(item.x));
    ClusterData data = cluster_decode(item.y, instance);
    mat4 to_clip = grid_to_clip(instance, VIEW(view, now));
    uvec3 corners = cluster_corners(data, id_triangle(id));
    bool clipped = false;
    for (corner_count = 0; corner_count < 3; corner_count++) {
        polygon[corner_count] = transform_point(to_clip, cluster_position(data, corners[corner_count]));
        clipped = clipped || needs_clipping(polygon[corner_count], view);
    }
    for (uint plane = 0; clipped && plane < CLIP_PLANES; plane++)
        clip_polygon(view, plane);
    return drawn_windings(data, instance, id_triangle(id));
}

// An edge function at the tile's corner, scaled to whole-pixel steps. Far from the edge only its sign matters.
int edge_in_tile(Wide value, ivec2 edge) {
    return wide_to_pixels(value, edge_bias(edge));
}

void fill_tile(TrianglePart work, ivec2 corner) {
    Triangle t = work.triangle;
    ivec2 start = corner * SUBPIXELS, a = t.a.xy - start, b = t.b.xy - start, c = t.c.xy - start;
    ivec2 bc = c - b, ca = a - c, ab = b - a, last = min(t.high - corner, TILE_PX - 1);
    Wide of_a = wide_cross(b, c), of_b = wide_cross(c, a), of_c = wide_cross(a, b);
    ivec3 edges = ivec3(edge_in_tile(of_a, bc), edge_in_tile(of_b, ca), edge_in_tile(of_c, ab));
    ivec3 step_x = -ivec3(bc.y, ca.y, ab.y), step_y = ivec3(bc.x, ca.x, ab.x);
    if (any(lessThan(edges + max(step_x, 0) * last.x + max(step_y, 0) * last.y, ivec3(0))))
        return;

    // Depth is interpolated from the farthest corner, which stays precise both when it barely varies and when it spans
    // orders of magnitude.
    vec3 depths = vec3(t.a.depth, t.b.depth, t.c.depth);
    float furthest = min(depths.x, min(depths.y, depths.z)), nearest = max(depths.x, max(depths.y, depths.z));
    vec3 weights = (depths - furthest) / t.area;
    float base = furthest + dot(vec3(wide_to_float(of_a), wide_to_float(of_b), wide_to_float(of_c)), weights);
    vec2 slope = vec2(dot(vec3(step_x), weights), dot(vec3(step_y), weights)) * SUBPIXELS;

    Mask mask = mask_setup(work.id, work.view, corner);
    int lane = int(gl_LocalInvocationID.x);
    uint first = view_pixel_index(work.view, uvec2(corner)), pitch = VIEW(work.view, pitch);
    for (int y = lane / STAMP.x; y <= last.y; y += STAMP.y) {
        for (int x = lane % STAMP.x; x <= last.x; x += STAMP.x) {
            ivec3 here = edges + step_x * x + step_y * y;
            if ((here.x | here.y | here.z) >= 0)
                write_masked_fragment(
                    mask, ivec2(x, y), first + y * pitch + x,
                    apply_depth_bias(work.depth_bias, clamp(base + slope.x * x + slope.y * y, furthest, nearest)),
                    work.stored_id);
        }
    }
}

void fill_part(TrianglePart work) {
    uvec2 tiles = uvec2(work.triangle.high - work.triangle.low) / TILE_PX + 1;
    for (uint tile = work.part; tile < tiles.x * tiles.y; tile += work.parts)
        fill_tile(work, work.triangle.low + ivec2(tile % tiles.x, tile / tiles.x) * TILE_PX);
}

void draw_batch(bool listed, uvec2 item) {
    TrianglePart work;
    uint windings = 0;
    corner_count = 0;
    if (gl_LocalInvocationID.x == 0) {
        max_corners = 0;
        queue_count = 0;
    }
    barrier();
    if (listed) {
        work.id = item.x;
        work.view = view_of(id_item(item.x).x);
        work.part = item.y & 0xFFFF;
        work.parts = item.y >> 16;
        work.stored_id = pixel_id(item.x);
        work.depth_bias = depth_bias_setup(item.x, work.view);
        windings = fetch_polygon(work.id, work.view);
        atomicMax(max_corners, corner_count);
    }
    barrier();

    // Triangulates the polygons as fans, one triangle of each per iteration. `queue` is a ring: queue_count only grows.
    uint corners = max_corners, done = 0;
    for (uint corner = 2; corner < corners; corner++) {
        if (corner < corner_count &&
            triangle_set_up(snap_corner(0, work.view), snap_corner(corner - 1, work.view),
                            snap_corner(corner, work.view), windings, work.view, work.triangle))
            queue[atomicAdd(queue_count, 1) % LARGE_GROUP] = work;
        barrier();
        for (uint end = queue_count; done < end; done++)
            fill_part(queue[done % LARGE_GROUP]);
        barrier();
    }
    barrier();
}

void main() {
    // Consecutive items go to different groups, so that a short list still spreads over the whole GPU.
    uint list = large_list(), length = list_length(list), groups = gl_NumWorkGroups.x;
    for (uint first = gl_WorkGroupID.x; first < length; first += groups * LARGE_GROUP) {
        uint i = first + gl_LocalInvocationID.x * groups;
        draw_batch(i < length, i < length ? items[list_first(list) + i] : uvec2(0));
    }
}
