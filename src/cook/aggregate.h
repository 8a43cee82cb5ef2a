/* Decides whether flakes stand for the thin regions of a patch better than its collapsed triangles do. */
#ifndef SCREE_COOK_AGGREGATE_H
#define SCREE_COOK_AGGREGATE_H

#include "cook/encoding.h"
#include "cook/thin.h"

typedef struct AggregateDesc {
    const Encoding *encoding;
    const ThinDesc *source;
    const ThinRegions *thin; /* not empty */
    const Patch *collapsed;  /* numbers its vertices as the source does */
    float deviation;         /* of the collapsed patch */
    bool was_thinned;        /* by dropping loose parts, which counts their size as its deviation */
    Box limits;
} AggregateDesc;

/* Gives flakes for the thin regions and their deviation, or no triangles if the collapsed ones are better. */
ScreeResult aggregate_try(Arena *arena, const AggregateDesc *desc, Patch *flakes, float *deviation);

#endif
