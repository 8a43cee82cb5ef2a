/* Adaptive position quantization. Most positions snap to the body's grid; those of small features and close layers snap
 * to a fraction of a step. The choice depends only on the position, so vertices that share one stay together, also in
 * different pieces. */
#ifndef SCREE_COOK_PRECISION_H
#define SCREE_COOK_PRECISION_H

#include "cook/body.h"
#include "cook/contacts.h"

/* Lists the feature size at a piece's small features and, since the tallest triangle at a shared vertex may be in any
 * piece, at the vertices that `is_open` marks. That may be NULL for a body's only piece. */
ScreeResult precision_put_sizes(Spill *spill, double short_edge, const PlainMesh *piece, const bool *is_open,
                                PieceDigest *out);

/* Finds the quantization step of each vertex of a loaded piece, in grid steps: a power of two, and at most 1.
 * `contacts` may be NULL. */
ScreeResult precision_choose(Arena *arena, const Spill *spill, const Body *body, const Contacts *contacts, double step,
                             uint32_t piece, const PlainMesh *mesh, float *quanta);

#endif
