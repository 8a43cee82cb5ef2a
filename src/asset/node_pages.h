/* The lower rows of large BVHs are kept in node pages, which stream like pages of clusters.
 *
 * asset->nodes keeps each level's BVH down to its entry row, where traversal on the GPU starts. Every node from there
 * down names a page, and its children or clusters are `count` items from number `first` of that page. Node pages come
 * after all pages of clusters. A page lists among its parents the node pages that name it, so a cluster never counts as
 * resident while traversal cannot reach it. */
#ifndef SCREE_ASSET_NODE_PAGES_H
#define SCREE_ASSET_NODE_PAGES_H

#include "asset/asset.h"
#include "asset/compress.h"

enum {
    PAGE_MAX_NODES = PAGE_WORDS / CLUSTER_WORDS,
    MAX_PAGED_ROWS = 3, /* below an entry row */
};

typedef Array(Node) NodeArray;

/* Consecutive nodes of asset->nodes. */
typedef struct NodeRow {
    uint32_t first, count;
    uint32_t height; /* above the groups */
} NodeRow;

/* A level's deepest row in asset->nodes. */
NodeRow level_entry_row(const ScreeAsset *asset, const AssetLevel *level);

/* Lists a level's groups in order: all of them, or those whose boxes touch `member`'s. Loads the node pages that this
 * takes. The caller frees out->items, also after a failure. */
ScreeResult level_groups(const ScreeAsset *asset, const AssetLevel *level, const AssetMember *member, NodeArray *out);

typedef struct NodePaging {
    uint32_t max_entry_groups, max_entry_nodes; /* the longest entry rows, of groups and of inner nodes */
    uint32_t max_page_nodes;                    /* from NODE_MAX_CHILDREN to PAGE_MAX_NODES */
} NodePaging;

NodePaging node_paging_default(const ScreeAsset *asset);

/* Moves the rows below the entry rows into node pages, unless the asset has some already. Its table of pages must be
 * whole. After a failure the asset can only be destroyed. */
ScreeResult node_pages_build(ScreeAsset *asset, NodePaging paging);

/* The part of asset_page_load for a node page. It also loads the records of the pages that the nodes name. */
ScreeResult node_page_decode(const ScreeAsset *asset, const AssetPage *page, Bytes stored, uint32_t *words);

#endif
