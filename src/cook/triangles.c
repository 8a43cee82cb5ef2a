#include "cook/triangles.h"

#include "asset/mesh_blob.h"
#include "base/compare.h"
#include "cook/hash.h"

ScreeResult check_corner_orders(uint32_t source_triangle_count) {
    if (source_triangle_count <= FACE_MAX_REORDERED_TRIANGLES)
        return SCREE_OK;
    return FAIL(SCREE_ERROR_LIMIT,
                "a mesh has %u triangles; with face ids, the limit for a mesh with doubled faces or for a "
                "mirrored tile is %d",
                source_triangle_count, FACE_MAX_REORDERED_TRIANGLES);
}

typedef struct VertexArray {
    uint8_t *items;
    size_t item_bytes;
} VertexArray;

static bool vertices_are_equal(const VertexArray *arrays, size_t count, uint32_t a, uint32_t b) {
    for (const VertexArray *array = arrays; array < arrays + count; array++)
        if (memcmp(array->items + a * array->item_bytes, array->items + b * array->item_bytes, array->item_bytes) != 0)
            return false;
    return true;
}

static uint64_t hash_vertex(const VertexArray *arrays, size_t count, uint32_t vertex) {
    uint64_t hash = 0;
    for (const VertexArray *array = arrays; array < arrays + count; array++) {
        for (size_t at = 0; at < array->item_bytes; at += sizeof(uint32_t)) {
            uint32_t word = 0;
            memcpy(&word, array->items + vertex * array->item_bytes + at, sizeof word);
            hash = (hash << 23 | hash >> 41) + word * 0x9E3779B97F4A7C15U;
        }
    }
    return hash_mix(hash);
}

/* Sets each vertex's number to that of the first equal one. `table` holds vertices plus 1. */
static void find_equal_vertices(const PlainMesh *mesh, uint32_t *table, uint32_t mask, uint32_t *numbers) {
    VertexArray arrays[] = {{(uint8_t *)mesh->positions, sizeof *mesh->positions},
                            {(uint8_t *)mesh->normals, sizeof *mesh->normals},
                            {(uint8_t *)mesh->tangents, sizeof *mesh->tangents},
                            {(uint8_t *)mesh->uvs[0], sizeof *mesh->uvs[0]},
                            {(uint8_t *)mesh->uvs[1], sizeof *mesh->uvs[1]},
                            {(uint8_t *)mesh->colors, sizeof *mesh->colors},
                            {(uint8_t *)mesh->deformations, sizeof *mesh->deformations}};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        if (arrays[i].items)
            arrays[count++] = arrays[i];
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        uint32_t slot = (uint32_t)hash_vertex(arrays, count, v) & mask;
        while (table[slot] && !vertices_are_equal(arrays, count, table[slot] - 1, v))
            slot = (slot + 1) & mask;
        table[slot] = table[slot] ? table[slot] : v + 1;
        numbers[v] = table[slot] - 1;
    }
}

ScreeResult mesh_keep(PlainMesh *mesh, const uint32_t *triangles, uint32_t count) {
    PlainMesh all = *mesh;
    ScreeResult result = plain_mesh_extract(&all, triangles, count, mesh);
    plain_mesh_free(&all);
    return result;
}

ScreeResult mesh_weld(PlainMesh *mesh) {
    uint32_t mask = (4U << bit_width(mesh->vertex_count)) - 1, *table = NULL;
    TRY(ALLOCATE(table, (size_t)mask + 1 + MAX(mesh->vertex_count, mesh->triangle_count)));
    uint32_t *numbers = table + mask + 1;
    find_equal_vertices(mesh, table, mask, numbers);
    for (size_t corner = 0; corner < 3 * (size_t)mesh->triangle_count; corner++)
        mesh->indices[corner] = numbers[mesh->indices[corner]];
    for (uint32_t t = 0; t < mesh->triangle_count; t++)
        numbers[t] = t;
    ScreeResult result = mesh_keep(mesh, numbers, mesh->triangle_count);
    free(table);
    return result;
}

static ScreeResult sort_by_face_number(Arena *arena, PlainMesh *mesh) {
    uint64_t *keys = NULL;
    uint32_t *order = NULL;
    TRY(ARENA_ALLOCATE(arena, keys, mesh->triangle_count));
    TRY(ARENA_ALLOCATE(arena, order, mesh->triangle_count));
    for (uint32_t t = 0; t < mesh->triangle_count; t++)
        keys[t] = (uint64_t)face_number(mesh->face_ids[t]) << 32 | t;
    qsort(keys, mesh->triangle_count, sizeof *keys, compare_u64);
    for (uint32_t t = 0; t < mesh->triangle_count; t++)
        order[t] = (uint32_t)keys[t];
    return mesh_keep(mesh, order, mesh->triangle_count);
}

ScreeResult mesh_sort_by_face_number(PlainMesh *mesh) {
    Arena arena = {0};
    ScreeResult result = sort_by_face_number(&arena, mesh);
    arena_free(&arena);
    return result;
}
