/* Every list of the cluster pipeline, made too short. One scene fills them all, for the main view and the shadows. */
#include "fixture.h"

#include "asset/node_pages.h"
#include "render/view.h"

enum {
    WALL = 0, /* the instance that hides half of the scene in the frame before each image */
    FULL_CAPACITY = 1 << 12,
    GUARD_WORD = 0x7FFFFFFF,
};

#define LIST_BIT(kind, phase) (1U << LIST(kind, phase))
#define ALL_LISTS ((1U << LIST_COUNT) - 1)
#define EARLY_LISTS (ALL_LISTS / 3)
#define DEFERRED_EARLY (LIST_BIT(LIST_DEFERRED_INSTANCES, PHASE_EARLY) | LIST_BIT(LIST_DEFERRED_CLUSTERS, PHASE_EARLY))

/* A bit to a list. Shadows have no late phase and no hardware raster path. */
static const uint32_t USED_LISTS[VIEW_SET_COUNT] = {
    [VIEW_SET_CAMERAS] = ALL_LISTS & ~DEFERRED_EARLY,
    [VIEW_SET_SHADOWS] = EARLY_LISTS & ~DEFERRED_EARLY & ~LIST_BIT(LIST_HARDWARE, PHASE_EARLY),
};

static const ScreeFrameDesc FRAME = {
    .width = 96, .height = 64, .camera = {.eye = {0, 1, 7}}, .error_px = 0.5F, .to_sun = {-1, 2, 2}, .no_bloom = true};

static ScreeRenderer *renderer;
static CapturedImage reference, image;
static uint32_t overflowed[VIEW_SET_COUNT];        /* a bit to a list, from the GPU's counters */
static ListOutcome min_outcome, min_first_outcome; /* of any frame, and of a view's first */

/* While these exist, they stand in for the buffers of lists, and each list has FULL_CAPACITY places in them. */
static GpuBuffer guarded[VIEW_SET_COUNT];
static ViewSetKind placed_set;

ListOutcome __real_cluster_lists_learn(ClusterLists *lists, const ListCapacities *used,
                                       const ClusterCounters *counters);
uint64_t __real_cluster_lists_place(const ClusterLists *lists, ClusterSetup *setup);
ScreeResource __real_scree_graph_buffer(ScreeGraph *graph, const ScreeBufferDesc *desc);
ScreeResult __real_raster_paths_choose(const ScreeDeviceInfo *device, ScreeRaster raster, RasterPaths *out);

ListOutcome __wrap_cluster_lists_learn(ClusterLists *lists, const ListCapacities *used,
                                       const ClusterCounters *counters) {
    for (uint32_t list = 0; list < LIST_COUNT; list++)
        overflowed[lists - renderer->view->lists] |= (uint32_t)(cluster_counter(counters, list) > used->items[list])
                                                     << list;
    ListOutcome outcome = __real_cluster_lists_learn(lists, used, counters);
    return MAX(outcome, MAX(min_outcome, renderer->view->still_frames ? LISTS_SUFFICED : min_first_outcome));
}

uint64_t __wrap_cluster_lists_place(const ClusterLists *lists, ClusterSetup *setup) {
    uint64_t size_bytes = __real_cluster_lists_place(lists, setup);
    placed_set = (ViewSetKind)(lists - renderer->view->lists);
    for (uint32_t list = 0; guarded[placed_set].size_bytes && list < LIST_COUNT; list++)
        setup->lists[list][0] = list * FULL_CAPACITY;
    return size_bytes;
}

ScreeResource __wrap_scree_graph_buffer(ScreeGraph *graph, const ScreeBufferDesc *desc) {
    bool is_guarded = guarded[placed_set].size_bytes && strcmp(desc->name, "cluster lists") == 0;
    return is_guarded ? gpu_buffer_import(&guarded[placed_set], graph) : __real_scree_graph_buffer(graph, desc);
}

/* Both rasterizers draw, as on a desktop GPU. */
ScreeResult __wrap_raster_paths_choose(const ScreeDeviceInfo *device, ScreeRaster raster, RasterPaths *out) {
    TRY(__real_raster_paths_choose(device, raster, out));
    *out = (RasterPaths){.compute = true, .hardware = true, .hardware_from_px = 22};
    return SCREE_OK;
}

