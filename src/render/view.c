#include "render/view.h"

#include "base/thread.h"
#include "render/core/capacity.h"

#include <string.h>

static void reset_lists(ScreeView *view) {
    for (ViewSetKind set = 0; set < VIEW_SET_COUNT; set++)
        view->lists[set] = cluster_lists_init(scree_device_info(view->renderer->device));
    view->shadow_texel_capacity = 0;
    view->readbacks.fragment_lists = (FragmentLists){0};
}

ScreeResult scree_view_create(ScreeRenderer *renderer, ScreeView **out) {
    *out = NULL;
    ScreeView *view = NULL;
    TRY(ALLOCATE(view, 1));
    view->renderer = renderer;
    view->readbacks = (Readbacks){.device = renderer->device,
                                  .pool = &renderer->gpu_scene.pool,
                                  .textures = &renderer->gpu_scene.textures,
                                  .lists = view->lists};
    view->status.requests.is_live = view->status.tile_requests.is_live = true;
    reset_lists(view);
    ScreeResult result = scree_graph_create(renderer->device, &view->graph);
    if (result == SCREE_OK)
        *out = view;
    else
        scree_view_destroy(view);
    return result;
}

void scree_view_destroy(ScreeView *view) {
    if (!view)
        return;
    scree_graph_destroy(view->graph);
    frame_status_free(&view->status, &view->readbacks);
    readbacks_free(&view->readbacks);
    scree_texture_destroy(view->renderer->device, view->image);
    free(view->views.items);
    free(view);
}

static ViewHistory frame_history(const ScreeScene *scene, const Frame *frame) {
    if (frame->camera_count > 1)
        return (ViewHistory){0};
    const FramePlan *plan = frame->plan;
    return (ViewHistory){.culling = *frame->culling_views,
                         .changes = scene->instances.changes.end,
                         .to_sun = frame_has_shadows(plan) ? plan->lighting.sun_axes[2] : (DVec3){0},
                         .builds_hzb = frame->occlusion && !plan->visibility.stays_empty};
}

static bool is_still(const ViewHistory *now, const ViewHistory *last) {
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a View has no padding, and equal bits are what counts */
    return now->culling.width && memcmp(&now->culling, &last->culling, sizeof(View)) == 0 &&
           now->changes == last->changes && now->builds_hzb == last->builds_hzb &&
           dvec3_length(dvec3_sub(now->to_sun, last->to_sun)) == 0;
}

/* A one-camera frame reprojects into the previous frame's HZB. Frames of several cameras have no history, and skip
 * occlusion culling. */
static ScreeResult make_views(ScreeView *view, Frame *frame, ViewHistory *history) {
    const ScreeFrameDesc *desc = &frame->plan->desc;
    uint32_t count = frame->camera_count;
    float error_px = desc->full_detail ? 0 : desc->error_px;
    TRY(ARRAY_RESERVE(view->views, 2 * (size_t)count));
    View *culling = view->views.items + (frame->culling_lens ? count : 0);
    for (uint32_t camera = 0; camera < count; camera++) {
        view->views.items[camera] = view_from_lens(&frame->lenses[camera], camera, error_px);
        if (frame->culling_lens)
            culling[camera] = view_from_lens(frame->culling_lens, camera, error_px);
    }
    frame->views = view->views.items;
    frame->culling_views = culling;
    frame->occlusion = frame->plan->visibility.occlusion && count == 1;
    *history = frame_history(view->renderer->scene, frame);
    if (count == 1 && view->history.culling.width)
        culling->before = view->history.culling.now;
    return SCREE_OK;
}

/* Resets the lists if the graph does not fit in memory. Otherwise oversized lists would fail every later frame too. */
static ScreeResult compile_frame(ScreeView *view) {
    ScreeResult result = scree_graph_compile(view->graph, NULL);
    if (exceeds_capacity(result))
        reset_lists(view);
    return result;
}

