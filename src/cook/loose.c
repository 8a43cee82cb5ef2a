#include "cook/loose.h"

#include "cook/deviation.h"
#include "cook/sets.h"
#include "cook/spatial.h"

#include <meshoptimizer.h>
#include <string.h>

enum {
    MIN_PARTS = 4, /* fewer are objects, not an aggregate */
    SIMPLE_PART_TRIANGLES = 4,
};

#define THINNED_SIZE_RATIO 2.5F /* to the median size; larger parts are thinned at a later level */
#define GROWN_SIZE_RATIO 8.0F   /* of a part's diagonal to the deviation */
#define MIN_GROWTH 1.02F
#define MAX_GROWTH 2.0F

ScreeResult loose_find(Arena *arena, const Patch *patch, const uint32_t *position_ids, const uint8_t *locks,
                       LooseParts *out) {
    uint32_t *links = arena_copy(arena, position_ids, patch->vertex_count * sizeof *position_ids);
    if (!links)
        return SCREE_ERROR_MEMORY;
    for (uint32_t t = 0; t < patch->triangle_count; t++) {
        const uint32_t *c = &patch->indices[3 * t];
        uint32_t roots[] = {links[links[c[0]]], links[links[c[1]]], links[links[c[2]]]};
        if ((links[roots[0]] ^ roots[0]) | (links[roots[1]] ^ roots[1]) | (links[roots[2]] ^ roots[2]))
            for (int i = 0; i < 3; i++)
                roots[i] = set_find(links, c[i]);
        uint32_t lowest = MIN(roots[0], MIN(roots[1], roots[2]));
        links[roots[0]] = links[roots[1]] = links[roots[2]] = lowest;
    }
    *out = (LooseParts){0};
    TRY(ARENA_ALLOCATE(arena, out->of_vertex, patch->vertex_count));
    for (uint32_t v = 0; v < patch->vertex_count; v++)
        out->of_vertex[v] = links[v] == v ? out->count++ : out->of_vertex[links[v]];

    TRY(ARENA_ALLOCATE(arena, out->parts, out->count));
    for (uint32_t v = 0; v < patch->vertex_count; v++) {
        LoosePart *part = &out->parts[out->of_vertex[v]];
        part->box = box_with_point(links[v] == v ? box_empty() : part->box, patch->vertices[v].position);
        part->pinned |= (locks[v] & meshopt_SimplifyVertex_Lock) != 0;
    }
    for (uint32_t t = 0; t < patch->triangle_count; t++) {
        LoosePart *part = &out->parts[out->of_vertex[patch->indices[3 * t]]];
        part->area += patch_triangle_area(patch, t);
        part->triangle_count++;
    }
    return SCREE_OK;
}

/* Lists the simple parts of ordinary size. Lists none if simple parts have under half of the patch's triangles. */
static uint32_t list_thinnable(const LooseParts *loose, uint32_t triangle_count, SpatialPoint *points) {
    uint32_t count = 0;
    uint32_t simple_triangles = 0;
    for (uint32_t i = 0; i < loose->count; i++) {
        if (loose->parts[i].pinned || loose->parts[i].triangle_count > SIMPLE_PART_TRIANGLES)
            continue;
        simple_triangles += loose->parts[i].triangle_count;
        points[count++] = (SpatialPoint){{loose_part_size(&loose->parts[i]), 0, 0}, i};
    }
    if (count < MIN_PARTS || 2 * simple_triangles < triangle_count)
        return 0;
    spatial_divide(points, count, count / 2);
    float largest = THINNED_SIZE_RATIO * points[count / 2].position.x;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (points[i].position.x <= largest)
            points[kept++] = (SpatialPoint){box_center(loose->parts[points[i].id].box), points[i].id};
    return kept;
}

ScreeResult loose_thin(Arena *arena, const LooseParts *loose, Patch *patch) {
    SpatialPoint *points = NULL;
    bool *dropped = NULL;
    TRY(ARENA_ALLOCATE(arena, points, loose->count));
    TRY(ARENA_ALLOCATE(arena, dropped, loose->count));
    uint32_t count = list_thinnable(loose, patch->triangle_count, points);
    if (!count)
        return SCREE_OK;
    spatial_sort(points, count);
    /* Alternates which of a pair is dropped, or the survivors would drift to one side. */
    for (uint32_t i = 0; i + 1 < count; i += 2)
        dropped[points[i + (uint32_t)__builtin_parity(i)].id] = true;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < 3 * patch->triangle_count; i++)
        if (!dropped[loose->of_vertex[patch->indices[i]]])
            patch->indices[kept++] = patch->indices[i];
    patch->triangle_count = kept / 3;
    return SCREE_OK;
}

