/* Streaming, seen from inside a closed mesh of a million triangles, where any missing or mismatched page is a hole.
 * It comes from a file, and has two rows of its finest BVHs in node pages. */
#include "render/fixture.h"

#include "asset/node_pages.h"
#include "support/shapes.h"

#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum {
    WIDTH = 161,
    HEIGHT = 119,
    MIB = 1 << 20
};

typedef struct Cave {
    ScreeDevice *device;
    ScreeScene *scene;
    ScreeAsset *asset;
    ScreeRenderer *renderer;
    char warning[ERROR_MESSAGE_BYTES];
    uint32_t warnings, bad_sector_warnings;
    float depth[WIDTH * HEIGHT], expected[WIDTH * HEIGHT];
    ScreeBuffer readback;
} Cave;

/* The linker puts __wrap_asset_page_load between the pool and the asset. */
static atomic_bool loads_dawdle;
static atomic_uint failing_one_in, load_count;

ScreeResult __real_asset_page_load(const ScreeAsset *asset, uint32_t page, uint32_t *words);

ScreeResult __wrap_asset_page_load(const ScreeAsset *asset, uint32_t page, uint32_t *words) {
    Random random = {page};
    uint32_t turn = ++load_count;
    if (loads_dawdle && random_below(&random, 3) == 0)
        usleep(random_below(&random, 30000));
    if (failing_one_in && page >= asset->root_page_count && turn % failing_one_in == 0)
        return FAIL(SCREE_ERROR_IO, "cave.scree: page %u is on a bad sector", page);
    return __real_asset_page_load(asset, page, words);
}

static void keep_warning(void *user, const char *message) {
    Cave *cave = user;
    snprintf(cave->warning, sizeof cave->warning, "%s", message);
    cave->warnings++;
    cave->bad_sector_warnings += strstr(message, "bad sector") != NULL;
}

static void reopen_with_node_pages(ScreeAsset **asset) {
    TestPath path = scratch_path("cave.scree");
    assert_ok(
        node_pages_build(*asset, (NodePaging){.max_entry_groups = 8, .max_entry_nodes = 4, .max_page_nodes = 256}));
    assert_true((*asset)->page_totals.node_pages >= 4);
    assert_ok(scree_asset_save(*asset, path.text, NULL));
    scree_asset_destroy(*asset);
    assert_ok(asset_file_open(path.text, asset));
}

static int setup(void **state) {
    Cave *cave = *state = calloc(1, sizeof *cave);
    assert_non_null(cave);
    Shape shape = shape_sphere(289, 0.2F);
    assert_true(shape.triangle_count >= 1000000);
    ScreeMeshDesc mesh = shape_desc(&shape);
    assert_ok(scree_asset_from_mesh(&mesh, NULL, NULL, &cave->asset));
    shape_free(&shape);
    reopen_with_node_pages(&cave->asset);
    ScreeDeviceDesc device = fixture_device();
    assert_ok(scree_device_create(&device, &cave->device));
    assert_ok(scree_scene_create(&cave->scene));
    assert_ok(scree_model_add(cave->scene, &(ScreeModelDesc){.asset = cave->asset}, NULL));
    ScreeBufferDesc readback = {.size_bytes = (uint64_t)scree_format_row_pitch(SCREE_FORMAT_RGBA8, WIDTH) * HEIGHT,
                                .usage = SCREE_BUFFER_READBACK};
    assert_ok(scree_buffer_create(cave->device, &readback, &cave->readback));
    return 0;
}

static int teardown(void **state) {
    Cave *cave = *state;
    scree_renderer_destroy(cave->renderer);
    scree_scene_destroy(cave->scene);
    scree_asset_destroy(cave->asset);
    scree_device_destroy(cave->device);
    free(cave);
    return 0;
}

