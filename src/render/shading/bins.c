#include "render/shading/bins.h"

_Static_assert(MAP_BINDING_COUNT == 2 * MAP_KIND_COUNT, "a texture and a sampler for each map");

static void bind_map(MaterialBin *bin, MapKind kind, ScreeTextureView view, ScreeSampler sampler) {
    bin->maps[kind] = (ScreeBinding){.binding = BIND_MAP_TEXTURES + kind, .view = view};
    bin->maps[MAP_KIND_COUNT + kind] = (ScreeBinding){.binding = BIND_MAP_SAMPLERS + kind, .sampler = sampler};
}

MaterialBins material_bins_begin(ScreeGraph *graph, const GpuTextures *textures, uint32_t most) {
    MaterialBin *items = scree_graph_allocate(graph, (most + (size_t)1) * sizeof *items);
    if (!items)
        return (MaterialBins){0};
    for (MapKind kind = 0; kind < MAP_KIND_COUNT; kind++)
        bind_map(&items[0], kind, texture_loader_blank(textures->loader), textures->blank_sampler);
    return (MaterialBins){.items = items, .count = 1};
}

Material material_bins_add(MaterialBins *bins, Material material, const MaterialMaps *maps) {
    MaterialMap *of_kind[MAP_KIND_COUNT] = {&material.base_color_map, &material.metallic_roughness_map,
                                            &material.normal_map, &material.occlusion_map, &material.emissive_map};
    MaterialBin bin = bins->items[0];
    material.bin = 0;
    for (MapKind kind = 0; maps && kind < MAP_KIND_COUNT; kind++) {
        const MapTexture *texture = maps->textures[kind];
        if (!texture)
            continue;
        material.bin = bins->count;
        bin.has_mask_map |= kind == MAP_BASE_COLOR && (material.flags & MATERIAL_MASKED);
        of_kind[kind]->slots = texture->resident.generation != 0;
        if (of_kind[kind]->slots)
            bind_map(&bin, kind, texture->resident_view, maps->samplers[kind]->sampler);
    }
    if (material.bin)
        bins->items[bins->count++] = bin;
    return material;
}
