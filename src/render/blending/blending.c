#include "render/blending/blending.h"

#include "render/clusters/raster.h"
#include "render/core/capacity.h"
#include "render/core/dispatches.h"

#include "composite_comp.shader.h"
#include "composite_lens_comp.shader.h"
#include "composite_lens_textured_comp.shader.h"
#include "composite_portable_comp.shader.h"
#include "composite_portable_lens_comp.shader.h"
#include "composite_portable_lens_textured_comp.shader.h"
#include "composite_portable_textured_comp.shader.h"
#include "composite_textured_comp.shader.h"
#include "merge_solid_comp.shader.h"
#include "raster_large_blended_comp.shader.h"
#include "raster_large_blended_portable_comp.shader.h"
#include "raster_lens_large_blended_comp.shader.h"
#include "raster_lens_large_blended_portable_comp.shader.h"
#include "raster_lens_small_blended_comp.shader.h"
#include "raster_lens_small_blended_portable_comp.shader.h"
#include "raster_small_blended_comp.shader.h"
#include "raster_small_blended_portable_comp.shader.h"

/* By tier, then without and with lenses, and then without and with textures. */
static const Program RASTER_SMALL[TIER_COUNT][2] = {
    {{"blended small", .compute = &raster_small_blended_comp},
     {"blended small", .compute = &raster_lens_small_blended_comp}},
    {{"blended small", .compute = &raster_small_blended_portable_comp},
     {"blended small", .compute = &raster_lens_small_blended_portable_comp}}};
static const Program RASTER_LARGE[TIER_COUNT][2] = {
    {{"blended large", .compute = &raster_large_blended_comp},
     {"blended large", .compute = &raster_lens_large_blended_comp}},
    {{"blended large", .compute = &raster_large_blended_portable_comp},
     {"blended large", .compute = &raster_lens_large_blended_portable_comp}}};
static const Program COMPOSITE[TIER_COUNT][2][2] = {
    {{{"composite", .compute = &composite_comp}, {"composite", .compute = &composite_textured_comp}},
     {{"composite", .compute = &composite_lens_comp}, {"composite", .compute = &composite_lens_textured_comp}}},
    {{{"composite", .compute = &composite_portable_comp}, {"composite", .compute = &composite_portable_textured_comp}},
     {{"composite", .compute = &composite_portable_lens_comp},
      {"composite", .compute = &composite_portable_lens_textured_comp}}}};
static const Program SHADE_FRAGMENTS = {.name = "shade fragments"};
static const Program MERGE_SOLID = {"merge solid fragments", .compute = &merge_solid_comp};

#define USES_FRAGMENTS(blending)                                                                                       \
    WRITES(BIND_FRAGMENTS, (blending)->fragments), UNIFORM(BIND_FRAGMENT_SETUP, (blending)->constants)

static RasterHook raster_hook(Tier tier, const VisibilitySettings *settings, Blending *blending) {
    bool has_lenses = visibility_has_lenses(settings);
    return (RasterHook){&RASTER_SMALL[tier][has_lenses], &RASTER_LARGE[tier][has_lenses],
                        .uses = {USES_FRAGMENTS(blending)}};
}

static PipelineKey composite_pipeline(Tier tier, const VisibilitySettings *visibility, SceneFeatures scene,
                                      BlendSettings settings) {
    return (PipelineKey){.program = &COMPOSITE[tier][visibility_has_lenses(visibility)][scene.has_textures],
                         .variant = settings.shading_variant};
}

void blending_request_pipelines(PipelineRequests *requests, const VisibilitySettings *visibility, SceneFeatures scene,
                                BlendSettings settings) {
    if (!blending_is_used(visibility))
        return;
    Blending unused;
    RasterHook hook = raster_hook(requests->tier, visibility, &unused);
    raster_request_hooked(requests, visibility, scene, &hook);
    pipelines_request(requests, composite_pipeline(requests->tier, visibility, scene, settings));
    if (settings.finds_solid)
        pipelines_request(requests, (PipelineKey){.program = &MERGE_SOLID});
}

