#include "render/streaming/pool.h"

GeometryPool geometry_pool_init(void) {
    return (GeometryPool){
        .buffer = {.name = "geometry pool", .usage = SCREE_BUFFER_STORAGE},
        .page_table = {.buffer.name = "page table", .item_bytes = sizeof(uint32_t)},
    };
}

void geometry_pool_free(GeometryPool *pool, ScreeDevice *device) {
    gpu_buffer_free(&pool->buffer, device);
    gpu_table_free(&pool->page_table, device);
    free(pool->pages.items);
}

ScreeResult geometry_pool_add(GeometryPool *pool, const ScreeAsset *asset, uint32_t *first_page) {
    TRY(ARRAY_RESERVE(pool->pages, pool->pages.count + asset->pages.count));
    TRY(gpu_table_reserve(&pool->page_table, asset->pages.count));
    *first_page = (uint32_t)pool->pages.count;
    uint32_t *places = gpu_table_append(&pool->page_table, asset->pages.count);
    for (uint32_t i = 0; i < asset->pages.count; i++) {
        pool->pages.items[pool->pages.count++] = (PoolPage){asset, i, pool->used_words};
        places[i] = (uint32_t)(pool->used_words / CLUSTER_WORDS);
        pool->used_words += ALIGN_UP(asset->pages.items[i].word_count, CLUSTER_WORDS);
    }
    return SCREE_OK;
}

static ScreeResult record_pages(ScreeGraph *graph, ScreeCommands *commands, void *user) {
    const GeometryPool *pool = user;
    uint32_t *words = NULL;
    TRY(ALLOCATE(words, PAGE_WORDS));
    ScreeResult result = SCREE_OK;
    for (size_t i = pool->uploaded_pages; i < pool->pages.count && result == SCREE_OK; i++) {
        const PoolPage *page = &pool->pages.items[i];
        result = asset_page_load(page->asset, page->number, words);
        scree_cmd_upload_buffer(commands, scree_pass_buffer(graph, pool->resource), page->first_word * sizeof *words,
                                words, page->asset->pages.items[page->number].word_count * sizeof *words);
    }
    free(words);
    return result;
}

PoolResources geometry_pool_sync(GeometryPool *pool, PassBuilder *builder, Transfers *transfers) {
    PoolResources resources = {.page_table = gpu_table_sync(&pool->page_table, builder, transfers)};
    ScreeBufferDesc wants = {.name = "page wants", .size_bytes = MAX(pool->pages.count, 1) * sizeof(uint32_t)};
    resources.page_wants = scree_graph_buffer(builder->graph, &wants);
    transfers_clear(transfers, &resources.page_wants);
    if (!pass_check(builder, gpu_buffer_reserve(&pool->buffer, builder->device, pool->used_words * sizeof(uint32_t))))
        return resources;

    resources.pool = pool->resource = gpu_buffer_import(&pool->buffer, builder->graph);
    bool is_new = pool->buffer.state == SCREE_ACCESS_NONE;
    if (is_new)
        pool->uploaded_pages = 0;
    if (is_new || pool->uploaded_pages < pool->pages.count) {
        ScreePassDesc desc = {"upload pages", builder->section, record_pages, pool, false};
        ScreePass pass = scree_graph_add_pass(builder->graph, &desc);
        resources.pool = scree_pass_write(builder->graph, pass, resources.pool, SCREE_ACCESS_COPY_WRITE);
    }
    return resources;
}

void geometry_pool_submitted(GeometryPool *pool) {
    pool->uploaded_pages = (uint32_t)pool->pages.count;
    gpu_table_submitted(&pool->page_table);
}
