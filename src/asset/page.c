#include "asset/asset.h"

#include <string.h>
#include <xxhash.h>
#include <zstd.h>

ScreeResult asset_page_store(AssetPage *page, const uint32_t *words, uint32_t word_count, uint32_t cluster_count) {
    size_t capacity = ZSTD_compressBound(word_count * sizeof *words);
    TRY(ALLOCATE(page->stored, capacity));
    size_t size = ZSTD_compress(page->stored, capacity, words, word_count * sizeof *words, 1);
    if (ZSTD_isError(size))
        return FAIL(SCREE_ERROR_MEMORY, "cannot compress a page: %s", ZSTD_getErrorName(size));
    page->word_count = word_count;
    page->cluster_count = cluster_count;
    page->stored_bytes = (uint32_t)size;
    page->checksum = XXH3_64bits(page->stored, size);
    return SCREE_OK;
}

ScreeResult asset_page_load(const ScreeAsset *asset, uint32_t page, uint32_t *words) {
    const AssetPage *entry = &asset->pages.items[page];
    size_t size = ZSTD_decompress(words, PAGE_WORDS * sizeof *words, entry->stored, entry->stored_bytes);
    return size == entry->word_count * sizeof *words ? SCREE_OK : FAIL(SCREE_ERROR_FORMAT, "page %u is damaged", page);
}
