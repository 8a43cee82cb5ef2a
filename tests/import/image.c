#include "import/image.h"
#include "base/file.h"
#include "base/maths.h"
#include "base/memory.h"
#include "support/test.h"

#include <png.h>
#include <stdlib.h>
#include <tiffio.h>
#include <turbojpeg.h>
#include <webp/encode.h>

typedef struct Encoded {
    uint8_t bytes[16384];
    size_t size;
} Encoded;

static const uint8_t pixels[2][2][4] = {{{255, 0, 0, 255}, {0, 255, 0, 128}}, {{0, 0, 255, 1}, {10, 20, 30, 255}}};

static Encoded encode_png(uint32_t format, uint32_t width, uint32_t height, const void *values, const void *palette) {
    Encoded out = {.size = sizeof out.bytes};
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = format, .colormap_entries = 4};
    assert_true(png_image_write_to_memory(&image, out.bytes, &out.size, 0, values, 0, palette));
    return out;
}

static void assert_decodes_to(const Encoded *encoded, uint32_t width, uint32_t height, const void *rgba) {
    Image image;
    assert_ok(image_decode(&(AssetImage){.bytes = encoded->bytes, .size = encoded->size}, &image));
    assert_int_equal(image.width, width);
    assert_int_equal(image.height, height);
    assert_memory_equal(image.rgba, rgba, (size_t)width * height * 4);
    ImageReader *reader = NULL;
    assert_ok(image_open(&(AssetImage){.bytes = encoded->bytes, .size = encoded->size}, &reader, &(ImageInfo){0}));
    for (size_t y = 0; y < height; y++) {
        const uint8_t *row = NULL;
        assert_ok(image_read_row(reader, &row));
        assert_memory_equal(row, (const uint8_t *)rgba + y * width * 4, (size_t)width * 4);
    }
    image_close(reader);
    free(image.rgba);
}

static void assert_cuts_fail(const Encoded *encoded, size_t min_cut) {
    for (size_t size = 0; size + min_cut <= encoded->size; size++) {
        Image image;
        assert_fails(image_decode(&(AssetImage){.bytes = encoded->bytes, .size = size}, &image), SCREE_ERROR_FORMAT,
                     "image");
        assert_null(image.rgba);
    }
}

static void png_of_each_layout_keeps_its_values(void **state) {
    Encoded png = encode_png(PNG_FORMAT_RGBA, 2, 2, pixels, NULL);
    assert_decodes_to(&png, 2, 2, pixels);
    assert_cuts_fail(&png, 20);
    png = encode_png(PNG_FORMAT_RGBA_COLORMAP, 4, 1, (uint8_t[]){0, 1, 2, 3}, pixels);
    assert_decodes_to(&png, 4, 1, pixels);
    png = encode_png(PNG_FORMAT_GA, 1, 1, (uint8_t[]){7, 9}, NULL);
    assert_decodes_to(&png, 1, 1, (uint8_t[]){7, 7, 7, 9});
    png = encode_png(PNG_FORMAT_LINEAR_RGB, 1, 1, (uint16_t[]){0x8080, 0, 0xFFFF}, NULL); /* 16 bits, gamma 1 */
    assert_decodes_to(&png, 1, 1, (uint8_t[]){128, 0, 255, 255});
}

static void webp_keeps_its_values(void **state) {
    uint8_t *bytes = NULL;
    Encoded webp = {.size = WebPEncodeLosslessRGBA(pixels[0][0], 2, 2, 8, &bytes)};
    memcpy(webp.bytes, bytes, webp.size);
    WebPFree(bytes);
    assert_decodes_to(&webp, 2, 2, pixels);
    assert_cuts_fail(&webp, 1);
}

