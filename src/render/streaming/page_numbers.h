/* Scene-wide page numbers, which index the page table and the feedback. Only pages that the GPU may ask for soon have
 * one, so both stay short however large the assets are.
 *
 * An asset's pages are numbered a block at a time. A block stays numbered while it is pinned, while one of its pages is
 * in use, or while a page that is in use links to it. */
#ifndef SCREE_RENDER_STREAMING_PAGE_NUMBERS_H
#define SCREE_RENDER_STREAMING_PAGE_NUMBERS_H

#include "asset/page_records.h"
#include "base/ranges.h"

/* A bit for each page of a block. */
typedef uint64_t PageMask;
_Static_assert(BLOCK_PAGES == 64, "as many bits as pages");

typedef struct BlockLink {
    struct PageBlock *to;
    PageMask from;
} BlockLink;

typedef struct PageBlock {
    struct PagedAsset *owner;
    uint32_t first_in_asset;
    Range numbers;
    Array(BlockLink) links; /* to the blocks of its pages' parents, and of what its loaded pages name */
    bool is_pinned;         /* it has roots, or the asset's own nodes name it */
    bool is_open;           /* its records have loaded, and its parents are linked */
    bool is_loading;        /* its records are being read */
    bool is_linked;         /* within page_numbers_sweep */
    PageMask used;          /* set it before page_numbers_sweep */
} PageBlock;

/* One asset in one scene. */
typedef struct PagedAsset {
    const ScreeAsset *asset;
    PageBlock *blocks[]; /* NULL for those without numbers */
} PagedAsset;

/* All zero is empty. */
typedef struct PageNumbers {
    Array(PageBlock *) blocks; /* by page number; NULL if it is free */
    Ranges ranges;
    uint32_t used_count;
} PageNumbers;

void page_numbers_free(PageNumbers *numbers);

/* Numbers the pinned blocks of an asset that has pages. */
ScreeResult page_numbers_add(PageNumbers *numbers, const ScreeAsset *asset, PagedAsset **out);
void page_numbers_remove(PageNumbers *numbers, PagedAsset *paged);

/* Opens a block, if its records have loaded. */
ScreeResult page_numbers_open(PageNumbers *numbers, PageBlock *block);

/* Rewrites a loaded page for shaders: the pages that its clusters or nodes name get their scene-wide numbers. */
ScreeResult page_numbers_translate(PageNumbers *numbers, uint32_t page, uint32_t *words);

/* Frees the numbers of blocks that are neither pinned, used, nor linked from a used page. Clears `used`. */
void page_numbers_sweep(PageNumbers *numbers);

/* The number of an asset's page, whose block is numbered. */
static inline uint32_t page_number(const PagedAsset *paged, uint32_t page_in_asset) {
    return paged->blocks[page_in_asset / BLOCK_PAGES]->numbers.first + page_in_asset % BLOCK_PAGES;
}

static inline uint32_t page_in_asset(const PageBlock *block, uint32_t page) {
    return block->first_in_asset + (page - block->numbers.first);
}

/* A node as shaders read it. Its page's block is numbered. */
Node node_for_gpu(const PagedAsset *paged, Node node);

#endif
