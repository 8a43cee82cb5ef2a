/* Splits a patch into clusters (meshlets), and merges clusters back into a patch. In between, and until they are paged,
 * clusters stay bit-packed, so a whole DAG takes less space than its source. */
#ifndef SCREE_COOK_CLUSTERS_H
#define SCREE_COOK_CLUSTERS_H

#include "cook/encoding.h"

/* The LOD bounds of a group: how far its parents are from the source, and a sphere around where that applies. */
typedef struct Lod {
    Sphere sphere;
    float error;
    float deviation; /* the geometric part of the error: distance between surfaces */
    float spread;    /* in foliage, the variance of the source around its flakes that their own size does not show */
} Lod;

typedef struct CookedCluster {
    uint32_t *words;     /* the header, then the data; the header's LOD, child page and id come later */
    Vec3 *boundary;      /* the vertices of its open edges */
    bool owns_blocks;    /* set in a patch's first cluster, whose two heap blocks the others share */
    uint32_t word_count; /* counts face ids even if absent, so that they cannot change the grouping */
    uint32_t used_words, triangle_count, boundary_count;
    uint32_t child_group; /* on the level below */
    Box box;
    Box outer_box; /* also around its descendants */
    Lod lod;
} CookedCluster;

typedef Array(CookedCluster) ClusterList;

static inline bool cooked_has_baked_colors(const CookedCluster *cluster) {
    return cluster->words[offsetof(Cluster, data) / sizeof(uint32_t)] & CLUSTER_HAS_BAKED_COLORS;
}

/* Appends the clusters of a welded patch, each with its own bounding sphere and an error of 0. */
ScreeResult clusters_build(Arena *arena, const Encoding *encoding, const Patch *patch, ClusterList *out);

/* Merges the clusters that `members` lists into a welded patch, without their face ids and normal offsets. */
ScreeResult clusters_join(Arena *arena, const Encoding *encoding, const CookedCluster *clusters,
                          const uint32_t *members, uint32_t count, Patch *out);

void clusters_free(ClusterList *list);

#endif
