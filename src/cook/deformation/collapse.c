#include "cook/deformation/collapse.h"

#include "asset/description.h"
#include "cook/deformation/surface.h"
#include "cook/sets.h"

/* Shares of an edge's length that add to its cost. The first keeps the triangles of flat regions even; the second
 * applies instead if a triangle would flip. */
#define LENGTH_COST 0.02F
#define FOLD_COST 0.3F

/* Attributes are compared at the vertex that a collapse removes, where they differ most. A border between charts may be
 * one between colours, so it counts like the outline. */
#define ATTRIBUTE_SHARE 0.3F
#define BORDER_SHARE 0.7F

/* The best collapse of a point. */
typedef struct Candidate {
    uint32_t target;
    bool is_stale;
    float attribute_error;
} Candidate;

typedef struct Collapser {
    const PosedCollapseDesc *desc;
    PosedSurface surface;
    const Vertex *vertices;
    uint32_t *indices; /* a vertex that a collapse leaves in use goes with its point */
    uint32_t *links;   /* union-find over vertices, with a set for each point */
    Candidate *candidates;
    float *costs; /* per point */
    float attribute_error;
    Fan fan;
} Collapser;

static const float *attributes_of(const Collapser *collapser, uint32_t vertex) {
    return collapser->desc->attributes + (size_t)vertex * collapser->desc->attribute_stride;
}

static Vec3 normal_of(const Collapser *collapser, uint32_t vertex) {
    const float *attributes = attributes_of(collapser, vertex);
    return (Vec3){attributes[0], attributes[1], attributes[2]};
}

static Vec3 position_of(const Collapser *collapser, uint32_t point) {
    return collapser->vertices[point].position;
}

static bool share_chart(const Collapser *collapser, uint32_t a, uint32_t b) {
    const Vertex *first = &collapser->vertices[a], *second = &collapser->vertices[b];
    return a == b ||
           (!vertices_are_seam(first, second) && memcmp(first->color, second->color, sizeof first->color) == 0);
}

/* The vertex that a corner of the fan gets. Where its chart reaches the target, that is the target's vertex with the
 * most similar normal. Elsewhere it keeps its own, and the texture stretches. */
static uint32_t next_vertex(const Collapser *collapser, const Fan *fan, uint32_t corner) {
    uint32_t own = collapser->indices[corner], across = NO_INDEX;
    for (uint32_t i = 0; i < fan->own_count; i++) {
        uint32_t lost = fan->corners[i];
        if (!fan->is_lost[i] || !share_chart(collapser, collapser->indices[lost], own))
            continue;
        uint32_t steps = surface_point_after(&collapser->surface, lost, 1) == fan->target ? 1 : 2;
        across = collapser->indices[corner_after(lost, steps)];
        if (collapser->indices[lost] == own)
            return across;
    }
    Vec3 normal = normal_of(collapser, own);
    for (uint32_t i = fan->own_count; across != NO_INDEX && i < fan->corner_count; i++) {
        uint32_t other = collapser->indices[fan->corners[i]];
        if (vec3_dot(normal_of(collapser, other), normal) > vec3_dot(normal_of(collapser, across), normal) &&
            share_chart(collapser, other, across))
            across = other;
    }
    return across != NO_INDEX ? across : own;
}

/* The weighted change of attributes at the fan's point, if it lies on that corner's triangle after the collapse. */
static float attribute_change(const Collapser *collapser, const Fan *fan, uint32_t corner, uint32_t vertex) {
    const PosedCollapseDesc *desc = collapser->desc;
    DVec3 apex = vec3_widen(position_of(collapser, fan->target)), edges[3];
    for (uint32_t i = 0; i < 3; i++)
        edges[i] =
            dvec3_sub(vec3_widen(position_of(collapser, surface_point_after(&collapser->surface, corner, i))), apex);
    DVec3 normal = dvec3_cross(edges[1], edges[2]), turned = dvec3_cross(normal, edges[0]);
    double whole = dvec3_dot(normal, normal);
    double second = fmax(dvec3_dot(turned, edges[2]), 0), third = fmax(-dvec3_dot(turned, edges[1]), 0);
    whole = fmax(fmax(whole, second + third), DBL_MIN);
    const float *before = attributes_of(collapser, collapser->indices[corner]), *a = attributes_of(collapser, vertex),
                *b = attributes_of(collapser, collapser->indices[corner_after(corner, 1)]),
                *c = attributes_of(collapser, collapser->indices[corner_after(corner, 2)]);
    float sum = 0;
    for (uint32_t k = 0; k < desc->attribute_count; k++) {
        float after = a[k] + (float)(second / whole) * (b[k] - a[k]) + (float)(third / whole) * (c[k] - a[k]);
        sum += desc->weights[k] * desc->weights[k] * (after - before[k]) * (after - before[k]);
    }
    return sqrtf(sum) * desc->ring_width;
}

