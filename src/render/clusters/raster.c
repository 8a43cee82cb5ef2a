#include "render/clusters/raster.h"

#include "render/clusters/shader_masks.h"

#include <string.h>

#include "hardware_after_mesh_frag.shader.h"
#include "hardware_after_mesh_textured_frag.shader.h"
#include "hardware_draws_comp.shader.h"
#include "hardware_frag.shader.h"
#include "hardware_mesh.shader.h"
#include "hardware_portable_frag.shader.h"
#include "hardware_portable_textured_frag.shader.h"
#include "hardware_portable_vert.shader.h"
#include "hardware_textured_frag.shader.h"
#include "hardware_vert.shader.h"
#include "raster_large_comp.shader.h"
#include "raster_large_portable_comp.shader.h"
#include "raster_large_portable_textured_comp.shader.h"
#include "raster_large_textured_comp.shader.h"
#include "raster_lens_large_comp.shader.h"
#include "raster_lens_large_portable_comp.shader.h"
#include "raster_lens_large_portable_textured_comp.shader.h"
#include "raster_lens_large_textured_comp.shader.h"
#include "raster_lens_small_comp.shader.h"
#include "raster_lens_small_portable_comp.shader.h"
#include "raster_lens_small_portable_textured_comp.shader.h"
#include "raster_lens_small_textured_comp.shader.h"
#include "raster_small_comp.shader.h"
#include "raster_small_portable_comp.shader.h"
#include "raster_small_portable_textured_comp.shader.h"
#include "raster_small_textured_comp.shader.h"

static const Program HARDWARE_DRAWS = {"hardware draws", .compute = &hardware_draws_comp};

/* The second program of each pair samples textures, for alpha masks. */
static const Program RASTER_SMALL[TIER_COUNT][2] = {
    {{"raster small", .compute = &raster_small_comp}, {"raster small", .compute = &raster_small_textured_comp}},
    {{"raster small", .compute = &raster_small_portable_comp},
     {"raster small", .compute = &raster_small_portable_textured_comp}}};
static const Program RASTER_LARGE[TIER_COUNT][2] = {
    {{"raster large", .compute = &raster_large_comp}, {"raster large", .compute = &raster_large_textured_comp}},
    {{"raster large", .compute = &raster_large_portable_comp},
     {"raster large", .compute = &raster_large_portable_textured_comp}}};
static const Program RASTER_LENS_SMALL[TIER_COUNT][2] = {
    {{"raster small", .compute = &raster_lens_small_comp},
     {"raster small", .compute = &raster_lens_small_textured_comp}},
    {{"raster small", .compute = &raster_lens_small_portable_comp},
     {"raster small", .compute = &raster_lens_small_portable_textured_comp}}};
static const Program RASTER_LENS_LARGE[TIER_COUNT][2] = {
    {{"raster large", .compute = &raster_lens_large_comp},
     {"raster large", .compute = &raster_lens_large_textured_comp}},
    {{"raster large", .compute = &raster_lens_large_portable_comp},
     {"raster large", .compute = &raster_lens_large_portable_textured_comp}}};
static const Program RASTER_VERTICES[TIER_COUNT][2] = {
    {{"raster vertices", .vertex = &hardware_vert, .fragment = &hardware_frag},
     {"raster vertices", .vertex = &hardware_vert, .fragment = &hardware_textured_frag}},
    {{"raster vertices", .vertex = &hardware_portable_vert, .fragment = &hardware_portable_frag},
     {"raster vertices", .vertex = &hardware_portable_vert, .fragment = &hardware_portable_textured_frag}}};
static const Program RASTER_MESHES[TIER_COUNT][2] = {
    [TIER_FULL] = {{"raster meshes", .mesh = &hardware_mesh, .fragment = &hardware_after_mesh_frag},
                   {"raster meshes", .mesh = &hardware_mesh, .fragment = &hardware_after_mesh_textured_frag}}};

#define PASS_NAME(constants, name)                                                                                     \
    ((constants).draws_ids              ? ((constants).phase == PHASE_EARLY ? name " ids" : "late " name " ids")       \
     : (constants).phase == PHASE_EARLY ? name                                                                         \
                                        : "late " name)

/* Blended triangles that do not go to the A-buffer are masks. */
static bool tests_alpha(const VisibilitySettings *settings, SceneFeatures scene) {
    return scene.has_masks || (scene.has_blended_clusters && !(settings->variant & VARIANT_BLENDS));
}

static bool samples_masks(const VisibilitySettings *settings, SceneFeatures scene) {
    return tests_alpha(settings, scene) && scene.has_textures;
}

static uint32_t skipped_materials(const VisibilitySettings *settings, SceneFeatures scene) {
    return raster_skipped_blended(settings) | (scene.has_shader_masks ? MATERIAL_SHADER_MASK : 0);
}

static uint32_t shared_variant(Tier tier, const VisibilitySettings *settings, SceneFeatures scene) {
    bool biases_depth =
        scene.has_normal_offsets && !(settings->variant & VARIANT_DEPTH_ONLY); /* not needed for shadows */
    return (tier == TIER_FULL ? settings->variant : 0) | (biases_depth ? VARIANT_NORMAL_OFFSETS : 0) |
           deformation_variant(scene);
}

