/* Views and batches that compete for a pool. Each camera sees a blob with pages of its own, and two blobs fit. */
#include "batch_images.h"

#include "asset/asset.h"
#include "render/renderer.h"
#include "support/shapes.h"

#include <stdatomic.h>
#include <unistd.h>

enum {
    BLOB_COUNT = 5,
    FRAGILE = 3, /* the blob whose pages can be made unreadable */
    MAX_ROUNDS = 200,
};

static const ScreeFrameDesc FRAME = {.width = 24,
                                     .height = 20,
                                     .full_detail = true,
                                     .raster = SCREE_RASTER_COMPUTE,
                                     .sides = SCREE_SIDES_TWO,
                                     .show = SCREE_SHOW_ALBEDO,
                                     .no_occlusion = true};

static ScreeRenderer *small; /* beside the fixture's, whose pool is large */
static ScreeBatch *batch;
static ScreeAsset *blobs[BLOB_COUNT];
static ScreeModel models[BLOB_COUNT];
static ScreeCamera cameras[BLOB_COUNT];
static Images images;
static atomic_bool is_broken, is_drawing;

__typeof__(asset_page_load) __real_asset_page_load;

ScreeResult __wrap_asset_page_load(const ScreeAsset *asset, uint32_t page, uint32_t *words) {
    while (is_drawing && page >= asset->root_page_count) /* as from a disk, no page comes in the frame that asks */
        usleep(100);
    if (is_broken && asset == blobs[FRAGILE] && page >= asset->root_page_count)
        return FAIL(SCREE_ERROR_IO, "page %u is on a bad sector", page);
    return __real_asset_page_load(asset, page, words);
}

static int setup(void **state) {
    fixture_setup(state);
    Fixture *fixture = *state;
    Shape shape = shape_sphere(40, 0.2F);
    ScreeMeshDesc mesh = shape_desc(&shape);
    for (int i = 0; i < BLOB_COUNT; i++)
        assert_ok(scree_asset_from_mesh(&mesh, NULL, &(ScreeCookDesc){.face_ids = true}, &blobs[i]));
    shape_free(&shape);
    uint64_t roots = blobs[0]->root_page_count, streamed = blobs[0]->pages.count - roots;
    assert_true(streamed >= 2);
    uint64_t slots = (BLOB_COUNT + 1) * roots + fixture->cube.asset->pages.count + 2 * streamed;
    ScreeRendererDesc desc = {fixture->device, fixture->scene, .pool_bytes = slots * PAGE_WORDS * 4, .threads = 2};
    assert_ok(scree_renderer_create(&desc, &small));
    batch = batch_open(small, (ScreeBatchDesc){.depth = true});
    for (int i = 0; i < BLOB_COUNT; i++)
        cameras[i] = (ScreeCamera){.eye = {100.0 * i, 0.2 * i, 3}, .target = {100.0 * i, 0, 0}};
    return 0;
}

static int teardown(void **state) {
    scree_batch_destroy(batch);
    scree_renderer_destroy(small);
    for (int i = 0; i < BLOB_COUNT; i++)
        scree_asset_destroy(blobs[i]);
    return fixture_teardown(state);
}

/* With new models, of which only the roots are resident. */
static Fixture *begin(void **state) {
    Fixture *fixture = *state;
    is_broken = false;
    for (int i = 0; i < BLOB_COUNT; i++) {
        ScreeTransform transform = placed_at(100.0 * i, 0, 0, 1);
        ScreeModelDesc desc = {blobs[i], .transform = &transform};
        assert_ok(scree_model_remove(fixture->scene, models[i]));
        assert_ok(scree_model_add(fixture->scene, &desc, &models[i]));
    }
    return fixture;
}

static void only_cameras_that_lacked_pages_are_drawn_again(void **state) {
    Fixture *fixture = begin(state);
    images_draw(batch, &FRAME, cameras, 1, &images);
    const ScreeCamera mixed[] = {cameras[0], cameras[1], cameras[0], cameras[1], cameras[0]};
    images_draw(batch, &FRAME, mixed, COUNT_OF(mixed), &images);
    assert_int_equal(images.submissions, 2);
    assert_int_equal(images.redrawn, 2);
    assert_images_are_captures(fixture->renderer, &FRAME, mixed, &images);
}

static void cameras_that_do_not_fit_together_are_drawn_apart(void **state) {
    for (int full_detail = 0; full_detail < 2; full_detail++) {
        Fixture *fixture = begin(state);
        ScreeBatch *fresh = batch_open(small, (ScreeBatchDesc){.depth = true});
        ScreeFrameDesc frame = FRAME;
        frame.full_detail = full_detail;
        frame.error_px = 0.001F;
        images_draw(fresh, &frame, cameras, BLOB_COUNT, &images);
        assert_true(images.parts == 1 && images.submissions > 3);
        assert_images_are_captures(fixture->renderer, &frame, cameras, &images);
        scree_batch_destroy(fresh);
    }
}

static void overlapped_batches_take_turns_with_the_pool(void **state) {
    Fixture *fixture = begin(state);
    ScreeBatch *other = batch_open(small, (ScreeBatchDesc){.depth = true});
    assert_ok(scree_batch_begin(batch, &FRAME, cameras, 2));
    assert_ok(scree_batch_begin(other, &FRAME, cameras + 2, 3));
    assert_ok(images_gather(other, &images));
    assert_images_are_captures(fixture->renderer, &FRAME, cameras + 2, &images);
    assert_ok(images_gather(batch, &images));
    assert_images_are_captures(fixture->renderer, &FRAME, cameras, &images);
    scree_batch_destroy(other);
}

