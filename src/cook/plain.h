/* The triangles that clusters cannot draw stay a plain mesh, for the draw list. */
#ifndef SCREE_COOK_PLAIN_H
#define SCREE_COOK_PLAIN_H

#include "asset/description.h"
#include "cook/body.h"
#include "cook/progress.h"

/* Moves the blended triangles of the body's chunks to a list of their own. */
ScreeResult plain_set_aside(const Cook *cook, const AssetMaterial *materials, Body *body, ChunkList *blended);

/* Makes the plain part from those chunks, unless it is a skinned or morphed mesh already, and gives it normals. */
ScreeResult plain_finish(const Cook *cook, ChunkList *blended, PlainMesh *plain);

#endif
