#include "import/image.h"
#include "support/test.h"

#include <png.h>
#include <stdlib.h>
#include <turbojpeg.h>
#include <webp/encode.h>

typedef struct Encoded {
    uint8_t bytes[4096];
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
    assert_ok(image_decode(encoded->bytes, encoded->size, &image));
    assert_int_equal(image.width, width);
    assert_int_equal(image.height, height);
    assert_memory_equal(image.rgba, rgba, (size_t)width * height * 4);
    memset(image.rgba, 0x55, (size_t)width * height * 4);
    assert_ok(image_decode_into(encoded->bytes, encoded->size, image));
    assert_memory_equal(image.rgba, rgba, (size_t)width * height * 4);
    image.height--;
    assert_fails(image_decode_into(encoded->bytes, encoded->size, image), SCREE_ERROR_FORMAT, ", not ");
    free(image.rgba);
}

static void assert_cuts_fail(const Encoded *encoded, size_t least_cut) {
    for (size_t size = 0; size + least_cut <= encoded->size; size++) {
        Image image;
        assert_fails(image_decode(encoded->bytes, size, &image), SCREE_ERROR_FORMAT, "image");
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
    assert_ok(image_decode(jpeg.bytes, jpeg.size, &image));
    assert_true(image.width == WIDTH && image.height == HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT * 4; i++)
        assert_true(abs(image.rgba[i] - ((uint8_t *)rgba)[i]) <= 2);
    free(image.rgba);
    assert_cuts_fail(&jpeg, 4);
}

static void other_kinds_and_huge_images_are_refused(void **state) {
    static const uint8_t black[IMAGE_MAX_SIZE + 1];
    uint32_t width = 0, height = 0;
    assert_fails(image_measure((const uint8_t *)"\xABKTX 20\xBB", 8, &width, &height), SCREE_ERROR_UNSUPPORTED, "KTX2");
    assert_fails(image_measure(black, 64, &width, &height), SCREE_ERROR_FORMAT, "not a PNG, JPEG or WebP");
    Encoded png = encode_png(PNG_FORMAT_GRAY, IMAGE_MAX_SIZE, 1, black, NULL);
    assert_ok(image_measure(png.bytes, png.size, &width, &height));
    assert_true(width == IMAGE_MAX_SIZE && height == 1);
    png = encode_png(PNG_FORMAT_GRAY, IMAGE_MAX_SIZE + 1, 1, black, NULL);
    assert_fails(image_measure(png.bytes, png.size, &width, &height), SCREE_ERROR_LIMIT, "32769 by 1");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(png_of_each_layout_keeps_its_values),
        cmocka_unit_test(webp_keeps_its_values),
        cmocka_unit_test(jpeg_comes_top_row_first),
        cmocka_unit_test(other_kinds_and_huge_images_are_refused),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
