#include "cook/foliage/foliage.h"

#include "base/compare.h"
#include "cook/foliage/flake_clusters.h"
#include "cook/foliage/parts.h"
#include "cook/normal_offsets.h"
#include "cook/parents.h"
#include "cook/sheets.h"

#include <string.h>

enum {
    MIN_KINDS = 4,
    TRIANGLES_PER_KIND = 4,
    MAX_TRIES = 96,
    SAMPLED_GROUPS = 5,
    SMALL_LEVEL_GROUPS = 24,
    SMALL_LEVEL_DIVISOR = 8, /* of the source's triangles */
};

/* The share of its triangles that a level keeps. Small levels cost little to cook and to store, and are what most trees
 * of a forest draw, so they follow each other closely. */
#define KEPT_SHARE 0.55F
#define SMALL_LEVEL_KEPT_SHARE 0.72F

/* The error is searched for in steps, which are small once a level has nearly few enough triangles. */
#define FIRST_ERROR_WIDTHS 0.04F
#define SMALL_ERROR_STEP 1.04F
#define MIN_ERROR_GROWTH 1.01F
#define MAX_ERROR_STEP 1.6F

/* Parts are narrow up to these sizes, in errors. Gaps between flakes show on a branch sooner than on a leaf. */
#define NARROW_TUBE_RADIUS 0.55F
#define NARROW_SHEET_HALF_WIDTH 1.0F
#define NARROW_DIAGONAL 2.0F
#define LONE_HALF_WIDTH 2.0F

#define DEVIATION_SHARE 0.7F  /* as in parents.c */
#define CELL_RADIUS 1.45F     /* in errors */
#define FLAKE_RADIUS 1.75F    /* likewise, on average */
#define FAINT_SHARE 0.15F     /* of the mean area of a cell, or of its squared radius if that is less */
#define MIN_ROOM_SHARE 0.1F   /* of the squared deviation that the error allows */
#define MAX_SPREAD_SHARE 0.5F /* of a cell's variance */

typedef struct Foliage {
    const SimplifyDesc *desc;
    const Patch *patch;
    Lod lod; /* of the members */
    FoliageParts parts;
    Element *elements;
    uint32_t *kinds; /* per triangle */
} Foliage;

/* What the group would become at one error. */
typedef struct Plan {
    Lod lod;
    Cells cells;
    float radius;          /* of the cells */
    float growth;          /* that makes up for the cells that were dropped */
    Patch wide;            /* simplified */
    Patch kept;            /* narrow triangles that are too long to merge with any other */
    uint32_t border_edges; /* of the wide parts, each of which keeps a triangle */
} Plan;

/* Each face state is a kind, unless there are so many that the group could not shrink. Then neighbouring keys, which
 * tend to have one material, share a kind. */
static ScreeResult find_kinds(Arena *arena, Foliage *foliage) {
    const Patch *patch = foliage->patch;
    uint32_t *keys = arena_copy(arena, patch->materials, patch->triangle_count * sizeof *keys), count = 0;
    if (!keys)
        return SCREE_ERROR_MEMORY;
    TRY(ARENA_ALLOCATE(arena, foliage->kinds, patch->triangle_count));
    qsort(keys, patch->triangle_count, sizeof *keys, compare_u32);
    for (uint32_t t = 0; t < patch->triangle_count; t++)
        if (!count || keys[t] != keys[count - 1])
            keys[count++] = keys[t];
    uint32_t kind_count = MIN(count, MAX(patch->triangle_count / TRIANGLES_PER_KIND, MIN_KINDS));
    for (uint32_t t = 0; t < patch->triangle_count; t++) {
        const uint32_t *key = bsearch(&patch->materials[t], keys, count, sizeof *keys, compare_u32);
        foliage->kinds[t] = (uint32_t)(key - keys) * kind_count / MAX(count, 1);
    }
    return SCREE_OK;
}

/* Any triangle of a flake's size that stands alone, as a flake does. */
static bool is_flake(const Foliage *foliage, uint32_t triangle, float error) {
    const Element *element = &foliage->elements[triangle];
    const FoliagePart *part = &foliage->parts.items[foliage->parts.of_triangle[triangle]];
    return element->is_baked || (part->triangle_count == 1 && !part->border_edges && !element->has_gradient &&
                                 !element->bakes && part->area <= LONE_HALF_WIDTH * error * part->open_length);
}

