/* Where stored tiles are: in the asset's spill after cooking, or in its file. Either way an index of fixed-size entries
 * finds them, and is read entry by entry, so nothing has to load first. */
#ifndef SCREE_ASSET_TILE_STORE_H
#define SCREE_ASSET_TILE_STORE_H

#include "asset/asset.h"
#include "asset/container.h"
#include "base/jobs.h"

#define TILE_INDEX_SECTION "tile index"
#define TILE_DATA_SECTION "tile data"

/* Puts one row of a grid's stored tiles in the spill. Safe on any thread. */
ScreeResult tile_row_put(Spill *spill, const ByteArray *tiles, uint32_t count, Blob *out);

/* Completes a table whose textures have all their rows. */
ScreeResult tiles_finish(TextureTable *table);

/* Completes a table that was read from a file. A section that the file lacks is NULL. */
ScreeResult tiles_locate(ScreeAsset *asset, const Section *index, const Section *data);

/* Decodes a tile into rows of RGBA texels without gaps. Errors begin with the file's path. Safe on any thread. */
ScreeResult asset_tile_load(const ScreeAsset *asset, TileAddress tile, uint8_t *texels);

/* Compares every tile with its checksum. */
ScreeResult asset_tiles_verify(const ScreeAsset *asset, Jobs *jobs);

uint64_t tile_index_bytes(const TextureTable *table);

/* Writes the index section and then the data section. `report` gets the fraction that is written. */
typedef ScreeResult TileReport(const void *user, double fraction);
ScreeResult asset_tiles_write(const ScreeAsset *asset, FileWriter *writer, TileReport *report, const void *user);

#endif
