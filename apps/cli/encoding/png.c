#include "png.h"

#include "../authors.h"
#include "deflate.h"

#include <libdeflate.h>
#include <string.h>

enum {
    COLOR_TYPE_GREY = 0,
    COLOR_TYPE_RGB = 2,
    COLOR_TYPE_RGBA = 6,
    FILTER_SUB = 1,
    FILTER_PAETH = 4,
    STRIP_BYTES = 400000, /* of rows that are filtered and compressed together, while they are in the cache */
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

/* An image's rows after the filter. */
typedef struct Rows {
    uint32_t height;
    size_t row_bytes;  /* with the filter's type */
    size_t work_bytes; /* of scratch memory for `filter`, which are zero at first */
    /* May write 8 bytes past the row. */
    void (*filter)(const void *source, size_t y, void *work, uint8_t *out);
    const void *source;
    DeflatePart *compress;
} Rows;

/* One zlib stream, with a chunk for each strip; and the end of the file. */
static bool write_rows(FILE *stream, const Rows *rows, Scratch *scratch) {
    size_t strip_rows = STRIP_BYTES / rows->row_bytes + 1, strip_bytes = strip_rows * rows->row_bytes + 8;
    size_t packed_bytes = 2 + deflate_part_bound(strip_bytes) + 4;
    DeflateTables *tables = scratch_reserve(scratch, sizeof *tables + rows->work_bytes + strip_bytes + packed_bytes);
    if (!tables)
        return false;
    uint8_t *work = memset(tables + 1, 0, rows->work_bytes), *filtered = work + rows->work_bytes;
    uint8_t *packed = filtered + strip_bytes, *at = packed;
    *at++ = 0x78; /* zlib's header: Deflate, at its fastest */
    *at++ = 0x01;
    uint32_t adler = 1;
    for (size_t first = 0; first < rows->height; first += strip_rows, at = packed) {
        bool is_last = first + strip_rows >= rows->height;
        size_t count = is_last ? rows->height - first : strip_rows;
        for (size_t i = 0; i < count; i++)
            rows->filter(rows->source, first + i, work, filtered + i * rows->row_bytes);
        adler = libdeflate_adler32(adler, filtered, count * rows->row_bytes);
        at += rows->compress(tables, filtered, count * rows->row_bytes, is_last, at);
        store_big_endian(at, adler);
        if (!write_chunk(stream, "IDAT", packed, (size_t)(at - packed) + (is_last ? 4 : 0)))
            return false;
    }
    return write_chunk(stream, "IEND", "", 0);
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

/* `work` has the zeros that lie above the first row, and then a row of residuals. */
static void filter_color(const void *source, size_t y, void *work, uint8_t *out) {
    const ColorImage *image = source;
    const uint8_t *row = image->rgba + y * image->pitch, *zeros = work;
    uint8_t *residuals = (uint8_t *)work + 4 * (size_t)image->width;
    *out++ = FILTER_PAETH;
    filter_rgba(row, y ? row - image->pitch : zeros, image->width, image->has_alpha ? out : residuals);
    if (!image->has_alpha)
        drop_alpha(residuals, image->width, out);
}

bool write_color_png(FILE *stream, const ColorImage *image, Scratch *scratch) {
    const uint8_t perceptual_intent = 0;
    size_t width = image->width;
    Rows rows = {.height = image->height,
                 .row_bytes = 1 + width * (image->has_alpha ? 4 : 3),
                 .work_bytes = 2 * (4 * width) + 8,
                 .filter = filter_color,
                 .source = image,
                 .compress = deflate_runs};
    return write_header(stream, image->width, image->height, 8, image->has_alpha ? COLOR_TYPE_RGBA : COLOR_TYPE_RGB) &&
           write_chunk(stream, "sRGB", &perceptual_intent, 1) && write_rows(stream, &rows, scratch);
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

static void filter_depth(const void *source, size_t y, void *work, uint8_t *out) {
    const DepthImage *image = source;
    uint16_t *steps = work;
    quantize_row(image->depth + y * image->width, image->width, image->scale, steps + 1, image->unfit);
    filter_steps(steps, image->width, out);
}

bool write_depth_png(FILE *stream, const DepthImage *image, Scratch *scratch) {
    size_t width = image->width;
    Rows rows = {.height = image->height,
                 .row_bytes = 1 + 2 * width,
                 .work_bytes = (1 + width) * sizeof(uint16_t),
                 .filter = filter_depth,
                 .source = image,
                 .compress = deflate_matches};
    return write_header(stream, image->width, image->height, 16, COLOR_TYPE_GREY) && write_rows(stream, &rows, scratch);
}
