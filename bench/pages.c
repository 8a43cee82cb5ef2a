/* Times opening a .scree file, and loading and storing all its pages on one thread. */
#include "asset/page_records.h"
#include "base/thread.h"

#include <stdio.h>
#include <time.h>

typedef struct Totals {
    double load_seconds, store_seconds;
    double word_bytes, stored_bytes, triangles;
} Totals;

static double processor_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static ScreeResult time_page(const ScreeAsset *asset, uint32_t index, Totals *totals) {
    static uint32_t words[PAGE_WORDS];
    double start = processor_seconds();
    TRY(asset_page_load(asset, index, words));
    double loaded = processor_seconds();
    AssetPage page = *asset_page(asset, index);
    TRY(asset_page_store(asset->spill, &page, words, page.word_count, page.cluster_count));
    totals->store_seconds += processor_seconds() - loaded;
    totals->load_seconds += loaded - start;
    totals->word_bytes += (double)page.word_count * sizeof *words;
    totals->stored_bytes += page.stored_bytes;
    spill_drop(asset->spill, &page.stored);
    return SCREE_OK;
}

static ScreeResult time_file(const char *path) {
    ScreeAsset *asset = NULL;
    double start = clock_seconds();
    TRY(asset_file_open(path, &asset));
    double open_seconds = clock_seconds() - start;
    Totals totals = {0};
    for (size_t i = 0; i < asset->levels.count; i++)
        totals.triangles += asset->levels.items[i].triangle_count;
    ScreeResult result = spill_create(NULL, UINT64_MAX, &asset->spill);
    for (uint32_t i = 0; !asset_is_node_page(asset, i) && result == SCREE_OK; i++)
        result = time_page(asset, i, &totals);
    ScreeAssetInfo info = scree_asset_info(asset);
    double sources = (double)info.unique_triangles;
    if (result == SCREE_OK)
        printf("%s: opens in %.1f ms; bytes per source triangle: file %.2f, pages %.2f, GPU %.2f; "
               "loads %.0f MB/s; stores a triangle in %.0f ns\n",
               path, open_seconds * 1e3, (double)info.file_bytes / sources, totals.stored_bytes / sources,
               (double)info.geometry_bytes / sources, totals.word_bytes / totals.load_seconds / 1e6,
               totals.store_seconds / totals.triangles * 1e9);
    scree_asset_destroy(asset);
    return result;
}

int main(int argc, char **argv) {
    int status = 0;
    for (int i = 1; i < argc; i++) {
        if (time_file(argv[i]) != SCREE_OK) {
            fprintf(stderr, "%s\n", scree_error_message());
            status = 1;
        }
    }
    return status;
}
