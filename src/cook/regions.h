/* Cuts a level's clusters into compact regions, each of which one job loads, groups and simplifies. */
#ifndef SCREE_COOK_REGIONS_H
#define SCREE_COOK_REGIONS_H

#include "cook/batches.h"
#include "cook/spatial.h"

enum {
    REGION_MAX_CLUSTERS = 1024
};

typedef struct Regions {
    SpatialPoint *centers;  /* one per cluster, by region */
    Array(uint32_t) starts; /* in those: one per region, and then the end */
} Regions;

/* `out` starts zero, and needs freeing even after a failure. */
ScreeResult regions_find(const Cook *cook, const ClusterBatches *batches, uint32_t level_number, Regions *out);
void regions_free(Regions *regions);

/* A region in memory. */
typedef struct Region {
    uint32_t first, count; /* its range of the centres */
    uint32_t *numbers;     /* of its clusters, ascending */
    CookedCluster *clusters;
} Region;

/* Only once for each region. */
ScreeResult region_take(Arena *arena, Spill *spill, ClusterBatches *batches, const Regions *regions, uint32_t index,
                        Region *out);

bool region_has(const Region *region, uint32_t cluster);

#endif
