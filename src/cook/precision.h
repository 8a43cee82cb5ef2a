/* Adaptive position quantization. Most positions snap to the body's grid; those of small features and close layers snap
 * to a fraction of a step. The choice depends only on the position, so vertices that share one stay together, also in
 * different pieces. */
#ifndef SCREE_COOK_PRECISION_H
#define SCREE_COOK_PRECISION_H

#include "cook/body.h"
#include "cook/contacts.h"

/* Lists the positions of a piece's small features, if it has any. */
ScreeResult precision_put_features(Spill *spill, double short_edge, const PlainMesh *piece, Blob *out);

/* Finds the quantization step of each vertex of a loaded piece, in grid steps: a power of two, and at most 1.
 * `contacts` may be NULL. */
ScreeResult precision_choose(Arena *arena, const Spill *spill, const Body *body, const Contacts *contacts, double step,
                             uint32_t piece, const PlainMesh *mesh, float *quanta);

#endif
