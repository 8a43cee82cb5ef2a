/* Batches that draw into the caller's memory, against the same batch in parts. */
#include "batch_images.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CAMERAS = 7,
    PIXELS = 23 * 17,
    PART_BYTES = 3 * PIXELS * (4 + 4 + 12), /* three cameras */
};

static const ScreeFrameDesc FRAME = {.width = 23, .height = 17, .no_shadows = true, .no_bloom = true};
static const ScreeBatchDesc ARRAYS = {.color = true, .depth = true, .normal = true, .max_bytes = PART_BYTES};

static ScreeCamera cameras[CAMERAS];
static Images expected, actual;

static Fixture *begin(void **state, const ScreeFrameDesc *frame) {
    Fixture *fixture = fixture_begin(state);
    fixture_place(fixture, &fixture->blob, placed_at(0, 0, 0, 1));
    for (int i = 0; i < CAMERAS; i++)
        cameras[i] = (ScreeCamera){.eye = {3 * cos(i), 0.3 * i, 3 * sin(i)}};
    ScreeBatch *batch = batch_open(fixture->renderer, ARRAYS);
    images_draw(batch, frame, cameras, CAMERAS, &expected);
    assert_int_equal(expected.parts, 3);
    scree_batch_destroy(batch);
    memset(&actual, 0, sizeof actual);
    return fixture;
}

static void assert_same_images(void) {
    assert_memory_equal(actual.color, expected.color, sizeof *actual.color * CAMERAS * PIXELS);
    assert_memory_equal(actual.depth, expected.depth, sizeof *actual.depth * CAMERAS * PIXELS);
    assert_memory_equal(actual.normal, expected.normal, sizeof *actual.normal * CAMERAS * PIXELS);
}

static ScreeBatchTargets host_targets(void) {
    return (ScreeBatchTargets){.color = {.host = actual.color, .host_bytes = sizeof actual.color},
                               .depth = {.host = actual.depth, .host_bytes = sizeof actual.depth},
                               .normal = {.host = actual.normal, .host_bytes = sizeof actual.normal}};
}

static ScreeBuffer make_buffer(ScreeDevice *device, size_t pixel_bytes, ScreeBufferUsage usage) {
    ScreeBuffer buffer;
    ScreeBufferDesc desc = {.size_bytes = pixel_bytes * CAMERAS * PIXELS, .usage = usage};
    assert_ok(scree_buffer_create(device, &desc, &buffer));
    return buffer;
}

static void read_and_destroy(ScreeDevice *device, ScreeBuffer buffer, size_t pixel_bytes, void *out) {
    ScreeBuffer readback = make_buffer(device, pixel_bytes, SCREE_BUFFER_READBACK);
    ScreeCommands *commands;
    const void *bytes;
    assert_ok(scree_frame_begin(device));
    assert_ok(scree_commands_begin(device, &commands));
    scree_cmd_copy_buffer(commands, readback, 0, buffer, 0, pixel_bytes * CAMERAS * PIXELS);
    scree_cmd_barriers(
        commands,
        &(ScreeBarrier){.buffer = readback, .before = SCREE_ACCESS_COPY_WRITE, .after = SCREE_ACCESS_HOST_READ}, 1);
    assert_ok(scree_commands_submit(device, &commands, 1, NULL));
    assert_ok(scree_frame_end(device));
    assert_ok(scree_device_wait_idle(device));
    assert_ok(scree_buffer_read(device, readback, &bytes));
    memcpy(out, bytes, pixel_bytes * CAMERAS * PIXELS);
    assert_ok(scree_buffer_destroy(device, readback));
    assert_ok(scree_buffer_destroy(device, buffer));
}

typedef struct Reports {
    uint32_t count, allowed;
    double last;
} Reports;

static bool record_progress(void *user, double fraction) {
    Reports *reports = user;
    assert_true(fraction >= reports->last && fraction <= 1);
    reports->last = fraction;
    return ++reports->count <= reports->allowed;
}

static void host_memory_gets_every_part(void **state) {
    ScreeFrameDesc frame = FRAME;
    for (frame.samples = 1; frame.samples <= 2; frame.samples++) {
        ScreeBatch *batch = batch_open(begin(state, &frame)->renderer, ARRAYS);
        Reports reports = {.allowed = UINT32_MAX};
        ScreeBatchTargets targets = host_targets();
        targets.progress = (ScreeProgress){record_progress, &reports};
        assert_ok(scree_batch_draw(batch, &frame, cameras, CAMERAS, &targets));
        assert_same_images();
        assert_true(reports.last == 1);
        scree_batch_destroy(batch);
    }
}

