#include "cook/simplify.h"

#include "cook/deviation.h"
#include "cook/loose.h"

#include <float.h>
#include <meshoptimizer.h>
#include <string.h>

enum {
    MAX_ATTRIBUTES = 3 + 2 * CLUSTER_UV_SETS + 4,
    FILLED_LEAST_CLUSTERS = 4, /* from this many on, the target is a whole number of clusters */
    RING_TRIANGLES = 6,        /* about as many as one collapse changes */
};

/* meshoptimizer counts a change of an attribute over a region as a distance: weight * change * the region's width. */
#define NORMAL_WEIGHT 0.15F
#define COLOR_WEIGHT 1.0F

/* Shares of the triangles: when more remain, the next and rougher method gets its turn. */
#define SEAMS_STALL_SHARE 0.7
#define COLLAPSES_STALL_SHARE 0.85

typedef struct Simplifier {
    Patch source; /* each vertex has the material of its triangles */
    Patch result; /* shares the source's vertices; its materials are set last */
    uint32_t target_triangles;
    uint32_t *places; /* per vertex, the first one at its position */
    uint8_t *locks;
    float *attributes;
    float weights[MAX_ATTRIBUTES];
    float error;
} Simplifier;

/* Makes material borders into seams, which is all that meshoptimizer can know of them. */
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

static bool is_seam(const Vertex *a, const Vertex *b) {
    return a->material != b->material || memcmp(a->uvs, b->uvs, sizeof a->uvs) != 0;
}

static ScreeResult find_locks(Arena *arena, const Borders *borders, Simplifier *simplifier) {
    const Patch *patch = &simplifier->source;
    uint32_t *places = NULL;
    uint8_t *locks = NULL;
    uint64_t *rim = NULL;
    TRY(ARENA_ALLOCATE(arena, places, patch->vertex_count));
    TRY(ARENA_ALLOCATE(arena, locks, patch->vertex_count));
    TRY(ARENA_ALLOCATE(arena, rim, patch->vertex_count));
    meshopt_generatePositionRemap(places, &patch->vertices->position.x, patch->vertex_count, sizeof(Vertex));
    for (const uint32_t *c = patch->indices; c < patch->indices + 3 * patch->triangle_count; c += 3)
        rim_add_triangle(rim, places[c[0]], places[c[1]], places[c[2]]);
    for (uint32_t v = 0; v < patch->vertex_count; v++) {
        if (rim[v] && borders_contain(borders, patch->vertices[v].position))
            locks[v] |= meshopt_SimplifyVertex_Lock;
        if (places[v] != v && is_seam(&patch->vertices[v], &patch->vertices[places[v]]))
            locks[places[v]] |= meshopt_SimplifyVertex_Protect;
    }
    for (uint32_t v = 0; v < patch->vertex_count; v++)
        locks[v] = locks[places[v]];
    simplifier->places = places;
    simplifier->locks = locks;
    return SCREE_OK;
}

/* The weight at which a texture that slides along the surface counts as the distance that it slides. */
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

static ScreeResult gather_attributes(Arena *arena, const Encoding *encoding, Simplifier *simplifier) {
    const Patch *patch = &simplifier->source;
    float *weight = simplifier->weights;
    for (int axis = 0; axis < 3; axis++)
        *weight++ = NORMAL_WEIGHT;
    for (uint32_t set = 0; set < CLUSTER_UV_SETS; set++, weight += 2)
        weight[0] = weight[1] = cluster_has_uvs(encoding->flags, set) ? uv_weight(patch, set) : 0;
    for (int channel = 0; channel < 4; channel++)
        *weight++ = encoding->flags & CLUSTER_HAS_COLORS ? COLOR_WEIGHT / 255 : 0;

    TRY(ARENA_ALLOCATE(arena, simplifier->attributes, patch->vertex_count * MAX_ATTRIBUTES));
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
    }
    return SCREE_OK;
}

/* Takes a method's outcome as the result, if it has fewer triangles but not none. */
static void offer(Simplifier *simplifier, const uint32_t *indices, size_t index_count, float error) {
    if (!index_count || index_count >= 3 * (size_t)simplifier->result.triangle_count)
        return;
    memcpy(simplifier->result.indices, indices, index_count * sizeof *indices);
    simplifier->result.triangle_count = (uint32_t)(index_count / 3);
    simplifier->error = error;
}

static void collapse_edges(Simplifier *simplifier, const Patch *from, uint32_t *scratch) {
    float error = 0;
    size_t count = meshopt_simplifyWithAttributes(
        scratch, from->indices, 3 * (size_t)from->triangle_count, &from->vertices->position.x, from->vertex_count,
        sizeof(Vertex), simplifier->attributes, MAX_ATTRIBUTES * sizeof(float), simplifier->weights, MAX_ATTRIBUTES,
        simplifier->locks, 3 * (size_t)simplifier->target_triangles, FLT_MAX,
        meshopt_SimplifyErrorAbsolute | meshopt_SimplifyPermissive, &error);
    offer(simplifier, scratch, count, error);
}

