/* Drawing a complete picture into the caller's memory. */
#include "render/renderer.h"

#include <string.h>

static ScreeResource import_readback(PassBuilder *builder, GpuBuffer *buffer, uint64_t size_bytes) {
    if (!pass_check(builder, gpu_buffer_reserve(buffer, builder->device, size_bytes)))
        return (ScreeResource){0};
    return gpu_buffer_import(buffer, builder->graph);
}

void capture_add_passes(ScreeRenderer *renderer, PassBuilder *builder, const Frame *frame, Visibility *visibility,
                        ScreeResource picture) {
    const ScreePicture *wanted = frame->capture;
    uint64_t pixel_count = (uint64_t)frame->desc.width * frame->desc.height;
    ScreeResource depth = {0}, ids = {0};
    if (wanted->depth || wanted->ids) {
        visibility_add_depth_and_ids(builder, visibility, frame->views.count - 1, &depth, &ids);
        draw_list_add_depth_and_ids(&renderer->draw_list, builder, visibility, wanted->ids != NULL, &depth, &ids);
    }

    Transfers *transfers = transfers_begin(builder, "capture");
    if (wanted->rgba) {
        uint64_t size = (uint64_t)scree_row_pitch(SCREE_FORMAT_RGBA8, frame->desc.width) * frame->desc.height;
        ScreeResource to = import_readback(builder, &renderer->captured_rgba, size);
        transfers_copy_texture(transfers, &to, 0, picture);
    }
    if (wanted->depth) {
        ScreeResource to = import_readback(builder, &renderer->captured_depth, pixel_count * 4);
        transfers_copy(transfers, &to, 0, depth, pixel_count * 4);
    }
    if (wanted->ids) {
        ScreeResource to = import_readback(builder, &renderer->captured_ids, pixel_count * 8);
        transfers_copy(transfers, &to, 0, ids, pixel_count * 8);
    }
}

static ScreeResult read_rows(ScreeDevice *device, const GpuBuffer *from, size_t pitch, void *to, size_t row_bytes,
                             uint32_t rows) {
    if (!to)
        return SCREE_OK;
    const void *bytes = NULL;
    TRY(scree_buffer_read(device, from->handle, &bytes));
    for (size_t row = 0; row < rows; row++)
        memcpy((uint8_t *)to + row * row_bytes, (const uint8_t *)bytes + row * pitch, row_bytes);
    return SCREE_OK;
}

static ScreeResult read_picture(ScreeRenderer *renderer, const Frame *frame) {
    const ScreePicture *picture = frame->capture;
    uint32_t height = frame->desc.height, rgba_pitch = scree_row_pitch(SCREE_FORMAT_RGBA8, frame->desc.width);
    size_t row = (size_t)frame->desc.width * 4;
    TRY(read_rows(renderer->device, &renderer->captured_rgba, rgba_pitch, picture->rgba, row, height));
    TRY(read_rows(renderer->device, &renderer->captured_depth, row, picture->depth, row, height));
    return read_rows(renderer->device, &renderer->captured_ids, 2 * row, picture->ids, 2 * row, height);
}

static ScreeResult draw_and_wait(ScreeRenderer *renderer, Frame *frame) {
    TRY(scree_frame_begin(renderer->device));
    ScreeResult submitted = renderer_submit(renderer, frame);
    ScreeResult ended = scree_frame_end(renderer->device);
    TRY(submitted != SCREE_OK ? submitted : ended);
    TRY(scree_fence_wait(renderer->device, frame->report->fence));
    return reports_collect(&renderer->reports, renderer->device, renderer->lists);
}

/* Fails if more frames cannot make the picture what was asked for. */
static ScreeResult judge_frame(ScreeRenderer *renderer, const Frame *frame, bool *is_final) {
    const Reports *reports = &renderer->reports;
    const GeometryPool *pool = &renderer->gpu_scene.pool;
    if (reports->latest_outcome == LISTS_AT_LIMIT)
        return FAIL(SCREE_ERROR_LIMIT, "the view needs more clusters than %s can list; allow a larger error",
                    scree_device_info(renderer->device)->name);
    if (reports->latest_coverage.unreadable)
        return FAIL(pool->failure, "%s", pool->failure_message);
    /* A view's first frame has the wrong occluders, so it cannot tell that the pool is too small. */
    bool too_small = reports->latest.pool_too_small;
    *is_final = reports->latest.settled && (!too_small || frame->report->still_frames > 0);
    if (*is_final && too_small && frame->desc.full_detail)
        return FAIL(SCREE_ERROR_LIMIT, "full detail does not fit the pool of %.4g MiB; give it more, or allow an error",
                    geometry_pool_limit_mib(pool));
    if (*is_final && too_small)
        renderer_warn_pool_too_small(renderer);
    return SCREE_OK;
}

static ScreeResult draw_complete(ScreeRenderer *renderer, const ScreeFrameDesc *desc, const ScreePicture *picture) {
    Frame planned;
    for (bool is_final = false; !is_final;) {
        TRY(frame_plan(renderer, desc, picture, &planned));
        TRY(draw_and_wait(renderer, &planned));
        TRY(judge_frame(renderer, &planned, &is_final));
        TRY(gpu_textures_finish(&renderer->gpu_scene.textures));
    }
    return read_picture(renderer, &planned);
}

/* Depth and ids come from a frame of their own, at the pixels' centres. */
static ScreeResult draw_samples(ScreeRenderer *renderer, ScreeFrameDesc desc, const ScreePicture *picture) {
    ScreeFrameDesc centered = desc;
    centered.samples = 1;
    if (picture->depth || picture->ids || !picture->rgba)
        TRY(draw_complete(renderer, &centered, &(ScreePicture){.depth = picture->depth, .ids = picture->ids}));
    for (; picture->rgba && desc.sample < desc.samples; desc.sample++)
        TRY(draw_complete(renderer, &desc,
                          &(ScreePicture){.rgba = desc.sample + 1 == desc.samples ? picture->rgba : NULL}));
    return SCREE_OK;
}

ScreeResult scree_renderer_capture(ScreeRenderer *renderer, const ScreeFrameDesc *frame, const ScreePicture *picture) {
    if (!picture)
        return FAIL(SCREE_ERROR_ARGUMENT, "a capture needs a picture");
    double bounds[2][3];
    scree_scene_bounds(renderer->scene, bounds); /* tightens them, so that the near plane owes nothing to the past */
    geometry_pool_forgive(&renderer->gpu_scene.pool);
    ScreeFrameDesc desc = *frame;
    desc.sample = 0;
    return desc.samples > 1 ? draw_samples(renderer, desc, picture) : draw_complete(renderer, &desc, picture);
}
