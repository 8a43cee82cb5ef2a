#include "cook/growth.h"

#include "asset/description.h"
#include "cook/bounds.h"

#include <string.h>

enum {
    TAKEN = 4, /* in `held`: the triangle is in a meshlet */
    FRONTIER_CAPACITY = 512,
    RANK_BITS = 2,
};

/* A triangle that is in no meshlet yet (free), and shares an edge with one. */
typedef struct Candidate {
    Vec3 center;
    uint32_t triangle;
    uint32_t corners[3];
} Candidate;

/* The candidates of the meshlet that is growing. A sort key is a rank, a distance's float bits and a place here. */
typedef struct Frontier {
    uint32_t count;
    float x[FRONTIER_CAPACITY], y[FRONTIER_CAPACITY], z[FRONTIER_CAPACITY];
    uint32_t corners[FRONTIER_CAPACITY][3];
    uint32_t triangles[FRONTIER_CAPACITY];
} Frontier;

typedef struct Grower {
    const Patch *patch;
    uint32_t *first_around, *around; /* the triangles at each vertex */
    uint32_t *free_around;           /* per vertex: how many of those are free */
    uint8_t *urgencies;              /* per vertex, from that */
    uint8_t *numbers;                /* per vertex: its number in the meshlet + 1, or 0 */
    uint8_t *held;                   /* per triangle: how many of its corners the meshlet has, or TAKEN */
    Vec3 *centers;                   /* per triangle */
    float reach_squared;             /* a meshlet may end rather than take a triangle beyond this */

    Candidate *candidates; /* that earlier meshlets left */
    uint32_t candidate_count;
    Frontier frontier;
    uint16_t *places;   /* per triangle: its place in the frontier + 1, or 0 */
    uint32_t *enclosed; /* a stack of free triangles that need no new vertex */
    uint32_t enclosed_count;

    Meshlets *out;
    struct meshopt_Meshlet meshlet;
    Vec3 center_sum;
} Grower;

static float distance_squared(Vec3 a, Vec3 b) {
    Vec3 offset = vec3_sub(a, b);
    return vec3_dot(offset, offset);
}

static uint8_t urgency_of(uint32_t free_triangles) {
    return (uint8_t)(6 * (free_triangles == 1) + (free_triangles == 2));
}

static ScreeResult prepare(Arena *arena, Grower *grower) {
    const Patch *patch = grower->patch;
    uint32_t corner_count = 3 * patch->triangle_count;
    TRY(ARENA_ALLOCATE(arena, grower->first_around, patch->vertex_count + 1));
    TRY(ARENA_ALLOCATE(arena, grower->around, corner_count));
    TRY(ARENA_ALLOCATE(arena, grower->free_around, patch->vertex_count));
    TRY(ARENA_ALLOCATE(arena, grower->urgencies, patch->vertex_count));
    TRY(ARENA_ALLOCATE(arena, grower->numbers, patch->vertex_count));
    TRY(ARENA_ALLOCATE(arena, grower->held, patch->triangle_count));
    TRY(ARENA_ALLOCATE(arena, grower->centers, patch->triangle_count));
    TRY(ARENA_ALLOCATE(arena, grower->places, patch->triangle_count));
    grower->candidates =
        arena_allocate_uncleared(arena, (patch->triangle_count + FRONTIER_CAPACITY) * sizeof(Candidate));
    if (!grower->candidates)
        return SCREE_ERROR_MEMORY;
    TRY(ARENA_ALLOCATE(arena, grower->enclosed, patch->triangle_count));
    for (uint32_t corner = 0; corner < corner_count; corner++)
        grower->free_around[patch->indices[corner]]++;
    for (uint32_t v = 0, end = 0; v < patch->vertex_count; v++) {
        grower->first_around[v] = end += grower->free_around[v];
        grower->urgencies[v] = urgency_of(grower->free_around[v]);
    }
    grower->first_around[patch->vertex_count] = corner_count;
    float area = 0;
    for (uint32_t t = 0; t < patch->triangle_count; t++) {
        Vec3 sum = {0};
        for (uint32_t corner = 0; corner < 3; corner++) {
            grower->around[--grower->first_around[patch->indices[3 * t + corner]]] = t;
            sum = vec3_add(sum, patch_corner(patch, t, corner));
        }
        grower->centers[t] = vec3_scale(sum, 1.0F / 3);
        area += patch_triangle_area(patch, t);
    }
    float radius_squared = area / (float)patch->triangle_count * CLUSTER_MAX_TRIANGLES / 4;
    grower->reach_squared = CLUSTER_SPLIT_FACTOR * CLUSTER_SPLIT_FACTOR * radius_squared;
    return SCREE_OK;
}

