/* Builds a Nanite-style cluster DAG (Karis, Stubbe and Wihlidal, "A Deep Dive into Nanite Virtualized Geometry", 2021).
 * Each level's clusters are partitioned into groups. Each group is merged, simplified to half with its border locked,
 * and split into clusters of the next level. Errors and LOD spheres grow monotonically toward the root, so the GPU can
 * test every cluster on its own and still get a crack-free cut. */
#include "cook/hierarchy.h"

#include "cook/deformation/collapse.h"
#include "cook/foliage/foliage.h"
#include "cook/leaves.h"

enum {
    ROOT_TRIANGLES = 4, /* a level with more is simplified again */
    /* The error-driven simplifier handles levels of up to the source's triangles over this divisor, within these
     * limits. */
    ERROR_DRIVEN_DIVISOR = 64,
    ERROR_DRIVEN_MIN_TRIANGLES = 32,
    ERROR_DRIVEN_MAX_TRIANGLES = 8192,
};

/* A level that keeps this share of the triangles below it has stalled. */
#define STALL_SHARE 0.95

static bool has_stalled(uint32_t triangle_count, const Level *below) {
    return below && triangle_count > STALL_SHARE * below->triangle_count;
}

/* Makes a level of `clusters`, and replaces them with its parents, or with none if it is the root. On a stalled level
 * nearly every vertex is shared between groups. Such triangles are a tangle rather than a surface that could crack, so
 * the borders are not locked. */
static ScreeResult add_level(Cook *cook, Hierarchy *hierarchy, ClusterBatches *clusters) {
    uint32_t number = (uint32_t)hierarchy->levels.count, triangle_count = clusters->triangle_count;
    TRY(ARRAY_PUSH(hierarchy->levels, (Level){0}));
    Level *level = &hierarchy->levels.items[number], *below = number ? level - 1 : NULL;
    uint32_t error_driven_triangles =
        (number ? hierarchy->levels.items->triangle_count : triangle_count) / ERROR_DRIVEN_DIVISOR;
    if (hierarchy->encoding.deformed)
        error_driven_triangles = POSED_COLLAPSE_MAX_TRIANGLES;
    uint32_t root_triangles = hierarchy->encoding.foliage ? FOLIAGE_ROOT_TRIANGLES : ROOT_TRIANGLES;
    LevelDesc desc = {.cook = cook,
                      .encoding = &hierarchy->encoding,
                      .number = number,
                      .below = below,
                      .error_samples = &hierarchy->error_samples,
                      .use_error_driven = triangle_count <= CLAMP(error_driven_triangles, ERROR_DRIVEN_MIN_TRIANGLES,
                                                                  ERROR_DRIVEN_MAX_TRIANGLES),
                      .locks_borders = !has_stalled(triangle_count, below),
                      .may_be_last = triangle_count <= root_triangles || number + 1 == MESH_MAX_LEVELS};
    ClusterBatches parents = {0};
    Group root = {0};
    ScreeResult result = level_build(&desc, clusters, level, &parents, &root);
    batches_free(cook->scratch, clusters);
    *clusters = parents;
    TRY(result);
    if (level->group_count > 1 && (number + 1 == MESH_MAX_LEVELS || !parents.triangle_count))
        return FAIL(SCREE_ERROR_LIMIT, "a mesh still has %u triangles after %u levels of simplifying", triangle_count,
                    number + 1);
    if (level->group_count > 1 || (parents.triangle_count && !has_stalled(parents.triangle_count, level)))
        return SCREE_OK;
    batches_free(cook->scratch, clusters);
    level->groups->box = root.box;
    level->groups->lod = (Lod){root.lod.sphere, ROOT_ERROR, root.lod.deviation, root.lod.spread};
    return SCREE_OK;
}

static ScreeResult build_levels(Cook *cook, Body *body, ClusterBatches *clusters, Hierarchy *out) {
    TRY(leaves_build(cook, &out->encoding, body, clusters));
    body_free_digests(cook->scratch, body);
    if (!clusters->triangle_count)
        return FAIL(SCREE_ERROR_ARGUMENT, "a position step of %g leaves a mesh without triangles",
                    out->encoding.grid_step);
    out->encoding.box = bvh_bounds(&clusters->bvh);
    while (clusters->count)
        TRY(add_level(cook, out, clusters));
    return SCREE_OK;
}

ScreeResult hierarchy_build(Cook *cook, Body *body, Hierarchy *out) {
    ClusterBatches clusters = {0};
    ScreeResult result = build_levels(cook, body, &clusters, out);
    batches_free(cook->scratch, &clusters);
    free(out->error_samples.items);
    out->error_samples = (ErrorSampleList){0};
    return result;
}

float hierarchy_max_unbaked_error(const Hierarchy *hierarchy) {
    float first_baked = ROOT_ERROR;
    for (const Level *level = hierarchy->levels.items; level < hierarchy->levels.items + hierarchy->levels.count;
         level++)
        for (const Group *group = level->groups; group < level->groups + level->group_count; group++)
            first_baked = group->has_baked_parents ? fminf(first_baked, group->lod.error) : first_baked;
    return nextafterf(first_baked, 0);
}

void hierarchy_free(Spill *spill, Hierarchy *hierarchy) {
    for (size_t i = 0; i < hierarchy->levels.count; i++)
        level_free(spill, &hierarchy->levels.items[i]);
    free(hierarchy->levels.items);
    *hierarchy = (Hierarchy){0};
}
