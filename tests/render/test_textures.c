/* Streaming the tiles of virtual textures. */
#include "batch_images.h"
#include "cards.h"
#include "view_image.h"

#include "cook/cook.h"
#include "render/renderer.h"

enum {
    MIB = 1 << 20,
    SIDE = 1024, /* of the noisy card's texture, which takes 7 MiB in the pool */
    SIZE = VIEW_IMAGE_SIZE,
};

static _Atomic uint32_t read_count;
static _Atomic bool is_first_mip_damaged;

/* NOLINTBEGIN(bugprone-reserved-identifier) */
ScreeResult __real_texel_cache_read(TexelCache *cache, const ScreeAsset *asset, uint32_t texture, TexelRect rect,
                                    uint8_t *texels, size_t row_bytes);
ScreeResult __wrap_texel_cache_read(TexelCache *cache, const ScreeAsset *asset, uint32_t texture, TexelRect rect,
                                    uint8_t *texels, size_t row_bytes);

ScreeResult __wrap_texel_cache_read(TexelCache *cache, const ScreeAsset *asset, uint32_t texture, TexelRect rect,
                                    uint8_t *texels, size_t row_bytes) {
    read_count++;
    if (is_first_mip_damaged && rect.mip == 0)
        return FAIL(SCREE_ERROR_IO, "card.scree: bad sector");
    return __real_texel_cache_read(cache, asset, texture, rect, texels, row_bytes);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static const Texel ORANGE = {255, 128, 0, 255};

/* Its top half is orange, and the rest has black and white columns. */
static Card large_card(uint32_t width, uint32_t height) {
    size_t count = (size_t)width * height;
    Texel *texels = memory_allocate(count, sizeof *texels);
    for (size_t i = 0; i < count; i++)
        texels[i] = i < count / 2 ? ORANGE : i % 2 ? (Texel){255, 255, 255, 255} : (Texel){.a = 255};
    Card card = card_make(1);
    card_add_map(&card, MAP_BASE_COLOR, width, height, texels);
    free(texels);
    return card;
}

static Texel color_of_cell(uint32_t cell) {
    return (Texel){(uint8_t)(cell % 64 * 4), (uint8_t)(cell / 64 * 4), (uint8_t)(cell * 37), 255};
}

static void one_dispatch_shades_4096_textured_materials(void **state) {
    Studio *studio = *state;
    ScreeFrameDesc frame = studio_frame(256, SCREE_SHOW_ALBEDO);
    Card one = card_make(64), many = card_make(64);
    card_add_map(&one, MAP_BASE_COLOR, 1, 1, &ORANGE);
    studio_show(studio, one, NULL);
    uint32_t dispatches = studio_capture(studio, frame)->stats.dispatches;

    free(many.mesh->parts);
    assert_ok(ALLOCATE(many.mesh->parts, many.mesh->part_count = 4096));
    AssetMaterial material = *many.material;
    for (uint32_t cell = 0; cell < 4096; cell++) {
        Texel color = color_of_cell(cell);
        material.maps[MAP_BASE_COLOR].image = card_add_image(&many, 1, 1, &color);
        assert_ok(ARRAY_PUSH(many.source.description.materials, material));
        many.mesh->parts[cell] = (MeshPart){2 * cell, 2, .material = cell + 1};
    }
    studio_show(studio, many, NULL);
    const CapturedImage *image = studio_capture(studio, frame);
    for (uint32_t y = 0; y < 256; y++)
        for (uint32_t x = 0; x < 256; x++)
            assert_pixel_is(image, x, y, 1, color_of_cell(y / 4 * 64 + x / 4));
    assert_int_equal(image->stats.dispatches, dispatches);
    assert_int_equal(image->stats.tiles_resident, 4096);
    assert_uint_in_range(image->stats.texture_bytes, image->stats.tile_bytes, 8 * MIB);
}

static Texel noise_at(uint32_t x, uint32_t y) {
    uint32_t bits = random_u32(&(Random){(uint64_t)y * SIDE + x + 1});
    return (Texel){(uint8_t)bits | 64, (uint8_t)(bits >> 8) | 64, (uint8_t)(bits >> 16) | 64, 255};
}

static Card noisy_card(void) {
    static Texel texels[SIDE * SIDE];
    for (uint32_t i = 0; i < SIDE * SIDE; i++)
        texels[i] = noise_at(i % SIDE, i / SIDE);
    Card card = card_make(1);
    card_add_map(&card, MAP_BASE_COLOR, SIDE, SIDE, texels);
    return card;
}

static ScreeAsset *noise; /* cooked once */

static void show_noise(Studio *studio) {
    if (!noise) {
        Card card = noisy_card();
        assert_ok(cook_source(&card.source, &(ScreeCookDesc){0}, &noise));
    }
    studio_show_asset(studio, asset_retain(noise), NULL);
}

/* Empties the pool and sets its limit. A new renderer would do, but would take seconds to compile its pipelines. */
static void restart(Studio *studio, uint64_t texture_bytes) {
    Fixture *fixture = &studio->fixture;
    ScreeAsset *asset = asset_retain(scene_model(fixture->scene, studio->model.slot)->asset);
    assert_ok(scree_model_remove(fixture->scene, studio->model));
    assert_ok(renderer_update(fixture->renderer, SCREE_PATH_GPU));
    studio->model = (ScreeModel){0};
    studio_show_asset(studio, asset, NULL);

    GpuTextures *textures = &fixture->renderer->gpu_scene.textures;
    GpuTextures fresh = gpu_textures_init(fixture->device, texture_bytes, NULL, NULL);
    textures->max_slots = fresh.max_slots;
    textures->usual_slots = fresh.usual_slots;
    textures->has_own_limit = fresh.has_own_limit;
    studio->warning_count = 0;
}

/* A pixel for each texel of the card, from texel (x, y) on. */
static ScreeFrameDesc close_up(uint32_t size, uint32_t x, uint32_t y) {
    ScreeFrameDesc frame = studio_frame(size, SCREE_SHOW_ALBEDO);
    double across = (2.0 * x + size) / SIDE - 1, up = 1 - (2.0 * y + size) / SIDE;
    frame.camera = (ScreeCamera){{across, up, 5}, {across, up, 0}, .ortho_height = 2.0 * size / SIDE};
    frame.wait_for_pipelines = true;
    return frame;
}

/* Of a close-up's pixels. */
static uint32_t count_wrong(const uint8_t *rgba, uint32_t size, uint32_t x, uint32_t y) {
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < size * size; i++, rgba += 4) {
        Texel texel = noise_at(x + i % size, y + i / size);
        wrong += abs(rgba[0] - texel.r) > 4 || abs(rgba[1] - texel.g) > 4 || abs(rgba[2] - texel.b) > 4;
    }
    return wrong;
}

