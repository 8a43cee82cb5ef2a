/* The viewer's state, and what its files share. */
#ifndef SCREE_VIEWER_VIEWER_H
#define SCREE_VIEWER_VIEWER_H

#include "document.h"
#include "navigation.h"
#include "screen.h"
#include "window.h"

enum {
    POLL_MS = 30 /* for what sends no event */
};

typedef enum Drag {
    DRAG_ORBIT,
    DRAG_PAN,
    DRAG_LOOK,
} Drag;

/* How much the figures tell. */
typedef enum Detail {
    DETAIL_SUMMARY,
    DETAIL_PASSES,
    DETAIL_NONE,
    DETAIL_COUNT
} Detail;

typedef struct Pointer {
    Uint8 button;     /* that is held, or zero */
    bool is_dragging; /* it has moved too far since the press for a click */
    Drag drag;
    Spot last;
    Vector anchor;         /* what was under the cursor when the drag or the zoom began */
    uint64_t probed_frame; /* the renderer's last frame of one pixel, whose figures say nothing */
    double zooming_until;
    double flying_speed; /* zero unless a key of flight is held */
} Pointer;

typedef struct Playback {
    bool is_playing;
    uint32_t animation, count;
    double seconds;
} Playback;

/* The way from a change to the final picture: frames until the view has settled, then one for each further sample. */
typedef struct Refinement {
    uint32_t sample;     /* the next to draw, or the one being drawn */
    bool is_being_drawn; /* and not yet judged */
    uint64_t seen_bytes; /* of geometry and textures, */
    double seen_since;   /* and for how long that has stood still */
} Refinement;

typedef struct Viewer {
    Options options;
    Window window;
    Stage bare; /* only the device */
    Screen screen;
    ScreeSwapchainMode mode;
    Overlay overlay;
    bool needs_showing, is_closing;
    double now, last_loss; /* in seconds */

    Document *shown, *loading; /* each may be NULL */
    ScreeFrameDesc *frame;     /* of the shown one */
    Vector up, first_up;
    ScreeCamera first_camera, frozen_camera;
    Refinement refinement;
    uint32_t draft_divisor; /* of the picture's size, */
    double drafts_until;    /* while things move */
    bool drew_draft, wants_screenshot;
    Playback playback;
    Pointer pointer;

    bool shows_help;
    Detail detail;
    Text note, figures;
    double note_until, figures_until;
    SDL_Keycode warned_key; /* it acts if it comes again while its note stands */
} Viewer;

/* ---- viewer.c ---- */

/* Sets the up of the sky and of gestures. */
void viewer_set_up(Viewer *viewer, Vector up);

/* ---- device.c ---- */

/* Opens the bare stage and the screen on the device that was asked for, or else on the first that can present. */
Status device_open(Viewer *viewer, Obstacle *obstacle);

/* ---- files.c ---- */

Status files_start_loading(Viewer *viewer, const Options *options);
Status files_open_dropped(Viewer *viewer, const char *path);
/* Shows the file that was loading, if it is ready. */
Status files_finish_loading(Viewer *viewer);
/* Of the shown file's renderer. */
Status files_prepare_pipelines(const Viewer *viewer);

/* ---- drawing.c ---- */

/* Starts the picture anew. */
void drawing_restart(Viewer *viewer);
/* The same for a change that more will follow, which a slow device draws at a smaller size. */
void drawing_restart_as_draft(Viewer *viewer);
bool drawing_is_final(const Viewer *viewer);
/* Draws and presents one frame, if anything has changed. */
Status drawing_update_window(Viewer *viewer);

/* ---- keys.c ---- */

void keys_press(Viewer *viewer, SDL_Keycode code);
void keys_describe(Text *help);

/* ---- pointer.c: the mouse, and the keys of flight. These need a shown document. ---- */

/* Has the pipelines of picking compiled. */
Status pointer_prepare(const Viewer *viewer);
void pointer_handle(Viewer *viewer, const SDL_Event *event);
void pointer_fly(Viewer *viewer, double seconds);

/* ---- panels.c ---- */

/* Shows a line for some seconds. */
__attribute__((format(printf, 2, 3))) void panels_note(Viewer *viewer, const char *format, ...);
/* Shows it and prints it. */
void panels_report(Viewer *viewer, const Text *line);
void panels_fill(Viewer *viewer, OverlayContent *content);
const char *panels_show_name(ScreeShow show);

#endif
