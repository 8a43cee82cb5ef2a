/* Splits a batch's part into frames, and draws cameras again until their images are complete. */
#include "base/thread.h"
#include "render/batch.h"
#include "render/core/capacity.h"
#include "render/post/samples.h"

enum {
    MAX_TRADES = LIST_COUNT, /* LISTS_TRADED outcomes; more means the lists only swap capacity */
    MAX_ATTEMPTS = 1000,     /* frames without a finished image; filling the largest pool takes 64 */
    FRAMES_TO_REGROW = 8,    /* complete frames after which the camera limit doubles */
    /* Max instances times cameras in a frame, until the first counters have been read back. */
    FIRST_INSTANCE_VIEWS = 1 << 21,
};

static const double MAX_SPIN_SECONDS = 0.02;

/* The channels and the sample that a frame draws. Without supersampling, a camera needs only one step. */
typedef struct Step {
    Channels channels;
    uint32_t sample, samples;
} Step;

static Step only_step(const ScreeBatch *batch) {
    return (Step){batch->channels, 0, 1};
}

/* Whether the batch is supersampled. Then nothing is submitted before batch_finish_part, because the view has only one
 * set of accumulation images. */
static bool has_samples(const ScreeBatch *batch) {
    return batch->desc.samples > 1 && batch->channels & CHANNEL_BIT(CHANNEL_COLOR);
}

static ScreeResult plan_step(const ScreeBatch *batch, Step step, FramePlan *out) {
    ScreeFrameDesc desc = batch->desc;
    desc.sample = step.sample;
    desc.samples = step.samples;
    return frame_plan(batch->view->renderer, &desc, batch->kind, step.channels, out);
}

static const Lens *part_lenses(const ScreeBatch *batch) {
    return batch->lenses.items + batch->part.first;
}

/* `camera` counts from the part's first. */
static FramePlan plan_for_camera(const ScreeBatch *batch, const FramePlan *plan, uint32_t camera) {
    return frame_plan_for_lens(plan, &part_lenses(batch)[camera]);
}

static void halve_camera_limit(ScreeBatch *batch, uint32_t too_many) {
    batch->camera_limit = MIN(batch->camera_limit, MAX(too_many / 2, 1));
    batch->good_frames = 0;
}

/* How many of the frame's cameras to submit together. */
static uint32_t count_fitting(const ScreeBatch *batch, const FramePlan *plan, const BatchFrame *frame) {
    const ScreeView *view = batch->view;
    uint32_t count = MIN((uint32_t)frame->cameras.count, batch->camera_limit);
    if (!view->readbacks.collected)
        count = MIN(count, MAX(FIRST_INSTANCE_VIEWS / MAX(view->renderer->scene->instances.count, 1), 1));
    count = MIN(count, cluster_lists_max_cameras(&view->lists[VIEW_SET_CAMERAS]));
    if (frame_has_shadows(plan))
        count = MIN(count, cluster_lists_max_cameras(&view->lists[VIEW_SET_SHADOWS]));
    return frame_fit_cameras(view->renderer, plan, part_lenses(batch), frame->cameras.items, count);
}

/* Assigns as many of the part's remaining cameras to the frame as fit. */
static ScreeResult assign_cameras(ScreeBatch *batch, const FramePlan *plan, BatchFrame *frame) {
    uint32_t count = MIN(batch->part.count - batch->next_camera, (uint32_t)FRAME_MAX_CAMERAS);
    TRY(ARRAY_RESERVE(frame->cameras, count));
    const uint32_t *next = batch->order.items + batch->next_camera;
    for (frame->cameras.count = 0;
         frame->cameras.count < count && lens_distorts(&part_lenses(batch)[*next]) == frame_has_lenses(plan); next++)
        frame->cameras.items[frame->cameras.count++] = *next;
    frame->cameras.count = count_fitting(batch, plan, frame);
    frame->status.requests.priorities.count = frame->status.tile_requests.keys.count = 0;
    batch->next_camera += (uint32_t)frame->cameras.count;
    return SCREE_OK;
}

ScreeResult batch_report_progress(const ScreeBatch *batch) {
    double fraction = batch->lenses.count ? batch->cameras_finished / (double)batch->lenses.count : 1;
    if (batch->progress.report && !batch->progress.report(batch->progress.user, fraction))
        return FAIL(SCREE_ERROR_CANCELLED, "drawing was cancelled");
    return SCREE_OK;
}

