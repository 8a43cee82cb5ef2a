/* Progressive refinement after a change: low-resolution drafts while things move, then frames until streaming settles,
 * then one frame for each antialiasing sample. */
#include "viewer.h"

enum {
    SETTLE_TIMEOUT_SECONDS = 5, /* how long to wait for a view that neither settles nor streams anything in */
};

static const double DRAFT_MS = 40, DRAFT_SECONDS = 0.25, MAX_DRAFT_DIVISOR = 4;

void drawing_restart(Viewer *viewer) {
    viewer->refinement = (Refinement){.seen_since = viewer->now};
}

void drawing_restart_as_draft(Viewer *viewer) {
    drawing_restart(viewer);
    viewer->drafts_until = viewer->now + DRAFT_SECONDS;
}

bool drawing_is_final(const Viewer *viewer) {
    return !viewer->shown || viewer->refinement.sample == viewer->frame->samples;
}

/* Advances to the next sample if the last frame had settled. Waiting for the GPU costs nothing, as the view is at
 * rest. */
static Status finish_sample(Viewer *viewer) {
    Refinement *refinement = &viewer->refinement;
    if (!refinement->is_being_drawn)
        return STATUS_DONE;
    refinement->is_being_drawn = false;
    TRY(check(scree_device_wait_idle(viewer->base.device), NULL));
    ScreeFrameStats stats = scree_renderer_stats(viewer->shown->session.renderer);
    viewer->draft_divisor = (uint32_t)fmin(sqrt(stats.frame_ms / DRAFT_MS) + 0.5, MAX_DRAFT_DIVISOR);
    uint64_t bytes = stats.resident_bytes + stats.tile_bytes;
    if (stats.settled || bytes != refinement->seen_bytes)
        *refinement = (Refinement){.sample = refinement->sample, .seen_bytes = bytes, .seen_since = viewer->now};
    refinement->sample += stats.settled || viewer->now - refinement->seen_since > SETTLE_TIMEOUT_SECONDS;
    if (drawing_is_final(viewer))
        viewer->stats_until = 0;
    return STATUS_DONE;
}

/* A frame that lacked pipelines counts neither as a sample nor towards the timeout. */
static void note_pipelines(Viewer *viewer, bool lacks_pipelines) {
    if (viewer->lacks_pipelines)
        viewer->refinement.seen_since = viewer->now;
    else
        viewer->lacking_since = viewer->now;
    viewer->lacks_pipelines = lacks_pipelines;
    viewer->refinement.pending_pipelines =
        lacks_pipelines ? scree_renderer_pending_pipelines(viewer->shown->session.renderer) : 0;
}

/* Another frame would only repeat the last while the same pipelines are compiling. */
static bool wants_image(const Viewer *viewer) {
    uint32_t pending = viewer->refinement.pending_pipelines;
    return !drawing_is_final(viewer) && (!pending || viewer->is_closing ||
                                         pending != scree_renderer_pending_pipelines(viewer->shown->session.renderer));
}

/* If the view exceeds a limit or the memory, the last image stays, so that the user can move back. */
static Status draw_image(Viewer *viewer, ScreeTexture *image) {
    Session *session = &viewer->shown->session;
    ScreeFrameDesc frame = session->frame;
    frame.sample = viewer->refinement.sample;
    bool is_moving = viewer->now < viewer->drafts_until || (viewer->pointer.button && viewer->pointer.is_dragging);
    bool is_draft = viewer->draft_divisor > 1 && is_moving && frame.sample == 0 && !viewer->wants_screenshot;
    viewer->drew_draft = is_draft;
    if (is_draft) {
        frame.width = SDL_max(frame.width / viewer->draft_divisor, 1);
        frame.height = SDL_max(frame.height / viewer->draft_divisor, 1);
        frame.camera.pixel_aspect = (double)frame.width / frame.height * session->frame.height / session->frame.width;
    }
    frame.wait_for_pipelines = viewer->is_closing; /* for a screenshot that cannot be put off */
    ScreeView *view = scree_renderer_view(session->renderer);
    ScreeResult result = scree_view_draw(view, &frame, NULL, image);
    note_pipelines(viewer, result == SCREE_OK && scree_view_stats(view).pipelines_pending);
    viewer->refinement.is_being_drawn = result == SCREE_OK && !is_draft && !viewer->lacks_pipelines;
    if (result != SCREE_ERROR_LIMIT && result != SCREE_ERROR_MEMORY)
        return check(result, session->name);
    panels_note(viewer, "%s", scree_error_message());
    check(result, session->name);
    viewer->refinement.sample = frame.samples;
    viewer->playback.is_playing = false;
    return STATUS_DONE;
}

static Status draw_frame(Viewer *viewer, ScreeTexture backbuffer, const OverlayContent *content) {
    ScreeTexture image = {0};
    if (wants_image(viewer))
        TRY(draw_image(viewer, &image));
    bool is_new = overlay_differs(&viewer->overlay, content);
    if (is_new)
        TRY(overlay_paint(&viewer->overlay, content));
    return screen_draw(&viewer->screen, backbuffer, image, is_new ? viewer->overlay.surface : NULL);
}

Status drawing_update_window(Viewer *viewer) {
    TRY(finish_sample(viewer));
    OverlayContent content = {0};
    panels_fill(viewer, &content);
    viewer->needs_redraw |= wants_image(viewer) || overlay_differs(&viewer->overlay, &content);
    if (!viewer->needs_redraw)
        return STATUS_DONE;
    ScreeTexture backbuffer;
    TRY(check(screen_acquire(&viewer->screen, &viewer->mode, &backbuffer), NULL));
    if (!backbuffer.generation) {
        SDL_Delay(POLL_MS);
        return STATUS_DONE;
    }
    viewer->needs_redraw = false;
    TRY(check(scree_frame_begin(viewer->base.device), NULL));
    Status drawn = draw_frame(viewer, backbuffer, &content);
    TRY(check(scree_frame_end(viewer->base.device), NULL));
    TRY(drawn);
    return check(scree_swapchain_present(viewer->screen.swapchain), NULL);
}
