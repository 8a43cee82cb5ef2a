// Decodes clusters in place, in the pool; asset/layout.h gives the format.
#ifndef CLUSTERS_CLUSTER_GLSL
#define CLUSTERS_CLUSTER_GLSL

#include "clusters/deform.glsl"

// A cluster's header, with the first word of each part of its data.
struct ClusterData {
    uvec3 low, position_bits;
    uint vertex_count, triangle_count, range_count, normal_bits;
    uint flags;
    uint ranges, normal_offsets, uv_headers, triangles, positions, attributes;
    Deformer deformer;
};

uint words_for(uint bits) {
    return (bits + 31) / 32;
}

uint cluster_triangle_count(uint counts) {
    return bitfieldExtract(counts, int(CLUSTER_TRIANGLES_SHIFT), 8);
}

// The cluster's flags, with its position exponent in the top byte.
uint cluster_flags(Cluster header) {
    return header.data & ~CLUSTER_DISTANCE_MASK | header.counts >> CLUSTER_LOW_FLAGS_SHIFT;
}

// The scale of a cluster's positions. It is a power of two, so folding it into a transform changes no bit of the
// result.
float position_scale(uint flags) {
    return intBitsToFloat((int(flags) >> CLUSTER_EXPONENT_SHIFT) + 127 << 23);
}

vec3 integers_as_floats(uvec3 integers) {
    return uintBitsToFloat(uvec3(abs(ivec3(integers))) | integers & 0x80000000u);
}

// From a cluster's integers to the mesh's grid.
vec3 decode_position(uvec3 integers, uint flags) {
    return ((flags & CLUSTER_HAS_FLOATS) != 0 ? integers_as_floats(integers) : vec3(ivec3(integers))) *
           position_scale(flags);
}

// The cluster as `instance` draws it: every vertex that is read through the result is in the instance's pose.
ClusterData cluster_decode(uint cluster, Instance instance) {
    Cluster header = CLUSTER_HEADER(cluster);
    ClusterData data;
    data.low = uvec3(header.low_x, header.low_y, header.low_z);
    data.position_bits = uvec3(findMSB(uvec3(header.extent_x, header.extent_y, header.extent_z))) + 1;
    data.vertex_count = header.counts & 0xFF;
    data.triangle_count = cluster_triangle_count(header.counts);
    data.normal_bits = bitfieldExtract(header.counts, int(CLUSTER_NORMAL_BITS_SHIFT), 4);
    data.flags = cluster_flags(header);
    data.range_count = bitfieldExtract(header.counts, int(CLUSTER_RANGES_SHIFT), 8);
    data.ranges = cluster * CLUSTER_WORDS + (header.data & CLUSTER_DISTANCE_MASK);
    data.normal_offsets = data.ranges + data.range_count * ((data.flags & CLUSTER_HAS_FACE_STATES) != 0 ? 3 : 1);
    data.uv_headers =
        data.normal_offsets + ((data.flags & CLUSTER_HAS_NORMAL_OFFSETS) != 0 ? (data.triangle_count + 1) / 2 : 0);
    data.triangles = data.uv_headers + UV_HEADER_WORDS * bitCount(header.data & (CLUSTER_HAS_UV0 | CLUSTER_HAS_UV1));
    data.positions = data.triangles + words_for(data.triangle_count * 3 * CORNER_BITS);
    uvec3 bits = data.position_bits;
    data.attributes = data.positions + words_for(data.vertex_count * (bits.x + bits.y + bits.z));
    data.deformer = NO_DEFORMER;
    if ((VARIANT & VARIANT_DEFORMATION) != 0 && (data.flags & CLUSTER_HAS_DEFORMATION) != 0) {
        uint counts = pool[data.attributes];
        if (instance_is_posed(instance))
            data.deformer = make_deformer(instance, data.attributes);
        data.attributes += DEFORMATION_HEADER_WORDS + data.vertex_count * deformation_stride(counts) +
                           deformation_joint_count(counts) * DEFORMATION_JOINT_WORDS;
    }
    return data;
}

bool cluster_has(ClusterData data, uint flag) {
    return (data.flags & flag) != 0;
}

