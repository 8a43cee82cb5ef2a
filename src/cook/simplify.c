/* Simplifies one group. The main method is edge collapse with quadric error metrics (Garland and Heckbert, "Surface
 * Simplification Using Quadric Error Metrics", 1997) and attribute weights: manifold.c's, or else meshoptimizer's.
 * reduce() falls back on rougher methods when that stalls. The deviation is then measured rather than taken from the
 * quadrics, and thin regions get their coverage back. */
#include "cook/simplify.h"

#include "cook/aggregate.h"
#include "cook/charts.h"
#include "cook/deformation/collapse.h"
#include "cook/deformation/posed.h"
#include "cook/error_driven.h"
#include "cook/manifold.h"
#include "cook/opacity.h"
#include "cook/quadrics.h"
#include "cook/tangles.h"

#include <float.h>
#include <string.h>

enum {
    STATIC_ATTRIBUTES = 3 + 2 * CLUSTER_UV_SETS + 4,
    SHADING_ATTRIBUTES = STATIC_ATTRIBUTES + TURN_ATTRIBUTES,
    MAX_ATTRIBUTES = SHADING_ATTRIBUTES + POSE_ATTRIBUTES,
    FILLED_MIN_CLUSTERS = 4, /* from this many on, the target is a whole number of clusters */
    TANGLE_MIN_TRIANGLES = 2 * CLUSTER_MAX_TRIANGLES,
    PRESERVING_ROUNDS = 3,
    BOUNDING_ROUNDS = 8,
    RING_TRIANGLES = 6, /* about as many as one collapse changes */
};

_Static_assert((int)MAX_ATTRIBUTES <= QUADRIC_MAX_ATTRIBUTES, "manifold.c has room for them");

/* meshoptimizer counts a change of an attribute over a region as a distance: weight * change * the region's width. */
#define NORMAL_WEIGHT 0.15F
#define COLOR_WEIGHT 1.0F
#define POSE_WEIGHT 0.4F

/* If more than this share of the triangles remains, the next and rougher method is tried. */
#define SEAMS_STALL_SHARE 0.7
#define COLLAPSES_STALL_SHARE 0.85
#define KEPT_SEAMS_ERROR_WIDTHS 1.5F

/* Quadrics underestimate the loss of fins and spikes. A deviation of this many times their estimate counts as such a
 * loss. */
#define LOST_FEATURE_RATIO 2.0F

/* With a given error: how much of it the quadrics may estimate, and how large the measured deviation may be. */
#define ESTIMATED_ERROR_SHARE 0.55F
#define ALLOWED_DEVIATION_ERRORS 1.2F
#define LOST_ERRORS 0.9F

/* Regions that are narrower than this many deviations are thin. To become flakes they must also be narrower than this
 * many typical widths: when wires vanish, the deviation is too large a measure for the solid that holds them. */
#define THIN_DEVIATIONS 8.0F
#define FLAKED_TYPICAL_WIDTHS 4.0F
#define THIN_MARGIN 0.125F /* of the mesh's diagonal */

typedef struct Simplifier {
    Arena *arena;
    const SimplifyDesc *desc;
    Patch source;      /* each vertex has the material of its triangles */
    Patch start;       /* the source without the thinned-out loose parts; every method's input */
    float start_width; /* of its triangles */
    uint32_t target_triangles;
    uint32_t *position_ids; /* per vertex, the first one at its position */
    uint8_t *locks;
    uint64_t *boundary; /* per position id, from boundary_add_triangle */
    LooseParts loose;
    float *limits; /* for deviation_measure */
    uint32_t attribute_count;
    float *attributes;
    float weights[MAX_ATTRIBUTES];
} Simplifier;

/* The result of a method. Its patch has the source's vertex numbering, and gets its materials last. */
typedef struct Outcome {
    Patch patch;
    SimplifyCost cost;
    bool is_measured;             /* the method has found the deviation itself */
    const uint32_t *position_ids; /* if the method has moved vertices to the positions of others; else NULL */
} Outcome;

typedef ScreeResult Method(const Simplifier *simplifier, Outcome *out);

