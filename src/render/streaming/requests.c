/* Merges the page requests of several views into the pool's one ranking. */
#include "render/streaming/pool.h"

#include <string.h>

static void merge_live_requests(GeometryPool *pool) {
    uint64_t view_count = 0;
    for (const PageRequests *view = pool->live_requests; view; view = view->next)
        view_count++;
    memset(pool->merged.items, 0, pool->merged.count);
    for (const PageRequests *view = pool->live_requests; view; view = view->next) {
        bool has_expired =
            view != pool->ranked_for && pool->live_frames - view->live_frame > EXPIRY_ROUNDS * view_count;
        for (size_t page = 0; !has_expired && page < view->priorities.count; page++) {
            uint8_t priority = MAX(view->priorities.items[page], view->earlier.items[page]);
            pool->merged.items[page] = MAX(pool->merged.items[page], priority);
        }
    }
}

static ScreeResult rank_for(GeometryPool *pool, const PageRequests *requests) {
    pool->ranked_for = requests;
    if (requests->is_live)
        merge_live_requests(pool);
    ScreeResult result =
        requests->is_live
            ? residency_rank(&pool->residency, pool->merged.items, (uint32_t)pool->merged.count)
            : residency_rank(&pool->residency, requests->priorities.items, (uint32_t)requests->priorities.count);
    if (result != SCREE_OK)
        pool->ranked_for = NULL;
    return result;
}

ScreeResult geometry_pool_learn(GeometryPool *pool, PageRequests *requests, const PageFeedback *feedback,
                                StreamingStatus *out) {
    uint32_t count = feedback->page_count;
    TRY(ARRAY_RESERVE(requests->priorities, count + 1));
    TRY(ARRAY_RESERVE(requests->earlier, count + 1));
    TRY(ARRAY_RESERVE(pool->merged, count + 1));
    pool->merged.count = MAX(pool->merged.count, count);

    /* In a still view priorities only rise, or pages that hide and reveal each other would alternate for ever. */
    bool is_still = feedback->still_frames >= FRAMES_TO_FIND_OCCLUDERS;
    uint8_t *priorities = requests->priorities.items;
    for (uint32_t page = 0; page < count; page++) {
        uint8_t earlier = requests->earlier.items[page] = page < requests->priorities.count ? priorities[page] : 0;
        priorities[page] = (uint8_t)CLAMP(feedback->priorities[page], is_still ? earlier : 0U, MAX_PRIORITY);
    }
    requests->priorities.count = count;
    pool->live_frames += requests->is_live;
    requests->live_frame = pool->live_frames;
    if (requests->is_live && !requests->is_listed) {
        requests->next = pool->live_requests;
        pool->live_requests = requests;
        requests->is_listed = true;
    }
    TRY(rank_for(pool, requests));
    *out = residency_status(&pool->residency, priorities, count, feedback->frame);
    return SCREE_OK;
}

ScreeResult geometry_pool_prioritize(GeometryPool *pool, const PageRequests *requests) {
    const PageRequests *last = pool->ranked_for;
    bool is_ranked = last == requests || (last && last->is_live && requests->is_live);
    pool->waits = !requests->is_live;
    return !is_ranked && requests->priorities.count ? rank_for(pool, requests) : SCREE_OK;
}

ScreeResult geometry_pool_rank_again(GeometryPool *pool) {
    return pool->ranked_for ? rank_for(pool, pool->ranked_for) : SCREE_OK;
}

void geometry_pool_drop_requests(GeometryPool *pool, PageRequests *requests) {
    PageRequests **link = &pool->live_requests;
    while (*link && *link != requests)
        link = &(*link)->next;
    if (*link)
        *link = requests->next;
    if (pool->ranked_for == requests)
        pool->ranked_for = NULL;
    free(requests->priorities.items);
    free(requests->earlier.items);
}
