#include "render/renderer.h"

#include "base/thread.h"
#include "render/device_limits.h"

static ScreeResult open_renderer(ScreeRenderer *renderer, const ScreeRendererDesc *desc) {
    TRY(jobs_share_or_create(desc->jobs, desc->threads, &renderer->jobs));
    renderer->pipelines = (Pipelines){.device = desc->device, .jobs = renderer->jobs};
    renderer->gpu_scene = gpu_scene_init(
        desc->scene,
        geometry_pool_init(scree_device_info(desc->device), desc->pool_bytes, renderer->jobs, &renderer->logger),
        gpu_textures_init(desc->device, desc->texture_bytes, renderer->jobs, &renderer->logger));
    TRY(scree_view_create(renderer, &renderer->view));
    return scree_view_create(renderer, &renderer->batch_view);
}

ScreeResult scree_renderer_create(const ScreeRendererDesc *desc, ScreeRenderer **out) {
    *out = NULL;
    TRY(CHECK_RESERVED(desc));
    if (!desc->device || !desc->scene)
        return FAIL(SCREE_ERROR_ARGUMENT, "a renderer needs a device and a scene");
    TRY(device_limits_check(scree_device_info(desc->device)));
    ScreeRenderer *renderer = NULL;
    TRY(ALLOCATE(renderer, 1));
    *renderer = (ScreeRenderer){
        .device = desc->device, .scene = desc->scene, .logger = desc->logger, .draw_list.geometry.scene = desc->scene};
    ScreeResult result = open_renderer(renderer, desc);
    if (result == SCREE_OK)
        *out = renderer;
    else
        scree_renderer_destroy(renderer);
    return result;
}

void scree_renderer_destroy(ScreeRenderer *renderer) {
    if (!renderer || (renderer->jobs && jobs_are_inherited(renderer->jobs)))
        return;
    scree_capture_destroy(renderer->capture);
    scree_view_destroy(renderer->view);
    scree_view_destroy(renderer->batch_view);
    pipelines_free(&renderer->pipelines);
    draw_list_free(&renderer->draw_list, renderer->device);
    if (renderer->jobs)
        gpu_scene_free(&renderer->gpu_scene, renderer->device);
    jobs_destroy(renderer->jobs);
    free(renderer);
}

ScreeResult renderer_update(ScreeRenderer *renderer, ScreePath path) {
    TRY(scree_device_check(renderer->device));
    double start = clock_seconds();
    poses_settle(renderer->scene, renderer->jobs);
    TRY(gpu_scene_update(&renderer->gpu_scene));
    TRY(draw_list_update(&renderer->draw_list, renderer->device, renderer->jobs, path));
    renderer->update_seconds = clock_seconds() - start;
    return SCREE_OK;
}

void renderer_warn_pool_too_small(ScreeRenderer *renderer) {
    if (!renderer->has_warned_pool_too_small)
        log_warning(&renderer->logger,
                    "the pool of %.4g MiB is too small for this view, so the image is coarser than asked",
                    geometry_pool_limit_mib(&renderer->gpu_scene.pool));
    renderer->has_warned_pool_too_small = true;
}

void renderer_warn_texture_pool_too_small(ScreeRenderer *renderer) {
    if (!renderer->has_warned_texture_pool_too_small)
        log_warning(&renderer->logger, "the textures of this view do not fit in %.4g MiB, so the image is blurred",
                    gpu_textures_pool_mib(&renderer->gpu_scene.textures));
    renderer->has_warned_texture_pool_too_small = true;
}

uint32_t scree_renderer_pending_pipelines(ScreeRenderer *renderer) {
    return jobs_are_inherited(renderer->jobs) ? 0 : pipelines_poll(&renderer->pipelines);
}

ScreeView *scree_renderer_view(ScreeRenderer *renderer) {
    return renderer->view;
}

ScreeResult scree_renderer_draw(ScreeRenderer *renderer, const ScreeFrameDesc *frame, ScreeTexture *image) {
    ScreeFrameDesc waiting = *frame;
    waiting.wait_for_pipelines = true;
    return scree_view_draw(renderer->view, &waiting, NULL, image);
}

ScreeFrameStats scree_renderer_stats(ScreeRenderer *renderer) {
    return scree_view_stats(renderer->view);
}

ScreeGraph *scree_renderer_graph(ScreeRenderer *renderer) {
    return scree_view_graph(renderer->view);
}
