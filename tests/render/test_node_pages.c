/* Views of a file whose hierarchy is far larger than any of them needs. */
#include "fixture.h"

#include "asset/quadtree.h"
#include "render/view.h"

#include <stdatomic.h>

enum {
    DEPTH = 7,
    SIDE = 48,
    POOL_SLOTS = 40,
};

static ScreeAsset *asset;
static ScreeModel model;
static CapturedImage image;
static atomic_bool node_pages_fail, records_fail;

__typeof__(asset_page_load) __real_asset_page_load;

ScreeResult __wrap_asset_page_load(const ScreeAsset *from, uint32_t page, uint32_t *words) {
    if (node_pages_fail && asset_is_node_page(from, page))
        return FAIL(SCREE_ERROR_IO, "the nodes are on a bad sector");
    return __real_asset_page_load(from, page, words);
}

__typeof__(asset_page_find) __real_asset_page_find;

ScreeResult __wrap_asset_page_find(const ScreeAsset *from, uint32_t page, const AssetPage **out) {
    return records_fail ? FAIL(SCREE_ERROR_IO, "the records are on a bad sector")
                        : __real_asset_page_find(from, page, out);
}

/* The last page, in the corner (1, 1), gets a second parent in the middle of the square. No node that a view of the
 * corner reaches names that, so the pool itself must load its record. */
static void add_distant_parent(ScreeAsset *cooked) {
    uint32_t *last = &cooked->page_parents.items[cooked->page_parents.count - 1], parent = *last;
    *last -= 1U << (2 * DEPTH - 5);
    assert_ok(ARRAY_PUSH(cooked->page_parents, parent));
    cooked->pages.items[cooked->pages.count - 1].parent_count++;
}

static int setup(void **state) {
    fixture_setup(state);
    Fixture *fixture = *state;
    ScreeAsset *cooked = quadtree_unfinished(DEPTH);
    add_distant_parent(cooked);
    assert_ok(node_pages_build(cooked, (NodePaging){16, 16, 256}));
    assert_ok(scree_asset_save(cooked, scratch_path("quadtree.scree").text, NULL));
    scree_asset_destroy(cooked);
    scree_renderer_destroy(fixture->renderer);
    ScreeRendererDesc desc = {fixture->device, fixture->scene, .pool_bytes = 4ULL * POOL_SLOTS * PAGE_WORDS};
    assert_ok(scree_renderer_create(&desc, &fixture->renderer));
    return 0;
}

static int teardown(void **state) {
    scree_asset_destroy(asset);
    return fixture_teardown(state);
}

/* With the file just opened. */
static Fixture *begin(void **state) {
    Fixture *fixture = *state;
    node_pages_fail = records_fail = false;
    assert_ok(scree_model_remove(fixture->scene, model));
    scree_asset_destroy(asset);
    assert_ok(asset_file_open(scratch_path("quadtree.scree").text, &asset));
    assert_ok(scree_model_add(fixture->scene, &(ScreeModelDesc){.asset = asset}, &model));
    return fixture;
}

/* Sees 8 by 8 clusters of the finest level, and nothing but the square. */
static ScreeFrameDesc close_up(uint32_t x, uint32_t y) {
    const double WIDTH = 4.0 / (1 << DEPTH);
    double center_x = (x + 0.5) * WIDTH, center_y = (y + 0.5) * WIDTH;
    return (ScreeFrameDesc){
        .width = SIDE,
        .height = SIDE,
        .camera = {.eye = {center_x, center_y, 1}, .target = {center_x, center_y, 0}, .ortho_height = WIDTH},
        .error_px = 0.1F,
        .show = SCREE_SHOW_ALBEDO,
        .no_occlusion = true};
}

static void assert_full_detail(Fixture *fixture, ScreeFrameDesc frame) {
    fixture_capture(fixture, &frame, &image);
    assert_int_equal(image.covered, SIDE * SIDE);
    assert_int_equal(image.stats.triangles_drawn, 2 * 8 * 8);
}

static size_t numbered_pages(const Fixture *fixture) {
    return fixture->renderer->gpu_scene.pool.residency.numbers.blocks.count;
}

static void a_close_view_takes_a_frame_for_each_row_and_few_pages(void **state) {
    Fixture *fixture = begin(state);
    uint64_t frames = fixture->renderer->view->readbacks.submitted;
    assert_full_detail(fixture, close_up(20, 9));
    assert_int_equal(fixture->renderer->gpu_scene.traversal_steps, 4);
    assert_int_equal(fixture->renderer->view->readbacks.submitted - frames, 5);
    assert_uint_in_range(image.stats.resident_bytes / (4 * PAGE_WORDS), 10, 30);
    assert_uint_in_range(numbered_pages(fixture), 1, asset_page_count(asset) / 4);
}

static void a_tour_of_the_whole_file_reuses_page_numbers(void **state) {
    Fixture *fixture = begin(state);
    size_t max_numbered = 0;
    for (uint32_t i = 0; i < 64; i++) { /* each stop has its finest pages in another block */
        assert_full_detail(fixture, close_up(i % 8 * 4, i / 8 * 4));
        max_numbered = MAX(max_numbered, numbered_pages(fixture));
    }
    assert_uint_in_range(max_numbered, 1, asset_page_count(asset) * 3 / 4);
}

static void live_frames_settle_on_the_same_cut(void **state) {
    Fixture *fixture = begin(state);
    ScreeFrameDesc frame = close_up(31, 31);
    frame.wait_for_pipelines = true;
    ScreeFrameStats stats = {0};
    for (int i = 0; i < 10000 && !stats.settled; i++) {
        stats = fixture_draw(fixture, &frame);
        assert_true(stats.triangles_drawn > 0);
    }
    assert_int_equal(stats.triangles_drawn, 2 * 8 * 8);
}

static void captures_fail_on_unreadable_nodes_or_records_and_may_try_again(void **state) {
    Fixture *fixture = begin(state);
    ScreeFrameDesc frame = close_up(31, 31);
    node_pages_fail = true;
    assert_fails(scree_renderer_capture(fixture->renderer, &frame, &(ScreePicture){0}), SCREE_ERROR_IO, "the nodes");
    node_pages_fail = false;
    records_fail = true;
    assert_fails(scree_renderer_capture(fixture->renderer, &frame, &(ScreePicture){0}), SCREE_ERROR_IO, "the records");
    records_fail = false;
    assert_full_detail(fixture, frame);
}

static void the_draw_list_finds_every_leaf(void **state) {
    Fixture *fixture = begin(state);
    ScreeFrameDesc frame = close_up(7, 7);
    frame.path = SCREE_PATH_CPU;
    fixture_capture(fixture, &frame, &image);
    assert_int_equal(image.covered, SIDE * SIDE);
    assert_int_equal(image.stats.triangles_drawn, asset->levels.items->triangle_count);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_close_view_takes_a_frame_for_each_row_and_few_pages),
        cmocka_unit_test(a_tour_of_the_whole_file_reuses_page_numbers),
        cmocka_unit_test(live_frames_settle_on_the_same_cut),
        cmocka_unit_test(captures_fail_on_unreadable_nodes_or_records_and_may_try_again),
        cmocka_unit_test(the_draw_list_finds_every_leaf),
    };
    return RUN_TESTS(argc, argv, tests, setup, teardown);
}
