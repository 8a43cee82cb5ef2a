#include "render/post/post.h"

#include "base/maths.h"
#include "render/layout.h"

#include "tonemap_comp.shader.h"

static const Program TONEMAP = {"tone map", .compute = &tonemap_comp};

void post_add_passes(PassBuilder *builder, const ScreeFrameDesc *frame, ScreeResource color, ScreeResource *picture) {
    /* The other views show data, which must arrive as it is. */
    uint32_t is_neutral = frame->show == SCREE_SHOW_SHADED && frame->tonemap == SCREE_TONEMAP_NEUTRAL;
    pass_add(builder, &(ShaderPass){
                          .name = "tone map",
                          .program = &TONEMAP,
                          .uses = {READS_IMAGE(BIND_INPUT, color), WRITES_IMAGE(BIND_OUTPUT, *picture)},
                          .push = &is_neutral,
                          .push_bytes = sizeof is_neutral,
                          .groups = {DIVIDE_UP(frame->width, SCREEN_GROUP_X), DIVIDE_UP(frame->height, SCREEN_GROUP_Y)},
                      });
}
