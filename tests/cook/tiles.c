/* How textures are stored, saved and read. */
#include "asset/tile_store.h"
#include "textured.h"

#include <stdio.h>

enum {
    TILE = 128,
};

static double psnr(Image a, Image b, TexelRect rect) {
    double sum = 0;
    for (size_t y = rect.y; y < rect.y + rect.height; y++)
        for (size_t i = 0; i < (size_t)rect.width * 4; i++)
            sum += pow(pixel_of(a, rect.x, y)[i] - pixel_of(b, rect.x, y)[i], 2);
    return 10 * log10(255.0 * 255 * 3 * rect.width * rect.height / sum);
}

/* Also along the tiles' edges alone, where a seam would be. */
static void assert_near_in_every_tile(const ScreeAsset *asset, const ScreeAsset *exact) {
    for (uint32_t mip = 0; mip < asset_texture_info(asset, 0).mip_count; mip++) {
        Image a = textured_read_mip(asset, 0, mip), b = textured_read_mip(exact, 0, mip);
        for (uint32_t y = 0; y < a.height; y += TILE)
            for (uint32_t x = 0; x < a.width; x += TILE)
                assert_true(psnr(a, b, (TexelRect){0, x, y, MIN(TILE, a.width - x), MIN(TILE, a.height - y)}) >= 42);
        for (uint32_t x = TILE; x < a.width; x += TILE)
            assert_true(psnr(a, b, (TexelRect){0, x - 1, 0, 2, a.height}) >= 41);
        for (uint32_t y = TILE; y < a.height; y += TILE)
            assert_true(psnr(a, b, (TexelRect){0, 0, y - 1, a.width, 2}) >= 41);
        free(a.rgba);
        free(b.rgba);
    }
}

static void the_quality_decides_what_may_be_lost(void **state) {
    Image image = image_photograph(421, 300);
    for (int jpeg_quality = 0; jpeg_quality <= 90; jpeg_quality += 90) {
        ScreeAsset *assets[3];
        uint64_t bytes[3];
        for (ScreeTextureQuality quality = 0; quality < 3; quality++) {
            assets[quality] =
                textured_cook(textured_with(image, jpeg_quality), (ScreeCookDesc){.texture_quality = quality});
            bytes[quality] = scree_asset_info(assets[quality]).texture_bytes;
        }
        Source source = textured_with(image, jpeg_quality);
        Image decoded, exact = textured_read_mip(assets[SCREE_TEXTURE_QUALITY_LOSSLESS], 0, 0);
        assert_ok(image_decode(source.description.images.items, &decoded));
        assert_memory_equal(exact.rgba, decoded.rgba, (size_t)image.width * image.height * 4);
        assert_near_in_every_tile(assets[SCREE_TEXTURE_QUALITY_COMPACT], assets[SCREE_TEXTURE_QUALITY_LOSSLESS]);
        assert_true(bytes[SCREE_TEXTURE_QUALITY_COMPACT] < bytes[SCREE_TEXTURE_QUALITY_LOSSLESS] * 2 / 3);
        assert_int_equal(bytes[SCREE_TEXTURE_QUALITY_AUTO],
                         bytes[jpeg_quality ? SCREE_TEXTURE_QUALITY_COMPACT : SCREE_TEXTURE_QUALITY_LOSSLESS]);
        assert_true(bytes[SCREE_TEXTURE_QUALITY_AUTO] < source.description.images.items->size * 2);
        for (int i = 0; i < 3; i++)
            scree_asset_destroy(assets[i]);
        free(decoded.rgba);
        free(exact.rgba);
        source_free(&source);
    }
    Source source = textured_with(image, 0);
    ScreeAsset *asset = NULL;
    assert_fails(cook_source(&source, &(ScreeCookDesc){.texture_quality = 3}, &asset), SCREE_ERROR_ARGUMENT,
                 "quality 3");
    free(image.rgba);
}

static void compact_keeps_transparency_exact_and_noise_near(void **state) {
    Image image = image_noise(2 * TILE, TILE);
    for (size_t i = 0; i < (size_t)TILE * TILE; i++)
        pixel_of(image, i % TILE, i / TILE)[3] = 255;
    ScreeAsset *asset =
        textured_cook(textured_with(image, 0), (ScreeCookDesc){.texture_quality = SCREE_TEXTURE_QUALITY_COMPACT});
    Image read = textured_read_mip(asset, 0, 0);
    assert_true(psnr(read, image, (TexelRect){0, 0, 0, TILE, TILE}) >= 42);
    assert_true(isinf(psnr(read, image, (TexelRect){0, TILE, 0, TILE, TILE})));
    free(read.rgba);
    free(image.rgba);
    scree_asset_destroy(asset);
}

