/* Each allocation fails in turn, on the way from assets to an image, and the call that it fails is made again. With
 * ON_NULL_DEVICE that is every allocation; otherwise it is a sample, but there is a real image to compare. */
#include "host_sweep.h"

#include "base/memory.h"
#include "support/live_frame.h"
#include "support/model_files.h"

#include <scree/scree.h>

#include <sched.h>
#include <stdatomic.h>

enum {
    SIDE = 32,
    PIXELS = SIDE * SIDE,
    MAX_ERRORS_OF_A_STEP = 16 /* each load that was under way may have its own */
};

typedef struct Outcome {
    uint64_t resident_bytes, tile_bytes, listed_triangles;
    uint8_t rgba[PIXELS][4];
    float depth[PIXELS], batch_depths[2][PIXELS];
} Outcome;

typedef struct Show {
    ScreeAsset *figure, *hills;
    ScreeCapabilities disabled;
    ScreeDevice *device;
    ScreeScene *scene;
    ScreeRenderer *renderer;
    ScreeCapture *capture;
    ScreeView *view;
    ScreeBatch *batch;
    ScreeModel models[2];
    ScreeMaterial glass;
    ScreeMesh pane;
    ScreeLight lamp;
    ScreeFrameDesc frame;
    atomic_uint warnings;
    Outcome outcome;
} Show;

typedef ScreeResult Step(Show *show);

static void count_warning(void *user, const char *message) {
    print_error("%s\n", message);
    ((Show *)user)->warnings++;
}

/* `out` is filled with ones before the call, and must be zero after a failure. */
#define CREATE(out, call) (memset(&(out), 0xFF, sizeof(out)), zero_on_failure((call), &(out), sizeof(out)))

static ScreeResult zero_on_failure(ScreeResult result, const void *out, size_t size) {
    if (result != SCREE_OK)
        assert_memory_equal(out, (uint64_t[1]){0}, size);
    return result;
}

/* NOLINTBEGIN(bugprone-sizeof-expression): CREATE also takes pointers */
static ScreeResult create_device(Show *show) {
#ifdef ON_NULL_DEVICE
    ScreeDeviceDesc desc = {.backend = SCREE_BACKEND_NULL, .disabled = show->disabled};
#else
    ScreeDeviceDesc desc = {.validate = true};
#endif
    return CREATE(show->device, scree_device_create(&desc, &show->device));
}

static ScreeResult create_scene(Show *show) {
    return CREATE(show->scene, scree_scene_create(&show->scene));
}

static ScreeResult create_renderer(Show *show) {
    ScreeRendererDesc desc = {show->device, show->scene, .threads = 2, .logger = {count_warning, show}};
    return CREATE(show->renderer, scree_renderer_create(&desc, &show->renderer));
}

static ScreeResult create_capture(Show *show) {
    return CREATE(show->capture,
                  scree_capture_create(show->renderer, &(ScreeCaptureDesc){.rgba = true}, &show->capture));
}

static ScreeResult create_view(Show *show) {
    return CREATE(show->view, scree_view_create(show->renderer, &show->view));
}

static ScreeResult create_batch(Show *show) {
    ScreeBatchDesc desc = {.depth = true, .readback = true};
    return CREATE(show->batch, scree_batch_create(show->renderer, &desc, &show->batch));
}
/* NOLINTEND(bugprone-sizeof-expression) */

static ScreeResult add_figure(Show *show) {
    return CREATE(show->models[0], scree_model_add(show->scene, &(ScreeModelDesc){show->figure}, &show->models[0]));
}

static ScreeResult add_hills(Show *show) {
    return CREATE(show->models[1], scree_model_add(show->scene, &(ScreeModelDesc){show->hills}, &show->models[1]));
}

static ScreeResult pose_figure(Show *show) {
    return scree_model_pose(show->scene, show->models[0], 0, 0.5);
}

