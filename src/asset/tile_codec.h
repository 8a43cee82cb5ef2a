/* The stored forms of one texture tile: a baseline JPEG file, or lossless. Safe on any thread. */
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

/* How JPEG loses detail. */
typedef struct JpegQuantization {
    uint8_t steps[2][64];   /* for luma and chroma, by rows of DCT coefficients; never 0 */
    uint8_t chroma_span[2]; /* the texels across and down that share a chroma sample: 1 or 2 */
} JpegQuantization;

/* The size of tile `index` along a side of `size` texels. */
static inline uint32_t tile_extent(uint32_t size, uint32_t index) {
    return MIN(size - index * STORED_TILE_SIZE, STORED_TILE_SIZE);
}

/* The caller frees out->items, also after a failure. */
ScreeResult tile_encode_lossless(Texels texels, ByteArray *out);

/* Ignores alpha. `stored` holds TILE_MAX_STORED_BYTES; the size is 0 if that is too little. */
ScreeResult tile_encode_jpeg(Texels texels, const JpegQuantization *quantization, uint8_t *stored, size_t *size);

ScreeResult tile_decode_jpeg(Bytes stored, Texels out);

/* Either form, of at least one byte. */
ScreeResult tile_decode(Bytes stored, Texels out);

#endif
