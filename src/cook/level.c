#include "cook/level.h"

#include "cook/foliage/foliage.h"
#include "cook/parents.h"

#include <string.h>

/* A group of this level holds a parent of that group of the level below. */
typedef struct Edge {
    uint32_t child, group;
} Edge;

typedef struct RegionResult {
    GroupList groups;
    Array(Edge) edges; /* their groups count within the region */
} RegionResult;

typedef struct LevelBuilder {
    const LevelDesc *desc;
    ClusterBatches *clusters, *parents;
    Regions regions;
    Level *level;
    Group *unsimplified;
    RegionResult *results;
} LevelBuilder;

typedef struct RegionJob {
    const LevelBuilder *builder;
    uint32_t index;
    Arena arena;
    Region region;
    uint32_t *members;
    GroupList *groups;
    Borders borders;
    SimplifyDesc simplify;
    ClusterList *parents; /* per group */
} RegionJob;

static ScreeResult group_job(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    const RegionJob *job = user;
    Group *group = &job->groups->items[index];
    ClusterList *parents = &job->parents[index];
    Arena arena = {0};
    ScreeResult result =
        parents_make(&arena, &job->simplify, job->region.clusters, job->members + group->first_member, group, parents);
    arena_free(&arena);
    TRY(result);
    for (size_t i = 0; i < parents->count; i++) {
        parents->items[i].child_group = index;
        group->has_baked_parents |= !job->simplify.encoding->foliage && cooked_has_baked_colors(&parents->items[i]);
    }
    TRY(residents_check(&job->simplify.encoding->layers->residents));
    return cook_advance(job->builder->desc->cook, group->triangle_count);
}

static ScreeResult simplify_groups(RegionJob *job) {
    const LevelBuilder *builder = job->builder;
    const LevelDesc *desc = builder->desc;
    Spill *spill = desc->cook->scratch;
    uint32_t count = (uint32_t)job->groups->count;
    bool is_whole = builder->level->region_count == 1 && count == 1;
    if (is_whole) {
        group_enclose(job->region.clusters, job->members, job->groups->items);
        *builder->unsimplified = *job->groups->items;
        if (desc->may_be_last)
            return SCREE_OK;
    } else if (desc->locks_borders) {
        TRY(borders_find(&job->arena, spill, builder->clusters, &job->region, job->members, job->groups,
                         &job->borders));
    }
    job->borders.deformed = desc->locks_borders ? desc->encoding->deformed : NULL;
    job->simplify = (SimplifyDesc){.encoding = desc->encoding,
                                   .borders = &job->borders,
                                   .error_samples = is_whole ? desc->error_samples : NULL,
                                   .use_error_driven = desc->use_error_driven};
    if (desc->encoding->foliage)
        TRY(foliage_choose_error(desc->cook->jobs, job->region.clusters, job->members, job->groups, &job->simplify));
    TRY(ARENA_ALLOCATE(&job->arena, job->parents, count));
    ScreeResult result = jobs_for(desc->cook->jobs, count, group_job, job);
    if (result == SCREE_OK)
        result = batch_put(spill, job->parents, count, &builder->parents->items[job->index]);
    for (uint32_t g = 0; g < count; g++)
        clusters_free(&job->parents[g]);
    return result;
}

static ScreeResult add_edge(RegionResult *result, Edge edge) {
    for (size_t i = result->edges.count; i-- > 0 && result->edges.items[i].group == edge.group;)
        if (result->edges.items[i].child == edge.child)
            return SCREE_OK;
    return ARRAY_PUSH(result->edges, edge);
}

static void complete_header(const CookedCluster *cluster, uint32_t level_number, uint32_t number, uint32_t *words) {
    Cluster header;
    memcpy(&header, words, sizeof header);
    memcpy(header.lod_sphere, &cluster->lod.sphere, sizeof header.lod_sphere);
    header.error = cluster->lod.error;
    header.child_page = level_number ? cluster->child_group : NO_PAGE;
    header.id = level_number << CLUSTER_LEVEL_SHIFT | number;
    header.data = (header.data & ~CLUSTER_DISTANCE_MASK) | cluster->used_words;
    memcpy(words, &header, sizeof header);
}

static ScreeResult store_groups(RegionJob *job) {
    const LevelBuilder *builder = job->builder;
    uint32_t level_number = builder->desc->number, word_count = 0, *words = NULL;
    for (size_t g = 0; g < job->groups->count; g++)
        word_count += job->groups->items[g].word_count;
    TRY(ARENA_ALLOCATE(&job->arena, words, word_count));
    for (uint32_t g = 0, next = 0; g < job->groups->count; g++) {
        Group *group = &job->groups->items[g];
        group->region = job->index;
        group->first_word = next;
        for (uint32_t member = group->first_member; member < group->first_member + group->member_count; member++) {
            const CookedCluster *cluster = &job->region.clusters[job->members[member]];
            memcpy(words + next, cluster->words, cluster->used_words * sizeof *words);
            complete_header(cluster, level_number, job->region.first + member, words + next);
            next += cluster->used_words;
            if (level_number)
                TRY(add_edge(&builder->results[job->index], (Edge){cluster->child_group, g}));
        }
    }
    return spill_put(builder->desc->cook->scratch, words, word_count * sizeof *words,
                     &builder->level->words[job->index]);
}

