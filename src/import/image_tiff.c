#include "import/image_codec.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <tiffio.h>

/* The limit on the decoded size of a file's strips or tiles. Tiles can be far larger than the image. */
enum {
    DECODED_BYTES_PER_FILE = 64 << 20,
    DECODED_BYTES_PER_BYTE = 4096,
};

typedef struct TiffInput {
    ImageReader *reader;
    TIFF *tiff;
    uint64_t size, at;
    uint8_t *block, *raw; /* a strip or a tile, decoded and as stored */
    bool lacked_memory;
    char error[1024]; /* the first error; libtiff requires this size */
} TiffInput;

static tmsize_t read_input(thandle_t handle, void *out, tmsize_t size) {
    TiffInput *input = handle;
    size_t count = (size_t)size;
    return image_read_bytes(input->reader, &input->at, out, &count) == SCREE_OK ? (tmsize_t)count : 0;
}

static toff_t seek_input(thandle_t handle, toff_t offset, int from) {
    TiffInput *input = handle;
    return input->at = offset + (from == SEEK_CUR ? input->at : from == SEEK_END ? input->size : 0);
}

static toff_t measure_input(thandle_t handle) {
    return ((const TiffInput *)handle)->size;
}

static int close_input(thandle_t handle) {
    (void)handle;
    return 0;
}

/* libtiff drops a tag with only a warning if its allocation fails. Returning 1 keeps libtiff from printing. */
static int on_warning(TIFF *tiff, void *user, const char *module, const char *format, va_list arguments) {
    (void)tiff, (void)module, (void)format, (void)arguments;
    ((TiffInput *)user)->lacked_memory |= errno == ENOMEM;
    return 1;
}

__attribute__((format(printf, 4, 0))) static int on_error(TIFF *tiff, void *user, const char *module,
                                                          const char *format, va_list arguments) {
    TiffInput *input = user;
    on_warning(tiff, user, module, format, arguments);
    if (!*input->error)
        vsnprintf(input->error, sizeof input->error, format, arguments);
    return 1;
}

static ScreeResult fail_with(ScreeResult code, const TiffInput *input) {
    return FAIL(code, "%s TIFF image: %s", code == SCREE_ERROR_FORMAT ? "bad" : "unsupported",
                *input->error ? input->error : "it is damaged or cut short");
}

static uint16_t short_field(TIFF *tiff, uint32_t tag) {
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

/* EXTRASAMPLE_UNSPECIFIED if there is no alpha. */
static uint16_t alpha_kind(TIFF *tiff) {
    uint16_t count = 0;
    const uint16_t *kinds = NULL;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    return count ? kinds[0] : EXTRASAMPLE_UNSPECIFIED;
}

/* Whether copy_samples can read the image. libtiff's conversion to RGBA would premultiply alpha, drop the alpha of
 * 16-bit grey, and misread the clipped tiles of some grey images. */
static bool is_plain(TIFF *tiff) {
    uint16_t photometric = short_field(tiff, TIFFTAG_PHOTOMETRIC), bits = short_field(tiff, TIFFTAG_BITSPERSAMPLE);
    bool is_rgb = photometric == PHOTOMETRIC_RGB && short_field(tiff, TIFFTAG_SAMPLESPERPIXEL) >= 3;
    return (bits == 8 || bits == 16) &&
           (is_rgb || photometric == PHOTOMETRIC_MINISBLACK || photometric == PHOTOMETRIC_MINISWHITE);
}

static ScreeResult check_samples(TIFF *tiff, TiffInput *input) {
    uint16_t format = short_field(tiff, TIFFTAG_SAMPLEFORMAT);
    if (format != SAMPLEFORMAT_UINT && format != SAMPLEFORMAT_VOID)
        return FAIL(SCREE_ERROR_UNSUPPORTED, "TIFF images of %s samples are not supported; save 8 or 16 bits unsigned",
                    format == SAMPLEFORMAT_INT ? "signed" : "floating-point");
    *input->error = 0;
    if (!TIFFRGBAImageOK(tiff, input->error))
        return fail_with(SCREE_ERROR_UNSUPPORTED, input);
    if (alpha_kind(tiff) != EXTRASAMPLE_UNSPECIFIED && !is_plain(tiff))
        return FAIL(SCREE_ERROR_UNSUPPORTED, "alpha in TIFF images is supported only with grey or RGB of 8 or 16 bits");
    return SCREE_OK;
}

static ScreeResult check_blocks(TIFF *tiff, const TiffInput *input) {
    bool is_tiled = TIFFIsTiled(tiff);
    uint32_t count = is_tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    double decoded = count * (double)(is_tiled ? TIFFTileSize64(tiff) : TIFFStripSize64(tiff));
    if (decoded > DECODED_BYTES_PER_FILE + DECODED_BYTES_PER_BYTE * (double)input->size)
        return FAIL(SCREE_ERROR_FORMAT, "bad TIFF image: it is cut short, as %zu bytes cannot hold the %.0f it claims",
                    (size_t)input->size, decoded);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t offset = TIFFGetStrileOffset(tiff, i), bytes = TIFFGetStrileByteCount(tiff, i);
        if (!bytes || offset > input->size || bytes > input->size - offset)
            return FAIL(SCREE_ERROR_FORMAT, "bad TIFF image: it is cut short");
    }
    return SCREE_OK;
}

