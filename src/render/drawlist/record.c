#include "render/drawlist/record.h"

#include "base/thread.h"

enum {
    MIN_CHUNK_DRAWS = 256,   /* recording fewer is faster than starting a job for them */
    MAX_TRANSIENT_SETS = 64, /* in a pass; see Recording.sets */
};

/* In one pass, this decides which resources a pipeline declares in set 0. */
typedef enum PassLayout {
    LAYOUT_NO_FRAGMENTS,
    LAYOUT_STANDARD,
    LAYOUT_MATERIAL_SHADER,
    LAYOUT_COUNT
} PassLayout;

typedef struct BoundPermutation {
    ScreePipeline pipeline; /* none if its draws are skipped */
    PassLayout layout;
    bool is_instanced;
} BoundPermutation;

typedef struct Recording {
    ScreeDevice *device;
    Jobs *jobs;
    const MergedDraw *merged_draws;
    const DrawRow *rows;
    const DrawSegment *segments;
    uint32_t segment_count, draw_count;
    bool is_indexed;
    /* Shadow casters write a buffer and have no targets. All segments then share a render pass, and each chunk is a
     * separate graph pass, so that the graph orders their writes. */
    bool casts;
    /* Vulkan's validation takes shader writes from two lists for a hazard, even within one render pass. So if fragments
     * write tile feedback, each chunk has its own render passes, after a barrier. */
    bool writes_feedback;
    const Block *blocks;
    DrawSets *block_sets;
    BoundPermutation *permutations;
    /* A change of layout takes a transient set. Blended draws may change it all the time, and then reuse a set for each
     * layout instead, which the draw list destroys in its next frame. */
    uint32_t layout_changes;
    ScreePipeline layout_pipelines[LAYOUT_COUNT];
    ScreeSet sets[LAYOUT_COUNT];
    PassSets *pass_sets;
    double *seconds; /* accumulates the recording time */

    PassBindings uses;
    ScreeResource colors[PROGRAM_MAX_TARGETS], depth, arguments;
    ScreeRenderPassDesc render_pass; /* without its targets' views */
    /* Resolved when the pass records. */
    ScreeTexture color_textures[PROGRAM_MAX_TARGETS], depth_texture, feedback;
    ScreeBuffer argument_buffer;
    ScreeBinding bindings[PASS_MAX_USES];
    uint32_t chunk_count;
    ScreeCommands **lists;
} Recording;

/* The state that a command list has bound. It lasts for one segment, within which indices keep their meaning. */
typedef struct StateCache {
    const BoundPermutation *permutation;
    uint32_t block;
} StateCache;

static void set_state(ScreeCommands *commands, const Recording *recording, const DrawSegment *segment,
                      const MergedDraw *draw, StateCache *cache) {
    const BoundPermutation *permutation = &recording->permutations[draw->permutation];
    bool needs_constants = !permutation->is_instanced;
    if (!cache->permutation || permutation != cache->permutation) {
        scree_cmd_set_pipeline(commands, permutation->pipeline);
        if (!cache->permutation || permutation->layout != cache->permutation->layout) {
            if (recording->sets[permutation->layout].generation)
                scree_cmd_bind_set(commands, recording->sets[permutation->layout]);
            else
                scree_cmd_bind(commands, 0, recording->bindings, recording->uses.count);
            needs_constants = true;
            cache->block = NO_INDEX;
        }
        cache->permutation = permutation;
    }
    if (needs_constants) {
        DrawConstants constants = {segment->view, (float)segment->viewport.width, (float)segment->viewport.height,
                                   .item = recording->rows[draw->first_row].item};
        scree_cmd_push(commands, &constants, sizeof constants);
    }
    if (draw->block != cache->block) {
        scree_cmd_bind_set(commands, recording->block_sets->items[draw->block].set);
        scree_cmd_set_index_buffer(commands, recording->blocks[draw->block].buffer.handle, 0, sizeof(uint32_t));
        cache->block = draw->block;
    }
}

