#include "cook/foliage/flake_clusters.h"

#include "cook/spatial.h"

#include <string.h>

enum {
    CLUSTER_FLAKES = 32,                     /* the most drawn without shared memory; also in shadows/flakes.glsl */
    FLAKE_POSITION_BITS = 10,                /* a vertex then fits a word */
    MIXED_SIDES_FLAKES = 2 * CLUSTER_FLAKES, /* of more, the one-sided get clusters of their own, which draw faster */
};

#define BOX_MARGIN 0.2F        /* of the mesh's diagonal: how far flakes may reach past its box */
#define QUANTA_PER_HEIGHT 6.0F /* of a typical flake, at least */

typedef struct FlakeWriter {
    Arena *arena;
    const Encoding *encoding;
    const Patch *source;
    const FittedFlakes *flakes;
    Box limits;
    float radius; /* of the cells */
    ClusterList *out;
} FlakeWriter;

static uint8_t nearest_srgb(const float linear[256], float value) {
    uint32_t code = 0;
    for (uint32_t step = 128; step; step /= 2)
        code += (linear[code + step - 1] + linear[code + step]) / 2 <= value ? step : 0;
    return (uint8_t)code;
}

/* The baked colour is what the vertex colour must be multiplied by. */
static ScreeResult bake_flake(const FlakeWriter *writer, const Element *flake, const Vertex *vertex,
                              BakedTriangle *out) {
    float color[3] = {flake->color.x, flake->color.y, flake->color.z};
    for (int i = 0; i < 3 && (writer->encoding->flags & CLUSTER_HAS_COLORS); i++)
        color[i] /= fmaxf(writer->encoding->baking->linear[vertex->color[i]], 1e-6F);
    out->grid = (BakedGrid){.rows = 1};
    TRY(ARENA_ALLOCATE(writer->arena, out->samples, 1));
    baked_colors_encode(&(Vec3){fminf(color[0], 1), fminf(color[1], 1), fminf(color[2], 1)}, out);
    writer->encoding->baking->has_baked_colors = true;
    return SCREE_OK;
}

/* Slides the flake into the limits, which keeps its area. */
static Vec3 place_flake(const Element *flake, Box limits) {
    Vec3 center = flake->center;
    for (int i = 0; i < 3; i++)
        center = vec3_sub(box_nearest(limits, vec3_add(center, flake->offsets[i])), flake->offsets[i]);
    return center;
}

static Vec3 flake_corner(const FlakeWriter *writer, const Element *flake, uint32_t corner) {
    return box_nearest(writer->limits, vec3_add(place_flake(flake, writer->limits), flake->offsets[corner]));
}

/* Flakes meet nothing, so a cluster of them has a grid of its own, which may be far coarser than the mesh's. */
static float choose_quantum(const FlakeWriter *writer, const SpatialPoint *points, uint32_t count) {
    Box box = box_empty();
    float area = 0, length = 0;
    for (uint32_t t = 0; t < count; t++) {
        const Element *flake = &writer->flakes->items[points[t].id];
        for (uint32_t i = 0; i < 3; i++) {
            box = box_with_point(box, flake_corner(writer, flake, i));
            length += vec3_length(vec3_sub(flake->offsets[i], flake->offsets[(i + 1) % 3])) / 2;
        }
        area += flake->area;
    }
    Vec3 size = vec3_sub(box.high, box.low);
    float fitting = 2 * fmaxf(size.x, fmaxf(size.y, size.z)) / ((1 << FLAKE_POSITION_BITS) - 2);
    float quantum = fminf(fitting, fminf(2 * area / length, writer->radius) / QUANTA_PER_HEIGHT * 2);
    return ldexpf(1, ilogbf(fmaxf(quantum, FINEST_QUANTUM)));
}

