/* In each round, every cell proposes to the neighbour that adds the least variance (Ward, "Hierarchical Grouping to
 * Optimize an Objective Function", 1963), and the cheapest proposals are taken. */
#include "cook/foliage/cells.h"

enum {
    MAX_ROUNDS = 24,
    MAX_CANDIDATES = 12, /* that one cell measures in a round, which bounds the time in a pile */
};

#define MAX_DISTANCE_RADII 3.0F /* between centres, which also bounds how far a small element moves */

/* A cell with less area than this many squared radii hardly shows, and so may be somewhat wider. */
#define FAINT_AREA 3.0F
#define MAX_FAINT_GROWTH 1.5F

/* The share of an element's variance along its length that a flake stands for. A flake has one colour, so one that
 * replaces a gradient is kept shorter. */
#define PLAIN_LENGTH_SHARE 0.97F
#define GRADIENT_LENGTH_SHARE 0.8F

typedef struct Ranked {
    float key;
    uint32_t cell, partner;
} Ranked;

static int compare_ranked(const void *first, const void *second) {
    const Ranked *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : (a->cell > b->cell) - (a->cell < b->cell);
}

static Cell merge(const Cell *a, const Cell *b) {
    float share = b->area / (a->area + b->area);
    Vec3 apart = vec3_sub(b->center, a->center);
    Tensor between = tensor_scale(tensor_outer(apart), share * (1 - share));
    return (Cell){vec3_add(a->center, vec3_scale(apart, share)),
                  a->area + b->area,
                  tensor_add(tensor_mix(a->covariance, b->covariance, share), between),
                  tensor_mix(a->own, b->own, share),
                  a->kind,
                  a->first,
                  b->last};
}

/* A large cell must not hide a long element that points elsewhere. */
static bool holds(const Cell *merged, const Cell *part, float radius) {
    float own = tensor_trace(part->covariance);
    return own <= MAX_DISTANCE_RADII * MAX_DISTANCE_RADII * radius * radius ||
           tensor_trace(merged->covariance) >= own / 2;
}

static bool fits(const Cell *a, const Cell *b, float radius) {
    Cell merged = merge(a, b);
    radius *= CLAMP(sqrtf(sqrtf(FAINT_AREA * radius * radius / merged.area)), 1, MAX_FAINT_GROWTH);
    float excess = tensor_trace(merged.covariance) - radius * radius;
    return (excess <= 0 || (excess <= tensor_trace(merged.own) && excess <= tensor_elongation(merged.own))) &&
           holds(&merged, a, radius) && holds(&merged, b, radius);
}

/* Sweeps along the order. Each pair is met once, and may become the proposal of both. */
static void propose(const Cells *cells, const Ranked *order, float radius, Ranked *proposals) {
    float reach = MAX_DISTANCE_RADII * radius;
    for (uint32_t i = 0; i < cells->count; i++)
        proposals[i] = (Ranked){INFINITY, i, i};
    for (uint32_t i = 0; i < cells->count; i++) {
        const Cell *a = &cells->items[i];
        for (uint32_t j = i + 1, tried = 0;
             j < cells->count && order[j].key - order[i].key <= reach && tried < MAX_CANDIDATES; j++) {
            const Cell *b = &cells->items[j];
            Vec3 apart = vec3_sub(b->center, a->center);
            float distance_squared = vec3_dot(apart, apart);
            if (distance_squared > reach * reach || a->kind != b->kind)
                continue;
            float cost = distance_squared * (a->area / (a->area + b->area)) * b->area;
            if (!(cost < proposals[i].key || cost < proposals[j].key))
                continue;
            tried++;
            if (!fits(a, b, radius))
                continue;
            proposals[i] = cost < proposals[i].key ? (Ranked){cost, i, j} : proposals[i];
            proposals[j] = cost < proposals[j].key ? (Ranked){cost, j, i} : proposals[j];
        }
    }
}

/* Marks the cells that have merged by a negative area, and those that are gone by none. */
static void accept(Cells *cells, const Ranked *proposals) {
    for (const Ranked *p = proposals; p < proposals + cells->count && p->key < INFINITY; p++) {
        Cell *a = &cells->items[p->cell], *b = &cells->items[p->partner];
        if (!(a->area > 0 && b->area > 0))
            continue;
        cells->next[a->last] = b->first;
        *a = merge(a, b);
        a->area = -a->area;
        b->kind = NO_INDEX;
        b->area = 0;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < cells->count; i++) {
        cells->items[i].area = fabsf(cells->items[i].area);
        if (cells->items[i].kind != NO_INDEX)
            cells->items[kept++] = cells->items[i];
    }
    cells->count = kept;
}

static uint32_t longest_axis(const Cells *cells) {
    Box box = box_empty();
    for (uint32_t i = 0; i < cells->count; i++)
        box = box_with_point(box, cells->items[i].center);
    Vec3 size = vec3_sub(box.high, box.low);
    return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

ScreeResult cells_build(Arena *arena, const CellsDesc *desc, Cells *out) {
    Cell *spare = NULL;
    Ranked *order = NULL, *proposals = NULL;
    *out = (Cells){0};
    TRY(ARENA_ALLOCATE(arena, out->items, desc->element_count));
    TRY(ARENA_ALLOCATE(arena, out->next, desc->element_count));
    for (uint32_t i = 0; i < desc->element_count; i++) {
        const Element *element = &desc->elements[i];
        float share = element->has_gradient ? GRADIENT_LENGTH_SHARE : PLAIN_LENGTH_SHARE;
        out->next[i] = NO_INDEX;
        if (desc->kinds[i] != NO_INDEX)
            out->items[out->count++] = (Cell){element->center,
                                              element->area,
                                              element->covariance,
                                              tensor_scale(element->covariance, share),
                                              desc->kinds[i],
                                              i,
                                              i};
    }
    TRY(ARENA_ALLOCATE(arena, spare, out->count));
    TRY(ARENA_ALLOCATE(arena, order, out->count));
    TRY(ARENA_ALLOCATE(arena, proposals, out->count));
    uint32_t axis = longest_axis(out);
    for (uint32_t round = 0, before = 0; round < MAX_ROUNDS && out->count != before; round++) {
        before = out->count;
        for (uint32_t i = 0; i < out->count; i++)
            order[i] = (Ranked){.key = vec3_axis(out->items[i].center, axis), .cell = i};
        qsort(order, out->count, sizeof *order, compare_ranked);
        Cell *unsorted = out->items;
        for (uint32_t i = 0; i < out->count; i++)
            spare[i] = unsorted[order[i].cell];
        out->items = spare;
        spare = unsorted;
        propose(out, order, desc->radius, proposals);
        qsort(proposals, out->count, sizeof *proposals, compare_ranked);
        accept(out, proposals);
    }
    return SCREE_OK;
}
