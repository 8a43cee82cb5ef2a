/* Prewarming, frames that do not wait, and the threads that compile. Nothing is drawn. */
#include "half_green.h"
#include "held_pipelines.h"
#include "sheets.h"

#include "base/thread.h"
#include "cook/cook.h"
#include "render/gpu_scene/material_shaders.h"
#include "scene/puppet.h"
#include "support/shapes.h"

#include <stdatomic.h>

enum {
    HAS_TEXTURES = 1 << 0,
    HAS_MASKS = 1 << 1,
    HAS_UNLIT = 1 << 2,
    HAS_BLENDED = 1 << 3,
    HAS_PUPPET = 1 << 4,
    HAS_MIRRORED = 1 << 5,
    HAS_LIGHTS = 1 << 6,
    HAS_SHADER = 1 << 7,
    HAS_BLENDED_CLUSTERS = 1 << 8,
    HAS_ALL = (1 << 9) - 1,
};

static const ScreeFrameDesc FRAME = {.width = 16, .height = 16, .camera.eye = {0, 0, 6}};

static atomic_uint threads_started;

__typeof__(thread_start) __real_thread_start;

ScreeResult __wrap_thread_start(void (*run)(void *user), void *user, Thread **out) {
    threads_started++;
    return __real_thread_start(run, user, out);
}

static void add_features(ScreeScene *scene, uint32_t features) {
    Card card = card_make(1);
    if (features & HAS_TEXTURES)
        card_add_map(&card, MAP_BASE_COLOR, 1, 1, &(Texel){255, 0, 0, 255});
    card.material->factors.alpha_mode = features & HAS_MASKS ? SCREE_ALPHA_MASK : SCREE_ALPHA_OPAQUE;
    ScreeAsset *asset = NULL;
    assert_ok(cook_source(&card.source, &(ScreeCookDesc){.threads = 1, .face_ids = true}, &asset));
    ScreeMaterial material;
    assert_ok(scree_model_material(scene, add_model(scene, asset, NULL), 0, &material));
    assert_ok(scree_material_set_shader(scene, material, features & HAS_SHADER ? HALF_GREEN : NULL));
    if (features & HAS_UNLIT)
        add_model(scene, cook_sheet(paint(1, 1, 0, 1)), NULL);
    if (features & HAS_BLENDED)
        add_instance(scene, add_mesh(scene, &SHEET, add_material(scene, paint(1, 0, 0, 0.5F))), placed_at(0, 0, 1, 1));
    if (features & HAS_BLENDED_CLUSTERS)
        add_model(scene, cook_sheet(paint(0, 1, 1, 0.5F)), NULL);
    if (features & HAS_PUPPET)
        add_model(scene, puppet_make((DVec3){0}), NULL);
    if (features & HAS_MIRRORED)
        add_instance(scene, add_mesh(scene, &SHEET, (ScreeMaterial){0}), placed_at(0, 0, -1, -1));
    ScreeLightDesc sun = {SCREE_LIGHT_DIRECTIONAL, .direction = {0, -1, -1}, .color = {1, 1, 1}, .intensity = 1};
    if (features & HAS_LIGHTS)
        assert_ok(scree_light_add(scene, &sun, NULL));
}

static void open_null(Fixture *out, ScreeCapabilities disabled, ScreeRendererDesc desc, uint32_t features) {
    ScreeDeviceDesc device = {.backend = SCREE_BACKEND_NULL, .disabled = disabled};
    assert_ok(scree_device_create(&device, &out->device));
    assert_ok(scree_scene_create(&out->scene));
    add_features(out->scene, features);
    desc.device = out->device;
    desc.scene = out->scene;
    assert_ok(scree_renderer_create(&desc, &out->renderer));
}

static void close_null(Fixture *fixture) {
    scree_renderer_destroy(fixture->renderer);
    scree_scene_destroy(fixture->scene);
    scree_device_destroy(fixture->device);
}