static bool is_narrow(const FoliagePart *part, float error) {
    return part->area <=
               error * (NARROW_TUBE_RADIUS * fabsf(part->bend) + NARROW_SHEET_HALF_WIDTH * part->open_length) ||
           box_diagonal(part->box) <= NARROW_DIAGONAL * error;
}

static ScreeResult start_selection(Arena *arena, const Patch *source, Patch *out) {
    *out = (Patch){.vertex_count = source->vertex_count, .vertices = source->vertices};
    TRY(ARENA_ALLOCATE(arena, out->indices, 3 * (size_t)source->triangle_count));
    return ARENA_ALLOCATE(arena, out->materials, source->triangle_count);
}

static void select_triangle(const Patch *source, uint32_t triangle, Patch *out) {
    memcpy(&out->indices[3 * out->triangle_count], &source->indices[3 * triangle], 3 * sizeof *out->indices);
    out->materials[out->triangle_count++] = source->materials[triangle];
}

/* Takes the cells of one long source triangle out: it is exact as it is. */
static void keep_long_triangles(const Foliage *foliage, Plan *plan) {
    uint32_t count = 0;
    float error = plan->lod.error;
    for (const Cell *cell = plan->cells.items; cell < plan->cells.items + plan->cells.count; cell++) {
        if (cell->first == cell->last && !is_flake(foliage, cell->first, error) &&
            tensor_trace(cell->covariance) > FLAKE_RADIUS * FLAKE_RADIUS * error * error)
            select_triangle(foliage->patch, cell->first, &plan->kept);
        else
            plan->cells.items[count++] = *cell;
    }
    plan->cells.count = count;
}

/* Drops the cells that are too faint to see beside the others, such as those of leaves' stalks. */
static void drop_faint_cells(Plan *plan) {
    float total = 0, kept = 0;
    for (uint32_t i = 0; i < plan->cells.count; i++)
        total += plan->cells.items[i].area;
    float least = FAINT_SHARE * fminf(total / (float)MAX(plan->cells.count, 1), plan->radius * plan->radius);
    uint32_t count = 0;
    for (const Cell *cell = plan->cells.items; cell < plan->cells.items + plan->cells.count; cell++) {
        if (cell->area < least)
            continue;
        kept += cell->area;
        plan->cells.items[count++] = *cell;
    }
    plan->cells.count = count;
    plan->growth = kept > 0 ? total / kept : 1;
}

/* Simplifies the wide parts as far as the error leaves room for, after what they have deviated already. Raises the
 * error if they deviate more. */
static ScreeResult simplify_wide(Arena *arena, const Foliage *foliage, Plan *plan) {
    SimplifyDesc desc = *foliage->desc;
    SimplifyCost cost;
    Lod *lod = &plan->lod;
    float allowed = lod->error / DEVIATION_SHARE, room = allowed * allowed - lod->deviation * lod->deviation;
    desc.max_error = DEVIATION_SHARE * sqrtf(fmaxf(room, MIN_ROOM_SHARE * allowed * allowed));
    TRY(patch_weld(arena, &plan->wide));
    TRY(sheets_simplify(arena, &desc, &plan->wide, &cost));
    lod->deviation = hypotf(lod->deviation, cost.deviation);
    lod->error = fmaxf(lod->error, fmaxf(cost.error, DEVIATION_SHARE * lod->deviation));
    return SCREE_OK;
}

static ScreeResult make_plan(Arena *arena, const Foliage *foliage, float error, Plan *out) {
    const Patch *patch = foliage->patch;
    uint32_t *kinds = NULL;
    *out = (Plan){.lod = foliage->lod};
    out->lod.error = error;
    TRY(ARENA_ALLOCATE(arena, kinds, patch->triangle_count));
    TRY(start_selection(arena, patch, &out->wide));
    TRY(start_selection(arena, patch, &out->kept));
    for (uint32_t t = 0; t < patch->triangle_count; t++) {
        const FoliagePart *part = &foliage->parts.items[foliage->parts.of_triangle[t]];
        bool is_wide = !is_flake(foliage, t, error) && !is_narrow(part, error);
        kinds[t] = is_wide ? NO_INDEX : foliage->kinds[t];
        if (is_wide)
            select_triangle(patch, t, &out->wide);
        out->border_edges += is_wide && part->largest == t ? part->border_edges : 0;
    }
    if (out->wide.triangle_count)
        TRY(simplify_wide(arena, foliage, out));
    else
        out->wide.vertex_count = 0;
    float variance = CELL_RADIUS * CELL_RADIUS * out->lod.error * out->lod.error;
    out->radius = sqrtf(variance - fminf(foliage->lod.spread, MAX_SPREAD_SHARE * variance));
    TRY(cells_build(arena, &(CellsDesc){foliage->elements, patch->triangle_count, kinds, out->radius}, &out->cells));
    keep_long_triangles(foliage, out);
    drop_faint_cells(out);
    return patch_weld(arena, &out->kept);
}

