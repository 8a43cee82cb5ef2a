/* Greedy half-edge collapses in the order of their quadric error, from a bucket queue of vertices. A vertex is rated
 * again when its turn comes, so collapses update nothing around them. Triangles keep their numbers, which tells the
 * deviation's samples where to start walking toward their nearest triangle. A walk gives an upper bound, and only
 * the largest bounds need a search. */
#include "cook/manifold.h"

#include "cook/deviation.h"
#include "cook/half_edges.h"
#include "cook/quadrics.h"

#include <string.h>

enum {
    MAX_VALENCE = 16,
    VERTICES_PER_HELD = 48, /* at least, for each that is held though it is not locked */
    BUCKET_SHIFT = 20,      /* of a float's bits: eight buckets to a doubling */
    BUCKET_COUNT = 1 << (31 - BUCKET_SHIFT),
    RETRY_BUCKETS = 8,
    WALK_STEPS = 8,
};

#define FLIP_COSINE 0.25F

typedef struct Collapser {
    const Patch *patch;
    HalfEdges mesh;
    Float4 *positions; /* from the first vertex, scaled to about 1; the last lane is 0 */
    float scale;
    uint32_t attribute_count;
    float *attributes; /* weighted */
    Float4 *quadrics;
    bool *is_free; /* it may collapse */
    uint32_t *marks;
    uint16_t *links, *heads; /* of the buckets; vertex + 1 */
    uint32_t mark;
} Collapser;

/* The neighbours of a vertex, in order around it, and what collapsing onto each costs. */
typedef struct Ring {
    uint32_t count;
    uint16_t edges[MAX_VALENCE], vertices[MAX_VALENCE];
    float costs[MAX_VALENCE];
} Ring;

static Float4 *quadric_of(const Collapser *collapser, size_t vertex) {
    return collapser->quadrics + vertex * (QUADRIC_ROWS + collapser->attribute_count);
}

static const float *attributes_of(const Collapser *collapser, size_t vertex) {
    return collapser->attributes + vertex * collapser->attribute_count;
}

static Vec3 vec3_between(const Collapser *collapser, uint32_t from, uint32_t to) {
    Float4 offset = collapser->positions[to] - collapser->positions[from];
    return (Vec3){offset[0], offset[1], offset[2]};
}

static Float4 offset_between(const Collapser *collapser, uint32_t from, uint32_t to) {
    return collapser->positions[to] - collapser->positions[from] + (Float4){0, 0, 0, 1};
}

/* Returns how many vertices are not free although they are not locked. */
static uint32_t hold_vertices(const ManifoldDesc *desc, const Collapser *collapser) {
    uint32_t count = collapser->patch->vertex_count, held = 0;
    for (uint32_t v = 0; v < count; v++)
        if (desc->position_ids[v] != v)
            collapser->is_free[v] = collapser->is_free[desc->position_ids[v]] = false;
    for (uint32_t v = 0; v < count; v++) {
        bool is_locked = desc->simplify.locks[v] & meshopt_SimplifyVertex_Lock;
        held += !is_locked && !collapser->is_free[v];
        collapser->is_free[v] &= !is_locked;
    }
    return held;
}

static ScreeResult gather_vertices(Arena *arena, const MeshoptSimplifyDesc *desc, Collapser *collapser) {
    const Patch *patch = collapser->patch;
    uint32_t used[QUADRIC_MAX_ATTRIBUTES], count = 0;
    for (uint32_t k = 0; k < desc->attribute_count; k++)
        if (desc->weights[k] > 0)
            used[count++] = k;
    collapser->attribute_count = count;
    TRY(ARENA_ALLOCATE(arena, collapser->positions, patch->vertex_count));
    TRY(ARENA_ALLOCATE(arena, collapser->attributes, (size_t)patch->vertex_count * count));
    float extent = 0;
    for (size_t v = 0; v < patch->vertex_count; v++) {
        Vec3 offset = vec3_sub(patch->vertices[v].position, patch->vertices->position);
        extent = MAX(extent, fabsf(offset.x) + fabsf(offset.y) + fabsf(offset.z));
        collapser->positions[v] = float4_of(offset, 0);
        for (uint32_t k = 0; k < count; k++)
            collapser->attributes[v * count + k] =
                desc->attributes[v * desc->attribute_count + used[k]] * desc->weights[used[k]];
    }
    collapser->scale = ldexpf(1, -ilogbf(extent));
    for (uint32_t v = 0; v < patch->vertex_count; v++)
        collapser->positions[v] *= collapser->scale;
    return SCREE_OK;
}

