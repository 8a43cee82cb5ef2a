/* The positions where the groups of one level meet. They stay put, so that any mix of levels is watertight. */
#ifndef SCREE_COOK_BORDERS_H
#define SCREE_COOK_BORDERS_H

#include "cook/groups.h"

/* All zero has no borders. Release it with free(borders.slots). */
typedef struct Borders {
    _Atomic uint64_t *slots;
    size_t slot_count;
} Borders;

ScreeResult borders_find(Jobs *jobs, const Level *level, Borders *out);

/* Whether the position is on the rims of clusters in two groups. Only hashes are kept, so a rare other position
 * passes too; which ones never depends on the threads. */
bool borders_contain(const Borders *borders, Vec3 position);

#endif