/* Draws `first` and the neighbours that share its state with one call, and returns the last of them. */
static const MergedDraw *draw_indirect_run(ScreeCommands *commands, const Recording *recording, const MergedDraw *first,
                                           const MergedDraw *end) {
    const uint32_t MAX_RUN = 1024;
    const MergedDraw *next = first + 1;
    while (next < end && next - first < MAX_RUN && next->permutation == first->permutation &&
           next->block == first->block)
        next++;
    ScreeIndirect indirect = {.buffer = recording->argument_buffer,
                              .offset_bytes = (uint64_t)(first - recording->merged_draws) * sizeof(ScreeIndexedDraw),
                              .draw_count = (uint32_t)(next - first)};
    scree_cmd_draw_indexed_indirect(commands, &indirect);
    return next - 1;
}

/* `part` counts from the segment's first draw. */
static void record_draws(ScreeCommands *commands, const Recording *recording, const DrawSegment *segment, Range part) {
    const MergedDraw *draw = recording->merged_draws + segment->draws.first + part.first, *end = draw + part.count;
    for (StateCache cache = {0}; draw < end; draw++) {
        if (!recording->permutations[draw->permutation].pipeline.generation)
            continue;
        set_state(commands, recording, segment, draw, &cache);
        if (recording->casts)
            draw = draw_indirect_run(commands, recording, draw, end);
        else if (recording->is_indexed)
            scree_cmd_draw_indexed(commands, &(ScreeIndexedDraw){draw->index_count, draw->item_count, draw->first_index,
                                                                 0, draw->first_row});
        else
            scree_cmd_draw(commands,
                           &(ScreeDraw){draw->index_count, draw->item_count, draw->first_index, draw->first_row});
    }
}

static ScreeResult find_layer(const Recording *recording, ScreeTexture texture, uint32_t layer, ScreeTarget *target) {
    ScreeTextureViewDesc desc = {.texture = texture, .range = {.first_layer = layer, .layer_count = 1}};
    return texture.generation ? scree_texture_view(recording->device, &desc, &target->view) : SCREE_OK;
}

/* A camera's render pass may span the lists of several chunks. */
static ScreeResult record_camera(ScreeCommands *commands, const Recording *recording, const DrawSegment *segment,
                                 Range part) {
    ScreeRenderPassDesc render_pass = recording->render_pass;
    for (int i = 0; i < PROGRAM_MAX_TARGETS; i++)
        TRY(find_layer(recording, recording->color_textures[i], segment->view, &render_pass.colors[i]));
    TRY(find_layer(recording, recording->depth_texture, segment->view, &render_pass.depth));
    if (!recording->writes_feedback) {
        render_pass.resumes = part.first > 0;
        render_pass.continues = part.first + part.count < segment->draws.count;
    } else if (part.first > 0) {
        for (int i = 0; i < PROGRAM_MAX_TARGETS; i++)
            render_pass.colors[i].load = SCREE_LOAD_KEEP;
        render_pass.depth.load = SCREE_LOAD_KEEP;
    }
    scree_cmd_begin_render_pass(commands, &render_pass);
    record_draws(commands, recording, segment, part);
    scree_cmd_end_render_pass(commands);
    return SCREE_OK;
}

/* A chunk's first draw, counted across all segments. Later chunks are shorter, so that threads finish together. */
static uint32_t chunk_start(const Recording *recording, uint32_t chunk) {
    uint64_t all = recording->chunk_count, left = all - chunk;
    return (uint32_t)(recording->draw_count - DIVIDE_UP(recording->draw_count * left * left, all * all));
}

