/* A file and all that shows it. It loads on a thread of its own, so that the window lives on. */
#ifndef SCREE_VIEWER_DOCUMENT_H
#define SCREE_VIEWER_DOCUMENT_H

#include "../cli/stage.h"

#include <SDL3/SDL.h>

typedef struct Document {
    char path[PATH_BYTES];
    const char *name; /* the last part of the path */
    Options options;
    Stage stage;

    SDL_Thread *thread;
    Progress progress;
    _Atomic bool is_loaded; /* or has failed; until then, only the thread may touch the stage */
    Status status;
    char failure[1024];
} Document;

/* `bare` has only its device. */
Status document_open(const Options *options, const Stage *bare, Document **out);
/* Cancels what is still loading. `document` may be NULL. */
void document_destroy(Document *document);

/* Between these two, a document keeps only its path and options, and nothing on a device. */
void document_stop(Document *document);
Status document_start(Document *document, const Stage *bare);

/* As instanced. */
uint64_t document_triangles(const Document *document);

#endif
