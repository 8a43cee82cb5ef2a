/* A large hierarchy without cooking: a flat square in the plane z = 0, from 0 to 1, whose clusters are the cells of a
 * quadtree. A cluster has two triangles, a group four clusters, and a page four groups. */
#ifndef SCREE_TESTS_QUADTREE_H
#define SCREE_TESTS_QUADTREE_H

#include "asset/node_pages.h"

/* The finest level has 4^depth groups, in Morton order. `paging` may be NULL for the default. */
ScreeAsset *quadtree_asset(uint32_t depth, const NodePaging *paging);

/* The same before asset_summarize, with whole BVHs. */
ScreeAsset *quadtree_unfinished(uint32_t depth);

#endif