static void wait_for_earlier_chunks(ScreeCommands *commands, const Recording *recording) {
    ScreeBarrier barriers[PROGRAM_MAX_TARGETS + 2] = {
        {.texture = recording->feedback, .after = SCREE_ACCESS_GRAPHICS_WRITE}};
    uint32_t count = 1;
    for (int i = 0; i < PROGRAM_MAX_TARGETS && recording->colors[i].id; i++)
        barriers[count++] = (ScreeBarrier){.texture = recording->color_textures[i], .after = SCREE_ACCESS_COLOR_TARGET};
    if (recording->depth.id && !recording->render_pass.depth.read_only)
        barriers[count++] = (ScreeBarrier){.texture = recording->depth_texture, .after = SCREE_ACCESS_DEPTH_TARGET};
    for (uint32_t i = 0; i < count; i++)
        barriers[i].before = barriers[i].after;
    scree_cmd_barriers(commands, barriers, count);
}

static ScreeResult record_chunk(ScreeCommands *commands, const Recording *recording, uint32_t chunk) {
    uint32_t begin = chunk_start(recording, chunk), end = chunk_start(recording, chunk + 1), passed = 0;
    if (recording->casts)
        scree_cmd_begin_render_pass(commands, &recording->render_pass);
    else if (recording->writes_feedback && chunk > 0)
        wait_for_earlier_chunks(commands, recording);
    for (uint32_t i = 0; i < recording->segment_count && passed < end; passed += recording->segments[i++].draws.count) {
        const DrawSegment *segment = &recording->segments[i];
        uint32_t from = MAX(begin, passed), to = MIN(end, passed + segment->draws.count);
        if (from >= to)
            continue;
        Range part = {from - passed, to - from};
        if (recording->casts) {
            scree_cmd_set_viewport(commands, segment->viewport);
            record_draws(commands, recording, segment, part);
        } else {
            TRY(record_camera(commands, recording, segment, part));
        }
    }
    if (recording->casts)
        scree_cmd_end_render_pass(commands);
    return SCREE_OK;
}

static ScreeResult record_own_list(void *user, uint32_t chunk, uint32_t lane) {
    (void)lane;
    const Recording *recording = user;
    TRY(scree_commands_begin(recording->device, &recording->lists[chunk]));
    return record_chunk(recording->lists[chunk], recording, chunk);
}

/* Clears the layers of cameras that have no draws, as later passes read every layer of a cleared target. */
static ScreeResult clear_unused_layers(ScreeCommands *commands, const Recording *recording) {
    const ScreeRenderPassDesc *pass = &recording->render_pass;
    bool clears = (recording->depth.id && !pass->depth.read_only) ||
                  (recording->colors[0].id && pass->colors[0].load == SCREE_LOAD_CLEAR);
    for (uint32_t i = 0; clears && i < recording->segment_count; i++)
        if (!recording->segments[i].draws.count)
            TRY(record_camera(commands, recording, &recording->segments[i], (Range){0}));
    return SCREE_OK;
}

static ScreeResult create_sets(Recording *recording) {
    TRY(ARRAY_RESERVE(*recording->pass_sets, recording->pass_sets->count + LAYOUT_COUNT));
    for (PassLayout layout = 0; layout < LAYOUT_COUNT; layout++) {
        ScreeSetDesc desc = {"draw pass", recording->layout_pipelines[layout], .bindings = recording->bindings,
                             .binding_count = recording->uses.count};
        if (!desc.pipeline.generation)
            continue;
        TRY(scree_set_create(recording->device, &desc, &recording->sets[layout]));
        recording->pass_sets->items[recording->pass_sets->count++] = recording->sets[layout];
    }
    return SCREE_OK;
}

