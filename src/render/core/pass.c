#include "render/core/pass.h"

#include <stdio.h>
#include <string.h>

typedef struct RecordedPass {
    const Program *program;
    ScreePipeline pipeline;
    PassBindings uses;
    uint8_t push[PASS_MAX_PUSH_BYTES];
    uint32_t push_bytes;
    uint32_t groups[3];
    ScreeResource arguments;
    uint32_t arguments_offset, width, height;
} RecordedPass;

bool pass_check(PassBuilder *builder, ScreeResult result) {
    error_defer(&builder->error, result);
    return builder->error.result == SCREE_OK;
}

const char *pass_name(PassBuilder *builder, const char *name) {
    if (!builder->prefix)
        return name;
    size_t size = strlen(builder->prefix) + strlen(name) + 1;
    char *joined = scree_graph_allocate(builder->graph, size);
    return joined && snprintf(joined, size, "%s%s", builder->prefix, name) > 0 ? joined : name;
}

ScreeResource pass_buffer(PassBuilder *builder, const char *name, uint64_t size_bytes) {
    return scree_graph_buffer(builder->graph, &(ScreeBufferDesc){.name = name, .size_bytes = size_bytes});
}

ScreeResource pass_layers(PassBuilder *builder, const char *name, Extent extent, ScreeFormat format) {
    ScreeTextureDesc desc = {
        .name = name, .width = extent.width, .height = extent.height, .layers = extent.cameras, .format = format};
    return scree_graph_texture(builder->graph, &desc);
}

ScreeResult pass_bindings_resolve(ScreeGraph *graph, const PassBindings *bound, ScreeBinding *out) {
    for (uint32_t i = 0; i < bound->count; i++) {
        const BoundUse *use = &bound->uses[i];
        out[i] = (ScreeBinding){.binding = use->binding, .sampler = use->sampler};
        if (use->sampler.generation)
            continue;
        if (use->kind == USE_BUFFER || use->kind == USE_UNIFORM_VIEWS) {
            out[i].size_bytes = use->kind == USE_UNIFORM_VIEWS ? MAX_UNIFORM_VIEWS * sizeof(View) : 0;
            out[i].buffer = scree_pass_buffer(graph, use->resource);
            continue;
        }
        ScreeTextureViewDesc view = {.texture = scree_pass_texture(graph, use->resource),
                                     .array = use->kind != USE_TEXTURE,
                                     .as_srgb = use->kind == USE_SRGB_LAYERS};
        TRY(scree_texture_view(bound->device, &view, &out[i].view));
    }
    return SCREE_OK;
}

static ScreeResult bind(ScreeGraph *graph, ScreeCommands *commands, const RecordedPass *pass) {
    ScreeBinding bindings[PASS_MAX_USES];
    TRY(pass_bindings_resolve(graph, &pass->uses, bindings));
    scree_cmd_set_pipeline(commands, pass->pipeline);
    scree_cmd_bind(commands, 0, bindings, pass->uses.count);
    if (pass->push_bytes)
        scree_cmd_push(commands, pass->push, pass->push_bytes);
    return SCREE_OK;
}

static ScreeResult record_dispatch(ScreeGraph *graph, ScreeCommands *commands, void *user) {
    const RecordedPass *pass = user;
    TRY(bind(graph, commands, pass));
    scree_cmd_dispatch(commands, MAX(pass->groups[0], 1), MAX(pass->groups[1], 1), MAX(pass->groups[2], 1));
    return SCREE_OK;
}

static ScreeResult record_draw(ScreeGraph *graph, ScreeCommands *commands, void *user) {
    const RecordedPass *pass = user;
    ScreeIndirect indirect = {.buffer = scree_pass_buffer(graph, pass->arguments),
                              .offset_bytes = pass->arguments_offset};
    scree_cmd_begin_render_pass(commands, &(ScreeRenderPassDesc){.width = pass->width, .height = pass->height});
    TRY(bind(graph, commands, pass));
    if (pass->program->mesh)
        scree_cmd_draw_mesh_indirect(commands, &indirect);
    else
        scree_cmd_draw_indirect(commands, &indirect);
    scree_cmd_end_render_pass(commands);
    return SCREE_OK;
}

static ScreeAccess graphics_access(ScreeAccess access) {
    switch (access) {
    case SCREE_ACCESS_COMPUTE_SAMPLE:
        return SCREE_ACCESS_GRAPHICS_SAMPLE;
    case SCREE_ACCESS_COMPUTE_READ:
        return SCREE_ACCESS_GRAPHICS_READ;
    case SCREE_ACCESS_COMPUTE_WRITE:
        return SCREE_ACCESS_GRAPHICS_WRITE;
    default:
        return access;
    }
}

void pass_bindings_declare(const PassBuilder *builder, ScreePass pass, const PassUse *uses, bool draws,
                           PassBindings *out) {
    ScreeGraph *graph = builder->graph;
    out->device = builder->device;
    out->count = 0;
    for (const PassUse *use = uses; use < uses + PASS_MAX_USES; use++) {
        if (!use->resource)
            continue;
        ScreeAccess access = draws ? graphics_access(use->access) : use->access;
        if (use->access == SCREE_ACCESS_COMPUTE_WRITE)
            *use->resource = scree_pass_write(graph, pass, *use->resource, access);
        else
            scree_pass_read(graph, pass, *use->resource, access);
        if (use->binding != UNBOUND)
            out->uses[out->count++] = (BoundUse){*use->resource, use->binding, use->kind, use->sampler};
    }
}

void pass_add(PassBuilder *builder, const ShaderPass *desc) {
    RecordedPass *recorded = scree_graph_allocate(builder->graph, sizeof *recorded);
    if (!recorded || builder->error.result != SCREE_OK)
        return;
    *recorded = (RecordedPass){
        .program = desc->pipeline.program,
        .push_bytes = desc->push_bytes,
        .groups = {desc->groups[0], desc->groups[1], desc->groups[2]},
        .arguments = desc->arguments,
        .arguments_offset = desc->arguments_offset,
        .width = desc->width,
        .height = desc->height,
    };
    if (desc->push)
        memcpy(recorded->push, desc->push, desc->push_bytes);
    pass_check(builder, pipelines_get(builder->pipelines, desc->pipeline, &recorded->pipeline));

    bool draws = !desc->pipeline.program->compute && !desc->pipeline.compute;
    ScreePassDesc pass_desc = {.name = pass_name(builder, desc->name ? desc->name : desc->pipeline.program->name),
                               .section = builder->section,
                               .record = draws ? record_draw : record_dispatch,
                               .user = recorded};
    ScreePass pass = scree_graph_add_pass(builder->graph, &pass_desc);
    if (draws)
        scree_pass_read(builder->graph, pass, desc->arguments, SCREE_ACCESS_INDIRECT);
    pass_bindings_declare(builder, pass, desc->uses, draws, &recorded->uses);
}
