#include "render/shading/bins.h"

#include "asset/compress.h"

#include <string.h>

_Static_assert(MAP_BINDING_COUNT == 2 * MAP_KIND_COUNT, "a texture and a sampler for each map");

static void bind_map(MaterialBin *bin, MapKind kind, ScreeTextureView view, ScreeSampler sampler) {
    bin->maps[kind] = (ScreeBinding){.binding = BIND_MAP_TEXTURES + kind, .view = view};
    bin->maps[MAP_KIND_COUNT + kind] = (ScreeBinding){.binding = BIND_MAP_SAMPLERS + kind, .sampler = sampler};
}

MaterialBins material_bins_begin(ScreeGraph *graph, const GpuTextures *textures, uint32_t most) {
    MaterialBin *items = scree_graph_allocate(graph, (most + (size_t)1) * sizeof *items);
    size_t hash_size = 2 * (size_t)most + 1;
    uint32_t *hash_table = scree_graph_allocate(graph, hash_size * sizeof *hash_table);
    if (!items || !hash_table)
        return (MaterialBins){0};
    for (MapKind kind = 0; kind < MAP_KIND_COUNT; kind++)
        bind_map(&items[0], kind, texture_loader_blank(textures->loader), textures->blank_sampler);
    return (MaterialBins){.items = items, .count = 1, .hash_table = hash_table, .hash_size = hash_size};
}

static uint32_t add_bin(MaterialBins *bins, const MaterialMaps *maps) {
    MaterialBin *bin = &bins->items[bins->count];
    *bin = bins->items[0];
    bin->source = maps;
    for (MapKind kind = 0; kind < MAP_KIND_COUNT; kind++)
        if (maps->textures[kind] && maps->textures[kind]->resident.generation)
            bind_map(bin, kind, maps->textures[kind]->resident_view, maps->samplers[kind]->sampler);
    return bins->count++;
}

static uint32_t find_or_add_bin(MaterialBins *bins, const MaterialMaps *maps) {
    size_t at = bytes_checksum(maps, sizeof *maps) % bins->hash_size;
    while (bins->hash_table[at] && memcmp(bins->items[bins->hash_table[at]].source, maps, sizeof *maps) != 0)
        at = (at + 1) % bins->hash_size;
    if (!bins->hash_table[at])
        bins->hash_table[at] = add_bin(bins, maps);
    return bins->hash_table[at];
}

Material material_bins_add(MaterialBins *bins, Material material, const MaterialMaps *maps, bool is_blended) {
    MaterialMap *of_kind[MAP_KIND_COUNT] = {&material.base_color_map, &material.metallic_roughness_map,
                                            &material.normal_map, &material.occlusion_map, &material.emissive_map};
    bool has_textures = false;
    for (MapKind kind = 0; maps && kind < MAP_KIND_COUNT; kind++) {
        if (!maps->textures[kind])
            continue;
        has_textures = true;
        of_kind[kind]->slots = maps->textures[kind]->resident.generation != 0;
    }
    material.bin = 0;
    if (has_textures) {
        material.bin = find_or_add_bin(bins, maps);
        MaterialBin *bin = &bins->items[material.bin];
        bin->has_mask_map |= maps->textures[MAP_BASE_COLOR] && (material.flags & MATERIAL_MASKED);
        bin->is_solid |= !is_blended;
    }
    return material;
}
