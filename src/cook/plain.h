/* Sets aside the triangles that clusters cannot draw. */
#ifndef SCREE_COOK_PLAIN_H
#define SCREE_COOK_PLAIN_H

#include "asset/mesh.h"
#include "asset/stage.h"
#include "cook/progress.h"

/* Moves all of a skinned or morphed mesh, or the blended parts of any other, into `plain`, which starts zero and needs
 * freeing even after a failure. Both sides keep their triangles' numbers. */
ScreeResult plain_set_aside(const Cook *cook, PlainMesh *mesh, const StageMaterial *materials, PlainMesh *plain);

#endif
