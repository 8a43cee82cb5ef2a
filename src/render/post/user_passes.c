#include "render/post/user_passes.h"

#include "distances_comp.shader.h"

static const Program DISTANCES = {"distances", .compute = &distances_comp};

/* The graph drops this pass unless one of theirs reads it. */
static ScreeResource add_distances(PassBuilder *builder, const ScreeFrameDesc *frame, Visibility *v, uint32_t view) {
    ScreeTextureDesc desc = {
        .name = "scene depth", .width = frame->width, .height = frame->height, .format = SCREE_FORMAT_R32_FLOAT};
    ScreeResource depth = scree_graph_texture(builder->graph, &desc);
    pass_add(builder, &(ShaderPass){
                          .name = "distances",
                          .program = &DISTANCES,
                          .uses = {READS_VISIBILITY(v), WRITES_IMAGE(BIND_OUTPUT, depth)},
                          .push = &view,
                          .push_bytes = sizeof view,
                          .groups = SCREEN_GROUPS(frame->width, frame->height),
                      });
    return depth;
}

ScreeResource user_passes_add(PassBuilder *builder, const ScreeFrameDesc *frame, Visibility *visibility, uint32_t view,
                              DrawList *draw_list, ScreeResource color) {
    if (!frame->passes.add)
        return color;
    ScreeFrameImages images = {.width = frame->width,
                               .height = frame->height,
                               .color = color,
                               .depth = add_distances(builder, frame, visibility, view)};
    draw_list_add_distances(draw_list, builder, visibility, &images.depth);
    if (builder->error.result != SCREE_OK)
        return color;
    ScreeResult result = frame->passes.add(builder->graph, &images, frame->passes.user);
    if (result != SCREE_OK)
        pass_check(builder, FAIL(result, "the frame's own passes could not be added"));
    return images.color;
}
