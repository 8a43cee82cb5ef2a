// Decodes clusters where they lie in the pool; asset/layout.h gives the format.
#ifndef CLUSTERS_CLUSTER_GLSL
#define CLUSTERS_CLUSTER_GLSL

#include "clusters/pool.glsl"

// A cluster's header, with the first word of each part of its data.
struct ClusterData {
    uvec3 low, position_bits;
    uint vertex_count, triangle_count, normal_bits;
    uint flags;
    uint ranges, uv_headers, triangles, positions, attributes;
};

uint words_for(uint bits) {
    return (bits + 31) / 32;
}

uint cluster_triangle_count(uint counts) {
    return bitfieldExtract(counts, int(CLUSTER_TRIANGLES_SHIFT), 8);
}

ClusterData cluster_open(uint cluster) {
    Cluster header = CLUSTER_HEADER(cluster);
    ClusterData data;
    data.low = uvec3(header.low_x, header.low_y, header.low_z);
    data.position_bits = uvec3(findMSB(uvec3(header.extent_x, header.extent_y, header.extent_z))) + 1;
    data.vertex_count = header.counts & 0xFF;
    data.triangle_count = cluster_triangle_count(header.counts);
    data.normal_bits = bitfieldExtract(header.counts, int(CLUSTER_NORMAL_BITS_SHIFT), 4);
    data.flags = header.data;
    data.ranges = cluster * CLUSTER_WORDS + (header.data & 0xFFFF);
    data.uv_headers = data.ranges + bitfieldExtract(header.counts, int(CLUSTER_RANGES_SHIFT), 8);
    data.triangles = data.uv_headers + UV_HEADER_WORDS * bitCount(header.data & (CLUSTER_HAS_UV0 | CLUSTER_HAS_UV1));
    data.positions = data.triangles + words_for(data.triangle_count * 3 * CORNER_BITS);
    uvec3 bits = data.position_bits;
    data.attributes = data.positions + words_for(data.vertex_count * (bits.x + bits.y + bits.z));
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

// A field of no bits may lie at the very end of a page, where the word after it is not ours to read.
uint pool_field(uint first, uint bit, uint count) {
    return count == 0 ? 0 : low_bits(pool_bits(first, bit), count);
}

uvec3 cluster_corners(ClusterData data, uint triangle) {
    uint bits = pool_bits(data.triangles, triangle * 3 * CORNER_BITS);
    return uvec3(bits, bits >> CORNER_BITS, bits >> 2 * CORNER_BITS) & ((1u << CORNER_BITS) - 1);
}

// On the mesh's grid.
vec3 cluster_position(ClusterData data, uint vertex) {
    uvec3 bits = data.position_bits, at = uvec3(0, bits.x, bits.x + bits.y);
    uint stride = at.z + bits.z, bit = vertex * stride;
    uvec3 fields = uvec3(pool_bits(data.positions, bit));
    if (stride < 32)
        fields >>= at;
    else
        fields.yz = uvec2(pool_bits(data.positions, bit + at.y), pool_bits(data.positions, bit + at.z));
    return vec3(data.low + (fields & ((uvec3(1) << bits) - 1)));
}

// Counted from the asset's first material.
uint cluster_material(ClusterData data, uint triangle) {
    uint at = data.ranges, range = pool[at];
    while ((range & 0xFF) <= triangle)
        range = pool[++at];
    return range >> 8;
}

#endif
