/* All blocks of a file but the last have one size, so a block is found without an index. */
#include "asset/page_records.h"

#include "asset/check.h"
#include "base/compare.h"

#include <string.h>

enum {
    RECORD_BYTES = 24,
    BLOCKS_PER_READ = 64, /* at most */
};

typedef struct RecordBlock {
    AssetPage pages[BLOCK_PAGES]; /* first_parent counts within the block */
    uint32_t parents[];
} RecordBlock;

struct PageRecords {
    Section section, data;
    uint32_t block_count;
    _Atomic(RecordBlock *) blocks[];
};

/* The size of `count` blocks from `first` on. */
static uint64_t blocks_bytes(const ScreeAsset *asset, uint32_t first, uint32_t count) {
    uint64_t pages =
        MIN(((uint64_t)first + count) * BLOCK_PAGES, asset_page_count(asset)) - (uint64_t)first * BLOCK_PAGES;
    return count * (2 * sizeof(uint64_t) + asset->page_totals.block_parents * sizeof(uint32_t)) + pages * RECORD_BYTES;
}

/* The section's checksum and the block's number are added, so that a block from another file or place is noticed. */
static uint64_t block_checksum(const Section *section, uint32_t block, const uint8_t *bytes, size_t size) {
    return bytes_checksum(bytes, size) + section->checksum + block;
}

static void transfer_record(Archive *archive, AssetPage *page) {
    archive_u32(archive, &page->word_count);
    archive_u32(archive, &page->cluster_count);
    archive_u32(archive, &page->parent_count);
    archive_u32(archive, &page->stored_bytes);
    archive_u64(archive, &page->checksum);
}

ScreeResult page_records_open(ScreeAsset *asset, const Section *records, const Section *data) {
    const PageTotals *totals = &asset->page_totals;
    uint32_t block_count = (uint32_t)DIVIDE_UP((uint64_t)totals->pages, BLOCK_PAGES);
    REQUIRE(totals->pages <= records->size / RECORD_BYTES && totals->node_pages <= totals->pages &&
                totals->words / (MAX_EXPANSION / sizeof(uint32_t)) <= data->size,
            "the file is too small for its count of pages");
    asset->page_records = memory_allocate(1, sizeof(PageRecords) + block_count * sizeof *asset->page_records->blocks);
    if (!asset->page_records)
        return SCREE_ERROR_MEMORY;
    asset->page_records->section = *records;
    asset->page_records->data = *data;
    asset->page_records->block_count = block_count;
    REQUIRE(blocks_bytes(asset, 0, block_count) == records->size, "section '%s' has the wrong size", records->name);
    return SCREE_OK;
}

void page_records_destroy(PageRecords *records) {
    for (uint32_t i = 0; records && i < records->block_count; i++)
        free(records->blocks[i]);
    free(records);
}

const AssetPage *asset_page(const ScreeAsset *asset, uint32_t page) {
    if (!asset->page_records)
        return &asset->pages.items[page];
    const RecordBlock *block = asset->page_records->blocks[page / BLOCK_PAGES];
    return block ? &block->pages[page % BLOCK_PAGES] : NULL;
}

const uint32_t *asset_page_parents(const ScreeAsset *asset, uint32_t page) {
    const AssetPage *record = asset_page(asset, page);
    if (!record->parent_count)
        return NULL;
    if (!asset->page_records)
        return asset->page_parents.items + record->first_parent;
    const RecordBlock *block = asset->page_records->blocks[page / BLOCK_PAGES];
    return block->parents + record->first_parent;
}

/* ---- Loading ---- */