static void a_camera_that_cannot_be_drawn_is_named(void **state) {
    Fixture *fixture = begin(state);
    ScreeBatch *parts = batch_open(small, (ScreeBatchDesc){.depth = true, .max_bytes = 8ULL * 24 * 20});
    is_broken = true;
    assert_ok(scree_batch_begin(parts, &FRAME, cameras, BLOB_COUNT));
    assert_fails(images_gather(parts, &images), SCREE_ERROR_IO, "camera 3: page");
    assert_int_equal(scree_batch_failed_camera(parts), FRAGILE);
    is_broken = false;
    images_draw(parts, &FRAME, cameras, BLOB_COUNT, &images);
    assert_images_are_captures(fixture->renderer, &FRAME, cameras, &images);
    scree_batch_destroy(parts);

    const ScreeCamera greedy[] = {cameras[0], {.eye = {-4, 0, 0}, .ortho_height = 3}};
    assert_ok(scree_batch_begin(batch, &FRAME, greedy, 2));
    assert_fails(images_gather(batch, &images), SCREE_ERROR_LIMIT, "camera 1: full detail does not fit");
}

/* The pages that a frame starts to load are all there for the next. */
static ScreeFrameStats draw(ScreeDevice *device, ScreeView *view, uint32_t blob) {
    ScreeFrameDesc frame = FRAME;
    frame.camera = cameras[blob];
    frame.wait_for_pipelines = true;
    assert_ok(scree_frame_begin(device));
    is_drawing = true;
    ScreeResult result = scree_view_draw(view, &frame, NULL, NULL);
    is_drawing = false;
    assert_ok(result);
    assert_ok(scree_frame_end(device));
    assert_ok(scree_device_wait_idle(device));
    GeometryPool *pool = &small->gpu_scene.pool;
    loader_finish(&pool->loader, true, &pool->loaded);
    return scree_view_stats(view);
}

/* View i looks at blob i. Draws them in turn until all have settled, with or without enough of the pool. */
static void settle(const Fixture *fixture, ScreeView *const *views, uint32_t count, bool fits) {
    for (int round = 0; round < MAX_ROUNDS; round++) {
        uint32_t settled = 0, whole = 0;
        for (uint32_t i = 0; i < count; i++) {
            ScreeFrameStats stats = draw(fixture->device, views[i], i);
            settled += stats.settled;
            whole += !stats.pool_too_small && stats.triangles_drawn == scree_asset_info(blobs[0]).triangles;
        }
        if (settled == count && (whole == count) == fits)
            return;
    }
    fail_msg("the views never settled");
}

static void a_view_holds_its_pages_until_it_is_destroyed_or_long_idle(void **state) {
    for (int is_destroyed = 0; is_destroyed < 2; is_destroyed++) {
        Fixture *fixture = begin(state);
        ScreeView *views[3];
        for (int i = 0; i < 3; i++)
            assert_ok(scree_view_create(small, &views[i]));
        while (!draw(fixture->device, views[2], 2).settled) /* first, so that its pages are hard to displace */
            continue;
        settle(fixture, views, 2, false);
        if (is_destroyed) {
            scree_view_destroy(views[2]);
            views[2] = NULL;
            draw(fixture->device, views[0], 0);
            assert_false(draw(fixture->device, views[1], 1).pool_too_small);
        }
        settle(fixture, views, 2, true);
        images_draw(batch, &FRAME, cameras + 2, 3, &images); /* takes the pool for a while */
        settle(fixture, views, 2, true);
        for (int i = 0; i < 3; i++)
            scree_view_destroy(views[i]);
    }
}

static void a_long_batch_does_not_age_a_view(void **state) {
    enum {
        FRAMES = 256
    }; /* more than the rounds after which an idle view expires */
    Fixture *fixture = begin(state);
    ScreeView *views[3];
    for (int i = 0; i < 3; i++)
        assert_ok(scree_view_create(small, &views[i]));
    while (!draw(fixture->device, views[2], 2).settled)
        continue;
    settle(fixture, views, 2, false);
    for (int i = 0; i < FRAMES; i++)
        images_draw(batch, &FRAME, &cameras[2], 1, &images);
    bool too_small = draw(fixture->device, views[0], 0).pool_too_small;
    assert_true(draw(fixture->device, views[1], 1).pool_too_small || too_small);
    for (int i = 0; i < 3; i++)
        scree_view_destroy(views[i]);
}

static void two_cameras_that_take_turns_in_one_view_get_their_pages(void **state) {
    Fixture *fixture = begin(state);
    ScreeView *own = scree_renderer_view(small);
    settle(fixture, (ScreeView *[]){own, own}, 2, true);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_cameras_that_lacked_pages_are_drawn_again),
        cmocka_unit_test(cameras_that_do_not_fit_together_are_drawn_apart),
        cmocka_unit_test(overlapped_batches_take_turns_with_the_pool),
        cmocka_unit_test(a_camera_that_cannot_be_drawn_is_named),
        cmocka_unit_test(a_view_holds_its_pages_until_it_is_destroyed_or_long_idle),
        cmocka_unit_test(a_long_batch_does_not_age_a_view),
        cmocka_unit_test(two_cameras_that_take_turns_in_one_view_get_their_pages),
    };
    return RUN_TESTS(argc, argv, tests, setup, teardown);
}