/* The plan's triangles over the most that it may have. */
static ScreeResult find_excess(Arena *arena, const Foliage *foliage, float share, float error, float *excess) {
    Plan plan;
    TRY(make_plan(arena, foliage, error, &plan));
    float fixed = (float)MIN(plan.border_edges, foliage->patch->triangle_count);
    float allowed = fixed + share * ((float)foliage->patch->triangle_count - fixed);
    *excess = (float)(plan.cells.count + plan.kept.triangle_count + plan.wide.triangle_count) /
              fmaxf(allowed, FOLIAGE_ROOT_TRIANGLES);
    return SCREE_OK;
}

static ScreeResult search_error(const Foliage *foliage, float share, float *error) {
    float area = 0;
    for (uint32_t t = 0; t < foliage->patch->triangle_count; t++)
        area += foliage->elements[t].area;
    float width = sqrtf(area / (float)foliage->patch->triangle_count);
    *error = fmaxf(foliage->lod.error * SMALL_ERROR_STEP, FIRST_ERROR_WIDTHS * width);
    *error = fmaxf(*error, 0x1p-16F * foliage->lod.sphere.radius);
    Arena arena = {0};
    ScreeResult result = SCREE_OK;
    float excess = INFINITY;
    for (int i = 0; i < MAX_TRIES && result == SCREE_OK && excess > 1; i++) {
        *error *= i ? CLAMP(cbrtf(excess), SMALL_ERROR_STEP, MAX_ERROR_STEP) : 1;
        arena_reset(&arena);
        result = find_excess(&arena, foliage, share, *error, &excess);
    }
    arena_free(&arena);
    return result;
}

/* Joins the wide parts and the kept triangles, and keeps their layers in order. */
static ScreeResult make_solids(Arena *arena, const SimplifyDesc *desc, const Plan *plan, Lod *lod, Patch *out) {
    Patch wide = plan->wide;
    if (wide.triangle_count) {
        TRY(normal_offsets_spread(arena, desc->encoding, desc->borders, &wide, &lod->deviation, &(uint32_t){0}));
        lod->error = fmaxf(lod->error, DEVIATION_SHARE * lod->deviation);
    }
    TRY(patch_concatenate(arena, &wide, &plan->kept, out));
    memcpy(out->materials, wide.materials, wide.triangle_count * sizeof *out->materials);
    memcpy(out->materials + wide.triangle_count, plan->kept.materials,
           plan->kept.triangle_count * sizeof *out->materials);
    TRY(patch_weld(arena, out));
    return normal_offsets_find(arena, desc->encoding, lod->deviation, out, &lod->error);
}

/* Flakes are smaller than sparse cells, which hides some of the source's spread from the next level. They are larger
 * than dense ones, which may raise the error. */
static void measure_flakes(const Cells *cells, const Element *flakes, Lod *lod) {
    double area = 0, lost = 0, size = 0;
    for (uint32_t i = 0; i < cells->count; i++) {
        const Cell *cell = &cells->items[i];
        Tensor covariance = tensor_of_triangle(flakes[i].offsets);
        float radius = cell_radius(cell), own = tensor_trace(covariance) - tensor_elongation(cell->own);
        area += flakes[i].area;
        lost += (double)flakes[i].area * (radius * radius - fmaxf(own, 0));
        size += (double)flakes[i].area * fmaxf(own, 0);
    }
    lod->spread = fmaxf(lod->spread + (float)(lost / area), 0);
    lod->error = fmaxf(lod->error, (float)sqrt(size / area) / FLAKE_RADIUS);
}