static ScreeFrameStats draw_live(Studio *studio, ScreeView *view, ScreeFrameDesc frame, ViewImage *image) {
    assert_true(view_image_draw(&studio->fixture, view, &frame, NULL, image));
    return scree_view_stats(view ? view : scree_renderer_view(studio->fixture.renderer));
}

static ScreeFrameStats settle(Studio *studio, ScreeFrameDesc frame, ViewImage *image) {
    ScreeFrameStats stats;
    do
        stats = draw_live(studio, NULL, frame, image);
    while (!stats.settled);
    return stats;
}

static uint32_t count_wrong_live(const ViewImage *image, uint32_t x, uint32_t y) {
    uint8_t rgba[SIZE * SIZE][4];
    for (uint32_t i = 0; i < SIZE * SIZE; i++)
        memcpy(rgba[i], image->texels[i / SIZE][i % SIZE].bytes, 4);
    return count_wrong(*rgba, SIZE, x, y);
}

static void live_frames_show_the_fallback_until_their_tiles_come(void **state) {
    Studio *studio = *state;
    static ViewImage image;
    show_noise(studio);
    restart(studio, 0);
    while (!draw_live(studio, NULL, close_up(SIZE, 2 * SIDE, 0), &image).tiles_resident) /* looks past the card */
        continue;
    assert_false(draw_live(studio, NULL, close_up(SIZE, 240, 500), &image).settled);
    assert_uint_in_range(image.texels[5][5].bytes[0], 160, 185); /* the noise's mean, in linear light */

    ScreeFrameStats stats = settle(studio, close_up(SIZE, 240, 500), &image);
    assert_int_equal(count_wrong_live(&image, 240, 500), 0);
    assert_int_equal(stats.tiles_requested, 4);
    assert_int_equal(stats.tiles_resident, 4 + 4 + 2 + 5); /* with their ancestors */
    assert_int_equal(stats.texture_bytes, 8 * MIB);
}