/* Splits vertices at material borders, since meshoptimizer can only see those as attribute seams. */
static ScreeResult split_by_material(Arena *arena, Patch *patch) {
    if (patch_has_one_material(patch)) {
        for (uint32_t v = 0; v < patch->vertex_count; v++)
            patch->vertices[v].material = patch->materials[0];
        return SCREE_OK;
    }
    Vertex *vertices = NULL;
    patch->vertex_count = 3 * patch->triangle_count;
    TRY(ARENA_ALLOCATE(arena, vertices, patch->vertex_count));
    for (uint32_t i = 0; i < patch->vertex_count; i++) {
        vertices[i] = patch->vertices[patch->indices[i]];
        vertices[i].material = patch->materials[i / 3];
        patch->indices[i] = i;
    }
    patch->vertices = vertices;
    return patch_weld(arena, patch);
}

static ScreeResult rejoin_materials(Arena *arena, Patch *patch) {
    for (uint32_t t = 0; t < patch->triangle_count; t++) {
        uint32_t second = patch->vertices[patch->indices[3 * t + 1]].material;
        uint32_t third = patch->vertices[patch->indices[3 * t + 2]].material;
        patch->materials[t] = second == third ? second : patch->vertices[patch->indices[3 * t]].material;
    }
    for (uint32_t v = 0; v < patch->vertex_count; v++)
        patch->vertices[v].material = 0;
    patch_drop_collapsed(patch);
    return patch_weld(arena, patch);
}

static ScreeResult find_locks(Simplifier *simplifier) {
    Arena *arena = simplifier->arena;
    const Patch *patch = &simplifier->source;
    uint32_t *position_ids = NULL;
    uint8_t *locks = NULL;
    uint64_t *boundary = NULL;
    TRY(ARENA_ALLOCATE(arena, position_ids, patch->vertex_count));
    TRY(ARENA_ALLOCATE(arena, locks, patch->vertex_count));
    TRY(ARENA_ALLOCATE(arena, boundary, patch->vertex_count));
    TRY(patch_position_ids(arena, patch, position_ids));
    for (const uint32_t *c = patch->indices; c < patch->indices + 3 * patch->triangle_count; c += 3)
        boundary_add_triangle(boundary, position_ids[c[0]], position_ids[c[1]], position_ids[c[2]]);
    for (uint32_t v = 0; v < patch->vertex_count; v++) {
        if (boundary[v] && borders_contain(simplifier->desc->borders, patch->vertices[v].position))
            locks[v] |= meshopt_SimplifyVertex_Lock;
        if (position_ids[v] != v && vertices_are_seam(&patch->vertices[v], &patch->vertices[position_ids[v]]))
            locks[position_ids[v]] |= meshopt_SimplifyVertex_Protect;
    }
    for (uint32_t v = 0; v < patch->vertex_count; v++)
        locks[v] = locks[position_ids[v]];
    simplifier->position_ids = position_ids;
    simplifier->locks = locks;
    simplifier->boundary = boundary;
    return SCREE_OK;
}

/* The UV weight that makes a texture's slide along the surface cost the distance that it slides. */
static float uv_weight(const Patch *patch, uint32_t set) {
    double area = 0;
    for (const uint32_t *c = patch->indices; c < patch->indices + 3 * patch->triangle_count; c += 3) {
        const int32_t *a = patch->vertices[c[0]].uvs[set];
        const int32_t *b = patch->vertices[c[1]].uvs[set];
        const int32_t *d = patch->vertices[c[2]].uvs[set];
        area += fabs((double)(b[0] - a[0]) * (d[1] - a[1]) - (double)(b[1] - a[1]) * (d[0] - a[0])) / 2;
    }
    return area > 0 ? (float)(1 / sqrt(RING_TRIANGLES * area / patch->triangle_count)) : 0;
}

static float triangle_width(const Patch *patch) {
    float area = 0;
    for (uint32_t t = 0; t < patch->triangle_count; t++)
        area += patch_triangle_area(patch, t);
    return sqrtf(area / (float)patch->triangle_count);
}