static ScreeResult add_glass(Show *show) {
    ScreeMaterialDesc glass = scree_material_default();
    glass.alpha_mode = SCREE_ALPHA_BLEND;
    glass.base_color[3] = 0.5F;
    return CREATE(show->glass, scree_material_add(show->scene, &glass, &show->glass));
}

static const float PANE[] = {-0.5F, 0, 1, 0.5F, 0, 1, 0, 0.5F, 1, 0.5F, 0.5F, 1};

static ScreeResult add_pane(Show *show) {
    return CREATE(show->pane, scree_mesh_add(show->scene, &(ScreeMeshDesc){3, 1, PANE}, show->glass, &show->pane));
}

static ScreeResult place_pane(Show *show) {
    ScreeInstance added;
    return CREATE(added, scree_instance_add(show->scene, &(ScreeInstanceDesc){show->pane}, &added));
}

static ScreeResult enlarge_pane(Show *show) {
    ScreeMeshDesc desc = {4, 2, PANE, .indices = (uint32_t[]){0, 1, 2, 1, 3, 2}};
    return scree_mesh_update(show->scene, show->pane, &desc);
}

static ScreeResult add_lamp(Show *show) {
    ScreeLightDesc lamp = {.position = {0, 1, 1}, .color = {1, 1, 1}, .intensity = 1};
    return CREATE(show->lamp, scree_light_add(show->scene, &lamp, &show->lamp));
}

static ScreeResult prepare(Show *show) {
    return scree_renderer_prepare(show->renderer, &show->frame, NULL);
}

static ScreeResult draw_until_settled(Show *show, ScreePath path) {
    ScreeFrameDesc frame = show->frame;
    frame.path = path;
    ScreeFrameStats stats = {0};
    for (int count = 0; count < 2 || !stats.settled; count++) {
        ScreeTexture image;
        TRY(CREATE(image, draw_live_frame(show->device, show->renderer, &frame, &image)));
        TRY(scree_device_wait_idle(show->device));
        stats = scree_renderer_stats(show->renderer);
        sched_yield();
    }
    if (path == SCREE_PATH_CPU) /* how many clusters are occluded depends on earlier frames */
        show->outcome.listed_triangles = stats.triangles_drawn;
    show->outcome.resident_bytes = stats.resident_bytes;
    show->outcome.tile_bytes = stats.tile_bytes;
    return SCREE_OK;
}

static ScreeResult draw_clusters(Show *show) {
    return draw_until_settled(show, SCREE_PATH_GPU);
}

static ScreeResult draw_list(Show *show) {
    return draw_until_settled(show, SCREE_PATH_CPU);
}

static ScreeResult capture(Show *show) {
    return scree_renderer_capture(show->renderer, &show->frame, &(ScreePicture){.depth = show->outcome.depth});
}

static ScreeResult capture_overlapped(Show *show) {
    ScreeCaptured pixels = {0};
    TRY(scree_capture_begin(show->capture, &show->frame));
    while (!pixels.is_complete)
        TRY(scree_capture_continue(show->capture, &pixels));
    for (size_t y = 0; y < SIDE; y++)
        memcpy(show->outcome.rgba[y * SIDE], pixels.rgba + y * pixels.rgba_pitch, 4 * SIDE);
    return SCREE_OK;
}

static ScreeResult draw_view(Show *show) {
    ScreeFrameDesc frame = show->frame;
    frame.wait_for_pipelines = true;
    TRY(scree_frame_begin(show->device));
    ScreeResult drawn = scree_view_draw(show->view, &frame, NULL, NULL), ended = scree_frame_end(show->device);
    return drawn != SCREE_OK ? drawn : ended;
}

static ScreeResult draw_batch(Show *show) {
    const ScreeCamera cameras[] = {show->frame.camera, {.eye = {2, 1, 1}}};
    TRY(scree_batch_begin(show->batch, &show->frame, cameras, COUNT_OF(cameras)));
    for (ScreeBatchImages images = {0}; images.first + images.count < COUNT_OF(cameras);) {
        TRY(scree_batch_next(show->batch, &images));
        memcpy(show->outcome.batch_depths[images.first], images.depth.host, images.count * images.depth.image_bytes);
    }
    return SCREE_OK;
}

