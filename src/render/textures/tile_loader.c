#include "render/textures/tile_loader.h"

enum {
    TEXEL_CACHE_BYTES = 64 << 20,
    FULL_TILE_BYTES = SLOT_SIDE * SLOT_SIDE * 4,
};

typedef struct BatchLimits {
    size_t tiles, bytes;
    uint32_t run_length;
} BatchLimits;

static const BatchLimits LIVE_LIMITS = {128, (size_t)32 * FULL_TILE_BYTES, 2};
static const BatchLimits WAITING_LIMITS = {16384, (size_t)1024 * FULL_TILE_BYTES, 8};

static void free_batch(TileBatch *batch) {
    free(batch->loads.items);
    free(batch->texels.items);
    *batch = (TileBatch){0};
}

void tile_loader_free(TileLoader *loader) {
    for (int i = 0; i < TILE_BATCH_COUNT; i++)
        free_batch(&loader->batches[i]);
    texel_cache_destroy(loader->cache);
    *loader = (TileLoader){.jobs = loader->jobs, .logger = loader->logger};
}

/* ---- Starting a batch ---- */

static ScreeResult assemble_run(void *user, uint32_t run, uint32_t lane) {
    (void)lane;
    TileBatch *batch = user;
    size_t first = (size_t)run * batch->run_length, end = MIN(first + batch->run_length, batch->loads.count);
    for (TileLoad *load = batch->loads.items + first; load < batch->loads.items + end; load++) {
        load->result = tile_assemble(load->tile, batch->cache, batch->texels.items + load->offset);
        bool is_unreadable = load->result != SCREE_OK && load->result != SCREE_ERROR_MEMORY;
        if (is_unreadable && !atomic_exchange(&batch->has_failure, true))
            error_defer(&batch->failure, load->result);
    }
    return SCREE_OK;
}

static ScreeResult list_targets(TileBatch *batch, const TileResidency *residency, size_t max_count) {
    for (size_t i = 0; i < residency->ranked.count && batch->loads.count < max_count; i++) {
        const TileRecord *record = &residency->records.items[residency->ranked.items[i]];
        if (record->state == PAGE_IS_ABSENT && tile_residency_is_target(residency, record))
            TRY(ARRAY_PUSH(batch->loads, (TileLoad){record->tile, .key = record->key}));
    }
    return SCREE_OK;
}

static ScreeResult list_tails(TileBatch *batch, TileResidency *residency, size_t max_count) {
    for (TextureSet *set = residency->catalog.sets; set; set = set->next) {
        for (; set->next_tail < set->pinned_tails && batch->loads.count < max_count; set->next_tail++) {
            Tile tail = tile_tail(&set->textures[set->next_tail]);
            TileRecord *record = NULL;
            TRY(tile_residency_track(residency, tile_key(tail), &record));
            if (record->state == PAGE_IS_ABSENT)
                TRY(ARRAY_PUSH(batch->loads, (TileLoad){tail, .key = record->key}));
        }
    }
    return SCREE_OK;
}

static int compare_keys(const void *a, const void *b) {
    uint32_t first = ((const TileLoad *)a)->key, second = ((const TileLoad *)b)->key;
    return (first > second) - (first < second);
}

/* A live frame takes the highest-ranked tiles. One that waits needs them all, and takes them in the order of their
 * keys: neighbours share the stored tiles that hold their borders. */
static ScreeResult list_loads(TileBatch *batch, TileResidency *residency, bool waits) {
    batch->loads.count = 0;
    TRY(list_targets(batch, residency, waits ? SIZE_MAX : LIVE_LIMITS.tiles));
    if (waits && batch->loads.count)
        qsort(batch->loads.items, batch->loads.count, sizeof(TileLoad), compare_keys);
    return waits || batch->loads.count ? SCREE_OK : list_tails(batch, residency, LIVE_LIMITS.tiles);
}

static ScreeResult start_batch(TileLoader *loader, TileResidency *residency, bool waits) {
    TileBatch *batch = &loader->batches[loader->started % TILE_BATCH_COUNT];
    BatchLimits limits = waits ? WAITING_LIMITS : LIVE_LIMITS;
    TRY(list_loads(batch, residency, waits));
    size_t count = 0, bytes = 0;
    for (; count < MIN(batch->loads.count, limits.tiles) && bytes < limits.bytes; count++) {
        ScreeRect rect = tile_rect(batch->loads.items[count].tile);
        batch->loads.items[count].offset = bytes;
        bytes += (size_t)rect.width * rect.height * 4;
    }
    if (!count)
        return SCREE_OK;
    if (!loader->cache)
        TRY(texel_cache_create(TEXEL_CACHE_BYTES, &loader->cache));
    TRY(ARRAY_RESERVE(batch->texels, bytes));
    for (size_t i = 0; i < count; i++)
        tile_residency_find(residency, batch->loads.items[i].key)->state = PAGE_IS_LOADING;
    batch->loads.count = count;
    batch->cache = loader->cache;
    batch->run_length = limits.run_length;
    batch->has_failure = false;
    batch->failure.result = SCREE_OK;
    jobs_start(loader->jobs, JOB_STREAMING, &batch->job, (uint32_t)DIVIDE_UP(count, limits.run_length), assemble_run,
               batch);
    loader->started++;
    return SCREE_OK;
}

