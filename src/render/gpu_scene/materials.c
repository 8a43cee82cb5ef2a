#include "render/gpu_scene/materials.h"

_Static_assert(MATERIAL_MAP_COUNT == SCREE_MAP_COUNT && FIRST_CUSTOM_MAP == SCREE_MAP_CUSTOM_0,
               "shaders index maps by ScreeMap");

static uint32_t sampler_flags(const AssetMap *map) {
    uint32_t filters = (map->nearest_mag ? MAP_NEAREST_MAG : 0) | (map->nearest_min ? MAP_NEAREST_MIN : 0) |
                       (map->nearest_mip ? MAP_NEAREST_MIP : 0);
    return filters | (filters || map->first_mip_only ? 0 : MAP_ANISOTROPIC) |
           (map->wrap_u == MAP_WRAP_REPEAT ? MAP_REPEATS_U : 0) | (map->wrap_v == MAP_WRAP_REPEAT ? MAP_REPEATS_V : 0) |
           (map->wrap_u == MAP_WRAP_MIRROR ? MAP_MIRRORS_U : 0) | (map->wrap_v == MAP_WRAP_MIRROR ? MAP_MIRRORS_V : 0);
}

/* A mask ends with the mip that is 8 to 15 texels long, as smaller ones cannot keep its coverage. */
static uint32_t last_mip(const TextureInfo *info) {
    uint32_t unused = info->is_mask ? 3 : 0;
    return MAX(info->mip_count - 1, unused) - unused;
}

MaterialMap map_for_gpu(const AssetMap *map, const VirtualTexture *texture) {
    if (!texture)
        return (MaterialMap){0};
    return (MaterialMap){
        .matrix = {map->transform[0][0], map->transform[1][0], map->transform[0][1], map->transform[1][1]},
        .offset_u = map->transform[0][2],
        .offset_v = map->transform[1][2],
        .flags = sampler_flags(map) | (map->uv_set ? MAP_SECOND_UV_SET : 0) | (texture->info.is_srgb ? MAP_SRGB : 0),
        .first_key = texture->first_key,
        .width = texture->info.width,
        .height = texture->info.height,
        .last_mip = map->first_mip_only ? 0 : last_mip(&texture->info),
        .grid = texture->column_bits | texture->row_bits << 8 | texture->tail << 16,
    };
}

static uint32_t flags_for_gpu(const AssetMaterial *material) {
    const ScreeMaterialDesc *factors = &material->factors;
    uint32_t flags = (factors->two_sided ? MATERIAL_TWO_SIDED : 0) | (factors->unlit ? MATERIAL_UNLIT : 0) |
                     (factors->alpha_mode != SCREE_ALPHA_OPAQUE ? MATERIAL_MASKED : 0) |
                     (factors->alpha_mode == SCREE_ALPHA_BLEND ? MATERIAL_BLENDED : 0) |
                     (material->is_foliage ? MATERIAL_FOLIAGE : 0);
    for (MapKind kind = 0; kind < MAP_KIND_COUNT; kind++)
        flags |= material->maps[kind].image != NO_INDEX ? MATERIAL_BASE_COLOR_MAP << kind : 0;
    return flags;
}

Material material_for_gpu(const AssetMaterial *from, const TextureSet *textures, uint32_t number) {
    const ScreeMaterialDesc *factors = &from->factors;
    Material material = {
        .base_color = {factors->base_color[0], factors->base_color[1], factors->base_color[2], factors->base_color[3]},
        .emissive_r = factors->emissive[0],
        .emissive_g = factors->emissive[1],
        .emissive_b = factors->emissive[2],
        .flags = flags_for_gpu(from),
        .metallic = factors->metallic,
        .roughness = factors->roughness,
        .normal_scale = factors->normal_scale,
        .occlusion_strength = factors->occlusion_strength,
        .alpha_cutoff = factors->alpha_mode == SCREE_ALPHA_BLEND ? MIN_SOLID_ALPHA : factors->alpha_cutoff,
    };
    for (MapKind kind = 0; kind < (factors->unlit ? MAP_BASE_COLOR + 1 : MAP_KIND_COUNT); kind++)
        material.maps[kind] = map_for_gpu(&from->maps[kind], texture_set_find_map(textures, number, kind));
    return material;
}
