/* All that the RHI and the renderer do on other threads. It runs on the null device, as drivers have threads that
 * ThreadSanitizer cannot follow. cmocka's checks belong to the main thread, so jobs report failures through their
 * result. */
#include "base/jobs.h"
#include "base/memory.h"
#include "support/live_frame.h"
#include "support/model_files.h"
#include "threads_add_comp.shader.h"

#include <scree/scree.h>

#include <sched.h>

enum {
    THREADS = 4,
    LISTS = 8,
    DISPATCHES = 40, /* in each list */
    PANES = 1100,    /* enough draws for several threads */
    PAGE_BYTES = 1 << 16,
};

static const ScreeDeviceDesc NULL_DEVICE = {.backend = SCREE_BACKEND_NULL};

/* ---- The RHI ---- */

typedef struct Recording {
    ScreeDevice *device;
    ScreeBuffer shared;
    ScreeTexture texture;
    ScreeCommands *lists[LISTS];
} Recording;

static ScreeResult record_list(void *user, uint32_t index, uint32_t lane) {
    Recording *recording = user;
    ScreeDevice *device = recording->device;
    ScreePipeline pipeline;
    TRY(scree_compute_pipeline_create(device, &(ScreeComputePipelineDesc){.shader = threads_add_comp}, &pipeline));
    TRY(scree_commands_begin(device, &recording->lists[index]));
    ScreeCommands *list = recording->lists[index];
    scree_cmd_set_pipeline(list, pipeline);
    for (uint32_t i = 0; i < DISPATCHES; i++) {
        static const uint32_t words[1024];
        ScreeBuffer own;
        ScreeSlot slot;
        ScreeTableEntry entry = {0};
        TRY(scree_buffer_create(device, &(ScreeBufferDesc){.size_bytes = sizeof words}, &own));
        TRY(scree_texture_view(device, &(ScreeTextureViewDesc){recording->texture, .range = {.first_mip = i % 4}},
                               &entry.texture));
        TRY(scree_table_insert(device, &entry, &slot));
        scree_cmd_upload_buffer(list, own, 0, words, sizeof words);
        ScreeStaging staged = scree_cmd_stage(list, 16);
        scree_cmd_bind(list, 0, &(ScreeBinding){.buffer = recording->shared}, 1);
        scree_cmd_bind(
            list, 2,
            &(ScreeBinding){
                .binding = 5, .buffer = staged.buffer, .offset_bytes = staged.offset_bytes, .size_bytes = 16},
            1);
        scree_cmd_push(list, words, 8);
        scree_cmd_dispatch(list, 1, 1, 1);
        TRY(scree_table_remove(device, slot));
        TRY(scree_buffer_destroy(device, own));
    }
    return scree_pipeline_destroy(device, pipeline);
}

static void lists_are_recorded_while_objects_come_and_go(void **state) {
    Recording recording = {0};
    Jobs *jobs = NULL;
    assert_ok(jobs_create(THREADS, &jobs));
    assert_ok(scree_device_create(&NULL_DEVICE, &recording.device));
    ScreeDevice *device = recording.device;
    assert_ok(scree_buffer_create(device, &(ScreeBufferDesc){.size_bytes = 4096, .usage = SCREE_BUFFER_STORAGE},
                                  &recording.shared));
    assert_ok(
        scree_texture_create(device, &(ScreeTextureDesc){.width = 8, .height = 8, .mips = 4}, &recording.texture));
    for (int frame = 0; frame < 6; frame++) {
        assert_ok(scree_frame_begin(device));
        assert_ok(jobs_for(jobs, LISTS, record_list, &recording));
        assert_ok(scree_commands_submit(device, recording.lists, LISTS, NULL));
        assert_int_equal(scree_frame_counts(device).dispatches, LISTS * DISPATCHES);
        assert_ok(scree_frame_end(device));
    }
    scree_device_destroy(device);
    jobs_destroy(jobs);
}

/* ---- The renderer ---- */

typedef struct Assets {
    ScreeAsset *figure, *hills;
} Assets;

typedef struct Show {
    const Assets *assets;
    ScreeDevice *device;
    ScreeScene *scene;
    ScreeRenderer *renderer;
    ScreeFrameDesc frame;
} Show;

static ScreeResult add_panes(ScreeScene *scene) {
    for (int i = 0; i < PANES; i++) {
        ScreeMesh mesh;
        const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, (float)i / PANES};
        TRY(scree_mesh_add(scene, &(ScreeMeshDesc){3, 1, corners}, (ScreeMaterial){0}, &mesh));
        TRY(scree_instance_add(scene, &(ScreeInstanceDesc){mesh}, NULL));
    }
    return SCREE_OK;
}

