#ifndef SCREE_COOK_DEVIATION_H
#define SCREE_COOK_DEVIATION_H

#include "cook/patch.h"

/* Raises `deviation` to the largest distance from a sample of either patch to the other. Both have triangles. Near each
 * vertex of `before`, no more than its item of `limits` counts. */
ScreeResult deviation_measure(Arena *arena, const Patch *before, const float *limits, const Patch *after,
                              float *deviation);

#endif
