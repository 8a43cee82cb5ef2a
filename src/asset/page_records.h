/* The table of pages. A cooked asset has it whole, in asset->pages and asset->page_parents. An opened file's stays in
 * the file, in blocks that load on first use and are then kept: about 80 bytes for a page of 64 KiB. All but open and
 * destroy are safe on any thread. */
#ifndef SCREE_ASSET_PAGE_RECORDS_H
#define SCREE_ASSET_PAGE_RECORDS_H

#include "asset/asset.h"
#include "asset/container.h"

#define PAGE_RECORDS_SECTION "page records"

enum {
    BLOCK_PAGES = 64
};

typedef struct PageRecords PageRecords;
typedef Array(uint32_t) BlockList;

static inline uint32_t asset_block_count(const ScreeAsset *asset) {
    return (uint32_t)DIVIDE_UP((uint64_t)asset_page_count(asset), BLOCK_PAGES);
}

/* Checks asset->page_totals against the sizes of the two sections. Reads nothing. */
ScreeResult page_records_open(ScreeAsset *asset, const Section *records, const Section *data);
void page_records_destroy(PageRecords *records);

/* NULL until its block has loaded. */
const AssetPage *asset_page(const ScreeAsset *asset, uint32_t page);

/* The parents of a page whose block has loaded. */
const uint32_t *asset_page_parents(const ScreeAsset *asset, uint32_t page);

/* These load the blocks that are missing: of one page, of the pages that the nodes name, or all. Neighbouring blocks
 * take one read. Pages that do not exist are skipped. Messages lack the path. */
ScreeResult page_records_load(const ScreeAsset *asset, uint32_t page);
ScreeResult page_records_load_for(const ScreeAsset *asset, const Node *nodes, size_t count);
ScreeResult page_records_load_all(const ScreeAsset *asset);

/* Lists the blocks of the pages that the nodes name, ascending. The caller frees out->items, also after a failure. */
ScreeResult page_records_blocks_of(const ScreeAsset *asset, const Node *nodes, size_t count, BlockList *out);

/* Sets asset->page_totals from a whole table. */
void page_records_total(ScreeAsset *asset);

/* For saving, once all blocks have loaded: sets the sizes and checksums of the two sections, and writes the first. */
void page_records_plan(const ScreeAsset *asset, Section *records, Section *data);
ScreeResult page_records_write(const ScreeAsset *asset, const Section *records, FileWriter *writer);

#endif