/* Takes the models away again after `frames` frames, whatever is still on its way, or else when all has arrived. */
static ScreeResult visit(Show *show, uint32_t frames) {
    ScreeModel figure, hills;
    TRY(scree_model_add(show->scene, &(ScreeModelDesc){show->assets->figure}, &figure));
    TRY(scree_renderer_prepare(show->renderer, &show->frame, NULL));
    TRY(scree_model_add(show->scene, &(ScreeModelDesc){show->assets->hills}, &hills));
    ScreeFrameStats stats = {0};
    for (uint32_t drawn = 0; drawn < frames && (drawn < 2 || !stats.settled); drawn++) {
        TRY(draw_live_frame(show->device, show->renderer, &show->frame, NULL));
        stats = scree_renderer_stats(show->renderer);
        sched_yield();
    }
    uint64_t pages = scree_asset_info(show->assets->figure).pages + scree_asset_info(show->assets->hills).pages;
    if (frames == UINT32_MAX && (stats.resident_bytes != pages * PAGE_BYTES || !stats.tiles_resident))
        return FAIL(SCREE_ERROR_ARGUMENT, "pages or textures did not arrive");
    TRY(scree_model_remove(show->scene, figure));
    return scree_model_remove(show->scene, hills);
}

/* A second view, which waits for no pipeline, draws while a batch is under way. */
static ScreeResult overlap(Show *show, ScreeView *view, ScreeBatch *batch) {
    const ScreeCamera cameras[] = {show->frame.camera, {.eye = {3, 1, 2}}};
    ScreeModel hills;
    TRY(scree_model_add(show->scene, &(ScreeModelDesc){show->assets->hills}, &hills));
    TRY(scree_batch_begin(batch, &show->frame, cameras, COUNT_OF(cameras)));
    ScreeFrameDesc frame = show->frame;
    frame.transparent = true; /* for new pipelines */
    do {
        TRY(scree_frame_begin(show->device));
        ScreeResult drawn = scree_view_draw(view, &frame, NULL, NULL), ended = scree_frame_end(show->device);
        TRY(drawn != SCREE_OK ? drawn : ended);
        sched_yield();
    } while (!scree_view_stats(view).settled);
    TRY(scree_batch_next(batch, &(ScreeBatchImages){0}));
    return scree_model_remove(show->scene, hills);
}

static ScreeResult visit_with_view_and_batch(Show *show) {
    ScreeView *view = NULL;
    ScreeBatch *batch = NULL;
    TRY(scree_view_create(show->renderer, &view));
    ScreeResult result = scree_batch_create(show->renderer, &(ScreeBatchDesc){.color = true, .normal = true}, &batch);
    if (result == SCREE_OK)
        result = overlap(show, view, batch);
    scree_batch_destroy(batch);
    scree_view_destroy(view);
    return result;
}

static ScreeResult play(Show *show) {
    for (uint32_t frames = 1; frames <= 4; frames++)
        TRY(visit(show, frames));
    TRY(visit(show, UINT32_MAX));
    TRY(visit_with_view_and_batch(show));
    show->frame.path = SCREE_PATH_CPU;
    TRY(add_panes(show->scene));
    TRY(visit(show, 3));
    if (scree_renderer_stats(show->renderer).draw_calls < PANES)
        return FAIL(SCREE_ERROR_ARGUMENT, "too few draws to share among threads");
    TRY(visit_with_view_and_batch(show));

    /* It ends with pipelines, textures and pages under way. */
    show->frame.path = SCREE_PATH_GPU;
    TRY(visit(show, 2));
    show->frame.show = SCREE_SHOW_OVERDRAW;
    return visit(show, 0);
}

static ScreeResult open_and_play(Show *show, ScreeCapabilities disabled) {
    TRY(scree_device_create(&(ScreeDeviceDesc){.backend = SCREE_BACKEND_NULL, .disabled = disabled}, &show->device));
    TRY(scree_scene_create(&show->scene));
    TRY(scree_renderer_create(&(ScreeRendererDesc){show->device, show->scene, .threads = THREADS}, &show->renderer));
    return play(show);
}

static ScreeResult run_show(void *assets, uint32_t index, uint32_t lane) {
    Show show = {assets, .frame = {32, 32, {.eye = {0, 1, 4}}, .full_detail = true}};
    ScreeResult result = open_and_play(&show, index ? SCREE_FULL_TIER : 0);
    scree_renderer_destroy(show.renderer);
    scree_device_destroy(show.device);
    scree_scene_destroy(show.scene);
    return result;
}

static void a_renderer_of_each_tier_shows_the_same_assets_at_once(void **state) {
    Assets assets;
    assert_ok(scree_asset_open(write_sample_glb().text, NULL, &assets.figure));
    assert_ok(scree_asset_open(write_sample_scree().text, NULL, &assets.hills));
    Jobs *jobs = NULL;
    assert_ok(jobs_create(2, &jobs));
    assert_ok(jobs_for(jobs, 2, run_show, &assets));
    jobs_destroy(jobs);
    scree_asset_destroy(assets.figure);
    scree_asset_destroy(assets.hills);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_are_recorded_while_objects_come_and_go),
        cmocka_unit_test(a_renderer_of_each_tier_shows_the_same_assets_at_once),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
