#include "session.h"

#include "camera.h"
#include "reading.h"

#include <math.h>
#include <string.h>

Status session_open_renderer(const Options *options, Session *session) {
    ScreeRendererDesc renderer = {.device = session->device,
                                  .scene = session->scene,
                                  .pool_bytes = bytes_in_mib(options->pool_mib),
                                  .texture_bytes = bytes_in_mib(options->textures_mib),
                                  .logger = console_logger(),
                                  .jobs = session->jobs};
    return check(scree_renderer_create(&renderer, &session->renderer), session->name);
}

void session_close_renderer(Session *session) {
    scree_renderer_destroy(session->renderer);
    session->renderer = NULL;
}

/* The first camera and the first animated model among the assets. */
typedef struct Firsts {
    ScreeCamera camera;
    bool has_camera, has_animation;
} Firsts;

static Status add_model(const Options *options, const ScreeAsset *asset, Session *session, Firsts *firsts) {
    ScreeModel model;
    ScreeModelInfo info;
    TRY(check(scree_model_add(session->scene, &(ScreeModelDesc){.asset = asset}, &model), session->name));
    TRY(check(scree_model_info(session->scene, model, &info), session->name));
    if (info.animations && !isnan(options->seconds))
        TRY(check(scree_model_pose(session->scene, model, 0, options->seconds), session->name));
    if (info.cameras && !firsts->has_camera)
        TRY(check(scree_model_camera(session->scene, model, 0, &firsts->camera), session->name));
    if (!session->model.generation || (info.animations && !firsts->has_animation))
        session->model = model;
    firsts->has_camera |= info.cameras > 0;
    firsts->has_animation |= info.animations > 0;
    session->triangles += scree_asset_info(asset).triangles;
    return STATUS_DONE;
}

static Status load_files(const Options *options, const ScreeCookDesc *cook, const Progress *progress,
                         Session *session) {
    ScreeResult opened = scree_assets_open(options->files, options->file_count, cook, &session->assets);
    console_clear_progress();
    system_resume_interrupts();
    TRY(opened == SCREE_ERROR_CANCELLED || progress->cancelled ? STATUS_FAILED : check(opened, NULL));
    Firsts firsts = {0};
    for (size_t i = 0; i < session->assets.count; i++)
        TRY(add_model(options, session->assets.items[i], session, &firsts));
    if (!isnan(options->seconds) && !firsts.has_animation)
        console_line("warning: %s: it has no animation, so --time changes nothing", session->name);
    return camera_choose(options, session->scene, firsts.has_camera ? &firsts.camera : NULL, &session->frame.camera);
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
    bool is_demo = options_name_demo(options);
    progress->activity = "cooking";
    progress->defers_at_end = !is_demo;
    ScreeCookDesc cook = console_cook_desc(progress);
    cook.face_ids = options->ids || options->barycentrics || options->face_ids;
    cook.jobs = session->jobs;
    cook.files = session->files;
    cook.cache_folder = *session->cache_folder ? session->cache_folder : NULL;
    cook.cache_limit_bytes = bytes_in_mib(options->cache_limit_mib);
    TRY(reading_apply(options, cook.cache_folder, &cook));
    TRY(is_demo ? load_demo(options, &cook, session) : load_files(options, &cook, progress, session));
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
    scree_assets_destroy(&session->assets);
    demo_destroy(&session->demo);
}

void session_close(Session *session) {
    session_clear(session);
    system_defer_interrupts(); /* it writes the pipeline cache */
    scree_device_destroy(session->device);
    system_resume_interrupts();
    scree_jobs_destroy(session->jobs);
}
