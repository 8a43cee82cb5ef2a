/* The lossless form: each channel is predicted by the median edge detector of LOCO-I (Weinberger, Seroussi and Sapiro,
 * 2000), and the residuals go through zstd, one plane after another so that each gets its own Huffman code. */
#include "asset/tile_codec.h"

#include "asset/check.h"
#include "asset/tile_jpeg.h"

#include <string.h>

/* The first stored byte. Colour channels move together in a photograph, but not in a normal map. */
enum {
    HAS_ALPHA = 1,
    RED_LESS_GREEN = 2,
    BLUE_LESS_GREEN = 4,
    ALL_FLAGS = 7,
};

static inline uint8_t predict(int left, int above, int corner) {
    int low = MIN(left, above), high = MAX(left, above), plane = left + above - corner;
    return (uint8_t)CLAMP(plane, low, high);
}

/* Texels outside the tile count as zero. */
static const uint8_t *row_above(Texels texels, size_t y) {
    static const uint8_t zeros[STORED_TILE_SIZE * 4];
    return y ? texels.rgba + (y - 1) * texels.row_bytes : zeros;
}

static void find_residuals(Texels texels, uint8_t *planes) {
    size_t width = texels.width, count = width * texels.height;
    for (size_t y = 0; y < texels.height; y++) {
        const uint8_t *row = texels.rgba + y * texels.row_bytes, *above = row_above(texels, y);
        uint8_t residuals[STORED_TILE_SIZE * 4];
        for (size_t i = 0; i < 4; i++)
            residuals[i] = row[i] - above[i];
        for (size_t i = 4; i < width * 4; i++)
            residuals[i] = row[i] - predict(row[i - 4], above[i], above[i - 4]);
        for (size_t channel = 0; channel < 4; channel++)
            for (size_t x = 0; x < width; x++)
                planes[channel * count + y * width + x] = residuals[x * 4 + channel];
    }
}

/* Subtracts green's residuals if that makes the plane's smaller, and says whether it did. */
static bool decorrelate(uint8_t *plane, const uint8_t *green, size_t count) {
    int gain = 0;
    for (size_t i = 0; i < count; i++)
        gain += abs((int8_t)plane[i]) - abs((int8_t)(plane[i] - green[i]));
    for (size_t i = 0; i < count && gain > 0; i++)
        plane[i] -= green[i];
    return gain > 0;
}

static bool is_opaque(const uint8_t *residuals, size_t count) {
    uint8_t others = 0;
    for (size_t i = 1; i < count; i++)
        others |= residuals[i];
    return residuals[0] == 255 && !others;
}

ScreeResult tile_encode_lossless(Texels texels, ByteArray *out) {
    size_t count = (size_t)texels.width * texels.height;
    uint8_t *planes = NULL;
    *out = (ByteArray){0};
    TRY(ALLOCATE(planes, count * 4));
    find_residuals(texels, planes);
    uint8_t flags = is_opaque(planes + 3 * count, count) ? 0 : HAS_ALPHA;
    flags |= decorrelate(planes, planes + count, count) ? RED_LESS_GREEN : 0;
    flags |= decorrelate(planes + 2 * count, planes + count, count) ? BLUE_LESS_GREEN : 0;
    Bytes pieces[4];
    for (size_t i = 0; i < 4; i++)
        pieces[i] = (Bytes){planes + i * count, count};
    ByteArray frame;
    ScreeResult result = compress_pieces(pieces, flags & HAS_ALPHA ? 4 : 3, 0, &frame);
    if (result == SCREE_OK)
        result = ALLOCATE(out->items, 1 + frame.count);
    if (result == SCREE_OK) {
        out->count = out->capacity = 1 + frame.count;
        out->items[0] = flags;
        memcpy(out->items + 1, frame.items, frame.count);
    }
    free(frame.items);
    free(planes);
    return result;
}

static void add_predictions(const uint8_t *planes, uint8_t flags, Texels out) {
    size_t width = out.width, count = width * out.height;
    uint8_t to_red = flags & RED_LESS_GREEN ? 255 : 0, to_blue = flags & BLUE_LESS_GREEN ? 255 : 0;
    for (size_t y = 0; y < out.height; y++) {
        uint8_t *row = out.rgba + y * out.row_bytes;
        const uint8_t *above = row_above(out, y), *from = planes + y * width;
        uint8_t left[4] = {0}, corner[4] = {0};
        for (size_t x = 0; x < width; x++, row += 4, above += 4) {
            uint8_t green = from[count + x];
            left[0] = (uint8_t)(predict(left[0], above[0], corner[0]) + from[x] + (green & to_red));
            left[1] = predict(left[1], above[1], corner[1]) + green;
            left[2] = (uint8_t)(predict(left[2], above[2], corner[2]) + from[2 * count + x] + (green & to_blue));
            left[3] = flags & HAS_ALPHA ? predict(left[3], above[3], corner[3]) + from[3 * count + x] : 255;
            for (size_t i = 0; i < 4; i++) {
                corner[i] = above[i];
                row[i] = left[i];
            }
        }
    }
}

ScreeResult tile_decode(Bytes stored, Texels out) {
    uint8_t flags = stored.start[0];
    if (flags == JPEG_FIRST_BYTE)
        return tile_decode_jpeg(stored, out);
    REQUIRE(flags <= ALL_FLAGS, "it has the unknown form %u", flags);
    size_t size = (size_t)out.width * out.height * (flags & HAS_ALPHA ? 4 : 3);
    ByteArray planes;
    ScreeResult result = compress_expand((Bytes){stored.start + 1, stored.size - 1}, size, 0, &planes);
    if (result == SCREE_OK && planes.count != size)
        result = FAIL(SCREE_ERROR_FORMAT, "it has too few texels");
    if (result == SCREE_OK)
        add_predictions(planes.items, flags, out);
    free(planes.items);
    return result;
}
