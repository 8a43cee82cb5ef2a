#include "render/streaming/pool.h"

#include "render/core/capacity.h"
#include "render/core/layout.h"

#include <string.h>

enum {
    SLOT_BYTES = PAGE_WORDS * sizeof(uint32_t),
    LIVE_UPLOADS = 32, /* pages per frame: 2 MiB, a small part of even a fast frame */
    LIVE_LOADS = 128,
    MIN_SLOTS = 4096, /* of a scene that could fill them: 256 MiB */
    GROWTH = 4,
    WAITING_LOADS = 1024, /* max loads and uploads in a frame that waits for its pages */
};

GeometryPool geometry_pool_init(const ScreeDeviceInfo *device, uint64_t limit_bytes, Jobs *jobs,
                                const ScreeLogger *logger) {
    const ScreeLimits *limits = &device->limits;
    uint64_t max = max_storage_bytes_32(limits);
    uint64_t bytes = MIN(limit_bytes ? limit_bytes : limits->memory_bytes / 8, max);
    return (GeometryPool){
        .logger = logger,
        .loader.jobs = jobs,
        .record_loader.jobs = jobs,
        .residency = residency_init((uint32_t)(bytes / SLOT_BYTES)),
        .buffer = {.name = "geometry pool", .usage = SCREE_BUFFER_STORAGE},
        .page_table = {.buffer.name = "page table", .item_bytes = sizeof(uint32_t)},
        .frame = 1,
    };
}

void geometry_pool_free(GeometryPool *pool, ScreeDevice *device) {
    loader_free(&pool->loader);
    loader_free(&pool->record_loader);
    load_queue_free(&pool->spare);
    load_queue_free(&pool->loaded);
    load_queue_free(&pool->uploads);
    free(pool->merged.items);
    residency_free(&pool->residency);
    gpu_buffer_free(&pool->buffer, device);
    gpu_buffer_free(&pool->outgrown, device);
    gpu_table_free(&pool->page_table, device);
}

uint64_t geometry_pool_used_bytes(const GeometryPool *pool) {
    return (uint64_t)residency_used_slots(&pool->residency) * SLOT_BYTES;
}

double geometry_pool_limit_mib(const GeometryPool *pool) {
    return (double)pool->residency.slot_limit * SLOT_BYTES / (1024 * 1024);
}

/* ---- Loads ---- */

static PageEntry *entry_of(const GeometryPool *pool, uint32_t page) {
    return &pool->residency.pages.items[page];
}

static void set_place(GeometryPool *pool, uint32_t page, uint32_t place) {
    *(uint32_t *)gpu_table_edit(&pool->page_table, page, 1) = place;
}

/* Extends the page table to every page that has a number. */
static ScreeResult cover_numbers(GeometryPool *pool) {
    size_t listed = gpu_table_count(&pool->page_table), count = pool->residency.numbers.blocks.count;
    if (count <= listed)
        return SCREE_OK;
    TRY(gpu_table_reserve(&pool->page_table, count - listed));
    memset(gpu_table_edit(&pool->page_table, listed, count - listed), 0xFF, (count - listed) * sizeof(uint32_t));
    _Static_assert(PAGE_ABSENT == 0xFFFFFFFF, "filled by the byte");
    return SCREE_OK;
}

static ScreeResult make_load(GeometryPool *pool, uint32_t page, LoadQueue *into) {
    PageLoad *load = load_queue_pop(&pool->spare);
    if (!load)
        TRY(ALLOCATE(load, 1));
    const PageBlock *block = residency_block(&pool->residency, page);
    load->asset = block->owner->asset;
    load->number = page_in_asset(block, page);
    load->is_record = false;
    load->page = page;
    load_queue_push(into, load);
    return SCREE_OK;
}

static void release_load(GeometryPool *pool, PageLoad *load) {
    if (pool->spare.count < LIVE_LOADS)
        load_queue_push(&pool->spare, load);
    else
        free(load);
}

/* Forgets the queued loads of pages that have lost their slot or their asset. */
static void drop_loads(GeometryPool *pool, LoadQueue *queue, PageState kept_state) {
    for (uint32_t left = queue->count; left > 0; left--) {
        PageLoad *load = load_queue_pop(queue);
        if (entry_of(pool, load->page)->state == kept_state)
            load_queue_push(queue, load);
        else
            release_load(pool, load);
    }
}

