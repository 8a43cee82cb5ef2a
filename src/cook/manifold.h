/* A fast simplifier for the bulk of a scan or a terrain: a group that is nearly all smooth, manifold surface. */
#ifndef SCREE_COOK_MANIFOLD_H
#define SCREE_COOK_MANIFOLD_H

#include "cook/patch.h"

typedef struct ManifoldDesc {
    MeshoptSimplifyDesc simplify; /* means the same as to meshoptimizer; its options are ignored */
    const uint32_t *position_ids;
    const float *limits; /* for deviation_measure */
} ManifoldDesc;

typedef struct ManifoldResult {
    bool is_done; /* if not, the patch is unchanged */
    float error, deviation;
} ManifoldResult;

/* Collapses a welded patch to the target, and measures the result as deviation_measure would. Vertices on open edges
 * and seams stay, so it declines a patch that has many that are not locked, or that it cannot bring to the target. */
ScreeResult manifold_simplify(Arena *arena, const ManifoldDesc *desc, Patch *patch, ManifoldResult *out);

#endif