/* For each chart at the point: how far its border recedes from there, and how much its attributes change there. */
static float measure_attributes(const Collapser *collapser, const Fan *fan) {
    const PosedSurface *surface = &collapser->surface;
    Vec3 point = position_of(collapser, fan->point), apex = position_of(collapser, fan->target);
    bool is_measured[FAN_MAX_TRIANGLES] = {0};
    float worst = 0;
    for (uint32_t first = 0; first < fan->own_count; first++) {
        if (is_measured[first])
            continue;
        float nearest = vec3_dot(vec3_sub(point, apex), vec3_sub(point, apex));
        uint32_t found = NO_INDEX, chart_count = 0;
        for (uint32_t i = first; i < fan->own_count; i++) {
            uint32_t corner = fan->corners[i];
            if (!share_chart(collapser, collapser->indices[corner], collapser->indices[fan->corners[first]]))
                continue;
            is_measured[i] = true;
            chart_count++;
            float distance =
                fan->is_lost[i]
                    ? INFINITY
                    : triangle_distance_squared(apex, position_of(collapser, surface_point_after(surface, corner, 1)),
                                                position_of(collapser, surface_point_after(surface, corner, 2)), point);
            found = distance <= nearest ? corner : found;
            nearest = MIN(nearest, distance);
        }
        if (chart_count < fan->own_count)
            worst = fmaxf(worst, BORDER_SHARE * sqrtf(nearest));
        if (found != NO_INDEX)
            worst = fmaxf(worst, ATTRIBUTE_SHARE *
                                     attribute_change(collapser, fan, found, next_vertex(collapser, fan, found)));
    }
    return worst;
}

static void try_target(Collapser *collapser, uint32_t target) {
    const PosedSurface *surface = &collapser->surface;
    Fan *fan = &collapser->fan;
    fan_aim(surface, target, fan);
    float length = vec3_length(vec3_sub(position_of(collapser, fan->point), position_of(collapser, target)));
    float *best = &collapser->costs[fan->point], cost = length * (fan_folds(surface, fan) ? FOLD_COST : LENGTH_COST);
    if (!(cost < *best) || (!fan->kept_count && fan->own_count == surface->triangle_count))
        return;
    float attribute_error = measure_attributes(collapser, fan);
    if (!(cost + attribute_error < *best))
        return;
    cost += fmaxf(attribute_error, fan_deviation(surface, fan, *best - cost));
    if (cost < *best) {
        *best = cost;
        collapser->candidates[fan->point] = (Candidate){target, false, attribute_error};
    }
}

static bool is_free(Collapser *collapser, uint32_t point) {
    return collapser->desc->limits[point] > 0 && fan_gather(&collapser->surface, point, &collapser->fan);
}

static void rate_point(Collapser *collapser, uint32_t point) {
    collapser->costs[point] = INFINITY;
    collapser->candidates[point].is_stale = false;
    if (!is_free(collapser, point))
        return;
    uint32_t targets[2 * FAN_MAX_TRIANGLES], count = 0;
    for (uint32_t i = 0; i < 2 * collapser->fan.own_count; i++) {
        uint32_t target = surface_point_after(&collapser->surface, collapser->fan.corners[i / 2], 1 + i % 2), at = 0;
        for (targets[count] = target; targets[at] != target;)
            at++;
        count += at == count;
    }
    for (uint32_t i = 0; i < count; i++)
        try_target(collapser, targets[i]);
}