/* A strip or a tile, in the band of rows that it spans. */
typedef struct Block {
    uint8_t *bytes;
    uint32_t left, top, width, height;
    size_t samples; /* per pixel in this block */
    bool is_wide;   /* 16 bits */
} Block;

static void copy_sample(Block block, size_t sample, Image out, size_t channel) {
    size_t width = MIN(block.width, out.width - block.left);
    for (size_t y = 0; y < out.height; y++) {
        uint8_t *to = &out.rgba[(y * out.width + block.left) * 4 + channel];
        size_t from = y * block.width * block.samples + sample;
        for (size_t x = 0; x < width; x++, from += block.samples)
            to[x * 4] = (uint8_t)(block.is_wide ? (((uint16_t *)block.bytes)[from] + 128) / 257 : block.bytes[from]);
    }
}

/* `samples` gives the sample for each of the first `channel_count` channels. */
static bool copy_block(TIFF *tiff, Block block, const uint16_t samples[4], size_t channel_count, Image out) {
    bool is_planar = block.samples < short_field(tiff, TIFFTAG_SAMPLESPERPIXEL);
    for (size_t channel = 0; channel < channel_count; channel++) {
        uint16_t plane = is_planar ? samples[channel] : 0;
        if (!channel || (is_planar && plane != samples[channel - 1])) {
            tmsize_t size = TIFFIsTiled(tiff)
                                ? TIFFReadTile(tiff, block.bytes, block.left, block.top, 0, plane)
                                : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, block.top, plane), block.bytes, -1);
            if (size <= 0)
                return false;
        }
        copy_sample(block, samples[channel] - plane, out, channel);
    }
    return true;
}

static uint32_t block_height(TIFF *tiff) {
    uint32_t height = 0;
    TIFFGetFieldDefaulted(tiff, TIFFIsTiled(tiff) ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, &height);
    return height;
}

static tmsize_t block_bytes(TIFF *tiff) {
    return TIFFIsTiled(tiff) ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
}

