/* A cluster as plain integers, and its packing into and unpacking from the words that layout.h describes. */
#ifndef SCREE_ASSET_CLUSTER_H
#define SCREE_ASSET_CLUSTER_H

#include "asset/layout.h"
#include "asset/mesh.h"
#include "base/maths.h"

enum {
    CLUSTER_UV_SETS = 2
};

/* A triangle's materials, sidedness and source mesh. Without CLUSTER_HAS_FACE_STATES, all but `material` are zero. */
typedef struct FaceState {
    uint32_t material; /* below 2^24 */
    uint32_t back_material, member;
    uint32_t sides; /* SIDES_* */
} FaceState;

static inline bool face_state_equal(FaceState a, FaceState b) {
    return a.material == b.material && a.back_material == b.back_material && a.member == b.member && a.sides == b.sides;
}

/* The weights descend and sum to SKIN_WEIGHT_ONE. A weight of 0 has the first joint. */
typedef struct VertexSkin {
    uint16_t joints[MESH_MAX_INFLUENCES], weights[MESH_MAX_INFLUENCES];
} VertexSkin;

/* Packing derives the box, the material ranges, the list of joints, and each UV set's base and widths. Arrays that
 * `flags` leaves out, and items past the counts, are neither read nor written. */
typedef struct UnpackedCluster {
    uint32_t vertex_count, triangle_count;      /* at least 1 each */
    uint32_t flags;                             /* CLUSTER_HAS_*, CLUSTER_ANY_* and the exponent */
    uint32_t normal_bits;                       /* 2 to 15, of tangents too */
    uint32_t uv_fraction_bits[CLUSTER_UV_SETS]; /* at most 31 */
    float lod_sphere[4], error;                 /* these five are as in Cluster */
    uint32_t child_page, cone, id;

    uint8_t corners[CLUSTER_MAX_TRIANGLES][3];
    FaceState face_states[CLUSTER_MAX_TRIANGLES]; /* each run of equal ones is a range */
    int8_t normal_offsets[CLUSTER_MAX_TRIANGLES][2];
    uint32_t face_ids[CLUSTER_MAX_TRIANGLES], back_face_ids[CLUSTER_MAX_TRIANGLES];
    const uint32_t *baked_colors; /* still packed, and borrowed from whatever the cluster came from */

    int32_t positions[CLUSTER_MAX_VERTICES][3]; /* see cluster_position */
    uint16_t normals[CLUSTER_MAX_VERTICES][2];  /* from octahedral_encode */
    uint16_t tangents[CLUSTER_MAX_VERTICES][2];
    bool negative_bitangents[CLUSTER_MAX_VERTICES];
    int32_t uvs[CLUSTER_UV_SETS][CLUSTER_MAX_VERTICES][2]; /* times 2^fraction bits; they span less than 2^31 */
    uint8_t colors[CLUSTER_MAX_VERTICES][4];

    /* With CLUSTER_HAS_DEFORMATION, which needs one of the first two. */
    bool is_skinned, is_morphed;
    float morph_reach; /* the longest displacement by one target, in steps; at most ROOT_ERROR */
    VertexSkin skins[CLUSTER_MAX_VERTICES];
    uint32_t morph_vertices[CLUSTER_MAX_VERTICES];
} UnpackedCluster;

static inline bool cluster_has_uvs(uint32_t flags, uint32_t set) {
    return flags & (CLUSTER_HAS_UV0 << set);
}

static inline bool cluster_has_back_face_ids(uint32_t flags) {
    return (flags & CLUSTER_HAS_FACE_IDS) && (flags & CLUSTER_HAS_TWINS);
}

static inline int cluster_exponent(uint32_t flags) {
    return (int)(flags >> CLUSTER_EXPONENT_SHIFT ^ 0x80) - 0x80;
}

/* Stores `vertex_count` positions losslessly in the fewest bits, and sets the exponent and CLUSTER_HAS_FLOATS. Each
 * coordinate must be 0, or a multiple of 2^-CLUSTER_MAX_EXPONENT of at most 2^(CLUSTER_MAX_EXPONENT / 2) in size. */
void cluster_set_positions(UnpackedCluster *cluster, const Vec3 *positions);

/* In steps of the mesh's grid. */
Vec3 cluster_position(const UnpackedCluster *cluster, uint32_t vertex);

/* 0 if it has no baked colours. */
uint32_t cluster_baked_words(const UnpackedCluster *cluster);

/* The size of the cluster's data in words, without the CLUSTER_WORDS of its header. */
uint32_t cluster_data_words(const UnpackedCluster *cluster);

/* Writes the header at `header` and the data at `data`, which is later in the same page, and returns
 * cluster_data_words(). A page has all its headers, then their data in the same order without gaps; page_finish ends
 * it. */
uint32_t cluster_pack(const UnpackedCluster *cluster, uint32_t *header, uint32_t *data);

/* Appends the zero words that close a page of `used_words`, which is below PAGE_WORDS, and returns its word count. */
uint32_t page_finish(uint32_t *words, uint32_t used_words);

/* Unpacks cluster `index` of a page. The words are trusted, so they must come from cluster_pack or asset_page_load. */
void cluster_unpack(const uint32_t *page_words, uint32_t index, UnpackedCluster *out);

/* The nearest point of the octahedral map with `bits` per axis. Any length will do; zero gives +z. */
void octahedral_encode(Vec3 direction, uint32_t bits, uint16_t out[2]);

/* Returns a unit vector. */
Vec3 octahedral_decode(const uint16_t code[2], uint32_t bits);

#endif
