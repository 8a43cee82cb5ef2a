/* Skinned and morphed meshes also keep their source triangles as a plain mesh, for the draw list. */
#ifndef SCREE_COOK_PLAIN_H
#define SCREE_COOK_PLAIN_H

#include "asset/mesh.h"
#include "cook/progress.h"

/* Checks its size, drops the face ids unless they were asked for, and gives it normals. It may be empty. */
ScreeResult plain_finish(const Cook *cook, PlainMesh *plain);

#endif
