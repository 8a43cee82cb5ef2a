/* What the mips of cooked textures hold. */
#include "textured.h"

static double to_linear(double value) {
    return value > 0.04045 ? pow((value + 0.055) / 1.055, 2.4) : value / 12.92;
}

static double to_srgb(double value) {
    return value > 0.0031308 ? 1.055 * pow(value, 1 / 2.4) - 0.055 : value * 12.92;
}

/* The share of texel `index` of `size` that lies under texel `coarse` of `coarse_size`. */
static double overlap(uint32_t index, uint32_t size, uint32_t coarse, uint32_t coarse_size) {
    double scale = (double)size / coarse_size;
    return fmax(fmin(index + 1, (coarse + 1) * scale) - fmax(index, coarse * scale), 0) / scale;
}

static void assert_is_area_average(Image fine, Image coarse) {
    for (uint32_t i = 0; i < coarse.width * coarse.height; i++) {
        uint32_t x = i % coarse.width, y = i / coarse.width;
        double sums[4] = {0};
        for (uint32_t v = 2 * y; v < MIN(2 * y + 3, fine.height); v++) {
            for (uint32_t u = 2 * x; u < MIN(2 * x + 3, fine.width); u++) {
                double area = overlap(u, fine.width, x, coarse.width) * overlap(v, fine.height, y, coarse.height);
                for (int k = 0; k < 4; k++)
                    sums[k] += area * (k < 3 ? to_linear(pixel_of(fine, u, v)[k] / 255.0) : pixel_of(fine, u, v)[k]);
            }
        }
        for (int k = 0; k < 4; k++)
            assert_true(fabs(pixel_of(coarse, x, y)[k] - (k < 3 ? 255 * to_srgb(sums[k]) : sums[k])) < 0.8);
    }
}

static void each_mip_averages_the_one_before_by_area_at_any_size(void **state) {
    const uint32_t sizes[][2] = {{1, 1}, {1, 300}, {259, 1}, {63, 63}, {64, 3}, {256, 128}, {257, 131}, {130, 515}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        Image fine = image_noise(sizes[i][0], sizes[i][1]);
        ScreeAsset *asset = textured_cook(textured_with(fine, 0), (ScreeCookDesc){0});
        Image first = textured_read_mip(asset, 0, 0);
        assert_memory_equal(first.rgba, fine.rgba, (size_t)fine.width * fine.height * 4);
        free(first.rgba);
        for (uint32_t mip = 1; mip < asset_texture_info(asset, 0).mip_count; mip++) {
            Image coarse = textured_read_mip(asset, 0, mip);
            assert_is_area_average(fine, coarse);
            free(fine.rgba);
            fine = coarse;
        }
        assert_true(fine.width == 1 && fine.height == 1);
        free(fine.rgba);
        scree_asset_destroy(asset);
    }
}

static void assert_last_mip(const ScreeAsset *asset, uint32_t material, MapKind kind, const uint8_t expected[4]) {
    uint32_t texture = asset_map_texture(asset, material, kind);
    Image last = textured_read_mip(asset, texture, asset_texture_info(asset, texture).mip_count - 1);
    assert_memory_equal(last.rgba, expected, 4);
    free(last.rgba);
}

static void an_image_is_a_texture_for_each_meaning(void **state) {
    Source source = textured_with((Image){2, 1, (uint8_t[]){0, 254, 0, 254, 254, 0, 0, 0}}, 0);
    AssetMaterial *opaque = source.description.materials.items;
    opaque->maps[MAP_EMISSIVE].image = opaque->maps[MAP_NORMAL].image = opaque->maps[MAP_OCCLUSION].image = 0;
    AssetMaterial blended = *opaque;
    blended.factors.alpha_mode = SCREE_ALPHA_BLEND;
    blended.factors.unlit = true;
    assert_ok(ARRAY_PUSH(source.description.materials, blended));
    assert_ok(ARRAY_PUSH(source.description.images, (AssetImage){"unused and broken"}));
    ScreeAsset *asset = textured_cook(source, (ScreeCookDesc){0});
    assert_int_equal(asset_texture_count(asset), 3);
    assert_last_mip(asset, 0, MAP_NORMAL, (uint8_t[]){127, 127, 0, 127});
    assert_last_mip(asset, 0, MAP_BASE_COLOR, (uint8_t[]){187, 187, 0, 127});
    assert_last_mip(asset, 1, MAP_BASE_COLOR, (uint8_t[]){0, 254, 0, 127});
    assert_int_equal(asset_map_texture(asset, 0, MAP_METALLIC_ROUGHNESS), NO_INDEX);
    assert_int_equal(asset_map_texture(asset, 1, MAP_NORMAL), NO_INDEX);
    scree_asset_destroy(asset);
}

static void a_flat_colour_keeps_its_value(void **state) {
    Image image = image_noise(256 * 4, 5);
    for (size_t i = 0; i < (size_t)image.width * image.height * 4; i++)
        image.rgba[i] = (uint8_t)(i / 16);
    ScreeAsset *asset = textured_cook(textured_with(image, 0), (ScreeCookDesc){0});
    Image mip = textured_read_mip(asset, 0, 2);
    for (size_t i = 0; i < (size_t)256 * 4; i++)
        assert_int_equal(mip.rgba[i], i / 4);
    free(mip.rgba);
    free(image.rgba);
    scree_asset_destroy(asset);
}

/* As a bilinear sampler sees it. */
static double covered_share(Image mip, Random *random) {
    const int samples = 20000;
    int covered = 0;
    for (int i = 0; i < samples; i++) {
        double x = random_between(random, 0, mip.width - 1), y = random_between(random, 0, mip.height - 1), alpha = 0;
        for (size_t k = 0; k < 4; k++) {
            size_t u = (size_t)x + k % 2, v = (size_t)y + k / 2;
            alpha += (1 - fabs(x - (double)u)) * (1 - fabs(y - (double)v)) * pixel_of(mip, u, v)[3];
        }
        covered += alpha >= 127.5;
    }
    return (double)covered / samples;
}

static void a_mask_keeps_its_coverage(void **state) {
    Random random = {1};
    for (int is_fence = 0; is_fence < 2; is_fence++) {
        Image image = image_noise(512, 300);
        for (size_t i = 0; i < (size_t)image.width * image.height; i++)
            image.rgba[4 * i + 3] = (is_fence ? i % 4 == 0 : image.rgba[4 * i + 3] < 64) ? 255 : 0;
        Source source = textured_with(image, 0);
        source.description.materials.items->factors.alpha_mode = SCREE_ALPHA_MASK;
        source.description.materials.items->factors.alpha_cutoff = 0.5F;
        ScreeAsset *asset = textured_cook(source, (ScreeCookDesc){0});
        assert_true(asset_texture_info(asset, 0).is_mask);
        for (uint32_t mip = 1; mip < 5; mip++) {
            Image coarse = textured_read_mip(asset, 0, mip);
            assert_float_equal(covered_share(coarse, &random), 0.25, 0.06);
            free(coarse.rgba);
        }
        free(image.rgba);
        scree_asset_destroy(asset);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mip_averages_the_one_before_by_area_at_any_size),
        cmocka_unit_test(an_image_is_a_texture_for_each_meaning),
        cmocka_unit_test(a_flat_colour_keeps_its_value),
        cmocka_unit_test(a_mask_keeps_its_coverage),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
