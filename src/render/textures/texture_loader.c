#include "render/textures/texture_loader.h"

#include "base/bulk.h"

enum {
    MAX_LOADS = 256,
    MAX_IMAGE_BYTES = 512 << 20, /* decoded, of all loads together */
    FRAME_UPLOAD_BYTES = 16 << 20,
};

typedef struct TextureLoad {
    MapTexture *texture; /* NULL if the load is free */
    const AssetImage *file;
    MipChain chain;
    JobLoop job;
    bool is_decoding;
    Bulk texels;
    ScreeTexture target;
    ScreeAccess state;
    size_t sent_bytes, sending_until; /* a frame sends the rows that start between these */
} TextureLoad;

struct TextureLoader {
    ScreeDevice *device;
    const ScreeLogger *logger;
    ScreeGraph *graph; /* its own, so that the frame's graph keeps its shape while textures arrive */
    Jobs *jobs;
    ScreeTexture blank;
    ScreeTextureView blank_view;
    ScreeAccess blank_state;
    size_t image_bytes;
    uint32_t load_count;
    TextureLoad loads[MAX_LOADS];
};

ScreeResult texture_loader_create(ScreeDevice *device, Jobs *jobs, const ScreeLogger *logger, TextureLoader **out) {
    *out = NULL;
    TextureLoader *loader = NULL;
    TRY(ALLOCATE(loader, 1));
    loader->device = device;
    loader->jobs = jobs;
    loader->logger = logger;
    ScreeResult result = scree_graph_create(device, &loader->graph);
    if (result == SCREE_OK)
        result = scree_texture_create(device, &(ScreeTextureDesc){.name = "blank map", .width = 1, .height = 1},
                                      &loader->blank);
    if (result == SCREE_OK)
        result = scree_texture_view(device, &(ScreeTextureViewDesc){.texture = loader->blank}, &loader->blank_view);
    if (result == SCREE_OK)
        *out = loader;
    else
        texture_loader_destroy(loader);
    return result;
}

void texture_loader_destroy(TextureLoader *loader) {
    if (!loader)
        return;
    scree_graph_destroy(loader->graph);
    scree_texture_destroy(loader->device, loader->blank);
    free(loader);
}

ScreeTextureView texture_loader_blank(const TextureLoader *loader) {
    return loader->blank_view;
}

static size_t image_bytes(MipChain chain) {
    return (size_t)chain.width * chain.height * 4;
}

bool texture_loader_is_idle(const TextureLoader *loader) {
    return !loader->load_count;
}

bool texture_loader_has_capacity(const TextureLoader *loader, const MapTexture *texture) {
    return !loader->load_count ||
           (loader->load_count < MAX_LOADS && loader->image_bytes + image_bytes(texture->chain) <= MAX_IMAGE_BYTES);
}

static ScreeResult decode(void *user, uint32_t index, uint32_t lane) {
    (void)index, (void)lane;
    TextureLoad *load = user;
    MipChain chain = load->chain;
    Image pixels;
    TRY(bulk_allocate(mips_bytes(chain), &load->texels));
    ScreeResult result = image_decode(load->file, &pixels);
    if (result == SCREE_OK)
        mips_build(chain, pixels.rgba, load->texels.bytes);
    free(pixels.rgba);
    return result;
}

static TextureLoad *find_load(TextureLoader *loader, const MapTexture *texture) {
    TextureLoad *load = loader->loads;
    while (load->texture != texture)
        load++;
    return load;
}

void texture_loader_start(TextureLoader *loader, MapTexture *texture) {
    TextureLoad *load = find_load(loader, NULL);
    *load =
        (TextureLoad){.texture = texture, .file = texture->image->file, .chain = texture->chain, .is_decoding = true};
    texture->is_loading = true;
    loader->load_count++;
    loader->image_bytes += image_bytes(load->chain);
    jobs_start(loader->jobs, JOB_BACKGROUND, &load->job, 1, decode, load);
}

static void end_load(TextureLoader *loader, TextureLoad *load) {
    scree_texture_destroy(loader->device, load->target);
    bulk_free(load->texels);
    loader->load_count--;
    loader->image_bytes -= image_bytes(load->chain);
    load->texture->is_loading = false;
    load->texture = NULL;
}

void texture_loader_cancel(TextureLoader *loader, MapTexture *texture) {
    if (!texture->is_loading)
        return;
    TextureLoad *load = find_load(loader, texture);
    if (load->is_decoding)
        jobs_cancel(loader->jobs, &load->job);
    end_load(loader, load);
}

static bool is_decoded(TextureLoader *loader, TextureLoad *load) {
    return load->texture && (!load->is_decoding || jobs_poll(loader->jobs, &load->job));
}

void map_image_mark_broken(MapImage *image, const ScreeLogger *logger) {
    if (!image->is_broken)
        log_warning(logger, "image %u '%s' is left out: %s", image->number, image->file->name, scree_error_message());
    image->is_broken = true;
}

static ScreeResult finish_decoding(TextureLoader *loader, TextureLoad *load) {
    load->is_decoding = false;
    ScreeResult result = jobs_finish(loader->jobs, &load->job);
    if (result == SCREE_OK)
        return SCREE_OK;
    if (result != SCREE_ERROR_MEMORY)
        map_image_mark_broken(load->texture->image, loader->logger);
    end_load(loader, load);
    return result == SCREE_ERROR_MEMORY ? result : SCREE_OK;
}

