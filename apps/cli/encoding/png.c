#include "png.h"

#include "../authors.h"
#include "deflate.h"

#include <errno.h>
#include <libdeflate.h>
#include <string.h>

enum {
    COLOR_TYPE_GREY = 0,
    COLOR_TYPE_RGB = 2,
    COLOR_TYPE_RGBA = 6,
    FILTER_SUB = 1,
    FILTER_PAETH = 4,
    STRIP_BYTES = 400000, /* of rows that are filtered and compressed together, while they are in the cache */
    MAX_CHUNK_BYTES = 1 << 30,
    MAX_DEPTH_STEP = 65535,
};

static void store_big_endian(uint8_t bytes[4], uint32_t value) {
    for (int i = 0; i < 4; i++)
        bytes[i] = (uint8_t)(value >> (24 - 8 * i));
}

static bool write_chunk(FILE *stream, const char *type, const void *data, size_t size) {
    uint8_t length[4], check[4];
    store_big_endian(length, (uint32_t)size);
    store_big_endian(check, libdeflate_crc32(libdeflate_crc32(0, type, 4), data, size));
    return fwrite(length, 4, 1, stream) == 1 && fwrite(type, 4, 1, stream) == 1 &&
           fwrite(data, 1, size, stream) == size && fwrite(check, 4, 1, stream) == 1;
}

static bool write_header(FILE *stream, uint32_t width, uint32_t height, uint8_t bits, uint8_t color_type) {
    uint8_t header[13] = {[8] = bits, [9] = color_type};
    store_big_endian(header, width);
    store_big_endian(header + 4, height);
    return fputs(PNG_SIGNATURE, stream) != EOF && write_chunk(stream, "IHDR", header, sizeof header) &&
           write_chunk(stream, "tEXt", PNG_MARK, sizeof PNG_MARK - 1);
}

/* ---- Colour ---- */

/* Of the three, the nearest to left + above - corner. This form stays within 8 bits, so it vectorizes well. */
static inline uint8_t paeth(uint8_t left, uint8_t above, uint8_t corner) {
    uint8_t low = left < above ? left : above, high = left < above ? above : left;
    uint8_t clamped_up = corner > low ? corner : low, clamped = clamped_up < high ? clamped_up : high;
    uint8_t rise = (uint8_t)(clamped - low), fall = (uint8_t)(high - clamped);
    uint8_t half_rise = rise / 2, half_fall = fall / 2;
    uint8_t unless_low = rise <= half_fall ? high : clamped;
    return fall <= half_rise ? low : unless_low;
}

static void filter_rgba(const uint8_t *restrict row, const uint8_t *restrict above, size_t width,
                        uint8_t *restrict residuals) {
    for (size_t i = 0; i < 4; i++)
        residuals[i] = (uint8_t)(row[i] - above[i]);
    for (size_t i = 4; i < 4 * width; i++)
        residuals[i] = (uint8_t)(row[i] - paeth(row[i - 4], above[i], above[i - 4]));
}

/* Works on two pixels at a time in a little-endian word, so it may read and write 8 bytes past the rows. */
static void drop_alpha(const uint8_t *restrict rgba, size_t width, uint8_t *restrict rgb) {
    for (size_t x = 0; x < width; x += 2) {
        uint64_t pair;
        memcpy(&pair, rgba + 4 * x, 8);
        pair = (pair & 0xFFFFFF) | (pair >> 32 << 24);
        memcpy(rgb + 3 * x, &pair, 8);
    }
}

/* `residuals` is a row of scratch memory, and `zeros` is the row above the first. */
static void filter_rows(const ColorImage *image, size_t first, size_t end, const uint8_t *zeros, uint8_t *residuals,
                        uint8_t *out) {
    for (size_t y = first; y < end; y++) {
        const uint8_t *row = image->rgba + y * image->pitch;
        *out++ = FILTER_PAETH;
        filter_rgba(row, y ? row - image->pitch : zeros, image->width, image->has_alpha ? out : residuals);
        if (!image->has_alpha)
            drop_alpha(residuals, image->width, out);
        out += (size_t)image->width * (image->has_alpha ? 4 : 3);
    }
}