static Cave *begin(void **state, uint64_t pool_bytes) {
    Cave *cave = *state;
    scree_renderer_destroy(cave->renderer);
    loads_dawdle = false;
    failing_one_in = 0;
    load_count = 0;
    cave->warnings = cave->bad_sector_warnings = 0;
    ScreeRendererDesc desc = {
        .device = cave->device, .scene = cave->scene, .pool_bytes = pool_bytes, .logger = {keep_warning, cave}};
    assert_ok(scree_renderer_create(&desc, &cave->renderer));
    return cave;
}

/* Circles close to the wall, looking ahead. The background is the only black. */
static ScreeFrameDesc flight(double turns, float error_px) {
    static const float BLACK[3] = {0};
    double angle = 2 * PI * turns, c = cos(angle), s = sin(angle);
    return (ScreeFrameDesc){
        .width = WIDTH,
        .height = HEIGHT,
        .camera = {.eye = {0.7 * c, 0.2 * sin(3 * angle), 0.7 * s}, .target = {c - s, 0.1, s + c}, .fov_degrees = 80},
        .error_px = error_px,
        .sides = SCREE_SIDES_TWO,
        .show = SCREE_SHOW_ALBEDO,
        .background = BLACK,
    };
}

/* A live frame, which waits for no page. Fails on any hole. */
static ScreeFrameStats draw_whole(Cave *cave, const ScreeFrameDesc *frame) {
    ScreeTexture image;
    ScreeCommands *commands = NULL;
    assert_ok(scree_frame_begin(cave->device));
    assert_ok(scree_renderer_draw(cave->renderer, frame, &image));
    assert_ok(scree_commands_begin(cave->device, &commands));
    scree_cmd_copy_texture_to_buffer(commands, cave->readback, 0, &(ScreeTextureRegion){.texture = image});
    scree_cmd_barriers(
        commands,
        &(ScreeBarrier){.buffer = cave->readback, .before = SCREE_ACCESS_COPY_WRITE, .after = SCREE_ACCESS_HOST_READ},
        1);
    assert_ok(scree_commands_submit(cave->device, &commands, 1, NULL));
    assert_ok(scree_frame_end(cave->device));
    assert_ok(scree_device_wait_idle(cave->device));
    const void *bytes = NULL;
    assert_ok(scree_buffer_read(cave->device, cave->readback, &bytes));
    for (size_t y = 0; y < HEIGHT; y++)
        for (size_t x = 0; x < WIDTH; x++)
            if (((const uint8_t *)bytes)[y * scree_format_row_pitch(SCREE_FORMAT_RGBA8, WIDTH) + 4 * x] == 0)
                fail_msg("a hole at %zu, %zu", x, y);
    return scree_renderer_stats(cave->renderer);
}

static ScreeFrameStats settle(Cave *cave, const ScreeFrameDesc *frame) {
    for (int i = 0; i < 2000; i++) {
        ScreeFrameStats stats = draw_whole(cave, frame);
        if (stats.settled)
            return stats;
    }
    fail_msg("the view never settled");
    return (ScreeFrameStats){0};
}

static void fly(Cave *cave, float error_px, uint64_t pool_bytes) {

    for (int step = 0; step < 40; step++) {
        ScreeFrameDesc frame = flight(step / 40.0, error_px);
        assert_true(draw_whole(cave, &frame).resident_bytes <= pool_bytes);
    }
    ScreeFrameDesc last = flight(0.5, error_px);
    assert_true(settle(cave, &last).resident_bytes <= pool_bytes);
}

static void flight_through_a_small_pool_has_no_holes(void **state) {
    Cave *cave = begin(state, 2ULL * MIB);
    fly(cave, 0.01F, 2ULL * MIB);
    ScreeFrameDesc opposite = flight(0, 0.01F);
    settle(cave, &opposite);
    assert_true((uint64_t)load_count * PAGE_WORDS * 4 > 2ULL * MIB); /* so some were evicted */
}

