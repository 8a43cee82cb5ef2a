/* The stored forms of one texture tile: lossless, or the JPEG of tile_jpeg.h. Safe on any thread. */
#ifndef SCREE_ASSET_TILE_CODEC_H
#define SCREE_ASSET_TILE_CODEC_H

#include "asset/texture_table.h"

enum {
    TILE_TEXEL_BYTES = STORED_TILE_SIZE * STORED_TILE_SIZE * 4,
    TILE_MAX_STORED_BYTES = TILE_TEXEL_BYTES + 4096,
    JPEG_FIRST_BYTE = 0xFF,
};

/* At most STORED_TILE_SIZE on a side. */
typedef struct Texels {
    uint8_t *rgba;
    uint32_t width, height;
    size_t row_bytes;
} Texels;

/* The size of tile `index` along a side of `size` texels. */
static inline uint32_t tile_extent(uint32_t size, uint32_t index) {
    return MIN(size - index * STORED_TILE_SIZE, STORED_TILE_SIZE);
}

/* The caller frees out->items, also after a failure. */
ScreeResult tile_encode_lossless(Texels texels, ByteArray *out);

/* Either form, of at least one byte. */
ScreeResult tile_decode(Bytes stored, Texels out);

#endif
