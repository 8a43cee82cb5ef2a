/* Draws a view's live frame, which never waits for streaming. */
#include "render/post/samples.h"
#include "render/view.h"

static ScreeResult size_own_image(ScreeView *view, uint32_t width, uint32_t height) {
    ScreeDevice *device = view->renderer->device;
    ScreeTextureDesc desc = {0};
    if (view->image.generation)
        TRY(scree_texture_describe(device, view->image, &desc));
    if (desc.width == width && desc.height == height)
        return SCREE_OK;
    TRY(scree_texture_destroy(device, view->image));
    view->image_state = SCREE_ACCESS_NONE;
    desc = (ScreeTextureDesc){
        .name = "view image", .width = width, .height = height, .usage = SCREE_TEXTURE_STORAGE | SCREE_TEXTURE_SAMPLED};
    return scree_texture_create(device, &desc, &view->image);
}

/* Sets `is_ready` to false if pipelines are still compiling and the frame may not wait for them. In that case it also
 * starts compiling the pipelines of users' shaders and of the draw list. */
static ScreeResult check_pipelines(ScreeView *view, const FramePlan *plan, bool to_texture, bool *is_ready) {
    ScreeRenderer *renderer = view->renderer;
    PipelineRequests requests = pipelines_begin_requests(&renderer->pipelines);
    frame_request_pipelines(renderer, plan, to_texture, &requests);
    *is_ready = !requests.pending || plan->desc.wait_for_pipelines;
    if (!*is_ready) {
        frame_request_shaders(renderer, plan, &requests);
        draw_list_request_pipelines(&renderer->draw_list, &requests, &plan->draw_list);
        view->pipelines_pending = requests.pending;
    }
    return requests.result;
}

static ScreeResult draw_planned(ScreeView *view, FramePlan *plan, const ScreeViewTarget *target, ScreeTexture *image) {
    ScreeRenderer *renderer = view->renderer;
    const ScreeFrameDesc *desc = &plan->desc;
    Lens lens, culling_lens;
    TRY(frame_lens(renderer, desc, &desc->camera, &lens));
    if (desc->culling_camera)
        TRY(frame_lens(renderer, desc, desc->culling_camera, &culling_lens));
    *plan = frame_plan_for_lens(plan, &lens);
    lens.center_x -= sample_offset_px(desc, 0);
    lens.center_y -= sample_offset_px(desc, 1);

    bool is_ready = false;
    TRY(check_pipelines(view, plan, !target || target_is_direct(renderer->device, target, desc), &is_ready));
    if (!is_ready)
        return SCREE_OK;
    view->skipped_samples = MIN(view->skipped_samples, desc->sample);
    plan->desc.sample -= view->skipped_samples;

    if (!target)
        TRY(size_own_image(view, desc->width, desc->height));
    ScreeViewTarget own = {.texture = view->image, .state = &view->image_state, .final_access = SCREE_ACCESS_COPY_READ};
    Frame frame = {.plan = plan,
                   .camera_count = 1,
                   .lenses = &lens,
                   .culling_lens = desc->culling_camera ? &culling_lens : NULL,
                   .target = target ? target : &own};
    TRY(view_submit(view, &frame, &view->status));
    view->mean = (LiveMean){frame_extent(desc, desc->samples > 1), plan->lighting.variant & LIT_COVERAGE};
    *image = frame.target->texture;
    return SCREE_OK;
}

ScreeResult scree_view_draw(ScreeView *view, const ScreeFrameDesc *frame, const ScreeViewTarget *target,
                            ScreeTexture *image) {
    ScreeTexture unused;
    image = image ? image : &unused;
    *image = (ScreeTexture){0};
    ScreeFrameDesc desc = *frame;
    if (target)
        TRY(target_fit_frame(view->renderer->device, target, &desc));
    FramePlan plan;
    TRY(frame_plan(view->renderer, &desc, FRAME_LIVE, 0, &plan));
    TRY(draw_planned(view, &plan, target, image));
    if (view->pipelines_pending) /* restart accumulation after an incomplete sample */
        view->skipped_samples = desc.sample + 1;
    if (view->readbacks.latest.pool_too_small && view->readbacks.latest.settled)
        renderer_warn_pool_too_small(view->renderer);
    if (view->readbacks.latest.texture_pool_too_small && view->readbacks.latest.settled)
        renderer_warn_texture_pool_too_small(view->renderer);
    return SCREE_OK;
}
