#include "render/shading/bins.h"

#include "render/core/dispatches.h"
#include "render/shading/layout.h"

#include "sort_pixels_comp.shader.h"
#include "sort_pixels_lens_comp.shader.h"
#include "sort_pixels_portable_comp.shader.h"
#include "sort_pixels_portable_lens_comp.shader.h"

/* With MAX_BINS, these take 96 MiB, which any device can bind, and at most 32,768 groups of one dispatch. */
enum {
    MAX_ROUND_TILES = 4096
};

/* The second of each pair is for lenses. */
static const Program SORT[TIER_COUNT][2] = {
    {{"sort pixels", .compute = &sort_pixels_comp}, {"sort pixels", .compute = &sort_pixels_lens_comp}},
    {{"sort pixels", .compute = &sort_pixels_portable_comp},
     {"sort pixels", .compute = &sort_pixels_portable_lens_comp}}};
static const Program SHADE_BIN = {.name = "shade bins"};

typedef struct Binning {
    Visibility *v;
    LightingResources *lighting;
    SceneImages *images;
    uint32_t variant;
    ScreeResource buffer;
} Binning;

static PipelineKey sort_pipeline(Tier tier, const VisibilitySettings *settings, uint32_t variant) {
    return (PipelineKey){.program = &SORT[tier][visibility_has_lenses(settings)],
                         .variant = variant & ~(SHOW_MASK | LIT_SHADOWS | VARIANT_BASE_MAPS_ONLY)};
}

static PipelineKey shade_pipeline(Tier tier, const VisibilitySettings *settings, SceneFeatures scene, uint32_t variant,
                                  const ScreeMaterialShader *shader) {
    return (PipelineKey){
        .program = &SHADE_BIN,
        .variant = variant | optional_maps_variant(scene),
        .compute = material_program(shader, MATERIAL_PROGRAM_SHADE_BIN, tier, visibility_has_lenses(settings))};
}

bool bins_are_needed(const VisibilitySettings *settings, SceneFeatures scene, uint32_t variant) {
    return scene.has_shaders && !settings->stays_empty && (variant & SHOW_MASK) != SHOW_OVERDRAW;
}

void bins_request_shader(PipelineRequests *requests, const VisibilitySettings *settings, SceneFeatures scene,
                         uint32_t variant, const ScreeMaterialShader *shader) {
    pipelines_request(requests, shade_pipeline(requests->tier, settings, scene, variant, shader));
}

void bins_request_pipelines(PipelineRequests *requests, const VisibilitySettings *settings, SceneFeatures scene,
                            uint32_t variant) {
    pipelines_request(requests, sort_pipeline(requests->tier, settings, variant));
    bins_request_shader(requests, settings, scene, variant, STANDARD_MATERIAL_SHADER);
}

static void add_sort(PassBuilder *builder, Binning *binning, const BinConstants *round, uint32_t tiles) {
    Visibility *v = binning->v;
    pass_add(builder,
             &(ShaderPass){
                 .pipeline = sort_pipeline(builder->tier, &v->settings, binning->variant),
                 .uses = {READS_VISIBILITY(v), UNIFORM(BIND_LIGHTING, binning->lighting->constants),
                          READS(BIND_INSTANCES, v->scene->instances), READS(BIND_MESHES, v->scene->meshes),
                          READS(BIND_MATERIALS, v->scene->materials), WRITES(BIND_SECOND_OUTPUT, binning->buffer),
                          WRITES_LAYERS(BIND_OUTPUT, binning->images->color),
                          WRITES_LAYERS(BIND_COVERAGE, binning->images->coverage), USES_LENSES(v->lenses)},
                 .push = round,
                 .push_bytes = sizeof *round,
                 .groups = {tiles},
             });
}

static bool is_used(const MaterialShaders *shaders, uint32_t index) {
    return index == 0 || shaders->table.items[index].material_count;
}

static void add_shading(PassBuilder *builder, Binning *binning, const BinConstants *round, uint32_t bin_count) {
    Visibility *v = binning->v;
    SceneResources *scene = v->scene;
    ScreeAccess cascades = builder->tier == TIER_FULL ? SCREE_ACCESS_COMPUTE_READ : SCREE_ACCESS_UNIFORM;
    Dispatches *pass = dispatches_begin(
        builder, &(ShaderPass){
                     .name = SHADE_BIN.name,
                     .uses = {READS_VIEWS(v->views), UNIFORM(BIND_CLUSTER_SETUP, v->setup), READS(BIND_LISTS, v->lists),
                              READS(BIND_POOL, scene->geometry.pool), READS(BIND_INPUT, binning->buffer),
                              USES_LIGHTING_WITH(binning->lighting, cascades), READS(BIND_INSTANCES, scene->instances),
                              READS(BIND_MESHES, scene->meshes), READS(BIND_MATERIALS, scene->materials),
                              WRITES_LAYERS(BIND_OUTPUT, binning->images->color),
                              WRITES_LAYERS(BIND_COVERAGE, binning->images->coverage),
                              USES_TEXTURES(true, scene->textures), USES_SHADER_INPUTS(scene), USES_LENSES(v->lenses)},
                     .push_bytes = sizeof *round,
                     .arguments = binning->buffer,
                 });
    for (uint32_t bin = 0; bin < bin_count; bin++) {
        if (!is_used(scene->shaders, round->first_shader + bin))
            continue;
        const MaterialShader *shader = &scene->shaders->table.items[round->first_shader + bin];
        BinConstants constants = *round;
        constants.counters += bin * BIN_COUNTER_STRIDE;
        constants.packets += bin * round->bin_capacity;
        dispatches_add(builder, pass,
                       shade_pipeline(builder->tier, &v->settings, scene->features, binning->variant,
                                      shader->is_compiling ? STANDARD_MATERIAL_SHADER : shader->source),
                       &constants, constants.counters * sizeof(uint32_t));
    }
}

void bins_add_passes(PassBuilder *builder, Transfers *setup, Visibility *v, LightingResources *lighting,
                     uint32_t variant, SceneImages *images) {
    const MaterialShaders *shaders = v->scene->shaders;
    uint32_t shader_count = (uint32_t)shaders->table.count;
    BinConstants round = {.tiles_x = DIVIDE_UP(v->extent.width, BIN_TILE)};
    round.camera_tiles = round.tiles_x * DIVIDE_UP(v->extent.height, BIN_TILE);
    uint32_t tile_count = round.camera_tiles * v->extent.cameras, round_tiles = MIN(tile_count, MAX_ROUND_TILES);
    round.bin_capacity = round_tiles * TILE_PACKETS;
    round.packets = DIVIDE_UP(tile_count, round_tiles) * shader_count * BIN_COUNTER_STRIDE;
    round.entries = round.packets + MIN(shader_count, MAX_BINS) * round.bin_capacity;
    Binning binning = {
        v, lighting, images, variant,
        pass_buffer(builder, "bins", (round.entries + 2ULL * round_tiles * BIN_TILE_PIXELS) * sizeof(uint32_t))};
    transfers_clear_range(setup, &binning.buffer, 0, round.packets * sizeof(uint32_t));

    for (; round.first_tile < tile_count; round.first_tile += round_tiles) {
        for (round.first_shader = 0; round.first_shader < shader_count; round.first_shader += MAX_BINS) {
            uint32_t bin_count = MIN(shader_count - round.first_shader, MAX_BINS);
            add_sort(builder, &binning, &round, MIN(tile_count - round.first_tile, round_tiles));
            add_shading(builder, &binning, &round, bin_count);
            round.counters += bin_count * BIN_COUNTER_STRIDE;
        }
    }
}