/* Puts a chain of single children above each BVH, so that traversal takes the steps of a vast mesh. */
static void deepen(ScreeAsset *asset) {
    NodeArray nodes = {0};
    for (AssetLevel *level = asset->levels.items; level < asset->levels.items + asset->levels.count; level++) {
        uint32_t root = (uint32_t)nodes.count, added = MAX_PAGED_ROWS - level->height;
        for (uint32_t i = 0; i < added + level->node_count; i++) {
            Node node = asset->nodes.items[level->root_node + (i < added ? 0 : i - added)];
            if (i < added)
                node.page = NO_PAGE, node.first = root + i + 1, node.count = 1;
            else if (node.page == NO_PAGE)
                node.first += root + added - level->root_node;
            assert_ok(ARRAY_PUSH(nodes, node));
        }
        level->root_node = root;
        level->node_count += added;
        level->height += added;
    }
    free(asset->nodes.items);
    asset->nodes.items = nodes.items;
    asset->nodes.count = asset->nodes.capacity = nodes.count;
    assert_ok(node_pages_build(asset, (NodePaging){.max_page_nodes = PAGE_MAX_NODES}));
}

static void set_capacities(uint32_t main_short, uint32_t shadows_short) {
    const uint32_t is_short[VIEW_SET_COUNT] = {main_short, shadows_short};
    for (ViewSetKind set = 0; set < VIEW_SET_COUNT; set++) {
        renderer->view->lists[set] = cluster_lists_init(scree_device_info(renderer->device));
        renderer->view->lists[set].min_threads = renderer->view->lists[set].max_threads =
            2 * CULL_GROUP; /* saves time */
        for (uint32_t list = 0; list < LIST_COUNT; list++)
            renderer->view->lists[set].capacities.items[list] = is_short[set] >> list & 1 ? 1 : FULL_CAPACITY;
        overflowed[set] = 0;
    }
}

/* The next frame starts from the depths of a wall that has gone, so both of its phases have work of every kind. */
static void shorten_lists(Fixture *fixture, uint32_t main_short, uint32_t shadows_short) {
    ScreeFrameDesc frame = FRAME;
    frame.no_shadows = true;
    set_capacities(0, 0);
    fixture_move(fixture, WALL, (ScreeTransform){{{4, 0, 0, 4}, {0, 4, 0, 0}, {0, 0, 0.1, 4}}});
    assert_false(fixture_draw(fixture, &frame).overflow);
    fixture_move(fixture, WALL, placed_at(0, -2, 0, 0.1));
    set_capacities(main_short, shadows_short);
}

static void assert_matches_reference(void) {
    size_t pixels = (size_t)FRAME.width * FRAME.height;
    assert_same_depth(&image, &reference);
    assert_memory_equal(image.ids, reference.ids, pixels * sizeof *reference.ids);
    assert_memory_equal(image.rgba, reference.rgba, pixels * sizeof *reference.rgba);
}

static void assert_capture_is_complete(Fixture *fixture, uint32_t main_short, uint32_t shadows_short) {
    shorten_lists(fixture, main_short, shadows_short);
    fixture_capture(fixture, &FRAME, &image);
    assert_matches_reference();
}

static int setup(void **state) {
    fixture_setup(state);
    Fixture *fixture = *state;
    renderer = fixture->renderer;
    deepen(fixture->blob.asset);
    fixture_place(fixture, &fixture->cube, placed_at(0, -2, 0, 0.1));
    fixture_place(fixture, &fixture->cube, (ScreeTransform){{{9, 0, 0, 0}, {0, 0.1, 0, -1.5}, {0, 0, 4, 0}}});
    fixture_place(fixture, &fixture->blob, placed_at(0, 0, 1.5, 1.4));
    for (int side = -1; side <= 1; side += 2) {
        for (int row = 0; row < 2; row++) {
            fixture_place(fixture, &fixture->blob, placed_at(side * 3.0, 2.0 * row, 0, 0.8));
            ScreeTransform board = {{{1.1, 0, 0, side * 4.6}, {0, 1.1, 0, 2.4 * row}, {0, 0, 0.1, -0.5}}};
            ScreeTransform pole = {{{0.1, 0, 0, side * (2.2 + 0.3 * row)}, {0, 2, 0, 1}, {0, 0, 0.1, 1}}};
            fixture_place(fixture, &fixture->cube, board); /* tiny clusters with large triangles */
            fixture_place(fixture, &fixture->cube, pole);  /* for the hardware */
        }
    }
    fixture_capture(fixture, &FRAME, &reference);
    assert_int_equal(overflowed[VIEW_SET_CAMERAS] | overflowed[VIEW_SET_SHADOWS], 0);
    return 0;
}

