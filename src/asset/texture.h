/* Cooked textures. Each mip is cut into tiles that are stored and checked one by one, so any part of a texture can be
 * read at a cost set by that part. Readers see rectangles of texels, and never the tiles or their codecs. */
#ifndef SCREE_ASSET_TEXTURE_H
#define SCREE_ASSET_TEXTURE_H

#include <scree/asset.h>

#include "asset/description.h"

/* One image, as one or more maps use it. Texels are RGBA with 8 bits each and straight alpha. The mips go down to one
 * texel, each half the size of the one before, rounded down. */
typedef struct TextureInfo {
    const char *name; /* of its image; may be NULL */
    uint32_t width, height, mip_count;
    bool is_srgb;
    bool is_mask; /* its mips keep its alpha-test coverage, but those of under 8 texels on both sides cannot */
} TextureInfo;

typedef struct TexelRect {
    uint32_t mip, x, y, width, height; /* within that mip */
} TexelRect;

uint32_t asset_texture_count(const ScreeAsset *asset);
TextureInfo asset_texture_info(const ScreeAsset *asset, uint32_t texture);
/* NO_INDEX if the material has no such map. */
uint32_t asset_map_texture(const ScreeAsset *asset, uint32_t material, MapKind kind);

/* Whether its smallest mips have no transparency. False if they cannot be read. */
bool asset_texture_is_opaque(const ScreeAsset *asset, uint32_t texture);

/* Decoded tiles of any assets, up to a limit in bytes. Safe on any thread. */
typedef struct TexelCache TexelCache;

ScreeResult texel_cache_create(uint64_t limit_bytes, TexelCache **out);
void texel_cache_destroy(TexelCache *cache);

/* Call before the asset is destroyed, once no thread reads it through this cache. */
void texel_cache_forget(TexelCache *cache, const ScreeAsset *asset);

/* Copies a rectangle of texels into rows that are `row_bytes` apart. A texel is the same in every rectangle. A tile
 * that is damaged or unreadable gives an error that begins with the file's path, and is tried again next time. */
ScreeResult texel_cache_read(TexelCache *cache, const ScreeAsset *asset, uint32_t texture, TexelRect rect,
                             uint8_t *texels, size_t row_bytes);

#endif
