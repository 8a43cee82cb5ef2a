/* How one mesh's vertices become integers: its grid, and the bits of each attribute. */
#ifndef SCREE_COOK_ENCODING_H
#define SCREE_COOK_ENCODING_H

#include "asset/asset.h"
#include "cook/bounds.h"
#include "cook/patch.h"
#include "cook/progress.h"

typedef struct Encoding {
    DVec3 grid_origin;
    double grid_step;
    DVec3 offset;   /* of the source mesh's origin from the grid's */
    Box box;        /* of the snapped mesh */
    float extent;   /* that box's diagonal */
    uint32_t flags; /* CLUSTER_HAS_* of every cluster, but for face ids */
    uint32_t normal_bits;
    uint32_t uv_fraction_bits[CLUSTER_UV_SETS];
    const StageMaterial *materials;
} Encoding;

/* The mesh has triangles and normals. */
ScreeResult encoding_choose(Cook *cook, const PlainMesh *mesh, const StageMaterial *materials, Encoding *out);

Vertex encoding_quantize(const Encoding *encoding, const PlainMesh *mesh, uint32_t vertex);

#endif
