/* The portable tier, on every back end that is present. */
#include "tier_fixture.h"

#include "base/file.h"
#include "render/likeness.h"

static ScreeBackend backend;
static CapturedImage image, expected;

static int setup(void **state) {
    static TierFixture fixture;
    tier_fixture_open(&fixture, &(ScreeDeviceDesc){.backend = backend, .disabled = BEYOND_PORTABLE, .validate = true});
    *state = &fixture;
    return 0;
}

static int teardown(void **state) {
    tier_fixture_close(*state);
    return 0;
}

static void load_reference(const char *name) {
    MappedFile file;
    assert_ok(file_map(tier_file(name, ".image").text, &file));
    assert_int_equal(file.size, sizeof expected);
    memcpy(&expected, file.bytes, sizeof expected);
    file_unmap(&file);
}

/* It comes first, so that its instances have the numbers that they have in the references. */
static void the_scene_agrees_with_the_full_tier(void **state) {
    tier_fixture_add_scene(*state);
    for (uint32_t i = 0; i < SHOT_COUNT; i++) {
        Shot shot = tier_shot(i);
        load_reference(shot.name);
        tier_fixture_shoot(*state, &shot, &image);
        Likeness likeness = compare_images(&expected, &image);
        print_message("%s: %.2f%% of depths and %.2f%% of ids agree; colours differ by %.3f\n", shot.name,
                      100 * likeness.same_depth, 100 * likeness.same_ids, likeness.color_difference);
        assert_true(likeness.same_depth >= 0.995 && likeness.same_ids >= 0.995 && likeness.color_difference <= 3);
    }
}

static void draw_live(TierFixture *fixture, const ScreeFrameDesc *frame, ScreeBuffer readback) {
    ScreeTexture drawn;
    ScreeCommands *commands = NULL;
    ScreeBarrier to_host = {.buffer = readback, .before = SCREE_ACCESS_COPY_WRITE, .after = SCREE_ACCESS_HOST_READ};
    assert_ok(scree_frame_begin(fixture->device));
    assert_ok(scree_renderer_draw(fixture->renderer, frame, &drawn));
    assert_ok(scree_commands_begin(fixture->device, &commands));
    scree_cmd_copy_texture_to_buffer(commands, readback, 0, &(ScreeTextureRegion){.texture = drawn});
    scree_cmd_barriers(commands, &to_host, 1);
    assert_ok(scree_commands_submit(fixture->device, &commands, 1, NULL));
    assert_ok(scree_frame_end(fixture->device));
    assert_ok(scree_device_wait_idle(fixture->device));
}

static void a_live_frame_looks_like_a_capture(void **state) {
    TierFixture *fixture = *state;
    tier_fixture_clear(fixture);
    tier_fixture_add(fixture, "blob", standing_at(0, 0, 0, 2));
    ScreeFrameDesc frame = tier_shot(0).frame;
    tier_fixture_capture(fixture, &frame, &expected);

    size_t pitch = scree_format_row_pitch(SCREE_FORMAT_RGBA8, frame.width);
    ScreeBufferDesc desc = {.size_bytes = pitch * frame.height, .usage = SCREE_BUFFER_READBACK};
    ScreeBuffer readback;
    const void *bytes = NULL;
    assert_ok(scree_buffer_create(fixture->device, &desc, &readback));
    draw_live(fixture, &frame, readback);
    assert_ok(scree_buffer_read(fixture->device, readback, &bytes));
    image = expected;
    for (size_t y = 0; y < frame.height; y++)
        memcpy(image.rgba[y * frame.width], (const uint8_t *)bytes + y * pitch, frame.width * sizeof *image.rgba);
    assert_true(compare_images(&expected, &image).color_difference < 0.1);
    assert_ok(scree_buffer_destroy(fixture->device, readback));
}

static ScreeFrameDesc looking_around(Random *random, double reach, float error_px) {
    ScreeFrameDesc frame = {.width = 1 + random_below(random, 160),
                            .height = 1 + random_below(random, 100),
                            .error_px = error_px,
                            .sides = SCREE_SIDES_TWO,
                            .raster = SCREE_RASTER_COMPUTE,
                            .no_shadows = true};
    frame.camera = (ScreeCamera){.fov_degrees = random_between(random, 30, 130), .near_distance = 1e-6};
    for (int axis = 0; axis < 3; axis++) {
        frame.camera.eye[axis] = random_between(random, -reach, reach);
        frame.camera.target[axis] = frame.camera.eye[axis] + random_between(random, -1, 1);
    }
    return frame;
}

