/* Materials as shaders read them. */
#ifndef SCREE_RENDER_GPU_SCENE_MATERIALS_H
#define SCREE_RENDER_GPU_SCENE_MATERIALS_H

#include "render/core/layout.h"
#include "render/textures/gpu_textures.h"

/* It is material `number` of the asset whose textures these are. `textures` may be NULL. */
Material material_for_gpu(const AssetMaterial *from, const TextureSet *textures, uint32_t number);

/* `texture` may be NULL, for none. */
MaterialMap map_for_gpu(const AssetMap *map, const VirtualTexture *texture);

#endif
