#include "render/frame.h"

#include "render/core/capacity.h"

#include <float.h>

_Static_assert(SIDES_ONE == SCREE_SIDES_ONE && SIDES_TWO == SCREE_SIDES_TWO, "shaders take ScreeSides as it is");

enum {
    DEFAULT_WIDTH = 1920,
    DEFAULT_HEIGHT = 1080,
    MAX_IMAGE_SIZE = 16384
};

static ScreeResult check_size(const ScreeDeviceInfo *device, const ScreeFrameDesc *desc) {
    uint32_t max_size = MIN(device->limits.max_texture_size, (uint32_t)MAX_IMAGE_SIZE);
    if (desc->width > max_size || desc->height > max_size)
        return FAIL(SCREE_ERROR_LIMIT, "an image of %ux%u is too large: %s draws at most %u pixels a side", desc->width,
                    desc->height, device->name, max_size);
    uint64_t max_bytes = max_storage_bytes(&device->limits);
    uint64_t max_pixels = max_bytes / (desc->show == SCREE_SHOW_OVERDRAW ? 16 : 8);
    if (view_pixel_count(desc->width, desc->height) > max_pixels)
        return FAIL(SCREE_ERROR_LIMIT, "an image of %ux%u is too large: %s draws at most %.1f million pixels",
                    desc->width, desc->height, device->name, (double)max_pixels / 1e6);
    return SCREE_OK;
}

static ScreeResult check_options(const ScreeFrameDesc *desc) {
    TRY(CHECK_RESERVED(desc));
    if (!(desc->error_px >= 0))
        return FAIL(SCREE_ERROR_ARGUMENT, "the error allowed is %g pixels, which is not 0 or more", desc->error_px);
    if ((unsigned)desc->sides > SCREE_SIDES_TWO || (unsigned)desc->show > SCREE_SHOW_OVERDRAW ||
        (unsigned)desc->tonemap > SCREE_TONEMAP_NONE || (unsigned)desc->path > SCREE_PATH_CPU ||
        desc->lighting > SCREE_LIGHTING_UNLIT)
        return FAIL(SCREE_ERROR_ARGUMENT,
                    "the frame's path, sides, show, lighting or tonemap is none of its enum's values");
    if (desc->depth_along > SCREE_DEPTH_RAY || desc->normal_space > SCREE_NORMALS_CAMERA)
        return FAIL(SCREE_ERROR_ARGUMENT, "the frame's depth_along or normal_space is none of its enum's values");
    if (!(fabs(desc->time_seconds) <= FLT_MAX))
        return FAIL(SCREE_ERROR_ARGUMENT, "the frame's time is %g seconds, which is no finite float",
                    desc->time_seconds);
    if (desc->samples > SCREE_MAX_SAMPLES)
        return FAIL(SCREE_ERROR_LIMIT, "%u samples are too many: the most is %u", desc->samples, SCREE_MAX_SAMPLES);
    if (desc->sample >= desc->samples)
        return FAIL(SCREE_ERROR_ARGUMENT, "there is no sample %u among %u", desc->sample, desc->samples);
    return SCREE_OK;
}

Extent frame_extent(const ScreeFrameDesc *desc, uint32_t camera_count) {
    return (Extent){desc->width ? desc->width : DEFAULT_WIDTH, desc->height ? desc->height : DEFAULT_HEIGHT,
                    camera_count};
}

static ScreeFrameDesc with_defaults(const ScreeFrameDesc *desc) {
    ScreeFrameDesc filled = *desc;
    filled.width = frame_extent(desc, 1).width;
    filled.height = frame_extent(desc, 1).height;
    filled.error_px = desc->error_px != 0 ? desc->error_px : 1;
    filled.full_detail = desc->full_detail || desc->path == SCREE_PATH_CPU;
    filled.samples = MAX(desc->samples, 1);
    return filled;
}

ScreeResult frame_lens(const ScreeRenderer *renderer, const ScreeFrameDesc *desc, const ScreeCamera *camera,
                       Lens *out) {
    Extent extent = frame_extent(desc, 1);
    TRY(lens_from_camera(camera, extent.width, extent.height, renderer->scene->bounds, out));
    if (desc->culling_camera && lens_distorts(out))
        return FAIL(SCREE_ERROR_UNSUPPORTED, "a frame with a culling camera cannot have a lens");
    return SCREE_OK;
}

