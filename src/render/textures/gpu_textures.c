#include "render/textures/gpu_textures.h"

#include "asset/deferred.h"
#include "render/core/layout.h"
#include "render/core/tier.h"

enum {
    DEFAULT_MEMORY_DIVISOR = 4,
    ANISOTROPY = 8
};

struct TextureSet {
    TextureSet *next;
    ScreeAsset *asset;
    Arena arena;
    MapImage *images;
    MaterialMaps *materials;
    size_t first, count; /* in GpuTextures.all */
};

GpuTextures gpu_textures_init(ScreeDevice *device, uint64_t budget_bytes, Jobs *jobs, const ScreeLogger *logger) {
    const ScreeLimits *limits = &scree_device_info(device)->limits;
    uint64_t bytes = budget_bytes ? budget_bytes : limits->memory_bytes / DEFAULT_MEMORY_DIVISOR;
    return (GpuTextures){.device = device,
                         .jobs = jobs,
                         .logger = logger,
                         .budget = {bytes, limits->max_texture_size},
                         .uses_table = tier_of(scree_device_info(device)) == TIER_FULL};
}

void gpu_textures_free(GpuTextures *textures) {
    while (textures->sets)
        gpu_textures_remove(textures, textures->sets);
    for (size_t i = 0; i < SAMPLER_KINDS; i++) {
        scree_table_remove(textures->device, textures->samplers[i].slot);
        scree_sampler_destroy(textures->device, textures->samplers[i].sampler);
    }
    texture_loader_destroy(textures->loader);
    free((void *)textures->all.items);
}

static ScreeFilter filter_for(bool nearest) {
    return nearest ? SCREE_FILTER_NEAREST : SCREE_FILTER_LINEAR;
}

static ScreeResult find_sampler(GpuTextures *textures, const AssetMap *map, const MapSampler **out) {
    static const ScreeWrap wraps[] = {[MAP_WRAP_REPEAT] = SCREE_WRAP_REPEAT,
                                      [MAP_WRAP_CLAMP] = SCREE_WRAP_CLAMP,
                                      [MAP_WRAP_MIRROR] = SCREE_WRAP_MIRROR};
    uint32_t flags = map->nearest_mag * 8U + map->nearest_min * 4U + map->nearest_mip * 2U + map->first_mip_only;
    MapSampler *found = &textures->samplers[(map->wrap_u * 3 + map->wrap_v) * 16 + flags];
    /* Lavapipe's anisotropic filter ignores explicit derivatives, and takes them from whatever neighbouring threads
     * sample. */
    bool is_anisotropic = !flags && scree_device_info(textures->device)->kind != SCREE_DEVICE_SOFTWARE;
    ScreeSamplerDesc desc = {
        .name = "material map",
        .min_filter = filter_for(map->nearest_min),
        .mag_filter = filter_for(map->nearest_mag),
        .mip_filter = filter_for(map->nearest_mip),
        .wrap_u = wraps[map->wrap_u],
        .wrap_v = wraps[map->wrap_v],
        .first_mip_only = map->first_mip_only,
        .anisotropy = is_anisotropic ? ANISOTROPY : 0,
    };
    if (!found->sampler.generation)
        TRY(scree_sampler_create(textures->device, &desc, &found->sampler));
    if (textures->uses_table && !found->slot.generation)
        TRY(scree_table_insert(textures->device, &(ScreeTableEntry){.sampler = found->sampler}, &found->slot));
    textures->blank_sampler = found->sampler;
    *out = found;
    return SCREE_OK;
}

static TexelUse texel_use(const ScreeMaterialDesc *factors, MapKind kind) {
    TexelUse use = {.is_srgb = kind == MAP_BASE_COLOR || kind == MAP_EMISSIVE,
                    .has_alpha = kind == MAP_BASE_COLOR && factors->alpha_mode != SCREE_ALPHA_OPAQUE};
    float cutoff = factors->alpha_cutoff / factors->base_color[3];
    if (use.has_alpha && factors->alpha_mode == SCREE_ALPHA_MASK && cutoff > 0 && cutoff <= 1)
        use.cutoff = (uint8_t)ceilf(cutoff * 255);
    return use;
}

