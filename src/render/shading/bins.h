/* Without a resource table, a dispatch or a draw sees the maps of one material. Each material that has textures is a
 * bin of its own, and all the others share bin 0. */
#ifndef SCREE_RENDER_SHADING_BINS_H
#define SCREE_RENDER_SHADING_BINS_H

#include "render/layout.h"
#include "render/pass.h"
#include "render/shading/gpu_textures.h"

typedef struct MaterialBin {
    ScreeBinding maps[MAP_BINDING_COUNT];
    bool has_mask_map;
} MaterialBin;

/* One frame's. There are none on the full tier, or in a scene without textures. */
typedef struct MaterialBins {
    MaterialBin *items;
    uint32_t count;
    const Material *materials; /* by slot, each with its bin */
} MaterialBins;

/* Makes bin 0, and room for `most` more. If that fails there are none, and the graph has the error. */
MaterialBins material_bins_begin(ScreeGraph *graph, const GpuTextures *textures, uint32_t most);

/* Returns `material` with its bin, and with the maps marked that have loaded. `maps` may be NULL. */
Material material_bins_add(MaterialBins *bins, Material material, const MaterialMaps *maps);

#endif
