/* The frame's table of contents. */
#include "render/post/post.h"
#include "render/renderer.h"
#include "render/shading/shading.h"

_Static_assert(SIDES_ONE == SCREE_SIDES_ONE && SIDES_TWO == SCREE_SIDES_TWO, "shaders take ScreeSides as it is");

static VisibilityDesc main_visibility(const ScreeRenderer *renderer, const Frame *frame) {
    return (VisibilityDesc){
        .views = &frame->views,
        .culling_views = frame->views.count - 1,
        .lists = &renderer->lists[CUT_MAIN],
        .routes = frame->routes,
        .sides = frame->desc.sides,
        .variant = (frame->capture ? VARIANT_EXACT_TIES : 0) |
                   (frame->desc.show == SCREE_SHOW_OVERDRAW ? VARIANT_OVERDRAW : 0),
        .occlusion = !frame->desc.no_occlusion,
    };
}

ScreeResult frame_add_passes(ScreeRenderer *renderer, const Frame *frame) {
    PassBuilder builder = {.device = renderer->device, .graph = renderer->graph, .pipelines = &renderer->pipelines};
    scree_graph_begin(builder.graph);

    builder.section = "upload";
    SceneResources scene = gpu_scene_sync(&renderer->gpu_scene, &builder);
    TRY(builder.result);

    builder.section = VISIBILITY_SECTION;
    Transfers *setup = transfers_begin(&builder, "clear");
    Lighting lighting = lighting_for_frame(&frame->desc);
    ScreeResource lighting_buffer = transfers_constants(setup, "lighting", &lighting, sizeof lighting);
    VisibilityDesc visibility_desc = main_visibility(renderer, frame);
    Visibility visibility = visibility_add_passes(&builder, setup, &scene, &visibility_desc);

    builder.section = "shading";
    ScreeResource color =
        shading_add_passes(&builder, &visibility, frame->views.count - 1, lighting_buffer, frame->desc.show);

    builder.section = "post";
    ScreeImportDesc import = {
        .texture = renderer->picture, .state = &renderer->picture_state, .final_access = SCREE_ACCESS_COPY_READ};
    ScreeResource picture = scree_graph_import(builder.graph, &import);
    post_add_passes(&builder, &frame->desc, color, &picture);

    builder.section = "readback";
    ScreeResource report = gpu_buffer_import(&frame->report->readback, builder.graph);
    Transfers *reporting = transfers_begin(&builder, "report");
    report_add_cut(frame->report, reporting, &report, CUT_MAIN, visibility.counters);
    report_add_page_wants(frame->report, &builder, reporting, &scene.geometry);
    if (frame->capture)
        capture_add_passes(renderer, &builder, frame, &visibility, picture);
    return builder.result;
}