static void jpeg_comes_top_row_first(void **state) {
    enum {
        WIDTH = 8,
        HEIGHT = 16
    };
    uint8_t rgba[HEIGHT][WIDTH][4];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            memcpy(rgba[y][x], y < 8 ? pixels[0][0] : pixels[1][1], 4);
    Encoded jpeg;
    uint8_t *bytes = jpeg.bytes;
    unsigned long size = sizeof jpeg.bytes;
    tjhandle encoder = tjInitCompress();
    assert_int_equal(
        tjCompress2(encoder, rgba[0][0], WIDTH, 0, HEIGHT, TJPF_RGBA, &bytes, &size, TJSAMP_444, 100, TJFLAG_NOREALLOC),
        0);
    tjDestroy(encoder);
    jpeg.size = size;
    Image image;
    assert_ok(image_decode(&(AssetImage){.bytes = jpeg.bytes, .size = jpeg.size}, &image));
    assert_true(image.width == WIDTH && image.height == HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT * 4; i++)
        assert_true(abs(image.rgba[i] - ((uint8_t *)rgba)[i]) <= 2);
    free(image.rgba);
    assert_cuts_fail(&jpeg, 4);
}

static void other_kinds_and_huge_images_are_refused(void **state) {
    static const uint8_t black[IMAGE_MAX_SIZE + 1];
    ImageInfo info;
    assert_fails(image_measure(&(AssetImage){.bytes = (const uint8_t *)"\xABKTX 20\xBB", .size = 8}, &info),
                 SCREE_ERROR_UNSUPPORTED, "KTX2");
    assert_fails(image_measure(&(AssetImage){.bytes = black, .size = 64}, &info), SCREE_ERROR_FORMAT,
                 "not a PNG, JPEG, TIFF or WebP");
    Encoded png = encode_png(PNG_FORMAT_GRAY, IMAGE_MAX_SIZE, 1, black, NULL);
    assert_ok(image_measure(&(AssetImage){.bytes = png.bytes, .size = png.size}, &info));
    assert_true(info.width == IMAGE_MAX_SIZE && info.height == 1);
    png = encode_png(PNG_FORMAT_GRAY, IMAGE_MAX_SIZE + 1, 1, black, NULL);
    assert_fails(image_measure(&(AssetImage){.bytes = png.bytes, .size = png.size}, &info), SCREE_ERROR_LIMIT,
                 "32769 by 1");
}

static void assert_solid(const Encoded *encoded, const uint8_t rgba[4]) {
    Image image;
    assert_ok(image_decode(&(AssetImage){.bytes = encoded->bytes, .size = encoded->size}, &image));
    for (size_t i = 0; i < (size_t)image.width * image.height * 4; i++)
        assert_int_in_range(image.rgba[i] - rgba[i % 4] + 2, 0, 4);
    free(image.rgba);
}

static void append(Encoded *out, const uint8_t *bytes, size_t size) {
    memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
}

#define APPEND(out, ...) append(out, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

/* One minimum coded unit of YCbCr 88, 96, 184. Each sampling factor has its horizontal part in the upper four bits. */
static Encoded flat_jpeg(const uint8_t factors[3]) {
    Encoded out = {0};
    APPEND(&out, 0xFF, 0xD8, 0xFF, 0xDB, 0, 67, 0);
    for (int i = 0; i < 64; i++)
        APPEND(&out, 64);
    APPEND(&out, 0xFF, 0xC0, 0, 17, 8, 0, 8, 0, 8, 3, 1, factors[0], 0, 2, factors[1], 0, 3, factors[2], 0);
    /* Codes of four bits: for DC, 0 is no change and 1 is three more bits; for AC, 0 ends the block. */
    APPEND(&out, 0xFF, 0xC4, 0, 21, 0x00, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3);
    APPEND(&out, 0xFF, 0xC4, 0, 20, 0x10, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    APPEND(&out, 0xFF, 0xDA, 0, 12, 3, 1, 0, 2, 0, 3, 0, 0, 63, 0);
    const unsigned first_codes[] = {8 | 2, 8 | 3, 8 | 7}; /* -5, -4 and 7 steps of 8 from 128 */
    size_t bit = out.size * 8;
    for (int component = 0; component < 3; component++) {
        for (int i = 6; i >= 0; i--, bit++)
            out.bytes[bit / 8] |= (first_codes[component] >> i & 1) << (7 - bit % 8);
        bit += (size_t)(factors[component] >> 4) * (factors[component] & 15) * 8 - 4;
    }
    out.size = (bit + 7) / 8;
    APPEND(&out, 0xFF, 0xD9);
    return out;
}

static void jpeg_may_have_any_chroma_sampling(void **state) {
    const uint8_t factors[][3] = {
        {0x22, 0x11, 0x11}, {0x42, 0x11, 0x11}, {0x31, 0x11, 0x11}, {0x22, 0x21, 0x11}, {0x11, 0x22, 0x12}};
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        Encoded jpeg = flat_jpeg(factors[i]);
        assert_solid(&jpeg, (uint8_t[]){167, 59, 31, 255});
    }
}