static ScreeResult translate(GeometryPool *pool, PageLoad *load) {
    TRY(residency_translate(&pool->residency, load->page, load->words));
    return cover_numbers(pool);
}

static bool install(GeometryPool *pool, PageLoad *load) {
    uint32_t evicted = NO_INDEX;
    if (!residency_install(&pool->residency, load->page, pool->frame, &evicted))
        return false;
    if (evicted != NO_INDEX) {
        set_place(pool, evicted, PAGE_ABSENT);
        if (entry_of(pool, evicted)->resident_since == pool->frame)
            drop_loads(pool, &pool->uploads, PAGE_IS_RESIDENT);
    }
    set_place(pool, load->page, entry_of(pool, load->page)->slot * (PAGE_WORDS / CLUSTER_WORDS));
    load_queue_push(&pool->uploads, load);
    return true;
}

static ScreeResult start_loads(GeometryPool *pool, uint32_t max_unfinished) {
    LoadQueue loads = {0};
    ScreeResult result = SCREE_OK;
    for (size_t i = 0; i < pool->residency.target.count && pool->unfinished < max_unfinished; i++) {
        uint32_t page = pool->residency.target.items[i];
        if (entry_of(pool, page)->state != PAGE_IS_ABSENT ||
            residency_parents_state(&pool->residency, page) == PAGE_IS_ABSENT)
            continue;
        result = make_load(pool, page, &loads);
        if (result != SCREE_OK)
            break;
        entry_of(pool, page)->state = PAGE_IS_LOADING;
        pool->unfinished++;
    }
    loader_start(&pool->loader, &loads);
    return result;
}

/* Records a failed load, and returns the page's new state. */
static PageState note_failure(GeometryPool *pool, const DeferredError *failure) {
    if (failure->result == SCREE_ERROR_MEMORY) {
        pool->memory_error = *failure;
        return PAGE_IS_ABSENT;
    }
    if (pool->unreadable.result == SCREE_OK && !pool->waits) /* a frame that waits returns the error instead */
        log_warning(pool->logger, "%s; drawing coarser geometry there", failure->message);
    pool->unreadable = *failure;
    return PAGE_IS_UNREADABLE;
}

/* A page that is no longer requested may still take a free slot, as cameras that alternate in one view request it
 * again. */
static bool has_slot_for(const Residency *residency, uint32_t page) {
    return residency_is_target(residency, page) || residency_used_slots(residency) < residency->slot_limit;
}

/* Installs or discards a finished load. False if it must wait for its parents or for the upload budget. */
static bool resolve_load(GeometryPool *pool, PageLoad *load, uint32_t max_uploads) {
    PageState parents = residency_parents_state(&pool->residency, load->page);
    bool is_read = load->job.failure.result == SCREE_OK;
    bool is_useful = is_read && has_slot_for(&pool->residency, load->page) && parents != PAGE_IS_ABSENT;
    if (is_useful && (parents == PAGE_IS_LOADING || pool->uploads.count >= max_uploads))
        return false;
    if (is_useful)
        is_read = error_defer(&load->job.failure, translate(pool, load));
    if (is_useful && is_read && install(pool, load))
        return true;
    entry_of(pool, load->page)->state = is_read ? PAGE_IS_ABSENT : note_failure(pool, &load->job.failure);
    release_load(pool, load);
    return true;
}

/* Loads finish in any order, so this repeats while installing parents unblocks their children. */
static void resolve_loads(GeometryPool *pool, uint32_t max_uploads) {
    for (uint32_t before = 0; pool->loaded.count != before;) {
        before = pool->loaded.count;
        for (uint32_t left = before; left > 0; left--) {
            PageLoad *load = load_queue_pop(&pool->loaded);
            if (resolve_load(pool, load, max_uploads))
                pool->unfinished--;
            else
                load_queue_push(&pool->loaded, load);
        }
    }
}