static void a_capture_reads_only_what_it_shows_and_misses_no_pixel(void **state) {
    Studio *studio = *state;
    show_noise(studio);
    studio_capture(studio, close_up(64, 10, 10));
    assert_int_equal(studio->image.stats.tiles_resident, 8); /* one of each mip */
    studio_capture(studio, close_up(64, 66, 66));            /* only its corner is in the diagonal neighbour */
    assert_int_equal(count_wrong(*studio->image.rgba, 64, 66, 66), 0);

    uint64_t frame = studio->image.stats.frame;
    uint32_t reads = read_count;
    assert_int_equal(studio_capture(studio, close_up(64, 60, 60))->stats.frame, frame + 1);
    assert_int_equal(read_count, reads);
}

/* Through a pool that holds only a few of the cameras at once, and through one that starts small and grows. */
static void a_batch_is_the_same_whatever_was_resident(void **state) {
    Studio *studio = *state;
    static Images large, small;
    ScreeCamera cameras[24];
    Random random = {3};
    for (size_t i = 0; i < COUNT_OF(cameras); i++) {
        double x = random_between(&random, -0.8, 0.8), y = random_between(&random, -0.8, 0.8);
        cameras[i] = (ScreeCamera){{x, y, 0.02 + 0.002 * (double)i}, {x + 0.02, y + 0.02, 0}, .fov_degrees = 50};
    }
    ScreeFrameDesc frame = studio_frame(SIZE, SCREE_SHOW_ALBEDO);
    ScreeBatchDesc desc = {.color = true, .depth = true, .instance = true};
    show_noise(studio);
    for (int round = 0; round < 3; round++) {
        restart(studio, round == 1 ? 2 * MIB : 0);
        ScreeRenderer *renderer = studio->fixture.renderer;
        if (round == 2) {
            renderer->gpu_scene.textures.usual_slots = 21;
            assert_int_equal(studio_capture(studio, close_up(SIZE, 0, 0))->stats.texture_bytes, 2 * MIB);
        }
        ScreeBatch *batch = batch_open(renderer, desc);
        images_draw(batch, &frame, cameras, COUNT_OF(cameras), round ? &small : &large);
        if (round != 1) {
            images_draw(batch, &frame, cameras, COUNT_OF(cameras), &small);
            assert_int_equal(small.redrawn, 0);
        }
        assert_memory_equal(small.color, large.color, COUNT_OF(cameras) * SIZE * SIZE * 4);
        assert_int_equal(studio->warning_count, 0);
        scree_batch_destroy(batch);
    }
    assert_int_equal(count_wrong(*studio_capture(studio, close_up(SIZE, 0, 0))->rgba, SIZE, 0, 0), 0);
    assert_true(studio->image.stats.texture_bytes > 2 * MIB);
}

static void too_small_a_pool_is_stable_and_says_so(void **state) {
    Studio *studio = *state;
    static ViewImage image;
    Card card = noisy_card();
    card.material->maps[MAP_BASE_COLOR].first_mip_only = true;
    studio_show(studio, card, NULL);
    restart(studio, 2 * MIB);
    ScreeFrameDesc frame = studio_frame(SIZE, SCREE_SHOW_ALBEDO);
    const CapturedImage *captured = studio_capture(studio, frame);
    assert_true(captured->stats.texture_pool_too_small && !captured->stats.pool_too_small);
    assert_int_equal(captured->stats.texture_bytes, 2 * MIB);
    assert_int_equal(studio->warning_count, 1);
    assert_non_null(strstr(studio->warning, "do not fit in 2 MiB"));

    settle(studio, frame, &image);
    /* A load that is no longer wanted may still be under way. A pool that thrashed would never fall quiet. */
    for (int frames = 0, quiet_frames = 0; quiet_frames < 12; frames++) {
        uint32_t reads = read_count;
        assert_true(frames < 100 && draw_live(studio, NULL, frame, &image).texture_pool_too_small);
        quiet_frames = read_count == reads ? quiet_frames + 1 : 0;
    }
    assert_false(settle(studio, close_up(SIZE, 700, 100), &image).texture_pool_too_small);
    assert_int_equal(count_wrong_live(&image, 700, 100), 0);
}

