#include "render/core/dispatches.h"

#include "rhi/validation.h"

#include <string.h>

typedef struct Dispatch {
    ScreePipeline pipeline;
    uint8_t push[PASS_MAX_PUSH_BYTES];
    uint32_t arguments_offset;
    struct Dispatch *next;
} Dispatch;

/* dispatches_begin returns NULL if the graph runs out of memory. The graph reports that error itself. */
struct Dispatches {
    PassBindings uses;
    BoundUse written[PASS_MAX_USES];
    uint32_t written_count, push_bytes;
    uint32_t groups[3];
    ScreeResource arguments;
    Dispatch *first, **end;
};

/* Validation sees only whole resources, and takes any two writes of one for a hazard. */
static void order_writes(ScreeGraph *graph, ScreeCommands *commands, const Dispatches *pass) {
    ScreeBarrier barriers[PASS_MAX_USES];
    for (uint32_t i = 0; i < pass->written_count; i++) {
        barriers[i] = (ScreeBarrier){.before = SCREE_ACCESS_COMPUTE_WRITE, .after = SCREE_ACCESS_COMPUTE_WRITE};
        if (pass->written[i].kind == USE_BUFFER)
            barriers[i].buffer = scree_pass_buffer(graph, pass->written[i].resource);
        else
            barriers[i].texture = scree_pass_texture(graph, pass->written[i].resource);
    }
    scree_cmd_barriers(commands, barriers, pass->written_count);
}

static ScreeResult record_dispatches(ScreeGraph *graph, ScreeCommands *commands, void *user) {
    const Dispatches *pass = user;
    ScreeBinding bindings[PASS_MAX_USES];
    TRY(pass_bindings_resolve(graph, &pass->uses, bindings));
    for (const Dispatch *dispatch = pass->first; dispatch; dispatch = dispatch->next) {
        if (dispatch != pass->first && device_validates(pass->uses.device))
            order_writes(graph, commands, pass);
        scree_cmd_set_pipeline(commands, dispatch->pipeline);
        scree_cmd_bind(commands, 0, bindings, pass->uses.count);
        scree_cmd_push(commands, dispatch->push, pass->push_bytes);
        if (pass->arguments.id)
            scree_cmd_dispatch_indirect(commands, scree_pass_buffer(graph, pass->arguments),
                                        dispatch->arguments_offset);
        else
            scree_cmd_dispatch(commands, MAX(pass->groups[0], 1), MAX(pass->groups[1], 1), MAX(pass->groups[2], 1));
    }
    return SCREE_OK;
}

Dispatches *dispatches_begin(PassBuilder *builder, const ShaderPass *desc) {
    Dispatches *dispatches = scree_graph_allocate(builder->graph, sizeof *dispatches);
    if (!dispatches || builder->error.result != SCREE_OK)
        return NULL;
    *dispatches = (Dispatches){.push_bytes = desc->push_bytes,
                               .groups = {desc->groups[0], desc->groups[1], desc->groups[2]},
                               .arguments = desc->arguments,
                               .end = &dispatches->first};
    ScreePass pass = scree_graph_add_pass(builder->graph, &(ScreePassDesc){.name = pass_name(builder, desc->name),
                                                                           .section = builder->section,
                                                                           .record = record_dispatches,
                                                                           .user = dispatches});
    if (desc->arguments.id)
        scree_pass_read(builder->graph, pass, desc->arguments, SCREE_ACCESS_INDIRECT);
    pass_bindings_declare(builder, pass, desc->uses, false, &dispatches->uses);
    for (const PassUse *use = desc->uses; use < desc->uses + PASS_MAX_USES; use++)
        if (use->resource && use->access == SCREE_ACCESS_COMPUTE_WRITE)
            dispatches->written[dispatches->written_count++] = (BoundUse){*use->resource, .kind = use->kind};
    return dispatches;
}

void dispatches_add(PassBuilder *builder, Dispatches *dispatches, PipelineKey pipeline, const void *push,
                    uint32_t arguments_offset) {
    Dispatch *dispatch = dispatches ? scree_graph_allocate(builder->graph, sizeof *dispatch) : NULL;
    if (!dispatch)
        return;
    pass_check(builder, pipelines_get(builder->pipelines, pipeline, &dispatch->pipeline));
    memcpy(dispatch->push, push, dispatches->push_bytes);
    dispatch->arguments_offset = arguments_offset;
    *dispatches->end = dispatch;
    dispatches->end = &dispatch->next;
}
