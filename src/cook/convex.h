/* The last levels of a convex mesh lie inside it, so a field of its instances would thin out with distance. */
#ifndef SCREE_COOK_CONVEX_H
#define SCREE_COOK_CONVEX_H

#include "cook/patch.h"

enum {
    CONVEX_VIEWS = 6
};

/* The coverage of a convex shape follows from its triangles alone. All zero is that of any other shape. */
typedef struct ConvexCoverage {
    float area;
    float views[CONVEX_VIEWS]; /* from directions all around */
} ConvexCoverage;

/* Zero unless the patch is small, closed and about convex. */
ConvexCoverage convex_measure(const Patch *patch);

/* Swells a simplified patch to the area that it had, by at most twice its `deviation`. If it has lost its shape, so
 * that some view would still miss most of it, it is left without triangles. */
ScreeResult convex_restore(Arena *arena, const ConvexCoverage *wanted, Patch *patch, float deviation);

#endif
