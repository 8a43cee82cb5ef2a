/* The viewer's state, and what its files share. */
#ifndef SCREE_VIEWER_VIEWER_H
#define SCREE_VIEWER_VIEWER_H

#include "document.h"
#include "navigation.h"
#include "screen.h"
#include "window.h"

enum {
    POLL_MS = 30 /* the polling interval for changes that send no event */
};

typedef enum Drag {
    DRAG_ORBIT,
    DRAG_PAN,
    DRAG_LOOK,
} Drag;

/* How much the statistics panel shows. */
typedef enum Detail {
    DETAIL_SUMMARY,
    DETAIL_PASSES,
    DETAIL_NONE,
    DETAIL_COUNT
} Detail;

typedef struct Pointer {
    Uint8 button;     /* the one held down, or zero */
    bool is_dragging; /* it has moved too far since the press for a click */
    Drag drag;
    ScreenPoint last;
    Vector anchor; /* what was under the cursor when the drag or the zoom began */
    double zooming_until;
    double flying_speed; /* zero unless a movement key is held */
    bool wants_pick;     /* a click waits for pipelines */
    ScreenPoint clicked;
    ScreeCamera clicked_camera;
} Pointer;

typedef struct Playback {
    bool is_playing;
    uint32_t animation, count;
    double seconds;
} Playback;

/* Progressive refinement: frames until the view has settled, then one for each further sample. */
typedef struct Refinement {
    uint32_t sample;            /* the next to draw, or the one being drawn */
    bool is_being_drawn;        /* a frame is submitted, and not yet checked for having settled */
    uint64_t seen_bytes;        /* resident geometry and texture bytes at the last check */
    double seen_since;          /* when `seen_bytes` last changed */
    uint32_t pending_pipelines; /* if the last frame lacked some: the next is drawn when this count changes */
} Refinement;

typedef struct Viewer {
    Options options;
    Window window;
    Session base; /* has only the job system and the device, which the documents' sessions share */
    Screen screen;
    ScreeSwapchainMode mode;
    Overlay overlay;
    bool needs_redraw, is_closing;
    double now, last_loss; /* in seconds */

    Document *shown, *loading; /* each may be NULL */
    Options dropped;           /* only its files: those of a drop in progress */
    ScreeFrameDesc *frame;     /* of the shown one */
    Vector up, first_up;
    ScreeCamera first_camera, frozen_camera;
    Refinement refinement;
    uint32_t draft_divisor; /* a draft's width and height are divided by this */
    double drafts_until;    /* frames are drafts until this time */
    bool drew_draft, wants_screenshot;
    bool lacks_pipelines; /* so the last frame was skipped, or left meshes out */
    double lacking_since;
    Playback playback;
    Pointer pointer;

    bool shows_help;
    Detail detail;
    Text note, stats_text;
    double note_until, stats_until;
    SDL_Keycode warned_key; /* takes effect if pressed again while its warning is shown */
} Viewer;

/* ---- viewer.c ---- */

/* Sets the up vector of the sky and of the camera controls. */
void viewer_set_up(Viewer *viewer, Vector up);

/* ---- device.c ---- */

/* Opens the base session and the screen on the requested device, or else on the first that can present. */
Status device_open(Viewer *viewer, WindowError *window_error);

/* ---- files.c ---- */

Status files_start_loading(Viewer *viewer, const Options *options);
Status files_open_dropped(Viewer *viewer);
/* Shows the file that was loading, if it is ready. */
Status files_finish_loading(Viewer *viewer);
/* Starts compiling the pipelines that the shown file needs. */
Status files_prepare_pipelines(const Viewer *viewer);

/* ---- drawing.c ---- */

/* Restarts progressive refinement. */
void drawing_restart(Viewer *viewer);
/* The same during continuous movement, which a slow device draws at a lower resolution. */
void drawing_restart_as_draft(Viewer *viewer);
bool drawing_is_final(const Viewer *viewer);
/* Draws and presents one frame, if anything has changed. */
Status drawing_update_window(Viewer *viewer);

/* ---- keys.c ---- */

void keys_press(Viewer *viewer, SDL_Keycode code);
void keys_describe(Text *help);

/* ---- pointer.c: the mouse, and the movement keys. These need a shown document. ---- */

void pointer_handle(Viewer *viewer, const SDL_Event *event);
/* Answers a click, once the pipelines for that are ready. */
void pointer_finish_pick(Viewer *viewer);
void pointer_fly(Viewer *viewer, double seconds);

/* ---- panels.c ---- */

/* Shows a line for some seconds. */
__attribute__((format(printf, 2, 3))) void panels_note(Viewer *viewer, const char *format, ...);
/* Shows it and prints it. */
void panels_report(Viewer *viewer, const Text *line);
void panels_fill(Viewer *viewer, OverlayContent *content);
const char *panels_show_name(ScreeShow show);

#endif