static void assert_no_background(TierFixture *fixture, const ScreeFrameDesc *frame) {
    tier_fixture_capture(fixture, frame, &image);
    assert_int_equal(image.covered, frame->width * frame->height);
}

static void assert_no_cracks_in(TierFixture *fixture, const char *name, double size, double reach) {
    const float ERRORS_PX[] = {0.2F, 1, 8};
    Random random = {8};
    tier_fixture_clear(fixture);
    tier_fixture_add(fixture, name, standing_at(0, 0, 0, size));
    for (uint32_t trial = 0; trial < 12; trial++) {
        ScreeFrameDesc frame = looking_around(&random, reach, ERRORS_PX[trial % COUNT_OF(ERRORS_PX)]);
        frame.raster = trial % 4 == 3 ? SCREE_RASTER_HARDWARE : SCREE_RASTER_COMPUTE;
        assert_no_background(fixture, &frame);
    }
}

static void a_closed_mesh_has_no_cracks(void **state) {
    assert_no_cracks_in(*state, "blob", 1, 0.4);
}

static void huge_triangles_have_no_cracks(void **state) {
    assert_no_cracks_in(*state, "cube", 5000, 4999);
}

static void occlusion_saves_work_and_changes_nothing(void **state) {
    TierFixture *fixture = *state;
    tier_fixture_clear(fixture);
    tier_fixture_add(fixture, "cube", standing_at(0, 0, 1, 1));
    for (int i = 0; i < 6; i++)
        tier_fixture_add(fixture, "blob", standing_at(1.5 * i - 4, 0, -3, 0.7));
    ScreeFrameDesc frame = {160, 90, .raster = SCREE_RASTER_COMPUTE, .no_shadows = true};
    for (int step = 0; step < 3; step++) {
        frame.camera = (ScreeCamera){.eye = {1.5 * (step - 1), 0, 5}};
        frame.no_occlusion = false;
        tier_fixture_capture(fixture, &frame, &expected); /* from the last step's depths, so the late phase has work */
        tier_fixture_capture(fixture, &frame, &image);
        uint64_t triangles = image.stats.triangles_drawn;
        frame.no_occlusion = true;
        tier_fixture_capture(fixture, &frame, &image);
        assert_true(triangles < image.stats.triangles_drawn);
        assert_memory_equal(image.depth, expected.depth, sizeof *image.depth * frame.width * frame.height);
        assert_memory_equal(image.ids, expected.ids, sizeof *image.ids * frame.width * frame.height);
    }
}

static void a_small_pool_streams_without_holes(void **state) {
    TierFixture *fixture = *state;
    ScreeAssetInfo cave;
    Random random = {3};
    uint64_t max_bytes = 0;
    assert_ok(scree_asset_inspect(tier_file("cave", ".scree").text, NULL, &cave));
    assert_true(cave.geometry_bytes > POOL_BYTES * 5 / 4);
    tier_fixture_clear(fixture);
    tier_fixture_add(fixture, "cave", standing_at(0, 0, 0, 1));
    for (uint32_t trial = 0; trial < 10; trial++) {
        ScreeFrameDesc frame = looking_around(&random, 0.4, 0.01F);
        assert_no_background(fixture, &frame);
        max_bytes = MAX(max_bytes, image.stats.resident_bytes);
    }
    assert_uint_in_range(max_bytes, POOL_BYTES * 3 / 4, POOL_BYTES);
}

/* A second argument names the only back end to test, by its number. */
int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scene_agrees_with_the_full_tier),
        cmocka_unit_test(a_live_frame_looks_like_a_capture),
        cmocka_unit_test(a_closed_mesh_has_no_cracks),
        cmocka_unit_test(huge_triangles_have_no_cracks),
        cmocka_unit_test(occlusion_saves_work_and_changes_nothing),
        cmocka_unit_test(a_small_pool_streams_without_holes),
    };
    int failures = 0, backends = 0;
    ScreeResult listed = SCREE_OK;
    for (backend = SCREE_BACKEND_DEFAULT + 1; listed != SCREE_ERROR_ARGUMENT; backend++) {
        ScreeDeviceInfo info;
        uint32_t count = 0;
        listed = scree_device_list(backend, &info, 1, &count);
        if (listed == SCREE_ERROR_ARGUMENT || backend == SCREE_BACKEND_NULL ||
            (argc > 2 && strtol(argv[2], NULL, 10) != backend))
            continue;
        print_message("back end %u: %s\n", backend, listed == SCREE_OK ? info.name : scree_error_message());
        if (listed == SCREE_OK) {
            failures += RUN_TESTS(argc, argv, tests, setup, teardown);
            backends++;
        }
    }
    return failures || !backends;
}
