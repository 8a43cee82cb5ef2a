/* The geometry streaming pool: a fixed number of page slots in GPU memory, filled from the requests of recent
 * frames. */
#ifndef SCREE_RENDER_STREAMING_POOL_H
#define SCREE_RENDER_STREAMING_POOL_H

#include "render/core/gpu_buffer.h"
#include "render/streaming/loader.h"
#include "render/streaming/residency.h"

/* The pages that one live view, or one frame of a batch, needs. All zero is none; set `is_live` before its first use.
 * Live views share the pool by their priorities. A frame of a batch must be complete, so it is ranked alone. */
typedef struct PageRequests {
    Array(uint8_t) priorities; /* by page */
    Array(uint8_t) earlier;    /* the previous frame's, so that two cameras can alternate in one live view */
    bool is_live, is_listed;
    uint64_t live_frame; /* GeometryPool.live_frames when they came */
    struct PageRequests *next;
} PageRequests;

typedef struct GeometryPool {
    const ScreeLogger *logger;
    Residency residency;
    PageRequests *live_requests;    /* linked list */
    uint64_t live_frames;           /* whose requests have come; batches do not age live requests */
    const PageRequests *ranked_for; /* the requests ranked last, or NULL */
    Array(uint8_t) merged;          /* max priority over all live views */
    Loader loader, record_loader;
    LoadQueue spare;     /* recycled loads */
    LoadQueue loaded;    /* read, and waiting for parents or upload budget */
    LoadQueue uploads;   /* installed in a slot, and waiting for upload */
    uint32_t unfinished; /* with the loader, or in `loaded` */
    GpuBuffer buffer;
    GpuBuffer outgrown; /* holds the pages until a frame has copied them to a larger `buffer` */
    GpuTable page_table;
    uint64_t frame; /* the one being built, counted from 1 */
    bool waits;     /* the frame blocks until its requested pages are read */

    DeferredError unreadable;   /* error of the last unreadable page */
    DeferredError memory_error; /* a load ran out of memory: one frame fails, and the page is retried */
} GeometryPool;

typedef struct PoolResources {
    ScreeResource pool, page_table;
    ScreeResource page_requests; /* feedback: a cleared priority per page, which culling raises */
    uint32_t page_count;
} PoolResources;

/* A `limit_bytes` of 0 selects an eighth of the device's memory. */
GeometryPool geometry_pool_init(const ScreeDeviceInfo *device, uint64_t limit_bytes, Jobs *jobs,
                                const ScreeLogger *logger);
void geometry_pool_free(GeometryPool *pool, ScreeDevice *device);

/* Numbers the pages that traversal starts with, and reads the roots. The asset must live until it is removed. `out` is
 * NULL if it has no pages. */
ScreeResult geometry_pool_add(GeometryPool *pool, const ScreeAsset *asset, PagedAsset **out);
void geometry_pool_remove(GeometryPool *pool, PagedAsset *paged);

/* The GPU's page priorities from frame `frame`. Its view had been unchanged for `still_frames` frames. */
typedef struct PageFeedback {
    const uint32_t *priorities;
    uint32_t page_count, still_frames;
    uint64_t frame;
} PageFeedback;

/* Replaces `requests` with a finished frame's, ranks the pages, and returns that frame's streaming status. */
ScreeResult geometry_pool_learn(GeometryPool *pool, PageRequests *requests, const PageFeedback *feedback,
                                StreamingStatus *out);

/* Makes the next frame stream for `requests`, ranking again if another view or batch was ranked last. */
ScreeResult geometry_pool_prioritize(GeometryPool *pool, const PageRequests *requests);

/* Repeats the last ranking, once more of its pages' parents are known. */
ScreeResult geometry_pool_rank_again(GeometryPool *pool);

void geometry_pool_drop_requests(GeometryPool *pool, PageRequests *requests);

/* Allows unreadable pages to be retried. */
void geometry_pool_reset_failures(GeometryPool *pool);

/* Starts loads, and uploads a frame's worth of those that have finished. */
PoolResources geometry_pool_sync(GeometryPool *pool, PassBuilder *builder, Transfers *transfers);
void geometry_pool_submitted(GeometryPool *pool, ScreeDevice *device);

uint64_t geometry_pool_used_bytes(const GeometryPool *pool);
double geometry_pool_limit_mib(const GeometryPool *pool);

#endif