static ScreeResult start_record_loads(GeometryPool *pool) {
    LoadQueue loads = {0};
    ScreeResult result = SCREE_OK;
    for (size_t i = 0; i < pool->residency.target.count && pool->record_loader.started.count + loads.count < LIVE_LOADS;
         i++) {
        uint32_t page = pool->residency.target.items[i];
        PageBlock *block = residency_block(&pool->residency, page);
        if (block->is_open || block->is_loading || entry_of(pool, page)->state != PAGE_IS_ABSENT)
            continue;
        result = make_load(pool, page, &loads);
        if (result != SCREE_OK)
            break;
        loads.last->is_record = block->is_loading = true;
    }
    loader_start(&pool->record_loader, &loads);
    return result;
}

/* Returns whether any had finished. A block that cannot be read makes all its pages unreadable. */
static bool finish_record_loads(GeometryPool *pool, bool wait) {
    LoadQueue done = {0};
    loader_finish(&pool->record_loader, wait, &done);
    bool any = done.count > 0;
    while (done.first) {
        PageLoad *load = load_queue_pop(&done);
        PageBlock *block = residency_block(&pool->residency, load->page);
        block->is_loading = false;
        if (load->job.failure.result != SCREE_OK && !block->is_open) {
            PageState state = note_failure(pool, &load->job.failure);
            for (uint32_t page = block->numbers.first; page < block->numbers.first + block->numbers.count; page++)
                if (entry_of(pool, page)->state == PAGE_IS_ABSENT)
                    entry_of(pool, page)->state = state;
        }
        release_load(pool, load);
    }
    return any;
}

/* Records reveal parents, whose own records may be missing too. A frame that waits follows them all. */
static ScreeResult load_records(GeometryPool *pool) {
    do {
        TRY(start_record_loads(pool));
        if (!finish_record_loads(pool, pool->waits))
            break;
        TRY(error_repeat(&pool->memory_error));
        TRY(geometry_pool_rank_again(pool));
    } while (pool->waits && pool->ranked_for);
    return SCREE_OK;
}

static ScreeResult stream(GeometryPool *pool) {
    pool->memory_error.result = SCREE_OK;
    TRY(load_records(pool));
    TRY(cover_numbers(pool));
    TRY(start_loads(pool, pool->waits ? WAITING_LOADS : LIVE_LOADS));
    if (pool->unfinished) {
        loader_finish(&pool->loader, pool->waits, &pool->loaded);
        resolve_loads(pool, pool->waits ? WAITING_LOADS : LIVE_UPLOADS);
    }
    return error_repeat(&pool->memory_error);
}

void geometry_pool_reset_failures(GeometryPool *pool) {
    for (uint32_t page = 0; pool->unreadable.result != SCREE_OK && page < pool->residency.pages.count; page++)
        if (entry_of(pool, page)->state == PAGE_IS_UNREADABLE)
            entry_of(pool, page)->state = PAGE_IS_ABSENT;
    pool->unreadable.result = SCREE_OK;
}

/* ---- Assets ---- */

static ScreeResult read_roots(GeometryPool *pool, const PagedAsset *paged, LoadQueue *roots) {
    for (uint32_t i = 0; i < paged->asset->root_page_count; i++) {
        TRY(make_load(pool, page_number(paged, i), roots));
        TRY(asset_page_load(paged->asset, i, roots->last->words));
        TRY(translate(pool, roots->last));
    }
    return SCREE_OK;
}

ScreeResult geometry_pool_add(GeometryPool *pool, const ScreeAsset *asset, PagedAsset **out) {
    PagedAsset *paged = *out = NULL;
    if (!asset_page_count(asset))
        return SCREE_OK;
    TRY(residency_add(&pool->residency, asset, &paged));
    LoadQueue roots = {0};
    ScreeResult result = read_roots(pool, paged, &roots);
    if (result != SCREE_OK) {
        load_queue_free(&roots);
        residency_remove(&pool->residency, paged);
        return result;
    }
    while (roots.first)
        install(pool, load_queue_pop(&roots)); /* residency_add made sure that they fit */
    *out = paged;
    return SCREE_OK;
}

