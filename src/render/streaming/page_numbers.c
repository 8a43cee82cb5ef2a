#include "render/streaming/page_numbers.h"

#include <string.h>

static ScreeResult number_block(PageNumbers *numbers, PagedAsset *paged, uint32_t index) {
    if (paged->blocks[index])
        return SCREE_OK;
    uint32_t first = index * BLOCK_PAGES, count = MIN(asset_page_count(paged->asset) - first, BLOCK_PAGES);
    TRY(ARRAY_RESERVE(numbers->blocks, numbers->blocks.count + count));
    TRY(ranges_reserve(&numbers->ranges, 1));
    PageBlock *block = NULL;
    TRY(ALLOCATE(block, 1));
    *block = (PageBlock){.owner = paged, .first_in_asset = first, .numbers = ranges_allocate(&numbers->ranges, count)};
    for (uint32_t i = 0; i < count; i++)
        numbers->blocks.items[block->numbers.first + i] = block;
    numbers->blocks.count = MAX(numbers->blocks.count, block->numbers.first + count);
    numbers->used_count += count;
    paged->blocks[index] = block;
    return SCREE_OK;
}

static void free_block(PageNumbers *numbers, PageBlock *block) {
    for (uint32_t i = 0; i < block->numbers.count; i++)
        numbers->blocks.items[block->numbers.first + i] = NULL;
    while (numbers->blocks.count && !numbers->blocks.items[numbers->blocks.count - 1])
        numbers->blocks.count--;
    ranges_release(&numbers->ranges, block->numbers);
    numbers->used_count -= block->numbers.count;
    block->owner->blocks[block->first_in_asset / BLOCK_PAGES] = NULL;
    free(block->links.items);
    free(block);
}

void page_numbers_remove(PageNumbers *numbers, PagedAsset *paged) {
    for (uint32_t i = 0; i < asset_block_count(paged->asset); i++)
        if (paged->blocks[i])
            free_block(numbers, paged->blocks[i]);
    free(paged);
}

void page_numbers_free(PageNumbers *numbers) {
    while (numbers->blocks.count)
        page_numbers_remove(numbers, numbers->blocks.items[numbers->blocks.count - 1]->owner);
    free(numbers->blocks.items);
    ranges_free(&numbers->ranges);
}

static ScreeResult pin_block(PageNumbers *numbers, PagedAsset *paged, uint32_t index) {
    TRY(number_block(numbers, paged, index));
    paged->blocks[index]->is_pinned = true;
    return SCREE_OK;
}

static ScreeResult pin_blocks(PageNumbers *numbers, PagedAsset *paged) {
    const ScreeAsset *asset = paged->asset;
    for (uint32_t i = 0; i <= (MAX(asset->root_page_count, 1) - 1) / BLOCK_PAGES; i++)
        TRY(pin_block(numbers, paged, i));
    BlockList named;
    ScreeResult result = page_records_blocks_of(asset, asset->nodes.items, asset->nodes.count, &named);
    for (size_t i = 0; i < named.count && result == SCREE_OK; i++)
        result = pin_block(numbers, paged, named.items[i]);
    free(named.items);
    return result;
}

ScreeResult page_numbers_add(PageNumbers *numbers, const ScreeAsset *asset, PagedAsset **out) {
    PagedAsset *paged = memory_allocate(1, sizeof *paged + asset_block_count(asset) * sizeof(PageBlock *));
    if (!paged)
        return SCREE_ERROR_MEMORY;
    paged->asset = asset;
    ScreeResult result = pin_blocks(numbers, paged);
    if (result == SCREE_OK)
        *out = paged;
    else
        page_numbers_remove(numbers, paged);
    return result;
}

