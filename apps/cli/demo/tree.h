/* Procedural trees, with every twig and leaf. */
#ifndef SCREE_CLI_DEMO_TREE_H
#define SCREE_CLI_DEMO_TREE_H

#include "../console.h"

typedef enum TreeSpecies {
    TREE_SPRUCE,
    TREE_BIRCH,
    TREE_SPECIES_COUNT,
} TreeSpecies;

/* A tree of height about 1 that stands at the origin. */
Status tree_cook(TreeSpecies species, const ScreeCookDesc *cook, ScreeAsset **out);

#endif
