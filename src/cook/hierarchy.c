/* Builds a Nanite-style cluster DAG (Karis, Stubbe and Wihlidal, "A Deep Dive into Nanite Virtualized Geometry", 2021).
 * Each level's clusters are partitioned into groups. Each group is merged, simplified to half with its border locked,
 * and split into clusters of the next level. Errors and LOD spheres grow monotonically toward the root, so the GPU can
 * test every cluster on its own and still get a crack-free cut. */
#include "cook/hierarchy.h"

#include "cook/leaves.h"
#include "cook/parents.h"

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

typedef struct LevelBuilder {
    Cook *cook;
    const Encoding *encoding;
    Level *level;
    const Level *below;             /* NULL at level 0 */
    ErrorSampleList *error_samples; /* NULL unless the level is one group */
    bool use_error_driven;
    Borders borders;
    ClusterList *parents; /* per group */
} LevelBuilder;

static ScreeResult group_job(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    const LevelBuilder *builder = user;
    const Level *level = builder->level;
    Group *group = &level->groups.items[index];
    SimplifyDesc desc = {builder->encoding, &builder->borders, builder->error_samples, builder->use_error_driven};
    Arena arena = {0};
    ScreeResult result = parents_make(&arena, &desc, level->clusters.items, level->members + group->first_member, group,
                                      &builder->parents[index]);
    arena_free(&arena);
    for (size_t i = 0; i < builder->parents[index].count; i++)
        builder->parents[index].items[i].child_group = index;
    return result == SCREE_OK ? cook_advance(builder->cook, group->triangle_count) : result;
}

static void count_triangles(Level *level) {
    for (size_t i = 0; i < level->clusters.count; i++)
        level->triangle_count += level->clusters.items[i].triangle_count;
}

static bool has_stalled(const Level *level, const Level *below) {
    return below && level->triangle_count > STALL_SHARE * below->triangle_count;
}

/* Builds the clusters of the next level. On a stalled level nearly every vertex is shared between groups. Such
 * triangles are a tangle rather than a surface that could crack, so the borders are not locked. */
static ScreeResult build_next_level(LevelBuilder *builder, Level *next) {
    Level *level = builder->level;
    uint32_t group_count = (uint32_t)level->groups.count;
    TRY(ALLOCATE(builder->parents, group_count));
    ScreeResult result = SCREE_OK;
    if (group_count > 1 && !has_stalled(level, builder->below))
        result = borders_find(builder->cook->jobs, level, &builder->borders);
    clusters_free_boundaries(&level->clusters);
    if (result == SCREE_OK)
        result = jobs_for(builder->cook->jobs, group_count, group_job, builder);
    free((void *)builder->borders.slots);
    TRY(clusters_collect(result, builder->parents, group_count, &next->clusters));
    for (uint32_t g = 0, first = 0; g < group_count; first += level->groups.items[g++].parent_count)
        level->groups.items[g].first_parent = first;
    count_triangles(next);
    return SCREE_OK;
}

/* Groups the last level, and either adds another above it or makes it the root. */
static ScreeResult add_level(Cook *cook, Hierarchy *hierarchy, bool *done) {
    uint32_t count = (uint32_t)hierarchy->levels.count;
    TRY(ARRAY_RESERVE(hierarchy->levels, count + 1));
    Level *level = &hierarchy->levels.items[count - 1];
    LevelBuilder builder = {
        .cook = cook, .encoding = &hierarchy->encoding, .level = level, .below = count > 1 ? level - 1 : NULL};
    uint32_t error_driven_triangles = hierarchy->levels.items->triangle_count / ERROR_DRIVEN_DIVISOR;
    builder.use_error_driven =
        level->triangle_count <= CLAMP(error_driven_triangles, ERROR_DRIVEN_MIN_TRIANGLES, ERROR_DRIVEN_MAX_TRIANGLES);
    TRY(groups_build(cook->jobs, count - 1, level));
    bool may_be_root = level->groups.count == 1;
    builder.error_samples = may_be_root ? &hierarchy->error_samples : NULL;
    if (count == MESH_MAX_LEVELS && !may_be_root)
        return FAIL(SCREE_ERROR_LIMIT, "a mesh still has %u triangles after %u levels of simplifying",
                    level->triangle_count, count);

    if (!may_be_root || (level->triangle_count > ROOT_TRIANGLES && count < MESH_MAX_LEVELS)) {
        Level *next = &hierarchy->levels.items[hierarchy->levels.count++];
        *next = (Level){0};
        TRY(build_next_level(&builder, next));
        if (!may_be_root || (next->triangle_count && !has_stalled(next, level)))
            return SCREE_OK;
        clusters_free(&next->clusters);
        hierarchy->levels.count--;
    }
    Group *root = level->groups.items;
    group_enclose(level->clusters.items, level->members, root);
    root->lod.error = ROOT_ERROR;
    root->parent_count = 0;
    *done = true;
    return SCREE_OK;
}

ScreeResult hierarchy_build(Cook *cook, Body *body, Hierarchy *out) {
    TRY(ARRAY_PUSH(out->levels, (Level){0}));
    ClusterList *leaves = &out->levels.items->clusters;
    TRY(leaves_build(cook, &out->encoding, leaves));
    if (!out->encoding.layers->contacts)
        body_free_triangles(body);
    out->encoding.box = box_empty();
    for (size_t i = 0; i < leaves->count; i++)
        out->encoding.box = box_union(out->encoding.box, leaves->items[i].box);
    count_triangles(out->levels.items);
    if (!out->levels.items->triangle_count)
        return FAIL(SCREE_ERROR_ARGUMENT, "a position step of %g leaves a mesh without triangles",
                    out->encoding.grid_step);
    for (bool done = false; !done;)
        TRY(add_level(cook, out, &done));
    return SCREE_OK;
}

void hierarchy_free(Hierarchy *hierarchy) {
    for (size_t i = 0; i < hierarchy->levels.count; i++) {
        clusters_free(&hierarchy->levels.items[i].clusters);
        free(hierarchy->levels.items[i].members);
        free(hierarchy->levels.items[i].groups.items);
    }
    free(hierarchy->levels.items);
    free(hierarchy->error_samples.items);
    *hierarchy = (Hierarchy){0};
}