/* A lossy texture of several tiles, and a small lossless one. */
static Source two_textures(uint32_t width, uint32_t height) {
    Image large = image_photograph(width, height), small = image_noise(70, 9);
    Source source = textured_with(large, 90);
    source.description.materials.items->maps[MAP_NORMAL].image = textured_add_image(&source, small, 0);
    free(large.rgba);
    free(small.rgba);
    return source;
}

typedef struct Readers {
    TexelCache *cache;
    const ScreeAsset *asset;
    Image mips[9];
} Readers;

static ScreeResult read_a_rectangle(void *user, uint32_t index, uint32_t lane) {
    const Readers *readers = user;
    Random random = {index + 1};
    TexelRect rect = {random_below(&random, 1 + random_below(&random, COUNT_OF(readers->mips)))};
    Image mip = readers->mips[rect.mip];
    rect.x = random_below(&random, mip.width);
    rect.y = random_below(&random, mip.height);
    rect.width = 1 + random_below(&random, MIN(mip.width - rect.x, 140));
    rect.height = 1 + random_below(&random, MIN(mip.height - rect.y, 140));
    uint8_t rows[140][141 * 4] = {0};
    TRY(texel_cache_read(readers->cache, readers->asset, 0, rect, *rows, sizeof *rows));
    for (size_t y = 0; y < rect.height; y++)
        if (memcmp(rows[y], pixel_of(mip, rect.x, rect.y + y), (size_t)rect.width * 4) != 0 ||
            rows[y][rect.width * 4 + 3])
            return FAIL(SCREE_ERROR_FORMAT, "rectangle %u differs", index);
    return SCREE_OK;
}

static void rectangles_from_a_file_agree_with_any_cache_on_many_threads(void **state) {
    ScreeAsset *cooked = textured_cook(two_textures(421, 300), (ScreeCookDesc){0}), *opened = NULL;
    assert_ok(scree_asset_save(cooked, scratch_path("two.scree").text, NULL));
    assert_ok(asset_file_open(scratch_path("two.scree").text, &opened));
    assert_string_equal(asset_texture_info(opened, 0).name, "image");
    assert_true(asset_texture_info(opened, 0).is_srgb && !asset_texture_info(opened, 1).is_srgb);
    assert_int_equal(scree_asset_info(opened).textures, 2);
    assert_int_equal(scree_asset_info(opened).texture_bytes, scree_asset_info(cooked).texture_bytes);
    Readers readers = {.asset = opened};
    for (uint32_t mip = 0; mip < COUNT_OF(readers.mips); mip++)
        readers.mips[mip] = textured_read_mip(cooked, 0, mip);
    Jobs *jobs = NULL;
    assert_ok(jobs_create(4, &jobs));
    for (uint64_t limit = 200000; limit < 100000000; limit *= 16) {
        assert_ok(texel_cache_create(limit, &readers.cache));
        assert_ok(jobs_for(jobs, 200, read_a_rectangle, &readers));
        assert_fails(texel_cache_read(readers.cache, opened, 0, (TexelRect){1, 210, 0, 1, 1}, NULL, 0),
                     SCREE_ERROR_ARGUMENT, "outside mip 1");
        texel_cache_destroy(readers.cache);
    }
    jobs_destroy(jobs);
    for (size_t mip = 0; mip < COUNT_OF(readers.mips); mip++)
        free(readers.mips[mip].rgba);
    scree_asset_destroy(cooked);
    scree_asset_destroy(opened);
}

static uint64_t saved_checksum(ScreeAsset *asset, const char *name) {
    MappedFile file;
    assert_ok(scree_asset_save(asset, scratch_path(name).text, NULL));
    scree_asset_destroy(asset);
    assert_ok(file_map(scratch_path(name).text, &file));
    uint64_t checksum = bytes_checksum(file.bytes, file.size);
    file_unmap(&file);
    return checksum;
}

