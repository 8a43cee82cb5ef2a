/* The viewer's loop. It draws only while the picture can change, and otherwise sleeps until the next event. */
#include "viewer.h"

enum {
    DEFAULT_SAMPLES = 16,
    POLL_MS = 30,
    HEALTHY_SECONDS = 60, /* a device that lasts this long has made progress */
    PATIENCE_SECONDS = 5, /* for a view that neither settles nor gains anything */
};

static const double DRAFT_MS = 40, DRAFT_SECONDS = 0.25, COARSEST_DRAFT = 4;

void viewer_changed(Viewer *viewer) {
    viewer->refinement = (Refinement){.seen_since = viewer->now};
}

void viewer_moved(Viewer *viewer) {
    viewer_changed(viewer);
    viewer->drafts_until = viewer->now + DRAFT_SECONDS;
}

bool viewer_is_final(const Viewer *viewer) {
    return !viewer->shown || viewer->refinement.sample == viewer->frame->samples;
}

void viewer_set_up(Viewer *viewer, Vector up) {
    viewer->up = vector_normalize(up);
    vector_store(viewer->frame->sky_up, viewer->up);
    navigation_adopt_up(&viewer->frame->camera, viewer->up);
}

static Status start_loading(Viewer *viewer, const Options *options) {
    Options fitted = *options;
    if (viewer->mode.width) {
        fitted.size[0] = viewer->mode.width;
        fitted.size[1] = viewer->mode.height;
    }
    document_destroy(viewer->loading);
    return document_open(&fitted, &viewer->bare, &viewer->loading);
}

static Status open_dropped(Viewer *viewer, const char *path) {
    Options options = viewer->options;
    options.file = path;
    options.eye.given = options.target.given = false;
    options.near_distance = 0;
    options.seconds = NAN;
    if (viewer->shown)
        options.up = (OptionalVector){{viewer->up.x, viewer->up.y, viewer->up.z}, .given = true};
    return start_loading(viewer, &options);
}

static Status prepare_pipelines(const Viewer *viewer) {
    const Stage *stage = &viewer->shown->stage;
    TRY(check(scree_renderer_prepare(stage->renderer, viewer->frame, NULL), stage->name));
    return pointer_prepare(viewer);
}

static Status show_document(Viewer *viewer, Document *document) {
    document_destroy(viewer->shown);
    viewer->shown = document;
    const Options *options = &document->options;
    Stage *stage = &document->stage;
    viewer->frame = &stage->frame;
    viewer->frame->samples = options->samples ? options->samples : DEFAULT_SAMPLES;
    viewer_set_up(viewer, options->up.given ? vector_load(options->up.xyz) : (Vector){0, 1, 0});
    viewer->first_up = viewer->up;
    viewer->first_camera = viewer->frame->camera;
    viewer->pointer = (Pointer){0};
    viewer->playback = (Playback){.seconds = isnan(options->seconds) ? 0 : options->seconds};
    viewer_changed(viewer);
    window_set_name(&viewer->window, document->name);

    ScreeModelInfo info = {0};
    if (stage->asset)
        TRY(check(scree_model_info(stage->scene, stage->model, &info), stage->name));
    viewer->playback.count = info.animations;
    if (info.animations)
        panels_note(viewer, "Space plays the animation");
    return prepare_pipelines(viewer);
}

/* A file that fails ends the program only if there is nothing else to show. */
static Status finish_loading(Viewer *viewer) {
    Document *document = viewer->loading;
    if (!document || !document->is_loaded)
        return STATUS_DONE;
    viewer->loading = NULL;
    Status status = document->status;
    if (status == STATUS_DONE)
        return show_document(viewer, document);
    panels_note(viewer, "%s", document->failure);
    document_destroy(document);
    return viewer->shown ? STATUS_DONE : status;
}