/* The shading normal is the model's, and turns as the flake has. */
static void make_vertices(const FlakeWriter *writer, const Element *flake, uint32_t model, float quantum,
                          Vertex out[3]) {
    const Encoding *encoding = writer->encoding;
    Vec3 normal = {0};
    for (uint32_t i = 0; i < 3; i++) {
        out[i] = writer->source->vertices[writer->source->indices[3 * model + i]];
        normal = vec3_add(normal, octahedral_decode(out[i].normal, encoding->normal_bits));
    }
    Vec3 turn = vec3_sub(flake->normal, vec3_normalize(patch_triangle_cross(writer->source, model)));
    normal = vec3_normalize(normal);
    normal = vec3_add(normal, vec3_scale(turn, vec3_dot(normal, vec3_sub(flake->normal, turn))));
    for (uint32_t i = 0; i < 3; i++) {
        Vec3 quanta = vec3_scale(flake_corner(writer, flake, i), 1 / quantum);
        quanta = (Vec3){rintf(quanta.x), rintf(quanta.y), rintf(quanta.z)};
        out[i].position = vec3_add(vec3_scale(quanta, quantum), (Vec3){0});
        octahedral_encode(normal, encoding->normal_bits, out[i].normal);
        if (!(encoding->flags & CLUSTER_HAS_COLORS))
            continue;
        for (uint32_t channel = 0; channel < 3; channel++)
            out[i].color[channel] = nearest_srgb(encoding->baking->linear, vec3_axis(flake->tint, channel));
        out[i].color[3] = UINT8_MAX;
    }
}

/* Rounding may leave the faintest without area. One stays in any case, so that no group is left without parents. */
static void drop_flat_flakes(Patch *patch) {
    uint32_t kept = 0;
    for (uint32_t t = 0; t < patch->triangle_count; t++) {
        if (!(patch_triangle_area(patch, t) > 0))
            continue;
        memmove(&patch->vertices[3 * kept], &patch->vertices[3 * t], 3 * sizeof *patch->vertices);
        patch->baked[kept] = patch->baked[t];
        patch->materials[kept++] = patch->materials[t];
    }
    patch->triangle_count = MAX(kept, 1);
    patch->vertex_count = 3 * patch->triangle_count;
}

static ScreeResult add_cluster(const FlakeWriter *writer, const SpatialPoint *points, uint32_t count) {
    Patch patch = {.vertex_count = 3 * count, .triangle_count = count};
    TRY(ARENA_ALLOCATE(writer->arena, patch.vertices, patch.vertex_count));
    TRY(ARENA_ALLOCATE(writer->arena, patch.indices, patch.vertex_count));
    TRY(ARENA_ALLOCATE(writer->arena, patch.materials, count));
    TRY(ARENA_ALLOCATE(writer->arena, patch.baked, count));
    float quantum = choose_quantum(writer, points, count);
    for (uint32_t t = 0; t < count; t++) {
        const Element *flake = &writer->flakes->items[points[t].id];
        uint32_t model = writer->flakes->models[points[t].id];
        make_vertices(writer, flake, model, quantum, &patch.vertices[3 * t]);
        patch.materials[t] = writer->source->materials[model];
        if (flake->bakes)
            TRY(bake_flake(writer, flake, &patch.vertices[3 * t], &patch.baked[t]));
    }
    for (uint32_t v = 0; v < patch.vertex_count; v++)
        patch.indices[v] = v;
    drop_flat_flakes(&patch);
    return clusters_build(writer->arena, writer->encoding, &patch, writer->out);
}

static ScreeResult add_clusters(const FlakeWriter *writer, SpatialPoint *points, uint32_t count) {
    uint32_t clusters = DIVIDE_UP(count, CLUSTER_FLAKES);
    if (clusters <= 1)
        return count ? add_cluster(writer, points, count) : SCREE_OK;
    uint32_t first = count * (clusters / 2) / clusters;
    spatial_divide(points, count, first);
    TRY(add_clusters(writer, points, first));
    return add_clusters(writer, points + first, count - first);
}

ScreeResult flake_clusters_build(Arena *arena, const Encoding *encoding, const Patch *source,
                                 const FittedFlakes *flakes, uint32_t count, ClusterList *out) {
    FlakeWriter writer = {
        arena,          encoding, source, flakes, box_grow(encoding->box, BOX_MARGIN * box_diagonal(encoding->box)),
        flakes->radius, out};
    SpatialPoint *points = NULL;
    TRY(ARENA_ALLOCATE(arena, points, count));
    uint32_t front = 0, back = count;
    for (uint32_t i = 0; i < count; i++) {
        bool is_apart = count > MIXED_SIDES_FLAKES && !flakes->items[i].is_two_sided;
        points[is_apart ? --back : front++] = (SpatialPoint){flakes->items[i].center, i};
    }
    TRY(add_clusters(&writer, points, front));
    return add_clusters(&writer, points + front, count - front);
}
