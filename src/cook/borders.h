/* Group borders: the positions that two groups of one level share. Simplification locks them, so that every cut through
 * the DAG is watertight. */
#ifndef SCREE_COOK_BORDERS_H
#define SCREE_COOK_BORDERS_H

#include "cook/groups.h"

/* All zero means no borders. */
typedef struct Borders {
    uint64_t *slots;
    size_t slot_count;
    const struct DeformedMesh *deformed; /* if set, its borders with other meshes count too */
} Borders;

/* Finds those of one region's groups, with each other and with the rest of the level. */
ScreeResult borders_find(Arena *arena, const Spill *spill, const ClusterBatches *level, const Region *region,
                         const uint32_t *members, const GroupList *groups, Borders *out);

/* Records that `owner` has a vertex there. The table must have a free slot. */
void borders_claim(const Borders *borders, Vec3 position, uint32_t owner);
/* Whether two owners have. */
bool borders_are_shared(const Borders *borders, Vec3 position);

/* Whether the position is a boundary vertex of clusters in two groups. Only hashes are kept, so there are rare false
 * positives; they do not depend on the threads. */
bool borders_contain(const Borders *borders, Vec3 position);

#endif
