/* The pages of geometry in GPU memory, and the table through which shaders find them. Every page is resident. */
#ifndef SCREE_RENDER_STREAMING_POOL_H
#define SCREE_RENDER_STREAMING_POOL_H

#include "asset/asset.h"
#include "render/gpu_buffer.h"

typedef struct PoolPage {
    const ScreeAsset *asset;
    uint32_t number;     /* in its asset */
    uint64_t first_word; /* in the pool */
} PoolPage;

typedef struct GeometryPool {
    GpuBuffer buffer;
    GpuTable page_table;
    Array(PoolPage) pages;
    uint64_t used_words;
    uint32_t uploaded_pages;
    ScreeResource resource; /* for this frame's pass */
} GeometryPool;

typedef struct PoolResources {
    ScreeResource pool, page_table;
    ScreeResource page_wants; /* a cleared word per page, for the cut to raise */
} PoolResources;

GeometryPool geometry_pool_init(void);
void geometry_pool_free(GeometryPool *pool, ScreeDevice *device);

/* Gives the asset's pages their numbers in the page table, from `first_page` on. */
ScreeResult geometry_pool_add(GeometryPool *pool, const ScreeAsset *asset, uint32_t *first_page);

PoolResources geometry_pool_sync(GeometryPool *pool, PassBuilder *builder, Transfers *transfers);
void geometry_pool_submitted(GeometryPool *pool);

#endif
