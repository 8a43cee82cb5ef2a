/* Preserves the coverage of small convex meshes. Their coarsest levels lie inside the source, so a field of instances
 * would thin out with distance. */
#ifndef SCREE_COOK_CONVEX_H
#define SCREE_COOK_CONVEX_H

#include "cook/bounds.h"
#include "cook/patch.h"

enum {
    CONVEX_VIEWS = 6
};

/* A convex shape's projected areas are plain sums over its triangles. All zero means that the shape is not convex. */
typedef struct ConvexCoverage {
    float area;
    float views[CONVEX_VIEWS]; /* projected areas, from evenly spread directions */
} ConvexCoverage;

/* Zero unless the patch is small, closed and nearly convex. */
ConvexCoverage convex_measure(const Patch *patch);

/* Inflates a simplified patch along its normals to its former area, by at most twice its `deviation`. Removes all its
 * triangles if it has lost its shape, so that some view would still lose most of its coverage. */
ScreeResult convex_restore(Arena *arena, const ConvexCoverage *wanted, Box mesh_box, Patch *patch, float deviation);

#endif