/* One zlib stream, with a chunk for each strip. */
static bool write_strips(FILE *stream, const ColorImage *image, Scratch *scratch) {
    size_t row_bytes = 1 + (size_t)image->width * (image->has_alpha ? 4 : 3), rgba_bytes = 4 * (size_t)image->width + 8;
    size_t strip_rows = STRIP_BYTES / row_bytes + 1, strip_bytes = strip_rows * row_bytes + 8;
    DeflateTable *table = scratch_reserve(scratch, sizeof *table + 2 * rgba_bytes + strip_bytes + 2 +
                                                       deflate_part_bound(strip_bytes) + 4);
    if (!table)
        return false;
    uint8_t *zeros = memset(table + 1, 0, 2 * rgba_bytes), *residuals = zeros + rgba_bytes;
    uint8_t *filtered = residuals + rgba_bytes, *packed = filtered + strip_bytes, *at = packed;
    *at++ = 0x78; /* zlib's header: Deflate, at its fastest */
    *at++ = 0x01;
    uint32_t adler = 1;
    for (size_t first = 0; first < image->height; first += strip_rows, at = packed) {
        bool is_last = first + strip_rows >= image->height;
        size_t rows = is_last ? image->height - first : strip_rows;
        filter_rows(image, first, first + rows, zeros, residuals, filtered);
        adler = libdeflate_adler32(adler, filtered, rows * row_bytes);
        at += deflate_part(table, filtered, rows * row_bytes, is_last, at);
        store_big_endian(at, adler);
        if (!write_chunk(stream, "IDAT", packed, (size_t)(at - packed) + (is_last ? 4 : 0)))
            return false;
    }
    return true;
}

bool write_color_png(FILE *stream, const ColorImage *image, Scratch *scratch) {
    const uint8_t perceptual_intent = 0;
    return write_header(stream, image->width, image->height, 8, image->has_alpha ? COLOR_TYPE_RGBA : COLOR_TYPE_RGB) &&
           write_chunk(stream, "sRGB", &perceptual_intent, 1) && write_strips(stream, image, scratch) &&
           write_chunk(stream, "IEND", "", 0);
}

/* ---- Depth ---- */

static void quantize_row(const float *restrict depth, size_t width, double scale, uint16_t *restrict steps,
                         UnfitDepths *unfit) {
    /* Clamping as floats first keeps the conversion defined, and lets the loop vectorize. */
    const float beyond = (float)((MAX_DEPTH_STEP + 2) / scale);
    uint32_t too_near = 0, too_far = 0;
    for (size_t x = 0; x < width; x++) {
        float ahead = depth[x] > 0 ? depth[x] : 0, clamped = ahead < beyond ? ahead : beyond;
        int32_t step = (int32_t)((double)clamped * scale + 0.5);
        too_near += (step == 0) & (depth[x] != 0);
        too_far += step > MAX_DEPTH_STEP;
        steps[x] = (uint16_t)(step > MAX_DEPTH_STEP ? 0 : step);
    }
    unfit->too_near += too_near;
    unfit->too_far += too_far;
}

/* `steps` begins with a zero, which is the left neighbour of the first pixel. */
static void filter_steps(const uint16_t *restrict steps, size_t width, uint8_t *restrict out) {
    *out++ = FILTER_SUB;
    for (size_t x = 0; x < width; x++) {
        out[2 * x] = (uint8_t)((steps[x + 1] >> 8) - (steps[x] >> 8));
        out[2 * x + 1] = (uint8_t)(steps[x + 1] - steps[x]);
    }
}

/* The steps across a plane repeat, so here libdeflate's search for matches halves the file. */
bool write_depth_png(FILE *stream, const DepthImage *image, Scratch *scratch, UnfitDepths *unfit) {
    size_t width = image->width, row_bytes = 1 + 2 * width, filtered_bytes = row_bytes * image->height;
    size_t capacity = libdeflate_zlib_compress_bound(NULL, filtered_bytes);
    uint16_t *steps = scratch_reserve(scratch, (width + 1) * sizeof *steps + filtered_bytes + capacity);
    struct libdeflate_compressor *compressor = steps ? libdeflate_alloc_compressor(1) : NULL;
    if (!compressor) {
        errno = ENOMEM;
        return false;
    }
    uint8_t *filtered = (uint8_t *)(steps + width + 1), *packed = filtered + filtered_bytes;
    steps[0] = 0;
    for (size_t y = 0; y < image->height; y++) {
        quantize_row(image->depth + y * width, width, image->scale, steps + 1, unfit);
        filter_steps(steps, width, filtered + y * row_bytes);
    }
    size_t size = libdeflate_zlib_compress(compressor, filtered, filtered_bytes, packed, capacity);
    libdeflate_free_compressor(compressor);

    bool ok = write_header(stream, image->width, image->height, 16, COLOR_TYPE_GREY);
    for (size_t at = 0; ok && at < size; at += MAX_CHUNK_BYTES)
        ok = write_chunk(stream, "IDAT", packed + at, size - at < MAX_CHUNK_BYTES ? size - at : MAX_CHUNK_BYTES);
    return ok && write_chunk(stream, "IEND", "", 0);
}
