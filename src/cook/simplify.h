#ifndef SCREE_COOK_SIMPLIFY_H
#define SCREE_COOK_SIMPLIFY_H

#include "cook/borders.h"
#include "cook/deviation.h"

/* The error of one simplification, in grid steps. */
typedef struct SimplifyCost {
    float deviation; /* the largest distance found between the two surfaces */
    float error;     /* the simplifier's own estimate, which counts attributes and material borders too */
    bool is_thin;    /* most of the patch is thin regions */
} SimplifyCost;

typedef struct SimplifyDesc {
    const Encoding *encoding;
    const Borders *borders;
    ErrorSampleList *error_samples; /* updated, if the patch is a whole level; else NULL */
    bool use_error_driven;          /* the level is small enough for that slow simplifier */
    float max_error;                /* if not 0, edges collapse up to this error, however many triangles that leaves */
} SimplifyDesc;

/* Simplifies a welded patch to about half its triangles, or as near as its locked borders allow, but never to none. It
 * stays welded, and closed if it was. */
ScreeResult simplify_patch(Arena *arena, const SimplifyDesc *desc, Patch *patch, SimplifyCost *cost);

#endif