static inline void add_quadrics(const Collapser *collapser, uint32_t count) {
    const Patch *patch = collapser->patch;
    for (const uint32_t *c = patch->indices; c < patch->indices + 3 * (size_t)patch->triangle_count; c += 3) {
        Float4 own[QUADRIC_ROWS + QUADRIC_MAX_ATTRIBUTES];
        const float *attributes[] = {attributes_of(collapser, c[0]), attributes_of(collapser, c[1]),
                                     attributes_of(collapser, c[2])};
        quadric_from_triangle(vec3_between(collapser, c[0], c[1]), vec3_between(collapser, c[0], c[2]), attributes,
                              count, own);
        for (int corner = 0; corner < 3; corner++) {
            Float4 *sum = quadric_of(collapser, c[corner]);
            for (int row = 0; row < 3; row++) {
                sum[QUADRIC_PLANES + row] += own[QUADRIC_PLANES + row];
                sum[QUADRIC_SLOPES + row] += own[QUADRIC_SLOPES + row];
            }
            for (uint32_t row = QUADRIC_WEIGHTS; row < QUADRIC_ROWS + count; row++)
                sum[row] += own[row];
        }
    }
}

/* Returns the lowest cost. */
static inline float rate_ring(const Collapser *collapser, uint32_t vertex, uint32_t attribute_count, Ring *ring) {
    const HalfEdges *mesh = &collapser->mesh;
    const Float4 *quadric = quadric_of(collapser, vertex);
    Float4 matrix[4];
    quadric_combine(quadric, matrix);
    float lowest = INFINITY;
    uint32_t first = mesh->outgoing[vertex], edge = first, count = 0;
    do {
        uint16_t other = ring->vertices[count] = mesh->starts[edge_next(edge)];
        float cost = quadric_error(quadric, matrix, offset_between(collapser, vertex, other),
                                   attributes_of(collapser, vertex), attributes_of(collapser, other), attribute_count);
        lowest = MIN(cost, lowest);
        ring->edges[count] = (uint16_t)edge;
        ring->costs[count++] = cost;
        edge = edge_rotate(mesh, edge);
    } while (edge != first && count < MAX_VALENCE);
    ring->count = edge == first ? count : 0;
    return lowest;
}

/* Normals alone are the usual case, for which the loops unroll. */
static float rate(const Collapser *collapser, uint32_t vertex, Ring *ring) {
    return collapser->attribute_count == 3 ? rate_ring(collapser, vertex, 3, ring)
                                           : rate_ring(collapser, vertex, collapser->attribute_count, ring);
}

static bool flips_a_triangle(const Collapser *collapser, uint32_t vertex, const Ring *ring, uint32_t choice) {
    uint32_t target = ring->vertices[choice];
    for (uint32_t step = 1, at = choice + 1; step + 1 < ring->count; step++) {
        at = at == ring->count ? 0 : at;
        uint32_t a = ring->vertices[at++], b = ring->vertices[at == ring->count ? 0 : at];
        Vec3 side = vec3_between(collapser, a, b);
        Vec3 before = vec3_cross(side, vec3_between(collapser, a, vertex));
        Vec3 after = vec3_cross(side, vec3_between(collapser, a, target));
        double along = vec3_dot(before, after), old = vec3_dot(before, before);
        if (old > 0 && along * fabs(along) <= FLIP_COSINE * FLIP_COSINE * old * vec3_dot(after, after))
            return true;
    }
    return false;
}

/* The link condition: the edge's ends have no common neighbours but the two beside it. The ring is marked. */
static bool keeps_topology(const Collapser *collapser, const Ring *ring, uint32_t choice) {
    const HalfEdges *mesh = &collapser->mesh;
    uint32_t first = mesh->twins[ring->edges[choice]], edge = first, valence = 0, common = 0;
    do {
        common += collapser->marks[mesh->starts[edge_previous(edge)]] == collapser->mark;
        valence++;
        edge = edge_rotate(mesh, edge);
    } while (edge != first && edge != NO_EDGE);
    for (uint32_t back = edge == first ? NO_EDGE : mesh->twins[first]; back != NO_EDGE; back = mesh->twins[edge]) {
        edge = edge_next(back);
        common += collapser->marks[mesh->starts[edge_next(edge)]] == collapser->mark;
        valence++;
    }
    uint32_t merged = valence + ring->count - 4;
    return common == 2 && merged <= MAX_VALENCE && (merged >= 3 || edge != first);
}

static uint32_t bucket_of(float cost) {
    uint32_t bits = 0;
    memcpy(&bits, &cost, sizeof bits);
    return bits >> BUCKET_SHIFT & (BUCKET_COUNT - 1);
}

static void enqueue(const Collapser *collapser, uint32_t vertex, uint32_t bucket) {
    if (bucket >= BUCKET_COUNT)
        return;
    collapser->links[vertex] = collapser->heads[bucket];
    collapser->heads[bucket] = (uint16_t)(vertex + 1);
}

