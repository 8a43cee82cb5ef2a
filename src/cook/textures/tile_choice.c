#include "cook/textures/tile_choice.h"

#include <string.h>

/* A PSNR of 42 dB. */
static const double MAX_MEAN_SQUARED_ERROR = 4.1;

enum {
    SMALL_JPEG_BYTES = 800 /* little but headers and empty blocks, so the lossless form may be smaller */
};

static bool is_opaque(Texels texels) {
    uint32_t all = UINT32_MAX;
    for (size_t y = 0; y < texels.height; y++) {
        for (size_t x = 0; x < texels.width; x++) {
            uint32_t texel = 0;
            memcpy(&texel, texels.rgba + y * texels.row_bytes + x * 4, sizeof texel);
            all &= texel;
        }
    }
    return all >> 24 == 255;
}

static double mean_squared_error(Texels a, Texels b) {
    uint64_t sum = 0;
    for (size_t y = 0; y < a.height; y++) {
        const uint8_t *row_a = a.rgba + y * a.row_bytes, *row_b = b.rgba + y * b.row_bytes;
        int row_sum = 0;
        for (size_t i = 0; i < (size_t)a.width * 4; i++) {
            int16_t difference = (int16_t)(row_a[i] - row_b[i]); /* narrow, so that the loop vectorizes well */
            row_sum += difference * difference;
        }
        sum += (uint64_t)row_sum;
    }
    return (double)sum / (3.0 * a.width * a.height);
}

/* Leaves `out` empty unless the result is good enough. */
static ScreeResult try_jpeg(JpegEncoder *encoder, Texels texels, const JpegQuantization *quantization, Bytes *out) {
    JpegTile tile;
    TRY(jpeg_encoder_run(encoder, texels, quantization, &tile));
    if (tile.stored.size && mean_squared_error(texels, tile.decoded) <= MAX_MEAN_SQUARED_ERROR)
        *out = tile.stored;
    return SCREE_OK;
}

/* One step for all frequencies gives about the least squared error for its size. */
static ScreeResult find_jpeg(JpegEncoder *encoder, Texels texels, const JpegQuantization *source, Bytes *out) {
    static const uint8_t steps[] = {6, 4, 3};
    if (source)
        TRY(try_jpeg(encoder, texels, source, out));
    for (size_t i = 0; i < COUNT_OF(steps) && !out->size; i++) {
        JpegQuantization flat = {.chroma_span = {1, 1}};
        memset(flat.steps, steps[i], sizeof flat.steps);
        TRY(try_jpeg(encoder, texels, &flat, out));
    }
    return SCREE_OK;
}

ScreeResult tile_encode(JpegEncoder *encoder, Texels texels, TilePolicy policy, ByteArray *out) {
    Bytes jpeg = {0};
    *out = (ByteArray){0};
    if (policy.may_lose && is_opaque(texels))
        TRY(find_jpeg(encoder, texels, policy.source, &jpeg));
    if (!policy.is_photograph || jpeg.size < SMALL_JPEG_BYTES) {
        TRY(tile_encode_lossless(texels, out));
        if (!jpeg.size || out->count <= jpeg.size)
            return SCREE_OK;
        free(out->items);
    }
    TRY(ALLOCATE(out->items, jpeg.size));
    out->count = out->capacity = jpeg.size;
    memcpy(out->items, jpeg.start, jpeg.size);
    return SCREE_OK;
}
