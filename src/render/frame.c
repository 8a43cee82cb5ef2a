/* The frame's table of contents: its pipelines, and then its passes. */
#include "render/frame.h"

#include "render/clusters/shader_masks.h"
#include "render/post/user_passes.h"
#include "render/shading/bins.h"
#include "render/shading/shading.h"
#include "render/shadows/shadows.h"
#include "render/view.h"

static uint32_t shading_variant(const FramePlan *plan, SceneFeatures scene) {
    return plan->desc.show | plan->lighting.variant | visibility_views_variant(&plan->visibility) |
           deformation_variant(scene) | (scene.has_textures && !scene.has_other_maps ? VARIANT_BASE_MAPS_ONLY : 0);
}

static BlendSettings blend_settings(const FramePlan *plan, SceneFeatures scene) {
    return (BlendSettings){shading_variant(plan, scene), plan->channels & ~CHANNEL_BIT(CHANNEL_COLOR)};
}

void frame_request_pipelines(const ScreeRenderer *renderer, const FramePlan *plan, bool to_texture,
                             PipelineRequests *requests) {
    SceneFeatures scene = renderer->gpu_scene.features;
    if (frame_has_lenses(plan))
        lens_rays_request_pipelines(requests);
    visibility_request_pipelines(requests, &plan->visibility, scene);
    if (plan->shades) {
        shading_request_pipelines(requests, &plan->visibility, scene, shading_variant(plan, scene));
        blending_request_pipelines(requests, &plan->visibility, scene, blend_settings(plan, scene));
        post_request_pipelines(requests, &plan->desc, &plan->lighting, to_texture);
    }
    if (frame_has_shadows(plan))
        shadows_request_pipelines(requests, &plan->visibility, scene);
    if (plan->desc.passes.add)
        user_passes_request_pipelines(requests);
    channels_request_pipelines(requests, plan->channels, &plan->visibility, scene,
                               draw_list_has_candidates(&renderer->draw_list));
    gpu_scene_request_pipelines(requests);
}

/* The pipelines that are built around one user's shader, other than the draw list's. */
static void request_shader(PipelineRequests *requests, const FramePlan *plan, SceneFeatures scene,
                           const MaterialShader *shader) {
    if (!shader->material_count)
        return;
    if (plan->shades && bins_are_needed(&plan->visibility, scene, shading_variant(plan, scene)))
        bins_request_shader(requests, &plan->visibility, scene, shading_variant(plan, scene), shader->source);
    blending_request_shader(requests, &plan->visibility, scene, blend_settings(plan, scene), shader);
    shader_masks_request_pipelines(requests, &plan->visibility, scene, shader);
    VisibilitySettings casters = shadows_caster_settings(&plan->visibility);
    if (frame_has_shadows(plan))
        shader_masks_request_pipelines(requests, &casters, scene, shader);
}

void frame_request_shaders(ScreeRenderer *renderer, const FramePlan *plan, PipelineRequests *requests) {
    MaterialShaders *shaders = &renderer->gpu_scene.shaders;
    for (size_t i = 0; i < shaders->table.count; i++) {
        uint32_t before = requests->pending;
        request_shader(requests, plan, renderer->gpu_scene.features, &shaders->table.items[i]);
        shaders->table.items[i].is_compiling = requests->pending > before && !frame_waits_for_pipelines(plan);
    }
}

ScreeResult frame_prewarm(ScreeRenderer *renderer, const FramePlan *plan) {
    PipelineRequests requests = pipelines_begin_requests(&renderer->pipelines);
    frame_request_pipelines(renderer, plan, plan->kind == FRAME_LIVE, &requests);
    frame_request_shaders(renderer, plan, &requests);
    draw_list_request_pipelines(&renderer->draw_list, &requests, &plan->draw_list);
    if (plan->kind == FRAME_LIVE) /* for targets that are filled by a copy */
        frame_request_pipelines(renderer, plan, false, &requests);
    return requests.result;
}

static Visibility add_visibility(ScreeView *view, PassBuilder *builder, SceneResources *scene, const Frame *frame) {
    Transfers *setup = transfers_begin(builder, "clear");
    VisibilityDesc desc = {
        .settings = frame->plan->visibility,
        .lists = &view->lists[VIEW_SET_CAMERAS],
        .views = view_set_upload(builder, setup, "views", frame->views, frame->camera_count),
        .view_count = frame->camera_count,
        .extent = frame_extent(&frame->plan->desc, frame->camera_count),
    };
    desc.settings.occlusion = frame->occlusion;
    if (frame_has_lenses(frame->plan))
        desc.lenses = lens_rays_add_passes(builder, setup, frame->lenses, desc.extent);
    if (frame->culling_lens)
        desc.culling_views =
            view_set_upload(builder, setup, "culling views", frame->culling_views, frame->camera_count);
    Visibility visibility = visibility_add_passes(builder, setup, scene, &desc);
    draw_list_add_depth(&view->renderer->draw_list, builder, &visibility);
    return visibility;
}

/* Returns the counters of the shadows' cluster pipeline. */
static ScreeResource add_shadows(ScreeView *view, PassBuilder *builder, Transfers *setup, Visibility *visibility,
                                 const Frame *frame, const Blending *blending, LightingResources *lighting) {
    ShadowsDesc desc = {.cascades = frame_cascades(view->renderer, frame->plan),
                        .lenses = frame->lenses,
                        .lists = &view->lists[VIEW_SET_SHADOWS],
                        .texel_capacity = &view->shadow_texel_capacity,
                        .draw_list = &view->renderer->draw_list,
                        .blended_ranges = blending->fragments};
    return shadows_add_passes(builder, setup, visibility, &desc, lighting);
}

