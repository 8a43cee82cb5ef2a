#version 460
// The draw list's vertex shader for a camera with a lens. The hardware can only draw straight edges, so each triangle
// becomes a larger one that covers its footprint, and draw.frag tests each pixel's ray against the real one.

#define VARYING out
#include "drawlist/varyings.glsl"
#include "drawlist/vertex.glsl"
#include "lenses/footprint.glsl"

// The cells of `within` whose rays may hit the triangle: blocks, or tiles.
PixelRect touched_cells(RayWedge wedge, PixelRect within, bool are_blocks) {
    PixelRect found = PixelRect(within.high + 1, within.low - 1);
    [[dont_unroll]] for (int y = within.low.y; y <= within.high.y; y++) {
        [[dont_unroll]] for (int x = within.low.x; x <= within.high.x; x++) {
            if (are_blocks ? wedge_touches_block(wedge, view, ivec2(x, y))
                           : wedge_touches_tile(wedge, view, ivec2(x, y)))
                found = PixelRect(min(found.low, ivec2(x, y)), max(found.high, ivec2(x, y)));
        }
    }
    return found;
}

PixelRect subdivide(PixelRect cells) {
    return PixelRect(cells.low * int(LENS_TILE), (cells.high + 1) * int(LENS_TILE) - 1);
}

PixelRect footprint(RayTriangle triangle) {
    const int MAX_SEARCHED_BLOCKS = 9;
    mat3 directions;
    PixelRect rect;
    if (project_triangle(view, triangle.corners, directions, rect) || is_outside_lens(view, directions))
        return rect;
    RayWedge wedge = ray_wedge(directions, triangle.winding);
    PixelRect blocks = touched_cells(wedge, PixelRect(ivec2(0), lens_block_counts(view) - 1), true);
    ivec2 size = blocks.high - blocks.low + 1;
    PixelRect tiles = subdivide(blocks);
    return subdivide(size.x * size.y <= MAX_SEARCHED_BLOCKS ? touched_cells(wedge, tiles, false) : tiles);
}

// It winds as the real triangle does, so that the pipeline culls the same side.
vec4 covering_corner(RayTriangle triangle, uint corner) {
    PixelRect rect = footprint(triangle);
    vec2 size = triangle.winding != 0 ? vec2(max(rect.high - rect.low + 1, 0)) : vec2(0);
    vec2 step = vec2(corner == 1, corner == 2);
    vec2 position = vec2(rect.low) + 2 * size * (triangle.winding > 0 ? step : step.yx);
    return vec4((position / view_half_size(view) - 1) * vec2(1, -1), 0.5, 1);
}

void main() {
    DrawItem item = drawn_item();
    uint corner = gl_VertexIndex - block[item.piece + PIECE_INDICES], first = gl_VertexIndex - corner % 3;
    v_ids = drawn_ids(item, read_face_id(item.piece, corner / 3), corner / 3);

    // A loop, so that a vertex has the same bits as any corner of any triangle.
    PlacedVertex corners[3];
    [[dont_unroll]] for (uint i = 0; i < 3; i++)
        corners[i] = place_vertex(item, block[first + i], view);
    v_on_grid_0 = corners[0].at_rest;
    vec3 edge = corners[1].at_rest - corners[0].at_rest;
    v_position_0 = vec4(corners[0].position, edge.x);
    v_position_1 = vec4(corners[1].position, edge.y);
    v_position_2 = vec4(corners[2].position, edge.z);
    edge = corners[2].at_rest - corners[0].at_rest;
    v_normal_0 = vec4(corners[0].normal, edge.x);
    v_normal_1 = vec4(corners[1].normal, edge.y);
    v_normal_2 = vec4(corners[2].normal, edge.z);
    v_tangent_0 = corners[0].tangent, v_tangent_1 = corners[1].tangent, v_tangent_2 = corners[2].tangent;
    v_uvs_0 = corners[0].uvs, v_uvs_1 = corners[1].uvs, v_uvs_2 = corners[2].uvs;
    v_colors = uvec3(corners[0].color, corners[1].color, corners[2].color);
    gl_Position = covering_corner(drawn_triangle(mat3(corners[0].position, corners[1].position, corners[2].position)),
                                  corner % 3);
}
