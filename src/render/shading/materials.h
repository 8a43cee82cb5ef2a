/* Materials as shaders read them. */
#ifndef SCREE_RENDER_SHADING_MATERIALS_H
#define SCREE_RENDER_SHADING_MATERIALS_H

#include "render/layout.h"
#include "render/shading/gpu_textures.h"

/* `maps` may be NULL. */
Material material_for_gpu(const StageMaterial *from, const MaterialMaps *maps);

#endif
