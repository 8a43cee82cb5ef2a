#include "render/drawlist/permutations.h"

#include "render/gpu_scene/material_shaders.h"
#include "render/lighting/layout.h"

#include "cull_casters_comp.shader.h"
#include "draw_lens_vert.shader.h"
#include "draw_vert.shader.h"
#include "light_gbuffer_comp.shader.h"
#include "light_gbuffer_lens_comp.shader.h"
#include "merge_depth_comp.shader.h"

/* The fragment shaders of a ScreeMaterialShader, in the order of cmake/Shaders.cmake. All but the last then come again,
 * for lenses. */
typedef enum FragmentStage {
    STAGE_DEPTH,
    STAGE_GBUFFER,
    STAGE_FORWARD,
    STAGE_IDS,
    STAGE_OVERDRAW,
    STAGE_APPEND,
    STAGE_SHADOW,
    STAGE_COUNT,
} FragmentStage;

/* Each stage is built without textures, and then with them. */
enum {
    BUILD_COUNT = 2
};

_Static_assert(DRAW_LIST_BUILDS == BUILD_COUNT * (STAGE_COUNT + STAGE_SHADOW), "each build of each stage");

#define HALVES SCREE_FORMAT_RGBA16_FLOAT

/* The stages that draw for a camera. Depth is reversed. At equal depth, the last surface drawn wins. */
#define CAMERA_PROGRAMS(vertex_shader, matches_prepass)                                                                \
    [STAGE_DEPTH] = {"depth prepass", .vertex = &(vertex_shader), .depth_compare = SCREE_COMPARE_GREATER,              \
                     .depth_write = true},                                                                             \
    [STAGE_GBUFFER] = {"G-buffer", .vertex = &(vertex_shader),                                                         \
                       .color_formats = {SCREE_FORMAT_RGBA8_SRGB, HALVES, HALVES, SCREE_FORMAT_RGB10A2},               \
                       .depth_compare = (matches_prepass)},                                                            \
    [STAGE_FORWARD] = {"blended", .vertex = &(vertex_shader), .color_formats = {HALVES}, .blend = SCREE_BLEND_ALPHA},  \
    [STAGE_APPEND] = {"blended items", .vertex = &(vertex_shader)},                                                    \
    [STAGE_IDS] = {"draw attribute", .vertex = &(vertex_shader), .color_formats = {SCREE_FORMAT_RGBA32_UINT},          \
                   .depth_compare = SCREE_COMPARE_GREATER_EQUAL, .depth_write = true},                                 \
    [STAGE_OVERDRAW] = {"count overdraw", .vertex = &(vertex_shader), .color_formats = {HALVES},                       \
                        .blend = SCREE_BLEND_ADD}

static const Program STAGE_PROGRAMS[STAGE_COUNT] = {CAMERA_PROGRAMS(draw_vert, SCREE_COMPARE_EQUAL),
                                                    [STAGE_SHADOW] = {"draw casters", .vertex = &draw_vert}};
static const Program LENS_PROGRAMS[STAGE_SHADOW] = {CAMERA_PROGRAMS(draw_lens_vert, SCREE_COMPARE_GREATER_EQUAL)};

static const Program CULL_CASTERS = {"cull casters", .compute = &cull_casters_comp};
static const Program MERGE_DEPTH = {"merge depth", .compute = &merge_depth_comp};
/* The second is for lenses. */
static const Program LIGHT_GBUFFER[2] = {{"light G-buffer", .compute = &light_gbuffer_comp},
                                         {"light G-buffer", .compute = &light_gbuffer_lens_comp}};

typedef struct PassShader {
    FragmentStage stage;
    uint32_t variant; /* ORed with each permutation's own bits */
} PassShader;

static PassShader pass_shader(const DrawSettings *settings, uint32_t pass_kind) {
    static const uint32_t ATTRIBUTE_VARIANTS[DRAW_ATTRIBUTE_COUNT] = {[DRAW_ATTRIBUTE_IDS] = DRAW_BY_TRIANGLE,
                                                                      [DRAW_ATTRIBUTE_NORMAL] = DRAW_NORMALS,
                                                                      [DRAW_ATTRIBUTE_BARYCENTRIC] =
                                                                          DRAW_BY_TRIANGLE | DRAW_BARYCENTRICS};
    uint32_t show = settings->show << DRAW_SHOW_SHIFT;
    switch (pass_kind) {
    case DRAW_PASS_DEPTH:
        return (PassShader){STAGE_DEPTH, 0};
    case DRAW_PASS_GBUFFER:
        if (settings->show == SCREE_SHOW_OVERDRAW)
            return (PassShader){STAGE_OVERDRAW, 0};
        return (PassShader){STAGE_GBUFFER, show | (settings->show == SCREE_SHOW_TRIANGLES ? DRAW_BY_TRIANGLE : 0)};
    case DRAW_PASS_BLENDED:
        return (PassShader){STAGE_FORWARD, show | (settings->lighting & ~LIT_COVERAGE)};
    case DRAW_PASS_BLENDED_COVERAGE:
        return (PassShader){STAGE_FORWARD, settings->lighting & (LIT_COVERAGE | LIT_FOG)};
    case DRAW_PASS_FRAGMENTS:
        return (PassShader){STAGE_APPEND, show | (settings->lighting & ~LIT_COVERAGE)};
    case DRAW_PASS_CASTERS:
        return (PassShader){STAGE_SHADOW, DRAW_CASTS | DRAW_INSTANCED};
    default:
        return (PassShader){STAGE_IDS, ATTRIBUTE_VARIANTS[pass_kind - DRAW_PASS_ATTRIBUTE]};
    }
}

