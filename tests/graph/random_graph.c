#include "random_graph.h"

#include <stdio.h>

typedef struct AccessChoice {
    ScreeAccess accesses[8];
    uint32_t simple_count, count; /* the simple ones come first */
} AccessChoice;

/* By whether it is for a texture, then by whether it writes. */
static const AccessChoice choices[2][2] = {
    {
        {{SCREE_ACCESS_COMPUTE_READ, SCREE_ACCESS_COPY_READ, SCREE_ACCESS_INDIRECT, SCREE_ACCESS_UNIFORM,
          SCREE_ACCESS_VERTEX | SCREE_ACCESS_INDEX, SCREE_ACCESS_GRAPHICS_READ},
         2,
         6},
        {{SCREE_ACCESS_COMPUTE_WRITE, SCREE_ACCESS_COPY_WRITE, SCREE_ACCESS_GRAPHICS_WRITE | SCREE_ACCESS_INDIRECT},
         2,
         3},
    },
    {
        {{SCREE_ACCESS_COMPUTE_READ, SCREE_ACCESS_COPY_READ, SCREE_ACCESS_COMPUTE_SAMPLE, SCREE_ACCESS_GRAPHICS_SAMPLE,
          SCREE_ACCESS_GRAPHICS_READ},
         3,
         5},
        {{SCREE_ACCESS_COMPUTE_WRITE, SCREE_ACCESS_COPY_WRITE, SCREE_ACCESS_COLOR_TARGET, SCREE_ACCESS_GRAPHICS_WRITE},
         3,
         4},
    },
};

static ScreeAccess random_access(Model *model, const ModelResource *resource, bool writes) {
    const AccessChoice *choice = &choices[resource->is_texture][writes];
    return choice
        ->accesses[random_below(&model->random, model->simple_accesses ? choice->simple_count : choice->count)];
}

static void shape_resource(Model *model, uint32_t index) {
    ModelResource *resource = &model->resources[index];
    *resource = (ModelResource){.is_texture = index % 2, .mips = 1, .size = 1 + random_below(&model->random, 4000)};
    if (resource->is_texture) {
        resource->size = 8u << random_below(&model->random, 4);
        resource->mips += random_below(&model->random, MODEL_MIPS);
    }
    snprintf(resource->name, sizeof resource->name, "resource %u", index);
}

static ScreeBufferDesc buffer_desc(const ModelResource *resource, bool with_usage) {
    ScreeBufferUsage all =
        SCREE_BUFFER_STORAGE | SCREE_BUFFER_UNIFORM | SCREE_BUFFER_VERTEX | SCREE_BUFFER_INDEX | SCREE_BUFFER_INDIRECT;
    return (ScreeBufferDesc){.name = resource->name, .size_bytes = 4 * resource->size, .usage = with_usage ? all : 0};
}

static ScreeTextureDesc texture_desc(const ModelResource *resource, bool with_usage) {
    ScreeTextureUsage all = SCREE_TEXTURE_SAMPLED | SCREE_TEXTURE_STORAGE | SCREE_TEXTURE_TARGET;
    return (ScreeTextureDesc){.name = resource->name,
                              .width = resource->size,
                              .height = resource->size,
                              .mips = resource->mips,
                              .format = SCREE_FORMAT_R32_UINT,
                              .usage = with_usage ? all : 0};
}

void model_start(Model *model, uint64_t seed, bool simple_accesses) {
    *model = (Model){.random = {seed}, .simple_accesses = simple_accesses};
    for (uint32_t i = 0; i < MODEL_RESOURCES; i++)
        shape_resource(model, i);
    for (uint32_t i = 0; i < MODEL_IMPORTED; i++) {
        ModelResource *resource = &model->resources[i];
        ScreeBufferDesc buffer = buffer_desc(resource, true);
        ScreeTextureDesc texture = texture_desc(resource, true);
        resource->import.state = &model->imported_states[i];
        assert_ok(resource->is_texture ? scree_texture_create(device, &texture, &resource->import.texture)
                                       : scree_buffer_create(device, &buffer, &resource->import.buffer));
    }
}

static ScreeResource declare_resource(Model *model, uint32_t index) {
    ModelResource *resource = &model->resources[index];
    bool lasts = index < MODEL_LASTING;
    if (!lasts && random_below(&model->random, 4) == 0)
        shape_resource(model, index);
    for (uint32_t mip = 0; mip < MODEL_MIPS; mip++)
        resource->tags[mip] = lasts ? model->lasting_tags[index][mip] : 0;

    if (index < MODEL_IMPORTED) {
        resource->import.final_access = random_below(&model->random, 3) ? 0 : random_access(model, resource, false);
        return scree_graph_import(graph, &resource->import);
    }
    ScreeBufferDesc buffer = buffer_desc(resource, lasts);
    ScreeTextureDesc texture = texture_desc(resource, lasts);
    if (resource->is_texture)
        return lasts ? scree_graph_persistent_texture(graph, &texture, NULL) : scree_graph_texture(graph, &texture);
    return lasts ? scree_graph_persistent_buffer(graph, &buffer, NULL) : scree_graph_buffer(graph, &buffer);
}