static ScreeTexture draw_view(const Fixture *fixture, const ScreeFrameDesc *frame, const ScreeViewTarget *target) {
    ScreeTexture image;
    assert_ok(scree_frame_begin(fixture->device));
    assert_ok(scree_view_draw(scree_renderer_view(fixture->renderer), frame, target, &image));
    assert_ok(scree_frame_end(fixture->device));
    assert_ok(scree_device_wait_idle(fixture->device));
    return image;
}

/* ---- Prewarming ---- */

static bool coin(Random *random) {
    return random_below(random, 2);
}

static ScreeResult add_no_pass(ScreeGraph *graph, ScreeFrameImages *images, void *user) {
    return SCREE_OK;
}

static ScreeFrameDesc random_frame(Random *random, bool has_mesh_shaders) {
    static const float GREY[3] = {0.5F, 0.5F, 0.5F};
    ScreeFrameDesc frame = FRAME;
    frame.path = random_below(random, 4) ? SCREE_PATH_GPU : SCREE_PATH_CPU;
    frame.raster = (ScreeRaster)random_below(random, SCREE_RASTER_MESH + has_mesh_shaders);
    frame.sides = (ScreeSides)random_below(random, SCREE_SIDES_TWO + 1);
    frame.show = coin(random) ? SCREE_SHOW_SHADED : (ScreeShow)random_below(random, SCREE_SHOW_OVERDRAW + 1);
    frame.lighting = random_below(random, 4) ? SCREE_LIGHTING_LIT : SCREE_LIGHTING_UNLIT;
    frame.tonemap = (ScreeTonemap)coin(random);
    frame.culling_camera = random_below(random, 4) ? NULL : &FRAME.camera;
    frame.background = coin(random) ? GREY : NULL;
    frame.fog_density = coin(random);
    frame.samples = 1 + coin(random);
    frame.passes.add = random_below(random, 4) ? NULL : add_no_pass;
    frame.no_occlusion = coin(random);
    frame.no_shadows = coin(random);
    frame.no_bloom = coin(random);
    frame.transparent = coin(random);
    return frame;
}

static void await_pipelines(const Fixture *fixture) {
    pipelines_release(fixture->renderer);
    pipelines_hold();
}

static void check_live(const Fixture *fixture, ScreeFrameDesc frame) {
    ScreeAccess state = SCREE_ACCESS_NONE;
    ScreeViewTarget target = {.state = &state};
    ScreeTextureDesc desc = {.width = 20, .height = 20, .format = SCREE_FORMAT_RGBA16_FLOAT};
    assert_ok(scree_texture_create(fixture->device, &desc, &target.texture));
    assert_ok(scree_renderer_prepare(fixture->renderer, &frame, NULL));
    await_pipelines(fixture);
    for (int i = 0; i < 2; i++) {
        assert_true(draw_view(fixture, &frame, i ? &target : NULL).generation);
        ScreeFrameStats stats = scree_renderer_stats(fixture->renderer);
        assert_int_equal(stats.pipelines_compiled + stats.pipelines_pending, 0);
    }
}

static void check_capture(const Fixture *fixture, ScreeFrameDesc frame, Random *random) {
    static CapturedImage captured;
    uint32_t arrays = random_below(random, 8);
    ScreePicture request = {arrays & 1 ? *captured.rgba : NULL, arrays & 2 ? captured.depth : NULL,
                            arrays & 4 ? *captured.ids : NULL};
    assert_ok(scree_renderer_prepare(fixture->renderer, &frame, &request));
    await_pipelines(fixture);
    assert_ok(scree_renderer_capture(fixture->renderer, &frame, &request));
    assert_int_equal(scree_renderer_stats(fixture->renderer).pipelines_compiled, 0);
}