/* Like a texture's slide, a vertex's move in a pose costs its distance. A morphed normal counts like a stored one. */
static void gather_pose_attributes(Simplifier *simplifier) {
    const Patch *patch = &simplifier->source;
    float ring_width = sqrtf(RING_TRIANGLES) * fmaxf(triangle_width(patch), 1);
    bool turns = posed_turns(simplifier->desc->encoding->deformed, patch, MAX_ATTRIBUTES,
                             simplifier->attributes + STATIC_ATTRIBUTES);
    for (uint32_t k = STATIC_ATTRIBUTES; k < SHADING_ATTRIBUTES; k++)
        simplifier->weights[k] = turns ? NORMAL_WEIGHT : 0;
    for (uint32_t k = SHADING_ATTRIBUTES; k < MAX_ATTRIBUTES; k++)
        simplifier->weights[k] = POSE_WEIGHT / ring_width;
    posed_attributes(simplifier->desc->encoding->deformed, patch, MAX_ATTRIBUTES,
                     simplifier->attributes + SHADING_ATTRIBUTES);
}

static ScreeResult gather_attributes(Simplifier *simplifier) {
    const Encoding *encoding = simplifier->desc->encoding;
    const Patch *patch = &simplifier->source;
    float *weight = simplifier->weights;
    for (int axis = 0; axis < 3; axis++)
        *weight++ = NORMAL_WEIGHT;
    for (uint32_t set = 0; set < CLUSTER_UV_SETS; set++, weight += 2)
        weight[0] = weight[1] = cluster_has_uvs(encoding->flags, set) ? uv_weight(patch, set) : 0;
    for (int channel = 0; channel < 4; channel++)
        *weight++ = encoding->flags & CLUSTER_HAS_COLORS ? COLOR_WEIGHT / 255 : 0;

    bool is_posed = encoding->deformed && !posed_is_rigid(patch);
    simplifier->attribute_count = is_posed ? MAX_ATTRIBUTES : STATIC_ATTRIBUTES;
    TRY(ARENA_ALLOCATE(simplifier->arena, simplifier->attributes, patch->vertex_count * simplifier->attribute_count));
    float *next = simplifier->attributes;
    for (const Vertex *vertex = patch->vertices; vertex < patch->vertices + patch->vertex_count; vertex++) {
        Vec3 normal = octahedral_decode(vertex->normal, encoding->normal_bits);
        for (uint32_t axis = 0; axis < 3; axis++)
            *next++ = vec3_axis(normal, axis);
        /* Small numbers keep the quadrics precise. */
        for (uint32_t set = 0; set < CLUSTER_UV_SETS; set++)
            for (int axis = 0; axis < 2; axis++)
                *next++ = (float)(vertex->uvs[set][axis] - patch->vertices->uvs[set][axis]);
        for (int channel = 0; channel < 4; channel++)
            *next++ = vertex->color[channel];
        next += simplifier->attribute_count - STATIC_ATTRIBUTES;
    }
    if (is_posed)
        gather_pose_attributes(simplifier);
    return SCREE_OK;
}

/* Limits each vertex's deviation. A part that vanishes counts with its size, however far it was from the rest. A locked
 * vertex has not moved, so its limit is 0. */
static ScreeResult find_limits(Simplifier *simplifier) {
    const LooseParts *loose = &simplifier->loose;
    TRY(ARENA_ALLOCATE(simplifier->arena, simplifier->limits, simplifier->source.vertex_count));
    for (uint32_t v = 0; v < simplifier->source.vertex_count; v++)
        if (!(simplifier->locks[v] & meshopt_SimplifyVertex_Lock))
            simplifier->limits[v] = loose_part_size(&loose->parts[loose->of_vertex[v]]);
    return SCREE_OK;
}

static ScreeResult measure(const Simplifier *simplifier, Outcome *outcome) {
    if (!outcome->is_measured)
        TRY(deviation_measure(simplifier->arena, &simplifier->source, simplifier->limits, &outcome->patch,
                              &outcome->cost.deviation));
    outcome->is_measured = false;
    return loose_count_vanished(simplifier->arena, &simplifier->loose, &simplifier->source, &outcome->patch,
                                &outcome->cost.deviation);
}

