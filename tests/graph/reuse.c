/* What a graph keeps between frames, and what it lets go. */
#include "fixture.h"

static ScreeResult refuse(ScreeGraph *owner, ScreeCommands *commands, void *user) {
    return FAIL(SCREE_ERROR_CANCELLED, "not today");
}

/* Tells whether the buffer was new. */
static bool update_history(uint64_t size_bytes) {
    bool is_new;
    fixture_begin();
    ScreeBufferDesc desc = {.name = "history", .size_bytes = size_bytes};
    ScreeResource history = scree_graph_persistent_buffer(graph, &desc, &is_new);
    scree_pass_write(graph, add_pass("update", false), history, SCREE_ACCESS_COPY_WRITE);
    return is_new;
}

static void a_persistent_resource_lasts_while_executed_frames_declare_it(void **state) {
    assert_true(update_history(4));
    assert_ok(scree_graph_compile(graph, NULL));
    assert_true(update_history(4));
    assert_ok(fixture_run(NULL));
    assert_false(update_history(4));

    for (int frame = 0; frame < 20; frame++) {
        assert_true(update_history(8));
        scree_graph_add_pass(graph, &(ScreePassDesc){.name = "last", .record = refuse, .keep = true});
        assert_fails(fixture_run(NULL), SCREE_ERROR_CANCELLED, "pass 'last': not today");
    }
    assert_false(update_history(4));

    assert_true(update_history(8));
    assert_ok(fixture_run(NULL));
    assert_true(update_history(4));
    fixture_begin();
    assert_ok(fixture_run(NULL));
    assert_true(update_history(8));
}

static void declare_busy_frame(uint64_t size_bytes) {
    ScreeBufferDesc desc = {.name = "history", .size_bytes = 4};
    ScreeResource history = scree_graph_persistent_buffer(graph, &desc, NULL);
    for (int i = 0; i < 20; i++) {
        ScreePass draw = add_pass("draw", false), copy = add_pass("copy", false);
        ScreeResource image = scree_pass_write(graph, draw, add_texture("image", 3), SCREE_ACCESS_COLOR_TARGET);
        scree_pass_write(graph, draw, add_buffer("scratch", size_bytes), SCREE_ACCESS_GRAPHICS_WRITE);
        scree_pass_read(graph, copy, image, SCREE_ACCESS_COPY_READ);
        history = scree_pass_write(graph, copy, history, SCREE_ACCESS_COPY_WRITE);
        scree_graph_allocate(graph, 10000);
    }
}

static void run_busy_frame(uint64_t size_bytes) {
    fixture_begin();
    declare_busy_frame(size_bytes);
    assert_ok(fixture_run(NULL));
    assert_int_equal(seen.passes, 40);
}

static void steady_and_alternating_frames_allocate_nothing(void **state) {
    for (ScreeCapabilities disabled = 0; disabled <= SCREE_CAN_PLACE_RESOURCES; disabled += SCREE_CAN_PLACE_RESOURCES) {
        fixture_open((ScreeDeviceDesc){.backend = SCREE_BACKEND_NULL, .disabled = disabled});
        for (int frame = 0; frame < 40; frame++) {
            run_busy_frame(frame % 2 ? 1 << 10 : 1 << 24);
            assert_int_equal(seen.creations > 0, frame < 2);
            if (frame >= 2 * SCREE_MAX_FRAMES_IN_FLIGHT) /* each of the device's frames has seen both shapes */
                assert_int_equal(seen.allocations, 0);
        }
    }
}

static void memory_that_is_no_longer_needed_is_let_go(void **state) {
    run_busy_frame(1 << 24);
    ScreeBuffer large = seen.barriers[1].barrier.buffer;
    ScreeBufferDesc desc;
    assert_ok(scree_buffer_describe(device, large, &desc));
    ScreeHeap heap = desc.placement.heap;
    for (int frame = 0; frame < 20; frame++)
        run_busy_frame(1 << 10);
    assert_int_equal(seen.creations, 0);
    assert_fails(scree_buffer_describe(device, large, &desc), SCREE_ERROR_STALE_HANDLE, NULL);
    assert_fails(scree_heap_destroy(device, heap), SCREE_ERROR_STALE_HANDLE, NULL);
}

static void any_failed_allocation_is_reported_and_survived(void **state) {
    for (uint32_t failing = 1;; failing++) {
        fixture_setup(state);
        seen.failing_allocation = failing;
        declare_busy_frame(256);
        ScreeResult result = fixture_run(NULL);
        if (seen.allocations < failing) {
            assert_ok(result);
            assert_true(failing > 40);
            return;
        }
        assert_fails(result, SCREE_ERROR_MEMORY, "out of memory");
        run_busy_frame(256);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_persistent_resource_lasts_while_executed_frames_declare_it),
        FIXTURE_TEST(steady_and_alternating_frames_allocate_nothing),
        FIXTURE_TEST(memory_that_is_no_longer_needed_is_let_go),
        FIXTURE_TEST(any_failed_allocation_is_reported_and_survived),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
