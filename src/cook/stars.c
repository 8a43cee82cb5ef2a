#include "cook/stars.h"

#include "cook/positions.h"

static int compare_stars(const void *first, const void *second) {
    const OpenStar *a = first, *b = second;
    return a->hash != b->hash ? (a->hash > b->hash) - (a->hash < b->hash) : (a->open > b->open) - (a->open < b->open);
}

static void add_triangle(const uint32_t *corners, OpenStar *stars) {
    for (uint32_t corner = 0; corner < 3; corner++) {
        OpenStar *star = &stars[corners[corner]];
        const OpenStar *next = &stars[corners[corner_after(corner, 1)]],
                       *previous = &stars[corners[corner_after(corner, 2)]];
        star->open += next->hash - previous->hash;
        star->inward = vec3_add(star->inward, vec3_add(vec3_sub(next->position, star->position),
                                                       vec3_sub(previous->position, star->position)));
    }
}

ScreeResult stars_find_open(Arena *arena, FaceStateTable face_states, const PlainMesh *mesh, OpenStar **stars,
                            uint32_t *count) {
    TRY(ARENA_ALLOCATE(arena, *stars, mesh->vertex_count));
    OpenStar *all = *stars;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        all[v] = (OpenStar){.hash = hash_position(mesh->positions[v]), .position = mesh->positions[v]};
    for (const MeshPart *part = mesh->parts; part < mesh->parts + mesh->part_count; part++)
        if (face_state_of_key(face_states, part->material).sides != SIDES_BACK_SHEET)
            for (size_t t = part->first_triangle; t < part->first_triangle + part->triangle_count; t++)
                add_triangle(&mesh->indices[3 * t], all);
    uint32_t open_count = 0;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        if (all[v].open)
            all[open_count++] = all[v];

    /* The copies of a vertex at a crease or a UV seam close each other's edges. */
    qsort(all, open_count, sizeof *all, compare_stars);
    *count = 0;
    for (uint32_t next = 0; next < open_count;) {
        OpenStar sum = all[next++];
        for (; next < open_count && all[next].hash == sum.hash; next++) {
            sum.open += all[next].open;
            sum.inward = vec3_add(sum.inward, all[next].inward);
        }
        if (sum.open)
            all[(*count)++] = sum;
    }
    return SCREE_OK;
}

ScreeResult stars_mark_open(Arena *arena, FaceStateTable face_states, const PlainMesh *mesh, bool **is_open) {
    OpenStar *stars = NULL;
    Vec3 *positions = NULL;
    uint32_t count = 0;
    TRY(stars_find_open(arena, face_states, mesh, &stars, &count));
    TRY(ARENA_ALLOCATE(arena, positions, count));
    TRY(ARENA_ALLOCATE(arena, *is_open, mesh->vertex_count));
    for (uint32_t i = 0; i < count; i++)
        positions[i] = stars[i].position;
    PositionTable table;
    TRY(position_table_build(arena, positions, count, &table));
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        (*is_open)[v] = position_find(&table, mesh->positions[v]) != NO_INDEX;
    return SCREE_OK;
}