static ScreeResult describe_group(Arena *arena, const SimplifyDesc *desc, const CookedCluster *clusters,
                                  const uint32_t *members, const Patch *patch, const Group *group, Foliage *out) {
    Vec3 *baked = NULL;
    *out = (Foliage){.desc = desc, .patch = patch, .lod = group->lod};
    TRY(foliage_parts_find(arena, patch, desc->encoding->face_states, desc->borders, &out->parts));
    TRY(elements_read_baked(arena, clusters, members, group->member_count, &baked));
    TRY(elements_describe(arena, desc->encoding, patch, baked, &out->elements));
    return find_kinds(arena, out);
}

typedef struct Sampling {
    const SimplifyDesc *desc;
    const CookedCluster *clusters;
    const uint32_t *members;
    const GroupList *groups;
    uint32_t count;
    float errors[SAMPLED_GROUPS];
} Sampling;

static ScreeResult sample_group(Arena *arena, Sampling *sampling, uint32_t index) {
    size_t group_count = sampling->groups->count;
    Group group = sampling->groups->items[(2 * index + 1) * group_count / (2 * (size_t)sampling->count)];
    const uint32_t *members = sampling->members + group.first_member;
    Patch patch;
    Foliage foliage;
    TRY(clusters_join(arena, sampling->desc->encoding, sampling->clusters, members, group.member_count, &patch));
    group_enclose(sampling->clusters, members, &group);
    TRY(describe_group(arena, sampling->desc, sampling->clusters, members, &patch, &group, &foliage));
    bool is_small =
        group_count <= SMALL_LEVEL_GROUPS &&
        group_count * group.triangle_count <= sampling->desc->encoding->foliage->source_triangles / SMALL_LEVEL_DIVISOR;
    return search_error(&foliage, is_small ? SMALL_LEVEL_KEPT_SHARE : KEPT_SHARE, &sampling->errors[index]);
}

static ScreeResult sample_job(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    Arena arena = {0};
    ScreeResult result = sample_group(&arena, user, index);
    arena_free(&arena);
    return result;
}

static int compare_errors(const void *first, const void *second) {
    const float *a = first, *b = second;
    return (*a > *b) - (*a < *b);
}

ScreeResult foliage_choose_error(Jobs *jobs, const CookedCluster *clusters, const uint32_t *members,
                                 const GroupList *groups, SimplifyDesc *desc) {
    Sampling sampling = {desc, clusters, members, groups, (uint32_t)MIN(groups->count, SAMPLED_GROUPS), {0}};
    TRY(jobs_for(jobs, sampling.count, sample_job, &sampling));
    qsort(sampling.errors, sampling.count, sizeof *sampling.errors, compare_errors);
    desc->max_error = sampling.errors[sampling.count / 2];
    return SCREE_OK;
}

ScreeResult foliage_make_parents(Arena *arena, const SimplifyDesc *desc, const CookedCluster *clusters,
                                 const uint32_t *members, const Patch *patch, Group *group, ClusterList *parents) {
    const Encoding *encoding = desc->encoding;
    Foliage foliage;
    TRY(describe_group(arena, desc, clusters, members, patch, group, &foliage));
    Plan plan;
    Patch solids;
    TRY(make_plan(arena, &foliage, fmaxf(desc->max_error, MIN_ERROR_GROWTH * group->lod.error), &plan));
    group->lod = plan.lod;
    TRY(make_solids(arena, desc, &plan, &group->lod, &solids));
    TRY(clusters_build(arena, encoding, &solids, parents));
    if (!plan.cells.count)
        return SCREE_OK;

    FittedFlakes flakes;
    FitDesc fit = {.elements = foliage.elements,
                   .keys = patch->materials,
                   .element_count = patch->triangle_count,
                   .cells = &plan.cells,
                   .radius = plan.radius,
                   .growth = plan.growth,
                   .mesh = encoding->foliage,
                   .is_whole = desc->error_samples && !solids.triangle_count};
    TRY(flakes_fit(arena, &fit, &flakes));
    measure_flakes(&plan.cells, flakes.items, &group->lod);
    for (uint32_t i = 0; i < plan.cells.count; i++) { /* the UVs of a masked flake include what its mask hid */
        FaceState face_state = face_state_of_key(encoding->face_states, patch->materials[flakes.models[i]]);
        group->has_baked_parents |=
            flakes.items[i].bakes && encoding->materials[face_state.material].factors.alpha_mode != SCREE_ALPHA_OPAQUE;
    }
    return flake_clusters_build(arena, encoding, patch, &flakes, plan.cells.count, parents);
}