static void the_reference_image_is_right_and_has_shadows(void **state) {
    ScreeFrameDesc frame = FRAME;
    frame.no_shadows = true;
    set_capacities(0, 0);
    fixture_capture(*state, &frame, &image);
    uint32_t shaded = 0;
    for (uint32_t i = 0; i < FRAME.width * FRAME.height; i++)
        shaded += reference.rgba[i][1] + 20 < image.rgba[i][1];
    assert_uint_in_range(shaded, 100, reference.covered);
    assert_matches_rays(*state, frame);
}

static void each_list_overflows_alone(void **state) {
    for (ViewSetKind set = 0; set < VIEW_SET_COUNT; set++) {
        for (uint32_t bit = 1; bit < ALL_LISTS; bit *= 2) {
            if (!(USED_LISTS[set] & bit))
                continue;
            assert_capture_is_complete(*state, set == VIEW_SET_CAMERAS ? bit : 0, set == VIEW_SET_SHADOWS ? bit : 0);
            assert_int_equal(overflowed[set], bit);
            assert_int_equal(overflowed[VIEW_SET_COUNT - 1 - set], 0);
        }
    }
}

/* The late lists that the first frame starves are never needed again, as the wall is forgotten by then. */
static void all_lists_overflow_together(void **state) {
    assert_capture_is_complete(*state, ALL_LISTS, ALL_LISTS);
    for (ViewSetKind set = 0; set < VIEW_SET_COUNT; set++)
        assert_int_equal(overflowed[set] & EARLY_LISTS, USED_LISTS[set] & EARLY_LISTS);
}

static void overlapped_captures_are_complete_too(void **state) {
    ScreeCapture *captures[2];
    shorten_lists(*state, ALL_LISTS, ALL_LISTS);
    for (int i = 0; i < 2; i++) {
        assert_ok(scree_capture_create(renderer, &(ScreeCaptureDesc){.depth = true}, &captures[i]));
        assert_ok(scree_capture_begin(captures[i], &FRAME));
    }
    ScreeCaptured captured[2] = {0};
    for (int turn = 0; !captured[0].is_complete || !captured[1].is_complete; turn++)
        assert_ok(scree_capture_continue(captures[turn % 2], &captured[turn % 2]));
    for (int i = 0; i < 2; i++) {
        assert_memory_equal(captured[i].depth, reference.depth, sizeof(float) * FRAME.width * FRAME.height);
        scree_capture_destroy(captures[i]);
    }
}

/* Each frame that overflows lets work reach at least one list further. */
static ScreeFrameStats draw_until_recovered(Fixture *fixture) {
    ScreeFrameStats stats = fixture_draw(fixture, &FRAME);
    assert_true(stats.overflow && !stats.settled);
    for (uint32_t i = 0; i < LIST_COUNT && !stats.settled; i++)
        stats = fixture_draw(fixture, &FRAME);
    assert_true(stats.settled && !stats.overflow);
    return stats;
}

static void live_frames_say_so_and_recover(void **state) {
    shorten_lists(*state, ALL_LISTS, ALL_LISTS);
    ScreeFrameStats recovered = draw_until_recovered(*state);
    double share = (double)recovered.triangles_drawn / (double)reference.stats.triangles_drawn;
    assert_double_equal(share, 1, 0.1); /* what is drawn though hidden depends on the frame before */
}

static ScreeCommands *begin_commands(void) {
    ScreeCommands *commands = NULL;
    assert_ok(scree_frame_begin(renderer->device));
    assert_ok(scree_commands_begin(renderer->device, &commands));
    return commands;
}

static void run_commands(ScreeCommands *commands) {
    assert_ok(scree_commands_submit(renderer->device, &commands, 1, NULL));
    assert_ok(scree_frame_end(renderer->device));
    assert_ok(scree_device_wait_idle(renderer->device));
}

