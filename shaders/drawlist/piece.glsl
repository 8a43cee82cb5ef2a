// Reads and deforms the vertices of a piece; render/drawlist/layout.h describes it.
#ifndef DRAWLIST_PIECE_GLSL
#define DRAWLIST_PIECE_GLSL

#include "render/drawlist/layout.h"

layout(set = BLOCK_SET, binding = 0) restrict readonly buffer Block {
    uint block[];
};
layout(binding = BIND_DRAW_ROWS) restrict readonly buffer Rows {
    uvec4 rows[];
};

struct Vertex {
    vec3 position, normal;
    vec4 tangent;
};

// Each takes the word at which an array starts, and gives zero if there is none.
vec2 read_vec2(uint array, uint index) {
    uint at = array + 2 * index;
    return array != 0 ? uintBitsToFloat(uvec2(block[at], block[at + 1])) : vec2(0);
}

vec3 read_vec3(uint array, uint index) {
    uint at = array + 3 * index;
    return array != 0 ? uintBitsToFloat(uvec3(block[at], block[at + 1], block[at + 2])) : vec3(0);
}

vec4 read_words(uint at) {
    return uintBitsToFloat(uvec4(block[at], block[at + 1], block[at + 2], block[at + 3]));
}

vec4 read_vec4(uint array, uint index) {
    return array != 0 ? read_words(array + 4 * index) : vec4(0);
}

vec4 row_floats(uint row) {
    return uintBitsToFloat(rows[row]);
}

Vertex read_vertex(uint piece, uint index) {
    return Vertex(read_vec3(block[piece + PIECE_POSITIONS], index), read_vec3(block[piece + PIECE_NORMALS], index),
                  read_vec4(block[piece + PIECE_TANGENTS], index));
}

void morph(inout Vertex vertex, DrawItem item, uint index) {
    uint count = uint(row_floats(item.deformation).x);
    for (uint i = 1; i <= count; i++) {
        vec2 target = row_floats(item.deformation + i).xy;
        uint arrays = item.piece + PIECE_MORPHS + 3 * uint(target.x);
        vertex.position += target.y * read_vec3(block[arrays], index);
        vertex.normal += target.y * read_vec3(block[arrays + 1], index);
        vertex.tangent.xyz += target.y * read_vec3(block[arrays + 2], index);
    }
}

void skin(inout Vertex vertex, DrawItem item, uint index) {
    uint first = item.deformation + 1 + uint(row_floats(item.deformation).x);
    uint at = block[item.piece + PIECE_JOINTS] + 2 * index;
    uvec4 joints = uvec4(block[at] & 0xFFFF, block[at] >> 16, block[at + 1] & 0xFFFF, block[at + 1] >> 16);
    vec4 weights = read_vec4(block[item.piece + PIECE_WEIGHTS], index);
    mat3x4 blend = mat3x4(0);
    for (uint i = 0; i < 4; i++) {
        uint row = first + 3 * joints[i];
        blend += weights[i] * mat3x4(row_floats(row), row_floats(row + 1), row_floats(row + 2));
    }
    mat3 m = transpose(mat3(blend));
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    vec3 normal = cofactors * vertex.normal * (determinant(m) < 0 ? -1 : 1);
    vertex.position = vec4(vertex.position, 1) * blend;
    vertex.normal = normal * inversesqrt(max(dot(normal, normal), 1e-36));
    vertex.tangent.xyz = m * vertex.tangent.xyz;
}

uint read_face_id(uint piece, uint triangle) {
    uint array = block[piece + PIECE_FACE_IDS];
    return array == 0 ? NO_ID : array == FACE_IDS_IN_ORDER ? triangle : block[array + triangle];
}

#endif