static ScreeResult record_pass(ScreeGraph *graph, ScreeCommands *commands, void *user) {
    Recording *recording = user;
    double start = clock_seconds();
    TRY(pass_bindings_resolve(graph, &recording->uses, recording->bindings));
    for (int i = 0; i < PROGRAM_MAX_TARGETS && recording->colors[i].id; i++)
        recording->color_textures[i] = scree_pass_texture(graph, recording->colors[i]);
    if (recording->depth.id)
        recording->depth_texture = scree_pass_texture(graph, recording->depth);
    for (uint32_t i = 0; i < recording->uses.count; i++)
        if (recording->uses.uses[i].binding == BIND_TILE_FEEDBACK)
            recording->feedback = scree_pass_texture(graph, recording->uses.uses[i].resource);
    if (recording->casts)
        recording->argument_buffer = scree_pass_buffer(graph, recording->arguments);
    if (recording->layout_changes > MAX_TRANSIENT_SETS)
        TRY(create_sets(recording));
    TRY(clear_unused_layers(commands, recording));
    if (recording->chunk_count == 1) {
        TRY(record_chunk(commands, recording, 0));
    } else {
        TRY(jobs_for(recording->jobs, recording->chunk_count, record_own_list, recording));
        scree_pass_append_commands(graph, recording->lists, recording->casts ? 1 : recording->chunk_count);
    }
    *recording->seconds += clock_seconds() - start;
    return SCREE_OK;
}

/* `user` points at a list that the first chunk's pass has recorded. */
static ScreeResult append_chunk(ScreeGraph *graph, ScreeCommands *commands, void *user) {
    (void)commands;
    scree_pass_append_commands(graph, (ScreeCommands **)user, 1);
    return SCREE_OK;
}

/* Finds the pipelines and descriptor sets that a segment binds, before threads record it. */
static ScreeResult resolve_state(const DrawList *list, const PassBuilder *builder, const DrawPass *desc, Range draws,
                                 Recording *recording) {
    uint32_t block = NO_INDEX;
    const BoundPermutation *previous = NULL;
    for (uint32_t i = draws.first; i < draws.first + draws.count; i++) {
        const MergedDraw *draw = &recording->merged_draws[i];
        const Permutation *permutation = &desc->draws->permutations.items[draw->permutation];
        BoundPermutation *bound = &recording->permutations[draw->permutation];
        if (permutation->is_skipped)
            continue;
        if (!bound->pipeline.generation) {
            PipelineKey key = draw_pipeline(&list->settings, desc->kind, permutation);
            bool runs_shader = draw_runs_shader(&list->settings, desc->kind, permutation);
            bound->layout = !key.fragment ? LAYOUT_NO_FRAGMENTS
                            : runs_shader ? LAYOUT_MATERIAL_SHADER
                                          : LAYOUT_STANDARD;
            bound->is_instanced = key.variant & DRAW_INSTANCED;
            recording->writes_feedback |= key.fragment && list->settings.has_textures;
            TRY(pipelines_get(builder->pipelines, key, &bound->pipeline));
            recording->layout_pipelines[bound->layout] = bound->pipeline;
        }
        recording->layout_changes += previous && previous->layout != bound->layout;
        previous = bound;
        if (draw->block != block) {
            block = draw->block;
            const Block *from = &recording->blocks[block];
            ScreeBinding binding = {.buffer = from->buffer.handle,
                                    .size_bytes = recording->is_indexed ? from->words.end * sizeof(uint32_t) : 0};
            ScreeSetDesc set = {"geometry block", bound->pipeline, BLOCK_SET, .bindings = &binding, .binding_count = 1};
            TRY(draw_sets_update(recording->block_sets, recording->device, block, &set));
        }
    }
    return SCREE_OK;
}

static void declare_targets(ScreeGraph *graph, ScreePass pass, const DrawPass *desc, const Program *program,
                            Recording *recording) {
    recording->render_pass = (ScreeRenderPassDesc){.width = desc->width, .height = desc->height};
    for (int i = 0; i < PROGRAM_MAX_TARGETS && desc->colors[i]; i++) {
        *desc->colors[i] = scree_pass_write(graph, pass, *desc->colors[i], SCREE_ACCESS_COLOR_TARGET);
        recording->colors[i] = *desc->colors[i];
        recording->render_pass.colors[i].load = desc->color_load;
    }
    if (!desc->depth)
        return;
    if (program->depth_write)
        *desc->depth = scree_pass_write(graph, pass, *desc->depth, SCREE_ACCESS_DEPTH_TARGET);
    else
        scree_pass_read(graph, pass, *desc->depth, SCREE_ACCESS_DEPTH_READ);
    recording->depth = *desc->depth;
    recording->render_pass.depth.read_only = !program->depth_write;
}

