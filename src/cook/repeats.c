#include "cook/repeats.h"

#include "cook/hash.h"

static ScreeResult find(Arena *arena, const PlainMesh *mesh, uint32_t count, HashOfItem *hash_of, ItemList *out,
                        ItemList *originals) {
    uint32_t mask = (4U << bit_width(count)) - 1;
    uint64_t *marks = NULL, *hashes = NULL;
    uint32_t *slots = NULL, *firsts = NULL; /* both hold an item + 1 */
    TRY(ARENA_ALLOCATE(arena, marks, mesh->vertex_count));
    TRY(ARENA_ALLOCATE(arena, hashes, count));
    TRY(ARENA_ALLOCATE(arena, slots, (size_t)mask + 1));
    TRY(ARENA_ALLOCATE(arena, firsts, count));
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        marks[v] = hash_corner(mesh->positions[v]);
    for (uint32_t i = 0; i < count; i++)
        hashes[i] = hash_of(mesh, marks, i);
    for (uint32_t i = 0; i < count; i++) {
        if (!hashes[i])
            continue;
        uint32_t slot = (uint32_t)hashes[i] & mask;
        while (slots[slot] && hashes[slots[slot] - 1] != hashes[i])
            slot = (slot + 1) & mask;
        if (slots[slot])
            firsts[i] = firsts[slots[slot] - 1] = slots[slot];
        else
            slots[slot] = i + 1;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (firsts[i])
            TRY(ARRAY_PUSH(*out, i));
        if (firsts[i] && originals)
            TRY(ARRAY_PUSH(*originals, firsts[i] - 1));
    }
    return SCREE_OK;
}

ScreeResult repeats_find(const PlainMesh *mesh, uint32_t count, HashOfItem *hash_of, ItemList *out,
                         ItemList *originals) {
    Arena arena = {0};
    ScreeResult result = find(&arena, mesh, count, hash_of, out, originals);
    arena_free(&arena);
    return result;
}
