/* Without a resource table, a dispatch or a draw sees the maps of one material. Materials with the same textures and
 * samplers share a bin, and those without any have bin 0. */
#ifndef SCREE_RENDER_SHADING_BINS_H
#define SCREE_RENDER_SHADING_BINS_H

#include "render/layout.h"
#include "render/pass.h"
#include "render/shading/gpu_textures.h"

typedef struct MaterialBin {
    ScreeBinding maps[MAP_BINDING_COUNT];
    const MaterialMaps *source; /* of its first material */
    bool has_mask_map;
    bool is_solid; /* one of its materials is not blended, so clusters may show it */
} MaterialBin;

/* One frame's. There are none on the full tier, or in a scene without textures. */
typedef struct MaterialBins {
    MaterialBin *items;
    uint32_t count;
    const Material *materials; /* by slot, each with its bin */
    uint32_t *hash_table;      /* of bins by their maps, with linear probing; 0 is empty */
    size_t hash_size;
} MaterialBins;

/* Makes bin 0, and room for `most` more. If that fails there are none, and the graph has the error. */
MaterialBins material_bins_begin(ScreeGraph *graph, const GpuTextures *textures, uint32_t most);

/* Returns `material` with its bin, and with the maps marked that have loaded. `maps` may be NULL. */
Material material_bins_add(MaterialBins *bins, Material material, const MaterialMaps *maps, bool is_blended);

#endif
