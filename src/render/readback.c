#include "render/readback.h"

#include "render/clusters/visibility.h"
#include "render/lighting/layout.h"

#include <string.h>

static uint32_t views_per_camera(ViewSetKind set) {
    return set == VIEW_SET_SHADOWS ? MAX_CASCADES : 1;
}

static ScreeResult collect_view_set(Readbacks *readbacks, const Readback *readback, ViewSetKind set,
                                    FrameStatus *status, ScreeFrameStats *stats) {
    const void *bytes = NULL;
    TRY(scree_buffer_read(readbacks->device, readback->counters[set].handle, &bytes));
    const ClusterCounters *counters = bytes;
    ListOutcome outcome = cluster_lists_learn(&readbacks->lists[set], &readback->capacities[set], counters);
    status->lists = MAX(status->lists, outcome);
    const uint32_t *lacks_pages = (const uint32_t *)bytes + (size_t)VIEW_LACKS_PAGES(0);
    for (size_t view = 0; view < status->lacks_pages.count * views_per_camera(set); view++)
        status->lacks_pages.items[view / views_per_camera(set)] |= lacks_pages[view] != 0;
    if (set == VIEW_SET_CAMERAS) {
        stats->instances_drawn += cluster_counter(counters, COUNTER_INSTANCES);
        stats->triangles_drawn += cluster_counter(counters, COUNTER_TRIANGLES);
        stats->clusters_drawn = (uint32_t)cluster_counters_drawn(counters);
    }
    return SCREE_OK;
}

static ScreeResult collect_fragments(Readbacks *readbacks, const Readback *readback, FrameStatus *status) {
    status->has_too_many_layers = false;
    if (!readback->fragments.capacity)
        return SCREE_OK;
    const void *bytes = NULL;
    TRY(scree_buffer_read(readbacks->device, readback->fragment_counters.handle, &bytes));
    ListOutcome outcome = fragment_lists_learn(&readbacks->fragment_lists, &readback->fragments, bytes);
    status->lists = MAX(status->lists, outcome);
    status->has_too_many_layers = outcome == LISTS_AT_LIMIT;
    return SCREE_OK;
}

static ScreeResult collect_page_requests(Readbacks *readbacks, const Readback *readback, FrameStatus *status) {
    const void *bytes = NULL;
    TRY(scree_buffer_read(readbacks->device, readback->page_requests.handle, &bytes));
    PageFeedback feedback = readback->feedback;
    feedback.priorities = bytes;
    status->still_frames = feedback.still_frames;
    return geometry_pool_learn(readbacks->pool, &status->requests, &feedback, &status->pages);
}

static ScreeResult collect_tile_requests(Readbacks *readbacks, const Readback *readback, FrameStatus *status) {
    TileFeedback feedback = readback->tile_feedback;
    status->tiles = (StreamingStatus){0};
    if (!feedback.table_entries)
        return SCREE_OK;
    const void *bytes = NULL;
    TRY(scree_buffer_read(readbacks->device, readback->tile_requests.handle, &bytes));
    feedback.words = bytes;
    for (uint32_t camera = 0; camera < feedback.camera_count; camera++)
        status->lacks_pages.items[camera] |= tile_feedback_camera_missed(&feedback, camera);
    return gpu_textures_learn(readbacks->textures, &status->tile_requests, &feedback, &status->tiles);
}

static ScreeResult collect(Readbacks *readbacks, const Readback *readback) {
    FrameStatus abandoned = {.pages.incomplete = true}, *status = readback->status ? readback->status : &abandoned;
    if (readback->status) {
        uint32_t cameras = readback->capacities[VIEW_SET_CAMERAS].cameras;
        TRY(ARRAY_RESERVE(status->lacks_pages, cameras));
        memset(status->lacks_pages.items, false, cameras * sizeof(bool));
        status->lacks_pages.count = cameras;
        TRY(collect_page_requests(readbacks, readback, status));
        TRY(collect_tile_requests(readbacks, readback, status));
    }
    ScreeFrameStats stats = readback->stats;
    status->lists = LISTS_SUFFICED;
    for (ViewSetKind set = 0; set < VIEW_SET_COUNT; set++)
        if (readback->has_view_set[set])
            TRY(collect_view_set(readbacks, readback, set, status, &stats));
    TRY(collect_fragments(readbacks, readback, status));
    stats.overflow = status->lists != LISTS_SUFFICED;
    stats.pool_too_small = status->pages.pool_too_small;
    stats.texture_pool_too_small = status->tiles.pool_too_small;
    stats.tiles_requested = status->tile_requests.keys.count;
    stats.settled = stats.settled && !stats.overflow && !status->pages.incomplete && !status->tiles.incomplete;
    readbacks->latest = stats;
    readbacks->latest_fence = readback->fence;
    return SCREE_OK;
}

