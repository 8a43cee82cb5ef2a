/* A session holds everything needed to draw one scene, set up from the options: job system, device, assets, scene,
 * renderer and frame. */
#ifndef SCREE_CLI_SESSION_H
#define SCREE_CLI_SESSION_H

#include "demo/demo.h"
#include "guard.h"
#include "options.h"
#include "system.h"

#include <scree/renderer.h>

typedef struct Session {
    const char *name; /* of the file, for messages */
    ScreeJobs *jobs;  /* all the program's threads */
    ScreeDevice *device;
    uint32_t retries;              /* device losses and failed reopenings; reset it after any progress */
    char cache_folder[PATH_BYTES]; /* empty if there is none */
    ScreeFileWatcher files;        /* told of each file that loading references */
    ScreeAssets assets;            /* none for the demo */
    uint64_t triangles;            /* of all assets, with every instance counted */
    Demo demo;
    ScreeScene *scene;
    ScreeModel model; /* the first that has animations, else the first */
    ScreeRenderer *renderer;
    ScreeFrameDesc frame;
    float background[3], sun_color[3];
} Session;

/* The steps of opening, in order. Close the session even if one fails. A program that shows several files has each on a
 * copy of a session that has only its job system and device. */
Status session_open_device(const Options *options, Session *session);
Status session_begin(const Options *options, Session *session);
/* Draws nothing, so it may run on another thread. If cancelled, it fails silently. */
Status session_load(const Options *options, Progress *progress, Session *session);
/* The same, but fails if `guard` refuses a file that the model references. */
Status session_load_guarded(const Options *options, Guard *guard, Session *session);
void session_close(Session *session);

/* Fails, naming `name`, if the device cannot draw an image of this size. Call it before loading, which may take long.
 * It starts compiling a capture's culling and raster pipelines; those that shade depend on the model. */
Status session_check_size(const Session *session, uint32_t width, uint32_t height, const char *name);

/* Starts compiling the pipelines of live frames, or of `capture` if that is not NULL. It too checks the size. */
Status session_prepare(const Session *session, const ScreePicture *capture);

Status session_open_renderer(const Options *options, Session *session);
void session_close_renderer(Session *session);
/* Destroys all but the job system and the device. */
void session_clear(Session *session);

/* session_frame.c: the first fills in the frame from the options; the second adds what depends on the loaded model,
 * namely lighting and ids. */
void session_describe_frame(const Options *options, Session *session);
Status session_finish_frame(const Options *options, Session *session);

/* Prints a notice if the device draws in software. */
void session_report_device(const Session *session);

/* After STATUS_DEVICE_LOST, recreates the device and any renderer, with a warning, or gives up after too many retries.
 * First destroy anything else that uses them. */
Status session_recover(const Options *options, Session *session);

#endif
