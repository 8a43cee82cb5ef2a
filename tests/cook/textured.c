#include "textured.h"

#include <png.h>
#include <turbojpeg.h>

Source textured_source(void) {
    static const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0}, uvs[] = {0, 0, 2, 0, 0, 2};
    Source source;
    assert_ok(source_from_mesh(&(ScreeMeshDesc){3, 1, positions, .uvs = {uvs}}, NULL, NULL, &source));
    return source;
}

uint32_t textured_add_image(Source *source, Image image, int jpeg_quality) {
    png_image png = {.version = PNG_IMAGE_VERSION, .width = image.width, .height = image.height};
    png.format = PNG_FORMAT_RGBA;
    png.flags = PNG_IMAGE_FLAG_FAST;
    size_t size = MAX(PNG_IMAGE_PNG_SIZE_MAX(png), tj3JPEGBufSize((int)image.width, (int)image.height, TJSAMP_420));
    uint8_t *bytes = arena_allocate(&source->description.arena, size, 1);
    if (jpeg_quality) {
        tjhandle encoder = tjInitCompress();
        assert_int_equal(tjCompress2(encoder, image.rgba, (int)image.width, 0, (int)image.height, TJPF_RGBA, &bytes,
                                     &size, TJSAMP_420, jpeg_quality, TJFLAG_NOREALLOC),
                         0);
        tjDestroy(encoder);
    } else {
        assert_true(png_image_write_to_memory(&png, bytes, &size, false, image.rgba, 0, NULL));
    }
    assert_ok(ARRAY_PUSH(source->description.images, (AssetImage){"folder/image", bytes, size}));
    return (uint32_t)source->description.images.count - 1;
}

Source textured_with(Image image, int jpeg_quality) {
    Source source = textured_source();
    source.description.materials.items->maps[MAP_BASE_COLOR].image = textured_add_image(&source, image, jpeg_quality);
    return source;
}

ScreeAsset *textured_cook(Source source, ScreeCookDesc desc) {
    ScreeAsset *asset = NULL;
    desc.threads = MAX(desc.threads, 1);
    assert_ok(cook_source(&source, &desc, &asset));
    return asset;
}

Image image_noise(uint32_t width, uint32_t height) {
    Random random = {width};
    Image image = {width, height};
    assert_ok(ALLOCATE(image.rgba, (size_t)width * height * 4));
    for (size_t i = 0; i < (size_t)width * height * 4; i++)
        image.rgba[i] = (uint8_t)random_u32(&random);
    return image;
}

Image image_photograph(uint32_t width, uint32_t height) {
    Image image = image_noise(width, height);
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            uint8_t *pixel = pixel_of(image, x, y);
            for (int i = 0; i < 3; i++)
                pixel[i] = (uint8_t)(112 + 80 * sin(0.02 * (i + 1) * x) * cos(0.013 * (3 - i) * y) + pixel[3] / 8.0);
            pixel[3] = 255;
        }
    }
    return image;
}

Image textured_read_mip(const ScreeAsset *asset, uint32_t texture, uint32_t mip) {
    TextureInfo info = asset_texture_info(asset, texture);
    Image image = {MAX(info.width >> mip, 1), MAX(info.height >> mip, 1)};
    TexelCache *cache = NULL;
    assert_ok(ALLOCATE(image.rgba, (size_t)image.width * image.height * 4));
    assert_ok(texel_cache_create(0, &cache));
    assert_ok(texel_cache_read(cache, asset, texture, (TexelRect){mip, 0, 0, image.width, image.height}, image.rgba,
                               (size_t)image.width * 4));
    texel_cache_destroy(cache);
    return image;
}