static void a_moving_view_leaves_a_still_one_its_tiles(void **state) {
    Studio *studio = *state;
    static ViewImage image;
    show_noise(studio);
    restart(studio, 2 * MIB);
    settle(studio, close_up(SIZE, 20, 20), &image);
    ScreeView *moving = NULL;
    assert_ok(scree_view_create(studio->fixture.renderer, &moving));
    for (uint32_t step = 0; step < 32; step++) {
        uint32_t x = 40 + 128 * (step % 8), y = 550 + 128 * (step / 8);
        for (bool is_settled = false; !is_settled;) {
            assert_true(draw_live(studio, NULL, close_up(SIZE, 20, 20), &image).settled);
            is_settled = draw_live(studio, moving, close_up(SIZE, x, y), &image).settled;
        }
        assert_int_equal(count_wrong_live(&image, x, y), 0);
    }
    scree_view_destroy(moving);
}

static void a_damaged_tile_fails_a_capture_and_leaves_a_live_frame_coarser(void **state) {
    Studio *studio = *state;
    static ViewImage image;
    show_noise(studio);
    restart(studio, 0);
    is_first_mip_damaged = true;
    ScreeFrameDesc frame = close_up(SIZE, 240, 500);
    settle(studio, frame, &image);
    assert_uint_in_range(count_wrong_live(&image, 240, 500), SIZE * SIZE / 2, SIZE * SIZE);
    assert_int_equal(studio->warning_count, 1);
    assert_non_null(strstr(studio->warning, "card.scree: bad sector"));

    studio_capture(studio, studio_frame(SIZE, SCREE_SHOW_ALBEDO)); /* does not need that mip */
    assert_fails(scree_renderer_capture(studio->fixture.renderer, &frame, &(ScreePicture){*studio->image.rgba}),
                 SCREE_ERROR_IO, "card.scree: bad sector");
    is_first_mip_damaged = false;
    assert_int_equal(count_wrong(*studio_capture(studio, frame)->rgba, SIZE, 240, 500), 0);
}

static void a_model_can_go_while_its_tiles_load(void **state) {
    Studio *studio = *state;
    static ViewImage image;
    show_noise(studio);
    restart(studio, 0);
    ScreeModel kept = studio->model;
    studio->model = (ScreeModel){0};
    for (uint32_t i = 0; i < 6; i++) {
        studio_show(studio, large_card(300, 300), &(ScreeTransform){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 1}}});
        for (uint32_t frame = 0; frame < i; frame++)
            draw_live(studio, NULL, close_up(SIZE, 150 * i, 0), &image);
    }
    studio_show(studio, card_make(1), &(ScreeTransform){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, -1}}});
    assert_int_equal(count_wrong(*studio_capture(studio, close_up(SIZE, 0, 0))->rgba, SIZE, 0, 0), 0);
    assert_ok(scree_model_remove(studio->fixture.scene, kept));
    assert_pixel(studio_capture(studio, studio_frame(16, SCREE_SHOW_ALBEDO)), 8, 4, 0, 255, 255, 255);
    assert_int_equal(studio->image.stats.texture_bytes, 0);
}

static void an_image_past_the_devices_size_keeps_its_detail(void **state) {
    Studio *studio = *state;
    Card card = large_card(32768, 4);
    memcpy(card.material->maps[MAP_BASE_COLOR].transform, (float[]){8.0F / 32768, 0, 0.75F, 0, 1, 0}, 24);
    studio_show(studio, card, NULL);
    const CapturedImage *image = studio_capture(studio, studio_frame(8, SCREE_SHOW_ALBEDO));
    assert_pixel(image, 2, 5, 8, 0, 0, 0);
    assert_pixel(image, 3, 5, 2, 255, 255, 255);
}

/* A mask that is clear but for a dot of 16 texels in its middle, which its coarse mips lose. */
static Card dotted_card(void) {
    static Texel texels[SIDE * SIDE];
    for (uint32_t i = 0; i < 16 * 16; i++)
        texels[(SIDE / 2 - 8 + i / 16) * SIDE + SIDE / 2 - 8 + i % 16] = ORANGE;
    Card card = card_make(1);
    card_add_map(&card, MAP_BASE_COLOR, SIDE, SIDE, texels);
    card.material->factors.alpha_mode = SCREE_ALPHA_MASK;
    card.material->factors.two_sided = true;
    return card;
}

