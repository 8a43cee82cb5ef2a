/* One level of the cluster DAG. Its groups are in memory, and their clusters in the spill until they are paged. */
#ifndef SCREE_COOK_LEVEL_H
#define SCREE_COOK_LEVEL_H

#include "cook/deviation.h"
#include "cook/groups.h"

typedef struct Level {
    uint32_t cluster_count, triangle_count;
    uint32_t group_count, region_count;
    Group *groups;
    uint32_t *order;         /* of the groups, by spatial_sort */
    uint32_t *parent_groups; /* on the next level */
    /* Per region: its clusters by group, each a header and its data. In a header, the child page is still a group of
     * the level below, and the distance is that to the next header. */
    Blob *words;
} Level;

typedef struct LevelDesc {
    Cook *cook;
    const Encoding *encoding;
    uint32_t number;
    Level *below;                   /* NULL at level 0; receives its parent groups */
    ErrorSampleList *error_samples; /* used if the level is one group */
    bool use_error_driven;
    bool locks_borders;
    bool may_be_last; /* if the level is one group, it is not simplified */
} LevelDesc;

/* Groups the clusters, and simplifies each group into `parents`. If the level is one group, `unsimplified` receives its
 * bounds and error without those parents. `out` and `parents` start zero, and need freeing even after a failure. */
ScreeResult level_build(const LevelDesc *desc, ClusterBatches *clusters, Level *out, ClusterBatches *parents,
                        Group *unsimplified);

void level_free(Spill *spill, Level *level);

#endif