static ScreeResult decode_block(const ScreeAsset *asset, uint32_t index, uint8_t *bytes, RecordBlock *block) {
    const Section *data = &asset->page_records->data;
    size_t size = blocks_bytes(asset, index, 1) - sizeof(uint64_t);
    uint64_t checksum = 0, offset = 0;
    memcpy(&checksum, bytes + size, sizeof checksum);
    REQUIRE(checksum == block_checksum(&asset->page_records->section, index, bytes, size),
            "it is damaged: its checksum does not match");
    uint32_t first = index * BLOCK_PAGES, count = MIN(asset_page_count(asset) - first, BLOCK_PAGES), parents = 0;
    Archive archive = {.reading = true, .bytes = {.items = bytes, .count = size}};
    archive_u64(&archive, &offset);
    for (uint32_t i = 0; i < count; i++)
        transfer_record(&archive, &block->pages[i]);
    archive_bytes(&archive, block->parents, asset->page_totals.block_parents * sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++) {
        AssetPage *page = &block->pages[i];
        REQUIRE(page->parent_count <= asset->page_totals.block_parents - parents,
                "the parents of page %u lie outside their table", first + i);
        TRY(asset_check_page(asset, first + i, page, block->parents + parents));
        REQUIRE(offset <= data->size && page->stored_bytes <= data->size - offset,
                "page %u lies outside the pages' data", first + i);
        page->first_parent = parents;
        page->file_offset = data->offset + offset;
        parents += page->parent_count;
        offset += page->stored_bytes;
    }
    return SCREE_OK;
}

/* If two threads load a block at once, the first to finish publishes it. */
static ScreeResult add_block(const ScreeAsset *asset, uint32_t index, uint8_t *bytes) {
    RecordBlock *absent = NULL;
    RecordBlock *block = memory_allocate(1, sizeof *block + asset->page_totals.block_parents * sizeof(uint32_t));
    ScreeResult result = block ? decode_block(asset, index, bytes, block) : SCREE_ERROR_MEMORY;
    if (result != SCREE_OK || !atomic_compare_exchange_strong(&asset->page_records->blocks[index], &absent, block))
        free(block);
    if (result != SCREE_OK)
        error_prefix("block %u of the page records", index);
    return result;
}

static ScreeResult read_blocks(const ScreeAsset *asset, uint32_t first, uint32_t count) {
    uint8_t *bytes = NULL;
    TRY(ALLOCATE(bytes, blocks_bytes(asset, first, count)));
    ScreeResult result =
        file_reader_read(asset->file, asset->page_records->section.offset + blocks_bytes(asset, 0, first), bytes,
                         blocks_bytes(asset, first, count));
    for (uint32_t i = 0; i < count && result == SCREE_OK; i++)
        result = add_block(asset, first + i, bytes + blocks_bytes(asset, first, i));
    free(bytes);
    return result;
}

/* Reads the missing blocks from `first` up to `end`. */
static ScreeResult load_blocks(const ScreeAsset *asset, uint32_t first, uint32_t end) {
    while (first < end) {
        uint32_t count = 0;
        while (first + count < end && count < BLOCKS_PER_READ && !asset->page_records->blocks[first + count])
            count++;
        if (count)
            TRY(read_blocks(asset, first, count));
        first += MAX(count, 1);
    }
    return SCREE_OK;
}

ScreeResult page_records_load(const ScreeAsset *asset, uint32_t page) {
    return asset->page_records ? load_blocks(asset, page / BLOCK_PAGES, page / BLOCK_PAGES + 1) : SCREE_OK;
}

ScreeResult page_records_blocks_of(const ScreeAsset *asset, const Node *nodes, size_t count, BlockList *out) {
    *out = (BlockList){0};
    for (size_t i = 0; i < count; i++) {
        uint32_t block = nodes[i].page / BLOCK_PAGES;
        if (nodes[i].page < asset_page_count(asset) && (!out->count || out->items[out->count - 1] != block))
            TRY(ARRAY_PUSH(*out, block));
    }
    if (out->count)
        qsort(out->items, out->count, sizeof *out->items, compare_u32);
    size_t kept = 0;
    for (size_t i = 0; i < out->count; i++)
        if (!kept || out->items[kept - 1] != out->items[i])
            out->items[kept++] = out->items[i];
    out->count = kept;
    return SCREE_OK;
}