/* CPU-side statistics of the frame that was just submitted. */
static ScreeFrameStats frame_stats(const ScreeView *view, ScreeFrameCounts before) {
    const ScreeRenderer *renderer = view->renderer;
    const DrawList *draw_list = &renderer->draw_list;
    const TileResidency *tiles = &renderer->gpu_scene.textures.residency;
    ScreeFrameCounts after = scree_frame_counts(renderer->device);
    ScreeFrameStats stats = {
        .frame = view->readbacks.submitted,
        .settled = !view->pipelines_pending,
        .resident_bytes = geometry_pool_used_bytes(&renderer->gpu_scene.pool),
        .pool_bytes = (uint64_t)(geometry_pool_limit_mib(&renderer->gpu_scene.pool) * 1024 * 1024),
        .texture_bytes = pool_shape_bytes(tiles->cells.shape),
        .tile_bytes = tile_cells_bytes_taken(&tiles->cells),
        .tiles_resident = tiles->page_table.count,
        .draw_list_bytes = blocks_size_bytes(&draw_list->geometry.blocks),
        .draw_calls = after.draw_calls - before.draw_calls,
        .dispatches = after.dispatches - before.dispatches,
        .pipelines_compiled = renderer->pipelines.stall_count,
        .record_ms = draw_list->record_seconds * 1e3,
    };
    for (size_t i = 0; i < draw_list->cameras.count; i++) {
        stats.instances_drawn += draw_list->cameras.items[i].instances;
        stats.triangles_drawn += draw_list->cameras.items[i].triangles;
    }
    return stats;
}

ScreeResult view_submit(ScreeView *view, Frame *frame, FrameStatus *status) {
    ScreeRenderer *renderer = view->renderer;
    TRY(readbacks_begin(&view->readbacks, &frame->readback));
    double start = clock_seconds();
    ScreeFrameCounts before = scree_frame_counts(renderer->device);
    renderer->pipelines.stall_count = 0;
    ViewHistory history;
    TRY(make_views(view, frame, &history));
    uint32_t still_frames = is_still(&history, &view->history) ? view->still_frames + 1 : 0;

    Readback *readback = frame->readback;
    readback->status = status;
    readback->feedback = (PageFeedback){.still_frames = still_frames, .frame = renderer->gpu_scene.pool.frame};
    readback->tile_feedback = (TileFeedback){.camera_count = frame->camera_count,
                                             .still_frames = still_frames,
                                             .frame = renderer->gpu_scene.textures.frame,
                                             .pixels = (uint64_t)frame->plan->desc.width * frame->plan->desc.height};
    for (ViewSetKind set = 0; set < VIEW_SET_COUNT; set++) {
        cluster_lists_plan(&view->lists[set], frame->camera_count, set == VIEW_SET_CAMERAS && frame->occlusion);
        readback->capacities[set] = view->lists[set].capacities;
    }
    TRY(geometry_pool_prioritize(&renderer->gpu_scene.pool, &status->requests));
    TRY(gpu_textures_prioritize(&renderer->gpu_scene.textures, &status->tile_requests));
    TRY(frame_add_passes(view, frame));
    TRY(compile_frame(view));
    TRY(scree_graph_execute(view->graph, frame->plan->desc.timing, &readback->fence));

    gpu_scene_submitted(&renderer->gpu_scene, renderer->device);
    draw_geometry_submitted(&renderer->draw_list.geometry);
    view->history = history;
    view->still_frames = still_frames;
    view->readbacks.submitted++;
    readback->stats = frame_stats(view, before);
    readback->stats.cpu_ms = (clock_seconds() - start + renderer->update_seconds) * 1e3;
    renderer->update_seconds = 0;
    return SCREE_OK;
}

ScreeFrameStats scree_view_stats(ScreeView *view) {
    /* If this fails the figures are older, and the next frame returns the error. */
    readbacks_collect(&view->readbacks);
    ScreeFrameStats stats = readbacks_latest(&view->readbacks, view->graph);
    stats.pipelines_pending = view->pipelines_pending;
    stats.settled = stats.settled && !view->pipelines_pending;
    return stats;
}

ScreeGraph *scree_view_graph(ScreeView *view) {
    return view->graph;
}
