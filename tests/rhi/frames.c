#include "fixture.h"

static void devices_are_listed_as_they_open(void **state) {
    ScreeDeviceInfo best;
    uint32_t count;
    assert_ok(scree_device_list(backend, &best, 1, &count));
    assert_string_equal(best.name, scree_device_info(device)->name);
    assert_int_equal(best.backend, backend);
    assert_true(best.limits.max_texture_size >= 4096 && best.limits.subpixel_bits >= 4);
    ScreeDevice *other;
    assert_fails(scree_device_create(&(ScreeDeviceDesc){.backend = backend, .index = count}, &other),
                 SCREE_ERROR_ARGUMENT, "no device");
    assert_null(other);
}

/* Each frame passes its number through staging memory and a buffer that is destroyed before the GPU has seen it. */
static void frames_in_flight_keep_their_own_memory(void **state) {
    enum {
        FRAMES = 24
    };
    for (uint32_t in_flight = 1; in_flight <= SCREE_MAX_FRAMES_IN_FLIGHT; in_flight++) {
        reopen((ScreeDeviceDesc){.frames_in_flight = in_flight});
        ScreeBuffer readback = new_buffer(FRAMES * 4, SCREE_BUFFER_READBACK);
        ScreeFence fences[FRAMES];
        assert_non_null(scree_cmd_stage(commands, 1 << 20).bytes); /* lies idle until it is freed */
        for (uint32_t frame = 0; frame < FRAMES; frame++) {
            if (frame >= in_flight) {
                assert_true(scree_fence_is_done(device, fences[frame - in_flight]));
                expect_read(readback, (frame - in_flight) * 4, WORDS(100 + frame - in_flight));
            }
            ScreeBuffer passing = filled_buffer(&(uint32_t){100 + frame}, 4, 0, SCREE_ACCESS_COPY_READ);
            scree_cmd_copy_buffer(commands, readback, frame * 4, passing, 0, 4);
            buffer_barrier(readback, SCREE_ACCESS_COPY_WRITE, SCREE_ACCESS_HOST_READ);
            assert_ok(scree_buffer_destroy(device, passing));
            assert_ok(next_frame(&fences[frame]));
        }
        assert_ok(scree_device_wait_idle(device));
        expect_read(readback, (FRAMES - 1) * 4, WORDS(100 + FRAMES - 1));
    }
}

static void a_list_that_is_not_submitted_is_dropped(void **state) {
    ScreeBuffer buffer = filled_buffer(&(uint32_t){1}, 4, 0, SCREE_ACCESS_COPY_WRITE);
    for (int frame = 0; frame < 3; frame++) {
        ScreeCommands *dropped;
        assert_ok(scree_commands_begin(device, &dropped));
        scree_cmd_fill_buffer(dropped, buffer, 0, 0, 2);
        assert_ok(next_frame(NULL));
    }
    expect_words(buffer, SCREE_ACCESS_COPY_WRITE, WORDS(1));
}

static void timers_rise_and_can_be_used_again(void **state) {
    NEED(SCREE_CAN_TIMESTAMPS);
    ScreeBuffer buffer = new_buffer(16 << 20, 0);
    ScreeTimer timer;
    assert_ok(scree_timer_create(device, 4, &timer));
    for (int round = 0; round < 2; round++) {
        scree_cmd_begin_label(commands, "timed");
        scree_cmd_timestamp(commands, timer, 0);
        scree_cmd_fill_buffer(commands, buffer, 0, 0, 1);
        scree_cmd_timestamp(commands, timer, 1);
        scree_cmd_end_label(commands);
        assert_ok(next_frame(NULL));
        assert_ok(scree_device_wait_idle(device));
        double times_ms[2] = {-1, -1};
        assert_ok(scree_timer_read(device, timer, 2, times_ms));
        assert_true(times_ms[0] == 0);
        assert_true(backend == SCREE_BACKEND_NULL ? times_ms[1] == 0 : times_ms[1] > 0);
    }
}

static void a_timestamp_before_the_first_is_negative(void **state) {
    NEED(SCREE_CAN_TIMESTAMPS);
    ScreeTimer timer;
    assert_ok(scree_timer_create(device, 2, &timer));
    for (uint32_t index = 2; index--;) {
        scree_cmd_timestamp(commands, timer, index);
        assert_ok(next_frame(NULL));
        assert_ok(scree_device_wait_idle(device));
    }
    double times_ms[2];
    assert_ok(scree_timer_read(device, timer, 2, times_ms));
    assert_true(backend == SCREE_BACKEND_NULL ? times_ms[1] == 0 : times_ms[1] < 0);
}

int run_frame_tests(void) {
    const struct CMUnitTest frames[] = {
        GPU_TEST(devices_are_listed_as_they_open),          GPU_TEST(frames_in_flight_keep_their_own_memory),
        GPU_TEST(a_list_that_is_not_submitted_is_dropped),  GPU_TEST(timers_rise_and_can_be_used_again),
        GPU_TEST(a_timestamp_before_the_first_is_negative),
    };
    return cmocka_run_group_tests(frames, NULL, NULL);
}
