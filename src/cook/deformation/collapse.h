/* The simplifier for the coarse levels of skinned and morphed meshes, which are the ones that a crowd draws. Like the
 * error-driven one, it greedily collapses the edge with the smallest measured deviation, but in many poses at once. A
 * collapse keeps one end with its skin and displacements. */
#ifndef SCREE_COOK_DEFORMATION_COLLAPSE_H
#define SCREE_COOK_DEFORMATION_COLLAPSE_H

#include "cook/deformation/deformed.h"

enum {
    POSED_COLLAPSE_MAX_TRIANGLES = 8192 /* of a level; it is slow */
};

typedef struct PosedCollapseDesc {
    const DeformedMesh *mesh;
    const uint32_t *position_ids; /* per vertex, the first one at its position */
    const float *limits;          /* a vertex whose limit is 0 is locked */
    const float *attributes;      /* `attribute_stride` per vertex, of which the first `attribute_count` are used */
    const float *weights;         /* as for meshoptimizer */
    uint32_t attribute_count, attribute_stride;
    float ring_width; /* of a vertex's triangles, typically */
    uint32_t target_triangles;
} PosedCollapseDesc;

typedef struct PosedCollapse {
    float attribute_error;
    const uint32_t *position_ids; /* per vertex, the position id that it has moved to */
} PosedCollapse;

/* Replaces the patch's vertices and indices, with the same numbering, and leaves at least one triangle. */
ScreeResult posed_collapse(Arena *arena, const PosedCollapseDesc *desc, Patch *patch, PosedCollapse *out);

#endif
