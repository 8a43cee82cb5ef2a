/* Finds the items that occur more than once. */
#ifndef SCREE_COOK_REPEATS_H
#define SCREE_COOK_REPEATS_H

#include "asset/mesh.h"

typedef Array(uint32_t) ItemList;

/* `marks` has the hash_corner of each vertex. A hash of 0 excludes the item. */
typedef uint64_t HashOfItem(const PlainMesh *mesh, const uint64_t *marks, uint32_t item);

/* Lists, in ascending order, every item that has the hash of another. `originals` may be NULL; it receives, for each,
 * the first with that hash. The caller frees both lists, also after a failure. */
ScreeResult repeats_find(const PlainMesh *mesh, uint32_t count, HashOfItem *hash_of, ItemList *out,
                         ItemList *originals);

#endif