static bool draws_through_lens(const DrawSettings *settings, uint32_t pass_kind) {
    return settings->has_lenses && pass_kind != DRAW_PASS_CASTERS;
}

bool draw_runs_shader(const DrawSettings *settings, uint32_t pass_kind, const Permutation *permutation) {
    FragmentStage stage = pass_shader(settings, pass_kind).stage;
    if (stage == STAGE_GBUFFER || stage == STAGE_FORWARD || stage == STAGE_APPEND)
        return permutation->shader;
    return shader_has(permutation->shader, SHADER_NEEDS_DRAW_LIST | SHADER_SETS_ALPHA | SHADER_DISCARDS);
}

PipelineKey draw_pipeline(const DrawSettings *settings, uint32_t pass_kind, const Permutation *permutation) {
    PassShader pass = pass_shader(settings, pass_kind);
    const ScreeMaterialShader *shader =
        draw_runs_shader(settings, pass_kind, permutation) ? permutation->shader : STANDARD_MATERIAL_SHADER;
    bool has_lens = draws_through_lens(settings, pass_kind);
    uint32_t stage = pass.stage + (has_lens ? STAGE_COUNT : 0);
    const ScreeShader *fragment = shader_build(shader, BUILD_COUNT * stage + settings->has_textures);
    bool needs_fragments =
        has_lens || pass.stage != STAGE_DEPTH || (permutation->variant & (DRAW_MASKED | DRAW_BLENDED));
    return (PipelineKey){&(has_lens ? LENS_PROGRAMS : STAGE_PROGRAMS)[pass.stage], pass.variant | permutation->variant,
                         needs_fragments ? fragment : NULL, .cull = permutation->cull};
}

PipelineKey draw_cull_casters_pipeline(void) {
    return (PipelineKey){.program = &CULL_CASTERS};
}

PipelineKey draw_merge_depth_pipeline(void) {
    return (PipelineKey){.program = &MERGE_DEPTH};
}

PipelineKey draw_light_gbuffer_pipeline(const DrawSettings *settings) {
    return (PipelineKey){.program = &LIGHT_GBUFFER[settings->has_lenses],
                         .variant = settings->show | settings->lighting};
}

bool draw_pass_is_by_triangle(const DrawSettings *settings, uint32_t pass_kind) {
    return draws_through_lens(settings, pass_kind) || pass_shader(settings, pass_kind).variant & DRAW_BY_TRIANGLE;
}

bool draw_attribute_has_pass(const DrawSettings *settings, DrawAttribute attribute) {
    return attribute == DRAW_ATTRIBUTE_DEPTH ? settings->attributes == 1U << attribute
                                             : (settings->attributes & 1U << attribute) != 0;
}

void draw_request_compute_pipelines(PipelineRequests *requests, const DrawSettings *settings) {
    pipelines_request(requests, draw_merge_depth_pipeline());
    if (settings->shades)
        pipelines_request(requests, draw_light_gbuffer_pipeline(settings));
    if (settings->lighting & LIT_SHADOWS)
        pipelines_request(requests, draw_cull_casters_pipeline());
}

void draw_request_camera_pipelines(PipelineRequests *requests, const DrawSettings *settings,
                                   const Permutation *permutation) {
    uint32_t kinds = 0;
    if (settings->appends_fragments && permutation->blends)
        kinds = 1U << DRAW_PASS_FRAGMENTS;
    else if (settings->shades && permutation->blends)
        kinds = 1U << DRAW_PASS_BLENDED | (settings->lighting & LIT_COVERAGE ? 1U << DRAW_PASS_BLENDED_COVERAGE : 0);
    else if (settings->shades)
        kinds = 1U << DRAW_PASS_DEPTH | 1U << DRAW_PASS_GBUFFER;
    for (DrawAttribute attribute = 0; attribute < DRAW_ATTRIBUTE_COUNT; attribute++)
        kinds |= (uint32_t)draw_attribute_has_pass(settings, attribute) << (DRAW_PASS_ATTRIBUTE + attribute);
    for (uint32_t kind = 0; kinds >> kind; kind++)
        if (kinds >> kind & 1)
            pipelines_request(requests, draw_pipeline(settings, kind, permutation));
}
