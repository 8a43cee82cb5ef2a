/* Simplifies a group of foliage. Parts that are narrower than the error become a volume of flakes, much as in Loubet
 * and Neyret, "Hybrid Mesh-Volume LoDs for All-Scale Pre-Filtering of Complex 3D Assets", 2017. The others stay
 * surfaces, and their edges collapse up to the same error. */
#ifndef SCREE_COOK_FOLIAGE_FOLIAGE_H
#define SCREE_COOK_FOLIAGE_FOLIAGE_H

#include "cook/foliage/fit.h"
#include "cook/simplify.h"

enum {
    FOLIAGE_ROOT_TRIANGLES = 8 /* fewer flakes cannot cover alike from all sides */
};

/* Sets the descriptor's `max_error` to one at which a region's typical group has few enough triangles. Groups take the
 * largest error of their members, so one that had to halve at any cost would make all its ancestors cautious. */
ScreeResult foliage_choose_error(Jobs *jobs, const CookedCluster *clusters, const uint32_t *members,
                                 const GroupList *groups, SimplifyDesc *desc);

/* Appends the parents of a group that group_enclose has measured, and raises its error to theirs. `patch` is fresh from
 * clusters_join, of these members. */
ScreeResult foliage_make_parents(Arena *arena, const SimplifyDesc *desc, const CookedCluster *clusters,
                                 const uint32_t *members, const Patch *patch, Group *group, ClusterList *parents);

#endif
