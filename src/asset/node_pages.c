/* Reads node pages. node_pages_build.c makes them. */
#include "asset/node_pages.h"

#include "asset/check.h"
#include "asset/page_records.h"

#include <string.h>

_Static_assert(sizeof(Node) == sizeof(Cluster), "a page's items have one size");

NodeRow level_entry_row(const ScreeAsset *asset, const AssetLevel *level) {
    NodeRow row = {level->root_node, 1, level->height};
    while (asset->nodes.items[row.first].page == NO_PAGE) {
        const Node *first = &asset->nodes.items[row.first], *last = first + row.count - 1;
        row = (NodeRow){first->first, last->first + last->count - first->first, row.height - 1};
    }
    return row;
}

static ScreeResult check_nodes(const ScreeAsset *asset, const Node *nodes, uint32_t count) {
    TRY(page_records_load_for(asset, nodes, count));
    for (uint32_t i = 0; i < count; i++) {
        REQUIRE(nodes[i].page != NO_PAGE, "tree node %u names no page", i);
        TRY(asset_check_node(asset, &nodes[i], i));
    }
    return SCREE_OK;
}

ScreeResult node_page_decode(const ScreeAsset *asset, const AssetPage *page, Bytes stored, uint32_t *words) {
    ByteArray content = {0};
    ScreeResult result = section_expand(stored, sizeof(Node), PAGE_MAX_NODES * sizeof(Node), &content);
    if (result == SCREE_OK && content.count != page->cluster_count * sizeof(Node))
        result = FAIL(SCREE_ERROR_FORMAT, "it has another size than the table of pages says");
    if (result == SCREE_OK)
        result = check_nodes(asset, (const void *)content.items, page->cluster_count);
    if (result == SCREE_OK)
        memcpy(words, content.items, content.count);
    free(content.items);
    return result;
}

/* ---- Listing groups ---- */

typedef struct Traversal {
    const ScreeAsset *asset;
    const AssetLevel *level;
    const AssetMember *member;
    uint32_t page; /* the one in `words` */
    uint32_t *words;
    NodeArray above;
} Traversal;

static bool may_hold(const Node *node, const AssetMember *member) {
    return !member ||
           (node->low_x <= member->high[0] && node->low_y <= member->high[1] && node->low_z <= member->high[2] &&
            node->high_x >= member->low[0] && node->high_y >= member->low[1] && node->high_z >= member->low[2]);
}

/* No row of a BVH has more children than the level has clusters, unless a file names some many times. */
static ScreeResult check_row(const Traversal *traversal, const NodeArray *row, uint32_t height) {
    uint64_t children = 0;
    bool kinds_fit = true;
    for (size_t i = 0; i < row->count; i++) {
        children += row->items[i].count;
        kinds_fit &= asset_is_node_page(traversal->asset, row->items[i].page) == (height > 0);
    }
    REQUIRE(kinds_fit && children <= traversal->level->cluster_count,
            "%s: the node pages of level %zu do not form its tree", asset_name(traversal->asset),
            (size_t)(traversal->level - traversal->asset->levels.items));
    return SCREE_OK;
}

static ScreeResult add_children(Traversal *traversal, const Node *parent, NodeArray *row) {
    if (!traversal->words)
        TRY(ALLOCATE(traversal->words, PAGE_WORDS));
    if (traversal->page != parent->page)
        TRY(asset_page_load(traversal->asset, parent->page, traversal->words));
    traversal->page = parent->page;
    for (size_t i = parent->first; i < parent->first + parent->count; i++) {
        Node child;
        memcpy(&child, traversal->words + i * CLUSTER_WORDS, sizeof child);
        if (may_hold(&child, traversal->member))
            TRY(ARRAY_PUSH(*row, child));
    }
    return SCREE_OK;
}

static ScreeResult traverse(Traversal *traversal, NodeArray *row) {
    NodeRow entry = level_entry_row(traversal->asset, traversal->level);
    for (uint32_t i = entry.first; i < entry.first + entry.count; i++)
        if (may_hold(&traversal->asset->nodes.items[i], traversal->member))
            TRY(ARRAY_PUSH(*row, traversal->asset->nodes.items[i]));
    for (uint32_t height = entry.height; height > 0; height--) {
        TRY(check_row(traversal, row, height));
        free(traversal->above.items);
        traversal->above = *row;
        *row = (NodeArray){0};
        for (size_t i = 0; i < traversal->above.count; i++)
            TRY(add_children(traversal, &traversal->above.items[i], row));
    }
    return check_row(traversal, row, 0);
}

ScreeResult level_groups(const ScreeAsset *asset, const AssetLevel *level, const AssetMember *member, NodeArray *out) {
    *out = (NodeArray){0};
    Traversal traversal = {.asset = asset, .level = level, .member = member, .page = NO_PAGE};
    ScreeResult result = traverse(&traversal, out);
    free(traversal.words);
    free(traversal.above.items);
    return result;
}
