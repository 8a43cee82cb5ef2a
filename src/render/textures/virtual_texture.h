/* The virtual textures of a scene's assets, and the keys of their tiles; see layout.h. */
#ifndef SCREE_RENDER_TEXTURES_VIRTUAL_TEXTURE_H
#define SCREE_RENDER_TEXTURES_VIRTUAL_TEXTURE_H

#include "asset/texture.h"
#include "base/ranges.h"
#include "render/textures/tile_cells.h"

typedef struct VirtualTexture {
    const ScreeAsset *asset;
    uint32_t number; /* in the asset */
    TextureInfo info;
    uint32_t first_key;
    uint32_t column_bits, row_bits; /* at mip 0 */
    uint32_t tail;                  /* the first mip in the mip tail */
    bool pins_tail;                 /* as the resident fallback */
} VirtualTexture;

typedef struct Tile {
    const VirtualTexture *texture;
    uint32_t mip, column, row;
} Tile;

/* The textures of one asset, which it keeps alive. */
typedef struct TextureSet {
    struct TextureSet *next;
    ScreeAsset *asset;
    uint32_t user_count; /* models and maps */
    Range keys;          /* one less than its tiles' */
    CellCounts tiles;
    uint32_t count, pinned_tails;
    uint32_t next_tail; /* the first texture whose tail has not been prefetched */
    VirtualTexture textures[];
} TextureSet;

/* All zero is empty. */
typedef struct TextureCatalog {
    TextureSet *sets; /* a list */
    Ranges keys;
    CellCounts tiles; /* of all textures */
    uint32_t pinned_tails;
} TextureCatalog;

/* The asset must have textures. Their tails are pinned while the catalog has fewer than `max_pinned_tails`. */
ScreeResult texture_catalog_add(TextureCatalog *catalog, const ScreeAsset *asset, uint32_t max_pinned_tails,
                                TextureSet **out);
void texture_catalog_remove(TextureCatalog *catalog, TextureSet *set);

/* False if no tile has the key, as happens in feedback that is older than a model's removal. */
bool texture_catalog_find(const TextureCatalog *catalog, uint32_t key, Tile *out);

static inline Tile tile_tail(const VirtualTexture *texture) {
    return (Tile){texture, texture->tail, 0, 0};
}

static inline bool tile_is_tail(Tile tile) {
    return tile.mip == tile.texture->tail;
}

uint32_t tile_key(Tile tile);

/* The tile of the next coarser mip that covers this one. A tail has none. */
Tile tile_parent(Tile tile);

/* Its size with its border, as a rectangle at the origin. */
ScreeRect tile_rect(Tile tile);

/* Fills tile_rect() in tightly packed RGBA rows. Safe on any thread. */
ScreeResult tile_assemble(Tile tile, TexelCache *cache, uint8_t *texels);

#endif
