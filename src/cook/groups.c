#include "cook/groups.h"

enum {
    GROUP_MIN_CLUSTERS = 8,
    GROUP_TARGET_CLUSTERS = 16, /* meshoptimizer's partitions may be a third larger */
    VERTEX_MAX_CLUSTERS = 32,
};

typedef struct Grouper {
    const Region *region;
    SpatialPoint *points; /* one per cluster; in the end sorted by group */
} Grouper;

/* A group as meshoptimizer proposes it, before small ones are merged and large ones split. */
typedef struct Partition {
    Box box;
    uint32_t count;
    uint32_t merged_into; /* its own index if it is not merged */
    uint32_t cursor;
} Partition;

/* Gives each cluster its own copy of a vertex that very many clusters share. Such a vertex says little about adjacency,
 * and partitioning would take time for every pair of those clusters. */
static ScreeResult unshare_hubs(Arena *arena, uint32_t *indices, size_t count) {
    uint32_t *uses = NULL;
    TRY(ARENA_ALLOCATE(arena, uses, count));
    for (size_t i = 0; i < count; i++)
        uses[indices[i]]++;
    for (size_t i = 0; i < count; i++)
        indices[i] = uses[indices[i]] > VERTEX_MAX_CLUSTERS ? (uint32_t)i : indices[i];
    return SCREE_OK;
}

/* Partitions clusters by their shared boundary vertices. Two corners of a cluster's box replace its other vertices. */
static ScreeResult partition_clusters(Arena *arena, const CookedCluster *clusters, const SpatialPoint *points,
                                      uint32_t count, uint32_t *labels) {
    size_t total = 0;
    size_t words = 0;
    uint32_t *counts = NULL;
    TRY(ARENA_ALLOCATE(arena, counts, count));
    for (uint32_t i = 0; i < count; i++) {
        counts[i] = clusters[points[i].id].boundary_count + 2;
        total += counts[i];
        words += clusters[points[i].id].word_count;
    }
    Vec3 *positions = NULL;
    uint32_t *indices = NULL;
    TRY(ARENA_ALLOCATE(arena, positions, total));
    TRY(ARENA_ALLOCATE(arena, indices, total));
    Vec3 *next = positions;
    for (uint32_t i = 0; i < count; i++) {
        const CookedCluster *cluster = &clusters[points[i].id];
        *next++ = cluster->box.low;
        *next++ = cluster->box.high;
        for (uint32_t v = 0; v < cluster->boundary_count; v++)
            *next++ = cluster->boundary[v];
    }
    MeshoptTriangles all = {indices, total, {&positions->x, total, sizeof *positions}};
    TRY(guarded_remap_positions(all.positions, indices));
    TRY(unshare_hubs(arena, indices, total));
    size_t page_clusters = PAGE_WORDS * (size_t)count / MAX(words, 1);
    return guarded_partition(all, counts, count, MIN(GROUP_TARGET_CLUSTERS, page_clusters * 3 / 4), labels);
}

static void merge_into_nearest(Partition *partitions, uint32_t count, uint32_t small) {
    float min_size = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        if (i == small || !partitions[i].count)
            continue;
        float size = box_diagonal(box_union(partitions[i].box, partitions[small].box));
        partitions[small].merged_into = size < min_size ? i : partitions[small].merged_into;
        min_size = MIN(min_size, size);
    }
    Partition *nearest = &partitions[partitions[small].merged_into];
    if (nearest == &partitions[small])
        return;
    nearest->box = box_union(nearest->box, partitions[small].box);
    nearest->count += partitions[small].count;
    partitions[small].count = 0;
}

/* Adds a run of points as one group, or as several if it has too many clusters or does not fit a page. */
static ScreeResult add_group(const Grouper *grouper, uint32_t first, uint32_t count, GroupList *out) {
    uint32_t words = 0;
    for (uint32_t i = first; i < first + count; i++)
        words += grouper->region->clusters[grouper->points[i].id].word_count;
    if (count <= GROUP_MAX_CLUSTERS && words < PAGE_WORDS)
        return ARRAY_PUSH(*out, (Group){.first_member = first, .member_count = count});
    spatial_divide(grouper->points + first, count, count / 2);
    TRY(add_group(grouper, first, count / 2, out));
    return add_group(grouper, first + count / 2, count - count / 2, out);
}

static ScreeResult group_region(Arena *arena, const Grouper *grouper, GroupList *out) {
    const Region *region = grouper->region;
    if (region->count <= GROUP_MAX_CLUSTERS)
        return add_group(grouper, 0, region->count, out);
    const CookedCluster *clusters = grouper->region->clusters;
    const SpatialPoint *points = arena_copy(arena, grouper->points, region->count * sizeof *points);
    if (!points)
        return SCREE_ERROR_MEMORY;
    uint32_t *labels = NULL;
    Partition *partitions = NULL;
    TRY(ARENA_ALLOCATE(arena, labels, region->count));
    TRY(ARENA_ALLOCATE(arena, partitions, region->count));
    TRY(partition_clusters(arena, clusters, points, region->count, labels));

    uint32_t partition_count = 0;
    for (uint32_t i = 0; i < region->count; i++) {
        Partition *partition = &partitions[labels[i]];
        partition->box = box_union(partition->count++ ? partition->box : box_empty(), clusters[points[i].id].box);
        partition->merged_into = labels[i];
        partition_count = MAX(partition_count, labels[i] + 1);
    }
    for (uint32_t i = 0; i < partition_count; i++)
        if (partitions[i].count < GROUP_MIN_CLUSTERS)
            merge_into_nearest(partitions, partition_count, i);
    for (uint32_t i = 0, next = 0; i < partition_count; next += partitions[i++].count)
        partitions[i].cursor = next;
    for (uint32_t i = 0; i < region->count; i++) {
        Partition *partition = &partitions[labels[i]];
        while (!partition->count)
            partition = &partitions[partition->merged_into];
        grouper->points[partition->cursor++] = points[i];
    }
    for (uint32_t i = 0; i < partition_count; i++)
        if (partitions[i].count)
            TRY(add_group(grouper, partitions[i].cursor - partitions[i].count, partitions[i].count, out));
    return SCREE_OK;
}

ScreeResult groups_build(const Region *region, uint32_t *members, GroupList *out) {
    Grouper grouper = {.region = region};
    TRY(ALLOCATE(grouper.points, region->count));
    for (uint32_t i = 0; i < region->count; i++)
        grouper.points[i] = (SpatialPoint){box_center(region->clusters[i].box), i};
    Arena arena = {0};
    ScreeResult result = group_region(&arena, &grouper, out);
    for (uint32_t i = 0; i < region->count; i++)
        members[i] = grouper.points[i].id;
    arena_free(&arena);
    free(grouper.points);
    return result;
}
