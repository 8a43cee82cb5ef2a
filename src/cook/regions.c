#include "cook/regions.h"

#include "base/compare.h"

typedef struct Divider {
    const Cook *cook;
    const ClusterBatches *batches;
    Regions *regions;
    double share; /* of a range that goes to its first part */
} Divider;

typedef struct Range {
    const Divider *divider;
    uint32_t first, count;
} Range;

static ScreeResult read_centers(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    const Divider *divider = user;
    const ClusterBatch *batch = &divider->batches->items[index];
    CookedCluster *clusters = NULL;
    TRY(ALLOCATE(clusters, batch->count));
    ScreeResult result =
        spill_read(divider->cook->scratch, batch->outlines, 0, clusters, batch->count * sizeof *clusters);
    for (uint32_t i = 0; i < batch->count; i++)
        divider->regions->centers[batch->first + i] = (SpatialPoint){box_center(clusters[i].box), batch->first + i};
    free(clusters);
    return result;
}

static void split(Range range, Range parts[2]) {
    uint32_t at = (uint32_t)(range.count * range.divider->share);
    parts[0] = (Range){range.divider, range.first, at};
    parts[1] = (Range){range.divider, range.first + at, range.count - at};
}

static ScreeResult divide(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    Range range = ((const Range *)user)[index], parts[2];
    if (range.count <= REGION_MAX_CLUSTERS)
        return SCREE_OK;
    split(range, parts);
    spatial_divide(range.divider->regions->centers + range.first, range.count, parts[0].count);
    return jobs_for(range.divider->cook->jobs, 2, divide, parts);
}

static ScreeResult list_starts(Range range) {
    if (range.count <= REGION_MAX_CLUSTERS)
        return ARRAY_PUSH(range.divider->regions->starts, range.first);
    Range parts[2];
    split(range, parts);
    TRY(list_starts(parts[0]));
    return list_starts(parts[1]);
}

ScreeResult regions_find(const Cook *cook, const ClusterBatches *batches, uint32_t level_number, Regions *out) {
    /* Region borders are group borders, and so locked. A golden-ratio sequence puts them elsewhere on each level. */
    Divider divider = {cook, batches, out, 0.3 + 0.4 * fmod(0.618034 * level_number, 1)};
    Range all = {&divider, 0, batches->cluster_count};
    TRY(ALLOCATE(out->centers, all.count));
    TRY(jobs_for(cook->jobs, batches->count, read_centers, &divider));
    TRY(divide(&all, 0, 0));
    TRY(list_starts(all));
    return ARRAY_PUSH(out->starts, all.count);
}

void regions_free(Regions *regions) {
    free(regions->centers);
    free(regions->starts.items);
    *regions = (Regions){0};
}

ScreeResult region_take(Arena *arena, Spill *spill, ClusterBatches *batches, const Regions *regions, uint32_t index,
                        Region *out) {
    out->first = regions->starts.items[index];
    out->count = regions->starts.items[index + 1] - out->first;
    TRY(ARENA_ALLOCATE(arena, out->numbers, out->count));
    TRY(ARENA_ALLOCATE(arena, out->clusters, out->count));
    for (uint32_t i = 0; i < out->count; i++)
        out->numbers[i] = regions->centers[out->first + i].id;
    qsort(out->numbers, out->count, sizeof *out->numbers, compare_u32);
    return batches_take(arena, spill, batches, out->numbers, out->count, out->clusters);
}

bool region_has(const Region *region, uint32_t cluster) {
    return bsearch(&cluster, region->numbers, region->count, sizeof cluster, compare_u32) != NULL;
}
