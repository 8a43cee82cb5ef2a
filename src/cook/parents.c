#include "cook/parents.h"

#include "cook/baking/bake.h"
#include "cook/convex.h"
#include "cook/foliage/foliage.h"
#include "cook/normal_offsets.h"
#include "cook/sheets.h"

/* The GPU's LOD test needs a factor of 1.001 to stay monotonic under rounding. */
#define ERROR_MIN_GROWTH 1.0011F
#define ERROR_MIN_QUANTA 0.25F
#define GROUP_RADIUS_FEATURES 32.0F

/* The error is this share of the deviation. On fine levels the deviation is that of one point among thousands, and
 * partly estimated. On coarse ones, error samples have measured it, and it shows in the silhouette. */
#define DEVIATION_SHARE 0.7F
#define SAMPLED_DEVIATION_SHARE 0.8F

#define THIN_LAYERS_SHARE 0.5
#define THIN_LAYERS_DEVIATIONS 8.0F

void group_enclose(const CookedCluster *clusters, const uint32_t *members, Group *group) {
    Sphere spheres[GROUP_MAX_CLUSTERS];
    group->box = box_empty();
    group->lod = (Lod){0};
    group->word_count = group->triangle_count = 0;
    for (uint32_t i = 0; i < group->member_count; i++) {
        const CookedCluster *cluster = &clusters[members[i]];
        spheres[i] = cluster->lod.sphere;
        group->word_count += cluster->used_words;
        group->triangle_count += cluster->triangle_count;
        group->box = box_union(group->box, cluster->outer_box);
        group->lod.error = fmaxf(group->lod.error, cluster->lod.error);
        group->lod.deviation = fmaxf(group->lod.deviation, cluster->lod.deviation);
        group->lod.spread = fmaxf(group->lod.spread, cluster->lod.spread);
    }
    group->lod.sphere = sphere_around(spheres, group->member_count);
}

/* Adds deviations in quadrature, since the worst points of two levels seldom coincide. If error samples from the
 * previous level were measured, `cost` already includes all but ERROR_SAMPLE_SHARE of that level's deviation. */
static void add_cost(Lod *lod, SimplifyCost cost, bool has_error_samples) {
    float unsampled = has_error_samples ? ERROR_SAMPLE_SHARE * lod->deviation : lod->deviation;
    lod->deviation = fmaxf(lod->deviation, sqrtf(unsampled * unsampled + cost.deviation * cost.deviation));
    float share = has_error_samples ? SAMPLED_DEVIATION_SHARE : DEVIATION_SHARE;
    float min_error = ERROR_MIN_QUANTA * grid_quantum(lod->sphere.radius / GROUP_RADIUS_FEATURES);
    lod->error = fmaxf(fmaxf(lod->error * ERROR_MIN_GROWTH, min_error), fmaxf(cost.error, share * lod->deviation));
}

/* Keeps layers in order. The silhouettes of thin layers change independently, which uncovers those beneath, so their
 * error is raised until the change is far below a pixel. */
static ScreeResult order_layers(Arena *arena, const SimplifyDesc *desc, bool is_thin, Patch *patch, Lod *lod) {
    uint32_t layered_count = 0;
    TRY(normal_offsets_spread(arena, desc->encoding, desc->borders, patch, &lod->deviation, &layered_count));
    bool are_thin_layers = is_thin && layered_count > THIN_LAYERS_SHARE * patch->triangle_count;
    lod->error = fmaxf(lod->error, (are_thin_layers ? THIN_LAYERS_DEVIATIONS : DEVIATION_SHARE) * lod->deviation);
    return normal_offsets_find(arena, desc->encoding, lod->deviation, patch, &lod->error);
}

static ScreeResult make_surface_parents(Arena *arena, const SimplifyDesc *desc, const CookedCluster *clusters,
                                        const uint32_t *members, Patch patch, Group *group, ClusterList *parents) {
    SimplifyCost cost;
    Baker baker;
    TRY(bake_begin(arena, desc->encoding, clusters, members, group->lod.error, &patch, &baker));
    SimplifyDesc own = *desc;
    own.encoding = &baker.encoding;

    ConvexCoverage coverage =
        desc->error_samples && !desc->encoding->deformed ? convex_measure(&patch) : (ConvexCoverage){0};
    bool has_error_samples = desc->error_samples && desc->error_samples->count;
    TRY(sheets_simplify(arena, &own, &patch, &cost));
    TRY(convex_restore(arena, &coverage, desc->encoding->box, &patch, cost.deviation));
    add_cost(&group->lod, cost, has_error_samples);
    TRY(bake_colors(arena, &baker, &patch, &group->lod));
    TRY(order_layers(arena, &own, cost.is_thin, &patch, &group->lod));
    TRY(bake_end(&baker));
    return clusters_build(arena, own.encoding, &patch, parents);
}

ScreeResult parents_make(Arena *arena, const SimplifyDesc *desc, const CookedCluster *clusters, const uint32_t *members,
                         Group *group, ClusterList *parents) {
    Patch patch;
    TRY(clusters_join(arena, desc->encoding, clusters, members, group->member_count, &patch));
    group_enclose(clusters, members, group);
    if (desc->encoding->foliage)
        TRY(foliage_make_parents(arena, desc, clusters, members, &patch, group, parents));
    else
        TRY(make_surface_parents(arena, desc, clusters, members, patch, group, parents));

    for (size_t i = 0; i < parents->count; i++)
        group->box = box_union(group->box, parents->items[i].box);
    for (CookedCluster *parent = parents->items; parent < parents->items + parents->count; parent++) {
        parent->lod = group->lod;
        parent->outer_box = group->box;
    }
    return SCREE_OK;
}