static void late_reordered_and_failing_pages_leave_no_holes(void **state) {
    Cave *cave = begin(state, 2ULL * MIB);
    loads_dawdle = true;
    failing_one_in = 13;
    fly(cave, 0.01F, 2ULL * MIB);
    assert_int_equal(cave->bad_sector_warnings, 1);
}

static void settled_image_equals_the_one_from_a_large_pool(void **state) {
    ScreeFrameDesc frame = flight(0.1, 0.75F), everything = frame;
    Cave *cave = begin(state, 0);
    everything.camera = (ScreeCamera){.eye = {0, 0, 4}};
    everything.full_detail = everything.no_occlusion = true;
    assert_ok(scree_renderer_capture(cave->renderer, &everything, &(ScreePicture){0}));
    assert_int_equal(scree_renderer_stats(cave->renderer).resident_bytes,
                     scree_asset_info(cave->asset).pages * PAGE_WORDS * 4ULL);
    assert_ok(scree_renderer_capture(cave->renderer, &frame, &(ScreePicture){.depth = cave->expected}));

    begin(state, 6ULL * MIB);
    loads_dawdle = true;
    fly(cave, 0.01F, 6ULL * MIB);
    assert_false(settle(cave, &frame).pool_too_small);
    uint32_t loads = load_count;
    assert_ok(scree_renderer_capture(cave->renderer, &frame, &(ScreePicture){.depth = cave->depth}));
    assert_int_equal(load_count, loads); /* the live frames had it all */
    assert_memory_equal(cave->depth, cave->expected, sizeof cave->depth);
}

static void too_small_a_pool_is_stable_and_says_so(void **state) {
    Cave *cave = begin(state, MIB);
    ScreeFrameDesc frame = flight(0.3, 0.005F);
    assert_ok(scree_renderer_capture(cave->renderer, &frame, &(ScreePicture){0}));
    assert_true(settle(cave, &frame).pool_too_small);
    assert_int_equal(cave->warnings, 1);
    assert_non_null(strstr(cave->warning, "pool of 1 MiB is too small"));

    uint32_t loads = load_count;
    for (int i = 0; i < 20; i++) {
        ScreeFrameDesc trembling = flight(0.3 + (i < 10 ? 0 : i % 2 * 1e-5), 0.005F);
        draw_whole(cave, &trembling);
    }
    assert_int_equal(load_count, loads);
    frame.full_detail = true;
    assert_fails(scree_renderer_capture(cave->renderer, &frame, &(ScreePicture){0}), SCREE_ERROR_LIMIT, "does not fit");
}

static void capture_fails_on_an_unreadable_page_and_may_try_again(void **state) {
    Cave *cave = begin(state, 0);
    ScreeFrameDesc frame = flight(0.7, 0.02F);
    failing_one_in = 5;
    assert_fails(scree_renderer_capture(cave->renderer, &frame, &(ScreePicture){0}), SCREE_ERROR_IO, "bad sector");
    failing_one_in = 0;
    assert_ok(scree_renderer_capture(cave->renderer, &frame, &(ScreePicture){0}));
}

static void pool_too_small_for_the_roots_is_refused(void **state) {
    Cave *cave = begin(state, 1000);
    ScreeFrameDesc frame = flight(0, 1);
    assert_fails(scree_renderer_capture(cave->renderer, &frame, &(ScreePicture){0}), SCREE_ERROR_LIMIT,
                 "coarsest geometry");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flight_through_a_small_pool_has_no_holes),
        cmocka_unit_test(late_reordered_and_failing_pages_leave_no_holes),
        cmocka_unit_test(settled_image_equals_the_one_from_a_large_pool),
        cmocka_unit_test(too_small_a_pool_is_stable_and_says_so),
        cmocka_unit_test(capture_fails_on_an_unreadable_page_and_may_try_again),
        cmocka_unit_test(pool_too_small_for_the_roots_is_refused),
    };
    return RUN_TESTS(argc, argv, tests, setup, teardown);
}
