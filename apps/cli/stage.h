/* Everything that drawing a file takes, set up as the options say. */
#ifndef SCREE_CLI_STAGE_H
#define SCREE_CLI_STAGE_H

#include "demo/demo.h"
#include "guard.h"
#include "options.h"
#include "system.h"

#include <scree/renderer.h>

typedef struct Stage {
    const char *name; /* of the file, for messages */
    ScreeDevice *device;
    uint32_t setbacks;             /* losses of the device and failures to open it again; zero it on progress */
    char cache_folder[PATH_BYTES]; /* empty if there is none */
    ScreeFileWatcher files;        /* of loading */
    ScreeAsset *asset;             /* or */
    Demo demo;
    ScreeScene *scene;
    ScreeModel model;
    ScreeRenderer *renderer;
    ScreeFrameDesc frame;
    float background[3], sun_color[3];
} Stage;

/* Close the stage even if this fails. */
Status stage_open(const Options *options, Stage *stage);
void stage_close(Stage *stage);

/* The steps of stage_open, for a program that shows one file after another on copies of a stage that has only its
 * device. Loading draws nothing, so it may run on another thread. Cancelled, it fails without a word. */
Status stage_open_device(const Options *options, Stage *stage);
Status stage_begin(const Options *options, Stage *stage);
/* Between those two and loading: fails, blaming `name`, if the device cannot draw a picture of this size. */
Status stage_try_size(Stage *stage, uint32_t width, uint32_t height, const char *name);
Status stage_load(const Options *options, Progress *progress, Stage *stage);
/* Loads, and starts to compile what the file needs. Fails if `guard`, which may be NULL, refuses a file that it names.
 */
Status stage_fill(const Options *options, Guard *guard, Stage *stage);
Status stage_open_renderer(const Options *options, Stage *stage);
void stage_close_renderer(Stage *stage);
/* Destroys all but the device. */
void stage_clear(Stage *stage);

/* stage_frame.c: the frame as the options have it, and then what depends on the model: its lighting and its ids. */
void stage_describe_frame(const Options *options, Stage *stage);
Status stage_finish_frame(const Options *options, Stage *stage);

/* Says so if the device draws in software. */
void stage_report_device(const Stage *stage);

/* After STATUS_DEVICE_LOST, replaces the device and any renderer, with a warning, or gives up after too many setbacks.
 * Destroy what else uses them first. */
Status stage_recover(const Options *options, Stage *stage);

/* Submits one live frame, and does not wait for it. */
Status stage_draw(Stage *stage, const ScreeFrameDesc *frame);

#endif
