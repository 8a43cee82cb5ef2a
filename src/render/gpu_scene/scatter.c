#include "render/gpu_scene/scatter.h"

#include "render/gpu_scene/layout.h"

#include "scatter_instances_comp.shader.h"

static const Program SCATTER = {"scatter instances", .compute = &scatter_instances_comp};

typedef struct Scatter {
    ScreePipeline pipeline;
    ScreeResource buffer;
    uint32_t block_count;
    ScatterFill *fill;
    void *user;
} Scatter;

static ScreeResult record(ScreeGraph *graph, ScreeCommands *commands, void *user) {
    const Scatter *scatter = user;
    uint32_t count = scatter->block_count;
    ScreeStaging staging =
        scree_cmd_stage_on_device(commands, count * sizeof(Instance) + ALIGN_UP(count, 4) * sizeof(uint32_t));
    if (!staging.bytes)
        return SCREE_OK; /* the command list holds the error */
    Instance *blocks = staging.bytes;
    TRY(scatter->fill(scatter->user, blocks, (uint32_t *)(blocks + count)));
    ScreeBinding bindings[] = {
        {BIND_INPUT, .buffer = staging.buffer, .offset_bytes = staging.offset_bytes, .size_bytes = staging.size_bytes},
        {BIND_INSTANCES, .buffer = scree_pass_buffer(graph, scatter->buffer)},
    };
    scree_cmd_set_pipeline(commands, scatter->pipeline);
    scree_cmd_bind(commands, 0, bindings, COUNT_OF(bindings));
    scree_cmd_push(commands, &count, sizeof count);
    scree_cmd_dispatch(commands, DIVIDE_UP(BLOCK_ROWS * count, LINEAR_GROUP), 1, 1);
    return SCREE_OK;
}

void scatter_request_pipelines(PipelineRequests *requests) {
    pipelines_request(requests, (PipelineKey){.program = &SCATTER});
}

ScreeResource scatter_add_pass(PassBuilder *builder, const char *name, ScreeResource buffer, uint32_t block_count,
                               ScatterFill *fill, void *user) {
    Scatter *scatter = scree_graph_allocate(builder->graph, sizeof *scatter);
    if (!scatter)
        return buffer; /* the graph holds the error */
    *scatter = (Scatter){.block_count = block_count, .fill = fill, .user = user};
    pass_check(builder, pipelines_get(builder->pipelines, (PipelineKey){.program = &SCATTER}, &scatter->pipeline));
    ScreePassDesc desc = {.name = name, .section = builder->section, .record = record, .user = scatter};
    scatter->buffer = scree_pass_write(builder->graph, scree_graph_add_pass(builder->graph, &desc), buffer,
                                       SCREE_ACCESS_COMPUTE_WRITE);
    return scatter->buffer;
}
