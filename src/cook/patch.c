#include "cook/patch.h"

#include "cook/hash.h"

bool patch_has_one_material(const Patch *patch) {
    for (uint32_t t = 1; t < patch->triangle_count; t++)
        if (patch->materials[t] != patch->materials[0])
            return false;
    return true;
}

void patch_drop_collapsed(Patch *patch) {
    uint32_t kept = 0;
    for (uint32_t t = 0; t < patch->triangle_count; t++) {
        Vec3 a = patch_corner(patch, t, 0);
        Vec3 b = patch_corner(patch, t, 1);
        Vec3 c = patch_corner(patch, t, 2);
        if (vec3_equal(a, b) || vec3_equal(b, c) || vec3_equal(c, a))
            continue;
        memmove(&patch->indices[3 * kept], &patch->indices[3 * t], 3 * sizeof *patch->indices);
        if (patch->sources)
            patch->sources[kept] = patch->sources[t];
        patch->materials[kept++] = patch->materials[t];
    }
    patch->triangle_count = kept;
}

static uint32_t hash_vertex(const Vertex *vertex) {
    uint64_t words[offsetof(Vertex, material) / sizeof(uint64_t)];
    memcpy(words, vertex, sizeof words);
    uint64_t sum = vertex->material;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        sum = (sum << 19 | sum >> 45) + words[i];
    return (uint32_t)(hash_mix(sum) >> 8);
}

ScreeResult patch_position_ids(Arena *arena, const Patch *patch, uint32_t *ids) {
    uint32_t mask = (4U << bit_width(patch->vertex_count)) - 1, *table = NULL; /* holds vertices + 1 */
    TRY(ARENA_ALLOCATE(arena, table, (size_t)mask + 1));
    for (uint32_t v = 0; v < patch->vertex_count; v++) {
        Vec3 position = patch->vertices[v].position;
        uint32_t slot = (uint32_t)hash_mix(hash_corner(position)) & mask;
        while (table[slot] && !vec3_equal(patch->vertices[table[slot] - 1].position, position))
            slot = (slot + 1) & mask;
        table[slot] = table[slot] ? table[slot] : v + 1;
        ids[v] = table[slot] - 1;
    }
    return SCREE_OK;
}

/* Finds the first vertex that equals each. */
static ScreeResult find_originals(Arena *arena, const Patch *patch, uint32_t *originals) {
    uint32_t mask = (4U << bit_width(patch->vertex_count)) - 1, *table = NULL; /* holds vertices + 1 */
    TRY(ARENA_ALLOCATE(arena, table, (size_t)mask + 1));
    const Vertex *vertices = patch->vertices;
    for (uint32_t v = 0; v < patch->vertex_count; v++) {
        uint32_t slot = hash_vertex(&vertices[v]) & mask;
        /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal vertices have equal bytes */
        while (table[slot] && memcmp(&vertices[table[slot] - 1], &vertices[v], sizeof *vertices) != 0)
            slot = (slot + 1) & mask;
        table[slot] = table[slot] ? table[slot] : v + 1;
        originals[v] = table[slot] - 1;
    }
    return SCREE_OK;
}

ScreeResult patch_weld(Arena *arena, Patch *patch) {
    uint32_t *originals = NULL, *numbers = NULL, *sources = NULL; /* numbers are plus 1 */
    TRY(ARENA_ALLOCATE(arena, originals, patch->vertex_count));
    TRY(ARENA_ALLOCATE(arena, numbers, patch->vertex_count));
    TRY(ARENA_ALLOCATE(arena, sources, patch->vertex_count + 1));
    TRY(find_originals(arena, patch, originals));
    uint32_t count = 0;
    for (uint32_t *index = patch->indices, *end = index + 3 * (size_t)patch->triangle_count; index < end; index++) {
        uint32_t original = sources[count] = originals[*index]; /* no branch: a first use is not predictable */
        uint32_t is_new = numbers[original] == 0;
        count += is_new;
        *index = (numbers[original] |= count & (0 - is_new)) - 1;
    }
    Vertex *vertices = arena_allocate_uncleared(arena, count * sizeof *vertices);
    if (!vertices)
        return SCREE_ERROR_MEMORY;
    for (uint32_t v = 0; v < count; v++)
        vertices[v] = patch->vertices[sources[v]];
    patch->vertices = vertices;
    patch->vertex_count = count;
    return SCREE_OK;
}

ScreeResult patch_concatenate(Arena *arena, const Patch *first, const Patch *second, Patch *out) {
    *out = (Patch){0};
    TRY(ARENA_ALLOCATE(arena, out->vertices, first->vertex_count + second->vertex_count));
    TRY(ARENA_ALLOCATE(arena, out->indices, 3 * (size_t)(first->triangle_count + second->triangle_count)));
    const Patch *parts[] = {first, second};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        for (uint32_t corner = 0; corner < 3 * parts[i]->triangle_count; corner++)
            out->indices[3 * out->triangle_count + corner] = out->vertex_count + parts[i]->indices[corner];
        out->triangle_count += parts[i]->triangle_count;
        for (uint32_t v = 0; v < parts[i]->vertex_count; v++)
            out->vertices[out->vertex_count++] = parts[i]->vertices[v];
    }
    return ARENA_ALLOCATE(arena, out->materials, out->triangle_count);
}

void boundary_add_triangle(uint64_t *boundary, uint32_t a, uint32_t b, uint32_t c) {
    uint64_t marks[3] = {hash_mix(a + 1), hash_mix(b + 1), hash_mix(c + 1)};
    boundary[a] += marks[1] - marks[2];
    boundary[b] += marks[2] - marks[0];
    boundary[c] += marks[0] - marks[1];
}