static void add_guards(GpuBuffer *buffer) {
    *buffer = (GpuBuffer){"guarded lists", SCREE_BUFFER_STORAGE, .state = SCREE_ACCESS_COPY_WRITE};
    assert_ok(gpu_buffer_create(buffer, renderer->device, sizeof(uint64_t) * LIST_COUNT * FULL_CAPACITY));
    ScreeCommands *commands = begin_commands();
    scree_cmd_fill_buffer(commands, buffer->handle, 0, buffer->size_bytes, GUARD_WORD);
    run_commands(commands);
}

/* Each short list holds its one item, and nothing after it. */
static void assert_guards_hold(GpuBuffer *buffer, uint32_t short_lists) {
    GpuBuffer copy = {"guards", SCREE_BUFFER_READBACK};
    assert_ok(gpu_buffer_create(&copy, renderer->device, buffer->size_bytes));
    ScreeCommands *commands = begin_commands();
    ScreeBarrier to_copy = {.buffer = buffer->handle, .before = buffer->state, .after = SCREE_ACCESS_COPY_READ};
    ScreeBarrier to_host = {.buffer = copy.handle, .before = SCREE_ACCESS_COPY_WRITE, .after = SCREE_ACCESS_HOST_READ};
    scree_cmd_barriers(commands, &to_copy, 1);
    scree_cmd_copy_buffer(commands, copy.handle, 0, buffer->handle, 0, copy.size_bytes);
    scree_cmd_barriers(commands, &to_host, 1);
    run_commands(commands);
    const void *bytes = NULL;
    assert_ok(scree_buffer_read(renderer->device, copy.handle, &bytes));
    const uint32_t (*items)[FULL_CAPACITY][2] = bytes;
    for (uint32_t list = 0; list < LIST_COUNT; list++)
        for (uint32_t i = 0; short_lists >> list & 1 && i < FULL_CAPACITY; i++)
            if ((items[list][i][0] == GUARD_WORD) != (i > 0))
                fail_msg("item %u of list %u is %#x", i, list, items[list][i][0]);
    gpu_buffer_free(&copy, renderer->device);
    gpu_buffer_free(buffer, renderer->device);
}

/* Only one view set's lists are short. The cascades are fitted to the camera's depths, so with its lists short too, the
 * shadows' work would depend on which items won the race for them. */
static void assert_overflow_is_contained(Fixture *fixture, ViewSetKind short_set, uint32_t lists) {
    uint32_t short_lists[VIEW_SET_COUNT] = {0};
    short_lists[short_set] = lists;
    shorten_lists(fixture, short_lists[VIEW_SET_CAMERAS], short_lists[VIEW_SET_SHADOWS]);
    for (ViewSetKind set = 0; set < VIEW_SET_COUNT; set++)
        add_guards(&guarded[set]);
    fixture_draw(fixture, &FRAME);
    for (ViewSetKind set = 0; set < VIEW_SET_COUNT; set++) {
        assert_int_equal(overflowed[set], short_lists[set] & USED_LISTS[set]);
        assert_guards_hold(&guarded[set], overflowed[set]);
    }
}

/* A group of lists for each way of appending, none of which feeds another of its group. */
static void nothing_is_written_past_a_list(void **state) {
    const uint32_t BOTH = 3,
                   groups[] = {
                       LIST_BIT(LIST_NODES, PHASE_EARLY) | LIST_BIT(LIST_DEFERRED_INSTANCES, PHASE_LATE),
                       BOTH * LIST_BIT(LIST_CLUSTERS, 0),
                       BOTH * (LIST_BIT(LIST_COMPUTE, 0) | LIST_BIT(LIST_TINY, 0) | LIST_BIT(LIST_HARDWARE, 0)),
                       BOTH * LIST_BIT(LIST_LARGE, 0) | LIST_BIT(LIST_DEFERRED_CLUSTERS, PHASE_LATE),
                   };
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        for (ViewSetKind set = 0; set < VIEW_SET_COUNT; set++)
            assert_overflow_is_contained(*state, set, groups[i]);
}

