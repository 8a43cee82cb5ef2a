#include "render/batch.h"

#include "render/core/capacity.h"

#include <string.h>

enum {
    MEMORY_DIVISOR = 8, /* the output arrays get this fraction of device memory */
    MAX_READBACK_BYTES = 1 << 30,
};

ScreeBatch batch_init(ScreeRenderer *renderer, FrameKind kind, Channels channels, bool readback, uint64_t max_bytes) {
    uint64_t share = scree_device_info(renderer->device)->limits.memory_bytes / MEMORY_DIVISOR;
    uint64_t default_bytes = readback ? MIN(share, MAX_READBACK_BYTES) : share;
    return (ScreeBatch){.view = kind == FRAME_BATCH ? renderer->batch_view : renderer->view,
                        .kind = kind,
                        .channels = channels,
                        .max_bytes = max_bytes ? max_bytes : default_bytes,
                        .arrays.readback = readback,
                        .failed_camera = SCREE_NO_ID,
                        .camera_limit = UINT32_MAX};
}

void batch_free(ScreeBatch *batch) {
    for (BatchFrame *frame = batch->frames; frame < batch->frames + BATCH_FRAMES_IN_FLIGHT; frame++) {
        frame_status_free(&frame->status, &batch->view->readbacks);
        free(frame->cameras.items);
    }
    channel_arrays_free(&batch->arrays, batch->view->renderer->device);
    free(batch->lenses.items);
    free(batch->order.items);
    free(batch->frame_lenses.items);
}

static ScreeResult prewarm_step(ScreeRenderer *renderer, const ScreeFrameDesc *frame, FrameKind kind,
                                Channels channels) {
    FramePlan plan;
    Lens lens = {0};
    TRY(frame_plan(renderer, frame, kind, channels, &plan));
    TRY(distortion_from_camera(&frame->camera, &lens.distortion));
    plan = frame_plan_for_lens(&plan, &lens);
    return frame_prewarm(renderer, &plan);
}

/* With several samples, colour is drawn in separate frames from the other channels, so both are prewarmed. */
ScreeResult batch_prewarm(ScreeRenderer *renderer, const ScreeFrameDesc *frame, FrameKind kind, Channels channels) {
    const Channels COLOR = CHANNEL_BIT(CHANNEL_COLOR);
    bool is_split = frame->samples > 1 && channels & COLOR && channels != COLOR;
    if (!is_split)
        return prewarm_step(renderer, frame, kind, channels);
    TRY(prewarm_step(renderer, frame, kind, COLOR));
    return prewarm_step(renderer, frame, kind, channels & ~COLOR);
}

/* Sets `any_has` if any model has face ids. With `warns`, logs once per renderer if a model lacks them. */
static ScreeResult find_face_ids(ScreeRenderer *renderer, Channels channels, bool warns, bool *any_has) {
    const ScreeScene *scene = renderer->scene;
    bool any_lacks = false;
    for (uint32_t slot = 0; slot < scene->assets.count; slot++) {
        const ScreeAsset *asset = slots_is_live(&scene->assets, slot) ? scene_asset(scene, slot)->asset : NULL;
        if (asset && asset->has_face_ids && !asset->has_corner_order && channels & CHANNEL_BIT(CHANNEL_BARYCENTRIC))
            return FAIL(SCREE_ERROR_UNSUPPORTED,
                        "a model that Scree 0.1 cooked does not know the order of its triangles' "
                        "corners; cook it again for barycentrics");
        if (asset)
            *(asset->has_face_ids ? any_has : &any_lacks) = true;
    }
    if (warns && any_lacks && !renderer->has_warned_no_face_ids)
        log_warning(&renderer->logger, "a model was cooked without face_ids, so its ids name instances only; cook it "
                                       "with them, or set error_px if instances are enough");
    renderer->has_warned_no_face_ids |= warns && any_lacks;
    return SCREE_OK;
}

/* Copies the descriptor and the data it points at, which later frames still need. */
static ScreeResult copy_descriptor(ScreeBatch *batch, const ScreeFrameDesc *frame) {
    ScreeRenderer *renderer = batch->view->renderer;
    ScreeFrameDesc *desc = &batch->desc;
    *desc = *frame;
    desc->sample = 0;
    if (frame->background)
        desc->background = memcpy(batch->background, frame->background, sizeof batch->background);
    if (frame->sun_color)
        desc->sun_color = memcpy(batch->sun_color, frame->sun_color, sizeof batch->sun_color);
    bool has_face_ids = false, has_default_detail = frame->error_px == 0 && !frame->full_detail;
    if (batch->channels & SOURCE_CHANNELS)
        TRY(find_face_ids(renderer, batch->channels, has_default_detail, &has_face_ids));
    desc->full_detail |= has_default_detail && has_face_ids; /* simplified triangles have no face id */

    FramePlan plan;
    TRY(frame_plan(renderer, desc, batch->kind, batch->channels, &plan));
    batch->has_culling_lens = frame->culling_camera != NULL;
    return frame->culling_camera ? frame_lens(renderer, desc, frame->culling_camera, &batch->culling_lens) : SCREE_OK;
}