static PipelineKey shader_pipeline(Tier tier, const VisibilitySettings *visibility, SceneFeatures scene,
                                   BlendSettings settings, const MaterialShader *shader) {
    return (PipelineKey){.program = &SHADE_FRAGMENTS,
                         .variant = settings.shading_variant | optional_maps_variant(scene),
                         .compute = material_program(shader->source, MATERIAL_PROGRAM_SHADE_FRAGMENTS, tier,
                                                     visibility_has_lenses(visibility))};
}

void blending_request_shader(PipelineRequests *requests, const VisibilitySettings *visibility, SceneFeatures scene,
                             BlendSettings settings, const MaterialShader *shader) {
    if (blending_is_used(visibility) && shader->blended_count)
        pipelines_request(requests, shader_pipeline(requests->tier, visibility, scene, settings, shader));
}

/* Beyond this, slices take the place of memory. */
static uint64_t max_buffer_bytes(const PassBuilder *builder, uint64_t pixels) {
    const uint64_t MAX_BYTES = 1ULL << 30, MEMORY_DIVISOR = 16, MIN_PIXEL_BYTES = 32;
    const ScreeLimits *limits = &scree_device_info(builder->device)->limits;
    uint64_t share = MIN(limits->memory_bytes / MEMORY_DIVISOR, MAX_BYTES);
    return MIN(MAX(share, pixels * MIN_PIXEL_BYTES), max_storage_bytes_32(limits));
}

static void add_slice(Blending *blending, PassBuilder *builder, Transfers *transfers, Visibility *v) {
    blending->constants = transfers_constants(transfers, "fragment setup", &blending->setup, sizeof blending->setup);
    RasterHook hook = raster_hook(builder->tier, &v->settings, blending);
    for (uint32_t phase = 0; phase < (v->settings.occlusion ? PHASE_COUNT : 1); phase++) {
        builder->prefix = phase == PHASE_LATE ? "late " : NULL;
        raster_add_hooked_small(builder, v, (ClusterPassConstants){.phase = phase}, &hook);
    }
    builder->prefix = NULL;
    raster_add_hooked_large(builder, v, (ClusterPassConstants){0}, &hook, LIST_BLENDED_LARGE);
}

Blending blending_begin(PassBuilder *builder, Transfers *transfers, Visibility *v, const DrawList *draw_list,
                        const FragmentLists *lists, BlendSettings settings) {
    if (!blending_is_used(&v->settings))
        return (Blending){0};
    const uint64_t MIN_CAPACITY = 1024;
    uint64_t pixels = view_pixel_count(v->extent.width, v->extent.height) * v->extent.cameras;
    FragmentListsDesc desc = {.pixels = pixels,
                              .min_capacity = MAX(pixels * FRAGMENTS_PER_PIXEL / FRAGMENT_SHARDS, MIN_CAPACITY),
                              .max_bytes = max_buffer_bytes(builder, pixels),
                              .has_ranges = settings.shading_variant & LIT_SHADOWS,
                              .has_colors = draw_list_appends_fragments(draw_list) || v->scene->shaders->has_blended};
    Blending blending = {.settings = settings, .setup = fragment_lists_plan(lists, &desc)};
    blending.setup.finds_solid = settings.finds_solid;
    blending.fragments = pass_buffer(builder, "fragment lists", fragment_lists_bytes(&blending.setup));
    transfers_clear_range(transfers, &blending.fragments, 0, blending.setup.first_fragment * sizeof(uint32_t));
    add_slice(&blending, builder, transfers, v);
    return blending;
}

/* What shaders/blending/cluster_layer.glsl needs, but for textures. */
#define USES_LAYERS(blending, builder, v, lighting)                                                                    \
    READS_VIEWS((v)->views), UNIFORM(BIND_CLUSTER_SETUP, (v)->setup), READS(BIND_LISTS, (v)->lists),                   \
        READS(BIND_POOL, (v)->scene->geometry.pool), READS(BIND_INSTANCES, (v)->scene->instances),                     \
        READS(BIND_MESHES, (v)->scene->meshes), READS(BIND_MATERIALS, (v)->scene->materials),                          \
        USES_FRAGMENTS(blending), USES_LENSES((v)->lenses),                                                            \
        USES_LIGHTING_WITH(lighting, (builder)->tier == TIER_FULL ? SCREE_ACCESS_COMPUTE_READ : SCREE_ACCESS_UNIFORM)

