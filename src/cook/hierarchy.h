/* The cluster DAG of one mesh, from its source triangles to its root, before it is paged. */
#ifndef SCREE_COOK_HIERARCHY_H
#define SCREE_COOK_HIERARCHY_H

#include "cook/foliage/fit.h"
#include "cook/level.h"

typedef struct Hierarchy {
    Encoding encoding;
    Array(Level) levels;           /* finest first; none if the mesh has no triangles */
    ErrorSampleList error_samples; /* from the levels that have a single group */
    FoliageMesh foliage;
} Hierarchy;

/* `out` must have the body's encoding, and needs freeing even after a failure. Unless there are layers, the body's
 * pieces are dropped as level 0 is built. */
ScreeResult hierarchy_build(Cook *cook, Body *body, Hierarchy *out);

/* See AssetMesh. */
float hierarchy_max_unbaked_error(const Hierarchy *hierarchy);

void hierarchy_free(Spill *spill, Hierarchy *hierarchy);

#endif
