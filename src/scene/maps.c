/* Gives materials textures other than their models'. */
#include "asset/texture.h"
#include "scene/edit.h"

#include <string.h>

_Static_assert(SCREE_MAP_CUSTOM_0 == (int)MAP_KIND_COUNT && SCREE_MAP_EMISSIVE == (int)MAP_EMISSIVE &&
                   SCREE_WRAP_CLAMP == (int)MAP_WRAP_CLAMP && SCREE_WRAP_MIRROR == (int)MAP_WRAP_MIRROR,
               "the public enums convert by a cast");

static ScreeResult check_kind(ScreeMap map) {
    return (uint32_t)map < SCREE_MAP_COUNT ? SCREE_OK
                                           : FAIL(SCREE_ERROR_ARGUMENT, "the map is none of ScreeMap's values");
}

static ScreeResult check_map(ScreeMap map, const ScreeMapDesc *desc) {
    TRY(CHECK_RESERVED(desc));
    if (!desc || !desc->asset)
        return SCREE_OK;
    if (desc->texture >= asset_texture_count(desc->asset))
        return FAIL(SCREE_ERROR_ARGUMENT, "there is no texture %u: the asset has %u", desc->texture,
                    asset_texture_count(desc->asset));
    bool takes_colors = map == SCREE_MAP_BASE_COLOR || map == SCREE_MAP_EMISSIVE;
    if (map < SCREE_MAP_CUSTOM_0 && asset_texture_info(desc->asset, desc->texture).is_srgb != takes_colors)
        return FAIL(SCREE_ERROR_ARGUMENT, "this map needs an image that was cooked as %s",
                    takes_colors ? "SCREE_IMAGE_COLOR or SCREE_IMAGE_MASK" : "SCREE_IMAGE_DATA");
    if (desc->uv_set > 1)
        return FAIL(SCREE_ERROR_ARGUMENT, "there is no UV set %u: meshes have sets 0 and 1", desc->uv_set);
    if ((uint32_t)desc->wrap_u > SCREE_WRAP_MIRROR || (uint32_t)desc->wrap_v > SCREE_WRAP_MIRROR)
        return FAIL(SCREE_ERROR_ARGUMENT, "the map's wrap mode is none of ScreeWrap's values");
    for (int i = 0; i < 6; i++)
        if (!isfinite(desc->transform[i / 3][i % 3]))
            return FAIL(SCREE_ERROR_ARGUMENT, "the map's transform has a number that is not finite");
    return SCREE_OK;
}

static AssetMap map_from(const ScreeMapDesc *desc) {
    AssetMap map = asset_material_default().maps[0];
    if (!desc || !desc->asset)
        return map;
    map.image = desc->texture;
    map.uv_set = desc->uv_set;
    for (int i = 0; i < 6; i++)
        if (desc->transform[i / 3][i % 3] != 0)
            memcpy(map.transform, desc->transform, sizeof map.transform);
    map.wrap_u = (MapWrap)desc->wrap_u;
    map.wrap_v = (MapWrap)desc->wrap_v;
    map.nearest_mag = desc->nearest_mag;
    map.nearest_min = desc->nearest_min;
    map.nearest_mip = desc->nearest_mip;
    map.first_mip_only = desc->first_mip_only;
    return map;
}

/* What the material had at first, for a map that is not custom. */
static AssetMap stored_map(const ScreeScene *scene, uint32_t slot, ScreeMap map) {
    if (scene_material(scene, slot)->model == NO_INDEX)
        return map_from(NULL);
    const SceneModel *model = scene_model(scene, scene_material(scene, slot)->model);
    return model->asset->description.materials.items[slot - model->materials.first].maps[map];
}

void maps_free(SceneMaterial *material) {
    for (int map = 0; material->user_maps && map < SCREE_MAP_COUNT; map++)
        scree_asset_destroy(material->user_maps->assets[map]);
    free(material->user_maps);
    material->user_maps = NULL;
}

ScreeResult scree_material_set_map(ScreeScene *scene, ScreeMaterial material, ScreeMap map, const ScreeMapDesc *desc) {
    TRY(CHECK_HANDLE(scene->materials, material));
    TRY(check_kind(map));
    TRY(check_map(map, desc));
    SceneMaterial *found = scene_material(scene, material.slot);
    if (!found->user_maps)
        TRY(ALLOCATE(found->user_maps, 1));
    UserMaps *maps = found->user_maps;
    ScreeAsset *before = maps->assets[map];
    maps->assets[map] = desc && desc->asset ? asset_retain(desc->asset) : NULL;
    scree_asset_destroy(before);
    maps->maps[map] = map_from(desc);
    maps->replaced = (maps->replaced & ~(1U << map)) | (desc ? 1U << map : 0);
    if (map < SCREE_MAP_CUSTOM_0)
        found->description.maps[map] = desc ? maps->maps[map] : stored_map(scene, material.slot, map);
    if (!maps->replaced)
        maps_free(found);
    materials_follow_maps(scene, material.slot);
    return SCREE_OK;
}

static ScreeMapDesc describe(const ScreeAsset *asset, uint32_t texture, const AssetMap *map) {
    if (texture == NO_INDEX)
        return (ScreeMapDesc){0};
    ScreeMapDesc desc = {.asset = asset,
                         .texture = texture,
                         .uv_set = map->uv_set,
                         .wrap_u = (ScreeWrap)map->wrap_u,
                         .wrap_v = (ScreeWrap)map->wrap_v,
                         .nearest_mag = map->nearest_mag,
                         .nearest_min = map->nearest_min,
                         .nearest_mip = map->nearest_mip,
                         .first_mip_only = map->first_mip_only};
    memcpy(desc.transform, map->transform, sizeof desc.transform);
    return desc;
}

ScreeResult scree_material_describe_map(ScreeScene *scene, ScreeMaterial material, ScreeMap map, ScreeMapDesc *out) {
    *out = (ScreeMapDesc){0};
    TRY(CHECK_HANDLE(scene->materials, material));
    TRY(check_kind(map));
    const SceneMaterial *found = scene_material(scene, material.slot);
    if (scene_map_is_replaced(found, map)) {
        const UserMaps *maps = found->user_maps;
        *out = describe(maps->assets[map], maps->maps[map].image, &maps->maps[map]);
    } else if (found->model != NO_INDEX && map < SCREE_MAP_CUSTOM_0) {
        const SceneModel *model = scene_model(scene, found->model);
        *out = describe(model->asset,
                        asset_map_texture(model->asset, material.slot - model->materials.first, (MapKind)map),
                        &found->description.maps[map]);
    }
    return SCREE_OK;
}
