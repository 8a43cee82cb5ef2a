#include "render/clusters/shader_masks.h"

#include "render/clusters/raster.h"
#include "render/core/dispatches.h"

static const Program RASTER_SMALL = {.name = "shader masks small"}, RASTER_LARGE = {.name = "shader masks large"};

static RasterHook mask_hook(SceneFeatures scene) {
    return (RasterHook){&RASTER_SMALL, &RASTER_LARGE, .samples = true, .variant = optional_maps_variant(scene)};
}

static PipelineKey mask_pipeline(Tier tier, const VisibilitySettings *settings, SceneFeatures scene,
                                 const MaterialShader *shader, MaterialProgram program) {
    RasterHook hook = mask_hook(scene);
    PipelineKey key = raster_hooked_pipeline(&hook, program == MATERIAL_PROGRAM_RASTER_SMALL ? hook.small : hook.large,
                                             tier, settings, scene);
    key.compute = material_program(shader->source, program, tier, visibility_has_lenses(settings));
    return key;
}

void shader_masks_request_pipelines(PipelineRequests *requests, const VisibilitySettings *settings, SceneFeatures scene,
                                    const MaterialShader *shader) {
    if (!shader->mask_count || settings->stays_empty)
        return;
    pipelines_request(requests, mask_pipeline(requests->tier, settings, scene, shader, MATERIAL_PROGRAM_RASTER_SMALL));
    pipelines_request(requests, mask_pipeline(requests->tier, settings, scene, shader, MATERIAL_PROGRAM_RASTER_LARGE));
}

static void add_pass(PassBuilder *builder, Visibility *v, ClusterPassConstants constants, MaterialProgram program) {
    SceneResources *scene = v->scene;
    RasterHook hook = mask_hook(scene->features);
    hook.uses[0] = (PassUse)USES_SHADER_INPUTS(scene);
    ShaderPass desc = program == MATERIAL_PROGRAM_RASTER_SMALL
                          ? raster_hooked_small(builder, v, &constants, &hook)
                          : raster_hooked_large(builder, v, &constants, &hook, LIST(LIST_LARGE, constants.phase));
    desc.name = desc.pipeline.program->name;
    Dispatches *pass = dispatches_begin(builder, &desc);
    for (uint32_t index = 0; index < scene->shaders->table.count; index++) {
        const MaterialShader *shader = &scene->shaders->table.items[index];
        constants.hook_word = index;
        if (shader->mask_count && !shader->is_compiling)
            dispatches_add(builder, pass, mask_pipeline(builder->tier, &v->settings, scene->features, shader, program),
                           &constants, 0);
    }
}

void shader_masks_add_passes(PassBuilder *builder, Visibility *v, ClusterPassConstants constants) {
    if (!v->scene->features.has_shader_masks)
        return;
    constants.skipped_materials = raster_skipped_blended(&v->settings);
    add_pass(builder, v, constants, MATERIAL_PROGRAM_RASTER_SMALL);
    add_pass(builder, v, constants, MATERIAL_PROGRAM_RASTER_LARGE);
}