/* Leaves only the fallback resident, which cuts the whole card away. */
static void see_from_afar(Studio *studio) {
    restart(studio, 0);
    assert_int_equal(studio_capture(studio, studio_frame(8, SCREE_SHOW_ALBEDO))->covered, 0);
    assert_int_equal(studio->image.stats.tiles_resident, 1);
}

static void every_rasterizer_requests_a_mask_that_its_fallback_cuts_away(void **state) {
    Studio *studio = *state;
    studio_show(studio, dotted_card(), NULL);
    ScreeRaster raster_paths[4];
    uint32_t count = fixture_raster_paths(&studio->fixture, raster_paths);
    for (uint32_t i = 0; i < count + 1; i++) { /* the last two are a lens and the draw list */
        see_from_afar(studio);
        ScreeFrameDesc frame = close_up(SIZE, SIDE / 2 - SIZE / 2, SIDE / 2 - SIZE / 2);
        frame.raster = raster_paths[MIN(i, count - 1)];
        if (i == count - 1)
            frame.camera = (ScreeCamera){
                {0, 0, 1}, .fov_degrees = 2 * atan((double)SIZE / SIDE) * 180 / PI, .lens = SCREE_LENS_FISHEYE};
        frame.path = i == count ? SCREE_PATH_CPU : SCREE_PATH_GPU;
        assert_ok(
            scree_renderer_capture(studio->fixture.renderer, &frame, &(ScreePicture){.depth = studio->image.depth}));
        uint32_t covered = 0;
        for (uint32_t pixel = 0; pixel < SIZE * SIZE; pixel++)
            covered += studio->image.depth[pixel] > 0;
        assert_int_equal(covered, 16 * 16);
    }
}

/* The camera is between the mask and a wall, with the sun behind it. */
static void shadows_request_a_mask_that_no_camera_sees(void **state) {
    Studio *studio = *state;
    studio_show(studio, card_make(1), &(ScreeTransform){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, -1}}});
    ScreeModel wall = studio->model;
    studio->model = (ScreeModel){0};
    studio_show(studio, dotted_card(), NULL);
    ScreeFrameDesc frame = studio_frame(SIZE, SCREE_SHOW_SHADED);
    frame.camera = (ScreeCamera){{0, 0, -0.9}, {0, 0, -1}, .fov_degrees = 60};
    frame.to_sun[2] = 1;
    for (int path = 0; path < 2; path++) {
        restart(studio, 0);
        studio_capture(studio, studio_frame(8, SCREE_SHOW_ALBEDO));
        studio->path = path ? SCREE_PATH_CPU : SCREE_PATH_GPU;
        const CapturedImage *image = studio_capture(studio, frame);
        studio->path = SCREE_PATH_GPU;
        assert_true(pixel_at(image, SIZE / 2, SIZE / 2).r + 40 < pixel_at(image, SIZE / 2, 3).r);
    }
    assert_ok(scree_model_remove(studio->fixture.scene, wall));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_dispatch_shades_4096_textured_materials),
        cmocka_unit_test(live_frames_show_the_fallback_until_their_tiles_come),
        cmocka_unit_test(a_capture_reads_only_what_it_shows_and_misses_no_pixel),
        cmocka_unit_test(a_batch_is_the_same_whatever_was_resident),
        cmocka_unit_test(too_small_a_pool_is_stable_and_says_so),
        cmocka_unit_test(a_moving_view_leaves_a_still_one_its_tiles),
        cmocka_unit_test(a_damaged_tile_fails_a_capture_and_leaves_a_live_frame_coarser),
        cmocka_unit_test(a_model_can_go_while_its_tiles_load),
        cmocka_unit_test(an_image_past_the_devices_size_keeps_its_detail),
        cmocka_unit_test(every_rasterizer_requests_a_mask_that_its_fallback_cuts_away),
        cmocka_unit_test(shadows_request_a_mask_that_no_camera_sees),
    };
    int failures = RUN_TESTS(argc, argv, tests, studio_setup, studio_teardown);
    scree_asset_destroy(noise);
    return failures;
}
