/* A capture is a batch of one camera, drawn through the renderer's own view and read back to host memory. */
#include "render/batch.h"

#include <string.h>

struct ScreeCapture {
    ScreeBatch batch;
};

static Channels capture_channels(bool rgba, bool depth, bool ids) {
    return (rgba ? CHANNEL_BIT(CHANNEL_COLOR) : 0) | (depth ? CHANNEL_BIT(CHANNEL_DEPTH) : 0) |
           (ids ? CHANNEL_BIT(CHANNEL_ID_PAIR) : 0);
}

ScreeResult scree_capture_create(ScreeRenderer *renderer, const ScreeCaptureDesc *desc, ScreeCapture **out) {
    *out = NULL;
    TRY(CHECK_RESERVED(desc));
    TRY(scree_device_check(renderer->device));
    TRY(ALLOCATE(*out, 1));
    (*out)->batch = batch_init(renderer, FRAME_CAPTURE, capture_channels(desc->rgba, desc->depth, desc->ids), true, 0);
    return SCREE_OK;
}

void scree_capture_destroy(ScreeCapture *capture) {
    if (capture)
        batch_free(&capture->batch);
    free(capture);
}

ScreeResult scree_capture_begin(ScreeCapture *capture, const ScreeFrameDesc *frame) {
    return batch_begin(&capture->batch, frame, &frame->camera, 1);
}

ScreeResult scree_capture_continue(ScreeCapture *capture, ScreeCaptured *out) {
    ScreeBatch *batch = &capture->batch;
    *out = (ScreeCaptured){0};
    TRY(scree_device_check(batch->view->renderer->device));
    if (!batch->has_begun || !batch->is_part_delivered)
        TRY(batch_next(batch));
    ScreeBatchArray rgba, depth, ids;
    TRY(batch_array(batch, CHANNEL_COLOR, &rgba));
    TRY(batch_array(batch, CHANNEL_DEPTH, &depth));
    TRY(batch_array(batch, CHANNEL_ID_PAIR, &ids));
    *out = (ScreeCaptured){.is_complete = true,
                           .rgba = rgba.host,
                           .rgba_pitch = (size_t)frame_extent(&batch->desc, 1).width * 4,
                           .depth = depth.host,
                           .ids = ids.host};
    return SCREE_OK;
}

static void copy_array(void *to, const void *from, size_t bytes) {
    if (to && from)
        memcpy(to, from, bytes);
}

ScreeResult scree_renderer_capture(ScreeRenderer *renderer, const ScreeFrameDesc *frame, const ScreePicture *picture) {
    if (!picture)
        return FAIL(SCREE_ERROR_ARGUMENT, "a capture needs a ScreePicture");
    TRY(CHECK_RESERVED(picture));
    if (!renderer->capture)
        TRY(scree_capture_create(renderer, &(ScreeCaptureDesc){0}, &renderer->capture));
    renderer->capture->batch.channels = capture_channels(picture->rgba, picture->depth, picture->ids);
    ScreeCaptured captured;
    TRY(scree_capture_begin(renderer->capture, frame));
    TRY(scree_capture_continue(renderer->capture, &captured));
    Extent extent = frame_extent(frame, 1);
    size_t pixels = (size_t)extent.width * extent.height;
    copy_array(picture->rgba, captured.rgba, pixels * 4);
    copy_array(picture->depth, captured.depth, pixels * sizeof(float));
    copy_array(picture->ids, captured.ids, pixels * 2 * sizeof(uint32_t));
    return scree_device_check(renderer->device);
}

ScreeResult scree_renderer_prepare(ScreeRenderer *renderer, const ScreeFrameDesc *frame, const ScreePicture *capture) {
    FramePlan plan;
    Lens lens;
    TRY(frame_plan(renderer, frame, FRAME_LIVE, 0, &plan));
    TRY(frame_lens(renderer, frame, &frame->camera, &lens));
    plan = frame_plan_for_lens(&plan, &lens);
    if (!capture)
        return frame_prewarm(renderer, &plan);
    return batch_prewarm(renderer, frame, FRAME_CAPTURE, capture_channels(capture->rgba, capture->depth, capture->ids));
}