static void check_batch(const Fixture *fixture, ScreeFrameDesc frame, Random *random) {
    uint32_t arrays = random_below(random, 64);
    ScreeBatchDesc desc = {arrays & 1, arrays & 2, arrays & 4, arrays & 8, arrays & 16, arrays & 32};
    const ScreeCamera cameras[] = {FRAME.camera, {.eye = {1, 1, -5}}, {.eye = {1, 1, 5}, .ortho_height = 4}};
    ScreeBatch *batch = NULL;
    ScreeBatchImages images;
    assert_ok(scree_batch_create(fixture->renderer, &desc, &batch));
    assert_ok(scree_batch_prepare(batch, &frame));
    await_pipelines(fixture);
    for (uint32_t count = 1; count <= COUNT_OF(cameras); count += 2) {
        assert_ok(scree_batch_begin(batch, &frame, cameras, count));
        assert_ok(scree_batch_next(batch, &images));
        assert_int_equal(scree_batch_stats(batch).pipelines_compiled, 0);
    }
    scree_batch_destroy(batch);
}

/* With no workers, a pipeline that was not prewarmed is compiled by the holding thread, which fails the test. */
static void nothing_compiles_after_prewarming(void **state) {
    static Fixture fixture;
    Random random = {1};
    for (uint32_t round = 0; round < 600; round++) {
        open_null(&fixture, round % 2 ? BEYOND_PORTABLE : 0, (ScreeRendererDesc){.threads = 1},
                  random_below(&random, HAS_ALL + 1));
        ScreeFrameDesc frame = random_frame(&random, round % 2 == 0);
        if (round % 3 == 0)
            check_live(&fixture, frame);
        else if (round % 3 == 1)
            check_capture(&fixture, frame, &random);
        else
            check_batch(&fixture, frame, &random);
        pipelines_release(fixture.renderer);
        close_null(&fixture);
    }
}

/* ---- Without it ---- */

static void assert_is_pending(const Fixture *fixture, bool is_pending) {
    ScreeFrameStats stats = scree_renderer_stats(fixture->renderer);
    assert_int_equal(stats.pipelines_pending > 0, is_pending);
    assert_int_equal(stats.settled, !is_pending);
    assert_int_equal(stats.pipelines_compiled, 0);
}

/* The copy's programs lie at other addresses, and so are new pipelines. */
static void a_view_goes_without_a_shader_that_is_compiling(void **state) {
    static Fixture fixture;
    enum {
        BUILD_COUNT = DRAW_LIST_BUILDS + (MATERIAL_PROGRAM_RASTER_LARGE + 1) * 2 * TIER_COUNT
    };
    static ScreeShader builds[BUILD_COUNT];
    MaterialShaderStages *stages = test_malloc(sizeof *stages + sizeof(const void *[BUILD_COUNT]));
    stages->traits = SHADER_DISCARDS;
    for (uint32_t i = 0; i < BUILD_COUNT; i++) {
        builds[i] = *shader_build(HALF_GREEN, i);
        stages->builds[i] = &builds[i];
    }
    const ScreeMaterialShader copy = {SCREE_VERSION, stages};
    open_null(&fixture, 0, (ScreeRendererDesc){.threads = 3}, HAS_SHADER);
    fixture_prepare(&fixture, &FRAME, NULL);
    pipelines_hold();
    ScreeMaterial material;
    assert_ok(scree_model_material(fixture.scene, add_model(fixture.scene, cook_sheet(scree_material_default()), NULL),
                                   0, &material));
    assert_ok(scree_material_set_shader(fixture.scene, material, &copy));
    assert_true(draw_view(&fixture, &FRAME, NULL).generation);
    assert_is_pending(&fixture, true);
    await_pipelines(&fixture);
    draw_view(&fixture, &FRAME, NULL);
    assert_is_pending(&fixture, false);
    pipelines_release(fixture.renderer);
    close_null(&fixture);
    test_free(stages);
}

