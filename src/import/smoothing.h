/* Normals from OBJ's smoothing groups. A corner without a normal gets the face normal in group 0, and otherwise the
 * angle-weighted mean of the group's face normals at that vertex (Thuermer and Wuethrich, "Computing Vertex Normals
 * from Polygonal Facets", 1998). Where those cancel out, the normal is left for the cooker. */
#ifndef SCREE_IMPORT_SMOOTHING_H
#define SCREE_IMPORT_SMOOTHING_H

#include "import/normal_sums.h"
#include "import/polygon_batch.h"

/* If any corner needs a normal, fills in `polygons->normal_sums`. */
ScreeResult smoothing_sum(Polygons *polygons);

/* One thread's scratch. All zero to begin with. */
typedef struct Smoother {
    Indices latest;              /* by vertex: its last sum, 1-based */
    Array(LinkedNormalSum) sums; /* the batch's share of each */
    Array(NormalSum) stored;     /* the same, by vertex */
    uint32_t given_count;        /* of the batch's normals that are the file's */
} Smoother;

/* Gives a normal to each of a batch's corners that has none. Its polygons must still be fans. */
ScreeResult smoothing_apply(Smoother *smoother, PolygonBatch *batch);

void smoother_free(Smoother *smoother);

#endif
