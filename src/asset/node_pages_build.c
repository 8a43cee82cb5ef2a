/* Packs the lower rows of the BVHs into node pages, in the order in which asset->nodes has them. */
#include "asset/node_pages.h"

#include "asset/page_records.h"

#include <string.h>

/* Testing thousands of nodes in parallel is faster than one more dispatch for the row above them, so entry rows are
 * long. But opening reads them all: an asset of many large meshes takes the extra dispatch. */
enum {
    MAX_ENTRY_NODES = 2048,
    MAX_TOTAL_ENTRY_GROUPS = 1 << 16,
};

/* A node of `parent` names `page`. */
typedef struct Dependency {
    uint32_t page, parent;
} Dependency;

typedef struct Packer {
    ScreeAsset *asset;
    NodePaging paging;
    uint32_t *kept_counts; /* by level: the nodes down to the end of its entry row */
    uint32_t page;         /* the one that is being filled */
    NodeArray nodes;       /* of that page */
    uint32_t last_named;   /* by the last of those */
    Array(Dependency) dependencies;
} Packer;

NodePaging node_paging_default(const ScreeAsset *asset) {
    uint64_t entry_groups = 0;
    for (size_t i = 0; i < asset->levels.count; i++) {
        NodeRow row = level_entry_row(asset, &asset->levels.items[i]);
        entry_groups += row.count <= MAX_ENTRY_NODES ? row.count : 0;
    }
    return (NodePaging){entry_groups > MAX_TOTAL_ENTRY_GROUPS ? NODE_MAX_CHILDREN : MAX_ENTRY_NODES, MAX_ENTRY_NODES,
                        PAGE_MAX_NODES};
}

static NodeRow choose_entry_row(const Packer *packer, const AssetLevel *level) {
    NodeRow row = {level->root_node, 1, level->height};
    while (row.height > 0) {
        const Node *first = &packer->asset->nodes.items[row.first], *last = first + row.count - 1;
        uint32_t children = last->first + last->count - first->first;
        uint32_t max = row.height == 1 ? packer->paging.max_entry_groups : packer->paging.max_entry_nodes;
        if (children > max && row.height <= MAX_PAGED_ROWS)
            break;
        row = (NodeRow){first->first, children, row.height - 1};
    }
    return row;
}

/* Gives the children of each inner node, from the entry row down, their place in a page. */
static ScreeResult place_level(Packer *packer, size_t index) {
    ScreeAsset *asset = packer->asset;
    const AssetLevel *level = &asset->levels.items[index];
    NodeRow entry = choose_entry_row(packer, level);
    packer->kept_counts[index] = entry.first + entry.count - level->root_node;
    for (Node *parent = &asset->nodes.items[entry.first]; parent->page == NO_PAGE; parent++) {
        if (!asset->page_totals.node_pages ||
            asset->pages.items[asset->pages.count - 1].cluster_count + parent->count > packer->paging.max_page_nodes) {
            TRY(ARRAY_PUSH(asset->pages, (AssetPage){0}));
            asset->page_totals.node_pages++;
        }
        parent->page = (uint32_t)asset->pages.count - 1;
        parent->first = asset->pages.items[parent->page].cluster_count;
        asset->pages.items[parent->page].cluster_count += parent->count;
    }
    return SCREE_OK;
}

static int compare_dependencies(const void *a, const void *b) {
    const Dependency *left = a, *right = b;
    uint64_t left_key = (uint64_t)left->page << 32 | left->parent,
             right_key = (uint64_t)right->page << 32 | right->parent;
    return (left_key > right_key) - (left_key < right_key);
}

static ScreeResult store_page(Packer *packer) {
    AssetPage *page = &packer->asset->pages.items[packer->page++];
    ByteArray content = {.items = (uint8_t *)packer->nodes.items, .count = packer->nodes.count * sizeof(Node)};
    packer->nodes.count = 0;
    Section section = {.stride = sizeof(Node)};
    ByteArray stored = {0};
    ScreeResult result = section_store(&section, content, &stored);
    if (result == SCREE_OK)
        result = spill_put(packer->asset->spill, stored.items, stored.count, &page->stored);
    free(stored.items);
    page->word_count = page->cluster_count * CLUSTER_WORDS;
    page->stored_bytes = (uint32_t)section.size;
    page->checksum = section.checksum;
    return result;
}

