#include "render/post/bloom.h"

#include "base/maths.h"
#include "render/post/layout.h"

#include "bloom_blur_comp.shader.h"
#include "bloom_gather_comp.shader.h"

static const Program GATHER = {"gather bloom", .compute = &bloom_gather_comp};
static const Program BLUR = {"blur bloom", .compute = &bloom_blur_comp};

static const float COARSE_SHARE = 0.55F;

typedef struct BloomImage {
    ScreeResource texture;
    uint32_t width, height;
} BloomImage;

static BloomImage bloom_image(PassBuilder *builder, const char *name, uint32_t width, uint32_t height) {
    ScreeTextureDesc desc = {.name = name, .width = width, .height = height, .format = SCREE_FORMAT_RGBA16_FLOAT};
    return (BloomImage){scree_graph_texture(builder->graph, &desc), width, height};
}

static ScreeResource add_blur(PassBuilder *builder, const char *name, BloomImage sharp, ScreeResource smaller,
                              float smaller_share) {
    BloomImage blurred = bloom_image(builder, name, sharp.width, sharp.height);
    pass_add(builder, &(ShaderPass){
                          .name = name,
                          .program = &BLUR,
                          .uses = {READS_IMAGE(BIND_INPUT, sharp.texture), READS_IMAGE(BIND_SECOND_INPUT, smaller),
                                   WRITES_IMAGE(BIND_OUTPUT, blurred.texture)},
                          .push = &smaller_share,
                          .push_bytes = sizeof smaller_share,
                          .groups = {DIVIDE_UP(sharp.width, BLOOM_GROUP), DIVIDE_UP(sharp.height, BLOOM_GROUP)},
                      });
    return blurred.texture;
}

ScreeResource bloom_add_passes(PassBuilder *builder, SceneImages images, const vec4 background, uint32_t width,
                               uint32_t height) {
    BloomImage fine =
        bloom_image(builder, "fine highlights", DIVIDE_UP(width, BLOOM_STEP), DIVIDE_UP(height, BLOOM_STEP));
    BloomImage coarse = bloom_image(builder, "coarse highlights", DIVIDE_UP(fine.width, BLOOM_STEP),
                                    DIVIDE_UP(fine.height, BLOOM_STEP));
    pass_add(builder,
             &(ShaderPass){
                 .name = "gather bloom",
                 .program = &GATHER,
                 .variant = images.has_coverage ? POST_COVERAGE : 0,
                 .uses = {READS_IMAGE(BIND_INPUT, images.color), READS_IMAGE(BIND_COVERAGE, images.coverage),
                          WRITES_IMAGE(BIND_OUTPUT, fine.texture), WRITES_IMAGE(BIND_SECOND_OUTPUT, coarse.texture)},
                 .push = background,
                 .push_bytes = sizeof(vec4),
                 .groups = {DIVIDE_UP(fine.width, BLOOM_GROUP), DIVIDE_UP(fine.height, BLOOM_GROUP)},
             });
    ScreeResource wide = add_blur(builder, "coarse bloom", coarse, coarse.texture, 0);
    return add_blur(builder, "fine bloom", fine, wide, COARSE_SHARE);
}
