/* One mesh's levels, from its source triangles to its root, before they are paged. */
#ifndef SCREE_COOK_HIERARCHY_H
#define SCREE_COOK_HIERARCHY_H

#include "cook/deviation.h"
#include "cook/groups.h"

typedef struct Hierarchy {
    Encoding encoding;
    Array(Level) levels;   /* finest first; none if the mesh has no triangles */
    WitnessList witnesses; /* from the levels of one group */
} Hierarchy;

/* Frees the mesh as soon as level 0 is made. `out` starts zero, and needs freeing even after a failure. */
ScreeResult hierarchy_build(Cook *cook, PlainMesh *mesh, const StageMaterial *materials, Hierarchy *out);

void hierarchy_free(Hierarchy *hierarchy);

#endif