/* Compositing shades the fragments of a shader that is still compiling, without it. */
static void add_user_shaders(Blending *blending, PassBuilder *builder, Visibility *v, LightingResources *lighting) {
    SceneResources *scene = v->scene;
    if (!scene->shaders->has_blended)
        return;
    Dispatches *pass =
        dispatches_begin(builder, &(ShaderPass){
                                      .name = SHADE_FRAGMENTS.name,
                                      .uses = {USES_LAYERS(blending, builder, v, lighting),
                                               USES_TEXTURES(true, scene->textures), USES_SHADER_INPUTS(scene)},
                                      .push_bytes = sizeof(uint32_t),
                                      .groups = SCREEN_GROUPS(v->extent),
                                  });
    for (uint32_t index = 0; index < scene->shaders->table.count; index++) {
        const MaterialShader *shader = &scene->shaders->table.items[index];
        if (shader->blended_count && !shader->is_compiling)
            dispatches_add(builder, pass,
                           shader_pipeline(builder->tier, &v->settings, scene->features, blending->settings, shader),
                           &index, 0);
    }
}

/* It writes new images, as the portable tier cannot both read and write one of this format. */
static void add_composite(Blending *blending, PassBuilder *builder, Visibility *v, LightingResources *lighting,
                          SceneImages opaque, SceneImages *out) {
    SceneResources *scene = v->scene;
    pass_add(
        builder,
        &(ShaderPass){
            .pipeline = composite_pipeline(builder->tier, &v->settings, scene->features, blending->settings),
            .uses = {USES_LAYERS(blending, builder, v, lighting), SAMPLES_LAYERS(BIND_INPUT, opaque.color),
                     SAMPLES_LAYERS(BIND_SECOND_INPUT, opaque.coverage), WRITES_LAYERS(BIND_OUTPUT, out->color),
                     WRITES_LAYERS(BIND_COVERAGE, out->coverage), WRITES_LAYERS(BIND_SECOND_OUTPUT, blending->solid),
                     USES_TEXTURES(scene->features.has_textures, scene->textures)},
            .groups = SCREEN_GROUPS(v->extent),
        });
}

void blending_add_composite(Blending *blending, PassBuilder *builder, Visibility *v, DrawList *draw_list,
                            LightingResources *lighting, SceneImages *images) {
    if (!blending->fragments.id)
        return;
    const Extent PLACEHOLDER = {1, 1, 1};
    SceneImages opaque = *images;
    images->color = pass_layers(builder, "blended colour", v->extent, SCREE_FORMAT_RGBA16_FLOAT);
    images->coverage = pass_layers(builder, "blended coverage",
                                   blending->settings.shading_variant & LIT_COVERAGE ? v->extent : PLACEHOLDER,
                                   SCREE_FORMAT_RGBA16_FLOAT);
    blending->solid = pass_layers(builder, "solid fragments", blending->settings.finds_solid ? v->extent : PLACEHOLDER,
                                  SCREE_FORMAT_RG32_UINT);
    for (FragmentSetup *setup = &blending->setup; setup->slice < setup->slice_count; setup->slice++) {
        if (setup->slice > 0)
            add_slice(blending, builder, transfers_begin(builder, "next slice"), v);
        add_user_shaders(blending, builder, v, lighting);
        draw_list_add_fragments(draw_list, builder, v, lighting, (PassUse[]){USES_FRAGMENTS(blending)});
        add_composite(blending, builder, v, lighting, opaque, images);
    }
}

void blending_merge_solid(Blending *blending, PassBuilder *builder, Visibility *v) {
    if (!blending->settings.finds_solid)
        return;
    uint32_t size[] = {v->extent.width, v->extent.height, view_pitch(v->extent.width)};
    pass_add(builder, &(ShaderPass){
                          .pipeline.program = &MERGE_SOLID,
                          .uses = {SAMPLES_LAYERS(BIND_INPUT, blending->solid), WRITES(BIND_PIXELS, v->pixels)},
                          .push = size,
                          .push_bytes = sizeof size,
                          .groups = SCREEN_GROUPS(v->extent),
                      });
}
