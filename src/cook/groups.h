/* Partitions a region's clusters into groups, which are simplified together. */
#ifndef SCREE_COOK_GROUPS_H
#define SCREE_COOK_GROUPS_H

#include "cook/regions.h"

typedef struct Group {
    uint32_t first_member, member_count; /* in its region's members */
    uint32_t first_parent, parent_count; /* in its level's parent groups */
    uint32_t word_count, triangle_count;
    Box box;
    Lod lod;
    uint32_t region, first_word; /* where its level stores its clusters */
    uint32_t page, first_in_page;
    bool has_baked_parents; /* whose UVs, if any, cannot stand in for their baked colours */
} Group;

typedef Array(Group) GroupList;

/* `members` receives the indices of the region's clusters, by group. Sets only the range of each group in them. */
ScreeResult groups_build(const Region *region, uint32_t *members, GroupList *out);

#endif