/* Returns the cheapest valid collapse within the bucket. Otherwise returns NO_EDGE, and queues the vertex again. */
static uint32_t choose_collapse(Collapser *collapser, uint32_t vertex, uint32_t bucket, Ring *ring) {
    float lowest = rate(collapser, vertex, ring);
    collapser->mark++;
    for (uint32_t i = 0; i < ring->count; i++) {
        if (collapser->marks[ring->vertices[i]] == collapser->mark)
            return NO_EDGE; /* two of its edges go to one neighbour, and a collapse could make a loop of one */
        collapser->marks[ring->vertices[i]] = collapser->mark;
    }
    while (ring->count && bucket_of(lowest) <= bucket) {
        uint32_t choice = 0;
        for (uint32_t i = 1; i < ring->count; i++)
            choice = ring->costs[i] == lowest ? i : choice;
        if (!flips_a_triangle(collapser, vertex, ring, choice) && keeps_topology(collapser, ring, choice))
            return choice;
        ring->costs[choice] = lowest = INFINITY;
        for (uint32_t i = 0; i < ring->count; i++)
            lowest = MIN(ring->costs[i], lowest);
    }
    enqueue(collapser, vertex, ring->count && lowest < INFINITY ? bucket_of(lowest) : bucket + RETRY_BUCKETS);
    return NO_EDGE;
}

/* Returns the triangles that are left. */
static uint32_t collapse_all(Collapser *collapser, uint32_t target, float max_cost, float *largest_cost) {
    Ring ring;
    uint32_t count = collapser->patch->triangle_count, bucket = BUCKET_COUNT;
    for (uint32_t v = 0; v < collapser->patch->vertex_count; v++) {
        uint32_t own = collapser->is_free[v] ? bucket_of(rate(collapser, v, &ring)) : BUCKET_COUNT;
        enqueue(collapser, v, own);
        bucket = MIN(bucket, own);
    }
    for (uint32_t end = bucket_of(max_cost); bucket < end && count > target;) {
        if (!collapser->heads[bucket]) {
            bucket++;
            continue;
        }
        uint32_t vertex = collapser->heads[bucket] - 1U;
        collapser->heads[bucket] = collapser->links[vertex];
        uint32_t choice = choose_collapse(collapser, vertex, bucket, &ring);
        if (choice == NO_EDGE)
            continue;
        uint32_t other = ring.vertices[choice];
        *largest_cost = MAX(*largest_cost, ring.costs[choice]);
        quadric_merge(quadric_of(collapser, vertex), offset_between(collapser, vertex, other),
                      attributes_of(collapser, vertex), attributes_of(collapser, other), collapser->attribute_count,
                      quadric_of(collapser, other));
        half_edges_collapse(&collapser->mesh, ring.edges[choice]);
        count -= 2;
    }
    return count;
}

/* Walks toward the triangle that the point projects into. Returns the squared distance to where it ends. */
static float walk_to(const Collapser *collapser, const HalfEdges *mesh, uint32_t triangle, Vec3 point) {
    for (uint32_t step = 0, previous = triangle;; step++) {
        const uint16_t *c = &mesh->starts[4 * triangle];
        Float4 first = collapser->positions[c[0]];
        Vec3 to_b = vec3_between(collapser, c[0], c[1]), to_c = vec3_between(collapser, c[0], c[2]);
        Vec3 offset = vec3_sub(point, (Vec3){first[0], first[1], first[2]}), normal = vec3_cross(to_b, to_c);
        Vec3 across = vec3_cross(offset, normal);
        float whole = vec3_dot(normal, normal), weight_b = -vec3_dot(to_c, across), weight_c = vec3_dot(to_b, across);
        float weight_a = whole - weight_b - weight_c, lowest = MIN(weight_a, MIN(weight_b, weight_c));
        float height = vec3_dot(offset, normal);
        if (lowest >= 0 && whole > 0)
            return height / whole * height;
        uint32_t twin = mesh->twins[4 * triangle + (lowest == weight_a ? 1 : lowest == weight_b ? 2 : 0)];
        if (twin == NO_EDGE || twin / 4 == previous || step == WALK_STEPS)
            return triangle_distance_squared((Vec3){0}, to_b, to_c, offset);
        previous = triangle;
        triangle = twin / 4;
    }
}

static BoundedSample sample(const Collapser *collapser, const HalfEdges *mesh, uint32_t triangle, Float4 at,
                            float limit) {
    Vec3 point = {at[0], at[1], at[2]};
    float unit = 1 / collapser->scale, squared = walk_to(collapser, mesh, triangle, point) * unit * unit;
    return (BoundedSample){vec3_add(collapser->patch->vertices->position, vec3_scale(point, unit)),
                           MIN(squared, limit * limit)};
}

