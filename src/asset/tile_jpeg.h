/* The lossy form of a texture tile: a baseline JPEG with the standard's Huffman tables, which it leaves out. */
#ifndef SCREE_ASSET_TILE_JPEG_H
#define SCREE_ASSET_TILE_JPEG_H

#include "asset/tile_codec.h"

/* How JPEG loses detail. */
typedef struct JpegQuantization {
    uint8_t steps[2][64];   /* for luma and chroma, by rows of DCT coefficients; never 0 */
    uint8_t chroma_span[2]; /* the texels across and down that share a chroma sample: 1 or 2 */
} JpegQuantization;

/* For one thread at a time. Keep it for several tiles: a new one asks the CPU for its features, which is slow in a
 * virtual machine. */
typedef struct JpegEncoder JpegEncoder;

/* `out` needs destroying even after a failure. */
ScreeResult jpeg_encoder_create(JpegEncoder **out);
void jpeg_encoder_destroy(JpegEncoder *encoder);

typedef struct JpegTile {
    Bytes stored;   /* empty if it would exceed TILE_MAX_STORED_BYTES */
    Texels decoded; /* what a reader will get */
} JpegTile;

/* Ignores alpha. `out` is valid until the next call. After a failure, the encoder can only be destroyed. */
ScreeResult jpeg_encoder_run(JpegEncoder *encoder, Texels texels, const JpegQuantization *quantization, JpegTile *out);

/* Safe on any thread. */
ScreeResult tile_decode_jpeg(Bytes stored, Texels out);

#endif
