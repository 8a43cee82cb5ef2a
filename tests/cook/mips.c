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

static const uint8_t CHART_COLOR[4] = {200, 120, 40, 255};

static bool is_in_triangle(const float uvs[6], double u, double v, double margin) {
    bool is_inside = true;
    for (size_t a = 0, b = 4; a < 6; b = a, a += 2) {
        double du = uvs[a] - uvs[b], dv = uvs[a + 1] - uvs[b + 1];
        is_inside &= (du * (v - uvs[b + 1]) - dv * (u - uvs[b])) / hypot(du, dv) > -margin;
    }
    return is_inside;
}

/* The farthest from the chart's colour that any texel is which a bilinear sample inside the triangle reads. */
static int worst_bleeding(const ScreeAsset *asset, const float uvs[6]) {
    Random random = {1};
    int worst = 0;
    for (uint32_t mip = 1; mip < asset_texture_info(asset, 0).mip_count; mip++) {
        Image image = textured_read_mip(asset, 0, mip);
        for (int i = 0; i < 20000; i++) {
            double u = random_between(&random, 0, 1), v = random_between(&random, 0, 1);
            size_t x = (size_t)CLAMP(u * image.width - 0.5 + i % 2, 0, image.width - 1);
            size_t y = (size_t)CLAMP(v * image.height - 0.5 + (i % 4 > 1), 0, image.height - 1);
            for (int k = 0; k < 3 && is_in_triangle(uvs, u, v, 0); k++)
                worst = MAX(worst, abs(pixel_of(image, x, y)[k] - CHART_COLOR[k]));
        }
        free(image.rgba);
    }
    return worst;
}

static void what_lies_between_charts_stays_out_of_them(void **state) {
    static const float uvs[] = {0.1F, 0.2F, 0.8F, 0.35F, 0.3F, 0.9F};
    Image atlas = image_noise(301, 256);
    for (uint32_t y = 0; y < atlas.height; y++)
        for (uint32_t x = 0; x < atlas.width; x++)
            if (is_in_triangle(uvs, (x + 0.5) / atlas.width, (y + 0.5) / atlas.height, 1.0 / 256))
                memcpy(pixel_of(atlas, x, y), CHART_COLOR, 4);
    const struct {
        float scale, offset;
        bool bleeds;
    } cases[] = {{1, 0, false}, {0.5F, -3, false}, {1, 0.5F, true} /* across the edge, so it repeats */};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Source source = textured_with(atlas, 0);
        float (*transform)[3] = source.description.materials.items->maps[MAP_BASE_COLOR].transform;
        for (size_t k = 0; k < 6; k++) {
            source.meshes.items->uvs[0][k / 2][k % 2] = uvs[k] / cases[i].scale;
            transform[k % 2][k % 2] = cases[i].scale;
            transform[k % 2][2] = cases[i].offset;
        }
        ScreeAsset *asset = textured_cook(source, (ScreeCookDesc){0});
        int worst = worst_bleeding(asset, uvs);
        assert_true(cases[i].bleeds ? worst > 50 : worst <= 1);
        Image first = textured_read_mip(asset, 0, 0);
        assert_memory_equal(first.rgba, atlas.rgba, (size_t)atlas.width * atlas.height * 4);
        free(first.rgba);
        scree_asset_destroy(asset);
    }
    free(atlas.rgba);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mip_averages_the_one_before_by_area_at_any_size),
        cmocka_unit_test(an_image_is_a_texture_for_each_meaning),
        cmocka_unit_test(a_flat_colour_keeps_its_value),
        cmocka_unit_test(a_mask_keeps_its_coverage),
        cmocka_unit_test(what_lies_between_charts_stays_out_of_them),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