static PipelineKey raster_pipeline(const Program programs[TIER_COUNT][2], Tier tier, const VisibilitySettings *settings,
                                   SceneFeatures scene) {
    return (PipelineKey){.program = &programs[tier][samples_masks(settings, scene)],
                         .variant = shared_variant(tier, settings, scene) |
                                    (tests_alpha(settings, scene) ? VARIANT_MASKS : 0) |
                                    (skipped_materials(settings, scene) ? VARIANT_ROUTES : 0)};
}

PipelineKey raster_hooked_pipeline(const RasterHook *hook, const Program *program, Tier tier,
                                   const VisibilitySettings *settings, SceneFeatures scene) {
    return (PipelineKey){.program = program,
                         .variant =
                             shared_variant(tier, settings, scene) | VARIANT_MASKS | VARIANT_ROUTES | hook->variant};
}

void raster_request_hooked(PipelineRequests *requests, const VisibilitySettings *settings, SceneFeatures scene,
                           const RasterHook *hook) {
    pipelines_request(requests, raster_hooked_pipeline(hook, hook->small, requests->tier, settings, scene));
    pipelines_request(requests, raster_hooked_pipeline(hook, hook->large, requests->tier, settings, scene));
}

void raster_request_pipelines(PipelineRequests *requests, const VisibilitySettings *settings, SceneFeatures scene) {
    Tier tier = requests->tier;
    bool has_lenses = visibility_has_lenses(settings);
    if (settings->raster_paths.compute) {
        pipelines_request(requests,
                          raster_pipeline(has_lenses ? RASTER_LENS_SMALL : RASTER_SMALL, tier, settings, scene));
        pipelines_request(requests,
                          raster_pipeline(has_lenses ? RASTER_LENS_LARGE : RASTER_LARGE, tier, settings, scene));
    }
    if (settings->raster_paths.mesh_shaders)
        pipelines_request(requests, raster_pipeline(RASTER_MESHES, tier, settings, scene));
    if (settings->raster_paths.hardware) {
        pipelines_request(requests, raster_pipeline(RASTER_VERTICES, tier, settings, scene));
        pipelines_request(requests, (PipelineKey){.program = &HARDWARE_DRAWS});
    }
}

/* Only the small rasterizers write the lists: they append to LIST_LARGE. */
static ShaderPass pass_with(Visibility *v, PipelineKey pipeline, bool appends, bool samples,
                            const ClusterPassConstants *constants) {
    SceneResources *scene = v->scene;
    ScreeAccess list_access = appends ? SCREE_ACCESS_COMPUTE_WRITE : SCREE_ACCESS_COMPUTE_READ;
    return (ShaderPass){
        .pipeline = pipeline,
        .uses = {READS_VIEWS(v->views),
                 UNIFORM(BIND_CLUSTER_SETUP, v->setup),
                 READS(BIND_INSTANCES, scene->instances),
                 READS(BIND_MESHES, scene->meshes),
                 READS(BIND_MATERIALS, scene->materials),
                 READS(BIND_POOL, scene->geometry.pool),
                 {&v->lists, BIND_LISTS, list_access, USE_BUFFER},
                 {&v->counters, BIND_COUNTERS, list_access, USE_BUFFER},
                 WRITES(BIND_PIXELS, v->pixels),
                 USES_TEXTURES(samples, scene->textures),
                 USES_LENSES(v->lenses)},
        .push = constants,
        .push_bytes = sizeof *constants,
    };
}

static ShaderPass raster_pass(const PassBuilder *builder, Visibility *v, const Program programs[TIER_COUNT][2],
                              const ClusterPassConstants *constants) {
    SceneFeatures scene = v->scene->features;
    return pass_with(v, raster_pipeline(programs, builder->tier, &v->settings, scene),
                     programs == RASTER_SMALL || programs == RASTER_LENS_SMALL, samples_masks(&v->settings, scene),
                     constants);
}

static uint32_t small_groups(const Visibility *v, uint32_t phase, bool with_hardware_list) {
    const ClusterLists *lists = v->list_sizes;
    uint64_t full = cluster_lists_predict(lists, LIST(LIST_COMPUTE, phase)) +
                    (with_hardware_list ? cluster_lists_predict(lists, LIST(LIST_HARDWARE, phase)) : 0);
    uint64_t tiny = cluster_lists_predict(lists, LIST(LIST_TINY, phase));
    uint64_t threads = MAX(full * SMALL_GROUP, tiny * (TINY_TRIANGLES / TINY_PER_THREAD));
    if (visibility_has_lenses(&v->settings)) /* a tiny cluster takes a whole group */
        threads += tiny * SMALL_GROUP;
    return cluster_lists_groups(lists, threads, SMALL_GROUP);
}

