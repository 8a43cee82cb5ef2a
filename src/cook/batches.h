/* The clusters of one level, in the spill. A batch is those that one job made. */
#ifndef SCREE_COOK_BATCHES_H
#define SCREE_COOK_BATCHES_H

#include "cook/clusters.h"

typedef struct ClusterBatch {
    Blob outlines; /* the CookedClusters, then their boundaries */
    Blob words;
    uint32_t first, count; /* clusters are numbered through the level */
    uint32_t triangle_count;
    uint32_t first_child_group; /* what its clusters' own count from */
    _Atomic uint32_t taken;
    Box box;
} ClusterBatch;

typedef struct ClusterBatches {
    ClusterBatch *items;
    uint32_t count;
    uint32_t cluster_count, triangle_count; /* these and the BVH are from batches_finish */
    Bvh bvh;
} ClusterBatches;

/* Stores the clusters of `lists`, in order. Safe on any thread. */
ScreeResult batch_put(Spill *spill, const ClusterList *lists, uint32_t list_count, ClusterBatch *out);

/* Drops the empty batches, and numbers the clusters. */
ScreeResult batches_finish(Jobs *jobs, ClusterBatches *batches);

/* Reads a batch's clusters without their words. */
ScreeResult batch_get_outlines(Arena *arena, const Spill *spill, const ClusterBatch *batch, CookedCluster **out);

/* Reads the clusters that `numbers` lists, in ascending order. The words of each can be taken only once. */
ScreeResult batches_take(Arena *arena, Spill *spill, ClusterBatches *batches, const uint32_t *numbers, uint32_t count,
                         CookedCluster *out);

void batches_free(Spill *spill, ClusterBatches *batches);

#endif
