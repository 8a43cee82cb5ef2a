#include "render/gpu_scene/user_textures.h"

#include "render/gpu_scene/materials.h"

void user_textures_free(UserTextures *user) {
    free(user->materials.items);
}

ScreeResult user_textures_update(UserTextures *user, GpuTextures *textures, const ScreeScene *scene, uint32_t slot,
                                 Material *material) {
    const UserMaps *maps = slots_is_live(&scene->materials, slot) ? scene_material(scene, slot)->user_maps : NULL;
    while (maps && user->materials.count <= slot)
        TRY(ARRAY_PUSH(user->materials, (MaterialSets){0}));
    for (uint32_t map = 0; slot < user->materials.count && map < SCREE_MAP_COUNT; map++) {
        /* Added before the old one is removed, so that an unchanged texture keeps its tiles. */
        TextureSet *set = NULL, **held = &user->materials.items[slot].of_map[map];
        if (maps && maps->assets[map])
            TRY(gpu_textures_add(textures, maps->assets[map], &set));
        gpu_textures_remove(textures, *held);
        *held = set;
        if (maps && maps->replaced >> map & 1)
            material->maps[map] = map_for_gpu(&maps->maps[map], set ? &set->textures[maps->maps[map].image] : NULL);
    }
    return SCREE_OK;
}