ScreeResult page_records_load_for(const ScreeAsset *asset, const Node *nodes, size_t count) {
    if (!asset->page_records)
        return SCREE_OK;
    BlockList blocks;
    ScreeResult result = page_records_blocks_of(asset, nodes, count, &blocks);
    for (size_t first = 0, last = 0; first < blocks.count && result == SCREE_OK; first = ++last) {
        while (last + 1 < blocks.count && blocks.items[last + 1] == blocks.items[last] + 1)
            last++;
        result = load_blocks(asset, blocks.items[first], blocks.items[last] + 1);
    }
    free(blocks.items);
    return result;
}

static uint64_t total_stored_bytes(const ScreeAsset *asset) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < asset_page_count(asset); i++)
        bytes += asset_page(asset, i)->stored_bytes;
    return bytes;
}

ScreeResult page_records_load_all(const ScreeAsset *asset) {
    if (!asset->page_records)
        return SCREE_OK;
    TRY(load_blocks(asset, 0, asset_block_count(asset)));
    REQUIRE(total_stored_bytes(asset) == asset->page_records->data.size,
            "the pages' sizes do not add up to their data");
    return SCREE_OK;
}

/* ---- Saving ---- */

void page_records_total(ScreeAsset *asset) {
    PageTotals totals = {.pages = (uint32_t)asset->pages.count, .node_pages = asset->page_totals.node_pages};
    for (uint32_t i = 0, parents = 0; i < totals.pages; i++) {
        parents = (i % BLOCK_PAGES ? parents : 0) + asset->pages.items[i].parent_count;
        totals.block_parents = MAX(totals.block_parents, parents);
        totals.words += asset->pages.items[i].word_count;
    }
    asset->page_totals = totals;
}

void page_records_plan(const ScreeAsset *asset, Section *records, Section *data) {
    records->size = blocks_bytes(asset, 0, asset_block_count(asset));
    for (uint32_t i = 0; i < asset_page_count(asset); i++)
        records->checksum += asset_page(asset, i)->checksum;
    data->size = total_stored_bytes(asset);
}

/* Replaces the archive's bytes. `offset` moves past the block's pages. */
static void encode_block(const ScreeAsset *asset, const Section *records, uint32_t index, uint64_t *offset,
                         Archive *archive) {
    uint32_t first = index * BLOCK_PAGES, end = first + MIN(asset_page_count(asset) - first, BLOCK_PAGES), parents = 0;
    archive->bytes.count = 0;
    archive_u64(archive, offset);
    for (uint32_t i = first; i < end; i++) {
        transfer_record(archive, (AssetPage *)asset_page(asset, i));
        *offset += asset_page(asset, i)->stored_bytes;
    }
    for (uint32_t i = first; i < end; i++) {
        archive_bytes(archive, (uint32_t *)asset_page_parents(asset, i),
                      asset_page(asset, i)->parent_count * sizeof(uint32_t));
        parents += asset_page(asset, i)->parent_count;
    }
    for (; parents < asset->page_totals.block_parents; parents++)
        archive_u32(archive, &(uint32_t){0});
    archive_u64(archive, &(uint64_t){block_checksum(records, index, archive->bytes.items, archive->bytes.count)});
}

ScreeResult page_records_write(const ScreeAsset *asset, const Section *records, FileWriter *writer) {
    Archive archive = {0};
    uint64_t offset = 0;
    for (uint32_t i = 0; i < asset_block_count(asset) && archive_ok(&archive); i++) {
        encode_block(asset, records, i, &offset, &archive);
        if (archive_ok(&archive))
            archive.result = file_writer_append(writer, archive.bytes.items, archive.bytes.count);
    }
    free(archive.bytes.items);
    return archive.result;
}