/* Samples the removed vertices, and the centres of the triangles that changed. */
static ScreeResult measure(Arena *arena, const Collapser *collapser, const HalfEdges *before, const float *limits,
                           const Patch *after, float *deviation) {
    const HalfEdges *mesh = &collapser->mesh;
    const Patch *patch = collapser->patch;
    const Float4 *at = collapser->positions;
    BoundedSample *samples = arena_allocate_uncleared(arena, patch->triangle_count * sizeof *samples);
    if (!samples)
        return SCREE_ERROR_MEMORY;
    uint32_t count = 0;
    for (uint32_t v = 0; v < patch->vertex_count; v++)
        if (mesh->starts[mesh->outgoing[v]] != v || mesh->starts[mesh->outgoing[v] & ~3U] == NO_EDGE)
            samples[count++] = sample(collapser, mesh, edge_living_triangle(mesh, mesh->outgoing[v]), at[v], limits[v]);
    TRY(deviation_settle(arena, after, samples, count, deviation));
    count = 0;
    for (uint32_t t = 0; t < patch->triangle_count; t++) {
        const uint16_t *c = &mesh->starts[4 * t];
        if (c[0] != NO_EDGE && memcmp(c, &before->starts[4 * t], 4 * sizeof *c) != 0)
            samples[count++] = sample(collapser, before, t, (at[c[0]] + at[c[1]] + at[c[2]]) / 3, INFINITY);
    }
    return deviation_settle(arena, patch, samples, count, deviation);
}

static ScreeResult prepare(Arena *arena, const ManifoldDesc *desc, Collapser *collapser, HalfEdges *before) {
    const Patch *patch = collapser->patch;
    size_t edge_bytes = 4 * (size_t)patch->triangle_count * sizeof *before->starts;
    before->starts = arena_copy(arena, collapser->mesh.starts, edge_bytes);
    before->twins = arena_copy(arena, collapser->mesh.twins, edge_bytes);
    if (!before->starts || !before->twins)
        return SCREE_ERROR_MEMORY;
    TRY(gather_vertices(arena, &desc->simplify, collapser));
    TRY(ARENA_ALLOCATE(arena, collapser->quadrics,
                       (size_t)patch->vertex_count * (QUADRIC_ROWS + collapser->attribute_count)));
    TRY(ARENA_ALLOCATE(arena, collapser->marks, patch->vertex_count));
    TRY(ARENA_ALLOCATE(arena, collapser->links, patch->vertex_count));
    TRY(ARENA_ALLOCATE(arena, collapser->heads, BUCKET_COUNT));
    if (collapser->attribute_count == 3)
        add_quadrics(collapser, 3);
    else
        add_quadrics(collapser, collapser->attribute_count);
    return SCREE_OK;
}

ScreeResult manifold_simplify(Arena *arena, const ManifoldDesc *desc, Patch *patch, ManifoldResult *out) {
    *out = (ManifoldResult){0};
    if (patch->triangle_count <= DENSE_SAMPLING_TRIANGLES || patch->triangle_count > HALF_EDGES_MAX_TRIANGLES ||
        patch->vertex_count > patch->triangle_count)
        return SCREE_OK;
    Collapser collapser = {.patch = patch};
    HalfEdges before = {0};
    TRY(ARENA_ALLOCATE(arena, collapser.is_free, patch->vertex_count));
    TRY(half_edges_build(arena, patch, &collapser.mesh, collapser.is_free));
    if (hold_vertices(desc, &collapser) * VERTICES_PER_HELD > patch->vertex_count)
        return SCREE_OK;
    TRY(prepare(arena, desc, &collapser, &before));

    uint32_t target = (uint32_t)(desc->simplify.target_index_count / 3);
    float max_error = desc->simplify.max_error * collapser.scale, largest_cost = 0;
    if (collapse_all(&collapser, target, max_error * max_error, &largest_cost) > target)
        return SCREE_OK;
    Patch after = *patch;
    after.triangle_count = 0;
    TRY(ARENA_ALLOCATE(arena, after.indices, 3 * (size_t)target));
    for (const uint16_t *c = collapser.mesh.starts; c < collapser.mesh.starts + 4 * (size_t)patch->triangle_count;
         c += 4) {
        for (uint32_t i = 0; i < 3 && c[0] != NO_EDGE; i++)
            after.indices[3 * after.triangle_count + i] = c[i];
        after.triangle_count += c[0] != NO_EDGE;
    }
    TRY(measure(arena, &collapser, &before, desc->limits, &after, &out->deviation));
    *patch = after;
    out->error = sqrtf(largest_cost) / collapser.scale;
    out->is_done = true;
    return SCREE_OK;
}