CascadesDesc frame_cascades(const ScreeRenderer *renderer, const FramePlan *plan) {
    return (CascadesDesc){.error_px = plan->desc.full_detail ? 0 : plan->desc.error_px,
                          .bounds = renderer->scene->bounds,
                          .sun_axes = plan->lighting.sun_axes,
                          .max_side = scree_device_info(renderer->device)->limits.max_texture_size};
}

static ScreeResult plan_visibility(ScreeRenderer *renderer, FramePlan *plan) {
    const ScreeFrameDesc *desc = &plan->desc;
    uint32_t ties = plan->kind != FRAME_LIVE ? VARIANT_EXACT_TIES : 0; /* saved images do not depend on thread order */
    bool is_full_batch = plan->kind == FRAME_BATCH && tier_of(scree_device_info(renderer->device)) == TIER_FULL;
    if (ties && is_full_batch && desc->path == SCREE_PATH_GPU) {
        TRY(cluster_numbers_update(&renderer->gpu_scene.cluster_numbers, renderer->scene, MAX_SLOTS));
        ties = renderer->gpu_scene.cluster_numbers.count ? VARIANT_CANONICAL_SLOTS : ties;
    }
    plan->visibility = (VisibilitySettings){
        .sides = desc->sides,
        .variant = ties | (is_full_batch ? VARIANT_MANY_VIEWS : 0) |
                   (plan->shades && desc->show == SCREE_SHOW_OVERDRAW ? VARIANT_OVERDRAW : 0),
        .occlusion = !desc->no_occlusion,
        .stays_empty = desc->path == SCREE_PATH_CPU,
    };
    return raster_paths_choose(scree_device_info(renderer->device), desc->raster, &plan->visibility.raster_paths);
}

ScreeResult frame_plan(ScreeRenderer *renderer, const ScreeFrameDesc *desc, FrameKind kind, Channels channels,
                       FramePlan *out) {
    *out = (FramePlan){.desc = with_defaults(desc), .kind = kind, .channels = channels};
    TRY(check_options(&out->desc));
    TRY(check_size(scree_device_info(renderer->device), &out->desc));
    TRY(renderer_update(renderer, desc->path));
    SceneFeatures scene = renderer->gpu_scene.features;

    /* A frame without channels is live, accumulates a sample, or streams in what a shaded frame would need. */
    out->shades = !channels || channels & CHANNEL_BIT(CHANNEL_COLOR) || desc->passes.add;
    TRY(plan_visibility(renderer, out));
    TRY(lighting_plan(&out->desc, renderer->scene, scene.has_lit && out->shades, scene.has_unlit, &out->lighting));
    if (out->desc.lighting == SCREE_LIGHTING_UNLIT && out->desc.show == SCREE_SHOW_SHADED)
        out->desc.show = SCREE_SHOW_ALBEDO; /* set after lighting_plan, to keep the sky */
    bool blends = out->shades && scene.has_blended_clusters && desc->path == SCREE_PATH_GPU &&
                  out->desc.show <= SCREE_SHOW_ALBEDO;
    out->visibility.variant |= blends ? VARIANT_BLENDS : 0;
    bool can_append = scree_device_info(renderer->device)->capabilities & SCREE_CAN_FRAGMENT_STORES;
    out->draw_list = (DrawSettings){.sides = desc->sides,
                                    .show = out->desc.show,
                                    .lighting = out->lighting.variant,
                                    .attributes = channels_draw_attributes(channels),
                                    .shades = out->shades,
                                    .appends_fragments = blends && can_append,
                                    .has_textures = scene.has_textures,
                                    .waits_for_pipelines = kind != FRAME_LIVE || desc->wait_for_pipelines};
    return SCREE_OK;
}

/* Neither the hardware nor the HZB test can follow a lens. */
FramePlan frame_plan_for_lens(const FramePlan *plan, const Lens *lens) {
    FramePlan fitted = *plan;
    if (lens_distorts(lens)) {
        fitted.visibility.variant |= VARIANT_LENS;
        fitted.visibility.raster_paths = COMPUTE_RASTER_ONLY;
        fitted.visibility.occlusion = false;
        fitted.draw_list.has_lenses = true;
    }
    return fitted;
}