static ScreeResult copy_indices(Arena *arena, Patch *patch) {
    patch->indices = arena_copy(arena, patch->indices, 3 * (size_t)patch->triangle_count * sizeof *patch->indices);
    return patch->indices ? SCREE_OK : SCREE_ERROR_MEMORY;
}

/* The methods. On entry, `out` holds a copy of `start`. */

static ScreeResult collapse_by_deviation(const Simplifier *simplifier, Outcome *out) {
    ErrorDrivenDesc desc = {.encoding = simplifier->desc->encoding,
                            .position_ids = simplifier->position_ids,
                            .limits = simplifier->limits,
                            .error_samples = simplifier->desc->error_samples,
                            .target_triangles = simplifier->target_triangles,
                            .normal_weight = NORMAL_WEIGHT};
    return error_driven_simplify(simplifier->arena, &desc, &out->patch, &out->cost.error);
}

static ScreeResult collapse_in_poses(const Simplifier *simplifier, Outcome *out) {
    PosedCollapseDesc desc = {.mesh = simplifier->desc->encoding->deformed,
                              .position_ids = simplifier->position_ids,
                              .limits = simplifier->limits,
                              .attributes = simplifier->attributes,
                              .weights = simplifier->weights,
                              .attribute_count = MIN(simplifier->attribute_count, SHADING_ATTRIBUTES),
                              .attribute_stride = simplifier->attribute_count,
                              .ring_width = sqrtf(RING_TRIANGLES) * simplifier->start_width,
                              .target_triangles = simplifier->target_triangles};
    PosedCollapse result;
    TRY(posed_collapse(simplifier->arena, &desc, &out->patch, &result));
    out->cost.error = result.attribute_error;
    out->position_ids = result.position_ids;
    return SCREE_OK;
}

static MeshoptSimplifyDesc describe(const Simplifier *simplifier, float max_error) {
    return (MeshoptSimplifyDesc){.triangles = patch_triangles(&simplifier->start),
                                 .locks = simplifier->locks,
                                 .target_index_count = 3 * (size_t)simplifier->target_triangles,
                                 .max_error = max_error,
                                 .attributes = simplifier->attributes,
                                 .weights = simplifier->weights,
                                 .attribute_count = simplifier->attribute_count,
                                 .options = meshopt_SimplifyErrorAbsolute | meshopt_SimplifyPermissive};
}

static ScreeResult collapse_up_to(const Simplifier *simplifier, float max_error, Outcome *out) {
    MeshoptSimplifyDesc desc = describe(simplifier, max_error);
    return guarded_collapse_edges(&desc, out->patch.indices, &out->patch.triangle_count, &out->cost.error);
}

/* Keeps seams, but stops before that distorts the shape: collapsing across them costs only a triangle's width. */
static ScreeResult collapse_edges(const Simplifier *simplifier, Outcome *out) {
    float max_error = KEPT_SEAMS_ERROR_WIDTHS * simplifier->start_width;
    ManifoldDesc desc = {describe(simplifier, max_error), simplifier->position_ids, simplifier->limits};
    ManifoldResult result = {0};
    if (simplifier->start.triangle_count == simplifier->source.triangle_count)
        TRY(manifold_simplify(simplifier->arena, &desc, &out->patch, &result));
    out->cost = (SimplifyCost){.deviation = result.deviation, .error = result.error};
    out->is_measured = result.is_done;
    return result.is_done ? SCREE_OK : collapse_up_to(simplifier, max_error, out);
}

static ScreeResult collapse_across_seams(const Simplifier *simplifier, Outcome *out) {
    for (uint32_t v = 0; v < simplifier->start.vertex_count; v++)
        simplifier->locks[v] &= meshopt_SimplifyVertex_Lock;
    TRY(collapse_up_to(simplifier, FLT_MAX, out));
    if (!patch_has_one_material(&simplifier->source))
        out->cost.error = FLT_MAX; /* no attribute measures a change of material */
    return SCREE_OK;
}