static void the_bytes_depend_on_neither_threads_nor_memory(void **state) {
    Image image = image_noise(1100, 700); /* too large for the results' share of the lowest limit */
    uint64_t checksums[3];
    for (uint32_t i = 0; i < 2; i++) {
        Source source = two_textures(421, 300);
        source.description.materials.items->maps[MAP_EMISSIVE].image = textured_add_image(&source, image, 0);
        ScreeCookDesc desc = {.threads = 1 + 4 * i, .memory_bytes = (uint64_t)i << 26};
        checksums[i] = saved_checksum(textured_cook(source, desc), "cooked.scree");
    }
    ScreeAsset *opened = NULL;
    assert_ok(asset_file_open(scratch_path("cooked.scree").text, &opened));
    checksums[2] = saved_checksum(opened, "again.scree");
    assert_true(checksums[0] == checksums[1] && checksums[1] == checksums[2]);
    free(image.rgba);
}

static ScreeResult read_every_mip(TexelCache *cache, const ScreeAsset *asset) {
    static uint8_t texels[TILE * 2 * TILE * 4];
    for (uint32_t texture = 0; texture < asset_texture_count(asset); texture++) {
        TextureInfo info = asset_texture_info(asset, texture);
        for (uint32_t mip = 0; mip < info.mip_count; mip++)
            TRY(texel_cache_read(cache, asset, texture,
                                 (TexelRect){mip, 0, 0, MAX(info.width >> mip, 1), MAX(info.height >> mip, 1)}, texels,
                                 (size_t)2 * TILE * 4));
    }
    return SCREE_OK;
}

static void flip_bit(TestPath path, long at) {
    FILE *file = fopen(path.text, "r+b");
    int byte = file && fseek(file, at, SEEK_SET) == 0 ? fgetc(file) : EOF;
    assert_true(byte != EOF && fseek(file, at, SEEK_SET) == 0 && fputc(byte ^ 1 << at % 8, file) != EOF);
    assert_true(file && fclose(file) == 0);
}

/* The file is changed under the open asset, so this also shows that a failure is not remembered. */
static void damage_to_a_tile_or_its_index_names_the_file(void **state) {
    TestPath path = scratch_path("damaged.scree");
    saved_checksum(textured_cook(two_textures(140, 20), (ScreeCookDesc){0}), "damaged.scree");
    ScreeAsset *asset = NULL;
    TexelCache *cache = NULL;
    Jobs *jobs = NULL;
    assert_ok(asset_file_open(path.text, &asset));
    assert_ok(texel_cache_create(1 << 20, &cache));
    assert_ok(jobs_create(1, &jobs));
    long data = (long)asset->textures.data_offset, end = data + (long)asset->textures.data_bytes;
    for (long at = (long)asset->textures.index_offset; at < end; at += at < data ? 3 : 199) {
        flip_bit(path, at);
        texel_cache_forget(cache, asset);
        assert_fails(read_every_mip(cache, asset), SCREE_ERROR_FORMAT, "damaged.scree: texture ");
        assert_fails(asset_tiles_verify(asset, jobs), SCREE_ERROR_FORMAT, "it is damaged");
        assert_fails(scree_asset_save(asset, scratch_path("copy.scree").text, NULL), SCREE_ERROR_FORMAT,
                     "damaged.scree: ");
        flip_bit(path, at);
        assert_ok(read_every_mip(cache, asset));
    }
    jobs_destroy(jobs);
    texel_cache_destroy(cache);
    scree_asset_destroy(asset);
}

typedef struct Watch {
    int warnings, reports, reports_allowed;
    double fraction;
    char warning[ERROR_MESSAGE_BYTES];
} Watch;

static void keep_warning(void *user, const char *message) {
    Watch *watch = user;
    watch->warnings++;
    snprintf(watch->warning, sizeof watch->warning, "%s", message);
}

static void a_broken_image_warns_once_and_leaves_the_rest(void **state) {
    for (size_t kept_bytes = 4; kept_bytes < 30000;
         kept_bytes += 25000) { /* cut in its header, then after some tiles */
        Source source = two_textures(421, 300);
        source.description.images.items[0].size = kept_bytes;
        source.description.materials.items->maps[MAP_OCCLUSION].image = 0;
        Watch watch = {0};
        ScreeAsset *asset = textured_cook(source, (ScreeCookDesc){.logger = {keep_warning, &watch}});
        assert_int_equal(watch.warnings, 1);
        assert_non_null(strstr(watch.warning, "'folder/image' is left out: bad JPEG"));
        assert_int_equal(asset_texture_count(asset), 1);
        assert_int_equal(asset_map_texture(asset, 0, MAP_BASE_COLOR), NO_INDEX);
        assert_int_equal(asset_texture_info(asset, asset_map_texture(asset, 0, MAP_NORMAL)).width, 70);
        scree_asset_destroy(asset);
    }
}