static void add_candidate(Grower *grower, uint32_t triangle) {
    Frontier *frontier = &grower->frontier;
    if (frontier->count == FRONTIER_CAPACITY)
        return;
    uint32_t place = frontier->count++;
    frontier->x[place] = grower->centers[triangle].x;
    frontier->y[place] = grower->centers[triangle].y;
    frontier->z[place] = grower->centers[triangle].z;
    frontier->triangles[place] = triangle;
    grower->places[triangle] = (uint16_t)(place + 1);
    memcpy(frontier->corners[place], &grower->patch->indices[3 * triangle], sizeof frontier->corners[place]);
}

static void remove_candidate(Grower *grower, uint32_t triangle) {
    Frontier *frontier = &grower->frontier;
    uint32_t place = grower->places[triangle] - 1U, last = --frontier->count;
    frontier->x[place] = frontier->x[last];
    frontier->y[place] = frontier->y[last];
    frontier->z[place] = frontier->z[last];
    memmove(frontier->corners[place], frontier->corners[last], sizeof frontier->corners[place]);
    frontier->triangles[place] = frontier->triangles[last];
    grower->places[frontier->triangles[place]] = (uint16_t)(place + 1);
    grower->places[triangle] = 0;
}

static void add_vertex(Grower *grower, uint32_t vertex) {
    grower->out->vertices[grower->meshlet.vertex_offset + grower->meshlet.vertex_count] = vertex;
    grower->numbers[vertex] = (uint8_t)++grower->meshlet.vertex_count;
    for (uint32_t i = grower->first_around[vertex], end = grower->first_around[vertex + 1]; i < end; i++) {
        uint32_t t = grower->around[i];
        uint8_t held = grower->held[t] = (uint8_t)MIN(grower->held[t] + 1, TAKEN);
        if (held == 2)
            add_candidate(grower, t);
        if (held == 3)
            grower->enclosed[grower->enclosed_count++] = t;
    }
}

static void take(Grower *grower, uint32_t triangle) {
    grower->held[triangle] = TAKEN;
    if (grower->places[triangle])
        remove_candidate(grower, triangle);
    grower->center_sum = vec3_add(grower->center_sum, grower->centers[triangle]);
    uint8_t *corners = grower->out->corners + grower->meshlet.triangle_offset + 3 * grower->meshlet.triangle_count++;
    for (uint32_t corner = 0; corner < 3; corner++) {
        uint32_t vertex = grower->patch->indices[3 * triangle + corner];
        if (!grower->numbers[vertex])
            add_vertex(grower, vertex);
        corners[corner] = grower->numbers[vertex] - 1;
        grower->urgencies[vertex] = urgency_of(--grower->free_around[vertex]);
    }
}

/* A sort key, lower for better: the rank, then the distance's float bits, which sort as it does, then the triangle. */
static uint64_t make_key(uint32_t rank, float distance, uint32_t triangle) {
    uint32_t bits = 0;
    memcpy(&bits, &distance, sizeof bits);
    return (uint64_t)MIN(rank, 0xFFU) << 56 | (uint64_t)(bits >> 7) << 32 | triangle;
}

/* Returns the nearest candidate, but prefers those that would soon be isolated between meshlets. NO_INDEX if none. */
static uint32_t best_neighbour(const Grower *grower, Vec3 center) {
    const Frontier *frontier = &grower->frontier;
    static const int32_t RANKS[3 * 6 + 1] = {2, 2, 1, 1};
    int32_t ranks[FRONTIER_CAPACITY], best = INT32_MAX;
    const uint8_t *urgencies = grower->urgencies;
    for (uint32_t i = 0; i < frontier->count; i++) {
        const uint32_t *c = frontier->corners[i];
        ranks[i] = RANKS[urgencies[c[0]] + urgencies[c[1]] + urgencies[c[2]]];
    }
    for (uint32_t i = 0; i < frontier->count; i++) { /* vectorizes */
        float x = frontier->x[i] - center.x, y = frontier->y[i] - center.y, z = frontier->z[i] - center.z;
        float distance = x * x + y * y + z * z;
        int32_t bits = 0;
        memcpy(&bits, &distance, sizeof bits);
        best = MIN(best, ranks[i] << (31 - RANK_BITS) | (bits >> RANK_BITS & -FRONTIER_CAPACITY) | (int32_t)i);
    }
    return frontier->count ? frontier->triangles[best % FRONTIER_CAPACITY] : NO_INDEX;
}

