/* From a change to the final picture in the window: drafts, frames until the view settles, and samples. */
#include "viewer.h"

enum {
    PATIENCE_SECONDS = 5, /* for a view that neither settles nor gains anything */
};

static const double DRAFT_MS = 40, DRAFT_SECONDS = 0.25, COARSEST_DRAFT = 4;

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
    if (drawing_is_final(viewer))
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
    if (!drawing_is_final(viewer))
        TRY(draw_picture(viewer, &picture));
    bool is_new = overlay_differs(&viewer->overlay, content);
    if (is_new)
        TRY(overlay_paint(&viewer->overlay, content));
    return screen_draw(&viewer->screen, image, picture, is_new ? viewer->overlay.surface : NULL);
}

Status drawing_update_window(Viewer *viewer) {
    TRY(judge_sample(viewer));
    OverlayContent content = {0};
    panels_fill(viewer, &content);
    viewer->needs_showing |= !drawing_is_final(viewer) || overlay_differs(&viewer->overlay, &content);
    if (!viewer->needs_showing)
        return STATUS_DONE;
    ScreeTexture image;
    TRY(check(screen_acquire(&viewer->screen, &viewer->mode, &image), NULL));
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