static bool keep_fraction(void *user, double fraction) {
    Watch *watch = user;
    assert_true(fraction >= watch->fraction);
    watch->fraction = fraction;
    return ++watch->reports <= watch->reports_allowed;
}

static void textures_count_as_progress_and_can_be_cancelled(void **state) {
    Source source = two_textures(100, 1024);
    Watch watch = {.reports_allowed = 10};
    ScreeAsset *asset = NULL;
    ScreeCookDesc desc = {.threads = 1, .progress = {keep_fraction, &watch}, .logger = {keep_warning, &watch}};
    assert_fails(cook_source(&source, &desc, &asset), SCREE_ERROR_CANCELLED, "cancelled");
    assert_true(watch.fraction > 0.1 && watch.fraction < 0.9 && !watch.warnings);
}

static void an_image_that_cannot_fit_names_the_limit_that_would_do(void **state) {
    Image image = {IMAGE_MAX_SIZE, TILE, calloc((size_t)IMAGE_MAX_SIZE * TILE, 4)};
    Source source = textured_with(image, 50);
    ScreeAsset *asset = NULL;
    assert_fails(cook_source(&source, &(ScreeCookDesc){.memory_bytes = 64 << 20}, &asset), SCREE_ERROR_LIMIT,
                 "'folder/image' needs a memory limit of at least");
    free(image.rgba);
}

/* Both kept files have two images of one black pixel. Material 1 uses the first as two colours, and the second as data.
 */
static void the_images_of_old_files_become_textures(void **state) {
    for (int version = 1; version <= 2; version++) {
        TestPath path = source_path(version == 1 ? "tests/asset/version1.scree" : "tests/asset/version2.scree");
        for (int is_saved_again = 0; is_saved_again < 2; is_saved_again++) {
            ScreeAsset *asset = NULL;
            assert_ok(scree_asset_open(path.text, &(ScreeCookDesc){.threads = 1}, &asset));
            assert_int_equal(scree_asset_info(asset).textures, 3);
            assert_int_equal(asset->description.images.count, 0);
            assert_int_equal(asset_map_texture(asset, 0, MAP_BASE_COLOR), NO_INDEX);
            assert_string_equal(asset_texture_info(asset, asset_map_texture(asset, 1, MAP_BASE_COLOR)).name,
                                "caf\xC3\xA9.png");
            Image normal = textured_read_mip(asset, asset_map_texture(asset, 1, MAP_NORMAL), 0);
            assert_memory_equal(normal.rgba, ((uint8_t[]){0, 0, 0, 255}), 4);
            free(normal.rgba);
            path = scratch_path("migrated.scree");
            saved_checksum(asset, "migrated.scree");
        }
    }
}

static void damage_to_an_old_files_images_is_named(void **state) {
    static Container container;
    FileReader *reader = NULL;
    const Section *images = NULL;
    uint8_t bytes[8192];
    assert_ok(file_reader_open(source_path("tests/asset/version1.scree").text, &reader));
    assert_ok(container_read(reader, &container));
    assert_ok(container_find(&container, "images", true, &images));
    assert_true(container.file_bytes < sizeof bytes);
    assert_ok(file_reader_read(reader, 0, bytes, container.file_bytes));
    file_reader_close(reader);
    bytes[images->offset + 20] ^= 1;
    ScreeAsset *asset = NULL;
    assert_fails(scree_asset_open(scratch_file("old.scree", bytes, container.file_bytes).text, NULL, &asset),
                 SCREE_ERROR_FORMAT, "old.scree: section 'images': it is damaged");
    assert_null(asset);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_quality_decides_what_may_be_lost),
        cmocka_unit_test(compact_keeps_transparency_exact_and_noise_near),
        cmocka_unit_test(rectangles_from_a_file_agree_with_any_cache_on_many_threads),
        cmocka_unit_test(the_bytes_depend_on_neither_threads_nor_memory),
        cmocka_unit_test(damage_to_a_tile_or_its_index_names_the_file),
        cmocka_unit_test(the_images_of_old_files_become_textures),
        cmocka_unit_test(damage_to_an_old_files_images_is_named),
        cmocka_unit_test(a_broken_image_warns_once_and_leaves_the_rest),
        cmocka_unit_test(textures_count_as_progress_and_can_be_cancelled),
        cmocka_unit_test(an_image_that_cannot_fit_names_the_limit_that_would_do),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