static uint32_t nearest_free(const Grower *grower, Vec3 point) {
    uint32_t nearest = NO_INDEX;
    float min_distance = INFINITY;
    for (uint32_t t = 0; t < grower->patch->triangle_count; t++) {
        if (grower->held[t] != TAKEN && distance_squared(grower->centers[t], point) < min_distance) {
            min_distance = distance_squared(grower->centers[t], point);
            nearest = t;
        }
    }
    return nearest;
}

/* NO_INDEX ends the meshlet. */
static uint32_t next_triangle(Grower *grower) {
    const struct meshopt_Meshlet *meshlet = &grower->meshlet;
    if (meshlet->triangle_count == CLUSTER_MAX_TRIANGLES)
        return NO_INDEX;
    if (grower->enclosed_count)
        return grower->enclosed[--grower->enclosed_count];
    if (meshlet->vertex_count + 3 > CLUSTER_MAX_VERTICES)
        return NO_INDEX;
    Vec3 center = vec3_scale(grower->center_sum, 1 / (float)meshlet->triangle_count);
    uint32_t triangle = best_neighbour(grower, center);
    if (triangle != NO_INDEX)
        return triangle;
    triangle = nearest_free(grower, center);
    bool may_end = triangle != NO_INDEX && meshlet->triangle_count >= CLUSTER_MIN_TRIANGLES;
    return may_end && distance_squared(grower->centers[triangle], center) > grower->reach_squared ? NO_INDEX : triangle;
}

static void finish_meshlet(Grower *grower) {
    struct meshopt_Meshlet meshlet = grower->out->items[grower->out->count++] = grower->meshlet;
    for (uint32_t i = 0; i < meshlet.vertex_count; i++) {
        uint32_t vertex = grower->out->vertices[meshlet.vertex_offset + i];
        grower->numbers[vertex] = 0;
        uint32_t end = grower->free_around[vertex] ? grower->first_around[vertex + 1] : 0;
        for (uint32_t at = grower->first_around[vertex]; at < end; at++)
            grower->held[grower->around[at]] &= TAKEN;
    }
    grower->meshlet = (struct meshopt_Meshlet){.vertex_offset = meshlet.vertex_offset + meshlet.vertex_count,
                                               .triangle_offset = meshlet.triangle_offset + 3 * meshlet.triangle_count};
    grower->center_sum = (Vec3){0};
    grower->enclosed_count = 0;
    for (uint32_t i = 0; i < grower->frontier.count; i++) {
        uint32_t t = grower->frontier.triangles[i];
        const uint32_t *c = &grower->patch->indices[3 * t];
        grower->candidates[grower->candidate_count++] = (Candidate){grower->centers[t], t, {c[0], c[1], c[2]}};
        grower->places[t] = 0;
    }
    grower->frontier.count = 0;
}

/* Seeds the next meshlet with the frontier triangle that has the fewest free neighbours, and of those the nearest to
 * `origin`, so that meshlets leave no gaps. */
static uint32_t choose_seed(Grower *grower, Vec3 origin) {
    uint64_t best = UINT64_MAX;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < grower->candidate_count; i++) {
        Candidate candidate = grower->candidates[i];
        if (grower->held[candidate.triangle])
            continue;
        grower->held[candidate.triangle] = 1; /* skips its duplicates */
        grower->candidates[kept++] = candidate;
        uint32_t free_count = 0;
        for (uint32_t corner = 0; corner < 3; corner++)
            free_count += grower->free_around[candidate.corners[corner]];
        best = MIN(best, make_key(free_count, distance_squared(candidate.center, origin), candidate.triangle));
    }
    for (uint32_t i = 0; i < kept; i++)
        grower->held[grower->candidates[i].triangle] = 0;
    grower->candidate_count = kept;
    return kept ? (uint32_t)best : nearest_free(grower, origin);
}

ScreeResult growth_build_meshlets(Arena *arena, const Patch *patch, Meshlets *out) {
    Grower grower = {.patch = patch, .out = out};
    TRY(prepare(arena, &grower));
    Box box = box_empty();
    for (uint32_t t = 0; t < patch->triangle_count; t++)
        box = box_with_point(box, grower.centers[t]);
    for (uint32_t next = 0; (next = choose_seed(&grower, box.low)) != NO_INDEX; finish_meshlet(&grower))
        for (; next != NO_INDEX; next = next_triangle(&grower))
            take(&grower, next);
    return SCREE_OK;
}