static ScreeResult add_node(Packer *packer, Node node) {
    bool is_repeat = packer->nodes.count && node.page == packer->last_named;
    packer->last_named = node.page;
    if (!is_repeat && node.page != packer->page && node.page >= packer->asset->root_page_count)
        TRY(ARRAY_PUSH(packer->dependencies, (Dependency){node.page, packer->page}));
    TRY(ARRAY_PUSH(packer->nodes, node));
    return packer->nodes.count == packer->asset->pages.items[packer->page].cluster_count ? store_page(packer)
                                                                                         : SCREE_OK;
}

/* Moves the level's lower rows into their pages, and the rest down to `*kept_end`. */
static ScreeResult move_level(Packer *packer, size_t index, uint32_t *kept_end) {
    Node *nodes = packer->asset->nodes.items;
    AssetLevel *level = &packer->asset->levels.items[index];
    uint32_t kept = packer->kept_counts[index];
    for (uint32_t i = kept; i < level->node_count; i++)
        TRY(add_node(packer, nodes[level->root_node + i]));
    for (uint32_t i = 0; i < kept; i++) {
        Node node = nodes[level->root_node + i];
        node.first -= node.page == NO_PAGE ? level->root_node - *kept_end : 0;
        nodes[*kept_end + i] = node;
    }
    level->root_node = *kept_end;
    level->node_count = kept;
    *kept_end += kept;
    return SCREE_OK;
}

/* Node pages have the highest numbers, so they go at the end of each list. */
static ScreeResult add_parents(Packer *packer) {
    ScreeAsset *asset = packer->asset;
    Dependency *dependencies = packer->dependencies.items;
    size_t capacity = asset->page_parents.count + packer->dependencies.count, count = 0, next = 0;
    uint32_t *parents = NULL;
    TRY(ALLOCATE(parents, capacity));
    if (packer->dependencies.count)
        qsort(dependencies, packer->dependencies.count, sizeof *dependencies, compare_dependencies);
    for (size_t i = 0; i < asset->pages.count; i++) {
        AssetPage *page = &asset->pages.items[i];
        size_t first = count;
        for (uint32_t k = 0; k < page->parent_count; k++)
            parents[count++] = asset->page_parents.items[page->first_parent + k];
        for (; next < packer->dependencies.count && dependencies[next].page == i; next++)
            if (count == first || parents[count - 1] != dependencies[next].parent)
                parents[count++] = dependencies[next].parent;
        page->first_parent = (uint32_t)first;
        page->parent_count = (uint32_t)(count - first);
    }
    free(asset->page_parents.items);
    asset->page_parents.items = parents;
    asset->page_parents.count = count;
    asset->page_parents.capacity = capacity;
    return SCREE_OK;
}

static ScreeResult shrink_nodes(ScreeAsset *asset, uint32_t count) {
    Node *nodes = NULL;
    TRY(ALLOCATE(nodes, count));
    memcpy(nodes, asset->nodes.items, count * sizeof *nodes);
    free(asset->nodes.items);
    asset->nodes.items = nodes;
    asset->nodes.count = asset->nodes.capacity = count;
    return SCREE_OK;
}

static ScreeResult pack(Packer *packer) {
    ScreeAsset *asset = packer->asset;
    TRY(ALLOCATE(packer->kept_counts, asset->levels.count));
    for (size_t i = 0; i < asset->levels.count; i++)
        TRY(place_level(packer, i));
    if (!asset->page_totals.node_pages)
        return SCREE_OK;
    if (!asset->spill)
        TRY(spill_create(NULL, UINT64_MAX, &asset->spill));
    uint32_t kept_end = 0;
    for (size_t i = 0; i < asset->levels.count; i++)
        TRY(move_level(packer, i, &kept_end));
    TRY(shrink_nodes(asset, kept_end));
    return add_parents(packer);
}

ScreeResult node_pages_build(ScreeAsset *asset, NodePaging paging) {
    Packer packer = {.asset = asset, .paging = paging, .page = (uint32_t)asset->pages.count};
    ScreeResult result = asset->page_totals.node_pages ? SCREE_OK : pack(&packer);
    free(packer.kept_counts);
    free(packer.nodes.items);
    free(packer.dependencies.items);
    page_records_total(asset);
    return result;
}
