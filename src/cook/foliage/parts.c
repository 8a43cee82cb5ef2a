#include "cook/foliage/parts.h"

#include "cook/hash.h"
#include "cook/sets.h"

typedef struct Edges {
    const Patch *patch;
    uint32_t *ids;   /* per vertex, the first one at its position */
    uint32_t *twins; /* per corner, for the edge to the next: another corner whose edge has the same ends, plus 1 */
    uint32_t *links; /* of the sets of triangles */
} Edges;

/* The same in both directions, but not for the front and the back of a doubled face. */
static uint64_t edge_key(const Edges *edges, FaceStateTable face_states, uint32_t corner) {
    const Patch *patch = edges->patch;
    uint32_t a = edges->ids[patch->indices[corner]], b = edges->ids[patch->indices[corner_after(corner, 1)]];
    bool is_back = face_state_of_key(face_states, patch->materials[corner / 3]).sides == SIDES_BACK_SHEET;
    return ((uint64_t)MIN(a, b) << 32 | MAX(a, b)) << 1 | is_back;
}

static ScreeResult pair_edges(Arena *arena, FaceStateTable face_states, const Edges *edges) {
    uint32_t count = 3 * edges->patch->triangle_count, mask = (2U << bit_width(count)) - 1;
    uint32_t *table = NULL; /* corner + 1 */
    TRY(ARENA_ALLOCATE(arena, table, (size_t)mask + 1));
    for (uint32_t corner = 0; corner < count; corner++) {
        uint64_t key = edge_key(edges, face_states, corner);
        uint32_t slot = (uint32_t)hash_mix(key) & mask;
        while (table[slot] && edge_key(edges, face_states, table[slot] - 1) != key)
            slot = (slot + 1) & mask;
        if (!table[slot]) {
            table[slot] = corner + 1;
            continue;
        }
        edges->twins[corner] = table[slot];
        edges->twins[table[slot] - 1] = corner + 1;
        set_join(edges->links, corner / 3, (table[slot] - 1) / 3);
    }
    return SCREE_OK;
}

static void add_edge(const Edges *edges, const Borders *borders, const Vec3 *normals, uint32_t corner,
                     FoliagePart *part) {
    const Patch *patch = edges->patch;
    Vec3 start = patch->vertices[patch->indices[corner]].position;
    Vec3 end = patch->vertices[patch->indices[corner_after(corner, 1)]].position, along = vec3_sub(end, start);
    part->box = box_with_point(part->box, start);
    if (!edges->twins[corner]) {
        if (borders_contain(borders, start) && borders_contain(borders, end))
            part->border_edges++;
        else
            part->open_length += vec3_length(along);
        return;
    }
    uint32_t twin = edges->twins[corner] - 1;
    if (twin > corner || edges->ids[patch->indices[twin]] == edges->ids[patch->indices[corner]])
        return; /* counted from the other side, or wound the other way */
    Vec3 own = normals[corner / 3], other = normals[twin / 3];
    part->bend +=
        copysignf(vec3_length(vec3_sub(own, other)) * vec3_length(along), vec3_dot(vec3_cross(own, other), along));
}

static ScreeResult count_shared_corners(Arena *arena, const Edges *edges, const FoliageParts *parts) {
    uint32_t *owners = NULL; /* per position id: the last part that had it, plus 1 */
    bool *is_shared = NULL;
    TRY(ARENA_ALLOCATE(arena, owners, edges->patch->vertex_count));
    TRY(ARENA_ALLOCATE(arena, is_shared, edges->patch->vertex_count));
    for (uint32_t corner = 0; corner < 3 * edges->patch->triangle_count; corner++) {
        uint32_t id = edges->ids[edges->patch->indices[corner]], part = parts->of_triangle[corner / 3];
        if (owners[id] && owners[id] != part + 1) {
            parts->items[owners[id] - 1].shared_corners += !is_shared[id];
            parts->items[part].shared_corners++;
            is_shared[id] = true;
        }
        owners[id] = part + 1;
    }
    return SCREE_OK;
}

ScreeResult foliage_parts_find(Arena *arena, const Patch *patch, FaceStateTable face_states, const Borders *borders,
                               FoliageParts *out) {
    uint32_t count = patch->triangle_count;
    Edges edges = {.patch = patch};
    Vec3 *normals = NULL;
    float *areas = NULL;
    *out = (FoliageParts){0};
    TRY(ARENA_ALLOCATE(arena, edges.ids, patch->vertex_count));
    TRY(ARENA_ALLOCATE(arena, edges.twins, 3 * (size_t)count));
    TRY(ARENA_ALLOCATE(arena, edges.links, count));
    TRY(ARENA_ALLOCATE(arena, normals, count));
    TRY(ARENA_ALLOCATE(arena, areas, count));
    TRY(ARENA_ALLOCATE(arena, out->of_triangle, count));
    TRY(patch_position_ids(arena, patch, edges.ids));
    for (uint32_t t = 0; t < count; t++) {
        edges.links[t] = t;
        normals[t] = vec3_normalize(patch_triangle_cross(patch, t));
        areas[t] = patch_triangle_area(patch, t);
    }
    TRY(pair_edges(arena, face_states, &edges));
    for (uint32_t t = 0; t < count; t++)
        out->of_triangle[t] = edges.links[t] == t ? out->count++ : out->of_triangle[set_find(edges.links, t)];
    TRY(ARENA_ALLOCATE(arena, out->items, out->count));
    for (uint32_t t = 0; t < count; t++) {
        FoliagePart *part = &out->items[out->of_triangle[t]];
        if (!part->triangle_count++)
            part->box = box_empty();
        if (part->triangle_count == 1 || areas[t] > areas[part->largest])
            part->largest = t;
        part->area += areas[t];
        for (uint32_t corner = 3 * t; corner < 3 * t + 3; corner++)
            add_edge(&edges, borders, normals, corner, part);
    }
    return count_shared_corners(arena, &edges, out);
}
