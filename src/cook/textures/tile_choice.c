#include "cook/textures/tile_choice.h"

#include <string.h>

/* A PSNR of 42 dB. */
static const double MAX_MEAN_SQUARED_ERROR = 4.1;

enum {
    SMALL_JPEG_BYTES = 700 /* mostly headers, so the lossless form may be smaller */
};

typedef struct Scratch {
    uint8_t stored[TILE_MAX_STORED_BYTES], decoded[TILE_TEXEL_BYTES];
    size_t size; /* 0 until a JPEG is good enough */
} Scratch;

static bool is_opaque(Texels texels) {
    uint8_t alpha = 255;
    for (size_t y = 0; y < texels.height; y++)
        for (size_t x = 0; x < texels.width; x++)
            alpha &= texels.rgba[y * texels.row_bytes + x * 4 + 3];
    return alpha == 255;
}

static double mean_squared_error(Texels a, Texels b) {
    uint64_t sum = 0;
    for (size_t y = 0; y < a.height; y++) {
        const uint8_t *row_a = a.rgba + y * a.row_bytes, *row_b = b.rgba + y * b.row_bytes;
        int row_sum = 0;
        for (size_t i = 0; i < (size_t)a.width * 4; i++)
            row_sum += (row_a[i] - row_b[i]) * (row_a[i] - row_b[i]);
        sum += (uint64_t)row_sum;
    }
    return (double)sum / (3.0 * a.width * a.height);
}

static ScreeResult try_jpeg(Texels texels, const JpegQuantization *quantization, Scratch *scratch) {
    TRY(tile_encode_jpeg(texels, quantization, scratch->stored, &scratch->size));
    if (!scratch->size)
        return SCREE_OK;
    Texels decoded = {scratch->decoded, texels.width, texels.height, (size_t)texels.width * 4};
    TRY(tile_decode_jpeg((Bytes){scratch->stored, scratch->size}, decoded));
    if (mean_squared_error(texels, decoded) > MAX_MEAN_SQUARED_ERROR)
        scratch->size = 0;
    return SCREE_OK;
}

/* One step for all frequencies gives the least error for its size, and no frequency that a magnified view shows is
 * favoured. */
static ScreeResult find_jpeg(Texels texels, const JpegQuantization *source, Scratch *scratch) {
    static const uint8_t steps[] = {6, 4, 3};
    if (source)
        TRY(try_jpeg(texels, source, scratch));
    for (size_t i = 0; i < COUNT_OF(steps) && !scratch->size; i++) {
        JpegQuantization flat = {.chroma_span = {1, 1}};
        memset(flat.steps, steps[i], sizeof flat.steps);
        TRY(try_jpeg(texels, &flat, scratch));
    }
    return SCREE_OK;
}

static ScreeResult choose(Texels texels, TilePolicy policy, Scratch *scratch, ByteArray *out) {
    TRY(find_jpeg(texels, policy.source, scratch));
    if (!policy.is_photograph || scratch->size < SMALL_JPEG_BYTES) {
        TRY(tile_encode_lossless(texels, out));
        if (!scratch->size || out->count <= scratch->size)
            return SCREE_OK;
        free(out->items);
    }
    TRY(ALLOCATE(out->items, scratch->size));
    out->count = out->capacity = scratch->size;
    memcpy(out->items, scratch->stored, scratch->size);
    return SCREE_OK;
}

ScreeResult tile_encode(Texels texels, TilePolicy policy, ByteArray *out) {
    *out = (ByteArray){0};
    if (!policy.may_lose || !is_opaque(texels))
        return tile_encode_lossless(texels, out);
    Scratch *scratch = NULL;
    TRY(ALLOCATE(scratch, 1));
    ScreeResult result = choose(texels, policy, scratch, out);
    free(scratch);
    return result;
}