static void merge_cells(Simplifier *simplifier, const Patch *from, uint32_t *scratch) {
    size_t count = meshopt_simplifySloppy(scratch, from->indices, 3 * (size_t)from->triangle_count,
                                          &from->vertices->position.x, from->vertex_count, sizeof(Vertex),
                                          simplifier->locks, 3 * (size_t)simplifier->target_triangles, FLT_MAX, NULL);
    offer(simplifier, scratch, count, FLT_MAX); /* it ignores attributes */
}

static bool remains_above(const Simplifier *simplifier, double share) {
    return simplifier->result.triangle_count > share * simplifier->source.triangle_count;
}

static ScreeResult copy_indices(Arena *arena, Patch *patch) {
    patch->indices = arena_copy(arena, patch->indices, 3 * (size_t)patch->triangle_count * sizeof *patch->indices);
    return patch->indices ? SCREE_OK : SCREE_ERROR_MEMORY;
}

/* Tries ever rougher methods, each from the same start. */
static ScreeResult reduce(Arena *arena, Simplifier *simplifier) {
    Patch from = simplifier->result;
    uint32_t *scratch = NULL;
    TRY(copy_indices(arena, &from));
    TRY(ARENA_ALLOCATE(arena, scratch, 3 * (size_t)from.triangle_count));
    if (remains_above(simplifier, SEAMS_STALL_SHARE))
        collapse_edges(simplifier, &from, scratch);
    if (!remains_above(simplifier, SEAMS_STALL_SHARE))
        return SCREE_OK;

    bool has_seams = false;
    for (uint32_t v = 0; v < from.vertex_count; v++) {
        has_seams |= (simplifier->locks[v] & meshopt_SimplifyVertex_Protect) != 0;
        simplifier->locks[v] &= meshopt_SimplifyVertex_Lock;
    }
    if (has_seams)
        collapse_edges(simplifier, &from, scratch);
    if (has_seams && !patch_has_one_material(&simplifier->source))
        simplifier->error = FLT_MAX; /* no attribute stands for materials */
    if (remains_above(simplifier, COLLAPSES_STALL_SHARE))
        merge_cells(simplifier, &from, scratch);
    return SCREE_OK;
}

/* However wrong a triangle's attributes are, they show only on the triangle. */
static float attribute_error_limit(const Patch *patch) {
    float area = 0;
    for (uint32_t t = 0; t < patch->triangle_count; t++)
        area += patch_triangle_area(patch, t);
    return sqrtf(area / (float)patch->triangle_count);
}

/* A part that vanishes counts with its size, however far it was from the rest. A locked vertex has not moved. */
static ScreeResult measure(Arena *arena, const Simplifier *simplifier, const LooseParts *loose, float *deviation) {
    float *limits = NULL;
    TRY(ARENA_ALLOCATE(arena, limits, simplifier->source.vertex_count));
    for (uint32_t v = 0; v < simplifier->source.vertex_count; v++)
        if (!(simplifier->locks[v] & meshopt_SimplifyVertex_Lock))
            limits[v] = loose_part_size(&loose->parts[loose->of_vertex[v]]);
    return deviation_measure(arena, &simplifier->source, limits, &simplifier->result, deviation);
}

static uint32_t choose_target(uint32_t triangle_count) {
    uint32_t clusters = (triangle_count / 2 + CLUSTER_MAX_TRIANGLES / 2) / CLUSTER_MAX_TRIANGLES;
    return clusters >= FILLED_LEAST_CLUSTERS ? clusters * CLUSTER_MAX_TRIANGLES : triangle_count / 2;
}

ScreeResult simplify_patch(Arena *arena, const Encoding *encoding, const Borders *borders, Patch *patch,
                           SimplifyCost *cost) {
    TRY(split_by_material(arena, patch));
    Simplifier simplifier = {
        .source = *patch, .result = *patch, .target_triangles = choose_target(patch->triangle_count)};
    Patch *result = &simplifier.result;
    LooseParts loose;
    TRY(copy_indices(arena, result));
    TRY(find_locks(arena, borders, &simplifier));
    TRY(gather_attributes(arena, encoding, &simplifier));
    TRY(loose_find(arena, patch, simplifier.places, simplifier.locks, &loose));
    TRY(loose_thin(arena, &loose, result));
    TRY(reduce(arena, &simplifier));

    *cost = (SimplifyCost){.error = fminf(simplifier.error, attribute_error_limit(result))};
    TRY(measure(arena, &simplifier, &loose, &cost->deviation));
    const Vertex *ungrown = result->vertices;
    TRY(loose_regrow(arena, &loose, cost->deviation, encoding->box, result));
    if (result->vertices != ungrown)
        TRY(measure(arena, &simplifier, &loose, &cost->deviation));
    *patch = *result;
    return rejoin_materials(arena, patch);
}