static ScreeResult merge_cells(const Simplifier *simplifier, Outcome *out) {
    MeshoptSimplifyDesc desc = describe(simplifier, FLT_MAX);
    out->cost.error = FLT_MAX; /* it ignores attributes */
    return guarded_merge_cells(&desc, out->patch.indices, &out->patch.triangle_count);
}

/* The last resort, for piles and for tangles: hundreds of triangles without borders that even vertex clustering cannot
 * reduce. Neither has a surface that could crack. */
static ScreeResult drop_half(const Simplifier *simplifier, Outcome *out) {
    Patch *patch = &out->patch;
    if (patch->triangle_count <= TANGLE_MIN_TRIANGLES || (simplifier->desc->borders->slots && !tangles_is_pile(patch)))
        return SCREE_OK;
    patch->triangle_count /= 2;
    for (uint32_t i = 0; i < 3 * patch->triangle_count; i++)
        patch->indices[i] = patch->indices[i + i / 3 * 3];
    out->cost.error = FLT_MAX;
    return SCREE_OK;
}

static ScreeResult run(const Simplifier *simplifier, Method *method, Outcome *out) {
    *out = (Outcome){.patch = simplifier->start};
    TRY(copy_indices(simplifier->arena, &out->patch));
    return method(simplifier, out);
}

/* If `best` still has more than `share` of the triangles, runs the method, and takes its outcome if that has fewer, but
 * not none. Each share is above the target's, as meshoptimizer requires a target of at most its input. */
static ScreeResult fall_back(const Simplifier *simplifier, double share, Method *method, Outcome *best) {
    if (best->patch.triangle_count <= share * simplifier->source.triangle_count)
        return SCREE_OK;
    Outcome outcome;
    TRY(run(simplifier, method, &outcome));
    if (outcome.patch.triangle_count && outcome.patch.triangle_count < best->patch.triangle_count)
        *best = outcome;
    return SCREE_OK;
}

/* Locks the vertices that ended up far from the result and collapses again, for a few rounds, as that may lose others.
 * One lost spike would raise the error of every ancestor in the DAG. */
static ScreeResult preserve_features(const Simplifier *simplifier, Outcome *best) {
    float allowed = fmaxf(LOST_FEATURE_RATIO * best->cost.error, grid_quantum(simplifier->start_width));
    if (simplifier->start.triangle_count < simplifier->source.triangle_count || best->position_ids)
        return SCREE_OK;
    Outcome latest = *best;
    for (int round = 0; round < PRESERVING_ROUNDS && best->cost.deviation > allowed; round++) {
        bool *lost = NULL;
        TRY(ARENA_ALLOCATE(simplifier->arena, lost, simplifier->source.vertex_count));
        TRY(deviation_find_lost(simplifier->arena, &simplifier->source, simplifier->limits, &latest.patch, allowed,
                                lost));
        bool any = false;
        for (uint32_t v = 0; v < simplifier->source.vertex_count; v++) {
            any |= lost[v] && !(simplifier->locks[v] & meshopt_SimplifyVertex_Lock);
            simplifier->locks[v] |= lost[v] ? meshopt_SimplifyVertex_Lock : 0;
        }
        if (!any)
            break;
        TRY(run(simplifier, collapse_edges, &latest));
        uint32_t count = latest.patch.triangle_count;
        if (!count || count > MAX(simplifier->target_triangles, best->patch.triangle_count))
            break;
        TRY(measure(simplifier, &latest));
        if (fmaxf(latest.cost.deviation, latest.cost.error) < best->cost.deviation)
            *best = latest;
    }
    return SCREE_OK;
}

