/* A quad that is stored twice is often triangulated along one diagonal for its front, and along the other for its
 * back. */
#ifndef SCREE_COOK_QUADS_H
#define SCREE_COOK_QUADS_H

#include "cook/progress.h"
#include "cook/triangles.h"

/* Retriangulates each later copy like the first, so that their triangles are twins. A quad is two consecutive
 * triangles. The new triangles keep the numbers of the old, and their face ids say that they have no source corners.
 * Sets `was_aligned` if there were any. */
ScreeResult quads_align(const Cook *cook, PlainMesh *mesh, bool *was_aligned);

#endif