static void a_view_goes_without_what_is_compiling(void **state) {
    static Fixture fixture;
    for (int is_portable = 0; is_portable < 2; is_portable++) {
        open_null(&fixture, is_portable ? BEYOND_PORTABLE : 0, (ScreeRendererDesc){.threads = 3},
                  HAS_MIRRORED | HAS_UNLIT);
        pipelines_hold();
        assert_int_equal(draw_view(&fixture, &FRAME, NULL).generation, 0);
        assert_is_pending(&fixture, true);
        await_pipelines(&fixture);
        assert_true(draw_view(&fixture, &FRAME, NULL).generation);
        assert_is_pending(&fixture, false);
        uint32_t draw_calls = scree_renderer_stats(fixture.renderer).draw_calls;

        ScreeMesh glass = add_mesh(fixture.scene, &SHEET, add_material(fixture.scene, paint(1, 0, 0, 0.5F)));
        add_instance(fixture.scene, glass, placed_at(0, 0, 0, 1));
        assert_true(draw_view(&fixture, &FRAME, NULL).generation);
        assert_is_pending(&fixture, true);
        assert_int_equal(scree_renderer_stats(fixture.renderer).draw_calls, draw_calls);
        await_pipelines(&fixture);
        draw_view(&fixture, &FRAME, NULL);
        assert_is_pending(&fixture, false);
        assert_true(scree_renderer_stats(fixture.renderer).draw_calls > draw_calls);
        pipelines_release(fixture.renderer);
        close_null(&fixture);
    }
}

static void the_short_way_waits_and_says_so(void **state) {
    static Fixture fixture;
    open_null(&fixture, 0, (ScreeRendererDesc){.threads = 1}, HAS_BLENDED);
    ScreeFrameStats stats = fixture_draw(&fixture, &FRAME);
    assert_true(stats.settled && stats.pipelines_compiled > 0 && stats.draw_calls > 0);
    assert_int_equal(fixture_draw(&fixture, &FRAME).pipelines_compiled, 0);
    close_null(&fixture);
}

/* ---- Threads ---- */

/* Until the asset's pages and the scene's textures are there. */
static void stream(Fixture *fixture, const ScreeAsset *asset) {
    assert_ok(scree_model_add(fixture->scene, &(ScreeModelDesc){asset}, NULL));
    uint64_t roots_bytes = fixture_draw(fixture, &FRAME).resident_bytes;
    ScreeFrameStats stats = {0};
    while (!stats.settled)
        stats = fixture_draw(fixture, &FRAME);
    assert_true(stats.resident_bytes > roots_bytes && stats.tiles_resident > 0);
}

static void a_renderer_starts_only_the_threads_that_it_is_given(void **state) {
    static Fixture fixture;
    Shape shape = shape_sphere(30, 0.2F);
    ScreeMeshDesc mesh = shape_desc(&shape);
    ScreeAsset *asset = NULL;
    assert_ok(scree_asset_from_mesh(&mesh, NULL, NULL, &asset));
    for (uint32_t threads = 1; threads <= 4; threads += 3) {
        threads_started = 0;
        open_null(&fixture, 0, (ScreeRendererDesc){.threads = threads}, HAS_ALL);
        stream(&fixture, asset);
        close_null(&fixture);
        assert_int_equal(threads_started, threads - 1);
    }

    ScreeJobs *jobs = NULL;
    threads_started = 0;
    assert_ok(scree_jobs_create(&(ScreeJobsDesc){.threads = 3}, &jobs));
    open_null(&fixture, 0, (ScreeRendererDesc){.threads = 8, .jobs = jobs}, HAS_ALL);
    scree_jobs_destroy(jobs);
    stream(&fixture, asset);
    close_null(&fixture);
    assert_int_equal(threads_started, 2);
    scree_asset_destroy(asset);
    shape_free(&shape);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_renderer_starts_only_the_threads_that_it_is_given),
        cmocka_unit_test(the_short_way_waits_and_says_so),
        cmocka_unit_test(a_view_goes_without_what_is_compiling),
        cmocka_unit_test(a_view_goes_without_a_shader_that_is_compiling),
        cmocka_unit_test(nothing_compiles_after_prewarming),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
