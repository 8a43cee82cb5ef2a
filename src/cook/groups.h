/* One level of the cluster DAG, and the partitioning of its clusters into groups that are simplified together. */
#ifndef SCREE_COOK_GROUPS_H
#define SCREE_COOK_GROUPS_H

#include "cook/clusters.h"

typedef struct Group {
    uint32_t first_member, member_count; /* in its level's members */
    uint32_t first_parent, parent_count; /* in the next level's clusters */
    uint32_t word_count, triangle_count;
    Box box;
    Lod lod;
    uint32_t page, first_in_page;
} Group;

typedef Array(Group) GroupList;

typedef struct Level {
    ClusterList clusters;
    uint32_t triangle_count;
    uint32_t *members; /* cluster numbers, by group */
    GroupList groups;  /* in the order of spatial_sort */
} Level;

/* Fills in the members and groups of a level that has clusters. Sets only each group's members and word count. */
ScreeResult groups_build(Jobs *jobs, uint32_t level_number, Level *level);

#endif
