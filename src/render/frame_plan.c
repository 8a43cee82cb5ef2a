#include "render/renderer.h"

enum {
    DEFAULT_WIDTH = 1920,
    DEFAULT_HEIGHT = 1080,
    MOST_PICTURE_SIZE = 16384
};

static ScreeResult check_size(const ScreeDeviceInfo *device, const ScreeFrameDesc *desc) {
    uint32_t most_size = MIN(device->limits.max_texture_size, (uint32_t)MOST_PICTURE_SIZE);
    if (desc->width > most_size || desc->height > most_size)
        return FAIL(SCREE_ERROR_LIMIT, "a picture of %ux%u is too large: %s draws at most %u pixels a side",
                    desc->width, desc->height, device->name, most_size);
    uint64_t most_pixels = device->limits.max_storage_binding_bytes / (desc->show == SCREE_SHOW_OVERDRAW ? 16 : 8);
    if ((uint64_t)ALIGN_UP(desc->width, 4) * desc->height > most_pixels)
        return FAIL(SCREE_ERROR_LIMIT, "a picture of %ux%u is too large: %s draws at most %.1f million pixels",
                    desc->width, desc->height, device->name, (double)most_pixels / 1e6);
    return SCREE_OK;
}

static ScreeResult check_options(const ScreeFrameDesc *desc) {
    if (!(desc->error_px >= 0))
        return FAIL(SCREE_ERROR_ARGUMENT, "the error allowed is %g pixels, which is not 0 or more", desc->error_px);
    if ((unsigned)desc->sides > SCREE_SIDES_TWO || (unsigned)desc->show > SCREE_SHOW_OVERDRAW ||
        (unsigned)desc->tonemap > SCREE_TONEMAP_NONE)
        return FAIL(SCREE_ERROR_ARGUMENT, "the frame's sides, show or tonemap is none of its enum's values");
    return SCREE_OK;
}

static ScreeResult plan_views(const ScreeRenderer *renderer, const ScreeFrameDesc *desc, ViewSet *views) {
    Lens drawing, culling;
    TRY(lens_from_camera(&desc->camera, desc->width, desc->height, renderer->scene->bounds, &drawing));
    culling = drawing;
    if (desc->culling_camera)
        TRY(lens_from_camera(desc->culling_camera, desc->width, desc->height, renderer->scene->bounds, &culling));
    View *view = views_add(views, &culling, desc->full_detail ? 0 : desc->error_px);
    if (renderer->reports.submitted)
        view->before = renderer->last_view.now;
    if (desc->culling_camera)
        views_add_alias(views, &drawing, view);
    return SCREE_OK;
}

ScreeResult frame_plan(ScreeRenderer *renderer, const ScreeFrameDesc *desc, const ScreePicture *capture, Frame *out) {
    const ScreeDeviceInfo *device = scree_device_info(renderer->device);
    *out = (Frame){.desc = *desc, .capture = capture};
    out->desc.width = desc->width ? desc->width : DEFAULT_WIDTH;
    out->desc.height = desc->height ? desc->height : DEFAULT_HEIGHT;
    out->desc.error_px = desc->error_px != 0 ? desc->error_px : 1;
    TRY(check_options(&out->desc));
    TRY(check_size(device, &out->desc));
    TRY(raster_routes_choose(device, desc->raster, &out->routes));
    return plan_views(renderer, &out->desc, &out->views);
}
