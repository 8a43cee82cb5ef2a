/* Generated normals run across the borders of pieces. A piece's halo is those of its neighbours' boundary triangles,
 * the ones at open edges, that touch it. */
#ifndef SCREE_COOK_HALO_H
#define SCREE_COOK_HALO_H

#include "cook/body.h"
#include "cook/progress.h"

/* `is_open` is from stars_mark_open. */
ScreeResult halo_put_boundary(Spill *spill, const PlainMesh *piece, const bool *is_open, Blob *out);

/* Chooses the crease angle for all pieces of a body that lacks normals. */
ScreeResult halo_choose_crease(Cook *cook, const Body *body, float *cosine);

/* Gives a loaded piece the normals that it lacks. Its triangles stay in order, and it may gain unused vertices. */
ScreeResult halo_generate_normals(Cook *cook, const Body *body, uint32_t piece, float crease_cosine, PlainMesh *mesh);

#endif