ScreeResult texture_loader_wait(TextureLoader *loader) {
    TextureLoad *awaited = NULL;
    for (TextureLoad *load = loader->loads; load < loader->loads + MAX_LOADS; load++) {
        if (is_decoded(loader, load))
            return SCREE_OK;
        if (load->texture && !awaited)
            awaited = load;
    }
    return awaited ? finish_decoding(loader, awaited) : SCREE_OK;
}

static ScreeResult record_rows(ScreeGraph *graph, ScreeCommands *commands, void *user) {
    (void)graph;
    const TextureLoad *load = user;
    MipChain chain = load->chain;
    size_t start = 0;
    for (uint32_t mip = chain.first; start < load->sending_until; mip++) {
        uint32_t width = mip_size(chain.width, mip), height = mip_size(chain.height, mip);
        size_t row = (size_t)width * 4;
        uint32_t top = (uint32_t)MIN(DIVIDE_UP(MAX(load->sent_bytes, start) - start, row), height);
        uint32_t bottom = (uint32_t)MIN(DIVIDE_UP(load->sending_until - start, row), height);
        ScreeTextureRegion region = {load->target, mip - chain.first, .rect = {0, top, width, bottom - top}};
        if (top < bottom)
            scree_cmd_upload_texture(commands, &region, load->texels.bytes + start + top * row);
        start += row * height;
    }
    return SCREE_OK;
}

/* Destroys the old texture first, as the budget does not cover both. */
static ScreeResult create_target(TextureLoader *loader, TextureLoad *load) {
    scree_texture_destroy(loader->device, load->texture->resident);
    load->texture->resident = (ScreeTexture){0};
    MipChain chain = load->chain;
    ScreeTextureDesc desc = {
        .name = "material map",
        .width = mip_size(chain.width, chain.first),
        .height = mip_size(chain.height, chain.first),
        .mips = mips_last(chain) - chain.first + 1,
        .format = chain.use.is_srgb ? SCREE_FORMAT_RGBA8_SRGB : SCREE_FORMAT_RGBA8,
    };
    return scree_texture_create(loader->device, &desc, &load->target);
}

static ScreeResult record_blank(ScreeGraph *graph, ScreeCommands *commands, void *user) {
    (void)graph;
    const TextureLoader *loader = user;
    scree_cmd_upload_texture(commands, &(ScreeTextureRegion){.texture = loader->blank}, &(uint32_t){UINT32_MAX});
    return SCREE_OK;
}

static void add_write_pass(TextureLoader *loader, ScreeTexture texture, ScreeAccess *state, ScreePassDesc desc) {
    ScreeGraphImportDesc import = {.texture = texture,
                                   .final_access = SCREE_ACCESS_COMPUTE_SAMPLE | SCREE_ACCESS_GRAPHICS_SAMPLE};
    import.state = state;
    desc.name = "upload texture";
    ScreePass pass = scree_graph_add_pass(loader->graph, &desc);
    scree_pass_write(loader->graph, pass, scree_graph_import(loader->graph, &import), SCREE_ACCESS_COPY_WRITE);
}

static ScreeResult add_upload_pass(TextureLoader *loader, TextureLoad *load, size_t *allowance) {
    if (!load->target.generation)
        TRY(create_target(loader, load));
    load->sending_until = MIN(load->sent_bytes + *allowance, mips_bytes(load->chain));
    *allowance -= load->sending_until - load->sent_bytes;
    add_write_pass(loader, load->target, &load->state, (ScreePassDesc){.record = record_rows, .user = load});
    return SCREE_OK;
}

static ScreeResult publish(TextureLoader *loader, TextureLoad *load) {
    ScreeTableEntry entry = {0};
    TRY(scree_texture_view(loader->device, &(ScreeTextureViewDesc){.texture = load->target}, &entry.texture));
    if (load->texture->slot.generation)
        TRY(scree_table_update(loader->device, load->texture->slot, &entry));
    load->texture->resident_view = entry.texture;
    load->texture->resident = load->target;
    load->texture->resident_first = load->chain.first;
    load->target = (ScreeTexture){0};
    end_load(loader, load);
    return SCREE_OK;
}

ScreeResult texture_loader_upload(TextureLoader *loader) {
    TextureLoad *sending[MAX_LOADS];
    uint32_t count = 0;
    size_t allowance = FRAME_UPLOAD_BYTES;
    scree_graph_begin(loader->graph);
    for (TextureLoad *load = loader->loads; load < loader->loads + MAX_LOADS && allowance; load++) {
        if (!is_decoded(loader, load))
            continue;
        if (load->is_decoding)
            TRY(finish_decoding(loader, load));
        if (load->texture)
            TRY(add_upload_pass(loader, sending[count++] = load, &allowance));
    }
    if (loader->blank_state == SCREE_ACCESS_NONE)
        add_write_pass(loader, loader->blank, &loader->blank_state,
                       (ScreePassDesc){.record = record_blank, .user = loader});
    else if (!count)
        return SCREE_OK;
    TRY(scree_graph_compile(loader->graph, NULL));
    TRY(scree_graph_execute(loader->graph, SCREE_TIMING_OFF, NULL));
    for (uint32_t i = 0; i < count; i++) {
        if (sending[i]->sending_until == mips_bytes(sending[i]->chain))
            TRY(publish(loader, sending[i]));
        else
            sending[i]->sent_bytes = sending[i]->sending_until;
    }
    return SCREE_OK;
}
