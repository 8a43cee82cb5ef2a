/* An asset's textures, and how their mips are cut into numbered tiles. docs/file-format.md has the same rules. */
#ifndef SCREE_ASSET_TEXTURE_TABLE_H
#define SCREE_ASSET_TEXTURE_TABLE_H

#include "asset/archive.h"
#include "asset/description.h"
#include "base/spill.h"

enum {
    TEXTURE_MAX_SIZE = 32768,
    TEXTURE_MAX_MIPS = 16,
    STORED_TILE_SIZE = 128,
    TAIL_MAX_MIPS = 6, /* the mips of under 64 texels on a side share one tile, the mip tail */
    TEXTURE_MAX_GRIDS = TEXTURE_MAX_MIPS - TAIL_MAX_MIPS + 1,
};

typedef struct AssetTexture {
    const char *name; /* may be NULL */
    uint32_t width, height;
    bool is_srgb, is_mask;
    uint32_t first_tiles[TEXTURE_MAX_GRIDS]; /* of each grid; from texture_table_number */
    Blob *rows; /* each row of tiles of each grid, finest grid first, in the asset's spill; NULL if it is in a file */
} AssetTexture;

typedef struct MaterialTextures {
    uint32_t of_map[MAP_KIND_COUNT]; /* or NO_INDEX */
} MaterialTextures;

typedef struct TextureTable {
    Array(AssetTexture) list;
    Array(MaterialTextures) materials; /* any after these have no textures */
    Arena names;
    uint32_t tile_count;
    uint64_t data_bytes;                /* of all stored tiles */
    uint64_t index_offset, data_offset; /* of the sections, if the tiles are in a file */
} TextureTable;

/* The tiles of one mip or, in a texture's last grid, the one tile that holds its remaining mips from top to bottom. */
typedef struct TileGrid {
    uint32_t width, height; /* in texels */
    uint32_t columns, rows;
    uint32_t first_row; /* in AssetTexture.rows */
} TileGrid;

typedef struct TileAddress {
    uint32_t texture, grid, column, row;
} TileAddress;

static inline uint32_t texture_mip_size(uint32_t size, uint32_t mip) {
    return size >> mip ? size >> mip : 1;
}

uint32_t texture_mip_count(const AssetTexture *texture);

/* The number of the last grid, and of the first mip in it. Earlier grids have the numbers of their mips. */
uint32_t texture_tail(const AssetTexture *texture);

TileGrid texture_grid(const AssetTexture *texture, uint32_t grid);
uint32_t texture_row_count(const AssetTexture *texture);

/* The row of texels at which a mip begins in its grid. */
uint32_t texture_mip_top(const AssetTexture *texture, uint32_t mip);

/* Visits each grid in the order of its tiles' numbers: every mip tail, and then ever larger mips. */
typedef ScreeResult GridVisitor(void *user, uint32_t texture, uint32_t grid);
ScreeResult texture_table_visit(const TextureTable *table, GridVisitor *visit, void *user);

/* Sets first_tiles and tile_count. */
ScreeResult texture_table_number(TextureTable *table);

/* The `textures` section. */
void texture_table_transfer(Archive *archive, ScreeAsset *asset);
ScreeResult texture_table_check(const ScreeAsset *asset);

void texture_drop_rows(AssetTexture *texture, Spill *spill);
void texture_table_free(TextureTable *table, Spill *spill);

#endif
