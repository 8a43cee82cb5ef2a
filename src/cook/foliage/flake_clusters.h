/* Quantizes flakes, and splits them into compact clusters of equal size. */
#ifndef SCREE_COOK_FOLIAGE_FLAKE_CLUSTERS_H
#define SCREE_COOK_FOLIAGE_FLAKE_CLUSTERS_H

#include "cook/foliage/fit.h"

/* Appends to `out`. The flakes' models are triangles of `source`. */
ScreeResult flake_clusters_build(Arena *arena, const Encoding *encoding, const Patch *source,
                                 const FittedFlakes *flakes, uint32_t count, ClusterList *out);

#endif
