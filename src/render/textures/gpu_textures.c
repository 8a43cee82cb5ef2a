#include "render/textures/gpu_textures.h"

#include "render/core/capacity.h"

enum {
    USUAL_POOL_BYTES = 512 << 20,
    DEFAULT_MEMORY_DIVISOR = 4,
    MIN_LIMIT_BYTES = 1 << 20, /* a few slots for each class of cells */
    PINNED_DIVISOR = 4,        /* pinned tails take at most this fraction of the usual pool */
    /* The page table starts with room for this many tiles, so that few misses collide in the feedback. */
    USUAL_TABLE_TILES = 8192,
};

GpuTextures gpu_textures_init(ScreeDevice *device, uint64_t limit_bytes, Jobs *jobs, const ScreeLogger *logger) {
    const ScreeLimits *limits = &scree_device_info(device)->limits;
    uint64_t bytes = MAX(limit_bytes ? limit_bytes : limits->memory_bytes / DEFAULT_MEMORY_DIVISOR, MIN_LIMIT_BYTES);
    PoolShape largest = pool_shape_within(bytes);
    largest.layers = MIN(largest.layers, limits->max_texture_layers);
    uint32_t slots = pool_shape_slots(largest);
    return (GpuTextures){.device = device,
                         .residency = tile_residency_init(),
                         .loader = {.jobs = jobs, .logger = logger},
                         .max_slots = slots,
                         .usual_slots = MIN(slots, pool_shape_slots(pool_shape_within(USUAL_POOL_BYTES))),
                         .device_slots = UINT32_MAX,
                         .has_own_limit = limit_bytes != 0,
                         .frame = 1};
}

static void free_if_unused(GpuTextures *textures) {
    if (textures->residency.catalog.sets)
        return;
    tile_loader_free(&textures->loader);
    tile_residency_free(&textures->residency);
    tile_images_free(&textures->images, textures->device);
}

void gpu_textures_free(GpuTextures *textures) {
    while (textures->residency.catalog.sets)
        gpu_textures_remove(textures, textures->residency.catalog.sets);
    free(textures->keys.items);
}

ScreeResult gpu_textures_add(GpuTextures *textures, const ScreeAsset *asset, TextureSet **out) {
    *out = NULL;
    if (!asset_texture_count(asset))
        return SCREE_OK;
    for (*out = textures->residency.catalog.sets; *out && (*out)->asset != asset;)
        *out = (*out)->next;
    uint32_t max_pinned_tails = textures->usual_slots / PINNED_DIVISOR * TAILS_IN_SLOT;
    ScreeResult result =
        *out ? SCREE_OK : texture_catalog_add(&textures->residency.catalog, asset, max_pinned_tails, out);
    if (result == SCREE_OK)
        (*out)->user_count++;
    free_if_unused(textures);
    return result;
}

void gpu_textures_remove(GpuTextures *textures, TextureSet *set) {
    if (!set || --set->user_count)
        return;
    tile_loader_forget(&textures->loader, &textures->residency, set->asset);
    tile_residency_remove(&textures->residency, set);
    free_if_unused(textures);
}

const VirtualTexture *texture_set_find_map(const TextureSet *set, uint32_t material, MapKind kind) {
    uint32_t number = set ? asset_map_texture(set->asset, material, kind) : NO_INDEX;
    return number == NO_INDEX ? NULL : &set->textures[number];
}

void gpu_textures_reset_failures(GpuTextures *textures) {
    tile_loader_reset_failures(&textures->loader, &textures->residency);
    textures->device_slots = UINT32_MAX;
}

double gpu_textures_pool_mib(const GpuTextures *textures) {
    return (double)pool_shape_bytes(textures->residency.cells.shape) / (1 << 20);
}

static ScreeResult grow_pool(GpuTextures *textures, uint32_t slots) {
    TileCells *cells = &textures->residency.cells;
    PoolShape shape = pool_shape_for_slots(slots);
    TRY(tile_cells_reserve(cells, shape));
    TRY(tile_images_grow_pool(&textures->images, textures->device, shape));
    tile_cells_grow(cells, shape);
    return SCREE_OK;
}

/* The pool starts with what the scene can fill, up to the usual size. Beyond that it grows when a ranking needs more,
 * or when it is full and the user has allowed more. If the device refuses, it takes what it can get. */
static ScreeResult size_pool(GpuTextures *textures) {
    const TileResidency *residency = &textures->residency;
    uint32_t scene_slots = cell_counts_slots(&residency->catalog.tiles),
             first = MIN(scene_slots, textures->usual_slots);
    if (pool_shape_slots(residency->cells.shape) < first)
        TRY(grow_pool(textures, first));
    uint32_t slots = pool_shape_slots(residency->cells.shape);
    bool is_full = textures->has_own_limit && tile_cells_slots_taken(&residency->cells) == slots;
    if (residency->slots_needed <= slots && !is_full)
        return SCREE_OK;
    uint32_t limit = MIN(MIN(textures->ranked_slots, textures->device_slots), scene_slots);
    uint32_t wanted = MIN(MAX(residency->slots_needed / 4 * 5, slots + slots / 2), limit);
    for (; wanted > slots; wanted = slots + (wanted - slots) / 2) {
        ScreeResult result = grow_pool(textures, wanted);
        if (!exceeds_capacity(result))
            return result;
        textures->device_slots = slots + (wanted - slots) / 2;
    }
    return SCREE_OK;
}

static ScreeResult size_page_table(TileResidency *residency) {
    size_t scene_tiles = 0;
    for (int i = 0; i < CELL_CLASS_COUNT; i++)
        scene_tiles += residency->catalog.tiles.of_class[i];
    return key_table_reserve(&residency->page_table, MAX(MIN(scene_tiles, USUAL_TABLE_TILES), residency->ranked.count));
}

TextureResources gpu_textures_sync(GpuTextures *textures, PassBuilder *builder, Transfers *transfers,
                                   uint32_t camera_count) {
    TileResidency *residency = &textures->residency;
    if (!pass_check(builder, size_pool(textures)) || !pass_check(builder, size_page_table(residency)) ||
        !pass_check(builder, tile_loader_stream(&textures->loader, residency, textures->waits, textures->frame)))
        return (TextureResources){0};
    return tile_images_sync(&textures->images, builder, transfers, residency, &textures->loader, camera_count);
}

void gpu_textures_submitted(GpuTextures *textures) {
    KeyTable *table = &textures->residency.page_table;
    table->changed_first = table->changed_end = 0;
    tile_loader_submitted(&textures->loader);
    tile_images_submitted(&textures->images, textures->device);
    textures->frame++;
}
