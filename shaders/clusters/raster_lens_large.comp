#version 460
// The second pass of the rasterizer for lenses. A group takes one part of a large triangle. It finds the blocks whose
// rays may hit the triangle, then the tiles of each, and tests those tiles' rays. Blocks go to the parts round-robin. A
// triangle of medium size is only projected.

#include "clusters/lens_triangle.glsl"

layout(local_size_x = LARGE_GROUP) in;

shared uint votes;

// A bit for each of the group's threads. The whole group must call it.
uint ballot(bool vote) {
    if (gl_LocalInvocationID.x == 0)
        votes = 0;
    barrier();
    if (vote)
        atomicOr(votes, 1u << gl_LocalInvocationID.x);
    barrier();
    uint found = votes;
    barrier();
    return found;
}

ivec2 grid_cell(uint index, uint width) {
    return ivec2(index % width, index / width);
}

void trace_block(LensTriangle triangle, RayWedge wedge, ivec2 block) {
    uint thread = gl_LocalInvocationID.x;
    [[dont_unroll]] for (uint first = 0; first < LENS_TILE * LENS_TILE; first += LARGE_GROUP) {
        ivec2 first_tile = block * int(LENS_TILE);
        uint tiles =
            ballot(wedge_touches_tile(wedge, triangle.view, first_tile + grid_cell(first + thread, LENS_TILE)));
        [[dont_unroll]] for (; tiles != 0; tiles &= tiles - 1) {
            ivec2 corner = (first_tile + grid_cell(first + uint(findLSB(tiles)), LENS_TILE)) * int(LENS_TILE);
            [[dont_unroll]] for (uint i = thread; i < LENS_TILE * LENS_TILE; i += LARGE_GROUP)
                trace_pixel(triangle, corner + grid_cell(i, LENS_TILE));
        }
    }
}

RayTriangle fetch_triangle(uint id, uint view) {
    uvec2 item = id_item(id);
    Instance instance = read_instance(instance_of(item.x));
    mat4x3 to_eye = grid_to_eye(instance, VIEW(view, now));
    return ray_triangle(triangle_points(cluster_decode(item.y, instance), id_triangle(id), to_eye), RAY_MARGIN);
}

void trace_blocks(LensTriangle triangle, mat3 directions, uint part, uint parts) {
    RayWedge wedge = ray_wedge(directions, triangle.shape.winding);
    uint view = triangle.view, width = lens_block_counts(view).x, count = width * lens_block_counts(view).y;
    [[dont_unroll]] for (uint first = part; first < count; first += parts * LARGE_GROUP) {
        uint block = first + gl_LocalInvocationID.x * parts;
        uint blocks =
            ballot(block < count && wedge_touches_block(wedge, view, grid_cell(min(block, count - 1), width)));
        [[dont_unroll]] for (; blocks != 0; blocks &= blocks - 1)
            trace_block(triangle, wedge, grid_cell(first + uint(findLSB(blocks)) * parts, width));
    }
}

// The list may also hold the triangles of other builds.
bool is_routed_here(uint id, RayTriangle shape) {
    uvec2 item = id_item(id);
    Instance instance = read_instance(instance_of(item.x));
    uint windings = drawn_windings(cluster_decode(item.y, instance), instance, id_triangle(id));
    return (windings & (shape.winding > 0 ? CLOCKWISE : COUNTER_CLOCKWISE)) != 0;
}

void draw_part(uint id, uint part, uint parts) {
    const int MAX_RECT_PX = 1024;
    uint view = view_of(id_item(id).x);
    LensTriangle triangle = lens_triangle(fetch_triangle(id, view), view, id);
    bool is_drawn = !routes_by_material() || is_routed_here(id, triangle.shape);
    mat3 directions;
    PixelRect rect;
    bool is_bounded = project_triangle(view, triangle.shape.corners, directions, rect);
    ivec2 size = max(rect.high - rect.low + 1, 0);
    bool is_medium = is_bounded && parts == 1 && size.x * size.y <= MAX_RECT_PX;
    uint count = is_drawn && is_medium ? size.x * size.y : 0;
    [[dont_unroll]] for (uint i = gl_LocalInvocationID.x; i < count; i += LARGE_GROUP)
        trace_pixel(triangle, rect.low + grid_cell(i, size.x));
    if (ballot(is_drawn && !is_medium) != 0) // the vote proves to Direct3D's compiler that the branch is uniform
        trace_blocks(triangle, directions, part, parts);
}

void main() {
    uint list = large_list(), length = list_length(list);
    for (uint i = gl_WorkGroupID.x; i < length; i += gl_NumWorkGroups.x) {
        uvec2 item = items[list_first(list) + i];
        draw_part(item.x, item.y & 0xFFFF, item.y >> 16);
    }
}
