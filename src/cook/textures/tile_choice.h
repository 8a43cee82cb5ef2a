/* Chooses a tile's stored form, by encoding it and measuring the error. */
#ifndef SCREE_COOK_TEXTURES_TILE_CHOICE_H
#define SCREE_COOK_TEXTURES_TILE_CHOICE_H

#include "asset/tile_jpeg.h"

enum {
    TILE_SCRATCH_BYTES = 768 << 10 /* the most that one call takes, with its codecs */
};

typedef struct TilePolicy {
    bool may_lose;
    bool is_photograph; /* lossless is hardly ever the smaller form */
    /* Tried first, if not NULL. With a JPEG file's own settings and blocks, nearly the same coefficients come back. */
    const JpegQuantization *source;
} TilePolicy;

/* `encoder` is needed only if it may lose. The caller frees out->items, also after a failure. */
ScreeResult tile_encode(JpegEncoder *encoder, Texels texels, TilePolicy policy, ByteArray *out);

#endif
