// A vertex of the draw list, deformed and placed in the world.
#ifndef DRAWLIST_VERTEX_GLSL
#define DRAWLIST_VERTEX_GLSL

#include "drawlist/piece.glsl"
#include "drawlist/varyings.glsl"
#include "instance.glsl"
#include "view.glsl"

struct PlacedVertex {
    vec3 on_grid, at_rest; // the second is before any deformation
    vec3 position;         // relative to the eye
    vec3 normal;
    vec4 tangent, uvs;
    uint color; // as stored: sRGB and alpha, a byte each
};

// A pushed item saves each vertex a dependent load, and makes the addresses of its instance and its piece uniform.
DrawItem drawn_item() {
    uvec4 words = pushed_item;
    if ((VARIANT & DRAW_INSTANCED) != 0)
        words = rows[gl_InstanceIndex];
    return DrawItem(words.x, words.y, words.z, words.w);
}

PlacedVertex place_vertex(DrawItem item, uint index, uint view) {
    Vertex vertex = read_vertex(item.piece, index);
    vec3 stored = vertex.position;
    if ((VARIANT & DRAW_MORPHED) != 0)
        morph(vertex, item, index);
    if ((VARIANT & DRAW_SKINNED) != 0)
        skin(vertex, item, index);

    Instance instance = read_instance(item.instance);
    mat4x3 to_eye = grid_to_eye(instance, VIEW(view, now));
    vec4 to_grid = read_words(item.piece + PIECE_TO_GRID);
    uint colors = block[item.piece + PIECE_COLORS];
    PlacedVertex placed;
    placed.on_grid = fma(vertex.position, to_grid.www, to_grid.xyz);
    placed.at_rest = fma(stored, to_grid.www, to_grid.xyz);
    placed.position = transform_point(to_eye, placed.on_grid);
    placed.normal = normal_matrix(instance) * vertex.normal;
    placed.tangent =
        vec4(mat3(to_eye) * vertex.tangent.xyz, vertex.tangent.w * ((item.material & ITEM_MIRRORED) != 0 ? -1 : 1));
    placed.uvs =
        vec4(read_vec2(block[item.piece + PIECE_UVS], index), read_vec2(block[item.piece + PIECE_UVS + 1], index));
    placed.color = colors != 0 ? block[colors + index] : WHITE_VERTEX;
    return placed;
}

#endif
