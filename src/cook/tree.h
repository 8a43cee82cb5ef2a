#ifndef SCREE_COOK_TREE_H
#define SCREE_COOK_TREE_H

#include "cook/groups.h"

/* Appends a paged level to the asset, with the bounding volume tree over its groups. */
ScreeResult tree_append(const Level *level, ScreeAsset *asset);

#endif
