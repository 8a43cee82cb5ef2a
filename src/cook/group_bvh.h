#ifndef SCREE_COOK_GROUP_BVH_H
#define SCREE_COOK_GROUP_BVH_H

#include "cook/level.h"

/* Appends a paged level to the asset, with the BVH over its groups that the GPU traverses for culling and LOD
 * selection. */
ScreeResult group_bvh_append(const Level *level, ScreeAsset *asset);

#endif
