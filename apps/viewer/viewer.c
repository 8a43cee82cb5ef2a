/* The viewer's loop. It draws only while the image can change, and otherwise sleeps until the next event. */
#include "viewer.h"

enum {
    HEALTHY_SECONDS = 60, /* a device that lasts this long has made progress */
};

void viewer_set_up(Viewer *viewer, Vector up) {
    viewer->up = vector_normalize(up);
    vector_store(viewer->frame->sky_up, viewer->up);
    navigation_adopt_up(&viewer->frame->camera, viewer->up);
}

static Status handle(Viewer *viewer, const SDL_Event *event) {
    switch (event->type) {
    case SDL_EVENT_QUIT:
        viewer->is_closing = true;
        break;
    case SDL_EVENT_WINDOW_EXPOSED:
        viewer->needs_redraw = true;
        break;
    case SDL_EVENT_DROP_FILE:
        return document_paths_add(&viewer->dropped, event->drop.data) ? STATUS_DONE : FAIL("out of memory");
    case SDL_EVENT_DROP_COMPLETE:
        return files_open_dropped(viewer);
    case SDL_EVENT_KEY_DOWN:
        if (!event->key.repeat && !(event->key.mod & (SDL_KMOD_CTRL | SDL_KMOD_ALT | SDL_KMOD_GUI)))
            keys_press(viewer, event->key.key);
        break;
    default:
        if (viewer->shown)
            pointer_handle(viewer, event);
    }
    return STATUS_DONE;
}

/* How long to wait for an event; negative for no timeout. */
static Sint32 sleep_ms(const Viewer *viewer) {
    bool is_moving = viewer->playback.is_playing || viewer->pointer.flying_speed > 0;
    if (viewer->mode.width && viewer->lacks_pipelines)
        return POLL_MS;
    if (viewer->mode.width && (viewer->needs_redraw || is_moving || !drawing_is_final(viewer)))
        return 0;
    if (viewer->loading || viewer->pointer.wants_pick)
        return POLL_MS;
    return viewer->note_until > viewer->now ? (Sint32)ceil((viewer->note_until - viewer->now) * 1000) : -1;
}

static void play(Viewer *viewer, double seconds) {
    Session *session = &viewer->shown->session;
    Playback *playback = &viewer->playback;
    ScreeAnimationInfo info;
    if (!playback->is_playing ||
        scree_model_animation(session->scene, session->model, playback->animation, &info) != SCREE_OK)
        return;
    playback->seconds = info.seconds > 0 ? fmod(playback->seconds + seconds, info.seconds) : 0;
    ScreeResult posed = scree_model_pose(session->scene, session->model, playback->animation, playback->seconds);
    playback->is_playing = check(posed, session->name) == STATUS_DONE;
    drawing_restart_as_draft(viewer);
}

static Status take_input(Viewer *viewer) {
    SDL_Event event;
    Sint32 timeout_ms = sleep_ms(viewer);
    bool has_event = SDL_WaitEventTimeout(&event, timeout_ms);
    double before = viewer->now;
    viewer->now = (double)SDL_GetTicksNS() / 1e9;
    for (; has_event && !viewer->is_closing; has_event = SDL_PollEvent(&event))
        TRY(handle(viewer, &event));
    TRY(files_finish_loading(viewer));
    window_size(&viewer->window, &viewer->mode.width, &viewer->mode.height);
    if (viewer->shown)
        pointer_finish_pick(viewer);
    if (!viewer->shown || !viewer->mode.width)
        return STATUS_DONE;
    double passed = timeout_ms == 0 ? viewer->now - before : 0;
    pointer_fly(viewer, passed);
    play(viewer, passed);
    if (viewer->frame->width != viewer->mode.width || viewer->frame->height != viewer->mode.height)
        drawing_restart(viewer);
    viewer->frame->width = viewer->mode.width;
    viewer->frame->height = viewer->mode.height;
    return STATUS_DONE;
}

