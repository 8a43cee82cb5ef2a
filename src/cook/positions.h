/* A hash table that finds a mesh's vertices by position. */
#ifndef SCREE_COOK_POSITIONS_H
#define SCREE_COOK_POSITIONS_H

#include "asset/description.h"
#include "cook/hash.h"
#include "cook/patch.h"

typedef struct PositionTable {
    const Vec3 *positions;
    uint32_t *slots; /* vertex + 1 */
    uint32_t mask;
} PositionTable;

static inline uint32_t *position_slot(const PositionTable *table, Vec3 position) {
    uint32_t slot = (uint32_t)hash_mix(hash_corner(position)) & table->mask;
    while (table->slots[slot] && !vec3_equal(table->positions[table->slots[slot] - 1], position))
        slot = (slot + 1) & table->mask;
    return &table->slots[slot];
}

/* The lowest vertex at the position, or NO_INDEX. */
static inline uint32_t position_find(const PositionTable *table, Vec3 position) {
    return *position_slot(table, position) - 1;
}

static inline ScreeResult position_table_build(Arena *arena, const Vec3 *positions, uint32_t count,
                                               PositionTable *out) {
    *out = (PositionTable){.positions = positions, .mask = (uint32_t)((UINT64_C(4) << bit_width(count)) - 1)};
    TRY(ARENA_ALLOCATE(arena, out->slots, (size_t)out->mask + 1));
    for (uint32_t v = count; v-- > 0;)
        *position_slot(out, positions[v]) = v + 1;
    return SCREE_OK;
}

#endif
