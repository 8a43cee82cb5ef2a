#include "asset/check.h"
#include "asset/node_pages.h"
#include "asset/page_records.h"

_Static_assert(GROUP_MAX_CLUSTERS == NODE_MAX_CHILDREN, "one limit is checked for both kinds of node");

static bool is_range(uint32_t first, uint32_t count, size_t limit) {
    return (uint64_t)first + count <= limit;
}

bool lod_is_valid(const float sphere[4], float error) {
    bool finite = isfinite(sphere[0]) && isfinite(sphere[1]) && isfinite(sphere[2]) && isfinite(sphere[3]);
    return finite && sphere[3] >= 0 && error >= 0 && error <= ROOT_ERROR;
}

ScreeResult asset_check_page(const ScreeAsset *asset, uint32_t index, const AssetPage *page, const uint32_t *parents) {
    bool has_nodes = asset_is_node_page(asset, index);
    REQUIRE(page->word_count <= PAGE_WORDS && page->word_count % 4 == 0 && page->cluster_count > 0 &&
                page->cluster_count <= page->word_count / CLUSTER_WORDS &&
                (!has_nodes || page->word_count == page->cluster_count * CLUSTER_WORDS) &&
                page->stored_bytes >= DIVIDE_UP(page->word_count * sizeof(uint32_t), MAX_EXPANSION) &&
                page->stored_bytes <= PAGE_MAX_CODED_BYTES,
            "page %u has impossible sizes", index);
    REQUIRE(has_nodes || (index < asset->root_page_count) == (page->parent_count == 0),
            "page %u breaks the rule that root pages, and no others, lack parents", index);
    /* A page of clusters may depend on any node page, but never the reverse, so there are no cycles. */
    for (uint32_t i = page->parent_count, above = asset_page_count(asset); i-- > 0; above = parents[i])
        REQUIRE(parents[i] < above &&
                    (asset_is_node_page(asset, parents[i]) == has_nodes ? parents[i] < index : !has_nodes),
                "page %u does not come after its parents, or lists them out of order", index);
    return SCREE_OK;
}

static bool is_span(float low, float high) {
    return isfinite(low) && isfinite(high) && low <= high;
}

ScreeResult asset_check_node(const ScreeAsset *asset, const Node *node, uint32_t index) {
    REQUIRE(lod_is_valid(node->lod_sphere, node->error) && is_span(node->low_x, node->high_x) &&
                is_span(node->low_y, node->high_y) && is_span(node->low_z, node->high_z),
            "tree node %u has impossible bounds or error", index);
    REQUIRE(node->count > 0 && node->count <= NODE_MAX_CHILDREN, "tree node %u has %u members", index, node->count);
    REQUIRE(node->page == NO_PAGE || (node->page < asset_page_count(asset) &&
                                      is_range(node->first, node->count, asset_page(asset, node->page)->cluster_count)),
            "tree node %u has children or clusters that do not exist", index);
    return SCREE_OK;
}

/* Checks the nodes from `index` to the level's end, which are `height` rows above the groups. */
static ScreeResult check_entry_row(const ScreeAsset *asset, uint32_t level_index, uint32_t index, uint32_t height) {
    const AssetLevel *level = &asset->levels.items[level_index];
    uint64_t members = 0;
    for (; index < level->root_node + level->node_count; index++) {
        const Node *node = &asset->nodes.items[index];
        TRY(asset_check_node(asset, node, index));
        REQUIRE(node->page != NO_PAGE && asset_is_node_page(asset, node->page) == (height > 0),
                "tree node %u is of the wrong kind for its depth", index);
        members += node->count;
    }
    REQUIRE(height <= MAX_PAGED_ROWS, "the tree of level %u has too many rows in pages", level_index);
    REQUIRE((height ? members <= level->cluster_count : members == level->cluster_count) &&
                level->triangle_count >= level->cluster_count &&
                level->triangle_count <= (uint64_t)level->cluster_count * CLUSTER_MAX_TRIANGLES,
            "the counts of level %u do not fit its groups", level_index);
    return SCREE_OK;
}

/* Traverses the BVH breadth first. Children follow in the order of their parents, so each node is visited once. */
static ScreeResult check_tree(const ScreeAsset *asset, uint32_t level_index) {
    const AssetLevel *level = &asset->levels.items[level_index];
    uint32_t end = level->root_node + level->node_count;
    uint32_t index = level->root_node, next_child = index + 1, height = level->height;
    REQUIRE(height <= LEVEL_MAX_HEIGHT, "the tree of level %u is too deep", level_index);
    for (; height > 0 && asset->nodes.items[index].page == NO_PAGE; height--) {
        for (uint32_t depth_end = next_child; index < depth_end; index++) {
            const Node *node = &asset->nodes.items[index];
            TRY(asset_check_node(asset, node, index));
            REQUIRE(node->page == NO_PAGE, "tree node %u is of the wrong kind for its depth", index);
            REQUIRE(node->first == next_child && is_range(node->first, node->count, end),
                    "the children of tree node %u are out of place", index);
            next_child += node->count;
        }
    }
    REQUIRE(next_child == end, "level %u has nodes outside its tree", level_index);
    return check_entry_row(asset, level_index, index, height);
}

/* The root group, and the run of single-cluster levels that ends with it, must be always resident. */
static ScreeResult check_root(const ScreeAsset *asset, const AssetMesh *mesh, size_t index) {
    const AssetLevel *levels = &asset->levels.items[mesh->first_level];
    uint32_t last = mesh->level_count - 1;
    const Node *root = &asset->nodes.items[levels[last].root_node];
    REQUIRE(levels[last].height == 0 && root->error == ROOT_ERROR && root->page < asset->root_page_count,
            "mesh %zu does not end with a root group in a root page", index);
    for (uint32_t end = mesh->level_count; end > 0 && levels[end - 1].cluster_count == 1; end--)
        REQUIRE(asset->nodes.items[levels[end - 1].root_node].page < asset->root_page_count,
                "a last level of mesh %zu is not in a root page", index);
    return SCREE_OK;
}

/* What is referred to must add up to what there is, so that a file cannot multiply its content by referring to it many
 * times. */
ScreeResult asset_check_hierarchy(const ScreeAsset *asset) {
    REQUIRE(asset->root_page_count <= asset_page_count(asset) - asset->page_totals.node_pages,
            "there are more root pages than pages");
    TRY(page_records_load_for(asset, asset->nodes.items, asset->nodes.count));
    uint64_t levels = 0, nodes = 0;
    for (uint32_t i = 0; i < asset->levels.count; i++) {
        const AssetLevel *level = &asset->levels.items[i];
        REQUIRE(level->node_count > 0 && level->root_node == nodes &&
                    is_range(level->root_node, level->node_count, asset->nodes.count),
                "the nodes of level %u are out of order, or lie outside their table", i);
        nodes += level->node_count;
        TRY(check_tree(asset, i));
    }
    for (size_t i = 0; i < asset->meshes.count; i++) {
        const AssetMesh *mesh = &asset->meshes.items[i];
        levels += mesh->level_count;
        REQUIRE(mesh->level_count <= MESH_MAX_LEVELS &&
                    is_range(mesh->first_level, mesh->level_count, asset->levels.count),
                "mesh %zu has too many levels, or some that do not exist", i);
        if (mesh->level_count)
            TRY(check_root(asset, mesh, i));
    }
    REQUIRE(levels == asset->levels.count && nodes == asset->nodes.count &&
                asset_cluster_count(asset) <= asset->page_totals.words / CLUSTER_WORDS,
            "the meshes do not account for exactly the levels, nodes and clusters that there are");
    return SCREE_OK;
}