static void declare_pass(const DrawList *list, PassBuilder *builder, const DrawPass *desc, uint32_t chunk,
                         Recording *recording) {
    const Blocks *blocks = &list->geometry.blocks;
    const Program *program = draw_pipeline(&list->settings, desc->kind, &(Permutation){0}).program;
    ScreePassDesc pass_desc = {.name = pass_name(builder, program->name),
                               .section = builder->section,
                               .record = chunk ? append_chunk : record_pass,
                               .user = chunk ? (void *)&recording->lists[chunk] : recording};
    ScreePass pass = scree_graph_add_pass(builder->graph, &pass_desc);
    pass_bindings_declare(builder, pass, desc->uses, true, &recording->uses);
    for (const Block *block = blocks->items; block < blocks->items + blocks->count; block++)
        if (block->buffer.size_bytes)
            scree_pass_read(builder->graph, pass, block->resource, SCREE_ACCESS_INDEX | SCREE_ACCESS_GRAPHICS_READ);
    if (recording->casts)
        scree_pass_read(builder->graph, pass, desc->arguments, SCREE_ACCESS_INDIRECT);
    declare_targets(builder->graph, pass, desc, program, recording);
}

void draw_pass_add(DrawList *list, PassBuilder *builder, const DrawPass *desc) {
    ScreeGraph *graph = builder->graph;
    uint32_t draw_count = 0;
    for (uint32_t i = 0; i < desc->segment_count; i++)
        draw_count += desc->segments[i].draws.count;
    /* Several chunks per thread, so that a thread that starts late or shares its core does not delay the rest. */
    uint32_t threads = jobs_thread_count(builder->jobs), max_chunks = threads > 1 ? 3 * threads : 1;
    if (desc->kind == DRAW_PASS_FRAGMENTS) /* chunks would need a barrier between their writes */
        max_chunks = 1;
    uint32_t chunk_count = CLAMP(draw_count / MIN_CHUNK_DRAWS, 1, max_chunks);
    Recording *recording = scree_graph_allocate(graph, sizeof *recording);
    BoundPermutation *permutations =
        scree_graph_allocate(graph, (desc->draws->permutations.count + 1) * sizeof *permutations);
    ScreeCommands **lists = (ScreeCommands **)scree_graph_allocate(graph, chunk_count * sizeof *lists);
    if (!recording || !permutations || !lists || builder->error.result != SCREE_OK)
        return;
    bool is_indexed = !draw_pass_is_by_triangle(&list->settings, desc->kind);
    *recording = (Recording){
        .device = builder->device,
        .jobs = builder->jobs,
        .merged_draws = desc->draws->merged_draws.items,
        .rows = desc->draws->rows.items,
        .segments = desc->segments,
        .segment_count = desc->segment_count,
        .draw_count = draw_count,
        .arguments = desc->arguments,
        .is_indexed = is_indexed,
        .casts = desc->kind == DRAW_PASS_CASTERS,
        .blocks = list->geometry.blocks.items,
        .block_sets = is_indexed ? &list->vertex_sets : &list->block_sets,
        .permutations = permutations,
        .chunk_count = chunk_count,
        .lists = lists,
        .pass_sets = &list->pass_sets,
        .seconds = &list->record_seconds,
    };
    for (uint32_t i = 0; i < desc->segment_count && builder->error.result == SCREE_OK; i++)
        pass_check(builder, resolve_state(list, builder, desc, desc->segments[i].draws, recording));
    for (uint32_t chunk = 0; chunk < (recording->casts ? chunk_count : 1); chunk++)
        declare_pass(list, builder, desc, chunk, recording);
}