static void run(HostSweep *sweep, Show *show, Step *const *steps) {
    for (; *steps; steps++)
        for (int errors = 0; host_sweep_failed(sweep, (*steps)(show)); errors++)
            assert_true(errors < MAX_ERRORS_OF_A_STEP);
}

static Step *const OPENING[] = {create_device, create_scene, create_renderer, NULL};
static Step *const PLAYING[] = {
    add_figure,         pose_figure, add_glass,    add_pane,      place_pane, add_lamp, prepare,
    draw_clusters,      add_hills,   enlarge_pane, draw_clusters, draw_list,  capture,  create_capture,
    capture_overlapped, create_view, draw_view,    create_batch,  draw_batch, NULL,
};

static void clear(Show *show) {
    scree_capture_destroy(show->capture);
    scree_view_destroy(show->view);
    scree_batch_destroy(show->batch);
    for (size_t i = 0; i < COUNT_OF(show->models); i++)
        assert_ok(scree_model_remove(show->scene, show->models[i]));
    assert_ok(scree_mesh_remove(show->scene, show->pane));
    assert_ok(scree_material_remove(show->scene, show->glass));
    assert_ok(scree_light_remove(show->scene, show->lamp));
}

static void close_show(Show *show) {
    scree_renderer_destroy(show->renderer);
    assert_ok(scree_device_wait_idle(show->device));
    scree_device_destroy(show->device);
    scree_scene_destroy(show->scene);
}

static void play(HostSweep *sweep, Show *show) {
    show->outcome = (Outcome){0};
    run(sweep, show, PLAYING);
    host_sweep_disarm(sweep);
    assert_int_equal(show->warnings, 0);
    assert_true(show->outcome.tile_bytes > 0 && show->outcome.resident_bytes > 3 << 16);
    host_sweep_compare(sweep, &show->outcome, sizeof show->outcome);
    clear(show);
}

#ifdef ON_NULL_DEVICE

static void sweep_tier(Show *show, ScreeCapabilities disabled) {
    show->disabled = disabled;
    for (HostSweep sweep = {0}; host_sweep_next(&sweep);) {
        host_sweep_arm(&sweep);
        run(&sweep, show, OPENING);
        play(&sweep, show);
        close_show(show);
    }
}

static void every_call_can_be_made_again(void **state) {
    sweep_tier(*state, 0);
    if (host_sweep_is_thorough())
        sweep_tier(*state, SCREE_FULL_TIER | SCREE_CAN_MESH_SHADERS | SCREE_CAN_PLACE_RESOURCES);
}

#else

/* One renderer serves all rounds, as pipelines compile slowly in software. */
static void every_call_can_be_made_again(void **state) {
    Show *show = *state;
    HostSweep first = {.samples = 1};
    run(&first, show, OPENING);
    play(&first, show);
    for (HostSweep sweep = {.samples = host_sweep_is_thorough() ? 300 : 10, .random = {1}}; host_sweep_next(&sweep);) {
        host_sweep_arm(&sweep);
        play(&sweep, show);
    }
    assert_true(show->outcome.depth[PIXELS / 2 + SIDE / 2] > 0);
    close_show(show);
}

#endif

static int open_assets(void **state) {
    static Show show = {.frame = {SIDE, SIDE, {.eye = {0, 1, 2.5}}, .full_detail = true, .no_bloom = true}};
    assert_ok(scree_asset_open(write_sample_glb().text, NULL, &show.figure));
    assert_ok(scree_asset_open(write_sample_scree().text, NULL, &show.hills));
    *state = &show;
    return 0;
}

static int close_assets(void **state) {
    scree_asset_destroy(((Show *)*state)->figure);
    scree_asset_destroy(((Show *)*state)->hills);
    return 0;
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_call_can_be_made_again)};
    return RUN_TESTS(argc, argv, tests, open_assets, close_assets);
}