/* `out` takes the rows from `first_row`, at which a block begins. */
static ScreeResult copy_samples(TIFF *tiff, TiffInput *input, uint32_t first_row, Image out) {
    uint16_t sample_count = short_field(tiff, TIFFTAG_SAMPLESPERPIXEL);
    Block block = {.width = out.width,
                   .height = block_height(tiff),
                   .samples = short_field(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? 1 : sample_count,
                   .is_wide = short_field(tiff, TIFFTAG_BITSPERSAMPLE) == 16};
    if (TIFFIsTiled(tiff))
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &block.width);
    bool is_rgb = short_field(tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_RGB;
    const uint16_t *samples = is_rgb ? (const uint16_t[]){0, 1, 2, 3} : (const uint16_t[]){0, 0, 0, 1};
    size_t channel_count = samples[3] < sample_count ? 4 : 3;
    bool is_read = block_bytes(tiff) > 0;
    if (!input->block)
        TRY(ALLOCATE(input->block, (size_t)block_bytes(tiff)));
    block.bytes = input->block;
    for (uint64_t top = 0; is_read && top < out.height; top += block.height) {
        Image band = {out.width, (uint32_t)MIN(block.height, out.height - top), out.rgba + top * out.width * 4};
        for (uint64_t left = 0; is_read && left < out.width; left += block.width) {
            block.left = (uint32_t)left;
            block.top = first_row + (uint32_t)top;
            is_read = copy_block(tiff, block, samples, channel_count, band);
        }
    }
    return is_read ? SCREE_OK : fail_with(SCREE_ERROR_FORMAT, input);
}

/* Palettes, YCbCr, CMYK, Lab and fewer than 8 bits. On the little-endian machines that Scree runs on, libtiff's packed
 * pixels are RGBA bytes. */
static ScreeResult convert_samples(TIFF *tiff, TiffInput *input, Image out) {
    TIFFRGBAImage reader = {0};
    bool has_begun = TIFFRGBAImageBegin(&reader, tiff, 1, input->error);
    reader.req_orientation = reader.orientation;
    bool is_read = has_begun && TIFFRGBAImageGet(&reader, (uint32_t *)out.rgba, out.width, out.height);
    TIFFRGBAImageEnd(&reader);
    _TIFFfree(reader.greencmap); /* libtiff leaks these if allocating the red map failed */
    _TIFFfree(reader.bluecmap);
    return is_read ? SCREE_OK : fail_with(has_begun ? SCREE_ERROR_FORMAT : SCREE_ERROR_UNSUPPORTED, input);
}

/* Gives the pixels in the order in which the file stores them. */
static ScreeResult read_pixels(TIFF *tiff, TiffInput *input, uint32_t first_row, Image out) {
    TRY(is_plain(tiff) ? copy_samples(tiff, input, first_row, out) : convert_samples(tiff, input, out));
    uint16_t alpha = alpha_kind(tiff);
    bool is_inverted = is_plain(tiff) && short_field(tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_MINISWHITE;
    for (uint8_t *pixel = out.rgba; pixel < out.rgba + (size_t)out.width * out.height * 4; pixel += 4) {
        if (alpha == EXTRASAMPLE_UNSPECIFIED)
            pixel[3] = 255;
        for (int i = 0; i < 3 && alpha == EXTRASAMPLE_ASSOCALPHA && pixel[3]; i++)
            pixel[i] = (uint8_t)MIN((pixel[i] * 255 + pixel[3] / 2) / pixel[3], 255);
        for (int i = 0; i < 3 && is_inverted; i++)
            pixel[i] = 255 - pixel[i];
    }
    return SCREE_OK;
}

static bool is_transposed(uint16_t orientation) {
    return orientation >= ORIENTATION_LEFTTOP;
}

static void apply_orientation(const uint8_t *stored, uint16_t orientation, Image out) {
    bool from_right = orientation == ORIENTATION_TOPRIGHT || orientation == ORIENTATION_BOTRIGHT ||
                      orientation == ORIENTATION_RIGHTTOP || orientation == ORIENTATION_RIGHTBOT;
    bool from_bottom = orientation == ORIENTATION_BOTRIGHT || orientation == ORIENTATION_BOTLEFT ||
                       orientation == ORIENTATION_RIGHTBOT || orientation == ORIENTATION_LEFTBOT;
    for (size_t y = 0; y < out.height; y++) {
        for (size_t x = 0; x < out.width; x++) {
            size_t across = from_right ? out.width - 1 - x : x, down = from_bottom ? out.height - 1 - y : y;
            size_t source = is_transposed(orientation) ? across * out.height + down : down * out.width + across;
            memcpy(&out.rgba[(y * out.width + x) * 4], &stored[source * 4], 4);
        }
    }
}

static ScreeResult decode(TIFF *tiff, TiffInput *input, Image out) {
    uint16_t orientation = short_field(tiff, TIFFTAG_ORIENTATION);
    if (orientation == ORIENTATION_TOPLEFT)
        return read_pixels(tiff, input, input->reader->next_row, out);
    Image stored = is_transposed(orientation) ? (Image){.width = out.height, .height = out.width} : out;
    TRY(ALLOCATE(stored.rgba, (size_t)out.width * out.height * 4));
    ScreeResult result = read_pixels(tiff, input, 0, stored);
    if (result == SCREE_OK)
        apply_orientation(stored.rgba, orientation, out);
    free(stored.rgba);
    return result;
}

/* libtiff reports nothing if it fails to allocate the values of these tags. */
static bool has_lost_tag(TIFF *tiff) {
    uint16_t count = 0;
    uint32_t table_bytes = 0;
    const uint16_t *kinds = NULL, *red = NULL, *green = NULL, *blue = NULL;
    const void *tables = NULL;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    if (short_field(tiff, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG)
        TIFFGetField(tiff, TIFFTAG_JPEGTABLES, &table_bytes, &tables);
    bool has_palette = TIFFGetField(tiff, TIFFTAG_COLORMAP, &red, &green, &blue);
    return (count && !kinds) || (table_bytes && !tables) || (has_palette && !(red && green && blue));
}

static ScreeResult read_header(TIFF *tiff, TiffInput *input, ImageReader *reader) {
    ImageInfo *info = &reader->info;
    uint16_t orientation = short_field(tiff, TIFFTAG_ORIENTATION), compression = short_field(tiff, TIFFTAG_COMPRESSION);
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, is_transposed(orientation) ? &info->height : &info->width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, is_transposed(orientation) ? &info->width : &info->height);
    info->has_alpha = alpha_kind(tiff) != EXTRASAMPLE_UNSPECIFIED;
    info->is_lossy = compression == COMPRESSION_JPEG || compression == COMPRESSION_OJPEG;
    TRY(check_samples(tiff, input));
    TRY(check_blocks(tiff, input));
    bool is_upright = orientation == ORIENTATION_TOPLEFT;
    reader->band_rows = is_upright && is_plain(tiff) ? block_height(tiff) : info->height;
    info->reader_bytes = 2 * (uint64_t)block_bytes(tiff) + (is_upright ? 0 : (uint64_t)info->width * info->height * 4);
    return SCREE_OK;
}

static ScreeResult unless_memory_lacked(const TiffInput *input, ScreeResult result) {
    return input->lacked_memory ? FAIL(SCREE_ERROR_MEMORY, "out of memory to decode an image") : result;
}

static ScreeResult open_tiff(ImageReader *reader) {
    TiffInput *input = reader->decoder;
    *input = (TiffInput){.reader = reader, .size = reader->image.size};
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return FAIL(SCREE_ERROR_MEMORY, "out of memory");
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, input);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, input);
    /* The file is opened for reading, so the function for writing is never called. */
    TIFF *tiff = input->tiff = TIFFClientOpenExt("image", "rm", input, read_input, read_input, seek_input, close_input,
                                                 measure_input, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    input->lacked_memory |= tiff && !input->lacked_memory && has_lost_tag(tiff);
    return unless_memory_lacked(input, tiff && !input->lacked_memory ? read_header(tiff, input, reader)
                                                                     : fail_with(SCREE_ERROR_FORMAT, input));
}

/* libtiff 4.7 rounds up the size of its own buffer, and then takes that for the size of an uncompressed tile. */
static ScreeResult supply_raw_buffer(TiffInput *input) {
    TIFF *tiff = input->tiff;
    if (input->raw || !TIFFIsTiled(tiff) || short_field(tiff, TIFFTAG_COMPRESSION) != COMPRESSION_NONE)
        return SCREE_OK;
    TRY(ALLOCATE(input->raw, (size_t)block_bytes(tiff)));
    TIFFReadBufferSetup(tiff, input->raw, block_bytes(tiff));
    return SCREE_OK;
}

static ScreeResult read_tiff(ImageReader *reader, Image band) {
    TiffInput *input = reader->decoder;
    TRY(supply_raw_buffer(input));
    return unless_memory_lacked(input, decode(input->tiff, input, band));
}

static void close_tiff(ImageReader *reader) {
    TiffInput *input = reader->decoder;
    if (input->tiff)
        TIFFClose(input->tiff);
    free(input->block);
    free(input->raw);
}

const ImageCodec TIFF_CODEC = {sizeof(TiffInput), open_tiff, read_tiff, close_tiff};