static ScreeResult make_lenses(ScreeBatch *batch, const ScreeCamera *cameras, uint32_t count) {
    TRY(ARRAY_RESERVE(batch->lenses, count));
    for (uint32_t i = 0; i < count; i++) {
        ScreeResult result = frame_lens(batch->view->renderer, &batch->desc, &cameras[i], &batch->lenses.items[i]);
        batch->failed_camera = result == SCREE_OK ? SCREE_NO_ID : i;
        TRY(result);
    }
    batch->lenses.count = count;
    return SCREE_OK;
}

/* How many images fit both `max_bytes` and one storage binding. 0 if even one image exceeds a binding. */
static uint64_t max_part_images(const ScreeBatch *batch, Extent extent) {
    const ScreeLimits *limits = &scree_device_info(batch->view->renderer->device)->limits;
    uint64_t max_binding = max_storage_bytes_32(limits);
    uint64_t total_bytes = 0, largest_bytes = 1;
    for (uint32_t channel = 0; channel < CHANNEL_COUNT; channel++) {
        uint64_t bytes =
            batch->channels & CHANNEL_BIT(channel) ? channel_image_bytes(channel, extent.width, extent.height) : 0;
        total_bytes += bytes;
        largest_bytes = MAX(largest_bytes, bytes);
    }
    return MIN(MAX(batch->max_bytes / MAX(total_bytes, 1), 1), max_binding / largest_bytes);
}

/* Allocates the output arrays, halving `extent->cameras` until they fit in memory. */
static ScreeResult reserve_arrays(ScreeBatch *batch, Extent *extent) {
    ScreeDevice *device = batch->view->renderer->device;
    extent->cameras = (uint32_t)MIN(extent->cameras, max_part_images(batch, *extent));
    if (!extent->cameras)
        return FAIL(SCREE_ERROR_LIMIT, "the normals or barycentrics of an image of %ux%u are too large for %s",
                    extent->width, extent->height, scree_device_info(device)->name);
    for (;; extent->cameras /= 2) {
        ScreeResult result = channel_arrays_reserve(&batch->arrays, device, batch->channels, *extent);
        if (!exceeds_capacity(result) || extent->cameras == 1)
            return result;
        channel_arrays_free(&batch->arrays, device);
    }
}

static ScreeResult start_next_part(ScreeBatch *batch) {
    uint32_t first = batch->part.first + batch->part.count;
    Extent extent = frame_extent(&batch->desc, (uint32_t)batch->lenses.count - first);
    if (extent.cameras && !batch->borrowed)
        TRY(reserve_arrays(batch, &extent));
    batch->part = (Range){first, extent.cameras};
    batch->is_part_delivered = false;
    return batch_start_part(batch);
}

ScreeResult batch_begin(ScreeBatch *batch, const ScreeFrameDesc *frame, const ScreeCamera *cameras, uint32_t count) {
    ScreeRenderer *renderer = batch->view->renderer;
    batch_abandon_frames(batch);
    batch->has_begun = false;
    batch->failed_camera = SCREE_NO_ID;
    batch->cameras_finished = 0;
    batch->part = (Range){0};
    double bounds[2][3];
    poses_settle(renderer->scene, renderer->jobs);
    scree_scene_bounds(renderer->scene, bounds); /* refits them, so that earlier edits cannot affect the images */
    geometry_pool_reset_failures(&renderer->gpu_scene.pool);
    gpu_textures_reset_failures(&renderer->gpu_scene.textures);
    TRY(copy_descriptor(batch, frame));
    TRY(make_lenses(batch, cameras, count));
    batch->desc.culling_camera = NULL; /* it is the caller's */
    TRY(start_next_part(batch));
    batch->has_begun = true;
    return SCREE_OK;
}

ScreeResult batch_next(ScreeBatch *batch) {
    TRY(scree_device_check(batch->view->renderer->device));
    if (!batch->has_begun)
        return FAIL(SCREE_ERROR_ARGUMENT, "drawing has not begun");
    batch->has_begun = false;
    if (batch->is_part_delivered)
        TRY(start_next_part(batch));
    TRY(batch_finish_part(batch));
    batch->has_begun = batch->is_part_delivered = true;
    return SCREE_OK;
}