static bool is_same_use(TexelUse a, TexelUse b) {
    return a.is_srgb == b.is_srgb && a.has_alpha == b.has_alpha && a.cutoff == b.cutoff;
}

static ScreeResult add_texture(GpuTextures *textures, TextureSet *set, MapImage *image, MipChain chain) {
    MapTexture *texture = NULL;
    TRY(ARRAY_RESERVE(textures->all, textures->all.count + 1));
    TRY(ARENA_ALLOCATE(&set->arena, texture, 1));
    *texture = (MapTexture){.image = image, .next = image->textures, .chain = chain};
    if (textures->uses_table)
        TRY(scree_table_insert(textures->device, &(ScreeTableEntry){0}, &texture->slot));
    textures->all.items[textures->all.count++] = image->textures = texture;
    set->count++;
    return SCREE_OK;
}

/* Leaves `out` alone if the image is broken. */
static ScreeResult find_texture(GpuTextures *textures, TextureSet *set, MapImage *image, TexelUse use,
                                const MapTexture **out) {
    const MapTexture *texture = image->textures;
    while (texture && !is_same_use(texture->chain.use, use))
        texture = texture->next;
    if (!texture) {
        ImageInfo info;
        ScreeResult result = image_measure(image->file, &info);
        MipChain chain = {.width = info.width, .height = info.height, .use = use};
        if (result != SCREE_OK && result != SCREE_ERROR_MEMORY) {
            map_image_mark_broken(image, textures->logger);
            return SCREE_OK;
        }
        TRY(result);
        TRY(add_texture(textures, set, image, chain));
        texture = image->textures;
    }
    *out = texture;
    return SCREE_OK;
}

static ScreeResult find_map(GpuTextures *textures, TextureSet *set, const AssetMaterial *material, MapKind kind,
                            MaterialMaps *maps) {
    const AssetMap *map = &material->maps[kind];
    if (map->image == NO_INDEX || (material->factors.unlit && kind != MAP_BASE_COLOR))
        return SCREE_OK;
    ScreeResult result = find_sampler(textures, map, &maps->samplers[kind]);
    if (result == SCREE_OK)
        result = find_texture(textures, set, &set->images[map->image], texel_use(&material->factors, kind),
                              &maps->textures[kind]);
    if (result != SCREE_ERROR_LIMIT)
        return result;
    if (!textures->has_warned_table_full)
        log_warning(textures->logger, "%s; flat colours stand in for further textures", scree_error_message());
    textures->has_warned_table_full = true;
    return SCREE_OK;
}

static ScreeResult fill_set(GpuTextures *textures, TextureSet *set) {
    const SceneDescription *description = &set->asset->description;
    TRY(ARENA_ALLOCATE(&set->arena, set->images, description->images.count));
    TRY(ARENA_ALLOCATE(&set->arena, set->materials, description->materials.count));
    for (uint32_t i = 0; i < description->images.count; i++)
        set->images[i] = (MapImage){.file = &description->images.items[i], .number = i};
    for (size_t i = 0; i < description->materials.count; i++)
        for (MapKind kind = 0; kind < MAP_KIND_COUNT; kind++)
            TRY(find_map(textures, set, &description->materials.items[i], kind, &set->materials[i]));
    return SCREE_OK;
}

ScreeResult gpu_textures_add(GpuTextures *textures, const ScreeAsset *asset, TextureSet **out) {
    *out = NULL;
    TRY(asset_load(asset, DEFERRED_IMAGES));
    if (!asset->description.images.count)
        return SCREE_OK;
    if (!textures->loader)
        TRY(texture_loader_create(textures->device, textures->jobs, textures->logger, &textures->loader));
    TextureSet *set = NULL;
    TRY(ALLOCATE(set, 1));
    *set = (TextureSet){.next = textures->sets, .asset = asset_retain(asset), .first = textures->all.count};
    textures->sets = set;
    textures->needs_plan = true;
    ScreeResult result = fill_set(textures, set);
    if (result == SCREE_OK)
        *out = set;
    else
        gpu_textures_remove(textures, set);
    return result;
}

