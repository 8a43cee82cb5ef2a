#include "render/post/post.h"

#include "render/post/bloom.h"
#include "render/post/layout.h"
#include "render/post/samples.h"

#include "tonemap_comp.shader.h"

static const Program TONEMAP = {"tone map", .compute = &tonemap_comp};

void post_add_passes(PassBuilder *builder, const ScreeFrameDesc *frame, ScreeResource color, ScreeResource *picture) {
    /* The other views show data, which must arrive as it is. */
    bool is_shaded = frame->show == SCREE_SHOW_SHADED;
    bool blooms = is_shaded && !frame->no_bloom, is_neutral = is_shaded && frame->tonemap == SCREE_TONEMAP_NEUTRAL;
    if (frame->samples > 1)
        samples_add_pass(builder, frame, &color);
    ScreeResource bloom = blooms ? bloom_add_passes(builder, color, frame->width, frame->height) : color;
    pass_add(builder, &(ShaderPass){
                          .name = "tone map",
                          .program = &TONEMAP,
                          .variant = (is_neutral ? TONEMAP_NEUTRAL : 0) | (blooms ? TONEMAP_BLOOM : 0),
                          .uses = {READS_IMAGE(BIND_INPUT, color), READS_IMAGE(BIND_SECOND_INPUT, bloom),
                                   WRITES_IMAGE(BIND_OUTPUT, *picture)},
                          .groups = SCREEN_GROUPS(frame->width, frame->height),
                      });
}
