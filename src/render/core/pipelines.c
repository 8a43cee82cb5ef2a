#include "render/core/pipelines.h"

#include <string.h>

typedef struct CachedPipeline {
    PipelineKey key;
    ScreeDevice *device;
    ScreePipeline pipeline; /* none if it failed; owned by the job while is_compiling */
    bool is_compiling;
    JobLoop job;
} CachedPipeline;

static ScreeShader shader_or_none(const ScreeShader *shader) {
    return shader ? *shader : (ScreeShader){0};
}

static ScreeResult create_pipeline(ScreeDevice *device, PipelineKey key, ScreePipeline *out) {
    const Program *program = key.program;
    ScreeConstants constants = {1, {key.variant}};
    const ScreeShader *compute = key.compute ? key.compute : program->compute;
    if (compute)
        return scree_compute_pipeline_create(
            device, &(ScreeComputePipelineDesc){.name = program->name, .shader = *compute, .constants = constants},
            out);
    ScreeGraphicsPipelineDesc desc = {
        .name = program->name,
        .vertex = shader_or_none(program->vertex),
        .mesh = shader_or_none(program->mesh),
        .fragment = shader_or_none(key.fragment ? key.fragment : program->fragment),
        .constants = constants,
        .cull = key.cull,
        .blend = program->blend,
        .depth_format = program->depth_compare ? SCREE_FORMAT_D32 : SCREE_FORMAT_NONE,
        .depth_compare = program->depth_compare,
        .depth_write = program->depth_write,
    };
    memcpy(desc.color_formats, program->color_formats, sizeof program->color_formats);
    return scree_graphics_pipeline_create(device, &desc, out);
}

static ScreeResult compile(void *user, uint32_t index, uint32_t lane) {
    (void)index, (void)lane;
    CachedPipeline *cached = user;
    return create_pipeline(cached->device, cached->key, &cached->pipeline);
}

static ScreeResult find_or_start(Pipelines *pipelines, PipelineKey key, CachedPipeline **out) {
    for (size_t i = 0; i < pipelines->cache.count; i++) {
        *out = pipelines->cache.items[i];
        const PipelineKey *known = &(*out)->key;
        if (known->program == key.program && known->variant == key.variant && known->fragment == key.fragment &&
            known->cull == key.cull && known->compute == key.compute)
            return SCREE_OK;
    }
    TRY(ARRAY_RESERVE(pipelines->cache, pipelines->cache.count + 1));
    TRY(ALLOCATE(*out, 1));
    **out = (CachedPipeline){.key = key, .device = pipelines->device, .is_compiling = true};
    pipelines->cache.items[pipelines->cache.count++] = *out;
    jobs_start(pipelines->jobs, JOB_BACKGROUND, &(*out)->job, 1, compile, *out);
    return SCREE_OK;
}

/* Ignores a failure: pipelines_get compiles again, and reports the error to the frame that needs the pipeline. */
static void finish_compiling(Pipelines *pipelines, CachedPipeline *cached) {
    jobs_finish(pipelines->jobs, &cached->job);
    cached->is_compiling = false;
}

static bool is_compiling(Pipelines *pipelines, CachedPipeline *cached) {
    if (cached->is_compiling && jobs_poll(pipelines->jobs, &cached->job))
        finish_compiling(pipelines, cached);
    return cached->is_compiling;
}

/* Without workers, nothing compiles until it is polled or needed. */
static bool has_workers(const Pipelines *pipelines) {
    return jobs_thread_count(pipelines->jobs) > 1;
}

PipelineRequests pipelines_begin_requests(Pipelines *pipelines) {
    return (PipelineRequests){.pipelines = pipelines, .tier = tier_of(scree_device_info(pipelines->device))};
}

void pipelines_request(PipelineRequests *requests, PipelineKey key) {
    CachedPipeline *cached = NULL;
    if (requests->result == SCREE_OK)
        requests->result = find_or_start(requests->pipelines, key, &cached);
    if (requests->result == SCREE_OK && has_workers(requests->pipelines))
        requests->pending += is_compiling(requests->pipelines, cached);
}

ScreeResult pipelines_get(Pipelines *pipelines, PipelineKey key, ScreePipeline *out) {
    *out = (ScreePipeline){0};
    CachedPipeline *cached = NULL;
    TRY(find_or_start(pipelines, key, &cached));
    if (cached->is_compiling) {
        pipelines->stall_count += !has_workers(pipelines) || !jobs_poll(pipelines->jobs, &cached->job);
        finish_compiling(pipelines, cached);
    }
    if (!cached->pipeline.generation) {
        pipelines->stall_count++;
        TRY(compile(cached, 0, 0));
    }
    *out = cached->pipeline;
    return SCREE_OK;
}

uint32_t pipelines_poll(Pipelines *pipelines) {
    uint32_t pending = 0;
    for (size_t i = 0; i < pipelines->cache.count; i++)
        pending += is_compiling(pipelines, pipelines->cache.items[i]);
    return pending;
}

void pipelines_free(Pipelines *pipelines) {
    for (size_t i = pipelines->cache.count; i-- > 0;) { /* newest first, so that no more start meanwhile */
        CachedPipeline *cached = pipelines->cache.items[i];
        if (cached->is_compiling)
            jobs_cancel(pipelines->jobs, &cached->job);
        scree_pipeline_destroy(pipelines->device, cached->pipeline);
        free(cached);
    }
    free((void *)pipelines->cache.items);
}
