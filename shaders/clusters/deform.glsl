// Morphs and skins a cluster's vertices. Without VARIANT_DEFORMATION none of this is compiled in.
#ifndef CLUSTERS_DEFORM_GLSL
#define CLUSTERS_DEFORM_GLSL

#include "clusters/pool.glsl"
#include "clusters/pose.glsl"

// What moves the vertices of one cluster of one instance. A count is 0 unless both the cluster and the pose have that.
struct Deformer {
    uint joint_count, morph_count;
    uint joint_rows, morph_rows;
    uint vertices, stride; // in words of the pool
};

const Deformer NO_DEFORMER = Deformer(0, 0, 0, 0, 0, 0);

bool deforms(Deformer deformer) {
    return (VARIANT & VARIANT_DEFORMATION) != 0 && (deformer.joint_count | deformer.morph_count) != 0;
}

// These two take the first word of a cluster's deformation header.

uint deformation_joint_count(uint header) {
    return header & DEFORMATION_JOINT_COUNT_MASK;
}

uint deformation_stride(uint header) {
    return (deformation_joint_count(header) != 0 ? DEFORMATION_SKIN_WORDS : 0) +
           ((header & DEFORMATION_MORPHED) != 0 ? 1 : 0);
}

// `first` is where the cluster's deformation starts.
Deformer make_deformer(Instance instance, uint first) {
    uint header = pool[first], joint_rows = first_joint_row(instance);
    uvec2 counts = instance_rows[pose_row(instance)].xy;
    return Deformer(deformation_joint_count(header) != 0 ? counts.x : 0,
                    (header & DEFORMATION_MORPHED) != 0 ? counts.y : 0, joint_rows, joint_rows + JOINT_ROWS * counts.x,
                    first + DEFORMATION_HEADER_WORDS, deformation_stride(header));
}

// On the mesh's grid. Compilers drop the work for the fields that a caller does not read.
struct GridVertex {
    vec3 position, normal, tangent;
};

void morph_vertex(Deformer deformer, uint source_vertex, inout GridVertex vertex) {
    [[dont_unroll]] for (uint i = 0; i < deformer.morph_count; i++) {
        uvec4 row = instance_rows[deformer.morph_rows + i];
        ActiveMorph morph = ActiveMorph(uintBitsToFloat(row.x), row.y, row.z, row.w);
        uint index = source_vertex - morph.first_vertex, count = morph.vertex_count & ~MORPH_HAS_DIRECTIONS;
        if (index >= count)
            continue;
        precise vec3 position = fma(float_row(morph.first_row + index).xyz, vec3(morph.weight), vertex.position);
        vertex.position = position;
        if ((morph.vertex_count & MORPH_HAS_DIRECTIONS) != 0) {
            uvec4 pairs = instance_rows[morph.first_row + count + index];
            float weight = morph.weight * uintBitsToFloat(pairs.w);
            vertex.normal += weight * vec3(ivec3(pairs.xyz << 16) >> 16);
            vertex.tangent += weight * vec3(ivec3(pairs.xyz) >> 16);
        }
    }
}

// Linear blend skinning. Normals and tangents follow drawlist/piece.glsl.
void skin_vertex(Deformer deformer, uint first_word, inout GridVertex vertex) {
    uvec4 left = uvec4(pool[first_word], pool[first_word + 1], pool[first_word + 2], pool[first_word + 3]);
    precise vec4 x = vec4(0), y = vec4(0), z = vec4(0);
    [[dont_unroll]] do { // xy has the joints that are left, and zw their weights, which descend
        mat3x4 joint = read_joint(deformer.joint_rows, min(left.x & 0xFFFF, deformer.joint_count - 1));
        precise vec4 weight = vec4(float(left.z & 0xFFFF) * (1.0 / SKIN_WEIGHT_ONE));
        x = fma(joint[0], weight, x);
        y = fma(joint[1], weight, y);
        z = fma(joint[2], weight, z);
        left = left >> 16 | uvec4(left.y << 16, 0, left.w << 16, 0);
    } while (left.z != 0);
    mat4x3 m = transpose(mat3x4(x, y, z));
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    vec3 normal = cofactors * vertex.normal * (dot(cofactors[0], m[0]) < 0 ? -1 : 1);
    vertex = GridVertex(transform_point(m, vertex.position), normal * inversesqrt(max(dot(normal, normal), 1e-36)),
                        mat3(m) * vertex.tangent);
}

// `index` counts the cluster's vertices. The position is `precise`, so every shader and every cluster that has the
// vertex gets the same bits.
GridVertex deform(Deformer deformer, uint index, GridVertex vertex) {
    if ((VARIANT & VARIANT_DEFORMATION) == 0)
        return vertex;
    uint first_word = deformer.vertices + index * deformer.stride;
    if (deformer.morph_count != 0)
        morph_vertex(deformer, pool[first_word + deformer.stride - 1], vertex);
    if (deformer.joint_count != 0)
        skin_vertex(deformer, first_word, vertex);
    return vertex;
}

// A triangle's corners, a column each.
struct GridTriangle {
    mat3 positions, normals, tangents;
};

// The columns rotate, so that a shader needs one copy of `deform` and no indexing.
GridTriangle deform_triangle(Deformer deformer, uvec3 corners, GridTriangle t) {
    if (!deforms(deformer))
        return t;
    [[dont_unroll]] for (uint i = 0; i < 3; i++, corners = corners.yzx) {
        GridVertex moved = deform(deformer, corners.x, GridVertex(t.positions[0], t.normals[0], t.tangents[0]));
        t = GridTriangle(mat3(t.positions[1], t.positions[2], moved.position),
                         mat3(t.normals[1], t.normals[2], moved.normal),
                         mat3(t.tangents[1], t.tangents[2], moved.tangent));
    }
    return t;
}

#endif