static Status handle(Viewer *viewer, const SDL_Event *event) {
    switch (event->type) {
    case SDL_EVENT_QUIT:
        viewer->is_closing = true;
        break;
    case SDL_EVENT_WINDOW_EXPOSED:
        viewer->needs_showing = true;
        break;
    case SDL_EVENT_DROP_FILE:
        return open_dropped(viewer, event->drop.data);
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

/* Negative for no end. */
static Sint32 sleep_ms(const Viewer *viewer) {
    bool is_moving = viewer->playback.is_playing || viewer->pointer.flying_speed > 0;
    if (viewer->mode.width && (viewer->needs_showing || is_moving || !viewer_is_final(viewer)))
        return 0;
    if (viewer->loading)
        return POLL_MS;
    return viewer->note_until > viewer->now ? (Sint32)ceil((viewer->note_until - viewer->now) * 1000) : -1;
}

static void play(Viewer *viewer, double seconds) {
    Stage *stage = &viewer->shown->stage;
    Playback *playback = &viewer->playback;
    ScreeAnimationInfo info;
    if (!playback->is_playing ||
        scree_model_animation(stage->scene, stage->model, playback->animation, &info) != SCREE_OK)
        return;
    playback->seconds = info.seconds > 0 ? fmod(playback->seconds + seconds, info.seconds) : 0;
    ScreeResult posed = scree_model_pose(stage->scene, stage->model, playback->animation, playback->seconds);
    playback->is_playing = check(posed, stage->name) == STATUS_DONE;
    viewer_moved(viewer);
}

static Status take_input(Viewer *viewer) {
    SDL_Event event;
    Sint32 patience = sleep_ms(viewer);
    bool has_event = SDL_WaitEventTimeout(&event, patience);
    double before = viewer->now;
    viewer->now = (double)SDL_GetTicksNS() / 1e9;
    for (; has_event && !viewer->is_closing; has_event = SDL_PollEvent(&event))
        TRY(handle(viewer, &event));
    TRY(finish_loading(viewer));
    window_size(&viewer->window, &viewer->mode.width, &viewer->mode.height);
    if (!viewer->shown || !viewer->mode.width)
        return STATUS_DONE;
    double passed = patience == 0 ? viewer->now - before : 0;
    pointer_fly(viewer, passed);
    play(viewer, passed);
    if (viewer->frame->width != viewer->mode.width || viewer->frame->height != viewer->mode.height)
        viewer_changed(viewer);
    viewer->frame->width = viewer->mode.width;
    viewer->frame->height = viewer->mode.height;
    return STATUS_DONE;
}

/* A sample counts only if its frame was complete. Waiting for that costs nothing, as the view is at rest. */
static Status judge_sample(Viewer *viewer) {
    Refinement *refinement = &viewer->refinement;
    if (!refinement->is_being_drawn)
        return STATUS_DONE;
    refinement->is_being_drawn = false;
    TRY(check(scree_device_wait_idle(viewer->bare.device), NULL));
    ScreeFrameStats stats = scree_renderer_stats(viewer->shown->stage.renderer);
    viewer->draft_divisor = (uint32_t)fmin(sqrt(stats.frame_ms / DRAFT_MS) + 0.5, COARSEST_DRAFT);
    uint64_t bytes = stats.resident_bytes + stats.texture_bytes;
    if (stats.settled || bytes != refinement->seen_bytes)
        *refinement = (Refinement){.sample = refinement->sample, .seen_bytes = bytes, .seen_since = viewer->now};
    refinement->sample += stats.settled || viewer->now - refinement->seen_since > PATIENCE_SECONDS;
    if (viewer_is_final(viewer))
        viewer->figures_until = 0;
    return STATUS_DONE;
}

/* A view that asks too much leaves the last picture, so that the user can turn back. */
static Status draw_picture(Viewer *viewer, ScreeTexture *picture) {
    Stage *stage = &viewer->shown->stage;
    ScreeFrameDesc frame = stage->frame;
    frame.sample = viewer->refinement.sample;
    bool is_moving = viewer->now < viewer->drafts_until || (viewer->pointer.button && viewer->pointer.is_dragging);
    bool is_draft = viewer->draft_divisor > 1 && is_moving && frame.sample == 0 && !viewer->wants_screenshot;
    viewer->drew_draft = is_draft;
    if (is_draft) {
        frame.width = SDL_max(frame.width / viewer->draft_divisor, 1);
        frame.height = SDL_max(frame.height / viewer->draft_divisor, 1);
        frame.camera.pixel_aspect = (double)frame.width / frame.height * stage->frame.height / stage->frame.width;
    }
    ScreeResult result = scree_renderer_draw(stage->renderer, &frame, picture);
    viewer->refinement.is_being_drawn = result == SCREE_OK && !is_draft;
    if (result != SCREE_ERROR_LIMIT && result != SCREE_ERROR_MEMORY)
        return check(result, stage->name);
    panels_note(viewer, "%s", scree_error_message());
    check(result, stage->name);
    viewer->refinement.sample = frame.samples;
    viewer->playback.is_playing = false;
    return STATUS_DONE;
}

static Status draw_frame(Viewer *viewer, ScreeTexture image, const OverlayContent *content) {
    ScreeTexture picture = {0};
    if (!viewer_is_final(viewer))
        TRY(draw_picture(viewer, &picture));
    bool is_new = overlay_differs(&viewer->overlay, content);
    if (is_new)
        TRY(overlay_paint(&viewer->overlay, content));
    return screen_draw(&viewer->screen, image, picture, is_new ? viewer->overlay.surface : NULL);
}

static Status update_window(Viewer *viewer) {
    TRY(judge_sample(viewer));
    OverlayContent content = {0};
    panels_fill(viewer, &content);
    viewer->needs_showing |= !viewer_is_final(viewer) || overlay_differs(&viewer->overlay, &content);
    if (!viewer->needs_showing)
        return STATUS_DONE;
    ScreeTexture image;
    TRY(check(scree_swapchain_acquire(viewer->screen.swapchain, &viewer->mode, &image), NULL));
    if (!image.generation) {
        SDL_Delay(POLL_MS);
        return STATUS_DONE;
    }
    viewer->needs_showing = false;
    TRY(check(scree_frame_begin(viewer->bare.device), NULL));
    Status drawn = draw_frame(viewer, image, &content);
    TRY(check(scree_frame_end(viewer->bare.device), NULL));
    TRY(drawn);
    return check(scree_swapchain_present(viewer->screen.swapchain), NULL);
}

/* It comes after drawing, so that the picture is no draft. */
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
    viewer->needs_showing = true;
    return STATUS_DONE;
}

static Status run_on_one_device(Viewer *viewer) {
    for (;;) {
        if (viewer->mode.width && (!viewer->is_closing || viewer->wants_screenshot))
            TRY(update_window(viewer));
        if (viewer->shown && viewer_is_final(viewer))
            viewer->bare.setbacks = 0;
        if (viewer->wants_screenshot)
            TRY(save_screenshot(viewer));
        if (viewer->is_closing)
            return check(scree_device_wait_idle(viewer->bare.device), NULL);
        TRY(take_input(viewer));
    }
}

static Status replace_device(Viewer *viewer) {
    if (viewer->loading)
        document_stop(viewer->loading);
    if (viewer->shown)
        stage_close_renderer(&viewer->shown->stage);
    screen_close(&viewer->screen);
    if (viewer->now - viewer->last_loss > HEALTHY_SECONDS)
        viewer->bare.setbacks = 0;
    viewer->last_loss = viewer->now;
    TRY(stage_recover(&viewer->options, &viewer->bare));
    return check(screen_open(viewer->bare.device, &viewer->window.native, &viewer->screen), NULL);
}

/* The shown scene and its camera stay as they are. */
static Status recover(Viewer *viewer) {
    TRY(replace_device(viewer));
    viewer->overlay.content = (OverlayContent){0}; /* so that it is uploaded again */
    viewer->pointer.probed_frame = 0;
    viewer->wants_screenshot = false;
    viewer_changed(viewer);
    panels_note(viewer, "the device was lost, and has been opened again");
    if (viewer->loading)
        TRY(document_start(viewer->loading, &viewer->bare));
    if (!viewer->shown)
        return STATUS_DONE;
    viewer->shown->stage.device = viewer->bare.device;
    TRY(stage_open_renderer(&viewer->shown->options, &viewer->shown->stage));
    return prepare_pipelines(viewer);
}

static Status run(Viewer *viewer, Obstacle *obstacle) {
    const Options *options = &viewer->options;
    viewer->mode = (ScreeSwapchainMode){.image_count = (uint32_t)options->buffers, .no_vsync = !options->vsync};
    window_size(&viewer->window, &viewer->mode.width, &viewer->mode.height);
    TRY(stage_open_device(options, &viewer->bare));
    if (screen_open(viewer->bare.device, &viewer->window.native, &viewer->screen) != SCREE_OK) {
        SDL_strlcpy(obstacle->text, scree_error_message(), sizeof obstacle->text);
        return STATUS_FAILED;
    }
    TRY(start_loading(viewer, options));
    Status status = run_on_one_device(viewer);
    while (status == STATUS_DEVICE_LOST && !viewer->is_closing)
        if ((status = recover(viewer)) == STATUS_DONE)
            status = run_on_one_device(viewer);
    return status == STATUS_DEVICE_LOST ? STATUS_DONE : status;
}

Status view_show(const Options *options, Obstacle *obstacle) {
    Viewer viewer = {.options = *options};
    Status status = window_open(options->size, &viewer.window, obstacle) ? run(&viewer, obstacle) : STATUS_FAILED;
    screen_close(&viewer.screen);
    if (viewer.window.sdl)
        SDL_HideWindow(viewer.window.sdl); /* cooking may take a moment to stop */
    document_destroy(viewer.loading);
    document_destroy(viewer.shown);
    stage_close(&viewer.bare);
    overlay_destroy(&viewer.overlay);
    window_close(&viewer.window);
    return status;
}
