/* Reads base colour maps from the asset that is being cooked, for one job. */
#ifndef SCREE_COOK_BAKING_TEXELS_H
#define SCREE_COOK_BAKING_TEXELS_H

#include "asset/texture.h"

/* What all jobs of a cook share for baking. */
typedef struct BakeContext {
    const ScreeAsset *asset; /* its textures are cooked */
    TexelCache *cache;
    float linear[256];             /* by sRGB value */
    _Atomic bool has_baked_colors; /* in any cluster */
} BakeContext;

/* `out` needs freeing even after a failure. */
ScreeResult bake_context_create(const ScreeAsset *asset, uint64_t cache_bytes, BakeContext *out);
void bake_context_free(BakeContext *context);

/* One mip of a map. */
typedef struct MapMip {
    uint32_t texture, mip;
    uint32_t size[2];
    MapWrap wraps[2];
} MapMip;

static inline MapMip map_mip(const AssetMap *map, uint32_t texture, TextureInfo info, uint32_t mip) {
    return (MapMip){texture, mip, {MAX(info.width >> mip, 1), MAX(info.height >> mip, 1)}, {map->wrap_u, map->wrap_v}};
}

/* Applies the map's transform, and keeps the result finite. */
void map_transform(const AssetMap *map, double u, double v, float out[2]);

/* Keeps small blocks of texels, so that few samples need the shared cache and its locks. */
typedef struct TexelReader {
    const BakeContext *context;
    struct TexelBlock *blocks;
    ScreeResult result; /* the first failure; from then on, samples are meaningless */
} TexelReader;

ScreeResult texel_reader_create(Arena *arena, const BakeContext *context, TexelReader *out);

/* A bilinear sample, in linear light. `uv` is from map_transform. */
Vec3 texel_reader_sample(TexelReader *reader, const MapMip *map, const float uv[2]);

/* The same, and its alpha. */
Vec3 texel_reader_sample_alpha(TexelReader *reader, const MapMip *map, const float uv[2], float *alpha);

#endif
