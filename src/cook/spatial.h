/* Ordering points so that neighbours in an array are neighbours in space. */
#ifndef SCREE_COOK_SPATIAL_H
#define SCREE_COOK_SPATIAL_H

#include "cook/bounds.h"

typedef struct SpatialPoint {
    Vec3 position;
    uint32_t id;
} SpatialPoint;

/* Cuts across the points' longest axis, which it returns: afterwards none before `at` lies beyond points[at] on that
 * axis, and none after it lies short of it. `at` is below `count`. */
uint32_t spatial_divide(SpatialPoint *points, uint32_t count, uint32_t at);

/* Afterwards every run of 2^k points that starts at a multiple of 2^k is compact. */
void spatial_sort(SpatialPoint *points, uint32_t count);

#endif
