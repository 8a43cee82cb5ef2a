/* The null device runs no shaders, so its frames request no pages or tiles. Linking this in makes them request all. */
#include "render/core/layout.h"
#include "render/streaming/pool.h"
#include "render/textures/gpu_textures.h"

__typeof__(geometry_pool_learn) __real_geometry_pool_learn;
__typeof__(gpu_textures_learn) __real_gpu_textures_learn;

ScreeResult __wrap_geometry_pool_learn(GeometryPool *pool, PageRequests *requests, const PageFeedback *feedback,
                                       StreamingStatus *out) {
    uint32_t all[256];
    PageFeedback every = *feedback;
    every.priorities = all;
    every.page_count = MIN(feedback->page_count, COUNT_OF(all));
    for (uint32_t page = 0; page < every.page_count; page++)
        all[page] = PRIORITY_STEPS;
    return __real_geometry_pool_learn(pool, requests, &every, out);
}

/* These tests have few tiles, whose keys are small. */
ScreeResult __wrap_gpu_textures_learn(GpuTextures *textures, TileRequests *requests, const TileFeedback *feedback,
                                      StreamingStatus *out) {
    uint32_t words[256 + 1];
    TileFeedback every = *feedback;
    every.words = words;
    every.table_entries = COUNT_OF(words) - 1;
    every.camera_count = 1;
    words[every.table_entries] = false;
    for (uint32_t key = 0; key < every.table_entries; key++) {
        Tile tile;
        const TileRecord *record = tile_residency_find(&textures->residency, key);
        words[key] = key;
        words[every.table_entries] |= texture_catalog_find(&textures->residency.catalog, key, &tile) &&
                                      (!record || record->state != PAGE_IS_RESIDENT);
    }
    return __real_gpu_textures_learn(textures, requests, &every, out);
}