/* Keeps a page of the same asset numbered for as long as one of the block's pages in `from` is in use. */
static ScreeResult link_page(PageNumbers *numbers, PageBlock *block, PageMask from, uint32_t page) {
    TRY(number_block(numbers, block->owner, page / BLOCK_PAGES));
    PageBlock *to = block->owner->blocks[page / BLOCK_PAGES];
    if (to == block || to->is_pinned)
        return SCREE_OK;
    for (size_t i = block->links.count; i-- > 0;) {
        if (block->links.items[i].to == to) {
            block->links.items[i].from |= from;
            return SCREE_OK;
        }
    }
    return ARRAY_PUSH(block->links, (BlockLink){to, from});
}

ScreeResult page_numbers_open(PageNumbers *numbers, PageBlock *block) {
    const ScreeAsset *asset = block->owner->asset;
    if (block->is_open || !asset_page(asset, block->first_in_asset))
        return SCREE_OK;
    for (uint32_t page = block->first_in_asset; page < block->first_in_asset + block->numbers.count; page++)
        for (uint32_t i = 0; i < asset_page(asset, page)->parent_count; i++)
            TRY(link_page(numbers, block, UINT64_MAX, asset_page_parents(asset, page)[i]));
    block->is_open = true;
    return SCREE_OK;
}

Node node_for_gpu(const PagedAsset *paged, Node node) {
    node.is_inner = asset_is_node_page(paged->asset, node.page);
    node.page = page_number(paged, node.page);
    return node;
}

static ScreeResult translate_node(PageNumbers *numbers, PageBlock *block, PageMask from, uint32_t *words) {
    Node node;
    memcpy(&node, words, sizeof node);
    TRY(link_page(numbers, block, from, node.page));
    node = node_for_gpu(block->owner, node);
    memcpy(words, &node, sizeof node);
    return SCREE_OK;
}

static ScreeResult translate_cluster(PageNumbers *numbers, PageBlock *block, PageMask from, uint32_t *words) {
    uint32_t *child_page = words + offsetof(Cluster, child_page) / sizeof *words;
    if (*child_page == NO_PAGE)
        return SCREE_OK;
    TRY(link_page(numbers, block, from, *child_page));
    *child_page = page_number(block->owner, *child_page);
    return SCREE_OK;
}

ScreeResult page_numbers_translate(PageNumbers *numbers, uint32_t page, uint32_t *words) {
    PageBlock *block = numbers->blocks.items[page];
    const ScreeAsset *asset = block->owner->asset;
    PageMask from = (PageMask)1 << (page - block->numbers.first);
    bool has_nodes = asset_is_node_page(asset, page_in_asset(block, page));
    for (size_t i = 0, count = asset_page(asset, page_in_asset(block, page))->cluster_count; i < count; i++)
        TRY((has_nodes ? translate_node : translate_cluster)(numbers, block, from, words + i * CLUSTER_WORDS));
    return SCREE_OK;
}

/* The block whose first page has this number, or NULL. */
static PageBlock *block_from(const PageNumbers *numbers, size_t page) {
    PageBlock *block = numbers->blocks.items[page];
    return block && block->numbers.first == page ? block : NULL;
}

static void follow_links(PageBlock *block) {
    size_t kept = 0;
    for (size_t i = 0; i < block->links.count; i++) {
        BlockLink link = block->links.items[i];
        if (link.from & block->used) {
            link.to->is_linked = true;
            block->links.items[kept++] = link;
        }
    }
    block->links.count = kept;
    block->is_open &= block->used != 0;
}

void page_numbers_sweep(PageNumbers *numbers) {
    for (size_t page = 0; page < numbers->blocks.count; page++)
        if (block_from(numbers, page))
            follow_links(block_from(numbers, page));
    for (size_t page = 0; page < numbers->blocks.count; page++) {
        PageBlock *block = block_from(numbers, page);
        if (!block)
            continue;
        bool is_kept = block->is_pinned || block->is_loading || block->used || block->is_linked;
        block->used = 0;
        block->is_linked = false;
        if (!is_kept)
            free_block(numbers, block);
    }
}
