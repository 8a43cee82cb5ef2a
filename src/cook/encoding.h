/* Vertex quantization for one mesh: its position grid, and the bits of each attribute. */
#ifndef SCREE_COOK_ENCODING_H
#define SCREE_COOK_ENCODING_H

#include "asset/asset.h"
#include "cook/layers.h"
#include "cook/patch.h"

typedef struct Encoding {
    DVec3 grid_origin;
    double grid_step;
    DVec3 offset;   /* of the source mesh's origin from the grid's */
    Box box;        /* of the snapped mesh, once level 0 is made */
    uint32_t flags; /* the CLUSTER_HAS_* flags for vertex attributes, which all its clusters share */
    uint32_t normal_bits;
    uint32_t uv_fraction_bits[CLUSTER_UV_SETS];
    const AssetMaterial *materials;
    FaceStateTable face_states;
    bool is_joined;
    const PlainMesh *piece;        /* only in the copy that a job of level 0 has */
    struct DeformedMesh *deformed; /* the body's */
    Layers *layers;
    const Contacts *contacts; /* the body's, or NULL */
    struct BakeContext *baking;
    struct FoliageMesh *foliage; /* the hierarchy's, if the body is foliage; else NULL */
    struct Baker *baker;         /* only in the copy that a job has while it bakes a group */
} Encoding;

/* The body must have triangles. Does not set `layers`, `contacts`, `baking` or `baker`. */
Encoding encoding_choose(const ScreeCookDesc *desc, const Body *body, const AssetMaterial *materials);

/* A vertex of `piece`, which has normals. `quantum` is its position's, in grid steps. */
Vertex encoding_quantize(const Encoding *encoding, uint32_t vertex, float quantum);

/* Convert from grid steps to the positions of the body's mesh, and back. */
static inline DVec3 encoding_source_position(const Encoding *encoding, Vec3 position) {
    return dvec3_sub(dvec3_scale(vec3_widen(position), encoding->grid_step), encoding->offset);
}

static inline DVec3 encoding_grid_position(const Encoding *encoding, Vec3 position) {
    return dvec3_scale(dvec3_add(encoding->offset, vec3_widen(position)), 1 / encoding->grid_step);
}

#endif