static ScreeResult reduce(const Simplifier *simplifier, Outcome *best) {
    *best = (Outcome){.patch = simplifier->start};
    bool only_normals = !simplifier->desc->encoding->flags && patch_has_one_material(&simplifier->source);
    if (simplifier->desc->use_error_driven && simplifier->desc->encoding->deformed)
        TRY(fall_back(simplifier, SEAMS_STALL_SHARE, collapse_in_poses, best));
    if (simplifier->desc->use_error_driven && only_normals)
        TRY(fall_back(simplifier, SEAMS_STALL_SHARE, collapse_by_deviation, best));
    TRY(fall_back(simplifier, SEAMS_STALL_SHARE, collapse_edges, best));
    TRY(fall_back(simplifier, SEAMS_STALL_SHARE, collapse_across_seams, best));
    TRY(fall_back(simplifier, COLLAPSES_STALL_SHARE, merge_cells, best));
    bool is_pile = best->patch.triangle_count > simplifier->target_triangles && tangles_is_pile(&simplifier->start);
    TRY(fall_back(simplifier, is_pile ? SEAMS_STALL_SHARE : COLLAPSES_STALL_SHARE, drop_half, best));
    TRY(measure(simplifier, best));
    return preserve_features(simplifier, best);
}

static uint32_t choose_target(uint32_t triangle_count) {
    uint32_t clusters = (triangle_count / 2 + CLUSTER_MAX_TRIANGLES / 2) / CLUSTER_MAX_TRIANGLES;
    return clusters >= FILLED_MIN_CLUSTERS ? clusters * CLUSTER_MAX_TRIANGLES : triangle_count / 2;
}

static ScreeResult prepare(Simplifier *simplifier) {
    Arena *arena = simplifier->arena;
    TRY(split_by_material(arena, &simplifier->source));
    TRY(find_locks(simplifier));
    TRY(gather_attributes(simplifier));
    TRY(loose_find(arena, &simplifier->source, simplifier->position_ids, simplifier->locks, &simplifier->loose));
    TRY(find_limits(simplifier));
    simplifier->start = simplifier->source;
    TRY(copy_indices(arena, &simplifier->start));
    TRY(loose_thin(arena, &simplifier->loose, &simplifier->start));
    simplifier->start_width = simplifier->loose.count == 1
                                  ? sqrtf(simplifier->loose.parts->area / (float)simplifier->start.triangle_count)
                                  : triangle_width(&simplifier->start);
    return SCREE_OK;
}

/* The box that restored thin geometry may fill. It is larger than the mesh's, since what replaces a flat field of parts
 * must be thicker than the field to have its coverage from the side. */
static Box thin_limits(const Simplifier *simplifier) {
    Box box = simplifier->desc->encoding->box;
    float margin = THIN_MARGIN * box_diagonal(box);
    Box grown = box_grow(box, margin);
    return box_union(box, (Box){grid_round(grown.low, margin), grid_round(grown.high, margin)});
}

static ThinDesc describe_thin(const Simplifier *simplifier) {
    return (ThinDesc){&simplifier->source, simplifier->position_ids, simplifier->locks, simplifier->boundary,
                      &simplifier->loose};
}

/* Restores the area of thin regions and small parts, and measures the deviation again. */
static ScreeResult restore_area(const Simplifier *simplifier, const ThinRegions *thin, Outcome *outcome) {
    Arena *arena = simplifier->arena;
    Box limits = thin->triangle_count ? thin_limits(simplifier) : simplifier->desc->encoding->box;
    ThinDesc desc = describe_thin(simplifier);
    desc.position_ids = outcome->position_ids ? outcome->position_ids : desc.position_ids;
    Vertex *unmoved = outcome->patch.vertices;
    if (thin->triangle_count)
        TRY(thin_restore_area(arena, &desc, thin, outcome->cost.deviation, limits, &outcome->patch));
    TRY(loose_regrow(arena, &simplifier->loose, outcome->cost.deviation, limits, &outcome->patch));
    if (simplifier->desc->encoding->deformed && outcome->patch.vertices != unmoved)
        TRY(posed_undo_merges(arena, unmoved, &outcome->patch));
    return outcome->patch.vertices != unmoved ? measure(simplifier, outcome) : SCREE_OK;
}

static ScreeResult collapse(const Simplifier *simplifier, Outcome *out) {
    TRY(reduce(simplifier, out));
    /* Wrong attributes show only on their own triangle, so its width bounds their error. */
    out->cost.error = fminf(out->cost.error, triangle_width(&out->patch));
    return SCREE_OK;
}