/* In place, the cameras take one submission. Copies take one for each part. */
static void buffers_are_drawn_in_place_or_copied_to(void **state) {
    for (int is_storage = 0; is_storage < 2; is_storage++) {
        Fixture *fixture = begin(state, &FRAME);
        ScreeDevice *device = fixture->device;
        ScreeBufferUsage usage = is_storage ? SCREE_BUFFER_STORAGE : SCREE_BUFFER_VERTEX;
        Reports reports = {.allowed = UINT32_MAX};
        ScreeBatchTargets targets = {.color.buffer = make_buffer(device, 4, usage),
                                     .depth.buffer = make_buffer(device, 4, usage),
                                     .normal.buffer = make_buffer(device, 12, usage)};
        ScreeBatch *batch;
        assert_ok(scree_batch_create(fixture->renderer, &ARRAYS, &batch));
        assert_ok(scree_batch_draw(batch, &FRAME, cameras, CAMERAS, &targets));
        targets.progress = (ScreeProgress){record_progress, &reports};
        assert_ok(scree_batch_draw(batch, &FRAME, cameras, CAMERAS, &targets));
        assert_int_equal(reports.count, (is_storage ? 1 : 3) + 1);
        scree_batch_destroy(batch);
        read_and_destroy(device, targets.color.buffer, 4, actual.color);
        read_and_destroy(device, targets.depth.buffer, 4, actual.depth);
        read_and_destroy(device, targets.normal.buffer, 12, actual.normal);
        assert_same_images();
    }
}

static void a_cancelled_batch_draws_again(void **state) {
    ScreeBatch *batch = batch_open(begin(state, &FRAME)->renderer, ARRAYS);
    Reports reports = {.allowed = 1};
    ScreeBatchTargets targets = host_targets();
    targets.progress = (ScreeProgress){record_progress, &reports};
    assert_fails(scree_batch_draw(batch, &FRAME, cameras, CAMERAS, &targets), SCREE_ERROR_CANCELLED, "cancelled");
    assert_int_equal(reports.count, 2);
    images_draw(batch, &FRAME, cameras, CAMERAS, &actual);
    assert_same_images();
    scree_batch_destroy(batch);
}

static void wrong_targets_are_named(void **state) {
    Fixture *fixture = begin(state, &FRAME);
    ScreeBatch *batch = batch_open(fixture->renderer, ARRAYS);
    ScreeBatchTargets wrong[4] = {host_targets(), host_targets(), host_targets(), host_targets()};
    wrong[0].depth.host_bytes = sizeof(float) * CAMERAS * PIXELS - 1;
    wrong[1].normal.host = NULL;
    wrong[2].instance = wrong[2].depth;
    wrong[3].color.buffer = (ScreeBuffer){1, 1};
    const char *messages[] = {"of depths: 10947 bytes do not hold 7 images", "of normals: a batch with readback",
                              "of instance ids: the batch was made without", "of colours: a batch with readback"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_fails(scree_batch_draw(batch, &FRAME, cameras, CAMERAS, &wrong[i]), SCREE_ERROR_ARGUMENT, messages[i]);
    ScreeBatchTargets right = host_targets();
    assert_ok(scree_batch_draw(batch, &FRAME, NULL, 0, &right));
    cameras[4].eye[0] = NAN;
    assert_fails(scree_batch_draw(batch, &FRAME, cameras, CAMERAS, &right), SCREE_ERROR_ARGUMENT, "camera 4: ");
    scree_batch_destroy(batch);
}

static bool names_the_fork(ScreeResult result) {
    return result == SCREE_ERROR_ARGUMENT && strstr(scree_error_message(), "after a fork");
}

static void a_forked_child_gets_errors(void **state) {
    Fixture *fixture = begin(state, &FRAME);
    ScreeBatch *batch = batch_open(fixture->renderer, ARRAYS);
    ScreeBatchTargets targets = host_targets();
    ScreeJobs *jobs;
    assert_ok(scree_jobs_create(NULL, &jobs));
    assert_ok(scree_batch_begin(batch, &FRAME, cameras, CAMERAS));
    pid_t child = fork();
    if (!child) {
        signal(SIGALRM, SIG_DFL);
        alarm(120); /* ends a hang */
        ScreeFrameDesc frame = {.camera = cameras[0], .width = 8, .height = 8};
        bool all_fail =
            names_the_fork(scree_batch_next(batch, &(ScreeBatchImages){0})) &&
            names_the_fork(scree_batch_begin(batch, &FRAME, cameras, CAMERAS)) &&
            names_the_fork(scree_batch_draw(batch, &FRAME, cameras, CAMERAS, &targets)) &&
            names_the_fork(scree_renderer_capture(fixture->renderer, &frame, &(ScreePicture){.depth = actual.depth})) &&
            names_the_fork(scree_frame_begin(fixture->device)) &&
            names_the_fork(scree_device_wait_idle(fixture->device)) &&
            names_the_fork(scree_task_start(jobs, free, NULL, &(ScreeTask *){NULL}));
        scree_batch_destroy(batch);
        scree_renderer_destroy(fixture->renderer);
        scree_device_destroy(fixture->device);
        scree_jobs_destroy(jobs);
        _exit(!all_fail);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_ok(images_gather(batch, &actual));
    assert_same_images();
    scree_batch_destroy(batch);
    scree_jobs_destroy(jobs);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(host_memory_gets_every_part),   cmocka_unit_test(buffers_are_drawn_in_place_or_copied_to),
        cmocka_unit_test(a_cancelled_batch_draws_again), cmocka_unit_test(wrong_targets_are_named),
        cmocka_unit_test(a_forked_child_gets_errors),
    };
    return RUN_TESTS(argc, argv, tests, fixture_setup, fixture_teardown);
}