static void cmyk_jpeg_becomes_rgb(void **state) {
    Encoded jpeg;
    uint8_t *bytes = jpeg.bytes;
    unsigned long size = sizeof jpeg.bytes;
    tjhandle encoder = tjInitCompress();
    assert_int_equal(tjCompress2(encoder, (uint8_t[]){255, 51, 0, 200}, 1, 0, 1, TJPF_CMYK, &bytes, &size, TJSAMP_444,
                                 100, TJFLAG_NOREALLOC),
                     0);
    tjDestroy(encoder);
    jpeg.size = size;
    assert_solid(&jpeg, (uint8_t[]){200, 40, 0, 255});
}

enum {
    TIFF_WIDTH = 21,
    TIFF_HEIGHT = 18,
    TIFF_BLOCK = 16 /* the side of a tile, and the rows of a strip */
};

/* Zero is a top-down, uncompressed image of 8-bit unsigned samples in little-endian strips. */
typedef struct TiffLayout {
    const char *mode;
    uint16_t photometric, samples, extra, compression, orientation, format;
    bool is_wide, is_tiled, is_planar;
    const uint8_t *solid; /* the samples of every pixel, in place of the pattern */
} TiffLayout;

static uint8_t pattern(uint32_t x, uint32_t y, uint32_t sample) {
    return (uint8_t)(x * 5 + y * 11 + sample * 60);
}

static void write_tiff_block(TIFF *tiff, const TiffLayout *layout, uint32_t left, uint32_t top, uint16_t plane) {
    uint16_t block[TIFF_WIDTH * TIFF_BLOCK * 4];
    size_t count = 0;
    uint32_t right = layout->is_tiled ? left + TIFF_BLOCK : TIFF_WIDTH;
    for (uint32_t y = top; y < top + TIFF_BLOCK && (layout->is_tiled || y < TIFF_HEIGHT); y++) {
        for (uint32_t x = left; x < right; x++) {
            for (uint32_t sample = plane; sample < (layout->is_planar ? plane + 1U : layout->samples); sample++) {
                uint8_t value = layout->solid ? layout->solid[sample] : pattern(x, y, sample);
                if (layout->is_wide)
                    block[count++] = (uint16_t)(value * 257);
                else
                    ((uint8_t *)block)[count++] = value;
            }
        }
    }
    tmsize_t size = (tmsize_t)count << layout->is_wide;
    assert_true((layout->is_tiled ? TIFFWriteTile(tiff, block, left, top, 0, plane)
                                  : TIFFWriteEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), block, size)) > 0);
}

