/* Materials as shaders read them. */
#ifndef SCREE_RENDER_SHADING_MATERIALS_H
#define SCREE_RENDER_SHADING_MATERIALS_H

#include "asset/stage.h"
#include "render/layout.h"

Material material_for_gpu(const StageMaterial *from);

#endif
