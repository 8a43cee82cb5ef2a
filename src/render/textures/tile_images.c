#include "render/textures/tile_images.h"

static void free_image(TileImage *image, ScreeDevice *device) {
    scree_texture_destroy(device, image->handle);
    *image = (TileImage){0};
}

void tile_images_free(TileImages *images, ScreeDevice *device) {
    free_image(&images->pool, device);
    free_image(&images->page_table, device);
    free_image(&images->outgrown, device);
    scree_sampler_destroy(device, images->sampler);
    gpu_buffer_free(&images->zeros, device);
    *images = (TileImages){0};
}

static ScreeResult create_image(ScreeDevice *device, PoolShape shape, ScreeTextureDesc desc, TileImage *out) {
    desc.width = shape.width;
    desc.height = shape.height;
    desc.layers = shape.layers;
    ScreeTexture handle;
    TRY(scree_texture_create(device, &desc, &handle));
    *out = (TileImage){.handle = handle, .shape = shape};
    return SCREE_OK;
}

ScreeResult tile_images_grow_pool(TileImages *images, ScreeDevice *device, PoolShape shape) {
    if (!images->sampler.generation)
        TRY(scree_sampler_create(device, &(ScreeSamplerDesc){.name = "tile pool"}, &images->sampler));
    TileImage larger;
    TRY(create_image(device, shape,
                     (ScreeTextureDesc){.name = "tile pool", .usage = SCREE_TEXTURE_SAMPLED | SCREE_TEXTURE_SRGB_VIEW},
                     &larger));
    if (images->pool.state == SCREE_ACCESS_NONE)
        free_image(&images->pool, device);
    else
        images->outgrown = images->pool;
    images->pool = larger;
    return SCREE_OK;
}

static ScreeResource import_image(TileImage *image, ScreeGraph *graph) {
    return scree_graph_import(graph, &(ScreeGraphImportDesc){.texture = image->handle, .state = &image->state});
}

/* A new pool must be written before it is read, even if no tile is there yet. */
static void initialize_pool(TileImages *images, PassBuilder *builder, ScreeResource *pool) {
    static const uint32_t BLACK = 0;
    Transfers *transfers = transfers_begin(builder, "grow the tile pool");
    PoolShape old = images->outgrown.shape;
    if (!old.layers) {
        transfers_upload_texels(transfers, pool, 0, (ScreeRect){0, 0, 1, 1}, &BLACK);
        return;
    }
    ScreeResource outgrown = import_image(&images->outgrown, builder->graph);
    for (uint32_t layer = 0; layer < old.layers; layer++)
        transfers_copy_texels(transfers, pool, layer, (ScreeRect){0, 0, old.width, old.height}, outgrown);
}

/* Skips the tiles that found no cell, or lost it again. */
static void upload_batch(const TileBatch *batch, const KeyTable *page_table, Transfers *transfers,
                         ScreeResource *pool) {
    for (const TileLoad *load = batch->loads.items; load < batch->loads.items + batch->loads.count; load++) {
        const uint32_t *place = key_table_find(page_table, load->key);
        if (!place)
            continue;
        ScreeRect rect = tile_rect(load->tile);
        rect.x = place_x(*place);
        rect.y = place_y(*place);
        transfers_upload_texels(transfers, pool, place_layer(*place), rect, batch->texels.items + load->offset);
    }
}

static ScreeResource sync_page_table(TileImages *images, PassBuilder *builder, Transfers *transfers,
                                     const KeyTable *table) {
    TileImage *image = &images->page_table;
    PoolShape shape = {KEY_ROW, 1 + table->capacity / KEY_ROW, 1};
    if (image->shape.height != shape.height) {
        free_image(image, builder->device);
        ScreeTextureDesc desc = {.name = "tile table", .format = SCREE_FORMAT_RG32_UINT};
        if (!pass_check(builder, create_image(builder->device, shape, desc, image)))
            return (ScreeResource){0};
    }
    ScreeResource resource = import_image(image, builder->graph);
    if (image->state == SCREE_ACCESS_NONE || images->pool.state == SCREE_ACCESS_NONE) {
        images->header = (KeyEntry){table->capacity, images->pool.shape.height << 16 | images->pool.shape.width};
        transfers_upload_texels(transfers, &resource, 0, (ScreeRect){0, 0, 1, 1}, &images->header);
    }
    uint32_t top = table->changed_first / KEY_ROW, bottom = DIVIDE_UP(table->changed_end, KEY_ROW);
    if (top < bottom)
        transfers_upload_texels(transfers, &resource, 0, (ScreeRect){0, 1 + top, KEY_ROW, bottom - top},
                                table->entries + (size_t)top * KEY_ROW);
    return resource;
}

static ScreeResource import_zeros(GpuBuffer *zeros, PassBuilder *builder, uint64_t size_bytes) {
    zeros->name = "zeros";
    zeros->usage = SCREE_BUFFER_STORAGE;
    if (!pass_check(builder, gpu_buffer_reserve(zeros, builder->device, size_bytes)))
        return (ScreeResource){0};
    ScreeResource resource = gpu_buffer_import(zeros, builder->graph);
    if (zeros->state == SCREE_ACCESS_NONE)
        transfers_clear(transfers_begin(builder, "clear zeros"), &resource);
    return resource;
}

TextureResources tile_images_sync(TileImages *images, PassBuilder *builder, Transfers *transfers,
                                  const TileResidency *residency, const TileLoader *loader, uint32_t camera_count) {
    const KeyTable *table = &residency->page_table;
    uint32_t rows = DIVIDE_UP(table->capacity + camera_count, KEY_ROW);
    TextureResources resources = {
        .pool = import_image(&images->pool, builder->graph),
        .page_table = sync_page_table(images, builder, transfers, table),
        .feedback = scree_graph_texture(builder->graph, &(ScreeTextureDesc){.name = "tile feedback",
                                                                            .width = KEY_ROW,
                                                                            .height = rows,
                                                                            .format = SCREE_FORMAT_R32_UINT}),
        .sampler = images->sampler,
        .table_entries = table->capacity,
        .feedback_bytes = (uint64_t)rows * KEY_ROW * sizeof(uint32_t),
    };
    transfers_copy_to_texture(transfers, &resources.feedback, (ScreeRect){0},
                              import_zeros(&images->zeros, builder, resources.feedback_bytes));
    if (images->pool.state == SCREE_ACCESS_NONE)
        initialize_pool(images, builder, &resources.pool);
    if (loader->uploaded == loader->installed)
        return resources;
    Transfers *uploads = transfers_begin(builder, "upload tiles");
    for (uint64_t number = loader->uploaded; number < loader->installed; number++)
        upload_batch(tile_loader_batch(loader, number), table, uploads, &resources.pool);
    return resources;
}

void tile_images_submitted(TileImages *images, ScreeDevice *device) {
    free_image(&images->outgrown, device);
}