static ScreeResult submit_cameras(ScreeBatch *batch, const FramePlan *plan, BatchFrame *frame, uint32_t count) {
    ScreeRenderer *renderer = batch->view->renderer;
    double offset_x = sample_offset_px(&plan->desc, 0), offset_y = sample_offset_px(&plan->desc, 1);
    TRY(batch_report_progress(batch));
    TRY(ARRAY_RESERVE(batch->frame_lenses, count));
    for (uint32_t i = 0; i < count; i++) {
        Lens *lens = &batch->frame_lenses.items[i];
        *lens = part_lenses(batch)[frame->cameras.items[i]];
        lens->center_x -= offset_x;
        lens->center_y -= offset_y;
    }
    Frame built = {.plan = plan,
                   .camera_count = count,
                   .lenses = batch->frame_lenses.items,
                   .culling_lens = batch->has_culling_lens ? &batch->culling_lens : NULL,
                   .arrays = batch->borrowed ? batch->borrowed : &batch->arrays,
                   .image_indices = frame->cameras.items};
    TRY(scree_frame_begin(renderer->device));
    ScreeResult submitted = view_submit(batch->view, &built, &frame->status), ended = scree_frame_end(renderer->device);
    TRY(submitted != SCREE_OK ? submitted : ended);
    frame->submitted = count;
    frame->fence = built.readback->fence;
    batch->submissions++;
    return SCREE_OK;
}

static ScreeResult record_failed_camera(ScreeBatch *batch, const BatchFrame *frame, ScreeResult result) {
    if (result == SCREE_ERROR_LIMIT || result == SCREE_ERROR_IO || result == SCREE_ERROR_FORMAT)
        batch->failed_camera = batch->part.first + frame->cameras.items[0];
    return result;
}

/* Starts compiling all the frame's pipelines at once. */
static ScreeResult request_pipelines(ScreeRenderer *renderer, const FramePlan *plan) {
    PipelineRequests requests = pipelines_begin_requests(&renderer->pipelines);
    frame_request_pipelines(renderer, plan, false, &requests);
    return requests.result;
}

static bool has_too_many_cameras(ScreeResult result, uint32_t count) {
    return exceeds_capacity(result) && count > 1;
}

/* Submits the frame's first `count` cameras, halving the count while it exceeds the device's memory or limits. */
static ScreeResult submit(ScreeBatch *batch, const FramePlan *plan, BatchFrame *frame, uint32_t count) {
    TRY(request_pipelines(batch->view->renderer, plan));
    for (;; count = batch->camera_limit) {
        ScreeResult result = submit_cameras(batch, plan, frame, count);
        if (!has_too_many_cameras(result, count))
            return record_failed_camera(batch, frame, result);
        halve_camera_limit(batch, count);
    }
}

/* After the last frame of batch_draw the GPU idles until the caller comes back, so that wait spins, as CUDA's do. With
 * an H100, a thread that slept lost 0.45 ms more between one call and the next. */
static void spin_for_last_frame(const ScreeBatch *batch, const BatchFrame *frame) {
    ScreeDevice *device = batch->view->renderer->device;
    bool is_last = batch->borrowed && batch->frames_in_flight == 1 && batch->next_camera == batch->part.count;
    if (!is_last || scree_device_info(device)->kind != SCREE_DEVICE_DISCRETE)
        return;
    double end = clock_seconds() + MAX_SPIN_SECONDS;
    while (!scree_fence_is_done(device, frame->fence) && clock_seconds() < end)
        continue;
}

static ScreeResult await_frame(const ScreeBatch *batch, const BatchFrame *frame) {
    spin_for_last_frame(batch, frame);
    TRY(scree_fence_wait(batch->view->renderer->device, frame->fence));
    return readbacks_collect(&batch->view->readbacks);
}

static StreamingStatus streaming_status(const FrameStatus *status) {
    return (StreamingStatus){.incomplete = status->pages.incomplete || status->tiles.incomplete,
                             .pool_too_small = status->pages.pool_too_small || status->tiles.pool_too_small,
                             .unreadable = status->pages.unreadable || status->tiles.unreadable};
}