/* ---- Finishing a batch ---- */

/* If memory ran out, this frame fails, and those tiles are loaded again. */
static ScreeResult install_batch(TileLoader *loader, TileResidency *residency, bool waits, uint64_t frame) {
    TileBatch *batch = &loader->batches[loader->installed % TILE_BATCH_COUNT];
    TRY(key_table_reserve(&residency->page_table, residency->page_table.count + batch->loads.count));
    jobs_finish(loader->jobs, &batch->job);
    loader->installed++;
    bool lacked_memory = false;
    for (const TileLoad *load = batch->loads.items; load < batch->loads.items + batch->loads.count; load++) {
        TileRecord *record = tile_residency_find(residency, load->key);
        lacked_memory |= load->result == SCREE_ERROR_MEMORY;
        if (load->result == SCREE_OK)
            tile_residency_install(residency, record, frame);
        else if (load->result == SCREE_ERROR_MEMORY)
            tile_residency_set_absent(residency, record);
        else
            record->state = PAGE_IS_UNREADABLE;
    }
    if (batch->has_failure) {
        if (loader->unreadable.result == SCREE_OK && !waits) /* a frame that waits returns the error instead */
            log_warning(loader->logger, "%s; drawing coarser textures there", batch->failure.message);
        loader->unreadable = batch->failure;
    }
    return lacked_memory ? FAIL(SCREE_ERROR_MEMORY, "out of memory while decoding a texture") : SCREE_OK;
}

ScreeResult tile_loader_stream(TileLoader *loader, TileResidency *residency, bool waits, uint64_t frame) {
    if (loader->uploaded < loader->installed) /* a frame failed; a second tile for one cell would race with the first */
        return SCREE_OK;
    if (loader->started - loader->uploaded < TILE_BATCH_COUNT)
        TRY(start_batch(loader, residency, waits));
    while (waits && loader->installed < loader->started)
        TRY(install_batch(loader, residency, true, frame));
    if (loader->installed < loader->started &&
        jobs_poll(loader->jobs, &loader->batches[loader->installed % TILE_BATCH_COUNT].job))
        TRY(install_batch(loader, residency, false, frame));
    return SCREE_OK;
}

void tile_loader_submitted(TileLoader *loader) {
    for (; loader->uploaded < loader->installed; loader->uploaded++) {
        TileBatch *batch = &loader->batches[loader->uploaded % TILE_BATCH_COUNT];
        if (batch->texels.capacity > 4 * LIVE_LIMITS.bytes)
            free_batch(batch);
    }
}

void tile_loader_forget(TileLoader *loader, TileResidency *residency, const ScreeAsset *asset) {
    while (loader->started > loader->installed) {
        TileBatch *batch = &loader->batches[--loader->started % TILE_BATCH_COUNT];
        jobs_cancel(loader->jobs, &batch->job);
        for (size_t i = 0; i < batch->loads.count; i++)
            tile_residency_set_absent(residency, tile_residency_find(residency, batch->loads.items[i].key));
    }
    for (uint64_t number = loader->uploaded; number < loader->installed; number++) {
        const TileBatch *batch = tile_loader_batch(loader, number);
        for (TileLoad *load = batch->loads.items; load < batch->loads.items + batch->loads.count; load++)
            if (load->key && load->tile.texture->asset == asset)
                load->key = 0; /* so that it is not uploaded */
    }
    for (TextureSet *set = residency->catalog.sets; set; set = set->next)
        set->next_tail = 0;
    if (loader->cache)
        texel_cache_forget(loader->cache, asset);
}

void tile_loader_reset_failures(TileLoader *loader, TileResidency *residency) {
    for (size_t i = 0; loader->unreadable.result != SCREE_OK && i < residency->records.count; i++)
        if (residency->records.items[i].state == PAGE_IS_UNREADABLE)
            tile_residency_set_absent(residency, &residency->records.items[i]);
    loader->unreadable.result = SCREE_OK;
}
