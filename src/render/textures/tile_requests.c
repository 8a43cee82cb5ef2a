/* Turns the feedback of several views into the pool's one ranking. */
#include "render/textures/gpu_textures.h"

#include <string.h>

enum {
    USUAL_VIEW_PIXELS = 1920 * 1080
};

/* If `requests` are a live view's, adds those of the other live views, and their pixels. */
static ScreeResult request_with_others(GpuTextures *textures, const TileRequests *requests, uint64_t *pixels) {
    uint64_t view_count = 0;
    for (const TileRequests *view = textures->live_requests; view; view = view->next)
        view_count++;
    for (const TileRequests *view = textures->live_requests; view && requests->is_live; view = view->next) {
        if (view == requests || textures->live_frames - view->live_frame > EXPIRY_ROUNDS * view_count)
            continue;
        *pixels += view->pixels;
        bool is_new = false;
        for (size_t i = 0; i < view->keys.count; i++)
            TRY(tile_residency_request(&textures->residency, view->keys.items[i], &is_new));
    }
    return SCREE_OK;
}

/* Ends a ranking that has had `requests`. By default, live views get a pool in proportion to their pixels. */
static ScreeResult finish_ranking(GpuTextures *textures, const TileRequests *requests, ScreeResult result) {
    uint64_t pixels = requests->pixels, limit = MIN(textures->max_slots, textures->device_slots);
    if (result == SCREE_OK)
        result = request_with_others(textures, requests, &pixels);
    if (requests->is_live && !textures->has_own_limit)
        limit = MIN(limit, textures->usual_slots * MAX(pixels, USUAL_VIEW_PIXELS) / USUAL_VIEW_PIXELS);
    textures->ranked_slots = MAX((uint32_t)limit, pool_shape_slots(textures->residency.cells.shape));
    tile_residency_end_ranking(&textures->residency, textures->ranked_slots);
    textures->ranked_for = result == SCREE_OK ? requests : NULL;
    return result;
}

/* Requests each key that is not 0, and lists it in `textures->keys` unless it is there already. */
static ScreeResult request_keys(GpuTextures *textures, const uint32_t *keys, size_t count) {
    for (size_t i = 0; i < count; i++) {
        bool is_new = false;
        if (keys[i])
            TRY(tile_residency_request(&textures->residency, keys[i], &is_new));
        if (is_new)
            TRY(ARRAY_PUSH(textures->keys, keys[i]));
    }
    return SCREE_OK;
}

/* In a still view requests are only added, or tiles that hide and reveal each other would alternate for ever. */
static ScreeResult replace_requests(GpuTextures *textures, TileRequests *requests, const TileFeedback *feedback,
                                    size_t *fresh_count) {
    textures->keys.count = 0;
    TRY(request_keys(textures, feedback->words, feedback->table_entries));
    *fresh_count = textures->keys.count;
    if (feedback->still_frames >= FRAMES_TO_FIND_OCCLUDERS)
        TRY(request_keys(textures, requests->keys.items, requests->keys.count));
    TRY(ARRAY_RESERVE(requests->keys, textures->keys.count));
    requests->keys.count = textures->keys.count;
    if (requests->keys.count)
        memcpy(requests->keys.items, textures->keys.items, requests->keys.count * sizeof(uint32_t));
    return SCREE_OK;
}

static bool was_resident(const TileRecord *record, uint64_t frame) {
    return record->state == PAGE_IS_RESIDENT && record->resident_since <= frame;
}

/* The status of a frame that missed some of these tiles. Where a tile will not come, its ancestors are awaited. */
static StreamingStatus status_after_misses(const TileResidency *residency, const uint32_t *keys, size_t count,
                                           uint64_t frame) {
    StreamingStatus status = {0};
    for (size_t i = 0; i < count; i++) {
        const TileRecord *record = tile_residency_find(residency, keys[i]);
        for (; record && !was_resident(record, frame); record = tile_residency_find(residency, record->parent_key)) {
            bool is_unreadable = record->state == PAGE_IS_UNREADABLE;
            if (!is_unreadable && tile_residency_is_target(residency, record)) {
                status.incomplete = true;
                break;
            }
            *(is_unreadable ? &status.unreadable : &status.pool_too_small) = true;
        }
    }
    status.incomplete |= !status.unreadable && !status.pool_too_small;
    return status;
}

ScreeResult gpu_textures_learn(GpuTextures *textures, TileRequests *requests, const TileFeedback *feedback,
                               StreamingStatus *out) {
    textures->live_frames += requests->is_live;
    requests->live_frame = textures->live_frames;
    requests->pixels = feedback->pixels;
    if (requests->is_live && !requests->is_listed) {
        requests->next = textures->live_requests;
        textures->live_requests = requests;
        requests->is_listed = true;
    }
    size_t fresh_count = 0;
    tile_residency_begin_ranking(&textures->residency);
    TRY(finish_ranking(textures, requests, replace_requests(textures, requests, feedback, &fresh_count)));
    bool has_missed = false;
    for (uint32_t camera = 0; camera < feedback->camera_count; camera++)
        has_missed |= tile_feedback_camera_missed(feedback, camera);
    *out = has_missed ? status_after_misses(&textures->residency, requests->keys.items, fresh_count, feedback->frame)
                      : (StreamingStatus){0};
    return SCREE_OK;
}

ScreeResult gpu_textures_prioritize(GpuTextures *textures, const TileRequests *requests) {
    const TileRequests *last = textures->ranked_for;
    textures->waits = !requests->is_live;
    if (last == requests || (last && last->is_live && requests->is_live) || !requests->keys.count)
        return SCREE_OK;
    textures->keys.count = 0;
    tile_residency_begin_ranking(&textures->residency);
    return finish_ranking(textures, requests, request_keys(textures, requests->keys.items, requests->keys.count));
}

void gpu_textures_drop_requests(GpuTextures *textures, TileRequests *requests) {
    TileRequests **link = &textures->live_requests;
    while (*link && *link != requests)
        link = &(*link)->next;
    if (*link)
        *link = requests->next;
    if (textures->ranked_for == requests)
        textures->ranked_for = NULL;
    free(requests->keys.items);
}