/* Decides whether the image of a one-camera frame is final. Fails if drawing again cannot complete it. */
static ScreeResult check_single_camera(const ScreeBatch *batch, const FramePlan *plan, const FrameStatus *status,
                                       uint32_t trades, bool *is_final) {
    ScreeRenderer *renderer = batch->view->renderer;
    const GeometryPool *pool = &renderer->gpu_scene.pool;
    /* A camera's first frame culls against a stale HZB, so it cannot prove the lists or the pool too small. */
    bool has_occluders = status->still_frames > 0, too_small = status->pages.pool_too_small;
    if (status->has_too_many_layers)
        return FAIL(SCREE_ERROR_LIMIT, "the view has more blended layers than %s can sort; draw a smaller image",
                    scree_device_info(renderer->device)->name);
    if ((status->lists == LISTS_AT_LIMIT && has_occluders) || trades > MAX_TRADES)
        return FAIL(SCREE_ERROR_LIMIT, "the view needs more clusters than %s can list; allow a larger error",
                    scree_device_info(renderer->device)->name);
    if (status->pages.unreadable && pool->unreadable.result != SCREE_OK)
        return error_repeat(&pool->unreadable);
    const DeferredError *unreadable_tile = &renderer->gpu_scene.textures.loader.unreadable;
    if (status->tiles.unreadable && unreadable_tile->result != SCREE_OK)
        return error_repeat(unreadable_tile);
    StreamingStatus streaming = streaming_status(status);
    *is_final = status->lists == LISTS_SUFFICED && !streaming.incomplete && !streaming.unreadable &&
                (!streaming.pool_too_small || has_occluders);
    if (*is_final && too_small && plan->desc.full_detail)
        return FAIL(SCREE_ERROR_LIMIT,
                    "full detail does not fit the pool of %.4g MiB; give it more, or allow an error%s",
                    geometry_pool_limit_mib(pool),
                    plan->channels & SOURCE_CHANNELS ? ", which leaves triangles without ids" : "");
    if (*is_final && too_small)
        renderer_warn_pool_too_small(renderer);
    if (*is_final && status->tiles.pool_too_small)
        renderer_warn_texture_pool_too_small(renderer);
    return SCREE_OK;
}

/* Halves the cameras per frame, down to one, if they do not fit the lists or the pools together. Doubles the limit
 * again after enough complete frames. */
static void adjust_camera_limit(ScreeBatch *batch, const BatchFrame *frame) {
    const FrameStatus *status = &frame->status;
    StreamingStatus streaming = streaming_status(status);
    if (status->lists >= LISTS_TRADED || streaming.pool_too_small || streaming.unreadable) {
        halve_camera_limit(batch, frame->submitted);
    } else if (status->lists == LISTS_SUFFICED && !streaming.incomplete && ++batch->good_frames == FRAMES_TO_REGROW) {
        batch->camera_limit = (uint32_t)MIN(2 * (uint64_t)batch->camera_limit, UINT32_MAX);
        batch->good_frames = 0;
    }
}

/* Counted since one of the frame's cameras last finished. */
typedef struct Attempts {
    uint32_t count, trades;
} Attempts;

/* Waits for the frame. Marks the cameras that must be drawn again in `lacks_pages`, and counts them in `unfinished`. */
static ScreeResult check_frame(ScreeBatch *batch, const FramePlan *plan, BatchFrame *frame, Attempts *attempts,
                               uint32_t *unfinished) {
    FrameStatus *status = &frame->status;
    TRY(await_frame(batch, frame));
    adjust_camera_limit(batch, frame);
    if (frame->submitted == 1) {
        bool is_final = false;
        attempts->trades += status->lists == LISTS_TRADED;
        TRY(record_failed_camera(batch, frame, check_single_camera(batch, plan, status, attempts->trades, &is_final)));
        status->lacks_pages.items[0] = !is_final;
    }
    *unfinished = 0;
    for (uint32_t i = 0; i < frame->submitted; i++)
        *unfinished += status->lacks_pages.items[i] |= status->lists != LISTS_SUFFICED;
    if (*unfinished && has_samples(batch)) /* see draw_together */
        *unfinished = frame->submitted;
    batch->cameras_redrawn += *unfinished;
    if (*unfinished < frame->submitted)
        *attempts = (Attempts){0};
    else if (++attempts->count == MAX_ATTEMPTS)
        return record_failed_camera(batch, frame,
                                    FAIL(SCREE_ERROR_LIMIT, "the view has not settled after %d frames", MAX_ATTEMPTS));
    return SCREE_OK;
}

static void drop_finished_cameras(BatchFrame *frame) {
    size_t kept = 0;
    for (size_t i = 0; i < frame->cameras.count; i++)
        if (i >= frame->submitted || frame->status.lacks_pages.items[i])
            frame->cameras.items[kept++] = frame->cameras.items[i];
    frame->cameras.count = kept;
}

/* Redraws the incomplete cameras of a submitted frame until none is left. */
static ScreeResult finish_frame(ScreeBatch *batch, const FramePlan *step_plan, BatchFrame *frame) {
    FramePlan plan = plan_for_camera(batch, step_plan, frame->cameras.items[0]);
    for (Attempts attempts = {0};;) {
        uint32_t unfinished = 0;
        TRY(check_frame(batch, &plan, frame, &attempts, &unfinished));
        batch->cameras_finished += frame->submitted - unfinished;
        drop_finished_cameras(frame);
        if (!frame->cameras.count)
            return SCREE_OK;
        TRY(submit(batch, &plan, frame, count_fitting(batch, &plan, frame)));
    }
}