/* As if an earlier view had needed all that the device can spare for one list. */
static void fill_the_device(Fixture *fixture, ViewSetKind set, uint32_t max_items) {
    shorten_lists(fixture, set == VIEW_SET_CAMERAS ? ALL_LISTS : 0, set == VIEW_SET_SHADOWS ? ALL_LISTS : 0);
    renderer->view->lists[set].max_items = max_items;
    renderer->view->lists[set].capacities.items[LIST(LIST_TINY, PHASE_LATE)] = max_items - (LIST_COUNT - 1);
}

static void capacity_that_an_earlier_view_took_is_taken_back(void **state) {
    fill_the_device(*state, VIEW_SET_CAMERAS, 1000);
    fixture_capture(*state, &FRAME, &image);
    assert_matches_reference();
    fill_the_device(*state, VIEW_SET_SHADOWS, 1000);
    draw_until_recovered(*state);
}

static void a_view_that_cannot_be_listed_fails_and_the_next_is_drawn(void **state) {
    for (ViewSetKind set = 0; set < VIEW_SET_COUNT; set++) {
        fill_the_device(*state, set, 40);
        assert_fails(scree_renderer_capture(renderer, &FRAME, &(ScreePicture){.rgba = *image.rgba}), SCREE_ERROR_LIMIT,
                     "needs more clusters");
        ScreeFrameStats stats = fixture_draw(*state, &FRAME);
        assert_true(stats.overflow && !stats.settled);
        ScreeFrameDesc aside = FRAME;
        aside.camera = (ScreeCamera){.eye = {0, 1, 70}, .target = {0, 1, 71}};
        fixture_capture(*state, &aside, &image);
    }
}

static void a_capture_does_not_trade_capacity_for_ever(void **state) {
    min_outcome = LISTS_TRADED;
    set_capacities(0, 0);
    ScreeResult result = scree_renderer_capture(renderer, &FRAME, &(ScreePicture){.depth = image.depth});
    min_outcome = LISTS_SUFFICED;
    assert_fails(result, SCREE_ERROR_LIMIT, "needs more clusters");
    assert_capture_is_complete(*state, 0, 0);
}

static void a_view_is_not_refused_before_it_has_its_occluders(void **state) {
    shorten_lists(*state, 0, 0);
    min_first_outcome = LISTS_AT_LIMIT;
    ScreeResult result = scree_renderer_capture(renderer, &FRAME, &(ScreePicture){.depth = image.depth});
    min_first_outcome = LISTS_SUFFICED;
    assert_ok(result);
    assert_memory_equal(image.depth, reference.depth, sizeof(float) * FRAME.width * FRAME.height);
}

static void a_frame_without_occlusion_leaves_no_occluders(void **state) {
    shorten_lists(*state, 0, 0);
    ScreeFrameDesc unoccluded = FRAME;
    unoccluded.no_occlusion = true;
    assert_ok(scree_renderer_capture(renderer, &unoccluded, &(ScreePicture){.depth = image.depth}));
    uint64_t before = scree_renderer_stats(renderer).frame;
    min_first_outcome = LISTS_AT_LIMIT;
    ScreeResult result = scree_renderer_capture(renderer, &FRAME, &(ScreePicture){.depth = image.depth});
    min_first_outcome = LISTS_SUFFICED;
    assert_ok(result);
    assert_true(scree_renderer_stats(renderer).frame >= before + 2);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_list_overflows_alone),
        cmocka_unit_test(all_lists_overflow_together),
        cmocka_unit_test(overlapped_captures_are_complete_too),
        cmocka_unit_test(live_frames_say_so_and_recover),
        cmocka_unit_test(nothing_is_written_past_a_list),
        cmocka_unit_test(capacity_that_an_earlier_view_took_is_taken_back),
        cmocka_unit_test(a_capture_does_not_trade_capacity_for_ever),
        cmocka_unit_test(a_view_is_not_refused_before_it_has_its_occluders),
        cmocka_unit_test(a_frame_without_occlusion_leaves_no_occluders),
        cmocka_unit_test(the_reference_image_is_right_and_has_shadows),
        cmocka_unit_test(a_view_that_cannot_be_listed_fails_and_the_next_is_drawn),
    };
    return RUN_TESTS(argc, argv, tests, setup, fixture_teardown);
}