static Encoded encode_tiff(TiffLayout layout) {
    TestPath path = scratch_path("image.tif");
    TIFF *tiff = TIFFOpen(path.text, layout.mode ? layout.mode : "wl");
    assert_non_null(tiff);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, TIFF_WIDTH);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, TIFF_HEIGHT);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, layout.is_wide ? 16 : 8);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, layout.samples);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, layout.photometric);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, MAX(layout.format, SAMPLEFORMAT_UINT));
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, MAX(layout.orientation, ORIENTATION_TOPLEFT));
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, MAX(layout.compression, COMPRESSION_NONE));
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, layout.is_planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, layout.is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, TIFF_BLOCK);
    if (layout.is_tiled)
        TIFFSetField(tiff, TIFFTAG_TILEWIDTH, TIFF_BLOCK);
    if (layout.samples % 2 == 0)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &layout.extra);
    if (layout.photometric == PHOTOMETRIC_YCBCR)
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    if (layout.photometric == PHOTOMETRIC_PALETTE) {
        uint16_t palette[3][256];
        for (int i = 0; i < 3 * 256; i++)
            palette[i / 256][i % 256] = (uint16_t)((i + i / 256 * 60) % 256 * 257);
        TIFFSetField(tiff, TIFFTAG_COLORMAP, palette[0], palette[1], palette[2]);
    }
    uint16_t plane_count = layout.is_planar ? layout.samples : 1;
    for (uint16_t plane = 0; plane < plane_count; plane++)
        for (uint32_t top = 0; top < TIFF_HEIGHT; top += TIFF_BLOCK)
            for (uint32_t left = 0; left < TIFF_WIDTH; left += layout.is_tiled ? TIFF_BLOCK : TIFF_WIDTH)
                write_tiff_block(tiff, &layout, left, top, plane);
    TIFFClose(tiff);

    Encoded out = {0};
    MappedFile file;
    assert_ok(file_map(path.text, &file));
    assert_true(file.size <= sizeof out.bytes);
    append(&out, file.bytes, file.size);
    file_unmap(&file);
    return out;
}

static void check_tiff(TiffLayout layout) {
    uint8_t expected[TIFF_HEIGHT][TIFF_WIDTH][4];
    for (uint32_t y = 0; y < TIFF_HEIGHT; y++) {
        for (uint32_t x = 0; x < TIFF_WIDTH; x++) {
            for (uint32_t i = 0; i < 3; i++)
                expected[y][x][i] = pattern(x, y, layout.photometric == PHOTOMETRIC_MINISBLACK ? 0 : i);
            expected[y][x][3] = layout.extra ? pattern(x, y, layout.samples - 1U) : 255;
        }
    }
    Encoded tiff = encode_tiff(layout);
    assert_decodes_to(&tiff, TIFF_WIDTH, TIFF_HEIGHT, expected);
    ImageInfo info;
    assert_ok(image_measure(&(AssetImage){.bytes = tiff.bytes, .size = tiff.size}, &info));
    assert_int_equal(info.has_alpha, layout.extra != 0);
}

static void tiff_of_each_layout_keeps_its_values(void **state) {
    const TiffLayout kinds[] = {
        {.photometric = PHOTOMETRIC_RGB, .samples = 3},
        {.photometric = PHOTOMETRIC_RGB, .samples = 3, .is_wide = true},
        {.photometric = PHOTOMETRIC_RGB, .samples = 4, .extra = EXTRASAMPLE_UNSPECIFIED},
        {.photometric = PHOTOMETRIC_RGB, .samples = 4, .extra = EXTRASAMPLE_UNASSALPHA},
        {.photometric = PHOTOMETRIC_RGB, .samples = 4, .extra = EXTRASAMPLE_UNASSALPHA, .is_wide = true},
        {.photometric = PHOTOMETRIC_MINISBLACK, .samples = 1},
        {.photometric = PHOTOMETRIC_MINISBLACK, .samples = 1, .is_wide = true},
        {.photometric = PHOTOMETRIC_MINISBLACK, .samples = 2, .extra = EXTRASAMPLE_UNASSALPHA},
        {.photometric = PHOTOMETRIC_MINISBLACK, .samples = 2, .extra = EXTRASAMPLE_UNASSALPHA, .is_wide = true},
        {.photometric = PHOTOMETRIC_PALETTE, .samples = 1},
    };
    const char *const modes[] = {"wl", "wb", "wl8", "wb8"}; /* byte orders, and BigTIFF */
    const uint16_t compressions[] = {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE,
                                     COMPRESSION_PACKBITS};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        for (unsigned variant = 0; variant < 64; variant++) {
            TiffLayout layout = kinds[kind];
            layout.is_tiled = variant & 1;
            layout.is_planar = variant & 2;
            layout.mode = modes[variant >> 2 & 3];
            layout.compression = compressions[variant >> 4];
            check_tiff(layout);
        }
    }
}