ScreeResult readbacks_collect(Readbacks *readbacks) {
    for (; readbacks->collected < readbacks->submitted; readbacks->collected++) {
        const Readback *readback = &readbacks->ring[readbacks->collected % READBACK_COUNT];
        if (!scree_fence_is_done(readbacks->device, readback->fence))
            break;
        TRY(collect(readbacks, readback));
    }
    return SCREE_OK;
}

ScreeResult readbacks_begin(Readbacks *readbacks, Readback **out) {
    *out = &readbacks->ring[readbacks->submitted % READBACK_COUNT];
    if (readbacks->submitted - readbacks->collected == READBACK_COUNT)
        TRY(scree_fence_wait(readbacks->device, (*out)->fence));
    return readbacks_collect(readbacks);
}

void readbacks_forget(Readbacks *readbacks, const FrameStatus *status) {
    for (int i = 0; i < READBACK_COUNT; i++)
        if (readbacks->ring[i].status == status)
            readbacks->ring[i].status = NULL;
}

void frame_status_free(FrameStatus *status, Readbacks *readbacks) {
    readbacks_forget(readbacks, status);
    geometry_pool_drop_requests(readbacks->pool, &status->requests);
    gpu_textures_drop_requests(readbacks->textures, &status->tile_requests);
    free(status->lacks_pages.items);
}

static ScreeResource import_target(PassBuilder *builder, GpuBuffer *to, const char *name, uint64_t size_bytes) {
    to->name = name;
    to->usage = SCREE_BUFFER_READBACK;
    if (!pass_check(builder, gpu_buffer_reserve(to, builder->device, size_bytes)))
        return (ScreeResource){0};
    return gpu_buffer_import(to, builder->graph);
}

static void add_copy(PassBuilder *builder, Transfers *transfers, GpuBuffer *to, const char *name, ScreeResource from,
                     uint64_t size_bytes) {
    ScreeResource imported = import_target(builder, to, name, size_bytes);
    transfers_copy(transfers, &imported, 0, from, 0, size_bytes);
}

void readback_add_pass(Readback *readback, PassBuilder *builder, const ScreeResource counters[VIEW_SET_COUNT],
                       const PoolResources *pool) {
    Transfers *transfers = transfers_begin(builder, "readback");
    for (ViewSetKind set = 0; set < VIEW_SET_COUNT; set++) {
        readback->has_view_set[set] = counters[set].id != 0;
        if (readback->has_view_set[set])
            add_copy(builder, transfers, &readback->counters[set], "counters readback", counters[set],
                     visibility_counter_bytes(readback->capacities[set].cameras * views_per_camera(set)));
    }
    readback->feedback.page_count = pool->page_count;
    add_copy(builder, transfers, &readback->page_requests, "page requests readback", pool->page_requests,
             MAX(pool->page_count, 1) * sizeof(uint32_t));
}

void readback_add_fragment_pass(Readback *readback, PassBuilder *builder, const Blending *blending) {
    readback->fragments = blending->setup;
    if (!blending->fragments.id)
        return;
    ScreeResource to =
        import_target(builder, &readback->fragment_counters, "fragment counters readback", FRAGMENT_COUNTER_BYTES);
    transfers_copy(transfers_begin(builder, "read back fragment counts"), &to, 0, blending->fragments,
                   blending->setup.first_counter * sizeof(uint32_t), FRAGMENT_COUNTER_BYTES);
}

void readback_add_tile_pass(Readback *readback, PassBuilder *builder, const TextureResources *textures) {
    readback->tile_feedback.table_entries = textures->table_entries;
    if (!textures->table_entries)
        return;
    ScreeResource to =
        import_target(builder, &readback->tile_requests, "tile requests readback", textures->feedback_bytes);
    transfers_copy_from_texture(transfers_begin(builder, "read back tile requests"), &to, textures->feedback);
}

ScreeFrameStats readbacks_latest(const Readbacks *readbacks, ScreeGraph *graph) {
    ScreeFrameStats stats = readbacks->latest;
    if (!stats.frame)
        return stats;
    stats.gpu = scree_graph_times(graph, readbacks->latest_fence);
    for (uint32_t i = 0; i < stats.gpu.count; i++) {
        const ScreePassTime *pass = &stats.gpu.passes[i];
        stats.frame_ms += pass->gpu_ms;
        stats.visibility_ms += strcmp(pass->section, VISIBILITY_SECTION) == 0 ? pass->gpu_ms : 0;
    }
    return stats;
}

void readbacks_free(Readbacks *readbacks) {
    for (int i = 0; i < READBACK_COUNT; i++) {
        for (ViewSetKind set = 0; set < VIEW_SET_COUNT; set++)
            gpu_buffer_free(&readbacks->ring[i].counters[set], readbacks->device);
        gpu_buffer_free(&readbacks->ring[i].page_requests, readbacks->device);
        gpu_buffer_free(&readbacks->ring[i].fragment_counters, readbacks->device);
        gpu_buffer_free(&readbacks->ring[i].tile_requests, readbacks->device);
    }
}
