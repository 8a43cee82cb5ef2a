#include "stage.h"

#include "camera.h"

#include <math.h>
#include <string.h>

static uint64_t bytes_in(double mib) {
    return (uint64_t)ceil(fmin(mib, 1e9) * 1024 * 1024);
}

Status stage_open_renderer(const Options *options, Stage *stage) {
    ScreeRendererDesc renderer = {.device = stage->device,
                                  .scene = stage->scene,
                                  .pool_bytes = bytes_in(options->pool_mib),
                                  .texture_bytes = bytes_in(options->textures_mib),
                                  .logger = console_logger()};
    return check(scree_renderer_create(&renderer, &stage->renderer), stage->name);
}

void stage_close_renderer(Stage *stage) {
    scree_renderer_destroy(stage->renderer);
    stage->renderer = NULL;
}

static Status pose_model(const Options *options, Stage *stage) {
    ScreeModelInfo info;
    TRY(check(scree_model_info(stage->scene, stage->model, &info), stage->name));
    if (info.animations)
        return check(scree_model_pose(stage->scene, stage->model, 0, options->seconds), stage->name);
    console_line("warning: %s: it has no animation, so --time changes nothing", stage->name);
    return STATUS_DONE;
}

static Status load_file(const Options *options, const ScreeCookDesc *cook, const Progress *progress, Stage *stage) {
    ScreeResult opened = scree_asset_open(options->file, cook, &stage->asset);
    console_clear_progress();
    system_resume_interrupts();
    TRY(opened == SCREE_ERROR_CANCELLED || progress->cancelled ? STATUS_FAILED : check(opened, NULL));
    TRY(check(scree_model_add(stage->scene, &(ScreeModelDesc){.asset = stage->asset}, &stage->model), stage->name));
    if (!isnan(options->seconds))
        TRY(pose_model(options, stage));
    ScreeAssetInfo info = scree_asset_info(stage->asset);
    ScreeCamera own;
    if (info.cameras)
        TRY(check(scree_model_camera(stage->scene, stage->model, 0, &own), stage->name));
    return camera_choose(options, stage->scene, info.cameras ? &own : NULL, &stage->frame.camera);
}

static Status load_demo(const Options *options, const ScreeCookDesc *cook, Stage *stage) {
    TRY(demo_build(stage->scene, cook, &stage->demo));
    console_line("the demo has %.1f billion triangles in %u instances", (double)stage->demo.triangles / 1e9,
                 stage->demo.instances);
    if (!options->sun.given)
        memcpy(stage->frame.to_sun, stage->demo.to_sun, sizeof stage->demo.to_sun);
    if (options->fog_density < 0)
        stage->frame.fog_density = stage->demo.fog_density;
    return camera_choose(options, stage->scene, &stage->demo.camera, &stage->frame.camera);
}

Status stage_try_size(Stage *stage, uint32_t width, uint32_t height, const char *name) {
    ScreeFrameDesc unaimed = stage->frame;
    unaimed.width = width;
    unaimed.height = height;
    unaimed.camera.eye[2] = 1;
    return check(scree_renderer_prepare(stage->renderer, &unaimed, NULL), name);
}

Status stage_begin(const Options *options, Stage *stage) {
    stage->name = options->file;
    stage_describe_frame(options, stage);
    TRY(check(scree_scene_create(&stage->scene), stage->name));
    TRY(stage_open_renderer(options, stage));
    return stage_try_size(stage, options->size[0], options->size[1], stage->name);
}

Status stage_load(const Options *options, Progress *progress, Stage *stage) {
    bool is_demo = strcmp(options->file, DEMO_NAME) == 0;
    progress->activity = "cooking";
    progress->defers_at_end = !is_demo;
    ScreeCookDesc cook = console_cook_desc(progress);
    cook.face_ids = options->ids || options->face_ids;
    cook.root = options->root;
    cook.files = stage->files;
    cook.cache_folder = *stage->cache_folder ? stage->cache_folder : NULL;
    cook.cache_limit_bytes = bytes_in(options->cache_limit_mib);
    TRY(is_demo ? load_demo(options, &cook, stage) : load_file(options, &cook, progress, stage));
    console_clear_progress();
    TRY(stage_finish_frame(options, stage));
    stage_report_device(stage);
    return STATUS_DONE;
}

Status stage_fill(const Options *options, Guard *guard, Stage *stage) {
    Progress progress = {0};
    if (guard)
        stage->files = guard_watch_model(guard, &progress);
    Status loaded = stage_load(options, &progress, stage);
    if (guard)
        guard->progress = NULL;
    TRY(loaded);
    Status status = check(scree_renderer_prepare(stage->renderer, &stage->frame, NULL), stage->name);
    return status == STATUS_DEVICE_LOST ? STATUS_DONE : status; /* drawing finds that again, and may recover */
}

Status stage_open(const Options *options, Stage *stage) {
    TRY(stage_open_device(options, stage));
    TRY(stage_begin(options, stage)); /* first, as cooking may take long */
    return stage_fill(options, NULL, stage);
}

void stage_clear(Stage *stage) {
    stage_close_renderer(stage);
    scree_scene_destroy(stage->scene);
    scree_asset_destroy(stage->asset);
    demo_destroy(&stage->demo);
}

void stage_close(Stage *stage) {
    stage_clear(stage);
    system_defer_interrupts(); /* it writes the pipeline cache */
    scree_device_destroy(stage->device);
    system_resume_interrupts();
}

Status stage_draw(Stage *stage, const ScreeFrameDesc *frame) {
    TRY(check(scree_frame_begin(stage->device), stage->name));
    TRY(check(scree_renderer_draw(stage->renderer, frame, NULL), stage->name));
    return check(scree_frame_end(stage->device), stage->name);
}
