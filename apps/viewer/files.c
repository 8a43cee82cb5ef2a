/* Opens files. The current one stays on screen while the next one loads. */
#include "probe.h"
#include "viewer.h"

enum {
    DEFAULT_SAMPLES = 16
};

Status files_start_loading(Viewer *viewer, const Options *options) {
    Options fitted = *options;
    if (viewer->mode.width) {
        fitted.size[0] = viewer->mode.width;
        fitted.size[1] = viewer->mode.height;
    }
    document_destroy(viewer->loading);
    return document_open(&fitted, &viewer->base, &viewer->loading);
}

Status files_open_dropped(Viewer *viewer) {
    if (!viewer->dropped.file_count)
        return STATUS_DONE;
    Options options = viewer->options;
    options.files = viewer->dropped.files;
    options.file_count = viewer->dropped.file_count;
    options.file = viewer->dropped.file;
    options.eye.given = options.target.given = false;
    options.near_distance = 0;
    options.seconds = NAN;
    if (viewer->shown)
        options.up = (OptionalVector){{viewer->up.x, viewer->up.y, viewer->up.z}, .given = true};
    Status status = files_start_loading(viewer, &options);
    document_paths_free(&viewer->dropped);
    return status;
}

Status files_prepare_pipelines(const Viewer *viewer) {
    TRY(session_prepare(&viewer->shown->session, NULL));
    return probe_prepare(&viewer->shown->session);
}

static Status show_document(Viewer *viewer, Document *document) {
    document_destroy(viewer->shown);
    viewer->shown = document;
    const Options *options = &document->options;
    Session *session = &document->session;
    viewer->frame = &session->frame;
    viewer->frame->samples = options->samples ? options->samples : DEFAULT_SAMPLES;
    viewer_set_up(viewer, options->up.given ? vector_load(options->up.xyz) : (Vector){0, 1, 0});
    viewer->first_up = viewer->up;
    viewer->first_camera = viewer->frame->camera;
    viewer->pointer = (Pointer){0};
    viewer->playback = (Playback){.seconds = isnan(options->seconds) ? 0 : options->seconds};
    drawing_restart(viewer);
    window_set_name(&viewer->window, document->name);

    ScreeModelInfo info = {0};
    if (session->assets.count)
        TRY(check(scree_model_info(session->scene, session->model, &info), session->name));
    viewer->playback.count = info.animations;
    if (info.animations)
        panels_note(viewer, "Space plays the animation");
    return files_prepare_pipelines(viewer);
}

/* A file that fails ends the program only if there is nothing else to show. */
Status files_finish_loading(Viewer *viewer) {
    Document *document = viewer->loading;
    if (!document || !document_is_loaded(document))
        return STATUS_DONE;
    viewer->loading = NULL;
    Status status = document->status;
    if (status == STATUS_DONE)
        return show_document(viewer, document);
    panels_note(viewer, "%s", document->failure);
    document_destroy(document);
    drawing_restart(viewer); /* cooking may have kept the workers from streaming */
    return viewer->shown ? STATUS_DONE : status;
}