static ScreeResult start_frame(ScreeBatch *batch, const FramePlan *step_plan) {
    FramePlan plan = plan_for_camera(batch, step_plan, batch->order.items[batch->next_camera]);
    BatchFrame *frame = &batch->frames[(batch->oldest_frame + batch->frames_in_flight) % BATCH_FRAMES_IN_FLIGHT];
    TRY(assign_cameras(batch, &plan, frame));
    TRY(submit(batch, &plan, frame, (uint32_t)frame->cameras.count));
    batch->frames_in_flight++;
    return SCREE_OK;
}

/* Repeats one step until all the frame's cameras are complete in the same frame. They cannot be redrawn separately,
 * because each owns a layer of the accumulation images. Sets `has_fit` to false if they must be split. */
static ScreeResult draw_together(ScreeBatch *batch, Step step, BatchFrame *frame, bool *has_fit) {
    FramePlan plan;
    TRY(plan_step(batch, step, &plan));
    plan = plan_for_camera(batch, &plan, frame->cameras.items[0]);
    TRY(request_pipelines(batch->view->renderer, &plan));
    uint32_t count = (uint32_t)frame->cameras.count, unfinished = count;
    for (Attempts attempts = {0}; unfinished && count <= batch->camera_limit;) {
        ScreeResult result = submit_cameras(batch, &plan, frame, count);
        if (has_too_many_cameras(result, count)) {
            halve_camera_limit(batch, count);
            break;
        }
        TRY(record_failed_camera(batch, frame, result));
        TRY(check_frame(batch, &plan, frame, &attempts, &unfinished));
    }
    *has_fit = !unfinished;
    return SCREE_OK;
}

/* Draws all samples of the next cameras. Channels other than colour come from one extra frame, without jitter. */
static ScreeResult draw_samples(ScreeBatch *batch) {
    const Channels COLOR = CHANNEL_BIT(CHANNEL_COLOR);
    BatchFrame *frame = &batch->frames[0];
    uint32_t samples = batch->desc.samples, first = batch->next_camera;
    FramePlan plan;
    TRY(plan_step(batch, (Step){COLOR, 0, samples}, &plan));
    plan = plan_for_camera(batch, &plan, batch->order.items[first]);
    TRY(assign_cameras(batch, &plan, frame));
    bool has_fit = true;
    if (batch->channels != COLOR)
        TRY(draw_together(batch, (Step){batch->channels & ~COLOR, 0, 1}, frame, &has_fit));
    for (uint32_t sample = 0; sample < samples && has_fit; sample++)
        TRY(draw_together(batch, (Step){sample + 1 == samples ? COLOR : 0, sample, samples}, frame, &has_fit));
    if (!has_fit)
        batch->next_camera = first;
    batch->cameras_finished += batch->next_camera - first;
    return SCREE_OK;
}

static ScreeResult order_cameras(ScreeBatch *batch) {
    TRY(ARRAY_RESERVE(batch->order, batch->part.count));
    batch->order.count = 0;
    for (int distorts = 0; distorts < 2; distorts++)
        for (uint32_t i = 0; i < batch->part.count; i++)
            if (lens_distorts(&part_lenses(batch)[i]) == distorts)
                batch->order.items[batch->order.count++] = i;
    return SCREE_OK;
}

ScreeResult batch_start_part(ScreeBatch *batch) {
    batch->next_camera = batch->submissions = batch->cameras_redrawn = 0;
    TRY(order_cameras(batch));
    if (!batch->part.count || has_samples(batch))
        return SCREE_OK;
    FramePlan plan;
    TRY(plan_step(batch, only_step(batch), &plan));
    return start_frame(batch, &plan);
}

ScreeResult batch_finish_part(ScreeBatch *batch) {
    while (has_samples(batch) && batch->next_camera < batch->part.count)
        TRY(draw_samples(batch));
    FramePlan plan;
    TRY(plan_step(batch, only_step(batch), &plan));
    while (batch->frames_in_flight || batch->next_camera < batch->part.count) {
        if (batch->frames_in_flight < BATCH_FRAMES_IN_FLIGHT && batch->next_camera < batch->part.count) {
            TRY(start_frame(batch, &plan));
            continue;
        }
        TRY(finish_frame(batch, &plan, &batch->frames[batch->oldest_frame]));
        batch->oldest_frame = (batch->oldest_frame + 1) % BATCH_FRAMES_IN_FLIGHT;
        batch->frames_in_flight--;
    }
    return SCREE_OK;
}

void batch_abandon_frames(ScreeBatch *batch) {
    for (int i = 0; i < BATCH_FRAMES_IN_FLIGHT; i++)
        readbacks_forget(&batch->view->readbacks, &batch->frames[i].status);
    batch->frames_in_flight = 0;
}