// The 32 bits that begin `bit` bits after word `first`.
uint pool_bits(uint first, uint bit) {
    uint word = first + bit / 32, shift = bit % 32;
    return pool[word] >> shift | (pool[word + 1] << 1) << (31 - shift);
}

// `count` is below 32.
uint low_bits(uint word, uint count) {
    return word & ((1u << count) - 1);
}

// A field of no bits may lie at the very end of a page, where the next word may be out of bounds.
uint pool_field(uint first, uint bit, uint count) {
    return count == 0 ? 0 : low_bits(pool_bits(first, bit), count);
}

uvec3 cluster_corners(ClusterData data, uint triangle) {
    uint bits = pool_bits(data.triangles, triangle * 3 * CORNER_BITS);
    return uvec3(bits, bits >> CORNER_BITS, bits >> 2 * CORNER_BITS) & ((1u << CORNER_BITS) - 1);
}

// A position before position_scale. Float positions share the branch of wide integers, to keep the common case fast.
vec3 unscaled_position(ClusterData data, uint vertex) {
    uvec3 bits = data.position_bits, at = uvec3(0, bits.x, bits.x + bits.y), masks = (uvec3(1) << bits) - 1;
    uint stride = at.z + bits.z, bit = vertex * stride, first = pool_bits(data.positions, bit);
    if (stride < 32 && !cluster_has(data, CLUSTER_HAS_FLOATS))
        return vec3(ivec3(data.low + (uvec3(first) >> at & masks)));
    uvec3 integers =
        data.low + (uvec3(first, pool_bits(data.positions, bit + at.y), pool_bits(data.positions, bit + at.z)) & masks);
    return cluster_has(data, CLUSTER_HAS_FLOATS) ? integers_as_floats(integers) : vec3(ivec3(integers));
}

// On the mesh's grid, before any deformation.
vec3 bind_position(ClusterData data, uint vertex) {
    return unscaled_position(data, vertex) * position_scale(data.flags);
}

// On the mesh's grid.
vec3 cluster_position(ClusterData data, uint vertex) {
    return deform(data.deformer, vertex, GridVertex(bind_position(data, vertex), vec3(0), vec3(0))).position;
}

uint cluster_range(ClusterData data, uint triangle) {
    uint range = 0;
    while ((pool[data.ranges + range] & 0xFF) <= triangle)
        range++;
    return range;
}

// Counted from the asset's first material.
uint range_material(ClusterData data, uint range) {
    return pool[data.ranges + range] >> 8;
}

uint cluster_material(ClusterData data, uint triangle) {
    return range_material(data, cluster_range(data, triangle));
}

// These three need CLUSTER_HAS_FACE_STATES.

uint range_member(ClusterData data, uint range) {
    return pool[data.ranges + data.range_count + 2 * range] >> SIDES_BITS;
}

uint range_sides(ClusterData data, uint range) {
    return pool[data.ranges + data.range_count + 2 * range] & SIDES_MASK;
}

uint range_back_material(ClusterData data, uint range) {
    return pool[data.ranges + data.range_count + 2 * range + 1];
}

mat3 bind_positions(ClusterData data, uvec3 corners) {
    return mat3(bind_position(data, corners.x), bind_position(data, corners.y), bind_position(data, corners.z));
}

// On the mesh's grid.
mat3 triangle_positions(ClusterData data, uvec3 corners) {
    return deform_triangle(data.deformer, corners, GridTriangle(bind_positions(data, corners), mat3(0), mat3(0)))
        .positions;
}

// The corners, relative to the eye.
mat3 triangle_points(ClusterData data, uint triangle, mat4x3 to_eye) {
    mat3 p = triangle_positions(data, cluster_corners(data, triangle));
    return mat3(transform_point(to_eye, p[0]), transform_point(to_eye, p[1]), transform_point(to_eye, p[2]));
}

// Corner 0 relative to the eye, and the edges from it to corners 1 and 2.
mat3 shape_from_eye(mat3 p, mat4x3 to_eye) {
    return mat3(transform_point(to_eye, p[0]), mat3(to_eye) * (p[1] - p[0]), mat3(to_eye) * (p[2] - p[0]));
}

mat3 triangle_from_eye(ClusterData data, uvec3 corners, mat4x3 to_eye) {
    return shape_from_eye(triangle_positions(data, corners), to_eye);
}

#endif
