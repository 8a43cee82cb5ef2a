#include "session.h"

#include "camera.h"

#include <math.h>
#include <string.h>

static uint64_t bytes_in(double mib) {
    return (uint64_t)ceil(fmin(mib, 1e9) * 1024 * 1024);
}

Status session_open_renderer(const Options *options, Session *session) {
    ScreeRendererDesc renderer = {.device = session->device,
                                  .scene = session->scene,
                                  .pool_bytes = bytes_in(options->pool_mib),
                                  .texture_bytes = bytes_in(options->textures_mib),
                                  .logger = console_logger(),
                                  .jobs = session->jobs};
    return check(scree_renderer_create(&renderer, &session->renderer), session->name);
}

void session_close_renderer(Session *session) {
    scree_renderer_destroy(session->renderer);
    session->renderer = NULL;
}

static Status pose_model(const Options *options, Session *session) {
    ScreeModelInfo info;
    TRY(check(scree_model_info(session->scene, session->model, &info), session->name));
    if (info.animations)
        return check(scree_model_pose(session->scene, session->model, 0, options->seconds), session->name);
    console_line("warning: %s: it has no animation, so --time changes nothing", session->name);
    return STATUS_DONE;
}

static Status load_file(const Options *options, const ScreeCookDesc *cook, const Progress *progress, Session *session) {
    ScreeResult opened = scree_asset_open(options->file, cook, &session->asset);
    console_clear_progress();
    system_resume_interrupts();
    TRY(opened == SCREE_ERROR_CANCELLED || progress->cancelled ? STATUS_FAILED : check(opened, NULL));
    TRY(check(scree_model_add(session->scene, &(ScreeModelDesc){.asset = session->asset}, &session->model),
              session->name));
    if (!isnan(options->seconds))
        TRY(pose_model(options, session));
    ScreeAssetInfo info = scree_asset_info(session->asset);
    ScreeCamera own;
    if (info.cameras)
        TRY(check(scree_model_camera(session->scene, session->model, 0, &own), session->name));
    return camera_choose(options, session->scene, info.cameras ? &own : NULL, &session->frame.camera);
}

static Status load_demo(const Options *options, const ScreeCookDesc *cook, Session *session) {
    TRY(demo_build(session->scene, cook, &session->demo));
    console_line("the demo has %.1f billion triangles in %u instances", (double)session->demo.triangles / 1e9,
                 session->demo.instances);
    if (!options->sun.given)
        memcpy(session->frame.to_sun, session->demo.to_sun, sizeof session->demo.to_sun);
    if (options->fog_density < 0)
        session->frame.fog_density = session->demo.fog_density;
    return camera_choose(options, session->scene, &session->demo.camera, &session->frame.camera);
}

static ScreeResult prepare(const Session *session, uint32_t width, uint32_t height, const ScreePicture *capture) {
    ScreeFrameDesc frame = session->frame;
    frame.width = width;
    frame.height = height;
    frame.camera = (ScreeCamera){.eye = {0, 0, 1}}; /* there is none before loading, and any will do */
    return scree_renderer_prepare(session->renderer, &frame, capture);
}

Status session_check_size(const Session *session, uint32_t width, uint32_t height, const char *name) {
    return check(prepare(session, width, height, &(ScreePicture){.ids = &(uint32_t){0}}), name);
}

Status session_prepare(const Session *session, const ScreePicture *capture) {
    return check(prepare(session, session->frame.width, session->frame.height, capture), session->name);
}

Status session_begin(const Options *options, Session *session) {
    session->name = options->file;
    session_describe_frame(options, session);
    TRY(check(scree_scene_create(&session->scene), session->name));
    return session_open_renderer(options, session);
}

Status session_load(const Options *options, Progress *progress, Session *session) {
    bool is_demo = strcmp(options->file, DEMO_NAME) == 0;
    progress->activity = "cooking";
    progress->defers_at_end = !is_demo;
    ScreeCookDesc cook = console_cook_desc(progress);
    cook.face_ids = options->ids || options->barycentrics || options->face_ids;
    cook.jobs = session->jobs;
    cook.root = options->root;
    cook.files = session->files;
    cook.cache_folder = *session->cache_folder ? session->cache_folder : NULL;
    cook.cache_limit_bytes = bytes_in(options->cache_limit_mib);
    TRY(is_demo ? load_demo(options, &cook, session) : load_file(options, &cook, progress, session));
    console_clear_progress();
    TRY(session_finish_frame(options, session));
    session_report_device(session);
    return STATUS_DONE;
}

Status session_load_guarded(const Options *options, Guard *guard, Session *session) {
    Progress progress = {0};
    session->files = guard_watch_model(guard, &progress);
    Status status = session_load(options, &progress, session);
    guard->progress = NULL;
    return status;
}

void session_clear(Session *session) {
    session_close_renderer(session);
    scree_scene_destroy(session->scene);
    scree_asset_destroy(session->asset);
    demo_destroy(&session->demo);
}

void session_close(Session *session) {
    session_clear(session);
    system_defer_interrupts(); /* it writes the pipeline cache */
    scree_device_destroy(session->device);
    system_resume_interrupts();
    scree_jobs_destroy(session->jobs);
}