ScreeResult batch_array(const ScreeBatch *batch, uint32_t channel, ScreeBatchArray *out) {
    *out = (ScreeBatchArray){0};
    if (!(batch->channels & CHANNEL_BIT(channel)))
        return SCREE_OK;
    Extent extent = frame_extent(&batch->desc, 1);
    out->buffer = batch->arrays.gpu[channel].handle;
    out->image_bytes = channel_image_bytes(channel, extent.width, extent.height);
    return batch->arrays.readback
               ? scree_buffer_read(batch->view->renderer->device, batch->arrays.host[channel].handle, &out->host)
               : SCREE_OK;
}

/* ---- The public calls ---- */

ScreeResult scree_batch_create(ScreeRenderer *renderer, const ScreeBatchDesc *desc, ScreeBatch **out) {
    *out = NULL;
    TRY(CHECK_RESERVED(desc));
    TRY(scree_device_check(renderer->device));
    const bool is_requested[] = {[CHANNEL_COLOR] = desc->color,       [CHANNEL_DEPTH] = desc->depth,
                                 [CHANNEL_NORMAL] = desc->normal,     [CHANNEL_INSTANCE] = desc->instance,
                                 [CHANNEL_TRIANGLE] = desc->triangle, [CHANNEL_BARYCENTRIC] = desc->barycentric};
    Channels channels = 0;
    for (uint32_t channel = 0; channel < COUNT_OF(is_requested); channel++)
        channels |= is_requested[channel] ? CHANNEL_BIT(channel) : 0;
    TRY(ALLOCATE(*out, 1));
    **out = batch_init(renderer, FRAME_BATCH, channels, desc->readback, desc->max_bytes);
    return SCREE_OK;
}

void scree_batch_destroy(ScreeBatch *batch) {
    if (batch)
        batch_free(batch);
    free(batch);
}

ScreeResult scree_batch_prepare(ScreeBatch *batch, const ScreeFrameDesc *frame) {
    return batch_prewarm(batch->view->renderer, frame, batch->kind, batch->channels);
}

static ScreeResult name_failed_camera(const ScreeBatch *batch, ScreeResult result) {
    if (result != SCREE_OK && batch->failed_camera != SCREE_NO_ID)
        error_prefix("camera %u", batch->failed_camera);
    return result;
}

ScreeResult scree_batch_begin(ScreeBatch *batch, const ScreeFrameDesc *frame, const ScreeCamera *cameras,
                              uint32_t count) {
    return name_failed_camera(batch, batch_begin(batch, frame, cameras, count));
}

ScreeResult scree_batch_next(ScreeBatch *batch, ScreeBatchImages *out) {
    *out = (ScreeBatchImages){0};
    batch->failed_camera = SCREE_NO_ID;
    TRY(name_failed_camera(batch, batch_next(batch)));
    if (!batch->part.count)
        return SCREE_OK;
    Extent extent = frame_extent(&batch->desc, batch->part.count);
    ScreeBatchImages images = {.first = batch->part.first,
                               .count = extent.cameras,
                               .width = extent.width,
                               .height = extent.height,
                               .submissions = batch->submissions,
                               .redrawn = batch->cameras_redrawn};
    ScreeBatchArray *arrays[] = {[CHANNEL_COLOR] = &images.color,       [CHANNEL_DEPTH] = &images.depth,
                                 [CHANNEL_NORMAL] = &images.normal,     [CHANNEL_INSTANCE] = &images.instance,
                                 [CHANNEL_TRIANGLE] = &images.triangle, [CHANNEL_BARYCENTRIC] = &images.barycentric};
    for (uint32_t channel = 0; channel < COUNT_OF(arrays); channel++)
        TRY(batch_array(batch, channel, arrays[channel]));
    TRY(scree_device_check(batch->view->renderer->device));
    *out = images;
    return SCREE_OK;
}

ScreeResult scree_batch_draw(ScreeBatch *batch, const ScreeFrameDesc *frame, const ScreeCamera *cameras, uint32_t count,
                             const ScreeBatchTargets *targets) {
    return name_failed_camera(batch, batch_draw(batch, frame, cameras, count, targets));
}

uint32_t scree_batch_failed_camera(const ScreeBatch *batch) {
    return batch->failed_camera;
}

ScreeFrameStats scree_batch_stats(ScreeBatch *batch) {
    return scree_view_stats(batch->view);
}