static void tiff_colours_are_converted(void **state) {
    const uint8_t red[] = {200, 30, 30, 255};
    Encoded tiff = encode_tiff(
        (TiffLayout){.photometric = PHOTOMETRIC_YCBCR, .samples = 3, .compression = COMPRESSION_JPEG, .solid = red});
    assert_solid(&tiff, red);
    tiff = encode_tiff((TiffLayout){.photometric = PHOTOMETRIC_RGB,
                                    .samples = 4,
                                    .extra = EXTRASAMPLE_ASSOCALPHA,
                                    .solid = (uint8_t[]){40, 6, 51, 51}});
    assert_solid(&tiff, (uint8_t[]){200, 30, 255, 51});
    tiff = encode_tiff((TiffLayout){.photometric = PHOTOMETRIC_MINISWHITE, .samples = 1, .solid = red});
    assert_solid(&tiff, (uint8_t[]){55, 55, 55, 255});
}

static void tiff_is_turned_upright(void **state) {
    /* By orientation, the corners in which the first stored row begins and ends: 1 for right, plus 2 for bottom. */
    const int corners[8][2] = {{0, 1}, {1, 0}, {3, 2}, {2, 3}, {0, 2}, {1, 3}, {3, 1}, {2, 0}};
    for (uint16_t i = 0; i < 16; i++) {
        Encoded tiff = encode_tiff((TiffLayout){
            .photometric = PHOTOMETRIC_MINISBLACK, .samples = 1, .orientation = i % 8 + 1, .is_tiled = i >= 8});
        Image image;
        assert_ok(image_decode(&(AssetImage){.bytes = tiff.bytes, .size = tiff.size}, &image));
        assert_int_equal(image.width, i % 8 < 4 ? TIFF_WIDTH : TIFF_HEIGHT);
        for (uint32_t end = 0; end < 2; end++) {
            size_t x = corners[i % 8][end] & 1 ? image.width - 1 : 0;
            size_t y = corners[i % 8][end] & 2 ? image.height - 1 : 0;
            assert_int_equal(image.rgba[(y * image.width + x) * 4], pattern(end * (TIFF_WIDTH - 1), 0, 0));
        }
        free(image.rgba);
    }
}

static void tiff_that_cannot_be_shown_is_refused(void **state) {
    Image image;
    TiffLayout layout = {.photometric = PHOTOMETRIC_RGB, .samples = 3, .is_wide = true, .format = SAMPLEFORMAT_IEEEFP};
    Encoded tiff = encode_tiff(layout);
    assert_fails(image_decode(&(AssetImage){.bytes = tiff.bytes, .size = tiff.size}, &image), SCREE_ERROR_UNSUPPORTED,
                 "floating-point");
    layout.format = SAMPLEFORMAT_INT;
    tiff = encode_tiff(layout);
    assert_fails(image_decode(&(AssetImage){.bytes = tiff.bytes, .size = tiff.size}, &image), SCREE_ERROR_UNSUPPORTED,
                 "signed");
    tiff = encode_tiff((TiffLayout){.photometric = PHOTOMETRIC_RGB, .samples = 3, .compression = COMPRESSION_LZW});
    assert_cuts_fail(&tiff, 40);
    memset(tiff.bytes + 8, 0xFF, 100);
    assert_fails(image_decode(&(AssetImage){.bytes = tiff.bytes, .size = tiff.size}, &image), SCREE_ERROR_FORMAT,
                 "bad TIFF image");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(png_of_each_layout_keeps_its_values),
        cmocka_unit_test(webp_keeps_its_values),
        cmocka_unit_test(jpeg_comes_top_row_first),
        cmocka_unit_test(other_kinds_and_huge_images_are_refused),
        cmocka_unit_test(jpeg_may_have_any_chroma_sampling),
        cmocka_unit_test(cmyk_jpeg_becomes_rgb),
        cmocka_unit_test(tiff_of_each_layout_keeps_its_values),
        cmocka_unit_test(tiff_colours_are_converted),
        cmocka_unit_test(tiff_is_turned_upright),
        cmocka_unit_test(tiff_that_cannot_be_shown_is_refused),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
