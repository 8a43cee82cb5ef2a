/* Keeps the textures of the maps that users have set in the renderer's catalog, for as long as a material has them. */
#ifndef SCREE_RENDER_GPU_SCENE_USER_TEXTURES_H
#define SCREE_RENDER_GPU_SCENE_USER_TEXTURES_H

#include "render/core/layout.h"
#include "render/textures/gpu_textures.h"
#include "scene/scene.h"

typedef struct MaterialSets {
    TextureSet *of_map[SCREE_MAP_COUNT]; /* or NULL */
} MaterialSets;

/* All zero is empty. */
typedef struct UserTextures {
    Array(MaterialSets) materials; /* by slot, up to the last that has had such a map */
} UserTextures;

/* The sets themselves go with their GpuTextures. */
void user_textures_free(UserTextures *user);

/* Follows a change to a material slot, which may now be empty, and writes the user's maps into its GPU form. */
ScreeResult user_textures_update(UserTextures *user, GpuTextures *textures, const ScreeScene *scene, uint32_t slot,
                                 Material *material);

#endif