static void evict(GpuTextures *textures, MapTexture *texture) {
    scree_texture_destroy(textures->device, texture->resident);
    texture->resident = (ScreeTexture){0};
}

void gpu_textures_remove(GpuTextures *textures, TextureSet *set) {
    if (!set)
        return;
    MapTexture **all = textures->all.items;
    for (size_t i = set->first; i < set->first + set->count; i++) {
        texture_loader_cancel(textures->loader, all[i]);
        evict(textures, all[i]);
        scree_table_remove(textures->device, all[i]->slot);
    }
    textures->all.count -= set->count;
    for (size_t i = set->first; i < textures->all.count; i++)
        all[i] = all[i + set->count];
    TextureSet **link = &textures->sets;
    for (; *link != set; link = &(*link)->next) /* the newest come first */
        (*link)->first -= set->count;
    *link = set->next;
    textures->needs_plan = true;
    scree_asset_destroy(set->asset);
    arena_free(&set->arena);
    free(set);
}

const MaterialMaps *texture_set_maps(const TextureSet *set, size_t material) {
    return set ? &set->materials[material] : NULL;
}

/* A texture that must shrink is evicted at once, so that the budget is never exceeded. */
static void plan(GpuTextures *textures) {
    bool is_over = texture_budget_plan(textures->budget, textures->all.items, textures->all.count);
    if (is_over && !textures->has_warned_over_budget)
        log_warning(textures->logger, "the textures do not fit in %.4g MiB, so the largest lose their finest detail",
                    (double)textures->budget.bytes / (1 << 20));
    textures->has_warned_over_budget |= is_over;
    for (size_t i = 0; i < textures->all.count; i++) {
        MapTexture *texture = textures->all.items[i];
        if (texture->planned_first != texture->chain.first)
            texture_loader_cancel(textures->loader, texture);
        if (texture->planned_first > texture->resident_first)
            evict(textures, texture);
        texture->chain.first = texture->planned_first;
    }
    textures->needs_plan = false;
    textures->next_to_load = 0;
}

static void start_loads(GpuTextures *textures) {
    for (; textures->next_to_load < textures->all.count; textures->next_to_load++) {
        MapTexture *texture = textures->all.items[textures->next_to_load];
        bool is_loaded = texture->resident.generation && texture->resident_first == texture->chain.first;
        if (is_loaded || texture->is_loading || texture->image->is_broken)
            continue;
        if (!texture_loader_has_capacity(textures->loader, texture))
            return;
        texture_loader_start(textures->loader, texture);
    }
}

bool gpu_textures_are_loading(const GpuTextures *textures) {
    return textures->loader && (textures->needs_plan || textures->next_to_load < textures->all.count ||
                                !texture_loader_is_idle(textures->loader));
}

static uint64_t resident_bytes(const GpuTextures *textures) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < textures->all.count; i++) {
        MipChain chain = textures->all.items[i]->chain;
        chain.first = textures->all.items[i]->resident_first;
        bytes += textures->all.items[i]->resident.generation ? mips_bytes(chain) : 0;
    }
    return bytes;
}

static ScreeResult advance(GpuTextures *textures, bool waits) {
    if (textures->needs_plan)
        plan(textures);
    start_loads(textures);
    textures->needs_plan = true; /* stays set on failure, so that the failed texture is retried */
    if (waits)
        TRY(texture_loader_wait(textures->loader));
    TRY(texture_loader_upload(textures->loader));
    textures->needs_plan = false;
    start_loads(textures);
    textures->resident_bytes = resident_bytes(textures);
    return SCREE_OK;
}

ScreeResult gpu_textures_update(GpuTextures *textures) {
    return gpu_textures_are_loading(textures) ? advance(textures, false) : SCREE_OK;
}

ScreeResult gpu_textures_finish(GpuTextures *textures) {
    while (gpu_textures_are_loading(textures)) {
        TRY(scree_frame_begin(textures->device));
        ScreeResult advanced = advance(textures, true), ended = scree_frame_end(textures->device);
        TRY(advanced != SCREE_OK ? advanced : ended);
    }
    return SCREE_OK;
}