static ScreeResult build_region(RegionJob *job) {
    const LevelBuilder *builder = job->builder;
    TRY(region_take(&job->arena, builder->desc->cook->scratch, builder->clusters, &builder->regions, job->index,
                    &job->region));
    TRY(ARENA_ALLOCATE(&job->arena, job->members, job->region.count));
    TRY(groups_build(&job->region, job->members, job->groups));
    TRY(simplify_groups(job));
    return store_groups(job);
}

static ScreeResult region_job(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    const LevelBuilder *builder = user;
    RegionJob job = {.builder = builder, .index = index, .groups = &builder->results[index].groups};
    ScreeResult result = build_region(&job);
    arena_free(&job.arena);
    return result;
}

static ScreeResult collect_groups(const LevelBuilder *builder) {
    Level *level = builder->level;
    for (uint32_t r = 0; r < level->region_count; r++) {
        builder->parents->items[r].first_child_group = level->group_count;
        level->group_count += (uint32_t)builder->results[r].groups.count;
    }
    TRY(ALLOCATE(level->groups, level->group_count));
    for (uint32_t r = 0; r < level->region_count; r++) {
        GroupList *groups = &builder->results[r].groups;
        memcpy(level->groups + builder->parents->items[r].first_child_group, groups->items,
               groups->count * sizeof *groups->items);
        free(groups->items);
        *groups = (GroupList){0};
    }
    return SCREE_OK;
}

/* A counting sort of the edges by child. */
static ScreeResult link_below(const LevelBuilder *builder, Level *below) {
    const RegionResult *results = builder->results;
    for (uint32_t r = 0; r < builder->level->region_count; r++)
        for (size_t i = 0; i < results[r].edges.count; i++)
            below->groups[results[r].edges.items[i].child].parent_count++;
    uint32_t total = 0;
    for (Group *group = below->groups; group < below->groups + below->group_count; group++)
        group->first_parent = total += group->parent_count;
    TRY(ALLOCATE(below->parent_groups, total));
    for (uint32_t r = 0; r < builder->level->region_count; r++)
        for (size_t i = 0; i < results[r].edges.count; i++)
            below->parent_groups[--below->groups[results[r].edges.items[i].child].first_parent] =
                builder->parents->items[r].first_child_group + results[r].edges.items[i].group;
    return SCREE_OK;
}

static ScreeResult order_groups(Level *level) {
    SpatialPoint *centers = NULL;
    TRY(ALLOCATE(level->order, level->group_count));
    TRY(ALLOCATE(centers, level->group_count));
    for (uint32_t g = 0; g < level->group_count; g++)
        centers[g] = (SpatialPoint){box_center(level->groups[g].box), g};
    spatial_sort(centers, level->group_count);
    for (uint32_t g = 0; g < level->group_count; g++)
        level->order[g] = centers[g].id;
    free(centers);
    return SCREE_OK;
}

static ScreeResult build(LevelBuilder *builder) {
    const LevelDesc *desc = builder->desc;
    Level *level = builder->level;
    level->cluster_count = builder->clusters->cluster_count;
    level->triangle_count = builder->clusters->triangle_count;
    TRY(regions_find(desc->cook, builder->clusters, desc->number, &builder->regions));
    uint32_t count = (uint32_t)builder->regions.starts.count - 1;
    TRY(ALLOCATE(builder->results, count));
    TRY(ALLOCATE(level->words, count));
    TRY(ALLOCATE(builder->parents->items, count));
    level->region_count = builder->parents->count = count;
    TRY(jobs_for(desc->cook->jobs, count, region_job, builder));
    regions_free(&builder->regions);
    TRY(collect_groups(builder));
    if (desc->below)
        TRY(link_below(builder, desc->below));
    TRY(order_groups(level));
    return batches_finish(desc->cook->jobs, builder->parents);
}

ScreeResult level_build(const LevelDesc *desc, ClusterBatches *clusters, Level *out, ClusterBatches *parents,
                        Group *unsimplified) {
    LevelBuilder builder = {
        .desc = desc, .clusters = clusters, .parents = parents, .level = out, .unsimplified = unsimplified};
    ScreeResult result = build(&builder);
    for (uint32_t r = 0; builder.results && r < out->region_count; r++) {
        free(builder.results[r].groups.items);
        free(builder.results[r].edges.items);
    }
    free(builder.results);
    regions_free(&builder.regions);
    return result;
}

void level_free(Spill *spill, Level *level) {
    for (uint32_t r = 0; r < level->region_count; r++)
        spill_drop(spill, &level->words[r]);
    free(level->words);
    free(level->groups);
    free(level->order);
    free(level->parent_groups);
    *level = (Level){0};
}