static bool has_stand_in(const Patch *source, uint32_t triangle, const Patch *simplified, float distance) {
    const Vertex *own = &source->vertices[source->indices[3 * triangle]];
    Vec3 normal = patch_triangle_cross(source, triangle);
    Vec3 sum = vec3_add(patch_corner(source, triangle, 0),
                        vec3_add(patch_corner(source, triangle, 1), patch_corner(source, triangle, 2)));
    for (uint32_t t = 0; t < simplified->triangle_count; t++) {
        const Vertex *other = &simplified->vertices[simplified->indices[3 * t]];
        if (other->material == own->material && memcmp(other->color, own->color, sizeof own->color) == 0 &&
            memcmp(other->uvs, own->uvs, sizeof own->uvs) == 0 &&
            vec3_dot(normal, patch_triangle_cross(simplified, t)) > 0 &&
            patch_distance_squared(simplified, t, vec3_scale(sum, 1.0F / 3)) <= distance * distance)
            return true;
    }
    return false;
}

ScreeResult loose_count_vanished(Arena *arena, const LooseParts *loose, const Patch *source, const Patch *simplified,
                                 float *deviation) {
    if (loose->count < 2)
        return SCREE_OK;
    bool *is_settled = NULL;
    TRY(ARENA_ALLOCATE(arena, is_settled, loose->count));
    for (uint32_t t = 0; t < simplified->triangle_count; t++)
        is_settled[loose->of_vertex[simplified->indices[3 * t]]] = true;
    for (uint32_t t = 0; t < source->triangle_count; t++) {
        uint32_t part = loose->of_vertex[source->indices[3 * t]];
        if (is_settled[part])
            continue;
        is_settled[part] = true;
        float size = loose_part_size(&loose->parts[part]), width = fminf(loose->parts[part].area / size, size);
        if (width > *deviation && !has_stand_in(source, t, simplified, 2 * *deviation))
            *deviation = width;
    }
    return SCREE_OK;
}

static bool may_grow(const LoosePart *part, float deviation) {
    return !part->pinned && loose_part_size(part) <= GROWN_SIZE_RATIO * deviation;
}

static float growth_needed(const LooseParts *loose, float deviation, const Patch *patch) {
    uint32_t count = 0;
    float before = 0;
    for (uint32_t i = 0; i < loose->count; i++) {
        count += may_grow(&loose->parts[i], deviation);
        before += may_grow(&loose->parts[i], deviation) ? loose->parts[i].area : 0;
    }
    /* Fewer parts grow only if they are the whole patch: a mesh on its last levels loses coverage like a leaf. */
    if (count < MIN(MIN_PARTS, loose->count))
        return 1;
    float after = 0;
    for (uint32_t t = 0; t < patch->triangle_count; t++)
        if (may_grow(&loose->parts[loose->of_vertex[patch->indices[3 * t]]], deviation))
            after += patch_triangle_area(patch, t);
    return after > 0 ? fminf(sqrtf(before / after), MAX_GROWTH) : 1;
}

ScreeResult loose_regrow(Arena *arena, const LooseParts *loose, float deviation, Box limits, Patch *patch) {
    float growth = growth_needed(loose, deviation, patch);
    if (growth < MIN_GROWTH)
        return SCREE_OK;
    patch->vertices = arena_copy(arena, patch->vertices, patch->vertex_count * sizeof(Vertex));
    if (!patch->vertices)
        return SCREE_ERROR_MEMORY;
    for (uint32_t v = 0; v < patch->vertex_count; v++) {
        const LoosePart *part = &loose->parts[loose->of_vertex[v]];
        if (!may_grow(part, deviation))
            continue;
        Vec3 *position = &patch->vertices[v].position;
        Vec3 move = vec3_scale(vec3_sub(*position, box_center(part->box)), growth - 1);
        *position = box_nearest(limits, grid_round(vec3_add(*position, move), loose_part_size(part)));
    }
    return SCREE_OK;
}
