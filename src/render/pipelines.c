#include "render/pipelines.h"

static ScreeShader shader_or_none(const ScreeShader *shader) {
    return shader ? *shader : (ScreeShader){0};
}

static ScreeResult create_pipeline(ScreeDevice *device, const Program *program, uint32_t variant, ScreePipeline *out) {
    ScreeConstants constants = {1, {variant}};
    if (program->compute)
        return scree_compute_pipeline_create(
            device, &(ScreeComputePipelineDesc){program->name, *program->compute, constants}, out);
    ScreeGraphicsPipelineDesc desc = {
        .name = program->name,
        .vertex = shader_or_none(program->vertex),
        .mesh = shader_or_none(program->mesh),
        .fragment = shader_or_none(program->fragment),
        .constants = constants,
    };
    return scree_graphics_pipeline_create(device, &desc, out);
}

ScreeResult pipelines_get(Pipelines *pipelines, const Program *program, uint32_t variant, ScreePipeline *out) {
    for (size_t i = 0; i < pipelines->cache.count; i++) {
        const CachedPipeline *cached = &pipelines->cache.items[i];
        if (cached->program == program && cached->variant == variant) {
            *out = cached->pipeline;
            return SCREE_OK;
        }
    }
    TRY(ARRAY_RESERVE(pipelines->cache, pipelines->cache.count + 1));
    TRY(create_pipeline(pipelines->device, program, variant, out));
    return ARRAY_PUSH(pipelines->cache, (CachedPipeline){program, variant, *out});
}

void pipelines_free(Pipelines *pipelines) {
    for (size_t i = 0; i < pipelines->cache.count; i++)
        scree_pipeline_destroy(pipelines->device, pipelines->cache.items[i].pipeline);
    free(pipelines->cache.items);
}