/* Runs after drawing, so that the image is not a draft. */
static Status save_screenshot(Viewer *viewer) {
    char name[32];
    Text saved = {0};
    viewer->wants_screenshot = false;
    Status status = screenshot_save(&viewer->screen, name, sizeof name);
    if (status == STATUS_DEVICE_LOST)
        return status;
    if (status != STATUS_DONE) {
        panels_note(viewer, "cannot write %s in the current folder", name);
    } else {
        text_add(&saved, "wrote %s", name);
        panels_report(viewer, &saved);
    }
    viewer->needs_redraw = true;
    return STATUS_DONE;
}

static Status run_on_one_device(Viewer *viewer) {
    for (;;) {
        if (viewer->mode.width && (!viewer->is_closing || viewer->wants_screenshot))
            TRY(drawing_update_window(viewer));
        if (viewer->shown && drawing_is_final(viewer))
            viewer->base.retries = 0;
        if (viewer->wants_screenshot && !viewer->lacks_pipelines)
            TRY(save_screenshot(viewer));
        if (viewer->is_closing)
            return check(scree_device_wait_idle(viewer->base.device), NULL);
        TRY(take_input(viewer));
    }
}

static Status replace_device(Viewer *viewer) {
    if (viewer->loading)
        document_stop(viewer->loading);
    if (viewer->shown)
        session_close_renderer(&viewer->shown->session);
    screen_close(&viewer->screen);
    if (viewer->now - viewer->last_loss > HEALTHY_SECONDS)
        viewer->base.retries = 0;
    viewer->last_loss = viewer->now;
    TRY(session_recover(&viewer->options, &viewer->base));
    return check(screen_open(viewer->base.device, &viewer->window.native, &viewer->screen), NULL);
}

/* The shown scene and its camera stay as they are. */
static Status recover(Viewer *viewer) {
    TRY(replace_device(viewer));
    viewer->overlay.content = (OverlayContent){0}; /* so that it is uploaded again */
    viewer->wants_screenshot = false;
    drawing_restart(viewer);
    panels_note(viewer, "the device was lost, and has been opened again");
    if (viewer->loading)
        TRY(document_start(viewer->loading, &viewer->base));
    if (!viewer->shown)
        return STATUS_DONE;
    viewer->shown->session.device = viewer->base.device;
    TRY(session_open_renderer(&viewer->shown->options, &viewer->shown->session));
    return files_prepare_pipelines(viewer);
}

static Status run(Viewer *viewer, WindowError *window_error) {
    const Options *options = &viewer->options;
    viewer->mode = (ScreeSwapchainMode){.image_count = (uint32_t)options->buffers, .no_vsync = !options->vsync};
    window_size(&viewer->window, &viewer->mode.width, &viewer->mode.height);
    TRY(device_open(viewer, window_error));
    Status status = files_start_loading(viewer, options);
    if (status == STATUS_DONE)
        status = run_on_one_device(viewer);
    while (status == STATUS_DEVICE_LOST && !viewer->is_closing)
        if ((status = recover(viewer)) == STATUS_DONE)
            status = run_on_one_device(viewer);
    return status == STATUS_DEVICE_LOST ? STATUS_DONE : status;
}

/* The window's thread must stay free, so there is always a worker to load and compile, and by default one per core. */
static uint32_t count_threads(const Options *options) {
    return options->threads ? SDL_max(options->threads, 2) : system_core_count() + 1;
}

Status view_show(const Options *options, WindowError *window_error) {
    Viewer viewer = {.options = *options};
    viewer.options.threads = count_threads(options);
    Status status =
        window_create(options->size, &viewer.window, window_error) ? run(&viewer, window_error) : STATUS_FAILED;
    screen_close(&viewer.screen);
    if (viewer.window.sdl)
        SDL_HideWindow(viewer.window.sdl); /* cooking may take a moment to stop */
    document_paths_free(&viewer.dropped);
    document_destroy(viewer.loading);
    document_destroy(viewer.shown);
    session_close(&viewer.base);
    overlay_destroy(&viewer.overlay);
    window_destroy(&viewer.window);
    return status;
}