static SceneImages add_shading(DrawList *draw_list, PassBuilder *builder, Transfers *setup, Visibility *visibility,
                               LightingResources *lighting, Blending *blending, const FramePlan *plan) {
    SceneImages images =
        shading_add_passes(builder, setup, visibility, lighting, shading_variant(plan, visibility->scene->features));
    draw_list_add_shading(draw_list, builder, visibility, lighting, &images);
    blending_add_composite(blending, builder, visibility, draw_list, lighting, &images);
    if (plan->desc.passes.add)
        images.color = user_passes_add(builder, plan->desc.passes, visibility, images.color);
    return images;
}

static bool samples_textures(const ScreeRenderer *renderer, const FramePlan *plan) {
    SceneFeatures scene = renderer->gpu_scene.features;
    return scene.has_textures && (plan->shades || scene.has_masks || scene.has_shader_masks ||
                                  scene.has_blended_clusters || draw_list_has_candidates(&renderer->draw_list));
}

static void add_late_readbacks(PassBuilder *builder, const Frame *frame, const SceneResources *scene,
                               const Blending *blending) {
    builder->section = "readback";
    readback_add_fragment_pass(frame->readback, builder, blending);
    readback_add_tile_pass(frame->readback, builder, &scene->textures);
}

ScreeResult frame_add_passes(ScreeView *view, const Frame *frame) {
    ScreeRenderer *renderer = view->renderer;
    const FramePlan *plan = frame->plan;
    PassBuilder builder = {.device = renderer->device,
                           .graph = view->graph,
                           .pipelines = &renderer->pipelines,
                           .jobs = renderer->jobs,
                           .tier = tier_of(scree_device_info(renderer->device))};
    scree_graph_begin(builder.graph);
    if (plan->kind != FRAME_LIVE)
        samples_keep_live_mean(&builder, view->mean);

    builder.section = "upload";
    SceneResources scene =
        gpu_scene_sync(&renderer->gpu_scene, &builder, plan->visibility.variant & VARIANT_CANONICAL_SLOTS,
                       samples_textures(renderer, plan) ? frame->camera_count : 0);
    TRY(error_repeat(&builder.error));
    draw_list_begin(&renderer->draw_list, &builder, &plan->draw_list, frame->views, frame->culling_views,
                    frame->camera_count);
    TRY(error_repeat(&builder.error));
    /* Shared by all later sections, to save barriers. */
    Transfers *setup = transfers_begin(&builder, "upload constants");
    gpu_scene_sync_shaders(&renderer->gpu_scene, &builder, setup, (float)plan->desc.time_seconds, &scene);
    PipelineRequests shaders = pipelines_begin_requests(&renderer->pipelines);
    frame_request_shaders(renderer, plan, &shaders);
    pass_check(&builder, shaders.result);
    TRY(error_repeat(&builder.error));

    builder.section = VISIBILITY_SECTION;
    Visibility visibility = add_visibility(view, &builder, &scene, frame);

    builder.section = "blending";
    Blending blending = blending_begin(&builder, setup, &visibility, &renderer->draw_list,
                                       &view->readbacks.fragment_lists, blend_settings(plan, scene.features));
    ScreeResource counters[VIEW_SET_COUNT] = {[VIEW_SET_CAMERAS] = visibility.counters};

    builder.section = "shadows";
    LightingResources lighting = {0};
    if (plan->shades)
        lighting = lighting_upload(&builder, setup, &plan->lighting, frame->lenses, frame->camera_count);
    if (frame_has_shadows(plan))
        counters[VIEW_SET_SHADOWS] = add_shadows(view, &builder, setup, &visibility, frame, &blending, &lighting);

    builder.section = "readback"; /* nothing waits for it, so here it overlaps shading */
    readback_add_pass(frame->readback, &builder, counters, &scene.geometry);

    ChannelOutputs outputs = {
        .channels = plan->channels,
        .constants = {(uint32_t)plan->desc.depth_along, plan->desc.normal_space == SCREE_NORMALS_CAMERA},
        .arrays = frame->arrays,
        .image_indices = frame->image_indices};
    if (plan->channels)
        channels_import(&builder, setup, frame->camera_count, &outputs);
    if (plan->shades) {
        builder.section = "shading";
        SceneImages images =
            add_shading(&renderer->draw_list, &builder, setup, &visibility, &lighting, &blending, plan);
        if (!plan->channels) /* then no later pass samples textures, and the copy overlaps them */
            add_late_readbacks(&builder, frame, &scene, &blending);
        builder.section = "post";
        if (plan->kind == FRAME_LIVE)
            target_add_passes(&builder, setup, &plan->desc, &plan->lighting, images, frame->target);
        else
            post_add_passes(&builder, &plan->desc, &plan->lighting, images,
                            channels_color_output(&outputs, images.extent));
    }
    builder.section = "outputs";
    blending_merge_solid(&blending, &builder, &visibility);
    if (plan->channels)
        channels_add_passes(&builder, &visibility, &renderer->draw_list, &outputs);
    if (plan->channels)
        add_late_readbacks(&builder, frame, &scene, &blending);
    view->pipelines_pending =
        renderer->draw_list.pipelines_pending + (frame_waits_for_pipelines(plan) ? 0 : shaders.pending);
    return error_repeat(&builder.error);
}