static uint32_t large_groups(const Visibility *v, uint32_t list) {
    uint64_t threads = cluster_lists_predict(v->list_sizes, list) * LARGE_GROUP;
    return cluster_lists_groups(v->list_sizes, threads / (visibility_has_lenses(&v->settings) ? 1 : 4), LARGE_GROUP);
}

static void add_compute_raster(PassBuilder *builder, Visibility *v, ClusterPassConstants constants) {
    bool has_lenses = visibility_has_lenses(&v->settings);
    ShaderPass small = raster_pass(builder, v, has_lenses ? RASTER_LENS_SMALL : RASTER_SMALL, &constants);
    small.name = PASS_NAME(constants, "raster small");
    small.groups[0] = small_groups(v, constants.phase, false);
    pass_add(builder, &small);

    ShaderPass large = raster_pass(builder, v, has_lenses ? RASTER_LENS_LARGE : RASTER_LARGE, &constants);
    large.name = PASS_NAME(constants, "raster large");
    large.groups[0] = large_groups(v, LIST(LIST_LARGE, constants.phase));
    pass_add(builder, &large);
}

static ShaderPass hooked_pass(const PassBuilder *builder, Visibility *v, ClusterPassConstants *constants,
                              const RasterHook *hook, const Program *program, uint32_t groups) {
    constants->variant = v->settings.variant;
    ShaderPass pass =
        pass_with(v, raster_hooked_pipeline(hook, program, builder->tier, &v->settings, v->scene->features),
                  program == hook->small, hook->samples, constants);
    memcpy(&pass.uses[PASS_MAX_USES - RASTER_HOOK_USES], hook->uses, sizeof hook->uses);
    pass.groups[0] = groups;
    return pass;
}

ShaderPass raster_hooked_small(const PassBuilder *builder, Visibility *v, ClusterPassConstants *constants,
                               const RasterHook *hook) {
    return hooked_pass(builder, v, constants, hook, hook->small, small_groups(v, constants->phase, true));
}

ShaderPass raster_hooked_large(const PassBuilder *builder, Visibility *v, ClusterPassConstants *constants,
                               const RasterHook *hook, uint32_t list) {
    return hooked_pass(builder, v, constants, hook, hook->large, large_groups(v, list));
}

void raster_add_hooked_small(PassBuilder *builder, Visibility *v, ClusterPassConstants constants,
                             const RasterHook *hook) {
    ShaderPass pass = raster_hooked_small(builder, v, &constants, hook);
    pass_add(builder, &pass);
}

void raster_add_hooked_large(PassBuilder *builder, Visibility *v, ClusterPassConstants constants,
                             const RasterHook *hook, uint32_t list) {
    ShaderPass pass = raster_hooked_large(builder, v, &constants, hook, list);
    pass_add(builder, &pass);
}

/* Indirect arguments are not validated, so even a full list must be within the device's limits. */
static bool fits_mesh_draw(const PassBuilder *builder, const Visibility *v, uint32_t phase) {
    const ScreeLimits *limits = &scree_device_info(builder->device)->limits;
    uint32_t rows = DIVIDE_UP(v->list_sizes->capacities.items[LIST(LIST_HARDWARE, phase)], MESH_DRAW_WIDTH);
    return rows <= limits->max_mesh_groups && rows * MESH_DRAW_WIDTH <= limits->max_mesh_groups_total;
}

static void add_hardware_raster(PassBuilder *builder, Visibility *v, ClusterPassConstants constants) {
    ScreeResource draws = pass_buffer(builder, "hardware draws", sizeof(HardwareDraws));
    pass_add(builder, &(ShaderPass){
                          .name = PASS_NAME(constants, "count draws"),
                          .pipeline.program = &HARDWARE_DRAWS,
                          .uses = {UNIFORM(BIND_CLUSTER_SETUP, v->setup), READS(BIND_LISTS, v->lists),
                                   READS(BIND_COUNTERS, v->counters), WRITES(BIND_OUTPUT, draws)},
                          .push = &constants,
                          .push_bytes = sizeof constants,
                      });

    bool meshes = v->settings.raster_paths.mesh_shaders && fits_mesh_draw(builder, v, constants.phase);
    ShaderPass pass = raster_pass(builder, v, meshes ? RASTER_MESHES : RASTER_VERTICES, &constants);
    pass.name = PASS_NAME(constants, "raster hardware");
    pass.arguments = draws;
    pass.arguments_offset = meshes ? offsetof(HardwareDraws, mesh_groups) : offsetof(HardwareDraws, vertices);
    pass.width = v->extent.width; /* one draw serves all views, as they have one size */
    pass.height = v->extent.height;
    pass_add(builder, &pass);
}

void raster_add_passes(PassBuilder *builder, Visibility *v, ClusterPassConstants constants) {
    constants.variant = v->settings.variant;
    constants.skipped_materials = skipped_materials(&v->settings, v->scene->features);
    if (v->settings.raster_paths.hardware)
        add_hardware_raster(builder, v, constants);
    if (v->settings.raster_paths.compute)
        add_compute_raster(builder, v, constants);
    shader_masks_add_passes(builder, v, constants);
}
