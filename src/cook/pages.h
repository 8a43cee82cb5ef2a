#ifndef SCREE_COOK_PAGES_H
#define SCREE_COOK_PAGES_H

#include "cook/hierarchy.h"

/* Gives every group its place in a page, and the asset its pages and their parents. Frees the clusters' words. */
ScreeResult pages_build(Cook *cook, Hierarchy *hierarchies, size_t count, ScreeAsset *asset);

#endif
