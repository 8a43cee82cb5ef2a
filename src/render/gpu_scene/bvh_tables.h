/* The entry rows of an asset's BVHs, one per LOD level, laid out for traversal on the GPU. The rows below them are in
 * node pages. A mesh's entry rows are stored together, coarsest first, so that every instance starts from one range of
 * nodes. */
#ifndef SCREE_RENDER_GPU_SCENE_BVH_TABLES_H
#define SCREE_RENDER_GPU_SCENE_BVH_TABLES_H

#include "render/core/layout.h"
#include "render/streaming/page_numbers.h"

typedef struct BvhTables {
    Level *levels;       /* one for each of the asset's */
    Node *nodes;         /* bvh_tables_node_count of them */
    uint32_t first_node; /* the scene-wide index of the first */
} BvhTables;

uint32_t bvh_tables_node_count(const ScreeAsset *asset);

/* Returns the max number of traversal steps: 0 if every level is a single cluster. */
uint32_t bvh_tables_fill(const PagedAsset *paged, const BvhTables *tables);

#endif
