/* Flakes: loose quads that stand for thin geometry once it is finer than the error, and hide as much as it does from
 * every direction. Like the microflakes of volume rendering, they keep its area and its distribution of normals.
 * (Loubet and Neyret, "Hybrid mesh-volume LoDs for all-scale pre-filtering of complex 3D assets", 2017.) */
#ifndef SCREE_COOK_FLAKES_H
#define SCREE_COOK_FLAKES_H

#include "cook/coverage.h"

typedef struct FlakesDesc {
    const Patch *source; /* its vertices have their materials */
    const bool *closed;  /* as for coverage_measure */
    const CoverageViews *views;
    const Coverage *wanted;
    uint32_t max_flakes; /* at least 1 */
    Box limits;
} FlakesDesc;

/* Makes a patch without `materials`, which is empty if the source has no area. `mismatch` is its coverage's. */
ScreeResult flakes_build(Arena *arena, const FlakesDesc *desc, Patch *out, float *mismatch);

#endif