static void mark_stale(Collapser *collapser, uint32_t point) {
    collapser->candidates[point].is_stale = true;
    collapser->costs[point] = collapser->costs[point] < INFINITY ? collapser->costs[point] : 0;
}

static void collapse_point(Collapser *collapser, uint32_t point) {
    PosedSurface *surface = &collapser->surface;
    Fan *fan = &collapser->fan;
    Candidate candidate = collapser->candidates[point];
    collapser->costs[point] = INFINITY;
    if (!is_free(collapser, point))
        return;
    fan_aim(surface, candidate.target, fan);
    if (!fan->kept_count && fan->own_count == surface->triangle_count)
        return;
    uint32_t vertices[FAN_MAX_TRIANGLES];
    for (uint32_t i = 0; i < fan->own_count; i++)
        vertices[i] = next_vertex(collapser, fan, fan->corners[i]);
    for (uint32_t i = 0; i < fan->own_count; i++)
        collapser->indices[fan->corners[i]] = vertices[i];
    for (uint32_t i = 0; i < 2 * fan->corner_count; i++)
        mark_stale(collapser, surface_point_after(surface, fan->corners[i / 2], 1 + i % 2));
    collapser->links[point] = candidate.target;
    collapser->attribute_error = fmaxf(collapser->attribute_error, candidate.attribute_error);
    fan_collapse(surface, fan);
}

/* A linear search: rating costs so much more that a priority queue would not help. */
static uint32_t cheapest_point(const Collapser *collapser) {
    uint32_t cheapest = NO_INDEX;
    float min_cost = INFINITY;
    for (uint32_t v = 0; v < collapser->surface.original->vertex_count; v++) {
        if (collapser->costs[v] < min_cost) {
            min_cost = collapser->costs[v];
            cheapest = v;
        }
    }
    return cheapest;
}

static ScreeResult write_result(Arena *arena, const Collapser *collapser, Patch *patch) {
    patch->vertices = arena_copy(arena, patch->vertices, patch->vertex_count * sizeof *patch->vertices);
    if (!patch->vertices)
        return SCREE_ERROR_MEMORY;
    for (uint32_t v = 0; v < patch->vertex_count; v++) {
        uint32_t point = collapser->links[v] = set_find(collapser->links, v);
        if (point == collapser->desc->position_ids[v])
            continue;
        patch->vertices[v].position = collapser->vertices[point].position;
        patch->vertices[v].deformation = collapser->vertices[point].deformation;
    }
    for (uint32_t corner = 0, kept = 0; corner < 3 * patch->triangle_count; corner++)
        if (!collapser->surface.is_removed[corner / 3])
            collapser->indices[kept++] = collapser->indices[corner];
    patch->indices = collapser->indices;
    patch->triangle_count = collapser->surface.triangle_count;
    return SCREE_OK;
}

ScreeResult posed_collapse(Arena *arena, const PosedCollapseDesc *desc, Patch *patch, PosedCollapse *out) {
    Collapser collapser = {.desc = desc, .vertices = patch->vertices};
    uint32_t count = patch->vertex_count;
    TRY(surface_create(arena, desc->mesh, patch, desc->position_ids, &collapser.surface));
    TRY(ARENA_ALLOCATE(arena, collapser.candidates, count));
    TRY(ARENA_ALLOCATE(arena, collapser.costs, count));
    collapser.indices = arena_copy(arena, patch->indices, 3 * (size_t)patch->triangle_count * sizeof *patch->indices);
    collapser.links = arena_copy(arena, desc->position_ids, count * sizeof *desc->position_ids);
    if (!collapser.indices || !collapser.links)
        return SCREE_ERROR_MEMORY;
    for (uint32_t v = 0; v < count; v++)
        rate_point(&collapser, v);
    for (uint32_t point = 0; collapser.surface.triangle_count > desc->target_triangles &&
                             (point = cheapest_point(&collapser)) != NO_INDEX;) {
        if (collapser.candidates[point].is_stale)
            rate_point(&collapser, point);
        else
            collapse_point(&collapser, point);
    }
    *out = (PosedCollapse){collapser.attribute_error, collapser.links};
    return write_result(arena, &collapser, patch);
}