void geometry_pool_remove(GeometryPool *pool, PagedAsset *paged) {
    if (!paged)
        return;
    finish_record_loads(pool, true);
    loader_finish(&pool->loader, true, &pool->loaded);
    for (uint32_t i = 0; i < asset_block_count(paged->asset); i++) {
        Range numbers = paged->blocks[i] ? paged->blocks[i]->numbers : (Range){0};
        for (uint32_t page = numbers.first;
             page < MIN(numbers.first + numbers.count, gpu_table_count(&pool->page_table)); page++)
            set_place(pool, page, PAGE_ABSENT);
    }
    residency_remove(&pool->residency, paged);
    drop_loads(pool, &pool->loaded, PAGE_IS_LOADING);
    drop_loads(pool, &pool->uploads, PAGE_IS_RESIDENT);
    pool->unfinished = pool->loaded.count;
}

/* ---- The GPU's side ---- */

/* Grows the buffer with the scene and with the slots that this frame may fill, so that neither a small scene nor a
 * distant view of a large one allocates the whole limit. */
static ScreeResult size_buffer(GeometryPool *pool, ScreeDevice *device) {
    const Residency *residency = &pool->residency;
    uint64_t slots = pool->buffer.size_bytes / SLOT_BYTES,
             max = MAX(MIN(residency->page_count, residency->slot_limit), 1);
    uint64_t needed = MIN(MAX((uint64_t)residency->slot_count + WAITING_LOADS, MIN_SLOTS), max);
    if (needed <= slots)
        return SCREE_OK;
    GpuBuffer larger = {.name = pool->buffer.name, .usage = pool->buffer.usage};
    uint64_t grown = MIN(MAX(2 * slots, MIN(GROWTH * slots, max)), residency->slot_limit);
    TRY(gpu_buffer_create(&larger, device, MAX(needed, grown) * SLOT_BYTES));
    if (pool->buffer.state == SCREE_ACCESS_NONE)
        gpu_buffer_free(&pool->buffer, device);
    else
        pool->outgrown = pool->buffer;
    pool->buffer = larger;
    return SCREE_OK;
}

static ScreeResource upload_pages(GeometryPool *pool, PassBuilder *builder) {
    ScreeResource resource = gpu_buffer_import(&pool->buffer, builder->graph);
    if (pool->outgrown.size_bytes) {
        ScreeResource outgrown = gpu_buffer_import(&pool->outgrown, builder->graph);
        transfers_copy(transfers_begin(builder, "grow the pool"), &resource, 0, outgrown, 0, pool->outgrown.size_bytes);
    }
    if (!pool->uploads.count && pool->buffer.state != SCREE_ACCESS_NONE)
        return resource;
    Transfers *transfers = transfers_begin(builder, "upload pages");
    if (!pool->uploads.count && !pool->outgrown.size_bytes)
        transfers_clear(transfers, &resource);
    for (const PageLoad *load = pool->uploads.first; load; load = load->next)
        transfers_upload(transfers, &resource, (uint64_t)entry_of(pool, load->page)->slot * SLOT_BYTES, load->words,
                         asset_page(load->asset, load->number)->word_count * sizeof(uint32_t));
    return resource;
}

PoolResources geometry_pool_sync(GeometryPool *pool, PassBuilder *builder, Transfers *transfers) {
    PoolResources resources = {0};
    if (!pass_check(builder, size_buffer(pool, builder->device)) || !pass_check(builder, stream(pool)))
        return resources;
    resources.page_count = (uint32_t)pool->residency.numbers.blocks.count;
    ScreeBufferDesc requests = {.name = "page requests", .size_bytes = MAX(resources.page_count, 1) * sizeof(uint32_t)};
    resources.page_requests = scree_graph_buffer(builder->graph, &requests);
    transfers_clear(transfers, &resources.page_requests);
    resources.page_table = gpu_table_sync(&pool->page_table, builder, transfers);
    resources.pool = upload_pages(pool, builder);
    return resources;
}

void geometry_pool_submitted(GeometryPool *pool, ScreeDevice *device) {
    while (pool->uploads.first)
        release_load(pool, load_queue_pop(&pool->uploads));
    gpu_buffer_free(&pool->outgrown, device);
    gpu_table_submitted(&pool->page_table);
    pool->frame++;
}