static bool clashes(const ModelPass *pass, const ModelUse *use) {
    for (const ModelUse *other = pass->uses; other < pass->uses + pass->use_count; other++)
        if (other->resource == use->resource && other->first_mip < use->first_mip + use->mip_count &&
            use->first_mip < other->first_mip + other->mip_count)
            return true;
    return false;
}

static void declare_use(Model *model, ModelPass *pass, ScreePass handle, uint32_t index, uint32_t *last_writer) {
    ModelResource *resource = &model->resources[index];
    ModelUse use = {resource, .first_mip = random_below(&model->random, resource->mips), .last_writer = *last_writer};
    use.mip_count = 1 + random_below(&model->random, resource->mips - use.first_mip);
    if (clashes(pass, &use))
        return;
    memcpy(use.tags, resource->tags, sizeof use.tags);
    bool writes = random_below(&model->random, 4) == 0;
    for (uint32_t mip = use.first_mip; mip < use.first_mip + use.mip_count; mip++)
        writes |= !use.tags[mip];
    use.access = random_access(model, resource, writes);

    if (writes) {
        use.written_tag = ++model->last_tag;
        for (uint32_t mip = use.first_mip; mip < use.first_mip + use.mip_count; mip++)
            resource->tags[mip] = use.written_tag;
        resource->handle =
            scree_pass_write_mips(graph, handle, resource->handle, use.access, use.first_mip, use.mip_count);
        *last_writer = pass->index + 1;
        pass->needed |= index < MODEL_LASTING;
    } else {
        scree_pass_read_mips(graph, handle, resource->handle, use.access, use.first_mip, use.mip_count);
    }
    pass->uses[pass->use_count++] = use;
}

/* Mostly one from a window that slides along the transient resources, so that their lifetimes are short. */
static uint32_t pick_resource(Model *model, uint32_t pass) {
    if (random_below(&model->random, 5) == 0)
        return random_below(&model->random, MODEL_LASTING);
    uint32_t window = 4, start = (MODEL_RESOURCES - MODEL_LASTING - window + 1) * pass / model->pass_count;
    return MODEL_LASTING + start + random_below(&model->random, window);
}

static void mark_needed(Model *model, ModelPass *pass) {
    pass->needed = true;
    for (const ModelUse *use = pass->uses; use < pass->uses + pass->use_count; use++)
        if (use->last_writer && !model->passes[use->last_writer - 1].needed)
            mark_needed(model, &model->passes[use->last_writer - 1]);
}

void model_declare(Model *model, ScreeResult (*record)(ScreeGraph *graph, ScreeCommands *commands, void *pass)) {
    fixture_begin();
    for (uint32_t i = 0; i < MODEL_RESOURCES; i++)
        model->resources[i].handle = declare_resource(model, i);

    /* Passes are added in a random order, so the graph has to find one that works. */
    ScreePass handles[MODEL_PASSES] = {0};
    model->pass_count = 1 + random_below(&model->random, MODEL_PASSES);
    for (uint32_t added = 0; added < model->pass_count; added++) {
        uint32_t i = random_below(&model->random, model->pass_count);
        while (handles[i].id)
            i = (i + 1) % model->pass_count;
        ModelPass *pass = &model->passes[i];
        *pass = (ModelPass){.index = i, .keep = random_below(&model->random, 3) == 0};
        handles[i] = scree_graph_add_pass(graph, &(ScreePassDesc){.record = record, .user = pass, .keep = pass->keep});
    }

    uint32_t last_writers[MODEL_RESOURCES] = {0};
    for (uint32_t i = 0; i < model->pass_count; i++) {
        ModelPass *pass = &model->passes[i];
        for (uint32_t tries = 1 + random_below(&model->random, MODEL_USES); tries--;) {
            uint32_t index = pick_resource(model, i);
            declare_use(model, pass, handles[i], index, &last_writers[index]);
        }
        if (pass->keep || pass->needed)
            mark_needed(model, pass);
    }
}

void model_commit(Model *model) {
    for (uint32_t i = 0; i < MODEL_LASTING; i++)
        memcpy(model->lasting_tags[i], model->resources[i].tags, sizeof model->lasting_tags[i]);
}