/* Simplifies the triangles that are not thin. If they are at most half of the patch, it stops at `error`. */
static ScreeResult simplify_solid(const Simplifier *whole, const ThinRegions *thin, float error, Outcome *out) {
    Arena *arena = whole->arena;
    ThinDesc desc = describe_thin(whole);
    SimplifyDesc solid_desc = *whole->desc;
    solid_desc.error_samples = NULL;
    Simplifier solid = {.arena = arena, .desc = &solid_desc};
    *out = (Outcome){0};
    TRY(thin_remove(arena, &desc, thin, &solid.source));
    if (!solid.source.triangle_count)
        return SCREE_OK;
    for (uint32_t t = 0; t < solid.source.triangle_count; t++)
        solid.source.materials[t] = solid.source.vertices[solid.source.indices[3 * t]].material;
    solid.target_triangles = solid.source.triangle_count / 2;
    TRY(patch_weld(arena, &solid.source));
    TRY(prepare(&solid));
    if (2 * solid.source.triangle_count > whole->source.triangle_count) {
        TRY(collapse(&solid, out));
    } else {
        out->patch = solid.start;
        TRY(copy_indices(arena, &out->patch));
        TRY(collapse_up_to(&solid, error, out));
        if (out->patch.triangle_count)
            TRY(measure(&solid, out));
        if (!out->patch.triangle_count || out->cost.deviation > LOST_FEATURE_RATIO * error)
            *out = (Outcome){.patch = solid.source};
    }
    TRY(restore_area(&solid, &(ThinRegions){0}, out));
    return charts_repair(arena, &solid.source, solid_desc.encoding->flags, &out->patch);
}

/* Replaces `best` with flakes and the simplified rest, and sets `flaked`, if that preserves coverage better. */
static ScreeResult try_flakes(const Simplifier *simplifier, const ThinRegions *thin, Outcome *best, bool *flaked) {
    Arena *arena = simplifier->arena;
    ThinDesc desc = describe_thin(simplifier);
    AggregateDesc aggregate = {.encoding = simplifier->desc->encoding,
                               .source = &desc,
                               .thin = thin,
                               .collapsed = &best->patch,
                               .deviation = best->cost.deviation,
                               .was_thinned = simplifier->start.triangle_count < simplifier->source.triangle_count,
                               .limits = thin_limits(simplifier)};
    Outcome flakes = {0};
    TRY(aggregate_try(arena, &aggregate, &flakes.patch, &flakes.cost.deviation));
    if (!flakes.patch.triangle_count)
        return SCREE_OK;
    Outcome solid;
    TRY(simplify_solid(simplifier, thin, flakes.cost.deviation, &solid));
    uint32_t count = solid.patch.triangle_count + flakes.patch.triangle_count;
    if (count > COLLAPSES_STALL_SHARE * simplifier->source.triangle_count)
        return SCREE_OK;
    *flaked = true;
    best->cost.deviation = fmaxf(solid.cost.deviation, flakes.cost.deviation);
    best->cost.error = solid.cost.error;
    return patch_concatenate(arena, &solid.patch, &flakes.patch, &best->patch);
}

/* Edge collapses close the holes of a grille and flatten a wire. If moving vertices does not restore the coverage,
 * flakes replace the thin regions, and the outcome no longer has the source's vertex numbering. */
static ScreeResult keep_coverage(const Simplifier *simplifier, Outcome *best, bool *flaked) {
    ThinDesc desc = describe_thin(simplifier);
    ThinRegions thin;
    float width = THIN_DEVIATIONS * best->cost.deviation;
    TRY(thin_find(simplifier->arena, &desc, width, &thin));
    best->cost.is_thin = 2 * thin.triangle_count > simplifier->source.triangle_count;
    TRY(restore_area(simplifier, &thin, best));
    if (simplifier->desc->encoding->deformed) /* a flake is rigid, and what it replaces may not be */
        return SCREE_OK;
    if (thin.triangle_count)
        TRY(thin_find(simplifier->arena, &desc, fminf(width, FLAKED_TYPICAL_WIDTHS * thin.typical_width), &thin));
    return thin.triangle_count ? try_flakes(simplifier, &thin, best, flaked) : SCREE_OK;
}

/* Collapses edges up to the descriptor's error. What strays further than that is locked, and the rest done again. */
static ScreeResult collapse_within_error(Simplifier *simplifier, Outcome *out) {
    const Patch *source = &simplifier->source;
    float error = simplifier->desc->max_error;
    simplifier->start = *source;
    simplifier->target_triangles = 0;
    bool crosses_seams = error > KEPT_SEAMS_ERROR_WIDTHS * triangle_width(source), *lost = NULL;
    for (uint32_t v = 0; crosses_seams && v < source->vertex_count; v++)
        simplifier->locks[v] &= meshopt_SimplifyVertex_Lock;
    TRY(ARENA_ALLOCATE(simplifier->arena, lost, source->vertex_count));
    for (int round = 0; round < BOUNDING_ROUNDS; round++) {
        *out = (Outcome){.patch = *source};
        TRY(copy_indices(simplifier->arena, &out->patch));
        TRY(collapse_up_to(simplifier, ESTIMATED_ERROR_SHARE * error, out));
        if (!out->patch.triangle_count)
            break;
        TRY(measure(simplifier, out));
        if (out->cost.deviation <= ALLOWED_DEVIATION_ERRORS * error)
            return SCREE_OK;
        TRY(deviation_find_lost(simplifier->arena, source, simplifier->limits, &out->patch, LOST_ERRORS * error, lost));
        for (uint32_t v = 0; v < source->vertex_count; v++)
            simplifier->locks[v] |= lost[v] ? meshopt_SimplifyVertex_Lock : 0;
    }
    *out = (Outcome){.patch = *source};
    return SCREE_OK;
}

static ScreeResult simplify_within_error(Simplifier *simplifier, Outcome *out) {
    TRY(collapse_within_error(simplifier, out));
    ThinDesc desc = describe_thin(simplifier);
    ThinRegions thin;
    TRY(thin_find(simplifier->arena, &desc, THIN_DEVIATIONS * out->cost.deviation, &thin));
    TRY(restore_area(simplifier, &thin, out));
    return charts_repair(simplifier->arena, &simplifier->source, simplifier->desc->encoding->flags, &out->patch);
}

ScreeResult simplify_patch(Arena *arena, const SimplifyDesc *desc, Patch *patch, SimplifyCost *cost) {
    Simplifier simplifier = {
        .arena = arena, .desc = desc, .source = *patch, .target_triangles = choose_target(patch->triangle_count)};
    Outcome outcome;
    bool flaked = false;
    BlendedArea blended = opacity_measure(desc->encoding, patch);
    TRY(prepare(&simplifier));
    if (desc->max_error > 0) {
        TRY(simplify_within_error(&simplifier, &outcome));
        *patch = outcome.patch;
        *cost = outcome.cost;
        return rejoin_materials(arena, patch);
    }
    TRY(collapse(&simplifier, &outcome));
    TRY(keep_coverage(&simplifier, &outcome, &flaked));
    PosedDesc posed = {desc->encoding->deformed, &simplifier.source, &outcome.patch,
                       &simplifier.loose,        simplifier.limits,  desc->error_samples != NULL};
    if (posed.mesh)
        TRY(posed_measure(arena, &posed, &outcome.cost.deviation));
    if (desc->error_samples)
        TRY(deviation_update_error_samples(arena, &simplifier.source, simplifier.limits, &outcome.patch,
                                           desc->error_samples, &outcome.cost.deviation));
    if (!flaked)
        TRY(charts_repair(arena, &simplifier.source, desc->encoding->flags, &outcome.patch));
    *patch = outcome.patch;
    *cost = outcome.cost;
    TRY(rejoin_materials(arena, patch));
    if (blended.triangle_count && !flaked)
        cost->error =
            fmaxf(cost->error, opacity_error(blended, opacity_measure(desc->encoding, patch), cost->deviation));
    return SCREE_OK;
}
